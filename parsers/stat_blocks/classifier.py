"""Classify a stat block as a ship's or a creature's, and by its game system."""

from decklog.parsers.stat_blocks.experience import CLASS_LEVEL
from decklog.parsers.stat_blocks.scanner import SEP, Scanner

SIZE = r"(?:fine|diminutive|tiny|small|medium|large|huge|gargantuan|colossal)"
CREATURE_TYPES = (
    "aberration|animal|construct|dragon|elemental|fey|giant|humanoid|magical beast"
    "|monstrous humanoid|ooze|outsider|plant|undead|vermin"
)
# 3.5's `elemental` and `giant` are common in names, so they must end the line or have subtypes.
CREATURE_LINE = (
    rf"{SIZE}(?:-sized?)? (?!(?:elemental|giant)\b(?!\n(?:hit dice|init)| \())"
    rf"(?:{CREATURE_TYPES})\b"
)
SHIP_LINE = rf"{SIZE} (?:[a-z']+ )?(?:vehicle|vessel|ship(?!['’]))\b"
_FIFTH_EDITION_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity"
    "|ooze|plant|undead"
)
_ALIGNMENT = (
    r"(?:typically |usually )?"
    r"(?:unaligned|any\b|lawful|chaotic|(?:true )?neutral|good\b|evil\b|(?-i:[LNC][GNE]|N)\b)"
)
# Like `Medium or Small Humanoid (Elf), Neutral`. Without an alignment, it must precede the AC.
FIFTH_EDITION_TYPE_LINE = (
    rf"(?<!or\x20)(?<!of\x20){SIZE}(?:\x20or\x20[a-z]+)?,?\x20"
    rf"(?:swarm\x20of\x20{SIZE}\x20[a-z]+|(?P<type>{_FIFTH_EDITION_TYPES})|(?!vehicle|object)[a-z-]+)"
    rf"(?: ?\([^()]{{1,60}}\))?"
    rf"(?= ?, {_ALIGNMENT}|(?(type)(?:,[^\n]{{0,40}})?|)\n(?:ac|armou?r class)\b)"
)
_SHIP_MARKERS = (
    SHIP_LINE,
    rf"squares{SEP}\d",
    rf"(?:min(?:imum|\.)? )?crew{SEP}\d",
    rf"ram(?:ming)?(?: (?:damage|dmg))?{SEP}\d+d\d",
    rf"(?:acceleration|base save|sails|oars){SEP}[-+]?\d",
    rf"(?:hull|structure)(?: hp)?{SEP}\d|hp hull",
)
_CREATURE_MARKERS = (
    CREATURE_LINE,
    rf"init(?:iative)?{SEP}[-+]\d",
    rf"(?:fort(?:itude)?|will){SEP}[-+]\d",
    rf"(?:str|strength){SEP}\d",
    rf"flat.?footed{SEP}\d",
    r"melee\b[^()]{0,80}\(\d+d\d",
)
# These only tip the balance: a ship's block may name her captain, and a creature may have hardness.
_WEAK_SHIP_MARKERS = (rf"hardness{SEP}\d",)
_WEAK_CREATURE_MARKERS = (
    CLASS_LEVEL,
    r"(?:fe)?male\b",
    r"(?:lawful|chaotic) (?:good|neutral|evil)",
)
_FIFTH_EDITION_MARKERS = (
    r"passive (?:perception|wisdom)|proficiency bonus|multiattack\.|damage (?:immunit|resistanc)",
    r"(?:melee|ranged) (?:(?:weapon|spell) attack|attack roll) ?:|hit: \d+ \(\d+d\d",
    r"challenge:? [\d/]+ \([\d,]+ xp|sav(?:es|ing throws):? (?:str|dex|con|int|wis|cha)[a-z]* \+",
)
_THIRD_EDITION_MARKERS = (rf"(?:fort(?:itude)?|flat.?footed|ff|cmd|bab|base atk){SEP}[-+]? ?\d",)


def is_fifth_edition(scanner: Scanner) -> bool:
    """Return whether the text has terms of D&D 5e, and none of Pathfinder or D&D 3.5."""
    return not _count_markers(scanner, _THIRD_EDITION_MARKERS) and bool(
        _count_markers(scanner, _FIFTH_EDITION_MARKERS)
    )


def is_third_edition(scanner: Scanner) -> bool:
    """Return whether the text has terms of Pathfinder or D&D 3.5, and none of D&D 5e."""
    return not _count_markers(scanner, _FIFTH_EDITION_MARKERS) and bool(
        _count_markers(scanner, _THIRD_EDITION_MARKERS)
    )


def is_ship_block(scanner: Scanner) -> bool:
    """Return whether a ship's terms outweigh a creature's. An animated ship is neither kind."""
    ship_score = _count_markers(scanner, _SHIP_MARKERS + _WEAK_SHIP_MARKERS)
    if not ship_score or (creature_score := _count_markers(scanner, _CREATURE_MARKERS)) > 1:
        return False
    return ship_score > creature_score + _count_markers(scanner, _WEAK_CREATURE_MARKERS)


def is_creature_block(scanner: Scanner) -> bool:
    """Return whether the text has several terms of a creature, and at most one of a ship."""
    return _count_markers(scanner, _CREATURE_MARKERS) > 1 >= _count_markers(scanner, _SHIP_MARKERS)


def _count_markers(scanner: Scanner, markers: tuple[str, ...]) -> int:
    return sum(scanner.find_first(marker) is not None for marker in markers)
