"""Parse the siege engines of a ship's stat block."""

import re
from collections.abc import Collection, Iterator

from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.scanner import (
    DICE,
    SEP,
    Match,
    Scanner,
    compile_pattern,
    normalize_dice,
)
from decklog.parsers.stat_blocks.ship import ParsedEngineGroup

_NUMBER_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_MOUNT = r"(?:bow|stern|port|starboard|fore|aft|forecastle|sterncastle|broadside)s?(?: ?side)?"
_LIST_LABEL = (
    rf"(?:weapons?|weaponry|armaments?|siege engines?|arms|armed with|ranged)\b ?:?|{_MOUNT} ?:"
)
_ENGINE_NOUNS = "ballista|catapult|cannon|bombard|springal|mangonel|trebuchet|gun"
_ENGINE_SIZES = "light|heavy|standard|small|medium|large|huge|swivel"
_CAPACITY_PHRASE = compile_pattern(
    r"\b(?:up to|can|cannot|could|may|room for|max(?:imum)?|or|no)\b"
)
_ENGINE_CREW = compile_pattern(rf"\bcrew{SEP}(?P<value>1?\d)\b")
_TYPE = r"(?:fire|cold|acid|electricity|sonic|bludgeoning|piercing|slashing)"
_CRITICAL_LABEL = rf"(?:crit(?:ical)?{SEP})?"
# The values that may follow an engine's name, in any order.
_VALUES = {
    "attack": rf"(?:(?:attack|bonus|to hit){SEP})?(?P<value>[-+]\d{{1,2}})(?![\dd])(?: to hit)?",
    "damage": rf"(?:(?:damage|dmg|dam)\.?{SEP})?(?P<value>{DICE})(?: (?:damage|dmg))?",
    "threat": rf"{_CRITICAL_LABEL}(?P<value>1\d) ?- ?20\b",
    "multiplier": rf"{_CRITICAL_LABEL}(?:20/)?x ?(?P<value>[2-9])\b",
    "suffix": rf"(?P<value>(?:{_TYPE} )?plus {DICE} {_TYPE}|{_TYPE})\b(?= ?[,;/)]|\Z| x\d| 1\d-)",
    "crew": _ENGINE_CREW.pattern,
}
_LEADING_VALUES = ("attack", "damage")  # the others are an engine's only after its dice
_PUNCTUATION = r"[,;:/()](?: ?[,;:/()]){0,2}|-(?= )"
# Text between an engine's values that has no effect. It is skipped, and reported as not read.
_ASIDE = (
    rf"(?:(?:location|position|mount|side|arc){SEP})?{_MOUNT}\b(?! ?:)|each\b"
    rf"|(?:range{SEP})?\d{{2,4}} ?(?:ft\b\.?|feet\b|')(?: range)?"
)
# What precedes an engine that has no count, unless an unknown word qualifies it.
_ITEM_START = compile_pattern(rf"(?:[,;:(&.-]|\b(?:and|plus|with)\b)(?: ?{_MOUNT})? ?\Z")
_MAX_LIST_LABELS = 8  # bounds the running time: each list may extend to the end of the text
_SENTENCE_END = re.compile(r"(?<=\w\w\w[\w)])\. ")
_ROW_LABEL = "Weapons:"  # starts each row of a flattened table of engines
_LINE = re.compile(".+")
# What may precede the first engine on a continuation line of a list.
_LINE_PREFIX = compile_pattern(rf"(?:{_MOUNT}\W{{0,3}})*\W{{0,3}}")


def parse_engines(scanner: Scanner, engine_types: Collection[str]) -> list[ParsedEngineGroup]:
    """Return the engines in the most prominent list that has any.

    Other lists are ignored, so that an engine which the description mentions is not mounted twice.
    """
    pattern = _compile_engine_pattern(engine_types)
    labels = sorted(scanner.find_all(_LIST_LABEL), key=scanner.get_prominence, reverse=True)
    for label in labels[:_MAX_LIST_LABELS]:
        lines = _iter_list_lines(scanner, label.end(), pattern)
        if groups := [group for line in lines for group in _parse_line(scanner, line, pattern)]:
            scanner.consume_range(*label.span())
            return groups
    return []


