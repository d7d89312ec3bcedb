"""Field types in stat block notation: `+11/+6`, `8d6 fire`, `5/magic`."""

import re
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from decklog.actions.base.field_types import (
    MAX_BONUS,
    MAX_HP,
    MAX_NAME_LENGTH,
    MAX_QUOTED_LENGTH,
    InvalidValueError,
    Name,
)
from decklog.dice.defence_notation import (
    normalize_damage_type,
    parse_damage_reductions,
    parse_damage_types,
    split_qualified_defences,
)
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.text.normalization import normalize_signs
lazy from decklog.dice import Dice, is_called_total, parse_damage, parse_roll, split_weapon_name
lazy from decklog.dice.damage_notation import format_attack_bonuses

MAX_ATTACKS = 20  # in one entry
FULL_HEALING = "full"

# Dice, and a damage type of at most two words. Longer text is more likely a reason or a typo.
_AMOUNT = re.compile(
    rf"(?=.{{1,{MAX_NAME_LENGTH}}}$)(?:[-+*()0-9dkhlt% ]|\[[\w ]+\])+(?: [^\W\d_]+){{0,2}}",
    re.IGNORECASE,
)
_AMOUNT_LIST = re.compile(r"([0-9]+(?:/[0-9]+)+)( .*)?")
_HAND_WEAPON = re.compile(
    r"(?:[a-z]+ )?(?:(?:cross|long|short)?bow|arrow|sling|javelin|spear|dart|musket|pistol|rifle"
    r"|blunderbuss|arquebus|firearm|small arm)(?:e?s)?",
    re.IGNORECASE,
)
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")


def parse_attack_bonuses(value: int | str) -> tuple[int, ...]:
    """Parse `7` or `+11/+6` into one bonus for each attack."""
    bonuses = [piece.strip() for piece in normalize_signs(str(value)).split("/")]
    if len(bonuses) > MAX_ATTACKS:
        raise InvalidValueError(f"A weapon has at most {MAX_ATTACKS} attacks.", "Give fewer.")
    if not all(_WHOLE_NUMBER.fullmatch(text) and abs(int(text)) <= MAX_BONUS for text in bonuses):
        excerpt = str(value)[:MAX_QUOTED_LENGTH]
        raise InvalidValueError(
            f"Cannot read '{excerpt}' as an attack bonus of up to {MAX_BONUS:,}.",
            "Write it like 7, or +11/+6.",
        )
    return tuple(map(int, bonuses))


def _validate_attack_bonuses(value: object) -> int | str:
    return format_attack_bonuses(parse_attack_bonuses(str(value)))


def parse_hit_point_amount(amount: int | str) -> tuple[Dice, str]:
    """Parse `amount` into its dice or constant, and the damage type of its suffix or its tag."""
    text = str(amount)
    is_total = is_called_total(text.partition(" ")[0])
    dice, label = parse_roll(text[1:] if is_total else text)
    label = label.casefold().removesuffix("damage").removesuffix("hp")
    if is_total and not label:
        label = "weapon"  # like an attack's damage, a called total is subject to DR and hardness
    return dice, normalize_damage_type(label or next((pool.tag for pool in dice.pools), ""))


def _validate_amount(value: object) -> int | str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = normalize_signs(str(value)).strip()
    if not isinstance(value, int | str) or not _AMOUNT.fullmatch(text[: MAX_NAME_LENGTH + 1]):
        raise InvalidValueError(
            f"Hit points must be a whole number or dice, not '{text[:MAX_QUOTED_LENGTH]}'.",
            "Write them like 12, 8d6 or 8d6 fire.",
        )
    if not _WHOLE_NUMBER.fullmatch(text):
        dice, _ = parse_hit_point_amount(text)
        if len({pool.tag for pool in dice.pools}) > 1:
            raise InvalidValueError(
                "The dice are of several types.", "Give each in an entry of its own."
            )
        return text
    if not 0 <= int(text) <= MAX_HP:
        limit = "at least 0" if int(text) < 0 else f"at most {MAX_HP:,}"
        raise InvalidValueError(
            f"Hit points must be {limit}, not '{text}'.", "Give another amount."
        )
    return int(text)


