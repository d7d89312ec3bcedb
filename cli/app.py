"""The root `decklog` command: command lookup, error reporting and exit statuses."""

import errno
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from importlib import import_module

import click

from decklog.actions.base.action import ACTIONS
from decklog.actions.base.input_validation import to_slug
from decklog.cli.action_commands import ActionCommand
from decklog.cli.base_command import JsonHelpCommand, json_option
from decklog.cli.command_aliases import expand_alias
from decklog.cli.context import CliContext
from decklog.cli.phrases.retry import run_with_rephrasing
from decklog.cli.registry import (
    COMMAND_PATHS,
    DEFAULT_SUBCOMMANDS,
    GROUP_HELP,
    HELP_EXAMPLES,
    group_commands_by_section,
)
from decklog.cli.terminal import configure_streams, print_warning
from decklog.errors.exceptions import InvalidInputError, NotFoundError, Refusal
from decklog.errors.message import cite_command, cite_option
from decklog.text.formatting import join_words
lazy from decklog.cli.command_hints import find_command_hint, find_group_hint

EXIT_FAILURE = 1
EXIT_INTERRUPTED = 130  # 128 + SIGINT
EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE
_MIN_TYPO_SIMILARITY = 0.75
_COMMAND_ARGS_KEY = "decklog.command_args"  # in `click.Context.meta`
LIST_ALL_COMMANDS_KEY = "decklog.list_all_commands"  # in `click.Context.meta`; set by `help all`


def list_command_names() -> list[str]:
    """Return the full name of every command, such as `ship add`."""
    return list(dict.fromkeys((*ACTIONS, *COMMAND_PATHS)))


@cache
def load_command(name: str) -> click.Command | None:
    """Import or build the command or group with the full name `name`, and no other."""
    if name in COMMAND_PATHS:
        module_name, _, attribute = COMMAND_PATHS[name].rpartition(".")
        command: click.Command = getattr(import_module(f"decklog.cli.{module_name}"), attribute)
        return command
    if name in GROUP_HELP:
        return LazyCommandGroup(name, help=GROUP_HELP[name])
    return ActionCommand(ACTIONS[name]) if name in ACTIONS else None


class LazyCommandGroup(JsonHelpCommand, click.Group):
    """The commands whose full names start with `prefix`, each loaded on first use."""

    @property
    def prefix(self) -> str:
        """The group's name and a space. It is empty for the root group."""
        return f"{self.name} " if self.name in GROUP_HELP else ""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (name for name in list_command_names() if name.startswith(self.prefix))
        return list(dict.fromkeys(name.removeprefix(self.prefix).split()[0] for name in names))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(self.prefix + cmd_name.lower())

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if self.prefix and not args and not ctx.resilient_parsing:
            hint = self._format_suggestions(self.list_commands(ctx))
            raise InvalidInputError(f"`{self.name}` needs a subcommand.", hint)
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # A hyphen may be typed as a space: `give up`, `complication foul wind`.
        for word_count in (2, 1):
            name = "-".join(map(to_slug, args[:word_count]))
            if expanded_args := expand_alias(self.prefix + name, args[word_count:]):
                return self.resolve_command(ctx, expanded_args)
            if command := self.get_command(ctx, name):
                return name, command, args[word_count:]
        hint = find_command_hint(self.prefix + name)
        default_name = None if hint else DEFAULT_SUBCOMMANDS.get(self.name or "")
        # After `add`, a typo fails as an unknown name. Free text would record it.
        if default_name == "add" or (
            default_name and not self._find_misspelled_commands(ctx, name)
        ):
            return default_name, self.get_command(ctx, default_name), args
        if ctx.resilient_parsing:
            return name, None, args[1:]
        raise NotFoundError(
            f"There is no command `{self.prefix}{args[0][:60]}`.",
            hint or self._suggest_commands(ctx, name),
        )

    def _find_misspelled_commands(self, ctx: click.Context, name: str) -> list[str]:
        return get_close_matches(name, self.list_commands(ctx), cutoff=_MIN_TYPO_SIMILARITY)

    def _suggest_commands(self, ctx: click.Context, name: str) -> str:
        if (hint := find_group_hint(self.name)) and not self._find_misspelled_commands(ctx, name):
            return hint
        names = self.list_commands(ctx)
        suggestions = get_close_matches(name, names, n=3)
        if suggestions or self.prefix:
            return self._format_suggestions(suggestions or names)
        return "See `decklog help all`."

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.prefix:
            self._write_section(ctx, formatter, "Commands", self.list_commands(ctx))
        elif ctx.meta.get(LIST_ALL_COMMANDS_KEY):
            for title, names in group_commands_by_section().items():
                self._write_section(ctx, formatter, title, names)
        else:
            for title, examples in HELP_EXAMPLES.items():
                with formatter.section(title):
                    formatter.write_dl(list(examples.items()))
            formatter.write_paragraph()
            formatter.write_text("`help all` lists every command, and `help fire` explains one.")

    def _write_section(
        self, ctx: click.Context, formatter: click.HelpFormatter, title: str, names: list[str]
    ) -> None:
        help_width = (formatter.width or 80) - 20
        rows = []
        for name in names:
            if isinstance(command := self.get_command(ctx, name), ActionCommand):
                command = command.restrict_to_system(ctx)
            if command:
                rows.append((name, command.get_short_help_str(help_width)))
        with formatter.section(title):
            formatter.write_dl(rows)

    def _format_suggestions(self, names: list[str]) -> str:
        commands = join_words((f"`{self.prefix}{name}`" for name in names), "or")
        return f"Did you mean {commands}?"


