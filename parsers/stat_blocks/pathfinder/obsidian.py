"""The keys of the community's "Basic Pathfinder 1e Layout" for Fantasy Statblocks."""

import re

lazy import yaml

from decklog.parsers.stat_blocks.obsidian import NoteLayout, format_ability_scores, format_node

_LINE_TEMPLATES = {
    ("name",): "Name: {}",
    ("monster_cr",): "CR {}",
    ("monster_xp",): "XP {}",
    ("race", "class", "level"): "{}",
    ("alignment", "size", "type", "subtype"): "{}",
    ("ini",): "Init {}",
    ("perception",): "Perception {}",
    ("ac",): "AC {}",
    ("hp",): "hp {}",
    ("hd",): "({})",
    ("hp_extra",): "{}",
    ("saves",): "{}",
    ("defensive_abilities",): "Defensive Abilities {};",
    ("dr",): "DR {};",
    ("immune",): "Immune {};",
    ("resist",): "Resist {};",
    ("sr",): "SR {};",
    ("weak",): "Weaknesses {};",
    ("speed",): "Speed {}",
    ("melee",): "Melee {}",
    ("ranged",): "Ranged {}",
    ("special_attacks",): "Special Attacks {}",
    ("pf1e_stats",): "{}",
    ("skills",): "Skills {}",
}
_SIGNED_KEYS = ("ini", "perception")
_SPELL_KEYS = ("spells_prepared", "known_spells", "spell-like_abilities", "psychic_magic")
_CASTER_LEVEL = re.compile(r"\bCL \d{1,2}")


def _format_value(key: str, node: yaml.Node) -> str:
    if key == "pf1e_stats" and isinstance(node, yaml.SequenceNode):
        return format_ability_scores(key, node)
    text = format_node(node)
    return f"+{text}" if key in _SIGNED_KEYS and text[:1].isdecimal() else text


def _list_caster_level(entries: list[str]) -> list[str]:
    spell_text = " ".join(entry for entry in entries if entry.startswith(_SPELL_KEYS))
    return _CASTER_LEVEL.findall(spell_text)[:1]


NOTE_LAYOUT = NoteLayout(
    "Pathfinder 1e",
    re.compile(r"[25]e|second", re.IGNORECASE),
    _LINE_TEMPLATES,
    _format_value,
    _list_caster_level,
)
