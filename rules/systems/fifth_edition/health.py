"""Hit points that stop at 0, and what follows there: death saves, death, or a knockout."""

from collections.abc import Iterator

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.audience import is_party
from decklog.projections.descriptions import format_death_saves
from decklog.projections.state import Person, State
from decklog.rules.combat.concentration import require_concentration_save
from decklog.rules.combat.condition_modifiers import get_condition_modifiers, is_incapacitated
from decklog.rules.combat.person_damage import DamageInstance, heal_person, set_person_state
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import get_d20_effects, get_declared_effects, roll_d20
from decklog.rules.core.dice_source import is_typed_input
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    attach_outcome,
    get_natural_roll,
)
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.systems.fifth_edition.conditions import RAGING, add_prone
from decklog.rules.systems.fifth_edition.defence_notation import DAMAGE_TYPES
from decklog.rules.systems.fifth_edition.defences import build_damage_defences
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1
from decklog.rules.systems.fifth_edition.forms import damage_form, get_form_hp
from decklog.text.formatting import join_words

MIN_HIT_DAMAGE = 0
IS_KNOCKOUT_MELEE_ONLY = True
_DECIDING_COUNT = 3  # of successes, or of failures
_MIN_CONCENTRATION_DC, _MAX_CONCENTRATION_DC = 10, 30  # SRD 5.1 has no maximum


def can_survive_zero_hp(state: State, person: Person) -> bool:
    """Return whether `person` survives dropping to 0 hp. By default, only the party's people do."""
    sheet = person.sheet
    if sheet.death_saves is not None:
        return sheet.death_saves
    return bool(sheet.player) or (is_party(state, person.id) and not sheet.summoned)


def get_knockout_hp(state: State) -> int:
    return 0 if is_srd_5_1(state) else 1


