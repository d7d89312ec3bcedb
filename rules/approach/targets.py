"""Target selection for ships, the phase checks for shots, and the handler for `aim`."""

from collections.abc import Iterable

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events import Id
from decklog.projections.audience import is_hidden
from decklog.projections.sides import are_foes, get_active_creatures, is_creature, is_present
from decklog.projections.state import Person, Ship, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.order import is_order_free
from decklog.rules.core.preconditions import (
    build_phase_error,
    require_afloat,
    require_present,
    require_ship,
    require_undecided_encounter,
)
from decklog.rules.core.recorded_choices import get_recorded_target
from decklog.rules.core.registry import register_handler
from decklog.rules.core.visibility import record_meeting_if_witnessed
lazy from decklog.rules.combat.ship_damage import require_part


def can_ships_exchange_fire(state: State) -> bool:
    """Return whether ships may shoot at each other. A creature is a valid target in every phase."""
    return state.encounter.phase == "approach" or state.encounter.is_fight


def require_shooting_allowed(state: State) -> None:
    if not (state.active_encounter and is_order_free(state)):
        require_undecided_encounter(state)
    if not (can_ships_exchange_fire(state) or get_active_creatures(state)):
        raise build_phase_error(state, "approach")


def check_shot_phase(context: DecisionContext, *participant_ids: Id) -> None:
    """Raise an overridable PhaseError if the phase allows no shot between `participant_ids`."""
    state = context.state
    if not state.active_encounter or can_ships_exchange_fire(state):
        return
    if not any(is_creature(state, id_) for id_ in participant_ids):
        context.raise_unless_overridden(build_phase_error(state, "approach"))


def is_incapacitated(entity: Ship | Person) -> bool:
    return entity.is_sinking if isinstance(entity, Ship) else not entity.is_standing


def _is_valid_target(state: State, ship_id: Id, target_id: Id) -> bool:
    is_dead = target_id in state.people and state.people[target_id].state == "dead"
    return is_present(state, target_id) and are_foes(state, ship_id, target_id) and not is_dead


def find_default_target(state: State, ship_id: Id) -> Id | None:
    """Return the target that `aim` set for `ship_id` unless incapacitated, or else the first foe.

    Hidden, incapacitated and unreachable foes rank last, and the opposing flagship wins a tie.
    Foes aboard the ship herself are candidates only if there is no other.
    """
    return find_default_targets(state, (ship_id,))[ship_id]


def find_default_targets(state: State, ship_ids: Iterable[Id]) -> dict[Id, Id | None]:
    """Return `find_default_target` for each of `ship_ids`. Each side's foes are ranked once."""
    encounter = state.encounter
    foes_by_side: dict[ev.Side, list[Id]] = {}

    def find_target(ship_id: Id) -> Id | None:
        aimed_id, side = encounter.targets.get(ship_id, ""), encounter.sides[ship_id]
        is_valid = _is_valid_target(state, ship_id, aimed_id)
        if is_valid and not is_incapacitated(state.get_entity(aimed_id)):
            return aimed_id
        if side not in foes_by_side:
            foes_by_side[side] = _rank_foes(state, ship_id)
        foe_ids, aboard_ids = foes_by_side[side], state.ships[ship_id].person_ids
        if all(id_ in aboard_ids for id_ in foe_ids):
            aboard_ids = ()
        for id_ in foe_ids:
            if id_ not in aboard_ids and _is_valid_target(state, ship_id, id_):
                return id_
        return None

    return {ship_id: find_target(ship_id) for ship_id in ship_ids}


def _rank_foes(state: State, ship_id: Id) -> list[Id]:
    """Return the members of the side opposing `ship_id` that have not exited, likeliest first."""
    encounter = state.encounter

    def get_sort_key(id_: Id) -> tuple[bool, ...]:
        return (
            is_hidden(state, id_) and id_ not in encounter.flagship_ids,
            is_incapacitated(state.get_entity(id_)),
            ev.is_ship(id_) and not can_ships_exchange_fire(state),
        )

    opposing_ids = encounter.get_member_ids(1 - encounter.sides[ship_id])
    return sorted((id_ for id_ in opposing_ids if id_ not in encounter.exits), key=get_sort_key)


