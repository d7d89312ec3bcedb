"""The parts of the state in which a rebase's branches differ, and the entries that can read them.

An entry that reads nothing that differs has the same events in both branches, so it is not decided
again. Property tests check each `StatePart` against the handlers and the folds.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, get_args

from decklog import events as ev
from decklog.actions import UnretireAction
from decklog.actions.base.action import ACTIONS, Action, EncounterAction
from decklog.events.serialization.entry import Decision
from decklog.events.serialization.upcasters import upcast_message
from decklog.projections.copying import copy_state, get_state_adapter
from decklog.projections.state import State

_ROLL_ONLY_SKILLS = frozenset(get_args(ev.Skill)) - {"seamanship"}  # which also adds to AC


class RecordedEntry(NamedTuple):
    """An entry as it was recorded, without the cost of validating its action."""

    action_type: type[Action]
    arguments: dict[str, Any]
    events: Sequence[ev.Event]
    state_before: State


class StatePart(NamedTuple):
    """Values that few handlers read, and that no fold reads to change anything outside them."""

    pop_values: Callable[[State], object]  # resets them in the state, and returns them
    can_be_read_by: Callable[[RecordedEntry], bool]


def _pop_tallies(state: State) -> object:
    tallies, state.tallies = state.tallies, []
    return tallies


def _can_read_tallies(entry: RecordedEntry) -> bool:
    can_spend_use = bool(entry.arguments.get("spell") or entry.arguments.get("item"))
    return can_spend_use or not issubclass(entry.action_type, EncounterAction)


def _pop_chase_progress(state: State) -> object:
    values = []
    encounters = (state.latest_encounter, state.last_visible_encounter, *state.suspended_encounters)
    for encounter in encounters:
        if encounter and (chase := encounter.chase):
            values.append((chase.lead, chase.rounds, chase.minutes, chase.miles))
            chase.lead = chase.rounds = chase.minutes = chase.miles = 0
    return values


def _can_read_chase_progress(entry: RecordedEntry) -> bool:
    encounters = entry.state_before.unfinished_encounters
    return any(encounter.phase == "chase" for encounter in encounters)


def _pop_ship_skills(skills: Collection[str], state: State) -> object:
    values = []
    for ship in state.ships.values():
        values += [getattr(ship.sheet, skill) for skill in skills]
        ship.sheet = ship.sheet.model_copy(update=dict.fromkeys(skills))
    return values


def _can_rewrite_ship_sheet(entry: RecordedEntry) -> bool:
    # `ship set` emits no sheet if the values that it sets are unchanged.
    is_ship_command = entry.action_type.command_name.startswith("ship ")
    return is_ship_command or ev.ShipChanged in map(type, entry.events)


def _can_read_roll_only_skills(entry: RecordedEntry) -> bool:
    return _can_rewrite_ship_sheet(entry) or any(
        type(event) is ev.Rolled and event.purpose.lower() in _ROLL_ONLY_SKILLS
        for event in entry.events
    )


def _can_read_seamanship(entry: RecordedEntry) -> bool:
    # A battery has its ship's AC, and is readied again only if that differs.
    encounters = entry.state_before.unfinished_encounters
    return (
        _can_rewrite_ship_sheet(entry)
        or any(type(event) in (ev.Rolled, ev.BatteryReadied) for event in entry.events)
        or any(encounter.approach.batteries for encounter in encounters)
    )


TALLIES = StatePart(_pop_tallies, _can_read_tallies)
CHASE_PROGRESS = StatePart(_pop_chase_progress, _can_read_chase_progress)
SHIP_SKILLS = StatePart(partial(_pop_ship_skills, _ROLL_ONLY_SKILLS), _can_read_roll_only_skills)
SHIP_SEAMANSHIP = StatePart(partial(_pop_ship_skills, ["seamanship"]), _can_read_seamanship)
STATE_PARTS = (TALLIES, CHASE_PROGRESS, SHIP_SKILLS, SHIP_SEAMANSHIP)


def find_differing_parts(old: State, new: State) -> list[StatePart] | None:
    """Return the parts in which the states differ, or None if they differ in anything else."""
    old, new = copy_state(old), copy_state(new)
    parts = [part for part in STATE_PARTS if part.pop_values(old) != part.pop_values(new)]
    return parts if are_states_equal(old, new) else None


def can_read_parts(recorded: Decision, before: State, parts: Sequence[StatePart]) -> bool:
    """Return False if no value in `parts` of `before` can affect the decision `recorded`."""
    assert recorded.action
    stored = upcast_message(recorded.action)
    action_type = ACTIONS.get(stored["type"])
    if action_type is None or issubclass(action_type, UnretireAction):  # it reads an earlier state
        return True
    entry = RecordedEntry(action_type, stored["with"], recorded.events, before)
    return any(part.can_be_read_by(entry) for part in parts)


def are_states_equal(first: State, second: State) -> bool:
    """Return whether the states are equal, including the order of ships, people and engines."""
    if first.tallies != second.tallies or first != second:
        return False
    dump_json = get_state_adapter().dump_json
    return dump_json(first) == dump_json(second)
