"""Terminal output: stream set-up, escaping, styles, display widths and progress bars."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO, TextIOWrapper
from time import monotonic
from typing import Any

import click
import colorama
lazy import wcwidth

from decklog.application.stream.repository import ProgressCallback
from decklog.text.formatting import escape_control_characters

_PROGRESS_DELAY_SECONDS = 0.5


def configure_streams() -> None:
    """Replace closed standard streams, and write UTF-8 with LF endings to files and pipes."""
    # Not `os.devnull`, for which `isatty` is true on Windows.
    sys.stdin = sys.stdin or TextIOWrapper(BytesIO())
    sys.stdout, sys.stderr = (
        stream or open(os.devnull, "w")  # noqa: PTH123, SIM115
        for stream in (sys.stdout, sys.stderr)
    )
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")
    colorama.just_fix_windows_console()


class StyledText(str):
    """Text that is already escaped. Any ANSI sequence in it comes from `style_text`."""


def escape_text(text: object) -> str:
    """Return `text` with its control characters escaped, unless it is a `StyledText`."""
    if isinstance(text, StyledText):
        return text
    return escape_control_characters(str(text))


def style_text(text: object, **style: Any) -> StyledText:
    """Escape `text` and apply `style`, which has the keywords of `click.style`."""
    return StyledText(click.style(escape_text(text), **style))


def join_styled(*parts: object, separator: str = "") -> StyledText:
    """Escape and join `parts`, omitting those that are empty or None."""
    return StyledText(separator.join(escape_text(part) for part in parts if part))


def measure_width(text: str) -> int:
    """Return the number of terminal columns that the escaped, unstyled `text` occupies."""
    return len(text) if text.isascii() else wcwidth.width(text)  # ASCII avoids the import


def align_left(text: str, width: int) -> str:
    """Pad the escaped, unstyled `text` on the right to `width` terminal columns."""
    return text + " " * (width - measure_width(text))


def align_right(text: str, width: int) -> str:
    """Pad the escaped, unstyled `text` on the left to `width` terminal columns."""
    return " " * (width - measure_width(text)) + text


def print_warning(text: str) -> None:
    click.echo(escape_text(text), err=True)


@contextmanager
def show_progress(label: str) -> Iterator[ProgressCallback | None]:
    """Yield a callback that draws a bar after a delay, or None if stderr is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        bar: Any = None
        show_after = monotonic() + _PROGRESS_DELAY_SECONDS

        def update_bar(completed: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if monotonic() < show_after:
                    return
                bar = click.progressbar(length=total, label=label, file=sys.stderr)
                stack.enter_context(bar)
            if (completed - bar.pos) * 100 >= total or completed == total:  # redraw once per 1%
                bar.update(completed - bar.pos)

        yield update_bar
