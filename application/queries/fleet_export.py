"""Exporting a fleet file. Its keys are the options of `ship add`, `engine add` and the like."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, groupby
from typing import get_args

from decklog import events as ev
from decklog.actions.base.field_types import MAX_FILE_LENGTH, MAX_GROUP_SIZE
from decklog.dice.damage_notation import format_attack_bonuses
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command
from decklog.parsers.toml import TomlTable, serialize_toml
from decklog.projections.descriptions import get_attributes
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.weapon_selection import has_quality_by_name
from decklog.rules.core.name_groups import generate_member_names
from decklog.rules.core.name_resolution import resolve_name
from decklog.rules.fleet.weapons import build_basic_weapon
from decklog.rules.imports.fleet_file import MAX_FLEET_ITEMS
from decklog.rules.seamanship.manning import compute_full_complement

_HEADER = "# A decklog fleet, for `decklog ship import`. It is the GM's: hidden things are in it."


def export_fleet(state: State, ship_names: Iterable[str] = ()) -> str:
    """Return the ships `ship_names` as TOML; by default all ships, and the people aboard none."""
    ship_ids = dict.fromkeys(resolve_name(state, name, ("ship",)) for name in ship_names)
    if ship_ids:
        ships, shipless_people = [state.ships[id_] for id_ in ship_ids], []
    else:
        ships = list(state.ships.values())
        shipless_people = [person for person in state.people.values() if not person.sheet.ship]
    if not (ships or shipless_people):
        raise RuleViolationError(
            "There are no ships to export.", t"Add one with {cite_command('ship add', 'NAME')}."
        )
    people_by_ship = {ship.id: state.get_people_aboard(ship.id) for ship in ships}
    document: TomlTable = {
        "ship": [_serialize_ship(state, ship, people_by_ship[ship.id]) for ship in ships],
        "person": _serialize_people(state, shipless_people, is_ship_hidden=False),
    }
    text = f"{_HEADER}\n\n{serialize_toml(document)}"
    people = chain(shipless_people, *people_by_ship.values())
    item_count = sum(1 + len(ship.engines) for ship in ships)
    item_count += sum(1 + len(person.sheet.weapons) for person in people)
    if item_count > MAX_FLEET_ITEMS or len(text) > MAX_FILE_LENGTH:  # it could not be imported
        raise RuleViolationError(
            f"This fleet has {item_count:,} ships, engines, people and weapons in {len(text):,} "
            f"characters. A fleet file holds at most {MAX_FLEET_ITEMS:,} in {MAX_FILE_LENGTH:,}.",
            t"Export a few ships at a time with {cite_command('ship export', 'SHIP...')}.",
        )
    return text


def _serialize_ship(state: State, ship: Ship, people: list[Person]) -> TomlTable:
    sheet = ship.sheet
    # If `crew` is omitted, the imported ship's crew keeps growing with each new engine.
    is_crew_default = ship.has_automatic_crew and ship.able_hands == compute_full_complement(ship)
    parts: TomlTable = {
        part: {"hp": ship.hp[part] if ship.hp[part] < part_sheet.max else None, **dict(part_sheet)}
        for part, part_sheet in sheet.parts.items()
    }
    return {
        "name": sheet.name,
        "type": sheet.type,
        **sheet.model_dump(exclude={"parts", "part_names", "crew_given"}, exclude_defaults=True),
        "crew": None if is_crew_default else ship.able_hands,
        "disabled": ship.disabled_hands or None,
        "prisoners": ship.prisoner_count or None,
        "aim": None if ship.aim == "structure" else sheet.get_part_name(ship.aim),
        **{sheet.get_part_name(part): parts.get(part, 0) for part in get_args(ev.Part)},
        "engine": [_serialize_engine(engine) for engine in ship.engines.values()],
        "person": _serialize_people(state, people, is_ship_hidden=sheet.hidden),
    }


def _serialize_engine(sheet: ev.EngineSheet) -> TomlTable:
    attributes = sheet.model_dump() | {"dc": sheet.dc or 0, "hidden": sheet.hidden or None}
    return _serialize_name(sheet.name) | attributes | {"damage": sheet.damage or None}


def _serialize_name(name: str) -> TomlTable:
    """Return `name`, with `count = 1` if it would be imported as a group, like `4 Fingers`."""
    return {"name": name, "count": 1 if name[0].isdigit() else None}


def _serialize_people(
    state: State, people: list[Person], *, is_ship_hidden: bool
) -> list[TomlTable]:
    """Return a table for each person, or one for a run of extras that `person add` can recreate."""
    tables: list[TomlTable] = []
    for group_name, run in groupby(people, _get_group_name):
        members, group = list(run), None
        if group_name and 1 < len(members) <= MAX_GROUP_SIZE:
            group = _serialize_group(state, group_name, members, is_ship_hidden=is_ship_hidden)
        tables += [group] if group else (_serialize_person(state, item) for item in members)
    return tables


def _get_group_name(person: Person) -> str:
    return person.name.rpartition(" ")[0] if person.sheet.extra else ""


def _serialize_group(
    state: State, name: str, members: list[Person], *, is_ship_hidden: bool
) -> TomlTable | None:
    """Return one table for `members`, or None if they differ from a newly added group."""
    sheet = members[0].sheet
    template = _serialize_person(state, Person("", sheet, sheet.hp))
    names = generate_member_names(name, len(members), (), hidden=is_ship_hidden or sheet.hidden)
    expected = [template | {"name": member_name} for member_name in names]
    if [_serialize_person(state, member) for member in members] != expected:
        return None
    table = template | {"name": name, "count": len(members), "extra": None}
    if len(sheet.weapons) == 1:
        [weapon] = sheet.weapons
        bonuses = format_attack_bonuses(weapon.attack_bonuses)
        if weapon == build_basic_weapon(weapon.name, weapon.name, bonuses):
            table |= {"weapon": weapon.damage, "attack": bonuses}
    return table


def _serialize_person(state: State, person: Person) -> TomlTable:
    sheet = person.sheet
    if person.state == "unconscious" and not person.nonlethal_damage:  # knocked out from full hp
        person = replace(person, hp=sheet.hp, temporary_hp=0, nonlethal_damage=sheet.hp)
    return {
        **_serialize_name(sheet.name),
        "role": sheet.roles or None,
        **sheet.model_dump(
            exclude={"ship", "roles", "weapons", "resistant"}, exclude_defaults=True
        ),
        **get_attributes(sheet),
        "defences": sheet.defences,  # a list, since one may have commas
        "skills": tuple(f"{name} {bonus:+}" for name, bonus in (sheet.skills or {}).items())
        or None,
        "hp_now": person.hp if person.hp < sheet.hp else None,
        "temp_hp": person.temporary_hp or None,
        "nonlethal": person.nonlethal_damage or None,
        "stable": True if person.state == "stable" else None,
        # At 0 hp the living can be dead or dying.
        "dead": True if person.state == "dead" and sheet.con and not person.hp else None,
        "weapon": [
            _serialize_weapon(state, weapon, is_first=index == 0)
            for index, weapon in enumerate(sheet.weapons)
        ],
    }


def _serialize_weapon(state: State, weapon: ev.Weapon, *, is_first: bool) -> TomlTable:
    # If `joins` is omitted, the import infers it from the name of a later weapon.
    is_joins_inferred = not is_first and (
        weapon.kind == "melee" or has_quality_by_name(state, weapon.name, "natural")
    )
    return {
        **weapon.model_dump(exclude={"spell_range", "later_attacks"}, exclude_defaults=True),
        "attack": format_attack_bonuses(weapon.attack_bonuses) or None,
        "kind": weapon.kind,
        "spell": weapon.spell_range,
        "joins": weapon.joins or (False if is_joins_inferred else None),
    }
