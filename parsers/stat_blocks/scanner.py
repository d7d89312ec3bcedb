"""`Scanner`, which finds labels in a pasted stat block and tracks the parsed ranges."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from decklog.errors.exceptions import InvalidInputError
from decklog.parsers.validation import validate_text
from decklog.text.normalization import normalize_signs

MAX_STAT_BLOCK_LENGTH = 20_000  # characters
_MASK = "\0"  # cannot occur in the input, which `validate_text` checks

Match = re.Match[str]


@cache
def compile_pattern(pattern: str) -> re.Pattern[str]:
    r"""Compile `pattern` case-insensitively. A space matches a line break too; `\x20` does not."""
    return re.compile(pattern.replace(" ", r"\s"), re.IGNORECASE | re.ASCII)


@cache
def _compile_label(label: str) -> re.Pattern[str]:
    return compile_pattern(rf"(?<![\w-])(?:{label})")


SEP = r"(?: is | ?[:=]? ?)"  # the separator between a label and its value
# Greedy, so that `parse_integer` rejects 1.620 or 20-40 instead of receiving a truncated number.
NUMBER = (
    r"(?:[-+] ?)?\d++(?:[-,.]\d++|(?:['’\x20]|,\x20)\d{3}(?![\dd/]|\x20?(?:ft|feet|gp)))*+(?!d\d)"
)
VALUE = rf"(?P<value>{NUMBER})"
DICE = r"\d{1,4}d\d{1,4}(?: ?[-+] ?\d{1,4}(?![\dd]))?"
HP = r"(?:hps?|hit points)"
# `800/900` is 800 current hit points of a maximum of 900.
HP_VALUE = rf"(?:(?P<current>{NUMBER}) ?(?:/|of) ?)?{VALUE}"

_BBCODE_TAGS = (
    "b|i|u|s|size|color|font|url|spoiler|quote|center|bigger|smaller|ooc|list|hr|code|indent"
)
_SECTIONS = "Defense|DEFENSE|Offense|OFFENSE|Tactics|TACTICS|Statistics|STATISTICS"
_ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
_ABILITY_CELL = r"(\d{1,3}|[-–—])(?: ?\([^()]{1,4}\))?(?:\s{1,40}|\Z)"
_MARKUP_SUBSTITUTIONS = (  # (regular expression, replacement) for HTML, BBCode, wikis and Markdown
    (r"</?(?:br|p|div|tr|li|h\d)\b[^<>]{0,200}>", "\n"),
    (r"\[spoiler=([^\][]{1,200})\]", "\n\\1\n"),  # its title is text
    (
        rf"\[/?(?:{_BBCODE_TAGS})(?:=[^\][]{{0,200}})?\]"
        r"|</?[a-z][a-z\d]{0,9}(?:\s[\w:-]{1,30}=[^<>]{0,200})?\s?/?>"
        r"|[\u00ad\u200b-\u200d]",  # soft hyphens and zero-width characters
        "",
    ),
    (
        r"\[([^\][]{1,80})\]\((?=https?:|[a-z.#/][^()\s]{0,99}[#/.])[^()\s]{1,300}\)",
        r"\1",
    ),  # a link
    (
        r"\[\[[^\][|\n]{1,200}\|(?=[^\][\n]{1,200}\]\])",
        "",
    ),  # the target of a wiki link with an alias
    (r"={2,}|[-~─]{4,}", "\n"),  # a wiki heading, or a horizontal rule
    (r"\[\[|\]\]|\\(?=[-+()\[\]*_.])|'{2,3}(?=\w)|(?<=[^\W\d]|:)'{2,3}", ""),
    # Headings that copying joined to the adjacent text.
    (rf"(?-i:(?<=[\w.)])(?={_SECTIONS}|Source )|({_SECTIONS})(?=(?!S\b)[A-Z]))", "\\1\n"),
    (r"(?-i:(?<=[a-z])(?=CR ?\d)|(?<=\bCR)(?=\d))", " "),
    (r"(?-i:\b(Attacks?|Melee|Ranged|Saves)(?=[A-Z][a-z]))", "\\1 "),
    (r"(?<=\d)\*+", ""),  # an asterisk as a footnote marker
    (r"\*+|(?<![^\W_])_+|_+(?![^\W_])|`+|\||[-~─]{3}", " "),
    (r"(?m)^(?:[ \t]*(?:[#>•◦▪·]|-(?=[ \t]+[^\W\d])))+", ""),
)
_MARKUP_PATTERNS = [(re.compile(source, re.I), text) for source, text in _MARKUP_SUBSTITUTIONS]
_ABILITY_TABLE = re.compile(
    "".join(rf"({name})\s{{1,40}}" for name in _ABILITIES) + _ABILITY_CELL * len(_ABILITIES), re.I
)
_ABILITY_LINE = "".join(rf"\g<{group}> \g<{group + 6}>, " for group in range(1, 7)) + "\n"
# NFKC converts superscripts, circled numbers and fractions to ASCII digits, so `hp 80²` would
# become `hp 802`. A marker at the start of a line begins the footnote itself, and is kept.
_SUPERSCRIPT_NUMBER = "[⁰¹²³⁴-⁹]{1,3}+"
_FOOTNOTE_MARKER = re.compile(
    rf"(?<=.)(?:⁽?(?:{_SUPERSCRIPT_NUMBER},){{0,4}}{_SUPERSCRIPT_NUMBER}⁾?|[①-⑳]"
    r"|<sup\b[^<>]{0,200}>[\d, ]{1,12}</sup>)(?!⁄|/[₀-₉]|/<sub)",  # not a numerator
    re.IGNORECASE,
)
_FRACTION_START = re.compile(r"(?<=[0-9])(?=[¼-¾⅐-⅞⁰¹²³⁴-⁹])")
_PARENTHESIZED = re.compile(
    r"\((?:[^()]|\([^()]{0,80}\)){0,300}\)"
    r"|\[[^\][]{1,200}\b(?:lbs?|gp)\b[^\][]{0,200}\]"  # an item, with its weight or price
)
_FILLER_TEXT = compile_pattern(
    rf"{_SECTIONS}|ecology|senses|skills|weakness(?:es)?|saves|saving throws"
    r"|to|and|or|plus|st|nd|rd|th"
)


class ParsedValue(NamedTuple):
    value: Any
    source: str  # the text that `value` was parsed from


class Prominence(IntEnum):
    """A match's position in its line. The higher it is, the more likely the match is a label."""

    MID_SENTENCE = 0
    AFTER_SEMICOLON = 1
    LINE_START = 2


