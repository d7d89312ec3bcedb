"""Chase odds compared with published probabilities, icepool and simulation of the rules."""

from collections import Counter
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest
from icepool import Die, d20
from support.rulebooks import FOUR_SUCCESSES_RULEBOOK, load_rulebook

from decklog import actions
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.odds import stern_chase
from decklog.rules.simulator import Simulator

CATCH_PROBABILITY_BY_EDGE = {-5: 0.0501, -2: 0.2297, 0: 0.5, 1: 0.6494, 2: 0.7703, 5: 0.9499}
RESULT_BY_ODDS_KEY = {"catch": "caught", "escape": "escaped", "haven": "haven"}
ADD_ENGINEER_TEMPLATE = "person add {} {} --role engineer --engineering 6"


def simulate_chases(driver, chase_count):
    """Simulate `chase_count` chases in memory, and return each one's (result, round count)."""
    initial_state, random, outcomes = driver.campaign.state(), Random(1), []
    for _ in range(chase_count):
        simulator, round_count = Simulator(initial_state), 0
        while not simulator.state.chase.result:
            decision = simulator.decide(
                actions.Round(), DiceSource(random), number=1000 + round_count
            )
            simulator.advance(decision.events)
            round_count += 1
        outcomes.append((simulator.state.chase.result, round_count))
    return outcomes


def assert_binomial_count(count, trial_count, probability):
    """Assert that `count` is within 3.5 standard deviations of the binomial mean."""
    mean = trial_count * probability
    assert abs(count - mean) <= 3.5 * sqrt(mean * (1 - probability))


@pytest.mark.slow
@pytest.mark.parametrize(("edge", "catch"), CATCH_PROBABILITY_BY_EDGE.items())
def test_odds_at_lead_0_match_published_probability(two_ship_campaign, edge, catch):
    odds = two_ship_campaign.run_commands(
        f"ship set gull --command {edge}", "chase gull wren", "odds"
    )
    assert round(odds["catch"], 4) == catch
    assert odds["catch"] + odds["escape"] == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(("edge", "catch"), CATCH_PROBABILITY_BY_EDGE.items())
def test_simulated_chases_match_published_probability(two_ship_campaign, edge, catch):
    two_ship_campaign.run_commands(f"ship set gull --command {edge}", "chase gull wren")
    results = [result for result, _ in simulate_chases(two_ship_campaign, 800)]
    assert_binomial_count(results.count("caught"), 800, catch)


@pytest.mark.parametrize("lead", range(-2, 3))
def test_each_lead_step_adds_one_sixth_with_equal_modifiers(two_ship_campaign, lead):
    odds = two_ship_campaign.run_commands(f"chase gull wren --lead {lead}", "odds")
    assert odds["catch"] == pytest.approx((lead + 3) / 6)


def test_even_chase_has_expected_length_of_9_47_rounds(two_ship_campaign):
    assert round(two_ship_campaign.run_commands("chase gull wren", "odds")["rounds"], 2) == 9.47


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        [
            "person add gull Bo --role bosun --cha 2",
            ADD_ENGINEER_TEMPLATE.format("gull", "Cog"),
            ADD_ENGINEER_TEMPLATE.format("wren", "Gear"),
            "chase gull wren --haven 12 --wind 1.5",
            "shortcut",
        ],
        [
            "ship set wren --speed 9",
            "chase gull wren --haven 9 --lead 1",
            "complication foul-wind --exempt gull",
            "modifier add wren 6 gale --speed --rounds 2",
            "modifier add gull -3 fog --rounds 3 --secret",
        ],
        ["chase gull wren --haven 5", "damage wren 200 --part sails", "round 1 20"],
        ["chase gull wren --rules quick", "modifier add wren 8 luck --rounds 2"],
    ],
    ids=["officers and shortcut", "wind and timed modifiers", "damage mid-chase", "quick"],
)
def test_odds_match_simulation(two_ship_campaign, lines):
    odds = two_ship_campaign.run_commands(*lines, "odds")
    outcomes = simulate_chases(two_ship_campaign, 800)
    results = Counter(result for result, _ in outcomes)
    round_counts = [count for _, count in outcomes]
    for key, result in RESULT_BY_ODDS_KEY.items():
        assert_binomial_count(results[result], len(outcomes), odds[key])
    standard_error = stdev(round_counts) / sqrt(len(outcomes))
    assert abs(fmean(round_counts) - odds["rounds"]) < 3.5 * standard_error


