"""Reminders of the effects that the rules store and leave to the GM, each when it applies.

They are part of the GM's reply, and never of the log, so the players do not receive them.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from decklog import events as ev
from decklog.dice import Dice, parse_damage
from decklog.dice.defence_notation import CRITICAL_HITS, PRECISION
from decklog.errors.exceptions import DiceError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.state import Person, State
from decklog.rules.combat.concentration import get_concentrations
from decklog.rules.combat.condition_modifiers import get_condition_modifiers
from decklog.rules.combat.named_bonuses import has_named_bonus, list_uncounted_bonuses
from decklog.rules.core.d20 import get_d20_effects
from decklog.rules.game_system.registry import get_system
from decklog.rules.guidance.unplayed_defences import (
    format_roll_traits,
    format_save_defences,
    format_self_healing,
    format_unplayed_defences,
)
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.text.formatting import compress_ranges, format_signed, join_words
lazy from decklog.rules.combat.traits import (
    build_defences,
    find_condition_immunity,
)

type _Attack = ev.PersonAttacked | ev.EngineFired
type _Trigger = Literal["on_turn", "on_attack", "on_attacked"]  # fields of `ConditionType`

_HEALTH_EVENT_TYPES = (ev.PersonDamaged, ev.PersonStateChanged, ev.ConditionAdded)
_HIT_OUTCOMES = ("hit", "threat", "critical")
_PURPOSES_WITHOUT_CHECK = ("attack", "confirmation", "roll")


def iterate_unplayed_effects(events: Sequence[ev.Event], state: State) -> Iterator[str | None]:
    """Yield the reminders for one entry's `events`, and None where there is nothing to say."""
    attack: _Attack | None = None
    is_recurring = False
    hit_counts: dict[ev.Id, int] = {}
    damaged_ids = {event.person for event in events if type(event) is ev.PersonDamaged}
    for event, next_event in zip_longest(events, events[1:]):
        person = state.people.get(event.person_id or "")
        if isinstance(event, ev.ConditionAdded | ev.Rolled):
            yield _format_named_bonuses(person, event)
        match event:
            case ev.ManoeuvreMade(surprised=tuple()) if state.active_encounter:
                surprised_ids = state.encounter.surprised_ids
                if names := join_words(compress_ranges(map(state.get_name, surprised_ids))):
                    effect = get_system(state).rolls.describe_surprise(state, is_first_turn=False)
                    yield f"{effect}: {names}."
            case ev.PersonAttacked() | ev.EngineFired():
                attack, target = event, state.people.get(event.target)
                yield from _iterate_condition_reminders(state, person, "on_attack")
                yield from _iterate_condition_reminders(state, target, "on_attacked")
                if type(event) is ev.PersonAttacked and event.assumed_distance:
                    yield _format_assumed_distance(event.assumed_distance)
                if type(event) is ev.PersonAttacked and event.irregular_knockout:
                    yield "By the rules, only a melee attack can knock out."
            case ev.ConcentrationSavesDue(damage=int()) if person:
                index = hit_counts.get(person.id, 0)
                hit_counts[person.id] = index + 1
                ordinal = f" (hit {index + 1})" if index else ""
                need = f"{event.damage} damage{ordinal} needs a DC {event.dcs[index]} Con save"
                for sheet in get_concentrations(person).values():
                    yield f"{person.name} is {sheet.name}: {need}."
            case ev.ConditionSuffered():
                is_recurring = True
            case ev.PersonDamaged(kind=kind) if person and kind != "exertion":
                if not (is_recurring or (attack and attack.target == person.id)):
                    is_weapon = bool(attack)  # a catapult's area
                    yield format_unplayed_defences(state, person, is_weapon=is_weapon)
                healing = [sheet for sheet in person.conditions.values() if sheet.heals]
                yield from _iterate_condition_reminders(state, person, "on_attacked", healing)
            case ev.TurnBegan() if person and person.state != "dead":
                yield from _iterate_condition_reminders(state, person, "on_turn")
                yield format_self_healing(person)
                if person.sheet.traits and person.state == "ok":
                    yield f"{person.name} has: {'; '.join(person.sheet.traits)}."
            case ev.ConditionAdded(sheet=sheet) if person:
                yield from _iterate_condition_reminders(state, person, "on_turn", [sheet])
            case ev.ConditionPrevented():
                yield format_message(t"To overrule it, add it again with {cite_option('anyway')}.")
            case ev.Rolled(purpose=purpose) if person and purpose in ev.DYING_CHECK_PURPOSES:
                is_recurring = True  # a failed check may cost hit points
                yield from get_system(state).health.iterate_reminders(state, person, event)
            case ev.Rolled(purpose="damage", source="called") if attack:
                yield _format_called_total_immunities(state, attack)
            case ev.Rolled() if person:
                yield _format_check_modifiers(state, person, event)
                yield format_save_defences(state, person, event.purpose)
        if person and isinstance(event, ev.Rolled | ev.CheckCalled):
            yield _format_failed_con_save(state, person, event, events)
            is_damaged = person.id in damaged_ids  # the damage has a reminder of the defences
            yield format_roll_traits(state, person, event.purpose, includes_defences=not is_damaged)
        if person and type(event) in _HEALTH_EVENT_TYPES:
            yield from get_system(state).health.iterate_reminders(state, person, event)
        if attack and (outcome := _get_hit_outcome(event, next_event)):
            yield from _iterate_hit_reminders(state, attack, is_critical=outcome == "critical")


