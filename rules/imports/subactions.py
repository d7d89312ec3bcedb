"""Running one action as part of another, within the same entry."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from decklog.actions import Action
from decklog.errors.exceptions import InvalidInputError, NoChangeError, Refusal
from decklog.errors.message import CommandReference, render_message
from decklog.events import PersonAdded, ShipAdded
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_resolution import resolve_action_names
from decklog.rules.core.recorded_choices import get_hidden_stems
from decklog.rules.core.registry import HANDLERS
from decklog.rules.game_system.registry import get_system

MAX_IMPORTED_ENTITIES = 500  # people or ships, from one paste or roster

_HIDING_FIELDS = {"hidden", "secret"}


@contextmanager
def enter_subaction[ActionT: Action](
    context: DecisionContext, action: ActionT
) -> Iterator[ActionT]:
    """Resolve the names in `action`, and make it `context.action` for the duration of the block.

    Handlers read secrecy from `context.action`, so each subaction has its own.
    """
    system = get_system(context.state)
    system.parameter_overrides.validate_action(action, system.title)
    outer_action = context.action
    context.action = resolved_action = resolve_action_names(action, context.state)
    try:
        yield resolved_action
    finally:
        context.action = outer_action


def run_subaction(
    context: DecisionContext, action_type: type[Action], fields: dict[str, Any]
) -> None:
    """Validate and handle an `action_type` with `fields`. It is no error if it changes nothing."""
    handler = HANDLERS[action_type]
    with (
        clear_error_parameters(),
        enter_subaction(context, action_type.model_validate(fields)) as action,
        suppress(NoChangeError),
    ):
        handler.check_preconditions(context.state)
        handler.handle(context, action)


@contextmanager
def clear_error_parameters() -> Iterator[None]:
    """Clear the `parameters` of a subaction's error.

    An interface would otherwise apply them to the outer action's fields of the same names.
    """
    try:
        yield
    except Refusal as error:
        error.parameters = ()
        raise


@contextmanager
def locate_errors(location: str, value_key: str | None = None) -> Iterator[None]:
    """Prefix an error with its `location` in a file, and render its options as the file's keys.

    `value_key` is the key, like `disabled`, whose value is a subaction's positional argument.
    The error loses its `parameters`, which are fields of a subaction.
    """
    try:
        yield
    except Refusal as error:
        render_as_key = partial(_render_as_key, value_key=value_key)
        problem = render_message(error.problem, render_as_key)
        if not problem.startswith(f"{location} "):
            problem = f"{location}: {problem}"
        error.problem, error.parameters = problem, ()
        error.hint = render_message(error.hint, render_as_key).strip() or "Correct that value."
        raise


def _render_as_key(reference: CommandReference, value_key: str | None) -> str:
    """Render an option as a key, and omit advice on command syntax. A command is unchanged."""
    if reference.command:
        return reference.text
    if not reference.options:
        return ""
    if reference.text.isupper():
        return value_key or reference.options[0]
    return reference.text.removeprefix("--")


def check_import_size(context: DecisionContext, pending_count: int = 0) -> None:
    """Raise if the people and ships added so far, and `pending_count` more, are too many."""
    added_count = sum(type(event) in (PersonAdded, ShipAdded) for event in context.events)
    if added_count + pending_count > MAX_IMPORTED_ENTITIES:
        raise InvalidInputError(
            f"A paste or a roster adds at most {MAX_IMPORTED_ENTITIES} people or ships.",
            "Split it.",
        )


def get_retained_hidden_stems(context: DecisionContext) -> set[str]:
    """Return the name stems that an amended file hid, and that its replacement hides by default.

    There are none if an option of the amended action hid everything.
    """
    recorded = context.recorded
    hid_all = recorded and recorded.action and recorded.action["with"].keys() & _HIDING_FIELDS
    return set() if hid_all else get_hidden_stems(recorded)
