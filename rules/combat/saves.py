"""Saving throws."""

from collections.abc import Iterable

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.projections.state import Person
from decklog.rules.combat.concentration import end_concentration, get_concentrations, set_due_saves
from decklog.rules.combat.credit import credit_effect
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import (
    D20Effects,
    assign_d20_inputs,
    get_d20_effects,
    get_declared_effects,
    roll_d20,
)
from decklog.rules.core.dice_source import DiceInput, is_typed_input
from decklog.rules.core.preconditions import require_person
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    attach_outcome,
    get_natural_roll,
    infer_called_total,
)
from decklog.rules.game_system.registry import get_system


def roll_save(
    context: DecisionContext,
    person: Person,
    kind: ev.SaveKind,
    dc: int | None,
    dice_input: DiceInput,
    declared_effects: D20Effects,
    mods: Iterable[str] = (),
    is_success: bool | None = None,
) -> bool:
    """Roll and emit a save, and return whether it succeeds.

    `is_success` overrides the roll. With neither that nor `dc`, the save has no outcome.
    """
    state, rules = context.state, get_system(context.state).rolls
    bonus, own_modifiers = rules.compute_save_bonus(state, person, kind)
    spec = RollSpec(rules.SAVE_PURPOSES[kind], person=person.id, skill=bonus)
    effects = declared_effects + get_d20_effects(state, person.id, "saves", f"{kind} saves")
    roll = roll_d20(
        context,
        spec,
        effects,
        ModifierSet().add_mods(mods),
        infer_called_total(dice_input),
        own_modifiers=own_modifiers,
    )
    if is_success is None and effects.decided_by:
        roll, is_success = effects.attach_cause(roll), False
    if is_success is None:
        if dc is None:
            context.emit(roll)
            return False
        is_success = rules.is_successful_save(get_natural_roll(roll), roll.total, dc)
    context.emit(attach_outcome(roll, dc, "success" if is_success else "failure"))
    return is_success


@register_handler(actions.Save, require_person)
def handle_save(context: DecisionContext, action: actions.Save) -> None:
    people = [context.state.people[id_] for id_ in split_ids(action.person)]
    dice_inputs = assign_d20_inputs(context.state, action.roll, people)
    with credit_effect(context, "save", [person.id for person in people]):
        for person, dice_input in zip(people, dice_inputs, strict=True):
            if _is_concentration_save(person, action):
                _resolve_concentration_save(context, person, action, dice_input)
            else:
                _resolve_save(context, person, action, action.dc, dice_input)


def _resolve_save(
    context: DecisionContext,
    person: Person,
    action: actions.Save,
    dc: int | None,
    dice_input: DiceInput,
) -> bool:
    """Emit the roll or the declared outcome of `action`, and return whether the save succeeds."""
    kind: ev.SaveKind = "con" if action.kind == "concentration" else action.kind
    if action.success is None or is_typed_input(dice_input):
        effects = get_declared_effects(action)
        return roll_save(context, person, kind, dc, dice_input, effects, action.mod, action.success)
    purpose = get_system(context.state).rolls.SAVE_PURPOSES[kind]
    context.emit(
        ev.CheckCalled(purpose=purpose, person=person.id, against=dc, success=action.success)
    )
    return action.success


def _is_concentration_save(person: Person, action: actions.Save) -> bool:
    """Count a plain Con save too, if its DC is due and it names no other cause."""
    has_cause = action.by or action.spell or action.item or action.reason
    is_due = action.kind == "con" and action.dc in person.concentration_dcs and not has_cause
    return bool(get_concentrations(person)) and (is_due or action.kind == "concentration")


def _resolve_concentration_save(
    context: DecisionContext, person: Person, action: actions.Save, dice_input: DiceInput
) -> None:
    dcs = person.concentration_dcs
    index = dcs.index(action.dc) if action.dc in dcs else 0
    dc = dcs[0] if dcs and action.dc is None else action.dc
    if dc is None and action.success is None:
        raise InvalidInputError(
            f"No concentration save is due for {person.name}.",
            t"Give the {cite_option('dc')}.",
            parameters=("dc",),
        )
    if _resolve_save(context, person, action, dc, dice_input):
        set_due_saves(context, person, dcs[:index] + dcs[index + 1 :])
    else:
        set_due_saves(context, person, ())
        end_concentration(context, person)
