"""State-dependent defaults for the arguments that a form omits."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from decklog import actions
from decklog.actions.base.selectors import split_ids
from decklog.dice import parse_damage
from decklog.errors.exceptions import DiceError
from decklog.parsers.toml import normalize_key
from decklog.projections.state import State
from decklog.rules.core.name_groups import generate_member_names
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.matching import normalize_name

_CRITICAL_PATTERN = re.compile(r"/|[x×]\s*[0-9]|[0-9]\s*[-–−]\s*20", re.IGNORECASE)


def apply_defaults(
    action_type: type[actions.Action], arguments: Mapping[str, Any], load_state: Callable[[], State]
) -> dict[str, Any]:
    """Return `arguments` with an engine named after its type, and a replaced critical retained.

    `load_state` is called only for the actions that have such defaults.
    """
    if action_type not in (actions.EngineAdd, actions.EngineSet, actions.WeaponAdd):
        return dict(arguments)
    state, completed = load_state(), dict(arguments)
    texts = {name: str(value) for name, value in arguments.items()}
    if action_type is actions.EngineAdd and "type" in texts and "name" not in texts:
        completed["name"] = _make_engine_name(state, texts)
    if "damage" in texts and not _CRITICAL_PATTERN.search(texts["damage"]):
        old_damages = _find_old_damages(state, action_type, texts)
        completed["damage"] = _copy_critical(texts["damage"], old_damages)
    return completed


def _make_engine_name(state: State, arguments: Mapping[str, str]) -> str:
    name, ship = arguments["type"].replace("-", " "), state.ships.get(arguments.get("ship", ""))
    used_names = [engine.name for engine in ship.engines.values()] if ship else []
    is_used = normalize_name(name) in map(normalize_name, used_names)
    if is_used and arguments.get("count", "1") == "1":
        return generate_member_names(name, 1, [*used_names, f"{name} 1"], hidden=False)[0]
    return name


def _find_old_damages(
    state: State, action_type: type[actions.Action], arguments: Mapping[str, str]
) -> list[str | None]:
    if action_type is actions.EngineAdd:
        type_key = normalize_key(arguments.get("type") or arguments.get("name", ""))
        engine_type = get_rulebook(state).engine.get(type_key)
        return [engine_type.damage] if engine_type else []
    if action_type is actions.EngineSet:
        engine_ids = split_ids(arguments.get("engine", ""))
        engines = (item for ship in state.ships.values() for item in ship.engines.items())
        return [engine.damage for id_, engine in engines if id_ in engine_ids]
    people = (
        state.people[id_] for id_ in split_ids(arguments.get("person", "")) if id_ in state.people
    )
    weapons = (weapon for person in people for weapon in person.sheet.weapons)
    name_key = normalize_name(arguments.get("name", ""))
    return [weapon.damage for weapon in weapons if normalize_name(weapon.name) == name_key]


def _copy_critical(new_damage: str, old_damages: Iterable[str | None]) -> str:
    """Return `new_damage` with the threat range and multiplier that all `old_damages` share."""
    parsed = (parse_damage(text) for text in old_damages if text)
    criticals = {(damage.threat, damage.multiplier) for damage in parsed}
    if len(criticals) != 1:
        return new_damage
    [(threat, multiplier)] = criticals
    try:
        return str(replace(parse_damage(new_damage), threat=threat, multiplier=multiplier))
    except DiceError:
        return new_damage  # Validation reports the error against its field.
