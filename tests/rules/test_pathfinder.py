"""Conformance to unambiguous rules of Pathfinder and of the source text."""

import re
from pathlib import Path

import pytest
from support.queries import (
    GULL,
    WREN,
    advance_turns,
    get_damage_amounts,
    get_output_lines,
    get_rolls,
)


def get_health(driver, name):
    person = driver.get_person(name)
    return person["hp"], person["nonlethal"], person["state"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "weapon",
    [
        "1d12+7+1d6[fire]/x3",
        "1d12+7+1d6/x3",
        "'1d12+7/x3 plus 1d6 fire'",
        "'(1d12+7/x3 plus 1d6 sneak attack)'",
    ],
)
def test_critical_does_not_multiply_extra_dice(melee_campaign, weapon):
    command = f"attack bo 20 10,4 --confirm 20 --crit-damage 1,2 --weapon {weapon}"
    assert get_damage_amounts(melee_campaign, command) == [(10 + 1 + 2) + 21 + 4]


def test_hit_reduced_below_1_by_penalties_deals_1_nonlethal(melee_campaign):
    melee_campaign.run_commands("attack bo 15 2 --weapon 1d4-3")
    assert get_health(melee_campaign, "Bo") == (12, 1, "ok")


def test_nonlethal_damage_above_maximum_hp_is_lethal(melee_campaign):
    melee_campaign.run_commands("damage cy 13 --nonlethal")
    assert get_health(melee_campaign, "Cy") == (7, 10, "unconscious")
    melee_campaign.run_commands("undo", "damage cy 60 --nonlethal")
    assert get_health(melee_campaign, "Cy") == (-40, 10, "dead")


def test_disabled_attacker_loses_1_hp_and_dying_check_is_deferred_one_round(melee_campaign):
    melee_campaign.run_commands("damage ann 20", "attack bo 15/14 3/2")
    assert (get_health(melee_campaign, "Ann"), melee_campaign.get_person("Bo")["hp"]) == (
        (-1, 0, "dying"),
        3,
    )
    assert get_rolls(melee_campaign, "next") == []


def test_disabled_caster_loses_1_hp_even_when_healing_self(melee_campaign):
    melee_campaign.run_commands("damage ann 20", "heal ann 7 --by ann")
    assert get_health(melee_campaign, "Ann") == (6, 0, "ok")


@pytest.mark.parametrize("command", ["next", "next cy"])
def test_advancing_past_dying_person_rolls_constitution_check(melee_campaign, command):
    melee_campaign.run_commands("damage bo 15", *(["next"] if command == "next" else []))
    [check] = get_rolls(melee_campaign, command, "Constitution")
    assert check["modifiers"] == {"Constitution": 2, "negative hp": -3}
    assert (
        get_health(melee_campaign, "Bo")[::2]
        == {"success": (-3, "stable"), "failure": (-4, "dying")}[check["outcome"]]
    )
    assert melee_campaign.encounter["turn"] == "Cy"


def test_dying_check_prompts_for_roll_when_prompting_is_enabled(melee_campaign):
    melee_campaign.run_commands("damage bo 15", "next")
    prompts = []
    melee_campaign.context.prompt_for_roll = lambda description, dice: (
        prompts.append(description) or "20"
    )
    melee_campaign.run_commands("next")
    assert (prompts, melee_campaign.get_person("Bo")["state"]) == (["Bo, Constitution"], "stable")


def test_shaken_subtracts_2_from_attack_and_is_labelled(melee_campaign):
    melee_campaign.run_commands("person set bo --ac 19", "condition ann shaken")
    assert "Ann, attack: d20 [15] + bonus 4 - shaken 2 = 17 against 19, miss" in get_output_lines(
        melee_campaign, "attack bo 15"
    )


