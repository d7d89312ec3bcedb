"""Normalization of typographic characters in pasted text."""

import re

_SIGNS = str.maketrans({**dict.fromkeys("−–—‐‑‒", "-"), "×": "x", "\u00a0": " "})


def normalize_signs(text: str) -> str:
    """Replace dashes, `×` and no-break spaces with ASCII. Every character keeps its index."""
    return text.translate(_SIGNS)


def add_plus_signs(text: str) -> str:
    """Give each unsigned number in `text` the plus sign that a spreadsheet or YAML omits."""
    return re.sub(r"(?<![^\s:])(?<![-+] )(?=\d)", "+", text)
