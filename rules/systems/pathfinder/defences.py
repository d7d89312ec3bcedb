"""Energy types, damage reduction (DR), resistances and immunities."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from decklog.dice.defence_notation import (
    CRITICAL_HITS,
    ENERGY_TYPES,
    PRECISION,
    normalize_damage_type,
    normalize_immunity,
    parse_damage_reductions,
    parse_damage_types,
    parse_resistances,
    split_qualified_defences,
)
from decklog.errors.exceptions import DiceError
from decklog.projections.state import Person, State
from decklog.rules.combat.defences import (
    check_spelling,
    get_weapon_qualities,
    has_required_qualities,
    is_weapon_damage,
    list_known_qualities,
)
from decklog.rules.combat.object_defences import has_listed_word
from decklog.rules.combat.traits import Defences, build_defences, find_creature_type
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.rules.rulebook.models import CreatureType
from decklog.rules.rulebook.overrides import get_rulebook

DAMAGE_TYPES = ENERGY_TYPES  # physical damage has an empty type
IMMUNITIES = (*ENERGY_TYPES, CRITICAL_HITS, PRECISION)

_ENERGY_TYPE = re.compile(rf"\b({'|'.join(ENERGY_TYPES)})\b(?! iron)")  # not `cold iron`
_PLAYED_IMMUNITIES = (*IMMUNITIES, "nonlethal", "weapon")
_DR_TYPO_CUTOFF = 0.8  # at the default similarity, DR/wood is a typo of DR/good
# By field: its label in a stat block, and its parser.
_DEFENCE_FIELDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "dr": ("DR", parse_damage_reductions),
    "resist": ("resist", parse_resistances),
    "immune": ("immune", parse_damage_types),
    "vulnerable": ("vulnerable", parse_damage_types),
}


def find_damage_type(text: str, qualities: str = "") -> str:
    match = _ENERGY_TYPE.search(normalize_damage_type(text))
    return match[1] if match else ""


def classify_damage(state: State, text: str, *, is_spell: bool) -> tuple[str, str | None]:
    """DR applies only if `text` is a weapon's type."""
    energy_type = find_damage_type(text)
    if not energy_type and is_weapon_damage(text):
        return "", get_weapon_qualities(state, "", text)
    return energy_type or normalize_damage_type(text), None


def parse_defences(state: State, texts: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """Also raise if a defence looks like a typo, since it would never apply."""
    fields: dict[str, Any] = {}
    qualified_defences: list[str] = []
    for field, text in texts.items():
        label, parse = _DEFENCE_FIELDS[field]
        plain_text, qualified_items = split_qualified_defences(text)
        try:
            fields[field] = parse(plain_text) or None
        except DiceError as error:
            raise DiceError(error.problem, error.hint, parameters=(field,)) from None
        qualified_defences += (
            f"{label} {item.removeprefix(label).strip()}" for item in qualified_items
        )
    for field in ("resist", "immune", "vulnerable"):
        check_spelling(fields.get(field) or (), ENERGY_TYPES)
    check_spelling(fields.get("dr") or (), list_known_qualities(state), _DR_TYPO_CUTOFF)
    return fields, qualified_defences


class _DamageDefences(NamedTuple):
    defences: Defences
    qualities: str | None

    def has_effect_on(self, damage_type: str) -> bool:
        defences = self.defences
        if not damage_type:
            return bool(defences.dr) or "weapon" in defences.immune
        return damage_type in (*defences.resist, *defences.immune, *defences.vulnerable)

    def compute_modifiers(self, amount: int, damage_type: str, *, lethal: bool) -> ModifierSet:
        """DR applies only if `damage_type` is empty and `qualities` is not None."""
        defences, qualities = self
        modifiers, is_weapon = ModifierSet(), not damage_type and qualities is not None
        if (
            immunity := "weapon" if is_weapon else normalize_immunity(damage_type)
        ) in defences.immune:
            return modifiers.add(f"{immunity} immunity", -amount)
        if not lethal and "nonlethal" in defences.immune:
            return modifiers.add("immunity", -amount)
        for name, creature_type in defences.creature_types.items():
            remaining = amount + modifiers.total
            taken = _compute_damage_taken(creature_type, remaining, damage_type, qualities)
            modifiers.add(name, taken - remaining)
        if damage_type in defences.vulnerable:
            modifiers.add(f"{damage_type} vulnerability", (amount + modifiers.total) // 2)
        reductions = {f"{damage_type} resistance": defences.resist.get(damage_type, 0)}
        if is_weapon:
            for requirement, reduction in defences.dr.items():
                if not has_required_qualities(qualities or "", requirement):
                    reductions[f"DR/{requirement}"] = reduction
        best = max(reductions, key=reductions.__getitem__)  # reductions do not stack
        return modifiers.add(best, -min(reductions[best], amount + modifiers.total))


def build_damage_defences(state: State, person: Person, qualities: str | None) -> _DamageDefences:
    return _DamageDefences(build_defences(state, person.sheet, qualities), qualities)


def _compute_damage_taken(
    creature_type: CreatureType, amount: int, damage_type: str, qualities: str | None
) -> int:
    """Return all, half or none of `amount`. Untyped damage with no weapon is never reduced."""
    if qualities is None and not damage_type:
        return amount
    if has_listed_word(f"{damage_type} {qualities or ''}", creature_type.full_from):
        return amount
    required = creature_type.weapon_needs
    if required and qualities is not None and not has_listed_word(qualities, required):
        return 0
    is_halved = has_listed_word(f"all {damage_type or qualities}", creature_type.half_from)
    return amount // 2 if is_halved else amount


def list_unplayed_defences(state: State, person: Person, *, is_weapon: bool) -> list[str]:
    immunities = (
        f"immunity to {name}"
        for name in person.sheet.immune or ()
        if not _is_played_immunity(state, name) and (not is_weapon or is_weapon_damage(name))
    )
    vulnerabilities = (name for name in person.sheet.vulnerable or () if name not in ENERGY_TYPES)
    return [*immunities, *(f"vulnerability to {name}" for name in vulnerabilities)]


def _is_played_immunity(state: State, name: str) -> bool:
    immunity = normalize_immunity(name)
    return (
        immunity in _PLAYED_IMMUNITIES
        or immunity.replace(" ", "_") in get_rulebook(state).immunity
        or bool(find_creature_type(state, name) or find_condition_type(state, name)[0])
    )
