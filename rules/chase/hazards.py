"""Handlers for `navigate` and `hazard`, in a chase or on a voyage."""

from decklog import actions
from decklog import events as ev
from decklog.dice import parse_dice
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.sides import has_known_consorts
from decklog.projections.state import Ship, State
from decklog.rules.chase.scoring import forfeit_round, is_chase_active
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import get_declared_effects, roll_skill_check
from decklog.rules.core.preconditions import (
    require_chase,
    require_present,
    require_stern_chase,
    require_voyage_or,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    require_aboard,
    roll_total,
)
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.encounter.modifiers import add_modifier
from decklog.rules.encounter.phases import lose_chase, withdraw_ship
from decklog.rules.seamanship.roles import resolve_skill_roll_spec
lazy from decklog.rules.combat.credit import emit_credit
lazy from decklog.rules.combat.ship_damage import damage_part, require_part

_STRANDED_CONDITION = "stranded"


def _validate_ship_check(context: DecisionContext, action: actions.ShipCheck) -> None:
    require_present(context.state, action.ship)
    if action.by:
        require_aboard(context, action.by, action.ship)


@register_handler(actions.Navigate, require_voyage_or(require_stern_chase))
def handle_navigate(context: DecisionContext, action: actions.Navigate) -> None:
    _validate_ship_check(context, action)
    spec = resolve_skill_roll_spec(context, action.ship, "navigation", action.by)
    modifiers = ModifierSet().add_mods(action.mod)
    succeeded = roll_skill_check(
        context, spec, modifiers, action.roll, get_declared_effects(action), action.dc
    )
    if not succeeded and is_chase_active(context.state):
        foe_id = context.state.encounter.get_opposing_flagship_id(action.ship)
        bonus = ev.Modifier(name="the better course", ship=foe_id, value=action.bonus, rounds=1)
        add_modifier(context, bonus)


def _validate_hazard_effects(state: State, action: actions.Hazard) -> None:
    if action.rounds and not action.slow:
        raise InvalidInputError(
            t"{cite_option('rounds')} is how long she is slowed.",
            t"Say by how much with {cite_option('slow')}.",
            parameters=("rounds", "slow"),
        )
    if (action.slow or action.lose_round) and not is_chase_active(state):
        raise RuleViolationError(
            "Speed and rounds are lost only in a chase.",
            t"Leave out {cite_option('slow')} and {cite_option('lose-round')}. "
            t"{cite_command('condition add')} marks a ship for longer.",
            parameters=("slow", "lose_round"),
        )


@register_handler(actions.Hazard, require_voyage_or(require_chase))
def handle_hazard(context: DecisionContext, action: actions.Hazard) -> None:
    state, ship = context.state, context.state.ships[action.ship]
    caster_id = None
    if cause := action.spell or action.item:
        emit_credit(context, "hazard", [ship.id])
        caster_id = vars(context.action)["by"]
        name = action.name if "name" in action.dump_arguments() else cause
        action = action.model_copy(update={"by": None, "name": name})  # the usual officer rolls
    _validate_ship_check(context, action)
    _validate_hazard_effects(state, action)
    require_part(ship, action.part)
    damage_spec = RollSpec("hazard damage", target=ship.id)
    damage_dice = parse_dice(action.damage or "0")
    context.dice.register_input(damage_spec.dice_key, damage_dice, action.damage_roll)

    if "name" in action.dump_arguments():
        inherit_secrecy(context, action.name)
    context.emit(ev.HazardMet(ship=ship.id, name=action.name))
    check_spec = max(
        resolve_skill_roll_spec(context, ship.id, "perception", action.by),
        resolve_skill_roll_spec(context, ship.id, "navigation", action.by),
        key=lambda spec: (spec.skill, spec.person is not None),
    )
    modifiers = ModifierSet().add_mods(action.mod)
    effects = get_declared_effects(action)
    if roll_skill_check(
        context, check_spec, modifiers, action.roll, effects, action.dc, is_success=action.success
    ):
        return
    if action.damage:
        damage = roll_total(context, damage_spec, damage_dice, ModifierSet())
        damage_part(
            context,
            ship,
            action.part,
            damage,
            apply_defences=not (action.ignore_hardness or action.ignore_threshold),
            by=caster_id,
        )
    if action.strand:
        _strand_ship(context, ship)
    elif action.lose_round:
        forfeit_round(context, ship.id)
    # Added after the forfeit, which would otherwise use up one of the modifier's rounds.
    if action.slow and is_chase_active(state) and ship.id in state.encounter.ship_ids:
        add_modifier(
            context,
            ev.Modifier(
                name=action.name,
                ship=ship.id,
                value=-action.slow,
                applies_to="speed",
                rounds=action.rounds,
            ),
        )


def _strand_ship(context: DecisionContext, ship: Ship) -> None:
    """Give `ship` the stranded condition, and remove her from an active chase.

    If she is a flagship with no known consort, her side loses the chase instead.
    """
    state = context.state
    if (
        is_chase_active(state)
        and ship.id in state.encounter.flagship_ids
        and not has_known_consorts(state, ship.id)
    ):
        lose_chase(context, ship.id, "stranded")
        return
    if all(condition.name != _STRANDED_CONDITION for condition in ship.conditions.values()):
        sheet = ev.Condition(name=_STRANDED_CONDITION)
        context.emit(
            ev.ConditionAdded(ship=ship.id, condition=context.allocate_id("k"), sheet=sheet)
        )
    if is_chase_active(state):
        context.emit(ev.ShipLeft(ship=ship.id))
        withdraw_ship(context, ship.id)
