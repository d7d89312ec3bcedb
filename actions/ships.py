"""Actions on ships, their engines and their crews."""

from typing import Annotated, get_args

from pydantic import AfterValidator

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import (
    Argument,
    Bonus,
    DamageText,
    DiceText,
    GroupSize,
    Hands,
    HitPoints,
    Name,
    NonNegativeStatistic,
    Option,
    ShipName,
)
from decklog.actions.base.input_validation import to_slug
from decklog.actions.base.selectors import EnginesSelector
from decklog.actions.library import LikeShipOption, ShipSourceField
from decklog.actions.spells import ByOption, CreditedAction, EffectAction, SpellOption
from decklog.events.types import Part

ShipArgument = Annotated[ShipName, Argument("The ship.")]
NewNameOption = Annotated[Name | None, Option("A new name.")]
EnginesArgument = Annotated[EnginesSelector, Argument("An engine, or a group like ballistae.")]
HandCountArgument = Annotated[Hands, Argument("How many hands.")]
TypoOption = Annotated[bool, Option("The old name was a typo: correct it in every entry.")]
PrisonersOption = Annotated[bool, Option("They are of those held prisoner aboard her.")]


class SkillAttributesAction(Action):
    command: Annotated[Bonus | None, Option("Command bonus, for a stern chase.")] = None
    seamanship: Annotated[Bonus | None, Option("Profession (sailor) bonus.")] = None
    engineering: Annotated[Bonus | None, Option("Bonus on the engineer's check.")] = None
    navigation: Annotated[Bonus | None, Option("Bonus on the navigator's checks.")] = None
    stealth: Annotated[Bonus | None, Option("Stealth bonus, for hiding.")] = None
    perception: Annotated[Bonus | None, Option("Perception bonus, for the look-out.")] = None
    party: Annotated[bool | None, Option("The players' own: they see the numbers.", "no-party")] = (
        None
    )
    hidden: Annotated[
        bool | None, Option("Whether to keep it from the players. Default: until met.", "visible")
    ] = None


class ShipAttributesAction(SkillAttributesAction):
    absolute_fields = (*get_args(Part), "speed", "crew", "min_crew", "ac", "hardness", "threshold")

    type: Annotated[
        Annotated[Name, AfterValidator(to_slug)] | None,
        Option("One in the rulebook, like junk or warship. Gives every figure left out."),
    ] = None
    speed: Annotated[
        NonNegativeStatistic | None, Option("Speed rating: 6 for a ship that makes 90 ft a round.")
    ] = None
    crew: Annotated[Hands | None, Option("Able hands aboard.")] = None
    min_crew: Annotated[Hands | None, Option("Hands needed to sail her.")] = None
    ac: Annotated[Bonus | None, Option("The structure's AC, before Seamanship.")] = None
    hardness: Annotated[NonNegativeStatistic | None, Option("The structure's hardness.")] = None
    threshold: Annotated[NonNegativeStatistic | None, Option("The hull's damage threshold.")] = None
    structure: Annotated[HitPoints | None, Option("Full hit points of the structure.")] = None
    sails: Annotated[HitPoints | None, Option("Full hit points of the sails; 0 for none.")] = None
    oars: Annotated[HitPoints | None, Option("Full hit points of the oars; 0 for none.")] = None
    tiller: Annotated[HitPoints | None, Option("Full hit points of the tiller.")] = None
    ram: Annotated[DiceText | None, Option("Ramming dice.")] = None
    fitted_ram: Annotated[bool | None, Option("She carries a ram.", "no-fitted-ram")] = None


class ShipAdd(ShipAttributesAction):
    """Add a ship, or a group like "3 cutters". A name is enough: she is then a sailing ship."""

    command_name = "ship add"
    label = "Add a ship"
    section = HelpSection.FLEET
    version = 2
    name: Annotated[Name, Argument("Her name.")]
    like: LikeShipOption = None
    source: ShipSourceField = None


class ShipSet(ShipAttributesAction):
    """Change a ship's figures."""

    command_name = "ship set"
    label = "Change a ship"
    section = HelpSection.FLEET
    version = 2
    ship: ShipArgument
    name: NewNameOption = None


class ShipRename(Action):
    """Give a ship a new name."""

    command_name = "ship rename"
    label = "Rename a ship"
    section = HelpSection.FLEET
    version = 2
    ship: ShipArgument
    name: Annotated[Name, Argument("Her new name.")]
    typo: TypoOption = False


