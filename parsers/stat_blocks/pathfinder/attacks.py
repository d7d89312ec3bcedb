"""Find the attack fields of a creature's stat block, and split each into its attacks."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from decklog.parsers.stat_blocks.creature import MAX_ATTACKS, ParsedAttack, check_attack_count
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.pathfinder.attack_grammar import (
    BONUSES,
    NameCheck,
    parse_attack,
    parse_called_attack,
    parse_split_attack,
)
from decklog.parsers.stat_blocks.pathfinder.attack_names import is_weapon_name
from decklog.parsers.stat_blocks.pathfinder.damage import POOL
from decklog.parsers.stat_blocks.pathfinder.headings import (
    find_next_heading,
    is_after_sentence,
    is_introduced_by_prose,
    is_prose,
)
from decklog.parsers.stat_blocks.scanner import Match, Prominence, Scanner, compile_pattern

_MAX_ITEM_LENGTH = 300  # characters

_FULL_ATTACK_LABEL = r"full (?:attack|atk)\b ?:?"
_LABEL = (
    r"(?P<kind>melee|ranged)(?: (?:attacks?|weapons?))?\b ?:?(?! ?touch ?\(| ?\(d?\d)"
    rf"|{_FULL_ATTACK_LABEL}"
)
# In 3.5 this line repeats `Full Attack`. Before a lone bonus, the word labels that bonus instead.
_SINGLE_ATTACK_LABEL = (
    r"(?<![a-z&]\x20)(?<![/&])(?:attacks?|atk|weapons?(?= ?:))\b ?:?+"
    rf"(?! ?(?:options|bonus|of\b|(?>{BONUSES})(?! [a-z]{{3}}| \(\d)))"
)
_SECTION_END = r"(?-i:STATISTICS|Statistics|SPECIAL ABILITIES|Special Abilities|ECOLOGY|Ecology)\b"
_SEPARATOR = (
    r"(?:[ ,.:•]|-(?= [a-z])|\([lmst]\) "
    r"|(?P<alternative>;|or(?![a-z]))|(?P<conjunction>and\b|plus\b|&))*"
)
_ITEM_END = compile_pattern(r"[,;\n]|\b(?:or|and)\b")
_BONUS = compile_pattern(rf"(?<![\d/]){BONUSES}")
_ATTACK_BONUS = compile_pattern(rf"{BONUSES}(?! ?(?!melee|ranged|touch|to hit|x\d)[a-z])(?! ?=)")
_DICE = compile_pattern(rf"(?<![a-z]){POOL}")
_DAMAGE_LINE = compile_pattern(r"(?<=\n)(?P<label>damage):[^\n]{1,300}")
_LEADING_LABEL = compile_pattern(r"[^\d(:\n]{1,80}:.")
_BRACKETED_DICE = compile_pattern(rf"[a-z] \({POOL}")


def parse_attacks(
    scanner: Scanner, start: int, end: int, weapon_words: Collection[str]
) -> list[ParsedAttack]:
    """Return the attacks under labels such as `Melee`, or else those on lines of their own.

    A name without dice, or in a doubtful position, must have one of `weapon_words`.
    """
    has_full_attack = scanner.find_first(rf"{_FULL_ATTACK_LABEL}[^\n]{{0,60}}\d", start, end)
    label = _LABEL if has_full_attack else f"{_LABEL}|{_SINGLE_ATTACK_LABEL}"
    is_weapon = partial(is_weapon_name, weapon_words=weapon_words)
    labelled_attacks = _iter_labelled_attacks(scanner, label, start, end, is_weapon)
    attacks = list(islice(labelled_attacks, MAX_ATTACKS + 1))
    if not attacks:
        cursor = Cursor(scanner, start, end)
        attacks = list(islice(_iter_field_attacks(cursor, None, is_weapon), MAX_ATTACKS + 1))
    check_attack_count(len(attacks))
    return attacks


def _iter_labelled_attacks(
    scanner: Scanner, label_pattern: str, start: int, end: int, is_weapon: NameCheck
) -> Iterator[ParsedAttack]:
    """Yield the attacks of each field, up to the end of the section that has the first."""
    field_end, has_attacks = start, False
    for label in scanner.find_all(label_pattern, start, end):
        if label.start() < field_end or not _is_field_label(scanner, label):
            continue
        if has_attacks and scanner.find_first(_SECTION_END, field_end, label.start()):
            return
        kind = (label["kind"] or "").lower()
        # A description may precede the first melee attack. Any later sentence introduces a variant.
        if (has_attacks or kind == "ranged") and is_after_sentence(scanner, label.start()):
            continue
        field_end = find_next_heading(scanner, label.end(), end)
        cursor = Cursor(scanner, label.end(), field_end)
        for attack in _iter_field_attacks(cursor, kind, is_weapon):
            has_attacks = True
            scanner.consume_range(*label.span())
            yield attack


def _is_field_label(scanner: Scanner, label: Match) -> bool:
    is_capitalized = scanner.has_mixed_case and label[0][0].isupper()
    is_prominent = is_capitalized or scanner.get_prominence(label) > Prominence.MID_SENTENCE
    return is_prominent and not is_introduced_by_prose(scanner, label.start())


def _iter_field_attacks(
    cursor: Cursor, field_name: str | None, is_weapon: NameCheck
) -> Iterator[ParsedAttack]:
    """Yield the attacks at `cursor`. `field_name` is None for text that has no label.

    Only a comma or `and` joins attacks into a full attack. A line that nothing connects to the
    label may be about something else, so it must have both a bonus and dice, or `name (dice)`.
    """
    scanner, is_first, is_after_attack = cursor.scanner, True, False
    damage_line = _DAMAGE_LINE.search(scanner.text, cursor.position, cursor.end)
    while (separator := cursor.accept(_SEPARATOR)) and not cursor.is_at_end:
        start = cursor.position
        gap = scanner.text[cursor.start : start]
        is_joined = not separator["alternative"] and bool(separator["conjunction"] or "," in gap)
        is_connected = "\n" not in gap or (is_after_attack and (is_joined or "or" in gap.lower()))
        is_expected = field_name is not None if is_first else is_connected
        item_end = _find_item_end(cursor) if is_expected else _find_line_end(cursor)
        cursor.skip_to(start)
        attack = None
        if is_expected or _is_attack_line(scanner, start, item_end, field_name is not None):
            # Only a label or a previous attack shows that the next words are a weapon's name.
            is_anchored = is_expected and (is_first or is_after_attack)
            attack = parse_attack(cursor, field_name or "", bool if is_anchored else is_weapon)
            if not attack and damage_line and is_anchored:
                attack = parse_split_attack(cursor, field_name or "", damage_line)
            if not attack and _has_roll(scanner, start, item_end):
                has_label = _LEADING_LABEL.match(scanner.text, start, item_end)
                has_dice = _DICE.search(scanner.text, start, item_end)
                is_name = bool if is_anchored and has_dice and not has_label else is_weapon
                attack = parse_called_attack(cursor, item_end, field_name or "", is_name)
                cursor.skip_to(item_end)
        if attack:
            yield attack._replace(joins_previous=is_joined and is_after_attack)
        else:
            cursor.skip_to(max(item_end, start + 1))
        is_first, is_after_attack = False, attack is not None


def _has_roll(scanner: Scanner, start: int, end: int) -> bool:
    """Return whether a range has dice, or a bonus that is not one to something else."""
    return bool(
        _DICE.search(scanner.text, start, end)
        or _ATTACK_BONUS.search(scanner.masked_text, start, end)
    )


def _is_attack_line(scanner: Scanner, start: int, end: int, is_in_field: bool) -> bool:
    """Return whether the line from `start` to `end`, with any labelled lines after it, is one."""
    if scanner.is_masked(start) or is_introduced_by_prose(scanner, start):
        return False
    text = scanner.text[start : min(end, start + _MAX_ITEM_LENGTH)]
    if compile_pattern(r":\nto hit:").match(scanner.text, end - 1):  # as PCGen exports a weapon
        return True
    bonus, dice = _BONUS.search(text), _DICE.search(text)
    if not dice or is_prose(text[: dice.start()]):
        return False
    if is_in_field and _BRACKETED_DICE.search(text):
        return True
    return bonus is not None and bonus.end() < dice.start()


def _find_item_end(cursor: Cursor) -> int:
    """Return the offset of the next separator outside brackets, or else the end of the field."""
    matches = _ITEM_END.finditer(cursor.scanner.text, cursor.position, cursor.end)
    offsets = (match.start() for match in matches)
    return next(filter(cursor.scanner.is_outside_brackets, offsets), cursor.end)


def _find_line_end(cursor: Cursor) -> int:
    index = cursor.scanner.text.find("\n", cursor.position, cursor.end)
    return index if index >= 0 else cursor.end
