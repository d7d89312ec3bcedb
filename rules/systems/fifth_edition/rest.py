"""Short and long rests."""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from decklog import actions
from decklog import events as ev
from decklog.calendars.durations import parse_duration
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, format_message
from decklog.projections.audience import is_hidden
from decklog.projections.state import Person, State, Tally
from decklog.rules.clock.passage import pass_time
from decklog.rules.clock.rest import NIGHT_SECONDS, count_nights, get_rest_seconds
from decklog.rules.combat.concentration import end_concentration
from decklog.rules.combat.person_damage import heal_person, update_person_state
from decklog.rules.core.context import DecisionContext
from decklog.rules.ledger.balances import refill_tallies
from decklog.rules.systems.fifth_edition.conditions import RAGING, reduce_exhaustion
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1
from decklog.rules.systems.fifth_edition.forms import end_forms
from decklog.text.durations import SECONDS_PER_DAY, SECONDS_PER_HOUR, format_seconds
from decklog.text.formatting import compress_ranges, join_words

_SHORT_REST_SECONDS = SECONDS_PER_HOUR
_RECOVERY_SECONDS = 4 * SECONDS_PER_HOUR  # the maximum of the 1d4 hours to regain 1 hp from 0
_HIT_DICE_PATTERN = re.compile(r"\b(?:hit[- ]?(?:point )?di(?:c?e)|hd)\b", re.IGNORECASE)


def apply_rest(context: DecisionContext, people: list[Person], action: actions.Rest) -> None:
    """Count less than 8 hours as a short rest. Someone at 0 hp first has to regain 1."""
    state, seconds = context.state, _get_seconds(context.state, people, action)
    is_long = not action.short and count_nights(seconds) > 0
    member_ids = tuple(person.id for person in people)
    context.emit(ev.Rested(members=member_ids, length="long" if is_long else "short"))
    pass_time(context, seconds)
    # The number of long rests, by the id of each person who has the benefit of any rest.
    rest_counts: dict[ev.Id | None, int] = {}
    for person in people:
        resting_seconds = seconds - (0 if person.hp else _RECOVERY_SECONDS)
        if person.state != "dying" and resting_seconds >= 0:
            rest_counts[person.id] = count_nights(resting_seconds) if is_long else 0
            _recover(context, person, rest_counts[person.id])
    if not action.person:  # ships, foes and the campaign itself have tallies too
        other_ids = {tally.owner_id for tally in state.tallies}.difference(member_ids)
        rest_counts |= dict.fromkeys(other_ids, count_nights(seconds) if is_long else 0)
    refill_tallies(context, rest_counts, partial(_compute_refill, state, rest_counts))


def _get_seconds(state: State, people: list[Person], action: actions.Rest) -> int:
    if action.takes:
        if (seconds := parse_duration(action.takes)) < _SHORT_REST_SECONDS:
            raise InvalidInputError(
                f"A rest takes at least 1 hour, not {format_seconds(seconds)}.",
                t"Pass less time with {cite_command('time')}.",
                parameters=("takes",),
            )
        return seconds
    if action.short:
        return _SHORT_REST_SECONDS
    is_waiting = any(
        not (person.hp or person.state == "dying" or is_hidden(state, person.id))
        for person in people
    )
    minimum = NIGHT_SECONDS + _RECOVERY_SECONDS if is_waiting else 0
    return max(get_rest_seconds(state, action), minimum)


def _recover(context: DecisionContext, person: Person, long_rest_count: int) -> None:
    for id_, condition in list(person.conditions.items()):
        if condition.family == RAGING:  # which lasts at most 10 minutes
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))
    if long_rest_count:
        end_forms(context, person)
    if long_rest_count and person.temporary_hp:
        context.emit(ev.TemporaryHpSet(person=person.id, temporary=0))
    hp = person.sheet.hp if long_rest_count else max(person.hp, 1)
    if hp > person.hp:
        heal_person(context, person, hp - person.hp, is_natural=True)
    update_person_state(context, person, stable=True)  # which ends a knockout
    if long_rest_count:
        reduce_exhaustion(context, person, long_rest_count)
        end_concentration(context, person)  # sleep incapacitates


def _compute_refill(state: State, rest_counts: dict[ev.Id | None, int], tally: Tally) -> ev.Amount:
    """Return the most that `tally` regains."""
    maximum, long_rest_count = tally.maximum or 0, rest_counts[tally.owner_id]
    if is_srd_5_1(state) and _HIT_DICE_PATTERN.search(tally.name):
        return max(maximum // 2, 1) * long_rest_count
    return math.inf if long_rest_count or tally.refills_on_short_rest else 0


def iterate_reminders(event: ev.Rested, people: list[Person]) -> Iterator[str]:
    repeating = [
        person.name
        for person in people
        if any(
            0 <= older - newer < SECONDS_PER_DAY for older, newer in pairwise(person.long_rest_ages)
        )
    ]
    if repeating and event.length == "long":
        yield format_message(
            t"The SRD allows one long rest in 24 hours, and this is a second for "
            t"{join_words(compress_ranges(repeating))}. To refuse it: {cite_command('undo')}."
        )
    wounded = [person for person in people if person.is_standing and person.hp < person.sheet.hp]
    names = join_words(compress_ranges(person.name for person in wounded))
    if names and event.length == "short":
        command = cite_command("heal", "NAME DICE")
        yield format_message(t"{names} can spend Hit Dice: {command}.")
    elif names:
        yield f"A long rest counts only from 1 hp, so it was too brief for {names}."
