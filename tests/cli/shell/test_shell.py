"""The shell's read-eval loop, driven through a pipe or by scripted terminal input."""

import json
import subprocess

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE

from decklog import Campaign, actions
from decklog.cli.shell.repl import Shell
from decklog.parsers.tokenizer import MAX_LINE_LENGTH


def run_piped_shell(stdin, *options):
    process = subprocess.run(
        [DECKLOG_EXECUTABLE, *options, "shell"], input=stdin, capture_output=True
    )
    assert process.returncode == 0, process.stderr
    return process.stdout.decode(), process.stderr.decode()


class ScriptedInput:
    """Fake terminal input. A step is a string to return, an error to raise or a callback."""

    def __init__(self, *steps):
        self.steps, self.statuses, self.questions = list(steps), [], []

    def read_command(self, status):
        self.statuses.append(status)
        return self.run_next_step()

    def read_roll(self, question, hint):
        self.questions.append(question)
        return self.run_next_step()

    def run_next_step(self):
        step = self.steps.pop(0) if self.steps else EOFError()
        if isinstance(step, BaseException):
            raise step
        if callable(step):
            step()
            return self.run_next_step()
        return step


def run_shell(driver, *steps, prompts_for_rolls=False):
    scripted_input = ScriptedInput(*steps)
    Shell(
        driver.context, scripted_input, prompts_for_rolls=prompts_for_rolls, is_interactive=True
    ).run()
    assert not scripted_input.steps
    return scripted_input


def get_last_rolls(driver):
    (entry,) = driver.campaign.log(last=1)
    return [event for event in entry.events if event.type == "rolled"]


@pytest.fixture
def external_write(two_ship_campaign):
    """Yield a factory of callbacks that each record a note through a second connection."""
    with Campaign.open(two_ship_campaign.db) as other_campaign:
        yield lambda text: lambda: other_campaign.play(actions.Note(text=text))


@pytest.mark.slow
def test_piped_shell_starts_without_campaign_and_continues_after_errors():
    invalid_lines = [
        b"status",
        b"rond",
        b'note "open',
        b"note \xff",
        b"x" * (3 * MAX_LINE_LENGTH),
        b"shell",
    ]
    chase_lines = [
        b"new Skulls",
        b"ship add Gull",
        b"ship add Wren",
        b"chase gull wren",
        b"round 21 1",
    ]
    lines = [
        *invalid_lines,
        *chase_lines,
        b"",
        b"# a comment",
        b"round 20 1",
        b"QUIT",
        b"round 20 1",
    ]
    stdout, stderr = run_piped_shell(b"\xef\xbb\xbf" + b"\r\n".join(lines), "--json")
    assert [json.loads(line)["entry"] for line in stdout.splitlines()] == [1, 2, 3, 4, 5]
    error_lines = stderr.splitlines()
    assert len(error_lines) == len(invalid_lines) + 2
    assert "no campaign yet" in error_lines[0]
    assert "cannot show 21" in error_lines[-1]


@pytest.mark.slow
def test_piped_shell_reads_prompted_rolls_from_stdin(two_ship_campaign):
    _, stderr = run_piped_shell(
        b"chase gull wren\nask on\nround\n14\nt9\nround\n3", "--db", two_ship_campaign.db
    )
    assert [roll.shown for roll in get_last_rolls(two_ship_campaign)] == [14, 9]
    assert stderr.endswith("Cancelled. Nothing was recorded.\n")


def test_help_covers_commands_and_shell_builtins(two_ship_campaign, capsys):
    run_shell(two_ship_campaign, "help", "help ship add", "help ask", "help nonsense", "ask maybe")
    stdout, stderr = capsys.readouterr()
    assert all(text in stdout for text in ("help all", "In this shell", "--seamanship", "ask off"))
    assert "no command `nonsense`" in stderr
    assert "on or off" in stderr


def test_run_executes_a_script_inside_the_shell(two_ship_campaign, tmp_path):
    script = tmp_path / "opening.txt"
    script.write_text("chase gull wren\nround 20 1\n")
    run_shell(two_ship_campaign, f"run {script}", "round 20 1")
    assert two_ship_campaign.chase["lead"] == 2


def test_pasted_lines_stop_at_first_error(two_ship_campaign):
    run_shell(two_ship_campaign, "chase gull wren\nround 21 1\nround 1 20", "round 20 1")
    assert two_ship_campaign.chase["lead"] == 1


