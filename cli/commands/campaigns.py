"""The commands `new`, `campaign list`, `campaign use` and `campaign delete`."""

import os
from typing import Literal

import click

from decklog.application.campaign import Campaign
from decklog.cli.base_command import define_command
from decklog.cli.context import CliContext, pass_cli_context
from decklog.cli.terminal import show_progress, style_text
from decklog.errors.exceptions import Refusal


def print_campaign_switch(
    cli: CliContext, result: dict[str, object], *lines: str, next_step: str = ""
) -> None:
    """Print `result` or `lines` for a switch to `cli.campaign`, and which campaign is now active.

    The two differ if DECKLOG_CAMPAIGN makes the next process open another campaign.
    """
    name = cli.campaign.name
    active_name = name if cli.is_nested else _find_default_campaign_name(cli.db)
    if active_name is None:
        message, next_step = f"To play {name}, name it with --campaign or DECKLOG_CAMPAIGN.", ""
    elif active_name != name:
        message = f"Play still goes to {active_name}, as DECKLOG_CAMPAIGN says."
        next_step = f"To play {name}, change or unset that."
    else:
        message = f"Now playing {name}."
        if cli.db and not cli.is_nested:
            message += f" Go on giving --db {cli.campaign.location}."
    output_lines = [*lines, message]
    if next_step:
        output_lines.append(style_text(next_step, fg="cyan"))
    cli.print_result(
        lambda: result | {"campaign": name, "playing": active_name}, lambda: output_lines
    )


def _find_default_campaign_name(db: str | None) -> str | None:
    """Return the name of the campaign that a new process would open without `--campaign`."""
    try:
        with Campaign.open(db, os.environ.get("DECKLOG_CAMPAIGN")) as campaign:
            return campaign.name
    except Refusal:
        return None


@define_command
@click.argument("name_words", nargs=-1, required=True, metavar="NAME...")
@click.option(
    "--system",
    default="pf1",
    metavar="pf1|5e",
    help="The game that your table plays: Pathfinder 1e (the default) or D&D 5e.",
)
@click.option("--srd", type=click.Choice(["5.1", "5.2"]), help="D&D 5e's edition: 2014 or 2024.")
@pass_cli_context
def create_campaign(
    cli: CliContext, name_words: tuple[str, ...], system: str, srd: Literal["5.1", "5.2"] | None
) -> None:
    """Start a campaign."""
    campaign = Campaign.create(" ".join(name_words), cli.db, system=system, srd=srd)
    cli.switch_campaign(campaign)
    events = [event.model_dump() for entry in campaign.log() for event in entry.events]
    print_campaign_switch(
        cli,
        {"entry": 1, "events": events, "db": campaign.location},
        f"Started {campaign.name}, in {campaign.location}.",
        next_step="Next: ship add NAME --party",
    )


@define_command
@pass_cli_context
def list_campaigns(cli: CliContext) -> None:
    """List the campaigns, with the last chosen first."""
    names = Campaign.list_names(cli.db)
    cli.print_result(lambda: {"campaigns": names}, lambda: names)


@define_command
@click.argument("name_words", nargs=-1, required=True, metavar="NAME...")
@pass_cli_context
def use_campaign(cli: CliContext, name_words: tuple[str, ...]) -> None:
    """Switch to another campaign."""
    cli.switch_campaign(cli.open_campaign(" ".join(name_words)))
    cli.campaign.choose()
    print_campaign_switch(cli, {})


@define_command
@click.argument("name_words", nargs=-1, required=True, metavar="NAME...")
@pass_cli_context
def delete_campaign(cli: CliContext, name_words: tuple[str, ...]) -> None:
    """Back up a campaign, then delete it. Give its name in full."""
    with show_progress("Verifying the backup") as progress:
        name, backup_path = Campaign.delete(" ".join(name_words), cli.db, progress=progress)
    lines = [
        f"Deleted {name}. Its backup is {backup_path}",
        style_text("To bring it back, give that file to `decklog restore`.", fg="cyan"),
    ]
    cli.print_result(lambda: {"deleted": name, "backup": str(backup_path)}, lambda: lines)
