"""Paths that the user supplies, and the directory for decklog's own files."""

import os
from pathlib import Path

lazy from platformdirs import user_data_path


def get_data_directory(*, create: bool = False) -> Path:
    return user_data_path("decklog", appauthor=False, ensure_exists=create)


def expand_user_path(path: str | Path) -> Path:
    """Expand a leading `~`. Leave a name like `~draft.db`, for which `Path.expanduser` raises."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
