"""The command line: exit statuses, output, scripts, help and database selection."""

import json
import subprocess
import sys

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE
from support.storage import run_decklog

from decklog import Campaign, Refusal, actions
from decklog.cli.app import list_command_names, load_command
from decklog.cli.registry import HELP_EXAMPLES, group_commands_by_section

SETUP_SCRIPT = 'new Voyage\nship add "Black Gull"\nship add "Sea Wren"\nchase gull wren\n'


def run_executable(*arguments, script=None, **options):
    """Run decklog with `script` as stdin. Unlike `run_decklog`, pass no `--db`."""
    return subprocess.run(
        [DECKLOG_EXECUTABLE, *map(str, arguments)],
        input=script,
        capture_output=True,
        encoding="utf-8",
        **options,
    )


@pytest.mark.slow
def test_last_used_campaign_opens_from_any_directory(tmp_path):
    run_executable("run", "-", script="new First\nnew Second\n", cwd=tmp_path)
    assert json.loads(run_executable("--json", "status", cwd="/").stdout)["campaign"] == "Second"
    run_executable("campaign", "use", "fir")
    assert Campaign.list_names() == ["First", "Second"]
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_missing_database_path_is_refused_and_not_created(tmp_path):
    result = run_decklog(tmp_path / "typo.db", "note", "hello")
    assert (result.returncode, result.stdout) == (1, "")
    assert "typo.db" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_environment_variable_selects_the_database(tmp_path, monkeypatch):
    monkeypatch.setenv("DECKLOG_DB", str(tmp_path / "ours.db"))
    run_executable("new", "Voyage")
    assert Campaign.list_names(tmp_path / "ours.db") == ["Voyage"]


@pytest.mark.slow
def test_script_prints_one_line_per_command_and_stops_at_first_error():
    result = run_executable(
        "--json", "run", "-", script=SETUP_SCRIPT + "\n# oops\nround 21 3\nround 5 5\n"
    )
    assert [json.loads(line)["entry"] for line in result.stdout.splitlines()] == [1, 2, 3, 4]
    assert result.returncode == 1
    assert result.stderr == (
        "Line 7: A d20 cannot show 21. Type 1 to 20, or t21 for a player's total.\n"
    )


@pytest.mark.slow
def test_script_flushes_each_reply_before_reading_the_next_line():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([DECKLOG_EXECUTABLE, "--json", "run", "-"], **pipes) as process:
        for entry_number, line in enumerate(SETUP_SCRIPT.splitlines(), 1):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["entry"] == entry_number


@pytest.mark.slow
def test_seed_gives_same_rolls_in_script_and_separate_processes(tmp_path):
    options = ("--json", "--seed", 5, "--db")
    script_result = run_executable(
        *options, tmp_path / "a.db", "run", "-", script=SETUP_SCRIPT + "round\nround\n"
    )
    run_decklog(tmp_path / "b.db", "run", "-", input=SETUP_SCRIPT)
    separate_outputs = [
        run_executable(*options, tmp_path / "b.db", "round").stdout for _ in range(2)
    ]
    assert script_result.stdout.splitlines(keepends=True)[-2:] == separate_outputs
    first_rolls, second_rolls = (json.loads(line)["events"][:2] for line in separate_outputs)
    assert first_rolls != second_rolls


def test_round_output_shows_modifiers_and_next_commands(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --command 4", "chase gull wren")
    assert two_ship_campaign.get_output("round 14 t9") == (
        "#6    Black Gull, Command: d20 [14] + Command 4 + speed 6 = 24\n"
        "      Sea Wren, Command: called 9 + speed 6 = 15\n"
        "      Black Gull gains a success: lead +1, 1 mile apart.\n"
        "      That takes 15 min; the chase has run 15 min and 1.5 miles.\n"
        "Next: round [R R] (Black Gull, then Sea Wren) · shortcut · come-about · give-up\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("rond", "Did you mean `round`"),
        ("ship ad Gull", "Did you mean `ship add`"),
        ("session", "Did you mean `session start`, `session end` or `session list`?"),
        ("roll 1d20 14", "--dice 14"),
        ("chase", "needs PURSUER"),
        ("ship list --db other.db", "Write `decklog --db ... ship list`."),
        ("help rond", "Did you mean `round`"),
        ("ship add Goose 30", "Put quotes round a name"),
        ("ship add Goose --sped 3", "--speed"),
        ("ship add Goose --speed fast", "--speed must be a whole number, not 'fast'"),
        ("ship add Goose --type junck", "Did you mean junk?"),
        ("ship add", "needs NAME"),
        ("note psst --secrt", "--secret"),
        ("undo -1", "-1"),
        ("status --at 99", "There is no entry 99"),
        ("--db other.db status", "cannot change from line to line"),
    ],
)
def test_invalid_command_gives_a_specific_one_line_error(two_ship_campaign, line, expected_error):
    message = two_ship_campaign.assert_refused(line)
    assert expected_error in message
    assert "\n" not in message


def test_parser_accepts_mixed_case_unicode_dashes_and_negative_numbers(two_ship_campaign):
    two_ship_campaign.run_commands("SHIP Add Goose –Speed 3 --COMMAND −2", "tally gold -5")
    ship = two_ship_campaign.get_ship("Goose")
    assert (ship["speed"], ship["command"]) == (3, -2)
    assert two_ship_campaign.status["tallies"][0]["value"] == -5
    assert two_ship_campaign.get_events("note -5 gold — gone")[0]["text"] == "-5 gold — gone"


