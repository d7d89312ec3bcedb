"""Parsing of dice notation, weapon notation and typed roll results."""

import re
import sys
from importlib import import_module
from random import Random

import icepool
import pytest

from decklog.dice import (
    RollResult,
    parse_damage,
    parse_dice,
    parse_roll,
    parse_roll_result,
    roll_faces,
)
from decklog.dice.damage_notation import MAX_CRITICAL_MULTIPLIER
from decklog.dice.distribution import compute_distribution
from decklog.dice.notation import (
    MAX_CANONICAL_LENGTH,
    MAX_DICE,
    MAX_NESTING,
    MAX_NOTATION_LENGTH,
    MAX_NUMBER,
    MAX_SIDES,
)
from decklog.errors.exceptions import DiceError


def compute_total(text, faces):
    dice, _ = parse_roll(text)
    return parse_roll_result(faces, dice).value + dice.bonus


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("1d20−2", "10", 8),
        ("1d20–2", "10", 8),
        ("1d20+-2", "10", 8),
        ("1D20+4 perception", "10", 14),
        ("d20 + 4", "10", 14),
        ("d%", "100", 100),
        ("2d6[fire]+1", "3,5", 9),
        ("4d6k3", "1,6,3,4", 13),
        ("2d20kh", "7,15", 15),
        ("2d20kl1", "7,15", 7),
        ("4d6dl1", "1,6,3,4", 13),
        ("4d6d1", "1,6,3,4", 13),
        ("4d6dh1", "1,6,3,4", 8),
        ("2*(1d4+1)-1d6", "3,5", 3),
    ],
)
def test_notation_evaluates_to_expected_total(text, faces, expected):
    assert compute_total(text, faces) == expected


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("1D20+4 perception", "perception"),
        ("1d20 Disable Device", "Disable Device"),
        ("1d20+2 # dodge", "dodge"),
        ("1d20 vs DC 15", "vs DC 15"),
        ("2d6 knives — thrown", "knives — thrown"),
    ],
)
def test_trailing_text_is_parsed_as_label(text, label):
    assert parse_roll(text)[1] == label


@pytest.mark.parametrize(
    "text",
    [
        *("1d4+", "1dd", "2d6r1", "3d8x2", "3d8×2", "1d6!", "1d20/2", "", "d", "(1d6", "1d6)"),
        *("2d6 r1", "3d8 x2", "1d20 4", "1d20 1d4", "1d20 bless +1d4", "2d20 kh", "1d6 fire +2"),
        *("0d6", "1d0", "2d6k3", "2d6dl2", "1d6*1d6", "1d6*0", "1d6+1.5", "١d٦"),
    ],
)
def test_invalid_notation_raises_instead_of_becoming_a_label(text):
    with pytest.raises(DiceError) as refusal:
        parse_roll(text)
    assert refusal.value.hint


@pytest.mark.parametrize(
    ("text", "dice", "threat", "multiplier"),
    [
        ("3d8:19-20/X2", "3d8", 19, 2),
        ("4d6 /x2", "4d6", 20, 2),
        ("3d8/19-20", "3d8", 19, 2),
        ("1d6+2 18–20/×2", "1d6+2", 18, 2),
        ("6d6 x4", "6d6", 20, 4),
        ("1d8 19-20x3", "1d8", 19, 3),
        ("1d8/20/x3", "1d8", 20, 3),
        ("1d20", "1d20", 20, 2),
        ("2d6 + 20", "2d6+20", 20, 2),
    ],
)
def test_weapon_notation_parses_dice_threat_and_multiplier(text, dice, threat, multiplier):
    weapon = parse_damage(text)
    assert (str(weapon.dice), weapon.threat, weapon.multiplier) == (dice, threat, multiplier)


@pytest.mark.parametrize("text", ["3d8x2", "1d8/19", "1d8/21-20", "1d8/x1", "1d8 plus", "/x2"])
def test_invalid_weapon_notation_raises_dice_error(text):
    with pytest.raises(DiceError, match="Write a weapon like"):
        parse_damage(text)


@pytest.mark.parametrize(
    ("raw_result", "dice", "expected"),
    [
        ("14", "1d20", RollResult(14, (14,))),
        ("12", "3d6", RollResult(12)),
        ("4,6,2", "3d6", RollResult(12, (4, 6, 2))),
        (" 4, 6 ,2", "3d6k2", RollResult(10, (4, 6, 2), dropped=(2,))),
        ("T23", "1d20", RollResult(23, is_called=True)),
        ("t−1", "1d20", RollResult(-1, is_called=True)),
    ],
)
def test_typed_roll_parses_to_expected_result(raw_result, dice, expected):
    assert parse_roll_result(raw_result, parse_dice(dice)) == expected


@pytest.mark.parametrize(
    ("raw_result", "dice"),
    [
        *(("21", "1d20"), ("0", "1d20"), ("-3", "1d20"), ("t", "1d20"), ("1.5", "1d20")),
        *(("2", "3d6"), ("19", "3d6"), ("4,7,2", "3d6"), ("4,6", "3d6"), ("19", "4d6k3")),
        *(("3", "1d6-1d4"), ("3", "5")),
    ],
)
def test_impossible_roll_result_raises_dice_error(raw_result, dice):
    with pytest.raises(DiceError):
        parse_roll_result(raw_result, parse_dice(dice))