class ShipPart(Action):
    """Set the figures of one part of a ship."""

    command_name = "ship part"
    label = "Set a ship's part"
    section = HelpSection.FLEET
    version = 2
    absolute_fields = ("hp", "max", "ac", "hardness", "threshold")
    ship: ShipArgument
    part: Annotated[Part, Argument("The part.")]
    hp: Annotated[HitPoints | None, Option("Hit points now.")] = None
    max: Annotated[HitPoints | None, Option("Full hit points; 0 removes the part.")] = None
    ac: Annotated[Bonus | None, Option("AC, before Seamanship.")] = None
    hardness: Annotated[NonNegativeStatistic | None, Option("Hardness.")] = None
    threshold: Annotated[NonNegativeStatistic | None, Option("Damage threshold.")] = None


class ShipRetire(Action):
    """Take a ship out of play, with all aboard but the players' characters. Her history stays."""

    command_name = "ship retire"
    label = "Retire a ship"
    section = HelpSection.FLEET
    ship: ShipArgument


class Repair(EffectAction):
    """Repair a ship, in port or under way."""

    command_name = "repair"
    section = HelpSection.FLEET
    version = 2
    effect = "repair"
    target_field = "ship"
    ship: ShipArgument
    amount: Annotated[HitPoints | None, Argument("Hit points; left out, all of them.")] = None
    part: Annotated[Part | None, Option("Default: the structure, or with no amount all.")] = None


class EngineAttributesAction(Action):
    absolute_fields = ("crew", "min_range", "dc")

    attack: Annotated[Bonus | None, Option("Attack bonus.")] = None
    damage: Annotated[DamageText | None, Option("Damage and critical, like 6d6/x4.")] = None
    crew: Annotated[Hands | None, Option("Hands needed to serve it.")] = None
    min_range: Annotated[NonNegativeStatistic | None, Option("Minimum range in feet.")] = None
    dc: Annotated[
        NonNegativeStatistic | None, Option("It hits an area on this DC; 0 to use AC.")
    ] = None


class EngineAdd(EngineAttributesAction):
    """Mount a siege engine, or a group like "4 light ballistae"."""

    command_name = "engine add"
    label = "Mount engines"
    section = HelpSection.FLEET
    ship: ShipArgument
    name: Annotated[Name, Argument("What to call it.")]
    type: Annotated[
        Name | None,
        Option(
            "One in the rulebook, like light-ballista or cannon, or your own with --damage. "
            "Default: as it is called."
        ),
    ] = None
    count: Annotated[GroupSize | None, Option("How many; they are numbered.")] = None


class EngineSet(EngineAttributesAction):
    """Change a siege engine's figures."""

    command_name = "engine set"
    label = "Change an engine"
    section = HelpSection.FLEET
    ship: ShipArgument
    engine: EnginesArgument
    name: NewNameOption = None


class EngineRemove(Action):
    """Take a siege engine off a ship."""

    command_name = "engine remove"
    label = "Remove an engine"
    section = HelpSection.FLEET
    ship: ShipArgument
    engine: EnginesArgument


class CrewRecruit(Action):
    """Take on more hands."""

    command_name = "crew recruit"
    label = "Recruit hands"
    section = HelpSection.FLEET
    ship: ShipArgument
    count: HandCountArgument
    prisoners: PrisonersOption = False


class CrewHold(Action):
    """Hold hands prisoner. `crew recruit`, `lose` and `move` take them with --prisoners."""

    command_name = "crew hold"
    label = "Hold hands prisoner"
    section = HelpSection.FLEET
    ship: ShipArgument
    count: Annotated[Hands | None, Argument("How many; left out, all who are able.")] = None


class CrewDisable(CreditedAction):
    """Put hands out of action until they recover."""

    command_name = "crew disable"
    label = "Disable hands"
    section = HelpSection.FLEET
    version = 2
    ship: ShipArgument
    count: HandCountArgument
    by: ByOption = None
    spell: SpellOption = None


class CrewRecover(EffectAction):
    """Bring disabled hands back to work."""

    command_name = "crew recover"
    label = "Recover hands"
    section = HelpSection.FLEET
    version = 2
    effect = "recovery"
    target_field = "ship"
    ship: ShipArgument
    count: Annotated[Hands | None, Argument("How many; left out, all.")] = None
    rest_lost: Annotated[bool, Option("The other disabled hands are lost for good.")] = False


class CrewLose(CreditedAction):
    """Lose hands for good: able ones who are killed outright, or disabled ones who die."""

    command_name = "crew lose"
    version = 2
    label = "Lose hands"
    section = HelpSection.FLEET
    ship: ShipArgument
    count: HandCountArgument
    prisoners: PrisonersOption = False
    disabled: Annotated[bool, Option("They are disabled hands, who die of their wounds.")] = False
    by: ByOption = None
    spell: SpellOption = None


class CrewMove(Action):
    """Move hands to another ship, such as a prize."""

    command_name = "crew move"
    label = "Move hands"
    section = HelpSection.FLEET
    ship: Annotated[ShipName, Argument("The ship they leave.")]
    to: Annotated[ShipName, Argument("The ship they join.")]
    count: HandCountArgument
    prisoners: PrisonersOption = False
