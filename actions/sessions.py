"""Actions that need no encounter: sessions, notes and rolls."""

import datetime
from typing import Annotated

from pydantic import Field

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import (
    AdvantageOption,
    Argument,
    Bonus,
    Die,
    DisadvantageOption,
    FreeTextArgument,
    Modifiers,
    Name,
    Option,
    SuccessOption,
    Text,
)
from decklog.actions.base.selectors import ActorsSelector, PeopleSelector

MAX_SESSION_NUMBER = 100_000


class CampaignRename(Action):
    """Give the campaign a new name."""

    command_name = "campaign rename"
    label = "Rename the campaign"
    section = HelpSection.START
    name: Annotated[Name, Argument("Its new name.", is_variadic=True)]
    original_name: str | None = None  # differs from that of entry 1 after `import --as`


class SessionStart(Action):
    """Start a game session, ending the last one if it is still open."""

    command_name = "session start"
    label = "Start a session"
    section = HelpSection.START
    version = 2
    retained_fields = ("reason", "title", "date", "world_date", "number", "absent")
    title: Annotated[Name | None, FreeTextArgument("What to call it.")] = None
    date: Annotated[datetime.date | None, Option("The real date, if not today: 2027-03-14.")] = None
    world_date: Annotated[Name | None, Option("The date in the game's world.")] = None
    number: Annotated[
        int | None, Field(ge=1, le=MAX_SESSION_NUMBER), Option("Its number, if not the next.")
    ] = None
    absent: Annotated[
        PeopleSelector | None, Option("The characters whose players are absent: mara,finn.")
    ] = None


class SessionEnd(Action):
    """End the game session."""

    command_name = "session end"
    label = "End the session"
    section = HelpSection.START


class Note(Action):
    """Write something in the log."""

    command_name = "note"
    section = HelpSection.GENERAL
    text: Annotated[Text, FreeTextArgument("What to write.")]
    session: Annotated[int | None, Field(ge=1), Option("The earlier session it is of.")] = None


class Roll(Action):
    """Roll any dice, like 1d20+4 perception. With --by or --dc, a skill alone is a d20."""

    command_name = "roll"
    label = "Roll dice"
    version = 2
    section = HelpSection.GENERAL
    expression: Annotated[Text, Argument("Dice, and a label if you like.", is_variadic=True)]
    dice: Annotated[Die | None, Option("What real dice show.")] = None
    by: Annotated[ActorsSelector | None, Option("Who rolls. Several: once each.")] = None
    dc: Annotated[Bonus | None, Option("The total needed.")] = None
    success: SuccessOption = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
