"""Formatters for the events of the melee and its turn order."""

from decklog import events as ev
from decklog.projections.narrative.records import DetailLevel, EventRecord, register_formatter


@register_formatter(ev.BoardingBegan)
def format_boarding_began(record: EventRecord[ev.BoardingBegan]) -> str:
    return "The ships are grappled: the boarding begins."


@register_formatter(ev.FightBegan)
def format_fight_began(record: EventRecord[ev.FightBegan]) -> str:
    return "The fight begins."


@register_formatter(ev.InitiativeTaken)
def format_initiative_taken(record: EventRecord[ev.InitiativeTaken]) -> str:
    return f"{record.event.person} acts on {record.event.total}."


@register_formatter(ev.FightLeft)
def format_fight_left(record: EventRecord[ev.FightLeft]) -> str:
    return f"{record.event.person} leaves the fight."


@register_formatter(ev.TurnBegan)
def format_turn_began(record: EventRecord[ev.TurnBegan]) -> str:
    return f"Round {record.event.round}: {record.event.person}'s turn."


@register_formatter(ev.TurnHeld)
def format_turn_held(record: EventRecord[ev.TurnHeld]) -> str:
    event = record.event
    opening = f"{event.person} {'delays' if event.how == 'delaying' else 'readies an action'}"
    if record.detail_level > DetailLevel.PUBLIC and event.trigger:
        return f"{opening}: {event.trigger}"
    return f"{opening}."


@register_formatter(ev.TurnOrderEnded)
def format_turn_order_ended(record: EventRecord[ev.TurnOrderEnded]) -> str:
    return "The turn order is over."
