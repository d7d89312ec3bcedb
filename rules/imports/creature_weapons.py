"""The weapons of a pasted creature, and how its attacks are reported."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from decklog import actions
from decklog.actions.base.field_types import MAX_NAME_LENGTH
from decklog.dice import Dice, parse_damage
from decklog.dice.damage_notation import format_attack_bonuses
from decklog.projections.state import State
from decklog.rules.combat.weapon_selection import infer_weapon_kind
from decklog.rules.game_system.registry import get_system
from decklog.text.formatting import format_signed
from decklog.text.matching import normalize_name
lazy from decklog.parsers.stat_blocks.creature import ParsedAttack

_MAX_SUFFIX_LENGTH = 10


def build_weapon_actions(
    state: State, attacks: list[ParsedAttack]
) -> list[tuple[str, actions.WeaponAdd]]:
    """Return each weapon's source and action. A repeated name gets a suffix like ` (2)`."""
    weapons, name_counts = [], Counter[str]()
    for attack in _split_double_weapons(attacks):
        key = normalize_name(attack.name)
        name_counts[key] += 1
        suffix = f" ({name_counts[key]})" if name_counts[key] > 1 else ""
        kind = (infer_weapon_kind(state, attack.name) or "thrown") if attack.is_ranged else None
        action = actions.WeaponAdd(
            person="-",  # a placeholder: the person does not exist yet
            name=attack.name[: MAX_NAME_LENGTH - _MAX_SUFFIX_LENGTH] + suffix,
            damage=attack.damage,
            attack=format_attack_bonuses(attack.bonuses * attack.attack_count or (0,)),
            kind=kind,
            type=attack.type,
            touch=attack.is_touch or None,
            joins=attack.joins_previous,
            sure_hit=attack.is_sure_hit,
            rider=attack.riders,
        )
        weapons.append((attack.source, action))
    return weapons


def _split_double_weapons(attacks: list[ParsedAttack]) -> Iterator[ParsedAttack]:
    """Yield `attacks`, with one for each head of a weapon whose heads differ in damage."""
    for attack in attacks:
        if attack.off_hand_damage is None:
            yield attack
        else:
            yield attack._replace(bonuses=attack.bonuses[:1])
            yield attack._replace(
                bonuses=attack.bonuses[1:], damage=attack.off_hand_damage, joins_previous=True
            )


def describe_weapon(state: State, weapon: actions.WeaponAdd) -> str:
    bonus = format_signed(weapon.attack) if isinstance(weapon.attack, int) else weapon.attack
    roll = "no roll" if weapon.sure_hit else bonus
    damage = weapon.damage and get_system(state).format_damage(weapon.damage)
    kind_labels = get_system(state).stat_blocks.WEAPON_KIND_LABELS
    details = (
        f"{roll}, {damage}" if damage else "called as totals",
        *(f"a reminder of {rider}" for rider in weapon.rider),
        "touch" if weapon.touch else None,
        weapon.type,
        weapon.kind and kind_labels.get(weapon.kind, weapon.kind),
        "with the one before" if weapon.joins else None,
    )
    return f"{weapon.name}: {', '.join(filter(None, details))}"


def dump_attack(attack: ParsedAttack) -> dict[str, Any]:
    """Return `attack` as in a report's `figures`. A called attack has no bonuses and no damage."""
    damage = attack.damage and _format_base_dice(attack.damage)
    return {"name": attack.name, "bonuses": list(attack.bonuses), "damage": damage}


def _format_base_dice(damage: str) -> str:
    """Return the base dice of `damage`, without damage types, critical range or extra dice."""
    dice = parse_damage(damage).base_dice
    return str(Dice(tuple(replace(pool, tag="") for pool in dice.pools), dice.bonus))


def iter_attack_assumptions(attacks: list[ParsedAttack]) -> Iterator[str]:
    if not attacks:
        yield "their attacks are called as totals"
    for attack in attacks:
        if attack.damage is None:
            yield f"{attack.name} is called as totals"
            continue
        if attack.is_sure_hit:
            yield f"{attack.name} needs no attack roll"
        damage = parse_damage(attack.damage)
        if damage.base_dice == Dice() and all(extra.dice == Dice() for extra in damage.extras):
            yield f"{attack.name} deals no damage"
