"""Death saves on the GM's page, the players' table and a character's page."""

import httpx
import pytest


@pytest.fixture
def empty_campaign(fifth_edition_campaign):
    return fifth_edition_campaign


@pytest.mark.slow
def test_pages_show_the_counts_and_offer_the_save(empty_campaign, server, gm_client):
    empty_campaign.run_commands(
        *("person add Mara --player Ann", "person add Finn --party"),
        *("person add Orc --death-saves", "person add Hag", "fight orc,hag", "damage mara,orc 10"),
        *("stabilize mara 3", "stabilize orc 15", "initiative finn 2", "initiative mara 20"),
        *("initiative orc 1", "initiative hag 1", "next"),
    )
    gm_page = gm_client.get("/gm").text
    players_page, phone_page = (
        httpx.get(url, follow_redirects=True).text
        for url in (server.get_players_url(), server.get_character_urls()["Mara"])
    )
    assert "Death save: Mara" in gm_page
    assert ">Death save</button>" in phone_page
    assert ">1 saved, 0 failed<" in gm_page
    for page in (players_page, phone_page):
        assert ">0 saved, 1 failed<" in page
        assert "1 saved" not in page
