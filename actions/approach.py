"""Actions of the approach."""

from typing import Annotated

from decklog.actions.base.action import Action, EncounterAction, HelpSection, OverridableAction
from decklog.actions.base.field_types import (
    AdvantageOption,
    AnyName,
    Argument,
    DisadvantageOption,
    Distance,
    Hands,
    Modifiers,
    Option,
    PersonName,
    PersonOrShipName,
    Rounds,
    ShipName,
)
from decklog.actions.base.selectors import AnyEngineSelector, PeopleSelector, PersonOrPeopleSelector
from decklog.actions.combat import AttackAction, PersonalAttack
from decklog.events.types import Part, SpellRange

ShooterArgument = Annotated[ShipName, Argument("The ship that shoots.")]
GunnerOption = Annotated[PersonOrPeopleSelector | None, Option("The gunners, who get the credit.")]
AimedPartOption = Annotated[Part | None, Option("The part to hit. Default: her standing aim.")]

TargetOption = Annotated[
    AnyName | None, Option("A ship or creature. Default: her standing target.")
]


class Aim(Action):
    """Choose the part, or the target, that a ship shoots at from now on."""

    command_name = "aim"
    section = HelpSection.APPROACH
    ship: Annotated[ShipName, Argument("The ship that shoots.")]
    part: Annotated[Part | None, Argument("The part to aim at.")] = None
    target: Annotated[AnyName | None, Option("A ship or creature, for this encounter.")] = None


class Fire(AttackAction):
    """Fire one siege engine. With no encounter and no target, it is a warning shot."""

    command_name = "fire"
    version = 2
    section = HelpSection.APPROACH
    ship: ShooterArgument
    engine: Annotated[
        AnyEngineSelector, Argument("The engine; of a numbered group, any with a shot due.")
    ]
    target: TargetOption = None
    at: AimedPartOption = None
    area: Annotated[
        tuple[PeopleSelector, ...], Option("Someone where a catapult's shot lands.")
    ] = ()
    half: Annotated[tuple[PeopleSelector, ...], Option("Someone there who takes half.")] = ()
    by: GunnerOption = None
    warning: Annotated[bool, Option("It is a warning shot, which hits nothing.")] = False


class CrewFire(OverridableAction):
    """The excess crew shoot: each natural 20 disables one of the other crew."""

    command_name = "crew-fire"
    section = HelpSection.APPROACH
    ship: ShooterArgument
    twenties: Annotated[Hands | None, Option("How many 20s real dice show.")] = None
    target: Annotated[ShipName | None, Option("Default: her standing target.")] = None


class Volley(OverridableAction):
    """Roll every engine's shot that is still due, and at the last ranges the crews'."""

    command_name = "volley"
    version = 2
    section = HelpSection.APPROACH
    ship: Annotated[ShipName | None, Argument("Default: every ship.")] = None
    target: TargetOption = None
    at: AimedPartOption = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
    by: GunnerOption = None


class OfficerFire(PersonalAttack):
    """A free officer shoots a bow or a firearm, or casts a spell, at the other side."""

    command_name = "officer-fire"
    version = 2
    section = HelpSection.APPROACH
    officer: Annotated[PersonName, Argument("Who shoots.")]
    target: Annotated[PersonOrShipName, Argument("At whom, or at which ship.")]
    spell: Annotated[SpellRange | None, Option("It is a spell of this range.")] = None
    caster_level: Annotated[Rounds | None, Option("If not the officer's own.")] = None


class Range(OverridableAction):
    """Go to any range, nearer or farther. Each ship has new shots there."""

    command_name = "range"
    label = "Name the range"
    section = HelpSection.APPROACH
    feet: Annotated[Distance, Argument("The range, in feet.")]


class Close(EncounterAction):
    """Go to the next range, or from the last to the contest. Unused shots are lost."""

    command_name = "close"
    label = "Close in"
    section = HelpSection.APPROACH
