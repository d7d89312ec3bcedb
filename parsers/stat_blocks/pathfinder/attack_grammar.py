"""Parse one attack: `2 claws +8 (1d6+4 plus grab)`.

An attack has figures only if rules understand all its text. Any other is a called attack, of which
only the name is parsed.
"""

import re
from collections.abc import Callable

from decklog.parsers.stat_blocks.creature import ParsedAttack
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.pathfinder.attack_names import is_attack_name
from decklog.parsers.stat_blocks.pathfinder.damage import (
    POOL,
    DamageTerms,
    accept_damage,
    accept_further_terms,
)
from decklog.parsers.stat_blocks.scanner import Match, compile_pattern

BONUSES = r"[-+] ?\d{1,3}(?: ?/ ?[-+]? ?\d{1,3}){0,19}(?![\dd]|\.\d)"
_BONUS_LABEL = r"(?:(?:to hit|(?<!power )attack(?: bonus)?|atk|att|ab)\b ?:? ?)"
_QUALIFIERS = r"(?: (?:melee|ranged|incorporeal|touch|attack|to hit)\b){0,3}"
_COUNT = r"x ?([1-9])\b"
_ROLL = rf"{_BONUS_LABEL}?(?P<bonuses>{BONUSES})(?: {_COUNT})?(?P<qualifiers>{_QUALIFIERS})"
_BARE_DAMAGE_START = rf"[,;:]? ?(?:- |for )?(?=(?:(?:damage|dmg):? ?)?{POOL})"
_REMARK = rf"\((?![^()]{{0,40}}?\b{POOL})[^()]{{1,40}}\)|\[[^\][]{{1,40}}\]"
_WORD = r"(?!(?:or|d\d+)\b)(?:[^\W\d]|[^\x00-\x7f])(?:[\w'&/]|[^\x00-\x7f]|[-.](?![\d.]))*+"
# A wrapped name continues in lower case. Tables of weapons have names like `crossbow, light`.
_INVERTED_ADJECTIVE = (
    "light|heavy|hand|composite|short|long|bastard|great|dire|double|two-bladed|spiked|punching"
    "|throwing|repeating|dwarven|elven|gnome|halfling|orc"
)
_GAP = rf"(?:\x20|\n(?=(?-i:[a-z(]))|,\x20(?=(?:{_INVERTED_ADJECTIVE})\b))"
# An enhancement bonus precedes a word, or follows the name and precedes the attack bonus.
_NAME_PART = (
    rf"(?:with \+\d )?{_WORD}|{_REMARK}|[12](?=[- ]?h(?:and|\b))"
    rf"|\+[1-5](?=,? [-+]\d| (?:{_REMARK}))"
)
_NAME_START = rf"(?:\d{{1,2}}x? )?(?:\+ ?\d(?:/\+\d)?(?:\x20|\n(?=(?-i:[a-z]))))?{_WORD}"
_NAME = rf"(?P<name>{_NAME_START}(?:{_GAP}(?:{_NAME_PART})){{0,11}}?)"
_NAME_END = r" ?(?:[,:]|-(?= \+))? ?"
_DAMAGE_START = rf"(?: ?(?!(?:{_REMARK}) [-+]\d+(?:/| \())\(|{_BARE_DAMAGE_START})"
_NAMED_ROLL = rf"{_NAME}{_NAME_END}{_ROLL}(?={_DAMAGE_START})"
_UNNAMED_ROLL = rf"{_ROLL}(?={_DAMAGE_START})"
# An enhancement bonus is +1 to +5, so only another number before the name is the attack bonus.
_LEADING_ROLL = rf"(?!\+ ?[1-5] )(?P<bonuses>{BONUSES})(?P<qualifiers>) {_NAME}(?= ?\({POOL})"
_AUTOMATIC_HIT = r"(?P<name>swarm|troop|trample)(?: attack)?(?P<bonuses>)(?P<qualifiers>)(?= ?\()"
_NAME_BEFORE_DAMAGE = rf"[a-z][a-z ]{{1,40}}(?= {POOL})"  # as in 3.0's `2 claws +3 (claw 1d4)`
_NAME_AFTER_DAMAGE = rf"[,;] ?{_NAME}(?=\))"  # as in 3.5's `+5 melee (1d8+3, longsword)`
_TARGET_RESTRICTION = r"(?:vs\b\.?|against\b)(?:\x20(?!(?:or|and)\b)[a-z-]+){1,3}"
_LABELLED_LINES = compile_pattern(r"[^\n]*(?:\n(?:damage|critical):[^\n]*){0,2}")
_ATTACK_END = r"[,;.]|(?:or|and|plus)\b|(?<=\n)|\Z"
# Figures follow the name. A signed number before another word is an enhancement bonus instead.
_CALLED_NAME = (
    rf"(?>{_NAME_START}(?:(?!\n){_GAP}{_WORD}){{0,7}})(?!: (?-i:[a-z]))"
    rf"(?! \+\d (?!(?:melee|ranged|touch|to|or|and|vs|x\d)\b)[a-z]+ [-+]\d)"
)
_ROLL_WITHOUT_DAMAGE = rf"{_NAME}{_NAME_END}{_ROLL}(?= ?(?:{_ATTACK_END}))"
_DAMAGE_ENTRY = rf"(?:[:,;] ?|\bor )(?P<name>[a-z][a-z\x20]{{1,40}}) (?={POOL})"
_TOUCH_ATTACK = compile_pattern(r"\b(?<!ghost )(?:touch|rays?)\b")
_THROWN_TOUCH_WEAPON = compile_pattern(
    r"\b(?:bombs?|acid(?: flask)?$|alchemist.s fire|holy water|net$|tanglefoot)"
)
_NUMBER_WORDS = {"two": "2", "three": "3", "four": "4", "six": "6", "eight": "8"}


