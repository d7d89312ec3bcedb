"""Immutable value objects that events carry whole, like the sheet of a ship or a person.

Their fields and docstrings are part of the published event schemas.
"""

from typing import Literal

from decklog.events.frozen_model import FrozenModel
from decklog.events.types import AffectedStatistic, Id, Part, SpellRange, WeaponKind


class PartSheet(FrozenModel):
    max: int
    ac: int  # before Seamanship
    hardness: int | None = None  # subtracted from each hit
    threshold: int | None = None  # a hit below it deals nothing


class SkillBonuses(FrozenModel):
    """Skill bonuses. For a person None defaults to the ship's bonus, and for a ship to 0."""

    command: int | None = None
    seamanship: int | None = None
    engineering: int | None = None
    navigation: int | None = None
    stealth: int | None = None
    perception: int | None = None


class ShipSheet(SkillBonuses):
    name: str
    type: str
    speed: int
    min_crew: int
    ram: str
    parts: dict[Part, PartSheet]
    fitted_ram: bool = False
    crew_given: bool = False  # while False, the crew grows to serve each new engine
    party: bool = False
    hidden: bool = False
    part_names: dict[Part, str] | None = None  # those that the game system names differently

    def get_part_name(self, part: Part) -> str:
        return self.part_names.get(part, part) if self.part_names else part


class EngineSheet(FrozenModel):
    name: str
    type: str
    damage: str
    crew: int
    attack: int = 0
    min_range: int = 0
    dc: int | None = None  # an engine with a DC attacks an area, and ignores AC
    hidden: bool = False

    @property
    def is_called(self) -> bool:
        """Whether it has no damage dice, so that its gunner calls the totals."""
        return not self.damage


class Weapon(FrozenModel):
    name: str
    damage: str | None = None
    attack: int = 0
    kind: WeaponKind = "melee"
    spell_range: SpellRange | None = None
    sure_hit: bool = False
    hidden: bool = False
    later_attacks: tuple[int, ...] | None = None  # the bonuses after the first, in a full attack
    joins: bool | None = None  # in a full attack, it is used after the preceding weapon
    touch: bool | None = None  # None: determined by `kind`
    type: str | None = None  # damage types and materials that `name` does not imply
    riders: tuple[str, ...] | None = None  # effects of a hit that the GM applies

    @property
    def is_called(self) -> bool:
        """Whether it has no statistics, so that its wielder calls the totals."""
        return self.damage is None and self.kind != "spell"

    @property
    def attack_bonuses(self) -> tuple[int, ...]:
        return self.attack, *(self.later_attacks or ())


class PersonSheet(SkillBonuses):
    name: str
    ship: Id | None = None
    roles: tuple[str, ...] = ()
    hp: int = 10
    ac: int = 10
    con: int = 10  # 0: no Constitution, as for undead and constructs
    cha: int = 0
    init: int = 0
    caster_level: int = 1
    weapons: tuple[Weapon, ...] = ()
    busy: bool | None = None  # None: determined by `roles`
    party: bool | None = None  # None: the ship's value
    sits_out: bool = False
    extra: bool = False
    hidden: bool = False
    prisoner: bool | None = None
    touch: int | None = None
    flat_footed: int | None = None
    fort: int | None = None
    ref: int | None = None
    will: int | None = None
    saves: dict[str, int] | None = None  # by ability, like `dex`
    skills: dict[str, int] | None = None  # bonuses on checks, by ability or skill in lowercase
    dr: dict[str, int] | None = None  # damage reduction, keyed by what bypasses it
    resist: dict[str, int] | None = None
    immune: tuple[str, ...] | None = None
    vulnerable: tuple[str, ...] | None = None
    types: tuple[str, ...] | None = None  # the creature type and its subtypes
    defences: tuple[str, ...] | None = None  # those that the GM applies, like regeneration
    player: str | None = None
    level: int | None = None
    shares: str | None = None  # an exact decimal: the weight in a split. None: 1
    xp: int | None = None  # the award for defeating them
    summoned: bool | None = None
    traits: tuple[str, ...] | None = None  # those of which the GM is reminded on their turn
    resistant: tuple[str, ...] | None = None  # resistances that have no amount
    death_saves: bool | None = None  # at 0 hp, instead of dying; None: if they are the party's


