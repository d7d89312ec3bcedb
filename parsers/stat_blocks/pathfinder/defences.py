"""Parse a creature's type and defences: `DR 5/magic; Immune cold, sleep; Resist fire 10`."""

from collections.abc import Iterator
from itertools import islice

from decklog.dice.defence_notation import normalize_damage_type
from decklog.parsers.stat_blocks.classifier import CREATURE_TYPES
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.delimiters import VALUE_END
from decklog.parsers.stat_blocks.pathfinder.damage import ENERGY
from decklog.parsers.stat_blocks.pathfinder.headings import (
    find_next_heading,
    is_introduced_by_prose,
)
from decklog.parsers.stat_blocks.scanner import (
    SEP,
    Match,
    ParsedValue,
    Prominence,
    Scanner,
    compile_pattern,
)

# These two limits bound the running time on adversarial input.
_MAX_DEFENCE_LABELS = 8
_MAX_DEFENCE_LIST_LENGTH = 400

_OFFENSE = rf"(?-i:OFFENSE|Offense|Melee|MELEE)\b|(?:speed|spd){SEP}\d"
_SPECIAL_QUALITIES = r"special qualities|(?-i:SQ)\b"  # where 3.5 lists defences
_WORD = r"(?!(?:and|or|vs|against|when|while|if)\b)(?-i:[a-z]+|[A-Z][a-z]+|[A-Z]{3,})\b"
_QUALITY = rf"(?:cold )?{_WORD}"
_REDUCTION_LABEL = rf"(?:dr|damage reduction){SEP}(?=\(?\d)"
_REDUCTION = (
    rf"(?P<amount>\d{{1,3}}) ?/(?: ?-+|\x20?(?P<by>{_QUALITY}(?: (?:and|or|&) {_QUALITY})*))?"
)
_ENERGY = rf"(?P<type>{ENERGY})(?:(?<=tive) energy)?(?: damage)?"
_IMMUNITY = (
    r"(?P<type>critical hits?|crits|precision|sneak attacks?|bleed|nonlethal|poisons?|diseases?"
    r"|paralysis|sleep|stun(?:ning)?|fear|fatigue|exhaustion|mind[- ]affecting|death effects"
    r"|bludgeoning|piercing|slashing|(?:construct|elemental|ooze|plant|undead) traits)"
    r"(?: damage| effects)?"
)
_DEFENCES = {  # attribute: (label pattern, item patterns)
    "dr": (
        _REDUCTION_LABEL,
        (_REDUCTION, rf"\({_REDUCTION}\)"),
    ),
    "resist": (
        r"(?<!spell )(?:energy )?resist(?:ances?|ant)?\b(?: to\b)? ?:?",
        (
            rf"{_ENERGY}{SEP}(?P<open>\()?(?P<amount>\d{{1,3}})\b(?(open)\))",
            rf"(?P<amount>\d{{1,3}}) {_ENERGY}",
        ),
    ),
    "immune": (r"immun(?:e|it(?:y|ies))\b(?: to\b)? ?:?", (_ENERGY, _IMMUNITY)),
    "vulnerable": (
        r"(?:weakness(?:es)? ?:? ?)?vulnerab(?:le|ilit(?:y|ies))\b(?: to\b)? ?:?"
        r"|weakness(?:es)?\b ?:?",
        (_ENERGY,),
    ),
}
_LIST_END = compile_pattern(
    r";|\n(?=[a-z ]{2,20}:)|\b(?:" + "|".join(label for label, _ in _DEFENCES.values()) + ")"
)
_SEPARATOR = r"(?:[,&]| |and\b)*"
_ITEM_END = r"(?=[,.&]|and\b|\Z)|(?<=\n)"
_POINT_POOL = r"\(\d{1,3} (?:points|pts\.?|hp)\)"  # of a spell like stoneskin
_CONDITION = r"\([^()]{1,120}\)|(?:vs|against|when|while|if|only)\b[^,\n()]{1,120}"
_UNKNOWN_ITEM = r"(?:(?!\band\b)[^,\n()]|\([^()]{0,200}\)|\n(?=(?-i:[a-z])))+"
# These affect a fight, but the rules do not apply them.
_UNPLAYED_DEFENCES = (
    r"(?:(?:(?<=[,;:\n])|(?<=[,;:] )|(?<=abilities )|(?<=qualities )|(?<=sq ))incorporeal"
    r"(?!\x20(?!(?-i:[A-Z])|(?:dr|sr|immune|resist|weakness\w*|offense|speed|traits)\b)[a-z])"
    r"|swarm traits|(?:improved )?evasion"
    rf"|(?:hardness|regeneration|fast healing|sr|spell resistance):? [1-9]\d{{0,2}}{VALUE_END})\b"
    r"(?:\x20\([^()]{1,120}\))?"
)
_TYPE = rf"(?:{CREATURE_TYPES})\b(?!\x20(?:{CREATURE_TYPES})\b)(?: \([a-z ,-]{{1,120}}\))?"
_FIELD_START = r"(?:(?<![^\n])|(?<=;\x20))"
# Under another label than `Type`, only the types that have no Constitution are unambiguous.
_LABELLED_TYPE = (
    rf"{_FIELD_START}(?:(?:creature )?type|(?:race|traits|defensive abilities|{_SPECIAL_QUALITIES})"
    rf"(?={SEP}(?:undead|construct))|(?=(?:undead|construct) traits)){SEP}"
    rf"(?P<type>{_TYPE})(?: traits)?(?=[\n,;.]|\Z)"
)
_SUBTYPES = rf"{_FIELD_START}subtypes?:\x20(?P<subtypes>[a-z\x20,-]{{1,120}})(?=[\n;]|\Z)"


