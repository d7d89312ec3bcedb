"""Actions of a chase."""

from typing import Annotated

from pydantic import Field

from decklog.actions.base.action import Action, EncounterAction, HelpSection, OverridableAction
from decklog.actions.base.field_types import (
    AdvantageOption,
    Argument,
    Bonus,
    DiceText,
    Die,
    DisadvantageOption,
    IgnoreThresholdOption,
    Lead,
    Measure,
    Miles,
    Modifiers,
    Name,
    NonNegativeStatistic,
    Option,
    PersonName,
    Rounds,
    ShipAdvantageOption,
    ShipDisadvantageOption,
    ShipModifiers,
    ShipName,
    SuccessOption,
)
from decklog.actions.spells import CreditedAction, EffectAction, SpellOption
from decklog.events.types import ChaseRules, Part

HavenOption = Annotated[Miles | None, Option("Miles to where the quarry is safe.")]


class Chase(Action):
    """Start an encounter with a chase."""

    command_name = "chase"
    label = "Start a chase"
    section = HelpSection.CHASE
    pursuer: Annotated[ShipName, Argument("The ship that chases.")]
    quarry: Annotated[ShipName, Argument("The ship that runs.")]
    rules: Annotated[ChaseRules, Option("A stern chase, or a quick best of three.")] = "stern"
    lead: Annotated[Lead, Option("The pursuer's starting lead; below 0, the quarry's.")] = 0
    haven: HavenOption = None
    wind: Annotated[Measure, Option("The wind-and-current factor for miles.")] = 1.0


class Shortcut(EncounterAction):
    """The pursuer takes a penalty on the coming round for a bonus on the one after."""

    command_name = "shortcut"
    section = HelpSection.CHASE


class ShipCheck(OverridableAction):
    ship: Annotated[ShipName, Argument("The ship.")]
    roll: Annotated[Die | None, Argument("The d20.")] = None
    dc: Annotated[Bonus, Option("The total needed.")]
    by: Annotated[PersonName | None, Option("Who rolls, if not the usual officer.")] = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False


class Navigate(ShipCheck):
    """A navigator's check. In a chase, failure gives the other side a bonus next round."""

    command_name = "navigate"
    version = 2
    section = HelpSection.CHASE
    bonus: Annotated[int, Field(ge=2, le=5), Option("That bonus, 2 to 5.")] = 2


class Hazard(ShipCheck, CreditedAction):
    """A look-out or navigator rolls to avoid a hazard. The options say what failure costs."""

    command_name = "hazard"
    section = HelpSection.CHASE
    version = 2
    by: Annotated[
        PersonName | None, Option("Who rolls, if not the usual officer. Or the spell's caster.")
    ] = None
    spell: SpellOption = None
    success: SuccessOption = None
    name: Annotated[Name, Option("What it is.")] = "a hazard"
    damage: Annotated[DiceText | None, Option("Damage, like 4d6 or 20.")] = None
    damage_roll: Annotated[Die | None, Option("What those dice show.")] = None
    part: Annotated[Part, Option("The part that takes it.")] = "structure"
    ignore_hardness: Annotated[bool, Option("Hardness does not come off.")] = False
    ignore_threshold: IgnoreThresholdOption = False
    slow: Annotated[NonNegativeStatistic, Option("Speed lost.")] = 0
    rounds: Annotated[Rounds | None, Option("For how long. Default: until ended.")] = None
    lose_round: Annotated[bool, Option("A round counts as lost.")] = False
    strand: Annotated[bool, Option("She is stranded, and out of any chase.")] = False


class Cover(EncounterAction, EffectAction):
    """Declare terrain that the quarry can hide in."""

    command_name = "cover"
    label = "Declare cover"
    section = HelpSection.CHASE
    version = 2
    effect = "cover"
    end: Annotated[bool, Option("The ships are in open water again.")] = False


class Hide(EncounterAction):
    """The quarry's navigator tries to get her out of the look-out's sight."""

    command_name = "hide"
    version = 2
    section = HelpSection.CHASE
    stealth: Annotated[Die | None, Argument("The quarry's d20 for Stealth.")] = None
    perception: Annotated[Die | None, Argument("The pursuer's d20 for Perception.")] = None
    mod: ShipModifiers = ()
    adv: ShipAdvantageOption = ()
    dis: ShipDisadvantageOption = ()


class SlipAway(EncounterAction):
    """The unseen quarry escapes."""

    command_name = "slip-away"
    section = HelpSection.CHASE


class Ambush(EncounterAction):
    """The unseen quarry attacks, and shoots alone at the first range."""

    command_name = "ambush"
    section = HelpSection.CHASE


class ComeAbout(EncounterAction):
    """The quarry turns to fight."""

    command_name = "come-about"
    section = HelpSection.CHASE


class GiveUp(EncounterAction):
    """The pursuer lets the quarry go."""

    command_name = "give-up"
    section = HelpSection.CHASE
