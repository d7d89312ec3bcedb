"""`PROJECTION_VERSION` changes whenever the same log gives different snapshots or summaries."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple, fields
from hashlib import sha256
from pathlib import Path

import pytest
from support.cli_driver import CliDriver

from decklog import Campaign
from decklog.events.serialization.entry import decode_entry
from decklog.projections.copying import get_state_adapter
from decklog.projections.folds.registry import FOLDS
from decklog.projections.history.encoding import EncodedSummary, encode_summary
from decklog.projections.history.recorders import summarize_entries
from decklog.projections.history.records import Counters
from decklog.projections.state import PROJECTION_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIXTURE_NAMES = sorted(path.parent.name for path in FIXTURES.glob("*/archive.jsonl"))

# Scripts that emit the folded event types that no fixture has.
# A release moves their commands to scripts/fixture_sources/, and deletes the directory.
SCRIPT_PATHS = sorted(Path(__file__).with_name("unreleased_events").glob("*.txt"))

# The hash of what each version caches for `archive_paths`. Never change that of a released version.
CACHE_HASHES = {8: "266a1d2889833965"}


@pytest.fixture
def archive_paths(tmp_path):
    """Return the archives of the released fixtures, and one for each of `SCRIPT_PATHS`."""
    paths = [FIXTURES / name / "archive.jsonl" for name in FIXTURE_NAMES]
    for script_path in SCRIPT_PATHS:
        paths.append(tmp_path / f"{script_path.stem}.jsonl")
        with (
            CliDriver(tmp_path / f"{script_path.stem}.db") as driver,
            paths[-1].open("w", encoding="utf-8") as output,
        ):
            driver.run_commands(*script_path.read_text(encoding="utf-8").splitlines())
            driver.campaign.export(output, "jsonl")
    return paths


def read_decisions(archive_path):
    """Return every entry and revision as stored, including those that were later undone."""
    lines = archive_path.read_bytes().splitlines()[1:-1]
    stored_entries = (json.loads(line)["entry"] for line in lines)
    entries = (decode_entry(json.dumps(stored), stored["number"]) for stored in stored_entries)
    return [decision for entry in entries for decision in (entry, *(entry.revisions or ()))]


@pytest.mark.slow
def test_hash_of_replayed_states_and_summaries_matches_projection_version(archive_paths, tmp_path):
    cache_hash = sha256()
    for index, path in enumerate(archive_paths):
        with Campaign.import_archive(path, tmp_path / f"{index}.db") as campaign:
            for number in range(1, campaign.head + 1):
                cache_hash.update(get_state_adapter().dump_json(campaign.state(number)))
        cache_hash.update(encode_summary(summarize_entries(read_decisions(path))).encode())
    assert cache_hash.hexdigest()[:16] == CACHE_HASHES.get(PROJECTION_VERSION), (
        "Snapshots or summaries changed. Increment PROJECTION_VERSION if it has been released, "
        "and record the new hash in CACHE_HASHES."
    )


def test_hashed_archives_contain_every_folded_event_type(archive_paths):
    decisions = (decision for path in archive_paths for decision in read_decisions(path))
    event_types = {type(event) for decision in decisions for event in decision.events}
    assert FOLDS.keys() - event_types == set()


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_rows_cached_by_earlier_release_are_ignored(release, tmp_path):
    database_path = shutil.copy(FIXTURES / release / "campaign.sqlite", tmp_path)
    with closing(sqlite3.connect(database_path)) as connection:
        for table_name in ("decklog_snapshots", "decklog_summaries"):
            [(cached_version,)] = connection.execute(f"SELECT DISTINCT version FROM {table_name}")
            assert cached_version < PROJECTION_VERSION
    with (
        Campaign.open(database_path) as campaign,
        Campaign.import_archive(FIXTURES / release / "archive.jsonl", tmp_path / "db") as expected,
    ):
        assert campaign.state() == expected.state()
        assert (campaign.history(), campaign.stats()) == (expected.history(), expected.stats())


@pytest.mark.parametrize("fixture_name", FIXTURE_NAMES)
def test_summary_survives_json_round_trip(fixture_name):
    summary = summarize_entries(read_decisions(FIXTURES / fixture_name / "archive.jsonl"))
    assert EncodedSummary(encode_summary(summary)).decode() == summary


def test_counters_add_sums_every_field():
    values = range(1, len(fields(Counters)) + 1)
    counters = Counters(*values)
    counters.add(Counters(*values))
    assert astuple(counters) == tuple(2 * value for value in values)


@pytest.mark.parametrize("body", ["", "[]", '{"named": {}}', '{"profiles": {"@s2": 1}}'])
def test_invalid_summary_raises_value_error(body):
    with pytest.raises(ValueError, match="expected the fields"):
        EncodedSummary(body)
