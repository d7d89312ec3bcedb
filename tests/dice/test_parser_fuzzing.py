"""For any input, each parser returns a result or raises a Refusal with a hint."""

import io
import runpy
import shlex
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decklog import Refusal
from decklog.actions.base.action import ACTIONS
from decklog.actions.base.parameters import get_parameters
from decklog.cli.app import execute_command
from decklog.dice import parse_damage, parse_dice, parse_roll, parse_roll_result, roll_faces
from decklog.errors.exceptions import DiceError
from decklog.parsers.tokenizer import tokenize_line, tokenize_partial_line

FUZZER = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "fuzz.py"))


def build_text_strategy(fragments):
    """Return a strategy for strings of `fragments` mixed with arbitrary characters."""
    fragment = st.sampled_from(fragments)
    return st.lists(fragment | fragment | fragment | st.characters(), max_size=10).map("".join)


NOTATION = build_text_strategy(
    [*"0126dD%k+-−*()[] /:x×", "1d6", "4d6", "kl", "dh", "[fire]", "19-20", "20", "999999"]
)
LINES = build_text_strategy([*"\"'\\“”„‘’#= \t\u00a0", "note", "decklog", "\0", "\ud800"])


@pytest.mark.slow
@settings(max_examples=500)
@given(NOTATION, st.randoms())
def test_parsed_dice_round_trip_and_can_be_rolled(text, random):
    try:
        dice, _ = parse_roll(text)
    except DiceError as error:
        assert error.problem and error.hint
        return
    assert parse_dice(str(dice)) == dice
    if dice.count < 50:
        assert len(parse_roll_result(roll_faces(dice, random), dice).faces) == dice.count


@pytest.mark.slow
@settings(max_examples=500)
@given(NOTATION)
def test_parsed_weapon_round_trips(text):
    try:
        weapon = parse_damage(text)
    except DiceError as error:
        assert error.problem and error.hint
        return
    assert parse_damage(str(weapon)) == weapon


@pytest.mark.slow
@given(build_text_strategy([*"0123679,t-_ ", "20", "²", "٣"]))
def test_accepted_roll_result_is_in_range(raw_result):
    with suppress(DiceError):
        result = parse_roll_result(raw_result, parse_dice("3d6"))
        assert result.is_called or 3 <= result.value <= 18


@pytest.mark.slow
@settings(max_examples=300)
@given(LINES)
def test_tokenizer_returns_tokens_or_raises_refusal(line):
    for tokenize in (tokenize_line, tokenize_partial_line):
        try:
            tokenize(line)
        except Refusal as refusal:
            assert refusal.problem and refusal.hint


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"))))
def test_posix_quoted_arguments_round_trip(arguments):
    assert tokenize_line(shlex.join(["note", *arguments])) == ["note", *arguments]


VALUES = st.sampled_from(
    [
        *("gull", "wren", "mara", "rook", "bow", "sails", "@s2", "@s99", "gull:+2", "wren:", ":"),
        *("0", "1", "2", "14", "-1", "−3", "21", "1.5", "1e400", "nan", "9" * 5000, "²", "٣"),
        *("_", "t23", "4,6,2", "2d6", "1d4+", "3d8/x3", "", " ", "-", "--", "--nope", "\udcff"),
    ]
) | st.text(max_size=5)
OTHER_COMMANDS = {
    "odds": [],
    "status": ["--at", "--player"],
    "log": ["--last", "--session", "--encounter", "--who", "--type", "--text"],
    "strike": ["--go-ahead", "--preview", "--reason", "--after"],
    "amend 9 round": ["--go-ahead", "--keep-outcome", "--after", "--mod"],
    "declassify": [],
}


@st.composite
def generate_command_line(draw):
    options = OTHER_COMMANDS | {
        name: [
            parameter.usage_name
            for parameter in get_parameters(action)
            if not parameter.is_positional
        ]
        for name, action in ACTIONS.items()
    }
    command = draw(st.sampled_from(sorted(options)))
    arguments = [*command.split(), *draw(st.lists(VALUES, max_size=3))]
    for option in draw(st.lists(st.sampled_from([*options[command], "--json"]), max_size=2)):
        arguments += [option, *draw(st.lists(VALUES, max_size=1))]
    return arguments


@pytest.mark.slow
@pytest.mark.parametrize("target_phase", [None, "approach", "contest", "boarding"])
def test_random_command_succeeds_or_is_refused_without_writing(
    two_ship_campaign, target_phase, monkeypatch
):
    monkeypatch.setattr("sys.stdin", io.StringIO())  # a bare `paste` reads it
    skip_commands = [f"skip {target_phase}"] if target_phase else []
    two_ship_campaign.run_commands(
        *("engine add gull bow --type light-ballista", "person add gull Mara"),
        *("person add wren Rook", "weapon add mara bow 1d8 --kind bow"),
        *("chase gull wren", "round 14 9", *skip_commands),
    )

    @settings(max_examples=250)
    @given(generate_command_line())
    def check_command(arguments):
        head = two_ship_campaign.campaign.head
        try:
            execute_command(two_ship_campaign.context, arguments)
        except Refusal as refusal:
            assert refusal.problem and refusal.hint
            assert two_ship_campaign.campaign.head == head
        if two_ship_campaign.campaign.head > head:
            two_ship_campaign.campaign.undo()  # so that every example starts from the same state

    check_command()


@pytest.mark.slow
@pytest.mark.parametrize("target", FUZZER["TARGETS"], ids=lambda target: target.__name__)
def test_short_fuzzer_run_both_parses_and_refuses_inputs(target):
    random, statistics = Random(1), FUZZER["FuzzStatistics"]()
    for _ in range(300):
        FUZZER["run_target"](
            target, FUZZER["mutate_sample"](FUZZER["TARGETS"][target], random), statistics
        )
    assert statistics.parsed_count and statistics.refused_count
