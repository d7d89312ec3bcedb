"""The possible results of a d20 roll with advantage and bonus dice."""

from collections import Counter
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from decklog.dice import Dice, parse_roll_result
from decklog.dice.distribution import compute_distribution, compute_mean, is_tractable
from decklog.dice.notation import MAX_NUMBER
from decklog.rules.core.d20 import D20Effects

D20_FACES = range(1, 21)


class D20Result(NamedTuple):
    face: int  # the kept one
    total: int  # with the bonuses of the effects
    weight: float  # relative; a whole number without bonus dice, so that sums are exact


@lru_cache(maxsize=64)
def list_d20_results(effects: D20Effects) -> tuple[D20Result, ...]:
    dice = effects.dice
    face_counts = Counter(
        parse_roll_result(",".join(map(str, faces)), dice).value
        for faces in product(D20_FACES, repeat=dice.count)
    )
    bonus_dice = sum((bonus for _, bonus in effects.bonuses), Dice())
    if not is_tractable(bonus_dice):
        bonus_dice = Dice(bonus=round(compute_mean(bonus_dice)))
    bonuses = compute_distribution(bonus_dice, minimum=-MAX_NUMBER)
    return tuple(
        D20Result(face, face + bonus, count * probability)
        for face, count in face_counts.items()
        for bonus, probability in bonuses.items()
    )
