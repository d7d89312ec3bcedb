"""Damage distributions of the handlers, compared with an independent icepool model."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest
from support.queries import WIN

from decklog import actions
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator

D20_FACES = range(1, 21)
ATTACK_BONUS, SEAMANSHIP = 3, 5
# (engine, target part, dice count, sides, lowest threat, multiplier, target number, hardness)
SHOTS = {
    "light ballista": ("light-ballista", "structure", 3, 8, 19, 2, 2 + SEAMANSHIP, 10),
    "heavy ballista": ("heavy-ballista", "oars", 4, 8, 19, 2, 12 + SEAMANSHIP, 5),
    "light catapult": ("light-catapult", "sails", 4, 6, 20, 2, 15, 0),
    "standard catapult": ("standard-catapult", "structure", 6, 6, 20, 2, 20, 10),
    "swivel gun": ("gun --damage 2d4/x4", "oars", 2, 4, 20, 4, 12 + SEAMANSHIP, 5),
}


def build_shot_damage_die(dice_count, sides, threat, multiplier, target_number, hardness):
    def is_hit(face):
        return face == 20 or (face > 1 and face + ATTACK_BONUS >= target_number)

    def get_damage_die(attack, confirm):
        if not is_hit(attack):
            return 0
        applied_multiplier = multiplier if attack >= threat and is_hit(confirm) else 1
        return (dice_count * applied_multiplier) @ icepool.d(sides)

    return subtract_hardness(icepool.map(get_damage_die, icepool.d20, icepool.d20), hardness)


def subtract_hardness(die, hardness):
    return (die - hardness).clip(0, None)


def get_probabilities(die):
    return {
        outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items() if weight
    }


def compute_sum_distribution(dice_count, sides):
    """Return the probability of each sum of `dice_count` dice, computed without icepool."""
    distribution = {0: Fraction(1)}
    for _ in range(dice_count):
        previous, distribution = distribution, Counter()
        for (total, probability), face in product(previous.items(), range(1, sides + 1)):
            distribution[total + face] += probability / sides
    return distribution


def simulate_events(state, action, random=None):
    return (
        Simulator(state)
        .decide(action, DiceSource(random), number=99, timestamp="2027-01-01")
        .events
    )


def get_part_damage(events):
    return [event.lost for event in events if event.type == "part-damaged"]


def start_engagement(driver, engine):
    driver.run_commands(f"ship set wren --type warship --seamanship {SEAMANSHIP} --structure 99999")
    driver.run_commands(f"engine add gull {engine} --attack {ATTACK_BONUS}", "engage gull wren")
    return driver.campaign.state()


@pytest.mark.slow
@pytest.mark.parametrize("shot", SHOTS)
def test_shot_damage_distribution_matches_icepool_exactly(two_ship_campaign, shot):
    engine, part, dice_count, sides, threat, multiplier, target_number, hardness = SHOTS[shot]
    state = start_engagement(two_ship_campaign, engine)
    extra_dice_count = dice_count * (multiplier - 1)

    def simulate_shot(attack, confirm, damage=dice_count, crit_damage=extra_dice_count):
        dice = {"attack": attack, "confirm": confirm, "damage": damage, "crit_damage": crit_damage}
        return simulate_events(
            state, actions.Fire(ship="gull", engine=engine.split()[0], at=part, **dice)
        )

    # Group the d20 pairs by the rolls that they trigger, to enumerate damage once per group.
    pairs_by_purposes = {}
    for pair in product(D20_FACES, D20_FACES):
        purposes = tuple(event.purpose for event in simulate_shot(*pair) if event.type == "rolled")
        pairs_by_purposes.setdefault(purposes, []).append(pair)
    distribution = Counter()
    for purposes, equivalent_pairs in pairs_by_purposes.items():
        extra_distribution = (
            compute_sum_distribution(extra_dice_count, sides)
            if "critical damage" in purposes
            else {extra_dice_count: 1}
        )
        for (base_total, base_probability), (extra_total, extra_probability) in product(
            compute_sum_distribution(dice_count, sides).items(), extra_distribution.items()
        ):
            events = simulate_shot(*equivalent_pairs[0], base_total, extra_total)
            probability = (
                Fraction(len(equivalent_pairs), 400) * base_probability * extra_probability
            )
            distribution[sum(get_part_damage(events))] += probability

    assert distribution == get_probabilities(
        build_shot_damage_die(dice_count, sides, threat, multiplier, target_number, hardness)
    )


@pytest.mark.slow
def test_seeded_volley_damage_sample_fits_icepool_distribution(two_ship_campaign):
    engine, _, *shot_parameters = SHOTS["light ballista"]
    state = start_engagement(two_ship_campaign, f"{engine} --count 200")
    random, shot_count = Random(1), 4000

    samples = [
        sample
        for _ in range(shot_count // 200)
        for sample in get_part_damage(simulate_events(state, actions.Volley(), random))
    ]
    samples += [0] * (shot_count - len(samples))

    expected = build_shot_damage_die(*shot_parameters)
    cdf_differences = [
        sum(sample <= upper_bound for sample in samples) / shot_count
        - expected.probability("<=", upper_bound)
        for upper_bound in expected
    ]
    # The Kolmogorov-Smirnov critical value at the 1% significance level.
    assert max(map(abs, cdf_differences)) < 1.63 / shot_count**0.5


@pytest.mark.slow
@pytest.mark.parametrize(("has_fitted_ram", "dice_count"), [(False, 8), (True, 10)])
def test_ram_damage_distribution_matches_icepool_exactly(
    contest_campaign, has_fitted_ram, dice_count
):
    contest_campaign.run_commands(
        "ship set wren --hardness 10",
        *(["ship set gull --fitted-ram"] if has_fitted_ram else []),
        *[WIN] * 3,
    )
    state = contest_campaign.campaign.state()

    target_distribution, rammer_distribution = Counter(), Counter()
    for total, probability in compute_sum_distribution(dice_count, 8).items():
        target_damage, *rammer_damage = get_part_damage(
            simulate_events(state, actions.Ram(damage=total))
        )
        target_distribution[target_damage] += probability
        rammer_distribution[sum(rammer_damage)] += probability

    damage_die = dice_count @ icepool.d8
    assert target_distribution == get_probabilities(subtract_hardness(damage_die, 10))
    assert rammer_distribution == (
        {0: 1} if has_fitted_ram else get_probabilities(subtract_hardness(damage_die // 2, 5))
    )
