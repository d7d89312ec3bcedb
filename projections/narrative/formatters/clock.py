"""Formatters for the clock, the location and rests."""

from decklog import events as ev
from decklog.projections.narrative.records import EventRecord, register_formatter
from decklog.projections.world import format_arrival
from decklog.text.durations import format_seconds
from decklog.text.formatting import compress_ranges, join_words


@register_formatter(ev.ClockMoved)
def format_clock_moved(record: EventRecord[ev.ClockMoved]) -> str:
    clock, elapsed_seconds = record.event.clock, record.event.elapsed_seconds
    duration = format_seconds(abs(elapsed_seconds))
    if clock is None:
        return f"Time passes: {duration}."
    instant = ", ".join(filter(None, (clock.weekday, clock.date, clock.time)))
    if elapsed_seconds < 0:
        return f"The clock goes back {duration}, to {instant}."
    return f"{duration} later, it is {instant}." if elapsed_seconds else f"It is {instant}."


@register_formatter(ev.LocationChanged)
def format_location_changed(record: EventRecord[ev.LocationChanged]) -> str:
    return format_arrival(["The party"], record.event.name)


@register_formatter(ev.Travelled)
def format_travelled(record: EventRecord[ev.Travelled]) -> str:
    return format_arrival(record.event.members, record.event.name)


@register_formatter(ev.Rested)
def format_rested(record: EventRecord[ev.Rested]) -> str:
    names = record.event.members
    subject = join_words(compress_ranges(names)) or "The party"
    if length := record.event.length:
        return f"{subject} {'take' if len(names) > 1 else 'takes'} a {length} rest."
    return f"{subject} {'rest' if len(names) > 1 else 'rests'}."
