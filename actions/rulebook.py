"""Actions that change the campaign's rulebook."""

from typing import Annotated, Literal

from pydantic import Field

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import (
    FileArgument,
    Name,
    NonNegativeStatistic,
    Option,
    RulebookText,
)

CatchBonus = Literal["contest", "shown"]
ShortShots = Literal["earlier", "lost"]
Order = Literal["strict", "free"]
SrdEdition = Literal["5.1", "5.2"]
EscapeWins = Annotated[int, Field(ge=2, le=3)]


class RulebookLoad(Action):
    """Play by your own figures from now on. What the file leaves out stays as it is."""

    command_name = "rulebook load"
    label = "Change the rulebook"
    section = HelpSection.RULEBOOK
    toml: Annotated[RulebookText, FileArgument("All or part of a rulebook, in TOML.")]


class Setting(Action):
    """Change one of the rulebook's settings, from now on."""

    command_name = "setting"
    label = "Change a setting"
    version = 2
    section = HelpSection.RULEBOOK
    catch_bonus: Annotated[
        CatchBonus | None,
        Option("The bonus for a catch goes to the first roll of the contest, or is only shown."),
    ] = None
    engineer_dc: Annotated[
        NonNegativeStatistic | None, Option("The DC of the engineer's check.")
    ] = None
    engineer_speed: Annotated[
        NonNegativeStatistic | None, Option("The speed that a success adds.")
    ] = None
    short_shots: Annotated[
        ShortShots | None,
        Option("Shots inside an engine's minimum range come earlier, or are lost."),
    ] = None
    escape_wins: Annotated[EscapeWins | None, Option("Contest wins needed to escape: 2 or 3.")] = (
        None
    )
    calendar: Annotated[
        Name | None, Option("One of days, gregorian, golarion, zeitgeist, harptos, or your own.")
    ] = None
    order: Annotated[
        Order | None, Option("Enforce phases and shot limits, or record whatever happens.")
    ] = None
    srd: Annotated[
        SrdEdition | None, Option("The rules of 2014 (5.1) or 2024 (5.2).", label="SRD edition")
    ] = None
