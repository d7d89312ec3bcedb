"""Amendments from the GM page, and views of past states."""

import re

import pytest
from playwright.sync_api import expect


def preview_amendment(gm_page, entry_number, values):
    gm_page.click_button("Amend", gm_page.get_entry(entry_number))
    for label, value in values.items():
        gm_page.dialog.get_by_role("textbox", name=label, exact=True).first.fill(str(value))
    gm_page.click_button("Preview", gm_page.dialog)


def test_damage_hit_points_and_weapon_can_be_amended_after_several_turns(
    two_ship_campaign, open_laptop_page
):
    two_ship_campaign.run_commands(
        "person add gull Ann --hp 40", "weapon add ann axe 1d8+1 --attack 5"
    )
    two_ship_campaign.run_commands("person add wren Bo --hp 50 --weapon 1d6", "board gull wren")
    two_ship_campaign.run_commands("initiative ann 20", "initiative bo 1", "initiative")
    gm_page = open_laptop_page()
    gm_page.page.keyboard.type("15 4\nn16 3\nn" * 3)
    gm_page.wait_for_entry(22)
    assert (
        two_ship_campaign.get_person("Ann")["hp"],
        two_ship_campaign.get_person("Bo")["hp"],
    ) == (31, 35)

    gm_page.page.get_by_role("link", name="Log", exact=True).click()
    for entry_number, values, expected_change in (
        (11, {"Damage": 8}, "Bo hp: 35 → 31"),
        (6, {"Hit points": 60}, "Bo hp: 31 → 41"),
        (5, {"Damage": "1d8+3"}, "Bo hp: 41 → 35"),
    ):
        preview_amendment(gm_page, entry_number, values)
        expect(gm_page.dialog.locator(".verdict")).to_contain_text(expected_change)
        gm_page.click_button("Amend it", gm_page.dialog)
    assert (
        two_ship_campaign.get_person("Ann")["hp"],
        two_ship_campaign.get_person("Bo")["hp"],
    ) == (31, 35)
    assert two_ship_campaign.get_person("Bo")["max"] == 60
    expect(gm_page.page.locator(".tag", has_text="amended")).to_have_count(3)


def test_amendment_keeps_reason_unless_its_input_is_cleared(two_ship_campaign, open_laptop_page):
    two_ship_campaign.run_commands("tally gold 150 --reason silk")
    gm_page = open_laptop_page()
    for values, is_kept in (({"Amount": 1500}, True), ({"Reason": ""}, False)):
        gm_page.click_button("Amend", gm_page.get_entry(4))
        gm_page.dialog.locator("details").evaluate_all(
            "nodes => nodes.forEach(node => node.open = true)"
        )
        for label, value in values.items():
            gm_page.dialog.get_by_label(label, exact=True).fill(str(value))
        gm_page.click_button("Preview", gm_page.dialog)
        gm_page.click_button("Amend it", gm_page.dialog)
        assert ("silk" in two_ship_campaign.get_output("log")) == is_kept


def test_conflicts_are_in_viewport_and_enter_does_not_confirm(chase_campaign, open_laptop_page):
    chase_campaign.run_commands(*["round 15 2"] * 3, "skip contest", *["round 9 9"] * 12)
    gm_page = open_laptop_page()
    preview_amendment(gm_page, 7, {"Black Gull": 1})
    for expected_text in (
        "What changes now",
        "later entries no longer fit",
        "Entry 8 (“Skip ahead”)",
    ):
        expect(gm_page.dialog.get_by_text(expected_text)).to_be_in_viewport(ratio=1)
    expect(gm_page.dialog.get_by_role("button", name="Go ahead")).not_to_be_focused()
    expect(gm_page.dialog).not_to_contain_text("--")
    gm_page.page.keyboard.press("Enter")
    gm_page.wait_until_idle()
    assert chase_campaign.campaign.head == 20


