"""Events that need no encounter: sessions, notes and rolls."""

from typing import Literal

from decklog.events.base import Event, Version2
from decklog.events.types import Id


class CampaignCreated(Event):
    """The first entry of every log."""

    type: Literal["campaign-created"] = "campaign-created"
    name: str


class CampaignRenamed(Event):
    """The campaign has a new name. It had the name `original` before any rename."""

    type: Literal["campaign-renamed"] = "campaign-renamed"
    name: str
    original: str


class SessionStarted(Event):
    """A game session began."""

    type: Literal["session-started"] = "session-started"
    number: int
    date: str
    title: str | None = None
    world_date: str | None = None
    hidden: bool = False


class SessionEnded(Event):
    """A game session ended."""

    type: Literal["session-ended"] = "session-ended"
    number: int


class AttendanceRecorded(Event):
    """These players' characters are present at the game session, or absent, from here on."""

    type: Literal["attendance-recorded"] = "attendance-recorded"
    present: tuple[Id, ...]
    absent: tuple[Id, ...]


class Noted(Event):
    """The GM wrote something down."""

    type: Literal["noted"] = "noted"
    text: str


class Remembered(Event):
    """The GM wrote something down about an earlier game session."""

    type: Literal["remembered"] = "remembered"
    session: int
    text: str
    hidden: bool = False


class Explained(Event):
    """The GM's reason for the rest of this entry."""

    type: Literal["explained"] = "explained"
    reason: str


class CheckCalled(Event):
    """A save or a check succeeded or failed, and its roll was not given."""

    type: Literal["check-called"] = "check-called"
    purpose: str
    ship: Id | None = None
    person: Id | None = None
    against: int | None = None
    success: bool


class Rolled(Event):
    """Dice fell. `shown` and the modifiers add up to `total`."""

    type: Literal["rolled"] = "rolled"
    version: Version2 = 2
    purpose: str
    ship: Id | None = None
    person: Id | None = None
    target: Id | None = None
    dice: str
    source: Literal["app", "typed", "called"]
    faces: tuple[int, ...]
    dropped: tuple[int, ...] | None = None
    shown: int
    modifiers: dict[str, int]
    total: int
    against: int | None = None
    outcome: Literal["success", "failure", "hit", "miss", "threat", "critical"] | None = None
    veiled: bool | None = None  # the total includes a secret modifier
    # The causes of each, like a condition's name. They cancel if there are both.
    advantage: tuple[str, ...] | None = None
    disadvantage: tuple[str, ...] | None = None
    decided_by: str | None = None  # the condition that made it a failure or a critical

    @property
    def is_d20(self) -> bool:
        """Whether `shown` is one d20's face: the only one, or the one that advantage kept."""
        return self.dice == "1d20" or bool(self.faces and (self.advantage or self.disadvantage))
