"""`ActionCommand`: a click command that is generated from an action class's fields."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self

import click
lazy from click.shell_completion import CompletionItem

from decklog.actions import Action
from decklog.actions.base.input_validation import suggest_choice
from decklog.actions.base.parameters import Parameter, get_parameters
from decklog.cli.base_command import BaseCommand, TextFile
from decklog.cli.completion import get_completion_values, open_campaign
from decklog.cli.context import CliContext
from decklog.cli.rendering.replies import print_reply
from decklog.cli.terminal import print_warning
from decklog.cli.word_binding import ROLL_PREFIX_PATTERN, WordBinder
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
lazy from decklog.actions import PersonPaste
lazy from decklog.application.game_systems import find_parameter_overrides
lazy from decklog.parsers.file_types import MAX_FILE_BYTES, decode_file

PRECEDING_ENTRY_KEY = "decklog.preceding_entry"  # in `click.Context.meta`; set by `amend`
_METAVARS = {
    "file": "FILE",
    "dice": "R",
    "name": "NAME",
    "number": "N",
    "text": "TEXT",
    "choice": "CHOICE",
}
_PASTE_PROMPT = "Paste the text, then press Enter and Ctrl+D (on Windows, Ctrl+Z and Enter)."


class ActionCommand(BaseCommand):
    """Plays one action. Click only splits the arguments; the action class validates them.

    Every interface therefore reports the same errors. A trailing parameter is accepted both as an
    option and as a last positional argument, which click knows as `trailing_FIELD`. With
    `only_options`, every parameter is an optional option, as `amend ENTRY --title` needs.
    """

    def __init__(
        self, action_type: type[Action], *extra_options: click.Option, only_options: bool = False
    ) -> None:
        self.action_type = action_type
        parameters = get_parameters(action_type)
        if only_options:
            parameters = tuple(map(_convert_to_option, parameters))
        self._parameters = parameters
        trailing_parameters = (parameter for parameter in parameters if parameter.is_trailing)
        super().__init__(
            action_type.command_name.split()[-1],
            params=[
                *(_build_click_parameter(action_type, parameter) for parameter in parameters),
                *map(_build_trailing_argument, trailing_parameters),
                *extra_options,
            ],
            help=action_type.__doc__,
        )
        self.takes_free_text = any(parameter.is_free_text for parameter in parameters)

    def restrict_to_system(self, ctx: click.Context) -> Self:
        """Return a copy for help and completion, with only what the campaign's game system has.

        Parsing accepts every system's options, so that the rules can say why one is refused.
        """
        overrides = find_parameter_overrides(lambda: open_campaign(ctx))
        command = copy(self)
        command.help = overrides.descriptions.get(self.action_type.command_name, self.help)
        command._parameters = tuple(
            map(overrides.rename_choices, overrides.apply(self.action_type, self._parameters))
        )
        absent_names = {parameter.field_name for parameter in self._parameters}
        help_texts = {item.field_name: format_parameter_help(item) for item in command._parameters}
        absent_names -= help_texts.keys()
        command.params = [copy(item) for item in self.params if item.name not in absent_names]
        for option in command.params:
            if isinstance(option, click.Option) and option.name in help_texts:
                option.help = help_texts[option.name]
        return command

    def get_help(self, ctx: click.Context) -> str:
        return BaseCommand.get_help(self.restrict_to_system(ctx), ctx)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem[str]]:
        return BaseCommand.shell_complete(self.restrict_to_system(ctx), ctx, incomplete)

    def filter_suggestions(self, ctx: click.Context, options: Sequence[str]) -> list[str]:
        """Omit the options that the campaign's game system lacks."""
        parameters = self.restrict_to_system(ctx).params
        names = {name for item in parameters for name in (*item.opts, *item.secondary_opts)}
        return [option for option in options if option in names]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # In `--dice 4 6`, the second face would otherwise become part of the roll's label.
        for option, first, second in zip(args, args[1:], args[2:], strict=False):
            if option == "--dice" and (first + second).isdecimal() and not ctx.resilient_parsing:
                raise InvalidInputError(
                    f"Unexpected number '{second}' after the dice.",
                    t"Put commas between the faces, as in {cite_option('dice')} {first},{second}.",
                    parameters=("dice",),
                )
        return super().parse_args(ctx, args)

    def join_unquoted_words(self, ctx: click.Context, args: list[str]) -> list[str]:
        cli: CliContext = ctx.obj
        return WordBinder(
            self.action_type,
            self._parameters,
            args,
            lambda: cli.campaign.create_name_matcher(ctx.meta.get(PRECEDING_ENTRY_KEY)),
        ).join_values()

    def invoke(self, ctx: click.Context) -> None:
        cli: CliContext = ctx.obj
        action = self.build_action(ctx)
        reply = cli.campaign.play(action, expect=cli.expected_version, ask=cli.prompt_for_roll)
        print_reply(cli, reply)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [
            (
                parameter.usage_name if parameter.is_positional else parameter.option_name.upper(),
                format_parameter_help(parameter),
            )
            for parameter in self._parameters
            if parameter.is_positional or parameter.is_trailing
        ]
        if rows:
            with formatter.section("Arguments"):
                formatter.write_dl(rows)
        super().format_options(ctx, formatter)

    def build_action(self, ctx: click.Context) -> Action:
        arguments = self.collect_arguments(ctx)
        try:
            return self.action_type.model_validate(arguments)
        except InvalidInputError as error:
            # An action knows the choices of every game system. Suggest only the campaign's.
            for item in self.action_type.get_error_parameters(error):
                if item.choices and item.field_name in arguments:
                    overrides = find_parameter_overrides(lambda: open_campaign(ctx))
                    choices = overrides.rename_choices(item).choices
                    error.hint = suggest_choice(str(arguments[item.field_name]), choices)
            raise

    def collect_arguments(self, ctx: click.Context) -> dict[str, Any]:
        """Return the unvalidated arguments that were entered, keyed by field name."""
        arguments = {
            parameter.field_name: _convert_click_value(self.action_type, parameter, value)
            for parameter in self._parameters
            if (value := ctx.params[parameter.field_name]) not in (None, ())
        }
        self._shift_positional_arguments(arguments)
        self._add_trailing_arguments(ctx, arguments)
        return arguments

    def _shift_positional_arguments(self, arguments: dict[str, Any]) -> None:
        """For a usage like `[SHIP] NAME`, move a single argument from SHIP to NAME."""
        positional = (parameter for parameter in self._parameters if parameter.is_positional)
        for previous, current in pairwise(positional):
            is_missing = current.is_required and current.field_name not in arguments
            if is_missing and not previous.is_required and previous.field_name in arguments:
                arguments[current.field_name] = arguments.pop(previous.field_name)

    def _add_trailing_arguments(self, ctx: click.Context, arguments: dict[str, Any]) -> None:
        for parameter in self._parameters:
            if (value := ctx.params.get(f"trailing_{parameter.field_name}")) is None:
                continue
            if parameter.kind == "dice" and not ROLL_PREFIX_PATTERN.match(value):
                raise click.UsageError(f"Got unexpected extra argument ({value})", ctx)
            if parameter.field_name in arguments:
                raise InvalidInputError(
                    f"The {parameter.option_name} is given twice.",
                    t"Give '{value[:60]}' with its own option, or leave out {parameter.citation}.",
                    parameters=(parameter.field_name,),
                )
            arguments[parameter.field_name] = value


