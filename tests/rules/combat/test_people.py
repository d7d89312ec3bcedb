"""Damage to people, healing and stabilization."""

import pytest
from support.queries import WREN, get_part_state, get_rolls


@pytest.fixture
def single_person_campaign(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Ann --hp 6 --con 14")
    return two_ship_campaign


def get_person_fields(driver, *keys, name="Ann"):
    """Return the status values of person `name` for `keys` (default: hp and state)."""
    return tuple(driver.get_person(name)[key] for key in keys or ("hp", "state"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "expected_hp", "expected_state"),
    [(5, 1, "ok"), (6, 0, "disabled"), (7, -1, "dying"), (19, -13, "dying"), (20, -14, "dead")],
)
def test_hit_points_determine_person_state(
    single_person_campaign, damage, expected_hp, expected_state
):
    single_person_campaign.run_commands(f"damage ann {damage}")

    assert get_person_fields(single_person_campaign) == (expected_hp, expected_state)


def test_constitution_defaults_to_10(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Ann --hp 1", "damage ann 10")
    assert get_person_fields(two_ship_campaign) == (-9, "dying")

    two_ship_campaign.run_commands("damage ann 1")

    assert get_person_fields(two_ship_campaign) == (-10, "dead")


def test_temporary_hit_points_are_lost_first_and_not_restored_by_healing(single_person_campaign):
    single_person_campaign.run_commands("temp-hp ann 7", "damage ann 4")
    assert get_person_fields(single_person_campaign, "hp", "temporary") == (6, 3)

    single_person_campaign.run_commands("damage ann 5", "heal ann 9")

    assert get_person_fields(single_person_campaign, "hp", "temporary") == (6, 0)


@pytest.mark.parametrize("command_name", ["repair", "heal"])
def test_repair_is_clamped_at_maximum_and_reports_actual_gain(two_ship_campaign, command_name):
    two_ship_campaign.run_commands("ship part wren sails --max 100 --hp 95")

    reply = two_ship_campaign.run_commands(f"{command_name} wren 20 --part sails")

    assert reply["text"] == ["Sea Wren repairs her sails by 5 hp: 100/100."]
    two_ship_campaign.run_commands("undo")
    assert get_part_state(two_ship_campaign, WREN, "sails") == (95, "ok")


def test_healing_stabilizes_dying_person_until_next_damage(single_person_campaign):
    single_person_campaign.run_commands("damage ann 11")

    states = [
        single_person_campaign.run_commands(command) and get_person_fields(single_person_campaign)
        for command in ("heal ann 1", "damage ann 1", "heal ann 6")
    ]

    assert states == [(-4, "stable"), (-5, "dying"), (1, "ok")]


def test_dead_person_cannot_be_healed_but_setting_hp_revives_them(single_person_campaign):
    single_person_campaign.run_commands("person add gull Bo", "damage ann 20")
    assert "Ann is dead" in single_person_campaign.assert_refused("heal ann 20")
    assert single_person_campaign.get_event_types("heal ann,bo 20") == ["person-healed"]

    single_person_campaign.run_commands("person set ann --hp-now 2")

    assert get_person_fields(single_person_campaign) == (2, "ok")


def test_nonlethal_damage_accumulates_separately_to_staggered_then_unconscious(
    single_person_campaign,
):
    commands = (
        "damage ann 5 --nonlethal",
        "damage ann 1",
        "damage ann 1 --nonlethal",
        "heal ann 2",
    )

    states = [
        single_person_campaign.run_commands(command)
        and get_person_fields(single_person_campaign, "hp", "nonlethal", "state")
        for command in commands
    ]

    assert states == [(6, 5, "ok"), (5, 5, "staggered"), (5, 6, "unconscious"), (6, 4, "ok")]


def test_temporary_hit_points_raise_the_nonlethal_threshold(single_person_campaign):
    single_person_campaign.run_commands("temp-hp ann 2", "damage ann 6 --nonlethal")

    assert get_person_fields(single_person_campaign, "temporary", "state") == (2, "ok")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("die", "expected_health"),
    [("11", (-3, "stable")), ("10", (-4, "dying")), ("t13", (-3, "stable"))],
)
def test_dying_person_is_offered_dc_10_constitution_check_that_ends_their_turn(
    melee_campaign, die, expected_health
):
    reply = melee_campaign.run_commands("damage bo 15", "next")
    assert reply["next"][0] == "stabilize"
    assert reply["decisions"][-1].startswith("Bo is dying")

    [check] = get_rolls(melee_campaign, f"stabilize {die}")

    assert (check["against"], check["modifiers"]["negative hp"]) == (10, -3)
    assert (get_person_fields(melee_campaign, name="Bo"), melee_campaign.encounter["turn"]) == (
        expected_health,
        "Cy",
    )


@pytest.mark.parametrize(("die", "expected_health"), [(20, (-13, "stable")), (19, (-14, "dead"))])
def test_only_natural_20_stabilizes_at_1_hp_above_death(
    single_person_campaign, die, expected_health
):
    single_person_campaign.run_commands("damage ann 19", f"stabilize ann {die}")

    assert get_person_fields(single_person_campaign) == expected_health


def test_helped_stabilization_needs_no_roll_and_works_on_any_turn(melee_campaign):
    melee_campaign.run_commands("damage bo 15")
    assert melee_campaign.assert_refused("stabilize") == "Ann is not dying. Name who rolls: Bo."

    assert melee_campaign.get_event_types("stabilize bo --helped") == ["person-state-changed"]
    assert (get_person_fields(melee_campaign, name="Bo"), melee_campaign.encounter["turn"]) == (
        (-3, "stable"),
        "Ann",
    )


def test_stabilize_is_suggested_for_dying_party_member_after_boarding_ends(melee_campaign):
    assert melee_campaign.run_commands("damage ann 21", "end")["next"][0] == "stabilize"
