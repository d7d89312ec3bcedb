"""Handlers for `condition add` and `condition end`."""

import math
import re
from collections.abc import Iterable
from itertools import chain, product
from typing import Any, get_args

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import parse_recurring_amount
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import InvalidInputError, NoChangeError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.events import Id
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.concentration import end_interrupted_conditions, find_concentration
from decklog.rules.combat.condition_modifiers import build_condition_fields
from decklog.rules.combat.credit import credit_effect
from decklog.rules.combat.named_bonuses import extract_statistic_changes
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.order import is_order_free
from decklog.rules.core.preconditions import require_ship_or_person
from decklog.rules.core.registry import register_handler
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.condition_types import build_default_condition, find_condition_type
from decklog.rules.rulebook.models import ConditionType
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.durations import SECONDS_PER_ROUND
from decklog.text.matching import normalize_name
lazy from decklog.calendars.durations import split_duration
lazy from decklog.rules.combat.defences import split_lethality
lazy from decklog.rules.combat.object_defences import has_listed_word
lazy from decklog.rules.combat.ship_damage import build_nonlethal_error, require_part
lazy from decklog.rules.combat.traits import find_condition_immunity
lazy from decklog.rules.conditions.stacking import are_comparable, is_superseded

_DICE_ROUNDS_SUFFIX = re.compile(r" [0-9]*d[0-9][-+0-9 ]* (?:round|turn)s?$", re.IGNORECASE)
_NAME_WITH_DAMAGE = re.compile(
    r"(.+?) ([0-9]{1,3}(?:d[1-9][0-9]?(?:\+[0-9]{1,3})?)?)", re.IGNORECASE
)


@register_handler(actions.ConditionAdd, require_ship_or_person, accepts_name_list=True)
def handle_condition_add(context: DecisionContext, action: actions.ConditionAdd) -> None:
    action, by_clock = _extract_duration_from_name(action)
    if not action.anyway:
        action.check_no_unparsed_duration()
    state, action = context.state, _extract_damage_from_name(context.state, action)
    bearers = [state.get_entity(id_) for id_ in split_ids(action.person)]
    name, named_changes = extract_statistic_changes(action.name)
    if named_changes.keys() <= {"ac"} or all(isinstance(bearer, Person) for bearer in bearers):
        action = action.model_copy(update={"name": name})
    else:
        named_changes = {}  # a ship's condition changes only her AC
    if action.part and not any(isinstance(bearer, Ship) for bearer in bearers):
        raise InvalidInputError(
            f"{bearers[0].name} is not a ship.",
            t"Leave out {cite_option('part')}.",
            parameters=("part",),
        )
    if all(isinstance(item, Person) and item.state == action.name.lower() for item in bearers):
        raise NoChangeError(f"{bearers[0].name} is {action.name} already.")
    inherit_secrecy(context, action.name)
    people = (bearer for bearer in bearers if isinstance(bearer, Person))
    is_resisted = any(find_condition_immunity(state, item, action.name) for item in people)
    label = None if is_resisted and not action.anyway else action.name
    with credit_effect(context, "condition", [bearer.id for bearer in bearers], label) as actor_id:
        for bearer in bearers:
            sheet = _build_condition(state, bearer, action, hidden=context.is_secret)
            if named_changes:
                changes = _merge_changes(action, (sheet.changes or {}) | named_changes)
                sheet = sheet.model_copy(update={"changes": changes or None})
            if actor_id and sheet.each_turn:
                sheet = sheet.model_copy(update={"by": actor_id})
            if by_clock:
                sheet = sheet.model_copy(update={"by_clock": True})
            if source := find_concentration(state, actor_id, action.spell):
                sheet = sheet.model_copy(update={"source": source})
            if action.like or action.hp:
                sheet = _build_form(state, bearer, sheet, action)
            get_system(state).rolls.add_condition(context, bearer, sheet, is_forced=action.anyway)


def _build_form(
    state: State,
    bearer: Person | Ship,
    sheet: ev.Condition,
    action: actions.ConditionAdd,
) -> ev.Condition:
    """Return `sheet` with another form's AC and maximum hit points, and any `action.hp`."""
    if not isinstance(bearer, Person):
        raise InvalidInputError(
            f"{bearer.name} is a ship, and takes no other form.",
            t"Leave out {cite_option('like')} and {cite_option('hp')}.",
            parameters=("like", "hp"),
        )
    form = state.people[action.like].sheet if action.like else bearer.sheet
    changes = _merge_changes(action, (sheet.changes or {}) | {"ac": form.ac - bearer.sheet.ac})
    hit_points = {"form_hp": action.hp, "form_max_hp": action.hp or form.hp}
    return sheet.model_copy(update={"changes": changes or None, **hit_points})


