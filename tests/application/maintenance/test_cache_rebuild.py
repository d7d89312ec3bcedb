"""Opening a campaign after an upgrade rebuilds its snapshots and summaries."""

import json
import sys

import pytest
from support.storage import execute_sql, export_archive, modify_log, write_archive_file

from decklog import Campaign, actions
from decklog.application.maintenance import cache_rebuild
from decklog.cli import terminal
from decklog.cli.app import run_program
from decklog.store.backends import sqlite

pytestmark = pytest.mark.slow


def simulate_upgrade(db):
    tables = ("decklog_snapshots", "decklog_summaries")
    execute_sql(db, *(f"UPDATE {table} SET version = 1" for table in tables))


def list_summarized_blocks(db):
    query = "SELECT number FROM decklog_summaries WHERE version > 1 ORDER BY number"
    return [number for (number,) in execute_sql(db, query)]


def assert_caches_are_complete(campaign):
    result = campaign.verify()
    assert (result.ok, result.rebuilt) == (True, 0)


@pytest.fixture
def upgraded_path(large_database_path, monkeypatch):
    """Return a database with only an earlier release's caches. A rebuild takes two transactions."""
    monkeypatch.setattr(cache_rebuild, "RANGE_SIZE", 256)
    simulate_upgrade(large_database_path)
    return large_database_path


def test_open_rebuilds_caches_once(upgraded_path, database_url, tmp_path):
    archive = write_archive_file(export_archive(upgraded_path), tmp_path)
    Campaign.import_archive(archive, database_url).close()
    simulate_upgrade(database_url)
    reports = []
    for _ in range(2):
        with Campaign.open(database_url, progress=lambda *args: reports.append(args)) as campaign:
            assert_caches_are_complete(campaign)
            assert reports == [(256, campaign.head), (campaign.head, campaign.head)]


def test_interrupted_rebuild_resumes(upgraded_path):
    def interrupt(completed, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Campaign.open(upgraded_path, progress=interrupt)
    assert list_summarized_blocks(upgraded_path) == [1]
    with Campaign.open(upgraded_path) as campaign:
        assert_caches_are_complete(campaign)


def test_second_process_finishes_rebuild_and_writes_before_first_locks(upgraded_path, monkeypatch):
    decode_entry = cache_rebuild.decode_entry

    def write_from_other_connection(body, number):
        monkeypatch.setattr(cache_rebuild, "decode_entry", decode_entry)
        with Campaign.open(upgraded_path) as other_campaign:
            other_campaign.play_all(actions.Note(text="calm") for _ in range(3))
        return decode_entry(body, number)

    monkeypatch.setattr(cache_rebuild, "decode_entry", write_from_other_connection)
    reports = []
    with Campaign.open(upgraded_path, progress=lambda *args: reports.append(args)) as campaign:
        assert reports == [(256, campaign.head)]
        assert_caches_are_complete(campaign)


def test_read_only_file_is_read_without_caches(template_database_path, upgraded_path, monkeypatch):
    with Campaign.open(template_database_path) as campaign:
        expected = campaign.status(), campaign.history()
    connect = sqlite.sqlite3.connect  # permissions do not restrict root
    monkeypatch.setattr(
        sqlite.sqlite3,
        "connect",
        lambda name, **options: connect(name.replace("=rw", "=ro"), **options),
    )
    with Campaign.open(upgraded_path) as campaign:
        assert (campaign.status(), campaign.history()) == expected
    assert list_summarized_blocks(upgraded_path) == []


def test_rebuild_stops_before_corrupt_entry(upgraded_path):
    modify_log(upgraded_path, "UPDATE decklog_entries SET body = body || ' ' WHERE number = 300")
    with Campaign.open(upgraded_path) as campaign:
        assert list_summarized_blocks(upgraded_path) == [1]
        assert campaign.verify().first_bad_entry == 300


def test_restore_rebuilds_caches_of_earlier_release(upgraded_path, tmp_path):
    campaign, _ = Campaign.restore(upgraded_path, tmp_path / "restored.db")
    with campaign:
        assert_caches_are_complete(campaign)


@pytest.mark.parametrize(("delay_seconds", "has_progress"), [(0, True), (3600, False)])
def test_slow_rebuild_shows_progress_only_on_stderr(
    upgraded_path, delay_seconds, has_progress, capsys, monkeypatch
):
    monkeypatch.setattr(terminal, "_PROGRESS_DELAY_SECONDS", delay_seconds)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert run_program(["--db", str(upgraded_path), "--json", "status"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)
    assert ("Rebuilding caches" in output.err) == has_progress
    assert list_summarized_blocks(upgraded_path) == [1, 257]


def test_summary_with_corrupt_number_does_not_prevent_opening(large_database_path):
    execute_sql(large_database_path, "UPDATE decklog_summaries SET number = 'x' WHERE number = 257")
    with Campaign.open(large_database_path) as campaign:
        assert campaign.verify().ok
    assert list_summarized_blocks(large_database_path) == [1, 257]
