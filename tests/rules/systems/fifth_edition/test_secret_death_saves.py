"""A secret death save is withheld from the players, and from the counts that they see."""

import pytest


@pytest.fixture
def campaign(duellists):
    duellists.run_commands("damage cy 60", "stabilize cy 12")
    return duellists


@pytest.mark.parametrize("query", ["status --player", "export --format csv", "export --format txt"])
@pytest.mark.parametrize(
    ("line", "expected_known", "expected_actual"),
    [
        ("stabilize cy 15", "2 saved, 0 failed", "2 saved, 1 failed"),
        ("damage cy 1", "1 saved, 1 failed", "1 saved, 2 failed"),
    ],
)
def test_players_count_only_public_results(campaign, line, expected_known, expected_actual, query):
    """SRD 5.1 and 5.2.1, Death Saving Throws: Damage at 0 Hit Points."""
    campaign.run_commands("stabilize cy 4 --secret")
    reply = campaign.get_output(line)
    assert expected_actual in reply
    assert expected_known not in reply
    output = campaign.get_output(query)
    assert expected_known in output
    assert expected_actual not in output


def test_change_of_state_makes_the_counts_public_again(campaign):
    campaign.run_commands("stabilize cy 4 --secret", "heal cy 1", "damage cy 1", "stabilize cy 1")
    assert "0 saved, 2 failed" in campaign.get_output("status --player")
    campaign.run_commands("stabilize cy 4 --secret")
    assert "Cy is dead" in campaign.get_output("export --format txt")


def test_declassified_save_is_counted(campaign):
    entry = campaign.run_commands("stabilize cy 4 --secret")["entry"]
    campaign.run_commands(f"declassify {entry}")
    assert "1 saved, 1 failed" in campaign.get_output("status --player")
