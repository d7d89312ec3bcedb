"""Base classes and parameter types for commands, with more lenient parsing than click's."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click

from decklog.cli.context import CliContext
from decklog.errors.exceptions import InvalidInputError
from decklog.files.paths import expand_user_path
from decklog.text.formatting import join_words
lazy from decklog.cli.option_synonyms import expand_option
lazy from decklog.parsers.tokenizer import Token, join_free_text

_NEGATIVE_NUMBER = re.compile(r"-[0-9]")
_OPTION = re.compile(r"--?[a-zA-Z][^\s=]*(=.*)?", re.DOTALL)
_TYPOGRAPHIC_DASHES = re.compile(r"^(?:[–—−][-–]?|-–)(?=[a-zA-Z])")
# Prefixed to an argument that click must not parse as an option. `sys.argv` cannot contain NUL.
_ESCAPE_PREFIX = "\0"


def _enable_json(ctx: click.Context, _: click.Parameter, is_enabled: bool) -> None:
    if is_enabled and (cli := ctx.find_object(CliContext)):
        cli.use_json = True


json_option = partial(
    click.option, "--json", is_flag=True, is_eager=True, expose_value=False, callback=_enable_json
)


class JsonHelpCommand(click.Command):
    """A command that prints its help as one line of JSON under `--json`."""

    def get_help(self, ctx: click.Context) -> str:
        text, cli = super().get_help(ctx), ctx.find_object(CliContext)
        return json.dumps({"help": text}) if cli and cli.use_json else text


class BaseCommand(JsonHelpCommand):
    """Accepts `-2` as a number, `–speed` as `--speed`, and `--json` after the command's name."""

    takes_free_text = False  # the positional arguments form one text, which is kept verbatim

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        json_option(hidden=True)(self)
        self._options = {
            name: option
            for option in self.params
            if isinstance(option, click.Option)
            for name in (*option.opts, *option.secondary_opts)
        }

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = [self._normalize_dashes(argument) for argument in args]
        if not (ctx.resilient_parsing or ctx.ignore_unknown_options):
            args = self._replace_synonyms(args)
            args = self.join_unquoted_words(ctx, args)
        if self.takes_free_text and not ctx.resilient_parsing:
            args = self._merge_free_text(ctx, args)
        if not (ctx.resilient_parsing or ctx.ignore_unknown_options):
            self._check_options_not_repeated(args)
        # Keyed by escaped form: prefixing turns a `Token` into a `str`, which has no source text.
        originals = {}
        for index, argument in enumerate(args):
            # `amend` forwards `--` to the command in its arguments.
            is_forwarded = argument == "--" and ctx.ignore_unknown_options
            is_literal = is_forwarded or _NEGATIVE_NUMBER.match(argument)
            if is_literal and not self._is_option_value(args, index):
                args[index] = _ESCAPE_PREFIX + argument
                originals[args[index]] = argument
        try:
            remaining_args = super().parse_args(ctx, args)
        except click.UsageError as error:
            message = error.format_message()
            if isinstance(error, click.NoSuchOption):
                _reject_global_option(ctx, error.option_name)
                options = self.filter_suggestions(ctx, error.possibilities or [])
                message = click.NoSuchOption(error.option_name, None, options).format_message()
            message = message.replace(_ESCAPE_PREFIX, "").replace("\\x00", "")
            raise click.UsageError(message, ctx) from None
        ctx.params = {name: _unescape_value(value, originals) for name, value in ctx.params.items()}
        return remaining_args

    def filter_suggestions(self, ctx: click.Context, options: Sequence[str]) -> list[str]:
        """Return those of `options` that an error may suggest for a misspelt one."""
        return list(options)

    def join_unquoted_words(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Return `args` with the words of each text option's value as one item.

        The words are joined only if no positional argument could take them.
        """
        counts = [item.nargs for item in self.params if isinstance(item, click.Argument)]
        open_count = len(args) if -1 in counts else len(counts)
        joined_args: list[str] = []
        for index, argument in enumerate(args):
            is_word = not (argument.startswith("-") or self._is_option_value(args, index))
            option = self._options.get(joined_args[-2].lower()) if len(joined_args) > 1 else None
            if is_word and open_count <= 0 and option and option.type is click.STRING:
                joined_args[-1] += f" {argument}"
            else:
                joined_args.append(argument)
                open_count -= is_word
        return joined_args

    def _check_options_not_repeated(self, args: list[str]) -> None:
        """Reject two different values for one option, of which click would use the last."""
        first_usages: dict[click.Option, str] = {}
        for index, argument in enumerate(args):
            if argument == "--":
                break
            name, _, value = argument.partition("=")
            option = self._options.get(name := name.lower())
            if option is None or option.multiple or self._is_option_value(args, index):
                continue
            if not value and not option.is_flag and index + 1 < len(args):
                value = args[index + 1]
            usage = f"{name} {value[:60]}".strip()
            if (first_usage := first_usages.setdefault(option, usage)) != usage:
                raise InvalidInputError(f"{first_usage} conflicts with {usage}.", "Give one.")

    def _normalize_dashes(self, argument: str) -> str:
        """Undo the autocorrection of `--` to a typographic dash, if that gives a known option."""
        normalized = _TYPOGRAPHIC_DASHES.sub("--", argument)
        return normalized if normalized != argument and self._is_option(normalized) else argument

    def _replace_synonyms(self, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        words: list[str] = []
        for index, argument in enumerate(args[:end]):
            is_known = self._is_option(argument) or self._is_option_value(args, index)
            if is_known or not argument.startswith("--"):
                words.append(argument)
            else:
                words += expand_option(argument, self._options)
        return [*words, *args[end:]]

    def _is_option(self, argument: str) -> bool:
        return argument.lower().partition("=")[0] in self._options

    def _is_option_value(self, args: list[str], index: int) -> bool:
        option = self._options.get(args[index - 1].lower()) if index else None
        return option is not None and not option.is_flag

    def _merge_free_text(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Return `args` with everything but the options joined into a single argument."""
        option_args: list[str] = []
        text_args: list[str] = []
        option_after_text = None  # the name of an option that takes a value and follows the text
        for index, argument in enumerate(args):
            if self._is_option_value(args, index):
                option_args.append(argument)
            elif argument == "--" and not text_args and not isinstance(argument, Token):
                return [*option_args, *args[index:]]  # in `sys.argv`, `--` ends the options
            elif _OPTION.fullmatch(argument):
                if text_args and not self._is_option(argument):
                    _reject_global_option(ctx, argument)
                    raise self._build_unknown_option_error(argument)
                option_args.append(argument)
                if text_args and ("=" in argument or self._is_option_value(args, index + 1)):
                    option_after_text = argument.partition("=")[0]
            elif option_after_text:
                raise InvalidInputError(
                    f"It is unclear whether '{argument[:60]}' belongs to {option_after_text}.",
                    "Put quotes round a value with spaces, and options after the text.",
                )
            else:
                text_args.append(argument)
        if not text_args:
            return option_args
        # The text goes first, or an option that lacks its value would consume it.
        return [_ESCAPE_PREFIX + join_free_text(text_args), *option_args]

    def _build_unknown_option_error(self, argument: str) -> InvalidInputError:
        names = (name for name, option in self._options.items() if not option.hidden)
        choices = join_words(names, "or")
        return InvalidInputError(
            f"There is no option {argument[:60]} here.",
            f"Use {choices}. If it is part of the text, put quotes round the whole.",
        )


def _reject_global_option(ctx: click.Context, name: str) -> None:
    """Raise if `name` is an option of the root command, which must precede the subcommand."""
    if any(name in parameter.opts for parameter in ctx.find_root().command.params):
        hint = f"Write `decklog {name} ... {ctx.command_path.removeprefix('decklog ')}`."
        raise InvalidInputError(f"{name} goes before the command.", hint)


def _unescape_value(value: Any, originals: dict[str, str]) -> Any:
    if isinstance(value, tuple):
        return tuple(_unescape_value(item, originals) for item in value)
    if isinstance(value, str) and value.startswith(_ESCAPE_PREFIX):
        return originals.get(value, value.removeprefix(_ESCAPE_PREFIX))
    return value


def define_command(callback: Callable[..., None]) -> BaseCommand:
    """Decorate `callback` as a `BaseCommand`. Its docstring becomes the `--help` text."""
    # A `click.command` decorator cannot be reused: it would keep the first callback's help.
    return click.command(cls=BaseCommand)(callback)


class TextFile(click.File):
    """A UTF-8 file to read, or `-`. It expands `~`, which decklog's own shell does not."""

    def __init__(self) -> None:
        super().__init__(encoding="utf-8-sig", errors="surrogateescape")

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and value.startswith("~"):
            value = expand_user_path(value)
        return super().convert(value, param, ctx)


class _SessionNumber(click.ParamType[int | str]):
    name = "N|last"

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | str:
        if value.lower() == "last":
            return "last"
        try:
            return int(value)
        except ValueError:
            self.fail(f"'{value[:60]}' is neither a number nor `last`.", param, ctx)


session_option = partial(click.option, "--session", type=_SessionNumber(), metavar="N|last")
