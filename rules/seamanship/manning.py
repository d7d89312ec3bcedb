"""Allocation of a ship's able hands: first to sailing her, then to her engines."""

from decklog.events import Id
from decklog.projections.state import Ship


def list_manned_engines(ship: Ship) -> list[Id]:
    """Return the ids of the engines that have a crew. The last one mounted loses it first."""
    spare_hands = ship.able_hands - ship.sheet.min_crew
    manned_ids = []
    for id_, engine in ship.engines.items():
        spare_hands -= engine.crew
        if spare_hands >= 0 or not engine.crew:
            manned_ids.append(id_)
    return manned_ids


def compute_full_complement(ship: Ship) -> int:
    return ship.sheet.min_crew + sum(engine.crew for engine in ship.engines.values())


def count_excess_crew(ship: Ship) -> int:
    """Return the number of able hands who are needed neither for sailing nor for an engine."""
    return max(ship.able_hands - compute_full_complement(ship), 0)
