"""Pathfinder's `RollRules`: one d20 for each roll, and three saves."""

from collections.abc import Collection, Mapping

from decklog import events as ev
from decklog.dice import D20
from decklog.projections.state import Person, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import NO_EFFECTS, D20Effects
from decklog.rules.core.rolls import ModifierSet, RollSpec, is_successful_roll, roll_dice
lazy from decklog.rules.combat.condition_modifiers import HELPLESS, sum_condition_changes
lazy from decklog.rules.conditions.handlers import add_condition as add_condition
lazy from decklog.rules.rulebook.condition_types import build_default_condition

SAVE_PURPOSES: Mapping[ev.SaveKind, str] = {"fort": "Fortitude", "ref": "Reflex", "will": "Will"}
D20_SEPARATORS = "/,"  # a d20 has one face, so `14,9` is two rolls
SURPRISE_MANOEUVRE = "surprise"


def get_d20_effects(state: State, person: Person, kinds: Collection[str]) -> D20Effects:
    return NO_EFFECTS


def roll_d20(
    context: DecisionContext,
    spec: RollSpec,
    effects: D20Effects,
    extra_modifiers: ModifierSet,
    own_modifiers: ModifierSet | None,
) -> ev.Rolled:
    return roll_dice(context, spec, D20, extra_modifiers, own_modifiers=own_modifiers)


def list_defensive_conditions(state: State, person: Person) -> list[ev.Condition]:
    """Return the conditions of `person`, with those that unconsciousness or surprise implies."""
    implied = [] if person.is_standing else [build_default_condition(state, HELPLESS)]
    if state.active_encounter and person.id in state.active_encounter.surprised_ids:
        implied.append(build_default_condition(state, "flat-footed"))
    return [*person.conditions.values(), *implied]


def get_check_bonus(sheet: ev.PersonSheet, name: str) -> int:
    return 0


def compute_save_bonus(state: State, person: Person, kind: ev.SaveKind) -> tuple[int, ModifierSet]:
    sheet = person.sheet
    bonus = {"fort": sheet.fort, "ref": sheet.ref, "will": sheet.will}[kind] or 0
    return bonus, _compute_save_modifiers(state, person, kind)


def _compute_save_modifiers(state: State, person: Person, kind: ev.SaveKind) -> ModifierSet:
    conditions = list_defensive_conditions(state, person)
    if kind != "ref":
        return sum_condition_changes(conditions, "saves")
    if not any(condition.flat_footed for condition in conditions):
        return sum_condition_changes(conditions, "saves", "reflex", "dodge_reflex")
    modifiers, sheet = sum_condition_changes(conditions, "saves", "reflex"), person.sheet
    if sheet.flat_footed is not None and any(item.family == HELPLESS for item in conditions):
        # The sheet has no Dexterity, but flat-footed AC lacks its bonus.
        modifiers.add("no Dexterity", min(sheet.flat_footed - sheet.ac, 0))
    return modifiers


def is_successful_save(face: int | None, total: int, dc: int) -> bool:
    return is_successful_roll(face, total, dc)


def describe_surprise(state: State, *, is_first_turn: bool) -> str | None:
    return None if is_first_turn else "Flat-footed until they act"
