"""Standard input and output: redirected, closed, and on a terminal."""

import errno
import io
import os
import subprocess
import sys
from types import SimpleNamespace

import colorama
import pytest
from support.cli_driver import DECKLOG_EXECUTABLE

from decklog.cli.app import run_program


class FakeTerminal(io.TextIOWrapper):
    def isatty(self):
        return True


def capture_stdout(stream, monkeypatch, *arguments):
    """Run a command with `stream` as stdout, and return the bytes written."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert run_program(arguments) == 0
    return stream.buffer.getvalue()


@pytest.mark.slow
def test_redirected_output_is_utf8_regardless_of_code_page(two_ship_campaign):
    script = "note Чайка\nchase Чайка wren\n".encode()
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    arguments = [DECKLOG_EXECUTABLE, "--db", two_ship_campaign.db, "run", "-"]
    process = subprocess.run(arguments, input=script, capture_output=True, env=env)
    assert "Чайка" in process.stdout.decode()
    assert "Чайка" in process.stderr.decode()


def test_redirected_archive_is_byte_identical_to_exported_file(
    two_ship_campaign, tmp_path, monkeypatch
):
    two_ship_campaign.run_commands(f"export -o {tmp_path / 'all.jsonl'}")
    crlf_stream = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\r\n")
    arguments = ("--db", two_ship_campaign.db, "export", "--format", "jsonl")
    assert (
        capture_stdout(crlf_stream, monkeypatch, *arguments)
        == (tmp_path / "all.jsonl").read_bytes()
    )


def test_terminal_output_uses_the_terminal_encoding(two_ship_campaign, monkeypatch):
    terminal = FakeTerminal(io.BytesIO(), "latin-1")
    assert b"\xe9 \\u0427" in capture_stdout(
        terminal, monkeypatch, "--db", two_ship_campaign.db, "note", "é Ч"
    )


@pytest.mark.parametrize(("no_color", "has_color"), [("", True), ("1", False)])
@pytest.mark.parametrize("command", ["status", "log"])
def test_no_color_variable_disables_ansi_codes(
    chase_campaign, monkeypatch, command, no_color, has_color
):
    monkeypatch.setenv("NO_COLOR", no_color)
    output = capture_stdout(
        FakeTerminal(io.BytesIO(), "utf-8"), monkeypatch, "--db", chase_campaign.db, command
    )
    assert (b"\x1b[" in output) == has_color


def test_windows_console_enables_ansi_before_first_output(chase_campaign, monkeypatch):
    monkeypatch.setattr(colorama, "just_fix_windows_console", lambda: print("ANSI is on"))
    output = capture_stdout(
        FakeTerminal(io.BytesIO(), "utf-8"), monkeypatch, "--db", chase_campaign.db, "status"
    )
    assert output.startswith(b"ANSI is on")


def test_windows_shell_with_redirected_stdout_does_not_prompt(two_ship_campaign, monkeypatch):
    windows_sys = SimpleNamespace(
        platform="win32", stdin=FakeTerminal(io.BytesIO()), stdout=io.StringIO()
    )
    monkeypatch.setattr("decklog.cli.shell.repl.sys", windows_sys)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"note ahoy\n")))
    monkeypatch.delattr("decklog.cli.shell.prompt.TerminalInput")
    assert run_program(["--db", two_ship_campaign.db, "shell"]) == 0
    assert two_ship_campaign.campaign.head == 4


def test_einval_on_stdout_is_treated_as_broken_pipe(two_ship_campaign, monkeypatch, capsys):
    class ClosedPipe(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", ClosedPipe())
        assert run_program(["--db", two_ship_campaign.db, "status"]) == 141
    assert "it was closed" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("stream_name", ["stdin", "stdout", "stderr"])
@pytest.mark.parametrize(
    ("line", "exit_status"),
    [
        *((line, 0) for line in ("note ahoy", "export", "verify", "shell", "run -")),
        *((line, 1) for line in ("import - --as Two", "ship paste", "rond")),
    ],
)
def test_closed_standard_stream_does_not_change_exit_status(
    two_ship_campaign, monkeypatch, stream_name, line, exit_status
):
    """Python sets a standard stream to None if its descriptor is closed at startup."""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
        patch.setattr(sys, stream_name, None)
        assert run_program(["--db", two_ship_campaign.db, *line.split()]) == exit_status
        getattr(sys, stream_name).close()
