"""Negative hit points, nonlethal damage, and the Constitution check of the dying."""

from collections.abc import Iterator

from decklog import actions
from decklog import events as ev
from decklog.dice import D20
from decklog.projections.state import Person, State
from decklog.rules.combat.condition_modifiers import get_condition_modifiers, is_incapacitated
from decklog.rules.combat.defences import split_lethality
from decklog.rules.combat.person_damage import (
    DamageInstance,
    apply_damage,
    set_person_state,
)
from decklog.rules.combat.traits import get_creature_types
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.rolls import ModifierSet, RollSpec, attach_outcome, roll_dice
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.formatting import join_words

IS_KNOCKOUT_MELEE_ONLY = False
MIN_HIT_DAMAGE = 1


def take_damage(
    context: DecisionContext, person: Person, damage: DamageInstance, modifiers: ModifierSet
) -> None:
    total = sum(damage.amounts.values()) + modifiers.total
    # Nonlethal damage beyond the person's maximum hit points is lethal.
    nonlethal = min(total, max(person.sheet.hp - person.nonlethal_damage, 0))
    if damage.lethal or nonlethal == total:
        _emit_damage(context, person, damage, total, modifiers)
        return
    if nonlethal:
        modifiers = ModifierSet()  # the terms apply to `total`, not to either part
        _emit_damage(context, person, damage, nonlethal, modifiers)
    _emit_damage(context, person, damage._replace(lethal=True), total - nonlethal, modifiers)


def _emit_damage(
    context: DecisionContext,
    person: Person,
    damage: DamageInstance,
    amount: int,
    modifiers: ModifierSet,
) -> None:
    """Emit the final `amount` of `damage`. Temporary hit points absorb lethal damage first."""
    lethal_amount, nonlethal_amount = (amount, 0) if damage.lethal else (0, amount)
    absorbed = min(lethal_amount, person.temporary_hp)
    lost_hp = lethal_amount - absorbed
    context.emit(
        ev.PersonDamaged(
            person=person.id,
            amount=amount,
            lethal=damage.lethal,
            hp=person.hp - lost_hp,
            temporary=person.temporary_hp - absorbed,
            nonlethal=person.nonlethal_damage + nonlethal_amount,
            by=damage.by,
            kind=damage.sole_type,
            modifiers=modifiers.terms or None,
        )
    )
    update_state(context, person, stable=person.state == "stable" and not lost_hp)


def update_state(context: DecisionContext, person: Person, *, stable: bool) -> None:
    set_person_state(context, person, _compute_state(context.state, person, stable))


def _compute_state(state: State, person: Person, stable: bool) -> ev.PersonState:
    if person.hp <= compute_lethal_hp(state, person):
        return "dead"
    if person.hp < 0:
        return "stable" if stable else "dying"
    if person.nonlethal_damage > person.hp + person.temporary_hp:
        return "unconscious"
    if person.hp == 0:
        return "disabled"
    return "staggered" if person.nonlethal_damage == person.hp + person.temporary_hp else "ok"


def compute_hp(person: Person, max_hp: int, hp_now: int | None) -> int:
    """Without `hp_now`, the damage that `person` has taken is kept."""
    return person.hp + max_hp - person.sheet.hp if hp_now is None else hp_now


def can_gain_temporary_hp(person: Person) -> bool:
    return True


def is_interrupted(state: State, person: Person, condition: ev.Condition) -> bool:
    return is_incapacitated(person)


def compute_lethal_hp(state: State, person: Person) -> int:
    """Return the highest hit points at which `person` is dead."""
    creature_types = get_creature_types(state, person.sheet).values()
    dies_at_zero = any(creature_type.dies_at_zero for creature_type in creature_types)
    return 0 if dies_at_zero else -person.sheet.con


def roll_dying_check(context: DecisionContext, person: Person, action: actions.Stabilize) -> None:
    """`person` becomes stable, or loses 1 hit point."""
    modifiers = ModifierSet().add("negative hp", person.hp) + ModifierSet().add_mods(action.mod)
    spec = RollSpec(ev.CONSTITUTION_CHECK, person=person.id, skill=(person.sheet.con - 10) // 2)
    own_modifiers = get_condition_modifiers(person, "checks")
    roll = roll_dice(context, spec, D20, modifiers, action.roll, own_modifiers=own_modifiers)
    dc = get_rulebook(context.state).damage.stabilize_dc
    is_success = (roll.total >= dc or roll.faces == (20,)) and not _list_continuous_damage(person)
    context.emit(attach_outcome(roll, dc, "success" if is_success else "failure"))
    if is_success:
        update_state(context, person, stable=True)
    else:
        apply_damage(context, person, DamageInstance({"": 1}))


def _list_continuous_damage(person: Person) -> list[str]:
    """Return the names of the conditions that deal `person` lethal damage each turn."""
    return [
        condition.name
        for condition in person.conditions.values()
        if condition.each_turn and not condition.heals and split_lethality(condition.each_turn)[1]
    ]


def format_dying_check(state: State, person: Person) -> str:
    return f"the DC {get_rulebook(state).damage.stabilize_dc} Constitution check"


def iterate_reminders(state: State, person: Person, event: ev.Event) -> Iterator[str]:
    is_check = type(event) is ev.Rolled and event.purpose == ev.CONSTITUTION_CHECK
    if is_check and (names := join_words(_list_continuous_damage(person))):
        yield f"{person.name} cannot stabilize while {names}."
