"""A person's traits: those on their sheet, and those that their creature types imply."""

from typing import NamedTuple

from decklog import events as ev
from decklog.dice.defence_notation import normalize_immunity, parse_damage_types
from decklog.parsers.toml import normalize_key
from decklog.projections.state import Person, State
from decklog.rules.rulebook.condition_types import find_condition_type, normalize_condition_name
from decklog.rules.rulebook.models import CreatureType
from decklog.rules.rulebook.overrides import get_rulebook

_NONLIVING_TYPE = "undead"  # assumed for a sheet with no Constitution, and no type that explains it
_DR_QUALITIES_OF_NATURAL_WEAPONS = {"magic": "magic", "epic": "epic magic"}


class Defences(NamedTuple):
    dr: frozendict[str, int]  # keyed by what bypasses it
    resist: frozendict[str, int]
    immune: frozenset[str]  # as `normalize_immunity` returns them
    vulnerable: frozenset[str]
    creature_types: frozendict[str, CreatureType]


def _normalize_type_name(name: str) -> str:
    return normalize_key(name).removesuffix("-traits")


def find_creature_type(state: State, name: str) -> CreatureType | None:
    """Return the rulebook's type for a name like `undead`, or an immunity like `undead traits`."""
    return get_rulebook(state).creature.get(_normalize_type_name(name))


def list_trait_immunities(immunities: tuple[str, ...] | None) -> list[str]:
    """Return those of `immunities` that name a creature type, like `undead traits`."""
    return [name for name in immunities or () if name.endswith(" traits")]


def get_creature_types(state: State, sheet: ev.PersonSheet) -> dict[str, CreatureType]:
    """Return the rulebook's entries for the types of `sheet`, and for defences like amorphous."""
    names = (*(sheet.types or ()), *(sheet.defences or ()), *list_trait_immunities(sheet.immune))
    types = {
        _normalize_type_name(name): creature_type
        for name in names
        if (creature_type := find_creature_type(state, name))
    }
    if not (sheet.con or any(creature_type.no_constitution for creature_type in types.values())):
        types[_NONLIVING_TYPE] = get_rulebook(state).creature[_NONLIVING_TYPE]
    return types


def build_defences(state: State, sheet: ev.PersonSheet, qualities: str | None = None) -> Defences:
    """Return the defences of `sheet` against a weapon with the space-separated `qualities`."""
    immune, vulnerable = list(sheet.immune or ()), list(sheet.vulnerable or ())
    creature_types = get_creature_types(state, sheet)
    for creature_type in creature_types.values():
        if not (creature_type.unless and f" {creature_type.unless} " in f" {qualities} "):
            immune += parse_damage_types(creature_type.immune)
        vulnerable += parse_damage_types(creature_type.vulnerable)
    return Defences(
        frozendict(sheet.dr or {}),
        frozendict(sheet.resist or {}),
        frozenset(map(normalize_immunity, immune)),
        frozenset(vulnerable),
        frozendict(creature_types),
    )


def list_wielder_qualities(state: State, sheet: ev.PersonSheet, *, is_natural: bool) -> list[str]:
    """Return the qualities that a weapon gains from its wielder, for bypassing damage reduction.

    An alignment subtype applies to every weapon, and DR/magic or DR/epic to natural weapons.
    """
    qualities = [
        creature_type.weapons for creature_type in get_creature_types(state, sheet).values()
    ]
    if is_natural:
        dr_words = " ".join(sheet.dr or ()).split()
        qualities += (_DR_QUALITIES_OF_NATURAL_WEAPONS.get(word, "") for word in dr_words)
    return list(filter(None, qualities))


def find_condition_immunity(state: State, person: Person, name: str) -> str | None:
    """Return an immunity of `person` that prevents the condition or effect `name`.

    One that a hidden condition grants does not count, because its effect would disclose that.
    """
    immunities = build_defences(state, person.sheet).immune
    for condition in person.conditions.values():
        if not condition.hidden:
            granted = find_condition_type(state, condition.name)[1].immune
            immunities = immunities.union(parse_damage_types(granted))
    if not immunities:
        return None
    keys = {normalize_condition_name(name), normalize_key(find_condition_type(state, name)[0])}
    keys.discard("")
    prevented_names = get_rulebook(state).immunity
    for immunity in sorted(immunities):
        names = (immunity, *prevented_names.get(immunity.replace(" ", "_"), "").split(","))
        if not keys.isdisjoint(map(normalize_key, names)):
            return immunity
    return None
