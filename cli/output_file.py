"""The `--output` and `--force` options: write an export to a file or to standard output."""

from collections.abc import Callable
from io import StringIO
from typing import Any, TextIO, cast

import click

from decklog.application.export_file import open_export_file
from decklog.cli.context import CliContext
from decklog.cli.terminal import print_warning
from decklog.files.paths import expand_user_path

# An export's JSON result. Its `notice` and any `warnings` are also printed to standard error.
OutputReport = dict[str, Any]


def add_output_options[Callback: Callable[..., None]](callback: Callback) -> Callback:
    """Add the options whose values `callback` receives as `output_path` and `overwrite`."""
    force_option = click.option(
        "--force", "overwrite", is_flag=True, help="Replace FILE if it is there."
    )
    output_option = click.option(
        "-o", "--output", "output_path", metavar="FILE", help="Default: standard output."
    )
    return output_option(force_option(callback))


def write_output(
    cli: CliContext,
    output_path: str | None,
    overwrite: bool,
    write: Callable[[TextIO], OutputReport],
) -> None:
    """Call `write` with the file at `output_path`, or with standard output for None or `-`."""
    if output_path is not None and output_path != "-":
        path = expand_user_path(output_path)
        with open_export_file(cli.campaign, path, overwrite=overwrite) as file:
            report = write(file)
        cli.print_result(lambda: report | {"file": str(path)}, lambda: [f"Wrote {path}."])
    elif cli.use_json:
        report = write(buffer := StringIO())
        cli.print_result(lambda: report | {"file": None, "text": buffer.getvalue()}, list)
    else:
        stdout = cast(TextIO, click.open_file("-", "w", encoding="utf-8", errors=None))
        report = write(stdout)
        stdout.flush()
    for message in (*report.get("warnings", ()), report["notice"]):
        print_warning(message)


def write_text_output(
    cli: CliContext, output_path: str | None, overwrite: bool, text: str, notice: str
) -> None:
    """Write `text` as `write_output` does, and print `notice` to standard error."""

    def write_text(file: TextIO) -> OutputReport:
        file.write(text)
        return {"notice": notice}

    write_output(cli, output_path, overwrite, write_text)
