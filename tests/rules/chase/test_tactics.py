"""Shortcuts, navigation, hazards, hiding and named modifiers."""

import pytest
from support.queries import (
    GULL,
    LOSS,
    TIE,
    WIN,
    WREN,
    get_part_state,
    get_roll_modifiers,
    get_roll_totals,
    get_rolls,
    get_shots_due,
)


@pytest.mark.parametrize("first_round", [WIN, LOSS])
def test_shortcut_gives_minus_2_then_plus_5_regardless_of_result(chase_campaign, first_round):
    chase_campaign.run_commands("shortcut")

    assert get_roll_modifiers(chase_campaign, first_round)[0] == {"speed": 6, "shortcut risk": -2}
    assert get_roll_modifiers(chase_campaign)[0] == {"speed": 6, "shortcut gain": 5}
    assert get_roll_modifiers(chase_campaign)[0] == {"speed": 6}


def test_shortcut_is_refused_until_previous_bonus_is_spent(chase_campaign):
    chase_campaign.run_commands("shortcut")
    for line in (WIN, LOSS):
        assert "not yet spent" in chase_campaign.assert_refused("shortcut")
        chase_campaign.run_commands(line)

    assert chase_campaign.get_event_types("shortcut") == [
        "shortcut-taken",
        "modifier-added",
        "modifier-added",
    ]


def test_unspent_shortcut_bonus_ends_with_chase(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --lead 2", "shortcut", WIN)

    assert [modifier["name"] for modifier in two_ship_campaign.encounter["modifiers"]] == [
        "the catch"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "bonus"), [("11", None), ("10", 2), ("10 --bonus 5", 5)])
def test_failed_navigation_gives_opponent_bonus_for_one_round(chase_campaign, arguments, bonus):
    chase_campaign.run_commands("person add gull Nan --role navigator --navigation 4")

    chase_campaign.run_commands(f"navigate gull --dc 15 {arguments}")

    assert get_roll_modifiers(chase_campaign)[1].get("the better course") == bonus
    assert get_roll_modifiers(chase_campaign)[1] == {"speed": 6}


@pytest.mark.parametrize(("die", "dc", "outcome"), [(20, 21, "failure"), (1, 1, "success")])
def test_natural_20_or_1_does_not_decide_skill_check(chase_campaign, die, dc, outcome):
    assert get_rolls(chase_campaign, f"navigate gull {die} --dc {dc}")[0]["outcome"] == outcome


def test_hazard_check_uses_better_of_lookout_and_navigator(chase_campaign):
    chase_campaign.run_commands("person add gull Eye --role lookout --perception 5")
    chase_campaign.run_commands("person add gull Nan --role navigator --navigation 3")

    assert chase_campaign.get_event_types("hazard gull 10 --dc 15 --strand") == [
        "hazard-met",
        "rolled",
    ]
    assert get_roll_totals(chase_campaign, "hazard gull 10 --dc 15 --by nan --mod +1") == [14]
    chase_campaign.run_commands("person set nan --navigation 9")
    assert get_roll_totals(chase_campaign, "hazard gull 10 --dc 15") == [19]


@pytest.mark.parametrize(
    ("options", "part_name", "expected_hp"),
    [
        ("--damage 4d6 --damage-roll 14", "structure", 1620 - 9),
        ("--damage 14 --ignore-hardness", "structure", 1620 - 14),
        ("--damage 14 --part sails", "sails", 360 - 14),
    ],
)
def test_hazard_damage_defaults_to_structure_minus_hardness(
    chase_campaign, options, part_name, expected_hp
):
    chase_campaign.run_commands(f"hazard gull 5 --dc 15 {options}")

    assert get_part_state(chase_campaign, GULL, part_name) == (expected_hp, "ok")


def test_hazard_forfeits_round_then_reduces_speed(chase_campaign):
    chase_campaign.run_commands(
        "hazard wren 5 --dc 15 --name weed --lose-round --slow 2 --rounds 1"
    )

    assert (chase_campaign.chase["lead"], chase_campaign.chase["minutes"]) == (1, 15)
    assert get_roll_modifiers(chase_campaign, LOSS)[1] == {"speed": 6, "weed": -2}
    assert get_roll_modifiers(chase_campaign)[1] == {"speed": 6}


@pytest.mark.parametrize(("ship", "result"), [("gull", "escaped"), ("wren", "caught")])
def test_stranded_ship_loses_chase(chase_campaign, ship, result):
    chase_campaign.run_commands(f"hazard {ship} 5 --dc 15 --strand")

    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == (result, "stranded")


