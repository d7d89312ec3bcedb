"""The effective rulebook: the built-in one, overridden by the campaign's house rules.

Overrides are merged in a flat form that maps each heading to its values:
`{"ship.junk": {"ac": 2}}`.
"""

from functools import cache, lru_cache, partial

from pydantic_core import from_json, to_json

from decklog.actions.base.input_validation import suggest_choice
from decklog.errors.exceptions import InvalidInputError
from decklog.files.package_data import read_package_text
from decklog.projections.state import State
from decklog.rules.game_system.registry import get_system_name, read_system_rulebook
from decklog.rules.rulebook.parser import (
    CALENDAR_PREFIX,
    RulebookTables,
    parse_section_tables,
)
from decklog.rules.rulebook.sections import SECTIONS, Rulebook


@cache
def read_built_in_rulebooks(system_name: str) -> tuple[str, ...]:
    """Return the text of the naval rules, and then that of the game system's."""
    naval_rules = read_package_text("decklog.rules.rulebook", "built_in.toml")
    return naval_rules, read_system_rulebook(system_name)


def get_rulebook(state: State) -> Rulebook:
    """Return the effective rulebook for `state`. It is cached by the house rules' content."""
    return _build_cached_rulebook(get_system_name(state), to_json(state.house_rules))


@lru_cache(maxsize=32)
def _build_cached_rulebook(system_name: str, house_rules_json: bytes) -> Rulebook:
    read_base_tables = cache(partial(parse_section_tables, read_built_in_rulebooks(system_name)))
    return Rulebook(read_base_tables, from_json(house_rules_json))


def apply_overrides(rulebook: Rulebook, overrides: RulebookTables) -> Rulebook:
    """Return `rulebook` with `overrides`, or raise an error that names the invalid key."""
    result = Rulebook(cache(lambda name: SECTIONS[name].dump_tables(rulebook)), overrides)
    for heading in overrides:
        name = heading.partition(".")[0]
        if name in SECTIONS:
            getattr(result, name)  # validates the section
        elif not heading.startswith(CALENDAR_PREFIX):
            raise InvalidInputError(f"Unknown key {name}.", suggest_choice(name, list(SECTIONS)))
    return result
