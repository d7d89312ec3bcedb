"""5e's `StatBlocks`."""

from collections.abc import Collection
from typing import Any

from decklog.events import PersonSheet
from decklog.parsers.stat_blocks.creature import PersonBlock
from decklog.parsers.stat_blocks.fifth_edition.abilities import ABILITIES
from decklog.parsers.stat_blocks.fifth_edition.obsidian import NOTE_LAYOUT as NOTE_LAYOUT
from decklog.parsers.stat_blocks.fifth_edition.people import parse_person_block
from decklog.projections.state import State
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.systems.fifth_edition.defence_notation import list_damage_types

# The columns of the six scores, some of which a roster names as for any system.
_SCORE_FIELDS = {
    **{name: name for name in ABILITIES if name != "cha"},
    **{name: name[:3] for name in ("strength", "dexterity", "intelligence", "wisdom", "cha_score")},
}

ROSTER_LINES = {
    **{field: f"{name.capitalize()} {{score}}" for field, name in _SCORE_FIELDS.items()},
    **{f"{name}_save": f"Saves {name} {{bonuses}}" for name in ABILITIES},
    "saves": "Saves {bonuses}",
    "resist": "Resist {}",
    "immune": "Immune {}",
    "vulnerable": "Vulnerable to {}",
    "melee": "Melee {}",
    "ranged": "Ranged {}",
}
WEAPON_KIND_LABELS = {"thrown": "ranged"}  # the default kind of any ranged attack
DEFAULT_DESCRIPTIONS = {"ac": "AC 10", "init": "initiative +0", "saves": "+0 for each save"}


def parse_creature(state: State, text: str, supplied_fields: Collection[str]) -> PersonBlock:
    return parse_person_block(text, supplied_fields, get_rulebook(state).xp.get_awards())


def dump_figures(sheet: PersonSheet, block: PersonBlock) -> dict[str, Any]:
    values = dict(sheet)
    return {
        **{name: values[name] for name in ("hp", "ac", "init", "xp")},
        "saves": dict.fromkeys(ABILITIES, 0) | (sheet.saves or {}),
        "resist": list_damage_types(sheet.resistant or ()),
        "immune": list_damage_types(sheet.immune or ()),
        "vulnerable": list_damage_types(sheet.vulnerable or ()),
    }
