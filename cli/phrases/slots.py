"""The types of value that a phrase's pattern can contain."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from decklog.actions.base.combat_field_types import is_hand_weapon
from decklog.actions.base.selectors import ID_SEPARATOR
from decklog.application.name_matcher import NameMatcher
from decklog.cli.embedded_names import OUTCOME_WORDS
from decklog.cli.word_binding import ROLL_PREFIX_PATTERN
from decklog.dice.defence_notation import ENERGY_TYPES
from decklog.events import Id, is_ship
from decklog.text.formatting import compress_ranges, join_words
from decklog.text.inflection import singularize


class SlotValue(NamedTuple):
    """The `words` for a template, the `ids` that they name, and the name of their ship."""

    words: Sequence[str]
    ids: tuple[Id, ...] = ()
    ship_name: str | None = None
    is_inferred_group: bool = False  # the name is a plural that equals its singular


type _SlotParser = Callable[[NameMatcher, Sequence[str]], SlotValue | None]


def _map_words(words: str, suffix: str = "") -> dict[str, str]:
    """Map each of `words` to itself, also with `suffix`."""
    return {word + ending: word for word in words.split() for ending in ("", suffix)}


_CONDITIONS_BY_VERB = {
    **{verb: f"{verb}ed" for verb in ("stun", "blind", "charm", "poison", "slow", "bless")},
    **{verb: f"{verb}ed" for verb in ("sicken", "frighten", "deafen", "restrain")},
    **{verb: f"{verb}ed" for verb in ("engulf", "swallow", "enthrall")},
    **{verb: f"{verb}d" for verb in ("dominate", "fascinate", "nauseate", "immobilize")},
    **{verb: f"{verb}d" for verb in ("daze", "entangle", "paralyze", "confuse", "curse")},
    **{"stun": "stunned", "pin": "pinned", "paralyse": "paralyzed", "ignite": "on fire"},
    **{"ko": "unconscious", "knockout": "unconscious", "web": "webbed"},
}
_CONDITIONS = " ".join(set(_CONDITIONS_BY_VERB.values()) - {"on fire"})
# Slots of one word, each with the words that it takes and what they stand for.
VOCABULARIES = {
    "affliction": _CONDITIONS_BY_VERB
    | _map_words(f"{_CONDITIONS} prone shaken asleep invisible grappled burning bleeding"),
    "state": _map_words(
        "ablaze adrift aground blind deaf defeated disabled drunk flat-footed helpless hiding "
        "sinking stuck unconscious leaking listing flooding held bound"
    ),
    "outcome": {word: f"--{word}" for word in OUTCOME_WORDS},
    "role": _map_words("captain pilot helmsman bosun gunner navigator"),
    "ability": {name: f"{name.title()} damage" for name in ("str", "dex", "int", "wis", "cha")},
    "part": _map_words("structure hull rigging tiller helm rudder wheel")
    | _map_words("sail mast oar", "s"),
    "save": _map_words("fort fortitude ref reflex will str dex con int wis cha"),
    "coin": _map_words("pp gp sp cp gold silver"),
    "skill": _map_words(
        "acrobatics arcana athletics bluff climb concentration deception diplomacy insight "
        "intimidate intimidation investigation perception persuasion spellcraft stealth survival "
        "swim strength dexterity constitution intelligence wisdom charisma"
    ),
}
_DAMAGING_SPELL_WORDS = (
    "missiles?|fireball|lightning|scorching|searing|burning|shocking|blast|smite|disintegrate"
    "|acid arrow|acid splash|cone of cold|flame strike|flaming sphere|ice storm|ray of frost"
)
_HEALING_SPELL_WORDS = "cure|heal|healing|lay on hands"
_MIN_PART_SIMILARITY = 0.75
_NUMBER = "[-+−]?[0-9][0-9,]*"
_NOTATION = r"[0-9]*d[0-9%]\S*"
# Slots of any number of words, each with a pattern for those words.
_TEXT_PATTERNS = {
    "words": ".*",  # unlike `text`, it can be empty
    "text": ".+",
    "label": r"\D.*",  # a leading number could be that of a group's member
    "word": "[a-z-]+",
    "title": "[a-z ]+",
    "number": _NUMBER,
    "notation": _NOTATION,
    "amount": rf"t?[0-9][0-9,]*|[0-9]+(?:/[0-9]+)+|{_NOTATION}",
    "bonus_label": r"(?:\D.* )?[-+][0-9]+ (?:to |on )?(?:attack|hit|damage|ac|save|check)s?\b.*",
    "roll": rf"(?:{ROLL_PREFIX_PATTERN.pattern})\S*",
    "duration": r"|(?:for )?[0-9]\S* [a-z]+",
    "time_unit": "(?:round|minute|min|hour|day)s?",
    "damage_type": rf"(?:{'|'.join(ENERGY_TYPES)}|force|bludgeoning|piercing|slashing)\b.*",
    "damaging_spell": rf"(?:.* )?(?:{_DAMAGING_SPELL_WORDS})(?: .*)?",
    "healing_spell": rf"(?:.* )?(?:{_HEALING_SPELL_WORDS})(?: .*)?",
}


def _parse_text(pattern: str, _: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    return SlotValue(words) if re.fullmatch(pattern, " ".join(words), re.IGNORECASE) else None


def _parse_word(
    vocabulary: dict[str, str], _: NameMatcher, words: Sequence[str]
) -> SlotValue | None:
    value = vocabulary.get(" ".join(words).lower())
    return SlotValue(value.split()) if value else None


def _parse_quoted(_: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read one quoted token. `str` drops its source text, which has the quotes."""
    return SlotValue([str(words[0])]) if len(words) == 1 and " " in words[0] else None


