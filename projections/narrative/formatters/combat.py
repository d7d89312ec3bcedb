"""Formatters for rolls, attacks and damage, in parts that groups of records also use."""

import re

from decklog import events as ev
from decklog.projections.descriptions import format_hit_points
from decklog.projections.narrative.records import (
    AttackRecord,
    Clause,
    DamageRecord,
    DetailLevel,
    EventRecord,
    RollRecord,
    register_formatter,
)
from decklog.text.formatting import capitalize_first, format_addends, join_words

_OUTCOME_SUFFIXES = {
    None: "",
    "hit": ", and hits",
    "miss": ", and misses",
    "critical": ": a critical",
}
# A weapon that was given no name is stored under its dice, like `1d6/x2` or `1d6+2`.
_UNNAMED_WEAPON_PATTERN = re.compile(r"(/x[0-9]+|^[0-9]+d[0-9][^ ]*)( plus |$)")


@register_formatter(ev.Rolled)
def format_rolled(record: RollRecord) -> str:
    roll = record.event
    roller = (
        f"{roll.ship} ({roll.person})" if roll.ship and roll.person else roll.ship or roll.person
    )
    label = f"{roller}, {roll.purpose}" if roller else capitalize_first(roll.purpose)
    return f"{label}: {format_roll_result(record)}"


@register_formatter(ev.CheckCalled)
def format_check_called(record: EventRecord[ev.CheckCalled]) -> str:
    check = record.event
    roller = check.person or check.ship
    label = f"{roller}, {check.purpose}" if roller else capitalize_first(check.purpose)
    is_dc_shown = record.detail_level is DetailLevel.GM and check.against is not None
    suffix = f" against {check.against}" if is_dc_shown else ""
    return f"{label}: {'success' if check.success else 'failure'}{suffix}"


def format_roll_result(record: RollRecord) -> str:
    """Return text like `d20 [14] + Command 3 = 17 against 15, success`."""
    roll, level = record.event, record.detail_level
    text = str(roll.total) if level is DetailLevel.PUBLIC else _format_sum(roll)
    if level is DetailLevel.GM and roll.against is not None:
        text += f" against {roll.against}"
    if roll.outcome:
        text += f", {roll.outcome}"
    return text if level is DetailLevel.PUBLIC else text + _format_d20_effects(roll)


def _format_d20_effects(roll: ev.Rolled) -> str:
    """Return the end of a roll's sentence, like `, with advantage (prone)`."""
    text = f" ({roll.decided_by})" if roll.decided_by else ""
    if not (roll.advantage or roll.disadvantage):
        return text
    causes = {"advantage": roll.advantage, "disadvantage": roll.disadvantage}
    labels = [f"{name} ({', '.join(names)})" for name, names in causes.items() if names]
    return f"{text}; {' and '.join(labels)} cancel" if labels[1:] else f"{text}, with {labels[0]}"


def format_brief_roll(record: RollRecord) -> str:
    """Return the total, the d20's face and the outcome, like `21 [14], hit`."""
    roll, face = record.event, record.d20_face
    text = f"{roll.total} [{face}]" if face else str(roll.total)
    return f"{text}, {roll.outcome}" if roll.outcome else text


def _format_sum(roll: ev.Rolled) -> str:
    if roll.source == "called":
        text = f"called {roll.shown}"
        if not (roll.dice or roll.modifiers):
            return text
    elif not roll.dice:
        return str(roll.total)
    else:
        faces = ", ".join(map(str, roll.faces))
        if roll.dropped:
            faces += f"; dropped {', '.join(map(str, roll.dropped))}"
        dice = "d20" if roll.is_d20 else roll.dice
        text = f"{dice} [{faces}]" if faces else f"{dice} showing {roll.shown}"
    return f"{text}{format_addends(roll.modifiers)} = {roll.total}"


def format_target(name: str, part: ev.Part | None) -> str:
    return f"the {part} of {name}" if part else name


def format_engine(shot: ev.EngineFired | ev.WarningShotFired) -> str:
    """Return the engine's name, with its ship's if a gunner is the sentence's subject."""
    return f"{shot.engine} of {shot.ship}" if shot.person else shot.engine


