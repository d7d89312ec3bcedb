"""`grapple` and `ram` by a person or a monster. The GM calls the result."""

from contextlib import ExitStack

from decklog import actions
from decklog import events as ev
from decklog.dice import D20, Dice
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_option
from decklog.projections.sides import get_side, infer_side_from_party
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.credit import credit_effect
from decklog.rules.combat.direct_damage import build_damage_instance
from decklog.rules.combat.person_damage import apply_damage
from decklog.rules.combat.ship_damage import damage_part
from decklog.rules.conditions.handlers import apply_condition
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_afloat, require_not_prisoner
from decklog.rules.core.rolls import ModifierSet, RollSpec, convert_to_called_total, roll_total
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.rules.game_system.registry import get_system

_CONDITION_BY_MANOEUVRE = {"grapple": "grappled", "trip": "prone"}


def resolve_creature_grapple(context: DecisionContext, action: actions.Grapple) -> None:
    """Record the manoeuvre `action.kind`. If it succeeds, a person gains its condition."""
    kind = action.kind or action.command_name
    kind = get_system(context.state).parameter_overrides.choice_names.get(kind, kind)
    with ExitStack() as stack:
        if action.spell or action.item:
            stack.enter_context(
                credit_effect(context, "attack", [action.target] if action.target else [])
            )
        person, target = _record_manoeuvre(context, action, kind)
    if action.total is not None:
        spec = RollSpec(kind.replace("-", " "), person=person.id, target=target.id)
        roll_total(context, spec, D20, ModifierSet(), convert_to_called_total(action.total))
    if isinstance(target, Person) and not action.miss and kind in _CONDITION_BY_MANOEUVRE:
        name = _CONDITION_BY_MANOEUVRE[kind]
        apply_condition(context, actions.ConditionAdd(person=target.id, name=name))


def resolve_creature_ram(context: DecisionContext, action: actions.Ram) -> None:
    """Record the ram. A creature has no ramming dice, so `action.damage` is a total."""
    person, target = _record_manoeuvre(context, action, action.command_name)
    if action.damage is not None and not action.miss:
        spec = RollSpec("ramming", person=person.id, target=target.id)
        total, modifiers = (
            convert_to_called_total(action.damage),
            ModifierSet().add_mods(action.mod),
        )
        amount = roll_total(context, spec, Dice(()), modifiers, total)
        apply_ramming_damage(context, target, amount, person.id)


def apply_ramming_damage(
    context: DecisionContext, target: Ship | Person, amount: int, rammer_id: ev.Id
) -> None:
    if isinstance(target, Ship):
        damage_part(context, target, "structure", amount, by=rammer_id)
    else:
        damage = build_damage_instance(context.state, amount, "bludgeoning", by=rammer_id)
        apply_damage(context, target, damage)


def _find_opposing_flagship(state: State, person_id: ev.Id) -> ev.Id | None:
    if (side := get_side(state, person_id)) is None:
        side = infer_side_from_party(state, person_id)
    flagship_id = state.encounter.flagship_by_side.get(1 - side) if side is not None else None
    return flagship_id if flagship_id in state.encounter.ship_ids else None


def _record_manoeuvre(
    context: DecisionContext, action: actions.ContactManoeuvre, kind: str
) -> tuple[Person, Ship | Person]:
    """Emit the manoeuvre of `action.by`, or else of the current actor. Return who and at whom."""
    state, turn = context.state, context.state.current_turn
    person = state.people.get(
        action.by or context.resolve_actor(turn.actor_id if turn else None) or ""
    )
    if person is None:
        raise InvalidInputError(
            "That takes a person or a monster.",
            t"Name one with {cite_option('by')}.",
            parameters=("by",),
        )
    target_id = action.target
    if target_id is None and kind == "ram" and state.active_encounter:
        target_id = _find_opposing_flagship(state, person.id)
        if context.repetition_key is None:
            context.update_action(target=target_id)
    if target_id is None or target_id == person.id:
        raise InvalidInputError(
            f"{person.name} needs a target.",
            t"Name another with {cite_option('target')}.",
            parameters=("target",),
        )
    if not person.is_standing:
        raise RuleViolationError(f"{person.name} is {person.state_label}.", parameters=("by",))
    require_not_prisoner(person)
    target = state.get_entity(target_id)
    require_afloat(state, target.id)
    record_meeting_if_witnessed(context, person.id, target.id)
    context.emit(
        ev.ManoeuvreMade(
            person=person.id, manoeuvre=kind, target=target.id, failed=action.miss or None
        )
    )
    return person, target
