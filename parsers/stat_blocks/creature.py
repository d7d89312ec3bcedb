"""The result of parsing a creature's stat block, and the checks that every system shares."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option
from decklog.parsers.stat_blocks.scanner import ParsedValue, Scanner

MAX_ATTACKS = 50
_MAX_EXCERPT_LENGTH = 30  # characters
_GROUP_NAME = re.compile(r"(?P<name>.+?) ?\((?P<count>[0-9]{1,3})\)")


class ParsedAttack(NamedTuple):
    name: str
    source: str
    is_ranged: bool
    is_touch: bool
    damage: str | None = None  # in the notation of `parse_damage`; None for a called attack
    bonuses: tuple[int, ...] = ()  # empty for a called attack, and for one that needs no roll
    off_hand_damage: str | None = None  # that of the second of two `bonuses`, if it differs
    riders: tuple[str, ...] = ()
    joins_previous: bool = False  # part of the same full attack as the previous one
    attack_count: int = 1  # how many times a full attack repeats `bonuses`
    type: str | None = None  # what it counts as, like `magic`

    @property
    def is_sure_hit(self) -> bool:
        return self.damage is not None and not self.bonuses


class PersonBlock(NamedTuple):
    attributes: dict[str, ParsedValue]
    attacks: list[ParsedAttack]
    name_candidates: list[str]  # `attributes` has a name only if there is exactly one
    has_second_block: bool  # another stat block follows, and was not parsed
    unparsed: list[str]
    conditional_reduction: int = 0  # the amount of a DR that is only a reminder
    assumptions: Sequence[str] = ()


def check_required_figures(example: str, *, has_hit_points: bool, has_other_figures: bool) -> None:
    """Raise unless a block has both. The error's hint has `example`, a line of figures."""
    if not (has_hit_points or has_other_figures):
        raise InvalidInputError(
            "This does not read as a creature's stat block: no hit points or AC were found.",
            f"Paste one with labelled figures, like {example}.",
        )
    if not (has_hit_points and has_other_figures):
        option, figure = ("ac", "AC") if has_hit_points else ("hp", "hit points")
        raise InvalidInputError(
            f"Found no {figure} in the stat block.",
            t"Give the number with {cite_option(option)}.",
            parameters=(option,),
        )


def check_attack_count(attack_count: int) -> None:
    if attack_count > MAX_ATTACKS:
        raise InvalidInputError(
            f"A stat block has at most {MAX_ATTACKS} attacks.", "Leave some out."
        )


def build_ship_block_error() -> InvalidInputError:
    return InvalidInputError(
        "This reads as a ship's stat block.", t"Add it with {cite_command('ship paste')}."
    )


def build_unclear_field_error(scanner: Scanner, name: str, start: int) -> InvalidInputError:
    """Return the error for the attribute `name`, whose label is at the offset `start`."""
    excerpt = scanner.quote_range(start, start + _MAX_EXCERPT_LENGTH)
    return InvalidInputError(
        f"The number in '{excerpt}' is not clear.",
        t"Give it with {cite_option(name)}.",
        parameters=(name,),
    )


def parse_group_count(scanner: Scanner) -> None:
    """Split a name like `Pirates (4)`, as adventures print it, into `name` and `count`."""
    attributes = scanner.attributes
    if "name" in attributes and (group := _GROUP_NAME.fullmatch(attributes["name"].value)):
        attributes["count"] = ParsedValue(int(group["count"]), f"({group['count']})")
        attributes["name"] = ParsedValue(group["name"], group["name"])
