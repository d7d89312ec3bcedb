"""The event store: one campaign's append-only entries, linked by a chain of checksums."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import bindparam, select

from decklog.errors.exceptions import NOTHING_RECORDED, CorruptionError, InvalidInputError
from decklog.errors.message import cite_command
from decklog.events.serialization.entry import Entry, NewerVersionError, decode_entry
from decklog.store.database import Database
from decklog.store.errors import VERIFY_HINT
from decklog.store.tables import campaigns, entries

PAGE_SIZE = 500  # rows for each query
MAX_ENTRY_BYTES = 64 * 2**20  # enforced on append, so that every archive can be imported
_MAX_BYTES_PER_CHARACTER = 4  # in UTF-8


class StreamPosition(NamedTuple):
    """An entry's number and checksum, which together identify the log up to that entry."""

    number: int
    checksum: str


class CampaignRow(NamedTuple):
    head: StreamPosition
    name: str


class EntryRow(NamedTuple):
    number: int
    correction: str | None
    target: int | None
    checksum: str
    body: str


class CorrectionRow(NamedTuple):
    number: int
    correction: str  # "undone", "redone" or "amended"
    target: int


STREAM_START = StreamPosition(0, "")


def compute_checksum(previous_checksum: str, body: str) -> str:
    """Hash `body` with `previous_checksum`, so that a changed or missing entry breaks the chain."""
    return sha256((previous_checksum + body).encode()).hexdigest()[:32]


def describe_missing_entry(number: int) -> str:
    return f"Entry {number} is missing or unreadable."


def describe_checksum_mismatch(number: int) -> str:
    return f"Entry {number} was changed after it was written: its checksum does not match."


def get_correction_columns(entry: Entry) -> tuple[str | None, int | None]:
    """Return the values of the `correction` and `target` columns for `entry`."""
    correction = entry.correction
    return (correction.type, correction.entry) if correction else (None, None)


def build_entry_row(entry: Entry, body: str, previous_checksum: str) -> EntryRow:
    """Return the row for `entry`, encoded as `body`. Raise if it exceeds `MAX_ENTRY_BYTES`."""
    may_be_too_long = len(body) * _MAX_BYTES_PER_CHARACTER > MAX_ENTRY_BYTES
    if may_be_too_long and len(body.encode()) > MAX_ENTRY_BYTES:
        raise InvalidInputError(
            f"That would make an entry of more than {MAX_ENTRY_BYTES // 2**20} MB.",
            f"{NOTHING_RECORDED} Correct the current state instead of amending so many entries.",
        )
    correction, target = get_correction_columns(entry)
    checksum = compute_checksum(previous_checksum, body)
    return EntryRow(entry.number, correction, target, checksum, body)


_IN_CAMPAIGN = entries.c.campaign == bindparam("campaign_id")
_IN_RANGE = entries.c.number.between(bindparam("first"), bindparam("last"))
_IN_TARGET_RANGE = entries.c.target.between(bindparam("first_target"), bindparam("last_target"))
_IS_CAMPAIGN = campaigns.c.id == bindparam("campaign_id")
_SELECT_HEAD = select(campaigns.c.head, campaigns.c.checksum, campaigns.c.name).where(_IS_CAMPAIGN)
_SELECT_HEAD_FOR_UPDATE = _SELECT_HEAD.with_for_update()
_UPDATE_HEAD = (
    campaigns.update()
    .where(_IS_CAMPAIGN)
    .values(head=bindparam("head"), checksum=bindparam("checksum"))
)
SELECT_ROWS = (
    select(*entries.c[EntryRow._fields]).where(_IN_CAMPAIGN, _IN_RANGE).order_by(entries.c.number)
)
_SELECT_CORRECTIONS = (
    select(*entries.c[CorrectionRow._fields])
    .where(_IN_CAMPAIGN, _IN_RANGE, _IN_TARGET_RANGE)
    .order_by(entries.c.number)
)


