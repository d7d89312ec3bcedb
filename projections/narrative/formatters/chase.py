"""Formatters for the events of a chase."""

from decklog import events as ev
from decklog.projections.narrative.records import (
    Clause,
    EventRecord,
    LeadChangeRecord,
    TimeRecord,
    register_formatter,
)
from decklog.text.formatting import format_count, format_duration, format_signed

# By result and reason. None stands for any other reason.
_ENDING_TEMPLATES: dict[tuple[ev.ChaseResult, ev.ChaseReason | None], str] = {
    ("caught", None): "{pursuer} catches {quarry}.",
    ("caught", "came-about"): "{quarry} comes about to fight.",
    ("caught", "ambush"): "{quarry} ambushes {pursuer}.",
    ("caught", "stranded"): "{quarry} is stranded, and {pursuer} catches her.",
    ("caught", "crippled"): "{quarry} is crippled, and {pursuer} catches her.",
    ("escaped", None): "{quarry} escapes.",
    ("escaped", "gave-up"): "{pursuer} gives up, and {quarry} escapes.",
    ("escaped", "slipped-away"): "{quarry} slips away unseen.",
    ("escaped", "stranded"): "{pursuer} is stranded, and {quarry} escapes.",
    ("escaped", "crippled"): "{pursuer} is crippled, and {quarry} escapes.",
    ("haven", None): "{quarry} reaches her haven.",
}


@register_formatter(ev.ChaseBegan)
def format_chase_began(record: EventRecord[ev.ChaseBegan]) -> str:
    event = record.event
    opening = f"{event.pursuer} chases {event.quarry}"
    if not event.track:
        return f"{opening}, and needs to win {event.wins_needed} of 3 rolls."
    haven = f", with a haven {format_count(event.haven, 'mile')} off" if event.haven else ""
    return f"{opening} from {event.track.get_distance(event.lead)} astern{haven}."


@register_formatter(ev.SuccessGained, ev.SuccessNegated)
def format_lead_changed(record: LeadChangeRecord) -> str:
    event = record.event
    predicate = "gains a success"
    if isinstance(event, ev.SuccessNegated):
        predicate = f"negates a success of {record.opponent_name}"
    return f"{event.ship} {predicate}: {_format_lead(event.lead, record.distance)}."


def format_movement(record: LeadChangeRecord) -> str:
    """Return a predicate like `pulls away to 10 miles`."""
    if record.distance:
        return f"{'closes' if record.is_closing else 'pulls away'} to {record.distance}"
    return "closes in" if record.is_closing else "pulls away"


@register_formatter(ev.TrackChanged)
def format_track_changed(record: EventRecord[ev.TrackChanged]) -> str:
    track, lead = record.event.track, record.event.lead
    successes = format_count(track.successes_needed, "success", "successes")
    distance = track.get_distance(lead) if abs(lead) < track.successes_needed else None
    return f"The chase has a new track, to {successes}: {_format_lead(lead, distance)}."


def _format_lead(lead: int, distance: str | None) -> str:
    return f"lead {format_signed(lead)}" + (f", {distance} apart" if distance else "")


@register_formatter(ev.TimePassed)
def format_time_passed(record: TimeRecord) -> str:
    elapsed = format_duration(record.elapsed_minutes)
    return f"That takes {elapsed}; the chase has run {format_chase_length(record.event)}."


def format_chase_length(event: ev.TimePassed) -> str:
    return f"{format_duration(event.minutes)} and {format_count(event.miles, 'mile')}"


@register_formatter(ev.ChaseRuled)
def format_chase_ruled(record: EventRecord[ev.ChaseRuled]) -> str:
    event = record.event
    haven = f"haven at {format_count(event.haven, 'mile')}" if event.haven else "no haven"
    return (
        f"The GM rules: lead {format_signed(event.lead)}, {format_duration(event.minutes)}, "
        f"{format_count(event.miles, 'mile')} sailed, {haven}, wind ×{event.wind:g}."
    )


@register_formatter(ev.ShortcutTaken)
def format_shortcut_taken(record: EventRecord[ev.ShortcutTaken]) -> Clause:
    return Clause(record.event.ship, "tries a shortcut")


@register_formatter(ev.HazardMet)
def format_hazard_met(record: EventRecord[ev.HazardMet]) -> Clause:
    return Clause(record.event.ship, f"meets {record.event.name}")


@register_formatter(ev.CoverChanged)
def format_cover_changed(record: EventRecord[ev.CoverChanged]) -> str:
    return f"The chase runs into {'waters with cover' if record.event.cover else 'open water'}."


@register_formatter(ev.HidingTried)
def format_hiding_tried(record: EventRecord[ev.HidingTried]) -> str:
    return f"{record.event.ship} {'gets out of' if record.event.unseen else 'stays in'} sight."


@register_formatter(ev.ChaseEnded)
def format_chase_ended(record: EventRecord[ev.ChaseEnded]) -> str:
    event = record.event
    default = _ENDING_TEMPLATES[event.result, None]
    template = _ENDING_TEMPLATES.get((event.result, event.reason), default)
    return template.format(pursuer=event.pursuer, quarry=event.quarry)


@register_formatter(ev.CatchBonusEarned)
def format_catch_bonus_earned(record: EventRecord[ev.CatchBonusEarned]) -> str:
    event = record.event
    return f"The catch gives {event.ship} the upper hand: {format_signed(event.bonus)}."
