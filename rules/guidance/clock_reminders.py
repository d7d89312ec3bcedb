"""Reminders about an entry that moves the clock, or changes its calendar."""

from collections.abc import Iterator, Sequence

from decklog import events as ev
from decklog.errors.message import cite_command, format_message
from decklog.projections.audience import is_party
from decklog.projections.state import State
from decklog.rules.game_system.registry import get_system
from decklog.text.durations import SECONDS_PER_DAY
from decklog.text.formatting import compress_ranges, join_words


def iterate_clock_reminders(
    events: Sequence[ev.Event], state: State, *, is_secret: bool
) -> Iterator[str]:
    """Yield the reminders for one entry's `events`. `state` is the state after them."""
    if ev.ClockMoved in map(type, events) and ev.Rested not in map(type, events):
        yield from _iterate_recovery_reminders(events, state)
    for event in events:
        if type(event) is ev.ClockMoved and is_secret:
            yield "The players see the clock move, even in a secret entry."
        if type(event) is ev.ClockMoved and event.elapsed_seconds < 0:
            yield format_message(
                t"The date runs backwards. If that is a typo: {cite_command('undo')}."
            )
        elif type(event) is ev.ClockMoved and len(events) == 1 and event.clock is None:
            command = cite_command("time", "DATE")
            yield format_message(t"The clock is not set. {command} sets it.")
        elif type(event) is ev.SettingsChanged and state.clock:
            if state.clock.calendar != event.settings.calendar:
                yield format_message(
                    t"It stays {state.clock.date} until {cite_command('time', 'DATE')} gives "
                    t"that day in the calendar {event.settings.calendar}."
                )
        elif type(event) is ev.Rested:
            people = [state.people[id_] for id_ in event.members if id_ in state.people]
            if dying := [person.name for person in people if person.state == "dying"]:
                yield f"Dying, and so not healed: {join_words(compress_ranges(dying))}."
            yield from get_system(state).rest.iterate_reminders(event, people)


def _iterate_recovery_reminders(events: Sequence[ev.Event], state: State) -> Iterator[str]:
    """Yield a reminder if days pass without a rest, while the party has something to recover."""
    seconds = sum(event.elapsed_seconds for event in events if type(event) is ev.ClockMoved)
    is_wounded = any(
        person.hp < person.sheet.hp and person.state != "dead" and is_party(state, person.id)
        for person in state.people.values()
    )
    has_spent_uses = any(tally.maximum and tally.value < tally.maximum for tally in state.tallies)
    if seconds >= SECONDS_PER_DAY and (is_wounded or has_spent_uses):
        rest = cite_command("rest", f"{seconds // SECONDS_PER_DAY}d")
        yield format_message(
            t"Nobody has healed or regained uses. "
            t"For that, {cite_command('undo')} and pass the time with {rest}."
        )
