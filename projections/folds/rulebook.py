"""Folds of a campaign's game system and house rules."""

from decklog import events as ev
from decklog.projections.folds.registry import register_fold
from decklog.projections.state import State


@register_fold(ev.GameSystemChosen)
def fold_game_system_chosen(state: State, event: ev.GameSystemChosen) -> None:
    state.system = event.system


@register_fold(ev.SettingsChanged)
def fold_settings_changed(state: State, event: ev.SettingsChanged) -> None:
    state.house_rules["settings"] = event.settings.model_dump(exclude_none=True)


@register_fold(ev.RulebookChanged)
def fold_rulebook_changed(state: State, event: ev.RulebookChanged) -> None:
    state.house_rules.setdefault(event.table, {}).update(event.figures)
