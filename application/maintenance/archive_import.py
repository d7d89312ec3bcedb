"""Importing an archive as a new campaign."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple
from uuid import uuid4

from decklog.application.lookup import (
    DatabaseLocation,
    add_campaign,
    open_database,
    require_free_name,
    validate_campaign_name,
)
from decklog.application.maintenance.batch_replay import (
    BATCH_SIZE,
    BatchReplay,
    pause_garbage_collection,
    split_into_batches,
)
from decklog.application.maintenance.entry_validation import EntryChainValidator, InvalidEntryError
from decklog.application.stream.parallel import map_tasks
from decklog.application.stream.repository import CampaignRepository, ProgressCallback
from decklog.application.stream.snapshots import encode_snapshot
from decklog.application.stream.summaries import (
    SUMMARY_BLOCK_SIZE,
    SUMMARY_LAG,
    SummaryProjection,
    get_due_blocks,
    read_block,
    summarize_block,
)
from decklog.errors.exceptions import InvalidInputError, Refusal, StorageError
from decklog.errors.message import cite_option
from decklog.events.serialization.entry import Decision, Entry, NewerVersionError, decode_entry
from decklog.exporters.archive import (
    ArchiveLineError,
    ArchiveReader,
)
from decklog.files.paths import expand_user_path
from decklog.projections.state import State
from decklog.store import CampaignStore, Database
from decklog.store.cache_store import Summary
from decklog.store.event_store import (
    MAX_ENTRY_BYTES,
    STREAM_START,
    EntryRow,
    build_entry_row,
    compute_checksum,
)

_NOTHING_IMPORTED = "Nothing was imported."
_TYPICAL_LINE_BYTES = 800  # to estimate the number of entries in a file
_RECENT_BODY_COUNT = BATCH_SIZE + SUMMARY_BLOCK_SIZE + SUMMARY_LAG  # back to any block that is due


class _ArchivedEntry(NamedTuple):
    line_number: int
    entry: Entry
    row: EntryRow


@dataclass
class _DueBlock:
    """A block to summarize. It is pickled as stored text, since models are slow to pickle."""

    number: int
    decisions: list[Decision]
    bodies: Mapping[int, str]  # by entry number

    def summarize(self) -> Summary:
        return summarize_block(self.number, self.decisions)

    def __reduce__(self) -> tuple[object, ...]:
        # A revision has no text of its own.
        items = [
            (decision.number, self.bodies[decision.number]) if type(decision) is Entry else decision
            for decision in self.decisions
        ]
        return _decode_block, (self.number, items)


def _decode_block(number: int, items: list[tuple[int, str] | Decision]) -> _DueBlock:
    decisions = [
        decode_entry(item[1], item[0]) if isinstance(item, tuple) else item for item in items
    ]
    return _DueBlock(number, decisions, {})


def import_archive(
    source: str | Path,
    db: DatabaseLocation,
    name: str | None,
    progress: ProgressCallback | None,
    salvage: bool = False,
) -> tuple[Database, int, str]:
    """Import `source` in one transaction, and return the open database, the id and the name.

    `source` is a path, or `-` for standard input. `name` replaces the archived campaign's name.
    With `salvage`, an invalid line ends the archive instead of failing the import.
    """
    with _open_source(source) as file:
        reader = ArchiveReader(file, MAX_ENTRY_BYTES)
        total_bytes = os.fstat(file.fileno()).st_size  # 0 for a pipe

        def report_progress() -> None:
            if progress and total_bytes:
                progress(reader.bytes_read // 1000, total_bytes // 1000)

        entries = _read_valid_entries(reader, salvage)
        first_entry = next(entries, None)
        if first_entry is None:
            raise reader.build_line_error("The archive holds no entries.")
        # Without `name`, the log may yet rename the campaign, so it starts with a unique one.
        first_name = uuid4().hex if name is None else validate_campaign_name(name)
        with open_database(db, create=True).close_on_error() as database, database.begin_write():
            hint = t"Import it under another name, with {cite_option('as', 'NAME')}."
            campaign_id = add_campaign(database, first_name, hint)
            repository = CampaignRepository(database, campaign_id, first_name)
            entries = chain([first_entry], entries)
            state = _append_entries(repository, entries, total_bytes, report_progress)
            if name is not None:
                return database, campaign_id, first_name
            name = validate_campaign_name(state.name)
            require_free_name(database, name, hint)
            CampaignStore(database).rename_campaign(campaign_id, name)
    return database, campaign_id, name


def _open_source(source: str | Path) -> AbstractContextManager[BinaryIO]:
    if source == "-":
        return nullcontext(sys.stdin.buffer)
    try:
        return expand_user_path(source).open("rb", buffering=2**20)
    except OSError as error:
        raise StorageError(f"Cannot read {source}: {error.strerror}.", "Check the path.") from None


def _read_valid_entries(reader: ArchiveReader, salvage: bool) -> Iterator[_ArchivedEntry]:
    validator = EntryChainValidator()
    last_number, last_checksum = STREAM_START
    try:
        for checksum, body in reader:
            try:
                entry = decode_entry(body, last_number + 1)
                validator.validate_entry(entry)
                row = build_entry_row(entry, body, last_checksum)
            except NewerVersionError:
                if compute_checksum(last_checksum, body) == checksum:
                    raise  # not an `ArchiveLineError`, so `salvage` does not drop the rest
                raise _build_checksum_error(reader, last_number + 1) from None
            except Refusal as error:
                raise reader.build_line_error(error.problem) from None
            if row.checksum != checksum:
                raise _build_checksum_error(reader, entry.number)
            last_number, last_checksum = entry.number, checksum
            yield _ArchivedEntry(reader.line_number, entry, row)
    except ArchiveLineError as error:
        if not last_number:
            raise
        if not salvage:
            raise ArchiveLineError(
                error.problem,
                t"{_NOTHING_IMPORTED} Use another copy, "
                t"or {cite_option('salvage')} for entries 1 to {last_number}.",
            ) from None


def _build_checksum_error(reader: ArchiveReader, number: int) -> ArchiveLineError:
    return reader.build_line_error(f"Entry {number} was changed: its checksum does not match.")


@pause_garbage_collection()
def _append_entries(
    repository: CampaignRepository,
    archived_entries: Iterable[_ArchivedEntry],
    total_bytes: int,
    report_progress: Callable[[], None],
) -> State:
    """Append `archived_entries` with the caches that play would store. Return the final state."""
    replay = BatchReplay(repository)
    stale_blocks: set[int] = set()

    def append_batches() -> Iterator[_DueBlock]:
        bodies: deque[str] = deque(maxlen=_RECENT_BODY_COUNT)
        for batch in split_into_batches(archived_entries):
            _append_batch(repository, replay, batch)
            entries = [archived.entry for archived in batch]
            bodies += (archived.row.body for archived in batch)
            stream = replay.get_effective_stream(entries[-1].number)
            stale_blocks.update(SummaryProjection(stream).find_stale_blocks(entries))
            bodies_by_number = dict(enumerate(bodies, stream.as_of - len(bodies) + 1))
            for block in get_due_blocks(stream.as_of)[len(get_due_blocks(entries[0].number - 1)) :]:
                yield _DueBlock(block, list(read_block(stream, block)), bodies_by_number)
            report_progress()

    # The folds are sequential, because an archive has no snapshots. The summaries are independent.
    entry_count = total_bytes // _TYPICAL_LINE_BYTES
    for summary in map_tasks(_DueBlock.summarize, append_batches(), entry_count):
        repository.cache_store.add_row(summary)
    stream = replay.get_effective_stream(repository.get_head().number)
    SummaryProjection(stream).rebuild(stale_blocks)  # once, however many batches corrected a block
    return replay.state


def _append_batch(
    repository: CampaignRepository, replay: BatchReplay, batch: Sequence[_ArchivedEntry]
) -> None:
    """Store the rows of `batch` and its snapshots."""
    line_numbers, entries, rows = zip(*batch, strict=True)
    repository.event_store.append_rows(rows)
    try:
        for number, state in replay.replay_batch(entries):
            repository.cache_store.add_row(encode_snapshot(number, state))
    except InvalidEntryError as error:
        line_number = line_numbers[error.number - entries[0].number]
        raise InvalidInputError(f"Line {line_number}: {error.problem}", _NOTHING_IMPORTED) from None
