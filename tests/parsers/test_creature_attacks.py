"""The attacks of a creature's stat block. All blocks here are synthetic."""

import pytest

from decklog.parsers.stat_blocks.pathfinder.people import parse_person_block


def parse_lines(lines):
    return parse_person_block(f"Eel\nAC 14; hp 9\n{lines}", weapon_words=("pike",))


@pytest.mark.parametrize(
    ("text", "expected_name", "expected_bonuses", "expected_damage"),
    [
        ("pike +5 (1d8+2/3)", "pike", (5,), "1d8+2/x3"),
        ("lash +5 (1d3 nonlethal+2)", "lash", (5,), "1d3+2 nonlethal"),
        ("Claw x2 (Wight) +6 x2 (1d4+2/20/x2)", "Claw (Wight)", (6, 6), "1d4+2/x2"),
        ("2 slam +6 (1d4)", "slam", (6, 6), "1d4"),
        ("two claws +6 (1d4)", "2 claws", (6,), "1d4"),
        ("axe +5 (1d8+1d6 Shock)", "axe", (5,), "1d8 plus 1d6 electricity"),
        ("axe +5 (1d8) +1d6 Shock", "axe", (5,), "1d8 plus 1d6 electricity"),
        ("axe +5 (1d8 plus 1d10 fire on a crit)", "axe", (5,), "1d8 plus 1d10 fire on a critical"),
        ("Club +3 Melee (d6+3 Crit 19-20 x2)", "Club", (3,), "d6+3/19-20/x2"),
        ("dirk +3 (1d4) (19-20/x2)", "dirk", (3,), "1d4/19-20/x2"),
        ("spark +3 touch (1 fire)", "spark", (3,), "0 plus 1 fire"),
        ("bane axe +9 (3d6) vs. elves", "bane axe vs. elves", (9,), "3d6"),
        ("axe +1, +5 (1d8+1d6+4)", "axe +1", (5,), "1d8+1d6+4"),
        ("+7 (1d8+3)", "melee", (7,), "1d8+3"),
    ],
)
def test_attack_is_parsed_completely(text, expected_name, expected_bonuses, expected_damage):
    block = parse_lines(f"Melee {text}")
    assert [(attack.name, attack.bonuses, attack.damage) for attack in block.attacks] == [
        (expected_name, expected_bonuses, expected_damage)
    ]
    assert block.unparsed == []


@pytest.mark.parametrize(
    ("text", "expected_name", "expected_unparsed"),
    [
        ("Cudgel (1d6)", "Cudgel", "(1d6)"),
        ("+1 musket (1d10)", "+1 musket", "(1d10)"),
        ("pike +5", "pike", "+5"),
        ("pike +5 (varies)", "pike", "+5 (varies)"),
        ("pike +5 (1d8 twice)", "pike", "+5 (1d8 twice)"),
        ("pike +5 (1d8) twice", "pike", "+5 (1d8) twice"),
        ("pike +5 (1d8/x3/x4)", "pike", "+5 (1d8/x3/x4)"),
        ("pike +5 (1d8/7)", "pike", "+5 (1d8/7)"),
        ("pike +5 (1d8 plus 1d6 frie)", "pike", "+5 (1d8 plus 1d6 frie)"),
        ("pike +5 (2d6 fire and cold)", "pike", "+5 (2d6 fire and cold)"),
        ("pike +5 (1d8/1d6)", "pike", "+5 (1d8/1d6)"),
        ("pike +5 x2/+0 (1d8)", "pike", "+5 x2/+0 (1d8)"),
    ],
)
def test_partly_understood_attack_is_called(text, expected_name, expected_unparsed):
    block = parse_lines(f"Melee {text} or bite +2 (1d4)")
    called, bite = block.attacks
    assert (called.name, called.damage, called.is_sure_hit) == (expected_name, None, False)
    assert (bite.bonuses, block.unparsed) == ((2,), [f"{expected_unparsed} or"])


