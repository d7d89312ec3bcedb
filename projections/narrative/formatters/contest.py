"""Formatters for the events of the contest."""

from decklog import events as ev
from decklog.projections.narrative.records import Clause, EventRecord, register_formatter

_MANOEUVRE_VERBS = {
    "grapple": "grapples",
    "shear": "shears the oars of",
    "ram": "rams",
    "bull-rush": "bull rushes",
    "shove": "shoves",
    "surprise": "has a surprise round against",
    "surprise-attack": "surprises",
    "trip": "trips",
    "disarm": "disarms",
    "shoot": "stands off to shoot at",
    "break-away": "breaks away from",
    "escape": "escapes from",
}


@register_formatter(ev.ContestBegan)
def format_contest_began(record: EventRecord[ev.ContestBegan]) -> str:
    return "The ships are alongside: the contest begins."


@register_formatter(ev.ManoeuvreMade)
def format_manoeuvre_made(record: EventRecord[ev.ManoeuvreMade]) -> Clause:
    event = record.event
    verb = _MANOEUVRE_VERBS[event.manoeuvre]
    if event.failed:
        third_person, space, particles = verb.partition(" ")
        infinitive = f"{third_person.removesuffix('s')}{space}{particles}"
        verb = f"fails to {'bull rush' if event.manoeuvre == 'bull-rush' else infinitive}"
    return Clause(event.ship or event.person or "", f"{verb} {event.target}")
