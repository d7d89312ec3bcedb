"""Completion and history, through prompt-toolkit itself."""

import os
import shlex
import subprocess

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from support.cli_driver import DECKLOG_EXECUTABLE
from support.platforms import IS_WINDOWS

from decklog.cli.shell.prompt import CommandCompleter, TerminalInput
from decklog.files.paths import get_data_directory
from decklog.parsers.tokenizer import tokenize_line


@pytest.fixture
def armed_campaign(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add gull bow --type light-ballista", "engine add wren stern --type light-ballista"
    )
    return two_ship_campaign


def complete_line(driver, line):
    """Return `line` with each available completion applied."""
    completions = CommandCompleter(driver.context).get_completions(Document(line), CompleteEvent())
    return [
        line[: len(line) + completion.start_position] + completion.text
        for completion in completions
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sho", ["shortcut", "shoot"]),
        ("QU", ["quit"]),
        ("ship ad", ["ship add"]),
        ("help vol", ["help volley"]),
        ("ask o", ["ask on", "ask off"]),
        ("chase gu", ['chase "Black Gull"']),
        ('chase "Black G', ['chase "Black Gull"']),
        ('chase "Black Gull" WR', ['chase "Black Gull" "Sea Wren"']),
        ("chase gull wren --hav", ["chase gull wren --haven"]),
        ("chase gull wren --rules q", ["chase gull wren --rules quick"]),
        ("chase gull wren --rules=q", ["chase gull wren --rules=quick"]),
        ("fire wren ", ["fire wren stern"]),
        ("fire nobody ", ["fire nobody bow", "fire nobody stern"]),
        ("engine add gull x --type heavy-b", ["engine add gull x --type heavy-ballista"]),
        ("amend 4 fire gull ", ["amend 4 fire gull bow"]),
        ("campaign use t", ["campaign use Test"]),
        ("run no/such/directory/", []),
    ],
)
def test_completer_returns_expected_lines(armed_campaign, line, expected):
    assert sorted(complete_line(armed_campaign, line)) == sorted(expected)


@pytest.mark.parametrize("separator", sorted({"/", os.sep}))
def test_file_path_is_completed_and_quoted(two_ship_campaign, tmp_path, separator):
    (tmp_path / "first night.txt").touch()
    directory = f"{tmp_path}{separator}"
    assert complete_line(two_ship_campaign, f"run {directory}fi") == [
        f'run "{directory}first night.txt"'
    ]


@pytest.mark.parametrize("name", ["x d'Or", 'x "y"', "x\\y", "x #1", "x $(y)", "x “y”", "xΩ"])
def test_completed_name_round_trips_through_the_tokenizer(two_ship_campaign, name):
    two_ship_campaign.run_commands(f"ship add {shlex.quote(name)}")
    assert [tokenize_line(line) for line in complete_line(two_ship_campaign, "aim x")] == [
        ["aim", name]
    ]


def test_name_with_control_characters_is_not_completed(two_ship_campaign):
    two_ship_campaign.run_commands("ship add 'x\x1b[2J'")
    assert complete_line(two_ship_campaign, "aim x") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shell", "comp_cword", "expected"),
    [
        ("bash", "4", "plain,'Sea Wren'"),
        ("zsh", "4", "plain\nSea Wren\n_"),
        ("fish", "wr", "plain,Sea Wren"),
    ],
)
def test_system_shell_completion_returns_ship_names(two_ship_campaign, shell, comp_cword, expected):
    completion_env = {
        "_DECKLOG_COMPLETE": f"{shell}_complete",
        "COMP_WORDS": f"decklog --db {shlex.quote(two_ship_campaign.db)} chase wr",
        "COMP_CWORD": comp_cword,
    }
    process = subprocess.run(
        [DECKLOG_EXECUTABLE], env=os.environ | completion_env, capture_output=True, encoding="utf-8"
    )
    assert process.stdout.strip() == expected


def read_line_from_keys(driver, keys):
    """Send `keys` to a new prompt, and return the line that it reads."""
    with create_pipe_input() as pipe_input, create_app_session(pipe_input, DummyOutput()):
        pipe_input.send_text(keys)
        return TerminalInput(driver.context).read_command("status line")


def test_ctrl_c_discards_the_line_and_ctrl_d_raises_eof(two_ship_campaign):
    assert read_line_from_keys(two_ship_campaign, "half a li\x03status\r") == "status"
    with pytest.raises(EOFError):
        read_line_from_keys(two_ship_campaign, "\x04")


@pytest.mark.slow
def test_history_file_is_private_and_omits_passwords(two_ship_campaign):
    read_line_from_keys(two_ship_campaign, "round 14 9\r")
    read_line_from_keys(two_ship_campaign, "--db postgresql://gm:hunter2@club/log status\r")
    read_line_from_keys(two_ship_campaign, "--db 'host=club password=hunter2' status\r")
    history_path = get_data_directory() / "shell-history"
    assert [
        line for line in history_path.read_text("utf-8").splitlines() if line.startswith("+")
    ] == ["+round 14 9"]
    assert IS_WINDOWS or history_path.stat().st_mode & 0o077 == 0
