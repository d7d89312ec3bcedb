"""Proposals in a 5e campaign whose number of d20s does not match their advantage."""

import pytest
from support.proposals import MELEE_COMMANDS, PARTY_COMMANDS, ProposalDriver

from decklog import Refusal


@pytest.fixture
def party(fifth_edition_campaign):
    commands = (line.replace("light-", "").replace(" --will 3", "") for line in PARTY_COMMANDS)
    fifth_edition_campaign.run_commands(*commands, *MELEE_COMMANDS)
    with ProposalDriver(fifth_edition_campaign) as driver:
        yield driver


@pytest.mark.parametrize(
    ("condition", "expected_text"),
    [
        ("mara poisoned --secret", "disadvantage (poisoned) needs a second d20"),
        ("vorsk restrained --secret", "needs a second d20"),
        ("mara poisoned", None),
    ],
)
def test_gm_is_told_that_a_secret_needs_a_second_d20(party, condition, expected_text):
    party.run_commands(f"condition add {condition}")
    party.submit("Mara", "attack", {"target": "Vorsk", "attack": "18", "damage": "4"})
    reminders = party.list_pending()[0]["reminders"]
    assert [expected_text in text for text in reminders] == ([True] if expected_text else [])


@pytest.mark.parametrize("condition", ["mara blessed", "mara poisoned --secret"])
@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("attack", {"target": "Vorsk", "attack": "4,20"}),
        ("save", {"kind": "dex", "roll": "4,20"}),
        ("roll", {"expression": "stealth", "dice": "4,20"}),
    ],
)
def test_two_faces_without_visible_cause_are_refused_at_once(party, condition, action, fields):
    party.run_commands(f"condition add {condition}")
    with pytest.raises(Refusal, match="'4,20' is two faces"):
        party.submit("Mara", action, fields)


def test_two_faces_are_accepted_for_a_visible_condition_of_the_target(party):
    party.run_commands("condition add vorsk restrained")
    party.submit("Mara", "attack", {"target": "Vorsk", "attack": "4,20"})
    assert party.list_pending()[0]["problem"] is None


def test_critical_hit_is_sent_with_a_total(party):
    fields = {"target": "Vorsk", "attack": "t26", "damage": "t11", "crit": True}
    assert "critical" in "".join(party.accept(party.submit("Mara", "attack", fields))).lower()
