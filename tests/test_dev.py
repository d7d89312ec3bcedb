"""dev.py's version check and its installation of dependencies."""

import ast
import runpy
import shutil
import sys
from pathlib import Path

import pytest

DEV_SCRIPT = Path(__file__).parents[1] / "dev.py"


def test_unsupported_python_exits_with_required_version(monkeypatch):
    ast.parse(DEV_SCRIPT.read_text("utf-8"), feature_version=(3, 9))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.15"):
        patch.setattr(sys, "version_info", (3, 9, 6))
        patch.setitem(sys.modules, "tomllib", None)
        runpy.run_path(str(DEV_SCRIPT))


def test_project_is_reinstalled_only_when_a_hard_link_is_stale(tmp_path):
    (tmp_path / "pyproject.toml").write_text('tool.setuptools.package-dir = { a = "cli" }')
    source, link = tmp_path / "cli/app.py", tmp_path / "build/__editable__.decklog/app.py"
    for directory in (source.parent, link.parent, tmp_path / ".venv"):
        directory.mkdir(parents=True)
    (tmp_path / ".venv/installed").touch()
    source.write_text("first")

    def record_install(*command):
        installed_sources.append(source.read_text("utf-8"))
        link.unlink(missing_ok=True)
        link.hardlink_to(source)

    installed_sources, install = (
        [],
        runpy.run_path(shutil.copy(DEV_SCRIPT, str(tmp_path)))["install_project"],
    )
    install.__globals__["run_tool"] = record_install
    install(".")
    source.write_text("edited in place")
    install(".")
    (tmp_path / "new").write_text("replaced")
    (tmp_path / "new").replace(source)
    install(".")
    assert installed_sources == ["first", "replaced"]


def test_node_packages_are_reinstalled_only_when_the_lock_file_changes(tmp_path, monkeypatch):
    (tmp_path / ".venv").mkdir()
    (tmp_path / "package.json").write_text("{}")
    monkeypatch.setattr(shutil, "which", lambda name: name)
    install = runpy.run_path(shutil.copy(DEV_SCRIPT, str(tmp_path)))["install_node_packages"]
    installed_locks, copied_lock = [], tmp_path / ".venv/node/package-lock.json"
    install.__globals__["run_tool"] = lambda *command: installed_locks.append(
        copied_lock.read_text()
    )
    for lock_text in ("first", "first", "second"):
        (tmp_path / "package-lock.json").write_text(lock_text)
        install()
    assert installed_locks == ["first", "second"]


def test_lock_file_names_no_registry():
    assert '"resolved"' not in (DEV_SCRIPT.parent / "package-lock.json").read_text("utf-8")
