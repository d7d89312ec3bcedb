"""5e's `RollRules`: advantage and disadvantage, bonus dice, and six saves."""

from collections.abc import Collection, Mapping
from typing import Literal, cast

from decklog import events as ev
from decklog.actions.base.save_bonuses import ABILITY_NAMES
from decklog.dice import D20, Dice, RollResult, parse_dice, parse_roll_result
from decklog.dice.chat_notation import ADVANTAGE_PATTERN
from decklog.errors.exceptions import DiceError
from decklog.errors.message import cite_option
from decklog.projections.state import Person, State
from decklog.rules.combat.condition_modifiers import sum_condition_changes
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import D20Effects
from decklog.rules.core.rolls import ModifierSet, RollSpec, build_roll, describe_roll
from decklog.rules.rulebook.condition_types import find_condition_type, get_family
from decklog.rules.systems.fifth_edition.conditions import add_condition as add_condition
from decklog.rules.systems.fifth_edition.conditions import list_effective_conditions
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1
from decklog.text.formatting import join_words

SAVE_PURPOSES: Mapping[ev.SaveKind, str] = {
    cast(ev.SaveKind, ability): f"{name} save" for ability, name in ABILITY_NAMES.items()
}
D20_SEPARATORS = "/"  # `14,9` is the two faces of one roll
SURPRISE_MANOEUVRE = "surprise-attack"

_SKILLS_BY_ABILITY = {
    "str": "athletics",
    "dex": "acrobatics, sleight of hand, stealth",
    "int": "arcana, history, investigation, nature, religion",
    "wis": "animal handling, insight, medicine, perception, survival",
    "cha": "deception, intimidation, performance, persuasion",
}
# The ability of each check, by the name of its skill or of that ability.
_CHECK_ABILITIES = {name.lower(): ability for ability, name in ABILITY_NAMES.items()} | {
    skill: ability for ability, skills in _SKILLS_BY_ABILITY.items() for skill in skills.split(", ")
}
_ABILITY_CHECKS = {
    f"{name} checks": f"{ability} checks" for name, ability in _CHECK_ABILITIES.items()
}


def get_d20_effects(state: State, person: Person, kinds: Collection[str]) -> D20Effects:
    kind_set = {*kinds, *(_ABILITY_CHECKS.get(kind, kind) for kind in kinds)}
    causes: dict[str, tuple[str, ...]] = dict.fromkeys(("advantage", "disadvantage"), ())
    bonuses: dict[str, tuple[str, Dice]] = {}  # by family
    decided_by, hidden_causes = None, set()
    for condition in list_effective_conditions(state, person):
        for effect, affected_kinds in (condition.rolls or {}).items():
            if kind_set.isdisjoint(affected_kinds):
                continue
            name = condition.name
            if effect in causes:
                causes[effect] += (condition.name,)
            elif effect in ("failure", "critical"):
                decided_by = decided_by or condition.name
            else:
                if condition.level:  # a bare number would run into the addend after it
                    name = f"{condition.family} (level {condition.level})"
                bonus, family = (name, parse_dice(effect)), get_family(condition)
                bonuses[family] = max(
                    bonuses.get(family, bonus), bonus, key=lambda item: abs(item[1].bonus)
                )
            if condition.hidden:
                hidden_causes |= {condition.name, name}
    advantage, disadvantage = causes.values()
    return D20Effects(
        advantage, disadvantage, tuple(bonuses.values()), decided_by, frozenset(hidden_causes)
    )


def roll_d20(
    context: DecisionContext,
    spec: RollSpec,
    effects: D20Effects,
    extra_modifiers: ModifierSet,
    own_modifiers: ModifierSet | None,
) -> ev.Rolled:
    if (match := ADVANTAGE_PATTERN.search(spec.purpose)) and effects.dice == D20:
        option = "dis" if match["disadvantage"] else "adv"
        raise DiceError(
            f"'{match[0]}' would be only a label, and one d20 would be rolled.",
            t"Write {cite_option(option)} in its place.",
            parameters=(option,),
        )
    dice, result, source = _resolve_faces(context, spec, effects)
    if not result.is_called:
        bonuses = _roll_bonuses(context, spec, effects, extra_modifiers)
        own_modifiers = (own_modifiers or ModifierSet()) + bonuses
    roll = build_roll(context, spec, dice, result, source, extra_modifiers, own_modifiers)
    # The player who called a total did not know of a hidden cause.
    unknown_causes = effects.hidden_causes if result.is_called else frozenset()
    advantage, disadvantage = (
        tuple(cause for cause in causes if cause not in unknown_causes)
        for causes in (effects.advantage, effects.disadvantage)
    )
    is_veiled = not effects.hidden_causes.isdisjoint(advantage + disadvantage)
    return roll.model_copy(
        update={
            "advantage": advantage or None,
            "disadvantage": disadvantage or None,
            "veiled": roll.veiled or is_veiled or None,
        }
    )


