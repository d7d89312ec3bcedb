"""Undo reverts every side effect of an action, a common source of bugs in other trackers."""

import pytest
from support.queries import GULL, WIN, WREN, get_comparable_status, get_conditions, get_part_state


def test_undo_of_overkill_restores_previous_part_hit_points(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship part wren sails --max 80 --hp 30", "damage wren 50 --part sails"
    )

    two_ship_campaign.run_commands("undo")
    assert get_part_state(two_ship_campaign, WREN, "sails") == (30, "broken")

    two_ship_campaign.run_commands("redo")
    assert get_part_state(two_ship_campaign, WREN, "sails") == (0, "destroyed")


def test_undo_of_hit_that_destroys_sails_restores_speed(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set wren --sails 20", "engine add gull light-ballista", "engage gull wren"
    )
    status_before = get_comparable_status(two_ship_campaign)
    two_ship_campaign.run_commands("fire gull light --at sails --attack 15 --damage 24")
    assert (
        two_ship_campaign.get_ship(WREN)["speed"],
        two_ship_campaign.get_ship(WREN)["crippled"],
    ) == (0, True)

    two_ship_campaign.run_commands("undo")

    assert (
        get_part_state(two_ship_campaign, WREN, "sails"),
        two_ship_campaign.get_ship(WREN)["speed"],
    ) == ((20, "ok"), 6)
    assert get_comparable_status(two_ship_campaign) == status_before


def test_undo_of_third_success_reopens_chase_and_removes_catch_bonus(chase_campaign):
    chase_campaign.run_commands(WIN, WIN, WIN, "undo")

    assert (chase_campaign.encounter["phase"], chase_campaign.encounter["modifiers"]) == (
        "chase",
        [],
    )
    assert [chase_campaign.chase[key] for key in ("lead", "result", "catch_bonus")] == [2, None, 0]


def test_undo_restores_expired_condition_and_its_duration(melee_campaign):
    melee_campaign.run_commands("condition add bo dazed --rounds 1", "next", "next", "next")
    assert get_conditions(melee_campaign, "Bo") == {}

    melee_campaign.run_commands("undo")

    assert get_conditions(melee_campaign, "Bo") == {"dazed": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "setup_commands",
    [
        ["chase gull wren --haven 30", WIN, "shortcut", "complication foul-wind", "cover"],
        ["engine add gull standard-catapult", "engage gull wren", "fire gull standard"],
        ["engage gull wren", "skip", WIN],
        ["person add gull '3 marines'", "board gull wren", "initiative", "next"],
    ],
    ids=["chase", "approach", "contest", "boarding"],
)
def test_paused_encounter_is_unchanged_after_another_encounter_and_restart(
    two_ship_campaign, setup_commands
):
    two_ship_campaign.run_commands("ship add Kraken", *setup_commands)
    state_before_pause = (
        two_ship_campaign.encounter,
        two_ship_campaign.get_ship(GULL),
        two_ship_campaign.status["people"],
    )

    two_ship_campaign.run_commands("pause", "chase kraken gull", WIN, "skip boarding", "end")
    two_ship_campaign.restart()
    two_ship_campaign.run_commands("resume")

    assert (
        two_ship_campaign.encounter,
        two_ship_campaign.get_ship(GULL),
        two_ship_campaign.status["people"],
    ) == state_before_pause