def _parse_object(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as an object, unless they are a name or a damage type, or resemble a part."""
    text = " ".join(words).lower()
    is_other = (
        parse_names(matcher, words)
        or SLOT_PARSERS["damage_type"](matcher, words)
        or get_close_matches(text, VOCABULARIES["part"], 1, _MIN_PART_SIMILARITY)
    )
    return None if is_other else SLOT_PARSERS["title"](matcher, words)


def _parse_price(_: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `500` or `500 sp` as an item's price, which is written `(500 gp)`."""
    match = re.fullmatch("([0-9][0-9,]*) ?([pgsc]p)?", " ".join(words))
    return SlotValue([f"({match[1]}", f"{match[2] or 'gp'})"]) if match else None


def parse_names(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as a name, a group or a list. A number is a die, not a member's name."""
    query = " ".join(words).strip()
    if not query or query[0].isdecimal() or not (selection := matcher.find_selection(query)):
        return None
    return SlotValue([selection.query], selection.ids, is_inferred_group=selection.query != query)


def _parse_name_sequence(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as names without commas, the longest first.

    It suits only a verb that has no object: `heal mara finn` could mean that Mara heals Finn.
    """
    for length in range(len(words), 0, -1):
        if value := parse_names(matcher, words[:length]):
            if length == len(words):
                return value
            later = _parse_name_sequence(matcher, words[length:])
            return later and SlotValue(
                [ID_SEPARATOR.join((*value.words, *later.words))], value.ids + later.ids
            )
    return None


def _parse_newcomers(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as names, if there is no encounter for them to join."""
    return None if matcher.has_encounter() else _parse_name_sequence(matcher, words)


def _parse_named_rolls(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `mara 18 pirates 12` as a list of names, and a list with a roll for each of them."""
    queries: list[str] = []
    rolls: list[str] = []
    start = 0
    for index, word in enumerate(words):
        # In `pirate 2 14`, the roll is the last number.
        is_last = not ROLL_PREFIX_PATTERN.match("".join(words[index + 1 : index + 2]))
        if index > start and is_last and re.fullmatch("t?[0-9]+,?", word):
            if not (value := parse_names(matcher, words[start:index])):
                return None
            queries += value.words
            rolls += [word.rstrip(",")] * len(value.ids)
            start = index + 1
    if len(queries) < 2 or start < len(words):
        return None
    return SlotValue([ID_SEPARATOR.join(queries), "/".join(rolls)])


def _parse_entities(
    predicate: Callable[[NameMatcher, Id], bool],
    matcher: NameMatcher,
    words: Sequence[str],
    *,
    is_single: bool = False,
) -> SlotValue | None:
    """Read `words` as ships or people who all satisfy `predicate`."""
    value = parse_names(matcher, words)
    if value is None or (is_single and len(value.ids) > 1):
        return None
    return value if all(predicate(matcher, id_) for id_ in value.ids) else None


def _parse_gunner(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as a person aboard a ship that has engines."""
    value = SLOT_PARSERS["person"](matcher, words)
    ship_name = matcher.find_armed_ship_name(value.ids[0]) if value else None
    return value._replace(ship_name=ship_name) if value and ship_name else None


def _parse_boarder(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as one of the party who is aboard a ship of another side."""
    value = SLOT_PARSERS["person"](matcher, words)
    ship_name = matcher.find_boarded_ship_name(value.ids[0]) if value else None
    return value._replace(ship_name=ship_name) if value and ship_name else None


def _parse_idle_ship(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as the full name of a visible ship of the party, outside any encounter."""
    value = None if matcher.has_encounter() else SLOT_PARSERS["own_ship"](matcher, words)
    name = matcher.find_visible_name(value.ids[0]) if value else None
    return SlotValue([name]) if name else None


def _parse_engine(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read one word as an engine. It has a `ship_name` if only one ship has such engines."""
    if len(words) != 1 or not (ship_names := matcher.list_engine_owner_names(words[0])):
        return None
    return SlotValue(words, ship_name=ship_names[0] if len(ship_names) == 1 else None)


def _parse_unmounted(
    predicate: Callable[[str], bool], matcher: NameMatcher, words: Sequence[str]
) -> SlotValue | None:
    """Read `words` as text that satisfies `predicate`, unless an engine has that name."""
    text = " ".join(words).lower()
    is_match = predicate(text) and not matcher.list_engine_owner_names(singularize(text))
    return SlotValue(words) if is_match else None


def format_visible_names(matcher: NameMatcher, value: SlotValue) -> str | None:
    """Return the full names in `value` for a note, or None if that would disclose a hidden one."""
    names = list(map(matcher.find_visible_name, value.ids))
    return join_words(compress_ranges(filter(None, names))) if all(names) else None


def format_known_names(matcher: NameMatcher, value: SlotValue) -> str | None:
    """Return `format_visible_names`, or None if the players have yet to meet one of them."""
    return format_visible_names(matcher, value) if all(map(matcher.is_known, value.ids)) else None


def _parse_bystander(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as the full name of a visible person, if there is no melee with turns."""
    value = None if matcher.has_melee() else SLOT_PARSERS["person"](matcher, words)
    name = format_known_names(matcher, value) if value else None
    return SlotValue([name]) if name else None


def _parse_retreat_aboard(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `NAMES to SHIP` as a note, if they are aboard that ship. A stranger's is secret."""
    index = words.index("to") if "to" in words else 0
    people = parse_names(matcher, words[:index])
    ship = SLOT_PARSERS["ship"](matcher, words[index + 1 :])
    if not (people and ship and all(matcher.is_aboard(id_, ship.ids[0]) for id_ in people.ids)):
        return None
    names, ship_name = (format_known_names(matcher, item) for item in (people, ship))
    verb = "retreat" if len(people.ids) > 1 else "retreats"
    if names and ship_name:
        return SlotValue([f"{names} {verb} to {ship_name}."])
    return SlotValue([*people.words, verb, "to", *ship.words, "--secret"])


def _parse_borne_condition(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    """Read `words` as names and a condition that they have: `mara fear` or `fear from mara`."""
    for index in range(1, len(words)):
        has_preposition = words[index].lower() in ("from", "on", "of")
        left, right = words[:index], words[index + has_preposition :]
        for names, condition in ((left, right), (right, left)):
            value, query = parse_names(matcher, names), " ".join(condition)
            if value and all(matcher.has_condition(id_, query) for id_ in value.ids):
                return value._replace(words=[*value.words, query])
    return None


def _parse_concentration(
    matcher: NameMatcher, words: Sequence[str], *, is_save: bool
) -> SlotValue | None:
    """Read the word `concentration`, if `is_save` says whether the game system has that save."""
    is_match = [word.lower() for word in words] == ["concentration"]
    return (
        SlotValue([*words]) if is_match and matcher.has_choice("concentration") == is_save else None
    )


def _parse_known_names(matcher: NameMatcher, words: Sequence[str]) -> SlotValue | None:
    value = parse_names(matcher, words)
    names = format_known_names(matcher, value) if value else None
    return SlotValue([names]) if names else None


def _is_person(_: NameMatcher, id_: Id) -> bool:
    return not is_ship(id_)


def _is_ship(_: NameMatcher, id_: Id) -> bool:
    return is_ship(id_)


_parse_entity = partial(_parse_entities, is_single=True)
SLOT_PARSERS: dict[str, _SlotParser] = {
    **{name: partial(_parse_text, pattern) for name, pattern in _TEXT_PATTERNS.items()},
    **{name: partial(_parse_word, vocabulary) for name, vocabulary in VOCABULARIES.items()},
    "object": _parse_object,
    "price": _parse_price,
    "quoted": _parse_quoted,
    "living": partial(_parse_entities, NameMatcher.is_living),
    "pursuer": partial(_parse_entity, NameMatcher.is_pursuer),
    "names": parse_names,
    "listed_names": _parse_name_sequence,
    "named_rolls": _parse_named_rolls,
    "people": partial(_parse_entities, _is_person),
    "ships": partial(_parse_entities, _is_ship),
    "prisoners": partial(_parse_entities, NameMatcher.is_prisoner),
    "grappled": partial(
        _parse_entities, lambda matcher, id_: matcher.has_condition(id_, "grappled")
    ),
    "restrained": partial(
        _parse_entities, lambda matcher, id_: matcher.has_condition(id_, "restrained")
    ),
    "concentration_save": partial(_parse_concentration, is_save=True),
    "concentration_check": partial(_parse_concentration, is_save=False),
    "known_names": _parse_known_names,
    "name": partial(_parse_entity, lambda *_: True),
    "person": partial(_parse_entity, _is_person),
    "ship": partial(_parse_entity, _is_ship),
    "own_ship": partial(_parse_entity, NameMatcher.is_party_ship),
    "other_ship": partial(
        _parse_entity, lambda matcher, id_: is_ship(id_) and not matcher.is_party_ship(id_)
    ),
    "idle_ship": _parse_idle_ship,
    "idle_foes": partial(
        _parse_entities, lambda matcher, id_: not (matcher.has_encounter() or matcher.is_party(id_))
    ),
    "boarder": _parse_boarder,
    "newcomers": _parse_newcomers,
    "gunner": _parse_gunner,
    "engine": _parse_engine,
    "hand_weapon": partial(_parse_unmounted, is_hand_weapon),
    "broadside": partial(_parse_unmounted, {"broadside", "broadsides", "volley"}.__contains__),
    "bystander": _parse_bystander,
    "retreat_aboard": _parse_retreat_aboard,
    "borne_condition": _parse_borne_condition,
}
