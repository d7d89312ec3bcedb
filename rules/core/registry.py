"""The registry that maps each action type to its handler and preconditions."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from decklog.actions import ACTIONS, Action
from decklog.errors.exceptions import PhaseError, Refusal
from decklog.events.serialization.entry import Decision
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.handler_modules import HANDLER_MODULES

# Raises a `Refusal`. It reads only the state, so it both rejects an action and disables its button.
Precondition = Callable[[State], None]
# Truthy if some arguments could succeed. It only disables the button: the error is left to the
# handler, which has the arguments and can be more specific.
AvailabilityPredicate = Callable[[State], object]

type _HandlerFunction[ActionT] = Callable[[DecisionContext, ActionT], None]
# Takes the state before the action, the action as it was requested, and its decision.
type _NoticeFunction[ActionT] = Callable[[State, ActionT, Decision], Iterable[str]]


@dataclass(frozen=True)
class Handler:
    handle: _HandlerFunction[Any]
    preconditions: tuple[Precondition, ...]
    available_if: AvailabilityPredicate | None
    prepare: _HandlerFunction[Any] | None  # runs before names are resolved, so it can add one
    accepts_name_list: bool  # `handle` runs once for each item of a `name` like `Bram,Quentin`
    list_notices: _NoticeFunction[Any] | None  # reminders for the reply

    def check_preconditions(self, state: State) -> None:
        for precondition in self.preconditions:
            precondition(state)

    def is_available(self, state: State) -> bool:
        """Return whether the preconditions and `available_if` hold in `state`."""
        try:
            self.check_preconditions(state)
        except Refusal:
            return False
        return self.available_if is None or bool(self.available_if(state))

    def is_available_with_override(self, state: State) -> bool:
        """Return whether each precondition holds, or fails with an error `anyway` overrides."""
        try:
            for precondition in self.preconditions:
                with suppress(PhaseError):
                    precondition(state)
        except Refusal:
            return False
        return True


class _HandlerRegistry(dict[type[Action], Handler]):
    """Imports a handler on its first look-up. To iterate, call `load_all_handlers`."""

    def __missing__(self, action_type: type[Action]) -> Handler:
        for module_name in HANDLER_MODULES.get(action_type.__module__.rpartition(".")[2], ()):
            import_module(f"decklog.rules.{module_name}")
            if action_type in self:
                return self[action_type]
        raise KeyError(f"No module in HANDLER_MODULES handles {action_type.__name__}.")


HANDLERS = _HandlerRegistry()


@cache
def load_all_handlers() -> Mapping[type[Action], Handler]:
    """Import every action and its handler."""
    return {action_type: HANDLERS[action_type] for action_type in ACTIONS.values()}


def register_handler[ActionT: Action](
    action_type: type[ActionT],
    *preconditions: Precondition,
    available_if: AvailabilityPredicate | None = None,
    prepare: _HandlerFunction[ActionT] | None = None,
    accepts_name_list: bool = False,
    list_notices: _NoticeFunction[ActionT] | None = None,
) -> Callable[[_HandlerFunction[ActionT]], _HandlerFunction[ActionT]]:
    """Return a decorator that registers a function as the handler of `action_type`.

    The other parameters are the fields of `Handler`.
    """

    def register(handle: _HandlerFunction[ActionT]) -> _HandlerFunction[ActionT]:
        HANDLERS[action_type] = Handler(
            handle, preconditions, available_if, prepare, accepts_name_list, list_notices
        )
        return handle

    return register