def test_interrupted_command_does_not_exit_the_shell(two_ship_campaign, monkeypatch, capsys):
    def raise_interrupt(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(Campaign, "history", raise_interrupt)
    run_shell(two_ship_campaign, "history", "note still here")
    stdout, stderr = capsys.readouterr()
    assert "Interrupted" in stderr
    assert "still here" in stdout


def test_invalid_roll_prompts_again_and_empty_input_uses_app_dice(two_ship_campaign, capsys):
    scripted_input = run_shell(
        two_ship_campaign, "chase gull wren", "round", "21", "x", "14", "", prompts_for_rolls=True
    )
    assert scripted_input.questions == ["Black Gull, Command (1d20)?"] * 3 + [
        "Sea Wren, Command (1d20)?"
    ]
    assert [roll.source for roll in get_last_rolls(two_ship_campaign)] == ["typed", "app"]
    assert "cannot show 21" in capsys.readouterr().err


def test_shell_prompts_only_for_required_missing_rolls(two_ship_campaign):
    two_ship_campaign.run_commands("engine add gull bow --type light-ballista", "engage gull wren")
    scripted_input = run_shell(
        two_ship_campaign, "fire gull bow --damage _", "19", "15", "8,8,8", prompts_for_rolls=True
    )
    assert [question.removeprefix("Black Gull, ") for question in scripted_input.questions] == [
        "attack (1d20)?",
        "confirmation (1d20)?",
        "critical damage (3d8)?",
    ]


def test_rest_uses_app_dice_for_the_current_action_only(two_ship_campaign):
    scripted_input = run_shell(
        two_ship_campaign,
        "chase gull wren",
        "round",
        "rest",
        "round",
        "1",
        "2",
        prompts_for_rolls=True,
    )
    assert len(scripted_input.questions) == 3
    assert [roll.shown for roll in get_last_rolls(two_ship_campaign)] == [1, 2]


def test_ctrl_c_at_roll_prompt_cancels_only_that_action(two_ship_campaign):
    steps = ("chase gull wren", "round", "20", KeyboardInterrupt(), "ask off", "round 1 20")
    run_shell(two_ship_campaign, *steps, prompts_for_rolls=True)
    assert (two_ship_campaign.chase["rounds"], two_ship_campaign.chase["lead"]) == (1, -1)


@pytest.mark.parametrize("line", ["note mine", "undo", "strike 3"])
def test_command_on_stale_state_is_refused_once(two_ship_campaign, external_write, capsys, line):
    run_shell(two_ship_campaign, external_write("theirs"), line, line)
    stdout, stderr = capsys.readouterr()
    assert stderr.count("moved on from entry 3 to 4") == 1
    assert "Meanwhile, from elsewhere:\n#4    theirs\n" in stdout
    assert two_ship_campaign.campaign.head == 5


def test_displayed_external_entry_does_not_make_the_shell_stale(
    two_ship_campaign, external_write, capsys
):
    run_shell(two_ship_campaign, external_write("theirs"), "", "note mine", "undo", "redo")
    stdout, stderr = capsys.readouterr()
    assert (stdout.count("Meanwhile"), stderr, two_ship_campaign.campaign.head) == (1, "", 7)


def test_concurrent_write_during_roll_prompt_succeeds_and_refuses_the_action(
    two_ship_campaign, external_write
):
    run_shell(
        two_ship_campaign,
        "chase gull wren",
        "round",
        "20",
        external_write("theirs"),
        "1",
        prompts_for_rolls=True,
    )
    assert (two_ship_campaign.campaign.head, two_ship_campaign.chase["rounds"]) == (5, 0)


def test_status_line_reflects_the_current_phase(two_ship_campaign):
    lines = ("chase gull wren", "round 20 1", "skip", "skip", "round 20 1", "ask on", "new Next")
    assert run_shell(two_ship_campaign, *lines).statuses[2:] == [
        "Test #5 · Black Gull after Sea Wren, lead +1, 1 mile, 15 min · app dice",
        "Test #6 · approach at 150 ft · app dice",
        "Test #7 · contest: Black Gull 0, Sea Wren 0 · app dice",
        "Test #8 · contest: Black Gull 1, Sea Wren 0 · app dice",
        "Test #8 · contest: Black Gull 1, Sea Wren 0 · real dice",
        "Next #1 · real dice",
    ]
