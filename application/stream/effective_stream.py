"""The effective stream: the log as of one entry, with the corrections up to that entry applied.

Undone entries are omitted and amended ones are replaced by their revisions, so the state is a
plain fold over what remains.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple, Self

from cachetools import LRUCache

from decklog.application.stream.snapshots import SNAPSHOT_INTERVAL, ReplayResult, decode_snapshot
from decklog.events.serialization.entry import Decision, Entry
from decklog.projections.copying import copy_state
from decklog.projections.folds import evolve
from decklog.projections.state import PROJECTION_VERSION, State
from decklog.store import CacheStore, EventStore
lazy from decklog.projections.history.index import HistoryIndex

_ENTRY_CACHE_SIZE = 64
_AMENDMENT_CACHE_SIZE = 2048
_AMENDED_STATE_CACHE_SIZE = 64

_get_number = attrgetter("number")


def read_entry(event_store: EventStore, number: int) -> Entry:
    """Read entry `number` as it was written, bypassing every cache."""
    [row] = event_store.read_rows(number, number)
    return event_store.decode_body(number, row.body)


class CorrectionSet(NamedTuple):
    """The net effect of a range of undos, redos and amendments."""

    undone: set[int]
    toggled: set[int]  # entries that are effective at one end of the range and not at the other
    amendments: dict[int, int]  # the number of each effective amendment, and of its target


class _Checkpoint(NamedTuple):
    """The state after entry `number`, in the stream as of entry `as_of`."""

    as_of: int
    number: int
    state: State


class EntryLoader:
    """Loads entries for effective streams, and caches whatever is slow to load.

    Entries are immutable, so the caches stay valid until the log is replaced or a write is rolled
    back. Without a `cache_store`, every replay starts from entry 1.
    """

    def __init__(self, event_store: EventStore, cache_store: CacheStore | None = None) -> None:
        self.event_store = event_store
        self.cache_store = cache_store
        # The index last loaded, and the entry as of which it was.
        self.cached_index: tuple[HistoryIndex, int] | None = None
        # The end of the last long replay. Without it, ranges that have no valid snapshot would
        # each replay from the start.
        self.checkpoint: _Checkpoint | None = None
        self._prefetched_entries: Mapping[int, Entry] = {}
        self._recent_entries = LRUCache[int, Entry](_ENTRY_CACHE_SIZE)
        # An amendment can be large, and every read of a range after its target needs it.
        self._load_cached_amendment = lru_cache(_AMENDMENT_CACHE_SIZE)(self.load_entry)
        self._load_cached_state = lru_cache(_AMENDED_STATE_CACHE_SIZE)(self._replay_amended_state)

    def with_prefetched_entries(self, entries: Mapping[int, Entry]) -> Self:
        """Return a loader that shares these caches and also has `entries`, a contiguous range."""
        loader = copy(self)
        loader._prefetched_entries = entries
        return loader

    def load_entry(self, number: int) -> Entry:
        if entry := self._prefetched_entries.get(number):
            return entry
        with self.event_store.database.lock:
            if number not in self._recent_entries:
                self._recent_entries[number] = read_entry(self.event_store, number)
            return self._recent_entries[number]

    def load_amendment(self, number: int) -> Entry:
        """Load an entry as `load_entry` does, through the larger cache for amendments."""
        return self._prefetched_entries.get(number) or self._load_cached_amendment(number)

    def load_decisions(
        self, first: int, last: int, undone: Container[int], revisions: Mapping[int, Decision]
    ) -> Iterator[Decision]:
        """Yield entries `first` to `last`, or their `revisions`, except corrections and `undone`.

        A row that is skipped or revised is not decoded.
        """
        entries = self._prefetched_entries
        if first in entries and last in entries:
            for number in range(first, last + 1):
                if not entries[number].correction and number not in undone:
                    yield revisions.get(number) or entries[number]
            return
        for number, correction, _, _, body in self.event_store.read_rows(first, last):
            if not correction and number not in undone:
                yield revisions.get(number) or self.event_store.decode_body(number, body)

    def load_amended_state(self, number: int, amendment: int) -> State:
        """Return a copy of the state after entry `number`, as of the later entry `amendment`."""
        return copy_state(self._load_cached_state(number, amendment))

    def cache_entry(self, entry: Entry) -> None:
        """Cache an entry that was just appended. The caller holds the database's lock."""
        self._recent_entries[entry.number] = entry

    def clear_caches(self) -> None:
        with self.event_store.database.lock:
            self.cached_index = self.checkpoint = None
            self._recent_entries.clear()
            self._load_cached_amendment.cache_clear()
            self._load_cached_state.cache_clear()

    def _replay_amended_state(self, number: int, amendment: int) -> State:
        return EffectiveStream(self, amendment).replay_to(number, use_amended_states=False).state


