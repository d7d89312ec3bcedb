"""Splits a story into game sessions, encounters and phases.

The result is a flat stream of segments and boundary markers, so that a log of any length can be
exported one game session at a time. Documents and recaps both consume it.
"""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from decklog import events as ev
from decklog.events import Event
from decklog.projections.narrative.records import EventRecord, NarrativeEntry


class Phase(Enum):
    CHASE = "chase"
    APPROACH = "approach"
    CONTEST = "contest"
    BOARDING = "boarding"
    FIGHT = "fight"


PHASES_BY_EVENT_TYPE: dict[type[Event], Phase] = {
    ev.ChaseBegan: Phase.CHASE,
    ev.RangeReached: Phase.APPROACH,
    ev.ContestBegan: Phase.CONTEST,
    ev.BoardingBegan: Phase.BOARDING,
    ev.FightBegan: Phase.FIGHT,
}
# A stage is about 10% quicker on a batch of entries, while the CPU caches its code.
BATCH_SIZE = 64
_OPENING_TYPES = {ev.EncounterBegan, ev.EncounterResumed}
_BOUNDARY_TYPES = {
    *PHASES_BY_EVENT_TYPE,
    *_OPENING_TYPES,
    *(ev.EncounterEnded, ev.EncounterPaused, ev.SessionEnded, ev.CampaignCreated),
}


@dataclass(slots=True)  # which is constructed in half the time of a named tuple
class Segment:
    """Consecutive records of one entry: all of them, unless a phase starts within it."""

    entry: NarrativeEntry
    records: tuple[EventRecord, ...]
    entry_event_types: Set[type[Event]]


class SessionStart(NamedTuple):
    """`entry` is the first of a game session, or the first of those between two."""

    entry: NarrativeEntry
    entry_event_types: Set[type[Event]]


class SessionEnd(NamedTuple):
    session: int
    was_open: bool  # False after the entries between two game sessions
    is_recorded: bool = False  # the story includes the event that ends it
    is_end_of_story: bool = False
    ongoing_encounter_title: str | None = None  # if it was ended in the middle of one


class EncounterStart(NamedTuple):
    """`entry` begins or resumes an encounter, or is the first after a gap in one."""

    entry: NarrativeEntry
    entry_event_types: Set[type[Event]]

    @property
    def is_new(self) -> bool:
        return ev.EncounterBegan in self.entry_event_types

    @property
    def is_recorded(self) -> bool:
        """Whether `entry` has the event that begins or resumes the encounter."""
        return not _OPENING_TYPES.isdisjoint(self.entry_event_types)


class EncounterEnd(Enum):
    ENDED = auto()
    PAUSED = auto()
    INTERRUPTED = auto()  # by the end of a session or of the story, or by a withheld event


class PhaseStart(NamedTuple):
    phase: Phase
    entry: NarrativeEntry
    entry_event_types: Set[type[Event]]


type SectionItem = Segment | SessionStart | SessionEnd | EncounterStart | EncounterEnd | PhaseStart


def split_sections(
    entries: Iterable[NarrativeEntry], can_read_ahead: Callable[[], bool] = lambda: True
) -> Iterator[SectionItem]:
    """Yield the records of `entries` as segments, with a marker at each boundary.

    Sections nest: an encounter that outlasts a game session ends with it, and starts again after.
    An entry with a boundary is the latest that was read when it is yielded. Any other is so only
    if `can_read_ahead` returns False.
    """
    splitter = _SectionSplitter()
    segments: list[Segment] = []
    for entry in entries:
        types = {type(record.event) for record in entry.lines}
        if splitter.has_boundary(entry, types):
            yield from segments
            segments.clear()
            yield from splitter.split_entry(entry, types)
        else:
            segments.append(Segment(entry, entry.lines, types))
            if len(segments) == BATCH_SIZE or not can_read_ahead():
                yield from segments
                segments.clear()
    yield from segments
    yield from splitter.end_session(is_end_of_story=True)


class _SectionSplitter:
    def __init__(self) -> None:
        self._session: tuple[int, bool] | None = None  # its number, and whether it is open
        self._is_in_encounter = False
        self._phase: Phase | None = None

    def has_boundary(self, entry: NarrativeEntry, types: Set[type[Event]]) -> bool:
        return (
            self._session != (entry.session, entry.session_info is not None)
            or self._is_in_encounter is not bool(entry.encounter_title)
            or not _BOUNDARY_TYPES.isdisjoint(types)
        )

    def split_entry(self, entry: NarrativeEntry, types: Set[type[Event]]) -> Iterator[SectionItem]:
        if ev.CampaignCreated in types:
            return
        if (session := (entry.session, entry.session_info is not None)) != self._session:
            yield from self.end_session(is_recorded={ev.SessionEnded, ev.SessionStarted} <= types)
            self._session = session
            yield SessionStart(entry, types)
        if self._is_in_encounter and not (
            entry.encounter_title and _OPENING_TYPES.isdisjoint(types)
        ):
            yield self._end_encounter(EncounterEnd.INTERRUPTED)
        if entry.encounter_title and not self._is_in_encounter:
            self._is_in_encounter = True
            yield EncounterStart(entry, types)
        yield from self._split_phases(entry, types)
        if ev.EncounterEnded in types:
            yield self._end_encounter(EncounterEnd.ENDED)
        elif ev.EncounterPaused in types:
            yield self._end_encounter(EncounterEnd.PAUSED)
        if ev.SessionEnded in types and ev.SessionStarted not in types:
            yield from self.end_session(is_recorded=True, title=entry.encounter_title)

    def _split_phases(
        self, entry: NarrativeEntry, types: Set[type[Event]]
    ) -> Iterator[SectionItem]:
        start = 0
        for index, record in enumerate(entry.lines):
            phase = PHASES_BY_EVENT_TYPE.get(type(record.event))
            if phase and phase is not self._phase:
                if index > start:
                    yield Segment(entry, entry.lines[start:index], types)
                self._phase, start = phase, index
                yield PhaseStart(phase, entry, types)
        yield Segment(entry, entry.lines[start:], types)

    def _end_encounter(self, marker: EncounterEnd) -> EncounterEnd:
        self._is_in_encounter, self._phase = False, None
        return marker

    def end_session(
        self, is_recorded: bool = False, is_end_of_story: bool = False, title: str | None = None
    ) -> Iterator[SectionItem]:
        """Yield the end of the current session, if any. `title` is an ongoing encounter's."""
        if self._session is None:
            return
        if self._is_in_encounter:
            yield self._end_encounter(EncounterEnd.INTERRUPTED)
        (number, was_open), self._session, self._phase = self._session, None, None
        yield SessionEnd(number, was_open, is_recorded, is_end_of_story, title)