@pytest.mark.parametrize("modifier", ["wren:-2", "wren -2", "Sea Wren=−2"])
def test_ship_modifier_accepts_each_separator(two_ship_campaign, modifier):
    two_ship_campaign.run_commands("chase gull wren")
    rolls = two_ship_campaign.get_events(f"round 10 10 --mod '{modifier}'", "rolled")
    assert [roll["total"] for roll in rolls] == [16, 14]


def test_ship_part_accepts_an_alias(two_ship_campaign):
    two_ship_campaign.run_commands("damage gull 20 --part Hull", "damage gull 5 --part rudder")
    parts = two_ship_campaign.get_ship("Black Gull")["parts"]
    assert (parts["structure"]["hp"], parts["tiller"]["hp"]) == (1600, 20)


def test_control_characters_in_user_text_are_escaped(two_ship_campaign):
    name = "[bold]\x1b[2J\x9b\nKraken"
    two_ship_campaign.campaign.play(actions.ShipAdd(name=name))
    two_ship_campaign.campaign.play(actions.Note(text="\x1b]0;title\x07"))
    two_ship_campaign.run_commands("chase kraken wren", "round")
    for line in ("status", "log", "history", "stats", "ship list", "undo"):
        output = two_ship_campaign.get_output(line)
        assert "[bold]\\x1b[2J\\x9b\\nKraken" in output
        assert not {"\x1b", "\x9b", "\x07"} & set(output)
    assert name in two_ship_campaign.status["ships"]


def test_python_api_and_cli_give_the_same_error_message(two_ship_campaign):
    with pytest.raises(Refusal) as refusal:
        actions.Chase(pursuer="gull", quarry="wren", lead=30)
    assert str(refusal.value) == two_ship_campaign.assert_refused("chase gull wren --lead 30")


def test_every_command_is_listed_and_has_unique_help(two_ship_campaign):
    listed_names = [name for section in group_commands_by_section().values() for name in section]
    assert sorted(listed_names) == sorted({command.split()[0] for command in list_command_names()})
    help_texts = [load_command(command).help for command in list_command_names()]
    assert all(help_texts)
    assert len(set(help_texts)) == len(help_texts)
    for command in list_command_names():
        assert f"Usage: decklog {command}" in two_ship_campaign.get_output(f"{command} --help")


def test_help_examples_run_in_order_and_appear_in_short_help(empty_campaign):
    *runnable_sections, other_examples = HELP_EXAMPLES.values()
    examples = [example for section in runnable_sections for example in section]
    for example in examples:
        empty_campaign.get_output(example)
    assert "The Shackles" in empty_campaign.get_output("status")
    short_help = empty_campaign.get_output("--help")
    full_help = empty_campaign.get_output("help all")
    assert all(example in short_help for example in (*examples, *other_examples))
    assert ("declassify" in short_help, "declassify" in full_help) == (False, True)


@pytest.mark.parametrize("command", ["", "round", "ship", "ship add"])
def test_help_command_matches_help_option_in_text_and_json(two_ship_campaign, command):
    text = two_ship_campaign.get_output(f"{command} --help")
    assert two_ship_campaign.get_output(f"help {command}") == text
    assert (
        two_ship_campaign.run_commands(f"help {command}")
        == two_ship_campaign.run_commands(f"{command} --help")
        == {"help": text.rstrip()}
    )


def test_add_subcommand_is_optional_for_modifier_and_condition(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara", "chase gull wren")
    for command, arguments in (
        ("modifier", "gull -2 fog --rounds 1"),
        ("condition", "mara shaken"),
    ):
        explicit_reply = two_ship_campaign.run_commands(f"{command} add {arguments}")
        two_ship_campaign.run_commands("undo")
        assert (
            two_ship_campaign.run_commands(f"{command} {arguments}")["text"]
            == explicit_reply["text"]
        )


@pytest.mark.slow
@pytest.mark.parametrize("command_name", ["round", "status", "undo"])
def test_command_does_not_import_unused_modules(two_ship_campaign, command_name):
    two_ship_campaign.run_commands("chase gull wren", "round 10 10")
    program = "import sys; from decklog.cli.app import run_program; run_program(sys.argv[1:])"
    command = [
        sys.executable,
        "-c",
        f"{program}; print(*sys.modules)",
        "--db",
        two_ship_campaign.db,
        command_name,
    ]
    loaded_modules = set(
        subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split()
    )
    assert "decklog.actions.encounter" in loaded_modules
    heavy_modules = {"jinja2", "prompt_toolkit", "starlette", "sqlalchemy.dialects.postgresql"}
    assert "wcwidth" not in loaded_modules
    unused_modules = {
        "decklog.actions.ledger",
        "decklog.actions.melee",
        "decklog.actions.ships",
        "decklog.rules.fleet.people",
        "decklog.actions.sides",
        "decklog.actions.complications",
        "decklog.application.corrections.amendment",
        "decklog.projections.history",
        "decklog.parsers.stat_blocks",
    }
    if command_name != "undo":
        unused_modules |= {"decklog.application.corrections", "decklog.application.queries"}
    if command_name != "round":
        unused_modules.add("decklog.rules.decider")
    assert not loaded_modules & (heavy_modules | unused_modules)
