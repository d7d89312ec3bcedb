"""The command `odds`."""

from decklog.cli.base_command import define_command
from decklog.cli.context import CliContext, pass_cli_context
from decklog.cli.rendering.odds import render_odds


@define_command
@pass_cli_context
def show_odds(cli: CliContext) -> None:
    """Show the chances from here, with all that is in force. For the GM only."""
    odds = cli.campaign.odds()
    cli.print_result(lambda: odds, lambda: render_odds(odds))
