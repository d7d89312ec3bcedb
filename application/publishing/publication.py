"""Renders every file of a campaign's vault or site."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from decklog.application.queries.wiki import read_wiki
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.exporters.obsidian import render_obsidian
from decklog.exporters.site.pages import render_site
from decklog.exporters.wiki.pages import Page, PageReference, Wiki
from decklog.files.manifest import Owner
from decklog.files.spooled_files import SpooledFiles
from decklog.rules.guidance.secret_mentions import Name
from decklog.text.formatting import join_words

_RENDERERS: dict[str, Callable[[Wiki], Iterator[tuple[str, bytes]]]] = {
    "obsidian": render_obsidian,
    "site": render_site,
}
# A vault's page has its audience in the front matter, and a site's page in a `meta` element.
_AUDIENCE_PATTERN = re.compile(r'(?:^audience: "?|"decklog-audience" content=")(gm|players)', re.M)


class Publication(NamedTuple):
    owner: Owner
    files: Mapping[str, bytes]  # by relative path
    withheld_count: int
    contents: Sequence[PageReference]
    names: list[Name]  # the present and former names of those who have a page


def render_publication(
    repository: CampaignRepository, head: int, format: str, *, is_gm: bool
) -> Publication:
    """Render the log as of entry `head` in `format`."""
    if format not in _RENDERERS:
        expected = join_words(_RENDERERS, "or")
        raise InvalidInputError(t"Invalid {cite_option('format')} '{format}': expected {expected}.")
    # Entry 1's checksum survives a rename, a backup and an import, and depends on no secret.
    [first_row] = repository.event_store.read_rows(1, 1)
    owner = Owner(first_row.checksum, format, "gm" if is_gm else "players")
    names: list[Name] = []

    def collect_names(pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            kind, title, _ = page.reference
            if kind == "ship" or kind == "person":
                names.extend((kind, name) for name in (title, *page.aliases))
            yield page

    with read_wiki(repository.name, repository, head, is_gm=is_gm) as wiki:
        files = SpooledFiles(_RENDERERS[format](replace(wiki, pages=collect_names(wiki.pages))))
    return Publication(owner, files, wiki.withheld_count, wiki.contents, names)


def find_page_audience(text: str) -> str | None:
    """Return the audience of the published page `text`, or None if it is no such page."""
    match = _AUDIENCE_PATTERN.search(text)
    return match[1] if match else None
