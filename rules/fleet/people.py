"""Handlers for the `person` and `weapon` commands, which add, change and retire people."""

import re
from collections.abc import Iterable
from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import is_weapon_name
from decklog.actions.base.input_validation import to_slug
from decklog.actions.base.save_bonuses import update_save_bonuses, update_skill_bonuses
from decklog.actions.base.selectors import split_ids
from decklog.dice import split_weapon_name
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.events import Id
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.sides import are_foes, get_side, is_present
from decklog.projections.state import Person, State
from decklog.rules.approach.batteries import refresh_battery
from decklog.rules.combat.person_damage import kill_person, update_person_state
from decklog.rules.combat.weapon_selection import resolve_weapon_name
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import generate_member_names, normalize_count, parse_group
from decklog.rules.core.name_resolution import get_used_names, require_unused_name
from decklog.rules.core.preconditions import require_person
from decklog.rules.core.recorded_choices import has_lettered_group
from decklog.rules.core.registry import register_handler
from decklog.rules.core.secrecy import inherit_secrecy, is_secret_name
from decklog.rules.core.visibility import reveal_if_unmet
from decklog.rules.encounter.phases import retire_person
from decklog.rules.fleet.copies import copy_person_attributes, emit_source
from decklog.rules.fleet.defences import parse_defence_attributes
from decklog.rules.fleet.hit_dice import roll_hit_points
from decklog.rules.fleet.ships import get_sheet_arguments
from decklog.rules.fleet.weapons import WeaponList, build_basic_weapon, remove_weapon, upsert_weapon
from decklog.rules.game_system.registry import get_system
from decklog.rules.players import change_attendance
from decklog.text.matching import normalize_name
lazy from decklog.rules.fleet.summons import add_allies, build_ally_attributes, resolve_master

_COUNTED_PLURAL_PATTERN = re.compile(r"[0-9]+ .*s")
_BONUS_UPDATERS = {"saves": update_save_bonuses, "skills": update_skill_bonuses}
_ROLE_ALIASES = {"lookout": "look-out", "boatswain": "bosun", "helmsman": "pilot"}


def _parse_person_attributes(
    state: State, action: actions.PersonAttributesAction
) -> dict[str, Any]:
    """Return the fields of a `PersonSheet` that `action` sets."""
    attributes = get_sheet_arguments(ev.PersonSheet, action)
    for name in _BONUS_UPDATERS:  # `_update_bonuses` merges them with each person's
        attributes.pop(name, None)
    if action.role:
        attributes["roles"] = _parse_roles(action.role)
    if action.trait:
        attributes["traits"] = (
            tuple(text for text in action.trait if text.casefold() != "none") or None
        )
    attributes |= parse_defence_attributes(state, action)
    if action.player and action.player.casefold() == "none":
        attributes["player"] = None
    if action.prisoner is not None or action.party:  # joining the party frees a prisoner
        attributes["prisoner"] = action.prisoner or None
    return attributes


def _update_bonuses(
    sheet_fields: dict[str, Any], action: actions.PersonAttributesAction
) -> dict[str, Any]:
    """Return the `saves` and `skills` of `action`, merged into those of `sheet_fields`."""
    return {
        name: update(sheet_fields.get(name) or {}, texts) or None
        for name, update in _BONUS_UPDATERS.items()
        if (texts := getattr(action, name))
    }