class Settings(FrozenModel):
    """The rulings that a table may play differently."""

    catch_bonus: Literal["contest", "shown"] = "contest"
    engineer_dc: int = 15
    engineer_speed: int = 1
    short_shots: Literal["earlier", "lost"] = "earlier"
    escape_wins: int = 2
    calendar: str = "days"
    order: Literal["strict", "free"] = "strict"
    srd: Literal["5.1", "5.2"] | None = None


class Track(FrozenModel):
    """A stern chase's distances and the length of its rounds, from the quarry's best lead on."""

    distances: tuple[str, ...]
    minutes: tuple[int, ...]

    @property
    def successes_needed(self) -> int:
        """The lead that ends the chase, in either direction."""
        return len(self.distances) // 2 + 1

    @property
    def position_labels(self) -> tuple[str, ...]:
        return "escaped", *self.distances, "caught"

    def get_distance(self, lead: int) -> str:
        return self.position_labels[lead + self.successes_needed]

    def get_round_minutes(self, lead: int) -> int:
        return self.minutes[lead + self.successes_needed - 1]


class Modifier(FrozenModel):
    name: str
    ship: Id
    value: int
    applies_to: Literal["checks", "speed"] = "checks"
    rounds: int | None = None
    wait: int = 0  # rounds until it takes effect
    source: str | None = None  # the rule, or the id of the complication, that added it
    hidden: bool = False


class Countdown(FrozenModel):
    rounds: int | None = None
    wait: int


class Complication(FrozenModel):
    kind: Literal["foul-wind", "ship", "overboard", "own"]
    name: str
    ship: Id | None = None
    person: Id | None = None
    exempt: tuple[Id, ...] = ()
    hidden: bool = False


class Condition(FrozenModel):
    name: str
    rounds: int | None = None
    anchor: Id | None = None  # the initiative count or person that times it; None: the round
    edge: Literal["start", "end"] = "start"
    by_clock: bool | None = None  # it was given in minutes or more, so `rounds` are always 6 s
    hidden: bool = False
    changes: dict[AffectedStatistic, int] | None = None
    flat_footed: bool | None = None
    unseen: bool | None = None  # the bearer's attacks go against flat-footed AC
    family: str | None = None  # conditions of one family do not stack: the strongest applies
    each_turn: str | None = None  # damage, like `1d6 fire`, or healing, like `-3`
    part: Part | None = None  # the part of a ship that takes `each_turn`
    speed_loss: int | None = None  # the percentage of her speed that a ship loses
    healing_ends: bool | None = None
    # The d20 rolls that each effect applies to: {"advantage": ("dex saves",), "+1d4": ("attacks",)}
    rolls: dict[str, tuple[str, ...]] | None = None
    incapacitated: bool | None = None
    level: int | None = None  # of exhaustion
    note: str | None = None  # an effect that the GM applies
    by: Id | None = None  # who is credited with the damage of `each_turn`
    source: str | None = None  # the id of the caster's concentration, with which it ends
    is_form: bool | None = None  # another form, whose hit points are the bearer's temporary ones
    form_hp: int | None = None  # of a form with its own hit points, which damage reduces first
    form_max_hp: int | None = None
    engine: str | None = None  # the id of the ship's engine that it disables

    @property
    def heals(self) -> bool:
        return (self.each_turn or "").startswith("-")


class Battery(FrozenModel):
    """Who on a ship may shoot at this range, and the AC of her parts."""

    engines: dict[Id, int]
    hands: int
    officers: tuple[Id, ...]
    ac: dict[Part, int]


# What the `sheet` field of an event can hold.
Sheet = ShipSheet | EngineSheet | PersonSheet | Modifier | Complication | Condition
