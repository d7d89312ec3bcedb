"""Corruption: `verify` reports it and rebuilds caches, and intact entries can be salvaged."""

import io
import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from support.action_generator import get_seeds
from support.storage import (
    assert_raises_refusal,
    execute_sql,
    export_archive,
    get_error_line,
    modify_log,
    run_decklog,
    write_archive_file,
)

from decklog import Campaign, Refusal, actions
from decklog.application.maintenance import batch_replay
from decklog.application.stream import repository
from decklog.events.serialization import schema_validation
from decklog.events.serialization.entry import Entry
from decklog.store.cache_store import Snapshot

ENTRY_TABLE = "decklog_entries"
CACHE_TABLES = ("decklog_snapshots", "decklog_summaries")
# Each value is a SQL statement and the number of the first entry that it corrupts.
CORRUPTIONS = {
    "changed": (f"UPDATE {ENTRY_TABLE} SET body = replace(body, '15', '16') WHERE number = 5", 5),
    "garbled": (f"UPDATE {ENTRY_TABLE} SET body = 'not\nan entry' WHERE number = 5", 5),
    "checksum": (f"UPDATE {ENTRY_TABLE} SET checksum = 'x\"' WHERE number = 4", 4),
    "two missing": (f"DELETE FROM {ENTRY_TABLE} WHERE number IN (3, 5)", 3),
    "last missing": (f"DELETE FROM {ENTRY_TABLE} WHERE number = 6", 6),
}


@pytest.mark.slow
@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_first_bad_entry_is_reported_and_intact_entries_are_exported(
    campaign_on_each_backend, corruption, tmp_path
):
    statement, first_bad_entry = CORRUPTIONS[corruption]
    original_lines = export_archive(campaign_on_each_backend.campaign).splitlines()
    modify_log(campaign_on_each_backend.db, statement)
    campaign_on_each_backend.restart()
    assert campaign_on_each_backend.campaign.verify().first_bad_entry == first_bad_entry
    assert campaign_on_each_backend.assert_refused("verify").startswith(f"Entry {first_bad_entry} ")
    assert f"Entry {first_bad_entry} " in campaign_on_each_backend.assert_refused(
        f"backup {tmp_path / 'copy.db'}"
    )

    output = io.StringIO()
    assert (
        f"Entry {first_bad_entry} "
        in campaign_on_each_backend.campaign.export(output, "jsonl").warnings[0]
    )
    lines = output.getvalue().splitlines()
    assert all(json.loads(line) for line in lines)
    lost_entries = {number for number in range(1, 7) if original_lines[number] not in lines}
    assert lost_entries == ({3, 5} if corruption == "two missing" else {first_bad_entry})

    path, new_db = write_archive_file(output.getvalue(), tmp_path), tmp_path / "fresh.db"
    assert f"--salvage for entries 1 to {first_bad_entry - 1}" in assert_raises_refusal(
        Campaign.import_archive, path, new_db
    )
    assert salvage_archive_lines(path, new_db)[:-1] == original_lines[:first_bad_entry]


def salvage_archive_lines(path, db):
    with Campaign.import_archive(path, db, salvage=True) as salvaged:
        assert salvaged.verify().ok
        return export_archive(salvaged).splitlines()


@pytest.mark.slow
def test_corrupt_amendment_of_a_summarized_block_is_the_first_bad_entry(two_ship_campaign):
    two_ship_campaign.campaign.play_all(actions.Note(text="calm") for _ in range(400))
    amendment = two_ship_campaign.run_commands("amend 4 note storm")["entry"]
    modify_log(
        two_ship_campaign.db,
        f"UPDATE {ENTRY_TABLE} SET body = 'garbled' WHERE number = {amendment}",
    )
    two_ship_campaign.restart()
    result = two_ship_campaign.campaign.verify()
    assert (result.first_bad_entry, result.entries) == (amendment, amendment - 1)


@pytest.mark.slow
def test_write_after_missing_last_entry_is_refused(campaign_on_each_backend):
    modify_log(campaign_on_each_backend.db, CORRUPTIONS["last missing"][0])
    campaign_on_each_backend.restart()
    assert "Entry 6 is missing" in campaign_on_each_backend.assert_refused("note more")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        (f"UPDATE {ENTRY_TABLE} SET correction = 'undone', target = 2 WHERE number = 5", "indexed"),
        ("UPDATE decklog_campaigns SET checksum = 'other'", "Entry 6 has an invalid `checksum`"),
        (
            "UPDATE decklog_campaigns SET head = 5, "
            f"checksum = (SELECT checksum FROM {ENTRY_TABLE} WHERE number = 5)",
            "should end at entry 5",
        ),
    ],
)
def test_verify_checks_index_columns_and_campaign_head(
    campaign_on_each_backend, statement, expected_message
):
    modify_log(campaign_on_each_backend.db, statement)
    assert expected_message in campaign_on_each_backend.assert_refused("verify")


