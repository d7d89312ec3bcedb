"""Import checks events with the models alone, so no schema may be stricter than its model."""

import json
from contextlib import suppress
from importlib.resources import files
from random import Random

import pytest
from pydantic import ValidationError
from support.action_generator import get_seeds

from decklog import Refusal
from decklog.events.serialization.entry import decode_entry
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.events.serialization.schema_validation import (
    get_event_schema_path,
    validate_stored_event,
)
from decklog.events.serialization.upcasters import upcast_message

SAMPLE_VALUES = [
    None,
    True,
    False,
    0,
    1,
    -1,
    1.0,
    1.5,
    10**30,
    1e300,
    "",
    "1",
    "ok",
    [],
    [1],
    ["a"],
    {},
    {"a": 1},
]


def create_event_generator(model, random):
    """Return a function that generates events from `model`'s schema, not the published one."""
    schema = model.model_json_schema()

    def generate_value(node):
        if "$ref" in node:
            return generate_value(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return generate_value(random.choice(node["anyOf"]))
        if "const" in node or "enum" in node:
            return random.choice(node.get("enum") or [node["const"]])
        if "properties" in node:
            required_keys = ["type", "version", *node.get("required", ())]
            fields = node["properties"].items()
            return {
                key: generate_value(field_schema)
                for key, field_schema in fields
                if key in required_keys or random.random() < 0.7
            }
        indexes = range(random.randint(0, 2))
        if node.get("type") == "object":
            key_schema = node.get("propertyNames", {"type": "string"})
            return {
                generate_value(key_schema): generate_value(node["additionalProperties"])
                for _ in indexes
            }
        if node.get("type") == "array":
            return [
                generate_value(item)
                for item in node.get("prefixItems") or [node["items"] for _ in indexes]
            ]
        python_types = {
            "string": (str,),
            "integer": (int,),
            "number": (int, float),
            "boolean": (bool,),
        }
        expected_types = python_types.get(node["type"], (type(None),))
        return random.choice([value for value in SAMPLE_VALUES if type(value) in expected_types])

    return lambda: generate_value(schema)


def generate_mutations(value):
    """Yield each variant of `value` that has one element replaced, removed or added."""
    yield from SAMPLE_VALUES
    if isinstance(value, dict):
        yield value | {"unheard_of": 1}
        for key, child in value.items():
            yield {other_key: value[other_key] for other_key in value if other_key != key}
            yield from (value | {key: mutation} for mutation in generate_mutations(child))
    elif isinstance(value, list) and value:
        yield from (value[1:], value + value[:1])
        yield from ([mutation, *value[1:]] for mutation in generate_mutations(value[0]))


def is_importable(event):
    entry = {"number": 2, "at": "", "tip": 2, "events": [event]}
    with suppress(Refusal, ValidationError):
        return bool(decode_entry(json.dumps(entry), 2))
    return False


@pytest.mark.slow
@pytest.mark.parametrize("event_type", EVENT_TYPES)
def test_schema_accepts_every_event_that_model_accepts(event_type):
    model = EVENT_TYPES[event_type]
    version = model.model_fields["version"].default
    assert (files("decklog.schemas") / get_event_schema_path(event_type, version)).is_file()
    generate_event = create_event_generator(model, Random(event_type))
    for _ in get_seeds(2):
        valid_event = generate_event()
        assert is_importable(valid_event)
        accepted_events = [
            event for event in generate_mutations(valid_event) if is_importable(event)
        ]
        for event in (valid_event, *accepted_events):
            validate_stored_event(upcast_message({"version": version} | event))
