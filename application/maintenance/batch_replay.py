"""Replay of a log in batches, including its undone entries, to build or check its snapshots."""

import gc
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched

from decklog.application.maintenance.entry_validation import InvalidEntryError
from decklog.application.stream.effective_stream import EffectiveStream
from decklog.application.stream.parallel import RANGE_SIZE
from decklog.application.stream.repository import CampaignRepository
from decklog.application.stream.snapshots import SNAPSHOT_INTERVAL, ReplayResult, is_snapshot_due
from decklog.application.stream.summaries import SUMMARY_BLOCK_SIZE, SUMMARY_LAG
from decklog.events.serialization.entry import Entry
from decklog.projections.copying import copy_state
from decklog.projections.folds import evolve
from decklog.projections.state import State

BATCH_SIZE = RANGE_SIZE

# Entries to keep from earlier batches: back to the last snapshot, and to a block that becomes due.
_LOOKBACK_SIZE = max(SNAPSHOT_INTERVAL, SUMMARY_BLOCK_SIZE + SUMMARY_LAG)

_FOLD_ERRORS = (LookupError, AssertionError, AttributeError, TypeError, ValueError)
_FOLD_ERROR_REASON = "they do not apply to the state before it"


def split_into_batches[Item](items: Iterable[Item]) -> Iterator[Sequence[Item]]:
    return batched(items, BATCH_SIZE, strict=False)


class BatchReplay:
    """Computes the state after every entry, one batch at a time, from entries already decoded.

    A correction that reaches into an earlier batch replays from a stored snapshot. So each batch
    must already be in the log, and the caller must keep the snapshots correct up to the entry
    that the replay has reached. The first batch starts at entry `first`.
    """

    def __init__(self, repository: CampaignRepository, first: int = 1) -> None:
        self._repository = repository
        self._tip = tip = repository.get_entry(first - 1).tip if first > 1 else 0
        try:
            self._result = repository.get_effective_stream(tip).replay_to(tip)
        except _FOLD_ERRORS:
            raise InvalidEntryError(tip, "events", _FOLD_ERROR_REASON) from None
        self._recent_entries: list[Entry] = []
        self._prefetched_entries: dict[int, Entry] = {}

    @property
    def state(self) -> State:
        """The state after the last complete batch."""
        return self._result.state

    def get_effective_stream(self, as_of: int) -> EffectiveStream:
        """Return a stream that reads the current batch and its lookback from memory."""
        loader = self._repository.loader.with_prefetched_entries(self._prefetched_entries)
        return EffectiveStream(loader, as_of)

    def replay_batch(
        self, batch: Sequence[Entry], extra_numbers: Container[int] = ()
    ) -> Iterator[tuple[int, State]]:
        """Yield the entry number and state where a snapshot is due, and at `extra_numbers`."""
        self._recent_entries = [*self._recent_entries[-_LOOKBACK_SIZE:], *batch]
        self._prefetched_entries = {entry.number: entry for entry in self._recent_entries}
        # The state at a tip is saved until the last correction that starts from that tip.
        base_tips = {
            entry.number: self._find_base_tip(entry)
            for entry in batch
            if entry.tip != entry.number or entry.revisions
        }
        last_return_by_tip = {tip: number for number, tip in base_tips.items()}
        results_by_tip: dict[int, ReplayResult] = {}
        tip = self._tip
        state, snapshot_number = self._result
        for entry in batch:
            number = entry.number
            if is_state_saved := last_return_by_tip.get(tip, 0) >= number:
                results_by_tip[tip] = ReplayResult(state, snapshot_number)
            tip = entry.tip
            try:
                if number in base_tips:
                    base = results_by_tip.get(base_tips[number])
                    state, snapshot_number = self._replay_correction(entry, base)
                else:
                    state = copy_state(state) if is_state_saved else state
                    evolve(state, entry.events)
            except _FOLD_ERRORS:
                raise InvalidEntryError(number, "events", _FOLD_ERROR_REASON) from None
            is_due = tip == number and is_snapshot_due(entry, snapshot_number)
            if is_due or number in extra_numbers:
                if tip == number:
                    snapshot_number = number
                yield number, state
        self._tip, self._result = tip, ReplayResult(state, snapshot_number)

    def _find_base_tip(self, correction: Entry) -> int:
        """Return the tip from whose state `_replay_correction` can start, or else -1."""
        if not correction.revisions:
            return correction.tip
        entries, target = self._prefetched_entries, correction.revisions[0].number
        if target - 1 not in entries:
            return -1
        corrections = (entries[number].correction for number in range(target, correction.number))
        is_base_changed = any(other and other.entry < target for other in corrections)
        return -1 if is_base_changed else entries[target - 1].tip

    def _replay_correction(self, correction: Entry, base: ReplayResult | None) -> ReplayResult:
        """Return the state after `correction`, from its `base` if that was saved."""
        tip = correction.tip
        stream = self.get_effective_stream(tip)
        if not correction.revisions:
            return base or stream.replay_to(tip)
        # An amendment is its own tip. Its snapshot is not checked yet, so stop one entry earlier.
        if base is None:
            return stream.replay_to(tip - 1)
        state = copy_state(base.state)
        for decision in stream.read_decisions(correction.revisions[0].number, tip - 1):
            evolve(state, decision.events)
        return base._replace(state=state)


@contextmanager
def pause_garbage_collection() -> Iterator[None]:
    """Disable the cycle collector: a replay allocates millions of objects, and none form cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
