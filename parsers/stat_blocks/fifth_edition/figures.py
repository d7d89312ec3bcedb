"""Parse the labelled figures at the top of a stat block: AC, hit points, skills and XP."""

from collections.abc import Collection, Mapping

from decklog.parsers.stat_blocks.creature import build_unclear_field_error, check_required_figures
from decklog.parsers.stat_blocks.delimiters import is_whole_field
from decklog.parsers.stat_blocks.scanner import (
    HP,
    HP_VALUE,
    SEP,
    VALUE,
    Match,
    ParsedValue,
    Scanner,
    compile_pattern,
    parse_integer,
    record_hit_points,
)

_AC = r"(?:ac|armou?r class)"
_SIGNED = r"(?P<value>[-+] ?\d{1,2})(?![\dd])"
_REQUIRED_LABELS = {
    "ac": rf"{_AC}{SEP}(?P<value>\d{{1,2}})(?![\dd])",
    "hp": rf"{HP}{SEP}{HP_VALUE}",
}
_OPTIONAL_LABELS = {
    "init": rf"init(?:iative)?{SEP}{_SIGNED}",
    "perception": rf"(?<!passive )perception{SEP}{_SIGNED}",
    "stealth": rf"stealth{SEP}{_SIGNED}",
    "navigation": rf"(?:survival|navigator['’]?s tools){SEP}{_SIGNED}",
    "seamanship": rf"(?:vehicles? \(water\)|water vehicles){SEP}{_SIGNED}",
}
# A summoned creature's figures are formulas, like `11 + the level of the spell`.
_FORMULA = compile_pattern(r"\x20?(?:\+|plus\b|times\b|x\b|per\b)")
_RATING = (
    rf"(?:challenge(?: rating)?|cr){SEP}(?P<rating>1[/⁄][248]|[123]?\d)\b(?![/⁄.]\d)"
    r"(?:(?:\x20[a-z]+)? ?\( ?(?:xp:? ?(?=\d)|(?=[\d, ]+xp|[\d,]+ or [\d,]+ xp))"
    r"(?P<value>\d{1,3}(?:[,\x20]\d{3})+|\d{1,6})(?![\d.])(?: ?xp\b)?)?"
)
_XP = rf"xp{SEP}{VALUE}"


def find_first_figure(scanner: Scanner, start: int) -> int:
    """Return the offset of the first AC or hit points from `start`, or else before it, or 0."""
    for position in (start, 0):
        matches = (scanner.find_first(label, position) for label in _REQUIRED_LABELS.values())
        if offsets := [match.start() for match in matches if match]:
            return min(offsets)
    return 0


def find_second_block(scanner: Scanner, start: int) -> int:
    """Return the offset of another AC field that has hit points after it, or the text's length."""
    first = scanner.find_first(_REQUIRED_LABELS["ac"], start)
    pattern = rf"(?<![^\n]){_AC}{SEP}\d[^\n]{{0,80}}(?:\ninit[^\n]{{0,30}})?\n{HP}{SEP}\d"
    second = scanner.find_first(pattern, first.end()) if first else None
    return second.start() if second else len(scanner.text)


def parse_figures(scanner: Scanner, start: int, end: int, supplied_fields: Collection[str]) -> None:
    """Record the labelled figures. Raise unless AC and hit points are clear or supplied."""
    for name, label in _REQUIRED_LABELS.items():
        if not (match := scanner.find_first(label, start, end)):
            continue
        if not _is_complete(match):
            if name not in supplied_fields:
                raise build_unclear_field_error(scanner, name, match.start())
        elif name == "hp":
            record_hit_points(scanner, name, match)
        else:
            scanner.record_match(name, parse_integer(match), match)
    check_required_figures(
        "AC 15; HP 22",
        has_hit_points="hp" in scanner.attributes or "hp" in supplied_fields,
        has_other_figures="ac" in scanner.attributes or "ac" in supplied_fields,
    )
    for name, label in _OPTIONAL_LABELS.items():
        if (match := scanner.find_first(label, start, end)) and _is_complete(match):
            scanner.record_match(name, parse_integer(match), match)


def _is_complete(match: Match) -> bool:
    return is_whole_field(match) and not _FORMULA.match(match.string, match.end())


def parse_xp(
    scanner: Scanner, start: int, fields_end: int, end: int, awards: Mapping[str, int]
) -> None:
    """Record `xp`: the award as printed, or else the one in `awards` for the challenge rating."""
    rating = (
        scanner.find_first(_RATING, start, fields_end)
        or scanner.find_first(rf"(?<![^\n]){_RATING}", fields_end, end)
        or scanner.find_first(_RATING, 0, fields_end)
    )
    if not rating:
        return
    award = awards.get(rating["rating"].replace("⁄", "/"))
    if rating["value"]:
        xp = int(rating["value"].replace(",", "").replace(" ", ""))
        # A rating that gives another award stays unparsed, as does a role like `Artillery`.
        gap_start = rating.end("rating") if xp == award else rating.start()
        gaps = [(gap_start, scanner.text.index("(", rating.end("rating")))]
        source = scanner.consume_range(*rating.span(), gaps)
        scanner.attributes["xp"] = ParsedValue(xp, source + ")")
    elif (printed := scanner.find_first(_XP, 0, fields_end)) and is_whole_field(printed):
        scanner.record_match("xp", parse_integer(printed), printed)
    elif award is not None:
        scanner.record_match("xp", award, rating)
