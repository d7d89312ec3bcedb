"""Duration and recurring damage of conditions.

A condition's `anchor` is the initiative slot or the person whose turn counts it down. One without
an anchor counts down by the encounter's rounds. Between melees, all count down as time passes.
"""

from collections.abc import Iterable
from typing import NamedTuple

from decklog import events as ev
from decklog.actions.base.combat_field_types import parse_recurring_amount
from decklog.events import Id
from decklog.projections.state import InitiativeSlot, Person, Ship, State
from decklog.rules.combat.condition_modifiers import build_condition_fields
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.rolls import ModifierSet, RollSpec, roll_total
from decklog.text.durations import SECONDS_PER_MINUTE, SECONDS_PER_ROUND
lazy from decklog.rules.combat.defences import split_lethality
lazy from decklog.rules.combat.direct_damage import build_damage_instance
lazy from decklog.rules.combat.object_defences import DamageSource
lazy from decklog.rules.combat.person_damage import apply_damage, heal_person
lazy from decklog.rules.combat.ship_damage import apply_part_damage
lazy from decklog.rules.conditions.stacking import select_recurring_ids


class ActiveCondition(NamedTuple):
    bearer: Person | Ship
    id: Id
    sheet: ev.Condition


def tick_encounter_round(context: DecisionContext) -> None:
    """Tick conditions for a round of a chase or a contest, or for a range of an approach.

    Only damaging conditions and those on ships count down, if they were given in rounds.
    """
    if not context.state.active_encounter:
        return
    conditions = _list_conditions(_list_present_bearers(context.state))
    _apply_recurring_damage(context, conditions)
    for condition in conditions:
        if _counts_encounter_rounds(condition) or _is_unclocked_summons(context.state, condition):
            _decrement_duration(context, condition)


def _counts_encounter_rounds(condition: ActiveCondition) -> bool:
    """Return whether a round of `condition` is one of a chase or a contest, however long."""
    bearer, _, sheet = condition
    return not sheet.by_clock and bool(sheet.each_turn or isinstance(bearer, Ship))


def _is_unclocked_summons(state: State, condition: ActiveCondition) -> bool:
    """Return whether `condition` times a summoned creature, and neither turns nor minutes pass."""
    bearer, _, sheet = condition
    if not (isinstance(bearer, Person) and sheet is bearer.summons_timer) or sheet.anchor:
        return False
    return not (state.encounter.phase == "chase" and state.chase.track)


def ends_with_encounter(condition: ev.Condition) -> bool:
    """Return whether `condition` is timed, and was given in rounds or has a minute left at most."""
    if condition.rounds is None:
        return False
    return not condition.by_clock or condition.rounds * SECONDS_PER_ROUND <= SECONDS_PER_MINUTE


def age_conditions(context: DecisionContext, seconds: int, *, is_chase_round: bool = False) -> None:
    """Subtract `seconds` from each timed condition, and end those that run out.

    With `is_chase_round`, skip those that `tick_encounter_round` counts down.
    """
    state, round_count = context.state, seconds // SECONDS_PER_ROUND
    skipped_ids = {bearer.id for bearer in _list_present_bearers(state)} if is_chase_round else ()
    for condition in _list_all_conditions(state) if round_count > 0 else ():
        bearer, id_, sheet = condition
        if sheet.rounds is None or (
            bearer.id in skipped_ids and _counts_encounter_rounds(condition)
        ):
            continue
        fields = build_condition_fields(bearer, id_)
        if sheet.rounds > round_count:
            context.emit(ev.ConditionAged(**fields, rounds=sheet.rounds - round_count))
        else:
            context.emit(ev.ConditionEnded(**fields))


def tick_melee_round(context: DecisionContext) -> None:
    """Start a melee round: damage the bearers with no slot, and tick what no slot times."""
    turn_order = context.state.encounter.turn_order
    conditions = _list_conditions(_list_present_bearers(context.state))
    _apply_recurring_damage(
        context,
        [condition for condition in conditions if not turn_order.find_slot(condition.bearer.id)],
    )
    turn_orders = [encounter.turn_order for encounter in context.state.unfinished_encounters]
    for condition in _list_all_conditions(context.state):
        anchor = condition.sheet.anchor
        if not (anchor and any(order.resolve_slot(anchor) for order in turn_orders)):
            _decrement_duration(context, condition)