def apply_condition(context: DecisionContext, action: actions.ConditionAdd) -> None:
    """Add the condition of `action` to its one bearer, as a side effect of another action."""
    bearer = context.state.get_entity(action.person)
    sheet = _build_condition(context.state, bearer, action, hidden=context.is_secret)
    get_system(context.state).rolls.add_condition(context, bearer, sheet, is_forced=False)


def add_condition(
    context: DecisionContext, bearer: Person | Ship, sheet: ev.Condition, *, is_forced: bool
) -> None:
    """Add `sheet`, unless `bearer` is immune or has a stronger condition of that name.

    It replaces one of its name, by taking its id, unless that one is stronger or lasts longer.
    """
    name = normalize_name(sheet.name)
    existing = {
        id_: old for id_, old in bearer.conditions.items() if normalize_name(old.name) == name
    }
    replaced_ids = [
        id_
        for id_, old in existing.items()
        if is_forced or is_superseded(old, sheet) or not are_comparable(old, sheet)
    ]
    immunity = None
    if isinstance(bearer, Person):
        immunity = find_condition_immunity(context.state, bearer, sheet.name)
    is_weaker = any(
        is_superseded(sheet, old) for id_, old in existing.items() if id_ not in replaced_ids
    )
    if (immunity or is_weaker) and not is_forced:
        bearer_field: dict[str, Any] = {"ship" if isinstance(bearer, Ship) else "person": bearer.id}
        context.emit(ev.ConditionPrevented(**bearer_field, name=sheet.name, immunity=immunity))
        return
    for id_ in replaced_ids[1:]:
        context.emit(ev.ConditionEnded(**build_condition_fields(bearer, id_)))
    id_ = replaced_ids[0] if replaced_ids else context.allocate_id("k")
    context.emit(ev.ConditionAdded(**build_condition_fields(bearer, id_), sheet=sheet))
    if isinstance(bearer, Person) and sheet.incapacitated:
        end_interrupted_conditions(context, bearer)


def _extract_duration_from_name(action: actions.ConditionAdd) -> tuple[actions.ConditionAdd, bool]:
    """Move a duration (`for 3 hours`) to `rounds`. Also return whether its unit is not rounds."""
    if _DICE_ROUNDS_SUFFIX.search(action.name) and not action.rounds:
        raise InvalidInputError(
            f"'{action.name}' has dice for its rounds.", "Roll them, and give the number."
        )
    if " " not in action.name or not (duration := split_duration(action.name)):
        return action, False
    if action.rounds:
        raise action.build_repeated_duration_error()
    rounds = math.ceil(duration.seconds / SECONDS_PER_ROUND)
    update = {"name": duration.name, "rounds": rounds}
    return action.model_copy(update=update), not duration.is_in_rounds


def _extract_damage_from_name(state: State, action: actions.ConditionAdd) -> actions.ConditionAdd:
    """Move damage (`bleed 1d4`) to `each_turn`."""
    if match := _NAME_WITH_DAMAGE.fullmatch(action.name):
        name, condition_type = find_condition_type(state, match[1])
        if condition_type.each_turn or condition_type.healing_ends:
            if action.each_turn is not None:
                raise InvalidInputError(
                    f"The damage is given both in '{action.name}' and as {action.each_turn}.",
                    t"Give it once: after the name, or with {cite_option('each-turn')}.",
                    parameters=("each_turn",),
                )
            sign = "-" if str(condition_type.each_turn).startswith("-") else ""
            return action.model_copy(update={"name": name, "each_turn": sign + match[2]})
    return action


def _build_condition(
    state: State, bearer: Person | Ship, action: actions.ConditionAdd, *, hidden: bool
) -> ev.Condition:
    """Return the rulebook's condition, overridden by the options of `action`."""
    _, defaults = find_condition_type(state, action.name)
    if isinstance(bearer, Ship):
        _validate_ship_options(bearer, action)
        if not (action.anyway or is_order_free(state)):
            _require_no_ship_immunity(state, bearer, action, defaults)
        speed_loss = defaults.ship_speed_loss or None
        condition = ev.Condition(name=action.name, part=action.part, speed_loss=speed_loss)
        defaults = ConditionType(each_turn=defaults.on_a_ship)  # she takes none of the modifiers
    else:
        condition = build_default_condition(state, action.name)
    each_turn = _resolve_recurring_damage(bearer, action, defaults)
    rounds, anchor = _resolve_duration(state, bearer, action)
    return condition.model_copy(
        update={
            "rounds": rounds,
            "anchor": anchor,
            "edge": "end" if action.until_end else "start",
            "hidden": hidden,
            "changes": _merge_changes(action, condition.changes or {}) or None,
            "each_turn": each_turn or None,
        }
    )


