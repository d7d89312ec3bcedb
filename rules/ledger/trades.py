"""Gains, payments and trades of one owner's coins and items."""

import re
from decimal import Decimal

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events.serialization.entry import Decision
from decklog.parsers.items import Item
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.ledger.balances import change_holding
from decklog.rules.ledger.holdings import (
    Amounts,
    compute_payment,
    parse_items,
    resolve_gains,
    resolve_losses,
)
from decklog.rules.ledger.names import TallyNames, to_owner_id
from decklog.text.number_words import NUMBER_WORDS

_ADD_SUBCOMMAND = re.compile(r'add "?([^"]+)"?')  # `loot add rope`, by analogy with `ship add`
# A count begins a phrase, as in `a rope` or `+1 cutlass`, or follows a name, as in `oar x3`.
_COUNT = re.compile(rf"(?:^|[,;] )(?:an? |[+.]?[0-9]|{NUMBER_WORDS})|[ (]x ?[0-9]|@")
_DURATION = re.compile(r"\S+ (?:hour|night|day|week|month|year)s?\b")


def gain_items(context: DecisionContext, action: actions.Loot, session: int | None) -> None:
    names, owner_id = TallyNames(context.state), to_owner_id(action.to)
    subcommand_match = _ADD_SUBCOMMAND.fullmatch(action.items)
    items = parse_items(
        context.state, names, subcommand_match[1] if subcommand_match else action.items
    )
    if any(item.is_each for item in items):
        raise InvalidInputError(
            "Loot goes to one owner, so 'each' does not apply.",
            t"Loot the total, and then {cite_command('give')} so much to each.",
        )
    for name, amount in resolve_gains(context, names, items, owner_id).items():
        change_holding(context, names, owner_id, name, amount, cause="loot", session=session)


def spend_items(context: DecisionContext, action: actions.Spend, session: int | None) -> None:
    state, names = context.state, TallyNames(context.state)
    payer_id, recipient_id = to_owner_id(action.from_), to_owner_id(action.to or action.from_)
    paid_items = parse_items(state, names, action.items)
    is_service = _is_service(names, action)
    gained_items = parse_items(state, names, action.for_) if action.for_ and not is_service else []
    # Gains come first, because a secret name among them changes what the losses draw on.
    gains = resolve_gains(context, names, gained_items, recipient_id)
    losses = resolve_losses(context, names, paid_items, payer_id)
    losses, gains = (
        _apply_unit_price(paid_items, losses, gains),
        _apply_unit_price(gained_items, gains, losses),
    )
    for name, change in compute_payment(context, names, losses, payer_id).items():
        change_holding(context, names, payer_id, name, change, cause="spend", session=session)
    for name, amount in gains.items():
        change_holding(context, names, recipient_id, name, amount, cause="loot", session=session)


def record_service(context: DecisionContext, action: actions.Spend) -> None:
    """Make `action.for_` the entry's reason if it is a service."""
    if action.for_ and _is_service(TallyNames(context.state), action):
        context.emit(ev.Explained(reason=action.for_))


def list_service_notices(before: State, action: actions.Spend, decision: Decision) -> list[str]:
    """Return a notice if `action.for_` became the entry's reason, and not an item."""
    reasons = [event.reason for event in decision.events if type(event) is ev.Explained]
    if action.for_ not in reasons:
        return []
    example = cite_option("for", "'a rope'")
    return [format_message(t"No item was gained. An item needs a count: {example}.")]


def _is_service(names: TallyNames, action: actions.Spend) -> bool:
    """Return whether `action.for_` has no recipient, no tally, and no count except of time."""
    text = (action.for_ or "").casefold()
    is_counted = _COUNT.search(text) and not _DURATION.match(text)
    return not (action.to or is_counted or names.list_tallies(text))


def _apply_unit_price(items: list[Item], amounts: Amounts, other_side: Amounts) -> Amounts:
    """Return `amounts`, multiplied by the count on the `other_side` if `items` are for each."""
    if not any(item.is_each for item in items):
        return amounts
    if len(other_side) != 1 or not all(item.is_each for item in items):
        raise InvalidInputError(
            "'each' needs one price, and one kind of item in return.", "Give the total."
        )
    count = sum(other_side.values(), Decimal())
    return {name: amount * count for name, amount in amounts.items()}
