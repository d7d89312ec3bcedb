"""Parse the six ability scores, and the saving throws that follow from them or are listed."""

from collections.abc import Iterator
from typing import NamedTuple

from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.scanner import Match, ParsedValue, Scanner, compile_pattern

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
# A PDF's small capitals may be copied as `S tr`.
ABILITY = (
    r"(?:s\x20?tr(?:ength)?|d\x20?ex(?:terity)?|c\x20?on(?:stitution)?|i\x20?nt(?:elligence)?"
    r"|w\x20?is(?:dom)?|c\x20?ha(?:risma)?)(?![a-z])"
)
SAVES_LABEL = r"(?:saving throws?|saves)\b:?"
_SIGNED = r"(?:[-+]\x20?\d{1,2}|0)(?![\dd]|[./]\d)"
_SCORE = (
    r"(?P<score>\d{1,2})(?![\dd]|[./]\d)"
    rf"(?:(?!(?: \(?{_SIGNED}\)?){{3}})"  # more modifiers are a row of their own
    rf" ?(?P<open>\( ?)?(?P<modifier>{_SIGNED}|(?(open)\d|(?!)))(?(open) ?\)))?"
)
_INLINE_SCORE = (
    rf"(?P<name>{ABILITY})[.:]? ?{_SCORE}"
    rf"(?:(?:,? (?P<label>save:?))? ?(?P<save>{_SIGNED}|(?<=\d\x20)\d\b))?"
)
_TABLE_HEADER = rf"{ABILITY}\.?(?: {ABILITY}\.?){{2,5}}"
_MODIFIER_ROW, _SAVE_ROW = r"mod(?:ifier)?s?\b[.:]?", r"sav(?:es?|ing throws?)\b:?"
_COLUMN_HEADINGS = r"(?:(?:ability )?score )?mod(?:ifier)? save\b"
_LISTED_SAVE = (
    rf"(?:[,;]|and\b)? ?(?P<name>{ABILITY})[.:]? ?(?P<value>{_SIGNED})"
    r"(?!\x20?(?:[-+(]|(?:plus|vs|against|while|when|if)\b))"
)
# Perception and Stealth are fields of their own.
_LISTED_SKILL = (
    r"(?<!passive )(?P<name>acrobatics|animal handling|arcana|athletics|deception|history|insight"
    r"|intimidation|investigation|medicine|nature|performance|persuasion|religion|sleight of hand"
    rf"|survival):? ?(?P<value>{_SIGNED})(?!\x20?(?:[-+]|(?:plus|vs|against|while|when|if)\b))"
)
# A label that ends a table's header, or is in a list of saves, has no score after it.
_OTHER_CONTEXT = compile_pattern(rf"(?:\b{ABILITY}\.? |(?<![^\n]){SAVES_LABEL}[^\n]*)\Z")
_MAX_CONTEXT_LENGTH = 80  # characters


class _Ability(NamedTuple):
    modifier: int
    save: int | None  # None: the block has no column for it
    source: str
    spans: list[tuple[int, int]]  # of the score and any modifier, if they agree
    save_span: tuple[int, int]


def parse_abilities(scanner: Scanner, start: int, end: int) -> None:
    """Record `saves`, `skills`, `cha`, and `init` unless the block states it."""
    abilities: dict[str, _Ability] = {}
    for header in scanner.find_all(_TABLE_HEADER, start, end):
        abilities = dict(_iter_table_columns(scanner, header, end)) | abilities
    for match in scanner.find_all(_INLINE_SCORE, start, end):
        name = get_ability_name(match["name"])
        context = scanner.text[max(match.start() - _MAX_CONTEXT_LENGTH, 0) : match.start()]
        if name not in abilities and not _OTHER_CONTEXT.search(context):
            scanner.consume_range(*match.span("name"))
            if match["label"]:
                scanner.consume_range(*match.span("label"))
            ability = _build_ability(scanner, match, match, match)
            abilities[name] = ability._replace(source=scanner.quote_range(*match.span()))
    for match in scanner.find_all(_COLUMN_HEADINGS, start, end):
        scanner.consume_range(*match.span())
    for name, attribute in (("dex", "init"), ("cha", "cha")):
        if item := abilities.get(name):
            scanner.attributes.setdefault(attribute, ParsedValue(item.modifier, item.source))
    saves = {
        name: ParsedValue(item.modifier if item.save is None else item.save, item.source)
        for name, item in abilities.items()
    }
    listed_saves = dict(_iter_listed_saves(scanner, start, end))
    for name, ability in abilities.items():
        # What a listed save replaces stays unparsed, unless a score and a modifier confirm it.
        is_listed = name in listed_saves
        is_used = len(ability.spans) > 1 or not (is_listed or ability.save is not None)
        for span in ability.spans if is_used else ():
            scanner.consume_range(*span)
        if not is_listed:
            scanner.consume_range(*ability.save_span)
    for name, ability in abilities.items():
        scanner.append_item("skills", f"{name} {ability.modifier:+}", name.upper())
    for match in scanner.find_all(_LISTED_SKILL, start, end):
        bonus = f"{' '.join(match['name'].lower().split())} {match['value'].replace(' ', '')}"
        scanner.append_item("skills", bonus, scanner.consume_range(*match.span()))
    saves |= listed_saves
    if names := [name for name in ABILITIES if name in saves]:
        scanner.attributes["saves"] = ParsedValue(
            ", ".join(f"{name} {saves[name].value:+}" for name in names),
            ", ".join(saves[name].source for name in names),
        )


