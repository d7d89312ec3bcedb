"""The grammar of 5e creatures. All blocks here are invented."""

import pytest
from support.fifth_edition_blocks import REAVER_2014, REAVER_BLOCKS

from decklog import Refusal
from decklog.parsers.stat_blocks.fifth_edition.people import parse_person_block
from decklog.parsers.stat_blocks.splitter import split_stat_blocks

HEADER = "Eel\nSmall beast, unaligned\nArmor Class 12\nHit Points 9\n"
HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit:"
THROWN_HIT = "Melee or Ranged Attack Roll: +4, reach 5 ft. or range 20/60 ft. Hit:"
WEAPONS = (
    f"Bite. {HIT} 2 (1d4) piercing damage.\nClaws. {HIT} 3 (1d6) slashing damage.\n"
    f"Dirk. {THROWN_HIT} 2 (1d4) piercing damage.\n"
    "Light Crossbow. Ranged Attack Roll: +3, range 80/320 ft. Hit: 4 (1d8) Piercing damage.\n"
)


def parse_values(text):
    return {name: item.value for name, item in parse_person_block(text).attributes.items()}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{HIT} 1 piercing damage.", [("Fin", "0 plus 1 piercing")]),
        (f"{HIT} 2d6+2 fire damage.", [("Fin", "2d6+2 fire")]),
        (
            f"{HIT} 3 (1d6) piercing damage, or 4 (1d8) piercing damage if used with two hands, "
            "plus 2 (1d4) cold damage.",
            [
                ("Fin", "1d6 piercing plus 1d4 cold"),
                ("Fin (two-handed)", "1d8 piercing plus 1d4 cold"),
            ],
        ),
        (
            f"{THROWN_HIT} 7 (2d6) piercing damage in melee or 3 (1d6) piercing damage at range.",
            [("Fin", "2d6 piercing"), ("Fin (thrown)", "1d6 piercing")],
        ),
        ("Melee Weapon Attack +4 to hit, one target. 2 (1d4) fire damage.", [("Fin", "1d4 fire")]),
        (
            f"{HIT} 3 (1d6) fire damage or 4 (1d8) if wielded in two hands.",
            [("Fin", "1d6 fire"), ("Fin (two-handed)", "1d8 fire")],
        ),
        (f"{HIT} 5 (1d4 + PB) piercing damage.", [("Fin", None)]),
        (f"{HIT} 3 (1d6) acid or fire damage.", [("Fin", None)]),
        (f"{HIT} 3 (1d6) acid damage if the target is wet.", [("Fin", None)]),
        (f"{HIT} The target takes 3 (1d6) acid damage.", [("Fin", None)]),
        ("Melee Weapon Attack: +2 + PB to hit, reach 5 ft. Hit: 1 fire damage.", [("Fin", None)]),
    ],
)
def test_attack_has_its_modes_or_is_called(text, expected):
    attacks = parse_person_block(f"{HEADER}Actions\nFin. {text}").attacks
    assert [(attack.name, attack.damage) for attack in attacks] == expected


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (", plus 2 (1d4) fire damage if it charged.", "plus 2 (1d4) fire damage if it charged"),
        (", or 2 (1d4) cold damage if Bloodied.", "or 2 (1d4) cold damage if Bloodied"),
        (" and 2 (1d4) acid damage at dawn.", "2 (1d4) acid damage at dawn"),
        (". The target is knocked prone.\nEels live in wrecks.", "The target is knocked prone"),
        (".\nEels live in wrecks.", None),
    ],
)
def test_conditional_damage_and_effects_are_riders_and_lore_is_not(ending, expected):
    block = parse_person_block(f"{HEADER}Fin. {HIT} 3 (1d6) cold damage{ending}")
    [attack] = block.attacks
    assert (attack.damage, attack.riders) == ("1d6 cold", (f"“{expected}”",) if expected else ())
    assert ("Eels live in wrecks." in block.unparsed) == ("Eels" in ending)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("makes two Bite attacks. It can replace one with a Dirk attack", "2 Bite"),
        ("makes three attacks: one with its bite and two with its claws", "1 Bite & 2 Claws"),
        (
            "makes two attacks: one with her bite and one with her claws or dirk",
            "1 Bite & 1 Claws, 1 Dirk & 1 Bite (with Dirk)",
        ),
        (
            "makes two attacks, using Claws or Light Crossbow in any combination",
            "2 Claws, 2 Light Crossbow",
        ),
        ("makes two attacks, using Bite and Claws in any combination", "2 Bite, 2 Claws"),
        (
            "makes either two attacks—one with its bite and one with its claws—or throws two dirks",
            "1 Bite & 1 Claws, 2 Dirk (thrown)",
        ),
        ("makes two ranged attacks", "2 Dirk (thrown), 2 Light Crossbow"),
        (
            "makes three melee attacks: two with its claws and one with its dirk. "
            "Or it makes two ranged attacks with its dirks",
            "2 Claws & 1 Dirk, 2 Dirk (thrown)",
        ),
        ("makes two claw attacks or uses its crossbow twice", "2 Claws, 2 Light Crossbow"),
        ("makes two melee attacks, only one of which can be a bite attack", "2 Claws, 2 Dirk"),
        ("can use its Wail. It then makes two Bite attacks and uses Ink", "2 Bite"),
    ],
)
def test_multiattack_becomes_joined_and_repeated_attacks(text, expected):
    block = parse_person_block(f"{HEADER}Actions\nMultiattack. The eel {text}.\n{WEAPONS}")
    actual = "".join(
        f"{' & ' if attack.joins_previous else ', '}{attack.attack_count} {attack.name}"
        for attack in block.attacks
    )
    assert actual.startswith(f", {expected}, 1 ")
    assert not block.assumptions


