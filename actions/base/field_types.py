"""The field types of actions: their limits, and the markers that define their inputs."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from decklog.errors.exceptions import InvalidInputError
from decklog.text.normalization import normalize_signs
lazy from decklog.dice import parse_damage, parse_dice

MAX_NAME_LENGTH = 200
MAX_TEXT_LENGTH = 20_000
MAX_CREW = 10_000
MAX_HP = 1_000_000
MAX_BONUS = 1_000
MAX_GROUP_SIZE = 200
MAX_SUCCESSES = 10
MAX_FILE_LENGTH = 500_000  # in characters, of a file that is stored in an action
MAX_RULEBOOK_LENGTH = 100_000
MAX_QUOTED_LENGTH = 60  # of an invalid value in an error message

EntityKind = Literal["ship", "person", "engine", "modifier", "complication", "condition", "paused"]


class InvalidValueError(InvalidInputError, ValueError):
    """Raised by a field's validator. Pydantic reports a `ValueError` with the field's name."""


@dataclass(frozen=True)
class Option:
    """Marks a field as a named option."""

    help: str
    negative_flag: str | None = None  # the option that sets a switch to false, like `miss`
    label: str | None = field(default=None, kw_only=True)  # in a form, if not the field's usual one


@dataclass(frozen=True)
class Argument(Option):
    """Marks a field as positional. If `is_variadic`, it takes all the remaining words."""

    is_variadic: bool = False


@dataclass(frozen=True)
class TrailingOption(Option):
    """Marks a named option that can also be given by position, after the arguments."""


@dataclass(frozen=True)
class FreeTextArgument(Argument):
    """Marks an action's only argument as free text, in which quotes and dashes are literal."""

    is_variadic: bool = True


@dataclass(frozen=True)
class FileArgument(Argument):
    """Marks a field as a file's content. The command line takes the path, and reads the file."""


@dataclass(frozen=True)
class EntityReference:
    """Marks a value as the name of an entity of one of `kinds`. The log stores its id."""

    kinds: tuple[EntityKind, ...]
    is_prefix: bool = False  # the name is an optional prefix of the value, as in `gull:+2`
    prefers_first_kind: bool = False  # other kinds are searched only if the first has no match
    not_found_hint: str = ""  # appended to the error's hint if no name matches


@dataclass(frozen=True)
class LibraryReference:
    """Marks a value as the name of a ship or person of `kind`, which need not be in play."""

    kind: Literal["ship", "person"]
    is_retired: bool = False  # only one that has retired from this campaign


@dataclass(frozen=True)
class DiceInput:
    """Marks a value as the result of physical dice, or `_` for dice that the app rolls."""


_MODIFIER = re.compile(
    r"(?P<leading_value>[-+]?[0-9]{1,3})(?:[\s=]+(?P<trailing_name>.+))?"
    r"|(?P<leading_name>.+?)(?:\s*=\s*|\s+(?=[-+]))(?P<trailing_value>[-+]?[0-9]{1,3})"
)
_NAME_PREFIX = re.compile(r"(.+?)\s*:\s*(.+)", re.DOTALL)


def split_name_prefix(text: str) -> tuple[str | None, str]:
    """Split `gull:+2 bless` into the name, or None if there is none, and the remainder."""
    match = _NAME_PREFIX.fullmatch(text)
    return (match[1], match[2]) if match else (None, text)


def parse_modifier(text: str) -> tuple[str, int]:
    """Parse `+2`, `+2 bless`, `bless +2` or `bless=2` into a name and a value."""
    match = _MODIFIER.fullmatch(normalize_signs(text))
    if not match:
        raise InvalidValueError(
            f"Cannot read '{text}' as a modifier.", "Write it like +2 or '-1 fog'."
        )
    # The name is sliced from `text`, so that it keeps its original dashes.
    start, end = match.span("trailing_name" if match["leading_value"] else "leading_name")
    return text[start:end] or "modifier", int(match["leading_value"] or match["trailing_value"])


def _validate_modifier(text: str) -> str:
    parse_modifier(text)
    return text


def _validate_ship_modifier(text: str) -> str:
    """Return `text` in the form `gull:+2`. It may also be typed as `gull +2` or `gull=2`."""
    ship_name, modifier = split_name_prefix(text)
    parse_modifier(modifier)
    if ship_name:
        return text
    if (match := _MODIFIER.fullmatch(normalize_signs(text))) and match["leading_name"]:
        return f"{match['leading_name']}:{match['trailing_value']}"
    raise InvalidValueError(
        f"Both ships roll, and '{text}' names neither.", f"Write it as 'SHIP:{text}'."
    )


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT_LENGTH)]
# Whitespace is kept, so that the line numbers in an error match the file's.
RulebookText = Annotated[
    str, StringConstraints(strip_whitespace=False, max_length=MAX_RULEBOOK_LENGTH)
]
ImportText = Annotated[str, StringConstraints(strip_whitespace=False, max_length=MAX_FILE_LENGTH)]
Bonus = Annotated[int, Field(ge=-MAX_BONUS, le=MAX_BONUS)]
NonNegativeStatistic = Annotated[int, Field(ge=0, le=MAX_BONUS)]
Rounds = Annotated[int, Field(ge=1, le=MAX_BONUS)]
Hands = Annotated[int, Field(ge=0, le=MAX_CREW)]
HitPoints = Annotated[int, Field(ge=0, le=MAX_HP)]
GroupSize = Annotated[int, Field(ge=1, le=MAX_GROUP_SIZE)]
Distance = Annotated[int, Field(ge=0, le=100_000)]  # in feet
Measure = Annotated[float, Field(ge=0, le=1_000_000)]
Miles = Annotated[float, Field(gt=0, le=1_000_000)]
Lead = Annotated[int, Field(ge=1 - MAX_SUCCESSES, le=MAX_SUCCESSES - 1)]

Die = Annotated[int | Text, DiceInput()]
DiceText = Annotated[Name, AfterValidator(lambda text: str(parse_dice(text)))]
DamageText = Annotated[Name, AfterValidator(lambda text: str(parse_damage(text)))]

ShipName = Annotated[Name, EntityReference(("ship",))]
PersonName = Annotated[Name, EntityReference(("person",))]
AnyName = Annotated[Name, EntityReference(("ship", "person"))]
PersonOrShipName = Annotated[Name, EntityReference(("person", "ship"), prefers_first_kind=True)]
ShipPrefixedText = Annotated[Name, EntityReference(("ship",), is_prefix=True)]

SuccessOption = Annotated[
    bool | None, Option("It succeeds or fails, with or without a roll.", "failure")
]
AdvantageOption = Annotated[
    bool, Option("With advantage. Type both faces, like 14,9, or the kept one.", label="Advantage")
]
DisadvantageOption = Annotated[bool, Option("With disadvantage.", label="Disadvantage")]
ShipAdvantageOption = Annotated[
    tuple[ShipName, ...], Option("This ship rolls with advantage, like 14,9.", label="Advantage")
]
ShipDisadvantageOption = Annotated[
    tuple[ShipName, ...], Option("This ship rolls with disadvantage.", label="Disadvantage")
]
Modifiers = Annotated[
    tuple[Annotated[Name, AfterValidator(_validate_modifier)], ...],
    Option("An extra modifier, like +2 or '-1 fog'."),
]
ShipModifiers = Annotated[
    tuple[Annotated[ShipPrefixedText, AfterValidator(_validate_ship_modifier)], ...],
    Option("An extra modifier for one ship, like gull:+2 or 'gull:-1 fog'."),
]
IgnoreThresholdOption = Annotated[bool, Option("A ship takes it even below her damage threshold.")]
