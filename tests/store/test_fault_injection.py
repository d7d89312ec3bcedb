"""Process kills, write contention and resource exhaustion. Add `--long -s` for the full run."""

import io
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from random import Random

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE
from support.platforms import (
    IS_WINDOWS,
    requires_movable_open_files,
    requires_sigint,
    skip_on_windows,
)
from support.storage import (
    assert_raises_refusal,
    execute_sql,
    export_archive,
    get_error_line,
    run_decklog,
    write_archive_file,
)
from support.writer_processes import TALLY_ACTION, append_tallies, write_until_killed

from decklog import Campaign, actions
from decklog.application.stream import parallel
from decklog.store import database as database_module

# A forked child inherits the parent's imports and starts at once, but only Linux forks safely.
PROCESS_CONTEXT = get_context("fork" if sys.platform == "linux" else "spawn")


def get_gold_value(campaign, entry_number=None):
    return campaign.state(entry_number).find_tally("gold", None).value


@pytest.mark.slow
def test_killed_writer_keeps_acknowledged_entries_and_writes_atomically(database_url, is_long_run):
    random, statistics = Random(1), Counter()
    with Campaign.create("Test", database_url) as campaign:
        campaign.amend(campaign.play(TALLY_ACTION).entry, actions.Tally(name="gold", amount=2))
    for seed in range(1000 if is_long_run else 15):
        receiver, sender = PROCESS_CONTEXT.Pipe(duplex=False)
        writer = PROCESS_CONTEXT.Process(
            target=write_until_killed, args=(database_url, seed, sender)
        )
        writer.start()
        sender.close()
        acknowledged = [receiver.recv()]
        time.sleep(random.uniform(0, 0.02))
        writer.kill()
        writer.join()
        assert writer.exitcode == -(signal.SIGTERM if IS_WINDOWS else signal.SIGKILL)
        statistics["kills that left a journal"] += Path(f"{database_url}-journal").exists()
        with receiver, pytest.raises((EOFError, BrokenPipeError)):
            while True:
                acknowledged.append(receiver.recv())
        with Campaign.open(database_url) as campaign:
            assert [
                (entry, get_gold_value(campaign, entry)) for entry, _ in acknowledged
            ] == acknowledged
            statistics["kills between commit and acknowledgement"] += (
                campaign.head > acknowledged[-1][0]
            )
        statistics.update({"kills": 1, "acknowledged writes": len(acknowledged)})
    with Campaign.open(database_url) as campaign:
        report = campaign.verify()
        note_counts = Counter(entry.events[0].text for entry in campaign.log(event_type="noted"))
    assert (report.ok, report.rebuilt) == (True, 0)
    assert set(note_counts.values()) == {3}
    print(dict(statistics), report)


@pytest.mark.slow
def test_eight_concurrent_writers_lose_no_updates(database_url, is_long_run):
    write_count = 1000 if is_long_run else 25
    Campaign.create("Test", database_url).close()
    start_barrier, results = PROCESS_CONTEXT.Barrier(8), PROCESS_CONTEXT.Queue()
    writers = [
        PROCESS_CONTEXT.Process(
            target=append_tallies, args=(database_url, write_count, start_barrier, results)
        )
        for _ in range(8)
    ]
    for writer in writers:
        writer.start()
    results_by_writer = [results.get(timeout=300 if is_long_run else 60) for _ in writers]
    for writer in writers:
        writer.join()
    # Each entry stores the total that its writer computed, so a stale read would duplicate a total.
    expected = [(entry, entry - 1) for entry in range(2, 8 * write_count + 2)]
    assert (
        sorted(pair for writer_results in results_by_writer for pair in writer_results) == expected
    )
    with Campaign.open(database_url) as campaign:
        assert [
            (entry.entry, entry.events[0].value) for entry in campaign.log(text="gold")
        ] == expected
        report = campaign.verify()
    assert (report.ok, report.rebuilt) == (True, 0)
    writer_by_entry = {
        entry: writer_index
        for writer_index, writer_results in enumerate(results_by_writer)
        for entry, _ in writer_results
    }
    switch_count = sum(
        writer_by_entry[entry] != writer_by_entry[entry - 1] for entry, _ in expected[1:]
    )
    print(f"{len(expected)} entries; the writer changed {switch_count} times")


