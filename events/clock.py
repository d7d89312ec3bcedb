"""Events of the in-game clock, the party's location, and rests."""

from typing import Literal

from decklog.events.base import Event
from decklog.events.frozen_model import FrozenModel
from decklog.events.types import Id
from decklog.text.durations import SECONDS_PER_DAY, format_time_of_day


class Clock(FrozenModel):
    """An in-game instant, with its date as `calendar` gave it at the time."""

    seconds: int  # since a midnight; the count continues across a change of calendar
    calendar: str
    year_month_day: tuple[int, int, int]
    date: str
    weekday: str | None = None

    @property
    def day_number(self) -> int:
        """A key by which to group and sort dates, whatever their calendar."""
        return self.seconds // SECONDS_PER_DAY

    @property
    def time(self) -> str:
        return format_time_of_day(self.seconds)


class ClockMoved(Event):
    """`elapsed_seconds` passed, or were taken back. `clock` is absent until the GM sets it."""

    type: Literal["clock-moved"] = "clock-moved"
    elapsed_seconds: int
    clock: Clock | None = None


class ClockTicked(Event):
    """A round of a chase or a melee advanced the clock."""

    type: Literal["clock-ticked"] = "clock-ticked"
    clock: Clock


class LocationChanged(Event):
    """The party is at the location `name`."""

    type: Literal["location-changed"] = "location-changed"
    name: str
    hidden: bool = False


class Travelled(Event):
    """These people or ships reached the location `name`. The party's location is unchanged."""

    type: Literal["travelled"] = "travelled"
    members: tuple[Id, ...]
    name: str
    hidden: bool = False


class Rested(Event):
    """These people rested. The time that it took, and what they recovered, follow."""

    type: Literal["rested"] = "rested"
    members: tuple[Id, ...]
    length: Literal["short", "long"] | None = None  # if the game system distinguishes them
