"""Actions that start, adjust or end an encounter in any phase."""

from typing import Annotated, Literal

from pydantic import Field

from decklog.actions.base.action import (
    Action,
    EncounterAction,
    HelpSection,
    OverridableAction,
)
from decklog.actions.base.field_types import (
    Argument,
    Bonus,
    Die,
    Distance,
    EntityReference,
    Lead,
    Measure,
    Name,
    Option,
    PersonName,
    Rounds,
    ShipAdvantageOption,
    ShipDisadvantageOption,
    ShipModifiers,
    ShipName,
    ShipPrefixedText,
)
from decklog.actions.base.timed_action import TimedAction
from decklog.actions.spells import EffectAction


class TwoShipAction(Action):
    first: Annotated[ShipName, Argument("One ship.")]
    second: Annotated[ShipName, Argument("The other.")]


class Engage(TwoShipAction):
    """Start an encounter at the approach."""

    command_name = "engage"
    label = "Start at the approach"
    version = 2
    section = HelpSection.ENCOUNTER
    range: Annotated[Distance | None, Option("In feet. Default: the farthest range.")] = None


class Board(TwoShipAction):
    """Start an encounter at the boarding, or go straight to it from the approach or contest."""

    command_name = "board"
    label = "Start a boarding"
    section = HelpSection.ENCOUNTER


class Round(OverridableAction):
    """Make the next opposed roll of a chase or contest."""

    command_name = "round"
    version = 2
    section = HelpSection.ENCOUNTER
    flagship_fields = ("first", "second")
    first: Annotated[Die | None, Argument("The first-named ship's d20.")] = None
    second: Annotated[Die | None, Argument("The other ship's d20.")] = None
    mod: ShipModifiers = ()
    adv: ShipAdvantageOption = ()
    dis: ShipDisadvantageOption = ()
    engineer: Annotated[
        tuple[ShipPrefixedText, ...], Option("An engineer's d20, like 14 or gull:14.")
    ] = ()
    engineer_mod: Annotated[ShipModifiers, Option("A modifier to their check, like gull:+2.")] = ()
    engineer_adv: Annotated[
        tuple[ShipName, ...],
        Option("This ship's engineer has advantage.", label="Engineer's advantage"),
    ] = ()
    engineer_dis: Annotated[
        tuple[ShipName, ...],
        Option("This ship's engineer has disadvantage.", label="Engineer's disadvantage"),
    ] = ()
    sit_out: Annotated[tuple[ShipName, ...], Option("This ship's engineer does not roll.")] = ()
    by: Annotated[tuple[PersonName, ...], Option("This person rolls for their ship.")] = ()


class ModifierAdd(OverridableAction, TimedAction, EffectAction):
    """Give a ship a named modifier, for magic or anything else."""

    command_name = "modifier add"
    label = "Add a modifier"
    section = HelpSection.ENCOUNTER
    version = 2
    effect = "condition"
    target_field = "ship"
    ship: Annotated[ShipName, Argument("The ship.")]
    value: Annotated[Bonus, Argument("Like +2 or -1.")]
    name: Annotated[Name, Argument("What causes it.", is_variadic=True)]
    speed: Annotated[bool, Option("It changes her speed, not her opposed rolls.")] = False
    rounds: Annotated[Rounds | None, Option("How long it lasts. Default: until ended.")] = None


class ModifierEnd(EncounterAction, EffectAction):
    """End a modifier."""

    command_name = "modifier end"
    label = "End a modifier"
    section = HelpSection.ENCOUNTER
    version = 2
    effect = "removal"
    target_field = "modifier"
    modifier: Annotated[
        Name, EntityReference(("modifier",)), Argument("Its name.", is_variadic=True)
    ]


class Ruling(EncounterAction):
    """Set the numbers of a chase or contest by hand."""

    command_name = "ruling"
    section = HelpSection.ENCOUNTER
    flagship_fields = ("first_wins", "second_wins")
    absolute_fields = ("minutes", "miles", "haven", *flagship_fields)
    lead: Annotated[Lead | None, Option("The pursuer's lead; below 0, the quarry's.")] = None
    minutes: Annotated[Measure | None, Option("The chase's clock.")] = None
    miles: Annotated[Measure | None, Option("Miles that the quarry has sailed.")] = None
    haven: Annotated[Measure | None, Option("Miles from the start to a haven; 0 for none.")] = None
    wind: Annotated[Measure | None, Option("The wind-and-current factor for miles.")] = None
    first_wins: Annotated[
        Annotated[int, Field(ge=0, le=3)] | None, Option("Rolls won by the first-named ship.")
    ] = None
    second_wins: Annotated[
        Annotated[int, Field(ge=0, le=3)] | None, Option("Rolls won by the other ship.")
    ] = None


class Skip(OverridableAction):
    """Go on to a later phase without playing this one out, or with --anyway back."""

    command_name = "skip"
    label = "Skip ahead"
    section = HelpSection.ENCOUNTER
    phase: Annotated[
        Literal["approach", "contest", "boarding"] | None, Argument("Default: the next.")
    ] = None


class End(EncounterAction):
    """End the encounter, in any phase."""

    command_name = "end"
    label = "End the encounter"
    section = HelpSection.ENCOUNTER
    result: Annotated[
        Literal["escaped", "haven"] | None, Option("In a chase, how the quarry got away.")
    ] = None


class Pause(EncounterAction):
    """Set the encounter aside, to play another."""

    command_name = "pause"
    section = HelpSection.ENCOUNTER


class Resume(Action):
    """Take up a paused encounter."""

    command_name = "resume"
    section = HelpSection.ENCOUNTER
    encounter: Annotated[
        Annotated[Name, EntityReference(("paused",))] | None,
        Argument("A ship in it. Default: the last one paused.", is_variadic=True),
    ] = None
