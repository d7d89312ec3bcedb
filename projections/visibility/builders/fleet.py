"""Record builders for ships and people."""

from decklog import events as ev
from decklog.projections.audience import is_known, is_party
from decklog.projections.descriptions import get_attributes
from decklog.projections.diff import format_sheet_changes
from decklog.projections.narrative import records
from decklog.projections.narrative.records import (
    DetailLevel,
    EventRecord,
    SheetChange,
)
from decklog.projections.state import State
from decklog.projections.visibility.builders.ledger import list_holdings
from decklog.projections.visibility.builders.registry import redact_event, register_builder
from decklog.projections.visibility.field_filter import filter_fields


@register_builder(ev.ShipChanged)
def _build_ship_changed(
    event: ev.ShipChanged, state: State, level: DetailLevel
) -> EventRecord | None:
    ship = state.ships[event.ship]
    differences = []
    if level is DetailLevel.GM:
        get_name = ship.sheet.get_part_name
        differences = format_sheet_changes(ship.sheet.model_dump(), event.sheet.model_dump())
        differences += format_sheet_changes(
            {f"{get_name(part)} hp": hp for part, hp in ship.hp.items() if part in event.hp},
            {f"{get_name(part)} hp": hp for part, hp in event.hp.items() if part in ship.hp},
        )
    change = _classify_identity_change(ship.sheet, event.sheet)
    if not change and ship.sheet.party != event.sheet.party:
        change = SheetChange.JOINED_PARTY if event.sheet.party else SheetChange.LEFT_PARTY
    return _build_sheet_change(event, state, level, change, differences)


@register_builder(ev.PersonChanged)
def _build_person_changed(
    event: ev.PersonChanged, state: State, level: DetailLevel
) -> EventRecord | None:
    person = state.people[event.person]
    change = _classify_identity_change(person.sheet, event.sheet)
    if not change and bool(person.sheet.prisoner) != bool(event.sheet.prisoner):
        change = SheetChange.CAPTURED if event.sheet.prisoner else SheetChange.RELEASED
    encounter = state.active_encounter
    has_surrendered = encounter and encounter.exits.get(person.id) == "surrendered"
    differences = []
    if level is DetailLevel.GM or has_surrendered:
        differences = format_sheet_changes(
            _dump_person(person.sheet, person.hp, state), _dump_person(event.sheet, event.hp, state)
        )
    if has_surrendered and change is SheetChange.CAPTURED and len(differences) == 1:
        return None  # the surrender implies it
    new_value = None
    is_in_party = _is_party_sheet(event.sheet, state)  # the same event may take them out of it
    if not change and (level is DetailLevel.GM or (level is DetailLevel.PARTY and is_in_party)):
        change, new_value = _classify_character_change(person.sheet, event.sheet)
    ship_id, old_ship_id = event.sheet.ship, person.sheet.ship
    # The GM's record has the ship among its `differences`.
    if not change and level < DetailLevel.GM and ship_id != old_ship_id:
        if ship_id:
            change, new_value = SheetChange.BOARDED, state.get_name(ship_id)
        elif encounter and person.id in encounter.exits:
            return None  # their exit implies it
        elif old_ship_id and old_ship_id in state.ships and is_known(state, old_ship_id):
            change, new_value = SheetChange.DISEMBARKED, state.get_name(old_ship_id)
    return _build_sheet_change(event, state, level, change, differences, new_value)


def _classify_character_change(
    old: ev.PersonSheet, new: ev.PersonSheet
) -> tuple[SheetChange | None, int | str | None]:
    """Return the change of level or of player, if there is one, with the new value."""
    if (new.level or 0) > (old.level or 0):
        return SheetChange.LEVEL_GAINED, new.level
    return (SheetChange.PLAYER_CHANGED, new.player) if new.player != old.player else (None, None)


def _dump_person(sheet: ev.PersonSheet, hp: int, state: State) -> dict[str, object]:
    """Return the values to compare, with defaults and ids resolved."""
    return {
        **sheet.model_dump(
            exclude={"dr", "resist", "immune", "resistant", "vulnerable", "types", "defences"}
        ),
        **get_attributes(sheet),
        "prisoner": bool(sheet.prisoner),
        "ship": sheet.ship and state.get_name(sheet.ship),
        "hp now": hp,
        "party": _is_party_sheet(sheet, state),
    }