type NameCheck = Callable[[str], bool]


def parse_attack(cursor: Cursor, field_name: str, is_name: NameCheck) -> ParsedAttack | None:
    """Consume and return the attack at `cursor`, or return None unless all of it is understood.

    `field_name` is `melee` or `ranged`, which names an attack that has no name, or else empty.
    """
    start, end = cursor.position, cursor.end
    attack = _accept_attack(cursor, field_name)
    cursor.end = end
    if attack and is_name(attack.name) and (cursor.peek(_ATTACK_END) or cursor.peek(_NAMED_ROLL)):
        return attack._replace(source=cursor.commit())
    cursor.skip_to(start)
    return None


def parse_split_attack(cursor: Cursor, field_name: str, damage_line: Match) -> ParsedAttack | None:
    """Like `parse_attack`, for D&D 3.0's `2 claws +3 melee`, whose dice are in `damage_line`."""
    scanner, roll = cursor.scanner, cursor.peek(_ROLL_WITHOUT_DAMAGE)
    if not (roll and is_attack_name(name := _quote_name(cursor, roll))):
        return None
    entries = compile_pattern(_DAMAGE_ENTRY).finditer(scanner.text, *damage_line.span())
    matches = [entry for entry in entries if _get_stem(entry["name"]) == _get_stem(name)]
    if len(matches) != 1:
        return None
    damage_cursor = Cursor(scanner, matches[0].start("name"), damage_line.end())
    damage_cursor.position = matches[0].end()
    terms = accept_damage(damage_cursor, is_bracketed=False)
    if not (terms and damage_cursor.peek(r"[,;]|or\b|\.?\Z")):
        return None
    attack = _build_attack(name, roll["qualifiers"].lower(), field_name)
    if not (complete_attack := _add_figures(attack, roll, terms)):
        return None
    cursor.position = roll.end()
    scanner.consume_range(*damage_line.span("label"))
    return complete_attack._replace(source=f"{cursor.commit()}; {damage_cursor.commit()}")


def parse_called_attack(
    cursor: Cursor, end: int, field_name: str, is_name: NameCheck
) -> ParsedAttack | None:
    """Consume only the name of the attack from `cursor` to `end`. Return None if it has none."""
    match = cursor.peek(_CALLED_NAME)
    if not match or match.end() > end or not (is_attack_name(match[0]) and is_name(match[0])):
        return None
    cursor.accept(_CALLED_NAME)
    name = cursor.commit()
    source = cursor.scanner.quote_range(match.start(), end)
    return _build_attack(name, source.lower(), field_name)._replace(source=source)


