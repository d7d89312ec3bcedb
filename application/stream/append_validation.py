"""Validation on append, which guarantees that every stored entry can be decoded again.

Handlers build events with `model_copy`, which skips validation, and JSON Schema accepts 10.0 as an
integer. So the encoded text itself is checked against both the schemas and the strict models.
"""

from collections.abc import Iterable

from pydantic_core import from_json

from decklog.actions import Action
from decklog.errors.exceptions import NOTHING_RECORDED, InternalError, Refusal
from decklog.events import Event
from decklog.events.serialization.entry import Entry, decode_entry
from decklog.events.serialization.schema_validation import (
    validate_stored_action,
    validate_stored_entry,
    validate_stored_event,
)


def encode_and_validate_entry(entry: Entry, revised_events: Iterable[Event]) -> str:
    """Return the JSON text to store for `entry`, or raise if it is invalid.

    `revised_events` are the events in an amendment's revisions that are new to the log. The others
    passed their schemas when they were first appended.
    """
    try:
        body = entry.encode()
        decode_entry(body, entry.number)
    except (Refusal, ValueError) as error:
        cause = error.problem if isinstance(error, Refusal) else str(error)
        raise InternalError(
            f"The new entry could not be read back. {cause[:400]}",
            f"{NOTHING_RECORDED} This is a bug in decklog.",
        ) from None

    stored_entry = from_json(body)
    # `jsonschema` is slow, and an amendment can have thousands of revisions: check the target's.
    target_revisions = stored_entry.get("revisions", [])[:1]
    if target_revisions:
        stored_entry["revisions"] = target_revisions
    validate_stored_entry(stored_entry)
    for event in (*stored_entry["events"], *(event.to_json() for event in revised_events)):
        validate_stored_event(event)
    for decision in (stored_entry, *target_revisions):
        if action := decision.get("action"):
            validate_stored_action(action)
            Action.from_stored(action)
    return body
