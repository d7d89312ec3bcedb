"""The actions that are legal in a state, and those to suggest next."""

from collections.abc import Callable, Container
from functools import cache

from decklog import actions
from decklog.actions.base.action import ACTIONS, Action, HelpSection, OverridableAction
from decklog.errors.message import cite_unquoted_command, format_message, join_messages
from decklog.events import SIDES, Phase
from decklog.projections.audience import is_party
from decklog.projections.sides import (
    get_active_creatures,
    get_people_present,
    get_ships_awaiting_fate,
    get_side,
)
from decklog.projections.state import Person, State
from decklog.rules.contest.scoring import find_contest_winner
from decklog.rules.core.order import is_order_free
from decklog.rules.core.registry import HANDLERS, load_all_handlers
from decklog.rules.guidance.pending_decisions import list_people_with_death_saves
from decklog.rules.melee.turn_order import (
    can_anyone_act,
    get_current_actor,
    is_dying_check_due,
    list_defeated_side_representatives,
    list_people_without_initiative,
)
from decklog.rules.seamanship.handling import list_damaged_parts
lazy from decklog.rules.approach.officer_fire import can_any_shooter_target_person
lazy from decklog.rules.sides.victory import can_side_fight

ActionTypes = list[type[Action]]


def list_legal_actions(state: State) -> list[str]:
    """Return the command names of the actions that `state` allows, regardless of arguments."""
    names = {
        action_type.command_name
        for action_type, handler in load_all_handlers().items()
        if handler.is_available(state)
    }
    if is_order_free(state):
        names.update(list_overridable_actions(state, excluded_names=names))
    return sorted(names)


def list_overridable_actions(state: State, excluded_names: Container[str] = ()) -> list[str]:
    """Return the command names of the actions that may be accepted with `--anyway`."""
    return sorted(
        action_type.command_name
        for action_type in _list_overridable_types()
        if action_type.command_name not in excluded_names
        and HANDLERS[action_type].is_available_with_override(state)
    )


@cache
def _list_overridable_types() -> ActionTypes:
    return [type_ for type_ in ACTIONS.values() if issubclass(type_, OverridableAction)]


def list_next_actions(state: State) -> list[str]:
    """Return the command names of the legal actions that usually come next, most likely first."""
    suggest = _suggest_in_encounter if state.active_encounter else _suggest_on_voyage
    suggestions = suggest(state)
    if state.complications:  # tested first, because naming these imports their module
        suggestions = [actions.Rescue, actions.SailOn, *suggestions]
    return [
        action_type.command_name
        for action_type in dict.fromkeys(suggestions)
        if HANDLERS[action_type].is_available(state)
    ]


def format_next_actions_hint(state: State) -> str:
    commands = map(cite_unquoted_command, [*list_next_actions(state), "undo"])
    return format_message(t"Now you can: {join_messages(commands, ', ')}.")


def is_unattached_enemy(state: State, person: Person) -> bool:
    """Return whether `person` could oppose the party in a fight with no enemy ship.

    They are standing, free and not in the party. They have no ship, or no role on a party ship.
    """
    sheet = person.sheet
    is_unattached = not sheet.ship or (is_party(state, sheet.ship) and not sheet.roles)
    return (
        is_unattached and person.is_standing and not (sheet.prisoner or is_party(state, person.id))
    )


def _suggest_on_voyage(state: State) -> ActionTypes:
    """Suggest recovering from the last encounter, and then beginning another."""
    encounter = state.latest_encounter
    member_ids = list(encounter.sides) if encounter and not encounter.is_paused else []
    ships = [state.ships[id_] for id_ in member_ids if id_ in state.ships]
    afloat_ships = [ship for ship in ships if ship.hp["structure"]]
    member_ids += (id_ for ship in ships for id_ in ship.person_ids)
    people = (state.people[id_] for id_ in member_ids if id_ in state.people)
    suggestions: ActionTypes = [actions.Resume]
    if list_people_with_death_saves(state) or any(
        person.state == "dying" and is_party(state, person.id) for person in people
    ):
        suggestions.append(actions.Stabilize)
    if state.pending_xp:
        suggestions.append(actions.Xp)
    if any(ship.disabled_hands for ship in afloat_ships):
        suggestions.append(actions.CrewRecover)
    if any(map(list_damaged_parts, afloat_ships)):
        suggestions.append(actions.Repair)
    if any(is_unattached_enemy(state, person) for person in state.people.values()):
        suggestions.append(actions.Fight)
    if len(state.ships) > 1:
        return [*suggestions, actions.Chase, actions.Engage, actions.Board]
    return [*suggestions, actions.ShipAdd]


