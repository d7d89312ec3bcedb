"""Forms take their defaults from the current state, and their messages use page labels."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def unrelated_chase_campaign(two_ship_campaign):
    """Start a chase that does not involve the campaign's first ship."""
    two_ship_campaign.run_commands("ship add Tern --party", "ship add Red", "chase red tern")
    return two_ship_campaign


def test_ship_select_offers_encounter_ships_and_defaults_to_party_ship(
    unrelated_chase_campaign, open_gm_page
):
    gm_page = open_gm_page()
    gm_page.click_button("Hazard")
    expect(gm_page.dialog.get_by_label("Ship").locator("option")).to_have_text(["Tern", "Red"])
    gm_page.click_button("Cancel", gm_page.dialog)
    gm_page.open_form("Recruit hands")
    expect(gm_page.get_selected_option("Ship")).to_have_text("Tern")
    expect(gm_page.dialog.get_by_label("Ship")).to_contain_text("Black Gull (elsewhere)")


def test_new_chase_defaults_quarry_to_newest_non_party_ship(unrelated_chase_campaign, open_gm_page):
    unrelated_chase_campaign.run_commands("end", "ship add Sail")
    gm_page = open_gm_page()
    gm_page.click_button("Start a chase")
    expect(gm_page.dialog.locator("option:checked")).to_have_text(["Tern", "Sail", "stern"])
    gm_page.fill_fields(gm_page.dialog, {"Haven": 12, "Pursuer": "Sail"})
    expect(gm_page.get_selected_option("Quarry")).to_have_text("Tern")
    expect(gm_page.dialog.get_by_label("Haven")).to_have_value("12")


@pytest.mark.parametrize(
    ("defeated_names", "winner"),
    [("ann,cy", "Sea Wren"), ("bo", "Black Gull"), ("cy", "Black Gull")],
)
def test_winner_defaults_to_side_with_standing_people(
    melee_campaign, open_gm_page, defeated_names, winner
):
    melee_campaign.run_commands(f"damage {defeated_names} 99")
    gm_page = open_gm_page()
    gm_page.click_button("Declare the winner")
    expect(gm_page.get_selected_option("Ship")).to_have_text(winner)


@pytest.mark.parametrize("command", ["person add wren Dan", "person add Dan"])
def test_join_form_checks_newly_added_person(melee_campaign, open_gm_page, command):
    gm_page = open_gm_page()
    expect(gm_page.action_panel.get_by_role("button", name="Join the fight")).to_have_count(0)
    gm_page.wait_for_entry(melee_campaign.run_commands(command)["entry"])
    gm_page.click_button("Join the fight")
    expect(gm_page.get_checked_labels()).to_have_text(["Dan"])