@pytest.mark.parametrize(
    "text",
    [
        "makes as many claw attacks as there are foes",
        "makes three attacks: one with its bite and one with its claws",
        "makes two tusk attacks",
    ],
)
def test_unclear_multiattack_is_only_a_reminder(text):
    block = parse_person_block(f"{HEADER}Actions\nMultiattack. The eel {text}.\n{WEAPONS}")
    assert {(attack.attack_count, attack.joins_previous) for attack in block.attacks} == {
        (1, False)
    }
    assert block.assumptions == ["Multiattack is only a reminder"]
    assert block.attributes["trait"].value == (f"Multiattack: The eel {text}",)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "Damage Resistances cold, bludgeoning, and slashing from nonmagical attacks that "
            "aren’t silvered",
            {"resist": ("cold", "nonmagical nonsilvered bludgeoning/slashing")},
        ),
        (
            "Resistances nonmagical piercing and slashing, fire",
            {"resist": ("nonmagical piercing", "nonmagical slashing", "fire")},
        ),
        (
            "Damage Vulnerabilities thunder; piercing from coral weapons",
            {"vulnerable": ("thunder",), "defence": ("vulnerable piercing from coral weapons",)},
        ),
        (
            "Immunities Acid, Fire (while wet)",
            {"immune": ("acid",), "defence": ("immune Fire (while wet)",)},
        ),
        ("Damage Resistances\nSenses fire sight", {}),
        ("Regeneration. The eel regains 5 hit points.", {"defence": ("Regeneration 5",)}),
    ],
)
def test_defence_with_a_condition_is_never_unconditional(line, expected):
    values = parse_values(HEADER + line)
    names = ("resist", "immune", "vulnerable", "defence")
    assert {name: values[name] for name in names if name in values} == expected


@pytest.mark.parametrize(
    ("line", "name", "expected", "unparsed"),
    [
        ("Challenge 2 (500 XP)", "xp", 500, "Challenge 2"),
        ("CR 2 (XP 450, or 700 in lair; PB +2)", "xp", 450, "or 700 in lair"),
        ("Dex 14 (+3)", "init", 3, "14 (+3)"),
        ("CR 2 Brute (500 XP)", "xp", 500, "CR 2 Brute"),
        ("Str 10 (+0) Save +3 Dex 12 (+1) Save +1", "saves", "str +3, dex +1", "unaligned"),
        ("Source: Tides\nSTRDEXCONINTWISCHA\n1 2 3 4 5 6", "cha", -2, "Source: Tides"),
        ("Int 4 -3 3", "saves", "int -3", "unaligned"),
        ("Saving Throws Dex +2 plus PB", "saves", None, "Saving Throws Dex +2 plus PB"),
    ],
)
def test_printed_figure_wins_and_the_rest_is_listed(line, name, expected, unparsed):
    assert parse_values(HEADER + line).get(name) == expected
    assert unparsed in parse_person_block(HEADER + line).unparsed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER.replace("12", "11 + the level of the spell"), "'Armor Class 11 \\+ the"),
        (HEADER.replace("9", "5 + five times your level"), "'Hit Points 5 \\+ five"),
        ("Eel\nSmall beast, unaligned\nAC 12", "no hit points"),
        (HEADER.replace("Small beast, unaligned", "Huge vehicle"), "a ship's stat block"),
        ("Eel CR 1\nAC 12, flat-footed 10\nhp 9\nFort +2", "Pathfinder or D&D 3.5 stat block"),
    ],
)
def test_unclear_or_foreign_block_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        parse_person_block(text)


def test_entry_with_irregular_punctuation_is_not_part_of_the_previous_one():
    block = parse_person_block(
        f"{HEADER}Born at sea. It swims.\nFin.: {HIT} 1 fire damage\nDive. (2/Day). It dives.\n"
        f"Tail. {HIT} 1 cold damage. Then (see 4) {HIT} 2 acid damage."
    )
    assert block.attributes["trait"].value == ("Born at sea: It swims", "Dive (2/Day): It dives")
    assert [(attack.name, attack.riders) for attack in block.attacks] == [("Fin", ()), ("Tail", ())]
    assert block.assumptions == ["an attack that was not read is called as totals"]


def test_reminder_omits_damage_that_is_not_for_a_failed_save():
    text = (
        "Wave. It makes a DC 9 Strength saving throw. On a success, it takes 3 (1d6) cold damage."
    )
    assert parse_values(HEADER + text)["trait"] == ("Wave: DC 9 Str",)


def test_blocks_are_split_at_their_titles_and_not_at_a_limb():
    limb = "Tendril. A Large plant, unaligned, grows.\nIt has AC 10 and 5 hit points.\n"
    blocks = [HEADER + WEAPONS, REAVER_2014, REAVER_BLOCKS["2024 PDF"], HEADER + limb]
    assert split_stat_blocks("".join(blocks)) == blocks
