"""Broken and destroyed ship parts, and their effects."""

import pytest
from support.queries import GULL, WREN, get_part_state, get_roll_modifiers


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "max_hp", "max_damage_while_ok"),
    [("structure", 1200, 600), ("sails", 320, 159), ("oars", 600, 299), ("tiller", 25, 12)],
)
def test_part_breaks_at_threshold_and_hp_is_clamped_at_0(
    two_ship_campaign, part, max_hp, max_damage_while_ok
):
    two_ship_campaign.run_commands(
        "ship set wren --type warship", f"damage wren {max_damage_while_ok} --part {part}"
    )
    assert get_part_state(two_ship_campaign, WREN, part) == (max_hp - max_damage_while_ok, "ok")

    assert two_ship_campaign.get_event_types(f"damage wren 1 --part {part}") == [
        "part-damaged",
        "part-state-changed",
    ]
    assert get_part_state(two_ship_campaign, WREN, part)[1] == "broken"

    two_ship_campaign.run_commands(f"damage wren 9999 --part {part}")
    assert get_part_state(two_ship_campaign, WREN, part) == (0, "destroyed")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage_by_part", "expected_speed", "expected_seamanship", "expected_ac"),
    [
        ({"structure": 601}, 3, -2, 0),
        ({"sails": 160}, 3, 0, 2),
        ({"oars": 300}, 3, 0, 2),
        ({"sails": 320}, 3, 0, 2),
        ({"tiller": 13}, 7, -10, 2),
        ({"structure": 601, "sails": 160, "oars": 300, "tiller": 13}, 3, -12, 0),
    ],
)
def test_broken_parts_reduce_speed_seamanship_and_ac(
    two_ship_campaign, damage_by_part, expected_speed, expected_seamanship, expected_ac
):
    two_ship_campaign.run_commands("ship set wren --type warship --speed 7")

    two_ship_campaign.run_commands(
        *(f"damage wren {amount} --part {part}" for part, amount in damage_by_part.items())
    )

    ship = two_ship_campaign.get_ship(WREN)
    assert (ship["speed"], ship["seamanship"]) == (expected_speed, expected_seamanship)
    assert (ship["parts"]["structure"]["ac"], ship["crippled"]) == (expected_ac, False)


def test_short_handed_and_broken_tiller_penalties_do_not_stack_or_affect_ac(contest_campaign):
    contest_campaign.run_commands(
        "crew lose gull 1", "crew lose wren 1", "damage wren 13 --part tiller"
    )

    assert get_roll_modifiers(contest_campaign) == [{"short-handed": -10}, {"broken tiller": -10}]
    assert contest_campaign.get_ship(GULL)["parts"]["sails"]["ac"] == 6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup_command", "crippling_command", "expected_cause"),
    [
        ("damage wren 1199", "damage wren 1", "sinking"),
        ("damage wren 24 --part tiller", "damage wren 1 --part tiller", "cannot steer"),
        ("damage wren 320 --part sails", "damage wren 600 --part oars", "no propulsion"),
        ("crew disable wren 40", "crew disable wren 1", "too few hands"),
    ],
)
def test_ship_is_crippled_at_each_threshold(
    two_ship_campaign, setup_command, crippling_command, expected_cause
):
    two_ship_campaign.run_commands("ship set wren --type warship", setup_command)
    assert not two_ship_campaign.get_ship(WREN)["crippled"]

    assert two_ship_campaign.get_event_types(crippling_command)[-1] == "ship-state-changed"
    assert two_ship_campaign.get_ship(WREN)["crippled_by"] == expected_cause


def test_damage_and_casualties_persist_and_repair_restores_only_parts(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engage gull wren", "damage wren 200 --part sails", "damage wren 9"
    )
    assert two_ship_campaign.run_commands("crew disable wren 4", "end")["next"][:2] == [
        "crew recover",
        "repair",
    ]

    two_ship_campaign.run_commands("chase gull wren")
    assert (
        get_part_state(two_ship_campaign, WREN, "sails"),
        two_ship_campaign.get_ship(WREN)["crew"],
    ) == ((160, "broken"), 16)

    assert two_ship_campaign.get_event_types("repair wren") == [
        "part-repaired",
        "part-repaired",
        "part-state-changed",
    ]
    assert (
        get_part_state(two_ship_campaign, WREN, "sails"),
        two_ship_campaign.get_ship(WREN)["crew"],
    ) == ((360, "ok"), 16)


def test_repair_of_undamaged_part_suggests_the_damaged_part(two_ship_campaign):
    two_ship_campaign.run_commands("damage wren 20 --part sails")

    assert two_ship_campaign.assert_refused("repair wren 10").endswith("Give --part sails.")
