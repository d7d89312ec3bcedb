"""Handlers for `initiative` and `next`."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.field_types import MAX_QUOTED_LENGTH
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import InvalidInputError, PhaseError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.sides import get_active_creatures
from decklog.projections.state import Person, State
from decklog.rules.combat.condition_modifiers import get_condition_modifiers
from decklog.rules.conditions.duration import ends_with_encounter
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import assign_d20_inputs, get_declared_effects, roll_opposed_check
from decklog.rules.core.order import is_order_free
from decklog.rules.core.preconditions import require_melee, require_not_prisoner, require_person
from decklog.rules.core.recorded_choices import get_recorded_turn
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import (
    ModifierSet,
    RollSpec,
    infer_called_total,
)
from decklog.rules.melee.delay_ready import resolve_turn_insertion, take_held_turn
from decklog.rules.melee.turn_advance import (
    advance_turn,
    require_recorded_turn_valid,
    roll_automatic_dying_check,
)
from decklog.rules.melee.turn_order import (
    can_anyone_act,
    create_slot,
    insert_by_initiative,
    is_dying_check_due,
    list_people_without_initiative,
)


def _require_melee_for_initiative(state: State) -> None:
    """Call `require_melee`, adding a hint if the encounter has creatures to fight."""
    try:
        require_melee(state)
    except PhaseError as error:
        if get_active_creatures(state):
            error.hint = format_message(
                t"For a melee with creatures alone: {cite_command('pause')}, "
                t"{cite_command('fight')}, and {cite_command('resume')}."
            )
        raise


@register_handler(actions.Initiative, _require_melee_for_initiative, require_person)
def handle_initiative(context: DecisionContext, action: actions.Initiative) -> None:
    state, turn_order = context.state, context.state.encounter.turn_order
    if action.end:
        _end_turn_order(context, action)
        return
    if action.roll is not None and not action.person:
        roll = str(action.roll)[:MAX_QUOTED_LENGTH]
        raise InvalidInputError(f"Whose roll is '{roll}'?", "Give a name before it.")
    if action.person:
        named_people = [state.people[id_] for id_ in split_ids(action.person)]
        people = [person for person in named_people if not person.sheet.prisoner]
        if not people:
            require_not_prisoner(named_people[0])
    else:
        people = list_people_without_initiative(state)
    if turn_order.current_slot_id and not people:
        raise RuleViolationError(
            "Everyone has a place in the turn order.", t"Go on with {cite_command('next')}."
        )
    roll_initiatives(context, people, action)
    if not action.person and not turn_order.current_slot_id:
        _require_anyone_can_act(state)
        advance_turn(context)


def roll_initiatives(
    context: DecisionContext, people: list[Person], action: actions.Initiative
) -> None:
    dice_inputs = assign_d20_inputs(context.state, action.roll, people)
    for person, dice_input in zip(people, dice_inputs, strict=True):
        spec = RollSpec("initiative", person=person.id, skill=person.sheet.init)
        mods = ModifierSet().add_mods(action.mod)
        own_modifiers = get_condition_modifiers(person, "checks", "initiative")
        roll = infer_called_total(dice_input)
        total = roll_opposed_check(
            context, spec, mods, roll, get_declared_effects(action), own_modifiers=own_modifiers
        )
        insert_by_initiative(context, person, total)


def _end_turn_order(context: DecisionContext, action: actions.Initiative) -> None:
    """End a turn order outside the boarding phase, and the conditions anchored in it."""
    state, encounter = context.state, context.state.encounter
    if action.person:
        raise InvalidInputError(
            t"{cite_option('end')} closes the whole turn order.",
            t"{cite_command('leave', 'NAME')} takes one out of it.",
            parameters=("end",),
        )
    if encounter.phase == "boarding" or not encounter.turn_order.has_fighters:
        raise RuleViolationError(
            "No turn order is running outside a melee.",
            t"A melee ends with {cite_command('winner')} or {cite_command('end')}.",
        )
    for person in state.people.values():
        for id_, condition in list(person.conditions.items()):
            is_anchored = condition.anchor and encounter.turn_order.resolve_slot(condition.anchor)
            if is_anchored and ends_with_encounter(condition):
                context.emit(ev.ConditionEnded(person=person.id, condition=id_))
    context.emit(ev.TurnOrderEnded())


def _require_anyone_can_act(state: State) -> None:
    if not can_anyone_act(state):
        raise RuleViolationError(
            "Nobody in the turn order can act.",
            t"Add people with {cite_command('person add')} and roll {cite_command('initiative')}, "
            t"or use {cite_command('winner')}.",
        )


def _is_awaiting_initiative(state: State) -> bool:
    has_begun = bool(state.encounter.turn_order.current_slot_id)
    return not has_begun and bool(list_people_without_initiative(state))


def _can_advance_turn(state: State) -> bool:
    if _is_awaiting_initiative(state):  # `next` rolls the rest, once someone has an initiative
        return state.encounter.turn_order.has_fighters or is_order_free(state)
    return can_anyone_act(state)


def _complete_initiative(context: DecisionContext) -> None:
    """Roll for everyone whose initiative was not typed, provided that someone's was.

    Free order has no such condition.
    """
    state, recorded = context.state, context.recorded
    if recorded and get_recorded_turn(recorded):
        # A recorded first turn that rolled none does not roll for someone whom an amendment added.
        if ev.InitiativeTaken not in map(type, recorded.events):
            return
    elif not (state.encounter.turn_order.has_fighters or is_order_free(state)):
        raise RuleViolationError(
            "The fight has not begun.", t"Roll {cite_command('initiative')} first."
        )
    roll_initiatives(context, list_people_without_initiative(state), actions.Initiative())


def _can_act_without_initiative(state: State, person: Person) -> bool:
    """Return whether the order is free, `person` has no slot, and no initiative is being typed."""
    turn_order = state.encounter.turn_order
    is_being_typed = turn_order.has_fighters and not turn_order.current_slot_id
    return (
        is_order_free(state)
        and not is_being_typed
        and person in list_people_without_initiative(state)
    )


def _begin_turn_without_initiative(
    context: DecisionContext, person: Person, *, interrupt: bool
) -> None:
    """Give `person` the next slot, so that the turn order is the order in which people act."""
    if not context.state.encounter.turn_order.current_slot_id:
        advance_turn(context, create_slot(context, person, total=0, index=0))
        return
    if not interrupt:
        _roll_due_dying_check(context)
    take_held_turn(context, person, interrupt=interrupt)


def _roll_due_dying_check(context: DecisionContext) -> None:
    state = context.state
    if (actor_id := state.encounter.turn_order.actor_id) and is_dying_check_due(state):
        roll_automatic_dying_check(context, state.people[actor_id])


@register_handler(actions.Next, require_melee, available_if=_can_advance_turn)
def handle_next(context: DecisionContext, action: actions.Next) -> None:
    state, turn_order = context.state, context.state.encounter.turn_order
    person = state.people.get(action.person or "")
    if person and _can_act_without_initiative(state, person):
        _begin_turn_without_initiative(context, person, interrupt=action.interrupt)
        return
    if _is_awaiting_initiative(state):
        _complete_initiative(context)
    require_recorded_turn_valid(context)
    _require_anyone_can_act(state)
    takes_new_slot, interrupt = resolve_turn_insertion(context, action)
    if not interrupt:
        _roll_due_dying_check(context)
    if person is None:
        if interrupt:
            raise InvalidInputError(
                "Who interrupts?",
                t"Name them, for {cite_command('next', 'NAME', cite_option('interrupt'))}.",
                parameters=("interrupt",),
            )
        advance_turn(context)
    elif not person.can_take_turns:
        raise RuleViolationError(
            f"{person.name} is {person.state_label}.",
            t"{cite_command('status')} shows who can act.",
        )
    elif (slot := turn_order.find_slot(person.id)) is None or slot.is_vacant:
        raise RuleViolationError(
            f"{person.name} is not in the fight.",
            t"{cite_command('initiative', 'NAME')} brings them in.",
        )
    elif takes_new_slot:
        take_held_turn(context, person, interrupt=interrupt)
    else:
        advance_turn(context, slot)
