"""A URL in a note works in every export, and carries no mention or markup."""

import html
import re
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from support.player_output import export_to_string

from decklog import actions

URLS = [
    "https://x.example/@name",
    "https://x.example/Goélette",
    "https://x.example/Goe\u0301lette_(navire_à_voile)",
    "https://море.example:8080/海燕?q=Anglo–Dutch_Wars#l’île",
    "https://x.example/maps/@12.5,-61.4,9z/Category:Ships:Sloops",
]
URLS_WITH_MARKUP = [
    "https://x.example/@everyone/@here",
    "https://x.example/*/a~~b~~c",
    "https://x.example/?ids[]=1&f=a||b||c&$top=2",
    "https://x.example/[b]x",
]


def add_note(driver, url):
    driver.campaign.play(actions.Note(text=f"See «{url}», then {url}. @everyone"))


@pytest.mark.slow
@pytest.mark.parametrize("url", URLS)
@pytest.mark.parametrize("format", ["md", "txt", "html", "csv", "recap"])
def test_url_is_unchanged(two_ship_campaign, format, url):
    add_note(two_ship_campaign, url)
    output = (
        two_ship_campaign.get_output("recap")
        if format == "recap"
        else export_to_string(two_ship_campaign.campaign, format)
    )
    expected_url = f"<{url}>" if format == "md" else url
    assert f"«{expected_url}», then {expected_url}. " in html.unescape(output)


@pytest.mark.slow
@pytest.mark.parametrize("url", URLS + URLS_WITH_MARKUP)
def test_markdown_links_to_the_whole_url(two_ship_campaign, url):
    add_note(two_ship_campaign, url)
    rendered = MarkdownIt().render(export_to_string(two_ship_campaign.campaign, "md"))
    links = BeautifulSoup(rendered, "html.parser").select("a[href]")
    assert {unquote(html.unescape(link.decode_contents())) for link in links} == {url}


@pytest.mark.parametrize("url", URLS_WITH_MARKUP)
def test_recap_percent_encodes_markup_in_a_url(two_ship_campaign, url):
    add_note(two_ship_campaign, url)
    recap = two_ship_campaign.get_output("recap")
    assert f"«{url}», then {url}. " in unquote(recap)
    assert not re.search(r"@everyone|@here|[*\[]|~~|\|\|", recap)


@pytest.mark.parametrize(
    "text", ["https://@name", "https://x.example,@name", "https://x.example/<@1>"]
)
def test_mention_outside_a_url_is_escaped(two_ship_campaign, text):
    two_ship_campaign.campaign.play(actions.Note(text=text))
    assert not re.search(r"@\w", two_ship_campaign.get_output("recap"))
