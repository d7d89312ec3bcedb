"""A name is taken only from a position and a shape that a rule knows. All blocks are synthetic."""

import pytest

from decklog.parsers.stat_blocks.pathfinder.people import parse_person_block

FIGURES = "AC 15; hp 20\n"


def parse_attacks(text):
    return parse_person_block(f"Eel\n{FIGURES}{text}", weapon_words=("axe", "pike", "tail")).attacks


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("Stride: 20' | Best Trick: pike +2 melee / 1d8+1 piercing", []),
        ("Ranged Attack Bonus: +2\nOther Remarks: None ---- Boat Oar \\ +2 \\ 1d6", []),
        ("Weapons:\n+2 to confirm a critical. Oar: Atk: +3 Dmg: 1d6 Wgt: 4", []),
        ("Healing Word +1 (1d8+1)", []),
        ("Melee oar +3 (1d6), raging +5 (1d6+2)", ["oar"]),
        ("Favourite: +4 (1d6+1)", []),
        ("Boarding Axe: +4 (1d6+1)", ["Boarding Axe"]),
        ("== Arms == *Boarding Axe (Main) +4 1d6+1 x3:", ["Boarding Axe"]),
        ("Sudden Lunge +4 then 1d6 more", []),
        ("Melee\nSingle Attack Oar +3 (1d6)\nFull Attack\nOar +3 (1d6)", ["Oar"]),
        ("Melee Flurry Style +1 oar +5 (1d6)", []),
        ("Melee\nOar Att +4, Dmg 1d6", ["Oar"]),
        ("Melee oar +3 (oar 1d6)", ["oar"]),
        ("Melee Flail, Dire +3 (1d8)", ["Flail, Dire"]),
        ("Melee Flail, Rusty +3 (1d8)", []),
        ("Melee [[Pike, naval (Item)|Naval Pike]] +3 (1d8)", ["Naval Pike"]),
    ],
)
def test_attack_name_has_no_label_markup_or_fragment(text, expected_names):
    assert [attack.name for attack in parse_attacks(text)] == expected_names


def test_damage_line_gives_the_dice_of_the_attack_of_the_same_name():
    attacks = parse_attacks(
        "Attacks: 2 fins +4 melee, bite +2 melee, tail +1 melee\nDamage: Bite 1d8+1, fin 1d3"
    )
    assert [(attack.name, attack.bonuses, attack.damage) for attack in attacks] == [
        ("2 fins", (4,), "1d3"),
        ("bite", (2,), "1d8+1"),
        ("tail", (), None),
    ]


@pytest.mark.parametrize(
    ("header", "expected_name", "expected_candidates"),
    [
        ("== Bilge Eel ==\n", "Bilge Eel", ["Bilge Eel"]),
        ("Bilge Eel\nHit Dice 3d8+6; ", "Bilge Eel", ["Bilge Eel"]),
        ("Tam\nCHARACTER NAME PLAYER\nSTR\n14 +2\n", "Tam", ["Tam"]),
        ("Tam, who sailed the nine seas and came home\nShip's Cook\n", None, ["Ship's Cook"]),
        ("Dwarf Ranger ", None, ["Dwarf Ranger"]),
        ("Level 2 Elf Bard\n", None, ["Level 2 Elf Bard"]),
        ("Eel\nSize Small; CR 2\n", None, ["Size Small"]),
        ("Eel by Tam\n", None, ["Eel"]),
        ("Eel: a fish; CR 1\n", None, ["Eel"]),
        ("About Tam#1234-5\n", None, ["Tam"]),
        ("Read this first.\nEel\n", None, ["Eel"]),
        ('Name: Tam "Eel"\n', 'Tam "Eel"', ['Tam "Eel"']),
        ("Posted by Tam\n", None, []),
        ("Male dwarf CR 2\n", None, []),
        ("Name: {{PAGENAME}}\n", None, []),
    ],
)
def test_doubtful_creature_name_is_only_a_candidate(header, expected_name, expected_candidates):
    block = parse_person_block(header + FIGURES)
    name = block.attributes["name"].value if "name" in block.attributes else None
    assert (name, block.name_candidates) == (expected_name, expected_candidates)
