"""Pathfinder's `StatBlocks`."""

from collections.abc import Collection
from typing import Any

from decklog.events import PersonSheet
from decklog.parsers.stat_blocks.creature import PersonBlock
from decklog.parsers.stat_blocks.pathfinder.obsidian import NOTE_LAYOUT as NOTE_LAYOUT
from decklog.parsers.stat_blocks.pathfinder.people import parse_person_block
from decklog.projections.state import State
from decklog.rules.rulebook.overrides import get_rulebook

_REPORTED_FIELDS = ("hp", "ac", "touch", "flat_footed", "init", "fort", "ref", "will", "xp")

ROSTER_LINES = {
    "saves": "Saves {};",
    "dr": "DR {};",
    "immune": "Immune {};",
    "resist": "Resist {};",
    "vulnerable": "Vulnerable to {};",
    "melee": "Melee {}",
    "ranged": "Ranged {}",
}
WEAPON_KIND_LABELS: dict[str, str] = {}
DEFAULT_DESCRIPTIONS = {
    "ac": "AC 10",
    "init": "initiative +0",
    "con": "Constitution 10",
    "touch": "touch AC equal to AC",
    "flat_footed": "flat-footed AC equal to AC",
    **dict.fromkeys(("fort", "ref", "will"), "+0 for a save that was not read"),
}


def parse_creature(state: State, text: str, supplied_fields: Collection[str]) -> PersonBlock:
    rulebook = get_rulebook(state)
    word_lists = rulebook.weapons.values()
    weapon_words = [word.strip() for words in word_lists for word in words.lower().split(",")]
    return parse_person_block(text, supplied_fields, weapon_words, rulebook.xp.get_awards())


def dump_figures(sheet: PersonSheet, block: PersonBlock) -> dict[str, Any]:
    values = dict(sheet)
    applied_reduction = next(iter((sheet.dr or {}).values()), 0)
    return {
        **{name: values[name] for name in _REPORTED_FIELDS},
        "con": sheet.con or None,
        "dr": applied_reduction or block.conditional_reduction,
        "dr_applied": applied_reduction,
    }
