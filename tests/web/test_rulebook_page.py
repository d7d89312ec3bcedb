"""Rulebook editing on the GM page, and a longer chase track on both pages."""

from playwright.sync_api import expect
from support.rulebooks import FOUR_SUCCESSES_RULEBOOK, SLOOP_RULEBOOK, load_rulebook


def test_rulebook_is_edited_inline_or_loaded_from_file(
    two_ship_campaign, open_gm_page, gm_client, tmp_path
):
    gm_page = open_gm_page()
    gm_page.click_button("Change the rulebook")
    textarea = gm_page.dialog.get_by_label("The rulebook")
    expect(textarea).to_have_value(two_ship_campaign.campaign.export_rulebook())

    textarea.fill(SLOOP_RULEBOOK.replace("speed", "sped"))
    gm_page.click_button("Record", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Unknown key ship.sloop.sped.")
    (file := tmp_path / "house.toml").write_bytes(SLOOP_RULEBOOK.encode("utf-16"))
    gm_page.dialog.get_by_label("Or choose a file").set_input_files(file)
    expect(gm_page.dialog).to_contain_text("house.toml is not UTF-8 text.")
    (file := tmp_path / "saved again.toml").write_text(SLOOP_RULEBOOK, "utf-8")
    gm_page.dialog.get_by_label("Or choose a file").set_input_files(file)
    expect(textarea).to_have_value(SLOOP_RULEBOOK)
    gm_page.click_button("Record", gm_page.dialog)
    gm_page.wait_for_entry(4)

    gm_page.record_action("Add a ship", {"Name": "Tern", "Type": "sloop"})
    assert two_ship_campaign.get_ship("Tern")["speed"] == 7
    assert gm_client.get("/gm/rulebook.toml").text == two_ship_campaign.campaign.export_rulebook()


def test_pursuer_is_drawn_over_current_station_on_longer_track(
    two_ship_campaign, server, open_page
):
    load_rulebook(two_ship_campaign, FOUR_SUCCESSES_RULEBOOK)
    two_ship_campaign.run_commands("chase gull wren --lead 3")
    for url in (server.get_gm_url(), server.get_players_url()):
        scene = open_page(url).locator(".scene")
        expect(scene.locator(".track li")).to_have_count(9)
        station = scene.locator(".track [aria-current]")
        expect(station).to_have_text("a cable")
        ship_box, station_box = scene.locator(".vessel.near").bounding_box(), station.bounding_box()
        assert (
            station_box["x"]
            < ship_box["x"] + ship_box["width"] / 2
            < station_box["x"] + station_box["width"]
        )


def test_stale_rulebook_form_does_not_overwrite_newer_changes(two_ship_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_button("Change the rulebook")
    expect(gm_page.dialog.get_by_label("The rulebook")).to_be_visible()
    two_ship_campaign.run_commands("setting --engineer-dc 13")
    for _ in range(2):
        gm_page.click_button("Record", gm_page.dialog)
        expect(gm_page.dialog).to_contain_text("The rulebook has changed meanwhile.")
    assert two_ship_campaign.status["settings"]["engineer_dc"] == 13
