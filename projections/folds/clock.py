"""Folds of the clock and the location."""

from decklog import events as ev
from decklog.projections.audience import Audience
from decklog.projections.folds.registry import register_fold
from decklog.projections.folds.secrecy import register_name
from decklog.projections.state import State


@register_fold(ev.ClockMoved, ev.ClockTicked)
def fold_clock_changed(state: State, event: ev.ClockMoved | ev.ClockTicked) -> None:
    is_withheld = type(event) is ev.ClockTicked and _is_tick_withheld(state, event)
    state.known_clock = (state.known_clock or state.clock) if is_withheld else None
    state.clock = event.clock
    if type(event) is ev.ClockMoved:
        state.castings = []
        for person in state.people.values():
            if ages := person.long_rest_ages:
                person.long_rest_ages = tuple(age + event.elapsed_seconds for age in ages)


@register_fold(ev.Rested)
def fold_rested(state: State, event: ev.Rested) -> None:
    for id_ in event.members if event.length == "long" else ():
        person = state.people[id_]
        person.long_rest_ages = (*person.long_rest_ages[-1:], 0)


def _is_tick_withheld(state: State, event: ev.ClockTicked) -> bool:
    """Return whether `event` is a round of a hidden encounter. A new date is always public."""
    is_same_date = state.clock is not None and state.clock.date == event.clock.date
    return is_same_date and not Audience(state, is_gm=False).can_see_encounter(state.encounter)


@register_fold(ev.LocationChanged)
def fold_location_changed(state: State, event: ev.LocationChanged) -> None:
    if event.hidden:
        register_name(state, event.name)
    state.location, state.is_location_hidden = event.name, event.hidden


@register_fold(ev.Travelled)
def fold_travelled(state: State, event: ev.Travelled) -> None:
    if event.hidden:
        register_name(state, event.name)
