"""Stern chase rounds: lead, elapsed time, miles and officers' modifiers."""

import pytest
from support.queries import (
    GULL,
    LOSS,
    TIE,
    WIN,
    WREN,
    get_roll_modifiers,
    get_roll_totals,
    get_rolls,
)


def test_each_side_adds_command_and_speed_to_d20(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set gull --command 3 --speed 7", "ship set wren --command -1"
    )
    two_ship_campaign.run_commands("chase gull wren")

    assert [
        (roll["shown"], roll["modifiers"], roll["total"])
        for roll in get_rolls(two_ship_campaign, TIE)
    ] == [
        (10, {"Command": 3, "speed": 7}, 20),
        (10, {"Command": -1, "speed": 6}, 15),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lead", "line", "event_type", "expected_lead"),
    [
        (0, WIN, "success-gained", 1),
        (0, LOSS, "success-gained", -1),
        (1, WIN, "success-gained", 2),
        (-1, LOSS, "success-gained", -2),
        (-1, WIN, "success-negated", 0),
        (-2, WIN, "success-negated", -1),
        (2, LOSS, "success-negated", 1),
        (1, TIE, "round-tied", 1),
    ],
)
def test_round_winner_negates_opposing_success_or_gains_one(
    two_ship_campaign, lead, line, event_type, expected_lead
):
    two_ship_campaign.run_commands(f"chase gull wren --lead {lead}")

    assert two_ship_campaign.get_event_types(line) == [
        "rolled",
        "rolled",
        event_type,
        "time-passed",
    ]
    assert two_ship_campaign.chase["lead"] == expected_lead


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lead", "distance", "minutes"),
    [
        (2, "¼ mile", 1),
        (1, "1 mile", 4),
        (0, "3 miles", 15),
        (-1, "10 miles", 60),
        (-2, "30 miles", 240),
    ],
)
def test_starting_lead_determines_round_distance_and_duration(
    two_ship_campaign, lead, distance, minutes
):
    two_ship_campaign.run_commands(f"chase gull wren --lead {lead}")
    assert two_ship_campaign.chase["distance"] == distance

    two_ship_campaign.run_commands(LOSS if lead > 0 else WIN)

    assert two_ship_campaign.chase["minutes"] == minutes


def test_tied_round_advances_time_and_miles(chase_campaign):
    chase_campaign.run_commands(TIE, TIE)

    assert (
        chase_campaign.chase["lead"],
        chase_campaign.chase["minutes"],
        chase_campaign.chase["miles"],
    ) == (0, 30, 3)


def test_natural_20_or_1_does_not_decide_round(two_ship_campaign):
    two_ship_campaign.run_commands("ship set wren --command 20", "chase gull wren", WIN)

    assert two_ship_campaign.chase["lead"] == -1


def test_third_pursuer_success_catches_quarry_and_begins_approach(chase_campaign):
    chase_campaign.run_commands(WIN, WIN)

    reply = chase_campaign.run_commands(WIN)

    assert [event["type"] for event in reply["events"]] == [
        *("rolled", "rolled", "success-gained", "time-passed", "chase-ended"),
        *("catch-bonus-earned", "modifier-added", "range-reached"),
        *("battery-readied", "battery-readied"),
    ]
    assert any("the upper hand" in line and "+5" in line for line in reply["text"])
    assert (
        chase_campaign.chase["result"],
        chase_campaign.chase["lead"],
        chase_campaign.chase["minutes"],
    ) == ("caught", 3, 20)
    assert (chase_campaign.encounter["phase"], chase_campaign.encounter["range_ft"]) == (
        "approach",
        150,
    )


def test_third_quarry_success_escapes_and_ends_encounter(chase_campaign):
    chase_campaign.run_commands(LOSS, LOSS)

    assert chase_campaign.get_event_types(LOSS)[-2:] == ["chase-ended", "encounter-ended"]
    assert (chase_campaign.chase["result"], chase_campaign.chase["lead"]) == ("escaped", -3)
    assert chase_campaign.encounter["phase"] == "ended"


