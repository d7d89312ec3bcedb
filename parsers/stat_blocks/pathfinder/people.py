"""Parse a creature's or a character's stat block into attributes named as in `PersonAdd`."""

import re
from collections.abc import Collection, Mapping

from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.parsers.stat_blocks.classifier import (
    CREATURE_LINE,
    is_fifth_edition,
    is_ship_block,
)
from decklog.parsers.stat_blocks.creature import (
    PersonBlock,
    build_ship_block_error,
    build_unclear_field_error,
    check_required_figures,
    parse_group_count,
)
from decklog.parsers.stat_blocks.delimiters import VALUE_END, has_standalone_label, is_whole_field
from decklog.parsers.stat_blocks.experience import parse_level, parse_xp
from decklog.parsers.stat_blocks.names import parse_name
from decklog.parsers.stat_blocks.pathfinder.attacks import parse_attacks
from decklog.parsers.stat_blocks.pathfinder.defences import (
    find_conditional_reduction,
    parse_creature_type,
    parse_defences,
    parse_labelled_type,
)
from decklog.parsers.stat_blocks.pathfinder.figures import (
    AC_LABEL,
    BRACKETED_ARMOR_CLASSES,
    BRACKETED_SAVES,
    COMPOUND_FIELD,
    HP_LABEL,
    HP_LABELS,
    INIT,
    LABELS,
    parse_compound_field,
    parse_unlabelled_armor_classes,
)
from decklog.parsers.stat_blocks.scanner import (
    SEP,
    Match,
    Scanner,
    compile_pattern,
    parse_integer,
    record_hit_points,
)

# Hero Lab prints a raised score as `14/18`, of which the second number is effective. A forum
# profile may print a sum, as in `14 + 2 racial = 16`.
_ABILITY_SCORE = (
    rf"{SEP}(?P<unparsed>\d+/|\d+\x20?\+[^\n=,;]{{1,120}}= ?)?"
    r"(?P<value>\d{1,3}|-+(?! ?\d)|none|n/a)(?![\dd])"
    r"(?: (?P<modifier>[-+]\d{1,2}|0)\b)?"
)
_ABILITY_LINE = rf"str(?:ength)?{SEP}(?:\d|-)[^a-z]{{0,16}}dex"
_TACTICS = r"(?-i:TACTICS)|(?<=\n)tactics\n|(?:before|during) combat\b|base statistics"
_ALIGNMENT = re.compile(r"(?:\b[LNC]?[GNE]|(?<=\n)\w+(?: \w+)?) \Z")  # precedes the size


def parse_person_block(
    pasted_text: str,
    supplied_fields: Collection[str] = (),
    weapon_words: Collection[str] = (),
    xp_awards: Mapping[str, int] = frozendict(),
) -> PersonBlock:
    """Parse the first creature's stat block in `pasted_text`, or raise `InvalidInputError`.

    The block may lack `supplied_fields`, such as `hp`. `weapon_words` are as for `parse_attacks`.
    `xp_awards` has the XP for each challenge rating, like `5` or `1/2`.
    """
    scanner = Scanner(pasted_text)
    if is_fifth_edition(scanner):
        raise InvalidInputError(
            "This reads as a D&D 5e stat block, and the campaign plays Pathfinder.",
            t"Give its figures to {cite_command('person add')}, "
            t"or start a campaign with {cite_command('new', 'NAME --system 5e')}.",
        )
    if is_ship_block(scanner):
        raise build_ship_block_error()
    return _PersonParser(scanner).parse(supplied_fields, weapon_words, xp_awards)


