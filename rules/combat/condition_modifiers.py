"""The modifiers that conditions add to rolls and to AC."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from decklog import events as ev
from decklog.projections.state import Person, Ship, State
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.rulebook.condition_types import get_family
from decklog.rules.seamanship.handling import compute_base_ship_ac

HELPLESS = "helpless"  # the rulebook's name for both the condition and its family
_INCAPACITATING_NAMES = {"stunned", "dazed", "nauseated", "held", "engulfed", "swallowed"}


def build_condition_fields(bearer: Person | Ship, condition_id: ev.Id) -> dict[str, Any]:
    """Return the keyword arguments that every `ConditionEvent` takes."""
    return {"ship" if isinstance(bearer, Ship) else "person": bearer.id, "condition": condition_id}


def is_incapacitated(person: Person) -> bool:
    """Return whether `person` is down, or has a condition that prevents their actions."""
    return not person.is_standing or any(
        item.incapacitated
        or item.family == HELPLESS
        or item.name.casefold() in _INCAPACITATING_NAMES
        for item in person.conditions.values()
    )


def get_condition_modifiers(
    bearer: Person | Ship, *statistics: ev.AffectedStatistic
) -> ModifierSet:
    """Return each condition's change to `statistics`. Only the strongest of a family applies."""
    return sum_condition_changes(bearer.conditions.values(), *statistics)


def sum_condition_changes(
    conditions: Iterable[ev.Condition], *statistics: ev.AffectedStatistic
) -> ModifierSet:
    strongest: dict[str, tuple[int, ev.Condition]] = {}
    for condition in conditions:
        value = sum((condition.changes or {}).get(statistic, 0) for statistic in statistics)
        family = get_family(condition)
        if family not in strongest or abs(value) > abs(strongest[family][0]):
            strongest[family] = value, condition
    modifiers = ModifierSet()
    for value, condition in strongest.values():
        modifiers.add(condition.name, value, hidden=condition.hidden)
    return modifiers


def compute_effective_ship_ac(state: State, ship: Ship) -> dict[ev.Part, int]:
    """Return the AC of each part of `ship`, with her conditions.

    In an approach, damage changes it only from the next range; anything else does so at once.
    """
    encounter = state.active_encounter
    if encounter and encounter.phase == "approach" and ship.id in encounter.ship_ids:
        state, ship = _revert_damage_at_range(state, ship)
    modifier = get_condition_modifiers(ship, "ac").total
    return {part: ac + modifier for part, ac in compute_base_ship_ac(state, ship).items()}


def _revert_damage_at_range(state: State, ship: Ship) -> tuple[State, Ship]:
    """Return read-only views with `ship`'s structure and officers as before this range's fire."""
    approach = state.encounter.approach
    structure_state = approach.structure_states[ship.id]
    if structure_state != ship.get_part_state("structure"):
        ship = replace(ship, part_states=ship.part_states | {"structure": structure_state})
    officers = {
        id_: replace(person, state=person_state)
        for id_, person_state in approach.officer_states.items()
        if (person := state.people.get(id_)) and person.state != person_state
    }
    if officers:
        state = replace(state, people=state.people | officers)
    return state, ship