@pytest.mark.parametrize(
    ("setting", "first_modifiers"), [("contest", {"the catch": 5}), ("shown", {})]
)
def test_catch_bonus_applies_to_first_contest_roll_unless_only_shown(
    two_ship_campaign, setting, first_modifiers
):
    two_ship_campaign.run_commands(
        f"setting --catch-bonus {setting}", "chase gull wren --lead 2", WIN
    )
    two_ship_campaign.run_commands("close", "close", "close")

    assert two_ship_campaign.chase["catch_bonus"] == 5
    assert get_roll_modifiers(two_ship_campaign, WIN) == [first_modifiers, {}]
    assert get_roll_modifiers(two_ship_campaign, WIN) == [{}, {}]


def test_miles_equal_quarry_speed_times_hours_times_wind(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --speed 2", "ship set wren --speed 8")
    two_ship_campaign.run_commands("chase gull wren --lead -1 --wind 1.5", WIN)

    assert two_ship_campaign.chase["miles"] == 12


def test_minutes_and_miles_stop_on_arrival_at_haven(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --haven 4.5", LOSS, WIN)

    assert (
        two_ship_campaign.chase["result"],
        two_ship_campaign.chase["minutes"],
        two_ship_campaign.chase["miles"],
    ) == (
        "haven",
        45,
        4.5,
    )
    assert two_ship_campaign.encounter["phase"] == "ended"


def test_haven_arrival_tolerates_floating_point_error(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --lead 2 --haven 0.8", *[TIE] * 7)
    assert two_ship_campaign.chase["result"] is None

    two_ship_campaign.run_commands(TIE)

    assert (two_ship_campaign.chase["result"], two_ship_campaign.chase["minutes"]) == ("haven", 8)


@pytest.mark.parametrize(("lead", "line", "result"), [(2, WIN, "caught"), (-2, LOSS, "escaped")])
def test_catch_or_escape_takes_precedence_over_haven(two_ship_campaign, lead, line, result):
    two_ship_campaign.run_commands(f"chase gull wren --lead {lead} --haven 0.05", line)

    assert two_ship_campaign.chase["result"] == result


def test_quarry_never_reaches_haven_with_zero_wind(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --wind 0 --haven 0.0000000001", TIE)

    assert two_ship_campaign.chase["result"] is None


def test_called_total_includes_skill_but_not_speed_or_bosun(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara --role captain --command 7")
    two_ship_campaign.run_commands("person add gull Bo --role bosun --cha 2", "chase gull wren")

    assert get_roll_totals(two_ship_campaign, "round t23 10") == [23 + 6 + 2, 16]


def test_roll_event_records_dice_source(chase_campaign):
    assert [roll["source"] for roll in get_rolls(chase_campaign, "round _ 7")] == ["app", "typed"]
    assert [roll["source"] for roll in get_rolls(chase_campaign, "round t9")] == ["called", "app"]


def test_roll_uses_best_able_captain_then_falls_back_to_ship_command(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --command 1", "chase gull wren")
    two_ship_campaign.run_commands("person add gull Mara --role captain --command 5")
    two_ship_campaign.run_commands("person add gull Finn --role captain --command 3")

    def roll_command_modifier():
        skill = get_roll_modifiers(two_ship_campaign)[0]["Command"]
        two_ship_campaign.run_commands("undo")
        return skill

    assert roll_command_modifier() == 5
    two_ship_campaign.run_commands("damage mara 10")
    assert roll_command_modifier() == 3
    two_ship_campaign.run_commands("complication overboard finn")
    assert roll_command_modifier() == 1


def test_by_option_selects_who_rolls(chase_campaign):
    chase_campaign.run_commands(
        "person add gull Mara --role captain --command 5", "person add gull Ned --command 1"
    )

    assert get_roll_modifiers(chase_campaign, f"{TIE} --by ned")[0]["Command"] == 1


@pytest.mark.parametrize(("charismas", "bonus"), [([3], 3), ([-2], None), ([1, 4], 4)])
def test_best_bosun_adds_charisma_only_if_positive(chase_campaign, charismas, bonus):
    for index, charisma in enumerate(charismas):
        chase_campaign.run_commands(f"person add gull Bo{index} --role bosun --cha {charisma}")

    assert get_roll_modifiers(chase_campaign)[0].get("bosun") == bonus


def test_fallen_bosun_adds_no_modifier(chase_campaign):
    chase_campaign.run_commands("person add gull Bo --role Boatswain --cha 3")
    assert "bosun" in get_roll_modifiers(chase_campaign)[0]

    chase_campaign.run_commands("damage bo 10")

    assert "bosun" not in get_roll_modifiers(chase_campaign)[0]


@pytest.mark.parametrize(("die", "speed_bonus", "miles"), [(12, 1, 1.75), (11, None, 1.5)])
def test_engineer_meeting_dc_15_adds_1_to_speed_for_roll_and_miles(
    chase_campaign, die, speed_bonus, miles
):
    chase_campaign.run_commands("person add wren Cog --role engineer --engineering 3")

    assert (
        get_roll_modifiers(chase_campaign, f"{TIE} --engineer {die}")[1].get("engineer")
        == speed_bonus
    )
    assert chase_campaign.chase["miles"] == miles
    assert "engineer" not in get_roll_modifiers(chase_campaign, f"{TIE} --engineer 1")[1]


def test_engineer_bonus_applies_after_speed_is_halved(chase_campaign):
    chase_campaign.run_commands("person add wren Cog --role engineer", "complication foul-wind")

    assert get_roll_totals(chase_campaign, f"{TIE} --engineer 20") == [20, 13, 14]
    assert chase_campaign.chase["miles"] == (3 + 1) / 4


def test_engineer_rolls_unless_sitting_out(chase_campaign):
    chase_campaign.run_commands("person add gull Cog --role engineer")
    assert len(get_rolls(chase_campaign, TIE, "Engineering")) == 1
    assert not get_rolls(chase_campaign, f"{TIE} --sit-out gull", "Engineering")

    chase_campaign.run_commands("person set cog --sits-out")

    assert not get_rolls(chase_campaign, TIE, "Engineering")


def test_engineer_dice_and_modifiers_are_assigned_by_ship(chase_campaign):
    chase_campaign.run_commands(
        "person add gull Cog --role engineer", "person add wren Pin --role engineer"
    )

    line = f"{TIE} --engineer wren:14 --engineer gull:3 --engineer-mod wren:+1"

    assert get_roll_totals(chase_campaign, line) == [3, 15, 16, 17]
    assert "Both ships have an engineer" in chase_campaign.assert_refused("round --engineer 5")


def test_engineer_dc_and_bonus_follow_settings(chase_campaign):
    chase_campaign.run_commands(
        "person add gull Cog --role engineer", "setting --engineer-dc 10 --engineer-speed 3"
    )

    assert get_roll_modifiers(chase_campaign, f"{TIE} --engineer 10")[0]["engineer"] == 3


def test_quarry_can_repair_mid_chase_and_come_about_gives_no_catch_bonus(chase_campaign):
    chase_campaign.run_commands("damage wren 180 --part sails")
    assert chase_campaign.get_ship(WREN)["speed"] == 3
    chase_campaign.run_commands("repair wren 1 --part sails")
    assert chase_campaign.get_ship(WREN)["speed"] == 6

    chase_campaign.run_commands("come-about")

    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == (
        "caught",
        "came-about",
    )
    assert (chase_campaign.encounter["range_ft"], chase_campaign.encounter["modifiers"]) == (
        150,
        [],
    )


def test_give_up_ends_chase_as_escaped(chase_campaign):
    assert chase_campaign.get_event_types("give-up") == ["chase-ended", "encounter-ended"]
    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == (
        "escaped",
        "gave-up",
    )


@pytest.mark.parametrize(("ship", "result"), [(GULL, "escaped"), (WREN, "caught")])
def test_crippled_ship_loses_on_next_round_without_roll(chase_campaign, ship, result):
    reply = chase_campaign.run_commands(f"damage '{ship}' 25 --part tiller")
    assert chase_campaign.chase["result"] is None
    assert "repair" in reply["next"]

    assert chase_campaign.get_event_types("round")[0] == "chase-ended"
    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == (result, "crippled")


def test_crippled_ship_repaired_before_next_round_continues_chase(chase_campaign):
    chase_campaign.run_commands("damage wren 25 --part tiller", "repair wren 1 --part tiller", LOSS)

    assert chase_campaign.chase["lead"] == -1


def test_round_is_refused_when_both_ships_are_crippled(chase_campaign):
    chase_campaign.run_commands("damage gull,wren 25 --part tiller")

    assert "Both ships are crippled" in chase_campaign.assert_refused("round")
    assert chase_campaign.status["next"] == ["repair", "ruling", "skip", "come-about", "give-up"]
