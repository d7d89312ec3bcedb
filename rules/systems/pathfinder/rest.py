"""A rest: natural healing, fatigue and limited uses."""

from collections.abc import Iterator

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import split_ids
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.state import Person
from decklog.rules.clock.passage import pass_time
from decklog.rules.clock.rest import count_nights, get_rest_seconds
from decklog.rules.combat.person_damage import update_person_state
from decklog.rules.core.context import DecisionContext
from decklog.rules.ledger.balances import refill_tallies
from decklog.text.durations import SECONDS_PER_DAY, SECONDS_PER_HOUR
from decklog.text.formatting import compress_ranges, join_words

_FATIGUE_FAMILY = "fatigue"  # of the rulebook's conditions


def apply_rest(context: DecisionContext, people: list[Person], action: actions.Rest) -> None:
    seconds = get_rest_seconds(context.state, action)
    night_count = count_nights(seconds)
    bed_day_count = seconds // SECONDS_PER_DAY if action.bed else 0

    context.emit(ev.Rested(members=tuple(person.id for person in people)))
    pass_time(context, seconds)
    for person in people:
        _heal_naturally(context, person, night_count + bed_day_count, seconds // SECONDS_PER_HOUR)
        for id_, condition in list(person.conditions.items()):
            if night_count and condition.family == _FATIGUE_FAMILY and condition.rounds is None:
                context.emit(ev.ConditionEnded(person=person.id, condition=id_))
    if night_count:
        refill_tallies(context, split_ids(action.person) if action.person else None)


def _heal_naturally(
    context: DecisionContext, person: Person, hp_per_level: int, nonlethal_per_level: int
) -> None:
    """Heal `person`, unless they are dying or have no Constitution. An unknown level is 1."""
    if person.state == "dying" or not person.sheet.con:
        return
    level = person.sheet.level or 1
    gained = max(min(level * hp_per_level, person.sheet.hp - person.hp), 0)
    nonlethal = max(person.nonlethal_damage - level * nonlethal_per_level, 0)
    if gained or nonlethal != person.nonlethal_damage:
        hp = person.hp + gained
        context.emit(ev.PersonHealed(person=person.id, gained=gained, hp=hp, nonlethal=nonlethal))
        update_person_state(context, person, stable=True)


def iterate_reminders(event: ev.Rested, people: list[Person]) -> Iterator[str]:
    without_level = [
        person.name
        for person in people
        if person.sheet.level is None and person.hp < person.sheet.hp and person.state != "dying"
    ]
    if without_level:
        command = cite_command("person set", "NAME", cite_option("level", "N"))
        names = join_words(compress_ranges(without_level))
        yield format_message(t"Counted as level 1: {names}. {command} gives a level.")