@register_formatter(ev.EngineFired, ev.PersonAttacked)
def format_attack(record: AttackRecord) -> Clause:
    event = record.event
    target = format_target(event.target, event.part)
    if isinstance(event, ev.EngineFired):
        predicate = f"fires {format_engine(event)} at {target}{_OUTCOME_SUFFIXES[event.outcome]}"
        return Clause(event.person or event.ship, predicate)
    predicate = f"attacks {target}"
    if event.weapon and not _UNNAMED_WEAPON_PATTERN.search(event.weapon):
        predicate += f" with {event.weapon}"
    if record.detail_level is DetailLevel.GM and event.ac:
        (base_name, base_value), *addends = event.ac.items()
        total = f" = {sum(event.ac.values())}" if addends else ""
        predicate += f" ({base_name} {base_value}{format_addends(dict(addends))}{total})"
    return Clause(event.person, predicate + _OUTCOME_SUFFIXES[event.outcome])


@register_formatter(ev.PartDamaged, ev.PersonDamaged)
def format_damage(record: DamageRecord) -> Clause:
    event = record.event
    is_public = record.detail_level is DetailLevel.PUBLIC
    if isinstance(event, ev.PartDamaged):
        if is_public:
            effect = "no harm" if record.is_harmless else "a hit"
            return Clause(event.ship, f"takes {effect} in the {event.part}")
        loss = f"{event.lost} hp of {event.part}{_format_part_damage_sum(event)}"
        return Clause(event.ship, f"loses {loss}: {format_remaining_hp(record)}")
    if record.is_destroying:
        return Clause(event.person, f"is struck by {event.by}")
    if is_public:
        return Clause(event.person, "is unharmed" if record.is_harmless else "is hurt")
    damage = _format_person_damage_sum(event)
    return Clause(event.person, f"takes {damage}: {format_remaining_hp(record)}")


@register_formatter(ev.ObjectDamaged)
def format_object_damaged(record: EventRecord[ev.ObjectDamaged]) -> Clause:
    event = record.event
    subject, predicate = describe_object_damage(record, tuple(filter(None, [event.by])))
    has_amount = record.detail_level > DetailLevel.PUBLIC and event.amount
    return Clause(subject, f"{predicate}: {event.amount} damage" if has_amount else predicate)


def describe_object_damage(
    record: EventRecord[ev.ObjectDamaged], actor_names: tuple[str, ...]
) -> Clause:
    """Return a clause like `Perri destroys Deathknell's bell`, passive without `actor_names`."""
    name = f"{record.subject_name}'s {record.event.name.removeprefix('the ')}"
    verb, participle = ("destroy", "destroyed") if record.event.destroyed else ("damage", "damaged")
    if not actor_names:
        return Clause(name, f"is {participle}")
    return Clause(join_words(actor_names), f"{verb}{'' if len(actor_names) > 1 else 's'} {name}")


def format_remaining_hp(record: DamageRecord) -> str:
    """Return the hit points after `record`, whose numbers must not be withheld."""
    event = record.event
    assert record.max_hp is not None
    if isinstance(event, ev.PartDamaged):
        return f"{event.hp}/{record.max_hp}"
    return format_hit_points(event.hp, record.max_hp, event.temporary, event.nonlethal)


def _format_part_damage_sum(event: ev.PartDamaged) -> str:
    modifiers = event.modifiers or {}
    addends = format_addends(modifiers) + (
        f" - hardness {event.hardness}" if event.hardness else ""
    )
    text = f"{event.blow - sum(modifiers.values())}{addends}" if addends else ""
    if event.threshold:
        text = f"{text or event.blow} is below the threshold of {event.threshold}"
    elif event.lost < event.blow - (event.hardness or 0):
        text = f"all that was left; the blow was {text or event.blow}"
    return f" ({text})" if text else ""


def _format_person_damage_sum(event: ev.PersonDamaged) -> str:
    words = (str(event.amount), None if event.lethal else "nonlethal", event.kind, "damage")
    text = " ".join(filter(None, words))
    if event.modifiers:
        base_amount = event.amount - sum(event.modifiers.values())
        text += f" ({base_amount}{format_addends(event.modifiers)})"
    return text
