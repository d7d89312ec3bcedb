"""Damage and healing of a person, and the health state that results."""

from typing import NamedTuple

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.events import Id
from decklog.projections.state import Person
from decklog.rules.combat.concentration import end_interrupted_conditions
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.game_system.registry import get_system


class DamageInstance(NamedTuple):
    """Damage dealt to a person, before their save and defences."""

    amounts: dict[str, int]  # by damage type, like `fire`; the key may be empty
    qualities: str | None = None  # of the weapon; None without one
    lethal: bool = True
    by: Id | None = None
    is_critical: bool = False

    @property
    def sole_type(self) -> str | None:
        return (next(iter(self.amounts)) or None) if len(self.amounts) == 1 else None


def apply_damage(
    context: DecisionContext, person: Person, damage: DamageInstance, *, halved: bool = False
) -> None:
    """Halve `damage` if `halved`, subtract the defences of `person`, and emit the remainder."""
    modifiers, system = ModifierSet(), get_system(context.state)
    defences = system.defences.build_damage_defences(context.state, person, damage.qualities)
    for damage_type, dealt in damage.amounts.items():
        amount = dealt // 2 if halved else dealt
        modifiers.add("half", amount - dealt)
        modifiers += defences.compute_modifiers(amount, damage_type, lethal=damage.lethal)
    system.health.take_damage(context, person, damage, modifiers)


def apply_exertion_damage(context: DecisionContext, person: Person) -> None:
    """Deal the 1 damage that a disabled person takes for attacking or casting a spell."""
    if person.state != "dead":
        apply_damage(context, person, DamageInstance({"exertion": 1}))


def require_alive(person: Person) -> None:
    if person.state == "dead":
        raise RuleViolationError(
            f"{person.name} is {person.state_label}.",
            t"To bring them back, use {cite_command('person set')} with {cite_option('hp-now')}.",
        )


def get_healable_hp(person: Person) -> tuple[int, int]:
    """Return the current and maximum hit points of their form, if it has its own, or theirs."""
    if person.is_standing and (form_id := person.form_id):
        form = person.conditions[form_id]
        return form.form_hp or 0, form.form_max_hp or 0
    return person.hp, person.sheet.hp


def heal_person(
    context: DecisionContext, person: Person, amount: int, *, is_natural: bool = False
) -> None:
    """Heal `amount` of lethal and of nonlethal damage. Unless `is_natural`, this ends bleeding."""
    require_alive(person)
    form_id = person.form_id if person.is_standing else None
    hp, max_hp = get_healable_hp(person)
    gained = min(amount, max_hp - hp)
    hp, nonlethal = hp + gained, max(person.nonlethal_damage - amount, 0)
    own_hp = person.hp if form_id else hp
    context.emit(ev.PersonHealed(person=person.id, gained=gained, hp=own_hp, nonlethal=nonlethal))
    if form_id and gained:
        context.emit(ev.FormHpSet(person=person.id, condition=form_id, hp=hp, max_hp=max_hp))
    update_person_state(context, person, stable=person.state == "stable" or amount > 0)
    for id_, condition in list(person.conditions.items()):
        if condition.healing_ends and amount and not is_natural:
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))


def roll_to_stabilize(context: DecisionContext, person: Person, action: actions.Stabilize) -> None:
    get_system(context.state).health.roll_dying_check(context, person, action)


def update_person_state(context: DecisionContext, person: Person, *, stable: bool) -> None:
    """Emit any state change that follows from the current hit points of `person`.

    `stable` selects between the states `stable` and `dying`.
    """
    get_system(context.state).health.update_state(context, person, stable=stable)


def set_person_state(context: DecisionContext, person: Person, new_state: ev.PersonState) -> None:
    if new_state != person.state:
        context.emit(ev.PersonStateChanged(person=person.id, state=new_state))
        end_interrupted_conditions(context, person)


def kill_person(context: DecisionContext, person: Person) -> None:
    """Lower the hit points of the living `person` to where they are dead, without damage."""
    hp = get_system(context.state).health.compute_lethal_hp(context.state, person)
    context.emit(ev.PersonChanged(person=person.id, sheet=person.sheet, hp=hp))
    set_person_state(context, person, "dead")
