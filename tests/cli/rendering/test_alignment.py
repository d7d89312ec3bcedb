"""Columns stay aligned when a name's terminal width differs from its length."""

import pytest

from decklog.cli.rendering.tables import render_table

# Each name is paired with an ASCII name that occupies the same number of terminal columns.
pytestmark = pytest.mark.parametrize(
    ("name", "ascii_name"),
    [
        pytest.param("黒い鴎", "Xxxxxx", id="cjk"),
        pytest.param("Zo🦜", "Xxxx", id="emoji"),
        pytest.param("Zo🏴\u200d☠\ufe0f", "Xxxx", id="zwj-sequence"),
        pytest.param("Zx\u0301q\u0308", "Xxx", id="combining-accents"),
    ],
)


@pytest.mark.parametrize("other_cell", ["a", "a much longer cell"])
def test_table_columns_use_terminal_width(name, ascii_name, other_cell):
    def render_text(cell):
        return "\n".join(render_table([cell, "n"], [[cell, cell], [other_cell, other_cell]]))

    assert render_text(name).replace(name, ascii_name) == render_text(ascii_name)


@pytest.mark.slow
@pytest.mark.parametrize("other_name", ["Bo", "Bartholomew"])
def test_person_list_uses_terminal_width(two_ship_campaign, name, ascii_name, other_name):
    two_ship_campaign.run_commands(f"person add gull {other_name}", f"person add gull {ascii_name}")
    expected = two_ship_campaign.get_output("person list")
    two_ship_campaign.run_commands("undo", f"person add gull {name}")
    assert two_ship_campaign.get_output("person list").replace(name, ascii_name) == expected


def test_paste_report_uses_terminal_width(two_ship_campaign, tmp_path, name, ascii_name):
    def get_source_column(person_name):
        path = tmp_path / "block.txt"
        path.write_text(f"Name: {person_name}\nAC 14; hp 9", encoding="utf-8")
        lines = two_ship_campaign.get_output(
            f"person paste {path} --ship gull --preview"
        ).splitlines()
        return [line.partition("→")[0] for line in lines if "→" in line]

    name = name.replace("\u200d☠\ufe0f", "")  # pasted text loses its zero-width characters
    sources = [source.replace(name, ascii_name) for source in get_source_column(name)]
    assert sources == get_source_column(ascii_name)
