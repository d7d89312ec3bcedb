"""Record builders for game sessions, notes and the rulebook."""

from decklog import events as ev
from decklog.projections.diff import format_sheet_changes
from decklog.projections.narrative import records
from decklog.projections.narrative.records import DetailLevel, EventRecord
from decklog.projections.state import State
from decklog.projections.visibility.builders.registry import redact_event, register_builder


@register_builder(ev.SessionStarted)
def _build_session_started(
    event: ev.SessionStarted, state: State, level: DetailLevel
) -> EventRecord:
    if event.hidden and level < DetailLevel.GM:
        return EventRecord(*redact_event(event, state, level, title=None, world_date=None))
    return EventRecord(*redact_event(event, state, level))


@register_builder(ev.Noted)
def _build_noted(event: ev.Noted, state: State, level: DetailLevel) -> EventRecord | None:
    return EventRecord(*redact_event(event, state, level)) if event.text else None


@register_builder(ev.SettingsChanged)
def _build_settings_changed(
    event: ev.SettingsChanged, state: State, level: DetailLevel
) -> EventRecord:
    defaults = ev.Settings().model_dump()
    old_values = defaults | state.house_rules.get("settings", {})
    differences = []
    for name, value in event.settings.model_dump(exclude_none=True).items():
        if old_values[name] is None:  # a game system's own setting, which has no default here
            differences.append(f"{name} is {value}")
        # An old value other than the default may have been set secretly.
        elif level is DetailLevel.GM or old_values[name] in (defaults[name], value):
            differences += format_sheet_changes({name: old_values[name]}, {name: value})
        else:
            differences.append(f"{name.replace('_', ' ')} is now {value}")
    return records.SettingsRecord(*redact_event(event, state, level), tuple(differences))
