"""Follows docs/tutorial-browser.md in Chromium, step by step."""

import re
from pathlib import Path

from playwright.sync_api import expect
from support.page_object import PageObject

from decklog.web.server import Server

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial-browser.md").read_text(encoding="utf-8")


class TutorialReader(PageObject):
    """Collects the text that is on the screen at each step, to compare with the tutorial's."""

    seen_text = ""

    def wait_until_idle(self):
        super().wait_until_idle()
        self.read_screen()

    def read_screen(self):
        self.seen_text += self.page.locator("body").inner_text()

    def type_keys(self, keys):
        head = int(self.page.locator("#page").get_attribute("data-head"))
        self.page.keyboard.type(f"{keys}\n")
        self.wait_for_entry(head + 1)


def start_campaign(reader):
    page = reader.page
    reader.read_screen()
    page.get_by_label("Campaign name").fill("The Shackles")
    page.get_by_role("button", name="Create").click()
    page.get_by_label("The players' ship").fill("Black Gull")
    reader.read_screen()
    page.keyboard.press("Tab")
    page.keyboard.type("Sea Wren")
    reader.click_button("The players chase", page)
    gull, wren = reader.get_ship("Black Gull"), reader.get_ship("Sea Wren")
    mara_fields = {"Name": "Mara", "Hit points": 30, "Weapon": "1d6+4"}
    reader.record_action("Add a person", mara_fields, gull)
    reader.record_action("Add a person", {"Name": "Voss", "Hit points": 14}, wren)
    reader.record_action("Mount engines", {"Type": "light ballista"}, gull)


def chase_and_amend(reader):
    reader.type_keys("4 9")
    reader.type_keys("15 2")
    reader.click_button("Amend", reader.get_entry(8))
    reader.dialog.get_by_role("textbox", name="Black Gull", exact=True).first.fill("14")
    reader.click_button("Preview", reader.dialog)
    expect(reader.dialog).to_contain_text("lead: 0 → 2")
    reader.click_button("Amend it", reader.dialog)
    reader.type_keys("19 1")


def close_and_board(reader):
    battery = reader.page.get_by_role("region", name="Shots of Black Gull")
    reader.click_button("Sails", battery)
    reader.fill_fields(battery, {"Attack": 15, "Damage": 20})
    reader.click_button("Fire", battery)
    for button in ("Close in", "Volley", "Close in", "Volley", "Close in"):
        reader.click_button(button)
    reader.type_keys("18 3")
    reader.type_keys("17 5")
    reader.click_button("Grapple")
    reader.fill_fields(reader.action_panel, {"Mara": 19, "Voss": 12})
    reader.click_button("Roll initiative")
    reader.type_keys("15 5")
    expect(reader.get_person("Voss")).to_contain_text("5/14")
    reader.click_button("Next turn")
    reader.get_person("Mara").get_by_role("textbox").click()
    reader.type_keys("7")
    expect(reader.get_person("Mara")).to_contain_text("23/30")
    reader.record_action("Declare the winner", {"Ship": "Black Gull", "Surrender": True})
    reader.click_button("Release")


def test_tutorial_steps_work_and_its_labels_are_on_the_screen(tmp_path, open_page):
    with Server(None, db=tmp_path / "new.db") as server:
        reader = TutorialReader(open_page(server.get_gm_url()))
        start_campaign(reader)
        chase_and_amend(reader)
        close_and_board(reader)
        reader.record_action("Note", {"Text": "The Wren was bait", "Secret": True})
        reader.page.get_by_role("link", name="Share").click()
        share_page = reader.page.get_by_role("main")
        expect(share_page).to_contain_text("Black Gull catches Sea Wren")
        assert "bait" not in share_page.inner_text()

    labels = re.findall(r"\*\*(.+?)\*\*", TUTORIAL)
    assert labels
    assert [label for label in labels if label.casefold() not in reader.seen_text.casefold()] == []
