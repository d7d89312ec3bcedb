"""The ships, people, groups and locations of a story: whatever has a page."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from decklog import events as ev
from decklog.projections.narrative.identity import Identity
from decklog.projections.narrative.records import (
    NarrativeEntry,
    PersonStateRecord,
    SheetChange,
    SheetChangeRecord,
)
from decklog.projections.status import PersonStatus, ShipStatus, Status
from decklog.text.matching import normalize_name

type _Kind = Literal["ship", "person", "location"]

_NAME_FIELDS = (
    *("ship", "target", "by", "pursuer", "quarry", "winner"),
    *("ships", "first_side", "second_side", "members", "targets", "present"),
)
_ARRIVAL_TYPES = {ev.ShipAdded, ev.PersonAdded, ev.ShipUnretired, ev.PersonUnretired}
_RETIREMENT_TYPES = {ev.ShipRetired, ev.PersonRetired}
_DOWN_STATES = ("unconscious", "dying", "stable")


class Milestone(NamedTuple):
    session_index: int  # in `StoryCollector.sessions`
    position: int  # see `SubjectRegistry.position`
    date: str | None  # in-game
    text: str
    is_secret: bool


@dataclass(eq=False)
class Subject:
    """A ship, a person, a group or a location."""

    kind: _Kind
    name: str  # the latest
    name_ranges: dict[str, range] = field(default_factory=dict)  # the positions with each name
    group_name: str | None = None  # set once a second member has appeared
    fates: dict[Identity, str] = field(default_factory=dict)  # by member: like `dead`, or empty
    ship_status: ShipStatus | None = None  # these three are as the audience last saw them
    person_status: PersonStatus | None = None
    ship: Subject | None = None
    is_retired: bool = False
    former_ship_name: str | None = None  # the name that `ship` had at the retirement
    fallen_members: set[Identity | None] = field(default_factory=set)  # down or dead
    locations: dict[Subject, None] = field(default_factory=dict)  # where the party met it
    milestones: list[Milestone] = field(default_factory=list)
    counters: Counter[str] = field(default_factory=Counter)  # by label
    spell_counts: Counter[str] = field(default_factory=Counter)

    @property
    def title(self) -> str:
        return self.group_name or self.name

    @property
    def status(self) -> ShipStatus | PersonStatus | None:
        """None for a location or a group."""
        return None if self.group_name else self.ship_status or self.person_status

    @property
    def is_party(self) -> bool:
        return bool(self.status and self.status["party"])


class SubjectRegistry:
    """Has a subject for each identity, and one for all the members of groups with one name.

    `get_status` and `find_identity` answer for the audience, after the latest entry that was read.
    """

    def __init__(
        self, get_status: Callable[[], Status], find_identity: Callable[[str], Identity | None]
    ) -> None:
        self.subjects: list[Subject] = []  # in order of first appearance
        self.position = 0  # the number of the audience's entries so far
        self.find_identity = find_identity
        self._get_status = get_status
        self._appearances: dict[tuple[str, Subject], None] = {}  # an ordered set, with names
        self._entities: dict[Identity | None, Subject] = {}
        self._groups: dict[tuple[_Kind, str], Subject] = {}
        self._locations: dict[str, Subject] = {}
        self._is_status_stale = False

    def find(self, name: str | None) -> Subject | None:
        """Return the ship or person that was last called `name`."""
        return self._entities.get(self.find_identity(name)) if name else None

    def add_entry(self, entry: NarrativeEntry) -> None:
        self.position += 1
        for record in entry.lines:
            event, name = record.event, record.subject_name or ""
            if type(event) in _ARRIVAL_TYPES:
                self._add_arrival(vars(event)["sheet"].name)
            if name:
                self._add_appearance(name)
            if type(event) is not ev.Rolled:  # the most frequent type, which introduces nobody else
                for item in _iterate_other_names(event):
                    self._add_appearance(item)
            if type(record) is SheetChangeRecord:
                self._add_sheet_change(record)
            elif type(event) is ev.Revealed:
                self._add_arrival(name)
            elif type(record) is PersonStateRecord:
                self._set_fate(name, _format_fate(record.event.state, record.state_label))
            elif type(event) in _RETIREMENT_TYPES and (subject := self.find(name)):
                subject.is_retired = True
                subject.former_ship_name = subject.ship.title if subject.ship else None
                self._close_name_range(subject, name)
        if self._is_status_stale:
            self._update_statuses(self._get_status())

    def add_location(self, name: str) -> Subject:
        key = normalize_name(name)
        if key not in self._locations:
            self._locations[key] = self._create_subject("location", name)
        self._appearances[name, self._locations[key]] = None
        return self._locations[key]

    def pop_appearances(self) -> list[tuple[str, Subject]]:
        """Return the names that appeared since the previous call, each with its subject."""
        appearances, self._appearances = list(self._appearances), {}
        return appearances

    def add_remaining(self, status: Status) -> None:
        """Add whoever is in the final `status` but in no record, like the crew of a met ship."""
        for name in (*status["ships"], *status["people"]):
            self._add_appearance(name)
        self._update_statuses(status)

    def _add_appearance(self, name: str) -> Subject | None:
        if not (identity := self.find_identity(name)):
            return None
        subject = self._entities.get(identity) or self._add_identity(identity, name)
        self._appearances[name, subject] = None
        return subject

    def _add_identity(self, identity: Identity, name: str) -> Subject:
        key = identity.kind, normalize_name(identity.group_name or "")
        if subject := self._groups.get(key):
            subject.group_name = subject.group_name or identity.group_name
        else:
            subject = self._create_subject(identity.kind, name)
            if identity.group_name:
                self._groups[key] = subject
        self._entities[identity], subject.fates[identity] = subject, ""
        self._open_name_range(subject, name)
        return subject

    def _create_subject(self, kind: _Kind, name: str) -> Subject:
        self.subjects.append(Subject(kind, name))
        return self.subjects[-1]

    def _add_arrival(self, name: str) -> None:
        if subject := self._add_appearance(name):
            subject.is_retired = False
            self._open_name_range(subject, name)

    def _add_sheet_change(self, record: SheetChangeRecord) -> None:
        old_name, name = record.subject_name or "", record.new_name
        self._is_status_stale = True
        if record.change is SheetChange.REVEALED and old_name == name:
            self._add_arrival(name)
        if old_name == name or not (subject := self.find(old_name)):
            return
        self._close_name_range(subject, old_name)
        identity = self.find_identity(name)
        if not subject.group_name:
            subject.name = name
            if identity and identity not in self._entities:  # a group's only member keeps its page
                self._groups = {
                    key: group for key, group in self._groups.items() if group is not subject
                }
                self._entities[identity], subject.fates = subject, {identity: ""}
        elif identity not in self._entities and (member := self.find_identity(old_name)):
            subject.fates.pop(member, None)
        self._add_arrival(name)

    def _open_name_range(self, subject: Subject, name: str) -> None:
        start = subject.name_ranges.get(name, range(self.position, 0)).start
        subject.name_ranges[name] = range(start, sys.maxsize)
        self._is_status_stale = True

    def _close_name_range(self, subject: Subject, name: str) -> None:
        start = subject.name_ranges.get(name, range(self.position, 0)).start
        subject.name_ranges[name] = range(start, self.position + 1)

    def _set_fate(self, name: str, fate: str) -> None:
        if (identity := self.find_identity(name)) and (subject := self._entities.get(identity)):
            subject.fates[identity] = fate

    def _update_statuses(self, status: Status) -> None:
        self._is_status_stale = False
        for name, ship in status["ships"].items():
            if subject := self.find(name):
                subject.ship_status = ship
                self._set_fate(name, "sunk" if ship["crippled_by"] == "sunk" else "")
        for name, person in status["people"].items():
            if subject := self.find(name):
                subject.person_status, subject.ship = person, self.find(person["ship"])
                fate = _format_fate(person["state"], person["condition"])
                self._set_fate(name, fate or ("taken prisoner" if "prisoner" in person else ""))


def _format_fate(state: ev.PersonState, state_label: str) -> str:
    if state == "dead":
        return state_label  # or `destroyed`
    return "down" if state in _DOWN_STATES else ""


def _iterate_other_names(event: ev.Event) -> Iterator[str]:
    """Yield the names of the ships and people in a record's `event`, besides its person."""
    fields = vars(event)
    for field_name in _get_name_fields(type(event)):
        if type(value := fields.get(field_name)) is str and value:
            yield value
        elif value:
            yield from filter(None, value)


@cache
def _get_name_fields(event_type: type[ev.Event]) -> list[str]:
    return [name for name in _NAME_FIELDS if name in event_type.model_fields]
