"""Export and import of the `jsonl` archive."""

import io
import json
from codecs import BOM_UTF8

import pytest
from support.action_generator import get_seeds
from support.storage import (
    assert_raises_refusal,
    execute_sql,
    export_archive,
    play_random_entries,
    run_decklog,
    write_archive_file,
)
from support.workers import force_workers

from decklog import Campaign, actions
from decklog.application.maintenance import archive_import, batch_replay
from decklog.application.stream.parallel import allow_worker_processes
from decklog.exporters import archive
from decklog.store.event_store import compute_checksum


@pytest.fixture
def sample_archive(two_ship_campaign):
    """Return an archive with entry N on line N + 1.

    Entry 5 is a round, 7 an undo, 8 a redo and 9 an amendment.
    """
    two_ship_campaign.run_commands(
        "chase gull wren", "round 15 3", "note Sail ho --secret", "undo", "redo"
    )
    two_ship_campaign.run_commands("amend 5 round 3 15", "ship add Ghost --hidden")
    return export_archive(two_ship_campaign.campaign)


def load_caches(db):
    snapshots = execute_sql(db, "SELECT number, body FROM decklog_snapshots")
    summaries = execute_sql(db, "SELECT number, body FROM decklog_summaries")
    return [{number: json.loads(body) for number, body in rows} for rows in (snapshots, summaries)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", get_seeds(3))
def test_imported_campaign_equals_original(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(batch_replay, "BATCH_SIZE", (7, 256, 300)[seed % 3])
    original_db, imported_db = tmp_path / "here.db", tmp_path / "there.db"
    with Campaign.create("Test", original_db, seed=seed) as original_campaign:
        original_campaign.play(actions.Tally(name="gold", amount=5))
        play_random_entries(original_campaign, seed + 10, entry_count=340)
        # This amendment invalidates a stored summary.
        original_campaign.amend(2, actions.Tally(name="silver", amount=7), on_conflict="go-ahead")
        original_campaign.play(actions.Note(text="and then"))
        original_campaign.undo(2)
        original_archive = export_archive(original_campaign)
        with Campaign.import_archive(
            write_archive_file(original_archive, tmp_path), imported_db, "Renamed"
        ) as imported:
            assert export_archive(imported) == original_archive
            assert load_caches(imported_db)[1] == load_caches(original_db)[1] != {}
            assert imported.history() == original_campaign.history()
            assert imported.verify().rebuilt == original_campaign.verify().rebuilt == 0
            for entry_number in range(1, original_campaign.head + 1, 7):
                assert imported.state(entry_number) == original_campaign.state(entry_number)
            for undo_or_redo, count in ((Campaign.redo, 2), (Campaign.undo, 30)):
                assert (
                    undo_or_redo(imported, count).state
                    == undo_or_redo(original_campaign, count).state
                )


@pytest.mark.slow
def test_import_builds_same_caches_as_play(template_database_path, tmp_path):
    Campaign.import_archive(
        write_archive_file(export_archive(template_database_path), tmp_path), tmp_path / "new.db"
    ).close()
    snapshots, summaries = load_caches(tmp_path / "new.db")
    assert [snapshots, summaries] == load_caches(template_database_path)
    assert len(snapshots) > 10 and len(summaries) == 2


def test_archive_has_stored_bodies_chained_checksums_and_entry_count(
    two_ship_campaign, sample_archive
):
    header, *lines, footer = sample_archive.splitlines()
    assert json.loads(header)["decklog"] == "archive"
    checksum = ""
    for line, (body,) in zip(
        lines, execute_sql(two_ship_campaign.db, "SELECT body FROM decklog_entries"), strict=True
    ):
        checksum = compute_checksum(checksum, body)
        assert line == f'{{"checksum":"{checksum}","entry":{body}}}'
    assert json.loads(footer) == {"entries": 10, "checksum": checksum}


def test_import_preserves_secrecy(two_ship_campaign, sample_archive, tmp_path):
    with Campaign.import_archive(
        write_archive_file(sample_archive, tmp_path), tmp_path / "new.db"
    ) as imported:
        assert "Ghost" in imported.status()["ships"]
        assert "Ghost" not in str(imported.status(player=True))
        assert "Sail ho" not in str(list(imported.story(player=True)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "reformat",
    [
        lambda data: BOM_UTF8 + data,
        lambda data: BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \t\n\r\n"),
        lambda data: data.rstrip(),
    ],
)
def test_import_accepts_bom_crlf_and_blank_lines(sample_archive, reformat, tmp_path):
    with Campaign.import_archive(
        write_archive_file(reformat(sample_archive.encode()), tmp_path), tmp_path / "n"
    ) as imported:
        assert export_archive(imported) == sample_archive


def remove_lines(text, *line_numbers):
    lines = enumerate(text.splitlines(keepends=True), 1)
    return "".join(line for number, line in lines if number not in line_numbers)


def rewrite_entry(text, number, old, new):
    """Replace `old` with `new` in entry `number`, and recompute every checksum."""
    lines, checksum = [archive.format_header(extract=False)], ""
    for current_number, (_, body) in enumerate(
        archive.ArchiveReader(io.BytesIO(text.encode()), 10**6), 1
    ):
        assert current_number != number or old in body
        body = body.replace(old, new) if current_number == number else body
        checksum = compute_checksum(checksum, body)
        lines.append(archive.format_entry_line(checksum, body))
    return "".join([*lines, archive.format_footer(current_number, checksum)])


# Each key is the start of the expected error message.
CORRUPTIONS_BY_MESSAGE = {
    "The file is empty": lambda text: "",
    "Line 1: This is not the header": lambda text: remove_lines(text, 1),
    "Line 1: It is UTF-16": lambda text: text.encode("utf-16"),
    "Line 1: Its version is 2": lambda text: text.replace('"version":1', '"version":2', 1),
    "Line 2: The archive holds no entries": lambda text: (
        archive.format_header(extract=False) + archive.format_footer(0, "")
    ),
    "Line 2: Its checksum field": lambda text: text.replace('{"checksum":"', '{"checksum":"x', 1),
    "Line 3: It is not UTF-8": lambda text: text.replace("Gull", "Güll").encode("cp1252"),
    "Line 7: Entry 6 was changed: its checksum": lambda text: text.replace("Sail ho", "Land ho"),
    "Line 6: Entry 5 cannot be read at events.0.rolled.total": lambda text: text.replace(
        '"total":', '"total":"x","was":', 1
    ).replace(',"was":', ',"shown":'),
    "Line 5: Entry 5 has an invalid `number`: expected 4": lambda text: remove_lines(text, 5),
    "Line 11: The archive stops here": lambda text: remove_lines(text, 12),
    "Line 11: Its entries field says 10, but the archive has 9": lambda text: remove_lines(
        text, 11
    ),
    "Line 11: It is neither a complete entry": lambda text: remove_lines(text, 12)[:-9],
    "Line 13: There is more text after the footer": lambda text: text + text,
    "Line 2: Entry 1 cannot be read": lambda text: rewrite_entry(text, 1, '"Test"', "[" * 5000),
    "Line 7: Entry 6 cannot be read at events.0.noted.version": lambda text: rewrite_entry(
        text, 6, '"noted","version":1', '"noted","version":0'
    ),
    "Line 7: Entry 6 has an invalid `action`": lambda text: rewrite_entry(text, 6, '"with"', '"w"'),
    "Line 7: Entry 6 has an invalid `at`": lambda text: rewrite_entry(text, 6, '"at":"', '"at":"x'),
    "Line 7: Entry 6 has an invalid `tip`": lambda text: rewrite_entry(
        text, 6, '"tip":6', '"tip":5'
    ),
    "Line 8: Entry 7 has an invalid `redo`": lambda text: rewrite_entry(
        text, 7, '"redo":7', '"redo":3'
    ),
    "Line 8: Entry 7 has an invalid `events.0.entry`": lambda text: rewrite_entry(
        text, 7, 'y":6', 'y":2'
    ),
    "Line 9: Entry 8 has an invalid `events.0.entry`": lambda text: rewrite_entry(
        text, 8, 'y":6', 'y":5'
    ),
    "Line 10: Entry 9 has an invalid `revisions`: expected ascending": lambda text: rewrite_entry(
        text, 9, 'y":5', 'y":4'
    ),
    "Line 10: Entry 9 has an invalid `revisions`: entry 7 cannot": lambda text: rewrite_entry(
        rewrite_entry(text, 9, '"entry":5', '"entry":7'), 9, '"number":5', '"number":7'
    ),
    "Line 7: Entry 6 has an invalid `events`: they do not apply": lambda text: rewrite_entry(
        text, 6, '"noted","version":1,"text"', '"modifier-ended","version":1,"modifier"'
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("expected_message", CORRUPTIONS_BY_MESSAGE)
def test_import_error_names_line_and_field_and_creates_no_file(
    sample_archive, expected_message, tmp_path
):
    output_directory = tmp_path / "elsewhere"
    output_directory.mkdir()
    corrupt_path = write_archive_file(
        CORRUPTIONS_BY_MESSAGE[expected_message](sample_archive), tmp_path
    )
    assert assert_raises_refusal(
        Campaign.import_archive, corrupt_path, output_directory / "new.db"
    ).startswith(expected_message)
    assert not list(output_directory.iterdir())


def test_entry_size_limit_applies_to_both_append_and_import(
    two_ship_campaign, sample_archive, tmp_path, monkeypatch
):
    for module in ("store.event_store", "application.maintenance.archive_import"):
        monkeypatch.setattr(f"decklog.{module}.MAX_ENTRY_BYTES", 3000)
    assert "an entry of more than" in two_ship_campaign.assert_refused(f"note {'é' * 800}")
    oversized_path = write_archive_file(sample_archive.replace("Sail ho", "ho" * 5000), tmp_path)
    message = assert_raises_refusal(Campaign.import_archive, oversized_path, tmp_path / "new.db")
    assert message.startswith("Line 7: It is longer than the limit")


def test_import_never_merges_or_replaces_campaign(two_ship_campaign, sample_archive, tmp_path):
    path = write_archive_file(sample_archive, tmp_path)
    two_ship_campaign.run_commands("note since the export")
    assert "--as NAME" in two_ship_campaign.assert_refused(f"import {path}")
    assert two_ship_campaign.run_commands(f"import {path} --as Copy")["entry"] == 10
    assert two_ship_campaign.run_commands("campaign use Test", "status")["entry"] == 11
    assert "Cannot read" in two_ship_campaign.assert_refused(f"import {tmp_path / 'nowhere'}")


@pytest.mark.slow
def test_import_from_stdin_uses_campaign_option_as_name(sample_archive, tmp_path):
    process = run_decklog(
        tmp_path / "new.db", "--campaign", "Piped", "import", "-", input=sample_archive
    )
    assert process.stdout.startswith("Imported Piped, 10 entries")
    assert export_archive(tmp_path / "new.db") == sample_archive


def test_session_extract_includes_its_corrections_and_cannot_be_imported(
    two_ship_campaign, tmp_path
):
    two_ship_campaign.run_commands(
        "session start", "note one", "session start", "note two", "note three"
    )
    two_ship_campaign.run_commands("session start", "amend 7 note TWO", "undo", "amend 5 note ONE")
    extract = export_archive(two_ship_campaign.campaign, session=2)
    numbers = [json.loads(line)["entry"]["number"] for line in extract.splitlines()[1:-1]]
    assert numbers == [6, 7, 8, 10, 11]
    assert "extract" in assert_raises_refusal(
        Campaign.import_archive, write_archive_file(extract, tmp_path), two_ship_campaign.db
    )


@pytest.mark.slow
def test_export_import_and_verify_report_progress_to_completion(
    template_database_path, tmp_path, monkeypatch
):
    monkeypatch.setattr(batch_replay, "BATCH_SIZE", 256)
    progress_reports = {"export": [], "import": [], "verify": []}
    on_export, on_import, on_verify = (
        (lambda *report, reports=reports: reports.append(report))
        for reports in progress_reports.values()
    )
    path = write_archive_file(export_archive(template_database_path, progress=on_export), tmp_path)
    with Campaign.import_archive(path, tmp_path / "new.db", progress=on_import) as campaign:
        campaign.verify(progress=on_verify)
    for reports in progress_reports.values():
        assert len(reports) > 1 and reports == sorted(reports) and reports[-1][0] == reports[-1][1]


@pytest.mark.slow
def test_import_with_workers_stores_complete_caches(
    large_database_path, database_url, tmp_path, monkeypatch
):
    archive = write_archive_file(export_archive(large_database_path), tmp_path)
    force_workers(monkeypatch)
    monkeypatch.setattr(archive_import, "summarize_block", None)  # only a worker can summarize
    with allow_worker_processes():
        campaign = Campaign.import_archive(archive, database_url)
    with campaign:
        result = campaign.verify()
    assert (result.ok, result.rebuilt) == (True, 0)
