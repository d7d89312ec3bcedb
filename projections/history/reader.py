"""Resolves the entry numbers and ids in summaries to game sessions, dates, locations and names."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from decklog.errors.exceptions import InvalidInputError
from decklog.events import Id
from decklog.projections.history.index import CATALOG_FIELDS, SESSION_FIELDS, HistoryIndex
from decklog.projections.history.records import DayChange, LocationChange, NameChange
from decklog.projections.history.summary import HistorySummary


class ChangeLookup[Change: (DayChange, LocationChange)]:
    """Finds the change in effect at an entry, and reads `changes`, latest first, only that far."""

    def __init__(self, changes: Iterator[Change]) -> None:
        self._unread: Iterator[Change] = changes
        self._read: list[Change] = []

    def find(self, entry: int) -> Change | None:
        """Return the latest change up to and including `entry`."""
        while not (self._read and self._read[-1].entry <= entry):
            if (change := next(self._unread, None)) is None:
                return None
            self._read.append(change)
        return self._read[bisect_left(self._read, -entry, key=lambda change: -change.entry)]


class LatestSummaries(NamedTuple):
    summaries: list[HistorySummary]  # latest first
    entry_numbers: list[int]  # in log order
    has_more: bool

    @property
    def encounter_ids(self) -> set[Id] | None:
        """The encounters that `summaries` have, or None for all."""
        if not self.has_more:
            return None
        return {
            id_ for item in self.summaries for id_ in (*item.encounter_starts, *item.play_entries)
        }


class HistoryReader:
    """Serves one query. It loads each part of `index` on first use."""

    def __init__(self, index: HistoryIndex) -> None:
        self.index = index
        self.days = ChangeLookup[DayChange](index.iterate_records("day_changes"))
        self.locations = ChangeLookup[LocationChange](index.iterate_records("location_changes"))

    @cached_property
    def catalog(self) -> HistorySummary:
        """The `CATALOG_FIELDS` of every ship and person. Queries share it: do not change it."""
        return self.index.load_shared(*CATALOG_FIELDS)

    @cached_property
    def sessions(self) -> HistorySummary:
        """The `SESSION_FIELDS` of every game session."""
        return self.index.load_shared(*SESSION_FIELDS)

    @cached_property
    def _name_changes(self) -> dict[Id, list[NameChange]]:
        return self.index.load_shared("name_changes").name_changes

    @cached_property
    def _session_numbers(self) -> list[int]:
        return list(self.sessions.session_starts)

    def get_session_number(self, entry: int) -> int:
        """Return the game session of `entry`. Between two, that is the later one."""
        starts, numbers = self.sessions.session_starts, self._session_numbers
        started_count = bisect_right(numbers, entry, key=lambda number: starts[number].entry)
        latest = numbers[started_count - 1] if started_count else 0
        is_open = bool(latest) and entry < self.sessions.session_end_entries.get(latest, entry + 1)
        if is_open:
            return latest
        # `session start --number` can skip numbers.
        return numbers[started_count] if started_count < len(numbers) else latest + 1

    def get_date(self, entry: int) -> str | None:
        """Return the in-game date just after `entry`, or None if the clock was not yet set."""
        day = self.days.find(entry)
        return day.date if day else None

    def get_name(self, entry: int, entity_id: Id) -> str:
        """Return the name that `entity_id` had at `entry`."""
        changes = self._name_changes[entity_id]
        if len(changes) == 1:  # the usual case
            return changes[0].name
        index = bisect_right(changes, entry, key=lambda change: change.entry)
        return changes[max(index - 1, 0)].name

    def load_latest_summaries(
        self,
        field_names: Sequence[str],
        get_entries: Callable[[HistorySummary], set[int]],
        last: int | None,
    ) -> LatestSummaries:
        """Decode `field_names` of the latest blocks, until `get_entries` gives `last` entries."""
        summaries: list[HistorySummary] = []

        def iterate_entries() -> Iterator[int]:
            for block in self.index.iterate_blocks():
                summaries.append(block.decode(field_names))
                yield from sorted(get_entries(summaries[-1]), reverse=True)

        numbers, has_more = take_latest(iterate_entries(), last)
        return LatestSummaries(summaries, numbers, has_more)


def take_latest[Item](items: Iterator[Item], count: int | None) -> tuple[list[Item], bool]:
    """Return the first `count` of `items`, or all, in reverse order, and whether any remain."""
    if count is not None and count < 1:
        raise InvalidInputError(f"Cannot show the last {count} entries.", "Give 1 or more.")
    taken = list(islice(items, count and min(count, sys.maxsize)))
    return taken[::-1], next(items, None) is not None
