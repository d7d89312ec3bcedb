"""The class and `parameters` of the errors that the combat, melee and condition handlers raise."""

import pytest

from decklog.errors.exceptions import InvalidInputError, RuleViolationError


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command_line", "error_type", "expected_parameters"),
    [
        ("attack bo t20 --crit --miss", InvalidInputError, ("crit", "hit")),
        ("attack bo 14/9 --crit", InvalidInputError, ("crit", "hit", "confirm")),
        ("attack bo 14/9 --full", InvalidInputError, ("full",)),
        ("attack bo 15 4 --plus grab", InvalidInputError, ("plus",)),
        ("attack bo --at sails", InvalidInputError, ("at",)),
        ("attack ann", InvalidInputError, ("by",)),
        ("attack bo --by cy", InvalidInputError, ("weapon", "bonus")),
        ("attack bo t20 --by cy --hit", InvalidInputError, ("damage",)),
        ("attack wren --nonlethal", RuleViolationError, ("nonlethal",)),
        ("damage bo 5 --save ref", InvalidInputError, ("save", "dc")),
        ("damage bo 5 --save ref --dc 12 --rolled 14", InvalidInputError, ("rolled",)),
        ("damage bo 5 fire --type cold", InvalidInputError, ("type",)),
        ("damage bo 5 --dice 3", InvalidInputError, ("dice",)),
        ("heal bo 5 --part sails", InvalidInputError, ("part",)),
        ("condition add bo bleed 2 --each-turn 3", InvalidInputError, ("each_turn",)),
        (
            "condition add bo prone --until-start ann --until-end ann",
            InvalidInputError,
            ("until_start", "until_end"),
        ),
        ("initiative ann --end", InvalidInputError, ("end",)),
        ("next --interrupt", InvalidInputError, ("interrupt",)),
        ("person add gull '0 pirates'", InvalidInputError, ("count",)),
    ],
)
def test_error_lists_the_cited_fields(
    melee_campaign, command_line, error_type, expected_parameters
):
    with pytest.raises(error_type) as raised:
        melee_campaign.get_output(command_line)
    assert raised.value.parameters == expected_parameters
