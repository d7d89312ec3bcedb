"""Events of ships and people, which outlast any encounter."""

from typing import Literal

from decklog.events.base import Event, Version2, Version3
from decklog.events.types import Id, Part, PartState, PersonState
from decklog.events.value_objects import EngineSheet, PersonSheet, ShipSheet

CONCENTRATING = "concentrating"  # the name and the family of a caster's condition
PRONE_NOTE = "until they stand"  # of the condition that remains after unconsciousness
# The purposes of the rolls that a dying person makes.
CONSTITUTION_CHECK, DEATH_SAVE = DYING_CHECK_PURPOSES = ("Constitution", "death save")


class ShipAdded(Event):
    """A ship joined the campaign, undamaged."""

    type: Literal["ship-added"] = "ship-added"
    version: Version2 = 2
    ship: Id
    sheet: ShipSheet
    crew: int


class ShipChanged(Event):
    """A ship's figures, and the hit points of her parts, from here on."""

    type: Literal["ship-changed"] = "ship-changed"
    version: Version2 = 2
    ship: Id
    sheet: ShipSheet
    hp: dict[Part, int]


class FiguresGiven(Event):
    """Of a ship's figures these are the GM's, and stay if her type changes. The rest are not."""

    type: Literal["figures-given"] = "figures-given"
    ship: Id
    figures: tuple[str, ...]


class Revealed(Event):
    """The players came to know of a ship and those aboard her, or of one person."""

    type: Literal["revealed"] = "revealed"
    ship: Id | None = None
    person: Id | None = None


class ShipRetired(Event):
    """A ship left the campaign."""

    type: Literal["ship-retired"] = "ship-retired"
    ship: Id


class EngineMounted(Event):
    """A siege engine was added, or its figures changed."""

    type: Literal["engine-mounted"] = "engine-mounted"
    ship: Id
    engine: Id
    sheet: EngineSheet


class EngineRemoved(Event):
    """A siege engine was taken off."""

    type: Literal["engine-removed"] = "engine-removed"
    ship: Id
    engine: Id


class EnginesSilenced(Event):
    """Too few hands are left to serve these engines."""

    type: Literal["engines-silenced"] = "engines-silenced"
    ship: Id
    engines: tuple[Id, ...]


class AimSet(Event):
    """The part that a ship's engines shoot at unless told otherwise."""

    type: Literal["aim-set"] = "aim-set"
    ship: Id
    part: Part


class PartDamaged(Event):
    """A part of a ship lost hit points, after `hardness` came off the blow."""

    type: Literal["part-damaged"] = "part-damaged"
    version: Version2 = 2
    ship: Id
    part: Part
    blow: int
    hardness: int | None = None
    threshold: int | None = None  # present only if `blow` was below it
    lost: int
    hp: int
    by: Id | None = None
    kinds: tuple[str, ...] | None = None  # the damage types, like `fire`
    modifiers: dict[str, int] | None = None  # adjustments included in `blow`


class ObjectDamaged(Event):
    """Something of a ship or a person, which has no tracked hit points, was damaged."""

    type: Literal["object-damaged"] = "object-damaged"
    ship: Id | None = None
    person: Id | None = None
    name: str
    amount: int
    destroyed: bool
    by: Id | None = None


class PartRepaired(Event):
    """A part of a ship regained hit points."""

    type: Literal["part-repaired"] = "part-repaired"
    ship: Id
    part: Part
    gained: int
    hp: int


class PartStateChanged(Event):
    """A part broke, was destroyed, or works again."""

    type: Literal["part-state-changed"] = "part-state-changed"
    ship: Id
    part: Part
    state: PartState


class ShipStateChanged(Event):
    """A ship became crippled for this reason or, with none, can manoeuvre again."""

    type: Literal["ship-state-changed"] = "ship-state-changed"
    ship: Id
    crippled: str | None = None


CrewCause = Literal["disabled", "recovered", "lost", "joined", "left", "counted"]


class CrewChanged(Event):
    """Something befell `count` of a crew, leaving these numbers."""

    type: Literal["crew-changed"] = "crew-changed"
    ship: Id
    cause: CrewCause
    count: int
    able: int
    disabled: int


