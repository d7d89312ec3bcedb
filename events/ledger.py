"""Events of the ledger: the tallies that the campaign, a ship or a person holds."""

from typing import Literal

from decklog.events.base import Event, Version2
from decklog.events.types import Id

# An exact decimal: an `int` if it is whole, or else the `float` that prints as that decimal.
Amount = int | float
CAMPAIGN = "campaign"  # stands for the common purse among the ids of owners
CAMPAIGN_NAME = "the campaign"  # that owner's name in a sentence
PARTY = "party"  # stands for the characters present among the ids of an action's recipients
TallyCause = Literal["loot", "give", "spend", "change", "xp", "rest", "restore", "cast"]


class TallyChanged(Event):
    """A tally of the campaign, a ship or a person moved to `value`."""

    type: Literal["tally-changed"] = "tally-changed"
    version: Version2 = 2
    name: str
    ship: Id | None = None
    person: Id | None = None
    change: Amount
    value: Amount
    maximum: Amount | None = None
    short_rest: bool | None = None  # a short rest refills it to `maximum` too
    hidden: bool = False  # this change is withheld from the players
    # The balance that the players know. It defaults to `value`, or with `hidden` to no tally.
    known_value: Amount | None = None
    item: bool | None = None  # the tally leaves the state at 0, unlike a counter
    cause: TallyCause | None = None  # None for the `tally` command
    counterparts: tuple[Id, ...] | None = None  # the other side of a transfer
    creditor: Id | None = None  # to whom the tally is owed, if it is a debt; `name` has their name
    session: int | None = None  # the earlier game session that this settles


class XpOffered(Event):
    """Beating `foes` brought the XP that awaits an award to `total`. An award resets it to 0."""

    type: Literal["xp-offered"] = "xp-offered"
    foes: tuple[Id, ...] = ()
    total: int
