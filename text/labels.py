"""Fits a label that a user typed, like `shaken` or `mage armor`, into a sentence."""

import re

# An English heuristic. A label that it misses is read as a noun, which is still understood.
_ADJECTIVAL_LABEL = re.compile(
    r"""
    (?! vicious \s mockery | thunderous \s smite )
    (?: \S+ly \s )?
    (?: \S*[^e\s]ed | \S{2,}(?:less|ous|[ai]ble) | (?:shak|brok|froz|hidd|fall|sunk|tak|strick)en
      | a(?:blaze|drift|fire|flame|float|fraid|ground|lert|loft|sleep|wake) | (?:sea)?sick
      | blind | bound | caught | dead | deaf | drunk | held | hurt | immune | mute | overboard
      | prone | stuck | unseen | wet | at | below | in | off | on | out | under | up
    ) (?: \s.* )?
    | \S{2,}(?<!bless)(?<!lightn)ing (?: \s (?: \S+ly | (?:at|by|for|from|in|on|to|with)\s.* ) )?
    """,
    re.IGNORECASE | re.VERBOSE,
)


def format_label_complement(label: str) -> str:
    """Return the words that follow `is`: `shaken`, or `affected by mage armor`."""
    return label if _ADJECTIVAL_LABEL.fullmatch(label) else f"affected by {label}"
