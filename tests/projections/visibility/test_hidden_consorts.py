"""A hidden ship or creature in an encounter that the players can see."""

import pytest
from support.player_knowledge import join_player_outputs
from support.player_output import get_player_story


@pytest.fixture
def hidden_consort_campaign(convoy_campaign):
    """Add the hidden ship Ghost, with Wraith aboard, and the hidden Lurker to Red's side."""
    convoy_campaign.run_commands(
        "ship add Ghost --hidden", "engine add ghost gun --type light-ballista"
    )
    convoy_campaign.run_commands(
        "person add ghost Wraith", "person add Lurker --hidden --weapon 1d6"
    )
    convoy_campaign.run_commands("join ghost,lurker --with red --secret")
    return convoy_campaign


def are_hidden_names_redacted(driver):
    player_text = join_player_outputs(driver)
    return not any(name in player_text for name in ("Ghost", "Wraith", "Lurker"))


def get_player_encounter(driver):
    return driver.run_commands("status --player")["encounter"]


@pytest.mark.slow
def test_player_outputs_omit_hidden_participants_but_show_their_damage(hidden_consort_campaign):
    hidden_consort_campaign.run_commands(
        "modifier add ghost 2 mist", "complication foul-wind --exempt ghost", "come-about"
    )
    hidden_consort_campaign.run_commands(
        "fire ghost gun 19 15 --confirm 1", "attack mara 19 4 --by lurker"
    )
    hidden_consort_campaign.run_commands("fire escort ballista 19 15 --target ghost")
    assert get_player_story(hidden_consort_campaign)[-2:] == [
        "Escort loses 10 hp of structure (15 - hardness 5): 1610/1620.",
        "Mara takes 4 damage: 26/30 hp.",
    ]
    assert (
        get_player_encounter(hidden_consort_campaign)["sides"][0],
        get_player_encounter(hidden_consort_campaign)["modifiers"],
    ) == (["Red", "Blue"], [])
    assert are_hidden_names_redacted(hidden_consort_campaign)


@pytest.mark.slow
def test_hidden_consort_is_excluded_from_default_volley_and_initiative(hidden_consort_campaign):
    hidden_consort_campaign.run_commands("come-about")
    assert "Ghost" not in " ".join(hidden_consort_campaign.run_commands("volley")["text"])
    hidden_consort_campaign.run_commands("skip boarding")
    assert "Wraith" not in hidden_consort_campaign.encounter["lacking_initiative"]


@pytest.mark.slow
def test_hidden_consort_becomes_flagship_only_after_reveal(hidden_consort_campaign):
    assert "Ghost is hidden" in hidden_consort_campaign.assert_refused("flagship ghost")
    assert hidden_consort_campaign.run_commands("leave red,blue")["next"] == ["reveal", "end"]
    assert (
        get_player_encounter(hidden_consort_campaign)["sides"][0],
        are_hidden_names_redacted(hidden_consort_campaign),
    ) == ([], True)
    hidden_consort_campaign.run_commands("reveal ghost", "round 20 1")
    assert get_player_encounter(hidden_consort_campaign)["chase"]["pursuer"] == "Ghost"


@pytest.mark.slow
def test_player_outputs_omit_fate_and_captures_of_hidden_consort(hidden_consort_campaign):
    hidden_consort_campaign.run_commands(
        "surrender barque", "prize --by ghost", "surrender ghost", "sink ghost", "end"
    )
    assert (
        get_player_encounter(hidden_consort_campaign)["out"],
        are_hidden_names_redacted(hidden_consort_campaign),
    ) == ({"Barque": "prize"}, True)


def test_hidden_consort_does_not_prevent_won_encounter_from_ending(hidden_consort_campaign):
    hidden_consort_campaign.run_commands(
        "skip boarding", "winner escort", "release red", "release blue"
    )
    assert get_player_encounter(hidden_consort_campaign)["phase"] == "ended"


def test_revealing_consort_after_encounter_does_not_add_it_to_player_sides(hidden_consort_campaign):
    hidden_consort_campaign.run_commands("end", "reveal ghost")
    assert get_player_encounter(hidden_consort_campaign)["sides"][0] == ["Red", "Blue"]


def test_secret_join_of_visible_ship_is_refused(convoy_campaign):
    convoy_campaign.run_commands("ship add Navy --visible")
    assert "The players would see the new side of Navy" in convoy_campaign.assert_refused(
        "join navy --secret"
    )


def test_fight_against_hidden_creatures_becomes_visible_when_one_is_revealed(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add Lurker --hidden", "person add Shark --hidden", "fight lurker shark"
    )
    assert get_player_encounter(two_ship_campaign) is None
    two_ship_campaign.run_commands("reveal shark", "initiative")
    assert (
        get_player_encounter(two_ship_campaign)["title"],
        are_hidden_names_redacted(two_ship_campaign),
    ) == (
        "Black Gull and Shark",
        True,
    )


def test_creature_is_unmet_until_it_joins_encounter(chase_campaign):
    chase_campaign.run_commands("person add Kraken --hp 200")
    assert "Kraken" not in join_player_outputs(chase_campaign)
    chase_campaign.run_commands("join kraken")
    assert get_player_story(chase_campaign)[-1] == "Kraken joins the side of Sea Wren."
    assert "hp" not in chase_campaign.run_commands("status --player")["people"]["Kraken"]
