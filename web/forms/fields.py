"""The view model of one form field."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from decklog.actions.base.parameters import Parameter


class SelectOption(NamedTuple):
    value: str
    text: str
    heading: str = ""  # empty for the main list


class PrefixedInput(NamedTuple):
    """A text input for one ship or person. Its submitted value is like `@s2:+2 bless`."""

    owner: SelectOption
    text: str


@dataclass
class FormField:
    parameter: Parameter
    label: str
    values: list[str]
    options: list[SelectOption] = field(default_factory=list)  # of a select or a checkbox list
    groups: list[SelectOption] = field(default_factory=list)  # each checks several checkboxes
    prefixed_inputs: list[PrefixedInput] = field(default_factory=list)
    suggestions: Sequence[str] = ()
    placeholder: str = ""
    is_tristate: bool = False  # a switch that can be true, false or unset


def to_form_values(value: object) -> list[str]:
    """Convert an argument to the strings that a form submits for it."""
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    if value is None:
        return []
    return [str(value).lower() if isinstance(value, bool) else str(value)]
