"""An export is the same whether it is rendered whole, in ranges, or by worker processes."""

import io
import sys
from contextlib import suppress

import pytest
from support.action_generator import ActionGenerator, get_seeds
from support.workers import force_workers

from decklog import Refusal, actions
from decklog.application.queries import export
from decklog.application.stream import parallel

pytestmark = pytest.mark.slow

SCRIPT = """
    note Before the first session.
    session start One
    person add gull Mara --role captain --hp 30 --player Kim
    person add wren Voss --hp 30
    person add wren Spy --hidden
    loot '50 gp'
    note The map is false. --secret
    tally cursed 1 --secret
    chase gull wren
    round 15 5
    session start Two
    round 5 15
    undo
    round 6 12
    end
    damage Voss 4
    session end
    note Spy waits between two sessions.
    session start Three --secret
    note Remembered later. --session 1
    note Remembered in secret. --session 2 --secret
    xp 100 --session 1
    amend 13 round 20 1
    amend 10 note The map is true.
    declassify 11
    person set Voss --hidden
    session start --number 9
    note The last note.
    session end
"""


def export_text(campaign, export_format, **options):
    output = io.StringIO()
    result = campaign.export(output, export_format, **options)
    return output.getvalue(), result


def assert_independent_of_ranges(campaign, monkeypatch, **options):
    for export_format in ("html", "csv"):  # md and txt render the blocks of html
        for is_gm in (False, True):
            monkeypatch.setattr(parallel, "RANGE_SIZE", sys.maxsize)
            expected = export_text(campaign, export_format, gm=is_gm, **options)
            monkeypatch.setattr(parallel, "RANGE_SIZE", 3)
            assert export_text(campaign, export_format, gm=is_gm, **options) == expected


@pytest.fixture
def corrected_campaign(two_ship_campaign):
    two_ship_campaign.run_commands(*map(str.strip, SCRIPT.strip().splitlines()))
    return two_ship_campaign


def test_ranges_change_nothing(corrected_campaign, monkeypatch):
    for since in (None, 12, 14):
        assert_independent_of_ranges(corrected_campaign.campaign, monkeypatch, since=since)


@pytest.mark.parametrize("seed", get_seeds(2))
def test_ranges_change_nothing_after_random_play(empty_campaign, seed, monkeypatch):
    campaign = empty_campaign.campaign
    campaign.seed = seed
    generator = ActionGenerator(campaign, seed, secrecy=0.2)
    generator.create_fleet()
    for _ in range(12):
        with suppress(Refusal):
            campaign.play(
                generator.random.choice([actions.SessionStart()] * 2 + [actions.SessionEnd()])
            )
        for _ in range(8):
            generator.play_action()
        generator.apply_correction()
    assert_independent_of_ranges(campaign, monkeypatch)


@pytest.mark.parametrize(
    ("export_format", "is_gm"), [("md", False), ("html", True), ("csv", False)]
)
def test_workers_change_nothing(corrected_campaign, export_format, is_gm, monkeypatch, tmp_path):
    expected_text, expected = export_text(corrected_campaign.campaign, export_format, gm=is_gm)
    force_workers(monkeypatch)
    monkeypatch.setattr(parallel, "RANGE_SIZE", 3)
    for name in ("build_document", "render_csv_rows"):  # so that only a worker can render
        monkeypatch.delattr(export, name)
    path = tmp_path / f"story.{export_format}"
    result = corrected_campaign.run_commands(f"export -o '{path}' {'--gm' if is_gm else ''}")
    assert path.read_bytes() == expected_text.encode()
    assert (result["withheld"], result["notice"]) == (expected.withheld, expected.notice)
