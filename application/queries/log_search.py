"""Searches the GM's log, optionally with the undone entries and the originals of amended ones."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from decklog import events as ev
from decklog.actions.base.action import ACTIONS
from decklog.actions.base.input_validation import to_slug
from decklog.application.queries.entry_range import (
    EntryFilter,
    SessionSelector,
    read_entry_range,
    read_last_items,
    read_selected_decisions,
)
from decklog.application.queries.text_search import StemFilter, contains_text
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import NotFoundError
from decklog.events.serialization.entry import Decision, Entry
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.projections.copying import copy_state
from decklog.projections.folds import evolve
from decklog.projections.narrative.records import EventRecord, NarrativeEntry
from decklog.projections.narrative.vocabulary import find_logged_stem
from decklog.projections.state import State
from decklog.projections.visibility.record_builder import (
    build_gm_entry,
    build_gm_records,
    wrap_gm_records,
)
from decklog.projections.world import World
from decklog.text.formatting import join_words
from decklog.text.matching import normalize_name
lazy from decklog.application.queries.directory import Directory
lazy from decklog.application.queries.subject_filter import SubjectFilter

EntryStanding = Literal["in force", "amended", "struck", "undone", "correction"]

# The state before a decision, the decision, and its standing if it is not effective.
type _Version = tuple[State, Decision, EntryStanding | None]

_MIN_STEM_FILTER_LENGTH = 1000  # entries; fewer are formatted before the vocabulary has loaded


@dataclass(frozen=True)
class LogQuery:
    session: SessionSelector = None
    encounter: int | None = None
    who: str | None = None
    event_type: str | None = None
    text: str | None = None
    corrections: bool = False
    last: int | None = None
    secret: bool = False


@dataclass(frozen=True)
class LogEntry:
    """One result of a search. The field names are the keys of `log --json`."""

    entry: int
    at: str
    session: int
    encounter: int | None
    secret: bool
    command: str | None
    standing: EntryStanding
    lines: tuple[EventRecord, ...]
    events: tuple[ev.Event, ...]
    was: tuple[EventRecord, ...] = ()  # the original records of an amended or struck entry
    follows: bool = False  # it was amended only as a consequence of amending another entry
    world: World | None = None  # the in-game time and location just after the entry


def search_log(
    repository: CampaignRepository, head: int, query: LogQuery, until: int
) -> Iterator[LogEntry]:
    """Return the entries up to `until` that match `query`, with the corrections up to `head`."""
    about = SubjectFilter(Directory(repository, head, is_gm=True), query.who) if query.who else None
    has_type = _build_type_filter(query.event_type) if query.event_type else None
    text = query.text and normalize_name(query.text)

    stream = repository.get_effective_stream(head)
    # The index has only effective entries, and a filter already bounds a scan.
    can_use_index = not (
        query.corrections or query.session is not None or query.encounter is not None
    )

    def read_from(first: int) -> Iterator[LogEntry]:
        numbers = about.find_entries(first) if about else set()
        versions: Iterator[_Version]
        stem_filter = None
        if about and can_use_index:
            versions = _read_selected_versions(repository, head, sorted(numbers))
        else:
            entry_filter = EntryFilter(query.session, query.encounter)
            state, decisions = read_entry_range(repository, head, entry_filter, first)
            if query.corrections:
                versions = _read_with_corrections(repository, head, state, decisions)
            else:
                versions = ((state, decision, None) for decision in decisions if decision.events)
            is_long = can_use_index and until - first >= _MIN_STEM_FILTER_LENGTH
            if text and is_long and (stem := find_logged_stem(text)):
                stem_filter = StemFilter(stem, stream, state)

        def can_match(decision: Decision) -> bool:
            return (
                (not stem_filter or stem_filter.can_match(decision))
                and (not has_type or has_type(decision))
                and (not query.secret or decision.secret)
                and (not about or decision.number in numbers or about.is_in_events(decision.events))
            )

        return build_matches(versions, can_match, stream.get_amendment_targets(first))

    def build_matches(
        versions: Iterator[_Version],
        can_match: Callable[[Decision], bool],
        amendment_targets: set[int],
    ) -> Iterator[LogEntry]:
        for state, decision, standing in versions:
            if decision.number > until:
                return
            if not can_match(decision):
                evolve(state, decision.events)
                continue
            was_session_open = state.is_session_open
            lines = build_gm_records(decision, state)
            original_lines: tuple[EventRecord, ...] = ()
            if query.corrections and not isinstance(decision, Entry):
                before, original, _ = _read_original(repository, decision.number)
                original_lines = build_gm_records(original, before)
            if (
                not text
                or contains_text(lines, text)
                or (original_lines and contains_text(original_lines, text))
            ):
                narrative = wrap_gm_records(lines, decision, state, was_session_open)
                is_target = decision.number in amendment_targets
                yield _build_log_entry(decision, narrative, standing, original_lines, is_target)

    if query.last is None:
        return read_from(1)
    return read_last_items(read_from, repository.get_effective_stream(until), query.last)


def read_log_entry(repository: CampaignRepository, number: int) -> LogEntry:
    """Return the action that is entry `number` as it was first written."""
    before, entry, _ = _read_original(repository, number)
    return _build_log_entry(entry, build_gm_entry(entry, before), None, (), False)


def _read_selected_versions(
    repository: CampaignRepository, head: int, numbers: list[int]
) -> Iterator[_Version]:
    skipped_sessions = repository.get_state(head).skipped_sessions
    for state, decision in read_selected_decisions(repository.get_effective_stream(head), numbers):
        state.skipped_sessions = skipped_sessions  # to number the entries before a gap
        yield state, decision, None


def _build_log_entry(
    decision: Decision,
    narrative: NarrativeEntry,
    standing: EntryStanding | None,
    original_lines: tuple[EventRecord, ...],
    is_amendment_target: bool,
) -> LogEntry:
    if standing is None and isinstance(decision, Entry):
        standing = "in force"
    elif standing is None:
        standing = "amended" if decision.events else "struck"
    return LogEntry(
        entry=decision.number,
        at=decision.at,
        session=narrative.session,
        encounter=narrative.encounter,
        secret=decision.secret,
        command=_get_command(decision),
        standing=standing,
        lines=narrative.lines,
        # The events of any other entry are shared with a cache.
        events=decision.events if standing == "in force" else deepcopy(decision.events),
        was=original_lines,
        follows=standing == "amended" and not is_amendment_target,
        world=narrative.world,
    )


def _read_with_corrections(
    repository: CampaignRepository, head: int, state: State, decisions: Iterator[Decision]
) -> Iterator[_Version]:
    """Yield each of `decisions`, and then the undone entries and corrections that follow it."""
    is_undone_by_number: dict[int, bool] | None = None
    for decision in decisions:
        number = decision.number
        if is_undone_by_number is None:
            is_undone_by_number = repository.get_effective_stream(head).get_skipped_entries(number)
        yield state, decision, None
        while (number := number + 1) in is_undone_by_number:
            standing: EntryStanding = "undone" if is_undone_by_number[number] else "correction"
            yield _read_original(repository, number, standing)


def _read_original(
    repository: CampaignRepository, number: int, standing: EntryStanding | None = None
) -> _Version:
    """Return entry `number` as it was first written."""
    return copy_state(repository.get_state(number - 1)), repository.get_entry(number), standing


def _get_command(decision: Decision) -> str | None:
    return decision.action["type"] if decision.action else None


def _build_type_filter(name: str) -> Callable[[Decision], bool]:
    """Return a test for the event type `name`, or else for a command or a group of commands."""
    slug = to_slug(name)
    if event_class := EVENT_TYPES.get(slug):
        return lambda decision: event_class in map(type, decision.events)
    prefixes = (f"{slug}-", f"{slug.removesuffix('s')}-")
    if commands := {command for command in ACTIONS if f"{to_slug(command)}-".startswith(prefixes)}:
        return lambda decision: _get_command(decision) in commands
    suggestions = get_close_matches(slug, [*EVENT_TYPES, *ACTIONS], cutoff=0.3) or ["rolled"]
    raise NotFoundError(
        f"There is no event type '{name}'.", f"Try {join_words(suggestions, 'or')}."
    )
