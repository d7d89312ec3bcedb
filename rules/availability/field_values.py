"""Suggested and current values for the fields that the GM types."""

from collections.abc import Mapping
from typing import Any

from decklog import actions
from decklog.events import Id
from decklog.projections.descriptions import get_attributes
from decklog.projections.state import State
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import KNOWN_ROLES
lazy from decklog.rules.rulebook.calendars import list_calendar_names

_WEAPON_CATEGORIES = (
    "firearm",
    "natural",
    "subduing",
)  # the rulebook's weapon keys that are not qualities


def get_suggested_values(
    state: State, action_type: type[actions.Action], field_name: str
) -> list[str]:
    """Return the values of `field_name` that the rules recognize. Others may also be valid."""
    rulebook = get_rulebook(state)
    match field_name:
        case "type" if issubclass(action_type, actions.ShipAttributesAction):
            return list(rulebook.ship)
        case "type" if action_type is actions.EngineAdd:
            return list(rulebook.engine)
        case "type" if issubclass(action_type, actions.PersonAttributesAction):
            return list(rulebook.creature)
        case "type":
            qualities = (key for key in rulebook.weapons if key not in _WEAPON_CATEGORIES)
            return [
                *get_system(state).defences.DAMAGE_TYPES,
                "magic",
                *(key.replace("_", " ") for key in qualities),
            ]
        case "immune":
            condition_immunities = (key.replace("_", "-") for key in rulebook.immunity)
            return [*get_system(state).defences.IMMUNITIES, *condition_immunities]
        case "vulnerable":
            return list(get_system(state).defences.DAMAGE_TYPES)
        case "name" if action_type is actions.ConditionAdd:
            return [key.replace("-", " ") for key in rulebook.condition]
        case "calendar":
            return list_calendar_names(state)
        case "name" | "items" if issubclass(action_type, actions.LedgerAction):
            return list(dict.fromkeys(tally.name for tally in state.tallies)) or ["gp"]
        case "spell" if issubclass(action_type, actions.CreditedAction):
            limited_uses = (tally.name for tally in state.tallies if tally.maximum and tally.person)
            recent_spells = (casting.spell for casting in reversed(state.castings))
            return list(dict.fromkeys((*recent_spells, *limited_uses)))
        case "role":
            return list(KNOWN_ROLES)
    return []


def get_weapon_names(state: State, person_id: Id | None) -> list[str]:
    person = state.people.get(person_id or "")
    return [weapon.name for weapon in person.sheet.weapons] if person else []


def get_current_values(
    state: State, action_type: type[actions.Action], arguments: Mapping[str, str]
) -> dict[str, Any]:
    """Return the current attributes of what an edit action changes, by the action's field names.

    The result is empty unless `arguments` selects exactly one entity. It may have extra keys.
    """
    if action_type is actions.Setting:
        return vars(get_rulebook(state).settings)
    if action_type is actions.Ruling and (encounter := state.active_encounter):
        wins = dict(zip(actions.Ruling.flagship_fields, encounter.wins, strict=True))
        return wins | (vars(encounter.chase) if encounter.chase else {})
    if person := state.people.get(arguments.get("person", "")):
        overrides = {"hp_now": person.hp, "role": person.sheet.roles, "ship": None}
        return vars(person.sheet) | get_attributes(person.sheet) | overrides
    if not (ship := state.ships.get(arguments.get("ship", ""))):
        return {}
    if action_type is actions.EngineSet:
        engine = ship.engines.get(arguments.get("engine", ""))
        return vars(engine) if engine else {}
    parts = ship.sheet.parts
    for part, sheet in parts.items():
        if part == arguments.get("part"):
            return vars(sheet) | {"hp": ship.hp[part]}
    max_hit_points = {str(part): sheet.max for part, sheet in parts.items()}
    return vars(ship.sheet) | vars(parts["structure"]) | max_hit_points | {"crew": ship.able_hands}
