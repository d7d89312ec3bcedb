"""Whether the players see an allow-listed event: by default, if they see all that it names."""

from collections.abc import Callable
from typing import Any

from decklog import events as ev
from decklog.events import Event
from decklog.projections.state import State
from decklog.projections.visibility.allow_list import (
    ENCOUNTER_TYPES,
    VOYAGE_TYPES,
)
from decklog.projections.visibility.player_audience import PlayerAudience


def is_about_party(event: Event, audience: PlayerAudience) -> bool:
    """Return whether the players know the numbers of the event's person and ship, if it has any."""
    fields = event.__dict__  # properties are slow, and this runs per event
    if "sheet" in fields:
        if type(event) is ev.ShipAdded:
            return event.sheet.party
        if type(event) is ev.PersonAdded and event.sheet.party is not None:
            return event.sheet.party
        if type(event) is ev.PersonAdded or type(event) is ev.ModifierAdded:
            return audience.can_see_numbers(event.sheet.ship)
    return audience.are_party(fields.get("person"), fields.get("ship"))


def is_visible_by_default(event: Event, audience: PlayerAudience) -> bool:
    """Apply the default rule: the event's encounter, ids and sheet must all be visible."""
    state = audience.state
    if type(event) in ENCOUNTER_TYPES and not (
        (type(event) in VOYAGE_TYPES and _is_on_voyage(event, state))
        or audience.can_see_encounter(state.encounter)
    ):
        return False
    # Read by name, so that `hidden` also withholds an event type that is added later.
    fields = event.__dict__
    if fields.get("hidden"):
        return False
    if not audience.can_see(fields.get("ship"), fields.get("person"), fields.get("target")):
        return False
    get_sheet = _SHEET_GETTERS.get(type(event))
    match get_sheet(event, state) if get_sheet else fields.get("sheet"):
        case None:
            return True
        case ev.Complication() as sheet:
            return not sheet.hidden and audience.can_see(sheet.ship, sheet.person)
        case ev.Modifier() | ev.PersonSheet() as sheet:
            return not sheet.hidden and audience.can_see(sheet.ship)
        case sheet:
            return not sheet.hidden


def _is_on_voyage(event: Event, state: State) -> bool:
    if type(event) is ev.ComplicationEnded:
        return state.complications[event.complication].encounter_id is None
    return type(event) in VOYAGE_TYPES and not state.active_encounter


def _is_encounter_start_visible(event: ev.EncounterBegan, audience: PlayerAudience) -> bool:
    """Return whether no flagship is hidden, and `MEMBER_FILTERS` emptied neither side."""
    return audience.can_meet(*event.ships) and () not in (event.first_side, event.second_side)


def _are_fighters_visible(event: Event, audience: PlayerAudience) -> bool:
    """Return whether the encounter is visible and no fighter hidden. The event introduces them."""
    if _is_on_voyage(event, audience.state):
        return is_visible_by_default(event, audience)
    is_encounter_visible = audience.can_see_encounter(audience.state.encounter)
    return is_encounter_visible and audience.can_meet(event.person_id, event.target_id)


def _is_turn_start_visible(event: ev.TurnBegan, audience: PlayerAudience) -> bool:
    """Withhold the resumption of a turn that a hidden person interrupted."""
    if not is_visible_by_default(event, audience):
        return False
    turn_order = audience.state.encounter.turn_order
    return audience.can_see(turn_order.actor_id) or not any(
        slot.id == event.count and slot.last_turn_round == event.round for slot in turn_order.slots
    )


# The sheet that an event uses or ends, which can be hidden even if the event's subject is not.
_SHEET_GETTERS: dict[type[Event], Callable[[Any, State], ev.Sheet]] = {
    **dict.fromkeys(
        (ev.EngineFired, ev.WarningShotFired, ev.EngineRemoved),
        lambda event, state: state.ships[event.ship].engines[event.engine],
    ),
    ev.ModifierEnded: lambda event, state: state.encounter.modifiers[event.modifier],
    ev.ComplicationEnded: lambda event, state: state.complications[event.complication].sheet,
    **dict.fromkeys(
        (ev.ConditionSuffered, ev.FormHpSet, ev.ConditionEnded),
        lambda event, state: state.get_entity(event.subject_id).conditions[event.condition],
    ),
}
# The exceptions to `is_visible_by_default`.
VISIBILITY_RULES: dict[type[Event], Callable[[Any, PlayerAudience], bool]] = {
    ev.SessionStarted: lambda event, audience: True,  # its builder omits a secret title
    ev.EncounterBegan: _is_encounter_start_visible,
    ev.SideJoined: lambda event, audience: (
        bool(event.members) and is_visible_by_default(event, audience)
    ),
    **dict.fromkeys(
        (ev.GroupDeparted, ev.Travelled, ev.Rested, ev.SummonsEnded),
        lambda event, audience: bool(event.members),
    ),
    ev.Summoned: lambda event, audience: bool(event.members) and audience.can_see(event.person),
    ev.Credited: lambda event, audience: (
        bool(event.targets) and event.actors != () and audience.can_see(event.subject_id)
    ),
    ev.AttendanceRecorded: lambda event, audience: bool(event.present or event.absent),
    ev.EncounterWon: lambda event, audience: (
        is_visible_by_default(event, audience) and audience.can_see(event.winner)
    ),
    ev.TurnBegan: _is_turn_start_visible,
    ev.InitiativeTaken: _are_fighters_visible,
    ev.PersonAttacked: _are_fighters_visible,
    ev.Surrendered: lambda event, audience: (
        _are_fighters_visible(event, audience) and audience.can_see(event.ship)
    ),
    ev.EncounterResumed: lambda event, audience: any(
        encounter.id == event.encounter and audience.can_see_encounter(encounter)
        for encounter in audience.state.paused_encounters
    ),
    # A stranger's side of a transfer has no record, but is no secret: the reason is still told.
    ev.TallyChanged: lambda event, audience: (
        is_visible_by_default(event, audience)
        and audience.can_see(event.creditor)
        and (event.cause == "give" or is_about_party(event, audience))
    ),
}
