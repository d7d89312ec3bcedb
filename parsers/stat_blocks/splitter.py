"""Split a pasted text into its stat blocks, each a verbatim slice of it."""

import re
from collections import deque
from collections.abc import Iterator
from enum import Flag, auto
from itertools import islice, pairwise
from typing import NamedTuple

from decklog.parsers.stat_blocks.classifier import (
    CREATURE_LINE,
    FIFTH_EDITION_TYPE_LINE,
    SHIP_LINE,
    is_fifth_edition,
)
from decklog.parsers.stat_blocks.obsidian import is_note, split_note
from decklog.parsers.stat_blocks.scanner import (
    HP,
    MAX_STAT_BLOCK_LENGTH,
    SEP,
    Scanner,
    compile_pattern,
)
from decklog.parsers.stat_blocks.tables import split_ship_rows

# The header that `head` and `tail` print before each of several files.
_SEPARATOR = re.compile(r"^==> .*<==[ \t\r]*$\n?", re.MULTILINE)
_MAX_HEADER_LINES = 16  # from a block's title to its first figure
_MAX_TITLE_DISTANCE = 5  # lines from a 5e block's title to its AC
_MAX_TITLE_WORDS = 8
_MAX_SCANNED_LENGTH = 300  # of a line: later labels are in prose


class _Label(Flag):
    AC = auto()
    HP = auto()
    NAME = auto()  # `Name: Eel` or `Eel CR 2`
    TYPE = auto()
    INIT = auto()
    FIGURES = AC | HP
    HEADER = NAME | TYPE | INIT


# A 5e ship's first figure. Her actions may come between it and her hull's AC and hit points.
_CAPACITY = rf"creature capacity{SEP}\d"
_LABEL_PATTERNS = {
    _Label.AC: rf"(?:ac|armou?r class)(?:/hardness)?{SEP}-?\d|{_CAPACITY}",
    _Label.HP: rf"(?:{HP}(?: hull)?|hit dice|hull){SEP}\d|\d{{1,4}} {HP}\b|{_CAPACITY}",
    _Label.NAME: r"^(?:(?:\w+ )?name|(?:the )?ship) ?:|(?<=.)cr:? ?[-\d/⁄]+(?:mr \d+)?$",
    _Label.TYPE: rf"^(?:\w+ ){{0,3}}(?:{CREATURE_LINE}|{SHIP_LINE})",
    _Label.INIT: rf"init(?:iative)?{SEP}[-+]",
}
# A line between a block's title and its figures.
_SUBTITLE = compile_pattern(
    r"(?:xp|source|cr|(?:fe)?male|squares|cost|senses|aura|defenses?|[lnc][gne]|n)\b|\("
)
_CLASS_LEVELS = re.compile(r" [a-z(].* \d{1,2}\b")
_NOT_TITLE = re.compile(r"[;:].|\+ ?\d|\.$|^[a-z]|^(?i:tactics|offense|statistics)$")
_AC_WORD = compile_pattern(r"(?<![a-z])(?:ac|armou?r class)(?![a-z])")
_COMPONENT_HEADING = compile_pattern(r"(?:weapons?|control|movement):|helm$")  # of a 5e ship
_SHIP_PART = compile_pattern(r".*\b(?:hull|sails?|rigging|oars|masts?|rudder|tiller|wheel)\b")


class _Line(NamedTuple):
    offset: int  # in the pasted text
    text: str  # without markup
    labels: _Label


def format_separator(title: str) -> str:
    """Return the line that explicitly starts a block."""
    return f"==> {' '.join(title.split())} <==\n"


def split_stat_blocks(text: str, max_count: int | None = None) -> list[str]:
    """Return the stat blocks of `text`, at least one. Only separator lines are left out.

    The text after `max_count` blocks, or after one that is too long, may be left unsplit.
    """
    if _SEPARATOR.search(text):
        return [block for block in _SEPARATOR.split(text) if block.strip()] or [text]
    if slices := split_note(text, _is_stat_block):
        return [
            block
            for part in slices
            for block in ([part] if is_note(part) else _split_plain_text(part, max_count))
        ]
    return split_ship_rows(text) or _split_plain_text(text, max_count)


def _is_stat_block(text: str) -> bool:
    """Return whether `text` has a creature's type line, an AC and hit points."""
    if not _AC_WORD.search(text):
        return False
    scanner = Scanner(text[:MAX_STAT_BLOCK_LENGTH])
    patterns = (
        f"{CREATURE_LINE}|{FIFTH_EDITION_TYPE_LINE}",
        _LABEL_PATTERNS[_Label.AC],
        _LABEL_PATTERNS[_Label.HP],
    )
    return all(map(scanner.find_first, patterns))