def iterate_surprise_reminders(before: State, events: Sequence[ev.Event]) -> Iterator[str]:
    """Yield a reminder for each turn in `events` of someone who was surprised in `before`."""
    surprised_ids = before.active_encounter.surprised_ids if before.active_encounter else ()
    for event in events if surprised_ids else ():
        if type(event) is ev.TurnBegan and event.person in surprised_ids:
            effect = get_system(before).rolls.describe_surprise(before, is_first_turn=True)
            if effect:
                yield f"{effect}: {before.get_name(event.person)}."


def _format_assumed_distance(distance: str) -> str:
    relation, situation = ("within", "reach") if distance == "near" else ("beyond", "adjacent")
    option = cite_option("situation", situation)
    return format_message(t"The attacker is taken to be {relation} 5 ft. {option} says otherwise.")


def _format_failed_con_save(
    state: State, person: Person, check: ev.Rolled | ev.CheckCalled, events: Sequence[ev.Event]
) -> str | None:
    """Report that `person` still concentrates after a failed Con save, unless against damage."""
    is_failure = check.outcome == "failure" if isinstance(check, ev.Rolled) else not check.success
    if not (is_failure and get_concentrations(person)) or ev.PersonDamaged in map(type, events):
        return None
    if check.purpose != get_system(state).rolls.SAVE_PURPOSES.get("con"):
        return None
    command = cite_command("condition end", "NAME", ev.CONCENTRATING)
    return format_message(t"If that was for concentration: {command}.")


def _format_named_bonuses(
    person: Person | None, event: ev.ConditionAdded | ev.Rolled
) -> str | None:
    """Report a number in a condition's name that no statistic holds, when added or not counted."""
    if isinstance(event, ev.ConditionAdded):
        name = event.sheet.name
        if event.sheet.changes or not has_named_bonus(name):
            return None
        if not person:
            return format_message(
                t"The number in '{name}' is not counted. {cite_option('attack')}, "
                t"{cite_option('ac')} or {cite_command('modifier add')} gives her one."
            )
        return format_message(
            t"The number in '{name}' counts only in a {cite_command('roll')} of a skill "
            t"that it names. Other rolls get a reminder."
        )
    if not (person and person.conditions and event.is_d20):
        return None
    names = join_words(list_uncounted_bonuses(person, event)) if event.source != "called" else ""
    return f"Not counted for {person.name}: {names}." if names else None


def _get_hit_outcome(event: ev.Event, next_event: ev.Event | None) -> str | None:
    """Return the outcome of an `event` that records a hit, including one that needs no roll."""
    if (
        isinstance(event, ev.Rolled | ev.PersonAttacked | ev.EngineFired)
        and event.outcome in _HIT_OUTCOMES
    ):
        return event.outcome
    is_undeclared = isinstance(event, ev.PersonAttacked) and event.outcome is None
    is_rolled = isinstance(next_event, ev.Rolled) and next_event.purpose == "attack"
    return "hit" if is_undeclared and not is_rolled else None