def _flatten_ability_table(text: str) -> str:
    return _ABILITY_TABLE.sub(_ABILITY_LINE, text)


class Scanner:
    """Pasted text without its markup, and the `attributes` parsed from it so far.

    Three views of the text share their offsets: `display_text` is for quoting, `text` has ASCII
    signs for matching, and `masked_text` blanks the ranges in which labels are ignored.
    `repair_layout` rewrites the text once its markup is stripped.
    """

    def __init__(
        self, pasted_text: str, repair_layout: Callable[[str], str] = _flatten_ability_table
    ) -> None:
        valid_text = validate_text(pasted_text, "A stat block", MAX_STAT_BLOCK_LENGTH)
        self.display_text = collapse_whitespace(repair_layout(_strip_markup(valid_text)))
        self.text = normalize_signs(self.display_text)
        # Parenthesized values describe something else: an engine's AC, or a bonus to one save.
        self.masked_text = _PARENTHESIZED.sub(lambda match: _MASK * len(match[0]), self.text)
        self._text_outside_brackets = self.masked_text
        self.has_mixed_case = not (self.text.islower() or self.text.isupper())
        self.attributes: dict[str, ParsedValue] = {}
        self._unparsed_characters = list(self.display_text)

    def find_all(self, label: str, start: int = 0, end: int | None = None) -> Iterator[Match]:
        """Yield each match of the pattern `label` that starts a word and is not masked."""
        matches = _compile_label(label).finditer(self.text, start, end or len(self.text))
        return (match for match in matches if not self.is_masked(match.start()))

    def find_first(self, label: str, start: int = 0, end: int | None = None) -> Match | None:
        return next(self.find_all(label, start, end), None)

    def is_masked(self, index: int) -> bool:
        return self.masked_text[index] == _MASK

    def is_outside_brackets(self, index: int) -> bool:
        return self._text_outside_brackets[index] != _MASK

    def get_prominence(self, match: Match) -> Prominence:
        previous_character = self.text[max(match.start() - 2, 0) : match.start()].rstrip(" ")[-1:]
        if previous_character in ("", "\n"):
            return Prominence.LINE_START
        return Prominence.AFTER_SEMICOLON if previous_character == ";" else Prominence.MID_SENTENCE

    def mask_range(self, start: int, end: int) -> None:
        """Exclude a range from later searches for labels."""
        self.masked_text = self.masked_text[:start] + _MASK * (end - start) + self.masked_text[end:]

    def unmask_range(self, start: int, end: int) -> None:
        """Include a bracketed range in later searches for labels."""
        self.masked_text = self.masked_text[:start] + self.text[start:end] + self.masked_text[end:]

    def quote_range(self, start: int, end: int) -> str:
        """Return the text of a range with whitespace collapsed."""
        return " ".join(self.display_text[start:end].split())

    def consume_range(self, start: int, end: int, gaps: Sequence[tuple[int, int]] = ()) -> str:
        """Mark a range as parsed, except the ordered spans `gaps`, and return its text."""
        position = start
        for gap_start, gap_end in (*gaps, (end, end)):
            self._unparsed_characters[position:gap_start] = _MASK * (gap_start - position)
            position = gap_end
        return self.quote_range(start, end)

    def record_match(self, name: str, value: object, match: Match) -> None:
        """Consume `match` as the source of `value`, except its group `unparsed`, if it has one."""
        gaps = [match.span("unparsed")] if match.groupdict().get("unparsed") else []
        self._set_attribute(name, ParsedValue(value, self.consume_range(*match.span(), gaps)))

    def record_attribute(self, name: str, value: object, start: int, end: int) -> None:
        """Consume a range as the source of `value`. Raise if `name` already has another value."""
        self._set_attribute(name, ParsedValue(value, self.consume_range(start, end)))

    def append_item(self, name: str, item: str, source: str) -> None:
        """Append `item` to the tuple-valued attribute `name`, unless it is already there."""
        items, previous_source = self.attributes.get(name, ((), ""))
        if item not in items:
            sources = filter(None, (previous_source, source))
            self.attributes[name] = ParsedValue((*items, item), ", ".join(sources))

    def _set_attribute(self, name: str, attribute: ParsedValue) -> None:
        if self.attributes.setdefault(name, attribute).value != attribute.value:
            raise build_contradiction_error(self.attributes[name].source, attribute.source)

    def get_unparsed_text(self) -> list[str]:
        """Return the fragments that were not consumed, without headings and conjunctions."""
        fragments = re.split(f"[{_MASK};\n]+", "".join(self._unparsed_characters))
        fragments = [_trim_punctuation(text) for text in fragments if re.search(r"\w", text)]
        return [text for text in fragments if not _FILLER_TEXT.fullmatch(text)]