@pytest.mark.slow
@pytest.mark.parametrize("export_format", ["jsonl", "csv"])
def test_export_in_progress_does_not_block_writers(
    database_url, template_database_path, export_format, monkeypatch, tmp_path
):
    monkeypatch.setattr(database_module, "LOCK_TIMEOUT_SECONDS", 0.1)
    monkeypatch.setattr(parallel, "RANGE_SIZE", 100)
    archive_path = write_archive_file(export_archive(template_database_path), tmp_path)

    class ConcurrentWriteStream(io.StringIO):
        def write(self, text):
            writer.play(TALLY_ACTION)
            return super().write(text)

    with (
        Campaign.import_archive(archive_path, database_url) as exporter,
        Campaign.open(database_url) as writer,
    ):
        head = writer.head
        baseline_stream, concurrent_stream = io.StringIO(), ConcurrentWriteStream()
        exporter.export(baseline_stream, export_format, gm=True)
        exporter.export(concurrent_stream, export_format, gm=True)
        assert writer.head > head + 1
    assert concurrent_stream.getvalue() == baseline_stream.getvalue()


@pytest.fixture
def long_script_path(tmp_path):
    path = tmp_path / "script.txt"
    path.write_text(f"note {'ahoy ' * 200}\n" * 5000)
    return path


def assert_acknowledged_entries_persist(db, output, max_unacknowledged=0):
    last_acknowledged = json.loads(output.splitlines()[-1])["entry"]
    with Campaign.open(db) as campaign:
        assert last_acknowledged <= campaign.head <= last_acknowledged + max_unacknowledged
        assert campaign.verify().ok
        campaign.play(TALLY_ACTION)


@pytest.mark.slow
@skip_on_windows("Windows has no limit on the size of a process's files")
def test_file_size_limit_is_reported_and_keeps_acknowledged_entries(
    two_ship_campaign, long_script_path
):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    process = run_decklog(
        two_ship_campaign.db, "--json", "run", long_script_path, preexec_fn=limit_file_size
    )
    assert "disk" in get_error_line(process) and "Nothing was recorded" in get_error_line(process)
    assert_acknowledged_entries_persist(two_ship_campaign.db, process.stdout)


def test_full_disk_refuses_writes_until_space_is_available(two_ship_campaign):
    database = two_ship_campaign.campaign._database
    # SQLite clamps the limit to the current size, then raises SQLITE_FULL as on a full disk.
    database.execute_sql("PRAGMA max_page_count = 1")
    assert "is full. Nothing was recorded" in two_ship_campaign.assert_refused(
        f"note {'x' * 15_000}"
    )
    assert two_ship_campaign.status["entry"] == 3
    database.execute_sql("PRAGMA max_page_count = 100000")
    assert two_ship_campaign.run_commands("note room at last")["entry"] == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "target",
    [
        "file",
        pytest.param("directory", marks=skip_on_windows("Windows ignores a directory's mode")),
    ],
)
def test_read_only_database_allows_reads_and_refuses_writes(two_ship_campaign, target):
    # Root bypasses file permissions unless it drops CAP_DAC_OVERRIDE.
    is_root = not IS_WINDOWS and os.geteuid() == 0
    command_prefix = ["setpriv", "--bounding-set=-dac_override"] if is_root else []
    path = Path(two_ship_campaign.db) if target == "file" else Path(two_ship_campaign.db).parent
    original_bytes, mode = Path(two_ship_campaign.db).read_bytes(), path.stat().st_mode
    path.chmod(0o555)
    try:
        assert "read-only" in get_error_line(
            run_decklog(two_ship_campaign.db, "note", "ahoy", command_prefix=command_prefix)
        )
        assert (
            "is sound"
            in run_decklog(two_ship_campaign.db, "verify", command_prefix=command_prefix).stdout
        )
    finally:
        path.chmod(mode)
    assert Path(two_ship_campaign.db).read_bytes() == original_bytes


