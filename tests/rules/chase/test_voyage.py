"""Hazards, navigation and complications outside an encounter."""

from support.player_output import get_player_story
from support.queries import GULL, get_part_state, get_rolls


def test_hazard_damages_and_strands_ship_and_appears_in_player_story(empty_campaign):
    empty_campaign.run_commands("ship add 'Black Gull' --party")
    empty_campaign.run_commands("hazard gull 2 --dc 15 --name 'a reef' --damage 25 --strand")
    assert (get_part_state(empty_campaign, GULL, "structure"), empty_campaign.encounter) == (
        (1600, "ok"),
        None,
    )
    assert empty_campaign.get_ship(GULL)["conditions"] == [{"name": "stranded", "rounds": None}]
    assert get_player_story(empty_campaign)[-4:-2] == [
        "Black Gull meets a reef.",
        "Black Gull, Perception: d20 [2] = 2, failure",
    ]


def test_navigation_check_records_only_roll(two_ship_campaign):
    assert two_ship_campaign.get_event_types("navigate gull 2 --dc 15") == ["rolled"]
    assert get_rolls(two_ship_campaign, "navigate gull 15 --dc 15")[0]["outcome"] == "success"


def test_chase_only_options_are_refused_outside_chase(two_ship_campaign):
    assert "only in a chase" in two_ship_campaign.assert_refused("hazard gull --dc 15 --lose-round")
    assert "none is being played" in two_ship_campaign.assert_refused(
        "complication own fog --ship gull --checks -2"
    )


def test_overboard_resolves_by_rescue_or_sail_on_outside_encounter(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara", "complication overboard mara", "complication overboard gull"
    )
    assert two_ship_campaign.run_commands("status --player")["complications"][0] == "Mara overboard"
    two_ship_campaign.run_commands("rescue mara", "sail-on")
    assert (
        two_ship_campaign.get_ship(GULL)["crew"],
        two_ship_campaign.status["complications"],
    ) == (19, [])


def test_voyage_complication_persists_through_encounter(two_ship_campaign):
    two_ship_campaign.run_commands("complication foul-wind", "chase gull wren")
    assert get_rolls(two_ship_campaign, "round")[0]["modifiers"]["foul wind"] == -3
    two_ship_campaign.run_commands("end")
    assert (
        two_ship_campaign.status["complications"],
        two_ship_campaign.get_ship(GULL)["speed"],
    ) == (["foul wind"], 3)
    two_ship_campaign.run_commands("complication end foul")
    assert get_player_story(two_ship_campaign)[-1] == "Complication over: foul wind."


def test_player_story_shows_only_party_hazards_after_hidden_encounter(two_ship_campaign):
    two_ship_campaign.run_commands("ship add Ghost --hidden", "chase ghost gull", "end")
    two_ship_campaign.run_commands(
        "hazard gull 20 --dc 5 --name fog", "hazard wren 20 --dc 5 --name ice"
    )
    assert [text for text in get_player_story(two_ship_campaign) if "meets" in text] == [
        "Black Gull meets fog."
    ]


def test_striking_chase_with_later_hazard_is_refused(chase_campaign):
    chase_entry = chase_campaign.campaign.head
    chase_campaign.run_commands("hazard gull 2 --dc 15 --damage 25")
    assert "Later entries no longer fit" in chase_campaign.assert_refused(f"strike {chase_entry}")
