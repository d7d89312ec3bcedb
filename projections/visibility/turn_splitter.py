"""Splits an entry's records between turns, so that no entry boundary discloses a hidden turn.

A hidden turn ends one entry and begins another. So the players' entries end wherever one could.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from decklog import events as ev
from decklog.events import Event
from decklog.projections.audience import Audience
from decklog.projections.narrative.records import EventRecord
from decklog.projections.world import World

_BETWEEN_TURNS_TYPES = {ev.TurnBegan, ev.ConditionEnded}
_SPLITTING_TYPES = {*_BETWEEN_TURNS_TYPES, ev.ConditionSuffered}
_CAUSE_TYPES = (ev.CreditEvent, ev.Explained)


def can_split(events: Sequence[Event]) -> bool:
    """Return whether an entry with `events` needs a `TurnSplitter`. Most do not."""
    return not _SPLITTING_TYPES.isdisjoint(map(type, events))


class TurnSplitter:
    """Collects the indexes at which to split the records of one entry with `events`."""

    def __init__(self, audience: Audience, events: Sequence[Event]) -> None:
        self._audience = audience
        self._advances_turn = ev.TurnBegan in map(type, events)
        self._indexes: set[int] = set()
        self._worlds_before_tick: dict[int, World | None] = {}  # by the record count at the tick

    def add_event(self, event: Event, record_count: int) -> None:
        """Note `event`, which is not folded yet, and follows `record_count` records."""
        if type(event) is ev.ClockTicked and self._advances_turn:
            self._worlds_before_tick.setdefault(record_count, self._audience.get_world())
            self._indexes.add(record_count)
        elif self._is_recurring_effect(event) and self._audience.can_see(event.subject_id):
            self._indexes.add(record_count)  # even if `event` is secret: its effect is not

    def _is_recurring_effect(self, event: Event) -> bool:
        """Return whether `event` begins a condition's damage, or an automatic dying check."""
        if type(event) is ev.Rolled:
            return self._advances_turn and event.purpose in ev.DYING_CHECK_PURPOSES
        return type(event) is ev.ConditionSuffered

    def split_records(
        self, records: list[EventRecord]
    ) -> Iterator[tuple[tuple[EventRecord, ...], World | None]]:
        """Yield each group of `records` with its world. Call it once the entry is folded."""
        final_world = self._audience.get_world()
        if len(records) == 1 and not self._indexes:  # the usual case: only the start of a turn
            yield tuple(records), final_world
            return
        indexes = {0, len(records), *self._indexes}
        # A credit or a reason already shows that no turn ended the entry's conditions.
        has_cause = any(isinstance(record.event, _CAUSE_TYPES) for record in records)
        for index, record in enumerate(records if self._advances_turn or not has_cause else ()):
            if type(record.event) in _BETWEEN_TURNS_TYPES:
                indexes |= {index, index + 1}
        for start, end in pairwise(sorted(indexes)):
            worlds = (world for count, world in self._worlds_before_tick.items() if start < count)
            yield tuple(records[start:end]), next(worlds, final_world)
