"""Roll dice, and parse the result of a roll: `14`, `4,6,2` or `t23`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from random import Random

from decklog.dice.notation import Dice, Pool
from decklog.errors.exceptions import DiceError
from decklog.text.normalization import normalize_signs

_CALLED_TOTAL = re.compile(r"t\s*([-+]?[0-9]{1,4})", re.IGNORECASE)
_NUMBER_LIST = re.compile(r"-?[0-9]{1,9}(?:\s*,\s*[0-9]{1,9})*")
_ZERO_FACE_VALUES = {10: 10, 100: 100}  # by sides: a physical d10 shows 0, and percentile dice 00


@dataclass(frozen=True, slots=True)
class RollResult:
    """A roll's `value`, without any bonus. `faces` is empty when only the sum is known."""

    value: int
    faces: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()
    is_called: bool = False  # `value` is a called total, which includes the player's own bonuses


def roll_faces(dice: Dice, random: Random) -> str:
    """Roll `dice`, and return the faces in the form that `parse_roll_result` accepts."""
    return ",".join(str(random.randrange(sides) + 1) for sides in dice.sides)


def is_called_total(raw_value: object) -> bool:
    return bool(_CALLED_TOTAL.fullmatch(normalize_signs(str(raw_value)).strip()))


@lru_cache(maxsize=4096)
def parse_roll_result(raw_value: str, dice: Dice) -> RollResult:
    """Parse `14` (a face or a sum), `4,6,2` (each face) or `t23` (a called total) for `dice`."""
    text = normalize_signs(raw_value).strip()
    if match := _CALLED_TOTAL.fullmatch(text):
        return RollResult(int(match[1]), is_called=True)
    if not dice.pools:
        if raw_value:
            problem = f"Cannot use '{raw_value}': this roll has no dice, so it takes only a total."
            raise DiceError(problem, "Give one number like t12, or leave the roll out.")
        return RollResult(0)
    if not _NUMBER_LIST.fullmatch(text):
        hint = (
            "Type what the dice show (14 or 4,6,2), t23 for a player's total, "
            "or _ to let the app roll."
        )
        raise DiceError(f"Cannot read '{raw_value}' as a roll of {dice.notation}.", hint)
    numbers = [int(number) for number in text.split(",")]
    if len(numbers) == dice.count:
        faces = [
            number or _ZERO_FACE_VALUES.get(sides, 0)
            for number, sides in zip(numbers, dice.sides, strict=True)
        ]
        return _evaluate_faces(faces, dice)
    if len(numbers) == 1 and len({pool.factor for pool in dice.pools}) == 1:
        return _evaluate_sum(numbers[0], dice)
    hint = f"Type {dice.count} faces with commas between." if dice.count > 1 else "Type one face."
    raise DiceError(f"'{raw_value}' does not fit {dice.notation}.", hint)


def iter_pool_totals(faces: Sequence[int], dice: Dice) -> Iterator[tuple[Pool, int]]:
    """Yield each pool of `dice` with its value, given the `faces` of the whole roll."""
    remaining_faces = iter(faces)
    for pool in dice.pools:
        yield pool, _evaluate_faces(list(islice(remaining_faces, pool.count)), Dice((pool,))).value


def _evaluate_sum(total: int, dice: Dice) -> RollResult:
    minimum = sum(pool.keep for pool in dice.pools)
    maximum = sum(pool.keep * pool.sides for pool in dice.pools)
    if not minimum <= total <= maximum:
        hint = f"Type {minimum} to {maximum} for the dice alone, or t{total} for a player's total."
        raise DiceError(f"{dice.notation} cannot show {total}.", hint)
    return RollResult(total * dice.pools[0].factor)


def _evaluate_faces(faces: list[int], dice: Dice) -> RollResult:
    value, start = 0, 0
    dropped: list[int] = []
    for pool in dice.pools:
        pool_faces = sorted(faces[start : start + pool.count], reverse=not pool.keep_lowest)
        start += pool.count
        for face in pool_faces:
            if not 1 <= face <= pool.sides:
                hint = f"Type 1 to {pool.sides}, or t{face} for a player's total."
                raise DiceError(f"A d{pool.sides} cannot show {face}.", hint)
        value += sum(pool_faces[: pool.keep]) * pool.factor
        dropped += pool_faces[pool.keep :]
    return RollResult(value, tuple(faces), tuple(dropped))
