"""The GM page warns or asks for confirmation before a person loses a turn."""

import pytest
from playwright.sync_api import expect


def test_resume_button_states_whether_it_ends_current_turn(melee_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_button("Delay")
    gm_page.click_button("Ann acts before Bo")
    gm_page.click_button("Next turn")
    assert melee_campaign.encounter["turn"] == "Bo"
    gm_page.wait_for_entry(melee_campaign.run_commands("delay", "attack bo t1")["entry"])
    expect(gm_page.action_panel.get_by_role("button", name="Bo acts")).to_contain_text(
        "ends Cy's turn"
    )


def test_page_warns_before_a_held_turn_lapses(melee_campaign, open_gm_page):
    melee_campaign.run_commands("ready")
    gm_page = open_gm_page()
    expect(gm_page.action_panel).not_to_contain_text("held turn is lost")
    gm_page.click_button("Next turn")
    expect(gm_page.action_panel).to_contain_text("Ann's held turn is lost when this one ends.")


def test_their_turn_now_requires_confirmation_if_turns_are_skipped(melee_campaign, open_gm_page):
    head = melee_campaign.run_commands("next")["entry"]
    gm_page = open_gm_page()
    gm_page.get_person("Ann").get_by_label("More for Ann").click()
    with gm_page.delay_requests():
        gm_page.get_person("Ann").get_by_role("button", name="Their turn now").click()
    expect(gm_page.dialog.get_by_role("alert")).to_have_text("Bo and Cy lose a turn.")
    assert melee_campaign.campaign.head == head

    gm_page.page.keyboard.press("Enter")
    gm_page.wait_for_entry(head + 1)
    assert (melee_campaign.encounter["turn"], melee_campaign.encounter["round"]) == ("Ann", 1)
    gm_page.click_button("Next turn")
    assert melee_campaign.encounter["turn"] == "Bo"

    gm_page.click_row_menu_item("Ann", "Their turn now")
    gm_page.click_button("Skip them", gm_page.dialog)
    assert (melee_campaign.encounter["turn"], melee_campaign.encounter["round"]) == ("Ann", 2)


def test_next_turn_form_requires_confirmation_only_if_turns_are_skipped(
    melee_campaign, open_gm_page
):
    melee_campaign.run_commands("attack bo t1")
    gm_page = open_gm_page()
    gm_page.open_form("Next turn")
    gm_page.fill_fields(gm_page.dialog, {"Person": "Cy"})
    gm_page.click_button("Record", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("alert")).to_have_text("Bo loses a turn.")
    gm_page.fill_fields(gm_page.dialog, {"Person": "Bo"})
    gm_page.click_button("Record", gm_page.dialog)
    assert melee_campaign.encounter["turn"] == "Bo"


def test_ending_melee_requires_no_confirmation(melee_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.record_action("Declare the winner")
    assert melee_campaign.encounter["beaten"] == ["Sea Wren"]


@pytest.mark.slow
def test_api_request_requires_no_confirmation(melee_campaign, gm_client):
    request = {"action": "next", "fields": {"person": "Cy"}, "expect": melee_campaign.campaign.head}
    assert gm_client.post("/gm/play", json=request).status_code == 200
    assert melee_campaign.encounter["turn"] == "Cy"
