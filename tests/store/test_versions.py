"""Databases in an older or newer format, and files from other programs.

Only one format exists so far, so these tests register their own upcasters.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.storage import assert_raises_refusal, execute_sql, export_archive, write_archive_file

from decklog import Campaign, actions
from decklog.actions.base.action import ACTIONS
from decklog.application.stream import repository
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.events.serialization.upcasters import UPCASTERS
from decklog.store import tables

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_old_events_and_actions_are_upcast_on_read_and_never_rewritten(
    two_ship_campaign, monkeypatch, tmp_path
):
    """Simulate a version 0 of notes in which the `text` field was named `words`."""

    def encode_as_version_0(entry, revised):
        body = entry.encode().replace('"noted","version":1,"text"', '"noted","version":0,"words"')
        return body.replace('"version":1,"with":{"text"', '"version":0,"with":{"words"')

    monkeypatch.setattr(repository, "encode_and_validate_entry", encode_as_version_0)
    two_ship_campaign.run_commands("note first", "note second")
    two_ship_campaign.restart()
    assert "cannot be read" in two_ship_campaign.assert_refused("status")
    monkeypatch.setitem(
        UPCASTERS, ("noted", 0), lambda event: {"type": "noted", "text": event["words"]}
    )
    monkeypatch.setitem(
        UPCASTERS, ("note", 0), lambda action: action | {"with": {"text": action["with"]["words"]}}
    )
    two_ship_campaign.run_commands("amend 5 note corrected")
    two_ship_campaign.restart()
    entries = two_ship_campaign.campaign.log(event_type="noted")
    assert [entry.events[0].text for entry in entries] == ["first", "corrected"]
    assert two_ship_campaign.campaign.action_of(5) == actions.Note(text="corrected")
    assert two_ship_campaign.campaign.verify().ok
    archive = export_archive(two_ship_campaign.campaign)
    assert archive.count('"version":0') == 6
    with Campaign.import_archive(
        write_archive_file(archive, tmp_path), tmp_path / "new.db"
    ) as imported:
        assert export_archive(imported) == archive


def test_action_names_and_event_types_are_disjoint():
    assert not ACTIONS.keys() & EVENT_TYPES.keys()


@pytest.mark.parametrize(
    "release", sorted(path.parent.name for path in FIXTURES.glob("*/*.sqlite"))
)
def test_new_database_has_the_schema_and_version_row_of_each_release(release, tmp_path):
    released_path = shutil.copy(FIXTURES / release / "campaign.sqlite", tmp_path)
    Campaign.create("Test", new_path := tmp_path / "new.db").close()
    for query in ("SELECT name, sql FROM sqlite_master", "SELECT * FROM decklog_version"):
        assert set(execute_sql(new_path, query)) == set(execute_sql(released_path, query))


@pytest.mark.slow
def test_newer_format_version_is_refused(campaign_on_each_backend):
    execute_sql(
        campaign_on_each_backend.db,
        f"UPDATE decklog_version SET version_num = '{tables.FORMAT_VERSION + 1}'",
    )
    assert "Upgrade decklog" in assert_raises_refusal(Campaign.open, campaign_on_each_backend.db)
    assert "Upgrade decklog" in assert_raises_refusal(
        Campaign.create, "Another", campaign_on_each_backend.db
    )
    assert execute_sql(campaign_on_each_backend.db, "SELECT count(*) FROM decklog_campaigns") == [
        (1,)
    ]


def create_newer_database(path):
    Campaign.create("Test", path).close()
    execute_sql(path, "UPDATE decklog_version SET version_num = '99'")


def create_truncated_database(path):
    Campaign.create("Test", path).close()
    path.write_bytes(path.read_bytes()[:1000])


@pytest.mark.parametrize(
    ("create_file", "expected_error"),
    [
        (lambda path: path.write_text("Dear diary,\n" * 50), "not a decklog database"),
        (lambda path: path.write_text("\n"), "not a decklog database"),
        (lambda path: execute_sql(path, "CREATE TABLE recipes (name)"), "not a decklog database"),
        (
            lambda path: execute_sql(path, "PRAGMA journal_mode=WAL", "CREATE TABLE t (a)"),
            "not a decklog",
        ),
        (create_newer_database, "newer decklog"),
        (create_truncated_database, "cut short. None of it can be read"),
        (Path.mkdir, "is a directory"),
    ],
)
def test_unsupported_file_is_refused_and_unmodified(create_file, expected_error, tmp_path):
    def read_files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    create_file(path := tmp_path / "other.db")
    original_files = read_files()
    assert expected_error in assert_raises_refusal(Campaign.open, path)
    assert expected_error in assert_raises_refusal(Campaign.create, "Test", path)
    assert read_files() == original_files


def test_empty_file_is_refused_by_open_and_accepted_by_create(tmp_path):
    (path := tmp_path / "empty.db").touch()
    assert "is empty" in assert_raises_refusal(Campaign.open, path)
    assert path.read_bytes() == b""
    Campaign.create("Test", path).close()
    assert Campaign.list_names(path) == ["Test"]


def test_missing_parent_directory_is_reported(tmp_path):
    assert "There is no directory" in assert_raises_refusal(
        Campaign.create, "Test", tmp_path / "no" / "such.db"
    )


@pytest.mark.slow
def test_sqlite_campaign_does_not_import_postgresql_modules(two_ship_campaign):
    program = (
        "import sys; from decklog import Campaign, actions;"
        "Campaign.open(sys.argv[1]).play(actions.Note(text='ahoy')); print(*sys.modules)"
    )
    loaded_modules = subprocess.check_output(
        [sys.executable, "-c", program, two_ship_campaign.db], encoding="utf-8"
    ).split()
    assert "sqlalchemy.dialects.sqlite" in loaded_modules
    assert not {"psycopg", "sqlalchemy.dialects.postgresql"} & set(loaded_modules)
