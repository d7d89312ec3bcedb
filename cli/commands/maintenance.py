"""The commands `import`, `verify`, `backup` and `restore`."""

from dataclasses import asdict

import click

from decklog.application.campaign import Campaign
from decklog.application.stream.parallel import allow_worker_processes
from decklog.cli.base_command import define_command
from decklog.cli.commands.campaigns import print_campaign_switch
from decklog.cli.context import REBUILD_LABEL, CliContext, pass_cli_context
from decklog.cli.terminal import show_progress
from decklog.errors.exceptions import CorruptionError
from decklog.errors.message import cite_command, cite_option
from decklog.text.formatting import format_count


@define_command
@click.argument("archive_path", metavar="FILE")
@click.option("--as", "name", metavar="NAME", help="Give the campaign another name.")
@click.option(
    "--salvage", is_flag=True, help="Of a damaged archive, take what is before the damage."
)
@pass_cli_context
def import_archive(cli: CliContext, archive_path: str, name: str | None, salvage: bool) -> None:
    """Make a new campaign from a jsonl export; - is standard input.

    It is all or nothing, and never merges into or replaces a campaign.
    """
    if name is None and not cli.is_nested:
        name = click.get_current_context().find_root().params["campaign"]
    with show_progress("Importing") as progress, allow_worker_processes():
        campaign = Campaign.import_archive(
            archive_path, cli.db, name, progress=progress, salvage=salvage
        )
    cli.switch_campaign(campaign)
    head = campaign.head
    print_campaign_switch(
        cli,
        {"entry": head, "db": campaign.location},
        f"Imported {campaign.name}, {_format_entry_count(head)}, into {campaign.location}.",
    )


@define_command
@pass_cli_context
def verify_campaign(cli: CliContext) -> None:
    """Check the database and every entry, and rebuild any cache that is wrong."""
    campaign = cli.campaign  # opening it may show progress too
    with show_progress("Verifying") as progress, allow_worker_processes():
        result = campaign.verify(progress=progress)
    lines = [f"{cli.campaign.name} is sound: {_format_entry_count(result.entries)} checked."]
    if result.rebuilt:
        lines.append(f"Rebuilt from the log: {result.rebuilt:,} of its snapshots and summaries.")
    if result.ok or cli.use_json:
        cli.print_result(lambda: {"ok": result.ok, **asdict(result)}, lambda: lines)
    if result.problem:
        export_command = cite_command("export", cite_option("format", "jsonl"), "-o FILE")
        import_command = cite_command("import", "FILE", cite_option("salvage"))
        raise CorruptionError(
            result.problem,
            t"{cite_command('restore')} a backup, or save what is left with {export_command} "
            t"and {import_command} into another {cite_option('db')}.",
        )


@define_command
@click.argument("backup_path", metavar="FILE")
@click.option(
    "--force",
    "overwrite",
    is_flag=True,
    help="Replace FILE, unless it holds entries that this log lacks.",
)
@pass_cli_context
def back_up_campaign(cli: CliContext, backup_path: str, overwrite: bool) -> None:
    """Copy the campaign to a file that opens with --db. Others can play meanwhile."""
    path = cli.campaign.backup(backup_path, overwrite=overwrite)
    cli.print_result(
        lambda: {"backup": str(path)},
        lambda: [f"Backed up {cli.campaign.name} to {path}. Open it with --db."],
    )


@define_command
@click.argument("backup_path", metavar="FILE")
@pass_cli_context
def restore_campaign(cli: CliContext, backup_path: str) -> None:
    """Go back to a backup. Play since then is set aside as a campaign of its own, never lost.

    A running `serve` or `shell` follows.
    """
    cli.close()  # a corrupt database is renamed, which Windows forbids while it is open
    with show_progress(REBUILD_LABEL) as progress:
        campaign, result = Campaign.restore(
            backup_path, cli.db, cli.campaign_name, progress=progress
        )
    cli.switch_campaign(campaign)
    head = campaign.head
    lines = result.format_sentences(campaign.name, head, campaign.location, "--campaign")
    print_campaign_switch(cli, {"entry": head, "db": campaign.location, **asdict(result)}, *lines)


def _format_entry_count(count: int) -> str:
    return format_count(count, "entry", "entries")
