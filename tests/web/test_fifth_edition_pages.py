"""The pages of a 5e campaign: their words, and their controls for 5e's own rules."""

import html
import re

import httpx
import pytest

from decklog.actions import ACTIONS

PATHFINDER_TERMS = re.compile(
    r"(?<![-\w])(?:(?i:touch|flat-footed|confirm\w*|fortitude|reflex|hardness|tiller|structure"
    r"|full attack|staggered|nonlethal|caster level|constitution score|outsider)|Stabilize|DR|DT)\b"
    r"|/x3|\+11/\+6"
)
READABLE_ATTRIBUTES = re.compile(r' (?:title|placeholder|aria-label)="([^"]*)"')


@pytest.fixture
def empty_campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        *("ship add Tern --party --type keelboat", "ship add Raider --type warship"),
        "engine add tern ballista",
        "person add tern Mara --player Ann --hp 20 --weapon 'rapier 1d8+3' --attack 5",
        "person add tern Finn --player Bob",
        "person add raider Orc --hp 90 --ac 12 --weapon 'axe 1d12+3' --attack 5",
    )
    return fifth_edition_campaign


def begin_melee(driver):
    driver.run_commands("board tern raider", "initiative mara 18 orc 9 finn 2", "initiative")


def fetch_phone_page(server, name):
    return httpx.get(server.get_character_urls()[name], follow_redirects=True).text


def fetch_form(gm_client, command_name):
    return gm_client.get("/gm/form", params={"action": command_name}).text


def extract_text(page):
    """Return what a user reads, including hints, without the values of attributes like `name`."""
    parts = (re.sub(r"<[^>]*>", " ", page), *READABLE_ATTRIBUTES.findall(page))
    return html.unescape(" ".join(parts))


@pytest.mark.slow
def test_no_page_form_sheet_or_help_has_a_pathfinder_term(empty_campaign, server, gm_client):
    driver, texts = empty_campaign, {}
    for commands in (
        ["chase tern raider"],
        ["end", "engage tern raider"],
        ["end", "board tern raider", "initiative mara 18 orc 9 finn 2", "initiative"],
        ["damage finn 10", "next", "next"],
    ):
        driver.run_commands(*commands)
        texts[f"table after {commands}"] = extract_text(gm_client.get("/gm").text)
        for name in driver.status["legal"]:  # a form omits the fields that the phase has no use for
            if name != "rulebook load":
                texts[f"{name} after {commands}"] = extract_text(fetch_form(gm_client, name))
    proposal_url = f"{server.get_character_urls()['Finn']}/proposals"
    for action, fields in (("stabilize", {}), ("damage", {"amount": "1", "nonlethal": True})):
        assert httpx.post(proposal_url, json={"action": action, "fields": fields}).is_success
    names = ("Mara", "Finn", "Orc", "Tern", "Raider")
    for path in (
        *("log", "history", "ledger", "stats", "share", "menu"),
        *(f"{page}?name={name}" for page in ("sheet", "tools") for name in names),
        *(f"form?action={name}" for name in ACTIONS if name != "rulebook load"),
    ):
        texts[path] = extract_text(gm_client.get(f"/gm/{path}").raise_for_status().text)
    texts["phone"] = extract_text(fetch_phone_page(server, "Finn"))
    for line in ("status", *(f"status {name}" for name in names)):
        texts[line] = driver.get_output(line)
    for name in ACTIONS:
        # An option's name is not a term, and neither is the value that follows it.
        texts[f"help {name}"] = re.sub(r"--\S+", "", driver.get_output(f"{name} --help"))
    matches = {source: set(PATHFINDER_TERMS.findall(text)) for source, text in texts.items()}
    assert {source: terms for source, terms in matches.items() if terms} == {}


@pytest.mark.slow
def test_death_save_is_offered_outside_an_encounter(empty_campaign, server, gm_client):
    empty_campaign.run_commands("damage mara 20", "rest")
    gm_page, phone_page = gm_client.get("/gm").text, fetch_phone_page(server, "Mara")
    assert "Mara is dying: “Death save” rolls" in gm_page
    assert "Death save: Mara" in gm_page
    assert ">Death save</button>" in phone_page
    form = re.search(r'<form [^>]*data-key="stabilize".*?</form>', phone_page, re.DOTALL)[0]
    assert "Total, with bonuses" not in form
    body = {"action": "stabilize", "fields": {"roll": "20"}}
    url = f"{server.get_character_urls()['Mara']}/proposals"
    proposal_id = httpx.post(url, json=body).json()["id"]
    decision = {"decision": "accept", "expect": empty_campaign.campaign.head}
    gm_client.post(f"/gm/proposals/{proposal_id}", json=decision).raise_for_status()
    assert empty_campaign.get_person("Mara")["hp"] == 1


@pytest.mark.slow
def test_concentration_and_exhaustion_level_are_not_collapsed(server, gm_client):
    phone_page = fetch_phone_page(server, "Mara")
    phone_form = phone_page[phone_page.index('data-key="cast" autocomplete') :]
    for form in (fetch_form(gm_client, "cast"), phone_form):
        assert 'name="concentrate"' in form.partition("<summary>More")[0]
    assert "exhaustion 2 sets" in fetch_form(gm_client, "condition add")


def test_keys_give_advantage_to_one_attack_when_typed_ahead(empty_campaign, open_gm_page):
    begin_melee(empty_campaign)
    last_entry = empty_campaign.campaign.head + 4
    gm_page = open_gm_page()
    with gm_page.delay_requests():
        gm_page.page.keyboard.type("v3,15 4\n14 5\nnd17,2\n\n")
    gm_page.wait_for_entry(last_entry)
    actions = [empty_campaign.campaign.action_of(last_entry - offset) for offset in (3, 2, 0)]
    assert [(action.adv, action.dis) for action in actions] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_form_labels_are_not_styled_as_links(open_gm_page):
    gm_page = open_gm_page()
    gm_page.click_row_menu_item("Mara", "Damage")
    field = gm_page.dialog.locator(".field.name").first
    field.hover()
    assert field.evaluate("field => getComputedStyle(field).textDecorationLine") == "none"
