"""Parse weapon damage, with its critical and extra damage: `1d6+2/18-20/x2 plus 1d6 fire`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from decklog.dice.notation import MAX_NOTATION_LENGTH, Dice, parse_dice, parse_roll
from decklog.errors.exceptions import DiceError
from decklog.text.normalization import normalize_signs

MAX_CRITICAL_MULTIPLIER = 10
MAX_DAMAGE_NOTATION_LENGTH = 200  # characters, in canonical form

_SYNTAX_HINT = "Write a weapon like 1d8+2, 6d6/x4, 3d8/19-20/x2 or '1d8+3 plus 1d6 fire'."
_MULTIPLIER = re.compile(r"(?:\s*[/:,]\s*|\s+|(?<=-20))x\s*([0-9]+)$", re.IGNORECASE)
# A space separates a threat range only after a complete term: `1d6 + 2-20` is a sum.
_THREAT_RANGE = re.compile(r"(?:\s*[/:,]\s*|(?<=[\w\]])\s+)(?:([0-9]+)\s*-\s*)?20$")
_DAMAGE_TYPE = re.compile(r"(?<=[0-9]) ((?!plus)[a-z]{3,}(?: [a-z]{3,})*)$", re.IGNORECASE)
# A name has no digit, except for a leading enhancement or count: `+1 cutlass`, `2 claws`.
_NAMED_WEAPON = re.compile(r"((?:\+?[0-9] )?[^\W\d]{2}[^\d(]*) (\(?[0-9]*d[0-9].*)", re.IGNORECASE)
_PLUS = re.compile(r",? plus ", re.IGNORECASE)
_EXTRA_SEPARATOR = re.compile(r",? (?:plus|and) |, ", re.IGNORECASE)
_EXTRA = re.compile(
    r"(?!.*\b(?:plus|and)\b)\w[\w '’().+-]*(?:(?<=[0-9])\[[\w ]+\])?", re.IGNORECASE
)
_TRAILING_CRITICAL = re.compile(r"(?: ?/ ?(?:[0-9]+-20|x[0-9]+))*$", re.IGNORECASE)
_ONGOING_EFFECT = re.compile(r"\b(?:bleed|rounds?|minutes?)\b", re.IGNORECASE)
# Marks dice that not every hit deals, as in `2d6 vs. evil`.
_QUALIFIER = re.compile(
    r"\b(?:vs|versus|against|if|when|while|unless|on|to|per|dc|crit(?:ical)?s?)\b", re.IGNORECASE
)
_ON_CRITICAL = re.compile(
    r" \(?on (?:a )?(?:confirmed )?crit(?:ical)?s?(?: hits?)?\)?$", re.IGNORECASE
)
ABILITY_OR_LEVEL_PATTERN = re.compile(
    r"\b(?:levels?|drain|str|dex|con|int|wis|cha"
    r"|strength|dexterity|constitution|intelligence|wisdom|charisma)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ExtraDamage:
    """A term after `plus`. With empty `dice`, as for `grab` or `2d6 vs. evil`, it is a reminder."""

    dice: Dice
    label: str

    def __str__(self) -> str:
        return self.label if self.dice == Dice() else f"{self.dice} {self.label}".rstrip()


@dataclass(frozen=True)
class WeaponDamage:
    """A weapon's damage. `threat` is the lowest d20 face that threatens a critical hit."""

    dice: Dice
    threat: int = 20
    multiplier: int = 2
    extras: tuple[ExtraDamage, ...] = ()
    critical_extras: tuple[ExtraDamage, ...] = ()  # added once, to a critical hit only

    @cached_property
    def normal_hit_dice(self) -> Dice:
        """`dice` plus the pools of `extras`, tagged with their labels, without their bonuses."""
        return self.dice + _collect_pools(self.extras)

    @cached_property
    def base_dice(self) -> Dice:
        """The first pool, any subtracted pools and the bonus. Added pools are extra damage."""
        first_pools, later_pools = self.dice.pools[:1], self.dice.pools[1:]
        subtracted_pools = (pool for pool in later_pools if pool.factor < 0)
        return Dice((*first_pools, *subtracted_pools), self.dice.bonus)

    @cached_property
    def critical_dice(self) -> Dice:
        """The dice that a critical hit adds, with `critical_extras`. No extra is multiplied."""
        multiplied_dice = self.base_dice.repeat_rolls(self.multiplier - 1)
        return multiplied_dice + self.critical_only_dice

    @property
    def critical_only_dice(self) -> Dice:
        return _collect_pools(self.critical_extras)

    @property
    def modifier_multiplier(self) -> int:
        """The factor of the attacker's damage modifiers on a critical hit."""
        return self.multiplier

    def get_repeated_dice(self, extra_dice: Dice) -> Dice:
        """Return the dice that a critical hit adds for `extra_dice`, like a sneak attack's."""
        return Dice()

    def list_typed_dice(self) -> list[Dice]:
        """Return the dice that an attack's typed damage may be a result of."""
        return [self.normal_hit_dice]

    def is_critical_face(self, face: int | None) -> bool:
        return face is not None and face >= self.threat and self.has_critical_effect

    @property
    def has_critical_effect(self) -> bool:
        return self.multiplier > 1 or bool(self.critical_extras)

    def __str__(self) -> str:
        threat = f"/{self.threat}-20" if self.threat < 20 else ""
        extras = [
            *map(str, self.extras),
            *(f"{extra} on a critical" for extra in self.critical_extras),
        ]
        return " plus ".join([f"{self.dice}{threat}/x{self.multiplier}", *extras])


