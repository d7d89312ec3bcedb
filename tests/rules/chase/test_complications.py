"""Chase complications: foul wind, another ship, custom modifiers and people overboard."""

import pytest
from support.queries import LOSS, TIE, WIN, WREN, get_roll_modifiers, get_roll_totals


def test_foul_wind_halves_speed_rounded_down_for_checks_and_exactly_for_miles(two_ship_campaign):
    two_ship_campaign.run_commands("ship set wren --speed 7", "chase gull wren --lead -1")

    assert two_ship_campaign.get_event_types("complication foul-wind") == ["complication-began"]
    assert get_roll_totals(two_ship_campaign, TIE) == [13, 13]
    assert two_ship_campaign.chase["miles"] == 3.5
    assert two_ship_campaign.get_event_types("complication foul-wind --end") == [
        "complication-ended"
    ]
    assert get_roll_totals(two_ship_campaign, TIE) == [16, 17]


def test_foul_wind_delays_arrival_at_haven(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --haven 1.5", "complication foul-wind", TIE)
    assert two_ship_campaign.chase["result"] is None

    two_ship_campaign.run_commands(TIE)

    assert (two_ship_campaign.chase["result"], two_ship_campaign.status["complications"]) == (
        "haven",
        [],
    )


def test_exempt_ship_keeps_speed_in_foul_wind(chase_campaign):
    chase_campaign.run_commands("complication foul-wind --exempt wren")

    assert get_roll_totals(chase_campaign, TIE) == [13, 16]


def test_foul_wind_halves_speed_after_damage_penalty(chase_campaign):
    chase_campaign.run_commands(
        "ship set wren --speed 8", "damage wren 200 --part sails", "complication foul-wind"
    )

    assert get_roll_modifiers(chase_campaign)[1] == {"speed": 8, "damage": -4, "foul wind": -2}


def test_ship_complication_slows_one_side_and_ends_with_its_modifier(chase_campaign):
    chase_campaign.run_commands("complication ship a frigate --ship wren --speed -2 --rounds 1")

    assert chase_campaign.get_event_types(TIE)[-2:] == ["modifier-ended", "complication-ended"]
    assert (chase_campaign.chase["lead"], chase_campaign.chase["miles"]) == (1, 1)


def test_ship_complication_forfeits_rounds_only_until_chase_ends(chase_campaign):
    event_types = chase_campaign.get_event_types(
        "complication ship a frigate --ship gull --lose-rounds 5"
    )

    assert (event_types.count("round-forfeited"), chase_campaign.chase["result"]) == (3, "escaped")


def test_ship_complication_pauses_chase_for_another_encounter(chase_campaign):
    chase_campaign.run_commands(WIN, "ship add Kraken", "complication ship Kraken --pause")

    chase_campaign.run_commands(
        "engage gull kraken", "damage gull 180 --part sails", "end", "resume"
    )

    assert chase_campaign.chase["lead"] == 1
    assert get_roll_totals(chase_campaign, TIE) == [13, 16]


def test_custom_complication_applies_modifiers_until_ended(chase_campaign):
    chase_campaign.run_commands("complication own thick fog --ship gull --checks -2 --speed -1")
    assert get_roll_totals(chase_campaign, TIE) == [13, 16]

    assert chase_campaign.get_event_types("complication end fog") == [
        "complication-ended",
        *["modifier-ended"] * 2,
    ]


def test_overboard_decision_is_listed_until_resolved(chase_campaign):
    chase_campaign.run_commands("person add gull Ned", "complication overboard ned")

    assert chase_campaign.run_commands(TIE)["decisions"] == ["Ned overboard: rescue, or sail-on?"]
    assert chase_campaign.run_commands("rescue")["decisions"] == []


@pytest.mark.parametrize(("ship", "lead", "miles"), [("gull", -1, 1.5), ("wren", 1, 0)])
def test_rescue_forfeits_round_and_rescuing_quarry_gains_no_miles(
    chase_campaign, ship, lead, miles
):
    chase_campaign.run_commands(f"complication overboard {ship}")

    assert chase_campaign.get_event_types("rescue") == [
        *("complication-ended", "round-forfeited", "success-gained", "time-passed")
    ]
    assert (
        chase_campaign.chase["lead"],
        chase_campaign.chase["minutes"],
        chase_campaign.chase["miles"],
    ) == (lead, 15, miles)


def test_rescue_expires_one_round_modifiers(chase_campaign):
    chase_campaign.run_commands(
        "modifier add gull +4 luck --rounds 1", "complication overboard gull", "rescue"
    )

    assert chase_campaign.encounter["modifiers"] == []


def test_rescue_by_pursuer_at_lead_minus_2_ends_in_escape(chase_campaign):
    chase_campaign.run_commands(LOSS, LOSS, "complication overboard gull", "rescue")

    assert chase_campaign.chase["result"] == "escaped"


def test_rescue_after_chase_ends_forfeits_no_round(chase_campaign):
    chase_campaign.run_commands("complication overboard gull", "give-up")

    assert chase_campaign.get_event_types("rescue") == ["complication-ended"]


def test_sail_on_removes_named_person_or_one_hand(chase_campaign):
    chase_campaign.run_commands(
        "person add gull Ned", "complication overboard ned", "complication overboard wren"
    )
    assert "Several are overboard" in chase_campaign.assert_refused("sail-on")

    chase_campaign.run_commands("sail-on ned", "sail-on")

    assert (
        chase_campaign.status["people"],
        chase_campaign.get_ship(WREN)["crew"],
        chase_campaign.chase["lead"],
    ) == ({}, 19, 0)


def test_rescue_is_refused_while_chase_is_paused(chase_campaign):
    chase_campaign.run_commands("complication overboard gull", "pause")

    assert "First use `resume`" in chase_campaign.assert_refused("rescue")
