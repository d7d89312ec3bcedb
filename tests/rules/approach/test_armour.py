"""In an approach, edits change a ship's AC immediately, and damage only at the next range."""

import pytest


@pytest.fixture
def fired_upon_campaign(two_ship_campaign):
    """Start an approach and fire once at Black Gull (AC 5: 2 plus her pilot's Seamanship)."""
    two_ship_campaign.run_commands(
        "person add gull Mara --role pilot --seamanship 3 --hp 10",
        "engine add wren '3 cannons'",
        "engage gull wren",
        "fire wren cannon 1",
    )
    return two_ship_campaign


def fire_and_get_ac(driver):
    return driver.get_events("fire wren cannon 1", "rolled")[0]["against"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected_ac"),
    [
        (["ship set gull --ac 15"], 18),
        (["ship part gull structure --ac 9"], 12),
        (["person set mara --seamanship 7"], 9),
        (["person add gull Finn --role pilot --seamanship 8"], 10),
        (["person set mara --role none", "ship set gull --seamanship 1"], 3),
        (["person set mara --no-ship"], 2),
        (["person retire mara"], 2),
        (["pause", "ship set gull --ac 15", "resume"], 18),
    ],
)
def test_edit_after_a_shot_changes_ac_immediately(fired_upon_campaign, commands, expected_ac):
    fired_upon_campaign.run_commands(*commands)
    assert fire_and_get_ac(fired_upon_campaign) == expected_ac


@pytest.mark.parametrize(
    ("damage_command", "next_range_ac"), [("damage gull 900", 13), ("damage mara 15", 12)]
)
def test_edit_does_not_apply_damage_taken_at_this_range(
    fired_upon_campaign, damage_command, next_range_ac
):
    fired_upon_campaign.run_commands(damage_command, "ship set gull --ac 12", "pause", "resume")
    fired_upon_campaign.restart()
    assert fire_and_get_ac(fired_upon_campaign) == 15
    fired_upon_campaign.run_commands("close")
    assert fire_and_get_ac(fired_upon_campaign) == next_range_ac


def test_hit_points_edited_before_any_shot_change_ac_immediately(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add wren cannon", "engage gull wren", "ship part gull structure --hp 100"
    )
    assert fire_and_get_ac(two_ship_campaign) == 0