def _accept_attack(cursor: Cursor, field_name: str) -> ParsedAttack | None:
    patterns = (_AUTOMATIC_HIT, _UNNAMED_ROLL, _NAMED_ROLL, _LEADING_ROLL)
    if not (roll := next(filter(None, map(cursor.accept, patterns)), None)):
        return None
    name = _quote_name(cursor, roll) if "name" in roll.groupdict() else ""
    if cursor.accept(r"\("):
        repeated_name = cursor.peek(_NAME_BEFORE_DAMAGE)
        if repeated_name and _get_stem(repeated_name[0]) == _get_stem(name):
            cursor.accept(_NAME_BEFORE_DAMAGE)
        terms = accept_damage(cursor, is_bracketed=True)
        if not name and (late_name := cursor.accept(_NAME_AFTER_DAMAGE)):
            name = _quote_name(cursor, late_name)
        if not (terms and cursor.accept(r"\)")):
            return None
        _limit_to_line(cursor)
        accept_further_terms(cursor, terms, is_bracketed=False)
    else:
        cursor.accept(_BARE_DAMAGE_START)
        _limit_to_line(cursor)
        terms = accept_damage(cursor, is_bracketed=False)
    if not (terms and (is_attack_name(name) if name else (name := field_name))):
        return None
    if restriction := cursor.accept(_TARGET_RESTRICTION):
        name += f" {cursor.scanner.quote_range(*restriction.span())}"
    return _add_figures(_build_attack(name, roll["qualifiers"].lower(), field_name), roll, terms)


def _get_stem(name: str) -> str:
    return name.lower().lstrip("0123456789 ").removesuffix("s")


def _quote_name(cursor: Cursor, match: Match) -> str:
    return cursor.scanner.quote_range(*match.span("name"))


def _limit_to_line(cursor: Cursor) -> None:
    """End `cursor` with its line, so that the next line's `+1 dagger` is not a damage bonus."""
    match = _LABELLED_LINES.match(cursor.scanner.text, cursor.position, cursor.end)
    cursor.end = match.end() if match else cursor.end


def _build_attack(name: str, qualifiers: str, field_name: str) -> ParsedAttack:
    description = f"{name.lower()} {qualifiers}"
    is_ranged = field_name == "ranged" or ("ranged" in description and "melee" not in description)
    is_touch = _TOUCH_ATTACK.search(description) or (
        is_ranged and _THROWN_TOUCH_WEAPON.search(name)
    )
    return ParsedAttack(name, "", is_ranged, bool(is_touch))


def _add_figures(attack: ParsedAttack, roll: Match, terms: DamageTerms) -> ParsedAttack | None:
    """Return `attack` with its bonuses and damage, or None if they are inconsistent."""
    bonuses = tuple(map(int, re.findall(r"[-+]?\d+", "".join(roll["bonuses"].split()))))
    name, counts = _split_counts(attack.name)
    counts.update(compile_pattern(_COUNT).findall(roll.string, roll.end("bonuses"), roll.end()))
    if len(counts) > 1 or (counts and len(bonuses) > 1):
        return None
    bonuses *= int(counts.pop()) if counts else 1
    off_hand_damage = None
    if terms.off_hand_amount not in ("", terms.amount):
        off_hand_damage = terms.format_notation(terms.off_hand_amount)
        if not off_hand_damage or len(bonuses) != 2:
            return None
    if not (damage := terms.format_notation(terms.amount)):
        return None
    return attack._replace(
        name=name,
        bonuses=bonuses,
        damage=damage,
        off_hand_damage=off_hand_damage,
        riders=tuple(terms.riders),
    )


def _split_counts(name: str) -> tuple[str, set[str]]:
    """Remove the counts from `claw x2` or `2 claw`. The rules themselves count `2 claws`."""
    first_word, _, rest = name.partition(" ")
    if rest and first_word.lower() in _NUMBER_WORDS and rest.endswith("s"):
        name = f"{_NUMBER_WORDS[first_word.lower()]} {rest}"
    pattern = compile_pattern(rf" {_COUNT}|^([1-9])(?:x | (?!.*s\b))")
    return pattern.sub("", name), {"".join(groups) for groups in pattern.findall(name)}
