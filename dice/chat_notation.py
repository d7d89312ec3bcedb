"""Parse a roll in the chat syntax of Roll20, Foundry and dice bots: `/r 1d20+4`, `[[2d6]]`."""

import re
from dataclasses import replace

from decklog.dice.notation import D20, Dice, parse_roll
from decklog.errors.exceptions import DiceError
from decklog.errors.message import cite_option

_CHAT_COMMAND = re.compile(r"[/!]([a-z]+)\s+", re.IGNORECASE)
_PUBLIC_COMMANDS = ("r", "roll", "pr", "publicroll")
_PRIVATE_COMMANDS = ("gr", "gmr", "gmroll", "br", "broll", "blindroll", "sr", "selfroll")
_INLINE_ROLL = re.compile(r"\[\[(.*)\]\]", re.DOTALL)
_TRAILING_RESULT = re.compile(r"\S*[0-9%] (t?[0-9][0-9,]{0,40})", re.IGNORECASE)
ADVANTAGE_PATTERN = re.compile(
    r"\b(?:adv|advantage|(?P<disadvantage>dis|disadv|disadvantage))\b", re.IGNORECASE
)


def parse_chat_roll(expression: str, *, secret: bool) -> tuple[Dice, str]:
    """Return the dice and the label in `expression`.

    Raise `DiceError` for input that would be misinterpreted: a result after the dice, advantage
    written as a label, or a private chat command when `secret` is false.
    """
    text = _strip_chat_command(expression, secret)
    if inline_roll := _INLINE_ROLL.match(text):
        text = _strip_chat_command(inline_roll[1].strip(), secret) + text[inline_roll.end() :]
    if match := _TRAILING_RESULT.fullmatch(text):
        option, result = cite_option("dice"), match[1]
        raise DiceError(
            f"Unexpected number '{result}' after the dice.",
            t"Give what real dice show as {option} {result}, or a bonus with its sign.",
            parameters=("dice",),
        )
    dice, label = parse_roll(text)
    if not dice.pools:
        raise DiceError(f"There are no dice in '{expression}'.", "Write them like 1d20+4.")
    _reject_advantage_label(dice, label)
    return dice, label


def _strip_chat_command(text: str, secret: bool) -> str:
    command = _CHAT_COMMAND.match(text)
    if command is None or command[1].lower() not in _PUBLIC_COMMANDS + _PRIVATE_COMMANDS:
        return text
    if command[1].lower() in _PRIVATE_COMMANDS and not secret:
        raise DiceError(
            f"The players would see this {command[0].strip()}.",
            t"Add {cite_option('secret')}.",
            parameters=("secret",),
        )
    return text[command.end() :]


def _reject_advantage_label(dice: Dice, label: str) -> None:
    first_pool, *other_pools = dice.pools
    if (match := ADVANTAGE_PATTERN.search(label)) and (first_pool,) == D20.pools:
        two_d20s = replace(first_pool, count=2, keep_lowest=bool(match["disadvantage"]))
        raise DiceError(
            f"'{match[0]}' would be only a label, and one d20 would be rolled.",
            f"To roll two and keep one, write {Dice((two_d20s, *other_pools), dice.bonus)}.",
        )
