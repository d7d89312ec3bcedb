"""An end-to-end scenario in Firefox and WebKit. Run it with `python dev.py browsers`."""

from contextlib import contextmanager

import pytest
from selenium.webdriver import Keys
from support.webdriver import SeleniumPage, launch_firefox, launch_webkit

pytestmark = pytest.mark.cross_browser


def build_label_selector(label):
    return f'[aria-label="{label}"]'


class SeleniumGmPage(SeleniumPage):
    """Each `play_` method must append an entry, and returns once the page has rendered it."""

    def __init__(self, web_driver, url, cli_driver):
        super().__init__(web_driver, url)
        self.cli_driver = cli_driver

    @contextmanager
    def expect_new_entry(self):
        head = self.cli_driver.campaign.head
        self.wait_for_entry(head)
        yield
        self.wait_until("a new entry", lambda: self.cli_driver.campaign.head > head)
        self.wait_for_entry(self.cli_driver.campaign.head)

    def play_button(self, button, values=None, within=".helm"):
        with self.expect_new_entry():
            self.fill_fields(values or {}, within)
            self.click_button(button, within)

    def play_keys(self, *keys):
        with self.expect_new_entry():
            self.send_keys(*keys)

    def play_form(self, button, values):
        with self.expect_new_entry():
            self.click_button(button)
            self.fill_fields(values, "#sheet")
            self.click_button("Record", "#sheet")

    def play_round(self, gull_roll, wren_roll):
        self.play_button("Play round", {"Black Gull": gull_roll, "Sea Wren": wren_roll})


def set_up_fleet(gm_page, players_page, driver):
    gm_page.play_form("Add a ship", {"Name": "Black Gull", "Party's own": True, "Crew": 40})
    gm_page.play_form("Add a ship", {"Name": "Sea Wren"})
    assert [ship["party"] for ship in driver.status["ships"].values()] == [True, False]
    driver.run_commands(
        "engine add gull '2 ballistae' --type light-ballista",
        "person add gull Mara --role captain --hp 30 --weapon 1d6+4",
        "person add wren Voss --hp 14 --weapon 1d8",
    )
    players_page.wait_for_text("30/30", build_label_selector("Mara"))


def play_chase(gm_page, players_page, driver):
    gm_page.play_form("Start a chase", {"Pursuer": "Black Gull", "Quarry": "Sea Wren"})
    gm_page.play_round(3, 15)
    players_page.wait_for_text("10 miles", ".scene")
    gm_page.play_button("Undo", within="#page")
    players_page.wait_for_text("3 miles", ".scene")

    gm_page.play_keys("14 9", Keys.ENTER)
    assert driver.chase["lead"] == 1
    players_page.wait_for_text("1 mile", ".scene")
    gm_page.play_round(2, 5)
    mistyped_entry = driver.campaign.head
    players_page.wait_for_text("3 miles", ".scene")

    gm_page.click_button("Amend", build_label_selector(f"Entry {mistyped_entry}"))
    gm_page.fill_fields({"Black Gull": 12}, "#sheet")
    gm_page.click_button("Preview", "#sheet")
    gm_page.wait_for_text("lead: 0 → 2", "#sheet")
    assert driver.chase["lead"] == 0
    gm_page.play_button("Amend it", within="#sheet")
    assert driver.chase["lead"] == 2
    players_page.wait_for_text("¼ mile", ".scene")
    gm_page.play_round(19, 1)


def play_approach(gm_page, players_page, driver):
    players_page.wait_for_text("150 ft", ".scene")
    battery = build_label_selector("Shots of Black Gull")
    gm_page.play_button("Sails", within=battery)
    gm_page.play_button("Fire", {"Attack": 15, "Damage": 20}, battery)
    sails = driver.get_ship("Sea Wren")["parts"]["sails"]
    assert sails["max"] - sails["hp"] == 20
    players_page.wait_for_text("damaged", build_label_selector("Sea Wren"))
    for _ in range(3):
        gm_page.play_button("Volley")
        gm_page.play_button("Close in")
    with players_page.hide_tab():
        gm_page.play_round(18, 3)
        gm_page.play_keys("17 5", Keys.ENTER)
    players_page.wait_for_text("2 – 0", ".scene")
    gm_page.play_button("Grapple")


def play_boarding(gm_page, players_page, driver):
    gm_page.play_button("Roll initiative", {"Mara": 19, "Voss": 12})
    assert driver.encounter["turn"] == "Mara"
    players_page.wait_for_text("Round 1", ".scene")
    gm_page.play_keys("15 5", Keys.ENTER)
    assert driver.get_person("Voss")["hp"] == 5
    players_page.wait_for_text("badly wounded", build_label_selector("Voss"))
    gm_page.play_keys("n")
    assert driver.encounter["turn"] == "Voss"
    gm_page.play_button("Damage", {"Hit points": 7}, build_label_selector("Mara"))
    assert driver.get_person("Mara")["hp"] == 23
    players_page.wait_for_text("23/30", build_label_selector("Mara"))
    gm_page.play_form("Declare the winner", {"Ship": "Black Gull", "Surrender": True})
    gm_page.play_button("Release")


@pytest.mark.parametrize("launch_browser", [launch_firefox, launch_webkit])
def test_scenario_from_empty_campaign_to_end_of_boarding_has_no_script_errors(
    launch_browser, server, empty_campaign
):
    # Use two browsers, because a background tab closes its event stream.
    with launch_browser() as gm_browser, launch_browser() as players_browser:
        gm_page = SeleniumGmPage(gm_browser, server.get_gm_url(), empty_campaign)
        players_page = SeleniumPage(players_browser, server.get_players_url())
        try:
            for play_stage in (set_up_fleet, play_chase, play_approach, play_boarding):
                play_stage(gm_page, players_page, empty_campaign)
            players_page.wait_for_text("Black Gull won", ".scene")
        finally:
            assert gm_page.errors + players_page.errors == []
    assert (empty_campaign.encounter["phase"], empty_campaign.encounter["fate"]) == (
        "ended",
        "released",
    )
