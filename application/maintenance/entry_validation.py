"""Validation of each entry against the entries before it, for `import` and `verify`."""

from array import array
from datetime import datetime
from functools import cache

from decklog import events as ev
from decklog.actions.base.action import ACTIONS
from decklog.application.stream.effective_stream import read_entry
from decklog.errors.exceptions import CorruptionError
from decklog.events.serialization.entry import Decision, Entry, NewerVersionError, is_newer_version
from decklog.events.serialization.upcasters import upcast_message
from decklog.store import EventStore


class InvalidEntryError(CorruptionError):
    """An entry decodes, but decklog could not have written it at its position in the log."""

    def __init__(self, number: int, field: str, reason: str) -> None:
        super().__init__(f"Entry {number} has an invalid `{field}`: {reason}.", "It is damaged.")
        self.number = number


class EntryChainValidator:
    """Checks that each entry's number, pointers and targets follow from the entries before it."""

    def __init__(self, event_store: EventStore | None = None, first: int = 1) -> None:
        """Start at entry `first`. Earlier entries are read from `event_store`, and trusted."""
        self._event_store, self._first = event_store, first
        # Indexed from `first`, with 0 for no pointer. Arrays keep a long log to a few megabytes.
        self._tips = array("q")
        self._redos = array("q")
        self._corrections: set[int] = set()

    def validate_entry(self, entry: Entry) -> None:
        """Validate and remember the next entry. Call this for each one in order."""
        number, correction = self._first + len(self._tips), entry.correction
        if entry.number != number:
            raise InvalidEntryError(entry.number, "number", f"expected {number}")
        if not entry.events:
            raise InvalidEntryError(number, "events", "expected at least one event")
        if (type(entry.events[0]) is ev.CampaignCreated) != (number == 1):
            raise InvalidEntryError(number, "events", "entry 1, and no other, creates the campaign")
        expected_tip, expected_redo = number, 0
        if type(correction) is ev.Amended:
            self._validate_revisions(entry, correction.entry)
        elif entry.revisions is not None:
            raise InvalidEntryError(number, "revisions", "only an amendment has revisions")
        elif type(correction) is ev.Undone or type(correction) is ev.Redone:
            expected_tip, expected_redo = self._compute_pointers(number, correction)
        if entry.tip != expected_tip:
            raise InvalidEntryError(number, "tip", f"expected {expected_tip}, got {entry.tip}")
        if entry.redo != (expected_redo or None):
            actual_redo = "none" if entry.redo is None else entry.redo
            reason = f"expected {expected_redo or 'none'}, got {actual_redo}"
            raise InvalidEntryError(number, "redo", reason)
        _validate_decision(number, entry)
        self._tips.append(expected_tip)
        self._redos.append(expected_redo)
        if correction:
            self._corrections.add(number)

    def _get_pointers(self, number: int) -> tuple[int, int]:
        """Return `tip` and `redo` of the earlier entry `number`."""
        if (index := number - self._first) >= 0:
            return self._tips[index], self._redos[index]
        assert self._event_store
        entry = read_entry(self._event_store, number)
        return entry.tip, entry.redo or 0

    def _compute_pointers(self, number: int, event: ev.Undone | ev.Redone) -> tuple[int, int]:
        """Return `tip` and `redo` for entry `number`, or raise if `event` has the wrong target."""
        target = event.entry
        tip, undo_number = self._get_pointers(number - 1)
        if isinstance(event, ev.Undone):
            if target == tip and target > 1:
                return self._get_pointers(target - 1)[0], number
        elif undo_number and target == (pointers := self._get_pointers(undo_number - 1))[0]:
            return pointers
        reason = f"entry {target} cannot be {event.type} here"
        raise InvalidEntryError(number, "events.0.entry", reason)

    def _validate_revisions(self, amendment: Entry, target: int) -> None:
        revisions = amendment.revisions or ()
        numbers = [revision.number for revision in revisions]
        if not numbers or numbers[0] != target or numbers != sorted(set(numbers)):
            reason = f"expected ascending entry numbers that start at {target}"
            raise InvalidEntryError(amendment.number, "revisions", reason)
        if self._event_store and 1 < target < self._first:
            rows = self._event_store.read_corrections(target, self._first - 1, range(self._first))
            self._corrections.update(row.number for row in rows)
        for revision in revisions:
            if not 1 < revision.number < amendment.number or revision.number in self._corrections:
                reason = f"entry {revision.number} cannot be amended"
                raise InvalidEntryError(amendment.number, "revisions", reason)
            _validate_decision(amendment.number, revision)


def _validate_decision(number: int, decision: Decision) -> None:
    """Validate `at` and `action`, which the model accepts as any string and any dictionary."""
    try:
        datetime.fromisoformat(decision.at)
    except ValueError:
        reason = f"expected an ISO 8601 timestamp, got {decision.at[:60]!r}"
        raise InvalidEntryError(number, "at", reason) from None
    if decision.action is None:
        return
    try:
        action = upcast_message(decision.action)
        is_valid = _get_action_version(action["type"]) == action["version"] and "with" in action
    except KeyError, TypeError:
        is_valid = False
    if is_valid:
        return
    known_versions = {name: action_type.version for name, action_type in ACTIONS.items()}
    if is_newer_version(decision.action, known_versions):
        raise NewerVersionError(number, "action", decision.action)
    raise InvalidEntryError(number, "action", "expected a type, a known version and arguments")


@cache
def _get_action_version(command_name: str) -> int:
    return ACTIONS[command_name].version