def test_rolled_event_records_the_dice_source(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --command 3", "chase gull wren")
    called, rolled = two_ship_campaign.get_events("round t23 _", "rolled")
    assert (called["source"], called["total"], rolled["source"]) == ("called", 23 + 6, "app")
    typed, omitted = two_ship_campaign.get_events("round 14", "rolled")
    assert (typed["source"], typed["total"], omitted["source"]) == ("typed", 14 + 3 + 6, "app")


@pytest.mark.parametrize(
    ("parse", "build_text", "limit"),
    [
        (parse_roll, "{}d6".format, MAX_DICE),
        (parse_roll, lambda count: f"{count - 1}d6+1d4", MAX_DICE),
        (parse_roll, "1d{}".format, MAX_SIDES),
        (parse_roll, "1d6+{}".format, MAX_NUMBER),
        (parse_roll, lambda number: f"1d6+{number - 1}+1", MAX_NUMBER),
        (parse_roll, lambda depth: "(" * depth + "1d6" + ")" * depth, MAX_NESTING),
        (parse_roll, lambda length: "1d6 ".ljust(length, "a"), MAX_NOTATION_LENGTH),
        (parse_dice, lambda length: "d6[".ljust(length - 2, "a") + "]", MAX_CANONICAL_LENGTH),
        (parse_damage, "1d6/x{}".format, MAX_CRITICAL_MULTIPLIER),
    ],
)
def test_value_at_limit_parses_and_one_above_reports_the_limit(parse, build_text, limit):
    parse(build_text(limit))
    with pytest.raises(DiceError, match=f"{limit:,}"):
        parse(build_text(limit + 1))


@pytest.fixture
def d20(monkeypatch):
    """Import d20, whose pinned parser needs two `re` module aliases removed in Python 3.15."""
    monkeypatch.setitem(sys.modules, "sre_parse", re._parser)
    monkeypatch.setitem(sys.modules, "sre_constants", re._constants)
    return import_module("d20")


@pytest.mark.slow
def test_totals_match_the_d20_library_for_the_same_faces(d20):
    random = Random(1)

    def collect_faces(node):
        if isinstance(node, d20.Dice):
            return [die.values[0].values[0] for die in node.values]
        return [face for child in node.children for face in collect_faces(child)]

    def generate_term(depth):
        count, sides = random.randint(2, 5), random.choice([4, 6, 20, 100])
        keep = random.choice(["", "", "kh", "kl"])
        if depth and random.random() < 0.3:
            return f"({generate_expression(depth - 1)})*{random.randint(1, 3)}"
        pool = f"{count}d{sides}{keep and keep + str(random.randint(1, count))}"
        return random.choice([pool, pool, f"d{sides}", str(count)])

    def generate_expression(depth):
        extra_terms = (
            random.choice(["+", "-", " + ", "+-"]) + generate_term(depth) for _ in range(2)
        )
        return generate_term(depth) + "".join(extra_terms)

    for _ in range(300):
        text = generate_expression(depth=2)
        reference_roll = d20.roll(text)
        assert (
            compute_total(text, ",".join(map(str, collect_faces(reference_roll.expr))))
            == reference_roll.total
        ), text


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("3d8+2", 3 @ icepool.d8 + 2),
        ("4d6dl1", icepool.d6.highest(4, 3)),
        ("2d20kl1-1d6*2", icepool.d20.lowest(2, 1) - icepool.d6 * 2),
    ],
    ids=["sum", "highest", "lowest"],
)
def test_distribution_matches_icepool(text, die):
    expected = die.clip(0, None)
    assert compute_distribution(parse_dice(text), minimum=0) == pytest.approx(
        {total: float(expected.probability(total)) for total in expected.outcomes()}
    )


def test_rolled_faces_are_approximately_uniform():
    faces = roll_faces(parse_dice("1000d4"), Random(1)).split(",")
    assert set(faces) == set("1234")
    assert all(200 < faces.count(face) < 300 for face in "1234")


@pytest.mark.parametrize(
    ("text", "canonical", "normal_roll", "critical_roll"),
    [
        ("1d8+3/19-20 plus 1d6 fire", "1d8+3/19-20/x2 plus 1d6 fire", "1d8+1d6[fire]+3", "1d8+3"),
        ("1d8+3 plus 1d6 fire/x3", "1d8+3/x3 plus 1d6 fire", "1d8+1d6[fire]+3", "1d8+1d8+6"),
        ("1d12+7+1d6[fire]/x2", "1d12+1d6[fire]+7/x2", "1d12+1d6[fire]+7", "1d12+7"),
        ("4d6 fire", "4d6[fire]/x2", "4d6[fire]", "4d6[fire]"),
        (
            "1d4 plus 1d6 cold and 2 acid",
            "1d4/x2 plus 1d6 cold plus 2 acid",
            "1d4+1d6[cold]",
            "1d4",
        ),
        ("1d6 plus grab, 1 bleed", "1d6/x2 plus grab plus 1 bleed", "1d6", "1d6"),
        ("1d6 plus 1d4 Con", "1d6/x2 plus 1d4 Con", "1d6", "1d6"),
    ],
)
def test_extra_damage_dice_are_rolled_once_and_reminders_never(
    text, canonical, normal_roll, critical_roll
):
    weapon = parse_damage(text)
    assert [*map(str, (weapon, weapon.normal_hit_dice, weapon.critical_dice))] == [
        canonical,
        normal_roll,
        critical_roll,
    ]
    assert parse_damage(canonical) == weapon
