"""Storage for snapshots and summaries, which the application layer derives from the log.

Each row has a checksum. A row that fails it is ignored, which makes a read slower but never wrong.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple
from zlib import crc32

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Select, Table, bindparam, func, select

from decklog.errors.exceptions import CorruptionError
from decklog.store.database import Database
from decklog.store.tables import snapshots, summaries


class Snapshot(NamedTuple):
    number: int
    body: str


class Summary(NamedTuple):
    number: int
    session: int
    encounter: int
    body: str


CacheRowType = type[Snapshot] | type[Summary]
Milestone = Literal["session", "encounter"]

_TABLES: dict[CacheRowType, Table] = {Snapshot: snapshots, Summary: summaries}


@dataclass(frozen=True)
class CacheStore:
    """One campaign's cache rows.

    Reads see only the rows of projection `version`, so a change to the folds needs no migration.
    """

    database: Database
    campaign_id: int
    version: int

    def get_latest_snapshot(self, max_number: int) -> Snapshot | None:
        """Return the latest snapshot up to entry `max_number` that has a valid checksum."""
        while rows := self._execute(_build_latest_snapshot_query(), first=1, last=max_number):
            if snapshot := _parse_if_checksum_matches(Snapshot, rows[0]):
                return snapshot
            max_number = rows[0].number - 1
        return None

    def get_summaries(self, first: int, last: int) -> Sequence[Summary]:
        """Return the summaries numbered `first` to `last` that have a valid checksum."""
        return [summary for summary in self.get_rows(Summary, first, last).values() if summary]

    def get_last_summary_number(self) -> int | None:
        number: int | None = self._execute(_build_last_summary_query())[0][0]
        return number

    def find_first_summary_number(self, milestone: Milestone, min_value: int) -> int | None:
        """Return the number of the first summary whose `milestone` is at least `min_value`."""
        query = select(func.min(summaries.c.number)).where(
            summaries.c[milestone] >= min_value, _build_scope_filter(summaries)
        )
        number: int | None = self._execute(query)[0][0]
        return number

    def get_rows[Row: (Snapshot, Summary)](
        self, row_type: type[Row], first: int, last: int
    ) -> dict[int, Row | None]:
        """Return rows `first` to `last` by number, with None for a row that fails its checksum."""
        query = _build_range_query(_TABLES[row_type], row_type._fields)
        rows = self._execute(query, first=first, last=last)
        return {row.number: _parse_if_checksum_matches(row_type, row) for row in rows}

    def salvage_rows[Row: (Snapshot, Summary)](
        self, row_type: type[Row], first: int, last: int
    ) -> dict[int, Row | None]:
        """Call `get_rows`, but return None for every row if the driver cannot decode one as text.

        That failure would abort an open transaction, so call this outside one first.
        """
        try:
            return self.get_rows(row_type, first, last)
        except CorruptionError:
            numbers = self.get_row_numbers(row_type)
            return dict.fromkeys(number for number in numbers if first <= number <= last)

    def get_row_numbers(self, row_type: CacheRowType) -> list[int]:
        table = _TABLES[row_type]
        query = select(table.c.number).where(_build_scope_filter(table))
        return [row.number for row in self._execute(query)]

    def add_row(self, row: Snapshot | Summary) -> None:
        *keys, body = row
        values = (self.campaign_id, self.version, *keys, _compute_checksum(row), body)
        with self.database.begin_write():
            self.database.insert_rows(_TABLES[type(row)], [values])

    def delete_rows(self, row_type: CacheRowType, numbers: Iterable[int]) -> None:
        """Delete the rows `numbers` of every version: another release may share the database."""
        table = _TABLES[row_type]
        if numbers := list(numbers):
            in_campaign = table.c.campaign == self.campaign_id
            self.database.execute(table.delete().where(in_campaign, table.c.number.in_(numbers)))

    def _execute(self, query: Select[*tuple[Any, ...]], **parameters: int) -> Sequence[Any]:
        scope = {"campaign_id": self.campaign_id, "projection_version": self.version}
        return self.database.execute(query, scope | parameters)


def are_rows_equivalent[Row: (Snapshot, Summary)](stored: Row | None, expected: Row) -> bool:
    """Compare two rows, ignoring the order of JSON keys, which depends on the replay path."""
    if stored == expected:
        return True
    if stored is None or stored._replace(body=expected.body) != expected:
        return False
    try:
        return bool(from_json(stored.body) == from_json(expected.body))
    except ValueError:
        return False


def _compute_checksum(fields: Iterable[object]) -> str:
    return f"{crc32(' '.join(map(str, fields)).encode()):08x}"


def _parse_if_checksum_matches[Row: (Snapshot, Summary)](
    row_type: type[Row], values: Sequence[Any]
) -> Row | None:
    checksum, *fields = values
    return row_type(*fields) if checksum == _compute_checksum(fields) else None


def _build_scope_filter(table: Table) -> ColumnElement[bool]:
    in_campaign = table.c.campaign == bindparam("campaign_id")
    return in_campaign & (table.c.version == bindparam("projection_version"))


@cache
def _build_range_query(table: Table, fields: tuple[str, ...]) -> Select[Any]:
    in_range = table.c.number.between(bindparam("first"), bindparam("last"))
    query = select(table.c.checksum, *table.c[fields]).where(_build_scope_filter(table), in_range)
    return query.order_by(table.c.number)


@cache
def _build_latest_snapshot_query() -> Select[Any]:
    query = _build_range_query(snapshots, Snapshot._fields)
    return query.order_by(None).order_by(snapshots.c.number.desc()).limit(1)


@cache
def _build_last_summary_query() -> Select[Any]:
    # Corruption can leave text in a column of SQLite, where it sorts after every number.
    is_number = summaries.c.number < 2**31 - 1
    return select(func.max(summaries.c.number)).where(_build_scope_filter(summaries), is_number)