def get_ability_name(label: str) -> str:
    return label.replace(" ", "")[:3].lower()


def _iter_table_columns(
    scanner: Scanner, header: Match, end: int
) -> Iterator[tuple[str, _Ability]]:
    """Yield the abilities of a table that has a column for each, if its scores are complete."""
    labels = compile_pattern(ABILITY).findall(header[0])
    cursor = Cursor(scanner, header.end(), end)

    def accept_row(label: str, cell: str) -> list[Match]:
        position = cursor.position
        label_match = cursor.accept(label)
        cells = [match for _ in labels if label_match and (match := cursor.accept(cell))]
        if not label_match or len(cells) < len(labels):
            cursor.position = position
            return []
        scanner.consume_range(*label_match.span())
        return cells

    if not (scores := accept_row(r"(?:scores?|value)?:?", _SCORE)):
        return
    modifier_cell = rf"(?P<open>\()?(?P<modifier>{_SIGNED})(?(open)\))"
    modifiers = accept_row(f"(?:{_MODIFIER_ROW})?", modifier_cell) or scores
    saves = accept_row(_SAVE_ROW, rf"(?P<save>{_SIGNED})") or scores
    scanner.consume_range(*header.span())
    for label, *cells in zip(labels, scores, modifiers, saves, strict=True):
        ability = _build_ability(scanner, *cells)
        yield get_ability_name(label), ability._replace(source=f"{label} {ability.source}")


def _build_ability(
    scanner: Scanner, score_cell: Match, modifier_cell: Match, save_cell: Match
) -> _Ability:
    """Prefer a printed modifier to a score that disagrees, and leave both unparsed for the GM."""
    modifier = score_modifier = (int(score_cell["score"]) - 10) // 2
    spans = [score_cell.span("score")]
    if modifier_cell["modifier"]:
        modifier = _parse_bonus(modifier_cell["modifier"], modifier)
        spans = [*spans, modifier_cell.span("modifier")] if modifier == score_modifier else []
    save, save_span = None, (0, 0)
    if save_cell.groupdict().get("save"):
        save, save_span = _parse_bonus(save_cell["save"], modifier), save_cell.span("save")
    cells = dict.fromkeys((score_cell, modifier_cell, save_cell))
    source = " ".join(scanner.quote_range(*cell.span()) for cell in cells)
    return _Ability(modifier, save, source, spans, save_span)


def _parse_bonus(text: str, expected: int) -> int:
    """Return the number in `text`. It is `expected` if copying has only lost the minus sign."""
    return expected if text == str(-expected) else int(text.replace(" ", ""))


def _iter_listed_saves(scanner: Scanner, start: int, end: int) -> Iterator[tuple[str, ParsedValue]]:
    names = set()
    for label in scanner.find_all(SAVES_LABEL, start, end):
        cursor = Cursor(scanner, label.start(), end)
        cursor.position = label.end()
        while (match := cursor.accept(_LISTED_SAVE)) and (
            name := get_ability_name(match["name"])
        ) not in names:
            names.add(name)
            source = cursor.commit().lstrip(",; ")
            yield name, ParsedValue(int(match["value"].replace(" ", "")), source)
