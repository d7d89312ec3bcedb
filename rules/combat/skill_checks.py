"""A skill check that is typed without dice: `roll perception +5 --by mara --dc 15`."""

import re
from typing import get_args

from decklog import actions
from decklog import events as ev
from decklog.dice import D20, Dice
from decklog.errors.exceptions import InvalidInputError
from decklog.projections.state import State
from decklog.rules.combat.condition_modifiers import get_condition_modifiers
from decklog.rules.combat.named_bonuses import get_skill_modifiers
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import D20Effects, get_check_effects, get_declared_effects, roll_d20
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    build_roll_spec,
    infer_called_total,
)
from decklog.rules.game_system.registry import get_system

# A skill's name has no digits, and so cannot be a typo of dice.
_CHECK_PATTERN = re.compile(
    r"(?:(?P<leading_total>t[0-9]{1,3}) )?(?P<skill>[^\W\d]{2}[^\d+%]{0,60}?)"
    r"(?: ?(?P<bonus>[-+][0-9]{1,3}))?(?: (?P<roll>t?[0-9]{1,3}|[0-9]{1,2},[0-9]{1,2}))?"
)


def roll_skill_check(context: DecisionContext, action: actions.Roll) -> ev.Rolled | None:
    """Roll a d20 if `action.expression` is a skill, with at most one result. Else return None."""
    state, match = context.state, _CHECK_PATTERN.fullmatch(action.expression)
    if match is None:
        return None
    results = [item for item in (match["leading_total"], match["roll"], action.dice) if item]
    if len(results) > 1:
        return None
    skill = match["skill"].strip()
    bonus = int(match["bonus"]) if match["bonus"] else _get_stored_bonus(state, action.by, skill)
    spec = build_roll_spec(context, skill, action.by)._replace(skill=bonus)
    if context.repetition_key is None:
        context.dice.rekey_only_roll(spec.dice_key)
    modifiers = ModifierSet().add_mods(action.mod)
    if person := state.people.get(action.by or ""):
        own_modifiers = get_condition_modifiers(person, "checks") + get_skill_modifiers(
            person, skill
        )
    else:
        own_modifiers = ModifierSet()
    dice_input = infer_called_total(results[0]) if results else None
    effects = get_declared_effects(action) + get_check_effects(state, spec)
    return roll_d20(context, spec, effects, modifiers, dice_input, own_modifiers=own_modifiers)


def _get_stored_bonus(state: State, roller_id: ev.Id | None, skill: str) -> int:
    is_stored = skill.lower() in get_args(ev.Skill)
    bonus = roller_id and is_stored and getattr(state.get_entity(roller_id).sheet, skill.lower())
    if type(bonus) is not int and (person := state.people.get(roller_id or "")):
        return get_system(state).rolls.get_check_bonus(person.sheet, skill.lower())
    return int(bonus or 0)


def roll_with_advantage(
    context: DecisionContext, spec: RollSpec, dice: Dice, action: actions.Roll
) -> ev.Rolled:
    """Roll `dice`, like `1d20+1d4+3`, with the advantage or disadvantage that `action` declares."""
    if dice.pools[:1] != D20.pools:
        raise InvalidInputError(
            f"Advantage and disadvantage are for one d20, and '{dice}' does not begin with one.",
            "Write the roll like 1d20+4.",
            parameters=("adv", "dis"),
        )
    bonuses = [("bonus", Dice(bonus=dice.bonus))]
    if bonus_dice := Dice(dice.pools[1:]).notation:
        bonuses.append((bonus_dice, Dice(dice.pools[1:])))
    effects = get_declared_effects(action) + D20Effects(bonuses=tuple(bonuses))
    return roll_d20(context, spec, effects, ModifierSet().add_mods(action.mod), action.dice)
