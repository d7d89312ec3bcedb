"""Reminders of the defences that a sheet stores and the rules leave to the GM."""

import re
from collections.abc import Iterable

from decklog.errors.message import cite_command, format_message
from decklog.projections.state import Person, State
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.formatting import join_words
lazy from decklog.rules.combat.traits import find_creature_type, get_creature_types

_SELF_HEALING = re.compile(r"fast healing|regenerat", re.IGNORECASE)
_NO_DEFENCE_AGAINST_WEAPONS = re.compile(
    r"(?:improved )?evasion|sr\b|(?:spell|channel) resistance", re.IGNORECASE
)


def format_unplayed_defences(state: State, person: Person, *, is_weapon: bool) -> str | None:
    """List the defences of `person` that may change a weapon's damage, or else an effect's."""
    sheet = person.sheet
    is_healing = any(condition.heals for condition in person.conditions.values())
    defences = [
        text
        for text in sheet.defences or ()
        if not find_creature_type(state, text)
        and not (is_healing and _SELF_HEALING.match(text))
        and not (is_weapon and _NO_DEFENCE_AGAINST_WEAPONS.match(text))
    ]
    for creature_type in get_creature_types(state, sheet).values():
        defences += (creature_type.on_attacked, "" if is_weapon else creature_type.on_effect)
    defences += get_system(state).defences.list_unplayed_defences(
        state, person, is_weapon=is_weapon
    )
    return _format_not_counted(person, defences)


def format_save_defences(state: State, person: Person, purpose: str) -> str | None:
    """List the defences of `person` that may make a roll for `purpose` unnecessary."""
    if purpose != "Fortitude":
        return None
    creature_types = get_creature_types(state, person.sheet).values()
    return _format_not_counted(person, (item.on_fortitude for item in creature_types))


def format_roll_traits(
    state: State, person: Person, purpose: str, *, includes_defences: bool
) -> str | None:
    """List the traits of `person` that the rulebook's `trait` table has for a roll of `purpose`."""
    sheet = person.sheet
    texts = (*(sheet.traits or ()), *(sheet.defences or () if includes_defences else ()))
    if not texts:
        return None
    keys = ["attacks"] if purpose == "attack" else []
    for kind, save_purpose in get_system(state).rolls.SAVE_PURPOSES.items():
        if purpose == save_purpose:
            keys += ("saves", f"{kind}_saves")
    word_lists = (get_rulebook(state).trait.get(key, "").casefold() for key in keys)
    names = tuple(name.strip() for text in word_lists for name in text.split(",") if name.strip())
    return _format_not_counted(
        person, (text for text in texts if text.casefold().startswith(names))
    )


def _format_not_counted(person: Person, defences: Iterable[str]) -> str | None:
    text = "; ".join(filter(None, defences))
    return f"Not counted for {person.name}: {text}." if text else None


def format_self_healing(person: Person) -> str | None:
    """Mention fast healing on the sheet of a wounded `person`, unless a condition applies it."""
    is_wounded = person.hp < person.sheet.hp or person.nonlethal_damage
    defences = join_words(filter(_SELF_HEALING.match, person.sheet.defences or ()))
    if not (is_wounded and defences) or any(sheet.heals for sheet in person.conditions.values()):
        return None
    name = "regeneration" if "regenerat" in defences.casefold() else "fast healing"
    command = cite_command("condition add", f"NAME {name} N")
    return format_message(t"{person.name} has {defences}. {command} applies it each turn.")