def _resolve_faces(
    context: DecisionContext, spec: RollSpec, effects: D20Effects
) -> tuple[Dice, RollResult, Literal["app", "typed"]]:
    """Return the d20s that count, their result and its source. No stored face is replaced.

    One typed face is the kept one. If an amendment removes the advantage, the first face counts.
    """
    dice_source, key, dice = context.dice, spec.dice_key, effects.dice
    description = describe_roll(context.state, spec)
    notation, text, source = dice_source.rolls.get(key, ("", "", "app"))
    is_stored = notation.removesuffix("kh1").removesuffix("kl1") in ("1d20", "2d20")
    if not is_stored:
        result, source = dice_source.resolve_roll(key, dice, description)
        if result.is_called:
            return D20, result, source
        text = dice_source.rolls[key][1]
    dice_source.consumed_keys.add(key)
    faces = text.split(",")
    if source == "app":
        faces = list(map(str, dice_source.roll_d20s(key, dice.count, description)))
    elif len(faces) > dice.count and dice_source.recorded_rolls.get(key, ("", ""))[1] != text:
        raise _build_two_faces_error(text, effects)
    dice = dice if len(faces) > 1 else D20
    return dice, parse_roll_result(",".join(faces[: dice.count]), dice), source


def _build_two_faces_error(text: str, effects: D20Effects) -> DiceError:
    if effects.advantage:
        return DiceError(
            f"'{text}' is two faces, but advantage ({join_words(effects.advantage)}) "
            f"and disadvantage ({join_words(effects.disadvantage)}) cancel.",
            "Type the one face that counts.",
        )
    return DiceError(
        f"'{text}' is two faces, and this roll has no advantage or disadvantage.",
        t"Add {cite_option('adv')} or {cite_option('dis')}. "
        t"For two rolls, write {text.replace(',', '/')}.",
        parameters=("adv", "dis"),
    )


def _roll_bonuses(
    context: DecisionContext, spec: RollSpec, effects: D20Effects, typed_modifiers: ModifierSet
) -> ModifierSet:
    """Roll each bonus, unless a typed modifier like `+3 bless` has its result."""
    state, modifiers = context.state, ModifierSet()
    for cause, dice in effects.bonuses:
        name = find_condition_type(state, cause)[0]
        if name and any(
            find_condition_type(state, term)[0] == name for term in typed_modifiers.terms
        ):
            continue
        key, description = f"{spec.dice_key} +{name or cause}", describe_roll(state, spec)
        result, _ = context.dice.resolve_roll(key, dice, f"{description}, {cause}")
        modifiers.add(cause, result.value + dice.bonus, hidden=cause in effects.hidden_causes)
    return modifiers


def get_check_bonus(sheet: ev.PersonSheet, name: str) -> int:
    """Return the bonus of the skill `name`, or else the modifier of its ability."""
    bonuses, name = sheet.skills or {}, name.removesuffix(" check").replace("-", " ")
    return bonuses.get(name, bonuses.get(_CHECK_ABILITIES.get(name, name), 0))


def compute_save_bonus(state: State, person: Person, kind: ev.SaveKind) -> tuple[int, ModifierSet]:
    modifiers = sum_condition_changes(list_effective_conditions(state, person), "saves")
    return (person.sheet.saves or {}).get(kind, 0), modifiers


def is_successful_save(face: int | None, total: int, dc: int) -> bool:
    return total >= dc


def describe_surprise(state: State, *, is_first_turn: bool) -> str | None:
    if not is_srd_5_1(state):
        return None if is_first_turn else "Disadvantage on initiative"
    turn = "this turn" if is_first_turn else "on their first turn"
    return f"Surprised, so no move or action {turn}, and no reaction until it ends"
