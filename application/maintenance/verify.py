"""Verification of a campaign's database, entries and caches. A wrong cache row is rebuilt.

Ranges of the log are first checked independently, each from the stored checksum and snapshot before
it. A range counts only if all earlier ones were valid, so those have checked what it trusted. From
the first range that has an error, one sequential pass locates or repairs it.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from pydantic_core import from_json

from decklog.application.maintenance.batch_replay import (
    BatchReplay,
    pause_garbage_collection,
    split_into_batches,
)
from decklog.application.maintenance.entry_validation import EntryChainValidator, InvalidEntryError
from decklog.application.stream.parallel import map_ranges, split_into_ranges
from decklog.application.stream.repository import CampaignRepository, ProgressCallback
from decklog.application.stream.snapshots import encode_snapshot
from decklog.application.stream.summaries import (
    SUMMARY_BLOCK_SIZE,
    SummaryProjection,
    get_due_blocks,
)
from decklog.errors.exceptions import CorruptionError, Refusal, StorageError
from decklog.events.serialization.entry import Entry, NewerVersionError, decode_entry
from decklog.events.serialization.schema_validation import validate_stored_event
from decklog.events.serialization.upcasters import upcast_message
from decklog.store.cache_store import Snapshot, Summary, are_rows_equivalent
from decklog.store.event_store import EntryRow, StreamPosition, get_correction_columns
from decklog.store.recovery import read_verified_range


@dataclass
class VerificationResult:
    """The result of `verify`. With a `problem`, the counts cover the valid entries before it."""

    entries: int = 0
    events: int = 0
    rebuilt: int = 0  # snapshots and summaries that were wrong or missing
    problem: str | None = None
    first_bad_entry: int | None = None

    @property
    def ok(self) -> bool:
        return self.problem is None


@pause_garbage_collection()
def verify_campaign(
    repository: CampaignRepository, progress: ProgressCallback | None
) -> VerificationResult:
    """Verify the log up to its current head. Other writers can append meanwhile.

    Nothing is written except to repair a cache. Raises `NewerVersionError` if the checksums are
    valid but an entry needs a newer decklog.
    """
    head = repository.get_head()
    integrity_error = repository.event_store.database.find_integrity_error()
    result = VerificationResult()
    if not integrity_error:
        _count_valid_ranges(repository, head, result, progress)
    try:
        verifier = _Verifier(repository, head, result, progress, can_repair=True)
        verifier.verify_log(is_database_intact=not integrity_error)
    except CorruptionError as error:
        result.problem = error.problem
        number = error.number if isinstance(error, InvalidEntryError) else result.entries + 1
        if number <= head.number:
            result.first_bad_entry, result.entries = number, number - 1
    if integrity_error:
        result.problem = f"{integrity_error} {result.problem or 'Every entry is still valid.'}"
    if result.rebuilt:
        repository.invalidate_caches()
    return result


def _count_valid_ranges(
    repository: CampaignRepository,
    head: StreamPosition,
    result: VerificationResult,
    progress: ProgressCallback | None,
) -> None:
    """Add to `result` the ranges before the first that has an invalid entry or cache row."""
    ranges = split_into_ranges(1, head.number)[:-1]  # the sequential pass checks the log's end
    results = map_ranges(repository, partial(_verify_range, head), ranges)
    try:
        with closing(results):
            for range_result in results:
                result.entries = range_result.entries
                result.events += range_result.events
                if progress:
                    progress(result.entries, head.number)
    except StorageError:
        repository.invalidate_caches()  # a later range may have been replayed from a wrong snapshot


@pause_garbage_collection()
def _verify_range(
    head: StreamPosition, repository: CampaignRepository, numbers: range
) -> VerificationResult:
    """Check the entries `numbers` and their cache rows without writing, and raise at any error."""
    result = VerificationResult(entries=numbers.start - 1)
    _Verifier(repository, head, result).verify_entries(numbers[-1])
    return result


class _Verifier:
    """One pass over the entries after those that `result` counts, to which it adds."""

    def __init__(
        self,
        repository: CampaignRepository,
        head: StreamPosition,
        result: VerificationResult,
        progress: ProgressCallback | None = None,
        *,
        can_repair: bool = False,
    ) -> None:
        self.result = result
        self._repository = repository
        self._head = head
        self._progress = progress
        self._can_repair = can_repair
        self._last_checksum = ""
        self._checked_shapes: set[tuple[object, ...]] = set()  # an event's type and field names

    def verify_log(self, *, is_database_intact: bool) -> None:
        """Raise at the first corruption. Check caches only in an intact database."""
        newer_version_error = None
        try:
            self.verify_entries(self._head.number, check_caches=is_database_intact)
        except NewerVersionError as error:
            newer_version_error = error
            self._verify_remaining_checksums()
        if self._last_checksum != self._head.checksum:
            reason = "it differs from the last one that was written"
            raise InvalidEntryError(self._head.number, "checksum", reason)
        if is_database_intact:
            if newer_version_error:
                raise newer_version_error
            self._check_end_of_log()

    def verify_entries(self, last: int, *, check_caches: bool = True) -> None:
        """Verify the entries up to `last`."""
        first = self.result.entries + 1
        replay = BatchReplay(self._repository, first) if check_caches else None
        entries = self._read_valid_entries(first, last)
        for batch in split_into_batches(entries):
            if replay:
                self._check_snapshots(replay, batch)
                try:
                    self._check_summaries(replay, batch)
                except CorruptionError:
                    # The corrupt entry may be a later amendment: validate the rest to locate it.
                    for _ in entries:
                        pass
                    raise
            if self._progress:
                self._progress(self.result.entries, self._head.number)

    def _read_valid_entries(self, first: int, last: int) -> Iterator[Entry]:
        event_store = self._repository.event_store
        validator = EntryChainValidator(event_store, first)
        for row in read_verified_range(event_store, first, last):
            try:
                entry = decode_entry(row.body, row.number)
                validator.validate_entry(entry)
            except InvalidEntryError as error:
                # Drop `error.number`: it comes from the body, and may be the invalid field.
                raise CorruptionError(error.problem) from None
            if (row.correction, row.target) != get_correction_columns(entry):
                raise CorruptionError(
                    f"Entry {row.number} is wrongly indexed; an export and import repairs that."
                )
            self._validate_event_schemas(row, entry)
            self._last_checksum = row.checksum
            self.result.entries += 1
            self.result.events += len(entry.events)
            yield entry

    def _verify_remaining_checksums(self) -> None:
        """Check the rest of the chain without decoding, for entries that need a newer decklog."""
        first = self.result.entries + 1
        for row in read_verified_range(self._repository.event_store, first, self._head.number):
            self.result.entries, self._last_checksum = row.number, row.checksum

    def _validate_event_schemas(self, row: EntryRow, entry: Entry) -> None:
        """Validate each event of `entry` that has a new shape, which spares parsing it twice.

        The strict models have validated every value, and a test asserts that no schema is stricter.
        """
        decisions = (entry, *entry.revisions) if entry.revisions else (entry,)
        shapes = [
            (type(event), *event.__pydantic_fields_set__)
            for decision in decisions
            for event in decision.events
        ]
        if self._checked_shapes.issuperset(shapes):
            return
        stored_entry = from_json(row.body)
        stored_events = [
            stored_event
            for stored_decision in (stored_entry, *(stored_entry.get("revisions") or ()))
            for stored_event in stored_decision.get("events", ())
        ]
        try:
            for shape, stored_event in zip(shapes, stored_events, strict=True):
                if shape not in self._checked_shapes:
                    self._checked_shapes.add(shape)
                    validate_stored_event(upcast_message(stored_event))
        except KeyError:
            raise CorruptionError(f"Entry {row.number} has an event with no version.") from None
        except Refusal as error:
            raise CorruptionError(f"Entry {row.number}: {error.problem}") from None

    def _check_snapshots(self, replay: BatchReplay, batch: Sequence[Entry]) -> None:
        cache_store = self._repository.cache_store
        snapshots = cache_store.salvage_rows(Snapshot, batch[0].number, batch[-1].number)
        for number, state in replay.replay_batch(batch, extra_numbers=snapshots):
            expected = encode_snapshot(number, state)
            if not are_rows_equivalent(snapshots.get(number), expected):
                self._raise_unless_repairing(number)
                with self._repository.event_store.begin_write():
                    cache_store.delete_rows(Snapshot, [number])
                    cache_store.add_row(expected)
                self.result.rebuilt += 1

    def _check_summaries(self, replay: BatchReplay, batch: Sequence[Entry]) -> None:
        """Check the due blocks that end in `batch`."""
        due_blocks = get_due_blocks(self._head.number)
        start = (batch[0].number - 1) // SUMMARY_BLOCK_SIZE
        stop = batch[-1].number // SUMMARY_BLOCK_SIZE
        for block in due_blocks[start:stop]:
            self._check_summary(replay, block)

    def _check_summary(self, replay: BatchReplay, block: int) -> None:
        summaries = SummaryProjection(replay.get_effective_stream(self._head.number))
        if summaries.is_block_valid(block):
            return
        self._raise_unless_repairing(block)
        is_readable = summaries.find_stored_summary(block) is not None
        with self._repository.begin_write() as latest_number:
            summaries = SummaryProjection(replay.get_effective_stream(latest_number))
            # A correction that was appended during this pass may explain the difference.
            if is_readable and summaries.is_block_valid(block):
                return
            summaries.rebuild([block])
        self.result.rebuilt += 1

    def _raise_unless_repairing(self, number: int) -> None:
        if not self._can_repair:
            raise CorruptionError(f"The cache row of entry {number} is wrong or missing.")

    def _check_end_of_log(self) -> None:
        """Raise if an entry follows the current head, and delete cache rows that are not due."""
        event_store, cache_store = self._repository.event_store, self._repository.cache_store
        with event_store.database.begin_read():
            head = event_store.get_head().number
            if event_store.read_page(head + 1, head + 1):
                raise CorruptionError(f"The log should end at entry {head}, but has more entries.")
            due_blocks = get_due_blocks(head)
            extra_summaries = [
                block for block in cache_store.get_row_numbers(Summary) if block not in due_blocks
            ]
            extra_snapshots = [
                number for number in cache_store.get_row_numbers(Snapshot) if number > head
            ]
        cache_store.delete_rows(Summary, extra_summaries)
        cache_store.delete_rows(Snapshot, extra_snapshots)
        self.result.rebuilt += len(extra_summaries) + len(extra_snapshots)
