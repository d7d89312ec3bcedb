"""Events of the melee."""

from typing import Literal

from decklog.events.base import Event, Version2, Version3
from decklog.events.types import HoldKind, Id, Part


class PersonAttacked(Event):
    """One person attacked another, or a `part` of a ship, across the water or on deck."""

    type: Literal["person-attacked"] = "person-attacked"
    version: Version3 = 3
    person: Id
    target: Id
    part: Part | None = None
    weapon: str  # empty if the attack was only called
    veiled: bool = False  # the weapon is a secret
    ac: dict[str, int] | None = None  # the addends, if the AC is not the target's usual one
    outcome: Literal["hit", "miss", "critical"] | None = None  # set if it was called, with no roll
    # Within 5 ft or beyond. It is set if no option gave it, and a condition's effect depends on it.
    assumed_distance: Literal["near", "far"] | None = None
    irregular_knockout: bool | None = None  # ranged, though only a melee attack can knock out


class BoardingBegan(Event):
    """The ships are grappled."""

    type: Literal["boarding-began"] = "boarding-began"


class FightBegan(Event):
    """A melee began in which no ships are grappled."""

    type: Literal["fight-began"] = "fight-began"


class InitiativeTaken(Event):
    """A person took `position` in the turn order, on a new initiative count."""

    type: Literal["initiative-taken"] = "initiative-taken"
    person: Id
    count: Id
    total: int
    position: int


class FightLeft(Event):
    """A person left the turn order."""

    type: Literal["fight-left"] = "fight-left"
    person: Id


class TurnBegan(Event):
    """It is this person's turn."""

    type: Literal["turn-began"] = "turn-began"
    version: Version2 = 2
    person: Id
    count: Id
    round: int
    # The slots from the previous turn to this one: a person's id, a vacant slot's id, or
    # `TOP_OF_ROUND`. Conditions are timed by these, even if the turn order is later amended.
    way: tuple[Id, ...] | None = None


class TurnHeld(Event):
    """The person whose turn it was put it off, or readied an action for a `trigger`."""

    type: Literal["turn-held"] = "turn-held"
    person: Id
    how: HoldKind
    trigger: str | None = None


class TurnOwed(Event):
    """The round has gone by this person's place, and comes back to it before it goes on."""

    type: Literal["turn-owed"] = "turn-owed"
    person: Id


class TurnOrderEnded(Event):
    """A turn order that was played outside the melee is over, and the encounter goes on."""

    type: Literal["turn-order-ended"] = "turn-order-ended"
