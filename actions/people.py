"""Actions on people and their weapons."""

import re
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.combat_field_types import (
    AttackBonuses,
    Constitution,
    DamageTypes,
    NamedDamageText,
    Reductions,
    Resistances,
)
from decklog.actions.base.field_types import (
    MAX_HP,
    Argument,
    Bonus,
    DamageText,
    DiceText,
    EntityReference,
    GroupSize,
    HitPoints,
    Name,
    Option,
    PersonName,
    Rounds,
    ShipName,
)
from decklog.actions.base.save_bonuses import SaveBonuses, SkillBonuses
from decklog.actions.base.selectors import PeopleArgument, ShipsOrPeopleSelector
from decklog.actions.base.shares import Shares
from decklog.actions.library import LikePersonOption, PersonSourceField
from decklog.actions.ships import NewNameOption, SkillAttributesAction, TypoOption
from decklog.actions.spells import (
    CreditedAction,
    EffectAction,
    MasterOption,
    SpellOption,
    SummonerOption,
    SummonsRoundsOption,
)
from decklog.events.types import SpellRange, WeaponKind

MAX_XP = 1_000_000_000

_DICE_PATTERN = re.compile("d[0-9]", re.IGNORECASE)

# The discriminator selects one type, so that an error is about a number or about dice.
FullHitPoints = Annotated[
    Annotated[HitPoints, Field(ge=1), Tag("number")] | Annotated[DiceText, Tag("dice")],
    Discriminator(lambda value: "dice" if _DICE_PATTERN.search(str(value)) else "number"),
]
PersonArgument = Annotated[PersonName, Argument("The person.")]


class PersonAttributesAction(SkillAttributesAction):
    version = 2
    absolute_fields = (
        *("hp", "hp_now", "ac", "touch", "flat_footed", "con", "caster_level"),
        *("level", "shares", "xp"),
    )

    role: Annotated[
        tuple[Name, ...],
        Option("captain, pilot, bosun, engineer, navigator, look-out, petty-officer or any other."),
    ] = ()
    hp: Annotated[
        FullHitPoints | None, Option("Full hit points, or dice to roll for each: 2d8+4.")
    ] = None
    ac: Annotated[Bonus | None, Option("Armour class.")] = None
    touch: Annotated[Bonus | None, Option("Touch AC.", label="Touch AC")] = None
    flat_footed: Annotated[Bonus | None, Option("Flat-footed AC.", label="Flat-footed AC")] = None
    fort: Annotated[Bonus | None, Option("Fortitude save.")] = None
    ref: Annotated[Bonus | None, Option("Reflex save.")] = None
    will: Annotated[Bonus | None, Option("Will save.")] = None
    saves: Annotated[SaveBonuses, Option("Saving throws, like 'dex +4, con +2'; or none.")] = ()
    skills: Annotated[
        SkillBonuses, Option("Bonuses on checks, like 'str +2, athletics +4'; or none.")
    ] = ()
    dr: Annotated[Reductions, Option("Damage reduction, like 5/magic; or none.")] = ()
    resist: Annotated[Resistances, Option("Energy resistance, like 'fire 10'; or none.")] = ()
    immune: Annotated[DamageTypes, Option("Like fire, critical hits or sleep; or none.")] = ()
    vulnerable: Annotated[DamageTypes, Option("A type that does half as much again; or none.")] = ()
    defence: Annotated[
        tuple[Name, ...], Option("One to be reminded of, like 'regeneration 5'; or none.")
    ] = ()
    trait: Annotated[tuple[Name, ...], Option("One to be reminded of on their turn; or none.")] = ()
    type: Annotated[
        tuple[Name, ...], Option("Creature type and subtypes, like 'outsider (evil)'; or none.")
    ] = ()
    con: Annotated[Constitution | None, Option("Constitution score; none for the undead.")] = None
    death_saves: Annotated[
        bool | None,
        Option("At 0 hp they make death saves, or die. Default: the party does.", "dies-at-0"),
    ] = None
    cha: Annotated[Bonus | None, Option("Charisma modifier.")] = None
    init: Annotated[Bonus | None, Option("Initiative modifier.")] = None
    caster_level: Annotated[Rounds | None, Option("Caster level, for spell ranges.")] = None
    busy: Annotated[bool | None, Option("Too busy to shoot in the approach.", "free")] = None
    sits_out: Annotated[bool | None, Option("An engineer who does not roll.", "rolls")] = None
    prisoner: Annotated[bool | None, Option("They fill no role, and take no turn.", "freed")] = None
    player: Annotated[Name | None, Option("Who plays this character; or none.")] = None
    level: Annotated[Rounds | None, Option("Character level.")] = None
    shares: Annotated[
        Shares | None, Option("Their shares in a split, like 2 or ½. Default: 1.")
    ] = None
    xp: Annotated[
        Annotated[int, Field(ge=0, le=MAX_XP)] | None,
        Option("The XP for defeating them.", label="XP award"),
    ] = None


