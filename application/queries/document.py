"""Reads a story as the blocks of a document, and divides a long one into independent parts."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from decklog.application.queries.recap import RecapReader
from decklog.application.queries.story import StoryReader
from decklog.application.stream import parallel
from decklog.application.stream.effective_stream import EffectiveStream
from decklog.application.stream.summaries import load_history_index
from decklog.exporters.document import Block, DocumentBuilder, ItemFormatter, format_item
from decklog.projections.narrative.sections import SectionItem, split_sections

ALL_SESSIONS = range(1, sys.maxsize)


class DocumentPart(NamedTuple):
    """The game sessions `sessions`, which are within the entries `numbers`."""

    numbers: range
    sessions: range


def split_document(stream: EffectiveStream, first: int) -> list[DocumentPart]:
    """Divide the entries from `first` on at the ends of game sessions, which nothing outlasts.

    One entry can end a session and start the next, so each part repeats the last of the previous.
    """
    end_entries = load_history_index(stream).load("session_end_entries").session_end_entries
    boundaries = [(first, 0)]  # an entry, and the session that it ends
    for session, number in sorted(end_entries.items()):
        if boundaries[-1][0] + parallel.RANGE_SIZE <= number < stream.as_of:
            boundaries.append((number, session))
    boundaries.append((stream.as_of, ALL_SESSIONS[-1]))
    return [
        DocumentPart(range(start, last + 1), range(previous_session + 1, last_session + 1))
        for (start, previous_session), (last, last_session) in pairwise(boundaries)
    ]


def build_document(
    story: StoryReader,
    has_charts: bool,
    observe: Callable[[Iterable[SectionItem]], Iterable[SectionItem]] | None = None,
    format_item: ItemFormatter = format_item,
    sessions: range = ALL_SESSIONS,
) -> Iterator[Block]:
    """Return the blocks of `sessions` in `story`, whose sections first pass through `observe`."""

    def can_read_ahead() -> bool:  # an observer and a chart read the status after each entry
        return not (observe or builder.has_open_chart)

    items: Iterable[SectionItem]
    get_recap, secret_notes = None, {}
    if story.entry_filter.since is not None:  # a partial recap would pass for a whole session's
        items = split_sections(iter(story), can_read_ahead)
    elif story.is_for_players:  # one pass serves both the document and its recaps
        items = reader = RecapReader(story, can_read_ahead)
        get_recap = reader.pop_recap
    else:
        reader = RecapReader(story.fork_for_players())
        items = split_sections(reader.follow_story(story), can_read_ahead)
        get_recap = reader.read_recap
        secret_notes = story.read_late_notes(is_secret=True)
    state = story.repository.get_state(story.head)
    builder = DocumentBuilder(
        is_gm=not story.is_for_players,
        get_recap=get_recap,
        recapped_sessions={
            note.session
            for note in state.retroactive_notes
            if get_recap and note.session < sessions.start and state.has_session(note.session)
        },
        secret_notes=secret_notes,
        get_chase=story.get_chase if has_charts else None,
        format_item=format_item,
    )
    return builder.build_blocks(observe(items) if observe else items, sessions)
