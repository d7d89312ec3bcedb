"""Parse resistances, immunities and vulnerabilities, as a stat block or a GM writes them.

A parsed item is any qualifiers and their types, like `nonmagical piercing/slashing`, or one type
like `fire` or `all`. An immunity may also be a condition.
"""

import re
from collections.abc import Iterable

PHYSICAL_TYPES = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant"),
    *("thunder", *PHYSICAL_TYPES),
)
ALL_DAMAGE = "all"
# The weapon quality that bypasses a defence with each qualifier.
BYPASSING_QUALITIES = {
    "nonmagical": "magic",
    "nonsilvered": "silver",
    "nonadamantine": "adamantine",
}
# The shared dice notation normalizes `lightning` to `electricity`.
TYPE_ALIASES = {"electricity": "lightning", "sonic": "thunder"}

_GROUPS = dict.fromkeys(("physical", "bps", "weapon", "weapons"), PHYSICAL_TYPES)
_PHYSICAL = f"(?:{'|'.join(PHYSICAL_TYPES)})"
# Commas separate items, except in parentheses and in a list of the physical types.
_ITEM = re.compile(rf"(?:{_PHYSICAL}, ?(?=(?:and )?{_PHYSICAL})|\([^)]*\)?|[^,;(])+")
_QUALIFIER_PATTERNS = {
    "nonmagical": re.compile(r"\b(?:non[- ]?magic(?:al)?|mundane)\b"),
    "nonsilvered": re.compile(r"\b(?:non[- ]?|not |aren['’]t |isn['’]t )silver(?:ed)?\b"),
    "nonadamantine": re.compile(r"\b(?:non[- ]?|not |aren['’]t |isn['’]t )adamantine\b"),
}
_FILLER = re.compile(r"\b(?:and|or|damage|from|attacks?|that|are|is)\b|[,/]")
_SOURCE = re.compile(r"(?<=magical) weapons?\b|(?<=silvered) weapons?\b|(?<=adamantine) weapons?\b")


def parse_defences(text: str) -> tuple[tuple[str, ...], list[str]]:
    """Return the items in `text`, and the phrases with another qualifier, like `while prone`."""
    items: list[str] = []
    phrases = []
    for match in _ITEM.finditer(" ".join(text.casefold().split())):
        phrase = match[0].strip().removeprefix("and ")
        if phrase not in ("", "none", "-"):
            if parsed_items := _parse_phrase(phrase):
                items += parsed_items
            else:
                phrases.append(phrase)
    # Qualified items go last, so that the joined list parses to the same items.
    return tuple(sorted(dict.fromkeys(items), key=lambda item: " " in item)), phrases


def _parse_phrase(phrase: str) -> list[str]:
    """Return the items of one phrase, or none if a word of it would be ignored."""
    phrase, qualifiers = _SOURCE.sub("", phrase).replace("not made with ", "not "), []
    for qualifier, pattern in _QUALIFIER_PATTERNS.items():
        phrase, count = pattern.subn("", phrase)
        if count:
            qualifiers.append(qualifier)
    words = [TYPE_ALIASES.get(word, word) for word in _FILLER.sub(" ", phrase).split()]
    if qualifiers and not words:
        words = list(PHYSICAL_TYPES)
    types = [name for word in words for name in _GROUPS.get(word, (word,))]
    if all(name in (*DAMAGE_TYPES, ALL_DAMAGE) for name in types):
        return [" ".join((*qualifiers, "/".join(types)))] if qualifiers else types
    is_condition_list = not qualifiers and re.fullmatch(r"[^\W\d]+(?: and [^\W\d]+)*", phrase)
    return types if is_condition_list else []


def list_damage_types(items: Iterable[str]) -> list[str]:
    """Return the sorted damage types of `items`, without their qualifiers."""
    return sorted(set(re.split("[ /]", " ".join(items))).intersection(DAMAGE_TYPES))