PrisonersCause = Literal["held", "recruited", "lost", "joined", "left"]


class PrisonersChanged(Event):
    """Something befell `count` of the hands who are held aboard a ship, leaving these numbers."""

    type: Literal["prisoners-changed"] = "prisoners-changed"
    ship: Id
    cause: PrisonersCause
    count: int
    able: int
    prisoners: int


class PersonAdded(Event):
    """A person joined the campaign, unhurt."""

    type: Literal["person-added"] = "person-added"
    version: Version3 = 3
    person: Id
    sheet: PersonSheet


class PersonChanged(Event):
    """A person's figures and hit points from here on."""

    type: Literal["person-changed"] = "person-changed"
    version: Version3 = 3
    person: Id
    sheet: PersonSheet
    hp: int


class ShipUnretired(Event):
    """A retired ship returned to the campaign. Her engines and her people follow."""

    type: Literal["ship-unretired"] = "ship-unretired"
    ship: Id
    sheet: ShipSheet
    figures: tuple[str, ...]  # as in `FiguresGiven`
    hp: dict[Part, int]
    part_states: dict[Part, PartState]
    crippled: str | None = None
    sunk: bool
    able: int
    disabled: int
    prisoners: int
    crew_changed: bool
    met: bool


class PersonUnretired(Event):
    """A retired person returned to the campaign."""

    type: Literal["person-unretired"] = "person-unretired"
    person: Id
    sheet: PersonSheet
    hp: int
    nonlethal: int
    state: PersonState
    met: bool


# The events that carry the whole sheet of a ship or a person.
ShipSheetEvent = ShipAdded | ShipChanged | ShipUnretired
EntitySheetEvent = ShipSheetEvent | PersonAdded | PersonChanged | PersonUnretired

RetirementCause = Literal["retired", "lost", "extra"]


class PersonRetired(Event):
    """A person left the campaign."""

    type: Literal["person-retired"] = "person-retired"
    person: Id
    cause: RetirementCause


class GroupDeparted(Event):
    """These members of a foe's groups were neither dead nor dying as they left with their melee."""

    type: Literal["group-departed"] = "group-departed"
    members: tuple[Id, ...]


class CrewDeparted(Event):
    """These hands and prisoners left the campaign aboard a ship that retired."""

    type: Literal["crew-departed"] = "crew-departed"
    ship: Id
    hands: int
    prisoners: int


class PersonDamaged(Event):
    """A person took damage, leaving these numbers."""

    type: Literal["person-damaged"] = "person-damaged"
    version: Version3 = 3
    person: Id
    amount: int
    lethal: bool
    hp: int
    temporary: int
    nonlethal: int
    by: Id | None = None
    kind: str | None = None  # the damage type, like `fire`
    modifiers: dict[str, int] | None = None  # adjustments included in `amount`, like DR
    veiled: bool | None = None  # a hidden condition is among the causes of `modifiers`
    excess: int | None = None  # the part of `amount` that was left once `hp` could fall no further
    unapplied_defences: tuple[str, ...] | None = None  # those that need the missing damage type


class PersonHealed(Event):
    """A person regained hit points, leaving these numbers."""

    type: Literal["person-healed"] = "person-healed"
    person: Id
    gained: int
    hp: int
    nonlethal: int


class TemporaryHpSet(Event):
    """A person's temporary hit points from here on."""

    type: Literal["temporary-hp-set"] = "temporary-hp-set"
    person: Id
    temporary: int


class PersonStateChanged(Event):
    """A person fell, died, became stable or got up again."""

    type: Literal["person-state-changed"] = "person-state-changed"
    person: Id
    state: PersonState


class DeathSavesCounted(Event):
    """A dying person's death saves so far. A change of state resets them."""

    type: Literal["death-saves-counted"] = "death-saves-counted"
    person: Id
    successes: int
    failures: int
    hidden: bool | None = None  # the counts include a secret failure or success


class ConcentrationSavesDue(Event):
    """The DCs of the saves that a concentrating person has yet to make, in order."""

    type: Literal["concentration-saves-due"] = "concentration-saves-due"
    person: Id
    dcs: tuple[int, ...]
    damage: int | None = None  # that which caused the last save, if it was just dealt