@dataclass(frozen=True)
class EventStore:
    """The entries of one campaign. Every range from `first` to `last` is inclusive."""

    database: Database
    campaign_id: int

    @contextmanager
    def begin_write(self) -> Iterator[None]:
        """Start a transaction that holds the campaign's write lock, so no read in it goes stale."""
        with self.database.begin_write():
            self.find_head_and_name(for_update=True)
            yield

    def find_head_and_name(self, *, for_update: bool = False) -> CampaignRow | None:
        """Read the campaign's row, or return None if it is missing or corrupt.

        `for_update` blocks the campaign's other writers until the current transaction ends.
        """
        query = _SELECT_HEAD_FOR_UPDATE if for_update else _SELECT_HEAD
        with self.database.allow_corrupt_reads():
            rows = self.database.execute_compiled(query, campaign_id=self.campaign_id)
        if not rows or type(rows[0][0]) is not int:
            return None
        number, checksum, name = rows[0]
        return CampaignRow(StreamPosition(number, checksum), name)

    def get_head(self) -> StreamPosition:
        if campaign_row := self.find_head_and_name():
            return campaign_row.head
        raise CorruptionError(
            f"{self.database.label} has lost its record of this campaign.",
            t"Go back to a backup, with {cite_command('decklog restore')}.",
        )

    def get_position(self, number: int) -> StreamPosition | None:
        """Return the position of entry `number`, or None if there is no such entry."""
        rows = self.read_page(number, number)
        return StreamPosition(rows[0].number, rows[0].checksum) if rows else None

    def contains_position(self, position: StreamPosition) -> bool:
        """Return whether the log has the entry at `position`, and so every entry before it."""
        return position == STREAM_START or self.get_position(position.number) == position

    def append_rows(self, rows: Sequence[EntryRow]) -> None:
        """Insert `rows` and advance the head. Call this inside `begin_write`."""
        self.database.insert_rows(entries, [(self.campaign_id, *row) for row in rows])
        head = {"head": rows[-1].number, "checksum": rows[-1].checksum}
        self.database.execute_compiled(_UPDATE_HEAD, campaign_id=self.campaign_id, **head)

    def read_page(self, first: int, last: int) -> Sequence[EntryRow]:
        """Return the rows from `first` to `last` that exist, in one query."""
        parameters = {"campaign_id": self.campaign_id, "first": first, "last": last}
        return list(map(EntryRow._make, self.database.execute_compiled(SELECT_ROWS, **parameters)))

    def read_rows(self, first: int, last: int) -> Iterator[EntryRow]:
        """Yield rows `first` to `last`, or raise at a gap. No lock is held between pages."""
        for page_first in range(first, last + 1, PAGE_SIZE):
            page_last = min(page_first + PAGE_SIZE - 1, last)
            page = self.read_page(page_first, page_last)
            if len(page) != page_last - page_first + 1:
                gaps = set(range(page_first, page_last + 1)) - {row.number for row in page}
                problem = describe_missing_entry(min(gaps, default=page_first))
                raise CorruptionError(problem, VERIFY_HINT)
            yield from page

    def decode_body(self, number: int, body: str) -> Entry:
        """Decode a row's `body`. Raise `NewerVersionError` only if its checksum is valid."""
        try:
            return decode_entry(body, number)
        except NewerVersionError:
            previous = self.get_position(number - 1) or STREAM_START
            position = StreamPosition(number, compute_checksum(previous.checksum, body))
            if not self.contains_position(position):
                raise CorruptionError(describe_checksum_mismatch(number), VERIFY_HINT) from None
            raise

    def read_corrections(self, first: int, last: int, targets: range) -> Sequence[CorrectionRow]:
        """Return the undos, redos and amendments from `first` to `last` that target `targets`."""
        parameters = {
            "campaign_id": self.campaign_id,
            "first": first,
            "last": last,
            "first_target": targets.start,
            "last_target": targets.stop - 1,
        }
        return self.database.execute(_SELECT_CORRECTIONS, parameters)
