"""Time every feature beside the last release and `eventsourcing`, and print one Markdown table."""

import compileall
import os
import platform
import sqlite3
import sys
import traceback
from contextlib import chdir, closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import bulk
import click
import live_updates
import page
import play
from features import INPUT_FILES
from table import Result, print_header, print_row
from versions import RELEASE_NAME
from workspace import SMALL_EVENT_COUNT, Benchmarks, Workspace

import decklog


def select_benchmarks(
    workspace: Workspace, included_texts: tuple[str, ...], excluded_texts: tuple[str, ...]
) -> Benchmarks:
    benchmarks = (
        page.BENCHMARKS
        | live_updates.BENCHMARKS
        | play.BENCHMARKS
        | bulk.list_benchmarks(workspace.session_count)
    )

    def contains_any(name: str, texts: tuple[str, ...]) -> bool:
        return any(text.casefold() in name.casefold() for text in texts)

    return {
        name: measure
        for name, measure in benchmarks.items()
        if contains_any(name, included_texts or ("",)) and not contains_any(name, excluded_texts)
    }


def print_table(workspace: Workspace, benchmarks: Benchmarks) -> int:
    """Print each row as it is measured, and return how many failed."""
    print(
        f"{workspace.event_count:,} events, seed {workspace.seed}; {os.cpu_count()} cores, "
        f"{platform.machine()}; Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, eventsourcing {version('eventsourcing')}.\n"
    )
    print_header(RELEASE_NAME, SMALL_EVENT_COUNT)
    failure_count = 0
    for name, measure in benchmarks.items():
        try:
            result = measure(workspace)
        except Exception:
            traceback.print_exc()
            workspace.close()  # a shared campaign may be left without its teardown
            result, failure_count = Result(remark="**Failed**"), failure_count + 1
        print_row(name, result)
    return failure_count


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--events",
    "event_count",
    type=click.IntRange(SMALL_EVENT_COUNT),
    default=1_000_000,
    help="The size of the large campaign. The one that both versions open has a tenth of it.",
)
@click.option(
    "--cache",
    "cache_directory",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Keep the generated campaigns and their seed in this directory, and reuse them.",
)
@click.option("--prepare", is_flag=True, help="Only generate and verify the campaigns in --cache.")
@click.option("--only", multiple=True, metavar="TEXT", help="Measure rows whose name has this.")
@click.option("--skip", multiple=True, metavar="TEXT", help="Omit rows whose name has this.")
@click.option(
    "--release/--no-release", default=True, help=f"Compare with {RELEASE_NAME}, from git."
)
def main(
    event_count: int,
    cache_directory: Path | None,
    prepare: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    release: bool,
) -> None:
    if prepare and not cache_directory:
        raise click.UsageError("--prepare needs --cache.")
    start_time = perf_counter()
    for directory, _, _ in os.walk(Path(decklog.__file__).parent, followlinks=True):
        compileall.compile_dir(directory, maxlevels=0, quiet=1)  # as an install does
    with TemporaryDirectory() as directory, chdir(directory):
        os.environ["XDG_DATA_HOME"] = directory  # for the shell's history and the server's keys
        for name, text in INPUT_FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        cache_directory = cache_directory or Path(directory, "cache")
        with closing(Workspace(cache_directory, event_count, has_release=release)) as workspace:
            if prepare:
                workspace.prepare_campaigns()
                return
            if not (benchmarks := select_benchmarks(workspace, only, skip)):
                raise click.UsageError(f"No row matches --only {only} and --skip {skip}.")
            failure_count = print_table(workspace, benchmarks)
    print(f"Finished in {perf_counter() - start_time:.0f} s.", file=sys.stderr)
    sys.exit(f"{failure_count} rows failed." if failure_count else 0)


if __name__ == "__main__":
    main()
