"""Formatters for the events of conditions."""

from decklog import events as ev
from decklog.projections.descriptions import format_condition_effects, format_remaining_time
from decklog.projections.narrative.records import (
    ConditionRecord,
    DetailLevel,
    EventRecord,
    register_formatter,
)
lazy from decklog.text.labels import format_label_complement


@register_formatter(ev.ConditionAdded)
def format_condition_added(record: ConditionRecord) -> str:
    sheet = record.event.sheet
    text = f"{record.subject_name} is {format_label_complement(sheet.name)}"
    if sheet.rounds:
        text += f" for {format_remaining_time(sheet.rounds, sheet.by_clock)}"
    if record.anchor_name:
        text += f", until the {sheet.edge} of {record.anchor_name}'s turn"
    if record.detail_level > DetailLevel.PUBLIC and (effects := format_condition_effects(sheet)):
        text += f": {effects}"
    return f"{text}."


@register_formatter(ev.ConditionPrevented)
def format_condition_prevented(record: EventRecord[ev.ConditionPrevented]) -> str:
    event, label = record.event, format_label_complement(record.event.name)
    if event.immunity:
        outcome = "" if label.casefold() == event.immunity else f"not {label}: "
        return f"{record.subject_name} is {outcome}immune to {event.immunity}."
    return f"{record.subject_name} is already {label}: the stronger or longer one stands."


@register_formatter(ev.ConditionSuffered)
def format_condition_suffered(record: EventRecord[ev.ConditionSuffered]) -> str:
    return f"{record.subject_name} is still {format_label_complement(record.event.condition)}."


@register_formatter(ev.FormHpSet)
def format_form_hp_set(record: EventRecord[ev.FormHpSet]) -> str:
    event = record.event
    return f"{record.subject_name}, {event.condition}: {event.hp}/{event.max_hp} hp."


@register_formatter(ev.ConditionEnded)
def format_condition_ended(record: EventRecord[ev.ConditionEnded]) -> str:
    return f"{record.subject_name} is no longer {format_label_complement(record.event.condition)}."
