"""The decider: the steps that turn a state and an action into events."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from decklog.actions.base.action import Action
from decklog.actions.base.input_validation import format_help_hint
from decklog.actions.spells import EffectAction
from decklog.errors.exceptions import NoChangeError
from decklog.events import Concealed, ConditionEnded, Explained, Id, RulingMade
from decklog.events.serialization.entry import Decision
from decklog.projections.state import State
from decklog.projections.visibility.knowledge import get_known_attributes
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_resolution import resolve_action_names
from decklog.rules.core.recorded_choices import get_ruling_announced
from decklog.rules.core.registry import HANDLERS
from decklog.rules.core.secrecy import (
    check_nothing_introduced,
    check_still_unknown,
    find_unknown_entities,
)
from decklog.rules.encounter.phases import dismiss_expired_summons, reapply_recorded_ending
from decklog.rules.game_system.registry import get_system
from decklog.rules.melee.turn_advance import advance_turn_if_due
from decklog.rules.sides.flagships import replace_lost_flagships
from decklog.rules.sides.outsiders import add_outsiders
lazy from decklog.rules.combat.collective_actors import filter_collective_actor
lazy from decklog.rules.combat.concentration import end_orphaned_conditions
lazy from decklog.rules.combat.credit import credit_action
lazy from decklog.rules.core.new_names import run_for_each_name
lazy from decklog.rules.core.several_actors import run_for_several
lazy from decklog.rules.encounter.modifiers import end_orphaned_modifiers

type HandlerFunction = Callable[[DecisionContext, Any], None]


def decide(
    context: DecisionContext, concealed_ids: tuple[Id, ...], handler: HandlerFunction | None
) -> None:
    """Decide `context.action`, folding each event into `context.state` as it is emitted.

    An error leaves that state partly changed, so call this through `Simulator`, which owns it.
    `concealed_ids` is empty, or comes from the `ConcealmentRequiredError` of a first pass.
    `handler` replaces the registered function.
    """
    state, request = context.state, context.action
    known_before = get_known_attributes(state) if _can_be_secret(state, request) else None
    _run_handler(context, concealed_ids, handler)
    replace_lost_flagships(context)
    _end_expired_effects(context)
    advance_turn_if_due(context)
    while _end_expired_effects(context):  # their time can run out as the turn advances
        advance_turn_if_due(context)
    if ConditionEnded in map(type, context.events):
        end_orphaned_modifiers(context)
    reapply_recorded_ending(context)
    if known_before is not None and context.is_secret:
        check_nothing_introduced(state, known_before, is_inherited=not request.secret)
    if context.waived:
        announced = get_ruling_announced(context.recorded)
        context.emit(RulingMade(waived=context.waived, announced=announced))
    if request.reason:
        context.emit(Explained(reason=request.reason))


def _end_expired_effects(context: DecisionContext) -> bool:
    """End what an ended concentration sustained. Return whether any summoned creature left."""
    if ConditionEnded in map(type, context.events):
        end_orphaned_conditions(context)
    return dismiss_expired_summons(context)


def _can_be_secret(state: State, request: Action) -> bool:
    """Return whether `request` is secret, or may inherit secrecy from its `spell` or `item`."""
    return request.secret or (bool(state.secret_names) and request.has_spell_or_item)


def build_decision(
    context: DecisionContext, request: Action, state_before: State, timestamp: str
) -> Decision:
    """Return the record of `request`, once `decide` has completed `context`."""
    is_secret = context.is_secret
    if is_secret and not request.secret:
        context.update_action(secret=False)  # inherited secrecy is not stored with the action
    encounter = state_before.active_encounter or context.state.active_encounter
    # Not validated here: the entry that is built from it is validated when it is appended.
    return Decision.model_construct(
        number=context.entry_number,
        at=timestamp,
        secret=is_secret,
        encounter=encounter.id if encounter else None,
        phase=context.phase,
        actor=context.actor,
        action=context.action.to_stored(),
        dice=context.dice.rolls or None,
        events=tuple(context.events),
    )


def _run_handler(
    context: DecisionContext, concealed_ids: tuple[Id, ...], handler: HandlerFunction | None
) -> None:
    """Check the action's preconditions, resolve its names to ids, and call its handler."""
    system = get_system(context.state)
    context.action = system.parameter_overrides.validate_action(context.action, system.title)
    registered = HANDLERS[type(context.action)]
    for precondition in registered.preconditions:
        context.check_precondition(precondition)
    if registered.prepare:
        registered.prepare(context, context.action)
    typed_actors = context.action.actor_selector
    context.action = resolve_action_names(context.action, context.state)
    unknown_ids = []
    if concealed_ids:
        context.emit(Concealed(members=concealed_ids))
    elif context.is_secret or context.state.secret_names:  # the handler may inherit secrecy
        unknown_ids = find_unknown_entities(context.state, context.action)
    run_handler: Callable[[DecisionContext], None] = partial(
        _run_credited_handler, handler or registered.handle
    )
    if registered.accepts_name_list:
        run_handler = partial(run_for_each_name, run_handler=run_handler)
    if context.action.names_several:
        if typed_actors:
            filter_collective_actor(context, typed_actors)
        run_for_several(context, run_handler)
    else:
        run_handler(context)
    if unknown_ids and context.is_secret:
        check_still_unknown(context.state, unknown_ids)
    if not context.events:
        raise NoChangeError("That changes nothing.", format_help_hint(context.action.command_name))


def _run_credited_handler(handler: HandlerFunction, context: DecisionContext) -> None:
    add_outsiders(context)
    action = context.action
    with ExitStack() as stack:
        if isinstance(action, EffectAction) and (action.by or action.spell or action.item):
            stack.enter_context(credit_action(context, action))
        handler(context, context.action)
