"""Parse a ship's stat block into attributes named as in `ShipAdd`. The speed is under `feet`."""

from collections.abc import Collection, Iterator

from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.parsers.stat_blocks.classifier import SHIP_LINE, SIZE, is_creature_block
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.delimiters import is_whole_field
from decklog.parsers.stat_blocks.names import parse_name
from decklog.parsers.stat_blocks.pathfinder.engines import parse_engines
from decklog.parsers.stat_blocks.scanner import (
    DICE,
    HP,
    HP_VALUE,
    MAX_STAT_BLOCK_LENGTH,
    NUMBER,
    SEP,
    VALUE,
    Match,
    Scanner,
    build_contradiction_error,
    compile_pattern,
    normalize_dice,
    parse_integer,
    record_hit_points,
)
from decklog.parsers.stat_blocks.ship import ShipBlock
from decklog.parsers.stat_blocks.tables import flatten_tables
from decklog.parsers.validation import validate_text

_HULL = r"(?:hull|structure)"
_MAX = r"(?:max(?:imum|\.)?|total|full|top)"
_MIN = r"(?:min(?:imum|\.)?|required)"
_HANDS = (
    r"(?P<crew>\d{1,4}) [a-z ]{1,30}(?:\([^()]{0,40}\) )?(?P<minimum>\(minimum (?P<value>\d+)\))"
)
_COUNT = r"(?:\(\d{1,3}\) )?"  # of oars or masts, as in `Oars hp: (4) 30`
_NONE = r"(?:none\b|n/a\b|no\b(?! \w)|-+(?= ?(?:[;,)]|$))|-+(?=\n))"
_NOT_AFTER_PART = (
    r"(?<!sails )(?<!sail )(?<!oars )(?<!oar )(?<!tiller )(?<!rudder )(?<!current\x20)"
)
_FEET = r" ?(?:ft\b\.?|feet\b|['’])"
_NO_OTHER_UNIT = r"(?!\x20?(?:mi\b|mile|km|knot|square|hex|mph|%))"
_RAM = rf"(?:attack{SEP})?ram(?:ming)?(?: (?:damage|dmg|dam)\.?)?{SEP}"
_AC_AND_HARDNESS = r"ac ?/ ?hardness"
# The label patterns of each attribute, the most reliable first.
_LABELS = {
    "ac": (rf"{_AC_AND_HARDNESS}{SEP}{VALUE}(?= ?/)", rf"(?:ac|armou?r class){SEP}{VALUE}"),
    "touch": (rf"(?<=\d, )touch{SEP}{VALUE}",),
    "hardness": (rf"{_AC_AND_HARDNESS}{SEP}{NUMBER} ?/ ?{VALUE}", rf"hardness{SEP}{VALUE}"),
    "structure": (
        rf"(?:{_MAX} {HP}|{HP} {_MAX}|{_HULL} {HP}|{HP},? {_HULL}|{_HULL}){SEP}{HP_VALUE}",
        rf"{_NOT_AFTER_PART}{HP}{SEP}{HP_VALUE}",
        rf"current\x20{HP}{SEP}{HP_VALUE}",
    ),
    "sails": (
        rf"(?:sails?(?: {HP})?|{HP},? sails){SEP}{_COUNT}{HP_VALUE}(?!{_FEET}){_NO_OTHER_UNIT}",
    ),
    "oars": (
        rf"(?:oars? {HP}|{HP},? oars){SEP}{_COUNT}{HP_VALUE}",
        rf"oars{SEP}(?=\d+ ?/){HP_VALUE}",
    ),
    "tiller": (rf"(?:tiller|rudder)(?: {HP})?{SEP}{HP_VALUE}",),
    "feet": (
        rf"{_MAX} ?(?:tactical )?speed{SEP}{VALUE}{_NO_OTHER_UNIT}",
        rf"(?<!base )speed{SEP}(?:(?:oars|sails?) )?{VALUE}{_NO_OTHER_UNIT}",
    ),
    "ram": (rf"{_RAM}(?P<dice>{DICE})", rf"{_RAM}\((?P<dice>{DICE})\)"),
    "min_crew": (
        rf"(?:{_MIN} crew|crew {_MIN})(?: of |{SEP}){VALUE}",
        rf"(?<!current\x20)(?<!max )(?<!maximum )crew{SEP}{VALUE}",
    ),
    "crew": (rf"current\x20crew{SEP}{VALUE}",),
}
# For each attribute that a block can deny: its label, and the value that means "none".
_ABSENT_VALUES = {
    "ram": (rf"{_RAM}(?<!ram:\x20)(?<!ram\x20)", "0"),  # `Ram: none` denies only a fitted ram
    "sails": (rf"sails?(?: {HP})?{SEP}", 0),
    "oars": (rf"oars?(?: {HP})?{SEP}", 0),
}
_MUSCLE_ONLY = rf"propulsion{SEP}muscle(?:,? (?:or |and )?current)?(?=[;\n]|$)"
_PARTS = ("structure", "sails", "oars", "tiller")
_PART_NAMES = {"sail": "sails", "mast": "sails", "air": "sails", "oar": "oars", "tiller": "tiller"}
_PART_NAMES |= {"rudder": "tiller", "hull": "structure", "structure": "structure"}
_PART_LINE = r"(?<![^\n])(?P<part>hull|structure|sail|oar|tiller|rudder)s?\b:?+(?!\n)"
_PART_FIELDS = {  # by the suffix of the attribute's name
    "ac": rf"(?:ac|armou?r class){SEP}{VALUE}",
    "hardness": rf"hardness{SEP}{VALUE}",
    "now": rf"current(?: {HP})?{SEP}{VALUE}",
    "": rf"(?:{_MAX}(?: {HP})?|{HP}){SEP}{HP_VALUE}",
}
_PART = r"(?P<part>sail|oar|tiller)s?"
_BRACKETS_AFTER_HP = compile_pattern(r"(?: ?hp)?(?: ?\([^()]{0,200}\)){1,3}")
_PART_IN_BRACKETS = (
    compile_pattern(
        rf"{_PART}:?(?: ac{SEP}(?P<ac>\d+),?)?(?: ?{HP})?{SEP}{HP_VALUE}(?: hp)?(?= ?[,;)])"
    ),
    compile_pattern(rf"(?<=[(,;]) ?{HP_VALUE}(?: hp)? {_PART}(?= ?[,;)])"),
)
_PROPULSION = compile_pattern(
    rf"\((?=[^()]{{0,80}}?\b(?P<part>sail|mast|air|oar))[^()]{{0,99}}?\b(?P<hp>{HP}{SEP}{HP_VALUE})\)"
)
_MEANS = r"(?:wind|muscle|current|sails?|oars?|air|water|magic|both|and|or|[ ,/&+])"
_SPEED_SUFFIX = rf"(?:{_FEET})?(?: ?\({_MEANS}{{1,12}}\))?"
_NEXT_SPEED = compile_pattern(rf"[,;/]? ?(?:or |and )?{VALUE}{_FEET}{_SPEED_SUFFIX}")
_OTHER_LABEL = r"(?:squares|cost|cmb|cmd|init|base save|acceleration|propulsion) ?:? ?[-+0-9]"


