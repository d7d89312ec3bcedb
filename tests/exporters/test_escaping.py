"""Exports escape names and notes. Each export is read back by a parser of its format."""

import csv
import io
import re

import pytest
import yaml
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.cli_driver import CliDriver
from support.player_output import FORMATS, export_to_string

from decklog import Campaign, actions
from decklog.exporters.document import (
    DocumentMetadata,
    Emphasis,
    Heading,
    Paragraph,
    Recap,
    Table,
    TextLine,
)
from decklog.exporters.markdown import render_markdown, render_markdown_block
from decklog.projections.narrative.recap.structure import RecapParagraph

# Maps each input to the text that a reader of the export must see.
SPECIAL_TEXTS = {
    **{
        text: text
        for text in (
            *("<script>alert(1)</script>", "=1+1", "-2+3", "+A1", "[bold]", "[b]x[/b]", "a|b"),
            *("@everyone", "<@123>", "\"q\" 'r'", "Чайка 海燕 🏴", "**b** _i_ `c` ~~s~~ ||p||"),
            *("[x](http://e.test)", "![[embed]]", "# head", "1. item", "> quote", "&lt;", "---"),
            *("%%gone%% ==lit== $x$ #tag", "[1]: http://e.test", "a\\", "{{ 7*7 }}", "a;=1+1"),
        )
    },
    "\x1b[31mred\x9b\u202e": "\\x1b[31mred\\x9b\\u202e",
    "one\ntwo": "one\\ntwo",
}
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def get_tag_names(page):
    return [tag.name for tag in page.find_all()]


def create_exports(text, directory):
    """Return the exports, by format, of a campaign with `text` as its names, note and reason."""
    with Campaign.create("Test", directory / "campaign.db") as campaign:
        campaign.play_all(
            [
                actions.SessionStart(title=text, world_date=text),
                actions.ShipAdd(name=text, party=True),
                actions.ShipAdd(name="Wren"),
                actions.Chase(pursuer=text, quarry="Wren"),
                actions.Round(first=15, second=3, reason=text),
                actions.Note(text=text),
                actions.GiveUp(),
                actions.Tally(name=text, amount=1),
            ]
        )
        return {format: export_to_string(campaign, format, session=1) for format in FORMATS}


@pytest.fixture(scope="module")
def baseline_exports(tmp_path_factory):
    return create_exports("Harmless", tmp_path_factory.mktemp("baseline"))


@pytest.fixture(scope="module", params=SPECIAL_TEXTS, ids=ascii)
def special_text_exports(request, tmp_path_factory):
    """Return `(expected_text, exports)` for one of `SPECIAL_TEXTS`."""
    return SPECIAL_TEXTS[request.param], create_exports(
        request.param, tmp_path_factory.mktemp("special")
    )


def assert_pages_match_except_name(page, baseline_page, name):
    assert [tag for tag in get_tag_names(page) if tag != "br"] == [
        tag for tag in get_tag_names(baseline_page) if tag != "br"
    ]
    # A note keeps its line breaks, and a sentence of the recap begins with a capital.
    expected = baseline_page.text.replace("Harmless", name)
    assert re.sub(r"\\n|\n", "", page.text).lower() == re.sub(r"\\n|\n", "", expected).lower()


@pytest.mark.slow
def test_markdown_export_escapes_special_text(special_text_exports, baseline_exports):
    name, exports = special_text_exports
    _, front_matter, body = exports["md"].split("---\n", 2)
    assert yaml.safe_load(front_matter)["title"] == f"Session 1: {name}"
    assert "<" not in front_matter
    baseline_page = parse_html(MARKDOWN.render(baseline_exports["md"].split("---\n", 2)[2]))
    page = parse_html(MARKDOWN.render(body))
    for link in page.find_all("a"):
        if link.attrs == {"href": link.string}:  # A URL may link to itself.
            link.unwrap()
    assert_pages_match_except_name(page, baseline_page, name)
    assert not re.search(r"%%|==|\[\[|(?<!\\)\$|(?<!\\)#tag", body)


