"""The commands `ship export`, `ship import`, `ship paste`, `person paste` and `person import`."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from typing import Any

import click

from decklog.actions import PasteAction, PersonImport, PersonPaste, ShipImport, ShipPaste
from decklog.application.paste_result import PasteResult
from decklog.application.results import Reply, format_revealed
from decklog.application.types import AmbiguousNameError, PasteReport
from decklog.cli.action_commands import ActionCommand
from decklog.cli.base_command import define_command
from decklog.cli.context import CliContext, pass_cli_context
from decklog.cli.output_file import add_output_options, write_text_output
from decklog.cli.rendering.replies import render_reply
from decklog.cli.terminal import align_left, escape_text, measure_width, print_warning, style_text
from decklog.parsers.toml import has_fleet_tables

_MAX_SOURCE_COLUMN_WIDTH = 50
_FLEET_NOTICE = (
    "A fleet file is the GM's: it holds every figure, and hidden things too. "
    "Tallies and conditions stay behind."
)


@define_command
@click.argument("ships", nargs=-1)
@add_output_options
@pass_cli_context
def export_fleet(
    cli: CliContext, ships: tuple[str, ...], output_path: str | None, overwrite: bool
) -> None:
    """Write ships, with their engines, people and damage, as TOML. By default, all of them."""
    write_text_output(cli, output_path, overwrite, cli.campaign.export_fleet(ships), _FLEET_NOTICE)


class _ImportCommand(ActionCommand):
    """Imports a fleet file, or a ship's stat block if the file is not TOML."""

    def invoke(self, ctx: click.Context) -> None:
        cli: CliContext = ctx.obj
        action = self.build_action(ctx)
        assert isinstance(action, ShipImport)
        has_toml_extension = PurePath(str(ctx.params["toml"].name)).suffix.lower() == ".toml"
        if has_toml_extension or has_fleet_tables(action.toml):
            reply = cli.campaign.play(action, expect=cli.expected_version)
            cli.print_result(lambda: _serialize_replies([reply]), lambda: render_reply(reply))
        else:
            arguments = action.dump_arguments()
            text = arguments.pop("toml")
            result = cli.campaign.paste_ship(text, expect=cli.expected_version, **arguments)
            _print_paste_result(cli, result)


class _PasteCommand(ActionCommand):
    """Imports stat blocks or a roster, by default from standard input, and reports on them."""

    def __init__(self, action_type: type[PasteAction]) -> None:
        preview_option = click.Option(
            ["--preview"], is_flag=True, help="Show what would be read, and record nothing."
        )
        super().__init__(action_type, preview_option)
        file_argument = self.params[0]
        file_argument.default, file_argument.metavar = "-", "[FILE]"

    def invoke(self, ctx: click.Context) -> None:
        cli: CliContext = ctx.obj
        paste = partial(
            cli.campaign.paste, preview=ctx.params["preview"], expect=cli.expected_version
        )
        is_interactive = ctx.params["text"].isatty()
        action = self.build_action(ctx)
        assert isinstance(action, PasteAction)
        try:
            result = paste(action)
        except AmbiguousNameError as error:
            if not is_interactive:
                raise
            # Prompt for the name, so that the stat block need not be pasted again.
            print_warning(error.problem)
            arguments = action.dump_arguments() | {"name": click.prompt("Name", err=True)}
            result = paste(action.model_validate(arguments))
        _print_paste_result(cli, result)


import_fleet = _ImportCommand(ShipImport)
paste_ship = _PasteCommand(ShipPaste)
paste_person = _PasteCommand(PersonPaste)
import_roster = _PasteCommand(PersonImport)


def _print_paste_result(cli: CliContext, result: PasteResult) -> None:
    cli.print_result(lambda: _serialize_paste_result(result), lambda: _render_paste_result(result))


def _serialize_replies(replies: list[Reply]) -> dict[str, Any]:
    first_reply = replies[0].to_json() if replies else {"entry": None, "events": []}
    return first_reply | {"entries": [reply.entry for reply in replies]}


def _serialize_paste_result(result: PasteResult) -> dict[str, Any]:
    revealed = {"revealed": result.revealed}
    return _serialize_replies(result.replies) | _serialize_report(result) | revealed


def _serialize_report(report: PasteReport) -> dict[str, Any]:
    document: dict[str, Any] = {
        "name": report.name,
        "read": [{"from": source, "as": meaning} for source, meaning in report.read],
        "assumed": report.assumed,
        "unread": report.unread,
    }
    if report.figures:
        document["figures"] = report.figures
    if report.blocks:
        document["blocks"] = list(map(_serialize_report, report.blocks))
    return document


def _render_paste_result(result: PasteResult) -> Iterator[str]:
    for number, report in enumerate(result.blocks or [result], 1):
        if result.blocks:
            yield style_text(f"Block {number}: {report.name}", bold=True)
        yield from _render_report(report)
        yield ""
    for reply in result.replies:
        yield from render_reply(reply)
    if not result.replies:
        if result.revealed:
            yield format_revealed(result.revealed)
        yield "This is a preview: nothing was recorded."


def _render_report(report: PasteReport) -> Iterator[str]:
    rows = [(escape_text(source), meaning) for source, meaning in report.read]
    width = max((measure_width(source) for source, _ in rows), default=0)
    width = min(width, _MAX_SOURCE_COLUMN_WIDTH)
    # The sections that most need checking come last, so that they do not scroll off the screen.
    sections = {
        "Not read": report.unread,
        "Read": [f"{align_left(source, width)}  →  {meaning}" for source, meaning in rows],
        "Assumed": report.assumed,
    }
    for title, lines in sections.items():
        if lines:
            yield style_text(title, bold=True)
            yield from (f"  {line}" for line in lines)