def _find_weapon(state: State, attack: _Attack) -> ev.Weapon:
    """Return the weapon of `attack`, or the name and damage of its engine as a weapon."""
    if isinstance(attack, ev.EngineFired):
        ship = state.ships.get(attack.ship)
        engine = ship.engines.get(attack.engine) if ship else None
        return ev.Weapon(name=engine.name, damage=engine.damage) if engine else ev.Weapon(name="")
    attacker = state.people.get(attack.person)
    for weapon in attacker.sheet.weapons if attacker else ():
        if weapon.name == attack.weapon:
            return weapon
    # A weapon that was typed for one attack has its notation for a name.
    return ev.Weapon(name=attack.weapon, damage=attack.weapon)


def list_riders(state: State, attack: _Attack, *, is_critical: bool = False) -> list[str]:
    """Return the weapon's effects without damage dice: those of any hit, or of a critical only."""
    weapon = _find_weapon(state, attack)
    try:
        damage = parse_damage(weapon.damage or "0")
    except DiceError:  # the name of a weapon that is not stored, and is no notation either
        return []
    extras = damage.critical_extras if is_critical else damage.extras
    riders = [extra.label for extra in extras if extra.dice == Dice()]
    return riders if is_critical else [*riders, *(weapon.riders or ())]


def _iterate_hit_reminders(
    state: State, attack: _Attack, *, is_critical: bool
) -> Iterator[str | None]:
    """Yield the riders of a hit, the target's immunities to them, and its unplayed defences."""
    target = state.people.get(attack.target)
    weapon = _find_weapon(state, attack)
    riders_by_outcome = {"hit": list_riders(state, attack)}
    if is_critical:
        riders_by_outcome["critical"] = list_riders(state, attack, is_critical=True)
    for outcome, riders in riders_by_outcome.items():
        if riders:
            yield f"A {outcome} with {weapon.name} also brings {join_words(riders)}."
    if not target:
        return
    yield format_unplayed_defences(state, target, is_weapon=weapon.kind != "spell")
    rider_words = " ".join(rider for riders in riders_by_outcome.values() for rider in riders)
    immunities = (find_condition_immunity(state, target, word) for word in rider_words.split())
    yield _format_immunities(target, immunities)


def _format_called_total_immunities(state: State, attack: _Attack) -> str | None:
    """List the target's immunities that the rules cannot apply to a called damage total."""
    if not (target := state.people.get(attack.target)):
        return None
    immune = build_defences(state, target.sheet).immune
    return _format_immunities(
        target, (name for name in (CRITICAL_HITS, PRECISION) if name in immune)
    )


def _format_immunities(person: Person, immunities: Iterable[str | None]) -> str | None:
    names = join_words(dict.fromkeys(filter(None, immunities)))
    return f"{person.name} is immune to {names}." if names else None


def _iterate_condition_reminders(
    state: State,
    person: Person | None,
    trigger: _Trigger,
    conditions: Iterable[ev.Condition] | None = None,
) -> Iterator[str]:
    """Yield the rulebook's text for `trigger` of each of `conditions`, by default the person's."""
    if person:
        for condition in person.conditions.values() if conditions is None else conditions:
            if text := getattr(find_condition_type(state, condition.name)[1], trigger):
                yield f"{person.name} is {condition.name}: {text}."


def _format_check_modifiers(state: State, person: Person, roll: ev.Rolled) -> str | None:
    """List the conditions that modify checks, if `roll` is a skill check that lacks them."""
    if not (person.conditions and roll.is_d20) or roll.source == "called":
        return None
    if roll.purpose in (*_PURPOSES_WITHOUT_CHECK, *get_system(state).rolls.SAVE_PURPOSES.values()):
        return None
    effects = get_d20_effects(state, person.id, "checks")
    terms = get_condition_modifiers(person, "checks").terms
    labels = {name: f"{format_signed(value)} {name}" for name, value in terms.items()}
    labels |= {name: f"{dice} {name}" for name, dice in effects.bonuses}
    labels |= {name: f"disadvantage ({name})" for name in effects.disadvantage}
    counted_names = {*roll.modifiers, *(roll.disadvantage or ())}
    modifiers = join_words(label for name, label in labels.items() if name not in counted_names)
    return f"Not counted in the check of {person.name}: {modifiers}." if modifiers else None
