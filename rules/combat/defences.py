"""The labels of damage and the qualities of weapons, which a person's defences depend on."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain

from decklog.dice.damage_notation import ABILITY_OR_LEVEL_PATTERN
from decklog.dice.defence_notation import normalize_damage_type
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.projections.state import Person, State
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.formatting import join_words

_WEAPON_DAMAGE_TYPE = re.compile(
    r"\b(bludgeoning|piercing|slashing|weapon|physical|silver|iron|adamantine)\b"
)
_NONLETHAL = re.compile(r"\b(?:non[- ]?lethal|subdual)\b", re.IGNORECASE)
_ENHANCEMENT_BONUS = re.compile(r"(?<!\S)\+([1-9])\b")
_QUALITIES_BY_MIN_ENHANCEMENT = {
    1: "magic",
    3: "silver cold iron",
    4: "adamantine",
    5: "good evil lawful chaotic",
    6: "epic",
}
_TYPO_CUTOFF = 0.75  # the similarity at which an unknown word counts as a typo


def split_lethality(label: str) -> tuple[str, bool]:
    """Return `label` without any word for nonlethal, and whether the damage is lethal."""
    damage_type, removed_count = _NONLETHAL.subn("", label)
    return damage_type.strip(), removed_count == 0


def _list_defended_types(person: Person) -> list[str]:
    """Return the types in the DR, resistances, immunities and vulnerabilities of `person`."""
    sheet = person.sheet
    defences = (sheet.dr, sheet.resist, sheet.resistant, sheet.immune, sheet.vulnerable)
    return [name for names in defences for name in names or ()]


def validate_damage_type(state: State, damage_type: str | None, targets: Iterable[Person]) -> None:
    """Raise if `damage_type` is ability damage, has two types, or looks like a typo.

    Any other word is a valid type, but `fier` would silently bypass fire resistance.
    """
    if not damage_type:
        return
    if ABILITY_OR_LEVEL_PATTERN.search(damage_type):
        raise InvalidInputError(
            f"'{damage_type}' damage is not to hit points.",
            t"Record what it does with {cite_command('condition add')}, "
            t"or a new Constitution with {cite_command('person set')}.",
        )
    rules = get_system(state).defences
    words = normalize_damage_type(damage_type).replace("cold iron", "iron").split()
    named_types = dict.fromkeys(filter(None, map(rules.find_damage_type, words)))
    if len(named_types) > 1:
        problem = f"The damage is given as both {join_words(named_types)}."
        raise InvalidInputError(problem, "Give one, or each in an entry of its own.")
    known_types = chain(
        rules.DAMAGE_TYPES,
        ["nonlethal"],
        list_known_qualities(state),
        *map(_list_defended_types, targets),
    )
    check_spelling([split_lethality(damage_type)[0]], known_types)


def list_known_qualities(state: State) -> list[str]:
    return [*_QUALITIES_BY_MIN_ENHANCEMENT.values(), *get_rulebook(state).weapons]


def check_spelling(
    types: Iterable[str], known_types: Iterable[str], cutoff: float = _TYPO_CUTOFF
) -> None:
    """Raise if a word in `types` is a near miss of a word of 4 or more letters in `known_types`."""
    if not types:
        return
    # Normalization replaces an alias like `lightning`, which a typo resembles more.
    texts = (
        f"{normalize_damage_type(name)} {name if name.isalpha() else ''}" for name in known_types
    )
    words = (word for text in texts for word in text.split())
    known_words = {word for word in words if len(word) > 3}
    for word in normalize_damage_type(" ".join(types)).split():
        if word in known_words:
            continue
        if matches := get_close_matches(word, sorted(known_words), 1, cutoff):
            raise InvalidInputError(f"Unknown damage type '{word}'.", f"Did you mean {matches[0]}?")


def is_weapon_damage(damage_type: str) -> bool:
    """Return whether damage reduction applies to `damage_type`."""
    return bool(_WEAPON_DAMAGE_TYPE.search(normalize_damage_type(damage_type)))


def get_weapon_qualities(state: State, name: str, *damage_types: str | None) -> str:
    """Return the space-separated qualities of a weapon, which may bypass damage reduction.

    These are `damage_types`, the qualities of its enhancement bonus, and the keys of the rulebook's
    `weapons` table that list a word in `name` or `damage_types`.
    """
    explicit_qualities = " ".join(filter(None, damage_types))
    description = f"{name} {explicit_qualities}"
    enhancement = max(map(int, _ENHANCEMENT_BONUS.findall(description)), default=0)
    enhancement_qualities = (
        qualities
        for minimum, qualities in _QUALITIES_BY_MIN_ENHANCEMENT.items()
        if enhancement >= minimum
    )
    normalized_description = normalize_damage_type(description)
    rulebook_qualities = (
        quality
        for quality, word_list in get_rulebook(state).weapons.items()
        if _compile_word_list(word_list).search(normalized_description)
    )
    qualities = (explicit_qualities, *enhancement_qualities, *rulebook_qualities)
    return normalize_damage_type(" ".join(qualities))


@lru_cache(maxsize=256)
def _compile_word_list(word_list: str) -> re.Pattern[str]:
    """Return a pattern for any word in the comma-separated `word_list`, singular or plural."""
    words = filter(None, map(normalize_damage_type, word_list.split(",")))
    return re.compile(rf"\b({'|'.join(words) or '(?!)'})(e?s)?\b")


def has_required_qualities(qualities: str, requirement: str) -> bool:
    """Return whether `qualities` satisfy `requirement`, the text after the slash of a DR.

    Examples are `magic`, `cold iron and good` and `silver or good`.
    """
    return any(
        all(f" {quality} " in f" {qualities} " for quality in alternative.split(" and "))
        for alternative in requirement.split(" or ")
    )
