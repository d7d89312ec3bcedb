"""The storage contract. Each test runs on SQLite and on a real PostgreSQL server."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from support.storage import assert_raises_refusal, execute_sql, export_archive, write_archive_file

from decklog import Campaign, Stale, actions
from decklog.store import CacheStore, Database, EventStore
from decklog.store import database as database_module
from decklog.store.cache_store import Snapshot, Summary
from decklog.store.event_store import EntryRow


@pytest.fixture
def database(campaign_on_each_backend):
    with closing(Database(campaign_on_each_backend.db)) as opened_database:
        yield opened_database


@pytest.mark.slow
def test_undo_and_amend_persist_across_restart(campaign_on_each_backend):
    campaign_on_each_backend.run_commands("round 15 3", "undo", "amend 5 round 3 15")
    original_status = campaign_on_each_backend.status
    campaign_on_each_backend.restart()
    assert campaign_on_each_backend.status == original_status
    assert campaign_on_each_backend.run_commands("status --at 5")["encounter"]["chase"]["lead"] == 1
    assert campaign_on_each_backend.chase["lead"] == -1


@pytest.mark.slow
def test_arbitrary_text_round_trips(campaign_on_each_backend):
    text = "黒い鴎 🏴‍☠️ '); DROP TABLE x; -- %s :name \\ \u2028 \n end"
    entry = campaign_on_each_backend.campaign.play(actions.Note(text=text)).entry
    campaign_on_each_backend.restart()
    assert campaign_on_each_backend.campaign.action_of(entry).text == text


@pytest.mark.slow
def test_entry_numbers_are_per_campaign(campaign_on_each_backend):
    with Campaign.create("Other", campaign_on_each_backend.db) as other_campaign:
        assert other_campaign.play(actions.Note(text="ahoy")).entry == 2
        assert other_campaign.status()["ships"] == {}
    assert campaign_on_each_backend.run_commands("note again")["entry"] == 7
    assert Campaign.list_names(campaign_on_each_backend.db) == ["Other", "Test"]
    assert "already a campaign" in assert_raises_refusal(
        Campaign.create, "OTHER", campaign_on_each_backend.db
    )


@pytest.mark.slow
def test_open_does_not_create_a_database(database_url):
    assert "`new`" in assert_raises_refusal(Campaign.open, database_url)


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE decklog_entries SET body = '{}' WHERE number = 2",
        "DELETE FROM decklog_entries WHERE number = 6",
        "DELETE FROM decklog_entries",
        "INSERT INTO decklog_entries VALUES (1, 2, NULL, NULL, '', '{}') "
        "ON CONFLICT (campaign, number) DO UPDATE SET body = '{}'",
        {
            "sqlite": "INSERT OR REPLACE INTO decklog_entries VALUES (1, 2, NULL, NULL, '', '{}')",
            "postgresql": "TRUNCATE decklog_entries",
        },
        {
            "sqlite": "REPLACE INTO decklog_entries (rowid, campaign, number, checksum, body) "
            "VALUES (2, 1, 99, '', '{}')",
            "postgresql": "TRUNCATE decklog_campaigns CASCADE",
        },
    ],
)
def test_database_rejects_updates_and_deletes_of_entries(campaign_on_each_backend, statement):
    original_archive = export_archive(campaign_on_each_backend.campaign)
    if isinstance(statement, dict):
        statement = statement["postgresql" if "://" in campaign_on_each_backend.db else "sqlite"]
    with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
        execute_sql(campaign_on_each_backend.db, statement)
    assert export_archive(campaign_on_each_backend.campaign) == original_archive


@pytest.mark.slow
def test_refusal_in_a_batch_rolls_back_the_whole_batch(campaign_on_each_backend):
    batch = [actions.Note(text="first"), actions.ShipRetire(ship="nobody")]
    assert "nobody" in assert_raises_refusal(campaign_on_each_backend.campaign.play_all, batch)
    assert campaign_on_each_backend.run_commands("note next")["entry"] == 7
    assert campaign_on_each_backend.campaign.verify().ok


@pytest.mark.slow
def test_failed_statement_aborts_transaction_even_if_caught(database):
    event_store = EventStore(database, 1)

    def append_with_caught_error():
        with event_store.begin_write():
            event_store.append_rows([EntryRow(7, None, None, "", "{}")])
            assert_raises_refusal(event_store.append_rows, [EntryRow(2, None, None, "", "{}")])

    assert "Nothing was recorded" in assert_raises_refusal(append_with_caught_error)
    assert (event_store.get_head().number, event_store.read_page(7, 7)) == (6, [])


@pytest.mark.slow
def test_write_with_stale_expected_version_raises_stale(campaign_on_each_backend):
    with Campaign.open(campaign_on_each_backend.db) as other_campaign:
        other_campaign.play(actions.Note(text="meanwhile"))
    with pytest.raises(Stale):
        campaign_on_each_backend.campaign.undo(expect=6)
    assert campaign_on_each_backend.campaign.undo(expect=7).entry == 8


@pytest.mark.slow
def test_lock_timeout_refuses_writer_and_does_not_block_readers(
    campaign_on_each_backend, database, monkeypatch
):
    monkeypatch.setattr(database_module, "LOCK_TIMEOUT_SECONDS", 0.2)
    campaign_on_each_backend.restart()
    with EventStore(database, 1).begin_write():
        assert "locked by another program" in campaign_on_each_backend.assert_refused(
            "note waiting"
        )
        assert campaign_on_each_backend.status["entry"] == 6
    assert campaign_on_each_backend.run_commands("note at last")["entry"] == 7


@pytest.mark.slow
def test_cache_rows_are_scoped_by_version_and_found_by_entry_number(database):
    cache, other_version_cache = CacheStore(database, 1, 100), CacheStore(database, 1, 101)
    for number in (2, 5):
        cache.add_row(Snapshot(number, f"state {number}"))
    cache.add_row(Summary(1, 1, 0, "first"))
    cache.add_row(Summary(257, 2, 3, "second"))
    assert [cache.get_latest_snapshot(number) for number in (1, 4, 9)] == [
        None,
        (2, "state 2"),
        (5, "state 5"),
    ]
    assert (cache.get_last_summary_number(), cache.find_first_summary_number("encounter", 2)) == (
        257,
        257,
    )
    assert (
        other_version_cache.get_latest_snapshot(9),
        other_version_cache.get_summaries(1, 999),
    ) == (None, [])
    cache.delete_rows(Snapshot, [2, 5])
    cache.delete_rows(Summary, [1, 257])
    assert (cache.get_latest_snapshot(9), cache.get_last_summary_number()) == (None, None)


@pytest.mark.slow
def test_import_and_backup_preserve_the_archive(database_url, template_database_path, tmp_path):
    original_archive = export_archive(template_database_path)
    with Campaign.import_archive(
        write_archive_file(original_archive, tmp_path), database_url
    ) as imported:
        assert export_archive(imported) == original_archive
        report = imported.verify()
        assert (report.ok, report.rebuilt, report.entries) == (True, 0, imported.head)
        with Campaign.open(imported.backup(tmp_path / "home.db")) as backup:
            assert export_archive(backup) == original_archive
            assert backup.status() == imported.status()
            assert backup.verify().rebuilt == 0


@pytest.mark.slow
def test_failed_import_leaves_database_unchanged(
    campaign_on_each_backend, template_database_path, tmp_path
):
    truncated_path = write_archive_file(
        "".join(export_archive(template_database_path).splitlines(keepends=True)[:-1]), tmp_path
    )
    assert "cut short" in assert_raises_refusal(
        Campaign.import_archive, truncated_path, campaign_on_each_backend.db
    )
    assert Campaign.list_names(campaign_on_each_backend.db) == ["Test"]
    assert execute_sql(campaign_on_each_backend.db, "SELECT count(*) FROM decklog_entries") == [
        (6,)
    ]
    assert execute_sql(campaign_on_each_backend.db, "SELECT count(*) FROM decklog_snapshots") == [
        (0,)
    ]


@pytest.mark.slow
def test_closed_campaign_raises_refusal(campaign_on_each_backend):
    campaign = campaign_on_each_backend.campaign
    campaign_on_each_backend.restart()
    assert "closed" in assert_raises_refusal(campaign.status)
