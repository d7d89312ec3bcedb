"""Times Python statements on the campaign in the file `sys.argv[1]`, for either version.

It reads one statement from each line, as a JSON string, and prints its duration in seconds.
"""

import json
import os
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from timing import time_call

import decklog
from decklog import Campaign, actions

# The release's `store` has modules that need Alembic, and that no benchmark uses.
_SKIPPED_PACKAGES = ("decklog.cli.", "decklog.web.", "decklog.store.")


def main(path: Path) -> None:
    # Some statements run only once, and must not be charged for lazy imports.
    for module in walk_packages(decklog.__path__, "decklog."):
        if not module.name.startswith(_SKIPPED_PACKAGES):
            import_module(module.name)
    with Campaign.open(path) as campaign, Path(os.devnull).open("w", encoding="utf-8") as output:
        names = {
            "Campaign": Campaign,
            "actions": actions,
            "campaign": campaign,
            "output": output,
        }
        for line in sys.stdin:
            code = compile(json.loads(line), "<statement>", "exec")
            print(time_call(lambda code=code: exec(code, dict(names))), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
