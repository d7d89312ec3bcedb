"""Game sessions, free rolls, tallies and `reveal`."""

from support.queries import get_rolls


def test_session_start_ends_the_open_session(empty_campaign):
    empty_campaign.run_commands("session start The Reef --date 2027-03-14 --world-date '3 Gozran'")
    assert empty_campaign.status["session"] == {
        "number": 1,
        "title": "The Reef",
        "date": "2027-03-14",
        "world_date": "3 Gozran",
        "open": True,
    }

    assert empty_campaign.get_event_types("session start") == ["session-ended", "session-started"]
    assert empty_campaign.status["session"]["number"] == 2


def test_free_roll_accepts_label_roller_modifier_and_dc(two_ship_campaign):
    [roll] = get_rolls(
        two_ship_campaign, "roll 1d20+4 perception --dice 10 --by gull --mod '+1 spyglass' --dc 15"
    )

    assert (roll["purpose"], roll["modifiers"]) == ("perception", {"bonus": 4, "spyglass": 1})
    assert (roll["total"], roll["outcome"]) == (15, "success")


def test_tally_is_case_insensitive_and_scoped_to_campaign_or_ship(two_ship_campaign):
    two_ship_campaign.run_commands(
        "tally Plunder 5", "tally plunder -2", "tally plunder 9 --ship gull"
    )

    assert [
        (tally["name"], tally["ship"], tally["value"])
        for tally in two_ship_campaign.status["tallies"]
    ] == [
        ("Plunder", None, 3),
        ("plunder", "Black Gull", 9),
    ]
    assert two_ship_campaign.get_events("tally plunder 10 --set")[0]["change"] == 7


def test_revealing_a_person_requires_revealing_their_ship_first(two_ship_campaign):
    two_ship_campaign.run_commands("ship add Ghost --hidden", "person add ghost Shade --hidden")
    assert "First reveal Ghost" in two_ship_campaign.assert_refused("reveal shade")

    two_ship_campaign.run_commands("reveal ghost", "reveal shade")

    assert list(two_ship_campaign.run_commands("status --player")["people"]) == ["Shade"]