def parse_ship_block(
    pasted_text: str, ship_types: Collection[str], engine_types: Collection[str]
) -> ShipBlock:
    """Parse the ship's stat block in `pasted_text`, or raise `InvalidInputError`.

    `ship_types` and `engine_types` are the rulebook's names, such as `galley` and `cannon`.
    """
    valid_text = validate_text(pasted_text, "A stat block", MAX_STAT_BLOCK_LENGTH)
    scanner = Scanner(flatten_tables(valid_text))
    if is_creature_block(scanner):
        raise InvalidInputError(
            "This reads as a creature's stat block.", t"Add it with {cite_command('person paste')}."
        )
    if scanner.find_first(rf"(?:section (?:ac|{HP})|hull sections){SEP}{VALUE}"):
        raise InvalidInputError(
            "This ship has figures for each hull section, as in Stormwrack, which are not read.",
            t"Give the figures of the whole hull to {cite_command('ship add')}.",
        )
    engines = parse_engines(scanner, engine_types)
    part_lines = list(_parse_part_lines(scanner))
    matches = {
        name: match for name, labels in _LABELS.items() if (match := _find_label(scanner, labels))
    }
    matches = {name: match for name, match in matches.items() if _is_whole_value(name, match)}
    if _parse_hands(scanner):  # the number after a `Crew` heading is then not the minimum
        matches.pop("min_crew", None)
    if not ("structure" in matches or part_lines) and len(matches) < 2:
        hint = "Paste one with labelled figures, like AC 2; Hardness 5; hp 1,620."
        raise InvalidInputError("This does not read as a ship's stat block.", hint)
    for name, match in matches.items():
        _record_match(scanner, name, match)
    if "structure" in matches:
        _parse_current_hit_points(scanner)
        _parse_bracketed_parts(scanner, matches["structure"].end())
    _parse_propulsion(scanner)
    _parse_absent_values(scanner)
    type_line = _parse_ship_type(scanner, ship_types)
    other_matches = map(scanner.find_first, (_OTHER_LABEL, SHIP_LINE, rf"current\x20{HP}"))
    block_matches = (*matches.values(), *part_lines, *other_matches, type_line)
    start = min(match.start() for match in block_matches if match)
    name_candidates = parse_name(scanner, start, ship_types)
    _split_type_from_name(scanner, ship_types)
    return ShipBlock(scanner.attributes, engines, name_candidates, scanner.get_unparsed_text())


