"""`export`: output destinations, and protection of existing files."""

import os
import subprocess

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE
from support.platforms import IS_WINDOWS, create_link

from decklog import Campaign, Refusal


@pytest.fixture
def output_directory(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected_prefix"),
    [
        ("-o log", "---"),
        ("-o log.md", "---"),
        ("-o LOG.HTM", "<!doctype html>"),
        ("-o log.txt", "Test\n"),
        ("-o log.csv", "\ufeffdate,"),
        ("-o log.jsonl", '{"decklog":'),
        ("-o log.txt --format MD", "---"),
    ],
)
def test_file_extension_selects_the_format(
    two_ship_campaign, output_directory, options, expected_prefix
):
    two_ship_campaign.get_output(f"export {options}")
    [file] = output_directory.iterdir()
    assert file.read_text("utf-8").startswith(expected_prefix)


def test_secrecy_notice_goes_to_stderr_only(two_ship_campaign, capsys):
    two_ship_campaign.run_commands("note psst --secret", "ship add Ghost --hidden")
    story = two_ship_campaign.get_output("export")
    assert "in 2 entries" in capsys.readouterr().err
    assert "secret" not in story and "hidden" not in story
    two_ship_campaign.get_output("export --format jsonl")
    assert "complete archive, secrets" in capsys.readouterr().err


def test_json_output_is_one_line_with_text_or_file_name(two_ship_campaign, output_directory):
    two_ship_campaign.run_commands(
        *['note "Чайка \\"x\\" ' + "y" * 19_000 + '"'] * 4, "note psst --secret"
    )
    assert two_ship_campaign.get_output("--json export").count("\n") == 1
    stdout_reply = two_ship_campaign.run_commands("export")
    file_reply = two_ship_campaign.run_commands("export -o log.md")
    assert (
        stdout_reply["text"]
        == two_ship_campaign.get_output("export")
        == (output_directory / "log.md").read_text("utf-8")
    )
    assert file_reply["file"] == "log.md"
    assert (file_reply["withheld"], file_reply["holds_secrets"]) == (1, False)


def test_existing_file_is_replaced_only_with_force_and_keeps_its_mode(
    two_ship_campaign, output_directory
):
    file = output_directory / "log.md"
    file.write_text("mine")
    file.chmod(0o600)
    mode = file.stat().st_mode
    assert "--force" in two_ship_campaign.assert_refused("export -o log.md")
    assert file.read_text("utf-8") == "mine"
    two_ship_campaign.get_output("export -o log.md --force")
    assert "# Test" in file.read_text("utf-8")
    assert file.stat().st_mode == mode


@pytest.mark.parametrize("command", ["export --format md", "ship export"])
def test_database_is_never_overwritten(two_ship_campaign, output_directory, command):
    create_link(two_ship_campaign.db, output_directory / "link.md")
    for name in (two_ship_campaign.db, "link.md"):
        assert "is a database" in two_ship_campaign.assert_refused(f"{command} -o {name} --force")
    two_ship_campaign.restart()
    assert two_ship_campaign.campaign.head == 3


@pytest.mark.parametrize("error", [Refusal("Entry 9 is missing.", "-"), KeyboardInterrupt()])
def test_failed_export_keeps_the_existing_file(
    two_ship_campaign, output_directory, monkeypatch, error
):
    def fail_export(campaign, stream, *arguments, **options):
        stream.write("half")
        raise error

    (output_directory / "log.md").write_text("mine")
    monkeypatch.setattr(Campaign, "export", fail_export)
    for name in ("log.md", "new.md"):
        with pytest.raises(type(error)):
            two_ship_campaign.get_output(f"export -o {name} --force")
    assert {file.name: file.read_text("utf-8") for file in output_directory.iterdir()} == {
        "log.md": "mine"
    }


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ("-o log.pdf", "which format"),
        ("-o nowhere/log.md", "Cannot write"),
        *([("-o Q:\\ --format md", "Cannot write")] if IS_WINDOWS else []),  # an unmounted drive
        ("-o . --force", "Cannot write"),
        ("-o log.md --session 2", "no session 2"),
        ("-o log.md --encounter 0", "no encounter 0"),
    ],
)
def test_invalid_export_reports_the_cause_and_writes_no_file(
    two_ship_campaign, output_directory, options, expected_error
):
    assert expected_error in two_ship_campaign.assert_refused(f"export {options}")
    assert not list(output_directory.iterdir())


@pytest.mark.slow
def test_stdout_is_utf8_regardless_of_locale(two_ship_campaign):
    two_ship_campaign.run_commands("note Чайка")
    command = [DECKLOG_EXECUTABLE, "--db", two_ship_campaign.db, "export", "--format", "csv"]
    process = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert process.stdout.decode("utf-8-sig").endswith(",Чайка\n")
