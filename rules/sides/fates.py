"""Handlers for `prize`, `release` and `sink`, which decide the fate of a defeated ship."""

from functools import partial

from decklog import actions
from decklog import events as ev
from decklog.actions.base.selectors import get_sole_id, split_ids
from decklog.errors.exceptions import (
    InvalidInputError,
    NotFoundError,
    PhaseError,
    RuleViolationError,
)
from decklog.errors.message import cite_command, cite_option
from decklog.events import Id
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.sides import are_foes, get_ships_awaiting_fate, get_side
from decklog.projections.state import Person, Ship, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.order import is_order_free
from decklog.rules.core.preconditions import (
    get_phase_name,
    require_afloat,
    require_present,
    require_ship,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.rules.encounter.phases import end_encounter, withdraw_ship
from decklog.rules.fleet.crews import imprison_hands, move_crew
from decklog.rules.fleet.ships import change_ship
from decklog.rules.sides.prisoners import (
    disembark_fugitives,
    imprison_people_aboard,
    transfer_survivors,
)
from decklog.rules.sides.victory import (
    can_side_fight,
    end_encounter_if_resolved,
    get_side_leader,
    record_victory_if_defeated,
)
from decklog.text.formatting import join_words
lazy from decklog.rules.combat.credit import emit_credit
lazy from decklog.rules.combat.ship_damage import damage_part


def _get_defeated_ship_ids(state: State, *, include_sinking: bool) -> list[Id]:
    ship_ids = list(get_ships_awaiting_fate(state))
    if include_sinking:
        ship_ids += [id_ for id_ in state.encounter.ship_ids if state.ships[id_].is_sinking]
    return list(dict.fromkeys(ship_ids))


def _build_undefeated_error(state: State, ship_name: str | None = None) -> PhaseError:
    if state.encounter.phase == "boarding" and not state.encounter.winner_id:
        problem = f"Nobody has won the {get_phase_name(state)} yet."
        return PhaseError(problem, t"Declare it with {cite_command('winner', 'SHIP')}.")
    problem = f"{ship_name} has not been beaten." if ship_name else "No ship has been beaten."
    return PhaseError(problem, t"{cite_command('surrender', 'SHIP')} records that she strikes.")


def _require_defeated_ship(state: State, include_sinking: bool = False) -> None:
    if not state.active_encounter:
        require_ship(state)
        raise PhaseError("That is for a beaten ship, and no encounter is being played.")
    if not _get_defeated_ship_ids(state, include_sinking=include_sinking):
        raise _build_undefeated_error(state)


def _resolve_defeated_ship(context: DecisionContext, action: actions.Fate) -> Id:
    """Return `action.ship` if her fate may be decided, or by default the only defeated ship."""
    state, encounter = context.state, context.state.encounter
    defeated_ids = _get_defeated_ship_ids(state, include_sinking=isinstance(action, actions.Sink))
    if action.ship:
        if action.ship not in defeated_ids:
            name, winner_id = state.get_name(action.ship), encounter.winner_id
            is_winner = winner_id and encounter.sides.get(action.ship) == encounter.sides[winner_id]
            if is_winner and not (isinstance(action, actions.Sink) and is_order_free(state)):
                raise RuleViolationError(f"{name} is on the winning side.")
            require_present(state, action.ship)
            if not winner_id:
                context.raise_unless_overridden(_build_undefeated_error(state, name))
        return action.ship
    candidate_ids = get_ships_awaiting_fate(state) or defeated_ids
    if not candidate_ids:  # the precondition was overridden, so this must not be a PhaseError
        error = _build_undefeated_error(state)
        raise RuleViolationError(error.problem, t"{error.hint} For a ruling, name her.")
    if len(candidate_ids) > 1:
        names = join_words(map(state.get_name, candidate_ids), "or")
        raise NotFoundError("More than one ship is beaten.", f"Name her: {names}.")
    if len(encounter.sides) > len(ev.SIDES):
        context.update_action(ship=candidate_ids[0])
    return candidate_ids[0]


def _decide_fate(
    context: DecisionContext, action: actions.Fate, fate: ev.Fate
) -> tuple[Ship | Person | None, Ship]:
    """Record `fate`. Return the captor (None if there is none, or it has retired) and the ship."""
    state, encounter = context.state, context.state.active_encounter
    is_outside = (
        action.ship
        and encounter
        and is_order_free(state)
        and (
            action.ship not in encounter.sides
            or encounter.exits.get(action.ship) not in (None, "surrendered")
        )
    )
    if encounter is None or is_outside:
        captor_id, ship_id = _decide_voyage_fate(context, action, fate)
    else:
        captor_id, ship_id = _decide_encounter_fate(context, action, fate)
    captor = state.ships.get(captor_id or "") or state.people.get(captor_id or "")
    return captor, state.ships[ship_id]


def _decide_voyage_fate(
    context: DecisionContext, action: actions.Fate, fate: ev.Fate
) -> tuple[Id | None, Id]:
    """Record the fate of a ship that is in no encounter. Return the captor's id and hers."""
    state, captor_id = context.state, get_sole_id(action.by)
    if action.ship is None:
        raise InvalidInputError("No ship has been beaten.", "Name her.", parameters=("ship",))
    require_afloat(state, action.ship)
    if fate == "prize" and captor_id is None:
        party_ids = [id_ for id_ in state.ships if is_party(state, id_)]
        if len(party_ids) == 1:
            captor_id = party_ids[0]
    if captor_id == action.ship or (fate == "prize" and captor_id is None):
        raise InvalidInputError(
            f"It is unclear who decides the fate of {state.get_name(action.ship)}.",
            t"Name another ship or a person with {cite_option('by')}.",
            parameters=("by",),
        )
    if captor_id:
        record_meeting_if_witnessed(context, captor_id, action.ship)
    context.actor = captor_id
    _emit_fate(context, action, action.ship, captor_id, fate)
    return captor_id, action.ship


def _decide_encounter_fate(
    context: DecisionContext, action: actions.Fate, fate: ev.Fate
) -> tuple[Id | None, Id]:
    """Record the fate of a ship of the encounter. Return the captor's id and hers."""
    state, encounter = context.state, context.state.encounter
    ship_id = _resolve_defeated_ship(context, action)
    side, was_present = encounter.sides[ship_id], ship_id in encounter.ship_ids
    # In free order, a ship that has neither struck nor lost can sink without a defeat of her side.
    is_undefeated_wreck = (
        isinstance(action, actions.Sink)
        and is_order_free(state)
        and was_present
        and not action.prisoners
        and encounter.sides.get(encounter.winner_id or "") != 1 - side
    )
    context.actor = captor_id = (
        get_sole_id(action.by) if is_undefeated_wreck else _resolve_captor(state, action, ship_id)
    )
    survivor_ids = tuple(
        person.id
        for person in state.get_people_aboard(ship_id)
        if person.is_combatant
        and person.id not in (*encounter.sides, *encounter.exits)
        and get_side(state, person.id) == side
    )
    if is_undefeated_wreck and captor_id:
        record_meeting_if_witnessed(context, captor_id, ship_id)
    _emit_fate(context, action, ship_id, captor_id, fate)
    if is_undefeated_wreck and not encounter.winner_id:
        if survivor_ids:
            context.emit(ev.SideJoined(members=survivor_ids, side=side))
        if not any(can_side_fight(state, each_side) for each_side in ev.SIDES):
            end_encounter(context, "ended")
            return captor_id, ship_id
    record_victory_if_defeated(context, side)
    if was_present and not encounter.winner_id:
        withdraw_ship(context, ship_id)
    return captor_id, ship_id


def _emit_fate(
    context: DecisionContext, action: actions.Fate, ship_id: Id, captor_id: Id | None, fate: ev.Fate
) -> None:
    actor_ids = tuple(split_ids(action.by)) if action.by and not get_sole_id(action.by) else None
    for actor_id in actor_ids or ():
        record_meeting_if_witnessed(context, actor_id, ship_id)
    context.emit(ev.FateDecided(ship=ship_id, by=captor_id, fate=fate, actors=actor_ids))


def _resolve_captor(state: State, action: actions.Fate, ship_id: Id) -> Id:
    """Return the sole actor, else the winner, else the leader of the side against `ship_id`."""
    encounter = state.encounter
    for actor_id in split_ids(action.by) if action.by else ():
        require_present(state, actor_id)
        if not are_foes(state, actor_id, ship_id):
            raise RuleViolationError(
                f"{state.get_name(actor_id)} is on her side.",
                t"Name one on the other side with {cite_option('by')}.",
                parameters=("by",),
            )
    if sole_actor_id := get_sole_id(action.by):
        return sole_actor_id
    if encounter.winner_id and are_foes(state, encounter.winner_id, ship_id):
        return encounter.winner_id
    return get_side_leader(state, 1 - encounter.sides[ship_id])


def _require_captor_ship(captor: Ship | Person | None, purpose: str) -> Ship:
    if not isinstance(captor, Ship):
        raise RuleViolationError(
            f"The captor has no ship {purpose}.",
            t"Name one with {cite_option('by')}.",
            parameters=("by",),
        )
    return captor


@register_handler(actions.Prize, _require_defeated_ship)
def handle_prize(context: DecisionContext, action: actions.Prize) -> None:
    state, encounter = context.state, context.state.active_encounter
    # After a boarding between two ships, enemy groups are retired as at any encounter's end,
    # unless they are to be held. So the encounter ends before the prisoners are taken.
    retires_groups = (
        encounter is not None
        and sum(not is_hidden(state, id_) for id_ in encounter.sides) <= len(ev.SIDES)
        and not action.prisoners
        and "surrendered" not in encounter.exits.values()
    )
    captor, prize = _decide_fate(context, action, "prize")
    is_party_prize = is_party(state, captor.id if captor else None)
    original_hand_count = prize.able_hands
    if retires_groups:
        end_encounter_if_resolved(context)
    disembark_fugitives(context, prize, encounter)
    imprison_people_aboard(context, prize, is_party_prize=is_party_prize)
    change_ship(context, prize, prize.sheet.model_copy(update={"party": is_party_prize}))
    if action.crew:
        move_crew(context, _require_captor_ship(captor, "to take a crew from"), prize, action.crew)
    if action.prisoners:
        imprison_hands(context, prize, original_hand_count)
    end_encounter_if_resolved(context)


@register_handler(actions.Release, _require_defeated_ship)
def handle_release(context: DecisionContext, action: actions.Release) -> None:
    _decide_fate(context, action, "released")
    end_encounter_if_resolved(context)


@register_handler(actions.Sink, partial(_require_defeated_ship, include_sinking=True))
def handle_sink(context: DecisionContext, action: actions.Sink) -> None:
    if action.spell or action.item:
        is_implied = not action.ship and context.state.active_encounter
        ship_id = _resolve_defeated_ship(context, action) if is_implied else action.ship
        emit_credit(context, "sink", [ship_id] if ship_id else [])
        action = action.model_copy(update={"by": vars(context.action)["by"]})
    captor, wreck = _decide_fate(context, action, "sunk")
    encounter = context.state.active_encounter
    if not wreck.is_sinking or (encounter and encounter.phase == "boarding"):
        hp, actor_id = wreck.hp["structure"], get_sole_id(action.by)
        damage_part(context, wreck, "structure", hp, apply_defences=False, by=actor_id)
    if action.prisoners:
        disembark_fugitives(context, wreck, encounter)
        transfer_survivors(context, wreck, _require_captor_ship(captor, "to hold prisoners"))
    end_encounter_if_resolved(context)
