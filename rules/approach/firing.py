"""The handler for `fire`: one shot by a siege engine, in an encounter or outside any."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import InvalidInputError, PhaseError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events import Id, Part
from decklog.parsers.toml import normalize_key
from decklog.projections.approach import get_active_approach
from decklog.projections.sides import (
    are_foes,
    get_active_creatures,
    is_creature,
)
from decklog.projections.state import Person, Ship, State
from decklog.rules.approach.batteries import (
    get_available_engine_shots,
    must_hold_fire,
)
from decklog.rules.approach.engine_types import mount_missing_engine
from decklog.rules.approach.targets import (
    check_shot_phase,
    find_default_target,
    require_shooting_allowed,
    resolve_ship_target,
)
from decklog.rules.combat.condition_modifiers import (
    compute_effective_ship_ac,
    get_condition_modifiers,
)
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.dice_source import is_typed_input
from decklog.rules.core.preconditions import (
    require_afloat,
    require_fit_to_shoot,
    require_present,
    require_voyage_or,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import ModifierSet, RollSpec, convert_to_called_total, require_aboard
from decklog.rules.core.visibility import record_meeting, record_meeting_if_witnessed
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook
lazy from decklog.rules.combat.attack_rolls import (
    AttackParameters,
    Hit,
    get_attack_effects,
    get_declared_outcome,
    is_attack_roll_missing,
)
lazy from decklog.rules.combat.defences import (
    get_weapon_qualities,
    is_weapon_damage,
)
lazy from decklog.rules.combat.hits import apply_hit, apply_hit_to_part
lazy from decklog.rules.combat.object_defences import DamageSource
lazy from decklog.rules.combat.ship_damage import resolve_target_part
lazy from decklog.rules.combat.traits import build_defences


def has_target(state: State, ship_id: Id) -> bool:
    return bool(find_default_target(state, ship_id)) or any(
        are_foes(state, ship_id, creature.id) for creature in get_active_creatures(state)
    )


def has_any_engine(state: State) -> bool:
    return any(ship.engines for ship in state.ships.values())


def _can_any_engine_fire(state: State) -> bool:
    if not state.active_encounter:
        return has_any_engine(state)
    ids = state.encounter.ship_ids
    return any(get_available_engine_shots(state, id_) and has_target(state, id_) for id_ in ids)


@register_handler(
    actions.Fire,
    require_voyage_or(require_shooting_allowed),
    available_if=_can_any_engine_fire,
    prepare=mount_missing_engine,
)
def handle_fire(context: DecisionContext, action: actions.Fire) -> None:
    state, ship = context.state, context.state.ships[action.ship]
    require_present(state, ship.id, action.by)
    if action.by:
        require_fit_to_shoot(state.people[action.by])
    has_dice = action.attack is not None or action.damage is not None
    is_aimed = action.target or action.at or has_dice or get_declared_outcome(action)
    if action.warning or not (state.active_encounter or is_aimed):
        _fire_warning_shot(context, ship, action)
        return
    target = resolve_ship_target(context, ship.id, action.target)
    check_shot_phase(context, target.id)
    engine_id = _select_engine(context, ship, split_ids(action.engine))
    context.update_action(engine=engine_id)
    engine = ship.engines[engine_id]
    if engine.is_called:
        action = _convert_to_called_shot(engine, action)

    area_ids, halved_ids = split_ids(*action.area, *action.half), split_ids(*action.half)
    if area_ids and engine.dc is None:
        raise RuleViolationError(
            f"{engine.name} does not hit an area.",
            t"Leave out {cite_option('area')} and {cite_option('half')}.",
            parameters=("area", "half"),
        )
    for person_id in area_ids:
        if (
            state.active_encounter
            and isinstance(target, Ship)
            and not is_creature(state, person_id)
        ):
            require_aboard(context, person_id, target.id)

    is_halved = target.id in halved_ids
    hit = fire_engine(
        context, ship, engine_id, target, action.at, action, gunner_id=action.by, halved=is_halved
    )
    if not hit:
        return
    parameters = _build_engine_parameters(state, ship, engine, target_number=None)
    area_hit = hit._replace(critical_roll=None)
    record_meeting_if_witnessed(context, ship.id, *area_ids)
    for person_id in area_ids:
        if person_id != target.id:
            person, is_halved = state.people[person_id], person_id in halved_ids
            apply_hit(
                context, person, area_hit, parameters, by=action.by or ship.id, halved=is_halved
            )


def _convert_to_called_shot(engine: ev.EngineSheet, action: actions.Fire) -> actions.Fire:
    """Return `action` with its numbers as totals. Raise if the app would have to roll."""
    if not (is_typed_input(action.attack) or get_declared_outcome(action)):
        raise InvalidInputError(
            f"{engine.name} has no damage dice.",
            t"Type the totals to hit and of damage, like t25 t22. For the app to roll, "
            t"store dice with {cite_command('engine set', cite_option('damage'))}.",
            parameters=("attack", "damage"),
        )
    rolls = {"attack": action.attack, "damage": action.damage}
    totals = {
        name: convert_to_called_total(roll) for name, roll in rolls.items() if roll is not None
    }
    return action.model_copy(update=totals)


def _fire_warning_shot(context: DecisionContext, ship: Ship, action: actions.Fire) -> None:
    """Record a shot that needs no roll, and does not count against the engine's limit."""
    require_afloat(context.state, ship.id)
    engine_id, target_id = _select_engine(context, ship, split_ids(action.engine)), None
    context.update_action(engine=engine_id)
    if action.target or context.state.active_encounter:
        target_id = resolve_ship_target(context, ship.id, action.target).id
    else:
        record_meeting(context, ship.id)  # it is fired in order to be seen
    record_meeting_if_witnessed(context, ship.id, *filter(None, (action.by, target_id)))
    context.emit(
        ev.WarningShotFired(ship=ship.id, engine=engine_id, target=target_id, person=action.by)
    )


