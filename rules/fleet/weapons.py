"""Operations on a person's weapon list. Its order is the order of a full attack."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import parse_attack_bonuses
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.projections.state import State
from decklog.rules.combat.weapon_selection import has_quality_by_name, infer_weapon_kind
from decklog.rules.game_system.registry import get_system
from decklog.text.matching import normalize_name

WeaponList = tuple[ev.Weapon, ...]


def build_basic_weapon(name: str, damage: str | None, attack: int | str) -> ev.Weapon:
    """Return a melee weapon. `attack` is one bonus, or iterative bonuses like `+11/+6`."""
    first_bonus, *later_bonuses = parse_attack_bonuses(attack)
    return ev.Weapon(
        name=name, damage=damage, attack=first_bonus, later_attacks=tuple(later_bonuses) or None
    )


def build_weapon(state: State, action: actions.WeaponAdd) -> ev.Weapon:
    """Return the weapon that `action` describes, or raise InvalidInputError."""
    if action.spell:
        kind: ev.WeaponKind = "spell"
    else:
        kind = action.kind or infer_weapon_kind(state, normalize_name(action.name)) or "melee"
    if kind == "spell" and not action.spell:
        raise InvalidInputError(
            "A spell has a range.",
            t"Set {cite_option('spell')} to close, medium or long.",
            parameters=("spell",),
        )
    if kind != "spell" and action.attack and not action.damage:
        raise InvalidInputError(
            "A weapon needs its damage.", "Give it after the name, like 1d8+2/19-20."
        )
    damage = action.damage and get_system(state).format_damage(action.damage)
    return build_basic_weapon(action.name, damage, action.attack).model_copy(
        update={
            "kind": kind,
            "spell_range": action.spell,
            "sure_hit": action.sure_hit,
            "touch": action.touch,
            "type": action.type,
            "riders": action.rider or None,
        }
    )


def upsert_weapon(state: State, weapons: WeaponList, action: actions.WeaponAdd) -> WeaponList:
    """Return `weapons` with the weapon of `action` appended, or replacing a same-named one."""
    weapon, key = build_weapon(state, action), normalize_name(action.name)
    weapons_by_key = {normalize_name(existing.name): existing for existing in weapons}
    weapons_by_key[key] = weapon
    index = list(weapons_by_key).index(key)
    if index == 0:
        joins = False
    elif action.joins is None:
        joins = _should_join_previous(state, weapon, list(weapons_by_key.values())[index - 1])
    else:
        joins = action.joins
    weapons_by_key[key] = weapon.model_copy(
        update={"hidden": action.secret, "joins": joins or None}
    )
    return tuple(weapons_by_key.values())


def _should_join_previous(state: State, weapon: ev.Weapon, previous: ev.Weapon) -> bool:
    """Return whether `weapon` is a natural attack that shares a full attack with `previous`.

    After a manufactured weapon a natural attack is secondary, which shows in its lower bonus.
    """
    is_secondary = previous.kind == "melee" and weapon.attack < previous.attack
    can_follow = is_secondary or has_quality_by_name(state, previous.name, "natural")
    return can_follow and has_quality_by_name(state, weapon.name, "natural")


def remove_weapon(weapons: WeaponList, weapon: ev.Weapon) -> WeaponList:
    """Return `weapons` without `weapon`. If it began a full attack, the next one now does."""
    index = weapons.index(weapon)
    following = list(weapons[index + 1 :])
    if following and not weapon.joins:
        following[0] = following[0].model_copy(update={"joins": None})
    return (*weapons[:index], *following)
