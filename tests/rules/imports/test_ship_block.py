"""`ship paste`: parsing of ship stat blocks."""

import io
import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from decklog import Refusal, actions
from decklog.parsers.stat_blocks.pathfinder.ships import parse_ship_block
from decklog.parsers.stat_blocks.scanner import MAX_STAT_BLOCK_LENGTH
from decklog.projections.state import State
from decklog.rules.imports.preview import preview_paste
from decklog.rules.simulator import Simulator

SHIP_BLOCK = """\
Grey Petrel
Colossal ship
Squares 4 (20 ft. by 80 ft.) Cost 12,500 gp
AC 3; Hardness 7
hp 1,350 (sails 280)
Maximum Speed 100 ft. (wind); Acceleration 30 ft.
CMB +8; CMD 18
Ramming Damage 6d8
Control Device tiller
Crew 24
Weapons: 4 Light Ballista, 1 light Catapult
"""
SHIP_FIGURES = {"name": "Grey Petrel", "ac": 3, "hardness": 7, "structure": 1350, "sails": 280}
SHIP_FIGURES |= {"feet": 100, "ram": "6d8", "min_crew": 24}


def parse_block(text):
    return parse_ship_block(text, ["longship", "galley"], ["light ballista", "cannon"])


def parse_figures(text):
    return {name: figure.value for name, figure in parse_block(text).attributes.items()}


def parse_engines(text):
    return [(engine.engine_count, engine.kind.lower()) for engine in parse_block(text).engines]


def test_paste_adds_ship_and_reports_read_assumed_and_unread_text(empty_campaign, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SHIP_BLOCK.encode())))
    reply = empty_campaign.run_commands("ship paste --party")
    ship = empty_campaign.get_ship("Grey Petrel")
    assert (ship["speed"], ship["min_crew"], ship["crew"], ship["party"]) == (7, 24, 30, True)
    parts = {name: (part["max"], part["hardness"]) for name, part in ship["parts"].items()}
    assert parts == {"structure": (1350, 7), "sails": (280, 0), "tiller": (25, 5)}
    assert [engine["type"] for engine in ship["engines"].values()] == [
        *["light-ballista"] * 4,
        "light-catapult",
    ]
    assert {"from": "Maximum Speed 100 ft. (wind)", "as": "speed rating 7"} in reply["read"]
    assert reply["assumed"][0] == "tiller 25 hp, as for a sailing-ship"
    assert reply["unread"] == [
        "Colossal ship",
        "Squares 4 (20 ft. by 80 ft.) Cost 12,500 gp",
        *("Acceleration 30 ft.", "CMB +8", "CMD 18", "Control Device tiller"),
    ]


def test_preview_records_no_entry_and_import_accepts_a_stat_block(empty_campaign, tmp_path):
    stat_block_path = tmp_path / "petrel.txt"
    stat_block_path.write_text(SHIP_BLOCK + "\x1b[31m", "utf-8")
    output = empty_campaign.get_output(f"ship paste {stat_block_path} --preview")
    assert "structure 1350 hp" in output and "\\x1b[31m" in output
    assert empty_campaign.campaign.head == 1
    empty_campaign.run_commands(f"ship import {stat_block_path}")
    assert "is taken" in empty_campaign.assert_refused(f"ship paste {stat_block_path} --preview")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SHIP_BLOCK.replace("\n", "\r\n\r\n"),
        SHIP_BLOCK.replace("\n", "; "),
        SHIP_BLOCK.replace("\n", " ").replace(";", ""),
        SHIP_BLOCK.replace(" ", "\u00a0"),
        SHIP_BLOCK.replace("Colossal ship\n", ""),
        SHIP_BLOCK[:12] + SHIP_BLOCK[12:].upper(),
        SHIP_BLOCK.replace("hp 1,350 (sails", "HP: 1350 (Sails").replace("Maximum", "Max"),
        SHIP_BLOCK.replace("Ramming Damage", "Attack ram").replace("24", "24 (4+20 Medium rowers)"),
        SHIP_BLOCK.replace("100 ft. (wind)", "30 ft. (muscle), 70 ft. (wind), or 100 ft. (both)"),
        SHIP_BLOCK.replace("(sails 280)", "(674, sails 280)"),
        SHIP_BLOCK.replace("1 light Catapult", "a light catapult (AC 4, hp 50, crew 2)"),
        SHIP_BLOCK.replace(": 4 Light Ballista,", "\n- light ballistae ×4\n-"),
        "## " + re.sub(r"(AC|Hardness|hp|Crew|Weapons:)", r"**\1**", SHIP_BLOCK),
        f"We met her at dawn, her crew 35 strong.\n\n{SHIP_BLOCK}\nShe sank 2 heavy ballistae.",
        f"We met her at dawn. {SHIP_BLOCK}".replace("\n", " "),
        SHIP_BLOCK.replace("Weapons:", "Weapons: siege engines:"),
        f"Her weapons are 4 light ballistae and more.\n{SHIP_BLOCK}Armament: 4 light ballistae",
    ],
    ids=range(17),
)
def test_formatting_variants_produce_the_same_figures(text):
    assert parse_figures(text) == SHIP_FIGURES
    assert parse_engines(text) == [(4, "light ballista"), (1, "light catapult")]


