"""The line chart of a chase's lead by round, in SVG coordinates."""

from collections.abc import Set
from math import ceil
from typing import NamedTuple

from decklog import events as ev
from decklog.events import Event
from decklog.projections.status import ChaseStatus
from decklog.text.formatting import format_count, format_duration, format_signed

_TOP, _HEIGHT = 14, 150
_CHARACTER_WIDTH = 7  # approximate, in an axis label
_MAX_Y_LABELS = 11
_MAX_X_TICKS = 7
_QUICK_CHASE_LABELS = [format_signed(lead) for lead in range(-3, 4)]
_QUICK_CHASE_ROUND_TYPES = {ev.RollWon, ev.RoundTied}
_RESULT_LABELS = {"haven": "safe in her haven", None: "still under way"}


class _Point(NamedTuple):
    round: int
    lead: int
    minutes: float


class Tick(NamedTuple):
    x: float
    round: int
    duration: str


class ChaseChart:
    """Its first point is `chase`, which is not the start if the export begins in mid-chase."""

    right = 604

    def __init__(self, chase: ChaseStatus) -> None:
        self._chase = chase
        self._y_labels = chase["track"] or _QUICK_CHASE_LABELS
        self._points = [_Point(chase["rounds"], chase["lead"], chase["minutes"])]

    @property
    def is_stern_chase(self) -> bool:
        return self._chase["rules"] == "stern"

    @property
    def has_progress(self) -> bool:
        return len(self._points) > 1 or self._chase["result"] is not None

    @property
    def left(self) -> int:
        return max(80, 16 + _CHARACTER_WIDTH * max(map(len, self._y_labels)))

    def add_entry(self, chase: ChaseStatus | None, event_types: Set[type[Event]]) -> None:
        """Plot `chase`, the status after an entry with `event_types`. None keeps the last."""
        self._chase = chase = chase or self._chase
        last_point = self._points[-1]
        round_number = chase["rounds"] if self.is_stern_chase else last_point.round
        if not (self.is_stern_chase or _QUICK_CHASE_ROUND_TYPES.isdisjoint(event_types)):
            round_number += 1
        if (point := _Point(round_number, chase["lead"], chase["minutes"])) != last_point:
            self._points.append(point)

    def format_caption(self) -> str:
        chase, last_point = self._chase, self._points[-1]
        opening = f"{chase['pursuer']} after {chase['quarry']}"
        result = _RESULT_LABELS.get(chase["result"], chase["result"])
        if not self.is_stern_chase:
            return f"{opening}, by the pursuer's lead in rolls won: {result}."
        totals = (
            format_count(last_point.round, "round"),
            format_duration(last_point.minutes),
            format_count(chase["miles"], "mile"),
        )
        return f"{opening}: {result} after {', '.join(totals)}."

    def compute_gridlines(self) -> list[tuple[int, str]]:
        """Return the y and label of each, from the top. A long track has some labels empty."""
        step = ceil(len(self._y_labels) / _MAX_Y_LABELS)
        max_lead = len(self._y_labels) // 2
        return [
            (self._compute_y(max_lead - index), "" if index % step else label)
            for index, label in enumerate(reversed(self._y_labels))
        ]

    def compute_coordinates(self) -> list[tuple[float, int]]:
        return [
            (self._compute_x(point.round), self._compute_y(point.lead)) for point in self._points
        ]

    def compute_ticks(self) -> list[Tick]:
        """Return at most `_MAX_X_TICKS` evenly spaced rounds."""
        points = list({point.round: point for point in self._points}.values())
        return [
            Tick(
                self._compute_x(point.round),
                point.round,
                format_duration(point.minutes) if self.is_stern_chase else "",
            )
            for point in points[:: ceil(len(points) / _MAX_X_TICKS)]
        ]

    def _compute_x(self, round_number: int) -> float:
        first, last = self._points[0].round, self._points[-1].round
        offset = (self.right - self.left) * (round_number - first) / max(last - first, 1)
        return round(self.left + offset, 1)

    def _compute_y(self, lead: int) -> int:
        max_lead = len(self._y_labels) // 2
        return _TOP + (max_lead - lead) * _HEIGHT // (2 * max_lead)
