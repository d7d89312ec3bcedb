"""Turn the text of Multiattack into full attacks: runs of weapons that are joined and repeated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from decklog.parsers.stat_blocks.creature import MAX_ATTACKS, ParsedAttack
from decklog.text.inflection import singularize
from decklog.text.normalization import normalize_signs

type Weapon = Sequence[ParsedAttack]  # its modes, the main one first
type _Routine = Counter[ParsedAttack]

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: number for number, word in enumerate(_NUMBERS, 1)}
_COUNTS |= {str(number): number for number in _COUNTS.values()}
_COUNTS |= {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
_COUNT = rf"(?:{'|'.join(_COUNTS)})\b"
_KIND = r"(?: (?P<kind>melee|ranged))?(?: weapon| other)?"
# `#2` stands for the name of the weapon with index 2.
_WEAPONS = r"(?P<weapons>#\d+(?:(?:,|,? or|,? and/or)(?: with)? #\d+)*)"
_WITH = r",? (?:either |each )?(?:with|using|to|of)(?: either| an?| any combination of)?"
_ITEMS = tuple(
    re.compile(rf"{pattern}(?:,? in any combination)?")
    for pattern in (
        rf"(?P<count>{_COUNT}){_KIND} {_WEAPONS}(?: attacks?)?",
        rf"(?P<count>{_COUNT})(?: times)?{_KIND}(?: attacks?)?{_WITH} {_WEAPONS}(?: attacks?)?",
        rf"(?:uses|with) {_WEAPONS}(?P<kind>)(?: (?P<count>{_COUNT})(?: times)?)?",
        rf"(?P<count>{_COUNT}){_KIND}(?: attacks?|(?<=twice)| times)(?P<weapons>)"
        r"(?:, only one of which can be(?: with| an?)? #(?P<excluded>\d+)(?: attack)?)?",
    )
)
_TOTAL = re.compile(
    rf"(?P<count>{_COUNT})(?: times)?{_KIND}(?: attacks)? ?[-:,;] ?(?:either )?(?={_COUNT})"
)
_VERB = re.compile(rf"\b(?:makes?(?: either)? (?={_COUNT})|attacks (?={_COUNT}|with))")
_ALTERNATIVE = re.compile(
    rf"(?:,? |-)or (?:(?:it|he|she|they) )?(?:can )?(?:makes? )?(?={_COUNT}|uses)"
)
_CONJUNCTION = re.compile(
    rf"(?:,|,? and(?: then|, if it can,)?) (?:makes )?(?={_COUNT}|uses|can use)"
)
_OTHER_ACTION = re.compile(r"(?:uses|can use) [^#]*")
_EXCEPTION = re.compile(
    r"\b(?:replace|in place|instead|also|additional|if|when|while|can['’]?n?o?t)\b"
)
_POSSESSIVE = re.compile(r"\b(?:its|his|her|their|the) ")
_LIMITED_USE = re.compile(r"recharge|/day", re.IGNORECASE)


def build_full_attacks(text: str, weapons: Sequence[Weapon]) -> list[ParsedAttack]:
    """Return the attacks that the Multiattack `text` combines, or none if it is not understood.

    A weapon has one position in a person's list. So a later combination that needs it again gets a
    copy, like `Bite (with Spear)`.
    """
    attacks: list[ParsedAttack] = []
    listed: set[ParsedAttack] = set()
    for routine in islice(_iter_routines(text, weapons), MAX_ATTACKS):
        if not (leader := next((attack for attack in routine if attack not in listed), None)):
            continue
        for attack in sorted(routine, key=lambda item: item != leader):
            member = attack._replace(attack_count=routine[attack], joins_previous=attack != leader)
            if attack in listed:
                name = f"{attack.name} (with {leader.name})"
                member = member._replace(name=name, source=attack.name)
            attacks.append(member)
        listed.update(routine)
    return attacks


def _iter_routines(text: str, weapons: Sequence[Weapon]) -> Iterator[_Routine]:
    for sentence in re.split(r"\.(?: |$)", _mark_weapons(text, weapons)):
        verb = _VERB.search(sentence)
        if not verb or _EXCEPTION.search(sentence[: verb.start()]):
            continue
        clauses, total = sentence[verb.end() :], None
        for alternative in _ALTERNATIVE.split(clauses):
            if new_total := _TOTAL.match(alternative):
                alternative, total = alternative[new_total.end() :], new_total
            kind = new_total["kind"] if new_total else None
            items = [
                _parse_item(item, weapons, kind)
                for item in _CONJUNCTION.split(alternative)
                if not _OTHER_ACTION.fullmatch(item)
            ]
            counts = [item[0][1] for item in items if item]
            if not items or len(counts) < len(items):
                continue
            # After a total, `or one with ...` is an alternative to the last item only.
            is_partial = total and (new_total or "attack" not in alternative)
            if total and is_partial and sum(counts) != _COUNTS[total["count"]]:
                continue
            yield from _iter_combinations(items)


def _iter_combinations(items: list[list[tuple[Weapon, int]]]) -> Iterator[_Routine]:
    """Yield a routine for each choice of weapons. A weapon on its own has one for each mode."""
    if len(items) == 1:
        yield from (Counter({mode: count}) for modes, count in items[0] for mode in modes)
        return
    for choice in product(*items):
        routine: _Routine = Counter()
        for modes, count in choice:
            routine[modes[0]] += count
        yield routine


def _parse_item(text: str, weapons: Sequence[Weapon], kind: str | None) -> list[tuple[Weapon, int]]:
    """Return each weapon that `text`, like `two with #1 or #2`, allows, with the count."""
    if not (match := next(filter(None, (item.fullmatch(text) for item in _ITEMS)), None)):
        return []
    kind = match["kind"] or kind
    choices = [weapons[int(index)] for index in re.findall(r"\d+", match["weapons"])] or [
        modes
        for index, modes in enumerate(weapons)
        if str(index) != match["excluded"] and not _LIMITED_USE.search(modes[0].name)
    ]
    choices = [
        [mode for mode in modes if not kind or mode.is_ranged == (kind == "ranged")]
        or (modes if match["weapons"] else [])
        for modes in choices
    ]
    return [(modes, _COUNTS[match["count"] or "one"]) for modes in choices if modes]


def _mark_weapons(text: str, weapons: Sequence[Weapon]) -> str:
    """Return `text` in lower case, without possessives, and with `#0` for the first weapon."""
    indexes: dict[str, int] = {}
    names = [re.sub(r" ?\(.*|\+\d ?| \+\d", "", modes[0].name).lower() for modes in weapons]
    last_words = [name.rpartition(" ")[2] for name in names]
    for index, name in enumerate(names):
        indexes.setdefault(singularize(name), index)
    for index, word in enumerate(last_words):  # `its crossbow` is the Heavy Crossbow
        if last_words.count(word) == 1 and word != "attack":
            indexes.setdefault(singularize(word), index)
    text = normalize_signs(text).lower().replace("#", "")
    for name in sorted(filter(None, indexes), key=len, reverse=True):
        name_pattern = re.escape(name).replace(r"\ ", " ?")
        plural = re.sub(r"fe?$", "ves", name_pattern)
        text = re.sub(rf"\b(?:{name_pattern}(?:e?s)?|{plural})\b", f"#{indexes[name]}", text)
    text = re.sub(r" and (?=#\d+,? in any combination)", " or ", _POSSESSIVE.sub("", text))
    return re.sub(rf"\bthrows ({_COUNT})", r"makes \1 ranged", text)
