"""Changes to one balance: its true value, and the value that the players know."""

import math
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import Any

from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_option
from decklog.events import Id
from decklog.projections.amounts import add_amounts, to_amount, to_decimal
from decklog.projections.state import Tally
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.ledger.names import TallyNames, is_owner_visible


def _emit_change(context: DecisionContext, owner_id: Id | None, **fields: Any) -> None:
    if owner_id:
        fields["ship" if ev.is_ship(owner_id) else "person"] = owner_id
    if not fields["hidden"] and fields["known_value"] == fields["value"]:
        fields["known_value"] = None
    context.emit(ev.TallyChanged(**fields))


def _add_exactly(name: str, value: ev.Amount, change: Decimal) -> ev.Amount:
    exact_sum = to_decimal(value) + change
    if to_decimal(amount := to_amount(exact_sum)) != exact_sum:
        raise RuleViolationError(
            f"The balance of {name} would be {exact_sum:,}, which has too many digits.",
            "Use a whole amount, or a smaller unit.",
        )
    return amount


def change_counter(
    context: DecisionContext,
    owner_id: Id | None,
    name: str,
    amount: ev.Amount,
    *,
    is_absolute: bool,
    maximum: ev.Amount | None,
    short_rest: bool | None = None,
    session: int | None,
) -> None:
    """Add `amount` to a tally, up to its maximum, or with `is_absolute` make it the value.

    A `maximum` of None keeps the tally's, and 0 removes it. If the players can see the tally, they
    see this change even in a secret entry.
    """
    names = TallyNames(context.state)
    if tally := names.find_tally(name, owner_id):
        name = tally.name
    elif names.coins.find(name):
        name = names.find_shared_spelling(name) or name
    old_value, known_value = (tally.value, tally.player_value) if tally else (0, None)
    was_hidden = bool(tally and tally.hidden)
    if was_hidden or (known_value is None and not names.is_visible(name)):
        inherit_secrecy(context, name, is_hidden=was_hidden)
    is_withheld = context.is_secret and known_value is None
    if maximum is None and tally:
        maximum = tally.maximum
    if short_rest and not maximum:
        raise InvalidInputError(
            t"{cite_option('short-rest')} needs a maximum to refill {name} to.",
            t"Give it with {cite_option('max')}.",
            parameters=("max",),
        )
    if short_rest is None and tally and maximum:
        short_rest = tally.refills_on_short_rest

    def apply_amount(balance: ev.Amount) -> ev.Amount:
        if is_absolute:
            return amount
        total = _add_exactly(name, balance, to_decimal(amount))
        return min(total, max(maximum, balance)) if maximum else total

    value = apply_amount(old_value)
    is_item = tally and tally.is_item and (is_withheld or (known_value and not maximum))
    _emit_change(
        context,
        owner_id,
        name=name,
        change=add_amounts(value, -old_value),
        value=value,
        maximum=maximum or None,
        short_rest=short_rest or None,
        hidden=is_withheld,
        known_value=None if is_withheld or was_hidden else apply_amount(known_value or 0),
        item=bool(is_item) or None,
        creditor=tally.creditor if tally else None,
        session=session,
    )


def change_holding(
    context: DecisionContext,
    names: TallyNames,
    owner_id: Id | None,
    name: str,
    change: Decimal,
    *,
    cause: ev.TallyCause,
    counterparts: tuple[Id, ...] | None = None,
    creditor: Id | None = None,
    session: int | None = None,
) -> None:
    """Add `change` to what `owner_id` holds. A secret entry leaves the players' value as it was."""
    if creditor:
        name = names.resolve_debt_name(name, owner_id, creditor)
    else:
        name = names.resolve_spelling(name, owner_id)
    tally = context.state.find_tally(name, owner_id, creditor)
    value = _add_exactly(name, tally.value if tally else 0, change)
    if creditor:  # a public payment can repeat a secret one
        value = min(value, 0)
    old_known_value = tally.player_value if tally else None
    known_value: ev.Amount | None = old_known_value or 0
    if not context.is_secret:
        known_value = add_amounts(old_known_value or 0, to_amount(change))
        was_unseen = not is_owner_visible(context.state, owner_id) or (
            old_known_value is None and not names.coins.find(name)
        )
        if change < 0 and was_unseen:
            # The players saw no balance, so what a secret part covers is not a debt to them.
            known_value = max(known_value, min(value, 0))
    elif tally.hidden if tally else not names.is_public(name):
        known_value = None
    _emit_change(
        context,
        owner_id,
        name=name,
        change=to_amount(change),
        value=value,
        maximum=tally.maximum if tally else None,
        short_rest=(tally and tally.refills_on_short_rest) or None,
        hidden=context.is_secret,
        known_value=known_value,
        item=not tally or tally.is_item or (tally.hidden and not context.is_secret) or None,
        cause=cause,
        counterparts=counterparts,
        creditor=creditor,
        session=session,
    )


def refill_tallies(
    context: DecisionContext,
    owner_ids: Collection[Id | None] | None = None,
    get_limit: Callable[[Tally], ev.Amount] = lambda tally: math.inf,
) -> None:
    """Raise each tally to its maximum, by at most its limit: those of `owner_ids`, or all."""
    for tally in list(context.state.tallies):
        is_selected = owner_ids is None or tally.owner_id in owner_ids
        if not (is_selected and tally.maximum and tally.value < tally.maximum):
            continue
        if limit := get_limit(tally):
            value = _add_up_to(tally.value, limit, tally.maximum)
            # A refill that the players see as no change would disclose a secret use.
            is_withheld = tally.player_value in (None, tally.maximum)
            fields = _get_event_fields(tally) | {"value": value, "hidden": is_withheld}
            if not is_withheld:
                fields["known_value"] = _add_up_to(fields["known_value"], limit, tally.maximum)
            change = add_amounts(value, -tally.value)
            _emit_change(context, tally.owner_id, **fields, change=change, cause="rest")


def _add_up_to(value: ev.Amount, change: ev.Amount, maximum: ev.Amount) -> ev.Amount:
    return maximum if value + change >= maximum else add_amounts(value, change)


def restore_holdings(context: DecisionContext, tallies: Iterable[Tally], owner_id: Id) -> None:
    """Return to `owner_id` the `tallies` that left the state when they retired."""
    names = TallyNames(context.state)
    for tally in tallies:
        fields = _get_event_fields(tally)
        if tally.creditor:  # who may have been renamed since
            fields["name"] = names.resolve_debt_name(tally.name, owner_id, tally.creditor)
        _emit_change(context, owner_id, **fields, change=0, cause="restore")


def _get_event_fields(tally: Tally) -> dict[str, Any]:
    """Return the fields of a `TallyChanged` that folds to `tally`, apart from its owner."""
    return {
        "name": tally.name,
        "value": tally.value,
        "maximum": tally.maximum,
        "hidden": tally.player_value is None,
        "known_value": None if tally.hidden else tally.player_value or 0,
        "short_rest": tally.refills_on_short_rest or None,
        "item": tally.is_item or None,
        "creditor": tally.creditor,
    }
