"""The commands `export` and `recap`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import PurePath
from typing import TextIO, cast, get_args

import click

from decklog.application.api.files import ExportFormat, PublishFormat
from decklog.application.queries.entry_range import SessionSelector
from decklog.cli.base_command import define_command, session_option
from decklog.cli.context import CliContext, pass_cli_context
from decklog.cli.output_file import OutputReport, add_output_options, write_output
from decklog.cli.terminal import print_warning, show_progress, style_text
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.files.paths import expand_user_path
from decklog.text.formatting import format_count, join_words
lazy from decklog.application.stream.parallel import allow_worker_processes

_FORMATS: tuple[str, ...] = get_args(ExportFormat)
_PUBLISH_FORMATS: tuple[str, ...] = get_args(PublishFormat)
_FORMAT_ALIASES = {"": "md", "markdown": "md", "htm": "html", "text": "txt"}


class _FormatChoice(click.Choice[str]):
    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(_FORMAT_ALIASES.get(value.lower(), value), param, ctx)


@define_command
@click.option(
    "--format",
    "export_format",
    type=_FormatChoice(_FORMATS + _PUBLISH_FORMATS, case_sensitive=False),
    help="Default: by the ending of FILE, or else md.",
)
@session_option(help="Only this game session.")
@click.option("--encounter", type=int, metavar="N", help="Only this encounter.")
@click.option("--since", type=click.IntRange(0), metavar="ENTRY", help="Only what came after it.")
@click.option("--gm", is_flag=True, help="With secrets, every number, and entry numbers.")
@add_output_options
@pass_cli_context
def export_campaign(
    cli: CliContext,
    export_format: ExportFormat | PublishFormat | None,
    session: SessionSelector,
    encounter: int | None,
    since: int | None,
    gm: bool,
    output_path: str | None,
    overwrite: bool,
) -> None:
    """Write the log as a story, a spreadsheet, an archive, an Obsidian vault or a website.

    jsonl is the complete archive, secrets included, which `import` reads. The others are safe for
    players unless you add --gm. obsidian and site write or update the directory that -o names.
    """
    if export_format == "obsidian" or export_format == "site":
        _reject_filters(export_format, session=session, encounter=encounter, since=since)
        publish_directory(cli, output_path, export_format, is_gm=gm)
        return
    file_format = export_format or _infer_format(output_path or "")
    campaign = cli.campaign

    def write_export(file: TextIO) -> OutputReport:
        with show_progress("Exporting") as progress, allow_worker_processes():
            result = campaign.export(
                file,
                file_format,
                session=session,
                encounter=encounter,
                since=since,
                gm=gm,
                progress=None if file.isatty() else progress,
            )
        return asdict(result)

    write_output(cli, output_path, overwrite, write_export)


def _reject_filters(publish_format: PublishFormat, **filters: object) -> None:
    for name, value in filters.items():
        if value is not None:
            raise InvalidInputError(
                f"The format {publish_format} always has the whole campaign.",
                t"Leave out {cite_option(name)}: only the pages that changed are written.",
            )


def publish_directory(
    cli: CliContext, output_path: str | None, publish_format: PublishFormat, *, is_gm: bool
) -> None:
    """Publish the campaign to the directory `output_path`, and print what changed."""
    if not output_path or output_path == "-":
        raise InvalidInputError(
            f"The format {publish_format} writes a directory of pages.",
            t"Name one with {cite_option('output', 'DIRECTORY')}.",
        )
    directory = expand_user_path(output_path)
    result = cli.campaign.publish(directory, publish_format, gm=is_gm)
    lines = [
        f"Published to {directory}: {format_count(len(result.written), 'file')} written, "
        f"{len(result.unchanged):,} unchanged, {len(result.removed):,} removed."
    ]
    if publish_format == "site":
        lines.append(f"Open {directory / 'index.html'} in a browser.")
    cli.print_result(lambda: asdict(result) | {"directory": str(directory)}, lambda: lines)
    for message in (*result.warnings, result.notice):
        print_warning(message)


def _infer_format(output_path: str) -> ExportFormat:
    extension = PurePath(output_path).suffix.lower().removeprefix(".")
    export_format = _FORMAT_ALIASES.get(extension, extension)
    if export_format not in _FORMATS:
        raise InvalidInputError(
            f"The name {output_path} does not say which format to write.",
            t"End it in {join_words(_FORMATS, 'or')}, or give {cite_option('format')}.",
        )
    return cast(ExportFormat, export_format)


@define_command
@session_option(help="Default: the last in which anything happened.")
@pass_cli_context
def show_recap(cli: CliContext, session: SessionSelector) -> None:
    """Retell a game session for the players, in messages that fit a chat."""
    recap = cli.campaign.recap(session)
    cli.print_result(lambda: asdict(recap), lambda: _render_messages(recap.messages))


def _render_messages(messages: list[str]) -> Iterator[str]:
    for number, message in enumerate(messages, 1):
        if number > 1:
            yield style_text(f"── message {number} of {len(messages)} ──", dim=True)
        yield from message.split("\n")