def test_odds_with_haven_engineer_and_timed_modifier_match_icepool(two_ship_campaign):
    odds = two_ship_campaign.run_commands(
        ADD_ENGINEER_TEMPLATE.format("wren", "Gear"),
        "chase gull wren --haven 2",
        "modifier add gull 3 bless --rounds 2",
        "odds",
    )

    def advance_round(lead, sixtieths, bless_rounds, margin, engineer_bonus):
        if abs(lead) == 3 or sixtieths >= 120:
            return lead, 120, 0
        margin += 3 * bool(bless_rounds) - engineer_bonus
        sixtieths += (6 + engineer_bonus) * {2: 1, 1: 4, 0: 15, -1: 60, -2: 240}[lead]
        return lead + (margin > 0) - (margin < 0), min(sixtieths, 120), max(bless_rounds - 1, 0)

    chase = Die([(0, 0, 2)])
    for _ in range(20):  # each round covers at least 6 of the 120 sixtieths of a mile
        chase = chase.map(advance_round, (d20 - d20).clip(-5, 5), d20 + 6 >= 15, star=True)
    leads = chase.marginals[0]
    assert odds["catch"] == pytest.approx(float(leads.probability(3)), abs=1e-9)
    assert odds["haven"] == pytest.approx(1 - odds["catch"] - float(leads.probability(-3)))


@pytest.mark.parametrize(("haven", "escape"), [(24, 0.475), (24.1, 0.475 + 0.05 * 0.475)])
def test_deciding_round_takes_precedence_over_haven(two_ship_campaign, haven, escape):
    odds = two_ship_campaign.run_commands(f"chase gull wren --lead -2 --haven {haven}", "odds")
    assert (odds["catch"], odds["escape"]) == (0, pytest.approx(escape))


@pytest.mark.parametrize(
    "options", ["--haven 5 --wind 0", "--haven 5 --wind 5e-324", "--haven 1000000"]
)
def test_unreachable_haven_does_not_change_odds(two_ship_campaign, options):
    odds = two_ship_campaign.run_commands(f"chase gull wren {options}", "odds")
    assert (odds["catch"], odds["haven"], odds["exact"]) == (0.5, 0, True)


def test_arbitrarily_near_haven_takes_one_round(two_ship_campaign):
    odds = two_ship_campaign.run_commands("chase gull wren --lead 2 --haven 5e-324", "odds")
    assert (odds["catch"], odds["haven"], odds["rounds"]) == (0.475, 0.525, 1)


def test_very_long_modifier_is_treated_as_permanent(two_ship_campaign):
    odds = two_ship_campaign.run_commands(
        "chase gull wren", "modifier add gull 2 luck --rounds 1000", "odds"
    )
    assert round(odds["catch"], 4) == CATCH_PROBABILITY_BY_EDGE[2]


@pytest.mark.slow
def test_exceeding_max_nodes_gives_close_estimate_marked_inexact(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands(
        ADD_ENGINEER_TEMPLATE.format("wren", "Gear"), "chase gull wren --haven 60"
    )
    estimate = two_ship_campaign.run_commands("modifier add gull 1 luck --rounds 30", "odds")
    assert not estimate["exact"]
    assert "as it stands (estimated)" in two_ship_campaign.get_output("odds")

    monkeypatch.setattr(stern_chase, "MAX_NODES", 10**9)
    monkeypatch.setattr(stern_chase, "_solve_chase", stern_chase._solve_chase.__wrapped__)
    exact = stern_chase.compute_stern_chase_odds(two_ship_campaign.campaign.state())
    assert exact["exact"]
    assert [estimate[key] for key in RESULT_BY_ODDS_KEY] == pytest.approx(
        [exact[key] for key in RESULT_BY_ODDS_KEY], abs=2e-4
    )


@pytest.mark.parametrize("choice", ["shortcut", "rescue"])
def test_odds_for_choice_equal_odds_after_making_it(two_ship_campaign, choice):
    before = two_ship_campaign.run_commands(
        "chase gull wren --haven 20", "complication overboard wren", "odds"
    )
    after = two_ship_campaign.run_commands(choice, "odds")
    assert before[choice] == {key: after[key] for key in before[choice]}
    assert before[choice]["catch"] > before["catch"]
    assert choice not in after


def test_rescue_that_loses_chase_has_escape_probability_1(two_ship_campaign):
    odds = two_ship_campaign.run_commands(
        "chase gull wren --lead -2", "complication overboard gull", "odds"
    )
    assert (odds["rescue"]["escape"], odds["rescue"]["rounds"]) == (1, 0)


@pytest.mark.parametrize("rules", ["stern", "quick"])
@pytest.mark.parametrize(("crippled", "catch"), [("wren", 1), ("gull", 0)])
def test_crippled_ship_loses_with_probability_1(two_ship_campaign, rules, crippled, catch):
    two_ship_campaign.run_commands(
        f"chase gull wren --rules {rules}", f"damage {crippled} 25 --part tiller"
    )
    assert two_ship_campaign.run_commands("odds")["catch"] == catch


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edge", "speed", "catch"),
    [(0, 5, 0.875), (0, 6, 0.5), (0, 7, 0.125), (5, 5, 0.980), (5, 6, 0.817), (5, 7, 0.385)],
)
def test_quick_chase_odds_match_published_probability(two_ship_campaign, edge, speed, catch):
    two_ship_campaign.run_commands(
        f"ship set gull --seamanship {edge}", f"ship add Hare --speed {speed}"
    )
    assert (
        round(two_ship_campaign.run_commands("chase gull hare --rules quick", "odds")["catch"], 3)
        == catch
    )


