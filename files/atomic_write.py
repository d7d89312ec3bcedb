"""Atomic, durable replacement of files."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from decklog.errors.exceptions import Refusal, StorageError

TEMPORARY_NAME_PATTERN = re.compile(r"\.decklog-[0-9a-f]{12}\.part")


@contextmanager
def write_atomically(path: Path, *, private: bool, syncs_directory: bool = True) -> Iterator[Path]:
    """Yield an empty temporary file, which is synced and renamed to `path` if the block succeeds.

    Only the owner can read a `private` file. Any other keeps the mode of the file that it replaces.
    Without `syncs_directory`, the rename is durable only after a call to `sync_directory`.
    """
    target_path = Path(os.path.realpath(path))
    temporary_path = target_path.parent / f".decklog-{token_hex(6)}.part"
    try:
        temporary_path.touch(0o600 if private else 0o666, exist_ok=False)
        try:
            if target_path.exists() and not private:
                shutil.copymode(target_path, temporary_path)
            yield temporary_path
            with temporary_path.open("ab") as file:
                os.fsync(file.fileno())
            temporary_path.replace(target_path)
        finally:
            with suppress(OSError):
                temporary_path.chmod(0o600)  # Windows cannot delete a read-only file
            temporary_path.unlink(missing_ok=True)
        if syncs_directory:
            sync_directory(target_path.parent)
    except Refusal as error:
        if str(temporary_path) in error.problem:  # the user knows the file only as `path`
            error.problem = error.problem.replace(str(temporary_path), str(path))
            error.args = (error.problem, error.hint)
        raise
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}.",
            "Check the directory, that its disk has room, "
            "and that no other program has the file open.",
        ) from None


def write_database_atomically(path: Path) -> AbstractContextManager[Path]:
    """Call `write_atomically` for a private SQLite file, unless a journal exists for `path`."""
    for journal_path in (Path(f"{path}-journal"), Path(f"{path}-wal")):
        if journal_path.exists():
            raise StorageError(
                f"SQLite would treat {journal_path} as a part of {path.name}.",
                f"Name another file, or move {journal_path.name} away.",
            )
    return write_atomically(path, private=True)


def make_directory(directory: Path) -> Path:
    """Create `directory` and its parents if they are missing, and return it."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = f"Cannot create {directory}: {error.strerror}."
        raise StorageError(problem, "Check the path and its permissions.") from None
    return directory


def sync_directory(directory: Path) -> None:
    with suppress(OSError):  # Windows cannot open a directory
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