def tick_slot_start(context: DecisionContext, slot: InitiativeSlot, round_number: int) -> None:
    """Tick the conditions anchored to `slot` or its person, and deal the person's recurring damage.

    The person's anchor and damage tick once a round, even if they have moved to another slot.
    """
    state, turn_order = context.state, context.state.encounter.turn_order
    anchors = {slot.id}
    was_reached = (
        round_number == turn_order.round and slot.person_id in turn_order.reached_person_ids
    )
    if turn_order.find_slot(slot.person_id) is slot and not was_reached:
        anchors.add(slot.person_id)
        if person := state.people.get(slot.person_id):
            _apply_recurring_damage(context, _list_conditions([person]))
    for condition in _list_conditions(state.people.values()):
        if condition.sheet.anchor in anchors:
            _decrement_duration(context, condition)


def tick_slot_end(context: DecisionContext, slot: InitiativeSlot) -> None:
    """End the expired conditions that last until the end of the turn in `slot`."""
    state, turn_order = context.state, context.state.encounter.turn_order
    anchors = {slot.id}
    if turn_order.find_slot(slot.person_id) is slot and slot.hold_kind != "delaying":
        anchors.add(slot.person_id)
    for person, id_, sheet in _list_conditions(state.people.values()):
        if sheet.rounds == 0 and sheet.anchor in anchors:
            context.emit(ev.ConditionEnded(**build_condition_fields(person, id_)))


def _list_conditions(bearers: Iterable[Person | Ship]) -> list[ActiveCondition]:
    return [
        ActiveCondition(bearer, id_, sheet)
        for bearer in bearers
        if bearer.conditions
        for id_, sheet in bearer.conditions.items()
    ]


def _list_all_conditions(state: State) -> list[ActiveCondition]:
    return _list_conditions((*state.people.values(), *state.ships.values()))


def _list_present_bearers(state: State) -> list[Person | Ship]:
    """Return the encounter's people who have conditions, and then its ships."""
    encounter, present_ids = state.encounter, set(state.encounter.present_ids)
    people = (
        person
        for person in state.people.values()
        if person.conditions
        and (
            person.id in present_ids
            or person.sheet.ship in present_ids
            or encounter.turn_order.find_slot(person.id)
        )
    )
    return [*people, *(state.ships[ship_id] for ship_id in encounter.ship_ids)]


def _decrement_duration(context: DecisionContext, condition: ActiveCondition) -> None:
    """Subtract a round, and end `condition` at 0. If its edge is `end`, `tick_slot_end` does."""
    bearer, id_, sheet = condition
    if sheet.rounds is None:
        return
    remaining_rounds = max(sheet.rounds - 1, 0)
    fields = build_condition_fields(bearer, id_)
    if remaining_rounds or sheet.edge == "end":
        context.emit(ev.ConditionAged(**fields, rounds=remaining_rounds))
    else:
        context.emit(ev.ConditionEnded(**fields))


def _apply_recurring_damage(context: DecisionContext, conditions: list[ActiveCondition]) -> None:
    for bearer, id_, sheet in conditions:
        part = sheet.part or "structure"
        is_destroyed = (
            bearer.state == "dead" if isinstance(bearer, Person) else not bearer.hp.get(part)
        )
        if (
            is_destroyed
            or not sheet.each_turn
            or id_ not in select_recurring_ids(bearer.conditions)
        ):
            continue
        if isinstance(bearer, Person) and sheet.heals:
            _apply_recurring_healing(context, bearer, id_, sheet.each_turn)
            continue
        context.emit(ev.ConditionSuffered(**build_condition_fields(bearer, id_)))
        dice, label = parse_recurring_amount(sheet.each_turn)
        spec = RollSpec("damage", target=bearer.id, discriminator=id_)
        amount = roll_total(context, spec, dice, ModifierSet())
        damage_type, is_lethal = split_lethality(label)
        state = context.state
        by = sheet.by if sheet.by in state.people or sheet.by in state.ships else None
        damage = build_damage_instance(state, amount, damage_type, lethal=is_lethal, by=by)
        if isinstance(bearer, Person):
            apply_damage(context, bearer, damage)
        else:
            source = DamageSource(applies_hardness=False, applies_threshold=False)
            apply_part_damage(context, bearer, part, damage.amounts, source, by=by)


def _apply_recurring_healing(
    context: DecisionContext, person: Person, id_: Id, amount: str
) -> None:
    if person.hp < person.sheet.hp or person.nonlethal_damage:
        context.emit(ev.ConditionSuffered(**build_condition_fields(person, id_)))
        dice, _ = parse_recurring_amount(amount)
        spec = RollSpec("healing", target=person.id, discriminator=id_)
        heal_person(
            context, person, roll_total(context, spec, dice, ModifierSet()), is_natural=True
        )
