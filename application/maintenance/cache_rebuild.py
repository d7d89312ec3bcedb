"""Rebuilding the caches that a log lacks, as after an upgrade that raised `PROJECTION_VERSION`.

Each range of entries is committed with its snapshots and its summaries. So the last summary marks
the progress: an interrupted rebuild resumes there, and concurrent ones share the work.
"""

from collections.abc import Sequence
from contextlib import suppress

from decklog.application.maintenance.batch_replay import BatchReplay, pause_garbage_collection
from decklog.application.stream.parallel import RANGE_SIZE
from decklog.application.stream.repository import CampaignRepository, ProgressCallback
from decklog.application.stream.snapshots import encode_snapshot
from decklog.application.stream.summaries import (
    SummaryProjection,
    find_missing_blocks,
)
from decklog.errors.exceptions import StorageError
from decklog.events.serialization.entry import Entry, decode_entry
from decklog.store.cache_store import Snapshot
from decklog.store.event_store import StreamPosition
from decklog.store.recovery import read_verified_range


@pause_garbage_collection()
def rebuild_caches(repository: CampaignRepository, progress: ProgressCallback | None) -> None:
    """Add the missing summaries, and the snapshots from the first of those on.

    Stop without an error if the database is read-only, locked or corrupt: reads need no cache.
    """
    with suppress(StorageError):
        with repository.begin_write():
            pass  # fails at once on a read-only file
        if repository.event_store.database.find_integrity_error():
            return  # a write could destroy entries that can still be salvaged
        head = repository.get_head().number
        while missing_blocks := find_missing_blocks(repository.cache_store, head):
            blocks = missing_blocks[: RANGE_SIZE // missing_blocks.step]
            last = head if blocks == missing_blocks else blocks[-1] + blocks.step - 1
            # Decode outside the transaction, so that another process can take the lock.
            rows = list(read_verified_range(repository.event_store, blocks[0], last))
            entries = [decode_entry(row.body, row.number) for row in rows]
            with repository.begin_write() as latest_number:
                is_same_log = repository.event_store.contains_position(
                    StreamPosition(last, rows[-1].checksum)
                )
                if is_same_log and blocks[0] in find_missing_blocks(repository.cache_store, head):
                    _add_cache_rows(repository, entries, blocks, latest_number)
            head = latest_number
            if progress:
                progress(last, head)


def _add_cache_rows(
    repository: CampaignRepository, entries: Sequence[Entry], blocks: range, head: int
) -> None:
    cache_store, first, last = repository.cache_store, entries[0].number, entries[-1].number
    replay = BatchReplay(repository, first)
    snapshots = cache_store.get_rows(Snapshot, first, last)
    for number, state in replay.replay_batch(entries, extra_numbers=snapshots):
        if number not in snapshots:
            cache_store.add_row(encode_snapshot(number, state))
    SummaryProjection(replay.get_effective_stream(head)).add_blocks(blocks)