def _validate_ship_options(ship: Ship, action: actions.ConditionAdd) -> None:
    if action.saves or action.until_start or action.until_end:
        raise InvalidInputError(
            f"{ship.name} is a ship, and has no saves or turns.",
            t"Leave out {cite_option('saves')}, {cite_option('until-start')} "
            t"and {cite_option('until-end')}.",
            parameters=("saves", "until_start", "until_end"),
        )
    require_part(ship, action.part or "structure")


def _require_no_ship_immunity(
    state: State, ship: Ship, action: actions.ConditionAdd, defaults: ConditionType
) -> None:
    """Raise if the condition's name, an alias or its damage is a type that ships are immune to."""
    description = f"{action.name} {defaults.also} {action.each_turn}"
    if has_listed_word(description, immune_types := get_rulebook(state).damage.ship_immune):
        raise RuleViolationError(
            f"{ship.name} is a ship, and is immune to {immune_types}.",
            t"For a leak, give it that name, and its damage with {cite_option('each-turn')}.",
        )


def _merge_changes(
    action: actions.ConditionAdd, defaults: dict[ev.AffectedStatistic, int]
) -> dict[ev.AffectedStatistic, int]:
    """Return the nonzero change to each statistic: the option's value, or else the default."""
    overrides: dict[ev.AffectedStatistic, int | None] = {
        "attack": action.attack,
        "damage": action.damage,
        "dodge_ac" if "dodge_ac" in defaults else "ac": action.ac,
        "saves": action.saves,
    }
    changes = defaults | {key: value for key, value in overrides.items() if value is not None}
    return {key: changes[key] for key in get_args(ev.AffectedStatistic) if changes.get(key)}


def _resolve_recurring_damage(
    bearer: Person | Ship, action: actions.ConditionAdd, defaults: ConditionType
) -> str:
    """Return the notation of the damage that `bearer` takes each turn, or an empty string."""
    amount = defaults.each_turn if action.each_turn is None else action.each_turn
    if not amount:
        return ""
    if str(amount).startswith("-"):
        if isinstance(bearer, Ship):
            raise InvalidInputError(
                f"{bearer.name} is a ship, and does not heal.",
                t"Mend her with {cite_command('repair')}.",
                parameters=("each_turn",),
            )
        return str(amount)
    _, is_lethal = split_lethality(str(amount))
    if isinstance(bearer, Ship) and not is_lethal:
        raise build_nonlethal_error(bearer, has_option=False)
    _, damage_type = parse_recurring_amount(amount)
    if damage_type:
        return str(amount)
    # An untyped override keeps the default's type: `2d6` for `on fire` is still fire damage.
    _, default_type = parse_recurring_amount(defaults.each_turn)
    return f"{amount} {default_type}".strip()


def _resolve_duration(
    state: State, bearer: Person | Ship, action: actions.ConditionAdd
) -> tuple[int | None, Id | None]:
    """Return the condition's rounds and anchor. A person's default anchor is the current slot."""
    if action.until_start and action.until_end:
        raise InvalidInputError(
            "A condition cannot end at both the start and the end of a turn.",
            t"Give {cite_option('until-start')} or {cite_option('until-end')}, not both.",
            parameters=("until_start", "until_end"),
        )
    turn_order = state.active_encounter.turn_order if state.active_encounter else None
    if person_id := action.until_start or action.until_end:
        if not (turn_order and turn_order.find_slot(person_id)):
            raise RuleViolationError(
                f"{state.get_name(person_id)} has no turn.",
                t"Give them one with {cite_command('initiative')}.",
            )
        return action.rounds or 1, person_id
    if action.rounds and turn_order and isinstance(bearer, Person):
        return action.rounds, turn_order.current_slot_id
    return action.rounds or None, None


def _require_any_condition(state: State) -> None:
    bearers: Iterable[Person | Ship] = chain(state.people.values(), state.ships.values())
    if not any(bearer.conditions for bearer in bearers):
        raise RuleViolationError(
            "Nobody is under a condition.", t"Give one with {cite_command('condition add')}."
        )


@register_handler(actions.ConditionEnd, _require_any_condition)
def handle_condition_end(context: DecisionContext, action: actions.ConditionEnd) -> None:
    for bearer_id, condition_id in product(split_ids(action.person), split_ids(action.condition)):
        bearer = context.state.get_entity(bearer_id)
        if condition_id in bearer.conditions:
            context.emit(ev.ConditionEnded(**build_condition_fields(bearer, condition_id)))
