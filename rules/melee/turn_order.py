"""Inserting people into the turn order, and queries on who is due to act."""

from decklog import events as ev
from decklog.events import Id
from decklog.projections.sides import get_people_present, get_side, get_unconcealed_ship_ids
from decklog.projections.state import InitiativeSlot, Person, State
from decklog.rules.conditions.duration import tick_slot_start
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.order import is_order_free
from decklog.rules.seamanship.roles import is_overboard


def list_people_without_initiative(state: State) -> list[Person]:
    """Return the people who should have a slot and do not.

    Petty officers, who lead the crews, need none. Nor do prisoners, absent characters, people
    overboard (except in free order), or a concealed ship's people who have not joined themselves.
    """
    encounter = state.encounter
    concealed_ship_ids = set(encounter.ship_ids) - set(get_unconcealed_ship_ids(state))
    fighter_ids = {slot.person_id for slot in encounter.turn_order.slots if not slot.is_vacant}
    return [
        person
        for person in get_people_present(state)
        if person.id not in fighter_ids
        and person.can_take_turns
        and "petty-officer" not in person.sheet.roles
        and not person.sheet.prisoner
        and person.id not in state.absent_ids
        and (not is_overboard(state, person) or is_order_free(state))
        and (person.sheet.ship not in concealed_ship_ids or person.id in encounter.sides)
    ]


def insert_by_initiative(context: DecisionContext, person: Person, total: int) -> None:
    """Give `person` a slot at `total`. A tie goes to the higher modifier, then the older slot."""
    state, turn_order = context.state, context.state.encounter.turn_order

    def is_slower(slot: InitiativeSlot) -> bool:
        # A vacant slot has no modifier to compare, so it keeps its position on a tie.
        holder = person if slot.is_vacant else state.people[slot.person_id]
        return (slot.initiative, holder.sheet.init) < (total, person.sheet.init)

    slots = turn_order.slots
    index = next((index for index, slot in enumerate(slots) if is_slower(slot)), len(slots))
    had_slot = turn_order.find_slot(person.id) is not None
    if person.id == turn_order.actor_id and not turn_order.has_attacked:
        context.emit(ev.TurnHeld(person=person.id, how="delaying"))
    new_slot = create_slot(context, person, total, index)
    # A person who moves to an index that this round has passed does not lose their turn.
    is_passed = turn_order.furthest_index is not None and index < turn_order.furthest_index
    if had_slot and is_passed and not turn_order.has_had_turn(person.id, turn_order.round):
        tick_slot_start(context, new_slot, turn_order.round)
        context.emit(ev.TurnOwed(person=person.id))


def create_slot(context: DecisionContext, person: Person, total: int, index: int) -> InitiativeSlot:
    """Insert and return a slot for `person` at `index`, with the initiative `total`."""
    slot_id = context.allocate_id("i")
    context.emit(ev.InitiativeTaken(person=person.id, count=slot_id, total=total, position=index))
    return context.state.encounter.turn_order.slots[index]


def can_act(state: State, slot: InitiativeSlot) -> bool:
    return not slot.is_vacant and state.people[slot.person_id].can_take_turns


def is_due(state: State, slot: InitiativeSlot, round_number: int) -> bool:
    """Return whether the person in `slot` can act, and has had no turn in `round_number`."""
    turn_order = state.encounter.turn_order
    return can_act(state, slot) and not turn_order.has_had_turn(slot.person_id, round_number)


def can_anyone_act(state: State) -> bool:
    return any(can_act(state, slot) for slot in state.encounter.turn_order.slots)


def list_upcoming_actors(state: State) -> list[Person]:
    """Return everyone but the current actor who can act, in the order of their next turns."""
    turn_order = state.encounter.turn_order
    remaining_slots = turn_order.slots[(turn_order.furthest_index or 0) + 1 :]
    upcoming_slots = [
        *(slot for slot in turn_order.slots if slot.is_turn_owed),
        *(slot for slot in remaining_slots if is_due(state, slot, turn_order.round)),
        *turn_order.slots,
    ]
    person_ids = dict.fromkeys(
        slot.person_id
        for slot in upcoming_slots
        if can_act(state, slot) and slot.id != turn_order.current_slot_id
    )
    return [state.people[id_] for id_ in person_ids]


def list_skipped_this_round(state: State) -> list[Id]:
    """Return the ids of the people who can act, and whose slot this round passed without a turn."""
    turn_order = state.active_encounter.turn_order if state.active_encounter else None
    if not (turn_order and turn_order.current_slot_id):
        return []
    return [
        slot.person_id
        for slot in turn_order.slots[: turn_order.furthest_index]
        if not (slot.is_turn_owed or slot.hold_kind) and is_due(state, slot, turn_order.round)
    ]


def is_dying_check_due(state: State) -> bool:
    """Return whether the current actor is dying, and already was at the start of this turn."""
    turn_order = state.encounter.turn_order
    actor = state.people.get(turn_order.actor_id or "")
    return bool(actor and actor.state == "dying" and turn_order.was_dying_at_turn_start)


def get_current_actor(state: State) -> Id | None:
    return state.active_encounter.turn_order.actor_id if state.active_encounter else None


def list_defeated_side_representatives(state: State) -> list[Id]:
    """Return one member's id for each side that has named people, but none standing in the melee.

    That member is the side's first, preferring one that is still in the encounter.
    """
    encounter = state.encounter
    fighter_ids = {slot.person_id for slot in encounter.turn_order.slots if not slot.is_vacant}
    fighter_ids |= {person.id for person in list_people_without_initiative(state)}
    standing_sides = {get_side(state, id_) for id_ in fighter_ids if state.people[id_].is_combatant}
    person_ids = [id_ for id_ in encounter.sides if not ev.is_ship(id_)]
    for ship_id in encounter.ship_ids:
        person_ids += (person.id for person in state.get_people_aboard(ship_id))
    defeated_sides = {get_side(state, id_) for id_ in person_ids} - standing_sides
    return [
        min(encounter.get_member_ids(side), key=encounter.exits.__contains__)
        for side in ev.SIDES
        if side in defeated_sides
    ]
