"""Results, reminders and menus are in the viewport, and a toast intercepts taps."""

import pytest
from playwright.sync_api import expect

from decklog.application.results import Reply
from decklog.errors.message import cite_command, format_message

TABLET_OPTIONS = {"viewport": {"width": 744, "height": 1133}, "has_touch": True}
ADD_PIRATES_COMMAND = "person add wren '9 pirates'"


def test_tapping_toast_dismisses_it_without_clicking_through(chase_campaign, open_gm_page):
    chase_campaign.run_commands("round 9 9")
    gm_page = open_gm_page(**TABLET_OPTIONS)
    gm_page.click_button("Undo", gm_page.page)
    box = gm_page.action_panel.get_by_role("button", name="Play round").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    move_toast = "(toast, css) => Object.assign(toast.style, css)"
    gm_page.toast.evaluate(move_toast, {"left": f"{x}px", "top": f"{y - 20}px", "bottom": "auto"})
    gm_page.page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {value: 0})")
    for _ in range(2):  # a double tap
        gm_page.page.touchscreen.tap(x, y)
    gm_page.wait_until_idle()
    assert (gm_page.toast.is_visible(), chase_campaign.campaign.head) == (False, 6)


def test_scrolled_side_log_returns_to_the_latest_result(
    chase_campaign, server, open_page, open_gm_page
):
    chase_campaign.run_commands(*["round 9 9"] * 12)
    gm_page, players_page = open_gm_page(), open_page(server.get_players_url())
    for page in (gm_page.page, players_page):
        assert page.locator(".logbook").evaluate("log => (log.scrollTop = 400, log.scrollTop)")
    gm_page.play_round(15, 2)
    for page in (gm_page.page, players_page):
        expect(page.locator(".logbook").get_by_text("gains a success")).to_be_in_viewport()


def test_tablet_shows_an_offscreen_result_and_whole_row_menus(melee_campaign, open_gm_page):
    melee_campaign.run_commands(ADD_PIRATES_COMMAND, "initiative pirates")
    gm_page = open_gm_page(**TABLET_OPTIONS | {"viewport": {"width": 744, "height": 700}})
    for name in ("Ann", "Cy", "Black Gull"):
        gm_page.page.get_by_label(f"More for {name}").click()
        menu = gm_page.page.locator(".popup[open] > div")
        expect(menu).to_be_in_viewport(ratio=0.99)
        gm_page.page.keyboard.press("Escape")
    gm_page.page.evaluate("scrollTo(0, 0)")
    gm_page.page.keyboard.type("15 1\n")
    expect(gm_page.toast).to_contain_text("Ann attacks")


@pytest.fixture
def reminder_text(monkeypatch):
    """Add a reminder to every reply, and return its text as the page renders it."""
    monkeypatch.setattr(
        Reply, "reminders", [format_message(t"Use {cite_command('undo')} for <b>.")]
    )
    return "Use “Undo” for <b>."


def test_reminders_follow_actions_corrections_and_previews(
    chase_campaign, reminder_text, open_gm_page
):
    gm_page = open_gm_page()

    def assert_reminder_shown():
        expect(gm_page.toast).to_contain_text(reminder_text)
        gm_page.toast.click()

    gm_page.play_round(9, 9)
    assert_reminder_shown()
    gm_page.click_button("Amend", gm_page.get_entry(5))
    gm_page.page.keyboard.type("14\n")
    expect(gm_page.dialog.locator(".verdict")).to_contain_text(reminder_text)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert_reminder_shown()
    gm_page.click_button("Undo", gm_page.page)
    assert_reminder_shown()


def test_reminder_persists_after_next_command(chase_campaign, open_gm_page):
    chase_campaign.run_commands("tally plunder 3")
    gm_page = open_gm_page()
    gm_page.open_form("Tally")
    gm_page.fill_fields(gm_page.dialog, {"Name": "plundr", "Amount": 5})
    gm_page.page.keyboard.type("\n14 9\n")
    gm_page.wait_for_entry(7)
    expect(gm_page.toast).to_contain_text("Did you mean plunder?")


def test_history_marks_a_secret_tally(two_ship_campaign, server, open_gm_page):
    two_ship_campaign.run_commands("tally mutiny 5 --secret", "tally rum 3")
    gm_page = open_gm_page()
    gm_page.page.goto(f"{server.url}/gm/history")
    marked_rows = gm_page.page.locator(".happenings li:has(.tag.secret)")
    assert ["mutiny" in text for text in marked_rows.all_inner_texts()] == [True]
