"""The `demo` command."""

import subprocess
from pathlib import Path

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE


@pytest.mark.slow
def test_demo_runs_from_chase_to_prize_and_writes_no_files(isolated_home_directory):
    output = subprocess.run(
        [DECKLOG_EXECUTABLE, "demo"], capture_output=True, encoding="utf-8", check=True
    ).stdout
    for fragment in ("Complication", "negates", "Undid", "catches", "critical", "as a prize"):
        assert fragment in output
    assert "decklog new" in output
    assert not list(isolated_home_directory.iterdir())


@pytest.mark.slow
def test_demo_publishes_both_sessions(empty_campaign, tmp_path):
    for _ in range(2):  # the second run updates the directory
        empty_campaign.get_output(f"demo -o '{tmp_path / 'site'}'")
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "site").rglob("*.html"))
    assert "as a prize" in text and "sold to the harbour master" in text


@pytest.mark.slow
def test_manual_quotes_the_demo_recap(empty_campaign):
    manual = (Path(__file__).parents[3] / "docs/exports.md").read_text(encoding="utf-8")
    quoted_words = " ".join(
        line[1:] for line in manual.splitlines() if line.startswith(">")
    ).split()
    assert quoted_words
    assert " ".join(quoted_words) in " ".join(empty_campaign.get_output("demo").split())
