"""A ship's current speed and AC, and the modifiers to her rolls."""

from dataclasses import dataclass

from decklog import events as ev
from decklog.events import Id, Part
from decklog.projections.state import Ship, State
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import (
    build_skill_roll_spec,
    compute_bosun_bonus,
    find_engineer_roll_spec,
)


def _get_structure_penalty(state: State, ship: Ship) -> int:
    if ship.get_part_state("structure") == "ok":
        return 0
    return get_rulebook(state).damage.broken_structure_penalty


def compute_seamanship_penalties(state: State, ship: Ship) -> ModifierSet:
    """Return the penalties for damage and crew. A broken tiller and too few hands do not stack."""
    helm_penalty = get_rulebook(state).damage.helm_penalty
    penalties = ModifierSet().add("broken structure", _get_structure_penalty(state, ship))
    if ship.get_part_state("tiller") != "ok":
        penalties.add(f"broken {ship.sheet.get_part_name('tiller')}", helm_penalty)
    elif ship.able_hands < ship.sheet.min_crew:
        penalties.add("short-handed", helm_penalty)
    return penalties


def compute_base_ship_ac(state: State, ship: Ship) -> dict[Part, int]:
    """Return the AC of each part, with any Seamanship bonus and without conditions."""
    bonus = _get_structure_penalty(state, ship)
    if get_system(state).ships.ADDS_SEAMANSHIP_TO_AC:
        bonus += build_skill_roll_spec(state, ship.id, "seamanship").skill
    return {part: sheet.ac + bonus for part, sheet in ship.sheet.parts.items()}


def get_active_modifiers(state: State, ship_id: Id, applies_to: str) -> ModifierSet:
    """Return the encounter's modifiers to the ship's `speed` or `checks` that have taken effect."""
    modifiers = ModifierSet()
    if encounter := state.active_encounter:
        for modifier in encounter.modifiers.values():
            if (modifier.ship, modifier.applies_to, modifier.wait) == (ship_id, applies_to, 0):
                modifiers.add(modifier.name, modifier.value, hidden=modifier.hidden)
    return modifiers


def list_damaged_parts(ship: Ship) -> list[Part]:
    return [part for part, sheet in ship.sheet.parts.items() if ship.hp[part] < sheet.max]


def has_lost_propulsion(ship: Ship) -> bool:
    propulsion_parts = [part for part in ship.sheet.parts if part in ("sails", "oars")]
    return bool(propulsion_parts) and all(ship.hp[part] == 0 for part in propulsion_parts)


@dataclass(frozen=True)
class Speed:
    check_modifiers: ModifierSet  # halving for a foul wind rounds down
    miles_per_hour: float  # halving for a foul wind is exact


def _get_speed_loss(condition: ev.Condition) -> int:
    return condition.speed_loss or 0


def compute_speed(state: State, ship: Ship, engineer_bonus: int = 0) -> Speed:
    """Return the speed of `ship` after modifiers, damage, winds, conditions and engineering."""
    if has_lost_propulsion(ship):
        return Speed(ModifierSet(), 0)
    speed = ModifierSet().add("speed", ship.sheet.speed)
    speed += get_active_modifiers(state, ship.id, "speed")
    speed.add("standstill", max(-speed.total, 0))
    speed.add("damage", -get_system(state).ships.compute_speed_loss(ship, speed.total))
    exact_speed: float = speed.total
    is_in_encounter = state.active_encounter and ship.id in state.active_encounter.ship_ids
    for id_, complication in state.current_complications.items():
        is_in_scope = is_in_encounter or state.complications[id_].encounter_id is None
        if complication.kind == "foul-wind" and is_in_scope and ship.id not in complication.exempt:
            speed.add("foul wind", speed.total // 2 - speed.total, hidden=complication.hidden)
            exact_speed /= 2
    if slowest := max(ship.conditions.values(), key=_get_speed_loss, default=None):
        percentage = 100 - _get_speed_loss(slowest)
        loss = speed.total - speed.total * percentage // 100
        speed.add(slowest.name, -loss, hidden=slowest.hidden)
        exact_speed *= percentage / 100
        engineer_bonus = engineer_bonus if percentage else 0
    if engineer_bonus:
        spec = find_engineer_roll_spec(state, ship.id)
        is_hidden = bool(spec and spec.person and state.people[spec.person].sheet.hidden)
        speed.add("engineer", engineer_bonus, hidden=is_hidden)
    return Speed(speed, exact_speed + engineer_bonus)


def compute_round_modifiers(
    state: State, ship_id: Id, skill: ev.Skill, engineer_bonus: int = 0
) -> ModifierSet:
    """Return the modifiers to a ship's opposed roll of `skill`, without the roller's own bonus."""
    ship = state.ships[ship_id]
    if skill == "command":
        speed = compute_speed(state, ship, engineer_bonus)
        modifiers = speed.check_modifiers + compute_bosun_bonus(state, ship_id)
    else:
        modifiers = compute_seamanship_penalties(state, ship)
    return modifiers + get_active_modifiers(state, ship_id, "checks")
