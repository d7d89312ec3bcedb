"""Records: events as one audience may know them, with the facts of the state that they refer to."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from decklog import events as ev
from decklog.events import Event
from decklog.projections.world import World


class DetailLevel(IntEnum):
    """Which fields of its event a record has."""

    PUBLIC = 0  # what the players can see of anyone
    PARTY = 1  # also the numbers that they know of their own side
    GM = 2  # all fields


class Clause(NamedTuple):
    """A sentence whose subject is separate, so that a summary can omit it or share it."""

    subject: str
    predicate: str  # without the full stop

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate}."


type EventFormatter = Callable[[Any], str | Clause]
FORMATTERS: dict[type[Event], EventFormatter] = {}


def register_formatter[F: EventFormatter](*event_types: type[Event]) -> Callable[[F], F]:
    """Return a decorator that registers the function from a record to its sentence."""

    def register(formatter: F) -> F:
        FORMATTERS.update(dict.fromkeys(event_types, formatter))
        return formatter

    return register


# Declared, because covariance is inferred only for frozen dataclasses, which are slow to construct.
_Event_co = TypeVar("_Event_co", bound=Event, default=Event, covariant=True)


@dataclass(eq=False, repr=False)
class EventRecord(Generic[_Event_co]):
    """One event, redacted for one audience.

    `event` is a copy in which each id is replaced by the name that it had just before the event.
    A field above `detail_level` is absent, so reading it raises `AttributeError`.
    """

    event: _Event_co
    detail_level: DetailLevel
    subject_name: str | None  # of the event's person, or else its ship; None if it adds them

    # Written once, because generating these two for each subclass would slow every start-up.
    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    @property
    def type(self) -> str:
        return self.event.type

    @property
    def text(self) -> str:
        """The sentence, which is formatted on each access."""
        return str(FORMATTERS[type(self.event)](self))

    def format_sentence(self) -> str | Clause:
        """Return `text`, as a `Clause` if the formatter separates its subject."""
        return FORMATTERS[type(self.event)](self)


class SessionInfo(NamedTuple):
    number: int
    title: str | None  # None for the players if it is secret, and likewise `world_date`
    date: str
    world_date: str | None

    @property
    def heading(self) -> str:
        """The number and the title, or only a title that starts with `Session` and that number."""
        label, title = f"Session {self.number}", self.title or ""
        if re.match(rf"session #?{self.number}(?!\.?\d)", title, re.IGNORECASE):
            return title
        return f"{label}: {title}" if title else label


class NarrativeEntry(NamedTuple):
    """The records of one entry. For the players, `entry` and `encounter` are None."""

    entry: int | None
    at: str
    session: int  # between two game sessions, the number of the next
    session_info: SessionInfo | None  # None outside any game session
    encounter: int | None
    encounter_title: str | None
    secret: bool
    lines: tuple[EventRecord, ...]
    world: World | None = None  # just after the entry


class BookkeepingRecord(EventRecord):
    """An event that has no sentence, with its ids unresolved. Only the GM's CSV has these."""

    @property
    def text(self) -> str:
        return ""


@dataclass(eq=False, repr=False)
class QuotedRecord(EventRecord):
    """A record of another entry, which an undo or a redo repeats. It is never grouped."""

    original: EventRecord

    @property
    def type(self) -> str:
        return "quoted"

    @property
    def text(self) -> str:
        return self.original.text


def quote_record(record: EventRecord) -> QuotedRecord:
    return QuotedRecord(record.event, record.detail_level, record.subject_name, record)


class RollRecord(EventRecord[ev.Rolled]):
    @property
    def d20_face(self) -> int | None:
        """The face of the roll's kept d20. None if it is withheld, or its sum holds a secret."""
        roll, level = self.event, self.detail_level
        if level is DetailLevel.PUBLIC or (level is DetailLevel.GM and roll.veiled):
            return None
        return roll.shown if roll.is_d20 and roll.faces else None


@dataclass(eq=False, repr=False)
class AttackRecord(EventRecord[ev.EngineFired | ev.PersonAttacked]):
    """The start of an attack. Its rolls and its damage follow as records of their own."""

    is_at_structure: bool