def test_hide_without_cover_is_refused(chase_campaign):
    assert "nowhere to hide" in chase_campaign.assert_refused("hide")
    chase_campaign.run_commands("cover", "cover --end")
    assert "nowhere to hide" in chase_campaign.assert_refused("hide")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dice", "is_unseen"), [("9 10", True), ("8 10", False), ("8 10 --mod wren:+1", True)]
)
def test_hide_succeeds_only_if_stealth_exceeds_perception(chase_campaign, dice, is_unseen):
    chase_campaign.run_commands("person add wren Nan --role navigator --stealth 5")
    chase_campaign.run_commands("person add gull Eye --role look-out --perception 3", "cover")

    assert chase_campaign.get_events(f"hide {dice}", "hiding-tried")[0]["unseen"] is is_unseen


def test_hide_is_limited_to_once_per_round(chase_campaign):
    chase_campaign.run_commands("cover", "hide 1 20")

    assert "once a round" in chase_campaign.assert_refused("hide")
    assert "plain sight" in chase_campaign.assert_refused("slip-away")
    chase_campaign.run_commands(TIE)
    assert chase_campaign.get_event_types("hide 1 20") == ["rolled", "rolled", "hiding-tried"]


def test_unseen_quarry_must_choose_and_slip_away_escapes(chase_campaign):
    assert chase_campaign.run_commands("cover", "hide 20 1")["next"] == ["slip-away", "ambush"]
    assert "must choose" in chase_campaign.assert_refused("round")

    chase_campaign.run_commands("slip-away")

    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == (
        "escaped",
        "slipped-away",
    )


def test_only_ambusher_fires_at_150_ft(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add gull light-ballista", "engine add wren light-ballista"
    )
    two_ship_campaign.run_commands(
        "ship set gull --crew 30", "person add gull Mara", "person add wren Bo"
    )

    two_ship_campaign.run_commands("chase gull wren", "cover", "hide 20 1", "ambush")

    assert get_shots_due(two_ship_campaign, GULL) == {"engines": {}, "crew": 0, "officers": []}
    assert get_shots_due(two_ship_campaign, WREN)["engines"] == {"light-ballista": 1}
    for line in ("fire gull light", "crew-fire gull", "officer-fire mara bo --weapon 1d8"):
        assert "may not shoot at this range" in two_ship_campaign.assert_refused(line)
    two_ship_campaign.run_commands("close")
    assert get_shots_due(two_ship_campaign, GULL)["engines"] == {"light-ballista": 1}


def test_crippled_ship_cannot_shortcut_hide_or_slip_away(chase_campaign):
    chase_campaign.run_commands("cover", "damage gull,wren 25 --part tiller")
    assert "Black Gull is crippled" in chase_campaign.assert_refused("shortcut")
    assert "Sea Wren is crippled" in chase_campaign.assert_refused("hide")

    chase_campaign.run_commands("repair wren", "hide 20 1", "damage wren 25 --part tiller")

    assert "Sea Wren is crippled" in chase_campaign.assert_refused("slip-away")


def test_modifier_lasts_for_its_rounds_or_until_ended(chase_campaign):
    chase_campaign.run_commands(
        "modifier add gull +2 bless for 2 rounds", "modifier add wren -1 bad omen"
    )

    modifiers_by_round = [get_roll_modifiers(chase_campaign, line) for line in (WIN, LOSS, WIN)]
    chase_campaign.run_commands("modifier end omen")

    assert [gull.get("bless") for gull, _ in modifiers_by_round] == [2, 2, None]
    assert [wren["bad omen"] for _, wren in modifiers_by_round] == [-1, -1, -1]
    assert get_roll_modifiers(chase_campaign)[1] == {"speed": 6}


@pytest.mark.parametrize(("value", "total", "miles"), [("+2", 18, 2), ("-9", 10, 0)])
def test_speed_modifier_changes_miles_and_clamps_speed_at_0(chase_campaign, value, total, miles):
    chase_campaign.run_commands(f"modifier add wren {value} control winds --speed")

    assert get_roll_totals(chase_campaign, TIE) == [16, total]
    assert chase_campaign.chase["miles"] == miles


def test_modifiers_with_same_name_are_ended_individually(chase_campaign):
    chase_campaign.run_commands("modifier add gull +1 luck", "modifier add gull +2 luck")
    assert "luck (Black Gull) 1 or luck (Black Gull) 2" in chase_campaign.assert_refused(
        "modifier end luck"
    )

    chase_campaign.run_commands("modifier end luck 1")

    assert get_roll_modifiers(chase_campaign)[0]["luck"] == 2


def test_mod_option_applies_to_either_side_for_one_roll(chase_campaign):
    line = f"{TIE} --mod gull:+2 --mod 'wren:−1 fog'"

    assert get_roll_modifiers(chase_campaign, line) == [
        {"speed": 6, "modifier": 2},
        {"speed": 6, "fog": -1},
    ]
    assert get_roll_modifiers(chase_campaign) == [{"speed": 6}, {"speed": 6}]
