"""The registry of record builders, and the redaction that they share."""

from collections.abc import Callable
from typing import Any

from decklog.events import Event, Id, Part
from decklog.projections.narrative.records import (
    DetailLevel,
    EventRecord,
)
from decklog.projections.state import State
from decklog.projections.visibility.field_filter import filter_fields

type _Builder = Callable[[Any, State, DetailLevel], EventRecord | None]
BUILDERS: dict[type[Event], _Builder] = {}


def redact_event[E: Event](
    event: E, state: State, level: DetailLevel, **replacements: object
) -> tuple[E, DetailLevel, str | None]:
    """Return the first three fields of any record."""
    return filter_fields(event, state, level, replacements), level, find_subject_name(event, state)


def find_part_name(state: State, ship_id: Id, part: Part | None) -> str | None:
    """Return the name of a ship's `part`, which replaces it in a record as a name does an id."""
    return part and state.ships[ship_id].sheet.get_part_name(part)


def find_subject_name(event: Event, state: State) -> str | None:
    fields = event.__dict__  # `subject_id` is a property, and this runs for each event
    subject_id = fields.get("person") or fields.get("ship") or ""
    entity = state.people.get(subject_id) or state.ships.get(subject_id)
    return entity.sheet.name if entity else None


def register_builder[B: _Builder](*event_types: type[Event]) -> Callable[[B], B]:
    def register(builder: B) -> B:
        BUILDERS.update(dict.fromkeys(event_types, builder))
        return builder

    return register
