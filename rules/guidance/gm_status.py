"""The GM's status: the projected status, plus the values that only the rules can compute."""

from decklog.events import Id
from decklog.projections.audience import Audience
from decklog.projections.complications import format_complication
from decklog.projections.sides import (
    get_active_creatures,
    get_people_present,
    get_ships_awaiting_fate,
    get_side,
)
from decklog.projections.state import Ship, State
from decklog.projections.status import EncounterStatus, ShipStatus, ShotsStatus, Status
from decklog.projections.status_builder import build_status
from decklog.rules.approach.batteries import (
    count_available_hands,
    get_available_engine_shots,
    get_available_officers,
)
from decklog.rules.combat.condition_modifiers import compute_effective_ship_ac
from decklog.rules.core.name_resolution import get_names_of_kind
from decklog.rules.guidance.next_actions import (
    list_legal_actions,
    list_next_actions,
    list_overridable_actions,
)
from decklog.rules.guidance.pending_decisions import list_pending_decisions
from decklog.rules.melee.turn_order import list_people_without_initiative
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.handling import compute_seamanship_penalties, compute_speed
from decklog.rules.seamanship.manning import count_excess_crew, list_manned_engines
from decklog.rules.seamanship.roles import build_skill_roll_spec
lazy from decklog.rules.approach.targets import can_ships_exchange_fire, find_default_targets


def build_gm_status(state: State, entry_number: int, with_legal_actions: bool = True) -> Status:
    """Return the GM's status for `state`, which is the state after entry `entry_number`."""
    status = build_status(Audience(state, is_gm=True))
    for ship in state.ships.values():
        _add_ship_statistics(status["ships"][ship.name], state, ship)
    if encounter_status := status["encounter"]:
        encounter_status["number"] = state.encounter.number
        if state.encounter.phase != "ended":
            _add_pending_activity(encounter_status, state)
            for person in get_people_present(state):
                if (side := get_side(state, person.id)) is not None:
                    status["people"][person.name]["side"] = side
    hidden_sheets = [sheet for sheet in state.current_complications.values() if sheet.hidden]
    if hidden_sheets:
        status["secret_complications"] = [
            format_complication(sheet, state) for sheet in hidden_sheets
        ]
    if state.pending_xp:
        status["pending_xp"] = state.pending_xp
    status = {
        "entry": entry_number,
        **status,
        "paused": list(get_names_of_kind(state, "paused").values()),
        "settings": get_rulebook(state).settings.model_dump(),
        "decisions": list_pending_decisions(state),
        "next": list_next_actions(state),
    }
    if with_legal_actions:  # this imports every handler
        status["legal"] = legal = list_legal_actions(state)
        status["anyway"] = list_overridable_actions(state, excluded_names=legal)
    return status


def _add_pending_activity(status: EncounterStatus, state: State) -> None:
    """Add the ships that await a fate, the remaining shots, and the people without initiative."""
    encounter, get_name = state.encounter, state.get_name
    status["beaten"] = list(map(get_name, get_ships_awaiting_fate(state)))
    if not encounter.winner_id and (can_ships_exchange_fire(state) or get_active_creatures(state)):
        targets = find_default_targets(state, encounter.ship_ids)
        if encounter.phase != "approach":
            # Outside an approach, engines can only target people, or in a fight also ships.
            targets = {
                ship_id: target_id
                for ship_id, target_id in targets.items()
                if target_id in state.people or (encounter.is_fight and target_id in state.ships)
            }
        status["shots_due"] = {get_name(id_): _build_shots_status(state, id_) for id_ in targets}
        status["targets"] = {
            get_name(ship_id): get_name(target_id)
            for ship_id, target_id in targets.items()
            if target_id
        }
    if encounter.phase == "boarding" or encounter.turn_order.has_fighters:
        people = list_people_without_initiative(state)
        status["lacking_initiative"] = [person.name for person in people]


def _add_ship_statistics(status: ShipStatus, state: State, ship: Ship) -> None:
    status["speed"] = compute_speed(state, ship).check_modifiers.total
    status["command"] = build_skill_roll_spec(state, ship.id, "command").skill
    penalties = compute_seamanship_penalties(state, ship)
    status["seamanship"] = (
        build_skill_roll_spec(state, ship.id, "seamanship").skill + penalties.total
    )
    if penalties.terms:
        status["seamanship_penalties"] = penalties.terms
    status["excess_crew"] = count_excess_crew(ship)
    ac_by_part = compute_effective_ship_ac(state, ship)
    for part, part_status in status["parts"].items():
        part_status["ac"] = ac_by_part[part]
    manned_ids = list_manned_engines(ship)
    for id_, engine in ship.engines.items():
        status["engines"][engine.name]["manned"] = id_ in manned_ids


def _build_shots_status(state: State, ship_id: Id) -> ShotsStatus:
    engines, shot_counts = state.ships[ship_id].engines, get_available_engine_shots(state, ship_id)
    return {
        "engines": {engines[id_].name: shot_count for id_, shot_count in shot_counts.items()},
        "crew": count_available_hands(state, ship_id),
        "officers": [state.get_name(id_) for id_ in get_available_officers(state, ship_id)],
    }
