"""Parse the dice notation of Roll20 and Foundry: `2d6[fire]+1`, `4d6k3`, `1d20+4 perception`."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from decklog.errors.exceptions import DiceError
from decklog.text.normalization import normalize_signs

MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_NUMBER = 1_000_000
MAX_NESTING = 20
MAX_NOTATION_LENGTH = 500
MAX_CANONICAL_LENGTH = 180  # the canonical form is stored, and must be short enough to parse again

_SYNTAX_HINT = "Write dice like 1d20+4, 2d6, 4d6k3 or 2d20kl1; words after a space are a label."
_POOL = re.compile(r"([0-9]*)d([0-9]+|%)(?:(k[hl]?|d[hl]|d(?=[0-9]))([0-9]*))?", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+")
_TAG = re.compile(r"\s*\[([^\[\]]*)\]")
# A label that matches this is probably mistyped or unsupported notation.
_NOTATION_IN_LABEL = re.compile(
    r"^(?:[\d/*!<>=,.%^)\[]|(?:[xr]|ro|rr|k[hl]?|d[hl]?)\s*\d|k[hl]\b|[dx]$)"
    r"|\b\d*d[\d%]|\b\d+d\b|(?:^|\s)[-+*]\s*\d|\+\d",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Pool:
    """`count` dice of one size. Its value is `factor` times the sum of the `keep` kept dice."""

    count: int
    sides: int
    keep: int
    keep_lowest: bool = False
    factor: int = 1
    tag: str = ""

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.keep < self.count:
            text += f"k{'l' if self.keep_lowest else 'h'}{self.keep}"
        if self.tag:
            text += f"[{self.tag}]"
        if abs(self.factor) != 1:
            text += f"*{abs(self.factor)}"
        return ("-" if self.factor < 0 else "+") + text


@dataclass(frozen=True, slots=True)
class Dice:
    """A sum of dice pools and a flat bonus. `str` returns the canonical notation."""

    pools: tuple[Pool, ...] = ()
    bonus: int = 0

    @classmethod
    def from_count(cls, count: int, sides: int) -> Dice:
        return cls((Pool(count, sides, keep=count),))

    @property
    def count(self) -> int:
        return sum(pool.count for pool in self.pools)

    @property
    def sides(self) -> tuple[int, ...]:
        """The number of sides of each die, in the order in which faces are entered."""
        return tuple(pool.sides for pool in self.pools for _ in range(pool.count))

    @property
    def notation(self) -> str:
        """The notation of `pools`, without `bonus`."""
        return "".join(map(str, self.pools)).removeprefix("+")

    def __str__(self) -> str:
        text = self.notation + (f"{self.bonus:+}" if self.bonus else "")
        return text.removeprefix("+") or "0"

    def __add__(self, other: Dice) -> Dice:
        return Dice(self.pools + other.pools, self.bonus + other.bonus)

    def scale_by(self, factor: int) -> Dice:
        """Return dice whose total is that of one roll of these, multiplied by `factor`."""
        pools = tuple(replace(pool, factor=pool.factor * factor) for pool in self.pools)
        return Dice(pools, self.bonus * factor)

    def repeat_rolls(self, roll_count: int) -> Dice:
        """Return dice whose total is the sum of `roll_count` independent rolls of these."""
        return Dice(self.pools * roll_count, self.bonus * roll_count)


D20 = Dice.from_count(1, 20)


@lru_cache(maxsize=256)
def parse_roll(text: str) -> tuple[Dice, str]:
    """Return the dice in `text` and the label that follows them, which may be empty."""
    if len(text) > MAX_NOTATION_LENGTH:
        raise DiceError(f"A roll is at most {MAX_NOTATION_LENGTH} characters long.", "Shorten it.")
    parser = _Parser(text.strip())
    dice = parser.parse_sum(depth=0)
    label = parser.parse_label()
    if dice.count > MAX_DICE:
        raise DiceError(f"A roll has at most {MAX_DICE:,} dice.", "Split it in two.")
    return dice, label


@lru_cache(maxsize=256)
def parse_dice(text: str) -> Dice:
    """Return the dice in `text`, which must have no label."""
    dice, label = parse_roll(text)
    if label:
        raise DiceError(f"Cannot read '{label}' in '{text}'.", "Give only dice, like 4d6+2.")
    if len(str(dice)) > MAX_CANONICAL_LENGTH:
        problem = f"Written out in full, dice take at most {MAX_CANONICAL_LENGTH} characters."
        raise DiceError(problem, "Use fewer terms.")
    return dice


class _Parser:
    """A recursive descent parser. `depth` counts the enclosing parentheses.

    sum     = product (("+" | "-") product)*
    product = signed ("*" signed)*
    signed  = ("+" | "-")* atom
    atom    = "(" sum ")" | (pool | number) tag?
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self._text = normalize_signs(source)  # has the same offsets as `source`
        self._position = 0

    def parse_sum(self, depth: int) -> Dice:
        total = self._parse_product(depth)
        while self._text[self._position :].lstrip().startswith(("+", "-")):
            total += self._parse_product(depth)  # `_parse_signed` consumes the operator
            _check_magnitude(total.bonus)
        return total

    def parse_label(self) -> str:
        remainder = self._text[self._position :]
        if remainder and (
            not remainder[0].isspace() or _NOTATION_IN_LABEL.search(remainder.strip())
        ):
            raise self._build_syntax_error()
        return self._source[self._position :].strip().removeprefix("#").strip()

    def _parse_product(self, depth: int) -> Dice:
        dice = self._parse_signed(depth)
        while self._consume_symbol("*"):
            operand = self._parse_signed(depth)
            if operand.pools:
                dice, operand = operand, dice
            if operand.pools or not operand.bonus:
                problem = "Dice can be multiplied only by a number other than 0."
                raise DiceError(problem, _SYNTAX_HINT)
            dice = dice.scale_by(operand.bonus)
            for number in (dice.bonus, *(pool.factor for pool in dice.pools)):
                _check_magnitude(number)
        return dice

    def _parse_signed(self, depth: int) -> Dice:
        sign = 1
        while symbol := self._consume_symbol("+-"):
            if symbol == "-":
                sign = -sign
        return self._parse_atom(depth).scale_by(sign)

    def _parse_atom(self, depth: int) -> Dice:
        if self._consume_symbol("("):
            if depth >= MAX_NESTING:
                raise DiceError(f"Brackets nest at most {MAX_NESTING} deep.", "Use fewer.")
            dice = self.parse_sum(depth + 1)
            if not self._consume_symbol(")"):
                raise self._build_syntax_error()
            return dice
        self._position = len(self._text) - len(self._text[self._position :].lstrip())
        if match := self._consume_pattern(_POOL):
            return Dice((self._parse_pool(match),))
        if match := self._consume_pattern(_NUMBER):
            self._consume_pattern(_TAG)
            _check_magnitude(bonus := int(match[0]))
            return Dice(bonus=bonus)
        raise self._build_syntax_error()

    def _parse_pool(self, match: re.Match[str]) -> Pool:
        count = int(match[1] or 1)
        sides = 100 if match[2] == "%" else int(match[2])
        if not 1 <= count <= MAX_DICE or not 1 <= sides <= MAX_SIDES:
            hint = f"Roll 1 to {MAX_DICE:,} dice of 1 to {MAX_SIDES:,} sides."
            raise DiceError(f"Cannot roll '{match[0]}'.", hint)
        selector, selected_count = (match[3] or "").lower(), int(match[4] or 1)
        keep = count
        if selector:
            keep = selected_count if selector.startswith("k") else count - selected_count
        if not 1 <= keep <= count:
            raise DiceError(f"'{match[0]}' keeps {keep} of {count} dice.", _SYNTAX_HINT)
        tag = self._consume_pattern(_TAG)
        keep_lowest = keep < count and selector in ("kl", "dh")
        return Pool(count, sides, keep, keep_lowest, tag=tag[1].strip() if tag else "")

    def _consume_symbol(self, symbols: str) -> str:
        """Consume and return the next non-space character if it is in `symbols`, or else ""."""
        remainder = self._text[self._position :].lstrip()
        if not remainder or remainder[0] not in symbols:
            return ""
        self._position = len(self._text) - len(remainder) + 1
        return remainder[0]

    def _consume_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match

    def _build_syntax_error(self) -> DiceError:
        if remainder := self._source[self._position :].strip():
            location = "" if remainder == self._source else f" in '{self._source}'"
            return DiceError(f"Cannot read '{remainder}'{location} as dice.", _SYNTAX_HINT)
        return DiceError(f"The roll '{self._source}' is incomplete.", _SYNTAX_HINT)


def _check_magnitude(number: int) -> None:
    if abs(number) > MAX_NUMBER:
        raise DiceError(f"Numbers in a roll go up to {MAX_NUMBER:,}.", "Use a smaller one.")