@pytest.mark.parametrize("rider", ["2d6 vs. evil", "poison [DC 13]", "1d6 sneak attack"])
def test_qualified_effect_is_a_rider(rider):
    [attack] = parse_lines(f"Melee mace +5 (1d8+2 plus {rider})").attacks
    assert (attack.damage, attack.riders) == ("1d8+2", (rider,))


def test_detail_that_changes_no_roll_is_unparsed_and_keeps_the_figures():
    block = parse_lines("Ranged dart +6 (1d3 P, 20 ft. range increment)")
    assert (block.attacks[0].damage, block.unparsed) == ("1d3", ["P, 20 ft. range increment"])


def test_ghost_touch_weapon_is_not_a_touch_attack():
    assert not parse_lines("Melee +1 ghost touch scythe +9 (2d4)").attacks[0].is_touch


@pytest.mark.parametrize(
    ("lines", "expected_routine"),
    [
        ("Melee axe +5 (1d8)\nDirk +4 (1d4)\n+1 club +3 (1d6)", "axe or Dirk or +1 club"),
        ("Melee axe +5 (1d8) and\ndirk +4 (1d4),\nbite +3 (1d6)", "axe and dirk and bite"),
        ("Axe +5, 1d8\n+1 dirk +4, 1d4", "Axe or +1 dirk"),
        ("melee: axe +5 (1d8)\nranged: bow +4 (1d6)", "axe or bow"),
        ("Will +3 Melee axe +5 (1d8)", "axe"),
        ("Attack: Bite +6 melee (1d8)\nFull Attack: Same", "Bite"),
        (
            "Attack: Claw +4 melee (1d4)\nFull Attack: 2 claws +4 melee (1d4) and bite -1 melee "
            "(1d6); or sling +2 ranged (1d3)\nSpace/Reach: 5 ft./5 ft.",
            "2 claws and bite or sling",
        ),
        (
            "Atk +6 melee (1d6, claw); Full Atk +6 melee (1d6, 2 claws) and +1 melee (1d8, bite)",
            "2 claws and bite",
        ),
        ("Melee axe +5 (1d8)\nSome carry bows: Ranged longbow +6 (1d8/x3)", "axe"),
        ("Melee axe +5 (1d8)\nThe archer variant is lighter.\nRanged longbow +6 (1d8/x3)", "axe"),
        ("Melee axe +5 (1d8)\nSTATISTICS\nStr 9, Dex 9\nArcher\nRanged longbow +6 (1d8/x3)", "axe"),
        ("Melee axe +5 (1d8)\nThis one brings a bow.\nRanged longbow +6 (1d8/x3)", "axe"),
        ("Melee axe +5 (1d8)\nFor an archer, Ranged longbow +6 (1d8/x3) will do.", "axe"),
        ("Melee axe +5 (1d8), +7 when flanking (1d8), Power Attack +3 (1d8+4)", "axe"),
        ("Weapons: axe +5 (1d8)\nSpecial: sneak attack (2d6)", "axe"),
        ("Melee axe +5 (1d8)\nWhen RAGING: Melee: axe +7 (1d8+2)", "axe"),
        ("Melee axe +5 (1d8)\nParry: +2 AC\nClimb +4", "axe"),
    ],
)
def test_attacks_are_joined_only_by_a_conjunction_and_prose_is_ignored(lines, expected_routine):
    routine = "".join(
        f" {'and' if attack.joins_previous else 'or'} {attack.name}"
        for attack in parse_lines(lines).attacks
    )
    assert routine == f" or {expected_routine}"


@pytest.mark.parametrize(
    ("lines", "expected_names"),
    [("AttackPike +6 melee (1d8+3)", ["Pike"]), ("Melee GearPike +6 (1d8+3)", [])],
)
def test_label_joined_to_a_name_is_not_part_of_it(lines, expected_names):
    assert [attack.name for attack in parse_lines(lines).attacks] == expected_names
