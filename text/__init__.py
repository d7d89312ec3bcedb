"""Text utilities that have no dependency on the game's events or rules."""