def test_undead_is_destroyed_at_0_hp_and_never_reported_as_hurt(melee_campaign):
    melee_campaign.run_commands("person add wren zombie --con none")
    assert get_output_lines(melee_campaign, "damage zombie 10")[-1] == "zombie is destroyed."
    melee_campaign.run_commands("damage zombie 1")
    assert melee_campaign.get_person("zombie")["condition"] == "destroyed"
    assert "hurt" not in melee_campaign.get_output("export --format txt")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected_remaining_turns"),
    [
        (["next", "initiative ann 2"], ["Cy"]),
        (["next", "leave ann", "initiative ann 2"], ["Cy"]),
        (["attack bo 2", "initiative ann 2"], ["Cy"]),
        (["initiative ann 2"], ["Cy", "Ann"]),
        (["next", "initiative cy 20"], ["Cy"]),
        (["leave cy", "next", "initiative cy 20"], ["Cy"]),
    ],
    ids=[
        "lower",
        "rejoins lower",
        "after an attack",
        "before an attack",
        "higher",
        "rejoins higher",
    ],
)
def test_changed_initiative_gives_exactly_one_turn_per_round(
    melee_campaign, commands, expected_remaining_turns
):
    melee_campaign.run_commands(*commands)
    assert (melee_campaign.encounter["turn"], melee_campaign.encounter["round"]) == ("Bo", 1)
    assert advance_turns(melee_campaign, len(expected_remaining_turns)) == expected_remaining_turns
    assert melee_campaign.encounter["round"] == 1
    assert sorted(advance_turns(melee_campaign, 3)) == ["Ann", "Bo", "Cy"]
    assert melee_campaign.encounter["round"] == 2


def test_next_with_name_grants_second_turn_after_initiative_change(melee_campaign):
    melee_campaign.run_commands("next", "initiative ann 2", "next", "next ann")
    assert (melee_campaign.encounter["turn"], melee_campaign.encounter["round"]) == ("Ann", 1)


def test_pistol_is_ranged_and_targets_touch_ac_only_during_boarding(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Ann", "weapon add ann pistol 1d8/x4")
    two_ship_campaign.run_commands("person add wren Bo --ac 18 --touch 11", "engage gull wren")
    assert get_rolls(two_ship_campaign, "officer-fire ann bo 12 4")[0]["against"] == 18
    two_ship_campaign.run_commands("skip boarding", "condition bo prone")
    assert get_rolls(two_ship_campaign, "attack bo 12 4 --by ann")[0]["against"] == 11 + 4


def test_quick_chase_opposes_pursuer_pilot_to_quarry_captain(two_ship_campaign):
    for ship in ("gull", "wren"):
        two_ship_campaign.run_commands(
            f"person add {ship} {ship}-pilot --role pilot --seamanship 9"
        )
        two_ship_campaign.run_commands(
            f"person add {ship} {ship}-captain --role captain --seamanship 2"
        )
    two_ship_campaign.run_commands("chase 'black gull' 'sea wren' --rules quick")
    pursuer_line, quarry_line, _ = get_output_lines(two_ship_campaign, "round 10 10")
    assert pursuer_line.startswith(f"{GULL} (gull-pilot)") and quarry_line.startswith(
        f"{WREN} (wren-captain)"
    )
    assert (
        get_output_lines(two_ship_campaign, "skip contest")
        and "(wren-pilot)" in get_output_lines(two_ship_campaign, "round 10 10")[1]
    )


def test_captain_at_the_helm_cannot_use_officer_fire(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --role captain --seamanship 8", "weapon add mara longbow 1d8"
    )
    two_ship_campaign.run_commands("person add wren Bo", "engage gull wren")
    assert "at the helm" in two_ship_campaign.assert_refused("officer-fire mara bo")
    two_ship_campaign.run_commands("person add gull Pike --role pilot --seamanship 3")
    assert two_ship_campaign.get_events("officer-fire mara bo", "person-attacked")


def test_people_on_a_prize_have_no_role_or_turn_until_recruited(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add wren Vorsk --role captain --command 9", "person add gull Ann"
    )
    two_ship_campaign.run_commands(
        "board gull wren", "winner gull", "prize", "ship add Kite", "chase wren kite"
    )
    assert "Vorsk" not in get_output_lines(two_ship_campaign, "round 10 10")[0]
    two_ship_campaign.run_commands("skip boarding")
    assert two_ship_campaign.encounter["lacking_initiative"] == []
    two_ship_campaign.run_commands("end", "person set vorsk --party", "chase wren kite")
    assert "(Vorsk)" in get_output_lines(two_ship_campaign, "round 10 10")[0]


@pytest.mark.parametrize("topic", ["rolled off", "mishap", "ranging"])
def test_rules_page_marks_known_deviation_as_departs(topic):
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    assert re.findall(rf"^\|[^|]*{topic}[^|]*\| (\w+) \|", page, re.MULTILINE) == ["Departs"]
