"""Rolls of a d20, with what the game system adds to them: advantage, and bonus dice."""

from dataclasses import dataclass
from typing import Protocol

from decklog import events as ev
from decklog.dice import D20, Dice, Pool
from decklog.errors.exceptions import InvalidInputError
from decklog.projections.state import Person, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.dice_source import DiceInput, is_typed_input
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    attach_outcome,
    require_flagships,
    split_dice_input,
)
from decklog.rules.game_system.registry import get_system
from decklog.text.formatting import format_count, join_words

_DECLARED_CAUSE = "declared"  # of advantage that an option gives
_MAX_NAMES_LENGTH = 200


@dataclass(frozen=True, slots=True)
class D20Effects:
    """What conditions and options do to one d20 roll. Each effect has the name of its cause."""

    advantage: tuple[str, ...] = ()
    disadvantage: tuple[str, ...] = ()
    bonuses: tuple[tuple[str, Dice], ...] = ()
    decided_by: str | None = None  # it makes a save fail, or a hit critical
    hidden_causes: frozenset[str] = frozenset()

    @property
    def dice(self) -> Dice:
        """Two d20s of which one is kept, or one if advantage and disadvantage cancel."""
        if bool(self.advantage) == bool(self.disadvantage):
            return D20
        return Dice((Pool(2, 20, keep=1, keep_lowest=not self.advantage),))

    def attach_cause(self, roll: ev.Rolled) -> ev.Rolled:
        """Return `roll` with `decided_by` as the cause of its outcome."""
        is_veiled = roll.veiled or self.decided_by in self.hidden_causes
        return roll.model_copy(update={"decided_by": self.decided_by, "veiled": is_veiled or None})

    def __add__(self, other: D20Effects) -> D20Effects:
        if other is NO_EFFECTS:
            return self
        return D20Effects(
            tuple(dict.fromkeys(self.advantage + other.advantage)),
            tuple(dict.fromkeys(self.disadvantage + other.disadvantage)),
            self.bonuses + other.bonuses,
            self.decided_by or other.decided_by,
            self.hidden_causes | other.hidden_causes,
        )


NO_EFFECTS = D20Effects()


class AdvantageOptions(Protocol):
    @property
    def adv(self) -> bool: ...

    @property
    def dis(self) -> bool: ...


def build_advantage(
    has_advantage: bool, has_disadvantage: bool, cause: str = _DECLARED_CAUSE
) -> D20Effects:
    if not (has_advantage or has_disadvantage):
        return NO_EFFECTS
    return D20Effects((cause,) if has_advantage else (), (cause,) if has_disadvantage else ())


def get_declared_effects(action: AdvantageOptions) -> D20Effects:
    return build_advantage(action.adv, action.dis)


def collect_ship_advantage(
    context: DecisionContext,
    advantage_ids: tuple[ev.Id, ...],
    disadvantage_ids: tuple[ev.Id, ...],
    ship_id: ev.Id,
) -> D20Effects:
    """Return the effects that options like `--adv SHIP` declare for the flagship `ship_id`."""
    require_flagships(context, *advantage_ids, *disadvantage_ids)
    return build_advantage(ship_id in advantage_ids, ship_id in disadvantage_ids)


def get_d20_effects(state: State, person_id: ev.Id | None, *kinds: str) -> D20Effects:
    """Return what a person's conditions do to a roll that is of all `kinds`, like `saves`."""
    person = state.people.get(person_id or "")
    return get_system(state).rolls.get_d20_effects(state, person, kinds) if person else NO_EFFECTS


def get_check_effects(state: State, spec: RollSpec) -> D20Effects:
    """Return what the roller's conditions do to the ability check, or initiative, of `spec`."""
    subject = spec.purpose.lower()
    kind = subject if subject == "initiative" else f"{subject} checks"
    return get_d20_effects(state, spec.person, "checks", kind)


def get_d20_input_dice(state: State, dice_input: DiceInput) -> Dice:
    """Return the dice that `dice_input`, for one d20 roll, must be a result of."""
    has_two_faces = "," in str(dice_input) and "," not in get_system(state).rolls.D20_SEPARATORS
    return build_advantage(has_two_faces, has_disadvantage=False).dice


def register_d20_input(context: DecisionContext, spec: RollSpec, dice_input: DiceInput) -> None:
    """Validate and store `dice_input` for the d20 of `spec`, which may not be rolled."""
    dice = get_d20_input_dice(context.state, dice_input)
    context.dice.register_input(spec.dice_key, dice, dice_input)


def roll_d20(
    context: DecisionContext,
    spec: RollSpec,
    effects: D20Effects,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput = None,
    *,
    own_modifiers: ModifierSet | None = None,
) -> ev.Rolled:
    """Like `roll_dice` for a d20 with `effects`. The event's `shown` is the face that is kept."""
    register_d20_input(context, spec, dice_input)
    rules = get_system(context.state).rolls
    return rules.roll_d20(context, spec, effects, extra_modifiers, own_modifiers)


def roll_opposed_check(
    context: DecisionContext,
    spec: RollSpec,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput,
    declared_effects: D20Effects,
    *,
    own_modifiers: ModifierSet | None = None,
) -> int:
    """Roll and emit a d20 check that has no DC, and return its total."""
    # Without terms, a called total records its d20 like that of any other check.
    own_modifiers = own_modifiers if own_modifiers and own_modifiers.terms else None
    effects = declared_effects + get_check_effects(context.state, spec)
    roll = roll_d20(
        context, spec, effects, extra_modifiers, dice_input, own_modifiers=own_modifiers
    )
    context.emit(roll)
    return roll.total


def roll_skill_check(
    context: DecisionContext,
    spec: RollSpec,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput,
    declared_effects: D20Effects,
    dc: int,
    *,
    is_success: bool | None = None,
) -> bool:
    """Roll and emit a check, and return whether it meets `dc`. A natural 1 or 20 is ordinary.

    `is_success` overrides the roll, and replaces one that is not typed.
    """
    if is_success is not None and not is_typed_input(dice_input):
        context.emit(
            ev.CheckCalled(
                purpose=spec.purpose,
                ship=spec.ship,
                person=spec.person,
                against=dc,
                success=is_success,
            )
        )
        return is_success
    effects = declared_effects + get_check_effects(context.state, spec)
    roll = roll_d20(context, spec, effects, extra_modifiers, dice_input)
    if is_success is None:
        is_success = roll.total >= dc
    context.emit(attach_outcome(roll, dc, "success" if is_success else "failure"))
    return is_success


def split_d20_input(state: State, dice_input: DiceInput) -> list[str]:
    """Split a list like `14/9` into one input for each d20 roll."""
    return split_dice_input(dice_input, get_system(state).rolls.D20_SEPARATORS)


def assign_d20_inputs(state: State, dice_input: DiceInput, people: list[Person]) -> list[DiceInput]:
    """Return a d20 for each of `people`, from one for all or a list like `14/t22`."""
    dice_inputs: list[DiceInput] = [*split_d20_input(state, dice_input)] or [None]
    if len(dice_inputs) == 1:
        return dice_inputs * len(people)
    if len(dice_inputs) != len(people):
        names = join_words(person.name for person in people)[:_MAX_NAMES_LENGTH]
        raise InvalidInputError(
            f"There are {format_count(len(dice_inputs), 'roll')} for {names}.",
            "Give one for each in that order, with _ for the app's.",
        )
    return dice_inputs
