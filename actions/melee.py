"""Actions of the melee."""

import re
from typing import Annotated, Any

from pydantic import model_validator

from decklog.actions.base.action import EncounterAction, HelpSection, OverridableAction
from decklog.actions.base.field_types import (
    AdvantageOption,
    Argument,
    Die,
    DisadvantageOption,
    FreeTextArgument,
    Modifiers,
    Name,
    Option,
    PersonName,
    SuccessOption,
)
from decklog.actions.base.selectors import PeopleSelector, PersonOrPeopleSelector, TargetsSelector
from decklog.actions.combat import PersonalAttack
from decklog.actions.spells import ByOption, CreditedAction, EffectAction, SpellOption

_DIE_PATTERN = re.compile(r"_|t?[0-9]+", re.IGNORECASE)


class Initiative(OverridableAction):
    """Put one person in the turn order. With no name, roll for all who lack a place, and begin."""

    command_name = "initiative"
    version = 2
    section = HelpSection.MELEE
    person: Annotated[
        PeopleSelector | None, Argument("Who joins the fight, or moves in it; or a group.")
    ] = None
    roll: Annotated[Die | None, Argument("Their d20.")] = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
    end: Annotated[
        bool,
        Option("Close a turn order that you began outside the melee.", label="End the turn order"),
    ] = False


class Next(EncounterAction):
    """End this turn, and begin the next. One who is dying first rolls their check."""

    command_name = "next"
    label = "Next turn"
    section = HelpSection.MELEE
    person: Annotated[
        PersonName | None, Argument("Go on to their turn; or they stop holding it, and act.")
    ] = None
    interrupt: Annotated[bool, Option("They go first, and this turn then goes on.")] = False


class Delay(EncounterAction):
    """Put off this turn. `next NAME` takes it later in the order."""

    command_name = "delay"
    section = HelpSection.MELEE
    version = 2
    person: Annotated[
        PersonOrPeopleSelector | None, Argument("Who delays. Default: whose turn it is.")
    ] = None


class Ready(EncounterAction):
    """End this turn with an action readied. `next NAME` takes it, in another's turn."""

    command_name = "ready"
    section = HelpSection.MELEE
    version = 2
    trigger: Annotated[Name | None, FreeTextArgument("What they will do, and when.")] = None
    by: Annotated[
        PersonOrPeopleSelector | None, Option("Who readies it. Default: whose turn it is.")
    ] = None


class Attack(PersonalAttack, EffectAction):
    """Attack a person or a ship: `attack p1 t25 t22` is "25 to hit, 22 damage"."""

    command_name = "attack"
    section = HelpSection.MELEE
    version = 2
    effect = "attack"
    target_field = "target"
    target: Annotated[TargetsSelector, Argument("Who or what is attacked. Several: one at each.")]
    by: Annotated[
        PersonOrPeopleSelector | None,
        Option("Who attacks, once each. Default: whose turn it is."),
    ] = None
    kill: Annotated[bool, Option("It hits and kills, whatever the hit points say.")] = False
    situation: Annotated[
        tuple[Name, ...], Option("A modifier of the rulebook, like flanking, charging or cover.")
    ] = ()


class Stabilize(CreditedAction):
    """A dying person's Constitution check: become stable, or lose 1 hp. It ends their turn."""

    command_name = "stabilize"
    section = HelpSection.MELEE
    version = 2
    person: Annotated[PersonName | None, Argument("Default: whose turn it is.")] = None
    roll: Annotated[Die | None, Argument("Their d20.")] = None
    helped: Annotated[bool, Option("Someone helps them: stable without a roll.")] = False
    success: SuccessOption = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
    by: Annotated[ByOption, Option("Who helps them: stable without a roll.")] = None
    spell: SpellOption = None

    @model_validator(mode="before")
    @classmethod
    def _move_die_to_roll(cls, arguments: Any) -> Any:
        """Interpret the argument of `stabilize 14` as `roll`, and not as `person`."""
        if not isinstance(arguments, dict) or arguments.get("roll"):
            return arguments
        value = arguments.get("person")
        if isinstance(value, str) and _DIE_PATTERN.fullmatch(value):
            return arguments | {"person": None, "roll": value}
        return arguments
