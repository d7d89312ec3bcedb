"""Validation of stored entries, events and actions against the published JSON Schemas."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json
lazy from jsonschema import Draft202012Validator, ValidationError, validators
lazy from jsonschema.protocols import Validator

from decklog.errors.exceptions import InternalError
from decklog.errors.message import cite_command
from decklog.events.serialization.upcasters import StoredMessage
from decklog.files.package_data import read_package_text

ENTRY_SCHEMA_PATH = "entry.v1.json"

_CACHED_VALUE_SIZE = 200  # bytes, at most
_VALUE_CACHE_SIZE = 20_000
# The id of a property's schema, which `_load_validator` keeps alive, and a value that satisfies it.
_valid_values: set[tuple[int, bytes]] = set()


class SchemaViolationError(InternalError):
    """Data violates its published schema. For data read from storage, this means corruption."""


def get_event_schema_path(event_type: str, version: int) -> str:
    return f"{event_type}.v{version}.json"


def get_action_schema_path(command_name: str, version: int) -> str:
    return f"actions/{command_name.replace(' ', '-')}.v{version}.json"


def validate_stored_event(event: StoredMessage) -> None:
    schema_path = get_event_schema_path(event["type"], event["version"])
    _validate(event, schema_path, f"A {event['type']} event")


def validate_stored_action(action: StoredMessage) -> None:
    schema_path = get_action_schema_path(action["type"], action["version"])
    _validate(action, schema_path, f"`{action['type']}`")


def validate_stored_entry(entry: dict[str, Any]) -> None:
    """Validate the fields of `entry` itself. Its action and its events have separate schemas."""
    _validate(entry, ENTRY_SCHEMA_PATH, "The entry")


def _validate(data: dict[str, Any], schema_path: str, description: str) -> None:
    if error := next(_load_validator(schema_path).iter_errors(data), None):
        raise SchemaViolationError(
            f"{description} breaks its schema at {error.json_path}: {error.message[:200]}.",
            t"This is a bug in decklog or a damaged log. "
            t"Run {cite_command('decklog verify')} to check the log.",
        )


@cache
def _load_validator(schema_path: str) -> Validator:
    schema = from_json(read_package_text("decklog.schemas", schema_path))
    return _get_validator_class()(schema)


@cache
def _get_validator_class() -> type[Validator]:
    keywords = {"properties": _validate_properties}
    return validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call, no-any-return]


def _validate_properties(
    validator: Any, properties: dict[str, Any], instance: object, _schema: object
) -> Iterator[ValidationError]:
    """Apply the keyword `properties`, without validating a value twice: most of them recur."""
    if not isinstance(instance, dict):
        return
    for name, value in instance.items():
        if name not in properties:
            continue
        value_json = to_json(value)
        if (key := (id(properties[name]), value_json)) in _valid_values:
            continue
        if errors := list(validator.descend(value, properties[name], path=name, schema_path=name)):
            yield from errors
        elif len(value_json) <= _CACHED_VALUE_SIZE:
            if len(_valid_values) >= _VALUE_CACHE_SIZE:
                _valid_values.clear()
            _valid_values.add(key)
