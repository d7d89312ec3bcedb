"""Reading a log that may be corrupt: either its valid prefix, or every row that is readable."""

from collections.abc import Iterator

from sqlalchemy import Executable, Integer, bindparam, func, literal_column, select

from decklog.errors.exceptions import CorruptionError
from decklog.store.errors import VERIFY_HINT
from decklog.store.event_store import (
    PAGE_SIZE,
    SELECT_ROWS,
    STREAM_START,
    EntryRow,
    EventStore,
    StreamPosition,
    compute_checksum,
    describe_checksum_mismatch,
    describe_missing_entry,
)
from decklog.store.tables import campaigns, entries


def find_chain_error(previous: StreamPosition, row: EntryRow) -> str | None:
    """Return a description of the error if `row` is not the entry written after `previous`."""
    if row.number != previous.number + 1:
        return describe_missing_entry(previous.number + 1)
    if row.checksum != compute_checksum(previous.checksum, row.body):
        return describe_checksum_mismatch(row.number)
    return None


def read_verified_rows(
    event_store: EventStore, previous: StreamPosition, last: int
) -> Iterator[EntryRow]:
    """Yield the rows after `previous` up to `last`, and raise at the first break in the chain."""
    for row in read_surviving_rows(event_store, previous.number + 1, last):
        if problem := find_chain_error(previous, row):
            raise CorruptionError(problem, VERIFY_HINT)
        yield row
        previous = StreamPosition(row.number, row.checksum)
    if previous.number < last:
        raise CorruptionError(describe_missing_entry(previous.number + 1), VERIFY_HINT)


def read_verified_range(event_store: EventStore, first: int, last: int) -> Iterator[EntryRow]:
    """Call `read_verified_rows` from entry `first`, trusting the checksum of the one before it."""
    previous = event_store.get_position(first - 1) if first > 1 else None
    return read_verified_rows(event_store, previous or StreamPosition(first - 1, ""), last)


def find_first_chain_error(event_store: EventStore, last: int) -> str | None:
    """Return a description of the first break in the chain up to entry `last`, if there is one."""
    try:
        for _ in read_verified_rows(event_store, STREAM_START, last):
            pass
    except CorruptionError as error:
        return error.problem
    return None


def read_surviving_rows(event_store: EventStore, first: int, last: int) -> Iterator[EntryRow]:
    """Yield the rows from `first` to `last` that are readable, and skip the others."""
    for page_first in range(first, last + 1, PAGE_SIZE):
        page_last = min(page_first + PAGE_SIZE - 1, last)
        try:
            yield from _read_well_typed_rows(event_store, SELECT_ROWS, page_first, page_last)
        except CorruptionError:
            rows = _scan_readable_rows(event_store, last)
            yield from (row for row in rows if page_first <= row.number <= last)
            return


def _scan_readable_rows(event_store: EventStore, last: int) -> Iterator[EntryRow]:
    """Scan all rows, bisecting each range that fails until only its corrupt rows are skipped.

    The scan is by rowid if the backend has one, because the index may be corrupt too.
    """
    database, query, last_key = event_store.database, SELECT_ROWS, last
    if database.backend.rowid_column:
        rowid = literal_column(database.backend.rowid_column, Integer)
        in_range = rowid.between(bindparam("first"), bindparam("last"))
        in_campaign = entries.c.campaign + 0 == bindparam("campaign_id")  # + 0 disables the index
        query = select(*entries.c[EntryRow._fields]).where(in_campaign, in_range).order_by(rowid)
        with database.allow_corrupt_reads():
            [(last_key,)] = database.execute(select(func.sum(campaigns.c.head)))
    page_starts = range(1, last_key + 1, PAGE_SIZE)
    pending_ranges = [(start, start + PAGE_SIZE - 1) for start in reversed(page_starts)]
    while pending_ranges:
        start, end = pending_ranges.pop()
        try:
            yield from _read_well_typed_rows(event_store, query, start, end)
        except CorruptionError:
            if start < end:
                middle = (start + end) // 2
                pending_ranges += [(middle + 1, end), (start, middle)]


def _read_well_typed_rows(
    event_store: EventStore, query: Executable, first: int, last: int
) -> list[EntryRow]:
    parameters = {"campaign_id": event_store.campaign_id, "first": first, "last": last}
    with event_store.database.allow_corrupt_reads():
        rows = event_store.database.execute(query, parameters)
    # Corruption can leave a value of any type in any column of a SQLite file.
    return [
        EntryRow(number, correction, target, checksum, body)
        for number, correction, target, checksum, body in rows
        if type(number) is int and type(checksum) is type(body) is str
    ]
