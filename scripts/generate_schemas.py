"""Builds the published JSON Schemas from the pydantic models. `generate.py` writes them."""

from typing import Any

from pydantic import BaseModel

from decklog.actions import ACTIONS, Action
from decklog.events import Event
from decklog.events.serialization.entry import Decision, Entry
from decklog.events.serialization.registry import EVENT_TYPES, EVENT_VERSIONS
from decklog.events.serialization.schema_validation import (
    ENTRY_SCHEMA_PATH,
    get_action_schema_path,
    get_event_schema_path,
)

Schema = dict[str, Any]

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_VERSIONED_OBJECT = {"type": "object", "required": ["type", "version"]}


def build_schemas() -> dict[str, Schema]:
    """Return the schemas of the current versions, by path. Older files are never regenerated."""
    events = {
        get_event_schema_path(name, EVENT_VERSIONS[name]): _build_event_schema(event_class)
        for name, event_class in EVENT_TYPES.items()
    }
    actions = {
        get_action_schema_path(name, action_class.version): _build_action_schema(action_class)
        for name, action_class in ACTIONS.items()
    }
    return {ENTRY_SCHEMA_PATH: _build_entry_schema(), **events, **actions}


def _build_event_schema(event_class: type[Event]) -> Schema:
    schema = _build_inlined_schema(event_class)
    required = ["type", *schema.get("required", ())]
    return {**_DIALECT, "title": event_class.__name__, **schema, "required": required}


def _build_action_schema(action_class: type[Action]) -> Schema:
    # Omit the help text, so that it can change without a new version.
    fields = _build_inlined_schema(action_class, "description")
    return {
        **_DIALECT,
        "title": action_class.__name__,
        "type": "object",
        "properties": {
            "type": {"const": action_class.command_name},
            "version": {"const": action_class.version},
            "with": fields,
        },
        "required": ["type", "version", "with"],
        "additionalProperties": False,
    }


def _build_entry_schema() -> Schema:
    entry, decision = (_build_inlined_schema(model, "description") for model in (Entry, Decision))
    for schema in (entry, decision):
        schema["properties"]["action"] = _VERSIONED_OBJECT | {"type": ["object", "null"]}
        schema["properties"]["events"] = {"type": "array", "items": _VERSIONED_OBJECT}
    entry["properties"]["revisions"] = {"type": ["array", "null"], "items": decision}
    description = (
        "One row of a log. The type and version of its action, and of each event, name theirs."
    )
    return {**_DIALECT, "title": "Entry", "description": description, **entry}


def _build_inlined_schema(model: type[BaseModel], *omitted_keywords: str) -> Schema:
    """Inline references and drop annotations, which would slow `jsonschema` on every append."""
    schema = model.model_json_schema(union_format="primitive_type_array")
    definitions = schema.pop("$defs", {})

    def inline_node(node: Any) -> Any:
        if not isinstance(node, dict):
            return [inline_node(item) for item in node] if isinstance(node, list) else node
        if "$ref" in node:
            return inline_node(definitions[node["$ref"].rpartition("/")[2]])
        return {
            keyword: {name: inline_node(field) for name, field in value.items()}
            if keyword == "properties"
            else inline_node(value)
            for keyword, value in node.items()
            if keyword not in ("title", "default", *omitted_keywords)
        }

    return inline_node(schema)
