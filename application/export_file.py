"""Open an export's destination, without ever replacing a database or losing an entry."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from decklog.application.campaign import Campaign
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.files.atomic_write import write_atomically
from decklog.store.backends.sqlite import is_sqlite_file


@contextmanager
def open_export_file(campaign: Campaign, path: Path, *, overwrite: bool) -> Iterator[TextIO]:
    """Yield a text file that atomically replaces `path` if the block succeeds."""
    if path.is_dir():
        hint = t"Name a file with {cite_option('output')}."
        raise InvalidInputError(f"Cannot write {path}: it is a directory.", hint)
    if path.exists() and not path.is_file():  # a pipe or a device, which has no contents to lose
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    _check_replaceable(campaign, path, overwrite)
    with write_atomically(path, private=False) as temporary_path:
        with temporary_path.open("w", encoding="utf-8", newline="") as file:
            yield file
        _check_replaceable(campaign, path, overwrite)  # another process may have created it since


def _check_replaceable(campaign: Campaign, path: Path, overwrite: bool) -> None:
    if not path.exists():
        return
    if is_sqlite_file(path):
        problem = f"{path} is a database, and is never replaced."
        raise InvalidInputError(problem, "Choose another name.")
    if not overwrite:
        raise InvalidInputError(
            f"{path} exists already.",
            t"Choose another name, or replace it with {cite_option('force')}.",
        )
    campaign.check_replaceable(path)
