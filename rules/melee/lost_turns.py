"""Detection of the people who lose a turn because of an entry."""

from collections.abc import Iterator, Sequence

from decklog import actions
from decklog import events as ev
from decklog.events import Id
from decklog.projections.state import InitiativeSlot, State, TurnOrder
from decklog.rules.melee.turn_order import can_act, get_current_actor, is_due
from decklog.text.formatting import compress_ranges, join_words


def find_skipped_people(events: Sequence[ev.Event], state: State) -> list[Id]:
    """Return the ids of the people whose due turn `events` skipped, given the resulting `state`."""
    if not state.active_encounter:
        return []
    skipped_ids = (
        slot.person_id
        for event in events
        if isinstance(event, ev.TurnBegan)
        for slot in _iterate_skipped_slots(event, state, state.active_encounter.turn_order)
        if slot.person_id != event.person
    )
    return list(dict.fromkeys(skipped_ids))


def _iterate_skipped_slots(
    turn: ev.TurnBegan, state: State, turn_order: TurnOrder
) -> Iterator[InitiativeSlot]:
    path = (turn.way or ())[1:]
    round_number = turn.round - path.count(ev.TOP_OF_ROUND)
    if ev.TOP_OF_ROUND in path:  # An interrupted turn is only resumed within its own round.
        yield from (slot for slot in turn_order.slots if slot.is_turn_owed and can_act(state, slot))
    for path_item in path:
        if path_item == ev.TOP_OF_ROUND:
            round_number += 1
        elif (slot := turn_order.resolve_slot(path_item)) and is_due(state, slot, round_number):
            yield slot


def find_lost_turns(
    action: actions.Action, events: Sequence[ev.Event], before: State, after: State
) -> list[Id]:
    """Return the skipped people, preceded by the actor if `action` ends their unused turn."""
    skipped_ids = find_skipped_people(events, after)
    actor_id = get_current_actor(before)
    only_ends_turn = isinstance(action, actions.Stabilize) or (
        isinstance(action, actions.Next) and not action.person
    )
    if not actor_id or only_ends_turn or before.encounter.turn_order.is_turn_used:
        return skipped_ids
    if get_current_actor(after) in (None, actor_id):
        return skipped_ids
    slot = after.encounter.turn_order.find_slot(actor_id)
    if slot and can_act(after, slot) and not (slot.is_turn_owed or slot.hold_kind):
        return list(dict.fromkeys([actor_id, *skipped_ids]))
    return skipped_ids


def format_lost_turns(state: State, person_ids: Sequence[Id]) -> str:
    names = join_words(compress_ranges(map(state.get_name, person_ids)))
    return f"{names} {'loses' if len(person_ids) == 1 else 'lose'} a turn."
