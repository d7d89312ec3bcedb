"""Parse defences in stat block notation: `5/magic`, `10/cold iron and good`, `cold 10, fire 5`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from decklog.errors.exceptions import DiceError
from decklog.text.normalization import normalize_signs

ENERGY_TYPES = ("fire", "cold", "acid", "electricity", "sonic", "force", "negative", "positive")
CRITICAL_HITS, PRECISION = "critical hits", "precision"
_EMPTY_ITEMS = ("none", "0", "-", "")
_WORDS = r"[^\W\d_]+(?:[ -][^\W\d_]+)*"
_REDUCTION = re.compile(rf"(?:dr ?)?([0-9]{{1,3}})(?: ?/ ?(?:-+|({_WORDS})))?")
_RESISTANCE = re.compile(rf"({_WORDS}) ?[ :=] ?([0-9]{{1,3}})|([0-9]{{1,3}}) ({_WORDS})")
_ITEM = re.compile(r"(?:[^,;(]|\([^)]*\)?)+")  # a comma in parentheses does not end one
_QUALIFIER = re.compile(
    r"\(|\b(?:vs|versus|against|while|when|if|only|except|unless)\b", re.IGNORECASE
)
_TYPE_ALIASES = {"lightning": "electricity", "electric": "electricity", "electrical": "electricity"}
_TYPE_ALIASES |= {"shock": "electricity", "elec": "electricity"}
_IMMUNITY_FILLER = re.compile(r"^(?:all )|(?: (?:based|damage|effects?|attacks?))+$")
_IMMUNITY_ALIASES = {
    **dict.fromkeys(("crit", "crits", "critical", "criticals", "critical hit"), CRITICAL_HITS),
    **{"sneak": PRECISION, "non lethal": "nonlethal", "weapons": "weapon", "bleeding": "bleed"},
    **{"stun": "stunning", "magic sleep": "sleep", "poisons": "poison", "diseases": "disease"},
}


@lru_cache(maxsize=256)
def normalize_damage_type(text: str) -> str:
    """Return `text` in lower case, without punctuation, and with aliases replaced."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return " ".join(_TYPE_ALIASES.get(word, word) for word in words)


@lru_cache(maxsize=256)
def normalize_immunity(text: str) -> str:
    """Return the canonical name of an immunity: `sneak attacks` is `precision`."""
    name = _IMMUNITY_FILLER.sub("", normalize_damage_type(text))
    return _IMMUNITY_ALIASES.get(name, name)


def split_qualified_defences(text: str) -> tuple[str, list[str]]:
    """Return `text` without qualified items like `10/magic (vs. arrows)`, and those items."""
    items = list(map(str.strip, _ITEM.findall(text)))
    plain_items = (item for item in items if not _QUALIFIER.search(item))
    return ",".join(plain_items), list(filter(_QUALIFIER.search, items))


def parse_damage_reductions(text: str) -> dict[str, int]:
    """Return each amount, keyed by what bypasses it. The key `-` means that nothing does."""
    reductions = {}
    for item in _split_items(text, "[,;]"):
        if not (match := _REDUCTION.fullmatch(item)):
            hint = "Write it like 5/magic, '10/cold iron and good' or 3/-."
            raise DiceError(f"Cannot read '{item}' as damage reduction.", hint)
        reductions[normalize_damage_type(match[2] or "") or "-"] = int(match[1])
    return reductions


def parse_resistances(text: str) -> dict[str, int]:
    """Return each amount, keyed by damage type. Both `fire 10` and `10 fire` are accepted."""
    resistances = {}
    for item in _split_items(text, "[,;]| and "):
        if not (match := _RESISTANCE.fullmatch(item.removeprefix("and "))):
            hint = "Write it like 'fire 10', or 'cold 5, fire 10'."
            raise DiceError(f"Cannot read '{item}' as a resistance.", hint)
        resistances[normalize_damage_type(match[1] or match[4])] = int(match[2] or match[3])
    return resistances


@lru_cache(maxsize=256)
def parse_damage_types(text: str) -> tuple[str, ...]:
    """Return the distinct damage types in `text`, normalized and in order."""
    damage_types = map(normalize_damage_type, _split_items(text, r"[,;]|\band\b"))
    return tuple(dict.fromkeys(filter(None, damage_types)))


def parse_creature_types(text: str) -> tuple[str, ...]:
    """Return the type and subtypes in `text`, like `outsider (chaotic, evil)`, in order."""
    return parse_damage_types(re.sub(r"[()]", ",", text))


def _split_items(text: str, separator_pattern: str) -> Iterator[str]:
    items = re.split(separator_pattern, " ".join(normalize_signs(text).casefold().split()))
    return (item for item in map(str.strip, items) if item not in _EMPTY_ITEMS)
