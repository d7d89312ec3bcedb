"""Who takes part in each encounter, and how the pages announce it."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field

from decklog import events as ev
from decklog.exporters.wiki.subjects import Subject, SubjectRegistry
from decklog.projections.narrative.recap.names import format_names
from decklog.projections.narrative.records import EventRecord, NarrativeEntry
from decklog.projections.narrative.sections import EncounterStart
from decklog.projections.status import Status
from decklog.text.formatting import capitalize_first

_ACTIVITY_TYPES = {
    *(ev.Rolled, ev.PersonAttacked, ev.PersonDamaged, ev.SpellCast, ev.Credited),
    *(ev.EngineFired, ev.PartDamaged),
}
_IMPLIED_TYPES = {ev.Rolled, ev.EncounterBegan, ev.SideJoined}


@dataclass
class _Encounter:
    title: str | None = None  # that of its latest entry
    opening: str = ""
    fight_title: str | None = None
    bystander_names: set[str] = field(default_factory=set)  # of ships that only stand for a side
    participants: set[Subject] = field(default_factory=set)
    is_announced: bool = False


class EncounterTracker:
    """A ship takes part in a fight against creatures if they are aboard, or once she is active."""

    def __init__(self, registry: SubjectRegistry) -> None:
        self.absent_subjects: set[Subject] = set()
        self._registry = registry
        self._current = _Encounter()
        self._paused: dict[str | None, _Encounter] = {}  # by title

    @property
    def opening(self) -> str:
        return self._current.opening

    @property
    def bystander_names(self) -> Set[str]:
        return self._current.bystander_names

    def get_fight_title(self) -> str | None:
        return self._current.fight_title

    def start_encounter(self, marker: EncounterStart, get_status: Callable[[], Status]) -> None:
        entry = marker.entry
        events = (record.event for record in entry.lines)
        if beginning := next((item for item in events if type(item) is ev.EncounterBegan), None):
            self._current = _create_encounter(beginning, entry, get_status)
        else:
            self._current = self._paused.pop(entry.encounter_title, _Encounter())

    def end_encounter(self, *, is_paused: bool) -> None:
        if is_paused:
            self._paused[self._current.title] = self._current
        self._current = _Encounter()

    def pop_opening(self, entry: NarrativeEntry) -> str | None:
        """Return the sentence that announces the encounter of `entry`, only the first time."""
        encounter = self._current
        encounter.title = entry.encounter_title
        if encounter.is_announced:
            return None
        encounter.is_announced = True
        encounter.opening = encounter.opening or f"There is an encounter: {encounter.title}."
        return encounter.opening

    def add_participants(self, entry: NarrativeEntry) -> Iterator[Subject]:
        """Yield those whose first part in the encounter is in `entry`."""
        participants = self._current.participants
        for record in entry.lines:
            for subject in map(self._registry.find, self._list_names(record)):
                if not subject or subject in participants:
                    continue
                # The GM may play an absent character, who then attacks or is damaged.
                if not (type(record.event) in _IMPLIED_TYPES and subject in self.absent_subjects):
                    participants.add(subject)
                    self._current.bystander_names.discard(subject.name)
                    yield subject

    def _list_names(self, record: EventRecord) -> list[str | None]:
        event = record.event
        if type(event) is ev.EncounterBegan:
            bystander_names = self._current.bystander_names
            return [name for side in event.sides for name in side if name not in bystander_names]
        if type(event) is ev.SideJoined:
            return [*event.members]
        return [record.subject_name] if type(event) in _ACTIVITY_TYPES else []


def _create_encounter(
    event: ev.EncounterBegan, entry: NarrativeEntry, get_status: Callable[[], Status]
) -> _Encounter:
    first_side, second_side = event.sides
    if not (first_side and second_side):
        return _Encounter()
    event_types = {type(record.event) for record in entry.lines}
    subject, is_plural = capitalize_first(format_names(first_side)), len(first_side) > 1
    opponents = format_names(second_side)
    for record in entry.lines:
        if type(chase := record.event) is ev.ChaseBegan and chase.pursuer and chase.quarry:
            return _Encounter(opening=f"{chase.pursuer} chases {chase.quarry}.")
    if ev.FightBegan not in event_types:
        return _Encounter(opening=f"{subject} {'meet' if is_plural else 'meets'} {opponents}.")
    status = get_status()
    ships, people, bystander_names = status["ships"], status["people"], set()
    is_party_side = all(name in ships and ships[name]["party"] for name in first_side)
    if is_party_side and ships.keys().isdisjoint(second_side):
        boarded_names = {people[name]["ship"] for name in second_side if name in people}
        subject, is_plural, bystander_names = "The party", False, {*first_side} - boarded_names
    return _Encounter(
        opening=f"{subject} {'fight' if is_plural else 'fights'} {opponents}.",
        fight_title=f"{subject} against {opponents}",
        bystander_names=bystander_names,
    )
