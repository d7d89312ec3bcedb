"""Folds that track which ships and people the players have met.

They meet the party, the members of a visible encounter, and whatever the GM reveals. An encounter
shows its ships. The people aboard are met when a melee begins, or when they fight.
"""

from decklog import events as ev
from decklog.events import Id
from decklog.projections.audience import Audience, is_hidden, is_known, is_party
from decklog.projections.folds.registry import register_fold
from decklog.projections.state import Encounter, Person, Ship, State


@register_fold(ev.Revealed)
def fold_revealed(state: State, event: ev.Revealed) -> None:
    if event.person:
        state.people[event.person].is_met = True
    elif event.ship:
        _reveal_ship(state, event.ship)


@register_fold(ev.Met)
def fold_met(state: State, event: ev.Met) -> None:
    for member_id in event.members:
        if member_id in state.people:
            _meet_person(state, member_id)
        else:
            _meet_ship(state, member_id, with_crew=False)


def _reveal_ship(state: State, ship_id: Id) -> None:
    """Meet `ship_id`, and its crew unless it is in an encounter that shows only its ships."""
    with_crew = all(
        encounter.are_crews_visible
        for encounter in state.unfinished_encounters
        if ship_id in encounter.sides
    )
    _meet_ship(state, ship_id, with_crew=with_crew)


def _meet_ship(state: State, ship_id: Id, *, with_crew: bool) -> None:
    state.ships[ship_id].is_met = True
    if with_crew:
        for person in state.get_people_aboard(ship_id):
            person.is_met = True


def meet_crews(state: State) -> None:
    """Meet everyone aboard the ships of the latest encounter, whose melee has begun."""
    state.encounter.are_crews_visible = True
    meet_encounter_members(state, state.encounter)


def _is_visible_to_players(state: State, encounter: Encounter) -> bool:
    return Audience(state, is_gm=False).can_see_encounter(encounter)


def meet_encounter_members(state: State, encounter: Encounter) -> None:
    if _is_visible_to_players(state, encounter):
        for member_id in encounter.present_ids:
            if member_id in state.people:
                _meet_person(state, member_id)
            elif not is_hidden(state, member_id):
                _meet_ship(state, member_id, with_crew=encounter.are_crews_visible)


def _meet_person(state: State, person_id: Id) -> None:
    """Meet `person_id` unless hidden, and also their ship, whose name is shown with theirs."""
    if not is_hidden(state, person_id):
        person = state.people[person_id]
        person.is_met = True
        if ship := state.find_ship_of(person):
            ship.is_met = True


def meet_fighter(state: State, person_id: Id) -> None:
    """Meet `person_id`, who fights in the latest encounter, if the players can see it."""
    if not is_known(state, person_id) and _is_visible_to_players(state, state.encounter):
        _meet_person(state, person_id)


def update_ship_discovery(state: State, ship: Ship, *, was_hidden: bool = False) -> None:
    """Meet `ship`, whose sheet has changed, if it was unhidden or belongs to the party."""
    if was_hidden and not ship.sheet.hidden:
        _reveal_ship(state, ship.id)
        _meet_fellow_members(state, ship.id, *ship.person_ids)
    elif ship.sheet.party:
        ship.is_met = True
        for person in state.get_people_aboard(ship.id):
            update_person_discovery(state, person)


def _meet_fellow_members(state: State, *revealed_ids: Id) -> None:
    """Meet the members of each encounter that may have become visible with `revealed_ids`."""
    for encounter in state.unfinished_encounters:
        if not encounter.sides.keys().isdisjoint(revealed_ids):
            meet_encounter_members(state, encounter)


def update_person_discovery(state: State, person: Person, *, was_hidden: bool = False) -> None:
    """Meet `person`, who was just added or changed, if the players would now see them."""
    ship, encounter = state.find_ship_of(person), state.active_encounter
    if is_hidden(state, person.id):
        return
    if is_party(state, person.id) or (was_hidden and (ship is None or ship.is_met)):
        _meet_person(state, person.id)
    elif encounter and (
        (encounter.are_crews_visible and person.sheet.ship in encounter.ship_ids)
        or encounter.turn_order.find_slot(person.id)
    ):
        meet_fighter(state, person.id)
    _meet_fellow_members(state, person.id)
