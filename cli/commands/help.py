"""The command `help`, which is equivalent to `--help` except for `help all`."""

import click

from decklog.cli.app import LIST_ALL_COMMANDS_KEY, execute_command
from decklog.cli.base_command import define_command
from decklog.cli.context import CliContext, pass_cli_context


@define_command
@click.argument("args", nargs=-1, metavar="[COMMAND]...")
@pass_cli_context
def show_help(cli: CliContext, args: tuple[str, ...]) -> None:
    """Explain a command, as in help fire. `help all` lists them all."""
    if [argument.lower() for argument in args] == ["all"]:
        root_ctx = click.get_current_context().find_root()
        root_ctx.meta[LIST_ALL_COMMANDS_KEY] = True
        click.echo(root_ctx.get_help())
    else:
        execute_command(cli, [*args, "--help"])