@pytest.mark.parametrize("text", ["Fog", "Thick fog"])
def test_unchecking_secret_reveals_entry(two_ship_campaign, open_laptop_page, text):
    two_ship_campaign.run_commands("note Fog --secret")
    gm_page = open_laptop_page()
    gm_page.click_button("Amend", gm_page.get_entry(4))
    gm_page.fill_fields(gm_page.dialog, {"Text": text})
    gm_page.dialog.get_by_label("Secret").uncheck()
    gm_page.click_button("Preview", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("entry 4 is no longer secret")
    gm_page.click_button("Amend it", gm_page.dialog)
    assert list(two_ship_campaign.campaign.story(player=True))[-1].lines[0].text == text


@pytest.mark.parametrize("is_struck", [False, True])
def test_replacement_for_secret_entry_defaults_to_secret(
    two_ship_campaign, open_laptop_page, is_struck
):
    two_ship_campaign.run_commands("note Fog --secret", *["strike 4"] * is_struck, "note Ho")
    gm_page = open_laptop_page()
    gm_page.page.goto(f"{gm_page.page.url}/log?corrections=true")
    gm_page.click_button("Amend", gm_page.get_entry(4))
    gm_page.fill_fields(gm_page.dialog, {"Action": "Tally"})
    gm_page.fill_fields(gm_page.dialog, {"Name": "doom", "Amount": 1})
    gm_page.click_button("Preview", gm_page.dialog)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert (
        len(two_ship_campaign.status["tallies"]),
        two_ship_campaign.campaign.status(player=True)["tallies"],
    ) == (1, [])


def test_unchecking_hidden_reveals_person(two_ship_campaign, open_laptop_page):
    two_ship_campaign.run_commands("person add gull Spy --hidden")
    gm_page = open_laptop_page()
    gm_page.click_button("Amend", gm_page.get_entry(4))
    gm_page.dialog.get_by_label("Hidden").uncheck()
    gm_page.click_button("Preview", gm_page.dialog)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert "Spy" in two_ship_campaign.campaign.status(player=True)["people"]


def test_amending_struck_entry_to_another_action_keeps_shared_fields(
    chase_campaign, open_laptop_page
):
    chase_campaign.run_commands("hazard wren 7 --dc 12 --name reef", "strike 5")
    gm_page = open_laptop_page()
    gm_page.page.goto(f"{gm_page.page.url}/log?corrections=true")
    gm_page.click_button("Amend", gm_page.get_entry(5))
    expect(gm_page.dialog.get_by_label("Name")).to_have_value("reef")
    gm_page.fill_fields(gm_page.dialog, {"Action": "Navigate"})
    expect(gm_page.dialog.get_by_label("Name")).to_have_count(0)
    gm_page.click_button("Preview", gm_page.dialog)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert chase_campaign.campaign.action_of(5).dump_arguments() == {
        "ship": "@s3",
        "roll": "7",
        "dc": 12,
    }


def test_past_view_shows_timestamp_and_whether_corrections_apply(chase_campaign, open_laptop_page):
    chase_campaign.run_commands(
        "session start First", "round 15 2", "session start Second", "amend 6 round 2 15"
    )
    gm_page = open_laptop_page()
    expect(gm_page.page.locator(".day")).to_have_text(re.compile(r"\d+ \w{3} 20\d\d"))
    gm_page.get_entry(6).get_by_role("link").click()
    notice = gm_page.page.locator(".bygone")
    expect(notice).to_contain_text(re.compile(r"entry 6, on \d+ \w{3} 20\d\d at \d\d:\d\d"))
    expect(notice).to_contain_text("later corrections are not counted")
    expect(gm_page.page.locator(".masthead")).to_contain_text("Session 1 · First")
    expect(gm_page.scene.get_by_role("heading")).to_have_text("1 mile")

    gm_page.click_button("Count them", notice)
    expect(gm_page.scene.get_by_role("heading")).to_have_text("10 miles")
    expect(gm_page.get_entry(6)).to_contain_text("Sea Wren gains a success")
    gm_page.click_button("One entry back", gm_page.page)
    expect(notice).to_contain_text("No later correction changes it")


def test_time_slider_range_is_fixed_during_drag(two_ship_campaign, open_laptop_page):
    two_ship_campaign.run_commands(*["tally rum 1"] * 400)
    gm_page = open_laptop_page()
    slider, mouse = gm_page.page.get_by_label("Slide through time"), gm_page.page.mouse
    box = slider.bounding_box()
    mouse.move(box["x"] + box["width"] - 6, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"], box["y"] + box["height"] / 2, steps=4)
    expect(gm_page.page.locator(".bygone")).to_contain_text("entry 153,")
    expect(slider).to_have_attribute("min", "153")
    mouse.up()
    expect(slider).to_have_attribute("min", "28")
