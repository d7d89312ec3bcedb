"""A consort whose structure reaches 0 hp."""

import pytest


@pytest.fixture
def sinking_consort_campaign(convoy_campaign):
    convoy_campaign.run_commands("come-about", "damage blue 5000")
    return convoy_campaign


def get_first_outcome(driver):
    return driver.run_commands("history")["encounters"][0]["outcome"]


def test_fate_is_requested_until_it_is_decided(sinking_consort_campaign):
    assert "What becomes of Blue?" in sinking_consort_campaign.status["decisions"]
    assert sinking_consort_campaign.encounter["beaten"] == ["Blue"]
    assert sinking_consort_campaign.status["next"][0] == "sink"
    sinking_consort_campaign.run_commands("sink")
    assert sinking_consort_campaign.status["decisions"] == []
    assert get_first_outcome(sinking_consort_campaign) == "caught; Escort sank Blue; unfinished"


def test_fate_is_requested_for_a_former_flagship(convoy_campaign):
    convoy_campaign.run_commands("come-about", "damage red 5000")
    assert convoy_campaign.encounter["beaten"] == ["Red"]


def test_sinking_consort_can_be_taken_as_a_prize(sinking_consort_campaign):
    sinking_consort_campaign.run_commands("prize blue")
    assert "Escort took Blue as a prize" in get_first_outcome(sinking_consort_campaign)


def test_history_and_career_mention_a_ship_left_sinking(sinking_consort_campaign):
    sinking_consort_campaign.run_commands("end")
    assert (
        get_first_outcome(sinking_consort_campaign)
        == "caught; Blue was left sinking; ended by the GM"
    )
    assert "Blue was left sinking" in sinking_consort_campaign.get_output("history blue")


def test_repair_removes_ship_from_beaten_list_and_outcome(sinking_consort_campaign):
    sinking_consort_campaign.run_commands("repair blue")
    assert sinking_consort_campaign.encounter["beaten"] == []
    assert get_first_outcome(sinking_consort_campaign) == "caught; unfinished"


@pytest.mark.slow
def test_history_ignores_a_sinking_ship_outside_the_encounter(convoy_campaign):
    convoy_campaign.run_commands("ship add Hulk", "damage hulk 5000")
    assert get_first_outcome(convoy_campaign) == "unfinished"


def test_aim_at_sinking_consort_is_refused_but_shot_is_recorded(sinking_consort_campaign):
    assert "Blue is sinking" in sinking_consort_campaign.assert_refused("aim escort --target blue")
    [shot] = sinking_consort_campaign.get_events(
        "fire escort ballista 1 --target blue", "engine-fired"
    )
    assert sinking_consort_campaign.campaign.names("ship")[shot["target"]] == "Blue"


def test_aim_at_a_fallen_creature_is_refused(convoy_campaign):
    convoy_campaign.run_commands(
        "person add Shark --hp 10", "join shark --with red", "damage shark 12"
    )
    assert "Shark is dying" in convoy_campaign.assert_refused("aim escort --target shark")


def test_aim_at_sinking_ship_is_accepted_when_she_is_only_foe(two_ship_campaign):
    two_ship_campaign.run_commands("engage gull wren", "damage wren 5000")
    assert two_ship_campaign.get_event_types("aim gull --target wren") == ["target-set"]
