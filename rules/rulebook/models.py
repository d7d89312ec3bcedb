"""The schemas of the rulebook's sections, with their limits. `built_in.toml` documents the keys.

Field names are stored in the log and are the keys of users' files, so they must never change.
"""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from decklog import events as ev
from decklog.actions.base.combat_field_types import HitPointAmount, RecurringAmount
from decklog.actions.base.field_types import (
    MAX_BONUS,
    MAX_NAME_LENGTH,
    MAX_SUCCESSES,
    Bonus,
    DamageText,
    DiceText,
    Hands,
    HitPoints,
    InvalidValueError,
    Name,
    NonNegativeStatistic,
    Rounds,
)
from decklog.actions.base.save_bonuses import ABILITY_NAMES
from decklog.actions.rulebook import CatchBonus, EscapeWins, Order, ShortShots, SrdEdition
from decklog.text.formatting import join_words

MAX_RANGES = 20
MAX_SPEED = 20
MAX_DISTANCE_LENGTH = 40  # characters

_ROLL_KINDS = (
    *(f"attacks against them{distance}" for distance in ("", " within 5 ft", " beyond 5 ft")),
    *("attacks", "checks", "initiative", "saves", "death saves"),
    *(f"{ability} {kind}" for kind in ("checks", "saves") for ability in ABILITY_NAMES),
)

Feet = Annotated[int, Field(ge=1, le=100_000)]
WordList = Annotated[str, Field(max_length=2_000)]  # comma-separated
Reminder = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
XpAward = Annotated[int, Field(ge=1, le=1_000_000_000)]
Penalty = Annotated[int, Field(ge=-MAX_BONUS, le=0)]


class RulebookModel(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, str_strip_whitespace=True
    )


class Settings(RulebookModel):
    catch_bonus: CatchBonus
    engineer_dc: NonNegativeStatistic
    engineer_speed: NonNegativeStatistic
    short_shots: ShortShots
    escape_wins: EscapeWins
    calendar: Name
    order: Order
    # Only a system whose rulebook has this key. TOML parses an unquoted 5.1 as a float.
    srd: Annotated[
        Annotated[SrdEdition, BeforeValidator(str)] | None,
        Field(exclude_if=lambda value: value is None),
    ] = None


class TrackPosition(RulebookModel):
    distance: Annotated[str, Field(min_length=1, max_length=MAX_DISTANCE_LENGTH)]
    minutes: Annotated[int, Field(ge=1, le=1_000_000)]


class ChaseRules(RulebookModel):
    successes: Annotated[int, Field(ge=1, le=MAX_SUCCESSES)]
    catch_modifier: Bonus
    shortcut_cost: Penalty
    shortcut_gain: NonNegativeStatistic
    # By lead. Lowering `successes` keeps the positions that become unreachable.
    track: dict[str, TrackPosition]

    @property
    def leads(self) -> list[str]:
        """The reachable leads, from the quarry's best to the pursuer's best."""
        return [str(lead) for lead in range(1 - self.successes, self.successes)]

    @model_validator(mode="after")
    def _validate_track_complete(self) -> Self:
        if missing_leads := [lead for lead in self.leads if lead not in self.track]:
            example = f'{missing_leads[-1]} = {{ distance = "1 cable", minutes = 1 }}'
            raise InvalidValueError(
                f"With {self.successes} successes, "
                f"chase.track needs lead {join_words(missing_leads)} too.",
                f"Under [chase.track], add lines like {example}.",
            )
        return self

    def to_track(self) -> ev.Track:
        positions = [self.track[lead] for lead in self.leads]
        return ev.Track(
            distances=tuple(position.distance for position in positions),
            minutes=tuple(position.minutes for position in positions),
        )


def _validate_ranges(ranges: tuple[int, ...]) -> tuple[int, ...]:
    """Return `ranges` farthest first. They must be distinct, and sorted in either direction."""
    if not 1 <= len(set(ranges)) == len(ranges) <= MAX_RANGES:
        raise InvalidValueError(
            f"There must be 1 to {MAX_RANGES} ranges, all different.", "Write [150, 90, 30]."
        )
    descending = tuple(sorted(ranges, reverse=True))
    if ranges not in (descending, descending[::-1]):  # catches 2,400, which parses as 2 and 400
        raise InvalidValueError(
            f"The ranges {list(ranges)} are out of order.",
            "Put the farthest first, and no comma in a number.",
        )
    return descending


def _validate_speed_rating(speed: int) -> int:
    if speed > MAX_SPEED:
        raise InvalidValueError(
            f"A speed is a rating of at most {MAX_SPEED}, not {speed}.",
            "Divide feet a round by 15.",
        )
    return speed


class ApproachRules(RulebookModel):
    ranges: Annotated[tuple[Feet, ...], AfterValidator(_validate_ranges)]
    crew_shots: Annotated[int, Field(ge=0, le=MAX_RANGES)]


