"""The recap of one game session, while its entries are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from decklog import events as ev
from decklog.projections.narrative.recap.attendance import SessionAttendance
from decklog.projections.narrative.recap.section import Section
from decklog.projections.narrative.recap.statements import Content, Note, Scope, Sentence
from decklog.projections.narrative.recap.structure import (
    MAX_MESSAGE_LENGTH,
    MentionTarget,
    RecapDay,
    SessionRecap,
    build_paragraph,
)
from decklog.projections.narrative.recap.summarizers import SUMMARIZERS
from decklog.projections.narrative.recap.summarizers.encounter import (
    describe_standoff,
    find_party_side,
    is_undecided,
)
from decklog.projections.narrative.recap.summarizers.voyage import REVEAL_TYPES
from decklog.projections.narrative.recap.totals import FlowTotals, SessionTotals
from decklog.projections.narrative.recap.transactions import CoinTable, list_changes
from decklog.projections.narrative.recap.writer import write_paragraphs
from decklog.projections.narrative.records import (
    NarrativeEntry,
    RetirementRecord,
    SessionInfo,
    SheetChangeRecord,
)
from decklog.projections.narrative.sections import EncounterStart, Phase, PhaseStart, Segment
from decklog.projections.status import Status
from decklog.text.formatting import capitalize_first
from decklog.text.words import strip_links

_NAMING_TYPES = {ev.ShipChanged, ev.PersonChanged, ev.ShipRetired, ev.PersonRetired}


@dataclass
class _DayDraft:
    date: str | None
    location: str | None = None
    has_new_location: bool = False  # the recap has not named it yet
    has_arrival: bool = False  # which only its label reports
    sections: list[list[Sentence]] = field(default_factory=list)


class SessionDraft:
    """`get_status` returns the players' status after the latest entry that was read."""

    def __init__(self, get_status: Callable[[], Status], coins: CoinTable) -> None:
        self._get_status, self._coins = get_status, coins
        self._info: SessionInfo | None = None
        self._section = Section(coins)
        self._days = [_DayDraft(None)]
        self._location: str | None = None
        self._named_location: str | None = None
        self._attendance = SessionAttendance()
        self._totals = SessionTotals(coins)
        self._targets: dict[str, MentionTarget] = {}  # of the names that the final status lacks
        self._is_setup = False  # no game session has started, and nothing was fought or spent
        self._phase: Phase | None = None
        self._standoff: Content | None = None  # to follow the next segment
        self.is_in_encounter = False

    def start_session(self, entry: NarrativeEntry) -> None:
        """Start the session of `entry`, or the entries that precede it."""
        if self._is_setup and entry.session_info:
            self._discard_setup()
        self._info = entry.session_info
        self._is_setup = not (entry.session_info or self._get_status()["session"])

    def _discard_setup(self) -> None:
        """Drop the sentences about the opening roster, balances and location, which are no news."""
        self._end_section()
        self._totals.end_setup()
        for day in self._days:
            sections = (
                [sentence for sentence in sentences if sentence.scope is not Scope.PLAY]
                for sentences in day.sections
            )
            day.sections, day.has_arrival = list(filter(None, sections)), False
        self._days = [day for day in self._days if day.sections] or [_DayDraft(self._days[-1].date)]
        self._named_location = None

    def add_segment(self, segment: Segment) -> None:
        entry, records, event_types = segment.entry, segment.records, segment.entry_event_types
        if entry.world or self._location:
            self._update_world(segment)
        self._section.is_in_encounter |= self.is_in_encounter
        self._section.add_records(records)
        self._attendance.add_segment(segment)
        self._totals.add_records(records, event_types)
        if self._is_setup and any(event.cause == "spend" for event in list_changes(records)):
            self._is_setup = False
        if not _NAMING_TYPES.isdisjoint(event_types):
            self._add_targets(segment)
        if self._standoff:
            self._add_sentence(self._standoff)
            self._standoff = None

    def _update_world(self, segment: Segment) -> None:
        clock, location = segment.entry.world or (None, None)
        date = clock.date if clock else None
        has_arrival = ev.LocationChanged in segment.entry_event_types and any(
            type(record.event) is ev.LocationChanged for record in segment.records
        )
        if date == self._days[-1].date and location == self._location and not has_arrival:
            return
        self._end_section()
        if date != self._days[-1].date:
            self._days.append(_DayDraft(date))
        self._location, day = location, self._days[-1]
        if not location:
            return
        self._targets.setdefault(location, MentionTarget("location", location))
        if has_arrival:
            is_explained = ev.Explained in segment.entry_event_types
            if date and not (day.sections or day.has_arrival or is_explained):
                self._locate_day(day)
                day.has_arrival = day.has_new_location = self._section.is_arrival_in_label = True
            self._named_location = location

    def _locate_day(self, day: _DayDraft) -> None:
        day.location, day.has_new_location = self._location, self._location != self._named_location
        self._named_location = self._location

    def _add_targets(self, segment: Segment) -> None:
        for record in segment.records:
            if isinstance(record, SheetChangeRecord | RetirementRecord) and record.subject_name:
                name = record.subject_name
                old = MentionTarget("person" if record.event.person_id else "ship", name)
                new = old._replace(name=getattr(record, "new_name", name))
                self._targets |= {key: new for key, value in self._targets.items() if value == old}
                self._targets[name] = new

    def start_phase(self, marker: PhaseStart) -> None:
        # The start of an encounter is summarized together with its first phase.
        is_first = self._phase is None and ev.EncounterBegan in marker.entry_event_types
        if marker.phase is not self._phase and not is_first:
            self._end_section()
        self._phase = marker.phase

    def start_encounter(self, marker: EncounterStart) -> None:
        self.end_encounter()
        self.is_in_encounter, self._is_setup = True, False
        if not marker.is_new:
            standoff = describe_standoff(self._get_status())
            if marker.entry_event_types <= {*REVEAL_TYPES}:
                self._standoff = standoff
            elif standoff:
                self._section.opening = standoff
        elif ev.FightBegan in marker.entry_event_types:
            self._section.party_side = find_party_side(self._get_status())

    def end_encounter(self) -> None:
        self._end_section()
        if self.is_in_encounter and (sections := self._days[-1].sections):
            sections.append([])  # which ends the paragraph
        self.is_in_encounter, self._phase = False, None

    def _add_sentence(self, content: Content) -> None:
        self._end_section([Sentence(self._section.record_count + 1, content)])

    def _end_section(self, last_sentences: Sequence[Sentence] = ()) -> None:
        section, day = self._section, self._days[-1]
        if not (section.record_count or last_sentences):
            return
        self._section = Section(self._coins)
        sentences = [sentence for summarize in SUMMARIZERS for sentence in summarize(section)]
        if sentences := [*sorted(sentences, key=attrgetter("position")), *last_sentences]:
            if not (day.sections or day.has_arrival):
                self._locate_day(day)
            day.sections.append(sentences)

    def finish(
        self, number: int, late_notes: Iterable[str], settlements: Iterable[NarrativeEntry]
    ) -> SessionRecap:
        """Return the recap, with the notes and the `settlements` that were recorded afterwards."""
        status = self._get_status()
        self._end_section()
        has_sentences = any(day.sections for day in self._days)
        if self.is_in_encounter and has_sentences and is_undecided(status):
            self._add_sentence("The encounter is not over.")
        days = [day for day in self._days if day.sections or day.has_arrival]
        if notes := [Sentence(0, Note(text)) for text in late_notes]:
            days.append(_DayDraft(None, sections=[notes]))
        player_names = self._attendance.list_present_names()
        totals = self._totals.format_totals(status, player_names)
        late_totals = FlowTotals(self._coins)
        for entry in settlements:
            late_totals.add_changes(list_changes(entry.lines))
        totals += filter(None, [" ".join(late_totals.format_totals(player_names, " afterwards"))])
        heading = self._info.heading if self._info else f"Session {number}"
        if not (days or totals):  # as in a session that has just started
            return SessionRecap(number, heading)
        targets = self._targets | {
            **{name: MentionTarget("person", name) for name in status["people"]},
            **{name: MentionTarget("ship", name) for name in status["ships"]},
        }
        introduction = " ".join(self._format_introduction(days))
        for is_brief in (False, True):
            recap = SessionRecap(
                number,
                heading,
                build_paragraph(introduction, targets) if introduction else None,
                tuple(filter(None, (_write_day(day, targets, is_brief) for day in days))),
                tuple(build_paragraph(text, targets) for text in totals),
            )
            if recap.count_characters() <= MAX_MESSAGE_LENGTH:
                break
        return recap

    def _format_introduction(self, reported_days: Sequence[_DayDraft]) -> Iterator[str]:
        dates = [day.date for day in self._days if day.date]
        if dates and dates[0] != dates[-1]:
            yield f"{dates[0]} to {dates[-1]}."
        elif dates and not any(day.date for day in reported_days):
            yield f"{dates[0]}."
        elif not dates and self._info and self._info.world_date:
            yield f"{capitalize_first(self._info.world_date)}."
        if attendance := self._attendance.format_attendance():
            yield attendance


def _write_day(
    day: _DayDraft, targets: dict[str, MentionTarget], is_brief: bool
) -> RecapDay | None:
    paragraphs = tuple(
        build_paragraph(strip_links(item.text), targets, note=item.text)
        if isinstance(item, Note)
        else build_paragraph(item, targets)
        for item in write_paragraphs(day.sections, is_brief)
    )
    if not (paragraphs or day.has_arrival):
        return None
    location = day.location if day.has_new_location else None
    label = capitalize_first(strip_links(", ".join(filter(None, (day.date, location)))))
    return RecapDay(
        day.date, day.location, build_paragraph(label, targets) if label else None, paragraphs
    )
