"""Splitting one action into several attacks, and assigning the typed dice to each."""

from typing import NamedTuple

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import MAX_ATTACKS
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.state import Person, State
from decklog.rules.combat.attack_rolls import get_declared_outcome
from decklog.rules.combat.weapon_selection import list_full_attack
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import split_d20_input
from decklog.rules.core.dice_source import DiceInput
from decklog.rules.core.rolls import split_dice_input
from decklog.rules.game_system.registry import get_system, get_system_parameters
from decklog.text.formatting import format_count

_PURPOSE_BY_FIELD = {
    "attack": "attack",
    "confirm": "confirmation",
    "damage": "damage",
    "crit_damage": "critical damage",
}


class PlannedAttack(NamedTuple):
    weapon: ev.Weapon  # `weapon.attack` is this attack's bonus
    action: actions.PersonalAttack  # with only this attack's dice
    # By purpose: each list that is shorter than the attacks, so its input may be a later one's.
    ambiguous_dice: dict[str, list[str]]


def plan_attacks(
    context: DecisionContext, person: Person, weapon: ev.Weapon, action: actions.PersonalAttack
) -> list[PlannedAttack]:
    """Return one attack, a full attack, or as many attacks as `action` has typed dice for."""
    raw_inputs: dict[str, DiceInput] = {
        "attack": action.attack,
        "confirm": action.confirm,
        "damage": action.damage,
        "crit_damage": action.crit_damage,
    }
    inputs = {
        field: _split_inputs(context.state, field, raw_input, weapon, action)
        for field, raw_input in raw_inputs.items()
    }
    attacks = _list_attacks(
        context.state, person, weapon, action, max(1, *map(len, inputs.values()))
    )
    # Store each list padded with `_`, so that its dice stay with their attacks after an amendment.
    for field, rolls in inputs.items():
        padded = "/".join(rolls + ["_"] * (len(attacks) - len(rolls)))
        if rolls and padded != str(raw_inputs[field]):
            context.update_action(**{field: padded})
    expected_count = len(inputs["attack"]) or len(attacks)
    bonus_offset = 0 if action.bonus is None else action.bonus - weapon.attack
    planned_attacks = []
    for index, (attack_weapon, bonus) in enumerate(attacks):
        dice = {field: rolls[index] for field, rolls in inputs.items() if index < len(rolls)}
        ambiguous_dice = {
            _PURPOSE_BY_FIELD[field]: inputs[field]
            for field, roll in dice.items()
            if roll != "_" and len(inputs[field]) < expected_count
        }
        planned_attacks.append(
            PlannedAttack(
                attack_weapon.model_copy(update={"attack": bonus + bonus_offset}),
                action.model_copy(update=dict.fromkeys(inputs) | dice),
                ambiguous_dice,
            )
        )
    return planned_attacks


def require_ambiguous_dice_used(
    attack_number: int, attack: PlannedAttack, events: list[ev.Event]
) -> None:
    """Raise if `events` did not use one of `attack.ambiguous_dice`: it is for another attack."""
    rolled_purposes = {event.purpose for event in events if isinstance(event, ev.Rolled)}
    index = attack_number - 1
    for purpose, rolls in attack.ambiguous_dice.items():
        if purpose not in rolled_purposes:
            problem = f"Attack {attack_number} needs no {purpose}. Which is '{rolls[index]}' for?"
            example = "/".join((*rolls[:index], "_", *rolls[index:]))
            raise InvalidInputError(problem, f"Give one for each attack, like {example}.")


def _split_inputs(
    state: State,
    field: str,
    raw_input: DiceInput,
    weapon: ev.Weapon,
    action: actions.PersonalAttack,
) -> list[str]:
    """Split the value of `field` into one input for each attack.

    A bare number becomes a called total if the weapon has no attack bonus, or no damage dice.
    """
    is_d20 = field in ("attack", "confirm")
    is_total = (weapon.is_called and action.bonus is None) if is_d20 else not weapon.damage
    rolls = split_d20_input(state, raw_input) if is_d20 else split_dice_input(raw_input)
    return [f"t{roll}" if is_total and roll.isdecimal() else roll for roll in rolls]


def _list_attacks(
    state: State,
    person: Person,
    weapon: ev.Weapon,
    action: actions.PersonalAttack,
    input_count: int,
) -> list[tuple[ev.Weapon, int]]:
    """Return the weapon and bonus of each attack. There are at least `input_count`."""
    if input_count > MAX_ATTACKS:
        raise InvalidInputError(
            f"One entry holds at most {MAX_ATTACKS} attacks, and there are dice for {input_count}.",
            "Record the rest in another entry.",
        )
    attacks = list_full_attack(person, weapon)
    if not action.full:
        attacks = attacks[:input_count]
    elif input_count > len(attacks) and not weapon.is_called:
        attack_count = format_count(len(attacks), "attack")
        subject = get_system(state).parameter_overrides.labels.get("full", "A full attack")
        raise InvalidInputError(
            f"{subject} is {attack_count}, and there are dice for {input_count}.",
            t"For more, leave out {cite_option('full')}. "
            t"{cite_command('weapon add', cite_option('joins'))} adds a weapon to it.",
            parameters=("full",),
        )
    # Further attacks use the first bonus, as with haste.
    attacks += [attacks[0]] * (input_count - len(attacks))
    if len(attacks) > 1 and get_declared_outcome(action):
        raise InvalidInputError(
            t"It is unclear which attack {cite_option('crit')}, {cite_option('hit')} "
            t"or {cite_option('miss')} is for.",
            _format_declared_outcome_hint(state),
            parameters=("crit", "hit", "confirm"),
        )
    return attacks


def _format_declared_outcome_hint(state: State) -> str:
    if all(item.field_name != "confirm" for item in get_system_parameters(state, actions.Attack)):
        return "Record that attack by itself."
    return format_message(
        t"Record that attack by itself, or give its confirmation, "
        t"like {cite_option('confirm')} _/t25."
    )
