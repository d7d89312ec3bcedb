"""Actions that add and end conditions on people and ships."""

from typing import Annotated

from decklog.actions.base.action import HelpSection
from decklog.actions.base.combat_field_types import RecurringAmount
from decklog.actions.base.field_types import (
    Argument,
    Bonus,
    HitPoints,
    Name,
    Option,
    PersonName,
    Rounds,
)
from decklog.actions.base.selectors import ConditionsSelector, ShipsOrPeopleSelector
from decklog.actions.base.timed_action import TimedAction
from decklog.actions.spells import ByOption, CreditedAction, EffectAction, SpellOption
from decklog.events.types import Part

BearersArgument = Annotated[
    ShipsOrPeopleSelector,
    Argument("A person, a group, party, a ship or a list: mara,p2.", label="Who"),
]


class ConditionAdd(TimedAction, CreditedAction):
    """Put people or a ship under a condition. Those in the rulebook bring their numbers."""

    command_name = "condition add"
    label = "Add a condition"
    section = HelpSection.HEALTH
    version = 2
    person: BearersArgument
    name: Annotated[
        Name, Argument("Like shaken, on fire, or bless for 3 minutes.", is_variadic=True)
    ]
    rounds: Annotated[Rounds | None, Option("How long it lasts. Default: until ended.")] = None
    until_start: Annotated[PersonName | None, Option("It ends as their next turn starts.")] = None
    until_end: Annotated[PersonName | None, Option("It ends as their next turn ends.")] = None
    attack: Annotated[Bonus | None, Option("To their attack rolls.")] = None
    damage: Annotated[Bonus | None, Option("To the damage of their attacks.")] = None
    ac: Annotated[Bonus | None, Option("To their AC.")] = None
    saves: Annotated[Bonus | None, Option("To their saving throws.")] = None
    each_turn: Annotated[
        RecurringAmount | None, Option("Damage each turn, like 2 or '1d6 fire'; -3 heals.")
    ] = None
    part: Annotated[Part | None, Option("The part of a ship that takes that damage.")] = None
    like: Annotated[PersonName | None, Option("They take this creature's form: hp and AC.")] = None
    hp: Annotated[HitPoints | None, Option("The temporary hit points of that form.")] = None
    by: ByOption = None
    spell: SpellOption = None
    anyway: Annotated[
        bool, Option("Record it as your ruling, despite an immunity or a stronger one.")
    ] = False


class ConditionEnd(EffectAction):
    """End a condition."""

    command_name = "condition end"
    label = "End a condition"
    section = HelpSection.HEALTH
    version = 2
    effect = "removal"
    target_field = "person"
    person: BearersArgument
    condition: Annotated[ConditionsSelector, Argument("Its name, or all.", is_variadic=True)]