@pytest.mark.slow
def test_html_export_escapes_special_text(special_text_exports, baseline_exports):
    name, exports = special_text_exports
    assert_pages_match_except_name(
        parse_html(exports["html"]), parse_html(baseline_exports["html"]), name
    )


def test_text_export_contains_no_mention_or_markup(special_text_exports):
    name, exports = special_text_exports
    markup_pattern = r"@\w|<[@#\w/]|\[/?[a-z]|\]\(|[*`]|\b_|\|\||~~|&\w+;|^ *(?:[-+#>]|\d+\.)"
    assert not re.search(markup_pattern, exports["txt"], re.MULTILINE)
    unescaped_text = exports["txt"].translate(str.maketrans("∗ˋ＿⧵", "*`_\\", "\u200b"))
    assert f"{name} chases Wren" in unescaped_text


def test_csv_export_escapes_formulas_and_preserves_text(special_text_exports):
    name, exports = special_text_exports
    rows = list(csv.DictReader(io.StringIO(exports["csv"])))
    numeric_columns = ("amount", "lead")
    cells = [cell for row in rows for column, cell in row.items() if column not in numeric_columns]
    cells += re.split(r'[;\n]"?', exports["csv"])  # as parsed with a semicolon delimiter
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    [note] = [row["text"] for row in rows if row["event"] == "noted"]
    assert note.removeprefix("'").replace(";'", ";").replace("\n", "\\n") == name


def test_exports_contain_no_control_character(special_text_exports):
    _, exports = special_text_exports
    for text in exports.values():
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)


def test_campaign_name_is_escaped_in_html_and_markdown(tmp_path):
    with CliDriver(tmp_path / "named.db", name="</title><i>*x*") as driver:
        assert (
            parse_html(export_to_string(driver.campaign, "html")).text.count("</title><i>*x*") == 2
        )
        assert "# \\</title\\>\\<i\\>\\*x\\*\n" in export_to_string(driver.campaign, "md")


@pytest.mark.slow
@given(st.text("\\`*_{}[]()<>#+-.!|~&=:;\"' 1a", min_size=1, max_size=12).filter(str.strip))
def test_punctuation_survives_markdown_round_trip(text):
    text = text.strip()
    lines = [
        TextLine(text, emphasis)
        for emphasis in (None, Emphasis.DETAIL, Emphasis.TURNING_POINT, None)
    ]
    blocks = [
        Heading(2, text, text),
        Paragraph(None, False, lines),
        Paragraph(None, False, [TextLine(f"{text}\n{text}", Emphasis.NOTE)]),
        Recap([[RecapParagraph(text), RecapParagraph(text, note=text)]]),
        Paragraph(
            None,
            False,
            [TextLine("x", Emphasis.TURNING_POINT), Table((text, "x"), [("x", text)])],
        ),
    ]
    markdown = "".join(
        render_markdown(DocumentMetadata("T", "T", is_gm=False), map(render_markdown_block, blocks))
    )
    body = markdown.split("---\n", 2)[2]
    page = parse_html(MARKDOWN.render(body))
    assert [line for line in page.text.splitlines() if line] == [
        "T",
        *[text] * 10,
        *("x", text, "x", "x", text),
    ]


@pytest.mark.parametrize(
    ("note", "expected_url"),
    [
        ("See https://x.example/port_peril?id=3&a=b_c.", "https://x.example/port_peril?id=3&a=b_c"),
        ("(at http://x.example/Gull_(ship)) *now*", "http://x.example/Gull_(ship)"),
        ("https://x.example/a%25b<i>`x`", "https://x.example/a%25b"),
    ],
)
def test_url_in_note_renders_as_exactly_one_link_to_itself(two_ship_campaign, note, expected_url):
    two_ship_campaign.campaign.play(actions.Note(text=note))
    [quote_line, *_] = (
        line
        for line in export_to_string(two_ship_campaign.campaign, "md").splitlines()
        if line.startswith("> ")
    )
    page = parse_html(MARKDOWN.render(quote_line))
    assert page.a["href"] == expected_url
    assert (get_tag_names(page), page.text.strip()) == (["blockquote", "p", "a"], note)