def _split_plain_text(text: str, max_count: int | None) -> list[str]:
    if len(_AC_WORD.findall(text)) < 2:  # the usual case, which needs no scan of each line
        return [text]
    beginning = Scanner(text[:MAX_STAT_BLOCK_LENGTH])
    has_type_lines = is_fifth_edition(beginning) and beginning.find_first(FIFTH_EDITION_TYPE_LINE)
    iter_offsets = _iter_title_offsets if has_type_lines else _iter_block_offsets
    offsets = [0, *islice(iter_offsets(_scan_lines(text)), max_count), len(text)]
    return [text[start:end] for start, end in pairwise(offsets)]


def _scan_lines(text: str) -> Iterator[_Line]:
    """Yield the lines of `text` that have more than markup."""
    offset = 0
    for raw_line in text.splitlines(keepends=True):
        if raw_line.strip() and (scanner := Scanner(raw_line[:_MAX_SCANNED_LENGTH])).text:
            labels = _Label(0)
            for label, pattern in _LABEL_PATTERNS.items():
                if scanner.find_first(pattern):
                    labels |= label
            yield _Line(offset, scanner.text, labels)
        offset += len(raw_line)


def _iter_title_offsets(scanned_lines: Iterator[_Line]) -> Iterator[int]:
    """Yield the offset of each 5e block but the first: its title, a type line, and then the AC."""
    type_line = compile_pattern(rf"{FIFTH_EDITION_TYPE_LINE}[^.]{{0,200}}?{_AC_WORD.pattern}")
    window: deque[_Line] = deque(maxlen=_MAX_TITLE_DISTANCE)
    block_offset, has_figures = 0, False
    for line in scanned_lines:
        if line.offset - block_offset > 2 * MAX_STAT_BLOCK_LENGTH:
            return  # this block or the next is too long, wherever they are split
        window.append(line)
        if _Label.AC not in line.labels:
            continue
        for index in reversed(range(len(window))):
            text = "\n".join(item.text for item in islice(window, index, None))
            match = type_line.search(text)
            if match and match.start() < len(window[index].text):
                if has_figures:  # the title may be on the type line
                    has_title_line = index > 0 and match.start() == 0
                    yield (block_offset := window[index - 1 if has_title_line else index].offset)
                break
        has_figures = True
        window.clear()


def _iter_block_offsets(scanned_lines: Iterator[_Line]) -> Iterator[int]:
    """Yield the offset of each block but the first.

    A block has an AC and hit points. A further pair starts a block only under a header of its own,
    since a rage, a familiar's summary or a ship's sails have such a pair too.
    """
    lines: list[_Line] = []
    block_offset = 0
    seen_labels, first_index, previous_end = _Label(0), 0, 0
    block_header: _Label | None = None
    is_single_line = False
    for index, line in enumerate(scanned_lines):
        if line.offset - block_offset > 2 * MAX_STAT_BLOCK_LENGTH:
            return  # this block or the next is too long, wherever they are split
        lines.append(line)
        figures = line.labels & _Label.FIGURES
        if line.labels & (_Label.NAME | _Label.TYPE):
            seen_labels = _Label(0)
        if not figures:
            continue
        if not seen_labels or figures & seen_labels:
            seen_labels, first_index = _Label(0), index
        seen_labels |= figures
        if seen_labels != _Label.FIGURES:
            continue
        header = lines[max(previous_end, first_index - _MAX_HEADER_LINES) : first_index + 1]
        header_labels = _Label(0)
        for header_line in header:
            header_labels |= header_line.labels & _Label.HEADER
        if block_header is None:
            block_header, is_single_line = header_labels, index == 0
        elif _Label.TYPE in header_labels and _is_summary(lines[previous_end - 1], block_header):
            block_header, is_single_line = header_labels, False
        elif header_labels or not block_header:
            is_list_item = is_single_line and index == previous_end
            title = line if is_list_item else _find_title(header)
            is_component = index > 0 and _COMPONENT_HEADING.match(lines[first_index - 1].text)
            if title and (header_labels or not (is_component or _SHIP_PART.match(title.text))):
                yield (block_offset := title.offset)
                block_header = header_labels
        seen_labels, previous_end = _Label(0), index + 1


def _is_summary(figures_line: _Line, header_labels: _Label) -> bool:
    """Return whether `figures_line` is the status line that precedes a forum profile's block."""
    return _Label.TYPE not in header_labels and bool(re.search(r"\d ?/ ?\d", figures_line.text))


def _find_title(header: list[_Line]) -> _Line | None:
    """Return the line that starts a block, of the `header` lines that end with its first figure."""
    for line in reversed(header):
        if _Label.NAME in line.labels and not _SUBTITLE.match(line.text):
            return line
    anchors = [
        index
        for label in (_Label.TYPE, _Label.INIT)
        for index in reversed(range(len(header)))
        if label in header[index].labels
    ]
    anchor = anchors[0] if anchors else len(header) - 1
    for line in reversed(header[:anchor]):
        if _SUBTITLE.match(line.text) or _CLASS_LEVELS.search(line.text):
            continue
        is_short = len(line.text.partition(" (")[0].split()) <= _MAX_TITLE_WORDS
        if is_short and not _NOT_TITLE.search(line.text):
            return line
        break
    return header[anchor] if _Label.TYPE in header[anchor].labels else None
