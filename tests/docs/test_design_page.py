"""docs/design.md agrees with the event store and the source tree."""

import re
from pathlib import Path

from decklog.application.stream.effective_stream import read_entry

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "design.md").read_text(encoding="utf-8")


def test_worked_example_matches_recorded_pointers(empty_campaign):
    lines = re.findall(r"^\| (\d+ \| `.+) \|$", PAGE, re.MULTILINE)
    rows = [[cell.strip(" `") for cell in line.split("|")] for line in lines]
    assert rows
    event_store = empty_campaign.campaign._repository.event_store
    for number, command, corrected_entry, tip, redo, tally_value in rows:
        assert empty_campaign.run_commands(command)["entry"] == int(number)
        entry = read_entry(event_store, int(number))
        assert (entry.tip, entry.redo or "") == (int(tip), redo and int(redo))
        assert str(entry.correction.entry if entry.correction else "") == corrected_entry
        assert [tally["value"] for tally in empty_campaign.status["tallies"]] == [int(tally_value)]
    revisions = read_entry(event_store, 8).revisions
    values = [(revision.number, revision.events[0].value) for revision in revisions]
    assert values == [(2, 20), (3, 17)]


def test_every_cited_path_exists():
    paths = re.findall(r"`(\w+/[\w/.]*)`", PAGE)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
