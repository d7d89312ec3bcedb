"""Normalizes raw argument values, and converts pydantic's errors to decklog's."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from pydantic_core import ErrorDetails

from decklog.actions.base.field_types import MAX_QUOTED_LENGTH
from decklog.actions.base.parameters import Parameter
from decklog.actions.base.save_bonuses import ABILITY_NAMES
from decklog.errors.exceptions import InvalidInputError, Refusal
from decklog.errors.message import (
    CommandReference,
    cite_command,
    join_messages,
    mark_terminal_only,
)
from decklog.text.normalization import normalize_signs

_COMMA_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
# `2.000` is two thousand in German.
_DOTTED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+")
_CHOICE_SYNONYMS = {
    "hull": "structure",
    "sail": "sails",
    "rigging": "sails",
    "mast": "sails",
    "masts": "sails",
    "oar": "oars",
    "helm": "tiller",
    "rudder": "tiller",
    "wheel": "tiller",
    "fortitude": "fort",
    "reflex": "ref",
    **{name.lower(): ability for ability, name in ABILITY_NAMES.items()},
    "gun": "firearm",
}
# By pydantic's error type. The placeholders are keys of the error's context.
_EXPECTED_VALUES = {
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "string_type": "text in quotes",
    "tuple_type": "a list in [brackets]",
    "literal_error": "{expected}",
    "float_parsing": "a number",
    "finite_number": "a number",
    "greater_than": "more than {gt:,.0f}",
    "greater_than_equal": "at least {ge:,.0f}",
    "less_than_equal": "at most {le:,.0f}",
    "string_too_short": "some text",
    "string_too_long": "at most {max_length:,} characters long",
    "date_from_datetime_parsing": "a date written like 2027-03-14",
    "date_from_datetime_inexact": "a date written like 2027-03-14",
}


def normalize_argument(parameter: Parameter | None, value: object) -> object:
    """Return a string `value` in the form that `parameter` validates. Others are unchanged."""
    if parameter is None or not isinstance(value, str):
        return value
    if parameter.is_repeatable:
        return (value,)
    if parameter.kind == "number":
        return normalize_number(
            parameter.citation,
            value,
            parameters=(parameter.field_name,),
            allows_fraction=parameter.allows_fraction,
        )
    if parameter.kind == "choice":
        choice = to_slug(value)
        return choice if choice in parameter.choices else _CHOICE_SYNONYMS.get(choice, choice)
    return value


def check_is_absolute(parameter: Parameter, value: object) -> None:
    """Reject a `value` with a plus sign: `parameter` replaces a number, and does not add to it."""
    if isinstance(value, str) and (text := normalize_signs(value).strip()).startswith("+"):
        excerpt = text[:MAX_QUOTED_LENGTH]
        raise InvalidInputError(
            t"{parameter.citation} sets the value, and '{excerpt}' reads as an increase.",
            "Give the new value itself, without a sign.",
            parameters=(parameter.field_name,),
        )


def normalize_number(
    label: str | CommandReference,
    raw_value: str,
    *,
    parameters: tuple[str, ...] = (),
    allows_fraction: bool = False,
) -> str:
    """Return `raw_value` without thousands separators. An error calls the value `label`."""
    text = normalize_signs(raw_value).strip()
    if _DOTTED_THOUSANDS.fullmatch(text):
        readings = [text.replace(".", "")]
        if allows_fraction and text.count(".") == 1:
            shortest = text.rstrip("0").removesuffix(".")
            readings.append(f"{text}0" if shortest == text else shortest)
        raise InvalidInputError(
            t"{label} '{text[:MAX_QUOTED_LENGTH]}' is ambiguous.",
            f"Write {' or '.join(readings)}.",
            parameters=parameters,
        )
    return text.replace(",", "") if _COMMA_THOUSANDS.fullmatch(text) else text


def to_slug(text: str) -> str:
    """Convert `Ship's Boat` to `ships-boat`."""
    return "-".join(normalize_signs(text).casefold().replace("'", "").replace("’", "").split())


def suggest_choice(value: str, choices: Collection[str]) -> str:
    """Return a hint with the closest of `choices` to `value`, or with all if none is close."""
    close_matches = get_close_matches(value, choices, 1)
    return f"Did you mean {close_matches[0]}?" if close_matches else f"Use {', '.join(choices)}."


def format_help_hint(command_name: str) -> str:
    return mark_terminal_only(f"See `decklog {command_name} --help`.")


def convert_validation_error(
    command_name: str, parameters: Mapping[str, Parameter], details: ErrorDetails
) -> InvalidInputError:
    """Convert pydantic's error `details` for an action. `parameters` is keyed by field name."""
    command, help_hint = cite_command(command_name), format_help_hint(command_name)
    field_name = str(details["loc"][0]) if details["loc"] else ""
    if field_name not in parameters:
        return InvalidInputError(t"{command} takes no '{field_name}'.", help_hint)
    parameter = parameters[field_name]
    if details["type"] == "missing":
        return InvalidInputError(
            t"{command} needs {parameter.citation}.",
            join_messages((mark_terminal_only(parameter.help), help_hint)),
            parameters=(field_name,),
        )
    if parameter.choices:
        value = str(details["input"])[:MAX_QUOTED_LENGTH]
        return InvalidInputError(
            t"'{value}' is not a choice for {parameter.citation}.",
            suggest_choice(value, parameter.choices),
            parameters=(field_name,),
        )
    return convert_value_error(parameter.citation, details, help_hint, parameters=(field_name,))


def convert_value_error(
    label: str | CommandReference,
    details: ErrorDetails,
    hint: str,
    *,
    parameters: tuple[str, ...] = (),
) -> InvalidInputError:
    """Convert pydantic's error `details` for the value called `label`.

    The error of a custom validator keeps its own problem, hint and parameters.
    """
    context, value = details.get("ctx", {}), str(details["input"])[:MAX_QUOTED_LENGTH]
    if isinstance(cause := context.get("error"), Refusal):
        return InvalidInputError(cause.problem, cause.hint, parameters=cause.parameters)
    if details["type"] == "string_unicode":
        problem, hint = t"{label} is not UTF-8 text.", "Save it, or type it, as UTF-8."
    elif expected := _EXPECTED_VALUES.get(details["type"]):
        problem = t"{label} must be {expected.format(**context)}, not '{value}'."
    else:
        problem = t"{label} cannot be '{value}'."
    return InvalidInputError(problem, hint, parameters=parameters)