@pytest.mark.parametrize(
    ("line", "expected_figures"),
    [
        ("hp 1,200 (oars 600, sails 320)", {"structure": 1200, "oars": 600, "sails": 320}),
        ("hp 1,560 (oars 1,400; sails 320)", {"structure": 1560, "oars": 1400, "sails": 320}),
        ("hp 900 (449)", {"structure": 900}),
        ("hp 900; sails hp 90; AC −1", {"structure": 900, "sails": 90, "ac": -1}),
        ("hp 900; Speed 48 miles a day; Base Speed 30 ft.", {"structure": 900}),
        ("hp 900; Propulsion 20 oars, sails 90 squares", {"structure": 900}),
    ],
)
def test_hit_point_notation_variants_are_parsed(line, expected_figures):
    assert parse_figures(line) == expected_figures


@pytest.mark.parametrize(
    "weapons",
    [
        "Up to 20 light ballistae, 2 light catapults",
        "light ballistae",
        "2 ballistae",
        "light ballista 4",
        "2 light ballistae or 1 heavy ballista",
        "2 standard ballistae",
        "2 masterwork light ballista",
        "a broken cannon",
        "2 swivel cannon",
    ],
)
def test_ambiguous_engines_are_reported_as_unread(empty_campaign, weapons):
    result = empty_campaign.campaign.paste_ship(f"Skua\nhp 900\nWeapons {weapons}")
    assert not empty_campaign.get_ship("Skua")["engines"]
    assert result.unread[-1].endswith(weapons)


def paste_ship(driver, text):
    """Paste `text`, in which " / " is a line break, and return the status of the new ship."""
    return driver.get_ship(driver.campaign.paste_ship(text.replace(" / ", "\n")).name)


def get_part_hit_points(ship):
    return {
        name: (part["hp"], part["max"]) for name, part in ship["parts"].items() if name != "tiller"
    }


@pytest.mark.parametrize(
    ("text", "expected_parts"),
    [
        (
            "Tern / AC 2 / Current HP: 700 / Total HP: 900 (sails AC:6 HP:200)",
            {"structure": (700, 900), "sails": (200, 200)},
        ),
        (
            "The Ship: Tern / HP hull: 800/900; sails 100/200 / max speed: 60",
            {"structure": (800, 900), "sails": (100, 200)},
        ),
        (
            "Tern / hp 900 (449) / Propulsion current (air; one mast, hp 150)",
            {"structure": (900, 900), "sails": (150, 150)},
        ),
        (
            "Tern / * hp 900 (10d10) / * (oars 100, sails 200)",
            {"structure": (900, 900), "sails": (200, 200), "oars": (100, 100)},
        ),
        ("Tern / hp 1, 620 (sails 90)", {"structure": (1620, 1620), "sails": (90, 90)}),
    ],
)
def test_current_and_maximum_hp_of_parts_are_parsed(empty_campaign, text, expected_parts):
    paste_ship(empty_campaign, text)
    assert get_part_hit_points(empty_campaign.get_ship("Tern")) == expected_parts


@pytest.mark.parametrize(
    ("line", "expected_figures"),
    [
        ("max speed: 60\nminimum crew is 12", {"feet": 60, "min_crew": 12}),
        ("ram damage is 6d8", {"ram": "6d8"}),
        ("Speed 60\nft.", {"feet": 60}),
        ("AC/Hardness: 4/7", {"ac": 4, "hardness": 7}),
        ("Ram Dmg: 4d8", {"ram": "4d8"}),
        ("Weapons: light ballista x2 (5d8); ram (12d8)", {"ram": "12d8"}),
        ("Weapons 2 light ballistae 3d8, 120 ft range; crew 1\nCrew 30", {"min_crew": 30}),
        ("Weapons 2 light ballistae 3d8, 120 ft range; crew 1", {}),
        ("31 rogues (see below) (minimum 12)", {"crew": 31, "min_crew": 12}),
    ],
)
def test_label_synonyms_are_parsed(line, expected_figures):
    assert parse_figures(f"hp 900\n{line}") == {"structure": 900} | expected_figures


