"""Parse the components of a 5e ship: her hull, helm, sails, oars and weapons."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from decklog.dice import parse_damage
from decklog.parsers.stat_blocks.fifth_edition.attacks import parse_attack
from decklog.parsers.stat_blocks.fifth_edition.entries import ATTACK_START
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
from decklog.parsers.stat_blocks.ship import ParsedEngineGroup
from decklog.text.inflection import singularize

AC_LABEL = r"(?:ac|armou?r class)"
_HEADING_END = rf"(?=:?(?:\n|\Z|\x20\(?(?:{AC_LABEL}|{HP})\b))"
_HEADING = compile_pattern(
    r"(?<![^\n])(?:(?P<kind>control(?: and movement)?|movement|weapons?|hull)\x20?[:-]\x20?"
    rf"(?!{AC_LABEL}\b|{HP}\b)(?P<name>[a-z\d][^\n]{{0,60}}?)"
    rf"|(?-i:(?=[A-Z]))(?P<bare_name>hull|helm|sails?|oars|actions)){_HEADING_END}"
)
_PARTS_BY_WORD = {"hull": "structure", "oar": "oars", "sail": "sails", "helm": "tiller"}
# Any other means of propulsion, like an elemental engine, is tracked as her sails.
_PARTS_BY_WORD |= {"movement": "sails", "control": "tiller"}
_AC = compile_pattern(rf"\b{AC_LABEL}{SEP}{VALUE}")
_HP = compile_pattern(rf"\b{HP}{SEP}{HP_VALUE}")
_THRESHOLD = compile_pattern(rf"\b(?:(?:damage )?threshold|dt){SEP}(?:{VALUE}|-|none\b)")
_WEAPON_NAME = compile_pattern(
    r"(?:(?P<before>\d{1,3})(?: ?x)? (?!pound|lb|inch))?(?P<kind>[a-z\d][-\w'’\x20]*?)"
    r"(?: ?\(x?(?P<after>\d{1,3})\)| x ?(?P<times>\d{1,3}))?"
    rf"(?: ?\(crew{SEP}(?P<crew>\d{{1,2}})(?: each)?\))?"
)
_ACTION_NAME = compile_pattern(r"(?:\A|\n|\. )(?:fire )?(?P<name>[a-z][-\w'’\x20()]{1,40})[.:] ?\Z")
_MAX_ACTION_NAME_LENGTH = 60
_MIN_RANGE = compile_pattern(
    r"can(?:['’]|no)t hit targets within (\d{1,4}) (?:ft\.?|feet)(?: of it\w*)?"
)


class Section(NamedTuple):
    """A heading, and the range of the text under it."""

    heading: Match | None  # None before the first heading
    start: int
    end: int

    @property
    def is_weapon(self) -> bool:
        return bool(self.heading and self.heading[0].lower().startswith("weapon"))

    @property
    def part(self) -> str | None:
        title = self.heading[0].lower() if self.heading and not self.is_weapon else ""
        return next((part for word, part in _PARTS_BY_WORD.items() if word in title), None)


def split_sections(scanner: Scanner) -> list[Section]:
    headings = list(_HEADING.finditer(scanner.text))
    ends = [*(heading.start() for heading in headings), len(scanner.text)]
    return [
        Section(heading, heading.end() if heading else 0, end)
        for heading, end in zip((None, *headings), ends, strict=True)
    ]


def parse_parts(scanner: Scanner, sections: list[Section]) -> None:
    """Record the figures of each part from its first section. Later ones are upgrades, or spare.

    A block that has no hull section has the hull's figures before its first heading.
    """
    sections_by_part = {"structure": sections[0]}
    for section in reversed(sections):
        if section.part and _HP.search(scanner.text, section.start, section.end):
            sections_by_part[section.part] = section
    for part, section in sections_by_part.items():
        _parse_part(scanner, part, section)


def _parse_part(scanner: Scanner, part: str, section: Section) -> None:
    span, old_names = (section.start, section.end), set(scanner.attributes)
    prefix = "" if part == "structure" else f"{part} "
    for match in _HP.finditer(scanner.text, *span):
        record_hit_points(scanner, part, match)
    for name, pattern in (("ac", _AC), ("threshold", _THRESHOLD)):
        for match in pattern.finditer(scanner.text, *span):
            scanner.record_match(
                prefix + name, parse_integer(match) if match["value"] else 0, match
            )
    if hit_points := scanner.attributes.get("structure"):  # her type's threshold does not apply
        scanner.attributes.setdefault("threshold", hit_points._replace(value=0))
    if section.heading:
        title = scanner.consume_range(*section.heading.span())
        for name in scanner.attributes.keys() - old_names:
            item = scanner.attributes[name]
            scanner.attributes[name] = item._replace(source=f"{title}, {item.source}")


def parse_weapons(scanner: Scanner, sections: list[Section]) -> Iterator[ParsedEngineGroup]:
    """Yield the weapons that have sections, or else those that are listed as actions."""
    weapons = [
        (section, section.heading.start(), *section.heading.span("name"))
        for section in sections
        if section.heading and section.is_weapon
    ]
    for section, start, name_start, name_end in weapons or _iterate_attack_actions(scanner):
        name = _WEAPON_NAME.fullmatch(scanner.text, name_start, name_end)
        if name and (group := _parse_weapon(scanner, section, start, name)):
            yield group


def _iterate_attack_actions(scanner: Scanner) -> Iterator[tuple[Section, int, int, int]]:
    starts = [match.start() for match in compile_pattern(ATTACK_START).finditer(scanner.text)]
    for start, end in zip(starts, [*starts[1:], len(scanner.text)], strict=False):
        if name := _ACTION_NAME.search(
            scanner.text, max(start - _MAX_ACTION_NAME_LENGTH, 0), start
        ):
            yield Section(None, start, end), name.start("name"), *name.span("name")


def _parse_weapon(
    scanner: Scanner, section: Section, start: int, name: Match
) -> ParsedEngineGroup | None:
    """Return the weapon whose title is from `start` to the end of `name`.

    Return None for a ram, which is an attribute, and for an attack that is not understood.
    """
    kind, span = singularize(name["kind"].lower()), (section.start, section.end)
    attack = None
    if match := compile_pattern(ATTACK_START).search(scanner.text, *span):
        if not (attacks := parse_attack(scanner, kind, match.start(), section.end)):
            return None
        attack = attacks[0]
    title = scanner.consume_range(start, name.end())
    source = title + attack.source.removeprefix(kind) if attack else title
    for rider in attack.riders if attack else ():  # no field takes them, so they count as not read
        scanner.append_item("riders", rider, rider)
    if re.search(r"\bram\b", kind):
        if attack and attack.damage:
            dice = re.sub(r"[ \[].*", "", str(parse_damage(attack.damage).dice))
            scanner.attributes.setdefault("ram", ParsedValue(dice, source))
        else:
            scanner.attributes.setdefault("fitted_ram", ParsedValue(True, source))
        return None
    count = int(name["before"] or name["after"] or name["times"] or 1)
    group = ParsedEngineGroup(kind, count, source, crew=int(name["crew"]) if name["crew"] else None)
    if not attack:
        return group
    if min_range := _MIN_RANGE.search(scanner.text, *span):
        scanner.consume_range(*min_range.span())
    return group._replace(
        damage=attack.damage,
        critical="",
        attack=attack.bonuses[0],
        min_range=int(min_range[1]) if min_range else 0,
    )