def _parse_roles(raw_values: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct canonical roles in comma-separated `raw_values`. `none` is no role."""
    slugs = (to_slug(role) for raw_value in raw_values for role in raw_value.split(","))
    roles = (_ROLE_ALIASES.get(slug, slug) for slug in slugs if slug not in ("", "none"))
    return tuple(dict.fromkeys(roles))


def _check_name_not_omitted(state: State, action: actions.PersonAdd) -> None:
    """Raise if `action.name` is probably a ship, as in `person add gull --role pilot`."""
    if action.ship or action.hp or action.like or action.summoned_by or action.by:
        return
    padded_name = f" {normalize_name(action.name)} "
    for ship in state.ships.values():
        if padded_name in f" {normalize_name(ship.name)} ":
            raise InvalidInputError(
                f"The name of the person who comes aboard {ship.name} is missing.",
                t"Give a name after the ship's. "
                t"For a creature of that name, give its {cite_option('hp')}.",
                parameters=("hp",),
            )


@register_handler(actions.PersonAdd, accepts_name_list=True)
def handle_person_add(context: DecisionContext, action: actions.PersonAdd) -> None:
    _check_name_not_omitted(context.state, action)
    if (action.count or 1) > 1 and _COUNTED_PLURAL_PATTERN.fullmatch(normalize_count(action.name)):
        raise InvalidInputError(
            f"The number is given both in '{action.name}' and as {action.count}.",
            t"Give it once: before the name, or with {cite_option('count')}.",
            parameters=("count",),
        )
    add_people(context, action)
    emit_source(context, action)


def add_people(
    context: DecisionContext,
    action: actions.PersonAdd,
    weapon_actions: Iterable[actions.WeaponAdd] = (),
    *,
    is_extra: bool = False,
    is_name_unused: bool = False,
) -> list[Person]:
    """Add and return one person or a group, each with the weapons of `weapon_actions`.

    `is_extra` makes a single person count as a member of a group. `is_name_unused` skips the scan
    of all names, for a caller that has an index of them.
    """
    state, group = context.state, parse_group(action.name, action.count)
    if action.by or action.summoned_by or action.rounds or action.spell or action.item:
        action = resolve_master(context, action)
    attributes: dict[str, Any] = {"hidden": context.is_secret, "extra": is_extra or bool(group)}
    if action.source:
        attributes |= copy_person_attributes(state, action.source.sheet)
    if action.by:
        attributes |= build_ally_attributes(state, action.by, is_summoned=bool(action.summoned_by))
        is_used = normalize_name(action.name) in map(normalize_name, get_used_names(state))
        if action.summoned_by and is_used and not group:
            group, attributes["extra"] = (action.name, 1), True
    attributes |= _parse_person_attributes(state, action)
    attributes |= _update_bonuses(attributes, action)
    if attributes.get("player") and not is_party(state, action.ship):
        attributes.setdefault("party", True)
    if weapons := _build_initial_weapons(state, action, weapon_actions):
        attributes["weapons"] = weapons
    if group:
        is_lettered = (
            attributes["hidden"]
            or is_hidden(state, action.ship or "")
            or has_lettered_group(context.recorded, group[0], action.ship)
        )
        names = generate_member_names(*group, get_used_names(state), hidden=is_lettered)
    else:
        require_unused_name(action.name, () if is_name_unused else get_used_names(state))
        names = [action.name]

    hp = action.hp or (action.source and action.source.hit_dice)
    people = []
    for name in names:
        if isinstance(hp, str):
            ordinal = sum(type(event) is ev.PersonAdded for event in context.events) + 1
            attributes["hp"] = roll_hit_points(context, hp, name, ordinal)
        sheet = ev.PersonSheet.model_validate(attributes | {"name": name})
        person_id = context.allocate_id("p")
        context.emit(ev.PersonAdded(person=person_id, sheet=sheet))
        people.append(state.people[person_id])
        if action.hidden is False:
            reveal_if_unmet(context, person_id)
    if action.by:
        add_allies(context, people, action.by, action)
    if action.ship:
        refresh_battery(context, state.ships[action.ship], only_people=True)
    return people


def _build_initial_weapons(
    state: State, action: actions.PersonAdd, weapon_actions: Iterable[actions.WeaponAdd]
) -> WeaponList:
    weapons: WeaponList = ()
    name, damage = split_weapon_name(action.weapon or "")
    if is_weapon_name(damage):
        name, damage = damage, ""
    if name:
        named_weapon = actions.WeaponAdd(
            person=action.name, name=name, damage=damage or None, attack=action.attack
        )
        weapon_actions = (named_weapon, *weapon_actions)
    elif action.weapon:
        notation = get_system(state).format_damage(action.weapon)
        weapons = (build_basic_weapon(notation, notation, action.attack),)
    elif action.attack:
        raise InvalidInputError(
            t"{cite_option('attack')} is the bonus of a weapon.",
            t"Give its damage too, like 1d6+2, as {cite_option('weapon')}.",
            parameters=("attack", "weapon"),
        )
    for weapon_action in weapon_actions:
        if is_secret_name(state, weapon_action.name):
            weapon_action = weapon_action.model_copy(update={"secret": True})
        weapons = upsert_weapon(state, weapons, weapon_action)
    return weapons


def change_person(
    context: DecisionContext, person: Person, hp_now: int | None = None, **attributes: Any
) -> None:
    """Update the sheet of `person` with `attributes`. `hp_now` sets their current hit points."""
    state, sheet = context.state, person.sheet.model_copy(update=attributes)
    if sheet.name != person.name:
        require_unused_name(sheet.name, get_used_names(state, excluded_id=person.id))
    hp = get_system(state).health.compute_hp(person, sheet.hp, hp_now)
    if hp > sheet.hp:
        raise InvalidInputError(
            f"{hp} hp is more than the full {sheet.hp}.",
            t"Raise that with {cite_option('hp')}.",
            parameters=("hp",),
        )
    if (sheet, hp) == (person.sheet, person.hp):
        return
    is_captured = sheet.prisoner and not person.sheet.prisoner
    context.emit(ev.PersonChanged(person=person.id, sheet=sheet, hp=hp))
    encounter = state.active_encounter
    is_fighting = encounter and not encounter.winner_id and encounter.turn_order.has_slot(person.id)
    if is_captured and is_fighting:
        context.emit(ev.FightLeft(person=person.id))
    update_person_state(context, person, stable=person.state == "stable")
    if ship := state.find_ship_of(person):
        refresh_battery(context, ship, only_people=True)


def _preserve_allegiance(
    context: DecisionContext, person: Person, ship_id: Id | None
) -> dict[str, object]:
    """Return the attributes that keep the allegiance of `person` on a move to `ship_id`.

    People take the allegiance of their new ship, unless they are the party's, move during an
    encounter, or leave a defeated ship for an enemy one, which makes them prisoners. In an
    encounter this also emits the event that keeps them on their side.
    """
    state, old_ship_id = context.state, person.sheet.ship or ""
    is_in_party = is_party(state, person.id)
    attributes: dict[str, object] = {}
    if is_in_party != is_party(state, ship_id):
        attributes["party"] = is_in_party

    latest_encounter = state.latest_encounter
    exit_kind = latest_encounter.exits.get(old_ship_id) if latest_encounter else None
    if (
        ship_id
        and exit_kind in ("surrendered", "sunk")
        and are_foes(state, ship_id, old_ship_id)
        and person.sheet.party in (None, is_party(state, old_ship_id))
    ):
        return attributes | {"prisoner": True}

    encounter = state.active_encounter
    if encounter and is_present(state, person.id) and not person.sheet.prisoner:
        side = get_side(state, person.id) or 0
        if person.id not in encounter.sides and get_side(state, ship_id or "") != side:
            context.emit(ev.SideJoined(members=(person.id,), side=side))
        return attributes
    return {} if ship_id and not is_in_party else attributes


@register_handler(actions.PersonSet, require_person)
def handle_person_set(context: DecisionContext, action: actions.PersonSet) -> None:
    if action.ship and action.no_ship:
        raise InvalidInputError(
            "They are aboard one ship, or none.",
            t"Leave out {cite_option('ship')} or {cite_option('no-ship')}.",
            parameters=("ship", "no_ship"),
        )
    attributes = _parse_person_attributes(context.state, action)
    if action.no_ship:
        attributes["ship"] = None
    for ordinal, person_id in enumerate(split_ids(action.person), 1):
        person, allegiance = context.state.people[person_id], {}
        attributes |= _update_bonuses(dict(person.sheet), action)
        changes_ship = attributes.get("ship", person.sheet.ship) != person.sheet.ship
        if changes_ship and action.party is None:
            allegiance = _preserve_allegiance(context, person, action.ship)
        if attributes.get("player") and not is_party(context.state, person_id):
            allegiance["party"] = True
        changes = allegiance | attributes
        if "defences" in attributes and not action.defence:  # only `--defence` replaces the others
            defences = (*(person.sheet.defences or ()), *attributes["defences"])
            changes["defences"] = tuple(dict.fromkeys(defences))
        if isinstance(action.hp, str):
            changes["hp"] = roll_hit_points(context, action.hp, person.name, ordinal)
        change_person(context, person, action.hp_now, **changes)
        if action.dead:
            _kill_if_alive(context, person)
        if action.hidden is False:
            reveal_if_unmet(context, person_id)
    if action.absent is not None:
        change_attendance(context, split_ids(action.person), is_absent=action.absent)


@register_handler(actions.Kill, require_person)
def handle_kill(context: DecisionContext, action: actions.Kill) -> None:
    for person_id in split_ids(action.person):
        _kill_if_alive(context, context.state.people[person_id])


def _kill_if_alive(context: DecisionContext, person: Person) -> None:
    if person.state != "dead":
        kill_person(context, person)
        if ship := context.state.find_ship_of(person):
            refresh_battery(context, ship, only_people=True)


@register_handler(actions.PersonRename, require_person)
def handle_person_rename(context: DecisionContext, action: actions.PersonRename) -> None:
    change_person(context, context.state.people[action.person], name=action.name)


@register_handler(actions.PersonRetire, require_person)
def handle_person_retire(context: DecisionContext, action: actions.PersonRetire) -> None:
    for person_id in split_ids(action.person):
        retire_person(context, person_id, "retired")


@register_handler(actions.WeaponAdd, require_person, accepts_name_list=True)
def handle_weapon_add(context: DecisionContext, action: actions.WeaponAdd) -> None:
    inherit_secrecy(context, action.name)
    action = action.model_copy(update={"secret": context.is_secret})
    for person_id in split_ids(action.person):
        person = context.state.people[person_id]
        weapons = upsert_weapon(context.state, person.sheet.weapons, action)
        change_person(context, person, weapons=weapons)


@register_handler(actions.WeaponRemove, require_person)
def handle_weapon_remove(context: DecisionContext, action: actions.WeaponRemove) -> None:
    person = context.state.people[action.person]
    weapon = resolve_weapon_name(person, action.weapon)
    context.update_action(weapon=weapon.name)
    change_person(context, person, weapons=remove_weapon(person.sheet.weapons, weapon))
