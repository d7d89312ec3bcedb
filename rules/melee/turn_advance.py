"""Advancing to the next turn, with the condition ticks and dying checks in between."""

from dataclasses import dataclass

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import NotFoundError, RuleViolationError
from decklog.projections.state import InitiativeSlot, Person
from decklog.rules.clock.passage import pass_melee_round
from decklog.rules.conditions.duration import tick_slot_end, tick_slot_start
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.recorded_choices import get_recorded_turn
from decklog.rules.core.rolls import RollSpec
from decklog.rules.melee.turn_order import can_act, can_anyone_act, get_current_actor, is_due
lazy from decklog.rules.combat.person_damage import roll_to_stabilize


@dataclass
class _TurnCursor:
    """Moves through the slots between two turns, ticking conditions at each, vacant or not.

    `path` is stored as `TurnBegan.way`, so that redeciding can repeat the same traversal.
    """

    context: DecisionContext
    round_number: int
    path: list[str]  # the key of the starting slot, then slot keys and `TOP_OF_ROUND` markers

    def begin_round(self) -> None:
        self.round_number += 1
        self.path.append(ev.TOP_OF_ROUND)
        pass_melee_round(self.context)

    def enter_slot(self, slot: InitiativeSlot) -> None:
        self.path.append(_get_slot_key(slot))
        tick_slot_start(self.context, slot, self.round_number)

    def skip_slot(self, slot: InitiativeSlot) -> None:
        """Leave `slot` without a turn. A dying person still rolls their check."""
        state = self.context.state
        if is_due(state, slot, self.round_number) and state.people[slot.person_id].state == "dying":
            roll_automatic_dying_check(self.context, state.people[slot.person_id])
        tick_slot_end(self.context, slot)

    def begin_turn(self, slot: InitiativeSlot) -> None:
        path = tuple(self.path)
        self.context.emit(
            ev.TurnBegan(person=slot.person_id, count=slot.id, round=self.round_number, way=path)
        )


def _get_slot_key(slot: InitiativeSlot) -> str:
    """Return the person's id, unless `slot` is vacant: amending a group can reassign slot ids."""
    return slot.id if slot.is_vacant else slot.person_id


def advance_turn(context: DecisionContext, target_slot: InitiativeSlot | None = None) -> None:
    """Begin the turn of `target_slot`, or else the recorded turn, or else the next that is due."""
    state, turn_order = context.state, context.state.encounter.turn_order
    target_round = 0  # any round
    if target_slot is None:
        target_slot, target_round = _find_recorded_slot(context)
    current_index = turn_order.current_index
    current_slot = None if current_index is None else turn_order.slots[current_index]
    start_key = _get_slot_key(current_slot) if current_slot else ""
    cursor = _TurnCursor(context, turn_order.round or 1, [start_key])
    if current_slot:
        tick_slot_end(context, current_slot)
    if (
        target_slot
        and _follow_recorded_path(cursor, target_slot, target_round)
        and can_act(state, target_slot)
    ):
        cursor.begin_turn(target_slot)
    elif earlier_slot := _find_earlier_slot(cursor, target_slot, target_round):
        if earlier_slot is current_slot:
            name = state.get_name(earlier_slot.person_id)
            raise RuleViolationError(f"It would be the turn of {name} already.")
        cursor.begin_turn(earlier_slot)
    else:
        _scan_forward(cursor, target_slot, target_round)


def _follow_recorded_path(
    cursor: _TurnCursor, target_slot: InitiativeSlot, target_round: int
) -> bool:
    """Move `cursor` along the recorded path, regardless of the current order, and return True.

    Return False, without moving, unless that path leads from the current slot to `target_slot`.
    """
    turn = get_recorded_turn(cursor.context.recorded)
    if not (turn and turn.way):
        return False
    if turn.way[0] != cursor.path[0] or turn.person != target_slot.person_id:
        return False
    if target_round not in (0, cursor.round_number + turn.way.count(ev.TOP_OF_ROUND)):
        return False
    turn_order = cursor.context.state.encounter.turn_order
    for path_item in turn.way[1:]:
        if path_item == ev.TOP_OF_ROUND:
            cursor.begin_round()
        elif slot := turn_order.resolve_slot(path_item):
            cursor.enter_slot(slot)
            if slot is not target_slot:
                cursor.skip_slot(slot)
    return True