class PersonAdd(PersonAttributesAction, CreditedAction):
    """Add a person or creature, or a group like "4 pirates". A foe's leaves with its melee."""

    command_name = "person add"
    label = "Add a person"
    section = HelpSection.FLEET
    ship: Annotated[
        Name | None,
        EntityReference(
            ("ship",), not_found_hint="For one aboard no ship, put quotes round the whole name."
        ),
        Argument("Their ship. Default: none."),
    ] = None
    name: Annotated[Name, Argument("Their name.")]
    count: Annotated[GroupSize | None, Option("Make a group of this many.")] = None
    weapon: Annotated[
        NamedDamageText | None, Option("A weapon, like pistol, 1d6+2/18-20 or 'harpoon 1d8+6/x3'.")
    ] = None
    attack: Annotated[AttackBonuses, Option("That weapon's attack bonus, like 7 or +11/+6.")] = 0
    summoned_by: SummonerOption = None
    rounds: SummonsRoundsOption = None
    by: MasterOption = None
    spell: SpellOption = None
    like: LikePersonOption = None
    source: PersonSourceField = None


class PersonSet(PersonAttributesAction):
    """Change a person's figures, or move them to another ship."""

    command_name = "person set"
    label = "Change a person"
    section = HelpSection.FLEET
    person: PeopleArgument
    name: NewNameOption = None
    ship: Annotated[ShipName | None, Option("Their new ship.")] = None
    no_ship: Annotated[bool, Option("They are aboard none from now on.")] = False
    hp_now: Annotated[
        Annotated[int, Field(ge=-MAX_HP, le=MAX_HP)] | None, Option("Hit points now.")
    ] = None
    dead: Annotated[bool, Option("They die, with no damage to record.")] = False
    absent: Annotated[
        bool | None, Option("Their player leaves this game session, or arrives late.", "present")
    ] = None


class Kill(EffectAction):
    """People die, with no damage to record."""

    command_name = "kill"
    section = HelpSection.HEALTH
    effect = "kill"
    target_field = "person"
    person: PeopleArgument


class PersonRename(Action):
    """Give a person a new name."""

    command_name = "person rename"
    label = "Rename a person"
    section = HelpSection.FLEET
    version = 2
    person: PersonArgument
    name: Annotated[Name, Argument("Their new name.")]
    typo: TypoOption = False


class PersonRetire(Action):
    """Take a person out of play. Their history stays."""

    command_name = "person retire"
    label = "Retire a person"
    section = HelpSection.FLEET
    person: PeopleArgument


class WeaponAdd(Action):
    """Give a person a weapon or an attack spell, or replace the one of that name."""

    command_name = "weapon add"
    label = "Give a weapon"
    section = HelpSection.FLEET
    version = 2
    person: PeopleArgument
    name: Annotated[Name, Argument("What to call it, like '+1 cutlass' or '2 claws'.")]
    damage: Annotated[
        DamageText | None,
        Argument(
            "Like 1d8+3/19-20 plus 1d6 fire. With none, its totals are called.", is_variadic=True
        ),
    ] = None
    attack: Annotated[AttackBonuses, Option("Attack bonus, like 7 or +11/+6.")] = 0
    kind: Annotated[WeaponKind | None, Option("Default: as it is called, or melee.")] = None
    type: Annotated[Name | None, Option("What it deals or counts as: fire, magic, silver.")] = None
    touch: Annotated[bool | None, Option("It goes against touch AC.", "no-touch")] = None
    joins: Annotated[
        bool | None,
        Option("In a full attack it follows the one before, as natural weapons do.", "alone"),
    ] = None
    spell: Annotated[SpellRange | None, Option("It is a spell of this range.")] = None
    sure_hit: Annotated[bool, Option("It needs no attack roll.")] = False
    rider: Annotated[tuple[Name, ...], Option("An effect to be reminded of on a hit.")] = ()


class WeaponRemove(Action):
    """Take a weapon from a person."""

    command_name = "weapon remove"
    label = "Take a weapon"
    section = HelpSection.FLEET
    person: PersonArgument
    weapon: Annotated[Name, Argument("The weapon.")]


class Reveal(Action):
    """Show the players a ship or person that is hidden, or that they have not met."""

    command_name = "reveal"
    section = HelpSection.FLEET
    version = 2
    name: Annotated[ShipsOrPeopleSelector, Argument("A ship, a person, a group, or a list.")]
