"""Dice rolls with named modifiers, and the `Rolled` events that record them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from decklog import events as ev
from decklog.actions.base.field_types import parse_modifier, split_name_prefix
from decklog.dice import Dice, RollResult
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command
from decklog.events import Id
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.dice_source import DiceInput
from decklog.rules.core.preconditions import require_present
from decklog.rules.core.secrecy import is_secret_name

OPPOSED_ROLL_COUNT = 3  # in a quick chase, and in a contest

# A larger number is more likely a doubled key, as in 77 or 144, than a total.
_INFERRED_TOTALS = frozenset(map(str, range(21, 61)))
_SHIP_ID_PREFIX = re.compile(r"^@s[0-9.]+:")  # as in `@s12:+2 bless`
RollOutcome = Literal["success", "failure", "hit", "miss", "threat", "critical"]


@dataclass
class ModifierSet:
    """Modifier values by name. `veiled` is true if any is hidden from the players."""

    terms: dict[str, int] = field(default_factory=dict)
    veiled: bool = False

    @property
    def total(self) -> int:
        return sum(self.terms.values())

    def add(self, name: str, value: int, *, hidden: bool = False) -> ModifierSet:
        """Add `value` under `name` in place, unless it is 0, and return `self`."""
        if value:
            self.terms[name] = self.terms.get(name, 0) + value
            self.veiled |= hidden
        return self

    def add_mods(self, mods: Iterable[str]) -> ModifierSet:
        """Add each `--mod` value, like `+2 bless`, in place, and return `self`."""
        for mod in mods:
            self.add(*parse_modifier(mod))
        return self

    def __add__(self, other: ModifierSet) -> ModifierSet:
        result = ModifierSet(dict(self.terms), self.veiled or other.veiled)
        for name, value in other.terms.items():
            result.add(name, value)
        return result

    def __mul__(self, factor: int) -> ModifierSet:
        terms = {name: value * factor for name, value in self.terms.items()}
        return ModifierSet(terms, self.veiled) if factor else ModifierSet()


class RollSpec(NamedTuple):
    """The roller, purpose and skill bonus of a roll."""

    purpose: str  # stored, and part of `dice_key`: changing one orphans recorded dice
    ship: Id | None = None
    person: Id | None = None
    skill: int = 0
    target: Id | None = None
    discriminator: str = ""  # distinguishes rolls with one roller and purpose, like an engine's id

    @property
    def dice_key(self) -> str:
        return " ".join(filter(None, (self.ship or self.person, self.discriminator, self.purpose)))


def build_roll_spec(context: DecisionContext, purpose: str, roller_id: Id | None) -> RollSpec:
    """Return the spec of a roll by `roller_id`, which is a ship's id, a person's id or None."""
    if roller_id in context.state.ships:
        return RollSpec(purpose, ship=roller_id)
    return RollSpec(purpose, person=roller_id)


def roll_dice(
    context: DecisionContext,
    spec: RollSpec,
    dice: Dice,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput = None,
    *,
    own_modifiers: ModifierSet | None = None,
) -> ev.Rolled:
    """Roll `dice` and return the event without emitting it, so the caller can attach an outcome.

    A called total already includes `spec.skill` and `own_modifiers`, so only `extra_modifiers` are
    added to it. Attacks, saves and damage pass `own_modifiers`; their called totals record no dice.
    """
    description = describe_roll(context.state, spec)
    context.dice.register_input(spec.dice_key, dice, dice_input)
    result, source = context.dice.resolve_roll(spec.dice_key, dice, description)
    return build_roll(context, spec, dice, result, source, extra_modifiers, own_modifiers)


def describe_roll(state: State, spec: RollSpec) -> str:
    """Return text like `Mara, damage`, for a prompt."""
    if roller_id := spec.person or spec.ship:
        return f"{state.get_name(roller_id)}, {spec.purpose}"
    return f"{spec.purpose} to {state.get_name(spec.target)}" if spec.target else spec.purpose


def build_roll(
    context: DecisionContext,
    spec: RollSpec,
    dice: Dice,
    result: RollResult,
    source: Literal["app", "typed"],
    extra_modifiers: ModifierSet,
    own_modifiers: ModifierSet | None,
) -> ev.Rolled:
    """Return the event for `result`, with the modifiers that `roll_dice` describes."""
    modifiers = extra_modifiers
    if not result.is_called:
        base_modifiers = ModifierSet().add(spec.purpose, spec.skill).add("bonus", dice.bonus)
        modifiers = base_modifiers + (own_modifiers or ModifierSet()) + extra_modifiers
    return ev.Rolled(
        purpose=spec.purpose,
        ship=spec.ship,
        person=spec.person,
        target=spec.target,
        dice="" if result.is_called and own_modifiers is not None else dice.notation,
        source="called" if result.is_called else source,
        faces=result.faces,
        dropped=result.dropped or None,
        shown=result.value,
        modifiers=modifiers.terms,
        total=result.value + modifiers.total,
        veiled=modifiers.veiled or _has_secret_mod(context, modifiers) or None,
    )


def parse_resolved_mod(mod: str) -> tuple[str, int]:
    """Return the name and value of a resolved `--mod` option, which may begin with a ship's id."""
    return parse_modifier(_SHIP_ID_PREFIX.sub("", mod))


