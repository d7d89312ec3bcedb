"""Search on the Log tab, and downloads and copying on the Share tab."""

from playwright.sync_api import expect


def search_log(gm_page, words="", name=""):
    """Return the numbers of the entries that match the search."""
    gm_page.fill_fields(gm_page.page, {"Words": words, "Ship or person": name})
    with gm_page.page.expect_navigation():
        gm_page.page.get_by_role("button", name="Search").click()
    return [int(text[1:]) for text in gm_page.page.locator(".entry header a").all_inner_texts()]


def test_search_finds_attacks_and_volleys_by_their_displayed_text(
    two_ship_campaign, server, open_gm_page
):
    two_ship_campaign.run_commands(
        "engine add gull '2 light ballistae'", "person add gull Ann --weapon 1d8"
    )
    volley_number = two_ship_campaign.run_commands(
        "person add wren Bo", "engage gull wren", "volley gull"
    )["entry"]
    attack_number = two_ship_campaign.run_commands("skip boarding", "attack bo 15 3 --by ann")[
        "entry"
    ]
    gm_page = open_gm_page()
    gm_page.page.goto(f"{server.url}/gm/log")
    displayed_texts = {
        number: gm_page.get_entry(number).locator(".line").first.inner_text()
        for number in (volley_number, attack_number)
    }
    for number, text in displayed_texts.items():
        assert search_log(gm_page, words=text) == [number]


def test_search_finds_retired_group(two_ship_campaign, server, open_gm_page):
    two_ship_campaign.run_commands(
        "person add wren '2 pirates'", "damage p1 1", "damage p2 1", "note Calm"
    )
    two_ship_campaign.run_commands("person retire pirates")
    gm_page = open_gm_page()
    gm_page.page.goto(f"{server.url}/gm/log")
    assert search_log(gm_page, name="pirates") == [8, 6, 5, 4]
    assert search_log(gm_page, name="pirate 2") == [8, 6, 4]


def test_invalid_download_filter_shows_error_toast(chase_campaign, server, open_gm_page):
    gm_page = open_gm_page()
    gm_page.page.goto(f"{server.url}/gm/share")
    for values, expected in [
        ({"Encounter": 9}, "There is no encounter 9."),
        ({"Encounter": 1, "After entry": 4}, "No entry matches"),
    ]:
        gm_page.fill_fields(gm_page.page, values)
        gm_page.click_button("Download", gm_page.page)
        expect(gm_page.toast).to_contain_text(expected)
    gm_page.fill_fields(gm_page.page, {"After entry": ""})
    with gm_page.page.expect_download() as download:
        gm_page.click_button("Download", gm_page.page)
    assert download.value.suggested_filename == "test-encounter-1.html"
    assert "Sea Wren" in download.value.path().read_text("utf-8")


def test_copy_without_clipboard_api_uses_fallback_or_shows_instructions(
    chase_campaign, server, open_gm_page
):
    gm_page = open_gm_page()
    page = gm_page.page
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto(f"{server.url}/gm/share")
    gm_page.click_button("Copy", page)
    page.get_by_role("textbox", name="Fleet file").press("ControlOrMeta+v")
    assert "Sea Wren" in page.get_by_role("textbox", name="Fleet file").input_value()

    page.reload()
    page.evaluate("() => { document.execCommand = () => false; }")
    gm_page.click_button("Copy", page)
    expect(gm_page.toast).to_contain_text("The text is selected")
