"""The GM's page for a crowd: its dry runs are bounded, and every ship can still fire."""

import pytest
from playwright.sync_api import expect
from support.page_object import get_typed_rolls

from decklog.rules.simulator import Simulator

pytestmark = pytest.mark.slow


def add_fleets(driver, numbers):
    for number in numbers:
        for side, option in (("Blue", "--party"), ("Red", "")):
            driver.run_commands(
                f"ship add {side}{number} --crew 30 {option}",
                f"engine add {side}{number} ballista --type light-ballista",
                f"person add {side}{number} Mate{side}{number}",
            )
        if driver.encounter:
            driver.run_commands(f"join Blue{number}", f"join Red{number}")
        else:
            driver.run_commands(f"engage Blue{number} Red{number}")


@pytest.fixture
def count_dry_runs(gm_client, monkeypatch):
    """Return a function that draws the page, and returns how many dry runs that took."""
    calls, needs_ruling = [], Simulator.needs_ruling

    def record_call(*arguments):
        calls.append(arguments)
        return needs_ruling(*arguments)

    def draw_page():
        calls.clear()
        gm_client.get("/gm").raise_for_status()
        return len(calls)

    monkeypatch.setattr(Simulator, "needs_ruling", record_call)
    return draw_page


def test_dry_runs_do_not_grow_with_people(melee_campaign, count_dry_runs):
    count = count_dry_runs()
    melee_campaign.run_commands('person add wren "30 pirates"', "initiative pirates")
    assert 0 < count_dry_runs() <= count


def test_dry_runs_do_not_grow_with_ships(empty_campaign, count_dry_runs):
    add_fleets(empty_campaign, range(8))
    count = count_dry_runs()
    add_fleets(empty_campaign, range(8, 10))
    assert 0 < count_dry_runs() <= count


def test_dice_typed_while_a_battery_expands_are_fired_by_that_ship(empty_campaign, open_gm_page):
    add_fleets(empty_campaign, range(5))
    gm_page = open_gm_page()
    expect(gm_page.page.locator(".battery")).to_have_count(8)
    collapsed_ships = gm_page.page.get_by_role("group", name="Other ships with a shot")
    expect(collapsed_ships.get_by_role("button")).to_have_text(["Red3", "Red4"])
    head = empty_campaign.campaign.head
    with gm_page.delay_requests("**/gm?ship=*"):
        collapsed_ships.get_by_role("button", name="Red4").click()
        gm_page.page.keyboard.type("18 12\n")
    gm_page.wait_for_entry(head + 1)
    assert [number for _, number in get_typed_rolls(empty_campaign)] == [18, 12]
    assert not empty_campaign.encounter["shots_due"]["Red4"]["engines"]
