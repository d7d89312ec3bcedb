"""Formatters for the events of people."""

from decklog import events as ev
from decklog.projections.descriptions import (
    format_attribute,
    format_death_saves,
    format_hit_points,
    get_attributes,
)
from decklog.projections.narrative.formatters.fleet import format_sheet_flags
from decklog.projections.narrative.formatters.ledger import format_holdings
from decklog.projections.narrative.records import (
    Clause,
    DetailLevel,
    EventRecord,
    HealingRecord,
    PersonStateRecord,
    RetirementRecord,
    register_formatter,
)
from decklog.text.formatting import join_words


@register_formatter(ev.PersonAdded)
def format_person_added(record: EventRecord[ev.PersonAdded]) -> str:
    sheet = record.event.sheet
    location = f"is aboard {sheet.ship}" if sheet.ship else "enters the log"
    roles = f" as {join_words(sheet.roles)}" if sheet.roles else ""
    opening = f"{sheet.name} {location}{roles}"
    if record.detail_level is DetailLevel.PUBLIC:
        return f"{opening}."
    attributes = "".join(f", {format_attribute(*item)}" for item in get_attributes(sheet).items())
    return f"{opening}: {sheet.hp} hp, AC {sheet.ac}{attributes}{format_sheet_flags(sheet)}."


@register_formatter(ev.PersonRetired)
def format_person_retired(record: RetirementRecord[ev.PersonRetired]) -> Clause:
    event = record.event
    predicate = "is lost at sea" if event.cause == "lost" else "leaves the story"
    return Clause(event.person, predicate + format_holdings(record.tallies, "their", "them"))


@register_formatter(ev.PersonHealed)
def format_person_healed(record: HealingRecord[ev.PersonHealed]) -> str:
    event = record.event
    if record.max_hp is None:
        return f"{event.person} is healed."
    hit_points = format_hit_points(event.hp, record.max_hp, record.temporary_hp, event.nonlethal)
    return f"{event.person} regains {event.gained} hp: {hit_points}."


@register_formatter(ev.TemporaryHpSet)
def format_temporary_hp_set(record: EventRecord[ev.TemporaryHpSet]) -> str:
    return f"{record.event.person} has {record.event.temporary} temporary hp."


@register_formatter(ev.PersonStateChanged)
def format_person_state_changed(record: PersonStateRecord) -> str:
    return f"{record.event.person} is {record.state_label}."


@register_formatter(ev.DeathSavesCounted)
def format_death_saves_counted(record: EventRecord[ev.DeathSavesCounted]) -> str:
    event = record.event
    return f"{event.person}, death saves: {format_death_saves(event.successes, event.failures)}."