def _find_label(scanner: Scanner, labels: tuple[str, ...]) -> Match | None:
    """Return the most prominent match of the first of `labels` that occurs.

    Raise `InvalidInputError` if equally prominent matches have different values.
    """
    for label in labels:
        if matches := list(scanner.find_all(label)):
            prominence = max(map(scanner.get_prominence, matches))
            first, *ties = (
                match for match in matches if scanner.get_prominence(match) == prominence
            )
            for match in ties:
                if _parse_value(match) != _parse_value(first):
                    raise build_contradiction_error(first[0], match[0])
            return first
    return None


def _is_whole_value(name: str, match: Match) -> bool:
    """Return whether `match` is a whole field. Speeds and `AC/Hardness` have rules of their own."""
    is_compound = compile_pattern(_AC_AND_HARDNESS).match(match[0]) is not None
    return name == "feet" or is_compound or is_whole_field(match)


def _parse_value(match: Match) -> int | str:
    return normalize_dice(match["dice"]) if "dice" in match.groupdict() else parse_integer(match)


def _record_match(scanner: Scanner, name: str, match: Match) -> None:
    if name in _PARTS:
        record_hit_points(scanner, name, match)
    elif name == "feet":
        _record_speed(scanner, match)
    else:
        scanner.record_attribute(name, _parse_value(match), *match.span())


def _record_speed(scanner: Scanner, match: Match) -> None:
    """Record the highest speed in a list that has one for each means of propulsion."""
    speeds = [parse_integer(match)]
    end = (compile_pattern(_SPEED_SUFFIX).match(scanner.text, match.end()) or match).end()
    while next_speed := _NEXT_SPEED.match(scanner.text, end):
        speeds.append(parse_integer(next_speed))
        end = next_speed.end()
    scanner.record_attribute("feet", max(speeds), match.start(), end)


def _parse_current_hit_points(scanner: Scanner) -> None:
    if match := scanner.find_first(rf"current\x20{HP}{SEP}{VALUE}(?! ?/)"):
        scanner.record_attribute("structure now", parse_integer(match), *match.span())


def _parse_part_lines(scanner: Scanner) -> Iterator[Match]:
    """Parse and mask each line like `Sails: AC 6, hp 360`. Yield the match of its first word."""
    for line in list(scanner.find_all(_PART_LINE)):
        part = _PART_NAMES[line["part"].lower()]
        cursor, fields = Cursor(scanner, line.end(), len(scanner.text)), {}
        while field := _accept_part_field(cursor):
            if field[0] in fields:
                break
            fields[field[0]] = field[1]
            if cursor.accept("[,;]") is None and scanner.text.startswith("\n", cursor.position):
                break
        if not fields or (part == "structure" and list(fields) == [""]):  # an ordinary label
            continue
        old_names = set(scanner.attributes)
        for suffix, match in fields.items():
            name = suffix if part == "structure" and suffix in _LABELS else f"{part} {suffix}"
            if suffix:
                scanner.record_attribute(name, parse_integer(match), *match.span())
            else:
                record_hit_points(scanner, part, match)
        scanner.mask_range(line.start(), match.end())
        source = scanner.consume_range(line.start(), match.end())
        for name in scanner.attributes.keys() - old_names:
            scanner.attributes[name] = scanner.attributes[name]._replace(source=source)
        yield line