def _collect_pools(extras: Sequence[ExtraDamage]) -> Dice:
    return Dice(
        tuple(
            replace(pool, tag=extra.label or pool.tag)
            for extra in extras
            for pool in extra.dice.pools
        )
    )


def format_attack_bonuses(bonuses: Sequence[int]) -> int | str:
    """Return a single attack bonus as an integer, and several as a string like `+11/+6`."""
    return "/".join(f"{bonus:+}" for bonus in bonuses) if len(bonuses) > 1 else bonuses[0]


@lru_cache(maxsize=256)
def split_weapon_name(text: str) -> tuple[str, str]:
    """Split `harpoon 1d8+6/x3` into its name, which may be empty, and its notation."""
    match = _NAMED_WEAPON.fullmatch(text)
    return (match[1].strip(), match[2]) if match else ("", text)


@lru_cache(maxsize=256)
def parse_damage(text: str) -> WeaponDamage:
    """Parse weapon notation, which may be in parentheses as in a stat block."""
    if len(text) > MAX_NOTATION_LENGTH:
        raise DiceError(f"A weapon is at most {MAX_NOTATION_LENGTH} characters long.", _SYNTAX_HINT)
    normalized_text = re.sub(r"^\(([^()]*)\)$", r"\1", " ".join(normalize_signs(text).split()))
    base_text, *remainder = _PLUS.split(normalized_text, maxsplit=1)
    extra_texts: list[str] = []
    if remainder and (critical := _TRAILING_CRITICAL.search(remainder[0])):
        base_text += critical[0]
        extra_texts = _EXTRA_SEPARATOR.split(remainder[0][: critical.start()])
    try:
        damage = _parse_base_damage(base_text, text)
        for extra_text in extra_texts:
            effect_text, is_critical_only = _ON_CRITICAL.subn("", extra_text)
            extra = _parse_extra_damage(effect_text)
            if _QUALIFIER.search(extra.label):
                extra = ExtraDamage(Dice(), effect_text.strip())
            if is_critical_only:
                damage = replace(damage, critical_extras=(*damage.critical_extras, extra))
            else:
                damage = replace(damage, extras=(*damage.extras, extra))
        # Rolled dice are stored, so they must round-trip.
        parse_dice(str(damage.normal_hit_dice + _collect_pools(damage.critical_extras)))
    except DiceError as error:
        raise DiceError(error.problem, _SYNTAX_HINT) from None
    if len(str(damage)) > MAX_DAMAGE_NOTATION_LENGTH:
        problem = f"Written out, a weapon takes at most {MAX_DAMAGE_NOTATION_LENGTH} characters."
        raise DiceError(problem, _SYNTAX_HINT)
    return damage


def parse_extra_damages(text: str) -> list[ExtraDamage]:
    """Parse the extra damage of one hit, like `3d6 sneak, 2d6 vs. evil`. All of its dice apply."""
    normalized_text = " ".join(normalize_signs(text).split())
    return list(map(_parse_extra_damage, _EXTRA_SEPARATOR.split(normalized_text)))


def _parse_base_damage(text: str, full_text: str) -> WeaponDamage:
    """Parse the term before `plus`, from right to left. Error messages quote `full_text`."""
    multiplier, threat, tag = 2, 20, ""
    if match := _DAMAGE_TYPE.search(text):
        tag, text = match[1], text[: match.start()]
    if match := _MULTIPLIER.search(text):
        multiplier, text = int(match[1]), text[: match.start()]
    if match := _THREAT_RANGE.search(text):
        threat, text = int(match[1] or 20), text[: match.start()]
    if not 2 <= threat <= 20:
        raise DiceError(f"The critical range in '{full_text}' must start from 2 to 20.")
    if not 2 <= multiplier <= MAX_CRITICAL_MULTIPLIER:
        raise DiceError(
            f"The critical multiplier in '{full_text}' must be from 2 to {MAX_CRITICAL_MULTIPLIER}."
        )
    if match := _DAMAGE_TYPE.search(text):  # the type may also precede the critical
        tag, text = match[1], text[: match.start()]
    dice = parse_dice(text)
    if ABILITY_OR_LEVEL_PATTERN.search(tag):
        return WeaponDamage(Dice(), threat, multiplier, (_parse_extra_damage(f"{dice} {tag}"),))
    if tag and not dice.pools:
        raise DiceError(f"There are no dice for '{tag}' in '{full_text}'.")
    if tag:  # applies to the last pool: `4d6 fire`, `1d8+1d6 fire`
        dice = replace(dice, pools=(*dice.pools[:-1], replace(dice.pools[-1], tag=tag)))
    return WeaponDamage(dice, threat, multiplier)


def _parse_extra_damage(text: str) -> ExtraDamage:
    text = text.strip()
    if not _EXTRA.fullmatch(text):
        raise DiceError(f"Cannot read '{text}' as extra damage after 'plus'.")
    has_dice = re.match(r"[0-9]|d[0-9]", text, re.IGNORECASE)
    if has_dice and not (ABILITY_OR_LEVEL_PATTERN.search(text) or _ONGOING_EFFECT.search(text)):
        dice, label = parse_roll(text)
        if (dice.bonus < 0 and not dice.pools) or any(pool.factor < 0 for pool in dice.pools):
            raise DiceError(f"The extra damage '{text}' must not be negative.")
        if dice != Dice():
            return ExtraDamage(dice, label)
    return ExtraDamage(Dice(), text)