def test_quick_chase_odds_follow_pursuer_when_named_second(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren --rules quick", "skip contest", "round 20 1", "round 20 1"
    )
    odds = two_ship_campaign.run_commands("break-away", "round 1 20", "odds")
    assert (odds["pursuer"], odds["catch"]) == ("Sea Wren", 0.75)


def test_odds_output_is_aligned_table(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --haven 20")
    assert two_ship_campaign.get_output("odds").splitlines()[:2] == [
        "Black Gull after Sea Wren  catch  escape  haven  rounds left",
        "  as it stands             35.8%   22.9%  41.4%          6.2",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ([], "No encounter has begun."),
        (["chase gull wren", "give-up"], "The chase is over"),
        (["chase gull wren", "pause"], "paused"),
        (["chase gull wren", "cover", "hide 20 1"], "out of sight"),
        (
            ["chase gull wren", *(f"damage {ship} 25 --part tiller" for ship in ("gull", "wren"))],
            "Both",
        ),
    ],
)
def test_odds_without_computable_chase_are_refused(two_ship_campaign, lines, problem):
    two_ship_campaign.run_commands("status", *lines)
    assert problem in two_ship_campaign.assert_refused("odds")


@pytest.mark.parametrize("lead", [-3, 0, 2])
def test_four_success_odds_match_gamblers_ruin_formula(two_ship_campaign, lead):
    load_rulebook(two_ship_campaign, FOUR_SUCCESSES_RULEBOOK)
    odds = two_ship_campaign.run_commands(
        "ship set gull --command 2", f"chase gull wren --lead {lead}", "odds"
    )
    ratio = (d20 + 2 < d20).probability(True) / (d20 + 2 > d20).probability(True)
    assert odds["catch"] == pytest.approx(
        float((1 - ratio ** (lead + 4)) / (1 - ratio**8)), abs=1e-11
    )
    assert odds["exact"]


@pytest.mark.slow
def test_four_success_odds_with_haven_match_icepool_and_simulation(two_ship_campaign):
    load_rulebook(two_ship_campaign, FOUR_SUCCESSES_RULEBOOK)
    odds = two_ship_campaign.run_commands("chase gull wren --haven 40", "shortcut", "odds")
    minutes_by_lead = {3: 1, 2: 2, 1: 10, 0: 30, -1: 90, -2: 180, -3: 360}

    def advance_round(lead, minutes, margin):
        if abs(lead) == 4 or minutes >= 400:  # 40 miles at speed 6
            return lead, 400
        return lead + (margin > 0) - (margin < 0), min(minutes + minutes_by_lead[lead], 400)

    chase = Die([(0, 0)])
    for edge in [-2, 5, *[0] * 150]:
        chase = chase.map(advance_round, (d20 + edge - d20).sign(), star=True)
    leads = chase.marginals[0]
    assert odds["catch"] == pytest.approx(float(leads.probability(4)), abs=1e-9)
    assert odds["escape"] == pytest.approx(float(leads.probability(-4)), abs=1e-9)
    assert odds["exact"]

    results = Counter(result for result, _ in simulate_chases(two_ship_campaign, 4000))
    for key, result in RESULT_BY_ODDS_KEY.items():
        assert_binomial_count(results[result], 4000, odds[key])


def test_long_modifier_expires_on_longest_track(two_ship_campaign):
    rows = (f'{lead} = {{ distance = "far", minutes = 1 }}' for lead in range(-9, 10))
    load_rulebook(two_ship_campaign, "[chase]\nsuccesses = 10\n[chase.track]\n" + "\n".join(rows))
    two_ship_campaign.run_commands("chase gull wren", "modifier add wren 1 tide")
    permanent_catch = two_ship_campaign.run_commands("modifier add gull 1 luck", "odds")["catch"]
    temporary_catch = two_ship_campaign.run_commands(
        "undo", "modifier add gull 1 luck --rounds 400", "odds"
    )["catch"]
    assert permanent_catch == 0.5 > temporary_catch + 0.001
