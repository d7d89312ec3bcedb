"""The benchmarks use internal APIs, so check that they still run. Nothing here is timed."""

import subprocess
import sys
from pathlib import Path

import pytest

RUN_SCRIPT = Path(__file__).parents[1] / "benchmarks" / "run.py"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="The benchmarks need Linux."),
]


def run_benchmarks(cache_directory, *row_names):
    options = ["--events", "1000", "--no-release", "--cache", cache_directory]
    command = [sys.executable, RUN_SCRIPT, *options, *(f"--only={name}" for name in row_names)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    rows = [line for line in result.stdout.splitlines() if line.startswith("|")][2:]
    return result, rows


def test_selected_rows_are_measured(tmp_path):
    result, rows = run_benchmarks(tmp_path, "A proposal", "History page", "Full replay")
    assert result.returncode == 0, result.stderr
    assert len(rows) == 3
    assert all("s |" in row for row in rows)


def test_failed_row_does_not_stop_the_next(tmp_path):
    (tmp_path / "session_count-2.db").write_text("not a database")
    result, rows = run_benchmarks(tmp_path, "as a site", "of the first note")
    assert result.returncode == 1
    assert ["Failed" in row for row in rows] == [True, False]
