"""The campaign repository, which tracks the head of the log and appends every new entry."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from cachetools import LRUCache

from decklog.application.stream.effective_stream import EffectiveStream, EntryLoader
from decklog.application.stream.snapshots import ReplayResult, encode_snapshot, is_snapshot_due
from decklog.application.stream.summaries import SummaryProjection
from decklog.errors.exceptions import (
    NOTHING_RECORDED,
    InvalidInputError,
    NotFoundError,
    Stale,
    StorageError,
)
from decklog.errors.message import cite_command
from decklog.events import Event
from decklog.events.serialization.entry import Decision, Entry
from decklog.projections.state import PROJECTION_VERSION, State
from decklog.store import CacheStore, CampaignStore, Database, EventStore
from decklog.store.campaign_store import is_replaced_name
from decklog.store.event_store import STREAM_START, StreamPosition, build_entry_row
lazy from decklog.application.stream.append_validation import encode_and_validate_entry

_STATE_CACHE_SIZE = 64

ProgressCallback = Callable[[int, int], None]  # called with the completed and the total amount
ExpectedVersion = int | StreamPosition | None  # the head that the caller last saw


def get_current_timestamp(timespec: str = "seconds") -> str:
    """Return the local time in ISO 8601 format, with its UTC offset."""
    return datetime.now().astimezone().isoformat(timespec=timespec)


def build_entry(decision: Decision) -> Entry:
    """Return the entry for an ordinary action. It has no `redo` pointer, so it ends any redo."""
    # Skip validation: pydantic swallows a KeyboardInterrupt raised while it validates an event.
    return Entry.model_construct(**vars(decision), tip=decision.number)


class CampaignRepository:
    """One campaign's log, with its stored and in-memory caches.

    The in-memory caches are valid while the log contains the last head seen, which `get_head` and
    `begin_write` check. States are shared between callers: use `copy_state` before changing one.
    """

    def __init__(self, database: Database, campaign_id: int, name: str) -> None:
        self.name = name
        self.last_written = STREAM_START
        self.required_position: StreamPosition | None = None  # any replacement log must have it
        self._states_by_tip = LRUCache[int, ReplayResult](_STATE_CACHE_SIZE)
        self._bind_stores(database, campaign_id)
        row = self.event_store.find_head_and_name()
        self._head = row.head if row else STREAM_START

    def get_head(self) -> StreamPosition:
        """Read the position of the latest entry from the database."""
        with self.event_store.database.lock:
            self._refresh_head(for_update=False)
            return self._head

    def resolve_entry_number(self, number: int | None = None) -> int:
        """Return `number` if the log has that entry, or the head's number if it is None."""
        head = self.get_head().number
        if number is not None and not 1 <= number <= head:
            raise NotFoundError(
                f"There is no entry {number}.",
                t"The log runs from 1 to {head}; see {cite_command('log')}.",
            )
        return number or head

    def get_effective_stream(self, as_of: int) -> EffectiveStream:
        return EffectiveStream(self.loader, as_of)

    def get_entry(self, number: int) -> Entry:
        """Return entry `number` as it was written."""
        return self.loader.load_entry(number)

    def get_state(self, number: int) -> State:
        """Return the state just after entry `number` was written, ignoring later corrections."""
        return self._get_replay_result(number).state

    @contextmanager
    def begin_write(self, expect: ExpectedVersion = None) -> Iterator[int]:
        """Start a transaction that holds the campaign's write lock, and yield the head's number.

        Raises `Stale` if `expect` is given and is not the head.
        """
        database = self.event_store.database
        with database.lock:
            old_head, old_name = self._head, self.name
            try:
                with database.begin_write():
                    was_replaced = self._refresh_head(for_update=True)
                    old_head, old_name = self._head, self.name
                    if expect is not None and (
                        was_replaced or expect not in (old_head, old_head.number)
                    ):
                        raise self._build_stale_error(expect, was_replaced)
                    yield old_head.number
                if self._head != old_head:
                    self.last_written = self._head
            except BaseException:
                if self._head != old_head:  # the appended entries may not have been committed
                    self.invalidate_caches()
                    self._head, self.name = old_head, old_name
                raise

    def append_entry(
        self, entry: Entry, state: State | None = None, revised_events: Iterable[Event] = ()
    ) -> None:
        """Append `entry` and update the caches. Call this inside `begin_write`.

        `state` is the result of an action or an amendment. `revised_events` are the events of an
        amendment that are new to the log.
        """
        self._write_entry(entry, revised_events)
        if state is not None:
            before, snapshot_number = self._get_replay_result(entry.number - 1)
            self.update_name(before, state)
            if is_snapshot_due(entry, snapshot_number):
                snapshot_number = entry.number
                self.cache_store.add_row(encode_snapshot(snapshot_number, state))
            self._states_by_tip[entry.number] = ReplayResult(state, snapshot_number)
        self._update_summaries([entry])

    def append_undo_redo_entries(self, entries: Sequence[Entry]) -> None:
        """Append undos or redos inside `begin_write`, and rebuild each stale summary only once."""
        for entry in entries:
            self._write_entry(entry)
        self._update_summaries(entries)

    def update_name(self, before: State, after: State) -> None:
        """Rename the campaign's row if a rename took or lost effect. Call it in `begin_write`."""
        if (before.name, before.original_name) == (after.name, after.original_name):
            return
        name = after.name if after.original_name else before.original_name or after.name
        campaign_store = CampaignStore(self.event_store.database)
        conflicting_id, conflicting_name = campaign_store.find_by_name(name) or (None, name)
        if conflicting_id not in (None, self.event_store.campaign_id):
            raise InvalidInputError(
                f"There is already a campaign called {conflicting_name}.",
                f"{NOTHING_RECORDED} Choose another name, or rename that one first.",
                parameters=("name",),
            )
        campaign_store.rename_campaign(self.event_store.campaign_id, name)
        self.name = name

    def invalidate_caches(self) -> None:
        """Clear the in-memory caches. Stored snapshots and summaries are kept."""
        with self.event_store.database.lock:
            self.loader.clear_caches()
            self._states_by_tip.clear()

    def _bind_stores(self, database: Database, campaign_id: int) -> None:
        self.event_store = EventStore(database, campaign_id)
        self.cache_store = CacheStore(database, campaign_id, PROJECTION_VERSION)
        self.loader = EntryLoader(self.event_store, self.cache_store)

    def _refresh_head(self, *, for_update: bool) -> bool:
        """Read the head, and return whether a different log has replaced the one last seen."""
        row = self.event_store.find_head_and_name(for_update=for_update)
        if row and row.name != self.name and self._is_renamed_to(row.name):
            self.name = row.name
        if row is None or row.name != self.name:
            self._bind_stores_by_name()
            row = self.event_store.find_head_and_name(for_update=for_update)
        head = row.head if row else self.event_store.get_head()  # raises CorruptionError
        was_replaced = head != self._head and not self.event_store.contains_position(self._head)
        if was_replaced:
            self.event_store.database.check_format_version()
            position = self.required_position
            if position and not self.event_store.contains_position(position):
                raise self._build_missing_error()
            self.invalidate_caches()
            self.last_written = STREAM_START
        self._head = head
        return was_replaced

    def _is_renamed_to(self, name: str) -> bool:
        """Return whether the row, now called `name`, still has this log, and was not set aside."""
        return not is_replaced_name(name) and self.event_store.contains_position(self._head)

    def _bind_stores_by_name(self) -> None:
        """Look up the campaign's id again: a restore or a replaced file can change it."""
        database = self.event_store.database
        ids_by_name = {name: id_ for id_, name in CampaignStore(database).get_names().items()}
        if self.name not in ids_by_name:
            raise self._build_missing_error()
        self._bind_stores(database, ids_by_name[self.name])

    def _build_missing_error(self) -> StorageError:
        return StorageError(
            f"{self.event_store.database.label} no longer holds {self.name}.",
            t"Put it back with {cite_command('decklog restore')}, "
            t"or start again with another campaign.",
        )

    def _build_stale_error(self, expect: int | StreamPosition, was_replaced: bool) -> Stale:
        hint = f"{NOTHING_RECORDED} Check the current status, then try again."
        head = self._head.number
        if isinstance(expect, StreamPosition):
            was_replaced = was_replaced or not self.event_store.contains_position(expect)
            expect = expect.number
        if was_replaced:
            return Stale(f"Another copy of the log took its place, and ends at {head}.", hint)
        return Stale(f"The log has moved on from entry {expect} to {head}.", hint)

    def _write_entry(self, entry: Entry, revised_events: Iterable[Event] = ()) -> None:
        body = encode_and_validate_entry(entry, revised_events)
        row = build_entry_row(entry, body, self._head.checksum)
        self.event_store.append_rows([row])
        self._head = StreamPosition(row.number, row.checksum)
        self.loader.cache_entry(entry)

    def _update_summaries(self, appended_entries: Sequence[Entry]) -> None:
        SummaryProjection(self.get_effective_stream(self._head.number)).update(appended_entries)

    def _get_replay_result(self, number: int) -> ReplayResult:
        with self.event_store.database.lock:
            tip = self.get_entry(number).tip if number else 0
            if tip not in self._states_by_tip:
                self._states_by_tip[tip] = self.get_effective_stream(tip).replay_to(tip)
            return self._states_by_tip[tip]
