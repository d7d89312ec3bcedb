"""The probability that one attack hits, and its expected damage."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from itertools import starmap
from typing import TypedDict

from decklog.dice import Dice
from decklog.dice.distribution import (
    Distribution,
    compute_distribution,
    convolve_distributions,
    is_tractable,
)
from decklog.projections.state import Person, State
from decklog.rules.combat.attack_rolls import AttackParameters
from decklog.rules.combat.object_defences import PartDefences
from decklog.rules.core.rolls import RollOutcome, is_successful_roll
from decklog.rules.game_system.health import DamageDefences
from decklog.rules.game_system.registry import get_system
from decklog.rules.odds.d20_results import list_d20_results
from decklog.rules.odds.opposed_rolls import round_odds

type _DiceByEnergyType = dict[str, Dice]

_get_distribution = lru_cache(maxsize=256)(partial(compute_distribution, minimum=0))


class HitOdds(TypedDict):
    against: int | None  # the AC or DC; None for an automatic hit
    hit: float  # includes critical hits
    critical: float
    # Expected hit points lost, where a miss counts as 0. None if there are too many dice.
    damage: float | None


def compute_odds_against_part(
    state: State, attack: AttackParameters, defences: PartDefences
) -> HitOdds:
    """Return the odds of `attack` against a ship's part with `defences`."""
    return _compute_hit_odds(
        state, attack, lambda dice: _compute_mean_part_damage(frozendict(dice), defences)
    )


@lru_cache(maxsize=256)  # a ship's engines are mostly alike, and a page shows each of them
def _compute_mean_part_damage(dice_by_type: frozendict[str, Dice], defences: PartDefences) -> float:
    def compute_modified_distribution(energy_type: str, dice: Dice) -> Distribution:
        distribution: Distribution = defaultdict(float)
        for total, probability in _get_distribution(dice).items():
            distribution[total + defences.compute_modifiers(total, energy_type).total] += (
                probability
            )
        return distribution

    distributions = starmap(compute_modified_distribution, dice_by_type.items())
    return sum(
        defences.compute_lost_hp(total) * probability
        for total, probability in reduce(convolve_distributions, distributions).items()
    )


def compute_odds_against_person(state: State, attack: AttackParameters, person: Person) -> HitOdds:
    """Return the odds of `attack` against `person`, with their defences."""
    defences = get_system(state).defences.build_damage_defences(state, person, attack.qualities)
    return _compute_hit_odds(
        state,
        attack,
        lambda dice: _compute_mean_person_damage(frozendict(dice), defences, attack.is_lethal),
    )


@lru_cache(maxsize=256)  # a page shows each weapon against each foe, and most foes are alike
def _compute_mean_person_damage(
    dice_by_type: frozendict[str, Dice], defences: DamageDefences, is_lethal: bool
) -> float:
    return sum(
        (total + defences.compute_modifiers(total, energy_type, lethal=is_lethal).total)
        * probability
        for energy_type, dice in dice_by_type.items()
        for total, probability in _get_distribution(dice).items()
    )


def _compute_hit_odds(
    state: State,
    attack: AttackParameters,
    compute_mean_damage: Callable[[_DiceByEnergyType], float],
) -> HitOdds:
    damage, target_number = attack.damage, attack.target_number
    hit, critical = 1.0, 0.0
    if target_number is not None:
        bonus, rules = attack.attack_modifiers.total, get_system(state).attacks
        weights: dict[RollOutcome, float] = defaultdict(float)
        for face, total, weight in list_d20_results(attack.effects):
            is_hit = is_successful_roll(face, total + bonus, target_number)
            weights[rules.classify_attack(attack, face, is_hit)] += weight
        total_weight = sum(weights.values())
        hit = round_odds(1 - weights["miss"] / total_weight)
        critical = (weights["threat"] * hit + weights["critical"]) / total_weight
    mean_damage = None
    if is_tractable(damage.normal_hit_dice + damage.critical_dice):
        normal_dice = _group_dice_by_energy_type(attack, is_critical=False)
        critical_dice = _group_dice_by_energy_type(attack, is_critical=True)
        mean_damage = round_odds(
            (hit - critical) * compute_mean_damage(normal_dice)
            + critical * compute_mean_damage(critical_dice)
        )
    return {
        "against": target_number,
        "hit": hit,
        "critical": round_odds(critical),
        "damage": mean_damage,
    }


def _group_dice_by_energy_type(attack: AttackParameters, *, is_critical: bool) -> _DiceByEnergyType:
    """Return the damage dice of a hit, with their bonuses."""
    damage = attack.damage
    hit_dice, extras, multiplier = damage.normal_hit_dice, damage.extras, 1
    if is_critical:
        hit_dice, multiplier = hit_dice + damage.critical_dice, damage.modifier_multiplier
        extras += damage.critical_extras
    base_bonus = hit_dice.bonus + attack.damage_modifiers.total * multiplier
    dice_by_type = {attack.energy_type: Dice(bonus=base_bonus)}
    pools = ((pool.tag, Dice((pool,))) for pool in hit_dice.pools)
    bonuses = ((extra.label, Dice(bonus=extra.dice.bonus)) for extra in extras)
    for label, dice in (*pools, *bonuses):
        energy_type = attack.get_energy_type(label)
        dice_by_type[energy_type] = dice_by_type.get(energy_type, Dice()) + dice
    return dice_by_type
