"""Damage types, and resistance, vulnerability and immunity to them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from decklog.dice.defence_notation import normalize_damage_type
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.projections.state import Person, State
from decklog.rules.combat.defences import check_spelling, get_weapon_qualities, is_weapon_damage
from decklog.rules.combat.traits import get_creature_types
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.systems.fifth_edition import defence_notation
from decklog.rules.systems.fifth_edition.defence_notation import (
    ALL_DAMAGE,
    BYPASSING_QUALITIES,
    PHYSICAL_TYPES,
    TYPE_ALIASES,
)
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1

DAMAGE_TYPES = IMMUNITIES = defence_notation.DAMAGE_TYPES

# By option, which is also the key of a rulebook's condition: the sheet's field, and the noun.
# They apply in this order.
_KINDS = {
    "immune": ("immune", "immunity"),
    "resist": ("resistant", "resistance"),
    "vulnerable": ("vulnerable", "vulnerability"),
}
# The names of conditions that state a defence: `resistant to fire`, `fire resistance`.
_CONDITION_NAME_PATTERNS = {
    option: re.compile(rf"{stem}\w* (?:to )?(.+)|(.+) {stem}\w*", re.IGNORECASE)
    for option, stem in (("immune", "immun"), ("resist", "resist"), ("vulnerable", "vulnerab"))
}
_WEAPON = "weapon"  # the label of a physical type that is not known


def find_damage_type(text: str, qualities: str = "") -> str:
    words = normalize_damage_type(text).replace("cold iron", "iron").split()
    words += (word for word in qualities.split() if word in PHYSICAL_TYPES)
    types = (TYPE_ALIASES.get(word, word) for word in words)
    return next((name for name in types if name in DAMAGE_TYPES), "")


def classify_damage(state: State, text: str, *, is_spell: bool) -> tuple[str, str | None]:
    """Count a physical type as a weapon's, unless it `is_spell`."""
    is_weapon = is_weapon_damage(text)
    qualities = get_weapon_qualities(state, "", text) if is_weapon and not is_spell else None
    return find_damage_type(text) or ("" if is_weapon else normalize_damage_type(text)), qualities


def parse_defences(state: State, texts: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """Also raise if a defence has an amount or looks like a typo, since it would never apply."""
    fields: dict[str, Any] = dict.fromkeys(texts)  # the field `resist` has amounts, so stays empty
    unplayed_defences: list[str] = []
    for option, text in texts.items():
        field, noun = _KINDS[option]
        items, phrases = defence_notation.parse_defences(text)
        if numbered := [phrase for phrase in phrases if re.fullmatch(r"\w+ \d+|\d+ \w+", phrase)]:
            raise InvalidInputError(
                f"The {noun} '{numbered[0]}' has an amount.",
                t"Give only the type, like {cite_option(option, 'fire')}.",
                parameters=(option,),
            )
        known_words = (*DAMAGE_TYPES, *BYPASSING_QUALITIES, *get_rulebook(state).condition)
        short_phrases = (phrase for phrase in phrases if phrase.count(" ") == 1)
        unknown_items = (item for item in items if not find_condition_type(state, item)[0])
        check_spelling([*unknown_items, *short_phrases], known_words)
        fields[field] = items or None
        unplayed_defences += (f"{noun} to {phrase}" for phrase in phrases)
    return fields, unplayed_defences


class _Defence(NamedTuple):
    option: str  # a key of `_KINDS`
    damage_type: str
    is_hidden: bool


class _DamageDefences(NamedTuple):
    defences: tuple[_Defence, ...]  # those that the weapon does not bypass
    is_weapon: bool

    def has_effect_on(self, damage_type: str) -> bool:
        return any(self._select_defences(option, damage_type) for option in _KINDS)

    def compute_modifiers(self, amount: int, damage_type: str, *, lethal: bool) -> ModifierSet:
        modifiers = ModifierSet()
        label = damage_type or (_WEAPON if self.is_weapon else "")
        for option, (_, noun) in _KINDS.items():
            if defences := self._select_defences(option, damage_type):
                remaining = amount + modifiers.total
                taken = {"immune": 0, "resist": remaining // 2, "vulnerable": remaining * 2}[option]
                is_hidden = all(defence.is_hidden for defence in defences)
                modifiers.add(f"{label} {noun}".lstrip(), taken - remaining, hidden=is_hidden)
        return modifiers

    def _select_defences(self, option: str, damage_type: str) -> list[_Defence]:
        """For a weapon of no known type, return only defences that cover every physical type."""
        types = {*PHYSICAL_TYPES} if self.is_weapon and not damage_type else {damage_type}
        defences = [
            defence
            for defence in self.defences
            if defence.option == option and defence.damage_type in (*types, ALL_DAMAGE)
        ]
        covered_types = {defence.damage_type for defence in defences}
        return defences if ALL_DAMAGE in covered_types or covered_types == types else []


def build_damage_defences(state: State, person: Person, qualities: str | None) -> _DamageDefences:
    """Damage without a weapon counts as magical."""
    words = set(("magic" if qualities is None else qualities).split())
    if "magical" in words and "nonmagical" not in words:  # `non-magical` gives both
        words.add("magic")
    defences: list[_Defence] = []
    for option, item, is_hidden in _iterate_items(state, person):
        *qualifiers, types = item.split()
        if not any(BYPASSING_QUALITIES.get(qualifier) in words for qualifier in qualifiers):
            defences += (_Defence(option, name, is_hidden) for name in types.split("/"))
    return _DamageDefences(tuple(defences), is_weapon=qualities is not None)


def _iterate_items(state: State, person: Person) -> Iterator[tuple[str, str, bool]]:
    """Yield the option and text of each defence, and whether a hidden condition grants it."""
    for option, (field, _) in _KINDS.items():
        yield from ((option, item, False) for item in vars(person.sheet)[field] or ())
        for creature_type in get_creature_types(state, person.sheet).values():
            items, _ = defence_notation.parse_defences(vars(creature_type).get(option, ""))
            yield from ((option, item, False) for item in items)
        for condition in person.conditions.values():
            text = getattr(find_condition_type(state, condition.name)[1], option)
            if match := _CONDITION_NAME_PATTERNS[option].fullmatch(condition.name):
                text = match[1] or match[2]
            if option == "immune" and condition.family == "petrified" and is_srd_5_1(state):
                text += ", poison"
            items, _ = defence_notation.parse_defences(text)
            yield from ((option, item, condition.hidden) for item in items)


def list_unplayed_defences(state: State, person: Person, *, is_weapon: bool) -> list[str]:
    """Every stored item is played. `parse_defences` leaves the others in `sheet.defences`."""
    return []