def _select_engine(context: DecisionContext, ship: Ship, engine_ids: list[Id]) -> Id:
    """Return the first of `engine_ids` with a shot left, or if overridden the least used."""
    available_shots = get_available_engine_shots(context.state, ship.id)
    for engine_id in engine_ids:
        if engine_id in available_shots:
            return engine_id
    context.raise_unless_overridden(_build_engine_error(context.state, ship, engine_ids))
    approach = get_active_approach(context.state)
    shot_counts = approach.shot_counts if approach else {}
    return min(engine_ids, key=lambda engine_id: shot_counts.get(engine_id, 0))


def _build_engine_error(state: State, ship: Ship, engine_ids: list[Id]) -> PhaseError:
    """Return the error that says why none of the interchangeable `engine_ids` may fire."""
    engine = ship.engines[engine_ids[0]]
    if ship.is_engine_disabled(engine_ids[0]):
        hint = format_message(t"{cite_command('condition end')} puts it back in action.")
        return build_shot_limit_error(f"{engine.name} is disabled.", hint)
    if approach := get_active_approach(state):
        if must_hold_fire(state, ship.id):
            return build_shot_limit_error(f"{ship.name} may not shoot at this range.")
        if approach.range_ft < engine.min_range:
            return build_shot_limit_error(
                f"{engine.name} has a minimum range of {engine.min_range} ft."
            )
        if engine_ids[0] in approach.shot_counts:
            subject = (
                f"{engine.name} has" if len(engine_ids) == 1 else f"{engine.name} and the rest have"
            )
            return build_shot_limit_error(f"{subject} no shot left at {approach.range_ft} ft.")
        if ship.is_sinking:
            return build_shot_limit_error(f"{ship.name} is sinking.")
    command = cite_command("ship set", "SHIP", cite_option("crew", "N"))
    hint = format_message(t"If she has the hands for it, count them in with {command}.")
    return build_shot_limit_error(f"{engine.name} is unmanned.", hint)


def build_shot_limit_error(problem: str, hint: str = "") -> PhaseError:
    return PhaseError(problem, hint, waived="shots")