def format_parameter_help(parameter: Parameter) -> str:
    text = parameter.help
    if parameter.choices:
        text += f" One of: {', '.join(parameter.choices)}."
    if parameter.default and parameter.kind != "switch":
        text += f" Default: {parameter.default}."
    if parameter.is_required and not parameter.is_positional:
        text += " Required."
    if parameter.is_repeatable:
        text += " Can be repeated."
    return text


def _convert_to_option(parameter: Parameter) -> Parameter:
    return replace(
        parameter,
        is_required=False,
        is_positional=False,
        is_trailing=False,
        is_variadic=False,
        is_free_text=False,
    )


def _convert_click_value(action_type: type[Action], parameter: Parameter, value: Any) -> Any:
    if parameter.kind == "file":
        if value.isatty():
            print_warning(_PASTE_PROMPT)
        if not hasattr(value, "buffer"):  # an embedding program's stdin, such as a `StringIO`
            return value.read(MAX_FILE_BYTES)
        content = value.buffer.read(MAX_FILE_BYTES + 1)  # one byte more, to detect an excess
        file_name = str(getattr(value, "name", "<stdin>"))
        return decode_file(file_name, content, allow_portfolio=action_type is PersonPaste)
    return " ".join(value) if parameter.is_variadic else value


def _build_click_parameter(action_type: type[Action], parameter: Parameter) -> click.Parameter:
    def complete_value(ctx: click.Context, _: click.Parameter, prefix: str) -> list[str]:
        return get_completion_values(action_type, parameter, ctx, prefix)

    if parameter.is_positional:
        takes_many = parameter.is_variadic or parameter.is_repeatable
        metavar = f"{parameter.usage_name}..." if takes_many else parameter.usage_name
        return click.Argument(
            [parameter.field_name],
            required=False,
            nargs=-1 if takes_many else 1,
            metavar=metavar if parameter.is_required else f"[{metavar}]",
            type=TextFile() if parameter.kind == "file" else None,
            shell_complete=None if parameter.kind == "file" else complete_value,
        )
    if parameter.kind == "switch":
        flags = parameter.usage_name
        if parameter.negative_flag:
            flags += f"/--{parameter.negative_flag}"
        return click.Option(
            [flags, parameter.field_name], is_flag=True, default=None, help=parameter.help
        )
    return click.Option(
        [f"--{parameter.option_name}", parameter.field_name],
        type=TextFile() if parameter.kind == "file" else None,
        multiple=parameter.is_repeatable,
        metavar=_METAVARS[parameter.kind],
        help=format_parameter_help(parameter),
        shell_complete=None if parameter.kind == "file" else complete_value,
    )


def _build_trailing_argument(parameter: Parameter) -> click.Argument:
    metavar = f"[{parameter.option_name.upper()}]"
    return click.Argument([f"trailing_{parameter.field_name}"], required=False, metavar=metavar)
