"""Reads a range of the log as narrative entries, for the GM or redacted for the players."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import tee

from decklog import events as ev
from decklog.application.queries.entry_range import (
    EntryFilter,
    read_entry_range,
    read_last_items,
    read_selected_decisions,
)
from decklog.application.stream.effective_stream import EffectiveStream, read_entry
from decklog.application.stream.repository import CampaignRepository
from decklog.events.serialization.entry import Decision, Entry
from decklog.projections.audience import Audience
from decklog.projections.narrative.records import NarrativeEntry
from decklog.projections.state import State
from decklog.projections.status import ChaseStatus, Status
from decklog.projections.status_builder import build_chase_status, build_status
from decklog.projections.visibility.record_builder import build_gm_entry
from decklog.projections.visibility.redaction import PlayerRedactor
lazy from decklog.application.stream.summaries import load_history_index
lazy from decklog.projections.history.index_keys import LATE_SETTLEMENT_KEY
lazy from decklog.projections.narrative.identity import Identity
lazy from decklog.projections.visibility.identity_resolver import IdentityResolver


@dataclass(eq=False)
class StoryReader:
    """Iterates over narrative entries. The state into which it folds them is private."""

    repository: CampaignRepository = field(repr=False)
    head: int
    is_for_players: bool = False
    entry_filter: EntryFilter = field(default_factory=EntryFilter)
    last: int | None = None
    include_bookkeeping: bool = False  # see `build_gm_entry`
    tracks_identities: bool = False  # needed by `find_identity`
    numbers: range | None = None  # the only entries to read
    # Updated during iteration.
    withheld_numbers: list[int] = field(default_factory=list, init=False)  # see `PlayerRedactor`
    first_entry_number: int = field(default=0, init=False)  # set only for the players
    entry_number: int = field(default=0, init=False)
    _audience: Audience = field(init=False, repr=False)
    _identities: IdentityResolver = field(init=False, repr=False)
    _shared_decisions: list[Iterator[Decision]] | None = field(default=None, init=False, repr=False)

    def __iter__(self) -> Iterator[NarrativeEntry]:
        """Start reading. An unknown session or encounter raises here, and not on `next`."""
        if self.last is None:
            return self._read_from(self.numbers.start if self.numbers else 1)
        stream = self.repository.get_effective_stream(self.head)
        return read_last_items(self._read_from, stream, self.last)

    def fork_for_players(self) -> StoryReader:
        """Return the players' reader of the same entries, which are then decoded only once.

        Iterate over each of the two once. The entries that only one has read stay in memory.
        """
        fork = replace(self, is_for_players=True, tracks_identities=False)
        fork._shared_decisions = self._shared_decisions = []
        return fork

    def get_chase(self) -> ChaseStatus | None:
        """Return the audience's status of the chase, after the latest entry that was read."""
        return build_chase_status(self._audience)

    def get_status(self) -> Status:
        """Return the audience's status, after the latest entry that was read."""
        return build_status(self._audience)

    def find_identity(self, name: str) -> Identity | None:
        """Return whom `name` denotes in the records of the latest entry that was read."""
        return self._identities.find_identity(name)

    def read_late_notes(self, *, is_secret: bool) -> dict[int, list[str]]:
        """Return the secret or the public notes written after their session, by its number."""
        notes: dict[int, list[str]] = {}
        if self.entry_filter.encounter is None:
            for note in self.repository.get_state(self.head).retroactive_notes:
                if note.hidden == is_secret:
                    notes.setdefault(note.session, []).append(note.text)
        return notes

    def read_late_settlements(self, session: int) -> Iterator[NarrativeEntry]:
        """Yield the players' version of each entry that settled `session` after its end."""
        stream = self.repository.get_effective_stream(self.head)
        state = self.repository.get_state(self.head)
        is_open = state.is_session_open and state.session and state.session.number == session
        if is_open or self.entry_filter.encounter is not None:
            return
        numbers = sorted(self._late_entry_numbers.get(session, ()))
        for before, decision in read_selected_decisions(stream, numbers):
            redactor = PlayerRedactor(before, state.retroactively_hidden_ids)
            yield from redactor.redact_entry(hide_amendment(decision, stream))

    @cached_property
    def _late_entry_numbers(self) -> dict[int, set[int]]:
        """The entries that settle each earlier game session, by its number."""
        index = load_history_index(self.repository.get_effective_stream(self.head))
        numbers: dict[int, set[int]] = {}
        for change in index.iterate_records("tally_changes", LATE_SETTLEMENT_KEY):
            numbers.setdefault(change.session, set()).add(change.entry)
        return numbers

    def _read_from(self, first: int) -> Iterator[NarrativeEntry]:
        state, decisions = read_entry_range(
            self.repository, self.head, self.entry_filter, first, self._read_decisions
        )
        if self.tracks_identities:
            decisions = self._track_identities(decisions)
        if not self.is_for_players:
            self._audience = Audience(state, is_gm=True)
            return self._build_gm_entries(decisions, state)
        hidden_ids = self.repository.get_state(self.head).retroactively_hidden_ids
        redactor = PlayerRedactor(state, hidden_ids)
        self._audience, self.withheld_numbers = redactor.audience, redactor.withheld_numbers
        return self._redact_entries(
            decisions, redactor, self.repository.get_effective_stream(self.head)
        )

    def _read_decisions(self, first: int) -> Iterator[Decision]:
        if self._shared_decisions:
            return self._shared_decisions.pop()
        last = self.numbers[-1] if self.numbers else None
        decisions = self.repository.get_effective_stream(self.head).read_decisions(first, last)
        if self._shared_decisions is not None:
            decisions, forked_decisions = tee(decisions)
            self._shared_decisions.append(forked_decisions)
        return decisions

    def _track_identities(self, decisions: Iterator[Decision]) -> Iterator[Decision]:
        self._identities = IdentityResolver(self._audience)
        for decision in decisions:
            self._identities.begin_entry(decision.events)
            yield decision

    def _build_gm_entries(
        self, decisions: Iterator[Decision], state: State
    ) -> Iterator[NarrativeEntry]:
        for decision in decisions:
            entry = build_gm_entry(decision, state, self.include_bookkeeping)
            self.entry_number = decision.number
            if entry.lines:
                yield entry

    def _redact_entries(
        self, decisions: Iterator[Decision], redactor: PlayerRedactor, stream: EffectiveStream
    ) -> Iterator[NarrativeEntry]:
        for decision in decisions:
            entries = redactor.redact_entry(hide_amendment(decision, stream))
            self.entry_number = decision.number
            self.first_entry_number = self.first_entry_number or self.entry_number
            yield from entries