def _is_party_sheet(sheet: ev.PersonSheet, state: State) -> bool:
    return is_party(state, sheet.ship) if sheet.party is None else sheet.party


def _classify_identity_change(
    old: ev.ShipSheet | ev.PersonSheet, new: ev.ShipSheet | ev.PersonSheet
) -> SheetChange | None:
    if old.hidden and not new.hidden:
        return SheetChange.REVEALED
    return SheetChange.RENAMED if old.name != new.name else None


def _build_sheet_change(
    event: ev.ShipChanged | ev.PersonChanged,
    state: State,
    level: DetailLevel,
    change: SheetChange | None,
    differences: list[str],
    new_value: int | str | None = None,
) -> EventRecord | None:
    visible_differences = tuple(differences) if level is DetailLevel.GM else ()
    if not (change or visible_differences):
        return None
    return records.SheetChangeRecord(
        *redact_event(event, state, level), change, event.sheet.name, visible_differences, new_value
    )


def build_reveal_record(event: ev.ShipChanged | ev.PersonChanged, state: State) -> EventRecord:
    """Return the players' record of a change that brings its subject into view.

    It has only the new name, because the name that the subject had while unseen is a secret.
    """
    name, level = event.sheet.name, DetailLevel.PUBLIC
    redacted = filter_fields(event, state, level, {"ship": name, "person": name})
    return records.SheetChangeRecord(redacted, level, name, SheetChange.REVEALED, name)


@register_builder(ev.ShipRetired)
def _build_ship_retired(event: ev.ShipRetired, state: State, level: DetailLevel) -> EventRecord:
    tallies = list_holdings(state, event.ship, level)
    return records.RetirementRecord(*redact_event(event, state, level), tallies)


@register_builder(ev.PersonRetired)
def _build_person_retired(
    event: ev.PersonRetired, state: State, level: DetailLevel
) -> EventRecord | None:
    tallies = list_holdings(state, event.person, level)
    if event.cause == "extra" and not tallies:
        return None
    return records.RetirementRecord(*redact_event(event, state, level), tallies)


@register_builder(ev.EngineMounted)
def _build_engine_mounted(event: ev.EngineMounted, state: State, level: DetailLevel) -> EventRecord:
    previous_sheet = state.ships[event.ship].engines.get(event.engine)
    return records.EngineMountRecord(*redact_event(event, state, level), previous_sheet)


@register_builder(ev.EngineRemoved)
def _build_engine_removed(event: ev.EngineRemoved, state: State, level: DetailLevel) -> EventRecord:
    engine = state.ships[event.ship].engines[event.engine]
    return EventRecord(*redact_event(event, state, level, engine=engine.name))


@register_builder(ev.EnginesSilenced)
def _build_engines_silenced(
    event: ev.EnginesSilenced, state: State, level: DetailLevel
) -> EventRecord:
    engines = state.ships[event.ship].engines
    names = tuple(engines[engine_id].name for engine_id in event.engines)
    return EventRecord(*redact_event(event, state, level, engines=names))


@register_builder(ev.WarningShotFired)
def _build_warning_shot_fired(
    event: ev.WarningShotFired, state: State, level: DetailLevel
) -> EventRecord:
    engine = state.ships[event.ship].engines[event.engine]
    return EventRecord(*redact_event(event, state, level, engine=engine.name))


@register_builder(ev.CrewChanged)
def _build_crew_changed(
    event: ev.CrewChanged, state: State, level: DetailLevel
) -> EventRecord | None:
    if event.cause == "counted" and level is DetailLevel.PUBLIC:
        return None
    were_disabled = event.disabled < state.ships[event.ship].disabled_hands
    return records.CrewChangeRecord(*redact_event(event, state, level), were_disabled)


@register_builder(ev.CrewDeparted)
def _build_crew_departed(
    event: ev.CrewDeparted, state: State, level: DetailLevel
) -> EventRecord | None:
    hands = event.hands
    if level < DetailLevel.GM:
        hands = state.ships[event.ship].count_known_hands(hands)
    if not (hands or event.prisoners):
        return None
    return EventRecord(*redact_event(event, state, level, hands=hands))
