"""An in-process driver that runs command lines against a campaign and captures their output."""

import io
import json
import sysconfig
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from decklog import Campaign, Refusal
from decklog.cli.app import execute_command
from decklog.cli.context import CliContext
from decklog.parsers.tokenizer import tokenize_line

# The installed command, for tests that need a real process.
DECKLOG_EXECUTABLE = str(Path(sysconfig.get_path("scripts"), "decklog"))


class CliDriver:
    """Creates a campaign in the database at the path or URL `db`, and runs commands on it."""

    def __init__(self, db, *, seed=1, name="Test", system="pf1"):
        self.db = str(db)
        self.context = CliContext(db=self.db, seed=seed, is_nested=True)
        self.context.switch_campaign(Campaign.create(name, self.db, system=system))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.context.close()

    @property
    def campaign(self):
        return self.context.campaign

    def restart(self):
        """Close the campaign, so that the next command reopens it with empty in-memory caches."""
        self.context.close()

    def get_output(self, line):
        """Run the command `line` and return its stdout."""
        with redirect_stdout(io.StringIO()) as stdout:
            execute_command(self.context, tokenize_line(line))
        return stdout.getvalue()

    def run_commands(self, *lines):
        """Run each line with `--json`, and return the parsed output of the last."""
        return [json.loads(self.get_output(f"--json {line}")) for line in lines][-1]

    def get_events(self, line, event_type=None):
        return [
            event
            for event in self.run_commands(line)["events"]
            if event_type in (None, event["type"])
        ]

    def get_event_types(self, line):
        return [event["type"] for event in self.get_events(line)]

    def assert_refused(self, line):
        """Assert that `line` is refused with a hint and records nothing. Return the message."""
        head = self.campaign.head
        with pytest.raises(Refusal) as refusal:
            self.get_output(line)
        assert refusal.value.hint
        assert self.campaign.head == head
        return str(refusal.value)

    @property
    def status(self):
        return self.run_commands("status")

    @property
    def encounter(self):
        return self.status["encounter"]

    @property
    def chase(self):
        return self.encounter["chase"]

    def get_ship(self, name):
        return self.status["ships"][name]

    def get_person(self, name):
        return self.status["people"][name]
