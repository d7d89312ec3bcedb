"""Renders references to commands and options as the labels of the pages' buttons and fields."""

import re
from functools import partial

from decklog.actions.base.action import ACTIONS, Action
from decklog.actions.base.parameters import find_parameter_by_option
from decklog.errors.message import CommandReference, get_references, render_message
from decklog.text.formatting import capitalize_first, join_words
from decklog.web.forms.labels import get_action_label, get_field_label

# Where the pages offer the commands that are not actions.
_COMMAND_LOCATIONS = {
    "status": "the Table tab",
    "log": "the Log tab",
    "history": "the History tab",
    "session list": "the History tab",
    "rulebook export": "the rulebook on the Share tab",
    "ship export": "the fleet on the Share tab",
    "campaign use": "“Open”",
    "decklog restore": "“Import” on the Campaigns tab",
    "undo": "“Undo”",
    "redo": "“Redo”",
    "amend": "“Amend”",
    "strike": "“Strike”",
    "declassify": "“Reveal”",
}
_HELP_MARKUP = re.compile(r"`(?P<command>[^`]+)`|--[a-z][a-z-]*")
_HELP_OPTION = re.compile(r"--([a-z-]+)")


def format_page_message(message: str, command_name: str = "") -> str:
    """Return `message` for a page. Its bare options are those of the action `command_name`."""
    text = render_message(message, partial(_format_reference, command_name=command_name)).strip()
    references = get_references(message)
    if references and references[0].command and message.startswith(references[0].text):
        return capitalize_first(text)
    return text


def format_help_text(help_text: str, command_name: str) -> str:
    """Return the help text of an action or a field, with its `commands` and --options as labels."""

    def format_markup(match: re.Match[str]) -> str:
        options = tuple(_HELP_OPTION.findall(match[0]))
        reference = CommandReference(match[0], match["command"] or "", options)
        return _format_reference(reference, command_name)

    return _HELP_MARKUP.sub(format_markup, help_text)


def _format_reference(reference: CommandReference, command_name: str) -> str:
    if not reference.command:
        return _format_options(reference, command_name) if reference.options else ""
    # The command may be followed by arguments, as in `heal party full`.
    known_names = (*ACTIONS, *_COMMAND_LOCATIONS)
    prefixes = (name for name in known_names if f"{reference.command} ".startswith(f"{name} "))
    cited_name = max(prefixes, key=len, default=None)
    if cited_name is None:
        return f"“{reference.text.strip('`')}”"  # a command that only the terminal has
    label = _COMMAND_LOCATIONS.get(cited_name) or f"“{get_action_label(cited_name)}”"
    return f"{label} with {_format_options(reference, cited_name)}" if reference.options else label


def _format_options(reference: CommandReference, command_name: str) -> str:
    action_type = ACTIONS.get(command_name, Action)
    return join_words(f"“{_get_option_label(action_type, option)}”" for option in reference.options)


def _get_option_label(action_type: type[Action], option: str) -> str:
    if not (parameter := find_parameter_by_option(action_type, option)):
        return get_field_label(option.replace("-", "_"))
    label = parameter.label or get_field_label(parameter.field_name)
    return f"{label}: no" if option == parameter.negative_flag else label
