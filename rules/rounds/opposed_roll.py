"""The handler for `round`: the opposed roll of a stern chase, a quick chase or a contest."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.field_types import split_name_prefix
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events import Id
from decklog.projections.sides import get_unconcealed_ship_ids
from decklog.projections.state import State
from decklog.rules.approach.batteries import get_available_engine_shots
from decklog.rules.chase.scoring import compute_quarry_speed, score_opposed_roll, score_stern_round
from decklog.rules.conditions.duration import tick_encounter_round
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import (
    collect_ship_advantage,
    register_d20_input,
    roll_opposed_check,
    roll_skill_check,
)
from decklog.rules.core.preconditions import (
    require_no_sinking_flagship,
    require_phase,
    require_two_flagships,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import (
    OPPOSED_ROLL_COUNT,
    RollSpec,
    collect_ship_mods,
    require_flagships,
)
from decklog.rules.encounter.modifiers import count_down_modifiers
from decklog.rules.encounter.phases import lose_chase
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.handling import compute_round_modifiers
from decklog.rules.seamanship.roles import find_engineer_roll_spec, resolve_skill_roll_spec


def _require_rolling_phase(state: State) -> None:
    if not _can_resume_contest(state):
        require_phase("chase", "contest")(state)


def _require_roll_allowed(state: State) -> None:
    encounter = state.encounter
    if encounter.phase not in ("chase", "contest"):
        require_no_sinking_flagship(state)
    if encounter.phase == "chase" and state.chase.is_quarry_unseen:
        raise RuleViolationError(
            f"{state.get_name(state.chase.quarry)} is out of sight, and must choose."
        )
    if encounter.phase == "contest" and sum(encounter.wins) == OPPOSED_ROLL_COUNT:
        raise RuleViolationError("All three rolls of the contest are made.")
    if all(state.ships[ship_id].crippled_reason for ship_id in encounter.flagship_ids):
        hint = format_message(
            t"You decide: {cite_command('repair')}, {cite_command('ruling')}, "
            t"{cite_command('skip')} or {cite_command('end')}."
        )
        raise RuleViolationError("Both ships are crippled.", hint)


def _can_resume_contest(state: State) -> bool:
    """Return whether the engines have fired all the shots that the `shoot` manoeuvre granted."""
    encounter = state.encounter
    return (
        encounter.phase == "approach"
        and encounter.approach.is_after_contest
        and not any(
            get_available_engine_shots(state, ship_id)
            for ship_id in get_unconcealed_ship_ids(state)
        )
    )


@register_handler(
    actions.Round, require_two_flagships, _require_rolling_phase, _require_roll_allowed
)
def handle_round(context: DecisionContext, action: actions.Round) -> None:
    state, encounter = context.state, context.state.encounter
    if encounter.phase not in ("chase", "contest"):
        context.emit(ev.ContestBegan())
    context.phase = encounter.phase
    is_stern_chase = encounter.phase == "chase" and state.chase.rules == "stern"
    skill: ev.Skill = "command" if is_stern_chase else "seamanship"
    specs = _resolve_roll_specs(context, action, skill)
    for spec, dice_input in zip(specs.values(), (action.first, action.second), strict=True):
        register_d20_input(context, spec, dice_input)

    if crippled_id := next((id_ for id_ in specs if state.ships[id_].crippled_reason), None):
        _lose_without_roll(context, crippled_id)
        return

    speed_bonuses = _roll_engineering_checks(context, action, is_stern_chase)
    totals = {}
    for ship_id, spec in specs.items():
        modifiers = compute_round_modifiers(state, ship_id, skill, speed_bonuses.get(ship_id, 0))
        typed_modifiers = collect_ship_mods(context, action.mod, ship_id)
        effects = collect_ship_advantage(context, action.adv, action.dis, ship_id)
        totals[ship_id] = roll_opposed_check(
            context, spec, modifiers + typed_modifiers, None, effects
        )
    is_tie = len(set(totals.values())) == 1
    winner_id = None if is_tie else max(totals, key=lambda ship_id: totals[ship_id])
    if is_stern_chase:
        quarry_speed = compute_quarry_speed(state, speed_bonuses.get(state.chase.quarry, 0))
        score_stern_round(context, winner_id, quarry_speed)
    else:
        score_opposed_roll(context, winner_id)
    tick_encounter_round(context)


def _resolve_roll_specs(
    context: DecisionContext, action: actions.Round, skill: ev.Skill
) -> dict[Id, RollSpec]:
    """Return the `skill` roll of each flagship, by ship id. `action.by` overrides who rolls."""
    state = context.state
    person_by_ship = {state.people[id_].sheet.ship or id_: id_ for id_ in action.by}
    require_flagships(context, *person_by_ship, *action.sit_out)
    if len(person_by_ship) < len(set(action.by)):
        raise InvalidInputError(
            "One person rolls for each ship.",
            t"Give {cite_option('by')} once for each.",
            parameters=("by",),
        )
    return {
        ship_id: resolve_skill_roll_spec(context, ship_id, skill, person_by_ship.get(ship_id))
        for ship_id in state.encounter.flagship_ids
    }


def _lose_without_roll(context: DecisionContext, crippled_id: Id) -> None:
    encounter = context.state.encounter
    if encounter.phase == "chase":
        lose_chase(context, crippled_id, "crippled")
        return
    is_first_crippled = crippled_id == encounter.flagship_ids[0]
    wins = (0, OPPOSED_ROLL_COUNT) if is_first_crippled else (OPPOSED_ROLL_COUNT, 0)
    context.emit(ev.WinsRuled(wins=wins, crippled=crippled_id))
    count_down_modifiers(context)


def _roll_engineering_checks(
    context: DecisionContext, action: actions.Round, is_stern_chase: bool
) -> dict[Id, int]:
    """Return this round's speed bonus, by ship id, for each engineer whose check succeeds."""
    state, settings = context.state, get_rulebook(context.state).settings
    specs = {
        ship_id: spec
        for ship_id in state.encounter.flagship_ids
        if is_stern_chase
        and ship_id not in action.sit_out
        and (spec := find_engineer_roll_spec(state, ship_id))
    }
    typed_dice = _assign_engineer_dice(state, action, list(specs))
    speed_bonuses = {}
    for ship_id, spec in specs.items():
        modifiers = collect_ship_mods(context, action.engineer_mod, ship_id)
        effects = collect_ship_advantage(context, action.engineer_adv, action.engineer_dis, ship_id)
        if roll_skill_check(
            context, spec, modifiers, typed_dice.get(ship_id), effects, settings.engineer_dc
        ):
            speed_bonuses[ship_id] = settings.engineer_speed
    return speed_bonuses


def _assign_engineer_dice(state: State, action: actions.Round, ship_ids: list[Id]) -> dict[Id, str]:
    """Return the dice of `action.engineer` by ship id. `ship_ids` have an engineer who rolls."""
    typed_dice = {}
    for prefix_id, die in map(split_name_prefix, action.engineer):
        if prefix_id is None and len(ship_ids) > 1:
            raise InvalidInputError(
                "Both ships have an engineer.",
                t"Say whose die: {cite_option('engineer', 'SHIP:')}{die}.",
                parameters=("engineer",),
            )
        ship_id = prefix_id or next(iter(ship_ids), "")
        if ship_id not in ship_ids:
            ship_suffix = f" of {state.get_name(prefix_id)}" if prefix_id else ""
            raise RuleViolationError(
                f"No engineer{ship_suffix} rolls this round.",
                t"Leave out {cite_option('engineer')}.",
                parameters=("engineer",),
            )
        typed_dice[ship_id] = die
    return typed_dice
