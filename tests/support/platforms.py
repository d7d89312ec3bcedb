"""Skip marks and fallbacks for features that Windows lacks."""

import os
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"

# Windows grants symbolic links only to administrators and in its developer mode.
create_link = os.link if IS_WINDOWS else os.symlink


def skip_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


requires_sigint = skip_on_windows("Windows cannot send SIGINT to one process")
requires_movable_open_files = skip_on_windows("Windows cannot move or delete an open database file")
