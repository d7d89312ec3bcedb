"""A redraw sends only the fragments that have changed, and leaves the page as a reload would."""

import re

import pytest
from playwright.sync_api import expect

from decklog.web.fragments import mark_fragment, omit_fragments

FRAGMENT_ID = re.compile(r'data-fragment="([\w-]+)"')
READ_ROWS_SCRIPT = """() => [...document.querySelectorAll(".order, .fleet, .entries")]
    .map((element) => element.innerText)"""


def test_only_known_fragments_are_omitted():
    first, second = mark_fragment("<li>Åsa 🦜</li>"), mark_fragment("<li>Bo</li>")
    outer = mark_fragment(f"\n<ul>{first}{second}</ul>\n")
    outer_id, first_id, _ = FRAGMENT_ID.findall(outer)
    html = f"<p>{outer}</p>"
    assert omit_fragments(html, {"1-a"}) == html
    placeholder = '<template data-omitted="{}"></template>'.format
    assert omit_fragments(html, {first_id}) == html.replace(first, placeholder(first_id))
    assert omit_fragments(html, {outer_id, first_id}) == f"<p>{placeholder(outer_id)}</p>"


@pytest.mark.slow
def test_redraw_has_only_the_changed_row_and_the_new_entry(melee_campaign, gm_client):
    headers = {"decklog-fragments": " ".join(FRAGMENT_ID.findall(gm_client.get("/gm").text))}
    entry = melee_campaign.run_commands("damage bo 3")["entry"]
    html = gm_client.get("/gm", headers=headers).text
    assert re.findall(r'<\w+ data-fragment=[^>]*data-key="([^"]+)"', html) == ["Bo", str(entry)]


def test_unchanged_row_moves_to_another_list_with_its_typed_text(two_ship_campaign, open_gm_page):
    two_ship_campaign.run_commands(
        'person add gull "4 marines"', 'person add wren "4 pirates"', "board gull wren"
    )
    names = [f"{noun} {number}" for noun in ("marine", "pirate") for number in range(1, 5)]
    two_ship_campaign.run_commands(
        *(f'initiative "{name}" t{20 - index}' for index, name in enumerate(names)), "initiative"
    )
    gm_page = open_gm_page()
    hit_points = gm_page.get_person("pirate 1").get_by_role("textbox")
    hit_points.fill("7")
    gm_page.wait_for_entry(two_ship_campaign.run_commands('initiative "marine 2" t1')["entry"])
    expect(gm_page.page.locator(".order ol").first).to_contain_text("pirate 1")
    expect(hit_points).to_have_value("7")
    patched_rows = gm_page.page.evaluate(READ_ROWS_SCRIPT)
    gm_page.page.reload()
    assert gm_page.page.evaluate(READ_ROWS_SCRIPT) == patched_rows
