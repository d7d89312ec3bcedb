"""Selection of a person's weapon, and the attacks of a full attack with it."""

import re
from collections.abc import Iterable, Iterator

from decklog import events as ev
from decklog.actions.base.combat_field_types import MAX_ATTACKS
from decklog.actions.melee import Attack
from decklog.dice import parse_damage, split_weapon_name
from decklog.projections.state import Person, State
from decklog.rules.combat.defences import get_weapon_qualities, has_required_qualities
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.secrecy import is_secret_name
from decklog.rules.game_system.registry import get_system
from decklog.text.matching import find_unique_match, normalize_name

_DAMAGE_NOTATION = re.compile(r"[0-9]+$|\(?[0-9]*\s*d[0-9%]", re.IGNORECASE)
_BOW_NAME = re.compile(r"\b(long|short|cross)?bows?\b")
_COUNTED_WEAPON = re.compile(r"([0-9]{1,2}) .*s\b", re.IGNORECASE)  # like `2 claws`


def infer_weapon_kind(state: State, name: str) -> ev.WeaponKind | None:
    """Return the kind of a weapon whose `name` marks it as a bow, a crossbow or a firearm."""
    if match := _BOW_NAME.search(normalize_name(name)):
        return "crossbow" if match[1] == "cross" else "bow"
    return "firearm" if has_quality_by_name(state, name, "firearm") else None


def has_quality_by_name(state: State, name: str, quality: str) -> bool:
    return has_required_qualities(get_weapon_qualities(state, name), quality)


def resolve_weapon_name(person: Person, query: str) -> ev.Weapon:
    """Return the stored weapon of `person` that `query` matches. Raise unless there is just one."""
    weapons = {weapon.name: weapon for weapon in person.sheet.weapons}
    names = {name: name for name in weapons}
    return weapons[find_unique_match(query, names, f"weapon of {person.name}")]


def has_damage_notation(weapons: Iterable[ev.Weapon], query: str) -> bool:
    """Return whether `query` gives dice, like `harpoon 1d8+6`, and names none of `weapons`."""
    _, notation = split_weapon_name(query)
    return bool(_DAMAGE_NOTATION.match(notation)) and all(item.name != query for item in weapons)


def select_weapon(
    context: DecisionContext, person: Person, query: str | None, kinds: tuple[ev.WeaponKind, ...]
) -> ev.Weapon:
    """Return the weapon that `query` gives, as a stored weapon's name or like `harpoon 1d8+6`.

    The default is the first stored weapon of one of `kinds`, or else the first of any kind. A
    person with no stored weapon gets one without statistics, which only takes called totals.
    """
    weapons, action = person.sheet.weapons, context.action
    if not (isinstance(action, Attack) and action.spell):
        return _select_among(context, person, weapons, query, kinds)
    spell_key = normalize_name(action.spell)
    if not query:  # never the default weapon
        weapons = tuple(item for item in weapons if normalize_name(item.name) == spell_key)
    weapon = _select_among(context, person, weapons, query or action.spell, kinds)
    if weapon.name != weapon.damage and normalize_name(weapon.name) != spell_key:
        return weapon  # the spell accompanies a weapon's attack
    rules = get_system(context.state).attacks
    return rules.convert_to_spell(weapon, is_stored=weapon in weapons)


def _select_among(
    context: DecisionContext,
    person: Person,
    weapons: tuple[ev.Weapon, ...],
    query: str | None,
    kinds: tuple[ev.WeaponKind, ...],
) -> ev.Weapon:
    name, notation = split_weapon_name(query or "")
    has_damage = has_damage_notation(weapons, query or "")
    if has_damage or not weapons:
        damage = (
            get_system(context.state).format_damage(str(parse_damage(notation)))
            if has_damage
            else None
        )
        name = name or damage or notation
        kind = infer_weapon_kind(context.state, name) or kinds[0]
        is_secret = is_secret_name(context.state, name)
        return ev.Weapon(name=name, damage=damage, kind=kind, hidden=is_secret)
    if query and len(weapons) == 1 and weapons[0].name == weapons[0].damage != query:
        # The only weapon was given as dice, so any name is its name.
        is_secret = weapons[0].hidden or is_secret_name(context.state, query)
        return weapons[0].model_copy(update={"name": query, "hidden": is_secret})
    if query:
        weapon = resolve_weapon_name(person, query)
    else:
        weapon = next((weapon for weapon in weapons if weapon.kind in kinds), weapons[0])
    context.update_action(weapon=weapon.name)
    return weapon


def list_full_attack(person: Person, selected: ev.Weapon) -> list[tuple[ev.Weapon, int]]:
    """Return the weapon and bonus of each attack: those of `selected`, then of joined weapons."""
    routines: list[list[ev.Weapon]] = []
    for weapon in person.sheet.weapons:
        if not (routines and weapon.joins):
            routines.append([])
        routines[-1].append(weapon)
    routine = next((routine for routine in routines if selected in routine), [selected])
    selected_first = sorted(routine, key=lambda weapon: weapon != selected)
    return list(_iterate_attacks(selected_first))[:MAX_ATTACKS]


def _iterate_attacks(weapons: list[ev.Weapon]) -> Iterator[tuple[ev.Weapon, int]]:
    for weapon in weapons:
        bonuses = weapon.attack_bonuses
        if len(bonuses) == 1 and (match := _COUNTED_WEAPON.match(weapon.name)):
            bonuses *= max(int(match[1]), 1)
        for bonus in bonuses:
            yield weapon, bonus