def get_typed_mods(fields: Mapping[str, Any]) -> list[tuple[str, int]]:
    """Return the name and value of each modifier in those of `fields` whose names end in `mod`."""
    return [
        parse_resolved_mod(mod)
        for field_name in fields
        if field_name.endswith("mod")
        for mod in fields[field_name]
    ]


def _has_secret_mod(context: DecisionContext, modifiers: ModifierSet) -> bool:
    """Return whether one of `modifiers` was typed in a `--mod` option under a secret name."""
    return bool(context.state.secret_names) and any(
        name in modifiers.terms and is_secret_name(context.state, name)
        for name, _ in get_typed_mods(vars(context.action))
    )


def resolve_amount(
    context: DecisionContext, spec: RollSpec, dice: Dice, dice_input: DiceInput = None
) -> int:
    """Return the total of `dice`, which may be a constant, and never less than 0.

    A constant is recorded as a called total if `spec` has a roller, so the log shows who dealt it.
    """
    if dice.pools or dice_input is not None:
        return roll_total(context, spec, dice, ModifierSet(), dice_input)
    total = max(dice.bonus, 0)
    if spec.ship or spec.person:
        context.emit(
            ev.Rolled(
                purpose=spec.purpose,
                ship=spec.ship,
                person=spec.person,
                target=spec.target,
                dice="",
                source="called",
                faces=(),
                shown=total,
                modifiers={},
                total=total,
            )
        )
    return total


def attach_outcome(roll: ev.Rolled, target_number: int | None, outcome: RollOutcome) -> ev.Rolled:
    return roll.model_copy(update={"against": target_number, "outcome": outcome})


def roll_amount(
    context: DecisionContext,
    spec: RollSpec,
    dice: Dice,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput,
    own_modifiers: ModifierSet | None = None,
) -> ev.Rolled:
    """Make a roll with no target number, such as damage, and emit it unless it is a constant."""
    own_modifiers = own_modifiers or ModifierSet()
    roll = roll_dice(context, spec, dice, extra_modifiers, dice_input, own_modifiers=own_modifiers)
    if roll.dice or roll.source == "called":
        context.emit(roll)
    return roll


def roll_total(
    context: DecisionContext,
    spec: RollSpec,
    dice: Dice,
    extra_modifiers: ModifierSet,
    dice_input: DiceInput = None,
) -> int:
    """Return the total of `roll_amount`, and never less than 0."""
    return max(roll_amount(context, spec, dice, extra_modifiers, dice_input).total, 0)


def is_successful_roll(face: int | None, total: int, target_number: int) -> bool:
    """Return whether a roll succeeds, if a natural 20 always does and a 1 never.

    `face` is None for a called total.
    """
    return face == 20 or (face != 1 and total >= target_number)


def get_natural_roll(roll: ev.Rolled) -> int | None:
    """Return the kept face of a d20 `roll`, or None for a called total."""
    return roll.shown if roll.faces else None


def split_dice_input(dice_input: DiceInput, separators: str = "/") -> list[str]:
    """Split `14/9` into two rolls, at any character of `separators`."""
    if dice_input is None:
        return []
    return [roll.strip() for roll in re.split(f"[{separators}]", str(dice_input))]


def convert_to_called_total(dice_input: int | str) -> int | str:
    """Return `t25` for the bare number `25`, and any other `dice_input` unchanged."""
    return f"t{dice_input}" if str(dice_input).isdecimal() else dice_input


def infer_called_total(dice_input: DiceInput) -> DiceInput:
    """Read a person's d20 as a called total if no face shows it, and a total plausibly could."""
    text = str(dice_input)
    return f"t{text}" if text in _INFERRED_TOTALS else dice_input


def require_aboard(context: DecisionContext, person_id: Id, ship_id: Id) -> None:
    if context.state.people[person_id].sheet.ship != ship_id:
        person_name, ship_name = map(context.state.get_name, (person_id, ship_id))
        raise RuleViolationError(
            f"{person_name} is not aboard {ship_name}.", "Name someone who is."
        )


def require_flagships(context: DecisionContext, *ship_ids: Id | None) -> None:
    state = context.state
    require_present(state, *ship_ids)
    for ship_id in filter(None, ship_ids):
        if ship_id not in state.encounter.flagship_ids:
            problem = f"{state.get_name(ship_id)} is not a flagship, and does not roll."
            raise RuleViolationError(
                problem, t"{cite_command('flagship', 'SHIP')} passes the flag."
            )


def collect_ship_mods(
    context: DecisionContext, prefixed_mods: Iterable[str], ship_id: Id
) -> ModifierSet:
    """Return those of `prefixed_mods`, each like `SHIP:+2`, that apply to `ship_id`."""
    owned_mods = [split_name_prefix(mod) for mod in prefixed_mods]
    require_flagships(context, *(owner_id for owner_id, _ in owned_mods))
    return ModifierSet().add_mods(mod for owner_id, mod in owned_mods if owner_id == ship_id)
