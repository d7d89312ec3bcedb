"""Dungeons & Dragons, fifth edition, by the System Reference Documents 5.1 and 5.2."""

from decklog.rules.systems.fifth_edition.parameters import parameter_overrides
lazy from decklog.rules.systems.fifth_edition import (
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

title = "D&D 5e"


def format_damage(notation: str) -> str:
    """Omit the multiplier: every critical hit doubles the dice."""
    dice, separator, extras = notation.partition(" plus ")
    return dice.removesuffix("/x2") + separator + extras