@pytest.mark.parametrize(
    ("weapons", "expected_engines"),
    [
        (
            "Weapons: light ballista x2 (5d8); ram (12d8)",
            [("light-ballista", "5d8/19-20/x2", 0)] * 2,
        ),
        ("port: 3 cannon dam 6d6 x4", [("cannon", "6d6/x4", 0)] * 3),
        (
            "Weapons / bow: 1 large ballista dam 4d8 18-20/x3 / stern: 1 large ballista",
            [("light-ballista", "4d8/18-20/x3", 0), ("light-ballista", "3d8/19-20/x2", 0)],
        ),
        ("Ranged 2 light catapults +7 (4d6)", [("light-catapult", "4d6/x2", 7)] * 2),
        ("Arms a swivel gun (2d6)", [("swivel-gun", "2d6/x2", 0)]),
    ],
)
def test_engine_statistics_in_block_override_type_defaults(
    empty_campaign, weapons, expected_engines
):
    ship_engines = paste_ship(empty_campaign, f"Tern / hp 900 / {weapons}")["engines"].values()
    assert [
        (engine["type"], engine["damage"], engine["attack"]) for engine in ship_engines
    ] == expected_engines


@pytest.mark.parametrize(
    "description",
    [
        "She was built in Quent, and has outrun two navies.",
        "A fast little smuggler",
        "Source: Some Book",
        "Colossal flying ship",
        "Galley",
        "Description:\n(to be written)",
    ],
)
def test_description_between_title_and_figures_is_not_parsed_as_name(description):
    assert parse_figures(f"Grey Tern\n{description}\nAC 2; hp 900")["name"] == "Grey Tern"


def test_multiple_candidate_titles_are_refused(empty_campaign):
    with pytest.raises(Refusal, match="could be Our Campaign or Grey Tern"):
        empty_campaign.campaign.paste_ship("Our Campaign\nGrey Tern\nAC 2; hp 900")


def test_pasted_ship_with_engines_is_one_amendable_entry(empty_campaign, tmp_path):
    stat_block_path = tmp_path / "petrel.txt"
    stat_block_path.write_text(SHIP_BLOCK, "utf-8")
    empty_campaign.run_commands(f"ship paste {stat_block_path}", "damage petrel 50")
    stat_block_path.write_text(SHIP_BLOCK.replace("1,350", "1,000"), "utf-8")
    empty_campaign.run_commands(f"amend 2 ship paste {stat_block_path}")
    assert get_part_hit_points(empty_campaign.get_ship("Grey Petrel"))["structure"] == (950, 1000)
    assert empty_campaign.run_commands("undo 3", "status")["ships"] == {}


def test_omitted_figures_default_to_ship_type_and_are_reported(empty_campaign):
    result = empty_campaign.campaign.paste_ship("Skua\nColossal Longship\nhp 700 (349)")
    assert empty_campaign.get_ship("Skua")["parts"]["oars"]["max"] == 400
    assert re.search(
        "sails 120 hp, oars 400 hp.* minimum crew 50, as for a longship", result.assumed[0]
    )
    assert result.unread == ["(349)"]


def test_block_that_lists_only_oars_has_no_sails(empty_campaign):
    empty_campaign.campaign.paste_ship("hp 700 (oars 200)", name="Skua")
    assert list(empty_campaign.get_ship("Skua")["parts"]) == ["structure", "oars", "tiller"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "expected_pattern"),
    [
        ("", "does not read as"),
        ("A fine ship, with a crew of 20.", "does not read as"),
        ("Here are her figures:\nAC 2; hp 900", "Her name is not clear"),
        (f"{SHIP_BLOCK}hp 900", "both 'hp 1,350' and 'hp 900'"),
        (SHIP_BLOCK.replace("1,350", "1.350"), "'hp 1.350' is not clear"),
        (SHIP_BLOCK.replace("1,350", "1 350"), "number in .* is not clear"),
        (SHIP_BLOCK.replace("1,350", "13,50"), "number in .* is not clear"),
        (SHIP_BLOCK.replace("Crew 24", "Crew 20-40"), "number in .* is not clear"),
        (SHIP_BLOCK.replace("1,350", "1350000000000"), "at most 1,000,000"),
        (SHIP_BLOCK.replace("Crew 24", "Crew 99999"), "at most 10,000"),
        (SHIP_BLOCK + "x" * MAX_STAT_BLOCK_LENGTH, "at most 20,000"),
    ],
    ids=range(11),
)
def test_ambiguous_or_invalid_block_is_refused(empty_campaign, text, expected_pattern):
    with pytest.raises(Refusal, match=expected_pattern):
        empty_campaign.campaign.paste_ship(text)
    assert empty_campaign.campaign.head == 1


