"""Handlers for `setting` and `rulebook load`, which override the built-in rulebook."""

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.encounter.phases import sync_chase_track
from decklog.rules.fleet.ships import get_sheet_arguments
from decklog.rules.rulebook.overrides import apply_overrides, get_rulebook
from decklog.rules.rulebook.parser import (
    RulebookTables,
    parse_rulebook_tables,
    select_calendar_tables,
    select_section_tables,
)
from decklog.rules.rulebook.sections import SECTIONS, Rulebook
lazy from decklog.rules.fleet.ship_types import get_custom_attribute_names, record_custom_attributes
lazy from decklog.rules.rulebook.calendars import (
    get_calendar,
    get_calendar_tables,
    validate_calendar_tables,
)


@register_handler(actions.Setting)
def handle_setting(context: DecisionContext, action: actions.Setting) -> None:
    if settings := get_sheet_arguments(ev.Settings, action):
        rulebook = apply_overrides(get_rulebook(context.state), {"settings": settings})
        _change_settings(context, rulebook)


def _change_settings(context: DecisionContext, rulebook: Rulebook) -> None:
    settings = rulebook.settings.model_dump()
    if settings["calendar"] != get_rulebook(context.state).settings.calendar:
        settings["calendar"] = get_calendar(context.state, settings["calendar"]).name
    context.emit(ev.SettingsChanged(settings=ev.Settings(**settings)))


@register_handler(actions.RulebookLoad)
def handle_rulebook_load(context: DecisionContext, action: actions.RulebookLoad) -> None:
    state, ships, old_rulebook = context.state, context.state.ships, get_rulebook(context.state)
    overrides = parse_rulebook_tables(action.toml)
    new_rulebook = apply_overrides(old_rulebook, overrides)
    _check_track_positions_reachable(old_rulebook, new_rulebook)
    custom_names = {id_: get_custom_attribute_names(state, ship) for id_, ship in ships.items()}

    old_tables = _dump_overridden_sections(old_rulebook, overrides)
    new_tables = _dump_overridden_sections(new_rulebook, overrides)
    if select_calendar_tables(overrides):
        old_tables = validate_calendar_tables(get_calendar_tables(state)) | old_tables
        # These come first, so that the settings can choose a calendar that the same file adds.
        new_tables = validate_calendar_tables(get_calendar_tables(state, overrides)) | new_tables
    changed_tables = {
        heading: table for heading, table in new_tables.items() if table != old_tables.get(heading)
    }
    context.emit(ev.RulebookLoaded(changes=len(changed_tables)))
    for heading, table in changed_tables.items():
        if heading == "settings":
            _change_settings(context, new_rulebook)
            continue
        old_table = old_tables.get(heading, {})
        new_values = {key: value for key, value in table.items() if value != old_table.get(key)}
        old_values = {key: old_table[key] for key in new_values if key in old_table}
        context.emit(ev.RulebookChanged(table=heading, figures=new_values, was=old_values))

    # Ships keep their attributes, so a change to their type must not alter which are custom.
    for ship_id, names in custom_names.items():
        record_custom_attributes(context, ships[ship_id], names)
    sync_chase_track(context)


def _dump_overridden_sections(rulebook: Rulebook, overrides: RulebookTables) -> RulebookTables:
    tables: RulebookTables = {}
    for name, section in SECTIONS.items():
        if select_section_tables(overrides, name):
            tables |= section.dump_tables(rulebook)
    return tables


def _check_track_positions_reachable(old_rulebook: Rulebook, new_rulebook: Rulebook) -> None:
    """Raise if a changed track position is out of range, usually as `successes` was not raised."""
    chase = new_rulebook.chase
    for lead, position in chase.track.items():
        if lead not in chase.leads and position != old_rulebook.chase.track.get(lead):
            raise InvalidInputError(
                f"chase.track.{lead} is outside a chase to {chase.successes} successes.",
                f"Use {chase.leads[0]} to {chase.leads[-1]}, or raise successes under [chase].",
            )
