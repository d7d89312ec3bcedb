"""Events that undo, redo or amend an earlier entry."""

from typing import Literal

from decklog.events.base import Event


class Undone(Event):
    """An entry was taken back."""

    type: Literal["undone"] = "undone"
    entry: int


class Redone(Event):
    """An entry that was taken back is in force again."""

    type: Literal["redone"] = "redone"
    entry: int


class Amended(Event):
    """An earlier entry was corrected, or struck out."""

    type: Literal["amended"] = "amended"
    entry: int
    struck: bool = False
