"""A creature's figures and defences in layouts other than Paizo's. All blocks are synthetic."""

import pytest
from support.creature_blocks import (
    HERO_LAB_BLOCK,
    LATE_THIRD_EDITION_BLOCK,
    PCGEN_BLOCK,
    THIRD_EDITION_BLOCK,
)

from decklog import Refusal
from decklog.parsers.stat_blocks.pathfinder.people import parse_person_block
from decklog.projections.state import State
from decklog.rules.rulebook.overrides import get_rulebook


def parse_values(text):
    block = parse_person_block(text, xp_awards=get_rulebook(State()).xp.get_awards())
    attacks = [(attack.name, attack.bonuses, attack.damage) for attack in block.attacks]
    return {name: item.value for name, item in block.attributes.items()} | {"attacks": attacks}


@pytest.mark.parametrize(
    ("text", "expected_values"),
    [
        (
            THIRD_EDITION_BLOCK,
            {"name": "Tide Wraith", "type": ("elemental (water)",), "hp": 39, "ac": 17, "xp": 1600}
            | {"dr": ("5/magic",), "immune": ("acid", "poison"), "vulnerable": ("sonic",)}
            | {"resist": ("cold 10", "fire 5"), "attacks": [("2 slams", (7,), "1d8+4")]},
        ),
        (
            LATE_THIRD_EDITION_BLOCK,
            {"name": "Kelp Knight", "level": 3, "xp": 800, "dr": ("2/-",), "con": 14}
            | {"attacks": [("mwk trident", (6,), "1d8+2")]},
        ),
        (
            HERO_LAB_BLOCK,
            {"name": "Oda Venn", "level": 4, "con": 14}
            | {"attacks": [("mwk rapier", (6,), "1d6+2/18-20"), ("dagger", (5,), "1d4+2/19-20")]},
        ),
        (
            PCGEN_BLOCK,
            {"name": "Bram Tull", "level": 2, "hp": 21, "ac": 17, "touch": 11, "flat_footed": 16}
            | {"attacks": [("Unarmed attack", (5,), "1d3+3/x2"), ("Longbow", (3,), "1d8/x3")]},
        ),
    ],
    ids=["3.5", "late 3.5", "Hero Lab", "PCGen"],
)
def test_layout_is_parsed(text, expected_values):
    values = parse_values(text)
    assert {name: values.get(name) for name in expected_values} == expected_values


@pytest.mark.parametrize(
    ("line", "expected_name"),
    [
        ("Bard [Sea Singer] 4 | 31/31 HP | AC 16 T 12 FF 14", None),
        ("Sea Reaver 4 | HP 31/31 | AC 16 (touch 12, flat-footed 14)", None),
        ("Finn | HP 31 | AC/T/FF 16/12/14", None),
        ("Finn\nHP 31 | AC/FF/TH: 16/14/12", "Finn"),
        ("Finn\nhp 31; AC 16, 14 flat-footed, 12 touch", "Finn"),
        ("Finn\nhp 31; AC 10 + 4 armor + 2 Dex = 16; touch 12; FF 14", "Finn"),
    ],
)
def test_status_line_is_parsed_and_a_class_is_not_a_name(line, expected_name):
    values = parse_values(line)
    names = ("name", "hp", "ac", "touch", "flat_footed")
    assert [values.get(name) for name in names] == [expected_name, 31, 16, 12, 14]


@pytest.mark.parametrize(
    ("lines", "expected_defences"),
    [
        ("immune: poison\nresist: fire 10", {"immune": ("poison",), "resist": ("fire 10",)}),
        (
            "immune: cold\nvulnerable: acid, fire",
            {"immune": ("cold",), "vulnerable": ("acid", "fire")},
        ),
        ("Immune electric", {"immune": ("electricity",)}),
        ("Immune undead traits, critical hits", {"immune": ("undead traits", "critical hits")}),
        ("Immune slashing and piercing damage", {"immune": ("slashing", "piercing")}),
        ("SR 0", {}),
        ("Targe [hardness 5; hp 7; 5 lb.]", {}),
        ("Defensive Abilities incorporeal", {"defence": ("incorporeal",)}),
        ("Defensive Abilities incorporeal step, +2 vs. incorporeal", {}),
        ("Immune acid\nenergy drain, fire", {"immune": ("acid", "fire")}),
        ("Immune fire spells", {}),
        ("Damage Reduction (2/-)", {"dr": ("2/-",)}),
        ("DR 10/adamantine (90 points)", {"dr": ("10/adamantine",)}),
        ("DR 10/magic (vs. ranged weapons)", {"defence": ("DR 10/magic (vs. ranged weapons)",)}),
        ("DR 2/- while raging", {"defence": ("DR 2/- while raging",)}),
        (
            "Resist cold 5, fire 10 (in water)",
            {"resist": ("cold 5",), "defence": ("Resist fire 10 (in water)",)},
        ),
        ("regeneration 5 (fire); SR 15", {"defence": ("regeneration 5 (fire)", "SR 15")}),
    ],
)
def test_only_unconditional_defences_are_applied(lines, expected_defences):
    values = parse_values(f"Eel\nAC 14; hp 9\n{lines}")
    assert values == {"name": "Eel", "ac": 14, "hp": 9, "attacks": [], **expected_defences}


