"""Undo what Homebrewery, a PDF or a web page adds to the text of a stat block."""

import re

from decklog.parsers.stat_blocks.scanner import MAX_STAT_BLOCK_LENGTH, Scanner, collapse_whitespace
from decklog.parsers.validation import validate_text

# A PDF may have a soft hyphen for the dash of `Recharge 5-6`, or for a minus sign.
_SOFT_HYPHEN_AS_SIGN = re.compile(r"(?<![-a-z])\u00ad(?=\s?\d)")
_PAGE_FOOTER = re.compile(
    r"(?im)^(?:\d{1,3} )?(?:not for resale\..{0,120})?system reference document [\d.]+(?: \d+)?$\n?"
)
_SUBSTITUTIONS = tuple(
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\{\{[\w,:#-]*|\}\}|::|^\\(?:column|page)\w*$", ""),  # Homebrewery
        (r"^[-: ]*:[-: ]*$|^[-+] (?=[A-Z])", ""),  # the rest of a table's rule, or a bullet
        (r"\[([^\][]{1,80})\]\([^()\s]{1,300}\.md[^()\s]{0,80}\)", r"\1"),  # a vault's link
        (r"STRDEXCONINTWISCHA", "STR DEX CON INT WIS CHA"),
        (r"-[‐‑]+", "-"),
        (r"(?<=[a-z])[-‐]\s*\n\s*(?=[a-z])", ""),  # a word that a line break divides
        (r"(?<=[\w)]) +(?=[.,:](?:\s|$))", ""),  # a space where emphasis ended
    )
)


def build_scanner(pasted_text: str) -> Scanner:
    text = validate_text(pasted_text, "A stat block", MAX_STAT_BLOCK_LENGTH)
    return Scanner(_SOFT_HYPHEN_AS_SIGN.sub("-", text), _repair_layout)


def _repair_layout(text: str) -> str:
    """Return `text` with whole words, and with its page footers moved to the end."""
    text = collapse_whitespace(text)
    text = "\n".join((_PAGE_FOOTER.sub("", text), *_PAGE_FOOTER.findall(text)))
    for pattern, replacement in _SUBSTITUTIONS:
        text = pattern.sub(replacement, text)
    return text
