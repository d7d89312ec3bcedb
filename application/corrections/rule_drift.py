"""Rule drift: entries that this release would decide differently from how they were recorded."""

from collections.abc import Iterator
from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.application.corrections.decisions import get_command_name
from decklog.errors.exceptions import Refusal
from decklog.events.serialization.entry import Decision
from decklog.projections.copying import copy_state, get_state_adapter
from decklog.projections.folds import evolve
from decklog.projections.state import State

_FIELDS_ADDED_AFTER_V1: dict[type[ev.Event], str] = {
    ev.ModifiersAged: "left",
    ev.RollWon: "lead",
    ev.WinsRuled: "lead",
    ev.PersonDamaged: "modifiers",
    ev.TurnBegan: "way",
}
# These change no game statistic, and earlier releases did not emit them for the same action.
_EVENTS_ADDED_LATER = {ev.FiguresGiven, ev.GroupDeparted, ev.CrewDeparted}
_MISSING = object()

type _Path = tuple[object, ...]  # the keys and indexes that lead to one value of a state


def downgrade_events_to_v1(decision: Decision) -> tuple[ev.Event, ...]:
    """Return the events of `decision` without the data that version 1 did not record."""
    is_damage = get_command_name(decision) == actions.Damage.command_name
    events = []
    for event in decision.events:
        if field_name := _FIELDS_ADDED_AFTER_V1.get(type(event)):
            events.append(event.model_copy(update={field_name: None}))
        elif not (is_damage and isinstance(event, ev.Rolled)):  # that roll only names the attacker
            events.append(event)
    return tuple(events)


def detect_rule_drift(recorded: Decision, unamended: Decision | Refusal) -> str | None:
    """Return a conflict if `unamended`, which is `recorded` decided again, differs from it."""
    if isinstance(unamended, Decision) and _filter_events(unamended) == _filter_events(recorded):
        return None
    cause = "Its outcome was let stand" if recorded.outcome_stands else "The rules changed"
    return f"{cause}, and it would now be decided afresh."


def _filter_events(decision: Decision) -> list[ev.Event]:
    return [event for event in decision.events if type(event) not in _EVENTS_ADDED_LATER]


def can_replay_events(recorded: Decision, old: State, new: State) -> bool:
    """Return whether the events of `recorded` change no value in which `old` and `new` differ."""
    try:
        old_after, new_after = _dump_after(recorded, old), _dump_after(recorded, new)
    except LookupError, AssertionError:  # an event refers to something that no longer exists
        return False
    old_before, new_before = map(get_state_adapter().dump_python, (old, new))
    differing_paths = {
        *_iterate_changes(old_before, new_before),
        *_iterate_changes(new_before, old_before),
    }
    return all(
        differing_paths.isdisjoint(_iterate_changes(before, after))
        for before, after in ((old_before, old_after), (new_before, new_after))
    )


def _dump_after(decision: Decision, before: State) -> object:
    state = copy_state(before)
    evolve(state, decision.events)
    return get_state_adapter().dump_python(state)


def _iterate_changes(before: object, after: object, path: _Path = ()) -> Iterator[_Path]:
    """Yield the path of each scalar in `after` that `before` lacks, or has with another value."""
    if before == after:
        return
    if (children := _get_children(after)) is None:
        yield path
        return
    earlier_children = _get_children(before) or {}
    for key, child in children.items():
        yield from _iterate_changes(earlier_children.get(key, _MISSING), child, (*path, key))


def _get_children(node: object) -> dict[Any, object] | None:
    if isinstance(node, list | tuple):
        return dict(enumerate(node))
    return node if isinstance(node, dict) else None
