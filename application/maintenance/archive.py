"""Exporting a campaign to an archive."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import TextIO

from decklog.application.maintenance.batch_replay import (
    split_into_batches,
)
from decklog.application.stream.effective_stream import read_entry
from decklog.application.stream.repository import CampaignRepository, ProgressCallback
from decklog.errors.exceptions import Refusal
from decklog.events.serialization.entry import decode_entry
from decklog.exporters.archive import (
    format_damage_line,
    format_entry_line,
    format_footer,
    format_header,
)
from decklog.store import EventStore
from decklog.store.event_store import (
    STREAM_START,
    EntryRow,
    StreamPosition,
    describe_missing_entry,
)
from decklog.store.recovery import find_chain_error, read_surviving_rows


def write_archive(
    repository: CampaignRepository,
    head: int,
    output: TextIO,
    progress: ProgressCallback | None,
    only: Iterable[int] | None = None,
) -> list[str]:
    """Write the entries up to `head`, or an extract of the entries numbered `only`.

    A full archive of a corrupt log has every readable entry. The result then has a warning.
    """
    if only is not None:
        _write_extract(repository.event_store, head, output, only)
        return []
    output.write(format_header(extract=False))
    previous, written_count, problems = STREAM_START, 0, []
    for batch in split_into_batches(read_surviving_rows(repository.event_store, 1, head)):
        lines = []
        for row in batch:
            if problem := find_chain_error(previous, row):
                problems.append(problem)
                lines += [format_damage_line(problem), _format_unverified_row(row)]
            else:
                lines.append(format_entry_line(row.checksum, row.body))
            previous = StreamPosition(row.number, row.checksum)
        output.write("".join(lines))
        written_count += len(batch)
        if progress:
            progress(previous.number, head)
    if previous.number < head:
        problems.append(describe_missing_entry(previous.number + 1))
        output.write(format_damage_line(problems[-1]))
    output.write(format_footer(written_count, previous.checksum))
    if not problems:
        return []
    return [
        f"The log is damaged. {problems[0]} The archive holds the {written_count} of {head} "
        "entries that are left; `import --salvage` takes those before the damage."
    ]


def _format_unverified_row(row: EntryRow) -> str:
    """Format `row` as an entry if it decodes. Otherwise quote it, so that the line is JSON."""
    with suppress(Refusal):
        decode_entry(row.body, row.number)
        if row.checksum.isalnum() and "\n" not in row.body:
            return format_entry_line(row.checksum, row.body)
    return format_damage_line(f"This stood in the place of entry {row.number}.", row.body)


def _write_extract(
    event_store: EventStore, head: int, output: TextIO, numbers: Iterable[int]
) -> None:
    rows: list[EntryRow] = []
    extract_numbers = sorted(_include_corrections(event_store, head, numbers))
    # Consecutive numbers have the same offset from their index. Read each such range at once.
    for _, pairs in groupby(enumerate(extract_numbers), lambda pair: pair[1] - pair[0]):
        consecutive_numbers = [number for _, number in pairs]
        rows += event_store.read_rows(consecutive_numbers[0], consecutive_numbers[-1])
    output.write(format_header(extract=True))
    output.writelines(format_entry_line(row.checksum, row.body) for row in rows)
    output.write(format_footer(len(rows), rows[-1].checksum if rows else ""))


def _include_corrections(event_store: EventStore, head: int, numbers: Iterable[int]) -> set[int]:
    """Return `numbers`, and every correction up to `head` that affects them, even indirectly."""
    included = set(numbers)
    first = min(included, default=head)
    for number, kind, target in event_store.read_corrections(first, head, range(1, head)):
        if target in included:
            included.add(number)
        elif kind == "amended" and target < max(included, default=0):
            revisions = read_entry(event_store, number).revisions or ()
            if any(revision.number in included for revision in revisions):
                included.add(number)
    return included
