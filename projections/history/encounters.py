"""The history of encounters: who met, in which game sessions, and with what outcome."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from typing import TypedDict

from decklog.events import Id, is_ship
from decklog.projections.history.index import ENCOUNTER_FIELDS
from decklog.projections.history.labels import format_encounter_outcome
from decklog.projections.history.reader import HistoryReader
from decklog.projections.history.records import OutcomeRecord
from decklog.projections.history.summary import HistorySummary
from decklog.projections.sides import format_matchup

_MAX_SEARCHED_IDS = 100  # for more, it is quicker to decode each block than to search it


class EncounterPartHistory(TypedDict):
    """The part of an encounter that was played in one game session."""

    entry: int
    session: int
    title: str
    outcome: str


class EncounterHistory(TypedDict):
    number: int
    entry: int
    session: int
    title: str
    ships: list[str]  # those that began it
    outcome: str
    parts: list[EncounterPartHistory]


def build_encounters(
    reader: HistoryReader, encounter_ids: Collection[Id] | None = None
) -> list[EncounterHistory]:
    """Return the history of each of `encounter_ids`, or of every encounter, in log order."""
    index, keys = reader.index, None
    if encounter_ids is not None:
        index = index.slice_from("encounter_starts", encounter_ids)
        keys = encounter_ids if len(encounter_ids) <= _MAX_SEARCHED_IDS else None
    summary = index.load(*ENCOUNTER_FIELDS, keys=keys)
    starts = summary.encounter_starts
    return [
        _build_encounter(reader, summary, id_)
        for id_ in sorted(starts, key=starts.__getitem__)
        if encounter_ids is None or id_ in encounter_ids
    ]


def iterate_encounter_ids(reader: HistoryReader, entity_id: Id) -> Iterator[Id]:
    """Yield the encounters in which `entity_id` took part, latest first."""
    seen_ids: set[Id] = set()
    for block in reader.index.iterate_blocks(entity_id):
        summary = block.decode(("encounter_starts", "participants"))
        for encounter_id in chain(reversed(summary.encounter_starts), summary.participants):
            if encounter_id not in seen_ids and entity_id in _get_member_ids(summary, encounter_id):
                seen_ids.add(encounter_id)
                yield encounter_id


def _get_member_ids(summary: HistorySummary, encounter_id: Id) -> Collection[Id]:
    start = summary.encounter_starts.get(encounter_id)
    initial_ids = chain(*start.sides) if start else ()
    return dict.fromkeys(chain(initial_ids, summary.participants.get(encounter_id, ())))


def _build_encounter(
    reader: HistoryReader, summary: HistorySummary, encounter_id: Id
) -> EncounterHistory:
    def format_outcome(records: list[OutcomeRecord], unfinished_label: str) -> str:
        get_name = partial(reader.get_name, records[-1].entry if records else 0)
        return format_encounter_outcome(records, member_ids, get_name, unfinished_label)

    member_ids = _get_member_ids(summary, encounter_id)
    start = summary.encounter_starts[encounter_id]
    records = summary.outcomes.get(encounter_id, [])
    first_entries: dict[int, int] = {}  # by game session
    for entry in (start.entry, *summary.play_entries.get(encounter_id, ())):
        first_entries.setdefault(reader.get_session_number(entry), entry)

    parts: list[EncounterPartHistory] = []
    for session, entry in first_entries.items():
        title = format_matchup(
            [reader.get_name(entry, member_id) for member_id in side] for side in start.sides
        )
        session_records = [
            record for record in records if reader.get_session_number(record.entry) == session
        ]
        label = "unfinished" if session == max(first_entries) else "to be continued"
        outcome = format_outcome(session_records, label)
        parts.append({"entry": entry, "session": session, "title": title, "outcome": outcome})

    ship_ids = filter(is_ship, chain(*start.sides))
    outcome = format_outcome(records, "unfinished") if len(parts) > 1 else parts[0]["outcome"]
    return {
        "number": start.number,
        "entry": start.entry,
        "session": parts[0]["session"],
        "title": parts[0]["title"],
        "ships": [reader.get_name(start.entry, ship_id) for ship_id in ship_ids],
        "outcome": outcome,
        "parts": parts,
    }