def split_amounts(amount: int | str) -> list[int | str]:
    """Split `10/8 fire` into `10 fire` and `8 fire`. Any other `amount` is a list of one."""
    match = _AMOUNT_LIST.fullmatch(str(amount))
    return [number + (match[2] or "") for number in match[1].split("/")] if match else [amount]


def _make_list_validator(validate_item: Callable[[object], int | str]) -> BeforeValidator:
    """Return a validator of one amount, or of a list with one for each target."""

    def validate(value: object) -> int | str:
        items = split_amounts(str(value))
        if len(items) == 1 or len(str(value)) > MAX_NAME_LENGTH:
            return validate_item(value)
        for item in items:
            validate_item(item)
        return str(value)

    return BeforeValidator(validate)


def parse_recurring_amount(amount: int | str) -> tuple[Dice, str]:
    """Parse `amount` like `parse_hit_point_amount`, without the minus sign that marks healing."""
    return parse_hit_point_amount(str(amount).removeprefix("-"))


def _validate_recurring_amount(value: object) -> int | str:
    text = normalize_signs(str(value)).strip()
    if not text.startswith("-"):
        return _validate_amount(value)
    amount = _validate_amount(text.lstrip("-"))
    if text.startswith("--") or parse_hit_point_amount(amount)[1]:
        raise InvalidValueError(
            f"Cannot read '{text[:MAX_QUOTED_LENGTH]}' as healing.", "Write it like -3 or -1d4."
        )
    return -amount if isinstance(amount, int) else f"-{amount}"


def _validate_healing_amount(value: object) -> int | str:
    if str(value).strip().casefold() in (FULL_HEALING, "all", "max"):
        return FULL_HEALING
    amount = _validate_amount(str(value)[1:] if is_called_total(value) else value)
    _, damage_type = parse_hit_point_amount(amount)
    if damage_type:
        raise InvalidInputError(
            f"Healing has no type like '{damage_type}'.",
            t"Say what it was with {cite_option('reason')}.",
            parameters=("reason",),
        )
    return amount


def is_weapon_name(text: str) -> bool:
    """Return whether `text` is only a name, like `+1 pistol`, so that its totals are called."""
    return bool(re.fullmatch(r"(?:\+[0-9] )?[^\W\d]{2}[^\d%]*", text))


def is_hand_weapon(name: str) -> bool:
    """Return whether `name` is a person's ranged weapon, like `crossbows`, and no siege engine."""
    return _HAND_WEAPON.fullmatch(name) is not None


def _validate_named_damage(text: str) -> str:
    if is_weapon_name(text):
        return text
    name, notation = split_weapon_name(text)
    return f"{name} {parse_damage(notation)}".lstrip()


def _convert_none_to_zero(value: object) -> object:
    return 0 if normalize_signs(str(value)).strip().casefold() in ("none", "-", "--") else value


def _make_syntax_validator(parse: Callable[[str], object]) -> AfterValidator:
    """Return a validator that accepts, unchanged, defences that are qualified or parsable."""

    def validate(text: str) -> str:
        parse(split_qualified_defences(text)[0])
        return text

    return AfterValidator(validate)


NamedDamageText = Annotated[Name, AfterValidator(_validate_named_damage)]
AttackBonuses = Annotated[int | str, BeforeValidator(_validate_attack_bonuses)]
HitPointAmount = Annotated[int | str, BeforeValidator(_validate_amount)]
DamageAmount = Annotated[int | str, _make_list_validator(_validate_amount)]
RecurringAmount = Annotated[int | str, BeforeValidator(_validate_recurring_amount)]
HealingAmount = Annotated[int | str, _make_list_validator(_validate_healing_amount)]
Constitution = Annotated[int, Field(ge=0, le=MAX_BONUS), BeforeValidator(_convert_none_to_zero)]
Reductions = tuple[Annotated[Name, _make_syntax_validator(parse_damage_reductions)], ...]
Resistances = tuple[Name, ...]  # the syntax depends on the game system
DamageTypes = tuple[Annotated[Name, _make_syntax_validator(parse_damage_types)], ...]
