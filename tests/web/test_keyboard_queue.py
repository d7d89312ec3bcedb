"""Keys typed while a form opens, saves or closes have the same effect as without latency."""

import re

import pytest
from playwright.sync_api import expect
from support.page_object import get_typed_rolls

WRITE_REQUESTS = "**/gm/{play,amend}"
PAGE_REDRAW = re.compile(r"/gm$")
ALL_REQUESTS = re.compile(r"/gm(/(play|menu|form).*)?$")
ROUND_DICE = [("typed", 14), ("typed", 9)]


def open_hazard_form(gm_page):
    gm_page.click_button("Hazard")
    gm_page.fill_fields(gm_page.dialog, {"DC": 1})
    gm_page.dialog.get_by_label("DC", exact=True).focus()


@pytest.mark.parametrize(
    ("delayed_requests", "early_keys", "late_keys"),
    [
        (WRITE_REQUESTS, "\n14 9\n", ""),
        (WRITE_REQUESTS, "\n\n1", "4 9\n"),
        (PAGE_REDRAW, "\n14 9\n", ""),
    ],
    ids=["whole", "split-after-double-enter", "during-redraw"],
)
def test_round_typed_while_form_saves_is_played(
    chase_campaign, open_gm_page, delayed_requests, early_keys, late_keys
):
    gm_page = open_gm_page()
    open_hazard_form(gm_page)
    with gm_page.delay_requests(delayed_requests):
        gm_page.page.keyboard.type(early_keys)
    gm_page.page.keyboard.type(late_keys)
    gm_page.wait_for_entry(6)
    assert [entry.command for entry in chase_campaign.campaign.log(last=2)] == ["hazard", "round"]
    assert get_typed_rolls(chase_campaign) == ROUND_DICE


def test_two_forms_and_a_round_typed_before_any_response_are_recorded(chase_campaign, open_gm_page):
    gm_page = open_gm_page()
    keyboard = gm_page.page.keyboard
    with gm_page.delay_requests(ALL_REQUESTS):
        keyboard.type("/tally\nrun")
        keyboard.press("Backspace")
        keyboard.insert_text("m à bord")
        keyboard.press("Tab")
        keyboard.type("5\n/hazard\n1\n14 9\n")
    gm_page.wait_for_entry(7)
    [tally] = chase_campaign.status["tallies"]
    assert (tally["name"], tally["value"]) == ("rum à bord", 5)
    assert get_typed_rolls(chase_campaign) == ROUND_DICE


def test_keys_queued_after_refused_form_are_reported_and_discarded(chase_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {value: 0})")
    gm_page.click_button("Hazard")
    with gm_page.delay_requests(WRITE_REQUESTS):
        gm_page.page.keyboard.type("x\n14 9\n1")
    gm_page.page.keyboard.type("5 2\n")
    expect(gm_page.dialog.get_by_role("alert")).to_contain_text("Not recorded: “14 9 1”")
    expect(gm_page.dialog.get_by_label("DC", exact=True)).to_have_value("x")
    assert chase_campaign.campaign.head == 4


def test_keys_queued_after_preview_do_not_confirm_it(chase_campaign, open_gm_page):
    chase_campaign.run_commands("round 4 9")
    gm_page = open_gm_page()
    gm_page.click_button("Amend", gm_page.get_entry(5))
    with gm_page.delay_requests(WRITE_REQUESTS):
        gm_page.page.keyboard.type("14\n3 12\n")
    expect(gm_page.dialog.get_by_role("alert")).to_contain_text("Not recorded: “3 12”")
    assert chase_campaign.campaign.head == 5
    gm_page.click_button("Amend it", gm_page.dialog)
    assert get_typed_rolls(chase_campaign) == ROUND_DICE


def test_dice_queued_after_form_that_ends_chase_are_discarded(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands("engine add gull 'light ballista'", "chase gull wren --lead 2")
    gm_page = open_gm_page()
    gm_page.page.keyboard.type("19 1")
    gm_page.click_button("Options")
    with gm_page.delay_requests(WRITE_REQUESTS):
        gm_page.page.keyboard.type("\n7 3\n")
    expect(gm_page.toast).to_contain_text("Not recorded: “7 3”")
    assert two_ship_campaign.campaign.head == 6


def test_escape_releases_the_keyboard_from_a_form_that_has_not_loaded(chase_campaign, open_gm_page):
    gm_page = open_gm_page()
    # A browser queues the close event, so on a busy machine the next keys arrive before it.
    gm_page.page.evaluate("addEventListener('close', event => event.stopPropagation(), true)")
    with gm_page.delay_requests("**/gm/form?*"):
        gm_page.action_panel.get_by_role("button", name="Note").click()
        gm_page.page.keyboard.press("Escape")
        gm_page.page.keyboard.type("14 9\n")
        expect(gm_page.get_entry(5)).to_be_visible()
    assert get_typed_rolls(chase_campaign) == ROUND_DICE


def test_half_typed_attack_is_reported_when_turn_ends(melee_campaign, open_gm_page):
    melee_campaign.run_commands("person set bo --hp 90", "weapon add bo club 1d6")
    gm_page = open_gm_page()
    with gm_page.delay_requests(WRITE_REQUESTS):
        gm_page.page.keyboard.type("3\nn18 2\n")
    expect(gm_page.toast).to_contain_text("Not recorded: “3”")
    assert get_typed_rolls(melee_campaign) == [("typed", 18), ("typed", 2)]


def test_enter_moves_between_dice_of_full_form(melee_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_button("Options")
    with gm_page.delay_requests(WRITE_REQUESTS):
        gm_page.page.keyboard.type("15\n7\n")
    assert get_typed_rolls(melee_campaign) == [("typed", 15), ("typed", 7)]


def test_control_enter_records_note(chase_campaign, open_gm_page):
    gm_page = open_gm_page()
    with gm_page.delay_requests(ALL_REQUESTS):
        gm_page.page.keyboard.type("/note\nFog\nlifts")
        gm_page.page.keyboard.press("Control+Enter")
        gm_page.page.keyboard.type("14 9\n")
    gm_page.wait_for_entry(6)
    assert chase_campaign.campaign.action_of(5).text == "Fog\nlifts"
