"""Events of conditions. Each applies to either a `person` or a `ship`."""

from typing import Literal

from decklog.events.base import Event, Version2, Version3
from decklog.events.types import Id
from decklog.events.value_objects import Condition


class ConditionEvent(Event):
    person: Id | None = None
    ship: Id | None = None
    condition: Id

    @property
    def subject_id(self) -> Id:
        return self.person or self.ship or ""


class ConditionAdded(ConditionEvent):
    """A person or a ship came under a condition."""

    type: Literal["condition-added"] = "condition-added"
    version: Version3 = 3
    sheet: Condition


class ConditionPrevented(Event):
    """A condition had no effect, because of an `immunity` or else a stronger one of its name."""

    type: Literal["condition-prevented"] = "condition-prevented"
    person: Id | None = None
    ship: Id | None = None
    name: str
    immunity: str | None = None


class ConditionAged(ConditionEvent):
    """A timed condition has `rounds` left."""

    type: Literal["condition-aged"] = "condition-aged"
    version: Version2 = 2
    rounds: int


class FormHpSet(ConditionEvent):
    """The form that a condition gives a person has `hp` of its `max_hp` left."""

    type: Literal["form-hp-set"] = "form-hp-set"
    hp: int
    max_hp: int


class ConditionSuffered(ConditionEvent):
    """A condition that deals damage did so again. Its dice and the damage follow."""

    type: Literal["condition-suffered"] = "condition-suffered"


class ConditionEnded(ConditionEvent):
    """A condition ran out or was ended."""

    type: Literal["condition-ended"] = "condition-ended"
    version: Version2 = 2
