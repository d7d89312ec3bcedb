"""Formatters for changes to the rulebook."""

from decklog import events as ev
from decklog.projections.diff import format_sheet_changes
from decklog.projections.narrative.records import EventRecord, SettingsRecord, register_formatter
from decklog.text.formatting import capitalize_first


@register_formatter(ev.GameSystemChosen)
def format_game_system_chosen(record: EventRecord[ev.GameSystemChosen]) -> str:
    return f"The game is {record.event.title}."


@register_formatter(ev.SettingsChanged)
def format_settings_changed(record: SettingsRecord) -> str:
    return f"Settings: {', '.join(record.differences) or 'no change'}."


@register_formatter(ev.RulebookLoaded)
def format_rulebook_loaded(record: EventRecord[ev.RulebookLoaded]) -> str:
    return f"A rulebook is loaded{'' if record.event.changes else ', and changes nothing'}."


@register_formatter(ev.RulebookChanged)
def format_rulebook_changed(record: EventRecord[ev.RulebookChanged]) -> str:
    event = record.event
    heading = event.table.replace("chase.track.", "lead ").replace("ship.", "ship type ")
    label = capitalize_first(heading.replace(".", " "))
    if event.was:
        return f"{label}: {', '.join(format_sheet_changes(event.was, event.figures))}."
    values = (f"{key.replace('_', ' ')} {value}" for key, value in event.figures.items() if value)
    return f"{label} is new: {', '.join(values) or 'no figures'}."
