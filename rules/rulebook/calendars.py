"""The rulebook's `[calendar.NAME]` tables.

They are not a section of `Rulebook`, so that their schema is imported only when the date changes.
"""

from functools import cache, lru_cache

from pydantic import TypeAdapter, ValidationError

from decklog.actions.base.input_validation import suggest_choice
from decklog.calendars.calendar import Calendar
from decklog.calendars.definition import CalendarDefinition
from decklog.errors.exceptions import InvalidInputError, NotFoundError
from decklog.files.package_data import read_package_text
from decklog.parsers.toml import normalize_key
from decklog.projections.state import State
from decklog.rules.rulebook.errors import convert_rulebook_error
from decklog.rules.rulebook.parser import (
    CALENDAR_PREFIX,
    RulebookTables,
    parse_rulebook_tables,
    select_calendar_tables,
)

_TABLES_ADAPTER = TypeAdapter(dict[str, dict[str, CalendarDefinition]])


@cache
def read_built_in_calendars() -> str:
    return read_package_text("decklog.rules.rulebook", "calendars.toml")


@cache
def _get_built_in_tables() -> RulebookTables:
    return parse_rulebook_tables(read_built_in_calendars())


def get_calendar_tables(state: State, overrides: RulebookTables | None = None) -> RulebookTables:
    """Return the built-in tables, merged with the campaign's and then with `overrides`."""
    merged: RulebookTables = {}
    for tables in (_get_built_in_tables(), state.house_rules, overrides or {}):
        for heading, values in select_calendar_tables(tables).items():
            merged[heading] = merged.get(heading, {}) | values
    return merged


def list_calendar_names(state: State) -> list[str]:
    return [heading.removeprefix(CALENDAR_PREFIX) for heading in get_calendar_tables(state)]


def get_calendar(state: State, name: str) -> Calendar:
    """Return the calendar `name`, or raise `NotFoundError`."""
    key = normalize_key(name)
    if (table := get_calendar_tables(state).get(CALENDAR_PREFIX + key)) is None:
        raise NotFoundError(
            f"There is no calendar '{name}'.",
            suggest_choice(key, list_calendar_names(state)),
            parameters=("calendar",),
        )
    return _build_calendar(key, CalendarDefinition.model_validate(table))


@lru_cache(maxsize=32)
def _build_calendar(name: str, definition: CalendarDefinition) -> Calendar:
    try:
        return definition.build_calendar(name)
    except InvalidInputError as error:
        raise InvalidInputError(t"{CALENDAR_PREFIX}{name}: {error.problem}", error.hint) from None


def validate_calendar_tables(tables: RulebookTables) -> RulebookTables:
    """Return `tables` with their values as they are stored, or raise an error that names a key."""
    by_name = {heading.removeprefix(CALENDAR_PREFIX): table for heading, table in tables.items()}
    try:
        definitions = _TABLES_ADAPTER.validate_python({"calendar": by_name})["calendar"]
    except ValidationError as error:
        known_tables = {f"{CALENDAR_PREFIX}days": CalendarDefinition().model_dump()}
        raise convert_rulebook_error(error, known_tables) from None
    for name, definition in definitions.items():
        _build_calendar(name, definition)
    return {
        CALENDAR_PREFIX + name: definition.model_dump(exclude_unset=True)
        for name, definition in definitions.items()
    }