@dataclass(eq=False, repr=False)
class DamageRecord(EventRecord[ev.PartDamaged | ev.PersonDamaged]):
    is_harmless: bool
    max_hp: int | None  # None if withheld
    is_destroying: bool = False  # its subject was never alive, and so is not said to be hurt

    @property
    def amount(self) -> int | None:
        """The damage taken, or None if it is withheld."""
        if self.detail_level is DetailLevel.PUBLIC:
            return None
        return self.event.lost if isinstance(self.event, ev.PartDamaged) else self.event.amount


@dataclass(eq=False, repr=False)
class HealingRecord[E: Event](EventRecord[E]):
    max_hp: int | None  # None if withheld
    temporary_hp: int = 0


class HealthTransition(Enum):
    FELL = auto()
    ROSE = auto()
    DIED = auto()
    REVIVED = auto()


@dataclass(eq=False, repr=False)
class PersonStateRecord(EventRecord[ev.PersonStateChanged]):
    state_label: str  # the new state in words, like `destroyed` or `back on their feet`
    transition: HealthTransition | None  # None if they stay on their feet, or stay down


class SheetChange(Enum):
    """A change to a ship or a person that the players can see."""

    REVEALED = auto()
    RENAMED = auto()
    JOINED_PARTY = auto()
    LEFT_PARTY = auto()
    CAPTURED = auto()
    RELEASED = auto()
    LEVEL_GAINED = auto()
    PLAYER_CHANGED = auto()
    BOARDED = auto()
    DISEMBARKED = auto()


@dataclass(eq=False, repr=False)
class SheetChangeRecord(EventRecord[ev.ShipChanged | ev.PersonChanged]):
    change: SheetChange | None
    new_name: str
    differences: tuple[str, ...] = ()  # like `speed 6 → 7`; empty for the players
    new_value: int | str | None = None  # the level, player or ship that `change` refers to


@dataclass(eq=False, repr=False)
class RetirementRecord[E: Event](EventRecord[E]):
    tallies: tuple[tuple[str, ev.Amount], ...]  # the name and value of each that leaves too


@dataclass(eq=False, repr=False)
class EngineMountRecord(EventRecord[ev.EngineMounted]):
    previous_sheet: ev.EngineSheet | None  # None for a new engine


@dataclass(eq=False, repr=False)
class ConditionRecord(EventRecord[ev.ConditionAdded]):
    anchor_name: str | None  # of the person whose turn ends it; None for the players


@dataclass(eq=False, repr=False)
class ModifierEndRecord(EventRecord[ev.ModifierEnded]):
    ship_name: str


@dataclass(eq=False, repr=False)
class ComplicationRecord[E: Event](EventRecord[E]):
    sheet: ev.Complication  # redacted like `event`
    has_two_ships: bool = False  # the players know of no others in the encounter


@dataclass(eq=False, repr=False)
class LeadChangeRecord(EventRecord[ev.SuccessGained | ev.SuccessNegated]):
    opponent_name: str
    distance: str | None  # None once the lead ends the chase
    is_closing: bool


@dataclass(eq=False, repr=False)
class TimeRecord(EventRecord[ev.TimePassed]):
    elapsed_minutes: float


@dataclass(eq=False, repr=False)
class ScoreRecord[E: Event](EventRecord[E]):
    flagship_names: tuple[str, ...]  # in the order of the event's `wins`


@dataclass(eq=False, repr=False)
class CrewChangeRecord(EventRecord[ev.CrewChanged]):
    were_disabled: bool  # the hands whom it concerns, before it


@dataclass(eq=False, repr=False)
class RangeRecord(EventRecord[ev.RangeReached]):
    has_consorts: bool  # of the ship in the event's `only`, as far as the players know


@dataclass(eq=False, repr=False)
class BoardingVictoryRecord(EventRecord[ev.BoardingWon]):
    loser_name: str


@dataclass(eq=False, repr=False)
class VictoryRecord(EventRecord[ev.EncounterWon]):
    is_winner_ship: bool


@dataclass(eq=False, repr=False)
class SettingsRecord(EventRecord[ev.SettingsChanged]):
    differences: tuple[str, ...]  # the unchanged settings are omitted: they may be secret
