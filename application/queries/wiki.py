"""Reads the whole story as the pages of a wiki, for one audience."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from decklog.application.queries.document import build_document
from decklog.application.queries.story import StoryReader
from decklog.application.stream.repository import CampaignRepository
from decklog.exporters.wiki.builder import build_pages
from decklog.exporters.wiki.collector import StoryCollector
from decklog.exporters.wiki.pages import Wiki
from decklog.exporters.wiki.wording import format_item


@contextmanager
def read_wiki(
    campaign_name: str, repository: CampaignRepository, head: int, *, is_gm: bool
) -> Iterator[Wiki]:
    """Yield the wiki as of entry `head`. Its pages can be read only inside the `with` block."""
    story = StoryReader(repository, head, is_for_players=not is_gm, tracks_identities=True)
    collector = StoryCollector(story.get_status, story.find_identity)
    blocks = build_document(
        story, has_charts=True, observe=collector.observe_items, format_item=format_item
    )
    with TemporaryFile() as spool:
        contents, pages = build_pages(blocks, collector, spool)
        yield Wiki(campaign_name, is_gm, contents, pages, len(story.withheld_numbers))
