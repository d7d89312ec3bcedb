"""Parse an attack: `Melee Attack Roll: +5, reach 5 ft. Hit: 6 (1d6 + 3) Piercing damage.`"""

import re
from collections.abc import Iterator

from decklog.actions.base.field_types import MAX_NAME_LENGTH
from decklog.dice import parse_damage
from decklog.errors.exceptions import DiceError
from decklog.parsers.stat_blocks.creature import ParsedAttack
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.fifth_edition.defences import DAMAGE_TYPE
from decklog.parsers.stat_blocks.fifth_edition.entries import ATTACK_START, quote_sentences
from decklog.parsers.stat_blocks.scanner import Match, Scanner, normalize_dice

DICE = r"[1-9]\d{0,2} ?d ?[1-9]\d{0,2}(?: ?[-+] ?\d{1,3}(?:d[1-9]\d{0,2})?){0,3}"
_BONUS = r"(?P<bonus>[-+] ?\d{1,2})(?![\dd])(?! ?(?:[-+]|plus\b))(?: to hit\b)?"
# Only the usual reach and target are consumed. Any other is listed for the GM.
_SINGLE_TARGET = r"[,.;]? ?one (?:target|creature)\.?"
_USUAL_REACH = r"[,.;]? ?reach 5 ?(?:ft|feet)\b\.?"
# Some sources omit the label of the damage.
_HIT = r"(?:(?<!to )\bhit ?(?:[:.] ?|(?=[\d(]))|(?<=\. )(?=\d+ \(\d+d\d))"
_OTHER_TARGET = rf"(?s:.){{0,240}}?(?=(?:{_SINGLE_TARGET})? ?{_HIT})"
_TERM = (
    r"(?:(?P<average>\d{1,3})(?: ?(?=\()| (?=\d+d\d)))?"
    rf"(?:(?P<open>\( ?)?(?P<dice>{DICE})(?(open) ?\))"
    r"|(?P<flat>\d{1,3})(?![\d(]))"
    rf"(?: (?P<magical>magical))?"
    rf"(?: ?(?P<type>{DAMAGE_TYPE})(?: damage\b|(?!,? (?:or |and )?{DAMAGE_TYPE}))| ?damage\b"
    r"|(?= (?:if|when) (?:used|wielded)))"
)
_PLUS = r",? ?(?:plus\b|and\b|\+)(?: an (?:additional|extra)\b)?"
_CONDITION = r",? ?\(?(?:if|when|while|unless|against|vs|on|at|to|for|per|each|every|in)\b"
_TERM_END = rf"(?!{_CONDITION})(?:[.,;(]|(?:plus|and|or)\b|\+|\Z|(?<=\n)(?-i:[A-Z]))"
_TWO_HANDS = (
    r",? ?(?:(?:if|when|while) )?(?:(?:used|wielded|held) )?"
    r"(?:(?:with|in) (?:two|both|2) hands|two-? ?handed)(?: to make a melee attack| in melee)?"
)
_MODE_END = r"(?=\)? ?(?:[.,;]|(?:plus|and)\b|\Z)|\n)"
_MAX_TERMS = 6
_SHORT_ATTACK = (
    r"(?P<name>(?:\+\d\x20)?[^\W\d][^\d(),;\n+]{0,60}?)"
    r"(?:\x20(?P<bonuses>[-+]\d{1,2}(?:/[-+]?\d{1,2}){0,9})\x20\((?P<damage>[^()\n]{1,120})\))?"
    r"(?=\x20?[,;]|\x20(?:or|and)\b|\Z)"
)


def parse_attack(scanner: Scanner, name: str, start: int, end: int) -> list[ParsedAttack]:
    """Consume the attack at `start`, and return its modes: the main one, two-handed and thrown.

    Unless the bonus and the damage are understood, consume nothing and return an empty list.
    """
    cursor = Cursor(scanner, start, end)
    if not ((label := cursor.accept(ATTACK_START)) and (roll := cursor.accept(_BONUS))):
        return []
    cursor.accept(_USUAL_REACH)
    if not (target := cursor.ignore(_OTHER_TARGET)):
        return []
    cursor.accept(_SINGLE_TARGET)
    if not (cursor.accept(_HIT) and (modes := _accept_modes(cursor))):
        return []
    kind = label[0].lower()
    is_melee, is_ranged = "melee" in kind, "range" in kind
    if is_melee and is_ranged:
        modes.setdefault("ranged", modes[""])
    notations = {mode: _format_notation(terms, modes[""]) for mode, terms in modes.items()}
    if not all(notations.values()):
        return []
    source = cursor.commit()
    rider = quote_sentences(scanner, cursor.position, end, MAX_NAME_LENGTH - 2)
    is_magical = "spell" in kind or "magic" in kind or any(term["magical"] for term in modes[""])
    attack = ParsedAttack(
        name,
        f"{name}. {source}; {rider}".removesuffix("; "),
        is_ranged=not is_melee,
        is_touch=False,
        bonuses=(int("".join(roll["bonus"].split())),),
        riders=(f"“{rider}”",) if rider else (),
        type="magic" if is_magical else None,
    )
    labels = {"ranged": "thrown" if re.search(r"\d/\d", target[0]) else "ranged"}
    return [
        attack._replace(
            name=f"{name} ({labels.get(mode, mode)})" if mode else name,
            source=name if mode else attack.source,
            is_ranged=attack.is_ranged or mode == "ranged",
            damage=notation,
        )
        for mode, notation in notations.items()
    ]


