"""Page layout: viewport fit, compact text and fallbacks for old browsers."""

import re

import pytest
from playwright.sync_api import expect

from decklog import Campaign
from decklog.web.server import Server


def test_melee_of_twelve_fits_laptop_viewport(melee_campaign, open_laptop_page):
    melee_campaign.run_commands(
        "person add gull '3 able seamen'", "person add wren '6 pirates' --dr 2/-"
    )
    melee_campaign.run_commands(
        "initiative", "condition add pirates shaken", "condition add ann prone", "next ann"
    )
    gm_page = open_laptop_page()
    rows = gm_page.page.get_by_role("region", name="Turn order").get_by_role("listitem")
    expect(rows).to_have_count(12)
    attack = gm_page.action_panel.get_by_role("form", name="Attack by Ann")
    for element in (gm_page.action_panel.get_by_text("Ann's turn"), attack, *rows.all()):
        expect(element).to_be_in_viewport(ratio=1)


def test_approach_with_volley_controls_fits_laptop_viewport(convoy_campaign, open_laptop_page):
    for ship in ("barque", "carrack", "blue"):
        convoy_campaign.run_commands(f"engine add {ship} '2 light ballistae'")
    convoy_campaign.run_commands("come-about")
    gm_page = open_laptop_page()
    fire_form = (
        gm_page.action_panel.get_by_role("region", name="Shots of Escort")
        .get_by_role("form", name="Fire")
        .first
    )
    for element in (
        gm_page.scene,
        gm_page.action_panel.get_by_role("button", name="Volley"),
        fire_form,
    ):
        expect(element).to_be_in_viewport(ratio=1)


def test_condition_is_added_and_ended_from_person_row(melee_campaign, open_laptop_page):
    gm_page = open_laptop_page()
    gm_page.click_button("Condition", gm_page.get_person("Bo"))
    gm_page.page.keyboard.type("prone\n")
    gm_page.click_button("End prone", gm_page.get_person("Bo"))
    assert [entry.command for entry in melee_campaign.campaign.log(last=2)] == [
        "condition add",
        "condition end",
    ]
    assert melee_campaign.get_person("Bo")["conditions"] == []


def test_long_ship_names_are_not_truncated_in_dice_labels(empty_campaign, open_laptop_page):
    names = [f"The Vengeance of {port}" for port in ("Port Peril", "Bloodcove")]
    empty_campaign.run_commands(*(f"ship add '{name}'" for name in names), "chase peril bloodcove")
    labels = open_laptop_page().action_panel.locator(".round .die span")
    expect(labels).to_have_text(names)
    assert labels.evaluate_all("nodes => nodes.every(node => node.scrollWidth <= node.clientWidth)")


def test_side_log_omits_turn_changes_and_collapses_attack_to_one_line(
    melee_campaign, server, open_laptop_page, open_page
):
    melee_campaign.run_commands("attack bo 15 3", *["next"] * 9)
    for page in (open_laptop_page().page, open_page(server.get_players_url())):
        latest_entry = page.locator(".entry").first
        expect(latest_entry.locator(".line:visible")).to_have_text(
            [re.compile("Ann attacks Bo.*hit")]
        )
        latest_entry.get_by_text("Ann attacks").click()
        expect(
            latest_entry.get_by_text("against").or_(latest_entry.get_by_text("[15] +"))
        ).to_be_visible()


def test_damage_above_remaining_hit_points_is_explained(two_ship_campaign):
    two_ship_campaign.run_commands("ship part wren structure --hp 1")
    output = two_ship_campaign.get_output("damage wren t19")
    assert "loses 1 hp of structure (all that was left; the blow was 19 - hardness 5)" in output


def test_secret_complication_is_marked(chase_campaign, open_laptop_page):
    chase_campaign.run_commands("complication own Mutiny --secret", "complication own Fog")
    expect(open_laptop_page().page.locator(".weather .tag")).to_have_text(
        ["Mutiny (secret)", "Fog"]
    )
    assert "Mutiny (secret)" in chase_campaign.get_output("status")


def test_page_with_revoked_link_shows_error(two_ship_campaign, open_page):
    with Campaign.open(two_ship_campaign.db) as campaign, Server(campaign) as first_server:
        page = open_page(first_server.get_players_url())
    with (
        Campaign.open(two_ship_campaign.db) as campaign,
        Server(campaign, first_server.port, new_links=True),
    ):
        expect(page.get_by_role("status")).to_have_text(
            "This link no longer works. Ask the GM for it."
        )


@pytest.mark.parametrize(
    ("scheme", "text_color"), [("light", "27, 43, 58"), ("dark", "233, 228, 214")]
)
def test_players_page_renders_without_modern_css_features(
    chase_campaign, server, open_page, scheme, text_color
):
    def disable_modern_css(route):
        modern_css = (
            r"light-dark|color-mix|cqw|:has|container-type|(?<![-\w])(translate|mask|inset):"
        )
        response = route.fetch()
        route.fulfill(response=response, body=re.sub(modern_css, r"unknown-\g<0>", response.text()))

    page = open_page(server.get_players_url(), color_scheme=scheme)
    page.route("**/*.css", disable_modern_css)
    page.reload()
    expect(page.locator("body")).to_have_css("color", f"rgb({text_color})")
    expect(page.locator(".ship").first).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    ship = page.locator(".vessel.near").bounding_box()
    station = page.locator(".track [aria-current]").bounding_box()
    assert station["x"] < ship["x"] + ship["width"] / 2 < station["x"] + station["width"]
    assert 50 < ship["width"] < 200
