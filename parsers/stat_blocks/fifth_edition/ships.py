"""Parse a 5e ship's stat block, or her row of a vehicle table, into the fields of `ShipAdd`."""

from collections.abc import Collection

from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.parsers.stat_blocks.classifier import SHIP_LINE
from decklog.parsers.stat_blocks.fifth_edition.ship_components import (
    AC_LABEL,
    Section,
    parse_parts,
    parse_weapons,
    split_sections,
)
from decklog.parsers.stat_blocks.fifth_edition.text import build_scanner
from decklog.parsers.stat_blocks.names import parse_name
from decklog.parsers.stat_blocks.scanner import (
    HP,
    MAX_STAT_BLOCK_LENGTH,
    SEP,
    VALUE,
    ParsedValue,
    Scanner,
    compile_pattern,
    parse_integer,
)
from decklog.parsers.stat_blocks.ship import ParsedEngineGroup, ShipBlock
from decklog.parsers.stat_blocks.tables import flatten_tables
from decklog.parsers.validation import validate_text

_FEET_A_ROUND_PER_MPH = 10
_MAX_DEFAULT_WEAPON_CREW = 3  # one each to load, aim and fire
_MPH = r"(?P<speed>\d{1,2})(?:\.\d{1,2}| \d[⁄/]\d)? ?(?:mph|miles? (?:per|an) hour)"
_PACE = rf"(?:travel pace|speed){SEP}(?:[^\n\d]{{0,9}}\d+ ft\. \(\D{{0,9}})?{_MPH}"
_COST = r"(?:[\d,]{1,9} gp)"
_QUANTITY = r"(?:-|[\d,]{1,6}|\d?[./⁄]\d{1,2})"
# A row whose cells are only spaces apart, as when copied from a PDF. The cost is second or last.
_ROW = (
    rf"(?<![^\n])(?P<name>[a-z][a-z'’\x20-]{{1,40}}?) (?:{_COST} )?{_MPH} (?P<min_crew>\d{{1,4}})"
    rf" {_QUANTITY} {_QUANTITY} (?P<ac>\d{{1,2}}) (?P<structure>\d{{1,5}})"
    rf" (?P<threshold>\d{{1,2}}|-)(?: {_COST})?(?![^\n])"
)
_FIRST_FIGURE = (
    rf"{SHIP_LINE}|spelljammer \(|creature capacity|travel pace"
    rf"|(?:{AC_LABEL}|{HP}|speed|crew){SEP}\d"
)
_CREATURE_MARKER = r"passive perception|(?:challenge|cr):? [\d/]{1,3} \("
_SHIP_MARKER = rf"{SHIP_LINE}|creature capacity|damage threshold|crew{SEP}\d"


def parse_ship_block(
    pasted_text: str, ship_types: Collection[str], engine_types: Collection[str]
) -> ShipBlock:
    """Parse the ship in `pasted_text`, or raise `InvalidInputError`. Her speed is in mph.

    `ship_types` are the rulebook's names, such as `galley`. A weapon has a heading, so
    `engine_types` is not needed to find it.
    """
    valid_text = validate_text(pasted_text, "A stat block", MAX_STAT_BLOCK_LENGTH)
    scanner = build_scanner(flatten_tables(valid_text))
    _require_ship(scanner)
    if _parse_rows(scanner):
        return ShipBlock(scanner.attributes, [], [], scanner.get_unparsed_text())
    sections = split_sections(scanner)
    parse_parts(scanner, sections)
    if "structure" not in scanner.attributes:
        raise InvalidInputError(
            "This does not read as a ship's stat block: it has no hit points for a hull.",
            "Paste one with labelled figures, like Armor Class 15; Hit Points 300.",
        )
    _parse_speed(scanner, sections[0])
    engines = _parse_crew(scanner, list(parse_weapons(scanner, sections)))
    name_candidates = _parse_name(scanner, sections[0], ship_types)
    return ShipBlock(scanner.attributes, engines, name_candidates, scanner.get_unparsed_text())


def _require_ship(scanner: Scanner) -> None:
    if scanner.find_first(_CREATURE_MARKER) and not compile_pattern(_SHIP_MARKER).search(
        scanner.text
    ):
        raise InvalidInputError(
            "This reads as a creature's stat block.", t"Add it with {cite_command('person paste')}."
        )
    if match := scanner.find_first(rf"(?:hardness|cmd){SEP}\d+"):
        raise InvalidInputError(
            f"'{match[0]}' is another game system's, and this campaign plays D&D 5e.",
            t"Paste a 5e stat block, or give her figures to {cite_command('ship add')}.",
        )


def _parse_rows(scanner: Scanner) -> bool:
    """Record the figures of a `_ROW`, and return whether there is one. Several contradict."""
    rows = list(scanner.find_all(_ROW))
    for row in rows:
        scanner.record_match("name", scanner.quote_range(*row.span("name")), row)
        for name in ("speed", "min_crew", "ac", "structure", "threshold"):
            scanner.record_match(name, int(row[name].replace("-", "0")), row)
    return bool(rows)


def _parse_speed(scanner: Scanner, header: Section) -> None:
    """Record her travel pace, or else the highest of her speeds in feet."""
    if match := scanner.find_first(_PACE, header.start, header.end):
        scanner.record_match("speed", int(match["speed"]), match)
        return
    speeds = scanner.find_all(rf"speed(?: \([a-z]{{3,9}}\))?[.:]{{0,2}} ?{VALUE} ?(?:ft\b\.?|feet)")
    if match := max(speeds, key=parse_integer, default=None):
        scanner.record_match("speed", parse_integer(match) // _FEET_A_ROUND_PER_MPH, match)


def _parse_crew(scanner: Scanner, engines: list[ParsedEngineGroup]) -> list[ParsedEngineGroup]:
    """Record her crew, and return `engines` with theirs.

    A block's crew includes the gunners, and she sails with half of it. So the weapons share the
    other half. A vehicle table's crew is the minimum.
    """
    capacity = scanner.find_first(rf"creature capacity{SEP}{VALUE} crew")
    if not (match := capacity or scanner.find_first(rf"crew{SEP}{VALUE}(?: crew)?")):
        return engines
    crew, engine_count = parse_integer(match), sum(group.engine_count for group in engines)
    if not (capacity or engine_count):
        scanner.record_match("min_crew", crew, match)
        return engines
    share = min(crew // 2 // max(engine_count, 1), _MAX_DEFAULT_WEAPON_CREW)
    engines = [group._replace(crew=group.crew or share) for group in engines]
    gunner_count = sum(group.engine_count * (group.crew or 0) for group in engines)
    scanner.record_match("crew", crew, match)
    scanner.record_match("min_crew", max(min(crew - crew // 2, crew - gunner_count), 0), match)
    return engines


def _parse_name(scanner: Scanner, header: Section, ship_types: Collection[str]) -> list[str]:
    if title := scanner.find_first(r"(?<![^\n])title: (?P<name>[^\n]{1,60})", 0, header.end):
        name = scanner.quote_range(*title.span("name"))
        scanner.attributes["name"] = ParsedValue(name, scanner.consume_range(*title.span()))
        return [name]
    first_figure = scanner.find_first(_FIRST_FIGURE, 0, header.end)
    return parse_name(scanner, first_figure.start() if first_figure else header.end, ship_types)
