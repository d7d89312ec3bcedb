"""Pathfinder, first edition."""

from decklog.rules.systems.pathfinder.parameters import parameter_overrides
lazy from decklog.rules.systems.pathfinder import (
    attacks,
    defences,
    health,
    rest,
    rolls,
    ships,
    stat_blocks,
)

__all__ = [
    "attacks",
    "defences",
    "health",
    "parameter_overrides",
    "rest",
    "rolls",
    "ships",
    "stat_blocks",
    "title",
]

title = "Pathfinder 1e"


def format_damage(notation: str) -> str:
    return notation