MUTATION_TOKENS = st.sampled_from(
    [
        *re.findall(r"\w+", SHIP_BLOCK),
        *("(", ")", ",", ";", "\n", ".", "-", "0", "9" * 12, "x3", "0d0", "oars", "name:", "İ"),
        *("ſails", "ſix", "two", "warship", "or", "*"),
    ]
)


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.integers(0, 45), st.integers(0, 2), MUTATION_TOKENS | st.text(max_size=3))
    )
)
@example([])  # must be parsed, so that the test fails if every input is refused
def test_mutated_block_is_refused_or_parsed_without_dropping_numbers(edits):
    words = SHIP_BLOCK.split(" ")
    for index, length, word in edits:
        words[index : index + length] = [word]
    with suppress(Refusal if edits else ()):
        preview = preview_paste(State(), actions.ShipPaste(text=" ".join(words)))
        # Every number in the input must be reported as read or unread.
        reported_text = " ".join([*(source for source, _ in preview.read), *preview.unread])
        if any(unicodedata.category(character) == "No" for character in "".join(words)):
            return  # Footnote markers and fractions are tested separately.
        text = unicodedata.normalize("NFKC", " ".join(words))
        assert set(re.findall("[0-9]+", text)) <= set(re.findall("[0-9]+", reported_text))


def test_adventure_ac_is_split_into_base_ac_and_pilot_seamanship():
    action = actions.ShipPaste(text="Tern\nAC 10, touch 2; Hardness 5\nhp 900")
    [ship] = Simulator(State()).run(action).state.ships.values()
    assert (ship.sheet.parts["structure"].ac, ship.sheet.seamanship) == (2, 8)


@pytest.mark.parametrize(
    ("line", "expected_figures"),
    [
        ("hp 900\nPropulsion wind or current\nCrew 8", {"min_crew": 8}),
        ("Hull 30 hp (hardness 8)", {"hardness": 8}),
        ("hp 900\nSpeed oars 30 ft", {"feet": 30}),
        ("River raider (longship) (see page 4)\nhp 900", {"type": "longship"}),
    ],
)
def test_figures_next_to_misleading_words_are_parsed(line, expected_figures):
    assert expected_figures.items() <= parse_figures(f"Name: Tern\nAC 2\n{line}").items()


@pytest.mark.parametrize("marker", ["²", "¹²", "¹,²", "⁽²⁾", "②", "&sup2;", "<sup>2</sup>"])
@pytest.mark.parametrize("marked_text", ["AC 3", "Hardness", "hp 1,350", "sails 280", "6d8"])
def test_footnote_marker_is_not_parsed_as_a_digit(marked_text, marker):
    assert parse_figures(SHIP_BLOCK.replace(marked_text, marked_text + marker)) == SHIP_FIGURES


def test_footnote_text_does_not_contradict_the_stat_block():
    assert parse_figures(f"{SHIP_BLOCK}²Crew 12 in harbour\n") == SHIP_FIGURES


@pytest.mark.parametrize("fraction", ["½", "¹⁄₂", " <sup>1</sup>/<sub>2</sub>"])
def test_fraction_is_not_appended_to_the_preceding_number(fraction):
    assert parse_figures(SHIP_BLOCK.replace("100 ft.", f"100{fraction} ft.")) == SHIP_FIGURES


@pytest.mark.parametrize(
    "figures", ["Overall AC -1; Section hp 40; Section AC 4", "Hull Sections: 12\nhp 40\nAC 4"]
)
def test_ship_with_hull_sections_is_refused(figures):
    with pytest.raises(Refusal, match="each hull section"):
        parse_ship_block(f"Tern\n{figures}", (), ())


def test_ship_figure_with_a_further_term_is_not_read():
    block = parse_ship_block("Tern\nAC 2+4; Hardness 5; hp 900", (), ())
    assert block.unparsed == ["AC 2+4"]