@dataclass(frozen=True)
class EffectiveStream:
    """The log as of entry `as_of`. Later corrections have no effect on it."""

    loader: EntryLoader
    as_of: int

    @property
    def event_store(self) -> EventStore:
        return self.loader.event_store

    def read_decisions(self, first: int = 1, last: int | None = None) -> Iterator[Decision]:
        """Yield the effective decisions from `first` to `last`. A struck one has no events."""
        last = self.as_of if last is None else last
        return self._read_decisions(first, last, self._load_corrections(first, last))

    def read_versions(self, number: int) -> Iterator[Decision]:
        """Yield the effective revisions of entry `number`, newest first, and then the original."""
        for amendment in reversed(self._load_corrections(number, number).amendments):
            yield from self._get_revisions(amendment, number, number)
        yield self.loader.load_entry(number)

    def get_amendment_targets(self, first: int) -> set[int]:
        """Return the entries that amendments from `first` on target, and do not merely redecide."""
        return set(self._load_corrections(first, self.as_of).amendments.values())

    def get_skipped_entries(self, first: int) -> dict[int, bool]:
        """Map each correction and each undone entry from `first` on to whether it is undone."""
        rows = self.event_store.read_corrections(first, self.as_of, range(1, self.as_of))
        undone = self._load_corrections(first, self.as_of).undone
        return {row.number: False for row in rows} | dict.fromkeys(undone, True)

    def find_tail_start(self, count: int) -> int:
        """Return the number of the first of the last `count` effective decisions."""
        window_size = count
        while True:
            first = max(self.as_of - window_size, 1)
            skipped = self.get_skipped_entries(first)
            if first == 1 or window_size - len(skipped) >= count:
                numbers = range(self.as_of, first - 1, -1)
                effective_numbers = (number for number in numbers if number not in skipped)
                return next(islice(effective_numbers, min(count, self.as_of) - 1, None), 1)
            window_size *= 4

    def replay_to(self, number: int, *, use_amended_states: bool = True) -> ReplayResult:
        """Replay to entry `number` from the latest snapshot that no correction invalidates.

        With `use_amended_states`, the loader's cached state replaces a snapshot that an amendment
        invalidates. That saves repeating a replay from before the amendment's target.
        """
        cache_store = self.loader.cache_store
        limit, step = number, 1
        while True:
            snapshot = cache_store.get_latest_snapshot(limit) if cache_store else None
            snapshot_number = snapshot.number if snapshot else 0
            first = snapshot_number + 1
            corrections = self._load_corrections(first, number)
            amendments = self._find_invalidating_amendments(corrections, snapshot_number)
            first_changed = min([*corrections.toggled, *amendments.values(), first])
            state = None
            if amendments and use_amended_states:
                # The latest one is effective, so no earlier entry was undone or redone after it.
                state = self.loader.load_amended_state(snapshot_number, max(amendments))
            elif first_changed == first:
                state = decode_snapshot(snapshot) if snapshot else State()
            if state:
                return ReplayResult(
                    self._replay(state, first, number, corrections), snapshot_number
                )
            # Double the step: each undone entry may have its own invalid snapshot.
            limit, step = min(first_changed, snapshot_number) - step, step * 2

    def _replay(self, state: State, first: int, last: int, corrections: CorrectionSet) -> State:
        """Fold entries `first` to `last` into `state`, or resume from the loader's checkpoint."""
        is_long = self.loader.cache_store and last - first > 2 * SNAPSHOT_INTERVAL
        checkpoint = self.loader.checkpoint
        if checkpoint and checkpoint.as_of == self.as_of and first <= checkpoint.number <= last:
            state, first = copy_state(checkpoint.state), checkpoint.number + 1
        for decision in self._read_decisions(first, last, corrections):
            evolve(state, decision.events)
        if is_long:
            self.loader.checkpoint = _Checkpoint(self.as_of, last, copy_state(state))
        return state

    def _find_invalidating_amendments(
        self, corrections: CorrectionSet, snapshot_number: int
    ) -> dict[int, int]:
        """Map each later amendment that changes the state at `snapshot_number` to its target."""
        return {
            amendment: target
            for amendment, target in corrections.amendments.items()
            if target <= snapshot_number < amendment
            and not self._is_settled_by(amendment, snapshot_number)
        }

    def _is_settled_by(self, amendment: int, number: int) -> bool:
        """Return whether the state after entry `number` is the same with or without `amendment`."""
        settled = self.loader.load_amendment(amendment).settled
        if settled is None:
            return False
        settled_number, projection_version = settled
        return settled_number <= number and projection_version == PROJECTION_VERSION

    def _get_revisions(self, amendment: int, first: int, last: int) -> tuple[Decision, ...]:
        revisions = self.loader.load_amendment(amendment).revisions or ()
        start = bisect_left(revisions, first, key=_get_number)
        stop = bisect_right(revisions, last, key=_get_number)
        return revisions[start:stop]

    def _read_decisions(
        self, first: int, last: int, corrections: CorrectionSet
    ) -> Iterator[Decision]:
        revisions = {
            revision.number: revision
            for amendment in corrections.amendments
            for revision in self._get_revisions(amendment, first, last)
        }
        return self.loader.load_decisions(first, last, corrections.undone, revisions)

    def _load_corrections(self, first: int, last: int) -> CorrectionSet:
        """Combine the corrections written from `first` on that target entries up to `last`."""
        rows = list(self.event_store.read_corrections(first, self.as_of, range(1, last + 1)))
        amendments = {number: target for number, kind, target in rows if kind == "amended"}
        # An amendment written after `last` may itself have been undone.
        if later_amendments := [number for number in amendments if number > last]:
            targets = range(later_amendments[0], later_amendments[-1] + 1)
            later_rows = self.event_store.read_corrections(targets.start, self.as_of, targets)
            rows += [row for row in later_rows if row.target in amendments]

        undone: set[int] = set()
        toggled: set[int] = set()
        for _, kind, target in rows:
            if kind == "amended":
                continue
            toggled ^= {target}
            if kind == "undone":
                undone.add(target)
            else:
                undone.discard(target)
        effective_amendments = {
            number: target for number, target in amendments.items() if number not in undone
        }
        return CorrectionSet(undone, toggled, effective_amendments)