class DamageRules(RulebookModel):
    broken_structure_penalty: Penalty
    helm_penalty: Penalty
    fitted_ram: DiceText
    stabilize_dc: NonNegativeStatistic
    nonlethal_penalty: Penalty
    ranged_percent: Annotated[int, Field(ge=0, le=100)]
    adamantine_hardness: NonNegativeStatistic
    ship_immune: WordList


class ShipType(RulebookModel):
    ac: Bonus
    hardness: NonNegativeStatistic | None
    threshold: NonNegativeStatistic | None
    structure: Annotated[HitPoints, Field(ge=1)]
    sails: HitPoints = 0
    oars: HitPoints = 0
    tiller: HitPoints = 25
    speed: Annotated[NonNegativeStatistic, AfterValidator(_validate_speed_rating)]
    min_crew: Hands
    ram: DiceText

    @model_validator(mode="after")
    def _validate_propulsion(self) -> Self:
        # If both were omitted by mistake, no damage could slow the ship.
        if self.model_fields_set.isdisjoint(("sails", "oars")):
            raise InvalidValueError(
                "She has neither sails nor oars.",
                "Give their hit points, or sails = 0 if she needs none.",
            )
        return self


class PartType(RulebookModel):
    ac: Bonus
    hardness: NonNegativeStatistic | None
    threshold: NonNegativeStatistic | None
    double_from: WordList


class EngineType(RulebookModel):
    attack: Bonus
    damage: DamageText
    crew: Hands
    min_range: NonNegativeStatistic = 0
    dc: NonNegativeStatistic = 0
    deals: WordList = ""


class SpellReach(RulebookModel):
    feet: Feet
    more_feet: NonNegativeStatistic
    levels: Rounds


def split_roll_kinds(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _validate_roll_kinds(text: str) -> str:
    for kind in split_roll_kinds(text):
        if kind not in _ROLL_KINDS:
            hint = f"Use any of: {', '.join(_ROLL_KINDS)}."
            raise InvalidValueError(f"'{kind[:MAX_NAME_LENGTH]}' is no kind of roll.", hint)
    return text


RollKinds = Annotated[WordList, AfterValidator(_validate_roll_kinds)]


class ConditionType(RulebookModel):
    also: WordList = ""
    attack: Bonus = 0
    melee_attack: Bonus = 0
    ranged_attack: Bonus = 0
    damage: Bonus = 0
    melee_damage: Bonus = 0
    ac: Bonus = 0
    melee_ac: Bonus = 0
    ranged_ac: Bonus = 0
    dodge_ac: Bonus = 0
    flat_footed: bool = False
    unseen: bool = False
    saves: Bonus = 0
    reflex: Bonus = 0
    dodge_reflex: Bonus = 0
    checks: Bonus = 0
    initiative: Bonus = 0
    advantage: RollKinds = ""
    disadvantage: RollKinds = ""
    failure: RollKinds = ""
    critical: RollKinds = ""
    bonus: DiceText | Literal[""] = ""
    bonus_on: RollKinds = ""
    incapacitated: bool = False
    family: WordList = ""
    each_turn: RecurringAmount = 0
    on_a_ship: HitPointAmount = 0
    ship_speed_loss: Annotated[int, Field(ge=0, le=100)] = 0
    healing_ends: bool = False
    incapacity_ends: bool = False
    resist: WordList = ""
    immune: WordList = ""
    vulnerable: WordList = ""
    on_turn: Reminder = ""
    on_attack: Reminder = ""
    on_attacked: Reminder = ""


class CreatureType(RulebookModel):
    immune: WordList = ""
    unless: WordList = ""
    vulnerable: WordList = ""
    half_from: WordList = ""
    full_from: WordList = ""
    weapon_needs: WordList = ""
    weapons: WordList = ""
    no_constitution: bool = False
    dies_at_zero: bool = False
    on_attacked: Reminder = ""
    on_effect: Reminder = ""
    on_fortitude: Reminder = ""


class CoinType(RulebookModel):
    worth: Annotated[int, Field(ge=1, le=1_000_000)]
    also: WordList = ""
    change: bool = False


class XpAwards(RulebookModel):
    zero: XpAward | None
    eighth: XpAward
    sixth: XpAward | None
    quarter: XpAward
    third: XpAward | None
    half: XpAward
    by_cr: Annotated[tuple[XpAward, ...], Field(max_length=100)]

    def get_awards(self) -> dict[str, int]:
        """Return the award for each challenge rating, like `5` or `1/2`."""
        fractions = {8: self.eighth, 6: self.sixth, 4: self.quarter, 3: self.third, 2: self.half}
        awards = {
            "0": self.zero,
            **{f"1/{denominator}": award for denominator, award in fractions.items()},
            **{str(rating): award for rating, award in enumerate(self.by_cr, start=1)},
        }
        return {rating: award for rating, award in awards.items() if award}


class Situation(RulebookModel):
    attack: Bonus = 0
    ac: Bonus = 0
    advantage: bool = False
    disadvantage: bool = False
    near: bool = False
    far: bool = False
    except_melee: str = ""  # a damage type whose melee weapons it does not affect