def _find_earlier_slot(
    cursor: _TurnCursor, target_slot: InitiativeSlot | None, target_round: int
) -> InitiativeSlot | None:
    """Return the slot that acts next, if this round has already passed it.

    Either it is owed a turn, or an amended initiative has moved the recorded actor there.
    """
    state, turn_order = cursor.context.state, cursor.context.state.encounter.turn_order
    furthest_index = turn_order.furthest_index
    passed_slots = [] if furthest_index is None else turn_order.slots[: furthest_index + 1]
    if target_slot is None:
        owed_slots = (slot for slot in passed_slots if slot.is_turn_owed)
        return next((slot for slot in owed_slots if can_act(state, slot)), None)
    acts_this_round = target_slot.is_turn_owed or 0 < target_round <= cursor.round_number
    if acts_this_round and target_slot in passed_slots and can_act(state, target_slot):
        return target_slot
    return None


def _scan_forward(
    cursor: _TurnCursor, target_slot: InitiativeSlot | None, target_round: int
) -> None:
    """Move to `target_slot` in `target_round` or later. If it cannot act, stop at any due slot."""
    state, turn_order = cursor.context.state, cursor.context.state.encounter.turn_order
    index = turn_order.furthest_index
    while can_anyone_act(state):  # recurring damage can incapacitate the last actor mid-scan
        index = 0 if index is None else index + 1
        if index == len(turn_order.slots):
            index = 0
            cursor.begin_round()
        slot = turn_order.slots[index]
        cursor.enter_slot(slot)
        if target_slot and can_act(state, target_slot):
            is_next = slot is target_slot and cursor.round_number >= target_round
        else:
            target_slot = None
            is_next = is_due(state, slot, cursor.round_number)
        if is_next:
            cursor.begin_turn(slot)
            return
        cursor.skip_slot(slot)


def roll_automatic_dying_check(context: DecisionContext, person: Person) -> None:
    """Roll the check of a dying `person`, unless the entry is redecided and did not record one."""
    is_redecided = context.recorded and context.recorded.action
    specs = (RollSpec(purpose, person=person.id) for purpose in ev.DYING_CHECK_PURPOSES)
    if not is_redecided or any(spec.dice_key in context.dice.rolls for spec in specs):
        roll_to_stabilize(context, person, actions.Stabilize())


def require_recorded_turn_valid(context: DecisionContext) -> None:
    """Raise if the person whose turn the recorded entry began can no longer take one."""
    turn = _get_implicit_recorded_turn(context)
    slot, _ = _find_recorded_slot(context)
    if turn is None or slot:
        return
    person = context.state.people.get(turn.person)
    if person is None:
        raise NotFoundError("The person whose turn it begins is not in play.")
    reason = "not be in the turn order" if person.can_take_turns else f"be {person.state}"
    raise RuleViolationError(f"{person.name} would {reason}, and have no turn.")


def _get_implicit_recorded_turn(context: DecisionContext) -> ev.TurnBegan | None:
    """Return the recorded turn, unless the recorded or the current action is `next NAME`."""
    if context.recorded is None:
        return None
    stored_action = context.recorded.action
    was_named = (
        stored_action
        and stored_action["type"] == actions.Next.command_name
        and "person" in stored_action["with"]
    )
    is_named = isinstance(context.action, actions.Next) and context.action.person
    return None if was_named or is_named else get_recorded_turn(context.recorded)


def _find_recorded_slot(context: DecisionContext) -> tuple[InitiativeSlot | None, int]:
    """Return the slot and round of the recorded turn if its person can act, or else (None, 0)."""
    if turn := _get_implicit_recorded_turn(context):
        slot = context.state.encounter.turn_order.find_slot(turn.person)
        if slot and can_act(context.state, slot):
            return slot, turn.round
    return None, 0


def advance_turn_if_due(context: DecisionContext) -> None:
    """Advance the turn if its actor has left the melee, or if the recorded entry advanced it."""
    state, encounter = context.state, context.state.active_encounter
    if not (encounter and encounter.turn_order.current_slot_id and can_anyone_act(state)):
        return
    if not get_current_actor(state):
        advance_turn(context)
    elif context.recorded and context.recorded.encounter == encounter.id:
        slot, _ = _find_recorded_slot(context)
        if slot and slot.id != encounter.turn_order.current_slot_id:
            advance_turn(context)
