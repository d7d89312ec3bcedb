"""The handler for `volley`: every shot that is due, rolled by the app."""

from collections.abc import Iterator

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, PhaseError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events import Id
from decklog.events.serialization.entry import Decision
from decklog.projections.approach import get_active_approach
from decklog.projections.sides import (
    are_foes,
    get_unconcealed_ship_ids,
    is_creature,
)
from decklog.projections.state import Person, Ship, State
from decklog.rules.approach.batteries import (
    count_available_hands,
    get_available_engine_shots,
    get_remaining_ranges,
)
from decklog.rules.approach.crew_fire import fire_salvo
from decklog.rules.approach.firing import (
    build_shot_limit_error,
    fire_engine,
    has_any_engine,
    has_target,
)
from decklog.rules.approach.targets import (
    can_ships_exchange_fire,
    check_shot_phase,
    find_default_targets,
    require_shooting_allowed,
    resolve_ship_target,
)
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import (
    require_fit_to_shoot,
    require_present,
    require_voyage_or,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.manning import list_manned_engines


def _count_volley_hands(state: State, ship_id: Id) -> int:
    """Return how many hands join a volley. They shoot only at the last `crew_shots` ranges."""
    if not get_active_approach(state):
        return 0
    is_crew_range = len(get_remaining_ranges(state)) < get_rulebook(state).approach.crew_shots
    return count_available_hands(state, ship_id) if is_crew_range else 0


def _get_volley_shots(state: State, ship_id: Id) -> dict[Id, int]:
    """Return the shots that are due, except those of engines whose totals are called."""
    engines, shots = state.ships[ship_id].engines, get_available_engine_shots(state, ship_id)
    return {id_: count for id_, count in shots.items() if not engines[id_].is_called}


def _has_volley_shot(state: State, ship_id: Id) -> bool:
    return bool(_get_volley_shots(state, ship_id) or _count_volley_hands(state, ship_id))


def _can_any_ship_volley(state: State) -> bool:
    if not state.active_encounter:
        return has_any_engine(state)
    ship_ids = state.encounter.ship_ids
    return any(_has_volley_shot(state, id_) and has_target(state, id_) for id_ in ship_ids)


def can_volley(state: State, ship_id: Id | None) -> bool:
    """Return whether a volley by `ship_id`, or by every ship, has a shot due and needs no option.

    It assumes an active encounter in which shooting is allowed. A dry run would roll every shot.
    """
    ship_ids = [ship_id] if ship_id else get_unconcealed_ship_ids(state)
    has_shot = False
    for id_, target_id in find_default_targets(state, ship_ids).items():
        if not (target_id and (can_ships_exchange_fire(state) or is_creature(state, target_id))):
            continue
        target = state.ships.get(target_id)
        if target and _get_volley_shots(state, id_) and state.ships[id_].aim not in target.hp:
            return False
        has_shot = has_shot or _has_volley_shot(state, id_)
    return has_shot


def _iterate_unmanned_ship_notices(
    before: State, action: actions.Volley, decision: Decision
) -> Iterator[str]:
    """Yield a notice for each ship that a volley of all ships omitted for lack of hands."""
    if action.ship:
        return
    firing_ids = {event.ship for event in decision.events if type(event) is ev.EngineFired}
    for ship_id in get_unconcealed_ship_ids(before):
        ship = before.ships[ship_id]
        if ship.engines and ship_id not in firing_ids and not list_manned_engines(ship):
            command = cite_command("volley", "SHIP", cite_option("anyway"))
            yield format_message(
                t"{ship.name} has no hands for her engines, and did not fire them. {command} does."
            )


@register_handler(
    actions.Volley,
    require_voyage_or(require_shooting_allowed),
    available_if=_can_any_ship_volley,
    list_notices=_iterate_unmanned_ship_notices,
)
def handle_volley(context: DecisionContext, action: actions.Volley) -> None:
    state = context.state
    if not action.ship and (action.by or not state.active_encounter):
        raise InvalidInputError(
            "The ship that fires is missing.",
            "Name her: a gunner serves one ship, and outside an encounter none is implied.",
            parameters=("ship",),
        )
    require_present(state, action.by)
    if action.by:
        require_fit_to_shoot(state.people[action.by])
    targets = _assign_volley_targets(context, action)
    if any(_has_volley_shot(state, ship_id) for ship_id in targets):
        shots = {id_: _get_volley_shots(state, id_) for id_ in targets}
    else:
        context.raise_unless_overridden(_build_volley_error(state, action.ship))
        shots = {
            id_: _list_ruled_shots(state.ships[id_], is_named=bool(action.ship)) for id_ in targets
        }
    # It has no typed dice: the app rolls them all.
    attack = actions.AttackAction(mod=action.mod, adv=action.adv, dis=action.dis)
    for ship_id, target in targets.items():
        ship = state.ships[ship_id]
        # Without `action.ship`, `action.at` is ignored for a ship that targets a creature.
        part = action.at if isinstance(target, Ship) or action.ship else None
        for engine_id, shot_count in shots[ship_id].items():
            for number in range(1, shot_count + 1):
                if isinstance(target, Ship) or target.state != "dead":
                    fire_engine(
                        context,
                        ship,
                        engine_id,
                        target,
                        part,
                        attack,
                        gunner_id=action.by,
                        shot_number=number,
                    )
        if isinstance(target, Ship) and (hand_count := _count_volley_hands(state, ship_id)):
            fire_salvo(context, ship_id, target, hand_count, twenties=None)


def _list_ruled_shots(ship: Ship, *, is_named: bool) -> dict[Id, int]:
    """Return one shot for each manned engine. A named ship with none manned fires them all."""
    if is_named and not ship.engines:
        raise RuleViolationError(
            f"{ship.name} has no engines.", t"Mount some with {cite_command('engine add')}."
        )
    engine_ids = list_manned_engines(ship) or (ship.engines if is_named else ())
    engine_ids = [id_ for id_ in engine_ids if not ship.is_engine_disabled(id_)]
    shots = {id_: 1 for id_ in engine_ids if not ship.engines[id_].is_called}
    if is_named and not shots:
        raise RuleViolationError(
            f"No engine of {ship.name} has damage dice."
            if engine_ids
            else f"Each manned engine of {ship.name} is disabled.",
            t"Type each shot's totals with {cite_command('fire')}.",
        )
    return shots


def _assign_volley_targets(
    context: DecisionContext, action: actions.Volley
) -> dict[Id, Ship | Person]:
    """Return the target of each firing ship, fixed before any shot as the fire is simultaneous."""
    state = context.state
    require_present(state, action.ship, action.target)
    if action.ship:
        ship_ids = [action.ship]
    else:
        ship_ids = get_unconcealed_ship_ids(state)
        if action.target:
            ship_ids = [id_ for id_ in ship_ids if are_foes(state, id_, action.target)]
        else:
            ship_ids = [
                id_ for id_, target in find_default_targets(state, ship_ids).items() if target
            ]
    targets = {id_: resolve_ship_target(context, id_, action.target) for id_ in ship_ids}
    if not state.active_encounter:
        return targets
    creature_targets = {
        id_: target for id_, target in targets.items() if is_creature(state, target.id)
    }
    if creature_targets and not (can_ships_exchange_fire(state) or action.anyway):
        return creature_targets
    for target in targets.values():
        check_shot_phase(context, target.id)
    return targets


def _build_volley_error(state: State, ship_id: Id | None) -> PhaseError:
    if ship_id:
        return build_shot_limit_error(f"{state.get_name(ship_id)} has no engine or crew shot due.")
    approach = get_active_approach(state)
    range_suffix = f" at {approach.range_ft} ft" if approach else ""
    return build_shot_limit_error(f"No engine or crew shot is due{range_suffix}.")
