"""`amend ENTRY --OPTION VALUE`: the parsing, help and completion of an entry's own options."""

from contextlib import suppress

import click
from click.shell_completion import CompletionItem

from decklog.cli.action_commands import ActionCommand
from decklog.cli.base_command import BaseCommand
from decklog.cli.completion import open_campaign
from decklog.errors.exceptions import Refusal

_ENTRY_KEY = "decklog.amended_entry"  # in `click.Context.meta`


class AmendCommand(BaseCommand):
    """Adds the options of the entry in its first argument to its help and its completions."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # `--help` is eager, so it runs before the entry's number is in `ctx.params`.
        if args and (digits := args[0].removeprefix("#")).isdecimal():
            with suppress(ValueError):  # past the limit on an integer's digits
                ctx.meta[_ENTRY_KEY] = int(digits)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_options(ctx, formatter)
        if command := _load_entry_command(ctx):
            options = command.restrict_to_system(ctx).params
            rows = [row for option in options if (row := option.get_help_record(ctx))]
            name = command.action_type.command_name
            with formatter.section(f"Options of entry {ctx.meta[_ENTRY_KEY]} ({name})"):
                formatter.write_dl(rows)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem[str]]:
        command = _load_entry_command(ctx)
        items = super().shell_complete(ctx, incomplete)
        items += command.shell_complete(ctx, incomplete) if command else []
        return list({item.value: item for item in items}.values())


def complete_option_value(
    ctx: click.Context, _: click.Parameter, prefix: str
) -> list[CompletionItem[str]]:
    """Complete the value of the entry's option that `amend`'s arguments end with."""
    args, command = ctx.params.get("args"), _load_entry_command(ctx)
    options = command.params if args and command else []
    return [
        item
        for option in options
        if args and args[-1] in option.opts
        for item in option.shell_complete(ctx, prefix)
    ]


def _load_entry_command(ctx: click.Context) -> ActionCommand | None:
    if _ENTRY_KEY in ctx.meta:
        with suppress(Refusal), open_campaign(ctx) as campaign:
            action = campaign.action_of(ctx.meta[_ENTRY_KEY], even_if_struck=True)
            return ActionCommand(type(action), only_options=True)
    return None
