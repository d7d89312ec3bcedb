"""Builds each game session's recap from the sections of the players' story."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from decklog.projections.narrative.recap.draft import SessionDraft
from decklog.projections.narrative.recap.structure import SessionRecap
from decklog.projections.narrative.recap.transactions import CoinTable
from decklog.projections.narrative.records import NarrativeEntry
from decklog.projections.narrative.sections import (
    EncounterEnd,
    EncounterStart,
    PhaseStart,
    SectionItem,
    Segment,
    SessionEnd,
    SessionStart,
)
from decklog.projections.status import Status


class RecapBuilder:
    """Consumes the players' `split_sections` stream, and keeps each finished recap until popped.

    `get_status` returns the players' status after the latest entry that was read. `late_notes` has
    the public notes that were written about a session afterwards, by its number. Entries between
    two sessions are part of the next one's recap.
    """

    def __init__(
        self,
        get_status: Callable[[], Status],
        coins: CoinTable,
        late_notes: Mapping[int, Sequence[str]],
        read_late_settlements: Callable[[int], Iterable[NarrativeEntry]],
    ) -> None:
        self._get_status, self._coins = get_status, coins
        self._late_notes = late_notes
        self._read_late_settlements = read_late_settlements
        self._finished: dict[int, SessionRecap] = {}
        self._session_number = 0
        self._draft = SessionDraft(get_status, coins)

    def add_item(self, item: SectionItem) -> None:
        if type(item) is Segment:  # nearly always, and a pattern is slow to match
            self._draft.add_segment(item)
            return
        match item:
            case PhaseStart():
                self._draft.start_phase(item)
            case EncounterStart() if item.is_recorded or not self._draft.is_in_encounter:
                self._draft.start_encounter(item)
            case EncounterEnd.ENDED | EncounterEnd.PAUSED:
                self._draft.end_encounter()
            case SessionStart():
                self._session_number = item.entry.session
                self._draft.start_session(item.entry)
            case SessionEnd(session=number) if item.is_recorded or item.is_end_of_story:
                self._finished[number] = self._draft.finish(
                    number, self._late_notes.get(number, ()), self._read_late_settlements(number)
                )
                self._draft = SessionDraft(self._get_status, self._coins)

    def has_passed(self, session_number: int) -> bool:
        """Return whether no further item can change the recap of `session_number`."""
        return session_number in self._finished or session_number < self._session_number

    def pop_recap(self, session_number: int) -> SessionRecap:
        """Remove and return the recap of `session_number`, which is empty unless it is finished."""
        empty_recap = SessionRecap(session_number, f"Session {session_number}")
        return self._finished.pop(session_number, empty_recap)
