"""The melee: initiative, turns, attacks and dying checks."""
