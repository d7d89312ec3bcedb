"""Selects the ships whose shots the GM's page offers."""

from itertools import chain
from typing import NamedTuple

from decklog.projections.status import Status

_EXPANDED_SHIP_COUNT = 8
_OFFICER_BUTTON_COUNT = 8  # for each ship
_DUEL_SHIP_COUNT = 2


class BatteryLayout(NamedTuple):
    """Ships' names. An expanded ship has all its controls, and a collapsed one has one button."""

    expanded: dict[str, list[str]]  # with the names of the officers who have a button each
    collapsed: list[str]

    @property
    def shooter_names(self) -> list[str]:
        """The ships and officers whose odds the page shows."""
        return [*self.expanded, *chain.from_iterable(self.expanded.values())]


def build_battery_layout(status: Status, selected_name: str | None) -> BatteryLayout:
    """Expand the first ships that have a shot, and `selected_name`. Collapse the others.

    Two ships keep the order of the scene, and in an approach are listed even without a shot. With
    more, the party's come first.
    """
    if not ((encounter := status["encounter"]) and (shots_due := encounter.get("shots_due"))):
        return BatteryLayout({}, [])
    ships, is_approach = status["ships"], encounter["phase"] == "approach"
    names = [name for side in encounter["sides"] for name in side if name in ships]
    if len(names) > _DUEL_SHIP_COUNT:
        names = [name for name, ship in ships.items() if ship["party"]] + names

    def is_listed(name: str) -> bool:
        if not (shots := shots_due.get(name)):
            return False
        if not is_approach:
            return bool(shots["engines"])
        return len(shots_due) == _DUEL_SHIP_COUNT or any(shots.values())

    layout = BatteryLayout({}, [])
    for index, name in enumerate(filter(is_listed, dict.fromkeys(names))):
        if index < _EXPANDED_SHIP_COUNT or name == selected_name:
            layout.expanded[name] = shots_due[name]["officers"][:_OFFICER_BUTTON_COUNT]
        else:
            layout.collapsed.append(name)
    return layout