def _accept_part_field(cursor: Cursor) -> tuple[str, Match] | None:
    matches = ((suffix, cursor.accept(pattern)) for suffix, pattern in _PART_FIELDS.items())
    return next(((suffix, match) for suffix, match in matches if match), None)


def _parse_absent_values(scanner: Scanner) -> None:
    """Parse `Ramming Damage None` and the like, so that no default contradicts them."""
    for name, (label, value) in _ABSENT_VALUES.items():
        if name not in scanner.attributes and (match := scanner.find_first(label + _NONE)):
            scanner.record_attribute(name, value, *match.span())
    if "sails" not in scanner.attributes and (match := scanner.find_first(_MUSCLE_ONLY)):
        scanner.record_attribute("sails", 0, *match.span())


def _parse_hands(scanner: Scanner) -> bool:
    """Parse `22 buccaneers (minimum 10)`, and return whether the block has such a phrase."""
    if match := scanner.find_first(_HANDS):
        scanner.record_attribute("crew", parse_integer(match, "crew"), *match.span("crew"))
        scanner.record_attribute("min_crew", parse_integer(match), *match.span("minimum"))
    return match is not None


def _parse_bracketed_parts(scanner: Scanner, hit_points_end: int) -> None:
    """Parse `(oars 600, sails 320)`. An unlabelled number there is the broken threshold."""
    if not (brackets := _BRACKETS_AFTER_HP.match(scanner.text, hit_points_end)):
        return
    for pattern in _PART_IN_BRACKETS:
        for match in pattern.finditer(scanner.text, *brackets.span()):
            name = _PART_NAMES[match["part"].lower()]
            record_hit_points(scanner, name, match)
            if match.groupdict().get("ac"):
                scanner.record_attribute(f"{name} ac", int(match["ac"][:9]), *match.span())
    pattern = compile_pattern(rf"(?<=\()hardness{SEP}{VALUE}")
    hardness = pattern.search(scanner.text, *brackets.span())
    if hardness and "hardness" not in scanner.attributes:
        _record_match(scanner, "hardness", hardness)


def _parse_propulsion(scanner: Scanner) -> None:
    """Parse the hit points in `Propulsion current (air; one mast, hp 150)`."""
    for match in _PROPULSION.finditer(scanner.text):
        if (name := _PART_NAMES[match["part"].lower()]) not in scanner.attributes:
            scanner.record_attribute(name, parse_integer(match), *match.span("hp"))


def _parse_ship_type(scanner: Scanner, ship_types: Collection[str]) -> Match | None:
    """Record the type in `Colossal warship`, on a line of its own, or in brackets after the name.

    Return the match only for the first form, which is a line of the stat block itself.
    """
    names = "|".join(name.replace("ships", "ship'?’?s") for name in ship_types)
    type_line = scanner.find_first(rf"{SIZE} (?P<value>{names})\b") or scanner.find_first(
        rf"{SIZE} (?:ship|vessel|boat|water vehicle) ?\((?P<value>{names})\)"
    )
    if match := (
        type_line
        or scanner.find_first(
            rf"(?<![^\n])(?:(?:ship )?(?:type|class){SEP})?(?P<value>{names})(?![^\n])"
        )
        or compile_pattern(rf"(?<=\w )\((?P<value>{names})\) \(").search(scanner.text)
    ):
        scanner.record_attribute("type", match["value"], *match.span())
    return type_line


def _split_type_from_name(scanner: Scanner, ship_types: Collection[str]) -> None:
    """Move the type in a name like `Tern (Junk)` to its own attribute."""
    if name := scanner.attributes.get("name"):
        bare_name, _, suffix = name.value.rpartition(" (")
        if bare_name and (ship_type := suffix.removesuffix(")").casefold()) in ship_types:
            scanner.attributes["name"] = name._replace(value=bare_name)
            scanner.attributes.setdefault("type", name._replace(value=ship_type))
