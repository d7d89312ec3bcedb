"""Formatting of numbers, durations and lists as English text."""

import re
from collections.abc import Iterable, Mapping

# Control characters, line separators, bidirectional overrides and lone surrogates.
UNPRINTABLE_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def escape_control_characters(text: str) -> str:
    """Replace each character that a terminal or a browser would interpret with its escape."""
    if text.isprintable():
        return text
    return UNPRINTABLE_PATTERN.sub(lambda match: repr(match[0])[1:-1], text)


def round_float(number: float) -> float:
    """Round off floating-point error, and return an `int` if the result is whole."""
    rounded = round(number, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def format_signed(number: float) -> str:
    return f"{number:+}" if number else "0"


def format_count(count: float, noun: str, plural: str = "") -> str:
    """Return text like `1 round` or `2.5 miles`. `plural` defaults to `noun` with an `s`."""
    count = round_float(round(count, 2))
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spell_number(number: int) -> str:
    """Return `no` for 0, a word for 1 to 9, and digits for any other `number`."""
    return _NUMBER_WORDS[number] if 0 <= number < len(_NUMBER_WORDS) else f"{number:,}"


def format_repetitions(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count) or f"{spell_number(count)} times"


def format_duration(minutes: float) -> str:
    hours, remainder = divmod(round(minutes), 60)
    if not hours:
        return f"{remainder} min"
    return f"{hours} h {remainder} min" if remainder else f"{hours} h"


def format_percent(probability: float, decimals: int = 1) -> str:
    """Format `probability`, using `<` or `>` so that only a certainty reads as 0% or 100%."""
    resolution = 0.01 / 10**decimals
    if 0 < probability < resolution:
        return f"<{resolution:.{decimals}%}"
    if 1 - resolution < probability < 1:
        return f">{1 - resolution:.{decimals}%}"
    return f"{probability:.{decimals}%}"


def format_addends(addends: Mapping[str, int]) -> str:
    """Return the continuation of a sum, like ` + Command 3 - fog 1`."""
    return "".join(
        f" {'-' if value < 0 else '+'} {name} {abs(value)}" for name, value in addends.items()
    )


def choose_fraction_label(remaining: int, maximum: int, labels: tuple[str, str, str]) -> str:
    """Choose from `labels`: those for all of `maximum`, more than half, and half or less."""
    full_label, high_label, low_label = labels
    if remaining >= maximum:
        return full_label
    return high_label if remaining * 2 > maximum else low_label


def add_article(noun: str) -> str:
    return f"an {noun}" if noun.startswith(tuple("aeio")) else f"a {noun}"


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    """Return text like `a, b and c`, which is empty if `words` is."""
    *leading, last = list(words) or [""]
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last


def compress_ranges(names: Iterable[str]) -> list[str]:
    """Replace three or more consecutively numbered `names` with a range like `ballista 1–16`."""
    runs: list[list[str]] = []
    expected_name = None
    for name in names:
        if name != expected_name:
            runs.append([])
        runs[-1].append(name)
        stem, _, number = name.rpartition(" ")
        expected_name = f"{stem} {int(number) + 1}" if number.isdecimal() else None
    labels = []
    for run in runs:
        if len(run) > 2:
            labels.append(f"{run[0]}–{run[-1].rpartition(' ')[2]}")
        else:
            labels += run
    return labels
