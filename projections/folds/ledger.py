"""Folds of tallies, and of the XP that awaits an award."""

from decklog import events as ev
from decklog.projections.folds.registry import register_fold
from decklog.projections.folds.secrecy import register_name
from decklog.projections.state import State, Tally


@register_fold(ev.TallyChanged)
def fold_tally_changed(state: State, event: ev.TallyChanged) -> None:
    old = state.find_tally(event.name, event.subject_id, event.creditor)
    new = Tally(
        name=old.name if old else event.name,
        ship=event.ship,
        person=event.person,
        value=event.value,
        maximum=event.maximum,
        hidden=event.hidden and event.known_value is None,
        known_value=None if event.known_value == event.value else event.known_value,
        is_item=bool(event.item),
        creditor=event.creditor,
        refills_on_short_rest=bool(event.short_rest),
    )
    if new.hidden:
        register_name(state, event.name)
    index = len(state.tallies)
    if old:
        old_index = next(index for index, tally in enumerate(state.tallies) if tally is old)
        del state.tallies[old_index]
        # A tally that is new to the players goes last: its old index would disclose its age.
        if old.player_value is not None or new.player_value is None:
            index = old_index
    if not new.is_used_up:
        state.tallies.insert(index, new)


@register_fold(ev.XpOffered)
def fold_xp_offered(state: State, event: ev.XpOffered) -> None:
    state.pending_xp = event.total
    for foe_id in event.foes:
        state.people[foe_id].is_xp_counted = True
