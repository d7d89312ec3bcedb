"""Flagship succession."""

from collections.abc import Container

from decklog import events as ev
from decklog.events import Id
from decklog.projections.audience import Audience, is_hidden
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.encounter.modifiers import end_timed_modifiers


def would_hide_encounter(state: State, ship_id: Id) -> bool:
    """Return whether making `ship_id` a flagship would hide the encounter from the players."""
    has_flagship = state.encounter.sides[ship_id] in state.encounter.flagship_by_side
    is_visible = Audience(state, is_gm=False).can_see_encounter(state.encounter)
    return is_hidden(state, ship_id) and (is_visible or not has_flagship)


def find_next_flagship(state: State, side: ev.Side, excluded_ids: Container[Id] = ()) -> Id | None:
    """Return the earliest eligible consort of `side`. Crippled and then sinking ones rank last."""
    encounter = state.encounter
    candidates = [
        state.ships[ship_id]
        for ship_id in encounter.ship_ids
        if encounter.sides[ship_id] == side
        and ship_id not in encounter.flagship_ids
        and ship_id not in excluded_ids
        and not would_hide_encounter(state, ship_id)
    ]
    successor = min(
        candidates, key=lambda ship: (ship.is_sinking, bool(ship.crippled_reason)), default=None
    )
    return successor.id if successor else None


def replace_lost_flagships(context: DecisionContext) -> None:
    """Replace each flagship that has exited or is sinking.

    If a side has only creatures left, the encounter becomes a fight.
    """
    state, encounter = context.state, context.state.active_encounter
    if not encounter or encounter.winner_id:
        return
    if len(encounter.sides) == len(encounter.flagship_by_side):  # every member is a flagship
        return
    for side in ev.SIDES:
        flagship_id = encounter.flagship_by_side.get(side)
        is_gone = flagship_id is None or flagship_id in encounter.exits
        if not (is_gone or state.ships[flagship_id or ""].is_sinking):
            continue
        successor_id = find_next_flagship(state, side)
        if successor_id and (is_gone or not state.ships[successor_id].is_sinking):
            context.emit(ev.FlagshipNamed(ship=successor_id))
        elif is_gone and not encounter.is_fight and _can_creatures_lead(state, side):
            end_timed_modifiers(context)
            context.emit(ev.FightBegan())


def _can_creatures_lead(state: State, side: ev.Side) -> bool:
    """Return whether `side` has a creature that is not hidden, or has never had a flagship."""
    encounter = state.encounter
    return side not in encounter.flagship_by_side or any(
        id_ in state.people and encounter.sides[id_] == side and not is_hidden(state, id_)
        for id_ in encounter.present_ids
    )
