"""The command line: it parses arguments, calls `Campaign` and renders the result."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_GC_THRESHOLD = 200_000  # more objects than start-up allocates


def main() -> None:
    exit_status = None

    @atexit.register  # registered first, so it runs after every other exit handler
    def skip_teardown() -> None:
        """Skip the interpreter's destruction of each module, which takes 4% of a command."""
        if exit_status is not None:
            os._exit(exit_status)

    # Imports create no garbage, and collecting during them would slow each command by about 50%.
    gc.set_threshold(_GC_THRESHOLD)
    # decklog has no pydantic plugin, and the search for one reads every installed distribution.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        from decklog.cli.app import run_program
    except KeyboardInterrupt:
        sys.exit("Interrupted. Nothing was recorded.")
    gc.freeze()
    exit_status = run_program(sys.argv[1:])
    # After a broken pipe, Python would flush the buffer again at exit and print a second error.
    with suppress(OSError):
        sys.stdout.close()
    sys.exit(exit_status)
