"""Casting, and the options that credit an effect to its actor and its spell."""

from typing import TYPE_CHECKING, Annotated, ClassVar

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import Argument, Name, Option, PersonName, Rounds
from decklog.actions.base.selectors import ActorsSelector, ShipsOrPeopleSelector
from decklog.events.credit import CreditEffect

ByOption = Annotated[ActorsSelector | None, Option("Who does it: one, a group or a list.")]
SpellOption = Annotated[Name | None, Option("The spell that does it, cast now or just before.")]
SummonerOption = Annotated[
    PersonName | None, Option("Their summoner, whose side and initiative they share.")
]
MasterOption = Annotated[
    PersonName | None, Option("Who raises or recruits them, as a lasting ally on that side.")
]
SummonsRoundsOption = Annotated[
    Rounds | None, Option("How long the summoned stay. Default: until the encounter ends.")
]


class CreditedAction(Action):
    """An action with the fields `by`, `spell` and `item`. Its handler calls `credit_effect`."""

    item: Annotated[Name | None, Option("The wand, scroll or other item that is used.")] = None

    if TYPE_CHECKING:  # Subclasses declare the fields, which sets their order in the schema.
        by: str | None
        spell: str | None


class EffectAction(CreditedAction):
    """An action whose whole effect the decider credits, so that its handler has no code for it."""

    effect: ClassVar[CreditEffect]
    target_field: ClassVar[str | None] = None  # the field that names who or what is affected
    by: ByOption = None
    spell: SpellOption = None


class Cast(CreditedAction):
    """Cast a spell. Give its effects with --spell on damage, condition add and the like."""

    command_name = "cast"
    label = "Cast a spell"
    section = HelpSection.HEALTH
    spell: Annotated[Name, Argument("Its name.", is_variadic=True)]
    by: Annotated[ActorsSelector | None, Option("The caster. Default: whose turn it is.")] = None
    at: Annotated[
        ShipsOrPeopleSelector | None,
        Option("A ship, a person, a group, party, or a list.", label="Targets"),
    ] = None
    concentrate: Annotated[bool, Option("They concentrate on it, and on no earlier spell.")] = False
