"""The ship's log: what happened on each in-game day, and where."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import TypedDict

from decklog.projections.history.encounters import EncounterPartHistory, build_encounters
from decklog.projections.history.index_keys import get_location_key
from decklog.projections.history.mentions import MentionFinder, Note
from decklog.projections.history.reader import HistoryReader
from decklog.projections.history.records import LocationChange, Movement
from decklog.projections.history.sessions import (
    HISTORY_FIELDS,
    SessionHistory,
    build_sessions,
    get_history_entries,
)
from decklog.projections.history.statements import StatementLine, build_statement_line
from decklog.projections.history.summary import HistorySummary
from decklog.projections.world import format_arrival
from decklog.text.formatting import compress_ranges, join_words

_LOGGED_FIELDS = (*HISTORY_FIELDS, "location_changes", "movements", "notes")


class Arrival(TypedDict):
    entry: int | None  # None for the players
    session: int
    date: str | None
    location: str
    who: list[str]  # empty for the party
    secret: bool


class LoggedEncounter(EncounterPartHistory):
    number: int
    continued: bool  # it began in an earlier game session


class LoggedEntry(TypedDict):
    """The parts of one entry that the ship's log has. At least one is not empty."""

    entry: int
    session: SessionHistory | None  # the game session that it starts
    arrival: Arrival | None
    movements: list[str]  # sentences on who retired, returned, or travelled without the party
    encounter: LoggedEncounter | None
    changes: list[StatementLine]
    note: Note | None


class Day(TypedDict):
    date: str | None  # None before the clock was set
    locations: list[str]  # where its entries were recorded, in order
    entries: list[LoggedEntry]


class ShipsLog(TypedDict):
    days: list[Day]  # in log order, so a date that was set back occurs twice
    has_more: bool  # there are earlier entries


def build_ships_log(reader: HistoryReader, finder: MentionFinder, last: int | None) -> ShipsLog:
    """Return the GM's log. `last` limits it to the latest entries, up to that many."""
    latest = reader.load_latest_summaries(_LOGGED_FIELDS, _get_logged_entries, last)
    summaries, numbers, has_more = latest
    entries: dict[int, LoggedEntry] = {
        number: LoggedEntry(
            entry=number,
            session=None,
            arrival=None,
            movements=[],
            encounter=None,
            changes=[],
            note=None,
        )
        for number in numbers
    }
    for summary in summaries:
        _add_records(entries, summary, reader, finder)
    starts = (start for summary in summaries for start in summary.session_starts.items())
    for session in build_sessions(reader, starts):
        if entry := entries.get(session["entry"]):
            entry["session"] = session
    for encounter in build_encounters(reader, latest.encounter_ids):
        for index, part in enumerate(encounter["parts"]):
            if entry := entries.get(part["entry"]):
                entry["encounter"] = {**part, "number": encounter["number"], "continued": index > 0}
    # The first entry of an encounter in a block is empty, unless it is also its session's first.
    logged_entries = (entry for entry in entries.values() if sum(map(bool, entry.values())) > 1)
    groups = groupby(logged_entries, lambda entry: reader.get_date(entry["entry"]))
    days = [_build_day(reader, date, list(day_entries)) for date, day_entries in groups]
    return {"days": _move_undated_session(days), "has_more": has_more}


def iterate_arrivals(reader: HistoryReader, location: str, *, is_gm: bool) -> Iterator[Arrival]:
    """Return the arrivals at `location`, latest first. The players get only the party's."""
    key = get_location_key(location)
    arrivals = (
        _build_arrival(reader, change, is_gm=is_gm)
        for change in reader.index.iterate_records("location_changes", key)
        if is_gm or not change.is_hidden
    )
    if not is_gm:
        return arrivals
    return merge(
        arrivals, _iterate_separate_arrivals(reader, key), key=itemgetter("entry"), reverse=True
    )


def _iterate_separate_arrivals(reader: HistoryReader, location_key: str) -> Iterator[Arrival]:
    movements: Iterator[Movement] = reader.index.iterate_records("movements", location_key)
    journeys = (movement for movement in movements if movement.kind == "travelled")
    for entry, group in groupby(journeys, lambda movement: movement.entry):
        members = list(group)[::-1]
        change = LocationChange(entry, members[0].location, members[0].is_secret)
        names = [reader.get_name(entry, member.entity_id) for member in members]
        yield {**_build_arrival(reader, change, is_gm=True), "who": names}


def _build_arrival(reader: HistoryReader, change: LocationChange, *, is_gm: bool) -> Arrival:
    return {
        "entry": change.entry if is_gm else None,
        "session": reader.get_session_number(change.entry),
        "date": reader.get_date(change.entry),
        "location": change.name,
        "who": [],
        "secret": change.is_hidden,
    }


def _get_logged_entries(summary: HistorySummary) -> set[int]:
    """Return the entries that the log can have. It omits the uses that a rest refills."""
    summary.tally_changes = [
        change for change in summary.tally_changes if change.cause not in ("rest", "cast")
    ]
    return {
        *get_history_entries(summary),
        *(change.entry for change in summary.location_changes),
        *(movement.entry for movement in summary.movements),
        *(note.entry for note in summary.notes),
    }


def _add_records(
    entries: dict[int, LoggedEntry],
    summary: HistorySummary,
    reader: HistoryReader,
    finder: MentionFinder,
) -> None:
    for location in summary.location_changes:
        if entry := entries.get(location.entry):
            entry["arrival"] = _build_arrival(reader, location, is_gm=True)
    for _, group in groupby(summary.movements, lambda item: (item.entry, item.kind)):
        movements = list(group)
        if entry := entries.get(movements[0].entry):
            entry["movements"].append(_format_movements(reader, movements))
    for change in summary.tally_changes:
        if entry := entries.get(change.entry):
            entry["changes"].append(build_statement_line(reader, change))
    for note in summary.notes:
        if entry := entries.get(note.entry):
            entry["note"] = finder.build_note(reader, note)


def _format_movements(reader: HistoryReader, movements: list[Movement]) -> str:
    """Return the sentence for `movements`, which have one entry and one kind."""
    first = movements[0]
    names = [reader.get_name(first.entry, movement.entity_id) for movement in movements]
    if first.kind == "travelled":
        text = format_arrival(names, first.location)
    else:
        text = f"{first.kind.capitalize()}: {join_words(compress_ranges(names))}"
    return f"{text} (secret)" if first.is_secret else text


def _move_undated_session(days: list[Day]) -> list[Day]:
    """Move a game session that starts just before the clock is set to the first dated day."""
    if len(days) > 1 and days[0]["date"] is None and days[0]["entries"][-1]["session"]:
        days[1]["entries"].insert(0, days[0]["entries"].pop())
    return [day for day in days if day["entries"]]


def _build_day(reader: HistoryReader, date: str | None, entries: list[LoggedEntry]) -> Day:
    changes = filter(None, (reader.locations.find(entry["entry"]) for entry in entries))
    locations = [name for name, _ in groupby(change.name for change in changes)]
    return {"date": date, "locations": locations, "entries": entries}
