"""Serialization of a rulebook to TOML, with the comments of the built-in file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from decklog.parsers.toml import TomlTable, serialize_toml
from decklog.rules.game_system.registry import DEFAULT_SYSTEM, load_system, read_system_rulebook
from decklog.rules.rulebook.calendars import read_built_in_calendars, validate_calendar_tables
from decklog.rules.rulebook.overrides import read_built_in_rulebooks
from decklog.rules.rulebook.parser import RulebookTables, parse_rulebook_tables
from decklog.rules.rulebook.sections import Rulebook, flatten_rulebook

_COMMENTED_HEADING_PATTERN = re.compile(r"((?:^#.*\n\n?)+)\[(.+)\]", re.MULTILINE)


def serialize_rulebook(
    rulebook: Rulebook,
    calendar_tables: RulebookTables | None = None,
    system_name: str = DEFAULT_SYSTEM,
) -> str:
    built_in_texts = read_built_in_rulebooks(system_name)
    comments = defaultdict[str, str](str)
    for text in (*built_in_texts, read_built_in_calendars()):
        for comment, heading in _COMMENTED_HEADING_PATTERN.findall(text):
            comments[heading] += comment
    calendars = validate_calendar_tables(calendar_tables or {})
    return "\n".join(
        comments[heading] + serialize_toml(table, heading)
        for heading, table in chain(
            _iterate_export_tables(rulebook, system_name), calendars.items()
        )
    )


def _iterate_export_tables(rulebook: Rulebook, system_name: str) -> Iterator[tuple[str, TomlTable]]:
    """Yield each heading and table to export. The track is one table, with a line for each lead."""
    built_in_tables = parse_rulebook_tables(read_system_rulebook(system_name))
    for heading, values in flatten_rulebook(rulebook).items():
        if heading.startswith(("condition.", "creature.")):
            # Omit the defaults, except where they override a built-in value.
            built_in_values = built_in_tables.get(heading, {})
            keys = [key for key, value in values.items() if value or key in built_in_values]
            yield heading, {key: values[key] for key in keys}
        elif heading.startswith("engine."):
            damage = load_system(system_name).format_damage(values["damage"])
            yield heading, values | {"damage": damage}
        elif not heading.startswith("chase.track"):
            yield heading, values
        if heading == "chase":
            track, leads = rulebook.chase.track, reversed(rulebook.chase.leads)
            yield "chase.track", {lead: track[lead].model_dump() for lead in leads}
