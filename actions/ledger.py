"""Actions of the ledger: tallies, loot, transfers, payments and XP."""

import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    WithJsonSchema,
    model_validator,
)

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import (
    Argument,
    FreeTextArgument,
    InvalidValueError,
    Name,
    Option,
    ShipName,
    Text,
)
from decklog.actions.base.input_validation import normalize_number
from decklog.actions.base.selectors import (
    CharactersSelector,
    OwnerName,
    OwnersSelector,
    PeopleSelector,
)
from decklog.events.ledger import CAMPAIGN

MAX_TALLY = 10**12
MAX_DECIMAL_PLACES = 4


def validate_amount(amount: float) -> int | float:
    """Return `amount`, as an `int` if it is whole, unless it has too many decimal places."""
    if round(amount, MAX_DECIMAL_PLACES) != amount:
        raise InvalidValueError(
            f"The amount {amount} has more than {MAX_DECIMAL_PLACES} decimal places.", "Round it."
        )
    return int(amount) if amount == int(amount) else amount


def _strip_xp_unit(amount: object) -> object:
    """Convert an `amount` like `1,200XP` to its digits."""
    if isinstance(amount, str) and (match := re.fullmatch(r"(?i)(\d[\d,]*) ?xp", amount.strip())):
        return normalize_number("The amount", match[1])
    return amount


_Amount = Annotated[
    int | float,
    Field(ge=-MAX_TALLY, le=MAX_TALLY),
    AfterValidator(validate_amount),
    WithJsonSchema({"type": "number", "minimum": -MAX_TALLY, "maximum": MAX_TALLY}),
]
_Items = Annotated[Text, FreeTextArgument("Coins and items: 1,250 gp, 3 potions, +1 cutlass.")]
_Payer = Annotated[OwnerName, Option("Whose they are.", label="From")]


class LedgerAction(Action):
    """An action that changes tallies."""

    section = HelpSection.LEDGER
    session: Annotated[int | None, Field(ge=1), Option("The earlier session it settles.")] = None
    secret: Annotated[bool, Option("Keep this change from the players.")] = False


class ComputedLedgerAction(LedgerAction):
    """An action whose amounts can depend on what the players know, as `all` and change do."""

    # Set by a correction of visibility that would otherwise alter the recorded amounts.
    keeps_amounts: bool = False


class Tally(LedgerAction):
    """Change a named counter, like plunder, infamy or spell slots."""

    command_name = "tally"
    version = 2
    name: Annotated[Name, Argument("The counter; a new name starts one.")]
    amount: Annotated[_Amount, Argument("To add, -N to take, or =N to set.")]
    ship: Annotated[ShipName | None, Option("Whose counter, if not the campaign's.")] = None
    person: Annotated[PeopleSelector | None, Option("The people who each have it.")] = None
    set: Annotated[bool, Option("Make it the amount, instead of adding.")] = False
    max: Annotated[
        Annotated[_Amount, Field(ge=0)] | None,
        Option("What a rest refills it to. 0 for no maximum.", label="Maximum"),
    ] = None
    short_rest: Annotated[
        bool | None, Option("A short rest refills it too, or only a long one does.", "long-rest")
    ] = None

    @model_validator(mode="wrap")
    @classmethod
    def _parse_assignment(cls, arguments: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Convert an `amount` like `=5` to `set`."""
        amount = arguments.get("amount") if isinstance(arguments, dict) else None
        if isinstance(amount, str) and amount.strip().startswith("="):
            arguments = arguments | {"amount": amount.strip().removeprefix("="), "set": True}
        return validate(arguments)


class Loot(LedgerAction):
    """Gain coins and items. With --secret, they are a cache that the players do not know of."""

    command_name = "loot"
    items: _Items
    to: Annotated[OwnerName, Option("Who gets them.")] = CAMPAIGN


class Give(ComputedLedgerAction):
    """Move coins and items between owners: so much to each, or split. `all` moves everything."""

    command_name = "give"
    items: _Items
    from_: _Payer = CAMPAIGN
    to: Annotated[OwnersSelector, Option("People, ships, party or campaign.")]
    split: Annotated[bool, Option("Divide them by shares. The remainder stays.")] = False
    shares: Annotated[
        Annotated[_Amount, Field(gt=0)] | None,
        Option("The shares of a ship or the campaign in a split, if not 1.", label="Fund's shares"),
    ] = None
    owed: Annotated[bool, Option("Record a debt, which a later give repays.")] = False


class Spend(ComputedLedgerAction):
    """Pay coins, with change from the purse, or use up items. --for makes it a trade."""

    command_name = "spend"
    items: _Items
    from_: _Payer = CAMPAIGN
    for_: Annotated[
        Text | None,
        Option("What is gained, like 'a rope'. With no count, the reason.", label="For"),
    ] = None
    to: Annotated[OwnerName | None, Option("Who gets that, if not the payer.")] = None


class Xp(ComputedLedgerAction):
    """Award experience points. With no amount, split those of the foes beaten so far."""

    command_name = "xp"
    label = "Award XP"
    amount: Annotated[
        int | None,
        Field(ge=0, le=MAX_TALLY),
        BeforeValidator(_strip_xp_unit),
        Argument("For each. 0 drops the foes' XP."),
    ] = None
    to: Annotated[CharactersSelector | None, Option("If not the characters present.")] = None
    split: Annotated[bool, Option("Divide the amount equally.")] = False
    cr: Annotated[tuple[Name, ...], Option("Split the XP of this CR, like 1/2.", label="CR")] = ()
