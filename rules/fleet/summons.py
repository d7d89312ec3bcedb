"""The arrival of someone's allies: lasting, or summoned until `encounter.phases` removes them."""

from collections.abc import Sequence
from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.events import Id
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.sides import get_side, is_present
from decklog.projections.state import Person, State
from decklog.rules.combat.concentration import find_concentration
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.rules.melee.turn_order import create_slot
lazy from decklog.rules.combat.credit import emit_credit, resolve_caster
lazy from decklog.rules.melee.initiative import roll_initiatives


def resolve_master(context: DecisionContext, action: actions.PersonAdd) -> actions.PersonAdd:
    """Return `action` with `by` set, and also `summoned_by` if the creatures are summoned."""
    if action.by and action.summoned_by not in (None, action.by):
        raise InvalidInputError(
            t"{cite_option('by')} and {cite_option('summoned-by')} name different people.",
            "Leave out one of them.",
            parameters=("by", "summoned_by"),
        )
    for name in filter(None, (action.spell, action.item)):
        inherit_secrecy(context, name)
    master_id = action.by or action.summoned_by
    if not master_id and (action.spell or action.item):
        master_id = resolve_caster(context, action.spell, "ally", ())
    if master_id not in context.state.people:
        if action.rounds:
            raise InvalidInputError(
                t"{cite_option('rounds')} is how long a summoned creature stays.",
                t"Name its summoner with {cite_option('summoned-by')}.",
                parameters=("summoned_by", "rounds"),
            )
        raise InvalidInputError(
            "It is unclear whose they are.",
            t"Name the caster with {cite_option('by')}.",
            parameters=("by",),
        )
    summoner_id = master_id if action.rounds else action.summoned_by
    return action.model_copy(update={"by": master_id, "summoned_by": summoner_id})


def build_ally_attributes(state: State, master_id: Id, *, is_summoned: bool) -> dict[str, Any]:
    """Return the default fields of the sheet of a creature that serves `master_id`."""
    attributes: dict[str, Any] = {"party": is_party(state, master_id)}
    if is_summoned:
        attributes["summoned"] = True
    if is_hidden(state, master_id):
        attributes["hidden"] = True
    if not is_summoned or _find_master_side(state, master_id) is None:
        # So that they take part in her next encounter.
        attributes["ship"] = state.people[master_id].sheet.ship
    return attributes


def _find_master_side(state: State, master_id: Id) -> ev.Side | None:
    """Return the side of `master_id` in the active encounter, unless that is decided."""
    encounter = state.active_encounter
    is_fighting = encounter and not encounter.winner_id and is_present(state, master_id)
    return get_side(state, master_id) if is_fighting else None


def add_allies(
    context: DecisionContext, creatures: Sequence[Person], master_id: Id, action: actions.PersonAdd
) -> None:
    """Credit the new `creatures` to `master_id`, and put them on that side and in the order."""
    state, ids = context.state, tuple(creature.id for creature in creatures)
    side = _find_master_side(state, master_id)
    if side is not None and (
        action.summoned_by or any(get_side(state, id_) != side for id_ in ids)
    ):
        context.emit(ev.SideJoined(members=ids, side=side))
    record_meeting_if_witnessed(context, master_id, *ids)
    if action.spell or action.item or not action.summoned_by:
        stored_selector = vars(context.action)["by"]
        context.update_action(by=master_id)
        emit_credit(context, *(("summoning", ()) if action.summoned_by else ("ally", ids)))
        context.update_action(by=stored_selector)
    timer = _emit_summoning(context, ids, master_id, action) if action.summoned_by else None
    slot = state.encounter.turn_order.find_slot(master_id) if side is not None else None
    for offset, creature in enumerate(creatures, start=1):
        if timer:
            condition_id = context.allocate_id("k")
            context.emit(ev.ConditionAdded(person=creature.id, condition=condition_id, sheet=timer))
        if slot and is_hidden(state, master_id) and not is_hidden(state, creature.id):
            # Sharing the initiative would disclose the master's.
            roll_initiatives(context, [creature], actions.Initiative())
        elif slot:
            index = state.encounter.turn_order.slots.index(slot) + offset
            create_slot(context, creature, slot.initiative, index)


def _emit_summoning(
    context: DecisionContext, ids: tuple[Id, ...], summoner_id: Id, action: actions.PersonAdd
) -> ev.Condition:
    """Emit the summoning of `ids`, and return the condition that times each."""
    state, rounds = context.state, action.rounds
    spells = (
        casting.spell
        for casting in reversed(state.castings)
        if (casting.caster_id, casting.turn) == (summoner_id, state.current_turn)
        and (casting.turn or "summon" in casting.spell.lower())
    )
    spell = action.spell or next(spells, None)
    context.emit(ev.Summoned(person=summoner_id, members=ids, rounds=rounds, is_casting=not spell))
    is_anchored = rounds and _find_master_side(state, summoner_id) is not None
    anchor = state.encounter.turn_order.current_slot_id if is_anchored else None
    source = find_concentration(state, summoner_id, spell)
    return ev.Condition(name=ev.SUMMONED, rounds=rounds, anchor=anchor, source=source)
