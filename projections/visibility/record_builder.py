"""Builds the narrative's records. This is the last stage that reads the state."""

from decklog import events as ev
from decklog.events import Event
from decklog.events.serialization.entry import Decision
from decklog.projections.audience import Audience
from decklog.projections.folds import evolve
from decklog.projections.narrative import records
from decklog.projections.narrative.records import (
    DetailLevel,
    EventRecord,
    NarrativeEntry,
    SessionInfo,
)
from decklog.projections.sides import (
    format_encounter_title,
)
from decklog.projections.state import State
from decklog.projections.visibility.builders.registry import (
    BUILDERS,
    find_subject_name,
    redact_event,
    register_builder,
)

# Event types that never have a sentence.
BOOKKEEPING_TYPES = (
    ev.BatteryReadied,
    ev.ClockTicked,
    ev.ConcentrationSavesDue,
    ev.ConditionAged,
    ev.FiguresGiven,
    ev.Met,
    ev.ModifiersAged,
    ev.NameDeclassified,
    ev.TurnOwed,
)


def build_gm_entry(
    decision: Decision, state: State, include_bookkeeping: bool = False
) -> NarrativeEntry:
    """Return the GM's entry for `decision`, and fold it into `state`."""
    was_session_open = state.is_session_open
    lines = build_gm_records(decision, state, include_bookkeeping)
    return wrap_gm_records(lines, decision, state, was_session_open)


def build_gm_records(
    decision: Decision, state: State, include_bookkeeping: bool = False
) -> tuple[EventRecord, ...]:
    """Return the GM's records of `decision`, and fold it into `state`.

    With `include_bookkeeping`, there is also a record for each event that has no sentence.
    """
    level = DetailLevel.GM
    lines = []
    for event in decision.events:
        if record := build_record(event, state, level):
            lines.append(record)
        elif include_bookkeeping:
            lines.append(records.BookkeepingRecord(event, level, find_subject_name(event, state)))
        evolve(state, (event,))
    return tuple(lines)


def wrap_gm_records(
    lines: tuple[EventRecord, ...], decision: Decision, state: State, was_session_open: bool
) -> NarrativeEntry:
    """Return `lines` with the context of `decision`, which was just folded into `state`."""
    audience = Audience(state, is_gm=True)
    encounter = state.latest_encounter if decision.encounter else None
    return NarrativeEntry(
        decision.number,
        decision.at,
        *locate_session(audience, was_session_open),
        encounter.number if encounter else None,
        format_encounter_title(audience, encounter) if encounter else None,
        decision.secret,
        lines,
        audience.get_world(),
    )


def locate_session(audience: Audience, was_open: bool) -> tuple[int, SessionInfo | None]:
    """Return the game session of the entry that was just folded into the audience's state.

    `was_open` is from before the entry, because one that ends a session belongs to it.
    """
    session = audience.state.session
    if not (session and (was_open or audience.state.is_session_open)):
        return audience.state.next_session_number, None
    number = session.number
    if audience.can_see_sheet(session):
        return number, SessionInfo(number, session.title, session.date, session.world_date)
    return number, SessionInfo(number, None, session.date, None)


def build_record(event: Event, state: State, level: DetailLevel) -> EventRecord | None:
    """Return the record of `event` at `level`, or None if it has no sentence at that level."""
    if builder := BUILDERS.get(type(event)):
        return builder(event, state, level)
    return EventRecord(*redact_event(event, state, level))


@register_builder(*BOOKKEEPING_TYPES)
def _skip_bookkeeping(event: Event, state: State, level: DetailLevel) -> None:
    return None
