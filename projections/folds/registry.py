"""The registry of folds, keyed by event class."""

from collections.abc import Callable
from typing import Any

from decklog.events import Event
from decklog.projections.state import State

# An event type that has no fold leaves the state unchanged.
FOLDS: dict[type[Event], Callable[[State, Any], None]] = {}


def register_fold[Fold: Callable[[State, Any], None]](
    *event_types: type[Event],
) -> Callable[[Fold], Fold]:
    """Return a decorator that registers a function as the fold of `event_types`."""

    def register(fold: Fold) -> Fold:
        FOLDS.update(dict.fromkeys(event_types, fold))
        return fold

    return register
