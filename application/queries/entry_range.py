"""Reads a range of the effective stream: a game session, an encounter or the last entries."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import batched, chain, islice
from typing import Literal, NamedTuple

from decklog import events as ev
from decklog.application.stream.effective_stream import EffectiveStream
from decklog.application.stream.repository import CampaignRepository
from decklog.application.stream.summaries import find_session_boundary, find_start_entry
from decklog.errors.exceptions import InvalidInputError, NotFoundError
from decklog.errors.message import cite_command
from decklog.events.serialization.entry import Decision
from decklog.projections.folds import evolve
from decklog.projections.state import State
lazy from decklog.projections.narrative.sections import BATCH_SIZE

_EXTRA_ENTRY_COUNT = 16  # read beyond the requested count, because some entries yield no item
_MAX_REPLAYED_GAP = 100  # entries; across a longer gap, it is quicker to start from a snapshot

SessionSelector = int | Literal["last"] | None


class EntryFilter(NamedTuple):
    """Selects the entries that match every field that is not None."""

    session: SessionSelector = None
    encounter: int | None = None
    since: int | None = None  # the number of the last entry to exclude

    @property
    def is_unrestricted(self) -> bool:
        return self == EntryFilter()

    def resolve_session(self, state: State) -> int | None:
        """Return the number of `session`. "last" is the latest that has started in `state`."""
        if self.session != "last":
            return self.session
        if not state.session:
            raise NotFoundError(
                "There is no game session yet.",
                t"Start one with {cite_command('session start', 'TITLE')}.",
            )
        return state.session.number


def _get_current_session_number(state: State) -> int:
    """Return the game session that an entry appended to `state` would belong to."""
    return (
        state.session.number
        if state.session and state.is_session_open
        else state.next_session_number
    )


def read_entry_range(
    repository: CampaignRepository,
    head: int,
    entry_filter: EntryFilter,
    first: int = 1,
    read_decisions: Callable[[int], Iterator[Decision]] | None = None,
) -> tuple[State, Iterator[Decision]]:
    """Return the state before the first matching decision from entry `first` on, and the decisions.

    The caller must fold each decision into that state before it takes the next. The iterator folds
    those that it skips. Entries between two game sessions belong to the later one, so that the
    preparations for it never appear in the earlier. `read_decisions` replaces the stream's method.
    """
    head_state = repository.get_state(head)
    session, encounter = entry_filter.resolve_session(head_state), entry_filter.encounter
    if entry_filter.since:
        first = max(first, repository.resolve_entry_number(entry_filter.since) + 1)
    _require_in_range("session", session, _get_current_session_number(head_state))
    for first_skipped, last_skipped in head_state.skipped_sessions:
        if session and first_skipped <= session <= last_skipped:
            raise NotFoundError(
                f"There is no session {session} in this log.",
                t"The next that it has is {last_skipped + 1}; see {cite_command('session list')}.",
            )
    _require_in_range("encounter", encounter, head_state.encounter_count)
    stream = repository.get_effective_stream(head)
    if session and (previous_session := head_state.find_previous_session(session)):
        first = max(first, find_session_boundary(stream, previous_session, session))
    if encounter:
        first = max(first, find_start_entry(stream, "encounter", encounter))
    state = stream.replay_to(first - 1).state
    state.skipped_sessions = head_state.skipped_sessions  # to number the entries before a gap
    decisions = (read_decisions or stream.read_decisions)(first)
    if not (session or encounter):  # otherwise, the range can end before a batch does
        return state, chain.from_iterable(batched(decisions, BATCH_SIZE, strict=False))
    matches = _filter_decisions(decisions, state, session, encounter)
    # Advance to the first match now, so that `state` is the one just before it.
    return state, chain(list(islice(matches, 1)), matches)


def read_selected_decisions(
    stream: EffectiveStream, numbers: Sequence[int]
) -> Iterator[tuple[State, Decision]]:
    """Yield each of the ascending effective entries `numbers`, with the state just before it.

    The caller must fold each decision into that state before it takes the next.
    """
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or number - runs[-1][-1] > _MAX_REPLAYED_GAP:
            runs.append([])
        runs[-1].append(number)
    for run in runs:
        state, selected_numbers = stream.replay_to(run[0] - 1).state, set(run)
        for decision in stream.read_decisions(run[0], run[-1]):
            if decision.number in selected_numbers:
                yield state, decision
            else:
                evolve(state, decision.events)


def _require_in_range(noun: str, number: int | None, count: int) -> None:
    if number is None or 1 <= number <= count:
        return
    problem = f"There is no {noun} {number}."
    if not count:
        raise NotFoundError(problem, "There is none yet.")
    raise NotFoundError(problem, t"They run from 1 to {count}; see {cite_command('history')}.")


def _filter_decisions(
    decisions: Iterator[Decision], state: State, session: int | None, encounter: int | None
) -> Iterator[Decision]:
    for decision in decisions:
        decision_session, decision_encounter = _locate_decision(decision, state)
        if session and decision_session > session:
            return
        if session in (None, decision_session) and encounter in (None, decision_encounter):
            yield decision
        else:
            evolve(state, decision.events)
        has_begun = encounter is not None and state.encounter_count >= encounter
        if has_begun and all(other.number != encounter for other in state.unfinished_encounters):
            return


def _locate_decision(decision: Decision, before: State) -> tuple[int, int | None]:
    """Return the session and encounter numbers of `decision`, without folding it."""
    session = _get_current_session_number(before)
    encounters = before.unfinished_encounters
    encounter = next((item.number for item in encounters if item.id == decision.encounter), None)
    if not decision.events and before.active_encounter:  # a struck entry keeps its position
        encounter = before.active_encounter.number
    for event in decision.events[:2]:  # the first may end the previous session or encounter
        if isinstance(event, ev.SessionStarted):
            session = event.number
        elif isinstance(event, ev.EncounterBegan):
            encounter = event.number
    return session, encounter


def read_last_items[Item](
    read_from: Callable[[int], Iterator[Item]], stream: EffectiveStream, count: int
) -> Iterator[Item]:
    """Return the last `count` items of `read_from(entry_number)`, starting earlier as needed."""
    if count < 1:
        raise InvalidInputError(f"Cannot show the last {count} entries.", "Give 1 or more.")
    count = min(count, sys.maxsize)
    entry_count = count + _EXTRA_ENTRY_COUNT
    while True:
        first = stream.find_tail_start(entry_count)
        items = deque(read_from(first), maxlen=count)
        if len(items) == count or first == 1:
            return iter(items)
        entry_count *= 4
