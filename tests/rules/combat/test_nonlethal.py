"""Every syntax for nonlethal damage has the same effect."""

import pytest


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "damage ann 8 --nonlethal",
        "damage ann 8 nonlethal",
        "damage ann t8 nonlethal",
        "damage ann 8 --type nonlethal",
        "damage ann 8 fire --type Non-Lethal",
        "damage ann 8 nonlethal cold",
        "attack ann t30 t8 --by cy --type nonlethal",
    ],
)
def test_nonlethal_damage_in_any_syntax_leaves_hit_points_unchanged(melee_campaign, command):
    melee_campaign.run_commands(command)
    assert (
        melee_campaign.get_person("Ann")["hp"],
        melee_campaign.get_person("Ann")["nonlethal"],
    ) == (20, 8)


def test_condition_deals_nonlethal_damage_each_turn(melee_campaign):
    melee_campaign.run_commands("condition bo choking --each-turn '2 nonlethal'", "next")
    assert (
        melee_campaign.get_person("Bo")["hp"],
        melee_campaign.get_person("Bo")["nonlethal"],
    ) == (12, 2)


def test_nonlethal_energy_damage_is_reduced_by_resistance(melee_campaign):
    melee_campaign.run_commands("person set ann --resist 'cold 5'", "damage ann 8 nonlethal cold")
    assert melee_campaign.get_person("Ann")["nonlethal"] == 3


@pytest.mark.parametrize(
    "command", ["damage wren 8 nonlethal", "condition wren rot --each-turn '2 nonlethal'"]
)
def test_nonlethal_damage_to_ship_is_refused(melee_campaign, command):
    assert "takes no nonlethal damage" in melee_campaign.assert_refused(command)
