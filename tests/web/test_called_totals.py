"""The "calls totals" setting belongs to the person and applies in every form."""

from playwright.sync_api import expect
from support.cli_driver import CliDriver
from support.page_object import PageObject, get_typed_rolls

from decklog.web.server import Server


def test_totals_survive_a_rename_and_apply_out_of_turn_and_to_amendments(
    melee_campaign, open_gm_page
):
    gm_page = open_gm_page()
    gm_page.fill_fields(gm_page.action_panel, {"Totals": True})
    gm_page.wait_for_entry(
        head := melee_campaign.run_commands("person set ann --name Mara")["entry"]
    )
    gm_page.page.keyboard.type("15 1\n")
    gm_page.wait_for_entry(head + 1)
    assert get_typed_rolls(melee_campaign) == [("called", 15), ("called", 1)]

    gm_page.click_button("Next turn")
    gm_page.click_row_menu_item("Mara", "Attacks out of turn")
    expect(gm_page.dialog.get_by_label("Mara calls totals")).to_be_checked()
    gm_page.submit_form({"Attack": 15, "Damage": 2})
    assert get_typed_rolls(melee_campaign) == [("called", 15), ("called", 2)]

    gm_page.click_button("Amend", gm_page.get_entry(melee_campaign.campaign.head))
    gm_page.fill_fields(gm_page.dialog, {"Attack": 16})
    gm_page.click_button("Preview", gm_page.dialog)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert get_typed_rolls(melee_campaign) == [("called", 16), ("called", 2)]


def test_amendment_keeps_a_recorded_die_that_is_not_retyped(melee_campaign, open_gm_page):
    entry_number = melee_campaign.run_commands("attack bo 15 3")["entry"]
    gm_page = open_gm_page()
    gm_page.fill_fields(gm_page.action_panel, {"Totals": True})
    gm_page.click_button("Amend", gm_page.get_entry(entry_number))
    gm_page.fill_fields(gm_page.dialog, {"Damage": 4})
    gm_page.click_button("Preview", gm_page.dialog)
    gm_page.click_button("Amend it", gm_page.dialog)
    assert get_typed_rolls(melee_campaign) == [("typed", 15), ("called", 4)]


def test_totals_apply_to_each_persons_initiative_and_saves(melee_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.fill_fields(gm_page.action_panel, {"Totals": True})
    gm_page.record_action("Saving throw", {"Ann": True, "Cy": True, "Roll": "15/12"})
    assert get_typed_rolls(melee_campaign) == [("called", 15), ("typed", 12)]

    gm_page.click_row_menu_item("Ann", "Damage")
    gm_page.dialog.get_by_role("group", name="Own saves").get_by_label("Ann").fill("17")
    gm_page.submit_form({"Amount": 2, "Save": "ref", "DC": 10})
    assert get_typed_rolls(melee_campaign) == [("called", 17)]

    gm_page.wait_for_entry(melee_campaign.run_commands("end", "board gull wren")["entry"])
    gm_page.get_person("Cy").get_by_label("More for Cy").click()
    gm_page.get_person("Cy").get_by_label("Calls totals").check()
    gm_page.fill_fields(gm_page.action_panel, {"Ann": 15, "Bo": 9, "Cy": 4})
    gm_page.click_button("Roll initiative")
    assert sorted(get_typed_rolls(melee_campaign, 4)) == [
        ("called", 4),
        ("called", 15),
        ("typed", 9),
    ]


def test_totals_do_not_apply_to_the_same_id_in_another_campaign(
    melee_campaign, open_page, tmp_path
):
    with Server(melee_campaign.campaign) as server:
        gm_page = PageObject(open_page(server.get_gm_url()))
        gm_page.fill_fields(gm_page.action_panel, {"Totals": True})
        gm_page.page.goto("about:blank")
    with CliDriver(tmp_path / "other.db", name="Other") as other_driver:
        other_driver.run_commands(
            "ship add Gull --party", "ship add Wren", "person add gull Ann --weapon 1d8"
        )
        other_driver.run_commands("board gull wren", "initiative")
        with Server(other_driver.campaign, server.port) as other_server:
            gm_page.page.goto(other_server.get_gm_url())
            expect(gm_page.action_panel.get_by_label("Totals")).not_to_be_checked()