def _suggest_in_encounter(state: State) -> ActionTypes:
    encounter, suggestions = state.encounter, _suggest_fates(state)
    if encounter.winner_id:
        return suggestions or [actions.End]
    if encounter.phase == "boarding":
        return suggestions + _suggest_in_melee(state)
    if any(id_ in encounter.exits for id_ in encounter.flagship_ids):
        return [*suggestions, actions.Reveal, actions.End]
    suggestions += _SUGGESTERS_BY_PHASE[encounter.phase](state)
    if get_active_creatures(state):
        suggestions.append(actions.Attack)
    if encounter.turn_order.has_fighters:
        has_begun = encounter.turn_order.current_slot_id
        suggestions.append(actions.Next if has_begun else actions.Initiative)
    return suggestions


def _suggest_fates(state: State) -> ActionTypes:
    ship_ids = get_ships_awaiting_fate(state)
    if not ship_ids:
        return []
    if all(state.ships[id_].is_sinking for id_ in ship_ids):
        return [actions.Sink, actions.Prize, actions.Release]
    return [actions.Prize, actions.Release, actions.Sink]


def _suggest_for_crippled_flagships(state: State) -> ActionTypes:
    flagships = [state.ships[id_] for id_ in state.encounter.flagship_ids]
    suggestions: ActionTypes = []
    if any(ship.crippled_reason and list_damaged_parts(ship) for ship in flagships):
        suggestions.append(actions.Repair)
    if all(ship.crippled_reason for ship in flagships):
        suggestions += [actions.Ruling, actions.Skip]
    return suggestions


def _suggest_in_chase(state: State) -> ActionTypes:
    if state.chase.is_quarry_unseen:
        return [actions.SlipAway, actions.Ambush]
    tactics: ActionTypes = [actions.Shortcut, actions.Hide, actions.ComeAbout, actions.GiveUp]
    return [actions.Round, *_suggest_for_crippled_flagships(state), *tactics]


def _suggest_in_approach(state: State) -> ActionTypes:
    suggestions: ActionTypes = [actions.Volley, actions.Fire]
    if can_any_shooter_target_person(state):
        suggestions.append(actions.OfficerFire)
    suggestions += [actions.CrewFire, actions.Round]
    if HANDLERS[actions.Close].is_available(state):
        return [*suggestions, actions.Close]
    return [*suggestions, actions.Board, actions.End]


def _suggest_in_contest(state: State) -> ActionTypes:
    if not find_contest_winner(state.encounter):
        return [actions.Round, *_suggest_for_crippled_flagships(state)]
    manoeuvres = (type_ for type_ in ACTIONS.values() if type_.section is HelpSection.CONTEST)
    return [actions.Round, *manoeuvres]


def _suggest_in_melee(state: State) -> ActionTypes:
    encounter, actor_id = state.encounter, get_current_actor(state)
    has_begun = encounter.turn_order.current_slot_id
    suggestions: ActionTypes = []
    if list_people_without_initiative(state) or (not has_begun and can_anyone_act(state)):
        suggestions.append(actions.Initiative)
    if not has_begun:
        if len({get_side(state, person.id) for person in get_people_present(state)}) < len(SIDES):
            suggestions.append(actions.PersonAdd)
    elif is_dying_check_due(state):
        return [actions.Stabilize, *suggestions, actions.Next, actions.Winner]
    elif actor_id and state.people[actor_id].is_standing:
        suggestions += [actions.Attack, actions.Damage, actions.Next]
    else:
        suggestions.append(actions.Next)
    if encounter.is_fight:
        suggestions.append(actions.Fire)
    if not any(can_side_fight(state, side) for side in SIDES):
        return [actions.End, *suggestions]
    if list_defeated_side_representatives(state):
        return [actions.Winner, *suggestions]
    return [*suggestions, actions.Winner]


_SUGGESTERS_BY_PHASE: dict[Phase, Callable[[State], ActionTypes]] = {
    "chase": _suggest_in_chase,
    "approach": _suggest_in_approach,
    "contest": _suggest_in_contest,
}
