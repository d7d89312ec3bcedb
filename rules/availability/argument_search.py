"""Searches for values of an action's remaining arguments with which it would be accepted."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from decklog import actions
from decklog.actions.base.action import Action, OverridableAction
from decklog.actions.base.parameters import (
    METADATA_FIELDS,
    Parameter,
    ParameterKind,
    get_parameters,
)
from decklog.errors.exceptions import NoChangeError, Refusal
from decklog.projections.state import State
from decklog.rules.availability.field_values import get_weapon_names
from decklog.rules.availability.ranking import rank_candidates
from decklog.rules.core.registry import HANDLERS
from decklog.rules.game_system.registry import get_system
from decklog.rules.simulator import Simulator

ActionArguments = dict[str, Any]  # by field name, with ids in place of names

# These are available even if they change nothing, because the new value has yet to be typed.
EDIT_ACTIONS = (
    actions.ShipSet,
    actions.PersonSet,
    actions.EngineSet,
    actions.ShipPart,
    actions.Setting,
    actions.Ruling,
)
_MAX_CANDIDATES = 30  # for one field; a fleet can have hundreds of names
# How many values are tried for the first optional field that an error names, and for the second.
_OPTIONAL_CANDIDATE_LIMITS = (_MAX_CANDIDATES, 1)
_EXAMPLE_VALUES: dict[ParameterKind, Sequence[object]] = {
    "switch": (True,),
    "number": (1, 0, 2),
    "dice": ("t9",),
}
_EXAMPLE_TEXTS = ("1d6",)  # valid as a name, as dice and as damage
_EXAMPLES_BY_FIELD = {
    "items": "1,000 gp",  # coins can always be owed, and this many can be split
    "when": "+1h",  # valid in every calendar, and without a clock
}


class ArgumentSet(NamedTuple):
    """Arguments that an action accepts."""

    arguments: ActionArguments
    needs_override: bool  # they are accepted only with `anyway`


def find_valid_arguments(
    simulator: Simulator, action_type: type[Action], arguments: ActionArguments
) -> ArgumentSet | None:
    """Return the highest-ranked valid completion of `arguments`, if possible without `anyway`."""
    state, handler = simulator.state, HANDLERS[action_type]
    if issubclass(action_type, OverridableAction):
        is_available = handler.is_available_with_override(state)
    else:
        is_available = handler.is_available(state)
    if not is_available:
        return None
    if any(
        parameter.kind == "file" or (parameter.is_required and parameter.library_reference)
        for parameter in get_parameters(action_type)
    ):
        return ArgumentSet(arguments, needs_override=False)  # the state alone cannot decide it
    fallback = None
    for result in _search_arguments(simulator, action_type, arguments, _OPTIONAL_CANDIDATE_LIMITS):
        if not result.needs_override:
            return result
        fallback = fallback or result
        if not handler.is_available(state):
            break  # every completion needs `anyway`
    return fallback


def get_candidate_values(
    state: State, action_type: type[Action], parameter: Parameter, arguments: ActionArguments
) -> Sequence[object]:
    """Return every value that can be selected for `parameter`, or examples if it is typed."""
    if parameter.entity_reference:
        ids = rank_candidates(state, action_type, parameter, arguments)
        return [make_example_value(parameter, id_) for id_ in ids]
    if action_type is actions.WeaponRemove and parameter.field_name == "weapon":
        return get_weapon_names(state, arguments.get("person"))
    if example := _EXAMPLES_BY_FIELD.get(parameter.field_name):
        return (example,)
    if parameter.kind == "number" and parameter.is_required:
        return (1,)
    choices = get_system(state).parameter_overrides.filter_choices(parameter)
    return choices or _EXAMPLE_VALUES.get(parameter.kind, _EXAMPLE_TEXTS)


def make_example_value(parameter: Parameter, selection: str) -> str:
    """Return a valid value for `selection`. A prefix, as in `gull:+2`, cannot stand alone."""
    return f"{selection}:1" if parameter.has_name_prefix else selection


def _search_arguments(
    simulator: Simulator,
    action_type: type[Action],
    arguments: ActionArguments,
    optional_limits: tuple[int, ...],
) -> Iterator[ArgumentSet]:
    """Yield the valid completions of `arguments`, depth first.

    Required fields are filled first. Each error then adds one optional field, and uses up one of
    `optional_limits`.
    """
    limit, parameters = _MAX_CANDIDATES, []
    if missing_parameter := _find_missing_parameter(action_type, arguments):
        parameters = [missing_parameter]
    else:
        try:
            yield ArgumentSet(arguments, simulator.needs_ruling(action_type, arguments))
        except Refusal as refusal:
            if isinstance(refusal, NoChangeError) and issubclass(action_type, EDIT_ACTIONS):
                yield ArgumentSet(arguments, needs_override=False)
            elif optional_limits:
                parameters = _get_candidate_parameters(action_type, refusal)
                limit, optional_limits = optional_limits[0], optional_limits[1:]
    for parameter in parameters:
        if parameter.field_name in arguments or parameter.field_name in METADATA_FIELDS:
            continue
        values = get_candidate_values(simulator.state, action_type, parameter, arguments)
        for value in islice(values, limit):
            extended = arguments | {parameter.field_name: value}
            yield from _search_arguments(simulator, action_type, extended, optional_limits)


def _find_missing_parameter(
    action_type: type[Action], arguments: ActionArguments
) -> Parameter | None:
    for parameter in get_parameters(action_type):
        if parameter.is_required and parameter.field_name not in arguments:
            return parameter
    return None


def _get_candidate_parameters(action_type: type[Action], refusal: Refusal) -> list[Parameter]:
    """Return the parameters of `refusal`, then selectable positionals like `release`'s ship."""
    positionals = (
        parameter
        for parameter in get_parameters(action_type)
        if parameter.is_positional and (parameter.entity_reference or parameter.choices)
    )
    return list(dict.fromkeys((*action_type.get_error_parameters(refusal), *positionals)))
