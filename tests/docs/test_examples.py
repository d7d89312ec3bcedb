"""The examples, links and generated files in the documentation are current."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.cli_driver import DECKLOG_EXECUTABLE

from decklog.cli.app import run_program

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(
    r"(?:<!-- file: (\S+) -->\n+)?^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE
)
REFUSAL_MARKER = re.compile(r"\s+# refused$")


def run_example(command, capfd):
    """Return the exit status and the output."""
    arguments = shlex.split(command, comments=True)
    if {"|", ">", "<", "&&"}.isdisjoint(arguments):
        assert arguments[0] == "decklog"
        exit_status = run_program(arguments[1:])
    else:
        line = command.replace("decklog", DECKLOG_EXECUTABLE)
        exit_status = subprocess.run(line, shell=True, check=False).returncode
    return exit_status, "".join(capfd.readouterr())


def check_console_block(text, capfd):
    """Run a console block and check its output. Only a command marked `# refused` may fail."""
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected_lines = example.splitlines()
        command, marker_count = REFUSAL_MARKER.subn("", command)
        exit_status, output = run_example(command, capfd)
        report = f"`{command}` exited with {exit_status}, and printed:\n{output}"
        assert bool(exit_status) == bool(marker_count), report
        assert "Traceback" not in output
        remaining_output = output
        for line in filter(
            None, (line.strip() for line in expected_lines if line.strip() != "...")
        ):
            assert line in remaining_output, report
            remaining_output = remaining_output.partition(line)[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    ["decklog no-such-command", "decklog no-such-command > out", "decklog --version  # refused"],
)
def test_example_with_unexpected_exit_status_fails(command, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AssertionError, match="exited with"):
        check_console_block(f"$ {command}\n", capfd)


def has_examples(page_path):
    return any(
        language in ("console", "python")
        for _, language, _ in CODE_BLOCK.findall(page_path.read_text("utf-8"))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "page_path", [*filter(has_examples, PAGES)], ids=lambda page_path: page_path.name
)
def test_examples_produce_the_documented_output(page_path, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for file_name, language, text in CODE_BLOCK.findall(page_path.read_text("utf-8")):
        if file_name:
            Path(file_name).write_text(text, "utf-8")
        elif language == "console":
            check_console_block(text, capfd)
        elif language == "python":
            exec(text, namespace)


@pytest.mark.parametrize("page_path", PAGES, ids=lambda page_path: page_path.name)
def test_relative_links_and_anchors_resolve(page_path):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page_path.read_text("utf-8")
    ):
        target_path = page_path.parent / target if target else page_path
        assert target_path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target_path.read_text("utf-8"), re.MULTILINE)
            titles = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [title.replace(" ", "-") for title in titles]


def test_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [
        page_path.name for page_path in PAGES[1:] if f"docs/{page_path.name}" not in readme
    ] == []


@pytest.mark.slow
def test_generated_schemas_and_command_reference_are_current():
    command = [sys.executable, ROOT / "scripts" / "generate.py", "--check"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stderr) == (0, ""), "Run `python dev.py generate`."