def take_damage(
    context: DecisionContext, person: Person, damage: DamageInstance, modifiers: ModifierSet
) -> None:
    """Damage that is not lethal knocks out someone whom it would drop to 0 hit points."""
    state, old_hp = context.state, person.hp
    amount = sum(damage.amounts.values()) + modifiers.total
    absorbed = min(amount, person.temporary_hp)
    form_damage = min(amount - absorbed, get_form_hp(person))
    lost_hp = amount - absorbed - form_damage
    hp, can_survive = max(old_hp - lost_hp, 0), can_survive_zero_hp(state, person)
    is_knockout = not (damage.lethal or hp) and (old_hp > 0 or not can_survive)
    if is_knockout:
        hp = min(get_knockout_hp(state), old_hp)
    excess = lost_hp - (old_hp - hp)
    context.emit(
        ev.PersonDamaged(
            person=person.id,
            amount=amount,
            lethal=True,
            hp=hp,
            temporary=person.temporary_hp - absorbed,
            nonlethal=0,
            by=damage.by,
            kind=damage.sole_type,
            modifiers=modifiers.terms or None,
            excess=excess or None,
            veiled=modifiers.veiled or None,
            unapplied_defences=_list_unapplied_defences(state, person, damage) or None,
        )
    )
    if not amount or person.state == "dead":
        return
    damage_form(context, person, form_damage)
    if is_knockout:
        set_person_state(context, person, "unconscious")
    elif not hp and (excess >= person.sheet.hp or not can_survive):
        set_person_state(context, person, "dead")
    elif not hp:
        set_person_state(context, person, "dying")
        failures = 0 if old_hp else (2 if damage.is_critical else 1)
        _count_death_saves(context, person, failures=failures)
    dc = max(amount // 2, _MIN_CONCENTRATION_DC)
    require_concentration_save(
        context, person, amount, dc if is_srd_5_1(state) else min(dc, _MAX_CONCENTRATION_DC)
    )


def _list_unapplied_defences(
    state: State, person: Person, damage: DamageInstance
) -> tuple[str, ...]:
    """Return the defences that could change the part of `damage` that has no known type."""
    if all(name in DAMAGE_TYPES or not amount for name, amount in damage.amounts.items()):
        return ()
    defences = build_damage_defences(state, person, damage.qualities)
    # Each kind of defence changes an amount of 2 differently.
    untyped, *typed = (
        defences.compute_modifiers(2, name, lethal=True) for name in ("", *DAMAGE_TYPES)
    )
    return tuple(label for item in typed if item.total != untyped.total for label in item.terms)


def update_state(context: DecisionContext, person: Person, *, stable: bool) -> None:
    new_state = _compute_state(context.state, person, stable)
    if new_state == "ok" and not (person.is_standing or ev.Rested in map(type, context.events)):
        add_prone(context, person, is_hidden=False)
    set_person_state(context, person, new_state)
    if person.state == "dying" and person.death_saves is None:
        _count_death_saves(context, person)


def _compute_state(state: State, person: Person, stable: bool) -> ev.PersonState:
    """Someone who is knocked out stays so until they regain hit points."""
    if person.state == "unconscious" and person.hp <= get_knockout_hp(state) and not stable:
        return "unconscious"
    if person.hp > 0:
        return "ok"
    if person.state == "dead" or (person.is_standing and not can_survive_zero_hp(state, person)):
        return "dead"
    return "stable" if stable else "dying"


def compute_hp(person: Person, max_hp: int, hp_now: int | None) -> int:
    """Add the gain of a higher maximum, unless they are down. A lower one is only a limit."""
    if hp_now is None:
        gained = max(max_hp - person.sheet.hp, 0) if person.is_standing else 0
        return min(person.hp + gained, max_hp)
    if hp_now < 0:
        raise InvalidInputError(
            t"{cite_option('hp-now')} must be at least 0, not {hp_now}.",
            t"Give 0, or record a death with {cite_command('kill')}.",
            parameters=("hp_now",),
        )
    return hp_now


def is_interrupted(state: State, person: Person, condition: ev.Condition) -> bool:
    """In SRD 5.1 a rage or a Wild Shape outlasts any incapacity but unconsciousness."""
    if is_srd_5_1(state) and condition.family != ev.CONCENTRATING:
        families = (item.family for item in person.conditions.values())
        return not person.is_standing or "unconscious" in families
    return is_incapacitated(person)


def compute_lethal_hp(state: State, person: Person) -> int:
    return 0


def roll_dying_check(context: DecisionContext, person: Person, action: actions.Stabilize) -> None:
    dc = get_rulebook(context.state).damage.stabilize_dc
    face, is_success = None, action.success
    if is_success is None or is_typed_input(action.roll):
        spec, mods = RollSpec(ev.DEATH_SAVE, person=person.id), ModifierSet().add_mods(action.mod)
        own_modifiers = get_condition_modifiers(person, "saves")
        effects = get_declared_effects(action) + get_d20_effects(
            context.state, person.id, "saves", "death saves"
        )
        roll = roll_d20(context, spec, effects, mods, action.roll, own_modifiers=own_modifiers)
        face = get_natural_roll(roll)
        hidden_names = {item.name for item in person.conditions.values() if item.hidden}
        bonus_names = {*own_modifiers.terms, *dict(effects.bonuses)}
        if face is None and bonus_names <= hidden_names | effects.hidden_causes:
            face = roll.shown  # a called total is the face, if the player knows of no modifier
        if is_success is None:
            is_success = face == 20 or (face != 1 and roll.total >= dc)
        context.emit(attach_outcome(roll, dc, "success" if is_success else "failure"))
    else:
        context.emit(ev.CheckCalled(purpose=ev.DEATH_SAVE, person=person.id, success=is_success))
    if not is_success:
        _count_death_saves(context, person, failures=2 if face == 1 else 1)
    elif face == 20:
        heal_person(context, person, 1, is_natural=True)
    else:
        _count_death_saves(context, person, successes=1)


def _count_death_saves(
    context: DecisionContext, person: Person, *, successes: int = 0, failures: int = 0
) -> None:
    """Add to the counts of the dying `person`, who dies or is stable once one is complete."""
    is_secret = context.is_secret and bool(successes or failures)
    known, actual = (
        (old[0] + successes, min(old[1] + failures, _DECIDING_COUNT))
        for old in (person.known_death_saves or (0, 0), person.death_saves or (0, 0))
    )
    if not is_secret:
        context.emit(ev.DeathSavesCounted(person=person.id, successes=known[0], failures=known[1]))
    successes, failures = actual
    if is_secret or actual != known:
        context.emit(
            ev.DeathSavesCounted(
                person=person.id, successes=successes, failures=failures, hidden=True
            )
        )
    if failures == _DECIDING_COUNT:
        set_person_state(context, person, "dead")
    elif successes == _DECIDING_COUNT:
        set_person_state(context, person, "stable")


def format_dying_check(state: State, person: Person) -> str:
    counts = format_death_saves(*person.death_saves or (0, 0))
    return f"a DC {get_rulebook(state).damage.stabilize_dc} death save ({counts} so far)"


def iterate_reminders(state: State, person: Person, event: ev.Event) -> Iterator[str]:
    if type(event) is ev.ConditionAdded and event.sheet.family == ev.CONCENTRATING:
        families = (condition.family for condition in person.conditions.values())
        if RAGING in families:
            yield f"{person.name} is raging, and cannot concentrate or cast spells."
    if type(event) is ev.PersonDamaged and event.unapplied_defences:
        names = join_words(event.unapplied_defences)
        amend = cite_command("amend", "ENTRY", cite_option("type", "TYPE"))
        yield format_message(
            t"Not counted for {person.name} without a damage type: {names}. {amend}."
        )
    if type(event) is ev.PersonStateChanged and event.state == person.state == "stable":
        yield f"Unless healed, {person.name} regains 1 hp after 1d4 hours."
    if type(event) is not ev.PersonDamaged or not event.amount or person.state != "dead":
        return
    sheet, excess = person.sheet, event.excess or 0
    if can_survive_zero_hp(state, person):
        if excess >= sheet.hp:
            yield f"Instant death: {excess} damage past 0 hp, with a maximum of {sheet.hp}."
    elif sheet.death_saves is None and not (sheet.extra or sheet.summoned or sheet.xp):
        amend, option = (
            cite_command("amend", "ENTRY", cite_option("nonlethal")),
            cite_option("death-saves"),
        )
        yield format_message(
            t"If {person.name} is only knocked out: {amend}. {option} makes anyone dying instead."
        )


def can_gain_temporary_hp(person: Person) -> bool:
    return person.state != "dead"
