"""Declassifying a secret entry, which changes visibility and nothing else.

Only the rules know what a secret hides, so each entry is decided again without the secret. The
secrecy flags of that result are then copied to the recorded events, and the rest is discarded.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.actions.base.action import Action
from decklog.application.corrections.decisions import copy_decision, get_name_argument, load_action
from decklog.application.corrections.rebase import Branch, Revision
from decklog.errors.exceptions import NoChangeError, Refusal
from decklog.events.frozen_model import FrozenModel
from decklog.events.serialization.entry import Decision
from decklog.projections.state import State
from decklog.rules.core.name_resolution import resolve_action_names

_ADDING_ACTIONS = (actions.ShipAdd, actions.PersonAdd, actions.ShipPaste, actions.PersonPaste)
_DISCLOSURE_EVENTS = (ev.Revealed, ev.Met, ev.NameDeclassified)
_NEUTRAL_FIELDS = {"secret", "hidden", "reason", "keeps_amounts"}
_SECRECY_FLAGS = ("hidden", "veiled")
# With its type, these pair a recorded event with its counterpart in the new decision.
_KEY_FIELDS = ("ship", "person", "engine", "modifier", "complication", "condition", "purpose")


def changes_only_secrecy(replaced: Action | None, action: Action, state: State) -> bool:
    """Return whether `action` differs from `replaced` in nothing that can change an amount."""
    if type(replaced) is not type(action):
        return False
    assert replaced
    try:
        resolved = resolve_action_names(action, state)
    except Refusal:
        return False
    return resolved.model_dump(exclude=_NEUTRAL_FIELDS) == replaced.model_dump(
        exclude=_NEUTRAL_FIELDS
    )


def declassify_decision(recorded: Decision, action: Action, branch: Branch) -> Decision:
    """Return the public version of `recorded`, whose action is `action`."""
    update = {"secret": False}
    if isinstance(action, _ADDING_ACTIONS) and action.hidden is None:
        update["hidden"] = False
    public_action = action.model_copy(update=update)
    # The rules keep a secret name public only in an entry that has declassified it.
    markers = [ev.NameDeclassified(name=name) for name in _iterate_names(recorded)]
    marked = copy_decision(recorded, events=(*recorded.events, *markers))
    result = branch.redecide(marked, public_action)
    public_events = result.events if isinstance(result, Decision) else ()
    stored_action = _select_stored_action(public_action.to_stored(), result)
    events = [
        _reveal_modifier(event)
        for event in _copy_visibility(recorded.events, public_events)
        if not isinstance(event, ev.Concealed)
    ]
    for index, event in enumerate(public_events):
        if isinstance(event, _DISCLOSURE_EVENTS) and event not in events:
            events.insert(index, event)
    events.sort(key=lambda event: isinstance(event, ev.Explained))  # a reason comes last
    return copy_decision(recorded, secret=False, action=stored_action, events=tuple(events))


def propagate_declassification(recorded: Decision, old: Branch, new: Branch) -> Revision:
    """Return the later entry `recorded` without the secrecy that it had from a declassified one."""
    action = load_action(recorded)
    result = new.redecide(recorded, action)
    if isinstance(result, Decision):
        events = _copy_visibility(recorded.events, result.events)
        is_secret = recorded.secret and result.secret
        stored = _select_stored_action(recorded.action, result)
        if (events, is_secret, stored) == (recorded.events, recorded.secret, recorded.action):
            return Revision(recorded)
        return Revision(copy_decision(recorded, action=stored, events=events, secret=is_secret))
    if isinstance(result, NoChangeError) or isinstance(old.redecide(recorded, action), Refusal):
        return Revision(recorded)
    return Revision(recorded, result.problem)


def _select_stored_action(
    stored: dict[str, Any] | None, result: Decision | Refusal
) -> dict[str, Any] | None:
    """Return `stored`, unless `result` had to keep its amounts, as later rebases then must."""
    action = result.action if isinstance(result, Decision) else None
    return action if action and "keeps_amounts" in action["with"] else stored


def _iterate_names(decision: Decision) -> Iterator[str]:
    """Yield each name as the events of `decision` spell it, and then as its action does."""
    for event in decision.events:
        if sheet := event.attached_sheet:
            yield sheet.name
        elif isinstance(
            event,
            ev.HazardMet
            | ev.LocationChanged
            | ev.Travelled
            | ev.NameDeclassified
            | ev.TallyChanged,
        ):
            yield event.name
        elif isinstance(event, ev.CreditEvent) and event.spell:
            yield event.spell
    if name := get_name_argument(decision):
        yield name


def _copy_visibility(
    recorded_events: tuple[ev.Event, ...], public_events: tuple[ev.Event, ...]
) -> tuple[ev.Event, ...]:
    """Return `recorded_events`, each as visible as its counterpart in `public_events`.

    The ledger's events are replaced whole, since the players' balances are part of their secrecy.
    """
    if ev.TallyChanged in map(type, public_events) and ev.TallyChanged in map(
        type, recorded_events
    ):
        index = list(map(type, recorded_events)).index(ev.TallyChanged)
        recorded_events = (
            *recorded_events[:index],
            *(event for event in public_events if type(event) is ev.TallyChanged),
            *(event for event in recorded_events[index:] if type(event) is not ev.TallyChanged),
        )
    counterparts = defaultdict(list)
    for event in reversed(public_events):
        counterparts[_get_event_key(event)].append(event)
    return tuple(
        _clear_flags(event, stack.pop())
        if (stack := counterparts[_get_event_key(event)])
        else event
        for event in recorded_events
    )


def _get_event_key(event: ev.Event) -> tuple[object, ...]:
    return event.type, *map(vars(event).get, _KEY_FIELDS)


def _clear_flags[Model: FrozenModel](recorded: Model, public: FrozenModel) -> Model:
    """Clear each secrecy flag that is clear in `public`, recursing into sheets and weapons."""
    update: dict[str, object] = {}
    for field_name, value in vars(recorded).items():
        public_value = getattr(public, field_name)
        if field_name in _SECRECY_FLAGS and not public_value:
            update[field_name] = public_value
        elif field_name == "sheet":
            update[field_name] = _clear_flags(value, public_value)
        elif field_name == "weapons":
            public_weapons = {weapon.name: weapon for weapon in public_value}
            update[field_name] = tuple(
                _clear_flags(weapon, public_weapons.get(weapon.name, weapon)) for weapon in value
            )
    return recorded.model_copy(update=update)


def _reveal_modifier(event: ev.Event) -> ev.Event:
    """Make an added modifier as public as its entry, even if the new decision does not add it."""
    if isinstance(event, ev.ModifierAdded):
        return event.model_copy(update={"sheet": event.sheet.model_copy(update={"hidden": False})})
    return event
