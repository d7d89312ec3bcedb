"""Installs another git revision of decklog beside this checkout, for comparison."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install_revision(revision: str, directory: Path) -> Path:
    """Extract `revision` to `directory`/source, install it, and return its import path."""
    source, site = directory / "source", directory / "site"
    source.mkdir()
    archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return site
