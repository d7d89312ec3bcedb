"""An installation outside the checkout adds one top-level package, and runs a chase."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PACKAGE_DIRECTORIES = (
    *("actions", "application", "cli", "dice", "errors", "events", "exporters", "files"),
    *("parsers", "projections", "rules", "schemas", "store", "text", "web"),
)
CHASE_SCRIPT = (
    "new Voyage\nship add Gull\nship add Wren\nchase gull wren\n" + "round 20 1\n" * 3 + "status"
)


def run_process(*arguments, **options):
    return subprocess.run(arguments, check=True, capture_output=True, text=True, **options).stdout


def run_pip(*arguments):
    offline_options = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")
    run_process(sys.executable, "-m", "pip", *arguments, *offline_options)


def build_wheel(source):
    run_pip("wheel", source, "--wheel-dir", source / "dist")
    return next((source / "dist").glob("*.whl"))


def create_git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for arguments in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Test")):
        run_process(*git, *arguments)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("build_requirement", [build_wheel, create_git_url])
def test_installed_package_is_complete_and_runs_a_chase(build_requirement, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    ignore_artifacts = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=ignore_artifacts)
    run_pip("install", build_requirement(source), "--target", site)

    installed_names = {path.name for path in site.iterdir() if not path.name.endswith(".dist-info")}
    assert installed_names == {"decklog", "bin"}
    assert [path.stem for path in (site / "bin").iterdir()] == ["decklog"]
    for directory in PACKAGE_DIRECTORIES:
        entries = (source / directory).rglob("*")
        files = [path.relative_to(source) for path in entries if path.is_file()]
        assert files, directory
        assert [path for path in files if not (site / "decklog" / path).exists()] == []

    # -S disables the checkout's editable install, so the program extends sys.path itself.
    import_paths = [str(site), sysconfig.get_path("purelib")]
    program = f"import sys; sys.path[:0] = {import_paths!r}; from decklog.cli import main; main()"
    arguments = ("--db", "voyage.db", "--json", "run", "-")
    output = run_process(
        sys.executable, "-S", "-c", program, *arguments, input=CHASE_SCRIPT, cwd=tmp_path
    )
    assert json.loads(output.splitlines()[-1])["encounter"]["chase"]["result"] == "caught"