def resolve_ship_target(
    context: DecisionContext, ship_id: Id, requested_id: Id | None
) -> Ship | Person:
    """Return the requested target, else the recorded one if still valid, else the default."""
    state, recorded_id = context.state, get_recorded_target(context.recorded, ship_id)
    if not state.active_encounter:
        return _resolve_voyage_target(context, ship_id, requested_id)
    if requested_id:
        check_ship_target(state, ship_id, requested_id)
        return state.get_entity(requested_id)
    if recorded_id and _is_valid_target(state, ship_id, recorded_id):
        return state.get_entity(recorded_id)
    if default_id := find_default_target(state, ship_id):
        return state.get_entity(default_id)
    raise RuleViolationError(f"{state.get_name(ship_id)} has nothing to shoot at.")


def _resolve_voyage_target(
    context: DecisionContext, ship_id: Id, target_id: Id | None
) -> Ship | Person:
    """Return the target of an attack outside any encounter, where there are no sides."""
    state, name = context.state, context.state.get_name(ship_id)
    if target_id is None or target_id == ship_id:
        raise InvalidInputError(
            f"{name} is in no encounter, so she has no target.",
            t"Name another ship or a creature with {cite_option('target')}.",
            parameters=("target",),
        )
    require_afloat(state, ship_id, target_id)
    record_meeting_if_witnessed(context, ship_id, target_id)
    return state.get_entity(target_id)


def check_ship_target(state: State, ship_id: Id, target_id: Id) -> None:
    """Raise unless `target_id` is a present, living foe of the ship `ship_id`."""
    require_present(state, target_id)
    name = state.get_name(target_id)
    if not are_foes(state, ship_id, target_id):
        hint = format_message(
            t"Name one on the other side. {cite_command('damage')} records friendly fire, "
            t"and {cite_command('join')} a betrayal."
        )
        raise RuleViolationError(f"{name} is on the side of {state.get_name(ship_id)}.", hint)
    if not _is_valid_target(state, ship_id, target_id):
        raise RuleViolationError(
            f"{name} is {state.people[target_id].state_label}.",
            t"{cite_command('status')} shows who is standing.",
        )


@register_handler(actions.Aim, require_ship)
def handle_aim(context: DecisionContext, action: actions.Aim) -> None:
    state = context.state
    if not (action.part or action.target):
        raise InvalidInputError(
            "The part or target to aim at is missing.",
            t"Give a part, like sails, or {cite_option('target', 'NAME')}.",
            parameters=("target",),
        )
    if action.target:
        _set_target(context, action.ship, action.target)
    if action.part:
        if state.active_encounter and action.ship in state.active_encounter.ship_ids:
            target_id = find_default_target(state, action.ship)
            if target_id in state.ships:
                require_part(state.ships[target_id], action.part)
        context.emit(ev.AimSet(ship=action.ship, part=action.part))


def _set_target(context: DecisionContext, ship_id: Id, target_id: Id) -> None:
    state = context.state
    require_undecided_encounter(state)
    require_present(state, ship_id)
    check_ship_target(state, ship_id, target_id)
    context.emit(ev.TargetSet(ship=ship_id, target=target_id))
    if find_default_target(state, ship_id) != target_id:
        target, option = state.get_entity(target_id), cite_option("target")
        state_label = "sinking" if isinstance(target, Ship) else target.state_label
        raise RuleViolationError(
            f"{target.name} is {state_label}, so the shots would go to another target.",
            t"To shoot there regardless, use {cite_command('fire', option)} "
            t"or {cite_command('volley', option)}.",
        )