class _RootGroup(LazyCommandGroup):
    """The root group, which retries a refused command as a phrase."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # `Group.parse_args` keeps the command's name in a private attribute.
        _, ctx.meta[_COMMAND_ARGS_KEY], _ = self.make_parser(ctx).parse_args(list(args))
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        def run(args: list[str]) -> None:
            name, command, args = self.resolve_command(ctx, args)
            assert command is not None  # None only during completion
            with command.make_context(name, args, parent=ctx) as command_ctx:
                command.invoke(command_ctx)

        if not (args := ctx.meta[_COMMAND_ARGS_KEY]):
            ctx.fail("Missing command.")
        click.Command.invoke(self, ctx)  # applies the global options
        ctx.obj.typed_args = args
        run_with_rephrasing(ctx.obj, run, args, load_command)


@click.group(
    "decklog",
    cls=_RootGroup,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
@click.option("--db", metavar="FILE|URL", help="The database. Default: DECKLOG_DB, or your own.")
@click.option("--campaign", metavar="NAME", help="Default: DECKLOG_CAMPAIGN, or the last chosen.")
@json_option(help="Print one line of JSON.")
@click.option("--seed", type=int, metavar="N", help="Make the app's dice repeatable.")
@click.version_option(package_name="decklog")
@click.pass_obj
def root_group(cli: CliContext, db: str | None, campaign: str | None, seed: int | None) -> None:
    """Log the sea chases and ship combats of a tabletop campaign.

    New here? Try `decklog demo`. Wherever the app would roll, you can type real dice instead:
    14 (what they show), 4,6,2 (each face), t23 (a player's total) or _ (the app rolls).
    """
    if not cli.is_nested:
        cli.db, cli.seed = db, seed
        cli.campaign_name = campaign or os.environ.get("DECKLOG_CAMPAIGN")
    elif (db, campaign, seed) != (None, None, None):
        raise InvalidInputError(
            t"{cite_option('db')}, {cite_option('campaign')} and {cite_option('seed')} "
            t"cannot change from line to line.",
            t"Give them when you start, or switch with {cite_command('campaign use')}.",
        )


def execute_command(cli: CliContext, args: Sequence[str]) -> None:
    """Run one command line. Click's usage errors are raised as `InvalidInputError`."""
    previous_use_json = cli.use_json  # `--json` on a line of a script applies to that line only
    color = False if os.environ.get("NO_COLOR") else None
    try:
        with root_group.make_context("decklog", list(args), obj=cli, color=color) as ctx:
            root_group.invoke(ctx)
    except click.exceptions.Exit:
        pass
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        raise _convert_click_error(error) from None
    finally:
        cli.use_json = previous_use_json
        cli.advance_expected_version()


def _convert_click_error(error: click.ClickException) -> InvalidInputError:
    ctx = error.ctx if isinstance(error, click.UsageError) else None
    problem = " ".join(error.format_message().split())
    if not problem.endswith((".", "?", "?)")):
        problem += "."
    hint = f"See `{ctx.command_path if ctx else 'decklog'} --help`."
    if "extra argument" in problem:  # click has no exception class for this error
        advice = "Put quotes round a name with spaces"
        if "(#" in problem:
            advice += ", and a comment on a line of its own"
        elif ctx and isinstance(ctx.command, ActionCommand):
            advice += ", and --reason before a remark"
        hint = f"{advice}. {hint}"
    return InvalidInputError(problem, hint)


def run_program(args: Sequence[str]) -> int:
    """Run the command line `args`, print any error, and return the exit status."""
    configure_streams()
    if "_DECKLOG_COMPLETE" in os.environ:
        root_group.main(prog_name="decklog")
    cli = CliContext()
    try:
        execute_command(cli, args)
        sys.stdout.flush()
    except Refusal as error:
        for line in error.list_lines():
            print_warning(line)
        return EXIT_FAILURE
    except KeyboardInterrupt, click.Abort:
        print_warning(
            "Interrupted. Every entry that was printed is recorded; `log` shows the last."
        )
        return EXIT_INTERRUPTED
    except OSError as error:
        # Windows reports a broken pipe as EINVAL.
        is_broken_pipe = not error.filename and error.errno in (errno.EPIPE, errno.EINVAL)
        cause = "it was closed" if is_broken_pipe else error.strerror
        print_warning(
            f"Cannot use {error.filename or 'the output'}: {cause}. "
            "The log is unharmed; `log` shows its last entry."
        )
        return EXIT_BROKEN_PIPE if is_broken_pipe else EXIT_FAILURE
    finally:
        cli.close()
    return 0
