"""Forms accept their default values and keep the values that the GM did not change."""

from playwright.sync_api import expect

PIRATE_BLOCK = (
    "Pirate CR 1\nAC 14, touch 12, flat-footed 12\nhp 11 (2d10)\nMelee cutlass +3 (1d6+1)"
)


def get_engine_damages(driver):
    engines = driver.get_ship("Black Gull")["engines"]
    return {name: engine["damage"] for name, engine in engines.items()}


def test_engine_is_named_after_its_type(two_ship_campaign, open_gm_page):
    gm_page = open_gm_page()
    for _ in range(2):
        gm_page.record_action(
            "Mount engines", {"Type": "light-ballista"}, gm_page.get_ship("Black Gull")
        )
    assert list(get_engine_damages(two_ship_campaign)) == ["light ballista", "light ballista 2"]


def test_new_damage_keeps_critical_range_unless_it_specifies_one(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands("person add gull Ann", "weapon add ann rapier 1d6/18-20")
    gm_page = open_gm_page()
    gm_page.click_button("Mount engines", gm_page.get_ship("Black Gull"))
    gm_page.dialog.get_by_text("More", exact=True).click()
    gm_page.submit_form({"Name": "bow", "Type": "light-ballista", "Damage": "4d8"})
    assert get_engine_damages(two_ship_campaign) == {"bow": "4d8/19-20/x2"}
    for damage_input, expected in [("5d8+1", "5d8+1/19-20/x2"), ("5d8/x3", "5d8/x3")]:
        gm_page.open_form("Change an engine")
        gm_page.submit_form({"Damage": damage_input})
        assert get_engine_damages(two_ship_campaign) == {"bow": expected}
    gm_page.open_form("Give a weapon")
    gm_page.submit_form({"Name": "rapier", "Damage": "1d6+2 plus 1d6 fire"})
    assert (
        "1d6+2/18-20/x2 plus 1d6 fire" in two_ship_campaign.get_person("Ann")["weapons"]["rapier"]
    )


def test_repair_selects_the_only_damaged_part(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands("damage gull 30 --part sails")
    hit_points = two_ship_campaign.get_ship("Black Gull")["parts"]["sails"]["hp"]
    gm_page = open_gm_page()
    gm_page.click_row_menu_item("Black Gull", "Repair")
    gm_page.submit_form({"Amount": 10})
    assert two_ship_campaign.get_ship("Black Gull")["parts"]["sails"]["hp"] == hit_points + 10


def test_paste_preview_shows_the_count(two_ship_campaign, open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_button("Paste a creature")
    gm_page.fill_fields(gm_page.dialog, {"Stat block": PIRATE_BLOCK, "Count": 4})
    gm_page.click_button("Preview", gm_page.dialog)
    expect(gm_page.dialog.locator(".preview .primary")).to_have_text("Add Pirate 1–4")
