"""Formatters for the events of the ledger."""

from decklog import events as ev
from decklog.projections.amounts import format_change
from decklog.projections.narrative.records import EventRecord, register_formatter
from decklog.text.formatting import compress_ranges, join_words


@register_formatter(ev.TallyChanged)
def format_tally_changed(record: EventRecord[ev.TallyChanged]) -> str:
    event = record.event
    label = ", ".join(filter(None, (event.subject_id, event.name)))
    balance = f"{event.value:,}" + (f" of {event.maximum:,}" if event.maximum else "")
    if event.short_rest and not event.cause:
        balance += " per short rest"
    if event.cause == "restore":
        return f"{label}: {balance}."
    change = format_change(event.change)
    if event.cause == "change":
        change += " in making change"
    if event.counterparts:
        names = join_words(compress_ranges(event.counterparts))
        change += f" {'from' if event.change > 0 else 'to'} {names}"
    if event.session:
        change += f" for session {event.session}"
    return f"{label}: {change}, now {balance}."


@register_formatter(ev.XpOffered)
def format_xp_offered(record: EventRecord[ev.XpOffered]) -> str:
    event = record.event
    if not event.foes:
        return "The XP of the beaten foes is settled."
    return f"Beaten: {join_words(compress_ranges(event.foes))}. XP to award: {event.total:,}."


def format_holdings(tallies: tuple[tuple[str, ev.Amount], ...], pronoun: str, owner: str) -> str:
    """Return the end of a retirement's sentence, with the possessive `pronoun` and its `owner`."""
    if not tallies:
        return ""
    noun = "tallies" if len(tallies) > 1 else "tally"
    holdings = join_words(f"{name} {value:,}" for name, value in tallies)
    return f", and takes {pronoun} {noun} with {owner}: {holdings}"
