"""Actions that move the in-game clock: `time`, `travel` and `rest`."""

from typing import Annotated, Any

from pydantic import model_validator

from decklog.actions.base.action import Action, HelpSection
from decklog.actions.base.field_types import (
    Argument,
    FreeTextArgument,
    Name,
    Option,
    TrailingOption,
)
from decklog.actions.base.selectors import PeopleSelector, ShipsOrPeopleSelector
lazy from decklog.calendars.durations import ends_with_unit, find_duration


class Time(Action):
    """Set or advance the in-game clock."""

    command_name = "time"
    label = "Set the time"
    section = HelpSection.GENERAL
    when: Annotated[
        Name, Argument("Like Day 80 7am, 3 Sarenith 4712, dusk or +3 hours.", is_variadic=True)
    ]


class Travel(Action):
    """Record where the party is now."""

    command_name = "travel"
    section = HelpSection.GENERAL
    location: Annotated[Name, FreeTextArgument("Like Bloodcove, or at sea.")]
    takes: Annotated[Name | None, Option("How long it takes, like 3d or '8 hours'.")] = None
    who: Annotated[
        ShipsOrPeopleSelector | None,
        Option("The people or ships that go, if the party stays where it is."),
    ] = None


class Rest(Action):
    """Rest for a night: the clock, hit points, fatigue and limited uses."""

    command_name = "rest"
    section = HelpSection.HEALTH
    person: Annotated[
        PeopleSelector | None,
        Argument("Who rests, like mara,finn. Default: the party.", label="Who"),
    ] = None
    takes: Annotated[
        Name | None, TrailingOption("How long, like 3d. Default: until dawn, and at least 8 hours.")
    ] = None
    bed: Annotated[
        bool, Option("Complete bed rest, which heals twice as much in each whole day.")
    ] = False
    short: Annotated[bool, Option("A short rest, of an hour by default.")] = False

    @model_validator(mode="before")
    @classmethod
    def _move_duration_from_person(cls, arguments: Any) -> Any:
        """In `rest 3 days`, the first word is bound to `person`. Make it part of `takes`."""
        if not isinstance(arguments, dict) or not isinstance(word := arguments.get("person"), str):
            return arguments
        text = f"{word} {arguments.get('takes') or ''}".removeprefix("for ").strip()
        is_count = word in ("for", "a") or word[:1].isdigit()
        if find_duration(text) or (is_count and ends_with_unit(text)):
            return arguments | {"person": None, "takes": text}
        return arguments
