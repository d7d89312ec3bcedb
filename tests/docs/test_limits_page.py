"""docs/limits.md lists every MAX_ constant in the source, with its value."""

import re
import tomllib
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
LIMIT_ROW = re.compile(r"\| ([0-9,]+)[^|]*<!-- (MAX_\w+) in ([\w/.]+) --> \|$", re.MULTILINE)


def iter_source_limits():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package, directory in project["tool"]["setuptools"]["package-dir"].items():
        for path in (ROOT / directory).rglob("*.py"):
            parts = path.relative_to(ROOT / directory).with_suffix("").parts
            module = ".".join((package, *parts))
            for name in re.findall(r"^(MAX_\w+)\b.*=", path.read_text("utf-8"), re.MULTILINE):
                yield path.relative_to(ROOT).as_posix(), name, getattr(import_module(module), name)


def test_documented_limits_match_source_constants():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    documented_limits = {
        (path, name, int(value.replace(",", ""))) for value, name, path in LIMIT_ROW.findall(page)
    }
    assert documented_limits
    assert documented_limits == set(iter_source_limits())
