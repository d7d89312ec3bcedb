"""Handlers for `tally`, `loot`, `give`, `spend` and `xp`. What they call is loaded on first use."""

from collections.abc import Callable

from decklog import actions
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.core.session_numbers import resolve_earlier_session
from decklog.rules.ledger.trades import list_service_notices
lazy from decklog.rules.ledger.balances import change_counter
lazy from decklog.rules.ledger.experience import award_xp
lazy from decklog.rules.ledger.recorded_amounts import repeat_recorded_changes
lazy from decklog.rules.ledger.trades import gain_items, record_service, spend_items
lazy from decklog.rules.ledger.transfers import transfer_items


@register_handler(actions.Tally)
def handle_tally(context: DecisionContext, action: actions.Tally) -> None:
    if action.ship and action.person:
        raise InvalidInputError(
            t"{cite_option('ship')} conflicts with {cite_option('person')}.", "Give one."
        )
    session = resolve_earlier_session(context, action.session)
    for owner_id in split_ids(action.person) if action.person else [action.ship]:
        change_counter(
            context,
            owner_id,
            action.name,
            action.amount,
            is_absolute=action.set,
            maximum=action.max,
            short_rest=action.short_rest,
            session=session,
        )


@register_handler(actions.Loot)
def handle_loot(context: DecisionContext, action: actions.Loot) -> None:
    gain_items(context, action, resolve_earlier_session(context, action.session))


@register_handler(actions.Give)
def handle_give(context: DecisionContext, action: actions.Give) -> None:
    _compute_or_repeat(context, action, transfer_items)


@register_handler(actions.Spend, list_notices=list_service_notices)
def handle_spend(context: DecisionContext, action: actions.Spend) -> None:
    _compute_or_repeat(context, action, spend_items)
    record_service(context, action)


@register_handler(actions.Xp)
def handle_xp(context: DecisionContext, action: actions.Xp) -> None:
    _compute_or_repeat(context, action, award_xp)


def _compute_or_repeat[ActionT: actions.ComputedLedgerAction](
    context: DecisionContext,
    action: ActionT,
    compute_changes: Callable[[DecisionContext, ActionT, int | None], None],
) -> None:
    session = resolve_earlier_session(context, action.session)
    if action.keeps_amounts and context.recorded:
        repeat_recorded_changes(context, context.recorded, session)
    else:
        compute_changes(context, action, session)
