"""Helpers that populate a campaign, access its database directly, and corrupt it."""

import io
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest

from decklog import Campaign, Refusal
from support.action_generator import ActionGenerator
from support.cli_driver import DECKLOG_EXECUTABLE


def play_random_entries(campaign, seed, entry_count):
    """Play random actions, undos, redos and corrections until the head reaches `entries`."""
    generator = ActionGenerator(campaign, seed)
    generator.create_fleet()
    while campaign.head < entry_count:
        with suppress(Refusal):
            if generator.sample_boolean(0.08):
                campaign.undo(generator.random.choice((1, 1, 1, 2, 3, 12)))
                campaign.redo(generator.random.choice((1, 2, 10)))
            elif generator.sample_boolean(0.1):
                generator.apply_correction()
            else:
                generator.play_action()


def execute_sql(db, *statements):
    """Execute `statements` on a separate connection, and return the rows of the last."""
    db = str(db)
    connection = psycopg.connect(db) if "://" in db else sqlite3.connect(db)
    with closing(connection):
        for statement in statements:
            cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        connection.commit()
    return rows


def modify_log(db, statement):
    """Drop the append-only triggers and execute `statement`, to simulate corruption of the log."""
    if "://" in str(db):
        drop_statements = ["DROP TRIGGER IF EXISTS decklog_append_only ON decklog_entries"]
    else:
        drop_statements = [
            f"DROP TRIGGER IF EXISTS decklog_no_{operation}" for operation in ("update", "delete")
        ]
    execute_sql(db, *drop_statements, statement)


def export_archive(campaign, **options):
    """Return the JSONL archive of `campaign`, which is a `Campaign` or a database path or URL."""
    if not isinstance(campaign, Campaign):
        with Campaign.open(campaign) as opened_campaign:
            return export_archive(opened_campaign, **options)
    output = io.StringIO()
    campaign.export(output, "jsonl", **options)
    return output.getvalue()


def write_archive_file(text, directory):
    path = Path(directory) / "archive.jsonl"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def assert_raises_refusal(function, *arguments, **options):
    """Assert that the call raises a `Refusal` with a hint, and return its message."""
    with pytest.raises(Refusal) as refusal:
        function(*arguments, **options)
    assert refusal.value.hint
    return str(refusal.value)


def run_decklog(db, *arguments, command_prefix=(), **options):
    """Run the installed command in a subprocess. `before` is a wrapper command to prefix."""
    command = [*command_prefix, DECKLOG_EXECUTABLE, "--db", str(db), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def get_error_line(process):
    """Assert that `process` failed with exactly one line on stderr, and return that line."""
    assert process.returncode > 0
    [line] = process.stderr.splitlines()
    return line
