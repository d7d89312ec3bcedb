"""Lays a story out as blocks, which each format renders: headings, paragraphs, charts and recaps.

Its input is the redacted stream of `split_sections`, so it knows no more than its audience.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from decklog import events as ev
from decklog.exporters.charts import ChaseChart
from decklog.projections.narrative.grouping import group_for_gm_export, group_for_player_export
from decklog.projections.narrative.groups import RollRun, ShotTable, TextItem, VolleySummary
from decklog.projections.narrative.recap.structure import RecapParagraph, SessionRecap
from decklog.projections.narrative.records import EventRecord, NarrativeEntry, SessionInfo
from decklog.projections.narrative.sections import (
    EncounterEnd,
    EncounterStart,
    PhaseStart,
    SectionItem,
    Segment,
    SessionEnd,
    SessionStart,
)
from decklog.projections.status import ChaseStatus
from decklog.projections.world import format_world
from decklog.text.words import strip_links


class DocumentMetadata(NamedTuple):
    title: str
    campaign: str
    is_gm: bool
    session: SessionInfo | None = None  # if the export is of one game session or encounter


class HeadingLevel(IntEnum):
    SESSION = 2
    ENCOUNTER = 3
    PHASE = 4
    ROUND = 5


class Heading(NamedTuple):
    level: HeadingLevel
    text: str
    subtitle: str = ""


class Emphasis(StrEnum):
    """The values are the HTML export's CSS classes."""

    DETAIL = "detail"
    TURNING_POINT = "turning-point"
    NOTE = "note"


# Dataclasses for the frequent ones: a named tuple takes twice as long to construct.
@dataclass(slots=True)
class TextLine:
    text: str
    emphasis: Emphasis | None = None
    source: str | None = None  # `text` with its `[[links]]`, if it is a record's
    revealed_name: str = ""  # set by a format that merges consecutive lines about appearances

    def __reduce__(self) -> tuple[object, ...]:  # the default is slow, and a wiki spools every line
        return TextLine, (self.text, self.emphasis, self.source, self.revealed_name)


class Table(NamedTuple):
    head: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(slots=True)
class Paragraph:
    entry: int | None
    is_secret: bool
    lines: Sequence[TextLine | Table]

    def __reduce__(self) -> tuple[object, ...]:
        return Paragraph, (self.entry, self.is_secret, self.lines)


class Recap(NamedTuple):
    blocks: Sequence[Sequence[RecapParagraph]]  # see `SessionRecap.list_blocks`


type Block = Heading | Paragraph | ChaseChart | Recap
type ItemFormatter = Callable[[TextItem | ShotTable], TextLine | Table]

RECAP_TITLE, LOG_TITLE = "Recap", "The log"
GM_RECAP_SUBTITLE = "As the players know it: secrets are only in the log"
_DETAIL_TYPES = (
    *(ev.Rolled, RollRun, ev.TimePassed),
    *(ev.ModifierAdded, ev.ModifierEnded, ev.CatchBonusEarned),
)
_TURNING_POINT_TYPES = (
    *(ev.ChaseEnded, ev.ComplicationBegan, ev.RangeReached, VolleySummary, ev.ManoeuvreMade),
    *(ev.BoardingWon, ev.FateDecided, ev.LocationChanged),
    *(ev.PartStateChanged, ev.ShipStateChanged, ev.PersonStateChanged),
)
# By the class of a record's event, or of a group.
_EMPHASES: dict[type, Emphasis] = {
    **dict.fromkeys(_DETAIL_TYPES, Emphasis.DETAIL),
    **dict.fromkeys(_TURNING_POINT_TYPES, Emphasis.TURNING_POINT),
    **dict.fromkeys((ev.Noted, ev.Remembered), Emphasis.NOTE),
}
_TYPES_IN_HEADINGS = {ev.SessionStarted, ev.SessionEnded, ev.EncounterBegan}
_INTERLUDE_TITLES = {EncounterEnd.ENDED: "Afterwards", EncounterEnd.PAUSED: "Meanwhile"}


def format_encounter_title(entry: NarrativeEntry) -> str:
    title = entry.encounter_title or ""
    return f"Encounter {entry.encounter}: {title}" if entry.encounter else title


