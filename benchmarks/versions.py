"""Runs either version of decklog in a child process: this checkout, or the last release."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DECKLOG = Path(sys.executable).with_name("decklog")
RELEASE_NAME, RELEASE_REVISION = "0.2.0", "9425949"

# These statements use internal APIs, to replay the log without its snapshots.
CHECKOUT_REPLAY = """
from decklog.application.stream.effective_stream import EffectiveStream, EntryLoader
from decklog.store import Database, EventStore
head = campaign.head
EffectiveStream(EntryLoader(EventStore(Database(path), 1)), head).replay_to(head)"""
RELEASE_REPLAY = """
from decklog.journal.timeline import Timeline
from decklog.store import Database, Log
head = campaign.head
Timeline(Log(Database(path), 1), None, head).state_after(head)"""

# A child process inherits its parent's peak RSS, so a small intermediate process measures it.
_MEASURE_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(time.perf_counter() - start, peak, file=sys.stderr)
"""


class ProcessCost(NamedTuple):
    seconds: float
    peak_megabytes: float  # of the largest process, if the command starts workers


@dataclass(frozen=True)
class Version:
    replay_statement: str
    import_paths: tuple[Path, ...] = ()  # none for this checkout

    def start_process(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        environment = dict(os.environ)
        if self.import_paths:
            environment["PYTHONPATH"] = os.pathsep.join(map(str, self.import_paths))
        return subprocess.Popen(list(map(str, arguments)), env=environment, text=True, **options)

    def run_process(self, *arguments: object) -> str:
        """Run a program to completion, and return its standard error."""
        process = self.start_process(*arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        _, errors = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{arguments} exited with {process.returncode}: {errors}")
        return errors

    def measure_command(self, path: Path, *arguments: object) -> ProcessCost:
        """Run `decklog` with `arguments` on the database `path`."""
        command = (DECKLOG, "--db", path, *arguments)
        output = self.run_process(sys.executable, "-c", _MEASURE_SCRIPT, *command)
        return ProcessCost(*map(float, output.split()[-2:]))


CHECKOUT = Version(CHECKOUT_REPLAY)