@pytest.mark.slow
@pytest.mark.parametrize("locking_statement", ["BEGIN EXCLUSIVE", "SELECT * FROM decklog_entries"])
def test_external_lock_refuses_writes_until_released(
    two_ship_campaign, locking_statement, monkeypatch
):
    monkeypatch.setattr(database_module, "LOCK_TIMEOUT_SECONDS", 0.1)
    with (
        closing(sqlite3.connect(two_ship_campaign.db)) as connection,
        closing(connection.execute(locking_statement)),
    ):
        assert "locked by another program" in assert_raises_refusal(
            two_ship_campaign.campaign.play, TALLY_ACTION
        )
    assert two_ship_campaign.campaign.play(TALLY_ACTION).entry == 4
    assert execute_sql(two_ship_campaign.db, "SELECT count(*) FROM decklog_entries") == [(4,)]


@requires_movable_open_files
def test_write_to_replaced_or_deleted_file_is_refused(two_ship_campaign, tmp_path):
    Campaign.create("Another", tmp_path / "another.db").close()
    (tmp_path / "another.db").replace(two_ship_campaign.db)
    for _ in range(2):
        assert "no longer holds Test" in assert_raises_refusal(
            two_ship_campaign.campaign.play, TALLY_ACTION
        )
    Path(two_ship_campaign.db).unlink()
    assert "moved or replaced" in assert_raises_refusal(
        two_ship_campaign.campaign.play, TALLY_ACTION
    )
    assert not Path(two_ship_campaign.db).exists()


def start_script(db, script_path):
    return subprocess.Popen(
        [DECKLOG_EXECUTABLE, "--db", db, "--json", "run", script_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    )


@pytest.mark.slow
@requires_sigint
def test_sigint_exits_130_and_keeps_acknowledged_entries(
    campaign_on_each_backend, long_script_path, is_long_run
):
    random = Random(1)
    for _ in range(50 if is_long_run else 1):
        with start_script(campaign_on_each_backend.db, long_script_path) as process:
            first_line = process.stdout.readline()
            time.sleep(random.uniform(0, 0.03))
            process.send_signal(signal.SIGINT)
            remaining_output, stderr = process.communicate()
        assert (process.returncode, stderr.count(b"\n")) == (130, 1), stderr.decode()
        output = (first_line + remaining_output).rpartition(b"\n")[0]
        assert_acknowledged_entries_persist(
            campaign_on_each_backend.db, output, max_unacknowledged=1
        )


@pytest.mark.slow
def test_interrupt_during_a_statement_leaves_campaign_usable(campaign_on_each_backend, monkeypatch):
    dialect = campaign_on_each_backend.campaign._database._engine.dialect
    execute = dialect.do_execute

    def execute_then_interrupt(cursor, statement, *arguments):
        execute(cursor, statement, *arguments)
        if statement.startswith("INSERT"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(dialect, "do_execute", execute_then_interrupt)
        campaign_on_each_backend.campaign.play(TALLY_ACTION)
    assert campaign_on_each_backend.campaign.play(TALLY_ACTION).entry == 7
    assert campaign_on_each_backend.campaign.verify().ok


@pytest.mark.slow
def test_broken_pipe_exits_141_and_keeps_acknowledged_entries(two_ship_campaign, long_script_path):
    with start_script(two_ship_campaign.db, long_script_path) as process:
        first_line = process.stdout.readline()
        process.stdout.close()
        [stderr] = process.stderr.read().splitlines()
    assert process.returncode == 141 and b"log is unharmed" in stderr
    assert_acknowledged_entries_persist(two_ship_campaign.db, first_line, max_unacknowledged=100)
