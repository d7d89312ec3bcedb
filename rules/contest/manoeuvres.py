"""Handlers for the manoeuvres that the winner of the contest may choose."""

from decklog import actions
from decklog import events as ev
from decklog.dice import parse_dice
from decklog.errors.exceptions import InvalidInputError, PhaseError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.audience import is_party
from decklog.projections.sides import are_foes, get_active_creatures
from decklog.projections.state import Person, Ship, State
from decklog.rules.approach.batteries import reach_range
from decklog.rules.approach.targets import resolve_ship_target
from decklog.rules.contest.scoring import find_contest_winner
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import (
    get_phase_name,
    require_manoeuvrable,
    require_no_sinking_flagship,
    require_phase,
    require_present,
    require_ship,
    require_two_flagships,
    require_undecided_encounter,
    require_undecided_phase,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import OPPOSED_ROLL_COUNT, ModifierSet, RollSpec, roll_total
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.rules.encounter.modifiers import end_timed_modifiers
from decklog.rules.encounter.phases import (
    begin_boarding,
    begin_chase,
    resolve_escape,
    skip_active_chase,
)
from decklog.rules.rulebook.overrides import get_rulebook
lazy from decklog.rules.combat.ship_damage import damage_part, require_part
lazy from decklog.rules.contest.creature_manoeuvres import (
    apply_ramming_damage,
    resolve_creature_grapple,
    resolve_creature_ram,
)


def _require_contest_winner(state: State, min_wins: int = 0) -> None:
    require_phase("contest")(state)
    winner_id = find_contest_winner(state.encounter)
    if winner_id is None:
        raise PhaseError("Neither ship has won two rolls yet.")
    if (win_count := state.encounter.get_win_count(winner_id)) < min_wins:
        raise PhaseError(
            f"That takes {min_wins} wins, and {state.get_name(winner_id)} has {win_count}."
        )


def _require_all_wins(state: State) -> None:
    _require_contest_winner(state, OPPOSED_ROLL_COUNT)


def _require_escape_wins(state: State) -> None:
    _require_contest_winner(state, get_rulebook(state).settings.escape_wins)


def _can_winner_manoeuvre(state: State) -> bool:
    return not state.ships[find_contest_winner(state.encounter) or ""].crippled_reason


def _can_winner_shear(state: State) -> bool:
    winner_id = find_contest_winner(state.encounter) or ""
    loser = state.ships[state.encounter.get_opposing_flagship_id(winner_id)]
    return _can_winner_manoeuvre(state) and "oars" in loser.sheet.parts


def _resolve_acting_ship(context: DecisionContext, action: actions.Manoeuvre) -> Ship:
    """Return the ship that makes the manoeuvre, and record her as the actor.

    That is `action.by`, else the contest's winner, else a fleeing quarry, else the first flagship.
    """
    state, encounter = context.state, context.state.encounter
    winner_id = find_contest_winner(encounter)
    is_retreat = isinstance(action, actions.Escape | actions.BreakAway)
    is_fleeing = is_retreat and encounter.phase == "chase"
    default_id = state.chase.quarry if is_fleeing else next(iter(encounter.flagship_ids), None)
    ship_id = action.by or winner_id or default_id
    if ship_id is None:
        raise RuleViolationError("A manoeuvre takes a ship, and this encounter has no flagship.")
    require_present(state, ship_id)
    if winner_id and are_foes(state, winner_id, ship_id):
        error = PhaseError(f"{state.get_name(winner_id)} has won the contest.")
        context.raise_unless_overridden(error)
    context.actor = ship_id
    return state.ships[ship_id]


def _record_side_manoeuvre(
    context: DecisionContext, action: actions.Manoeuvre, *, must_move: bool
) -> tuple[Ship, Ship]:
    """Record a manoeuvre of a whole side. Return its flagship and the opposing flagship."""
    state, encounter = context.state, context.state.encounter
    flagship = state.ships[encounter.get_flagship_id(_resolve_acting_ship(context, action).id)]
    if must_move:
        require_manoeuvrable(flagship)
    has_failed = isinstance(action, actions.Escape | actions.BreakAway) and action.miss
    context.emit(
        ev.ManoeuvreMade(ship=flagship.id, manoeuvre=action.command_name, failed=has_failed or None)
    )
    return flagship, state.ships[encounter.get_opposing_flagship_id(flagship.id)]


def _record_ship_manoeuvre(
    context: DecisionContext, action: actions.BoardingManoeuvre, *, must_move: bool
) -> tuple[Ship, Ship | Person]:
    """Record a manoeuvre of one ship against a target. Return the ship and the target."""
    encounter, ship = context.state.encounter, _resolve_acting_ship(context, action)
    if must_move:
        require_manoeuvrable(ship)
    flagship_id = encounter.flagship_by_side.get(1 - encounter.sides[ship.id])
    default_id = flagship_id if flagship_id in encounter.ship_ids else None
    target = resolve_ship_target(context, ship.id, action.target or default_id)
    if isinstance(target, Person) and not isinstance(action, actions.Ram):
        raise RuleViolationError(
            f"{target.name} is not a ship.",
            t"Name one with {cite_option('target')}.",
            parameters=("target",),
        )
    record_meeting_if_witnessed(context, ship.id, target.id)
    explicit_target_id = None if target.id == flagship_id else target.id
    context.emit(
        ev.ManoeuvreMade(
            ship=ship.id,
            manoeuvre=action.command_name,
            target=explicit_target_id,
            failed=action.miss or None,
        )
    )
    return ship, target


def _board_if_in_contest(context: DecisionContext, target: Ship | Person) -> None:
    """Begin the boarding after a ram or a shear in the contest. In another phase, do nothing."""
    encounter = context.state.active_encounter
    if encounter and encounter.phase == "contest" and isinstance(target, Ship):
        begin_boarding(context)


def _require_not_grappled(state: State) -> None:
    if get_phase_name(state) == "boarding":
        raise RuleViolationError("The ships are grappled already.")


_SHIP_GRAPPLE_PRECONDITIONS = (
    require_two_flagships,
    _require_not_grappled,
    _require_contest_winner,
)


def _require_grappling_allowed(state: State) -> None:
    """Require what a ship's grapple does, unless a person or a third ship can reach a foe."""
    (require_undecided_phase if state.people else require_undecided_encounter)(state)
    has_third_ship = len(state.ships) > len(ev.SIDES)
    is_melee = state.encounter.phase == "boarding" and (state.people or has_third_ship)
    if not (is_melee or get_active_creatures(state)):
        for precondition in _SHIP_GRAPPLE_PRECONDITIONS:
            precondition(state)


def _can_anyone_grapple(state: State) -> bool:
    has_person = any(person.is_standing for person in state.people.values())
    return has_person or find_contest_winner(state.encounter) is not None


@register_handler(actions.Grapple, _require_grappling_allowed, available_if=_can_anyone_grapple)
def handle_grapple(context: DecisionContext, action: actions.Grapple) -> None:
    people = context.state.people
    is_by_ship = action.by in context.state.ships or not (action.by or context.state.current_turn)
    has_check = action.kind or (action.miss and not is_by_ship) or action.total is not None
    if has_check or (action.by or action.target) in people:
        resolve_creature_grapple(context, action)
        return
    encounter = context.state.active_encounter
    has_third_ship = encounter is not None and len(encounter.ship_ids) > len(ev.SIDES)
    if action.by and has_third_ship and get_phase_name(context.state) == "boarding":
        _record_ship_manoeuvre(context, action, must_move=False)
        return
    try:
        for precondition in _SHIP_GRAPPLE_PRECONDITIONS:
            context.check_precondition(precondition)
    except RuleViolationError as error:
        error.parameters = ("by",)  # a person's grapple has none of these preconditions
        raise
    if action.miss:
        _record_ship_manoeuvre(context, action, must_move=False)
        return
    skip_active_chase(context)
    _record_ship_manoeuvre(context, action, must_move=False)
    begin_boarding(context)


@register_handler(
    actions.Shear, require_two_flagships, _require_all_wins, available_if=_can_winner_shear
)
def handle_shear(context: DecisionContext, action: actions.Shear) -> None:
    ship, target = _record_ship_manoeuvre(context, action, must_move=True)
    if action.miss:
        return
    assert isinstance(target, Ship)
    hint = format_message(t"You can {cite_command('ram')} or {cite_command('grapple')} instead.")
    require_part(target, "oars", hint)
    hp_above_half = max(target.hp["oars"] - target.sheet.parts["oars"].max // 2, 0)
    damage_part(context, target, "oars", hp_above_half, apply_defences=False, by=ship.id)
    _board_if_in_contest(context, target)


def _require_ramming_allowed(state: State) -> None:
    if not state.active_encounter:
        require_ship(state)
        raise PhaseError("That is for the contest, and no encounter is being played.")
    _require_all_wins(state)


def _record_voyage_ram(context: DecisionContext, action: actions.Ram) -> tuple[Ship, Ship | Person]:
    """Record a ram outside any encounter. The rammer defaults to the party's only ship."""
    state = context.state
    party_ids = [id_ for id_ in state.ships if is_party(state, id_) and id_ != action.target]
    if not (rammer_id := action.by or (party_ids[0] if len(party_ids) == 1 else None)):
        raise InvalidInputError(
            "It is unclear which ship rams.",
            t"Name her with {cite_option('by')}.",
            parameters=("by",),
        )
    context.actor = rammer_id
    require_manoeuvrable(state.ships[rammer_id])
    target = resolve_ship_target(context, rammer_id, action.target)
    context.emit(
        ev.ManoeuvreMade(
            ship=rammer_id, manoeuvre="ram", target=target.id, failed=action.miss or None
        )
    )
    return state.ships[rammer_id], target


@register_handler(actions.Ram, _require_ramming_allowed, available_if=_can_winner_manoeuvre)
def handle_ram(context: DecisionContext, action: actions.Ram) -> None:
    if action.by in context.state.people:
        resolve_creature_ram(context, action)
        return
    if context.state.active_encounter:
        rammer, target = _record_ship_manoeuvre(context, action, must_move=True)
    else:
        rammer, target = _record_voyage_ram(context, action)
    if action.miss:
        return
    dice = parse_dice(rammer.sheet.ram)
    if rammer.sheet.fitted_ram:
        dice += parse_dice(get_rulebook(context.state).damage.fitted_ram)
    spec = RollSpec("ramming", rammer.id, target=target.id)
    amount = roll_total(context, spec, dice, ModifierSet().add_mods(action.mod), action.damage)
    apply_ramming_damage(context, target, amount, rammer.id)
    if not rammer.sheet.fitted_ram:
        damage_part(context, rammer, "structure", amount // 2)
    _board_if_in_contest(context, target)


@register_handler(
    actions.Shoot, require_two_flagships, _require_contest_winner, require_no_sinking_flagship
)
def handle_shoot(context: DecisionContext, action: actions.Shoot) -> None:
    skip_active_chase(context)
    winner, _ = _record_side_manoeuvre(context, action, must_move=False)
    closest_range_ft = get_rulebook(context.state).approach.ranges[-1]
    reach_range(context, closest_range_ft, sole_shooter_id=winner.id, after_contest=True)


@register_handler(
    actions.BreakAway,
    require_two_flagships,
    _require_contest_winner,
    require_no_sinking_flagship,
    available_if=_can_winner_manoeuvre,
)
def handle_break_away(context: DecisionContext, action: actions.BreakAway) -> None:
    quarry, pursuer = _record_side_manoeuvre(context, action, must_move=True)
    if action.miss:
        return
    if action.as_pursuer:
        quarry, pursuer = pursuer, quarry
    previous_chase = context.state.encounter.chase
    rules = previous_chase.rules if previous_chase else "stern"
    if rules == "quick" and action.haven:
        raise InvalidInputError(
            "This resumes a quick chase, which has no haven.",
            t"Leave out {cite_option('haven')}.",
            parameters=("haven",),
        )
    max_lead = get_rulebook(context.state).chase.successes - 1
    end_timed_modifiers(context)
    begin_chase(
        context,
        ev.ChaseBegan(
            pursuer=pursuer.id,
            quarry=quarry.id,
            rules=rules,
            lead=max_lead if rules == "stern" else 0,
            haven=action.haven,
            wind=previous_chase.wind if previous_chase else 1.0,
        ),
    )


@register_handler(
    actions.Escape, require_two_flagships, _require_escape_wins, available_if=_can_winner_manoeuvre
)
def handle_escape(context: DecisionContext, action: actions.Escape) -> None:
    winner, _ = _record_side_manoeuvre(context, action, must_move=True)
    if not action.miss:
        resolve_escape(context, "escaped", winner.id)
