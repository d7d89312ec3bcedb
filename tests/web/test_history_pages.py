"""The recap, volley entries and history pages."""

import pytest
from playwright.sync_api import expect


def test_share_tab_copies_recap_to_clipboard(chase_campaign, server, open_page):
    chase_campaign.run_commands("note '<b>fog</b>'", "note 'a spy' --secret", "give-up")
    page = open_page(server.get_gm_url(), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Share").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert [page.evaluate("navigator.clipboard.readText()")] == chase_campaign.run_commands(
        "recap"
    )["messages"]


def test_volley_shots_are_collapsed_under_summary(two_ship_campaign, server, open_page):
    two_ship_campaign.run_commands(
        "engine add gull '3 light ballistae'", "engage gull wren", "volley"
    )
    for url in (server.get_gm_url(), server.get_players_url()):
        entry = open_page(url).locator(".entry").first
        expect(entry.locator(".line").first).to_contain_text("Black Gull fires 3 shots")
        expect(entry.get_by_text("light ballista 2")).to_be_hidden()
        entry.get_by_text("The shots of Black Gull").click()
        expect(entry.get_by_text("light ballista 2")).to_be_visible()


@pytest.mark.slow
def test_history_groups_encounters_by_session_and_career_shows_death(melee_campaign, gm_client):
    melee_campaign.run_commands(
        "session start", "next", "session start", "damage bo 99 --by ann", "end"
    )
    assert gm_client.get("/gm/history").text.count("Encounter 1") == 2
    melee_campaign.run_commands("session end", "tally rum 3")
    assert "rum" in gm_client.get("/gm/history").text.partition("Session 3 (not started)")[2]
    assert "Killed by Ann" in gm_client.get("/gm/career", params={"name": "Bo"}).text
    assert "Ann kills Bo" in gm_client.get("/gm/export?session=last&format=txt").text


def test_history_without_a_clock_has_the_latest_entries(empty_campaign, gm_client):
    for title in ("Alpha", "Bravo", "Charlie"):
        empty_campaign.run_commands(f"session start {title}", f"tally {title}-rum 1", "session end")
    html = gm_client.get("/gm/history", params={"last": 3}).text
    expected_texts = ("Session 2", "Bravo-rum", "Session 3", "Charlie-rum", 'href="?last=12"')
    assert all(text in html for text in expected_texts)
    assert "Alpha" not in html
    html = gm_client.get("/gm/history", params={"last": 12}).text
    assert "Alpha-rum" in html
    assert "Earlier entries" not in html