@pytest.mark.parametrize(
    ("header", "expected_xp"),
    [
        ("Eel CR 1/3", 135),
        ("Eel CR 1", 400),
        ("Eel CR 20", 307_200),
        ("Eel CR 2\nXP 750", 750),
        ("Eel\nXP 1,200", 1200),
        ("Eel\nXP 2,315", None),
        ("Eel\nXP 400/2000", None),
    ],
)
def test_xp_is_the_award_and_not_a_characters_total(header, expected_xp):
    assert parse_values(f"{header}\nAC 14; hp 9").get("xp") == expected_xp


@pytest.mark.parametrize(
    ("classes", "expected_level"),
    [("evoker 5/sea lord 2", 7), ("Rogue/2 Fighter/1", 3), ("sea lord 2/evoker 5", None)],
)
def test_level_is_the_sum_of_all_classes_or_absent(classes, expected_level):
    assert parse_values(f"Eel\nHuman {classes}\nAC 14; hp 9").get("level") == expected_level


@pytest.mark.parametrize(
    "line",
    [
        "Oar. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) damage.",
        "Senses passive Perception 10",
    ],
)
def test_fifth_edition_block_is_refused(line):
    with pytest.raises(Refusal, match="D&D 5e stat block"):
        parse_person_block(f"Rower\nArmor Class 12\nHit Points 11 (2d8 + 2)\n{line}")


@pytest.mark.parametrize(
    ("text", "expected_values"),
    [
        ("AC 15\nHD: 4d8 +8 (26hp)", {"hp": 26}),
        ("AC 15\nHit Dice: 4d8+8 (26)", {"hp": 26}),
        ("hp 9; AC 17/12/15", {"touch": 12, "flat_footed": 15}),
        ("hp 9; AC 15\n+3 Fort +2 Ref +1 Will", {"fort": None, "ref": None}),
        ("hp 9; AC 15\nFort 2 (base) + 3 (Con)", {"fort": None}),
        ("hp 9; AC 15\nFeats Improved Initiative +4", {"init": None}),
        ("hp 9; AC 15 = 10 + 5; Con 14 +2", {"ac": 15, "con": 14}),
        ("hp 9; AC 15\nType: Undead\nSubtype: Aquatic", {"type": ("undead (aquatic)",)}),
        ("hp 9, AC15 (T12 FF13), (Fort +1, Ref +2, Wil +3)", {"touch": 12, "will": 3}),
        ("Male elf bard 2\nAC 15; hp 9\nTarge: hardness 5", {"hp": 9}),
    ],
)
def test_short_form_is_parsed(text, expected_values):
    values = parse_values(f"Eel\n{text}")
    assert {name: values.get(name) for name in expected_values} == expected_values


@pytest.mark.parametrize("text", ["AC 17/19/21", "AC/Init 15/+2", "AC 10 base + 4 armor"])
def test_unclear_armor_class_must_be_supplied(text):
    block = f"Eel\nhp 9; Fort +1; {text}"
    with pytest.raises(Refusal, match="is not clear"):
        parse_person_block(block)
    assert parse_person_block(block, supplied_fields=("ac",)).unparsed == [text]


def test_rating_and_class_that_were_read_are_not_unparsed():
    text = "Eel CR 2\nXP 600\nElf bard 3\nAC 14; hp 9"
    assert parse_person_block(text, xp_awards={"2": 600}).unparsed == ["Elf"]


def test_spoiler_title_is_listed_as_unparsed():
    block = parse_person_block("Eel\nAC 14; hp 9\n[spoiler=Raging 17]\n[/spoiler]")
    assert block.unparsed == ["Raging 17"]
