"""The text of each page by section, as a script: a page opened from a file cannot fetch JSON."""

import json
from collections.abc import Iterator, Mapping
from typing import IO, TypedDict

from decklog.exporters.site.markup import get_page_url
from decklog.exporters.wiki.pages import (
    Block,
    Heading,
    Line,
    Page,
    Paragraph,
    Recap,
    Table,
    Timeline,
    get_plain_text,
)
from decklog.text.formatting import escape_control_characters

_LOWEST_HEADING_LEVEL = 3  # a lower one, like `Round 2`, does not identify a search result


class SearchSection(TypedDict):
    anchor: str
    heading: str
    lines: list[str]


class SearchEntry(TypedDict):
    url: str
    kind: str
    title: str
    sections: list[SearchSection]


def _build_entry(page: Page, anchors: Mapping[int, str]) -> SearchEntry:
    facts = (f"{fact.label}: {get_plain_text(fact.value)}" for fact in page.facts)
    lines = [_normalize_text(text) for text in (page.summary, *page.aliases, *facts) if text]
    sections = [SearchSection(anchor="", heading="", lines=lines)]
    for index, block in enumerate(page.blocks):
        if isinstance(block, Heading) and block.level <= _LOWEST_HEADING_LEVEL:
            heading = _normalize_text(block.text)
            sections.append(SearchSection(anchor=anchors[index], heading=heading, lines=[]))
        sections[-1]["lines"] += map(_normalize_text, _iterate_lines(block))
    reference = page.reference
    return SearchEntry(
        url=get_page_url(reference),
        kind=reference.kind,
        title=_normalize_text(reference.title),
        sections=sections,
    )


class SearchIndexWriter:
    """Writes the script to `spool`. A line for each page keeps its diffs small."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._prefix = spool, "globalThis.searchIndex = [\n"

    def add_page(self, page: Page, anchors: Mapping[int, str]) -> None:
        line = json.dumps(_build_entry(page, anchors), ensure_ascii=False, separators=(",", ":"))
        for character in "<>&":
            line = line.replace(character, f"\\u{ord(character):04x}")
        self._spool.write(f"{self._prefix}{line}".encode())
        self._prefix = ",\n"

    def finish(self) -> bytes:
        """Return the script, which needs at least one page."""
        self._spool.write(b"\n];\n")
        self._spool.seek(0)
        return self._spool.read()


def _iterate_lines(block: Block | Line) -> Iterator[str]:
    match block:
        case Line():
            yield get_plain_text(block.text)
        case Table():
            yield from (" · ".join(filter(None, map(get_plain_text, row))) for row in block.rows)
        case Timeline(items):
            for _, date, location, events in items:
                yield get_plain_text((date or "", " ", location or ""))
                yield from (get_plain_text(event.text) for event in events)
        case Paragraph(lines=lines) | Recap(paragraphs=lines):
            for line in lines:
                yield from _iterate_lines(line)


def _normalize_text(text: str) -> str:
    return escape_control_characters(" ".join(text.split()))