def parse_creature_type(scanner: Scanner, type_line: Match) -> None:
    """Record the type and subtypes that follow the size in `type_line`."""
    cursor = Cursor(scanner, type_line.start(), len(scanner.text))
    cursor.ignore(r"[a-z-]+")
    if match := cursor.accept(_TYPE):
        cursor.commit()
        source = scanner.quote_range(*match.span())
        scanner.attributes["type"] = ParsedValue((source.lower(),), source)


def parse_labelled_type(scanner: Scanner, start: int, end: int) -> None:
    """Record `Type: undead`, with any `Subtype:` field, unless a type is already recorded."""
    if "type" in scanner.attributes or not (
        match := scanner.find_first(_LABELLED_TYPE, start, end)
    ):
        return
    creature_type, source = " ".join(match["type"].split()), scanner.consume_range(*match.span())
    if "(" not in creature_type and (subtypes := scanner.find_first(_SUBTYPES, start, end)):
        creature_type += f" ({subtypes['subtypes']})"
        source += f"; {scanner.consume_range(*subtypes.span())}"
    scanner.attributes["type"] = ParsedValue((creature_type.lower(),), source)


def parse_defences(
    scanner: Scanner, start: int, hit_points_end: int, abilities_start: int, end: int
) -> None:
    """Record `dr`, `resist`, `immune` and `vulnerable`, and as `defence` those for the GM."""
    offense = scanner.find_first(_OFFENSE, hit_points_end, end)
    offense_start = offense.start() if offense else end
    offense_end = abilities_start if abilities_start > offense_start else end
    qualities_start = qualities_end = 0
    if qualities := scanner.find_first(_SPECIAL_QUALITIES, offense_start, offense_end):
        qualities_start = qualities.end()
        qualities_end = _find_qualities_end(scanner, qualities_start, offense_end)

    def iter_labels(pattern: str) -> Iterator[Match]:
        # Special abilities mention defences too, so after Offense a label must start its line.
        for match in scanner.find_all(pattern, start, offense_end):
            is_field = scanner.get_prominence(match) is Prominence.LINE_START and (
                match[0][0].isupper() or ":" in match[0]
            )
            is_listed = match.start() < offense_start or (
                qualities_start <= match.start() < qualities_end
            )
            if (is_listed or is_field) and not is_introduced_by_prose(scanner, match.start()):
                yield match

    for name, (label_pattern, item_patterns) in _DEFENCES.items():
        for label in islice(iter_labels(label_pattern), _MAX_DEFENCE_LABELS):
            _parse_list(scanner, name, label, item_patterns, end)
    unplayed = scanner.find_all(_UNPLAYED_DEFENCES, start, abilities_start or end)
    for match in islice(unplayed, _MAX_DEFENCE_LABELS):
        source = scanner.consume_range(*match.span())
        scanner.append_item("defence", source, source)


def find_conditional_reduction(scanner: Scanner) -> int:
    """Return the amount of the first DR that `parse_defences` recorded as a `defence`, or 0."""
    defences, _ = scanner.attributes.get("defence", ((), ""))
    matches = map(compile_pattern(rf"{_REDUCTION_LABEL}\(?{_REDUCTION}").match, defences)
    return next((int(match["amount"]) for match in matches if match), 0)


def _find_qualities_end(scanner: Scanner, start: int, end: int) -> int:
    next_field = scanner.find_first(r"saves\b|sv\b|fort\b|(?<=\n)(?-i:[A-Z])", start + 2, end)
    return next_field.start() if next_field else end


def _parse_list(
    scanner: Scanner, name: str, label: Match, item_patterns: tuple[str, ...], end: int
) -> None:
    """Parse the items after `label`. One with a condition is recorded as a `defence` instead."""
    end = min(end, label.end() + _MAX_DEFENCE_LIST_LENGTH)
    list_end = _LIST_END.search(scanner.masked_text, label.end(), end)
    end = find_next_heading(scanner, label.end(), list_end.start() if list_end else end)
    cursor, label_text = Cursor(scanner, label.end(), end), scanner.quote_range(*label.span())
    while (separator := cursor.accept(_SEPARATOR)) and not cursor.is_at_end:
        is_new_line = scanner.text[cursor.start : cursor.position] == "\n"
        is_wrapped = scanner.has_mixed_case and scanner.text[cursor.position].islower()
        is_continued = cursor.start == label.end() or is_wrapped or not is_new_line
        cursor.skip_to(separator.end())
        match = next(filter(None, map(cursor.accept, item_patterns)), None)
        if match:
            cursor.ignore(_POINT_POOL)
        if match and not cursor.peek(r"(?<=\n)") and cursor.accept(_CONDITION):
            source = f"{label_text} {cursor.commit()}"
            scanner.append_item("defence", source, source)
        elif match and any(map(cursor.peek, (_ITEM_END, *item_patterns))):
            source = cursor.commit()
            source = source if name in scanner.attributes else f"{label_text} {source}"
            scanner.append_item(name, _format_item(match), source)
        else:
            cursor.skip_to(separator.end())
            if not (is_continued and cursor.ignore(_UNKNOWN_ITEM)):
                return
            cursor.skip_to(cursor.position)
            continue
        scanner.consume_range(*label.span())


def _format_item(match: Match) -> str:
    """Return a list item in the notation of the `PersonAdd` option."""
    groups = match.groupdict()
    if "by" in groups:
        bypass = " ".join((match["by"] or "-").lower().replace("&", "and").split())
        return f"{match['amount']}/{bypass}"
    return f"{normalize_damage_type(match['type'])} {groups.get('amount', '')}".rstrip()