def _strip_markup(pasted_text: str) -> str:
    text = _FOOTNOTE_MARKER.sub("", html.unescape(pasted_text))
    text = unicodedata.normalize("NFKC", _FRACTION_START.sub(" ", text))
    for pattern, replacement in _MARKUP_PATTERNS:
        text = pattern.sub(replacement, text)
    return text


def collapse_whitespace(text: str) -> str:
    """Return `text` without blank lines, and with single spaces."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _trim_punctuation(fragment: str) -> str:
    """Strip the punctuation that belonged to the adjacent parsed text."""
    fragment = fragment.lstrip(" ,:./)").rstrip(" ,:/(")
    return fragment if fragment.count("(") == fragment.count(")") else fragment.strip("()")


def build_contradiction_error(first_source: str, second_source: str) -> InvalidInputError:
    return InvalidInputError(
        f"The stat block says both '{first_source[:60]}' and '{second_source[:60]}'.",
        "Paste one at a time, and delete the value that does not belong.",
    )


def parse_integer(match: Match, group: str = "value") -> int:
    """Return the integer in `group` of `match`. Only commas may separate thousands."""
    digits = re.sub(r"(?<=[-+,])\s", "", match[group])
    if not re.fullmatch(r"[-+]?(?:\d{1,15}|\d{1,3}(?:,\d{3}){1,4})", digits):
        raise InvalidInputError(
            f"The number in '{' '.join(match[0][:60].split())}' is not clear.",
            "Write it as a whole number, like 1620 or 1,620.",
        )
    return int(digits.replace(",", ""))


def record_hit_points(scanner: Scanner, name: str, match: Match) -> None:
    """Record an `HP_VALUE` match: the maximum as `name`, and a lower current one as `name now`."""
    maximum = parse_integer(match)
    current = parse_integer(match, "current") if match["current"] else maximum
    if current > maximum:
        raise InvalidInputError(
            f"The current hit points in '{match[0][:60]}' are above the maximum.",
            "Write what is left first, like 800/900, or only the full number.",
        )
    scanner.record_match(name, maximum, match)
    if current < maximum:
        scanner.record_match(f"{name} now", current, match)


def normalize_dice(notation: str) -> str:
    return "".join(notation.lower().split())
