"""Events that select a campaign's game system and change its house rules."""

from typing import Literal

from decklog.events.base import Event, Version2
from decklog.events.value_objects import Settings

# The keys and values of one TOML table of a rulebook.
RulebookValues = dict[str, bool | int | str | tuple[int, ...]]


class GameSystemChosen(Event):
    """The campaign plays this game system. Without this event, it plays Pathfinder 1e."""

    type: Literal["game-system-chosen"] = "game-system-chosen"
    system: str
    title: str


class RulebookLoaded(Event):
    """The GM loaded a rulebook. An event follows for each of the tables that it `changes`."""

    type: Literal["rulebook-loaded"] = "rulebook-loaded"
    changes: int


class RulebookChanged(Event):
    """One table of the rulebook, like `ship.sloop`, took these figures. A new one `was` empty."""

    type: Literal["rulebook-changed"] = "rulebook-changed"
    table: str
    figures: RulebookValues
    was: RulebookValues


class SettingsChanged(Event):
    """The settings from here on."""

    type: Literal["settings-changed"] = "settings-changed"
    version: Version2 = 2
    settings: Settings