class _PersonParser:
    """Uses the first match of each label: later ones describe a rage, a spell or a companion."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        # A forum profile may have a summary before the stat block, which starts at its type line.
        self._type_line = type_line = scanner.find_first(CREATURE_LINE)
        self._start = 0
        if type_line and scanner.find_first(HP_LABEL, type_line.start()):
            self._start = type_line.start()
        self._end = len(scanner.text)
        self._unclear_fields: dict[str, Match] = {}  # by attribute; their text stays unparsed

    def parse(
        self,
        supplied_fields: Collection[str],
        weapon_words: Collection[str],
        xp_awards: Mapping[str, int],
    ) -> PersonBlock:
        scanner = self._scanner
        for pattern in (BRACKETED_ARMOR_CLASSES, BRACKETED_SAVES):
            for match in pattern.finditer(scanner.text):
                scanner.unmask_range(*match.span())
        abilities_start = self._mask_tactics()
        self._end = self._find_second_block() or self._end
        if abilities_start >= self._end:
            abilities_start = 0
        hit_points = self._find_label(*HP_LABELS)
        matches = self._parse_labelled_figures()
        if hit_points and not is_whole_field(hit_points):
            self._unclear_fields["hp"], hit_points = hit_points, None
        for name in ("hp", "ac"):
            if name in self._unclear_fields and name not in supplied_fields:
                raise build_unclear_field_error(scanner, name, self._unclear_fields[name].start())
        check_required_figures(
            "AC 15; hp 22; Fort +4",
            has_hit_points=bool(hit_points) or "hp" in supplied_fields,
            has_other_figures=bool(matches) or "ac" in supplied_fields,
        )
        if hit_points:
            record_hit_points(scanner, "hp", hit_points)
            matches.append(hit_points)
        self._parse_abilities(abilities_start)
        matches += self._unclear_fields.values()
        figures_start = min((match.start() for match in matches), default=self._end)
        if self._type_line and self._type_line.start() < max(figures_start, self._start + 1):
            parse_creature_type(scanner, self._type_line)
        parse_labelled_type(scanner, self._start, self._end)
        hit_points_end = hit_points.end() if hit_points else figures_start
        parse_defences(scanner, self._start, hit_points_end, abilities_start, self._end)
        parse_xp(scanner, figures_start, self._end, xp_awards)
        parse_level(scanner, figures_start)
        attacks = parse_attacks(scanner, self._start, self._end, weapon_words)
        start = self._start or figures_start
        alignment = _ALIGNMENT.search(scanner.text, max(start - 20, 0), start)
        name_candidates = parse_name(
            scanner, alignment.start() if alignment else start, is_creature=True
        )
        parse_group_count(scanner)
        return PersonBlock(
            scanner.attributes,
            attacks,
            name_candidates,
            has_second_block=self._end < len(scanner.text),
            conditional_reduction=find_conditional_reduction(scanner),
            unparsed=scanner.get_unparsed_text(),
        )

    def _parse_labelled_figures(self) -> list[Match]:
        """Record each whole field of `COMPOUND_FIELD` and `LABELS`, and return the matches."""
        scanner, matches = self._scanner, []
        for compound in filter(is_whole_field, scanner.find_all(COMPOUND_FIELD, 0, self._end)):
            figures = parse_compound_field(compound)
            if figures and figures.keys().isdisjoint(scanner.attributes):
                matches.append(compound)
                for name, value in figures.items():
                    scanner.record_match(name, value, compound)
        for name, labels in LABELS.items():
            if name in scanner.attributes or not (match := self._find_label(*labels)):
                continue
            matches.append(match)
            if is_whole_field(match):
                scanner.record_match(name, parse_integer(match), match)
            elif not (name == "ac" and self._record_armor_classes(match)):
                self._unclear_fields[name] = match
        # The default AC must not replace one that is printed in an unknown form.
        if "ac" not in scanner.attributes and (match := self._find_label(rf"{AC_LABEL}\b")):
            self._unclear_fields.setdefault("ac", match)
        return matches

    def _record_armor_classes(self, ac_match: Match) -> bool:
        """Record `AC 18/14/14`, and return whether it was understood."""
        figures, end = parse_unlabelled_armor_classes(ac_match)
        if not has_standalone_label(ac_match) or self._find_label(
            *LABELS["touch"], *LABELS["flat_footed"]
        ):
            return False
        for name, value in figures.items():
            self._scanner.record_attribute(name, value, ac_match.start(), end)
        return bool(figures)

    def _find_second_block(self) -> int | None:
        """Return the offset of a second initiative bonus that has hit points before and after."""
        scanner = self._scanner
        if not (hit_points := scanner.find_first(HP_LABEL, self._start)):
            return None
        for init in scanner.find_all(INIT, hit_points.end()):
            if scanner.find_first(INIT, self._start, init.start()):
                return init.start() if scanner.find_first(HP_LABEL, init.end()) else None
        return None

    def _find_label(self, *labels: str) -> Match | None:
        """Return the first of `labels` that is in the stat block, or else in the text before it."""
        for start, end in ((self._start, self._end), (0, self._start)):
            for label in labels:
                if end and (match := self._scanner.find_first(label, start, end)):
                    return match
        return None

    def _mask_tactics(self) -> int:
        """Mask the Tactics section, which may have other values, such as those before a rage.

        Return the offset of the ability scores, or 0 if there are none.
        """
        scanner, start, end = self._scanner, self._start, self._end
        base_attack = scanner.find_first(rf"base (?:atk|attack)|bab{SEP}[-+]", start, end)
        lines = list(scanner.find_all(_ABILITY_LINE, start, end))
        # The effective scores are the last ones before the base attack bonus.
        earlier_lines = [
            line for line in lines if base_attack and line.start() < base_attack.start()
        ]
        abilities = earlier_lines[-1] if earlier_lines else next(iter(lines), None)
        if tactics := scanner.find_first(_TACTICS, start, end):
            offsets = (match.start() for match in (abilities, base_attack) if match)
            tactics_end = next((offset for offset in offsets if offset > tactics.start()), end)
            scanner.mask_range(tactics.start(), tactics_end)
        return abilities.start() if abilities else 0

    def _parse_abilities(self, start: int) -> None:
        """Record the Constitution score, the Charisma modifier and the caster level."""
        scanner = self._scanner
        for name, label in (("con", "con(?:stitution)?"), ("cha", "cha(?:risma)?")):
            match = scanner.find_first(label + _ABILITY_SCORE, start, self._end)
            if not (match and is_whole_field(match)):
                continue
            score = int(match["value"]) if match["value"].isdecimal() else 0
            modifier = (score - 10) // 2 if score else 0
            if int(match["modifier"] or modifier) == modifier:
                scanner.record_match(name, modifier if name == "cha" else score, match)
        caster_level = compile_pattern(
            rf"\b(?:CL|caster level):? (?P<value>[1-9]\d?)(?=(?:st|nd|rd|th)\b|{VALUE_END})"
        )
        if match := caster_level.search(scanner.text, self._start, self._end):
            scanner.record_attribute("caster_level", int(match["value"]), *match.span())