def hide_amendment(decision: Decision, stream: EffectiveStream) -> Decision:
    """Return `decision` without the data from which the players could infer an amendment.

    Only the original reason is kept. After `--keep-outcome`, the rolls are those that decided it.
    """
    if isinstance(decision, Entry):  # it was never amended
        return decision
    events = decision.events
    if decision.outcome_stands:
        versions = stream.read_versions(decision.number)
        original = next(version for version in versions if not version.outcome_stands)
        original_rolls = (event for event in original.events if isinstance(event, ev.Rolled))
        events = tuple(
            next(original_rolls).model_copy(update={"veiled": event.veiled})
            if isinstance(event, ev.Rolled)
            else event
            for event in events
        )
    if any(isinstance(event, ev.Explained) for event in events):
        original_events: tuple[ev.Event, ...] = ()
        if not decision.reason_withheld:
            original_events = read_entry(stream.event_store, decision.number).events
        events = tuple(
            event
            for event in events
            if not isinstance(event, ev.Explained) or event in original_events
        )
    return decision.model_copy(update={"events": events})


@dataclass(frozen=True)
class Story:
    """The public view of a `StoryReader`: its entries, without access to the repository."""

    _reader: StoryReader

    def __iter__(self) -> Iterator[NarrativeEntry]:
        return iter(self._reader)

    @property
    def withheld(self) -> int:
        """The number of entries read so far from which a secret was omitted."""
        return len(self._reader.withheld_numbers)
