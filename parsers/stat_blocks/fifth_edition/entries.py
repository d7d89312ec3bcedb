"""Find a stat block's traits and actions, like `Bite. Melee Attack Roll: ...`, in wrapped text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.fifth_edition.abilities import ABILITY
from decklog.parsers.stat_blocks.scanner import Match, Scanner, compile_pattern

ATTACK_START = (
    r"(?:melee(?: or | ?/ ?)ranged|ranged or melee|melee|ranged?)"
    r"(?: (?:weapon|spell|magic(?:al)?))?(?: attack(?: roll)?\b ?[:.,]?|(?<=weapon) ?:)"
)
FIELD_LABEL = (
    r"(?:armou?r class|hit points|speed|initiative|saving throws|saves|skills|senses|languages?"
    r"|gear|challenge|cr|proficiency bonus|(?:damage |condition )?(?:resistances|resist"
    r"|immunities|immune|vulnerabilities|vulnerable)|(?:damage|condition) (?:resistance|immunity"
    r"|vulnerability|threshold))\b"
)
_MAX_CONTEXT_LENGTH = 400  # characters
_SECTION = (
    r"(?:(?:bonus|legendary|mythic|lair|villain)\x20)?actions|reactions"
    r"|(?:special\x20)?(?:traits|features)|special\x20abilities"
)
# What follows these headings is not part of the creature's own figures.
_APPENDIX = compile_pattern(
    r"(?m)^(?:description|regional\x20effects|lair\x20actions|(?-i:Variant|VARIANT)s?(?::.*)?)$"
)
_WORD = r"(?:[A-ZÀ-Þ][\w'’/&!-]*|\+\d)"
_PARTICLE = r"(?:of|the|and|or|in|on|to|with|from|for|a|an|by|at|&)"
_REMARK = r"(?:\.?\s?\([^()]{1,80}\))?"
_TITLE = rf"{_WORD}(?:,?\x20(?:{_PARTICLE}\x20){{0,2}}{_WORD}){{0,5}}{_REMARK}"
# A name in sentence case differs from a short sentence only in its first word.
_SENTENCE_START = (
    r"(?:The|This|These|That|An?|It|Its|He|She|They|His|Her|Their|You|If|On|In|At|When|While|Until"
    r"|Each|Any|All|For|After|Once|Otherwise|Roll|See)\b"
)
_PHRASE = rf"(?!{_SENTENCE_START})[A-Z][a-z'’-]+(?:\x20[A-Za-z'’-]+){{1,3}}{_REMARK}"
# The labels of a block's fields, and of the parts of an entry.
_NOT_NAME = (
    rf"{FIELD_LABEL}|{ABILITY}\.|(?:source|environment|habitat|treasure|alignment|size|type):"
    r"|(?:hit|miss|hit or miss|(?:\w+ )?failures?|success|failure or success|trigger|response)[:.]"
).replace(" ", r"\s")
ATTACK = rf"(?i:{ATTACK_START} ?(?:[-+]|\d|your|bonus|automatic))".replace(" ", r"\s")
_START = r"(?:(?<![^\n])|(?<=[.)]\x20)|(?<=\.\x20-\x20)|(?<=[Aa]ctions\x20)|(?<=ACTIONS\x20))"
_HEADING = re.compile(
    rf"(?P<section>(?:(?<![^\n])|(?<=\.\x20)(?=[A-Z]))(?i:{_SECTION}):?(?=\n|\Z)"
    rf"|{_START}(?=[A-Z])(?i:{_SECTION})(?=\x20[A-Z]))"
    # The name of an attack may have any case, and a colon or a line break for its full stop.
    rf"|{_START}(?P<attack>(?!(?i:melee\sor|ranged\sor))[\w+][\w\x20,'’/&+-]{{1,50}}?{_REMARK})"
    rf"(?:[.:]{{1,2}}\s?|\n|\x20-\x20)(?={ATTACK})"
    rf"|{_START}(?P<multiattack>(?i:multi-?\x20?attacks?){_REMARK})[.:]?(?=\s?[A-Z])"
    rf"|(?<![^\n])(?!(?i:{_NOT_NAME}))(?P<other>{_TITLE}|{_PHRASE}(?=\.\x20))"
    r"(?:[.!]|(?<!Throw)(?<!Roll)(?<!Attack)(?<!Will)(?<!Each):)(?=\s[A-Z])"
)
_LIST_MARKER = compile_pattern(r"at will|/day|slots?\)|cantrips")
_SENTENCE_END = re.compile(r"(?<!\bft)[.!](?=\s|\Z)|\s?\Z")
# A sentence that has none of these is a description, as after a block's last action.
_RULES_TERM = compile_pattern(
    r"\b(?:targets?|creatures?|dc|damage|hit|attacks?|saving throw|sav(?:e|es)|uses?|makes|turn"
    r"|condition|grapple[ds]?|prone|restrained|poisoned|rest|effect|until)\b"
)


class Entry(NamedTuple):
    section: str  # its heading in lower case, or empty before the first
    name: str
    name_start: int
    start: int  # of the text after the name
    end: int


def find_entries(scanner: Scanner, start: int, end: int) -> tuple[list[Entry], int]:
    """Return the entries after `start`, and the offset at which the fields before them end."""
    if appendix := _APPENDIX.search(scanner.text, start, end):
        end = appendix.start()
    headings = list(_iter_headings(scanner, start, end))
    offsets = [*(heading.start() for heading in headings), end]
    entries, section = [], ""
    for heading, (_, entry_end) in zip(headings, pairwise(offsets), strict=True):
        if heading["section"]:
            section = scanner.consume_range(*heading.span()).lower().removesuffix(":")
        else:
            name = scanner.quote_range(*heading.span(heading.lastgroup or 0))
            name = name.replace(". (", " (")
            entries.append(Entry(section, name, heading.start(), heading.end(), entry_end))
    return entries, offsets[0]


def _iter_headings(scanner: Scanner, start: int, end: int) -> Iterator[Match]:
    previous: Match | None = None
    for heading in _HEADING.finditer(scanner.text, start, end):
        if heading["other"] and previous and _is_sentence_end(scanner, previous, heading):
            continue
        yield (previous := heading)


def _is_sentence_end(scanner: Scanner, previous: Match, heading: Match) -> bool:
    """Return whether `heading` is only the end of a wrapped sentence, like `Hit Points.`"""
    context_start = max(previous.end(), heading.start() - _MAX_CONTEXT_LENGTH)
    text = scanner.text[context_start : heading.start()].strip()
    if not text:
        return not previous["section"]
    is_complete = text.endswith((".", ":", "!", '"', "”", ".)", " damage"))
    return not (is_complete or _LIST_MARKER.search(text.rpartition(". ")[2]))


def quote_sentences(scanner: Scanner, start: int, end: int, max_length: int) -> str:
    """Consume and return the sentences of rules from `start` that fit in `max_length` characters.

    A longer first sentence is shortened, and stays unparsed.
    """
    cursor = Cursor(scanner, start, end)
    separator = cursor.accept(r"[ .,;]*(?:and\b ?)?")
    first = last = cursor.position
    is_clause = bool(separator and "." not in separator[0])  # it continues the previous sentence
    for match in _SENTENCE_END.finditer(scanner.text, first, end):
        if not (is_clause or _RULES_TERM.search(scanner.text, last, match.start())):
            break
        if compile_pattern(ATTACK).search(scanner.text, last, match.start()):
            break  # another attack, whose name was not found
        if match.start() - first > max_length:
            if last == first:
                return scanner.quote_range(first, first + max_length).rpartition(" ")[0] + "…"
            break
        last, is_clause = match.start(), False
    scanner.consume_range(start, last)
    return scanner.quote_range(first, last)
