"""Parse a creature's stat block into attributes named as in `PersonAdd`."""

from collections.abc import Collection, Mapping

from decklog.actions.base.field_types import MAX_NAME_LENGTH
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.parsers.stat_blocks.classifier import (
    FIFTH_EDITION_TYPE_LINE,
    is_third_edition,
)
from decklog.parsers.stat_blocks.creature import (
    ParsedAttack,
    PersonBlock,
    build_ship_block_error,
    check_attack_count,
    parse_group_count,
)
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.fifth_edition.abilities import ABILITIES, parse_abilities
from decklog.parsers.stat_blocks.fifth_edition.attacks import (
    iter_short_attacks,
    parse_attack,
)
from decklog.parsers.stat_blocks.fifth_edition.defences import parse_defences
from decklog.parsers.stat_blocks.fifth_edition.entries import (
    ATTACK,
    ATTACK_START,
    Entry,
    find_entries,
    quote_sentences,
)
from decklog.parsers.stat_blocks.fifth_edition.figures import (
    find_first_figure,
    find_second_block,
    parse_figures,
    parse_xp,
)
from decklog.parsers.stat_blocks.fifth_edition.multiattack import build_full_attacks
from decklog.parsers.stat_blocks.fifth_edition.text import build_scanner
from decklog.parsers.stat_blocks.fifth_edition.traits import record_trait
from decklog.parsers.stat_blocks.names import find_title_above, parse_name
from decklog.parsers.stat_blocks.scanner import Match, ParsedValue, Scanner, compile_pattern

_SHIP_MARKER = r"creature capacity|travel pace|(?<![^\n])(?:large|huge|gargantuan) vehicle"
_MULTIATTACK = compile_pattern(r"multi-? ?attack")
_MAGIC_WEAPONS = compile_pattern(r" ?the [^.,]{1,40}['’]s weapon attacks are magical\.")


def parse_person_block(
    pasted_text: str,
    supplied_fields: Collection[str] = (),
    xp_awards: Mapping[str, int] = frozendict(),
) -> PersonBlock:
    """Parse the first creature's stat block in `pasted_text`, or raise `InvalidInputError`.

    The block may lack `supplied_fields`, such as `hp`. `xp_awards` has the XP for each challenge
    rating, like `5` or `1/2`.
    """
    scanner = build_scanner(pasted_text)
    if is_third_edition(scanner):
        raise InvalidInputError(
            "This reads as a Pathfinder or D&D 3.5 stat block, and the campaign plays D&D 5e.",
            t"Paste a 5e block, or give its figures to {cite_command('person add')}.",
        )
    if scanner.find_first(_SHIP_MARKER):
        raise build_ship_block_error()
    type_line = scanner.find_first(FIFTH_EDITION_TYPE_LINE)
    start = find_first_figure(scanner, type_line.start() if type_line else 0)
    end = find_second_block(scanner, start)
    entries, fields_end = find_entries(scanner, start, end)
    header_start = type_line.start() if type_line and type_line.start() < fields_end else start
    parse_figures(scanner, header_start, fields_end, supplied_fields)
    parse_abilities(scanner, header_start, fields_end)
    parse_defences(scanner, start, fields_end)
    parse_xp(scanner, header_start, fields_end, end, xp_awards)
    if type_line and type_line.start() == header_start:
        _record_creature_type(scanner, type_line)
    attacks, assumptions = _parse_entries(scanner, entries)
    if len(list(scanner.find_all(ATTACK, start, end))) > sum(
        bool(_find_attack_label(scanner, entry)) for entry in entries
    ):
        assumptions.append("an attack that was not read is called as totals")
    attacks += iter_short_attacks(scanner, start, fields_end)
    check_attack_count(len(attacks))
    if (saves := scanner.attributes.get("saves")) and saves.value.count(",") < len(ABILITIES) - 1:
        assumptions.append("+0 for a save that was not read")
    if type_line and (title := find_title_above(scanner.text, header_start)):
        scanner.record_attribute("name", scanner.quote_range(*title), *title)
        name_candidates = []
    else:
        name_candidates = parse_name(scanner, header_start, is_creature=True)
    parse_group_count(scanner)
    return PersonBlock(
        scanner.attributes,
        attacks,
        name_candidates,
        has_second_block=end < len(scanner.text),
        unparsed=scanner.get_unparsed_text(),
        assumptions=assumptions,
    )


def _record_creature_type(scanner: Scanner, type_line: Match) -> None:
    if type_line["type"]:
        source = scanner.consume_range(*type_line.span("type"))
        scanner.attributes["type"] = ParsedValue((source.lower(),), source)


def _parse_entries(scanner: Scanner, entries: list[Entry]) -> tuple[list[ParsedAttack], list[str]]:
    """Return the attacks and the assumptions about them. Record the other entries as reminders."""
    weapons: list[list[ParsedAttack]] = []
    other_attacks: list[ParsedAttack] = []  # like a bonus action, which no Multiattack includes
    multiattack_text, has_magic_weapons = "", False
    for entry in entries:
        if modes := _parse_weapon(scanner, entry):
            if entry.section in ("", "actions", "traits"):
                weapons.append(modes)
            else:
                other_attacks += modes
            check_attack_count(len(weapons) + len(other_attacks))
        elif _MULTIATTACK.match(entry.name):
            multiattack_text += f"{scanner.quote_range(entry.start, entry.end)} "
            source = scanner.consume_range(entry.name_start, entry.start)
            max_length = MAX_NAME_LENGTH - len(entry.name) - 2
            text = quote_sentences(scanner, entry.start, entry.end, max_length)
            scanner.append_item("trait", f"{entry.name}: {text}", source.rstrip(".:"))
        else:
            record_trait(scanner, entry)
            is_passive = entry.section in ("", "traits")
            text = scanner.text[entry.start : entry.end]
            has_magic_weapons |= is_passive and bool(_MAGIC_WEAPONS.match(text))
    attacks = build_full_attacks(multiattack_text, weapons)
    assumptions = ["Multiattack is only a reminder"] if multiattack_text and not attacks else []
    listed = {attack._replace(attack_count=1, joins_previous=False) for attack in attacks}
    attacks += [mode for modes in weapons for mode in modes if mode not in listed] + other_attacks
    if has_magic_weapons:
        attacks = [attack._replace(type="magic") for attack in attacks]
    return attacks, assumptions


def _find_attack_label(scanner: Scanner, entry: Entry) -> Match | None:
    return Cursor(scanner, entry.start, entry.end).peek(ATTACK_START)


def _parse_weapon(scanner: Scanner, entry: Entry) -> list[ParsedAttack]:
    """Return the modes of the attack in `entry`, if any. One that is not understood is called."""
    if not (label := _find_attack_label(scanner, entry)):
        return []
    scanner.consume_range(entry.name_start, entry.start)
    source = scanner.quote_range(entry.name_start, entry.end)
    is_ranged = "melee" not in label[0].lower()
    return parse_attack(scanner, entry.name, entry.start, entry.end) or [
        ParsedAttack(entry.name, source, is_ranged, is_touch=False)
    ]