def _compile_engine_pattern(engine_types: Collection[str]) -> re.Pattern[str]:
    names = "|".join(name.replace(" ", "(?:['’]?s)?[ -]") for name in engine_types)
    return compile_pattern(
        rf"(?:(?<![\w/+-])(?P<before>\d{{1,9}}|{_NUMBER_WORDS})(?: ?x)? ?|\b(?:an? )?)"
        rf"(?P<kind>(?:(?:{_ENGINE_SIZES})[ -])?(?:{names}|{_ENGINE_NOUNS}))(?P<plural>e|s)?\b"
        r"(?! (?:bolt|ball|shot|stone|ammo|port|deck|crew))"
        r"(?: ?(?:x ?(?P<times>\d{1,9})\b|\(x? ?(?P<bracketed>\d{1,9})\)))?"
    )


def _iter_list_lines(scanner: Scanner, start: int, pattern: re.Pattern[str]) -> Iterator[Match]:
    """Yield the line at `start`, and each following line while it starts with an engine."""
    for line in _LINE.finditer(scanner.text, start):
        engine = pattern.search(line[0])
        starts_with_engine = engine and _LINE_PREFIX.fullmatch(line[0], 0, engine.start())
        if line.start() > start and line[0].startswith(_ROW_LABEL):
            scanner.consume_range(line.start(), line.start() + len(_ROW_LABEL))
        elif line.start() > start and not starts_with_engine:
            return
        yield line


def _parse_line(
    scanner: Scanner, line: Match, pattern: re.Pattern[str]
) -> Iterator[ParsedEngineGroup]:
    """Yield the engines in the first sentence of `line`, unless it only states a capacity."""
    sentence_end = _SENTENCE_END.search(scanner.text, *line.span())
    end = sentence_end.start() if sentence_end else line.end()
    engines = [
        engine
        for engine in pattern.finditer(scanner.text, line.start(), end)
        if not scanner.is_masked(engine.start("kind"))
    ]
    if not engines or _CAPACITY_PHRASE.search(
        scanner.masked_text, line.start(), engines[-1].start()
    ):
        return
    limits = [*(engine.start() for engine in engines[1:]), end]
    for engine, limit in zip(engines, limits, strict=True):
        if (count := _parse_engine_count(scanner, engine, line.start())) is not None:
            yield _parse_engine_group(scanner, engine, count, limit)


def _parse_engine_count(scanner: Scanner, engine: Match, line_start: int) -> int | None:
    """Return the count, or None if it is ambiguous, as in `ballistae` or `2 broken cannon`."""
    start = engine.start()
    is_first = start <= line_start + 1
    if not (engine["before"] or is_first or _ITEM_START.search(scanner.text, start - 30, start)):
        return None
    if count := (engine["before"] or engine["times"] or engine["bracketed"] or "").lower():
        return int(count) if count.isdecimal() else _NUMBER_WORDS.split("|").index(count) + 1
    has_trailing_number = re.match(r" \d+(?![\dd])", scanner.text[engine.end() : engine.end() + 12])
    return None if engine["plural"] or has_trailing_number else 1


def _parse_engine_group(
    scanner: Scanner, engine: Match, count: int, limit: int
) -> ParsedEngineGroup:
    """Parse the values that follow `engine`, up to `limit` or the first text that is not one."""
    cursor, values = Cursor(scanner, engine.start(), limit), dict[str, str]()
    cursor.position = engine.end()
    sources: list[str] = []
    while True:
        end = cursor.position
        cursor.accept(_PUNCTUATION)
        if aside := cursor.peek(_ASIDE):
            cursor.position = end
            sources.append(cursor.commit())
            cursor.skip_to(aside.end())
            continue
        matches = (
            (name, cursor.accept(pattern))
            for name, pattern in _VALUES.items()
            if name not in values and ("damage" in values or name in _LEADING_VALUES)
        )
        if not (field := next(((name, match) for name, match in matches if match), None)):
            break
        values[field[0]] = field[1]["value"]
    cursor.position = end if end == cursor.start else end + scanner.text.startswith(")", end)
    sources.append(cursor.commit())
    if "damage" in values and (crew := _ENGINE_CREW.search(scanner.text, engine.end(), limit)):
        scanner.mask_range(*crew.span())  # so that it is not parsed as the ship's crew
    critical = f"/{values['threat']}-20" if "threat" in values else ""
    if "multiplier" in values:
        critical += f"/x{values['multiplier']}"
    return ParsedEngineGroup(
        kind=" ".join(engine["kind"].lower().replace("-", " ").split()),
        engine_count=count,
        source=" ".join(filter(None, sources)),
        damage=normalize_dice(values["damage"]) if "damage" in values else None,
        critical=critical or None,
        crew=int(values["crew"]) if "crew" in values else None,
        attack=int(values["attack"]) if "attack" in values else None,
        suffix=f" {values['suffix'].lower()}" if "suffix" in values else "",
    )
