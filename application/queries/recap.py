"""Reads recaps, which are built from the players' story even for the GM."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from decklog.application.queries.entry_range import EntryFilter
from decklog.application.queries.story import StoryReader
from decklog.application.stream.repository import CampaignRepository
from decklog.exporters.chat_messages import split_into_messages
from decklog.projections.narrative.recap.builder import RecapBuilder
from decklog.projections.narrative.recap.structure import SessionRecap
from decklog.projections.narrative.records import NarrativeEntry
from decklog.projections.narrative.sections import SectionItem, split_sections
from decklog.rules.ledger.coins import get_coins


@dataclass(frozen=True)
class Recap:
    session: int | None  # None in a campaign that has had no game session
    messages: list[str]  # plain text, each short enough for a chat
    content: SessionRecap  # the same as data


class RecapReader:
    """Iterates over the sections of the players' `story`, and builds a recap of each session."""

    def __init__(
        self, story: StoryReader, can_read_ahead: Callable[[], bool] = lambda: True
    ) -> None:
        assert story.is_for_players
        self._builder = RecapBuilder(
            story.get_status,
            get_coins(story.repository.get_state(story.head)),
            story.read_late_notes(is_secret=False),
            story.read_late_settlements,
        )
        self._story = story
        self._items = self._add_to_builder(split_sections(iter(story), can_read_ahead))

    def __iter__(self) -> Iterator[SectionItem]:
        return self._items

    def follow_story(self, leader: StoryReader) -> Iterator[NarrativeEntry]:
        """Yield the entries of `leader`, and advance the iteration to each of them."""
        for entry in leader:
            while self._story.entry_number < leader.entry_number and next(self._items, None):
                pass
            yield entry

    def pop_recap(self, session: int) -> SessionRecap:
        """Return the recap of `session`, once, if iteration has passed its end."""
        return self._builder.pop_recap(session)

    def read_recap(self, session: int) -> SessionRecap:
        """Advance the iteration to the end of `session`, and return its recap."""
        while not self._builder.has_passed(session) and next(self._items, None) is not None:
            pass
        return self.pop_recap(session)

    def _add_to_builder(self, items: Iterator[SectionItem]) -> Iterator[SectionItem]:
        for item in items:
            self._builder.add_item(item)
            yield item


def build_recap(
    campaign_name: str, repository: CampaignRepository, head: int, entry_filter: EntryFilter
) -> Recap:
    """Return the recap of the filter's session, by default the latest non-empty one."""
    state = repository.get_state(head)
    number = entry_filter.resolve_session(state)
    if state.session and entry_filter.is_unrestricted:
        number = state.session.number
    reader = RecapReader(StoryReader(repository, head, True, EntryFilter(number)))
    recap = reader.read_recap(number or 1)
    # Just after a session starts, the GM wants the recap of the previous one.
    previous_number = number and state.find_previous_session(number)
    if recap.is_empty and previous_number and not isinstance(entry_filter.session, int):
        return build_recap(campaign_name, repository, head, EntryFilter(previous_number))
    if not number:
        recap = replace(recap, heading=campaign_name)
    return Recap(number, split_into_messages(recap), recap)