def test_verify_checks_events_against_their_schemas(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("note ahoy")
    load_validator = schema_validation._load_validator
    strict_validator = load_validator("noted.v1.json").evolve(schema={"required": ["author"]})
    monkeypatch.setattr(
        schema_validation,
        "_load_validator",
        lambda name: strict_validator if "noted" in name else load_validator(name),
    )
    assert "Entry 4: A noted event breaks its schema" in two_ship_campaign.assert_refused("verify")


def test_verify_reports_event_that_model_accepts_and_schema_rejects(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("note ahoy")
    encode = Entry.encode
    monkeypatch.setattr(
        Entry, "encode", lambda entry: encode(entry).replace(',"version":1,"text"', ',"text"')
    )
    monkeypatch.setattr(
        repository, "encode_and_validate_entry", lambda entry, revised: entry.encode()
    )
    two_ship_campaign.run_commands("note again")
    assert "Entry 5 has an event with no version" in two_ship_campaign.assert_refused("verify")


@pytest.mark.slow
def test_failed_verify_command_prints_one_error_line_and_json(two_ship_campaign):
    assert two_ship_campaign.get_output("verify") == "Test is sound: 3 entries checked.\n"
    modify_log(two_ship_campaign.db, f"DELETE FROM {ENTRY_TABLE} WHERE number = 2")
    process = run_decklog(two_ship_campaign.db, "--json", "verify")
    assert "Entry 2 is missing" in get_error_line(process)
    assert json.loads(process.stdout).items() >= {"ok": False, "first_bad_entry": 2}.items()


def run_cached_queries(db):
    with Campaign.open(db) as campaign:
        return campaign.status(), campaign.status(300), campaign.history(), campaign.stats()


def read_cache_rows(db):
    return [
        execute_sql(db, f"SELECT number, body FROM {table_name} ORDER BY number")
        for table_name in CACHE_TABLES
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE decklog_snapshots SET body = replace(body, '\"able_hands\":', '\"able_hands\":1')",
        "UPDATE decklog_snapshots SET body = substr(body, 9)",
        # A summary stores each entity's `Counters` as an array. Index 7 is `d20_count`.
        "UPDATE decklog_summaries SET body = json_replace(body, '$.counters.\"@s2\"[7]', 999)",
        "DELETE FROM decklog_snapshots",
        "DELETE FROM decklog_summaries WHERE number = 1",
        "UPDATE decklog_summaries SET number = 7 WHERE number = 257",
        "UPDATE decklog_snapshots SET number = number + 5000",
    ],
)
def test_corrupt_cache_does_not_change_query_results_and_is_rebuilt(large_database_path, statement):
    expected = run_cached_queries(large_database_path)
    rows_before = read_cache_rows(large_database_path)
    execute_sql(large_database_path, statement)
    assert read_cache_rows(large_database_path) != rows_before
    assert run_cached_queries(large_database_path) == expected
    with Campaign.open(large_database_path) as campaign:
        first_result, second_result = campaign.verify(), campaign.verify()
    assert first_result.ok and first_result.rebuilt > 0 == second_result.rebuilt
    assert run_cached_queries(large_database_path) == expected


@pytest.mark.slow
@pytest.mark.parametrize("table_name", CACHE_TABLES)
def test_cache_with_invalid_utf8_is_rebuilt(large_database_path, table_name):
    expected = run_cached_queries(large_database_path)
    execute_sql(large_database_path, f"UPDATE {table_name} SET body = CAST(x'ff00fe' AS TEXT)")
    assert "verify" in assert_raises_refusal(run_cached_queries, large_database_path)
    with Campaign.open(large_database_path) as campaign:
        assert campaign.verify().ok
    assert run_cached_queries(large_database_path) == expected


@pytest.mark.slow
def test_wrong_snapshot_with_valid_checksum_is_detected_by_replay(two_ship_campaign):
    two_ship_campaign.run_commands("tally gold 77", *["note calm"] * 70)
    cache_store = two_ship_campaign.campaign._repository.cache_store
    number, body = cache_store.get_latest_snapshot(two_ship_campaign.campaign.head)
    cache_store.delete_rows(Snapshot, [number])
    cache_store.add_row(Snapshot(number, body.replace('"value":77', '"value":78')))
    two_ship_campaign.restart()
    assert two_ship_campaign.campaign.state().find_tally("gold", None).value == 78
    assert "Rebuilt from the log: 1 of" in two_ship_campaign.get_output("verify")
    assert two_ship_campaign.campaign.state().find_tally("gold", None).value == 77


@pytest.mark.slow
def test_verify_does_not_write_to_valid_database(large_database_path):
    bytes_before = large_database_path.read_bytes()
    with Campaign.open(large_database_path) as campaign:
        result = campaign.verify()
        assert (result.ok, result.entries) == (True, campaign.head)
    assert large_database_path.read_bytes() == bytes_before


@pytest.mark.slow
def test_concurrent_correction_is_not_reported_as_corruption(large_database_path, monkeypatch):
    monkeypatch.setattr(batch_replay, "BATCH_SIZE", 256)
    with (
        Campaign.open(large_database_path) as campaign,
        Campaign.open(large_database_path) as other_writer,
    ):
        while other_writer.head < 760:
            other_writer.play(actions.Tally(name="gold", amount=1))
        while other_writer.head < 840:
            other_writer.play(actions.Note(text="calm"))

        def strike_once(checked_count, total):
            if other_writer.head == total:
                other_writer.strike(759)

        assert campaign.verify(progress=strike_once).rebuilt == 0
        assert other_writer.head == 841
        assert campaign.verify().rebuilt == 0


@pytest.mark.slow
@pytest.mark.parametrize("removed_byte_count", [1, 4096, 100_000, 300_001])
def test_truncated_file_is_refused_unmodified_and_its_prefix_is_salvaged(
    large_database_path, removed_byte_count, tmp_path
):
    original_lines = export_archive(large_database_path).splitlines()
    data = large_database_path.read_bytes()[:-removed_byte_count]
    large_database_path.write_bytes(data)
    with Campaign.open(large_database_path) as campaign:
        assert "cut short" in assert_raises_refusal(campaign.status)
        assert "cut short" in assert_raises_refusal(campaign.play, actions.Note(text="ahoy"))
        result = campaign.verify()
        exported_archive = export_archive(campaign)
    assert "cut short" in result.problem
    assert "cut short" in assert_raises_refusal(Campaign.create, "Another", large_database_path)
    assert large_database_path.read_bytes() == data
    salvaged_lines = salvage_archive_lines(
        write_archive_file(exported_archive, tmp_path), tmp_path / "fresh.db"
    )[:-1]
    assert salvaged_lines == original_lines[: len(salvaged_lines)]
    assert len(salvaged_lines) - 1 == result.entries > 50


@pytest.mark.slow
def test_truncation_is_detected_at_any_offset(tmp_path):
    with Campaign.create("Test", path := tmp_path / "cut.db") as campaign:
        campaign.play(actions.ShipAdd(name="Gull"))
        campaign.play(
            actions.PersonAdd(ship="Gull", name="20 pirates")
        )  # spans several SQLite pages
    original_bytes = path.read_bytes()
    for size in range(1000, len(original_bytes), 3000):
        path.write_bytes(original_bytes[:size])
        try:
            with Campaign.open(path) as campaign:
                problem = campaign.verify().problem
        except Refusal as refusal:
            problem = refusal.problem
            assert "None of it can be read" in refusal.hint
        assert "cut short" in problem


@pytest.mark.slow
def test_zeroed_page_loses_only_its_own_entries(large_database_path):
    original_lines = set(export_archive(large_database_path).splitlines())
    data = bytearray(large_database_path.read_bytes())
    [(checksum,)] = execute_sql(
        large_database_path, f"SELECT checksum FROM {ENTRY_TABLE} WHERE number = 300"
    )
    page_offset = data.rindex(checksum.encode()) // 4096 * 4096
    data[page_offset : page_offset + 4096] = bytes(4096)
    large_database_path.write_bytes(data)
    with Campaign.open(large_database_path) as campaign:
        result = campaign.verify()
        assert "damaged" in result.problem and 270 < result.first_bad_entry <= 300
        assert 1 < len(original_lines - set(export_archive(campaign).splitlines())) < 30


@pytest.mark.slow
@pytest.mark.parametrize("seed", get_seeds(24))
def test_random_corruption_never_crashes_or_passes_verify_with_changed_entries(
    two_ship_campaign, seed
):
    two_ship_campaign.run_commands("chase gull wren", "round 15 3", "undo", "note ahoy")
    original_archive, random, path = (
        export_archive(two_ship_campaign.campaign),
        Random(seed),
        Path(two_ship_campaign.db),
    )
    two_ship_campaign.restart()
    data = bytearray(path.read_bytes())
    for offset in random.sample([offset for offset, byte in enumerate(data) if byte], 2):
        data[offset] = random.randrange(256)
    path.write_bytes(data)
    exported_archive, is_valid = None, False
    with suppress(Refusal), Campaign.open(path) as campaign:
        exported_archive, is_valid = export_archive(campaign), campaign.verify().ok
        campaign.play(actions.Note(text="more"))
    assert exported_archive == original_archive or not is_valid
