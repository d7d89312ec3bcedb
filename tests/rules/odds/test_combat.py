"""Odds of shots, the contest and attacks, compared with icepool and simulation of the rules."""

from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest
from icepool import d, d6, d8, d20

from decklog import actions
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator


def build_damage_distribution(damage, bonus, target_number, threat=20, multiplier=2):
    """Return the icepool distribution of one attack's damage, where a miss is 0."""
    is_hit = d20.map(lambda face: face == 20 or (face > 1 and face + bonus >= target_number))

    def get_damage_for_face(face):
        if face == 1 or (face < 20 and face + bonus < target_number):
            return 0
        return is_hit.if_else(multiplier @ damage, damage) if face >= threat else damage

    return d20.map(get_damage_for_face)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "damage", "threat", "multiplier", "dc"),
    [
        ("light-ballista", 3 @ d8, 19, 2, None),
        ("heavy-ballista", 4 @ d8, 19, 2, None),
        ("light-catapult", 4 @ d6, 20, 2, 15),
        ("standard-catapult", 6 @ d6, 20, 2, 20),
        ("cannon --damage 6d6+2/x4 --crew 3", 6 @ d6 + 2, 20, 4, None),
        ("swivel --damage 4d6k3/15-20/x3 --crew 1", d6.highest(4, 3), 15, 3, None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_shot_odds_for_each_part_match_icepool(
    two_ship_campaign, engine, damage, threat, multiplier, dc
):
    two_ship_campaign.run_commands("ship add Ram --type warship --seamanship 9")
    two_ship_campaign.run_commands(
        f"engine add gull bow --attack 2 --type {engine}", "engage gull ram"
    )
    (shot,) = two_ship_campaign.run_commands("odds")["shots"]
    warship_parts = {"structure": (11, 10, 1200), "sails": (15, 0, 320), "oars": (21, 5, 600)}
    for part, (ac, hardness, hp) in (warship_parts | {"tiller": (19, 5, 25)}).items():
        expected = build_damage_distribution(damage, 2, dc or ac, threat, multiplier)
        assert shot["parts"][part]["against"] == (dc or ac)
        assert shot["parts"][part]["hit"] == pytest.approx(float((expected > 0).mean()))
        assert shot["parts"][part]["damage"] == pytest.approx(
            float((expected - hardness).clip(0, hp).mean())
        )


@pytest.mark.slow
def test_shot_odds_match_simulation(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add gull bow --type sling --damage 4d10-12/12-20/x3 --crew 1 --attack 3"
    )
    expected = two_ship_campaign.run_commands("engage gull wren", "odds")["shots"][0]["parts"][
        "tiller"
    ]
    initial_state, random = two_ship_campaign.campaign.state(), Random(1)
    fire_action, hp_losses, outcomes = actions.Fire(ship="gull", engine="bow", at="tiller"), [], []
    for _ in range(2000):
        events = Simulator(initial_state).decide(fire_action, DiceSource(random)).events
        hp_losses.append(sum(event.lost for event in events if event.type == "part-damaged"))
        outcomes += [event.outcome for event in events if event.type == "rolled"]
    assert abs(fmean(hp_losses) - expected["damage"]) < 3.5 * stdev(hp_losses) / sqrt(2000)
    assert outcomes.count("miss") / 2000 == pytest.approx(1 - expected["hit"], abs=0.035)
    assert outcomes.count("critical") / 2000 == pytest.approx(expected["critical"], abs=0.035)


def test_odds_list_only_due_shots_and_group_identical_engines(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set gull --crew 60", "engine add gull bolt --type light-ballista --count 20"
    )
    odds = two_ship_campaign.run_commands(
        "engage gull wren", 'fire gull "bolt 1" --attack 1', "odds"
    )
    assert [shot["engine"] for shot in odds["shots"]] == [
        f"bolt {number}" for number in range(2, 21)
    ]
    assert odds["crews"] == [{"ship": "Black Gull", "hands": 20, "twenties": 1}]
    assert two_ship_campaign.get_output("odds").splitlines()[1].startswith("  bolt 2 and 18 more")
    two_ship_campaign.run_commands("volley", "crew-fire gull")
    assert "No engine or crew shot is due" in two_ship_campaign.get_output("odds")


@pytest.mark.parametrize("damage", ["1000d10000", "40d6k3"])
def test_oversized_damage_dice_give_hit_probability_without_damage(two_ship_campaign, damage):
    two_ship_campaign.run_commands(
        f"engine add gull doom --type doom --damage {damage} --crew 1", "engage gull wren"
    )
    sails = two_ship_campaign.run_commands("odds")["shots"][0]["parts"]["sails"]
    assert (sails["hit"], sails["damage"]) == (0.75, None)
    assert "75%, ? hp" in two_ship_campaign.get_output("odds")


def test_odds_list_free_officers_with_weapons_in_range(two_ship_campaign):
    two_ship_campaign.run_commands(
        *("person add gull Mara", "person add wren pirate --count 3 --ac 15"),
        *("weapon add mara cutlass 1d6", "weapon add mara longbow 1d8/x3 --kind bow --attack 4"),
        *("weapon add mara ray 4d6 --spell medium", "engage gull wren"),
    )
    assert two_ship_campaign.get_output("odds").splitlines()[:2] == [
        "Mara attacks               longbow",
        "  pirate 1 and 2 more  50%, 2.5 hp",
    ]
    assert {
        attack["weapon"] for attack in two_ship_campaign.run_commands("close", "odds")["attacks"]
    } == {"longbow", "ray"}
    assert two_ship_campaign.run_commands('officer-fire mara "pirate 1"', "odds")["attacks"] == []


def test_odds_omit_contest_when_ship_is_sinking(two_ship_campaign):
    assert "contest" in two_ship_campaign.run_commands("engage gull wren", "odds")
    assert "contest" not in two_ship_campaign.run_commands("damage wren 2000", "odds")


def test_catch_bonus_applies_to_one_contest_roll_and_tie_spends_it(two_ship_campaign):
    odds_with_bonus = two_ship_campaign.run_commands(
        "chase gull wren --lead 2", "round 20 1", "odds"
    )["contest"]
    assert two_ship_campaign.run_commands("skip", "odds")["contest"] == odds_with_bonus

    even_roll = d(2) - 1
    first_roll = (d20 + 5 - d20).map(lambda margin: int(margin > 0) if margin else even_roll)
    wins = first_roll + 2 @ even_roll
    assert odds_with_bonus["Black Gull"]["win"] == pytest.approx(float((wins >= 2).mean()))
    assert odds_with_bonus["Black Gull"]["sweep"] == pytest.approx(float(wins.probability(3)))
    assert odds_with_bonus["Sea Wren"]["sweep"] == pytest.approx(float(wins.probability(0)))

    odds_after_tie = two_ship_campaign.run_commands("round 5 10", "odds")["contest"]
    assert odds_after_tie["Black Gull"] == {"win": 0.5, "sweep": 0.125}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "win", "sweep"),
    [
        (["round 20 1"], 0.75, 0.25),
        (["round 20 1", "round 20 1"], 1, 0.5),
        (["round 20 1", "round 1 20", "round 1 20"], 0, 0),
        (["round 1 20", "damage wren 25 --part tiller"], 1, 1),
        (["round 20 1", "round 20 1", "damage gull 25 --part tiller"], 1, 0),
    ],
)
def test_contest_odds_account_for_current_wins(two_ship_campaign, lines, win, sweep):
    odds = two_ship_campaign.run_commands("engage gull wren", "skip contest", *lines, "odds")
    assert odds["contest"]["Black Gull"] == {"win": win, "sweep": sweep}


def test_melee_odds_list_each_weapon_against_each_standing_foe(two_ship_campaign):
    two_ship_campaign.run_commands(
        *("person add gull Mara", "person add gull Mate"),
        *("person add wren Rook --ac 25", "person add wren Fallen", "damage fallen 12"),
        "weapon add mara cutlass 1d6+2/18-20 --attack 5",
        "weapon add mara missile 1d4+1 --sure-hit",
        "board gull wren",
    )
    assert "nobody's turn" in two_ship_campaign.assert_refused("odds")
    cutlass, missile = two_ship_campaign.run_commands("initiative mara t99", "initiative", "odds")[
        "attacks"
    ]
    assert (cutlass["target"], cutlass["hit"], cutlass["critical"]) == ("Rook", 0.05, 0.0025)
    assert cutlass["damage"] == pytest.approx(
        float(build_damage_distribution(d6 + 2, 5, 25, 18).mean())
    )
    assert (missile["hit"], missile["critical"], missile["damage"]) == (1, 0, 3.5)
    assert "  Rook        5%, 0.3 hp  100%, 3.5 hp" in two_ship_campaign.get_output("odds")
