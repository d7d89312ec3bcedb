"""Batteries: the engines, hands and officers of each ship that may shoot at the current range.

A battery is computed on arrival at a range, and damage taken there does not reduce it. That makes
the fire at each range simultaneous.
"""

from itertools import filterfalse

from decklog import events as ev
from decklog.events import Id
from decklog.projections.approach import get_active_approach
from decklog.projections.sides import are_foes
from decklog.projections.state import Person, Ship, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.handling import compute_base_ship_ac
from decklog.rules.seamanship.manning import count_excess_crew, list_manned_engines
from decklog.rules.seamanship.roles import BUSY_ROLES, is_able, is_helmsman


def begin_approach(
    context: DecisionContext, range_ft: int | None = None, *, sole_shooter_id: Id | None = None
) -> None:
    """Call `reach_range` with `range_ft`, which defaults to the rulebook's farthest range."""
    if range_ft is None:
        range_ft = get_rulebook(context.state).approach.ranges[0]
    reach_range(context, range_ft, sole_shooter_id=sole_shooter_id)


def reach_range(
    context: DecisionContext,
    range_ft: int,
    *,
    sole_shooter_id: Id | None = None,
    after_contest: bool = False,
) -> None:
    """Move to `range_ft` and ready each ship's battery.

    If `sole_shooter_id` is given, only that ship's side may shoot at this range.
    """
    context.emit(
        ev.RangeReached(range_ft=range_ft, only=sole_shooter_id, after_contest=after_contest)
    )
    for ship_id in context.state.encounter.ship_ids:
        ready_battery(context, ship_id)


def ready_battery(context: DecisionContext, ship_id: Id) -> None:
    battery = _compute_battery(context.state, context.state.ships[ship_id])
    context.emit(ev.BatteryReadied(ship=ship_id, battery=battery))


def refresh_battery(context: DecisionContext, ship: Ship, *, only_people: bool = False) -> None:
    """Recompute the battery of `ship` after the GM has changed her during an approach.

    Once a shot has been fired at this range, the battery can only grow. With `only_people`, just
    the officers and the AC are recomputed.
    """
    encounter = context.state.active_encounter
    if not encounter or encounter.phase != "approach" or ship.id not in encounter.ship_ids:
        return
    old_battery = encounter.approach.batteries[ship.id]
    new_battery = _compute_battery(context.state, ship)
    if only_people:  # a changed hand count would reveal that a hidden person came aboard
        new_battery = old_battery.model_copy(
            update={"officers": new_battery.officers, "ac": new_battery.ac}
        )
    if encounter.approach.shot_counts:
        new_battery = ev.Battery(
            engines=old_battery.engines | new_battery.engines,
            hands=max(old_battery.hands, new_battery.hands),
            officers=tuple(dict.fromkeys(old_battery.officers + new_battery.officers)),
            ac=new_battery.ac | old_battery.ac,  # informational: shots use the effective AC
        )
    if new_battery != old_battery:
        context.emit(ev.BatteryReadied(ship=ship.id, battery=new_battery))


def must_hold_fire(state: State, shooter_id: Id) -> bool:
    """Return whether the current range is reserved for the side opposing `shooter_id`."""
    sole_shooter_id = state.encounter.approach.sole_shooter_id
    return sole_shooter_id is not None and are_foes(state, sole_shooter_id, shooter_id)


def _compute_battery(state: State, ship: Ship) -> ev.Battery:
    approach = state.encounter.approach
    is_sinking_consort = ship.is_sinking and ship.id not in state.encounter.flagship_ids
    if is_sinking_consort or must_hold_fire(state, ship.id):
        return ev.Battery(engines={}, hands=0, officers=(), ac=compute_base_ship_ac(state, ship))
    shot_counts = {
        engine_id: count_engine_shots(state, ship.engines[engine_id])
        for engine_id in list_manned_engines(ship)
    }
    return ev.Battery(
        engines={engine_id: count for engine_id, count in shot_counts.items() if count},
        hands=0 if approach.is_after_contest else count_excess_crew(ship),
        officers=tuple(
            person.id
            for person in state.get_people_aboard(ship.id)
            if is_able(state, person) and not is_busy(state, person)
        ),
        ac=compute_base_ship_ac(state, ship),
    )


def count_engine_shots(state: State, engine: ev.EngineSheet) -> int:
    """Return how many shots `engine` has at the current range.

    With `short_shots` set to "earlier", the shots of the ranges below the engine's minimum move to
    the last range at which it can fire.
    """
    if state.encounter.approach.range_ft < engine.min_range:
        return 0
    remaining_ranges = get_remaining_ranges(state)
    is_last_usable_range = all(range_ft < engine.min_range for range_ft in remaining_ranges)
    if is_last_usable_range and get_rulebook(state).settings.short_shots == "earlier":
        return 1 + len(remaining_ranges)
    return 1


def get_remaining_ranges(state: State) -> list[int]:
    """Return the ranges closer than the current one, in feet, farthest first."""
    current_ft = state.encounter.approach.range_ft
    return [range_ft for range_ft in get_rulebook(state).approach.ranges if range_ft < current_ft]


def count_remaining_crew_shots(state: State, ship_id: Id) -> int:
    salvo_count = state.encounter.approach.crew_salvo_counts.get(ship_id, 0)
    return max(get_rulebook(state).approach.crew_shots - salvo_count, 0)


def is_busy(state: State, person: Person) -> bool:
    """Return whether the duties of `person` prevent shooting. `sheet.busy` overrides the roles."""
    sheet = person.sheet
    if sheet.busy is not None:
        return sheet.busy
    return sheet.extra or not BUSY_ROLES.isdisjoint(sheet.roles) or is_helmsman(state, person)


def get_available_engine_shots(state: State, ship_id: Id) -> dict[Id, int]:
    """Return the remaining shots by engine id. Outside the approach, each manned engine has one."""
    approach, ship = get_active_approach(state), state.ships[ship_id]
    if approach is None:
        return dict.fromkeys(filterfalse(ship.is_engine_disabled, list_manned_engines(ship)), 1)
    remaining_shots = {
        engine_id: shot_count - approach.shot_counts.get(engine_id, 0)
        for engine_id, shot_count in approach.batteries[ship_id].engines.items()
        if engine_id in ship.engines and not ship.is_engine_disabled(engine_id)
    }
    return {engine_id: count for engine_id, count in remaining_shots.items() if count > 0}


def count_available_hands(state: State, ship_id: Id) -> int:
    """Return how many hands of the ship `ship_id` may shoot now."""
    approach = state.encounter.approach
    if state.encounter.phase != "approach":
        return count_excess_crew(state.ships[ship_id])
    can_fire = ship_id not in approach.shot_counts and count_remaining_crew_shots(state, ship_id)
    return approach.batteries[ship_id].hands if can_fire else 0


def get_available_officers(state: State, ship_id: Id) -> list[Id]:
    """Return the ids of the people aboard the ship `ship_id` who may shoot now."""
    encounter, approach = state.encounter, state.encounter.approach
    if encounter.phase == "approach":
        officer_ids = approach.batteries[ship_id].officers
        candidate_ids = [id_ for id_ in officer_ids if id_ not in approach.shot_counts]
    else:
        people = state.get_people_aboard(ship_id)
        candidate_ids = [person.id for person in people if is_able(state, person)]
    return [
        id_
        for id_ in candidate_ids
        if id_ in state.people and id_ not in encounter.exits and not are_foes(state, id_, ship_id)
    ]