def _accept_modes(cursor: Cursor) -> dict[str, list[Match]]:
    """Return the damage terms of each mode, of which the main one has the key ``."""
    if not (terms := _accept_terms(cursor)):
        # An effect without damage, like a net's, is a sentence with no dice.
        return {"": []} if cursor.peek(r"(?:the|an?|if) (?:(?!\dd\d|damage)[^.])*(?:\.|\Z)") else {}
    modes = {"": terms}
    for _ in range(2):
        position = cursor.position
        is_melee = cursor.accept(r"in melee\b")
        bracket = cursor.accept(r",? ?(?P<open>\()?or\b")
        other_terms = _accept_terms(cursor) if bracket else []
        mode = "ranged" if cursor.accept(rf"at range{_MODE_END}") else ""
        if not (mode or is_melee) and cursor.accept(_TWO_HANDS + _MODE_END):
            mode = "two-handed"
        is_closed = bracket and (not bracket["open"] or cursor.accept(r"\)"))
        if not (other_terms and mode and is_closed) or mode in modes:
            cursor.position = position
            break
        modes[mode] = other_terms if other_terms[1:] else other_terms + terms[1:]
    shared_terms = _accept_extra_terms(cursor)
    # What remains must be a clause of its own, which is then a rider.
    if not cursor.peek(rf"{_TERM_END}|,? ?(?:or|plus|and)\b|,"):
        return {}
    return {mode: items + shared_terms for mode, items in modes.items()}


def _accept_terms(cursor: Cursor) -> list[Match]:
    term = _accept_term(cursor)
    return [term, *_accept_extra_terms(cursor)] if term else []


def _accept_extra_terms(cursor: Cursor) -> list[Match]:
    """Accept each `plus 3 (1d6) fire damage` that has no condition."""
    terms: list[Match] = []
    ending = rf"{_TERM_END}|{_TWO_HANDS}|in melee|at range"
    for _ in range(_MAX_TERMS):
        lookahead = Cursor(cursor.scanner, cursor.position, cursor.end)
        if not (lookahead.accept(_PLUS) and lookahead.accept(_TERM) and lookahead.peek(ending)):
            break
        cursor.accept(_PLUS)
        terms += filter(None, [_accept_term(cursor)])
    return terms


def _accept_term(cursor: Cursor) -> Match | None:
    """Accept an amount and its type. An average that disagrees with its dice stays unparsed."""
    if not (term := cursor.peek(_TERM)):
        return None
    if term["average"] and not _is_average(int(term["average"]), term["dice"]):
        cursor.ignore(r"\d+")
    cursor.position = term.end()
    return term


def _is_average(average: int, dice: str) -> bool:
    terms = re.findall(r"([-+]?\d+)(?:d(\d+))?", normalize_dice(dice))
    doubled_mean = sum(int(count) * (int(sides or 1) + 1) for count, sides in terms)
    return average == max(doubled_mean // 2, 1)


def _format_notation(terms: list[Match], main_terms: list[Match]) -> str | None:
    """Return `terms` in the notation of `parse_damage`, or None if that rejects them.

    A term without a type has that of the first of `main_terms`.
    """
    parts = [
        f"{normalize_dice(term['dice'] or term['flat'])} "
        f"{(term['type'] or main_terms[0]['type'] or '').lower()}".rstrip()
        for term in terms
    ]
    if not (terms and terms[0]["dice"]):  # the notation has types only on dice and extras
        parts.insert(0, "0")
    return _validate_notation(" plus ".join(parts))


def _validate_notation(notation: str) -> str | None:
    try:
        parse_damage(notation)
    except DiceError:
        return None
    return notation


def iter_short_attacks(scanner: Scanner, start: int, end: int) -> Iterator[ParsedAttack]:
    """Yield the attacks of lines like `Melee cutlass +5/+5 (1d6+3 slashing)`, as in a roster."""
    for label in scanner.find_all(
        r"(?<![^\n])(?P<kind>melee|ranged):?\x20(?!weapon att)", start, end
    ):
        line_end = scanner.text.find("\n", label.end(), end)
        cursor = Cursor(scanner, label.start(), end if line_end < 0 else line_end)
        cursor.position, separator = label.end(), None
        while match := cursor.accept(_SHORT_ATTACK):
            damage = match["damage"] and _validate_notation(match["damage"].lower())
            if match["damage"] and not damage:
                break
            yield ParsedAttack(
                scanner.quote_range(*match.span("name")),
                cursor.commit(),
                is_ranged=label["kind"].lower() == "ranged",
                is_touch=False,
                damage=damage,
                bonuses=tuple(map(int, re.findall(r"[-+]?\d+", match["bonuses"] or ""))),
                joins_previous=bool(separator and separator["and"]),
            )
            if not (separator := cursor.accept(r"[,;]? ?(?:or\b|(?P<and>and\b))|[,;]")):
                break
