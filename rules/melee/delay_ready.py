"""Handlers for `delay` and `ready`, and taking a held turn later."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command
from decklog.projections.audience import is_hidden
from decklog.projections.state import Person, TurnOrder
from decklog.rules.conditions.duration import tick_slot_end, tick_slot_start
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_melee, require_standing_actor
from decklog.rules.core.registry import register_handler
from decklog.rules.melee.turn_advance import advance_turn, require_recorded_turn_valid
from decklog.rules.melee.turn_order import create_slot


@register_handler(actions.Delay, require_melee, require_standing_actor)
def handle_delay(context: DecisionContext, action: actions.Delay) -> None:
    _hold_turns(context, "delaying", action.person)


@register_handler(actions.Ready, require_melee, require_standing_actor)
def handle_ready(context: DecisionContext, action: actions.Ready) -> None:
    _hold_turns(context, "readied", action.by, action.trigger)


def _hold_turns(
    context: DecisionContext, kind: ev.HoldKind, selector: str | None, trigger: str | None = None
) -> None:
    """Hold the turn of each in `selector` who can act: first those whose turn comes, in order."""
    state, turn_order = context.state, context.state.encounter.turn_order
    ids = split_ids(selector) if selector else []
    ids = [id_ for id_ in ids if state.people[id_].is_standing and turn_order.has_slot(id_)] or ids
    if (first_id := turn_order.actor_id) not in ids:
        first_id = next(iter(ids), None)
    _hold_turn(context, kind, first_id, trigger)
    remaining_ids = [id_ for id_ in ids if id_ != first_id]
    while remaining_ids:
        actor_id = state.encounter.turn_order.actor_id
        person_id = actor_id if actor_id in remaining_ids else remaining_ids[0]
        remaining_ids.remove(person_id)
        context.emit(ev.TurnHeld(person=person_id, how=kind, trigger=trigger))
        if person_id == actor_id:
            advance_turn(context)


def _hold_turn(
    context: DecisionContext, kind: ev.HoldKind, person_id: ev.Id | None, trigger: str | None = None
) -> None:
    """Hold the turn of `person_id`. The order advances only if that is the current turn."""
    turn_order = context.state.encounter.turn_order
    actor_id = turn_order.actor_id
    if person_id and person_id != actor_id:
        person = context.state.people[person_id]
        if not (person.is_standing and turn_order.has_slot(person_id)):
            raise RuleViolationError(
                f"{person.name} has no turn to hold.",
                t"{cite_command('status')} shows who can act.",
            )
        context.emit(ev.TurnHeld(person=person_id, how=kind, trigger=trigger))
        return
    if actor_id is None or context.resolve_actor(actor_id) != actor_id:
        raise RuleViolationError("It would be someone else's turn.")
    require_recorded_turn_valid(context)
    context.emit(ev.TurnHeld(person=actor_id, how=kind, trigger=trigger))
    advance_turn(context)


def resolve_turn_insertion(context: DecisionContext, action: actions.Next) -> tuple[bool, bool]:
    """Return whether `action.person` takes a new slot, and whether they interrupt the current turn.

    An unchanged action that is redecided keeps both values from its recorded events.
    """
    recorded, turn_order = context.recorded, context.state.encounter.turn_order
    # The first turn's events also have the slots of those whose initiative it rolled.
    if recorded and recorded.action == action.to_stored() and turn_order.current_slot_id:
        event_types = {type(event) for event in recorded.events}
        return ev.InitiativeTaken in event_types, ev.TurnOwed in event_types
    if action.interrupt:
        return True, True
    person_id = action.person or ""
    return bool(turn_order.get_hold_kind(person_id)), would_interrupt(turn_order, person_id)


def would_interrupt(turn_order: TurnOrder, person_id: ev.Id) -> bool:
    """Return whether the current turn resumes after `person_id` takes their held turn."""
    hold_kind = turn_order.get_hold_kind(person_id)
    is_turn_unused = turn_order.actor_id is not None and not turn_order.is_turn_used
    return hold_kind == "readied" or (hold_kind == "delaying" and is_turn_unused)


def take_held_turn(context: DecisionContext, person: Person, *, interrupt: bool) -> None:
    """Begin the turn of `person` in a new slot: before the current one if `interrupt`, or after."""
    state, turn_order = context.state, context.state.encounter.turn_order
    current_index, furthest_index = turn_order.current_index, turn_order.furthest_index
    if current_index is None or furthest_index is None or person.id == turn_order.actor_id:
        raise RuleViolationError(
            f"There is no other turn for {person.name} to interrupt or follow.",
            t"Use {cite_command('next')}.",
        )
    current_slot = turn_order.slots[current_index]
    if interrupt:
        index = neighbour_index = current_index
        if not current_slot.is_vacant:
            context.emit(ev.TurnOwed(person=current_slot.person_id))
    else:
        index, neighbour_index = furthest_index + 1, furthest_index
        tick_slot_end(context, current_slot)
    # Copy the initiative of the nearest visible slot, so that a hidden person's is not disclosed.
    slots = [*turn_order.slots[neighbour_index:], *reversed(turn_order.slots[:neighbour_index])]
    visible = (slot for slot in slots if not (slot.is_vacant or is_hidden(state, slot.person_id)))
    new_slot = create_slot(context, person, next(visible, slots[0]).initiative, index)
    tick_slot_start(context, new_slot, turn_order.round)
    context.emit(ev.TurnBegan(person=person.id, count=new_slot.id, round=turn_order.round))
