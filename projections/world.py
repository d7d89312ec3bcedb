"""The in-game time and location, as one audience may know them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from decklog import events as ev
from decklog.text.formatting import compress_ranges, join_words
lazy from decklog.projections.status import WorldStatus

# The start of a phrase that can follow `is`. A participle must be in lower case, unlike a name.
_PREDICATE_START = re.compile(
    r"(?i:(?:at|in|on|off|near|aboard|under|past|bound for) |ashore|en route|underway"
    r"|(?:up|down)(?:river|stream)\b)|[a-z]{3,}ing "
)


class World(NamedTuple):
    """At least one of the two fields is set."""

    clock: ev.Clock | None
    location: str | None

    def to_json(self) -> WorldStatus:
        clock = self.clock
        date, time = (clock.date, clock.time) if clock else (None, None)
        return {"date": date, "time": time, "location": self.location}


def format_world(world: WorldStatus, weekday: str | None = None) -> str:
    """Return text like `Oathday, 5 Desnus 4711, 07:00, Bloodcove`."""
    return ", ".join(filter(None, (weekday, world["date"], world["time"], world["location"])))


def is_destination(location: str) -> bool:
    """Return whether one arrives at `location`, as at `Bloodcove` and unlike `at sea`."""
    return not _PREDICATE_START.match(location)


def format_arrival(names: Sequence[str], location: str) -> str:
    """Return the sentence that those called `names` reach `location`."""
    subject, is_plural = join_words(compress_ranges(names)), len(names) > 1
    if is_destination(location):
        return f"{subject} {'reach' if is_plural else 'reaches'} {location}."
    return f"{subject} {'are' if is_plural else 'is'} {location[0].lower()}{location[1:]}."
