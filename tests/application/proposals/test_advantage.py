"""Proposals in a 5e campaign, with advantage and two faces."""

import pytest
from support.proposals import MELEE_COMMANDS, PARTY_COMMANDS, ProposalDriver

from decklog import Refusal


@pytest.fixture
def party(fifth_edition_campaign):
    commands = (line.replace("light-", "").replace(" --will 3", "") for line in PARTY_COMMANDS)
    fifth_edition_campaign.run_commands(*commands)
    with ProposalDriver(fifth_edition_campaign) as driver:
        yield driver


def accept_proposal(party, action, fields):
    party.submit("Mara", action, fields)
    return "\n".join(party.accept(party.get_view("Mara")["proposals"][0]["id"]))


@pytest.mark.parametrize(
    ("action", "fields", "expected_text"),
    [
        ("attack", {"target": "Vorsk", "attack": "3,20", "damage": "6,5", "adv": True}, "13 "),
        ("save", {"kind": "dex", "roll": "14,9", "dis": True}, "dropped 14"),
        ("roll", {"expression": "stealth", "dice": "14,9", "adv": True}, "dropped 9"),
    ],
)
def test_proposal_has_two_faces(party, action, fields, expected_text):
    party.run_commands(*MELEE_COMMANDS)
    assert expected_text in accept_proposal(party, action, fields)


def test_two_faces_need_no_option_under_condition(party):
    party.run_commands("condition add mara poisoned")
    text = accept_proposal(party, "roll", {"expression": "stealth", "dice": "14,9"})
    assert "disadvantage (poisoned)" in text


def test_advantage_in_round_is_for_own_ship(party):
    party.run_commands("chase gull wren")
    text = accept_proposal(party, "round", {"first": "14,9", "adv": True})
    assert text.count("with advantage") == 1
    assert "[14, 9; dropped 9]" in text


def test_page_offers_only_systems_fields(party):
    view = party.get_view("Mara")
    assert view["saves"] == ["str", "dex", "con", "int", "wis", "cha"]
    assert {"adv", "confirm", "touch"} & {*view["actions"]["attack"]["fields"]} == {"adv"}
    with pytest.raises(Refusal, match="no 'will'"):
        party.submit("Mara", "save", {"kind": "will"})
