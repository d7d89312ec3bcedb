"""Events that make unmet ships and people known to the players."""

from decklog import events as ev
from decklog.events import Id
from decklog.projections.audience import Audience, is_hidden, is_known, is_party, is_unmet
from decklog.projections.sides import is_present
from decklog.rules.core.context import DecisionContext


def reveal_if_unmet(context: DecisionContext, id_: Id) -> None:
    """Reveal `id_` if it is unmet and not hidden, unless it is aboard an unknown ship."""
    state = context.state
    if not is_unmet(state, id_):
        return
    if id_ in state.ships:
        context.emit(ev.Revealed(ship=id_))
    elif not (ship_id := state.people[id_].sheet.ship) or is_known(state, ship_id):
        context.emit(ev.Revealed(person=id_))


def record_meeting(context: DecisionContext, *ids: Id) -> None:
    """Record that the players meet any of `ids` who are unmet and not hidden."""
    unmet_ids = (id_ for id_ in ids if is_unmet(context.state, id_))
    if members := tuple(dict.fromkeys(unmet_ids)):
        context.emit(ev.Met(members=members))


def record_meeting_if_witnessed(
    context: DecisionContext, actor_id: Id | None, *target_ids: Id
) -> None:
    """Have the players meet `actor_id` and `target_ids`, if they witness the action.

    They witness one that involves the party, or a known participant of a visible encounter.
    """
    state, encounter = context.state, context.state.active_encounter
    if actor_id is None or is_hidden(state, actor_id):
        return
    if encounter and not Audience(state, is_gm=False).can_see_encounter(encounter):
        return
    known_ids = (id_ for id_ in (actor_id, *target_ids) if is_known(state, id_))
    if any(is_party(state, id_) or (encounter and is_present(state, id_)) for id_ in known_ids):
        record_meeting(context, actor_id, *target_ids)
