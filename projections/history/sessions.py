"""The history of a whole campaign: its game sessions, encounters and tallies."""

from collections.abc import Iterable
from itertools import chain
from typing import NotRequired, TypedDict

from decklog.events import is_ship
from decklog.projections.history.encounters import EncounterHistory, build_encounters
from decklog.projections.history.reader import HistoryReader
from decklog.projections.history.records import SessionStart, TallyChange
from decklog.projections.history.summary import HistorySummary

HISTORY_FIELDS = ("session_starts", "encounter_starts", "play_entries", "tally_changes")


class TallyHistory(TypedDict):
    entry: int
    session: int
    name: str
    ship: str | None
    person: NotRequired[str]  # present only if a person holds the tally
    change: int | float
    value: int | float
    reason: str | None
    hidden: bool  # the change was secret from the players


class SessionHistory(TypedDict):
    number: int
    entry: int
    title: str | None
    date: str
    world_date: str | None
    open: bool


class History(TypedDict):
    """The `session` of an encounter or a tally can be the next one, which is not in `sessions`."""

    sessions: list[SessionHistory]
    encounters: list[EncounterHistory]
    tallies: list[TallyHistory]
    has_more: NotRequired[bool]  # present only with `last`: there are earlier entries


def build_history(reader: HistoryReader, last: int | None = None) -> History:
    """Return the whole history, or the part with its `last` entries."""
    latest = reader.load_latest_summaries(HISTORY_FIELDS, get_history_entries, last)
    first_entry = latest.entry_numbers[0] if latest.has_more else 0
    first_session = reader.get_session_number(first_entry) if latest.has_more else 0
    starts = reader.sessions.session_starts.items()
    encounters = build_encounters(reader, latest.encounter_ids)
    history: History = {
        "sessions": build_sessions(reader, (item for item in starts if item[0] >= first_session)),
        "encounters": [
            item for item in encounters if item["parts"][-1]["session"] >= first_session
        ],
        "tallies": [
            build_tally_history(reader, change)
            for summary in reversed(latest.summaries)
            for change in summary.tally_changes
            if change.entry >= first_entry
        ],
    }
    if last is not None:
        history["has_more"] = latest.has_more
    return history


def get_history_entries(summary: HistorySummary) -> set[int]:
    """Return the entries that start a game session or a part of an encounter, or change a tally."""
    return {
        *(start.entry for start in summary.session_starts.values()),
        *(start.entry for start in summary.encounter_starts.values()),
        *chain(*summary.play_entries.values()),
        *(change.entry for change in summary.tally_changes),
    }


def build_sessions(
    reader: HistoryReader, starts: Iterable[tuple[int, SessionStart]]
) -> list[SessionHistory]:
    """Return the game session of each number and record in `starts`."""
    return [
        {
            "number": number,
            "entry": start.entry,
            "title": start.title,
            "date": start.date,
            "world_date": start.world_date,
            "open": number not in reader.sessions.session_end_entries,
        }
        for number, start in starts
    ]


def build_tally_history(reader: HistoryReader, change: TallyChange) -> TallyHistory:
    history: TallyHistory = {
        "entry": change.entry,
        "session": change.session or reader.get_session_number(change.entry),
        "name": change.name,
        "ship": None,
        "change": change.change,
        "value": change.value,
        "reason": change.reason,
        "hidden": change.is_hidden,
    }
    if holder_id := change.holder_id:
        holder_name = reader.get_name(change.entry, holder_id)
        if is_ship(holder_id):
            history["ship"] = holder_name
        else:
            history["person"] = holder_name
    return history