def _build_interlude_heading(next_session: int) -> Heading:
    title = f"Before session {next_session}" if next_session > 1 else "Outside any session"
    return Heading(HeadingLevel.SESSION, title)


def format_item(item: TextItem | ShotTable) -> TextLine | Table:
    if isinstance(item, EventRecord):
        text = item.text
        return TextLine(strip_links(text), _EMPHASES.get(type(item.event)), text)
    if isinstance(item, ShotTable):
        return Table(item.head, item.rows)
    return TextLine(item.text, _EMPHASES.get(type(item)))


def _is_initiative_roll(record: EventRecord) -> bool:
    return type(record.event) is ev.Rolled and record.event.purpose == "initiative"


class DocumentBuilder:
    """Converts sections to blocks, one game session at a time.

    `get_recap` returns the recap of a session number whose end has been read, and an earlier part
    of the document has those of `recapped_sessions`. `secret_notes` has the GM's secret notes about
    earlier sessions, by number. `get_chase` returns the audience's status of the chase as of the
    latest entry that was read; without it there are no charts.
    """

    def __init__(
        self,
        *,
        is_gm: bool,
        get_recap: Callable[[int], SessionRecap] | None,
        recapped_sessions: Iterable[int],
        secret_notes: Mapping[int, Sequence[str]],
        get_chase: Callable[[], ChaseStatus | None] | None,
        format_item: ItemFormatter,
    ) -> None:
        self._format_item = format_item
        self._group_records = group_for_gm_export if is_gm else group_for_player_export
        self._is_gm = is_gm
        self._get_recap = get_recap
        self._secret_notes = secret_notes
        self._get_chase = get_chase
        self._recapped_sessions = set(recapped_sessions)
        self._reset_session()

    def _reset_session(self) -> None:
        self._blocks: list[Block] = []
        self._pending_headings: list[Heading] = []  # output only once they have a paragraph
        self._round: int | None = None  # 0 from the start of a phase until its first round
        self._chart: ChaseChart | None = None
        self._charted_entry: NarrativeEntry | None = None  # the latest that `_chart` includes

    @property
    def has_open_chart(self) -> bool:
        return self._chart is not None

    def build_blocks(self, items: Iterable[SectionItem], sessions: range) -> Iterator[Block]:
        """Yield the blocks of each of `sessions` once it has ended, because its recap is first."""
        for item in items:
            if type(item) is Segment:
                self._add_segment(item)
            elif isinstance(item, SessionEnd):
                self._end_session(item)
                if item.session in sessions:
                    yield from self._insert_recap(item, self._blocks)
                self._reset_session()
            else:
                self._add_marker(item)

    def _add_marker(self, marker: SectionItem) -> None:
        match marker:
            case PhaseStart():
                self._update_chart(marker)
                self._close_chart()
                self._pending_headings, self._round = [], 0
                self._blocks.append(Heading(HeadingLevel.PHASE, f"The {marker.phase.value}"))
            case EncounterStart():
                self._start_encounter(marker)
            case EncounterEnd():
                self._close_chart()
                self._pending_headings = []
                if title := _INTERLUDE_TITLES.get(marker):
                    self._queue_heading(Heading(HeadingLevel.ENCOUNTER, title))
            case SessionStart():
                self._start_session(marker)

    def _add_segment(self, segment: Segment) -> None:
        if self._chart:
            self._update_chart(segment)
        entry, records, event_types = segment.entry, segment.records, segment.entry_event_types
        if ev.ChaseBegan in event_types and ev.ChaseBegan in (type(item.event) for item in records):
            self._open_chart(entry)
        if ev.Noted in event_types or ev.Remembered in event_types:
            is_secret = entry.secret
            records = tuple(
                item for item in records if not self._is_quoted_elsewhere(item.event, is_secret)
            )
            if all(type(item.event) is ev.Proposed for item in records):  # no text to attribute
                return
        if not _TYPES_IN_HEADINGS.isdisjoint(event_types):
            records = tuple(item for item in records if type(item.event) not in _TYPES_IN_HEADINGS)
            if not records:
                return
        if items := self._group_records(records):
            if self._pending_headings:
                self._blocks += self._pending_headings
                self._pending_headings = []
            lines = [self._format_item(item) for item in items]
            self._blocks.append(Paragraph(entry.entry, entry.secret, lines))
        elif type(turn := records[-1].event) is ev.TurnBegan and turn.round != self._round:
            self._start_round(turn.round)
        if self._round == 0 and not self._is_gm and any(map(_is_initiative_roll, records)):
            # A heading at the first visible turn would disclose any hidden turn before it.
            self._start_round(1)

    def _start_round(self, round_number: int) -> None:
        self._round = round_number
        self._queue_heading(Heading(HeadingLevel.ROUND, f"Round {round_number}"))

    def _queue_heading(self, heading: Heading) -> None:
        """Queue `heading` in place of any pending heading at its level or below."""
        parents = [pending for pending in self._pending_headings if pending.level < heading.level]
        self._pending_headings = [*parents, heading]

    def _start_session(self, marker: SessionStart) -> None:
        entry = marker.entry
        if not (session := entry.session_info):
            self._queue_heading(_build_interlude_heading(entry.session))
            return
        is_secret = entry.secret and ev.SessionStarted in marker.entry_event_types
        details = (session.date, session.world_date, "secret" if is_secret else None)
        subtitle = " · ".join(filter(None, details))
        self._blocks.append(Heading(HeadingLevel.SESSION, session.heading, subtitle))

    def _insert_recap(self, marker: SessionEnd, blocks: list[Block]) -> Iterator[Block]:
        """Yield the `blocks` of the session that `marker` ends, with its recap after the first."""
        # The entries between two sessions are recapped with the next, if there is one.
        has_recap = marker.was_open or marker.is_end_of_story
        recap = self._get_recap(marker.session) if self._get_recap and has_recap else None
        if recap and not recap.is_empty:
            yield blocks.pop(0) if blocks else _build_interlude_heading(marker.session)
            yield Heading(
                HeadingLevel.ENCOUNTER, RECAP_TITLE, GM_RECAP_SUBTITLE if self._is_gm else ""
            )
            yield Recap(recap.list_blocks())
            if blocks and not isinstance(blocks[0], Heading):
                yield Heading(HeadingLevel.ENCOUNTER, LOG_TITLE)
        yield from blocks

    def _end_session(self, marker: SessionEnd) -> None:
        if marker.was_open and self._get_recap:
            self._recapped_sessions.add(marker.session)
            for note in self._secret_notes.get(marker.session, ()):  # the recap has the public ones
                line = TextLine(strip_links(note), Emphasis.NOTE, note)
                self._blocks.append(Paragraph(None, True, [line]))

    def _is_quoted_elsewhere(self, event: ev.Event, is_secret: bool) -> bool:
        """Return whether `event` is a note that a recap, or the end of its own session, has."""
        if type(event) is ev.Remembered:
            return event.session in self._recapped_sessions
        return type(event) is ev.Noted and not is_secret and self._get_recap is not None

    def _start_encounter(self, marker: EncounterStart) -> None:
        level = HeadingLevel.ENCOUNTER
        self._blocks += (heading for heading in self._pending_headings if heading.level < level)
        self._pending_headings, self._round = [], None
        title = format_encounter_title(marker.entry)
        if not marker.entry_event_types.isdisjoint((ev.EncounterResumed, ev.SessionStarted)):
            title += " (continued)"
        world = marker.entry.world
        self._blocks.append(Heading(level, title, format_world(world.to_json()) if world else ""))
        if not marker.is_new:
            self._open_chart(marker.entry)

    def _open_chart(self, entry: NarrativeEntry) -> None:
        chase = self._get_chase() if self._get_chase else None
        self._chart = ChaseChart(chase) if chase and not chase["result"] else None
        self._charted_entry = entry

    def _update_chart(self, item: Segment | PhaseStart) -> None:
        """Add the entry of `item` to the open chart, once. A new track starts a new chart."""
        if not self._chart or item.entry is self._charted_entry:
            return
        self._charted_entry = item.entry
        if ev.TrackChanged in item.entry_event_types:
            self._close_chart()
            self._open_chart(item.entry)
        elif self._get_chase:
            self._chart.add_entry(self._get_chase(), item.entry_event_types)

    def _close_chart(self) -> None:
        chart, self._chart = self._chart, None
        if chart and chart.has_progress:
            self._blocks.append(chart)
