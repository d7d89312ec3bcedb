"""Exports a range of the log, for one audience and in one format."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain
from typing import NamedTuple, TextIO

from decklog.application.maintenance.archive import write_archive
from decklog.application.maintenance.batch_replay import pause_garbage_collection
from decklog.application.queries.document import ALL_SESSIONS, build_document, split_document
from decklog.application.queries.entry_range import EntryFilter, read_entry_range
from decklog.application.queries.exposed_names import find_exposures
from decklog.application.queries.story import StoryReader
from decklog.application.stream.parallel import map_ranges, split_into_ranges
from decklog.application.stream.repository import CampaignRepository, ProgressCallback
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.exporters.csv import render_csv, render_csv_rows
from decklog.exporters.document import Block, DocumentMetadata, format_encounter_title
from decklog.exporters.markdown import render_markdown, render_markdown_block
from decklog.exporters.plain_text import render_text, render_text_block
from decklog.projections.folds import evolve
from decklog.projections.narrative.sections import BATCH_SIZE
from decklog.rules.guidance.secret_mentions import list_unknown_names
from decklog.text.formatting import format_count, join_words
lazy from decklog.exporters.html import render_html, render_html_block

EXPORT_FORMATS = ("md", "html", "txt", "csv", "jsonl")


@dataclass(frozen=True)
class ExportResult:
    """What the GM should know about an export. None of it is in the export itself."""

    format: str
    holds_secrets: bool
    withheld: int  # the number of entries from which a secret was omitted
    notice: str
    warnings: tuple[str, ...] = ()  # what an archive lacks because the log is corrupt


class _ExportRequest(NamedTuple):
    head: int
    format: str
    entry_filter: EntryFilter
    is_gm: bool

    def create_reader(
        self, repository: CampaignRepository, numbers: range | None = None
    ) -> StoryReader:
        return StoryReader(
            repository,
            self.head,
            not self.is_gm,
            self.entry_filter,
            include_bookkeeping=self.format == "csv",
            numbers=numbers,
        )


class _RenderedRange(NamedTuple):
    text: str
    withheld_numbers: list[int]
    read_numbers: range  # from the first entry that the players' reader read to the last


def export_campaign(
    campaign_name: str,
    repository: CampaignRepository,
    head: int,
    output: TextIO,
    format: str,
    entry_filter: EntryFilter,
    is_gm: bool,
    progress: ProgressCallback | None,
) -> ExportResult:
    """Write the matching entries to `output`. The format `jsonl` always includes secrets."""
    if format not in EXPORT_FORMATS:
        expected = join_words(EXPORT_FORMATS, "or")
        raise InvalidInputError(t"Invalid {cite_option('format')} '{format}': expected {expected}.")
    if format == "jsonl":
        return _export_archive(repository, head, output, entry_filter, progress)
    request = _ExportRequest(head, format, entry_filter, is_gm)
    sessions_by_range = _split_export(request, repository)
    render_range = partial(_render_range, request, sessions_by_range)
    results = map_ranges(repository, render_range, list(sessions_by_range))
    first_result = next(results)  # an invalid filter raises before anything is written
    withheld_numbers: set[int] = set()
    read_ranges = []

    def iterate_texts() -> Iterator[str]:
        for numbers, result in zip(sessions_by_range, chain([first_result], results), strict=True):
            withheld_numbers.update(result.withheld_numbers)
            read_ranges.append(result.read_numbers)
            yield result.text
            if progress and entry_filter.is_unrestricted:
                progress(numbers[-1], head)

    for text in _render_file(campaign_name, request, repository, iterate_texts()):
        output.write(text)
    notice = _format_notice(request, repository, len(withheld_numbers), read_ranges)
    return ExportResult(format, is_gm, len(withheld_numbers), notice)


def _split_export(request: _ExportRequest, repository: CampaignRepository) -> dict[range, range]:
    """Return ranges of entries that can be rendered separately, each with its game sessions."""
    session, encounter, since = request.entry_filter
    first, head = max(since or 0, 0) + 1, request.head
    if session is not None or encounter is not None or first > head:
        return {range(1, head + 1): ALL_SESSIONS}
    if request.format == "csv":
        return dict.fromkeys(split_into_ranges(first, head), ALL_SESSIONS)
    return dict(split_document(repository.get_effective_stream(head), first))


@pause_garbage_collection()
def _render_range(
    request: _ExportRequest,
    sessions_by_range: Mapping[range, range],
    repository: CampaignRepository,
    numbers: range,
) -> _RenderedRange:
    story, format = request.create_reader(repository, numbers), request.format
    if format == "csv":
        render_rows = partial(render_csv_rows, is_gm=request.is_gm, has_world=_has_world(story))
        text = "".join(map(render_rows, batched(story, BATCH_SIZE, strict=False)))
    else:
        blocks = build_document(story, format == "html", sessions=sessions_by_range[numbers])
        text = "".join(map(_get_block_renderer(format), blocks))
    read_numbers = range(story.first_entry_number, story.entry_number + 1)
    return _RenderedRange(text, story.withheld_numbers, read_numbers)


def _get_block_renderer(format: str) -> Callable[[Block], str]:
    if format == "html":
        return render_html_block
    return render_markdown_block if format == "md" else render_text_block


def _render_file(
    campaign_name: str, request: _ExportRequest, repository: CampaignRepository, body: Iterable[str]
) -> Iterator[str]:
    story, format = request.create_reader(repository), request.format
    if format == "csv":
        return render_csv(body, is_gm=request.is_gm, has_world=_has_world(story))
    metadata = _read_metadata(campaign_name, story)
    if format == "html":
        return render_html(metadata, body)
    return (render_markdown if format == "md" else render_text)(metadata, body)


def _has_world(story: StoryReader) -> bool:
    state = story.repository.get_state(story.head)
    return bool(state.clock or state.location)


def _read_metadata(campaign_name: str, story: StoryReader) -> DocumentMetadata:
    """Return the metadata, with the title of the selected session or encounter, if any."""
    metadata = DocumentMetadata(campaign_name, campaign_name, is_gm=not story.is_for_players)
    session, encounter = story.entry_filter.session, story.entry_filter.encounter
    if not (session or encounter):
        return metadata
    for entry in story:
        if encounter and entry.encounter_title:
            return metadata._replace(
                title=format_encounter_title(entry), session=entry.session_info
            )
        if not encounter and entry.session_info:
            return metadata._replace(title=entry.session_info.heading, session=entry.session_info)
    return metadata


def format_secrecy_notice(
    is_gm: bool,
    withheld_count: int,
    exposures: Collection[str],
    safe_verdict: str = "Safe for players.",
) -> str:
    """Return who may read an export. `exposures` are the secret names in its public text."""
    if is_gm:
        return "This is the GM's copy: it holds every secret."
    omitted = "the other side's numbers"
    if withheld_count:
        entries = format_count(withheld_count, "entry", "entries")
        omitted = f"what is secret or hidden in {entries}, and {omitted}"
    verdict = safe_verdict
    if exposures:
        verdict = f"Check it before you share it: public text names {join_words(exposures)}."
    return f"{verdict} Left out: {omitted}; --gm adds them."


def _format_notice(
    request: _ExportRequest,
    repository: CampaignRepository,
    withheld_count: int,
    read_ranges: Collection[range],
) -> str:
    head, _, entry_filter, is_gm = request
    exposed_names = []
    if not is_gm:
        exposures = find_exposures(repository, head, list_unknown_names(repository.get_state(head)))
        exposed_names = [
            name
            for name, numbers in exposures.items()
            if any(number in read_range for number in numbers for read_range in read_ranges)
        ]
    notice = format_secrecy_notice(is_gm, withheld_count, exposed_names)
    since = entry_filter.since
    if since:
        notice += _format_omitted_corrections(repository, since, head)
    if since is not None and entry_filter == EntryFilter(since=since):
        notice += f" Next time, use --since {head}."
    return notice


def _format_omitted_corrections(repository: CampaignRepository, since: int, head: int) -> str:
    """Name the entries up to `since` that were corrected after it, so the GM can repost them."""
    corrections = repository.event_store.read_corrections(since + 1, head, range(1, since + 1))
    if not (targets := sorted({correction.target for correction in corrections})):
        return ""
    noun = "entries" if len(targets) > 1 else "entry"
    return f" Not included: corrections to {noun} {join_words(map(str, targets))}."


def _export_archive(
    repository: CampaignRepository,
    head: int,
    output: TextIO,
    entry_filter: EntryFilter,
    progress: ProgressCallback | None,
) -> ExportResult:
    if entry_filter.is_unrestricted:
        warnings = write_archive(repository, head, output, progress)
        notice = "This is the complete archive, secrets and corrections included: not for players."
    else:
        numbers = _read_entry_numbers(repository, head, entry_filter)
        warnings = write_archive(repository, head, output, progress, only=numbers)
        notice = "This is an extract, secrets included. Only a whole archive can be imported."
    if warnings:
        notice = "This is all that could be read of the log, secrets included."
    return ExportResult("jsonl", True, 0, notice, tuple(warnings))


def _read_entry_numbers(
    repository: CampaignRepository, head: int, entry_filter: EntryFilter
) -> list[int]:
    state, decisions = read_entry_range(repository, head, entry_filter)
    numbers = []
    for decision in decisions:
        evolve(state, decision.events)
        numbers.append(decision.number)
    return numbers
