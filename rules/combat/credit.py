"""The handler for `cast`, and the credit for the effect of an action with `--by` or `--spell`."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
lazy from decimal import Decimal

from decklog import actions
from decklog import events as ev
from decklog.actions.base.input_validation import format_help_hint
from decklog.actions.base.selectors import get_sole_id, split_ids
from decklog.errors.exceptions import NoChangeError, RuleViolationError
from decklog.errors.message import cite_option
from decklog.events import Id
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_ship_or_person
from decklog.rules.core.registry import register_handler
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.core.visibility import record_meeting_if_witnessed
lazy from decklog.rules.combat.castings import infer_caster, is_continuation, list_castings
lazy from decklog.rules.combat.concentration import start_concentration
lazy from decklog.rules.combat.person_damage import apply_exertion_damage
lazy from decklog.rules.ledger.balances import change_holding
lazy from decklog.rules.ledger.names import TallyNames

_COUNTED_EFFECTS = ("damage", "heal", "kill")  # careers and statistics divide these among actors


@register_handler(actions.Cast, require_ship_or_person)
def handle_cast(context: DecisionContext, action: actions.Cast) -> None:
    with credit_effect(context, None, split_ids(action.at) if action.at else ()):
        if not vars(context.action)["by"]:
            raise RuleViolationError(
                "It is nobody's turn.", t"Name the caster: {cite_option('by')}.", parameters=("by",)
            )
        if action.concentrate:
            for caster_id in split_ids(vars(context.action)["by"]):
                if caster := context.state.people.get(caster_id):
                    start_concentration(context, caster, action.spell)


def credit_action(
    context: DecisionContext, action: actions.EffectAction
) -> AbstractContextManager[object]:
    """Return `credit_effect` for the `effect` and the `target_field` that `action` declares."""
    state, field_name = context.state, action.target_field
    if action.effect == "attack" and not (action.spell or action.item):
        return nullcontext()  # the attack's own event names the attacker
    if field_name != "name" and (name := getattr(action, "name", None)):
        inherit_secrecy(context, name)
    target_ids = split_ids(getattr(action, field_name) or "") if field_name else []
    if action.effect == "removal":
        sheets = _list_removed_sheets(state, action)
        if all(sheet.hidden for sheet in sheets):
            context.update_action(secret=True)  # the credit would disclose them
        if not isinstance(action, actions.ConditionEnd):
            target_ids = [getattr(sheet, "ship", "") for sheet in sheets]
    label = f"{action.value:+} {action.name}" if isinstance(action, actions.ModifierAdd) else None
    return credit_effect(context, action.effect, list(filter(None, target_ids)), label)


def _list_removed_sheets(
    state: State, action: actions.EffectAction
) -> list[ev.Condition | ev.Modifier | ev.Complication]:
    if isinstance(action, actions.ModifierEnd):
        return [state.encounter.modifiers[action.modifier]]
    if isinstance(action, actions.ComplicationEnd):
        return [state.complications[action.complication].sheet]
    assert isinstance(action, actions.ConditionEnd)
    condition_ids = split_ids(action.condition)
    return [
        sheet
        for bearer_id in split_ids(action.person)
        for id_, sheet in state.get_entity(bearer_id).conditions.items()
        if id_ in condition_ids
    ]


@contextmanager
def credit_effect(
    context: DecisionContext,
    effect: ev.CreditEffect | None,
    target_ids: Sequence[Id],
    label: str | None = None,
) -> Iterator[Id | None]:
    """Credit the block's events to the action's `by`, `spell` and `item`.

    Yield the actor, or None if there are several. `effect` is None for `cast`. `label` names the
    condition that it gives. An actor who is disabled on their turn takes damage afterwards.
    """
    state, action = context.state, context.action
    assert isinstance(action, actions.CreditedAction)
    if not (action.by or action.spell or action.item):
        yield None
        return
    is_exerting = emit_credit(context, effect, target_ids, label)
    actor_id = get_sole_id(vars(context.action)["by"])
    actor, turn = state.people.get(actor_id or ""), state.current_turn
    was_disabled = actor and actor.state == "disabled" and turn and turn.actor_id == actor_id
    event_count = len(context.events)
    yield actor_id
    if effect and len(context.events) == event_count:
        raise NoChangeError("That changes nothing.", format_help_hint(action.command_name))
    if actor and was_disabled and is_exerting and effect != "attack":  # which has its own damage
        apply_exertion_damage(context, actor)


def emit_credit(
    context: DecisionContext,
    effect: ev.CreditEffect | None,
    target_ids: Sequence[Id],
    label: str | None = None,
) -> bool:
    """Emit the events that credit `effect`. Return whether it would exert a disabled actor."""
    action = context.action
    assert isinstance(action, actions.CreditedAction)
    selector, spell, item = action.by, action.spell, action.item
    for name in filter(None, (spell, item)):
        inherit_secrecy(context, name)
    selector = selector or resolve_caster(context, spell, effect, target_ids)
    actor_ids = split_ids(selector) if selector else []
    for actor_id in actor_ids:
        record_meeting_if_witnessed(context, actor_id, *target_ids)
    fields: dict[str, Any] = {"effect": effect, "targets": tuple(target_ids)}
    is_exerting = effect in ("damage", "heal")
    if spell and actor_ids:
        for actor_id in actor_ids:
            subject = _build_subject_fields(context.state, [actor_id])
            cast = ev.SpellCast(**fields, **subject, spell=spell, item=item)
            is_exerting = _cast_or_continue(context, actor_id, cast, label)
        if len(actor_ids) > 1 and effect in _COUNTED_EFFECTS:
            context.emit(ev.Credited(**fields, actors=tuple(actor_ids)))
    # A roll of hit points names its actor, if there is only one.
    elif effect and (spell or item or not is_exerting or len(actor_ids) > 1):
        fields |= _build_subject_fields(context.state, actor_ids)
        is_hidden = bool(spell or item) and context.is_secret
        context.emit(ev.Credited(**fields, spell=spell, item=item, label=label, hidden=is_hidden))
        if item and len(actor_ids) == 1:
            _spend_use(context, actor_ids[0], item)
    return is_exerting


def _build_subject_fields(state: State, actor_ids: Sequence[Id]) -> dict[str, Any]:
    if len(actor_ids) > 1:
        return {"actors": tuple(actor_ids)}
    return {"ship" if id_ in state.ships else "person": id_ for id_ in actor_ids}


def resolve_caster(
    context: DecisionContext,
    spell: str | None,
    effect: ev.CreditEffect | None,
    target_ids: Sequence[Id],
) -> Id | None:
    """Return the recorded caster, or else the default. The stored action names them."""
    state = context.state
    recorded_events = context.recorded.events if context.recorded else ()
    credit = next((event for event in recorded_events if isinstance(event, ev.CreditEvent)), None)
    if credit and credit.subject_id in (None, *state.people, *state.ships):
        caster_id = credit.subject_id
    elif spell and effect and effect != "attack":
        caster_id = infer_caster(state, spell, effect, target_ids)
    else:
        caster_id = state.current_turn.actor_id if state.current_turn else None
    context.update_action(by=caster_id)
    return caster_id


def _cast_or_continue(
    context: DecisionContext, caster_id: Id, cast: ev.SpellCast, label: str | None
) -> bool:
    """Emit `cast` and return True, or else credit its effect to the casting that it continues."""
    state, update = context.state, dict[str, object](hidden=context.is_secret)
    for casting in list_castings(state, cast.spell):
        if casting.caster_id == caster_id:
            update["spell"] = casting.spell
            if cast.effect and is_continuation(state, casting, cast.effect, cast.targets):
                fields = {
                    name: getattr(cast, name) for name in ("person", "ship", "item", "targets")
                }
                context.emit(
                    ev.Credited(**fields, effect=cast.effect, spell=casting.spell, label=label)
                )
                return False
    context.emit(cast.model_copy(update=update))
    _spend_use(context, caster_id, cast.item or cast.spell)
    return True


def _spend_use(context: DecisionContext, caster_id: Id, tally_name: str) -> None:
    """Subtract 1 from the caster's tally `tally_name`, if it has a maximum."""
    if any(tally.maximum for tally in context.state.get_tallies(caster_id)):
        names = TallyNames(context.state)
        if (tally := names.find_tally(tally_name, caster_id)) and tally.maximum:
            change_holding(context, names, caster_id, tally.name, Decimal(-1), cause="cast")
