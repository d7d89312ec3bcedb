"""What a part of a ship subtracts from damage, or adds to it. The rules and the odds share it."""

from functools import lru_cache
from typing import NamedTuple

from decklog.dice.defence_notation import ENERGY_TYPES, normalize_damage_type
from decklog.events import Part
from decklog.projections.state import Ship, State
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.rulebook.overrides import get_rulebook


class DamageSource(NamedTuple):
    """The properties of a weapon or an effect that matter to an object."""

    description: str = ""  # its name and types, like `adamantine axe`
    is_ranged_weapon: bool = False  # False for a siege engine or a spell
    is_lethal: bool = True
    applies_hardness: bool = True
    applies_threshold: bool = True


class PartDefences(NamedTuple):
    """The defences of one part against one `DamageSource`."""

    hp: int
    hardness: int | None  # None if the part has no such figure
    threshold: int
    doubled_types: str  # comma-separated
    immune_types: str  # comma-separated
    weapon_percent: int  # of the damage that is not energy
    is_lethal: bool

    def compute_modifiers(self, amount: int, damage_type: str) -> ModifierSet:
        """Return the modifiers to `amount` of `damage_type` that apply before hardness."""
        if not self.is_lethal:
            return ModifierSet().add("nonlethal immunity", -amount)
        if has_listed_word(damage_type, self.immune_types):
            return ModifierSet().add(f"{damage_type} immunity", -amount)
        modifiers = ModifierSet()
        if has_listed_word(damage_type, self.doubled_types):
            modifiers.add(f"{damage_type} vulnerability", amount)
        if damage_type not in ENERGY_TYPES:
            total = amount + modifiers.total
            modifiers.add("ranged weapon", total * self.weapon_percent // 100 - total)
        return modifiers

    def compute_lost_hp(self, modified_total: int) -> int:
        """Return the hit points lost to one hit. Its types count together against both figures."""
        if modified_total < self.threshold:
            return 0
        return min(max(modified_total - (self.hardness or 0), 0), self.hp)


@lru_cache(maxsize=256)
def has_listed_word(text: str, word_list: str) -> bool:
    """Return whether `text` has a word of the comma-separated `word_list`."""
    words = filter(None, map(normalize_damage_type, word_list.split(",")))
    return any(f" {word} " in f" {normalize_damage_type(text)} " for word in words)


def build_part_defences(state: State, ship: Ship, part: Part, source: DamageSource) -> PartDefences:
    rulebook, sheet = get_rulebook(state), ship.sheet.parts[part]
    if hardness := sheet.hardness:
        # A +4 weapon counts as adamantine only against DR, so the weapon's qualities are not used.
        is_adamantine = has_listed_word(source.description, rulebook.weapons["adamantine"])
        is_bypassed = is_adamantine and hardness < rulebook.damage.adamantine_hardness
        hardness = hardness if source.applies_hardness and not is_bypassed else 0
    return PartDefences(
        hp=ship.hp[part],
        hardness=hardness,
        threshold=(sheet.threshold or 0) if source.applies_threshold else 0,
        doubled_types="" if part == "structure" else rulebook.part[part].double_from,
        immune_types=rulebook.damage.ship_immune,
        weapon_percent=rulebook.damage.ranged_percent if source.is_ranged_weapon else 100,
        is_lethal=source.is_lethal,
    )
