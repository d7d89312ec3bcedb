"""The availability query offers what the rules accept, and uses errors' `parameters`, not text."""

import pytest

from decklog import actions
from decklog.actions.base.parameters import get_parameters_by_name
from decklog.application.availability.query import ActionAvailability
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.rules.simulator import Simulator


@pytest.fixture
def availability(two_ship_campaign):
    return ActionAvailability(two_ship_campaign.campaign.state())


def test_incomplete_arguments_can_be_completed_but_are_not_accepted(availability):
    arguments = {"pursuer": "Black Gull"}
    assert availability.can_complete("chase", arguments)
    assert not availability.accepts("chase", arguments)
    assert availability.accepts("chase", arguments | {"quarry": "Sea Wren"})
    assert not availability.can_complete("round", {})


def test_selection_in_draft_narrows_later_candidates(availability):
    parameters = get_parameters_by_name(actions.Chase)
    draft = availability.create_draft(actions.Chase)
    draft.select(parameters["pursuer"], [availability.get_id("Sea Wren")])
    candidates = draft.list_candidates(parameters["quarry"])
    assert [candidate.value for candidate in candidates] == [availability.get_id("Black Gull")]


@pytest.mark.slow
@pytest.mark.parametrize("hint", ["", "Give --dc.", t"Give {cite_option('dc')}."])
@pytest.mark.parametrize(
    ("parameters", "expected"), [(("no_such_field", "dc"), True), (("by",), False), ((), False)]
)
def test_availability_depends_on_error_parameters_and_not_on_hint(
    availability, monkeypatch, hint, parameters, expected
):
    def require_dc(simulator, action_type, arguments):
        if "dc" not in arguments:
            raise InvalidInputError("Something is missing.", hint, parameters=parameters)
        return False

    monkeypatch.setattr(Simulator, "needs_ruling", require_dc)
    assert availability.can_complete("roll", {"expression": "1d20"}) is expected


@pytest.mark.parametrize(
    ("name", "expected"), [("pistol", "0, 1d8/x2, firearm"), ("firearm", "0, 1d8/x2")]
)
def test_weapon_description_does_not_repeat_weapon_name(two_ship_campaign, name, expected):
    campaign = two_ship_campaign.campaign
    campaign.play(actions.PersonAdd(ship="Sea Wren", name="Gunner"))
    campaign.play(actions.WeaponAdd(person="Gunner", name=name, damage="1d8", kind="firearm"))
    assert ActionAvailability(campaign.state()).describe_weapons("Gunner") == {name: expected}
