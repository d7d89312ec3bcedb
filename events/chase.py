"""Events of a chase."""

from typing import Literal

from decklog.events.base import Event, Version2
from decklog.events.types import ChaseReason, ChaseResult, ChaseRules, Id
from decklog.events.value_objects import Track


class ChaseBegan(Event):
    """One ship gave chase to the other. In a quick chase she needs `wins_needed` of three."""

    type: Literal["chase-began"] = "chase-began"
    version: Version2 = 2
    pursuer: Id
    quarry: Id
    rules: ChaseRules
    lead: int = 0
    haven: float | None = None
    wind: float = 1.0
    wins_needed: int | None = None
    track: Track | None = None  # of a stern chase


class TrackChanged(Event):
    """A stern chase went on along a new rulebook's track, from `lead`."""

    type: Literal["track-changed"] = "track-changed"
    track: Track
    lead: int


class SuccessGained(Event):
    """The round's winner gained a success. `lead` is positive for the pursuer."""

    type: Literal["success-gained"] = "success-gained"
    ship: Id
    lead: int


class SuccessNegated(Event):
    """The round's winner, `ship`, removed one of the other side's successes."""

    type: Literal["success-negated"] = "success-negated"
    ship: Id
    lead: int


class TimePassed(Event):
    """A round ended with the clock and the quarry's miles at these totals."""

    type: Literal["time-passed"] = "time-passed"
    version: Version2 = 2
    minutes: float
    miles: float
    hiding_tried: bool  # whether the quarry's last attempt to hide still prevents another


class ChaseRuled(Event):
    """The GM set the chase's numbers by hand."""

    type: Literal["chase-ruled"] = "chase-ruled"
    lead: int
    minutes: float
    miles: float
    wind: float
    haven: float | None = None


class ShortcutTaken(Event):
    """The pursuer tried a shortcut."""

    type: Literal["shortcut-taken"] = "shortcut-taken"
    ship: Id


class HazardMet(Event):
    """A ship ran into dangerous water."""

    type: Literal["hazard-met"] = "hazard-met"
    ship: Id
    name: str


class CoverChanged(Event):
    """The chase entered or left terrain to hide in."""

    type: Literal["cover-changed"] = "cover-changed"
    cover: bool


class HidingTried(Event):
    """The quarry tried to get out of sight."""

    type: Literal["hiding-tried"] = "hiding-tried"
    ship: Id
    unseen: bool


class ChaseEnded(Event):
    """The ships met, or the quarry got away."""

    type: Literal["chase-ended"] = "chase-ended"
    pursuer: Id
    quarry: Id
    result: ChaseResult
    reason: ChaseReason


class CatchBonusEarned(Event):
    """The ships are in adjacent stages, and the pursuer has a bonus on Command checks."""

    type: Literal["catch-bonus-earned"] = "catch-bonus-earned"
    ship: Id
    bonus: int
