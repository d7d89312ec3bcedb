"""Parsing of a rulebook's TOML into flat, normalized tables. `models` validates their content."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from decklog.actions.base.field_types import MAX_NAME_LENGTH
from decklog.actions.base.input_validation import normalize_number
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, format_message
from decklog.parsers.toml import TomlTable, normalize_key, parse_toml

RulebookTables = dict[str, TomlTable]  # by heading, like `ship.junk`
CALENDAR_PREFIX = "calendar."  # of the headings that `calendars` validates, and `models` does not

_HEADING_ALIASES = {"ships": "ship", "engines": "engine", "parts": "part", "spells": "spell"}
_HEADING_ALIASES |= {"setting": "settings", "conditions": "condition", "weapon": "weapons"}
_HEADING_ALIASES |= {"calendars": "calendar"}
_KEY_PATTERN = re.compile(rf"[\w-]{{1,{MAX_NAME_LENGTH}}}")
# decklog prints a lead as `+2`, which is not a valid TOML key.
_LEAD_PLUS_SIGN_PATTERN = re.compile(r"^\+(?=[0-9] *=)", re.MULTILINE)
_MAX_TABLE_DEPTH = 3  # chase.track.2
_SYNTAX_HINT = format_message(
    t"Write lines like speed = 7 under [ship.sloop]; "
    t"{cite_command('rulebook export')} shows a whole file."
)


def parse_rulebook_tables(toml: str) -> RulebookTables:
    """Return the tables in `toml` by heading. Raise InvalidInputError if it is malformed."""
    document = _normalize_table(parse_toml(_LEAD_PLUS_SIGN_PATTERN.sub("", toml), _SYNTAX_HINT), ())
    if isinstance(document.get("ship"), list):
        raise InvalidInputError(
            "[[ship]] begins a ship of a fleet file.",
            t"Use {cite_command('ship import')}. {_SYNTAX_HINT}",
        )
    tables = dict(flatten_tables(document))
    if top_level_values := tables.pop("", None):
        key = next(iter(top_level_values)).replace("_", "-")
        raise InvalidInputError(f"{key} is under no heading like [engine.cannon].", _SYNTAX_HINT)
    if not tables:
        raise InvalidInputError("The rulebook file sets no values.", _SYNTAX_HINT)
    return tables


def parse_section_tables(texts: Iterable[str], name: str) -> RulebookTables:
    """Return the merged tables under the top-level key `name`, without parsing the rest of `texts`.

    Each heading must start its line and be normalized, as in the built-in files.
    """
    tables: RulebookTables = {}
    prefixes = (f"{name}]", f"{name}.")
    for text in texts:
        chunks = text.split("\n[")[1:]
        if toml := "".join(f"\n[{chunk}" for chunk in chunks if chunk.startswith(prefixes)):
            for heading, table in parse_rulebook_tables(toml).items():
                tables.setdefault(heading, {}).update(table)
    return tables


def select_section_tables(tables: RulebookTables, name: str) -> RulebookTables:
    return {key: table for key, table in tables.items() if key.partition(".")[0] == name}


def select_calendar_tables(tables: RulebookTables) -> RulebookTables:
    return {key: table for key, table in tables.items() if key.startswith(CALENDAR_PREFIX)}


def flatten_tables(nested: TomlTable, heading: str = "") -> Iterator[tuple[str, TomlTable]]:
    """Yield the dotted heading and the values of `nested` and of each table inside it."""
    values = {key: value for key, value in nested.items() if not isinstance(value, dict)}
    if values or not nested:
        yield heading, values
    for key, value in nested.items():
        if isinstance(value, dict):
            yield from flatten_tables(value, f"{heading}.{key}" if heading else key)


def _normalize_table(table: TomlTable, path: tuple[str, ...]) -> TomlTable:
    """Return `table` with hyphens in the keys of subtables, and underscores in those of values."""
    normalized: TomlTable = {}
    for raw_key, value in table.items():
        key = normalize_key(raw_key).removeprefix("+")
        key = key if path else _HEADING_ALIASES.get(key, key)
        label = ".".join((*path, key))[:120]
        if not _KEY_PATTERN.fullmatch(key):
            hint = f"Use up to {MAX_NAME_LENGTH} letters, digits and hyphens."
            raise InvalidInputError(f"{label} cannot be a name in a rulebook.", hint)
        if isinstance(value, dict) and len(path) == _MAX_TABLE_DEPTH:
            raise InvalidInputError(f"Unknown key {label}.", _SYNTAX_HINT)
        if isinstance(value, dict):
            value = _normalize_table(value, (*path, key))
        else:
            key, value = key.replace("-", "_"), _normalize_value(label, value)
        if key in normalized:
            raise InvalidInputError(f"{label} is given twice.", "Keep one, and spell it one way.")
        normalized[key] = value
    return normalized


def _normalize_value(label: str, value: Any) -> Any:
    if isinstance(value, list):
        return [item if isinstance(item, list) else _normalize_value(label, item) for item in value]
    if isinstance(value, bool):
        return str(value).lower()  # pydantic would accept a bool as the number 1 or 0
    if isinstance(value, str) and not label.endswith("distance"):
        return normalize_number(label, value.casefold() if label.startswith("settings") else value)
    return value
