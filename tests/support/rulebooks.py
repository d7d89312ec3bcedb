"""Test rulebooks, and helpers that load one or replace the built-in one."""

from functools import cache
from pathlib import Path

from decklog.projections.state import State
from decklog.rules.rulebook import overrides
from decklog.rules.rulebook.overrides import apply_overrides, get_rulebook
from decklog.rules.rulebook.parser import parse_rulebook_tables
from decklog.rules.rulebook.serializer import serialize_rulebook

SLOOP_RULEBOOK = """
[ship.sloop]
ac = 4
hardness = 5
structure = 700
sails = 200
speed = 7
min-crew = 8
ram = "4d8"
"""

FOUR_SUCCESSES_RULEBOOK = """
[chase]
successes = 4

[chase.track]
3 = { distance = "a cable", minutes = 1 }
2 = { distance = "half a mile", minutes = 2 }
1 = { distance = "2 miles", minutes = 10 }
0 = { distance = "5 miles", minutes = 30 }
-1 = { distance = "12 miles", minutes = 90 }
-2 = { distance = "20 miles", minutes = 180 }
-3 = { distance = "40 miles", minutes = 360 }
"""


def format_load_command(driver, toml):
    """Write `toml` to a file beside the database, and return the command that loads it."""
    path = Path(driver.db).with_name("house.toml")
    path.write_bytes(toml if isinstance(toml, bytes) else toml.encode())
    return f"rulebook load '{path}'"


def load_rulebook(driver, toml):
    return driver.run_commands(format_load_command(driver, toml))


def patch_built_in_rulebook(monkeypatch, toml):
    """Apply `toml` to the built-in rulebook, to simulate a later release with different rules."""
    built_in = serialize_rulebook(
        apply_overrides(get_rulebook(State()), parse_rulebook_tables(toml))
    )
    monkeypatch.setattr(overrides, "read_built_in_rulebooks", lambda _: (built_in,))
    monkeypatch.setattr(
        overrides, "_build_cached_rulebook", cache(overrides._build_cached_rulebook.__wrapped__)
    )
