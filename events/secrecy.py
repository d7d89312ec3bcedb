"""Events that change what the players know, and nothing else."""

from typing import Literal

from decklog.events.base import Event
from decklog.events.types import Id


class Met(Event):
    """The players met these ships and people. A ship is met without those aboard her."""

    type: Literal["met"] = "met"
    members: tuple[Id, ...]


class Concealed(Event):
    """These ships and people were hidden, because a secret entry would have introduced them."""

    type: Literal["concealed"] = "concealed"
    members: tuple[Id, ...]


class NameDeclassified(Event):
    """The name of a tally, condition, modifier, complication, weapon or engine became public."""

    type: Literal["name-declassified"] = "name-declassified"
    name: str
