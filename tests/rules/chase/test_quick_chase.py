"""Quick chases: up to three opposed Seamanship rolls."""

from itertools import product

import pytest
from support.queries import LOSS, TIE, WIN, get_roll_modifiers, get_rolls

# Quarry's speed (the pursuer's is 8) -> whether the results of all three rolls are a catch.
CATCH_PREDICATE_BY_SPEED = {7: any, 8: lambda wins: sum(wins) >= 2, 9: all}


@pytest.mark.slow
@pytest.mark.parametrize("speed", CATCH_PREDICATE_BY_SPEED)
@pytest.mark.parametrize("ships", ["gull wren", "wren gull"], ids=["party pursues", "party runs"])
def test_quick_chase_ends_as_soon_as_result_is_determined(two_ship_campaign, ships, speed):
    pursuer, quarry = ships.split()
    two_ship_campaign.run_commands(
        f"ship set {pursuer} --speed 8", f"ship set {quarry} --speed {speed}"
    )

    for wins in product([True, False], repeat=3):
        two_ship_campaign.run_commands(f"chase {ships} --rules quick")
        for roll_count in range(1, 4):
            two_ship_campaign.run_commands(WIN if wins[roll_count - 1] else LOSS)
            continuations = product([True, False], repeat=3 - roll_count)
            possible_results = {
                CATCH_PREDICATE_BY_SPEED[speed](wins[:roll_count] + continuation)
                for continuation in continuations
            }
            if len(possible_results) == 1:
                break
            assert two_ship_campaign.chase["result"] is None, wins

        is_caught = CATCH_PREDICATE_BY_SPEED[speed](wins)
        assert two_ship_campaign.chase["result"] == ("caught" if is_caught else "escaped"), wins
        assert two_ship_campaign.encounter["phase"] == ("approach" if is_caught else "ended"), wins
        if is_caught:
            two_ship_campaign.run_commands("end")


def test_come_about_is_caught_without_roll(two_ship_campaign):
    two_ship_campaign.run_commands("ship set wren --speed 9", "chase gull wren --rules quick")

    assert "rolled" not in two_ship_campaign.get_event_types("come-about")
    assert (two_ship_campaign.chase["result"], two_ship_campaign.encounter["range_ft"]) == (
        "caught",
        150,
    )


def test_tie_is_recorded_but_not_counted(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --rules quick", WIN, LOSS)

    assert two_ship_campaign.get_event_types(TIE) == ["rolled", "rolled", "round-tied"]
    assert two_ship_campaign.chase["result"] is None
    two_ship_campaign.run_commands(WIN)
    assert (two_ship_campaign.chase["result"], two_ship_campaign.chase["catch_bonus"]) == (
        "caught",
        0,
    )


def test_pilot_or_else_captain_rolls_seamanship_without_speed_or_bosun(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Pim --role pilot --seamanship 4",
        "person add gull Mara --role captain --seamanship 9",
        "person add gull Bo --role bosun,engineer --cha 3",
        "person add wren Blood --role captain --seamanship 2 --command 8",
        "chase gull wren --rules quick",
    )

    assert [roll["modifiers"] for roll in get_rolls(two_ship_campaign, TIE)] == [
        {"Seamanship": 4},
        {"Seamanship": 2},
    ]
    assert get_roll_modifiers(two_ship_campaign, f"{LOSS} --by mara")[0] == {"Seamanship": 9}


def test_wins_needed_is_fixed_at_start_from_damaged_speeds(two_ship_campaign):
    two_ship_campaign.run_commands(
        "damage wren 180 --part sails", "chase gull wren --rules quick", "repair wren"
    )

    two_ship_campaign.run_commands(WIN)

    assert (two_ship_campaign.chase["wins_needed"], two_ship_campaign.chase["result"]) == (
        1,
        "caught",
    )


def test_rescue_forfeits_one_of_three_rolls(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren --rules quick", "complication overboard gull", "rescue"
    )

    assert two_ship_campaign.encounter["wins"] == {"Black Gull": 0, "Sea Wren": 1}
