"""The keys of the "Basic 5e Layout" of Fantasy Statblocks."""

import re

lazy import yaml

from decklog.parsers.stat_blocks.obsidian import NoteLayout, format_ability_scores, format_node
from decklog.text.normalization import add_plus_signs

_ENTRY_TEMPLATES = {
    "traits": "Traits\n{}",
    "actions": "Actions\n{}",
    "bonus_actions": "Bonus Actions\n{}",
    "reactions": "Reactions\n{}",
    "legendary_actions": "Legendary Actions\n{}",
}
_LINE_TEMPLATES: dict[tuple[str, ...], str] = {
    ("name",): "Name: {}",
    ("size", "type", "subtype", "alignment"): "{}",
    ("ac",): "AC {}",
    ("modifier",): "Initiative {}",
    ("hp",): "HP {}",
    ("hit_dice",): "({})",
    ("speed",): "Speed {}",
    ("stats",): "{}",
    ("saves",): "Saving Throws {}",
    ("skillsaves",): "Skills {}",
    ("damage_vulnerabilities",): "Damage Vulnerabilities {}",
    ("damage_resistances",): "Damage Resistances {}",
    ("damage_immunities",): "Damage Immunities {}",
    ("condition_immunities",): "Condition Immunities {}",
    ("cr",): "CR {}",
    **{(key,): template for key, template in _ENTRY_TEMPLATES.items()},
}
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}


def _format_value(key: str, node: yaml.Node) -> str:
    if isinstance(node, yaml.SequenceNode):
        if key == "stats":
            return format_ability_scores(key, node)
        if key in _ENTRY_TEMPLATES:
            return "\n".join(map(_format_entry, node.value))
        if key in ("saves", "skillsaves"):
            return ", ".join(add_plus_signs(_format_entry(item, " ")) for item in node.value)
    text = format_node(node)
    match key:
        case "modifier" | "saves" | "skillsaves":
            return add_plus_signs(text)
        case "subtype" if text:
            return f"({text})"
        case "alignment" if text:
            return f", {text}"
        case "cr":
            return _FRACTIONS.get(text, text)
    return text


def _format_entry(node: yaml.Node, separator: str = ". ") -> str:
    """Format `{name: Bite, desc: ...}` or `[Bite, ...]`. Other keys follow on their own line."""
    if isinstance(node, yaml.SequenceNode):
        return separator.join(map(format_node, node.value))
    if not isinstance(node, yaml.MappingNode):
        return format_node(node)
    values = {format_node(key): format_node(value) for key, value in node.value}
    if "name" not in values:
        return format_node(node)
    text = f"{values.pop('name').removesuffix('.')}{separator}{values.pop('desc', '')}"
    return "\n".join((text, *(f"{key} {value}" for key, value in values.items())))


NOTE_LAYOUT = NoteLayout(
    "D&D 5e", re.compile(r"pathfinder|pf|13th|fate", re.IGNORECASE), _LINE_TEMPLATES, _format_value
)