def test_invalid_actions_are_not_offered(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands("person add gull Mara --weapon 1d8", "person add wren Voss")
    two_ship_campaign.run_commands("chase gull wren --rules quick")
    gm_page = open_gm_page()
    expect(gm_page.action_panel.get_by_role("button", name="Foul wind")).to_have_count(0)
    gm_page.wait_for_entry(two_ship_campaign.run_commands("come-about")["entry"])
    expect(gm_page.action_panel.get_by_role("button", name="Mara shoots")).to_have_count(0)
    gm_page.wait_for_entry(two_ship_campaign.run_commands("weapon add mara longbow 1d8")["entry"])
    expect(gm_page.action_panel.get_by_role("button", name="Mara shoots")).to_be_visible()


def test_forms_omit_empty_groups_and_fields_of_other_phases(contest_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.open_form("Ruling")
    labels = ["Wins of Black Gull", "Wins of Sea Wren", "Reason", "Secret"]
    expect(gm_page.dialog.locator(".field label")).to_have_text(labels)
    gm_page.click_button("Cancel", gm_page.dialog)
    gm_page.click_button("Options")
    expect(gm_page.dialog).not_to_contain_text("ngineer")
    expect(gm_page.dialog.locator("fieldset:not(:has(input))")).to_have_count(0)


def test_round_form_offers_only_existing_engineers_and_rollers(chase_campaign, open_gm_page):
    chase_campaign.run_commands("person add gull Wick --role engineer", "person add gull Mara")
    gm_page = open_gm_page()
    gm_page.click_button("Options")
    input_labels = gm_page.dialog.get_by_role("group", name="Engineer's modifier").locator("label")
    expect(input_labels).to_have_text(["Black Gull"])
    expect(gm_page.dialog.get_by_role("button", name="The party")).to_have_count(0)


def test_validation_error_names_field_label_and_focuses_field(chase_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_button("Add a modifier")
    gm_page.fill_fields(gm_page.dialog, {"Value": "two", "Name": "luck"})
    gm_page.click_button("Record", gm_page.dialog)
    expect(gm_page.dialog.get_by_role("alert")).to_contain_text("“Value” must be a whole number")
    expect(gm_page.dialog.get_by_label("Value")).to_be_focused()


@pytest.mark.slow
def test_hint_uses_button_labels_and_preserves_user_text(melee_campaign, gm_client):
    melee_campaign.run_commands("person rename bo '`next` --by'", "person set next --prisoner")
    fields = {"target": "Ann", "by": "`next` --by"}
    request = {"action": "attack", "fields": fields, "expect": melee_campaign.campaign.head}
    assert gm_client.post("/gm/play", json=request).json() == {
        "problem": "`next` --by is a prisoner.",
        "hint": "Use “Change a person” with “Prisoner: no”.",
    }


@pytest.mark.parametrize(
    "path", ["/log?session=9", "/share?session=last", "/export?session=9", "/x"]
)
def test_invalid_link_shows_error_with_link_to_main_page(
    two_ship_campaign, server, open_gm_page, path
):
    page = open_gm_page().page
    page.goto(f"{server.url}/gm{path}")
    expect(page.locator("main")).to_contain_text("There is no")
    page.get_by_role("link", name="Table").click()
    expect(page.get_by_role("region", name="What next")).to_be_visible()


def test_area_damage_form_has_save_input_for_each_party_member(melee_campaign, open_gm_page):
    melee_campaign.run_commands("person add wren '3 pirates'")
    gm_page = open_gm_page()
    gm_page.click_button("Damage")
    for group in ("pirate 1–3", "The party"):
        gm_page.click_button(group, gm_page.dialog)
    gm_page.fill_fields(gm_page.dialog, {"Amount": 8, "Save": "ref", "DC": 40})
    gm_page.dialog.get_by_role("group", name="Own saves").get_by_label("Ann").press_sequentially(
        "t40\n3 \n"
    )
    gm_page.wait_until_idle()
    assert [melee_campaign.get_person(name)["hp"] for name in ("Ann", "Cy", "pirate 3", "Bo")] == [
        16,
        2,
        2,
        12,
    ]


def test_form_changes_several_engines_or_people(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands(
        "engine add wren '3 light ballistae'", "person add wren '3 pirates'"
    )
    gm_page = open_gm_page()
    for action, group, values in (
        ("Change an engine", "light ballista 1–3", {"Attack": 7}),
        ("Change a person", "pirate 1–3", {"AC": 17}),
    ):
        gm_page.open_form(action)
        gm_page.click_button(group, gm_page.dialog)
        gm_page.fill_fields(gm_page.dialog, values)
        gm_page.click_button("Record", gm_page.dialog)
    assert {
        engine["attack"] for engine in two_ship_campaign.get_ship("Sea Wren")["engines"].values()
    } == {7}
    assert {person["ac"] for person in two_ship_campaign.status["people"].values()} == {17}


def test_fleet_is_imported_from_chosen_file(two_ship_campaign, open_gm_page, tmp_path):
    (file := tmp_path / "fleet.toml").write_text('[[ship]]\nname = "Ghost"')
    gm_page = open_gm_page()
    gm_page.page.get_by_role("link", name="Share").click()
    gm_page.page.wait_for_url("**/gm/share")  # and for its scripts, which read the file
    gm_page.page.get_by_label("Or choose a file").set_input_files(file)
    expect(gm_page.page.get_by_label("Fleet file")).to_have_value(file.read_text())
    gm_page.click_button("Add these ships", gm_page.page)
    assert "Ghost" in two_ship_campaign.status["ships"]