def build_shot_parameters(
    state: State,
    ship: Ship,
    engine: ev.EngineSheet,
    target: Ship | Person,
    part: Part | None,
    gunner_id: Id | None = None,
) -> AttackParameters:
    """Return the parameters of a shot. It must roll the engine's DC, or else the target's AC."""
    effects = get_attack_effects(state, gunner_id, target.id, is_near=False)
    if isinstance(target, Ship):
        ac = compute_effective_ship_ac(state, target)[part or "structure"]
        return _build_engine_parameters(state, ship, engine, engine.dc or ac)._replace(
            effects=effects
        )
    ac = get_system(state).attacks.compute_ac(state, target, None).total
    attack = _build_engine_parameters(state, ship, engine, engine.dc or ac)._replace(
        effects=effects
    )
    return attack.apply_immunities(build_defences(state, target.sheet, attack.qualities).immune)


def _build_engine_parameters(
    state: State, ship: Ship, engine: ev.EngineSheet, target_number: int | None
) -> AttackParameters:
    damage = get_system(state).attacks.parse_damage(engine.damage or "0")
    damage_types = " ".join(pool.tag for pool in damage.base_dice.pools)
    name, find_damage_type = engine.name, get_system(state).defences.find_damage_type
    if engine_type := get_rulebook(state).engine.get(normalize_key(engine.type)):
        if not (find_damage_type(damage_types) or is_weapon_damage(damage_types)):
            damage_types += f" {engine_type.deals}"
        # `deals` overrides what the type's name implies: a gate breaker ballista does not pierce.
        name = " ".join(word for word in name.split() if word.lower() not in engine.type.split("-"))
    bonus = ModifierSet().add("bonus", engine.attack)
    qualities = get_weapon_qualities(state, name, damage_types)
    return AttackParameters(
        damage,
        attack_modifiers=bonus + get_condition_modifiers(ship, "attack"),
        damage_modifiers=get_condition_modifiers(ship, "damage"),
        target_number=target_number,
        find_damage_type=find_damage_type,
        energy_type=find_damage_type(damage_types, qualities),
        qualities=qualities,
    )


def build_engine_damage_source(engine: ev.EngineSheet) -> DamageSource:
    return DamageSource(f"{engine.name} {engine.damage}")


def fire_engine(
    context: DecisionContext,
    ship: Ship,
    engine_id: Id,
    target: Ship | Person,
    requested_part: Part | None,
    attack: actions.AttackAction,
    *,
    gunner_id: Id | None = None,
    shot_number: int = 1,
    halved: bool = False,
) -> Hit | None:
    """Resolve one shot and apply its damage to `target`. Return None if it deals none.

    The rolls and the damage are credited to `gunner_id`, if given, and otherwise to `ship`.
    """
    if requested_part:
        part = resolve_target_part(target, requested_part, ship.aim)
    else:
        hint = format_message(
            t"Give {ship.name} another {cite_command('aim')}, or name one with {cite_option('at')}."
        )
        part = resolve_target_part(target, None, ship.aim, hint, parameters=("at",))
    if isinstance(target, Person):
        record_meeting_if_witnessed(context, ship.id, target.id)
    record_meeting_if_witnessed(context, gunner_id, target.id)
    discriminator = f"{engine_id}#{shot_number}"
    spec = RollSpec("attack", ship.id, gunner_id, target=target.id, discriminator=discriminator)
    parameters = build_shot_parameters(
        context.state, ship, ship.engines[engine_id], target, part, gunner_id
    )
    outcome = get_declared_outcome(attack)
    if outcome and is_attack_roll_missing(context, spec, attack):
        parameters = parameters._replace(target_number=None)  # a roll could contradict the outcome
    else:
        outcome = None
    context.emit(
        ev.EngineFired(
            ship=ship.id,
            engine=engine_id,
            target=target.id,
            part=part,
            person=gunner_id,
            outcome=outcome,
        )
    )
    hit = get_system(context.state).attacks.roll_attack(context, spec, parameters, attack)
    if hit and ship.engines[engine_id].is_called and hit.damage_roll.source != "called":
        return None  # no damage was given
    if hit and isinstance(target, Person):
        apply_hit(context, target, hit, parameters, by=gunner_id or ship.id, halved=halved)
    elif hit and isinstance(target, Ship) and part:
        source = build_engine_damage_source(ship.engines[engine_id])
        apply_hit_to_part(context, target, part, hit, parameters, source, by=gunner_id or ship.id)
    return hit
