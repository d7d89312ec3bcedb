"""The summary projection, which serves history, statistics and look-ups by session or encounter.

It stores one `HistorySummary` for each block: a fixed range of entries, identified by the number
of its first entry. A correction invalidates only the blocks that it changes, so the cost of an
update does not depend on the length of the log.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from decklog.application.stream.effective_stream import EffectiveStream
from decklog.events.serialization.entry import Decision, Entry
from decklog.store.cache_store import CacheStore, Milestone, Summary, are_rows_equivalent
lazy from decklog.projections.history.encoding import EncodedSummary, encode_summary
lazy from decklog.projections.history.index import HistoryIndex
lazy from decklog.projections.history.recorders import summarize_entries

SUMMARY_BLOCK_SIZE = 256
SUMMARY_LAG = 64  # a block is due this many entries after its end, when an undo is unlikely
_TAIL_RANGE_SIZE = 64


def get_due_blocks(head: int) -> range:
    """Return the blocks that should have a summary when the latest entry is `head`."""
    return range(1, head - SUMMARY_LAG - SUMMARY_BLOCK_SIZE + 2, SUMMARY_BLOCK_SIZE)


def find_missing_blocks(cache_store: CacheStore, head: int) -> range:
    """Return the blocks after the last stored summary that are due when `head` is the latest."""
    due_blocks = get_due_blocks(head)
    last_block = cache_store.get_last_summary_number() if due_blocks else None
    return due_blocks[bisect_right(due_blocks, last_block or 0) :]


class SummaryProjection:
    """Updates, rebuilds and checks the stored summaries of `stream`.

    Call the methods that write inside a write transaction, with `stream` at the head of the log.
    """

    def __init__(self, stream: EffectiveStream) -> None:
        assert stream.loader.cache_store
        self._stream = stream
        self._cache_store = stream.loader.cache_store

    def update(self, appended_entries: Sequence[Entry]) -> None:
        """Bring the summaries up to date with `appended_entries`, which end the stream."""
        stale_blocks = self.find_stale_blocks(appended_entries)
        previously_due = get_due_blocks(appended_entries[0].number - 1)
        if stale_blocks or get_due_blocks(self._stream.as_of) != previously_due:
            self.add_blocks(find_missing_blocks(self._cache_store, self._stream.as_of))
            self.rebuild(stale_blocks)

    def rebuild(self, blocks: Collection[int]) -> None:
        """Replace the summary of each of `blocks` with one computed from the stream."""
        self._cache_store.delete_rows(Summary, blocks)
        self.add_blocks(sorted(blocks))

    def is_block_valid(self, block: int) -> bool:
        """Return whether the stored summary of `block` matches the stream."""
        return are_rows_equivalent(self.find_stored_summary(block), self._summarize_block(block))

    def add_blocks(self, blocks: Iterable[int]) -> None:
        """Summarize `blocks`, which have no stored summary."""
        for block in blocks:
            self._cache_store.add_row(self._summarize_block(block))

    def find_stale_blocks(self, appended_entries: Sequence[Entry]) -> set[int]:
        """Return the blocks that were due before `appended_entries`, and that they correct."""
        previously_due = get_due_blocks(appended_entries[0].number - 1)
        changed_blocks = map(_get_block, _iterate_corrected_numbers(self._stream, appended_entries))
        return {block for block in changed_blocks if block in previously_due}

    def find_stored_summary(self, block: int) -> Summary | None:
        """Return the stored summary of `block`, or None if it is missing or corrupt."""
        return self._cache_store.salvage_rows(Summary, block, block).get(block)

    def _summarize_block(self, block: int) -> Summary:
        return summarize_block(block, read_block(self._stream, block))


def read_block(stream: EffectiveStream, block: int) -> Iterator[Decision]:
    return stream.read_decisions(block, block + SUMMARY_BLOCK_SIZE - 1)


def summarize_block(block: int, decisions: Iterable[Decision]) -> Summary:
    """Return the row for `block`, whose effective entries are `decisions`."""
    summary = summarize_entries(decisions)
    return Summary(
        number=block,
        session=summary.last_session_number,
        encounter=summary.last_encounter_number,
        body=encode_summary(summary),
    )


def load_history_index(stream: EffectiveStream) -> HistoryIndex:
    """Return the index of `stream`. Entries without a valid summary are read from the log."""
    head, due_blocks = stream.as_of, get_due_blocks(stream.as_of)
    cached, cached_as_of = stream.loader.cached_index or (None, 0)
    if cached and cached_as_of == head:
        return cached
    # The cached blocks that end before this entry are still valid.
    valid_stop = _find_first_change(stream, cached_as_of) if 0 < cached_as_of < head else 1
    base = cached.base if cached else None
    base_blocks = base.blocks[: (valid_stop - 1) // SUMMARY_BLOCK_SIZE] if base else ()
    recent_blocks: list[EncodedSummary] = []
    # The entries that are not yet due are cached in short ranges, so that an append redoes few.
    tail_starts = range(len(due_blocks) * SUMMARY_BLOCK_SIZE + 1, head + 1, _TAIL_RANGE_SIZE)
    if cached and base and len(base.blocks) == len(base_blocks) == len(due_blocks):
        valid_count = (valid_stop - tail_starts.start) // _TAIL_RANGE_SIZE
        recent_blocks += cached.blocks[len(base_blocks) :][:valid_count]
    else:
        base = HistoryIndex([*base_blocks, *_load_blocks(stream, due_blocks[len(base_blocks) :])])
    recent_blocks += [
        _summarize_range(stream, first, min(first + _TAIL_RANGE_SIZE - 1, head))
        for first in tail_starts[len(recent_blocks) :]
    ]
    index = HistoryIndex(recent_blocks, base)
    stream.loader.cached_index = index, head
    return index


def _find_first_change(stream: EffectiveStream, as_of: int) -> int:
    """Return the first entry that differs in `stream` from the log as of the earlier `as_of`."""
    rows = stream.event_store.read_corrections(as_of + 1, stream.as_of, range(1, as_of + 1))
    corrections = (stream.loader.load_entry(row.number) for row in rows)
    return min([as_of + 1, *_iterate_corrected_numbers(stream, corrections)])


def _iterate_corrected_numbers(stream: EffectiveStream, entries: Iterable[Entry]) -> Iterator[int]:
    """Yield the numbers of the entries that any of `entries` revises, undoes or redoes."""
    for entry in entries:
        if entry.revisions:
            yield from (decision.number for decision in entry.revisions)
        elif entry.tip != entry.number and (undo_or_redo := entry.correction):
            target = stream.loader.load_entry(undo_or_redo.entry)
            yield from (decision.number for decision in target.revisions or (target,))


def _load_blocks(stream: EffectiveStream, blocks: Sequence[int]) -> list[EncodedSummary]:
    rows = _read_rows(stream, blocks)
    return [
        _parse_summary(rows.get(block))
        or _summarize_range(stream, block, block + SUMMARY_BLOCK_SIZE - 1)
        for block in blocks
    ]


def _summarize_range(stream: EffectiveStream, first: int, last: int) -> EncodedSummary:
    return EncodedSummary(encode_summary(summarize_entries(stream.read_decisions(first, last))))


def _read_rows(stream: EffectiveStream, blocks: Sequence[int]) -> dict[int, Summary | None]:
    """Return the stored summaries of `blocks`, or none if `stream` lacks a correction in them."""
    if not (blocks and stream.loader.cache_store):
        return {}
    rows = stream.loader.cache_store.get_rows(Summary, blocks[0], blocks[-1])
    latest_number = stream.event_store.get_head().number
    return {} if _has_corrections(stream, stream.as_of, latest_number) else rows


def _has_corrections(stream: EffectiveStream, number: int, last: int) -> bool:
    """Return whether an entry after `number`, up to `last`, corrects one up to `number`."""
    targets = range(1, number + 1)
    return number < last and bool(stream.event_store.read_corrections(number + 1, last, targets))


def _parse_summary(row: Summary | None) -> EncodedSummary | None:
    with suppress(ValueError):
        return EncodedSummary(row.body) if row else None
    return None


def find_start_entry(stream: EffectiveStream, milestone: Milestone, number: int) -> int:
    """Return an entry at or shortly before the start of game session or encounter `number`."""
    cache_store = stream.loader.cache_store
    assert cache_store
    # Read this first: a summary that is added between the two queries must not be skipped.
    first_unsummarized_block = _get_first_unsummarized_block(cache_store)
    block = cache_store.find_first_summary_number(milestone, number)
    if block is None:
        return first_unsummarized_block
    for row in cache_store.get_summaries(block, block):
        if encoded := _parse_summary(row):
            summary = encoded.decode(("session_starts", "encounter_starts"))
            return summary.find_start_entry(milestone, number) or 1
    return 1  # a summary is missing or corrupt


def find_session_boundary(stream: EffectiveStream, previous_session: int, session: int) -> int:
    """Return an entry at or before the end of `previous_session`, which `session` follows."""
    cache_store = stream.loader.cache_store
    assert cache_store
    previous_start = find_start_entry(stream, "session", previous_session)
    start = find_start_entry(stream, "session", session)
    for block in range(_get_block(previous_start), start, SUMMARY_BLOCK_SIZE):
        encoded = _parse_summary(next(iter(cache_store.get_summaries(block, block)), None))
        if encoded is None:  # missing or corrupt
            return max(previous_start, block)
        end_entries = encoded.decode(("session_end_entries",)).session_end_entries
        if previous_session in end_entries:
            return end_entries[previous_session]
    return max(previous_start, start)


def _get_first_unsummarized_block(cache_store: CacheStore) -> int:
    last_block = cache_store.get_last_summary_number()
    return last_block + SUMMARY_BLOCK_SIZE if last_block else 1


def _get_block(number: int) -> int:
    return number - (number - 1) % SUMMARY_BLOCK_SIZE
