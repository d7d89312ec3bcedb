"""Short descriptions of hit points, modifiers, conditions, weapons and a person's attributes.

The status, the story and the interfaces share them.
"""

import re

from decklog import events as ev
from decklog.dice.damage_notation import format_attack_bonuses
from decklog.text.durations import SECONDS_PER_MINUTE, SECONDS_PER_ROUND, format_seconds
from decklog.text.formatting import format_count, format_signed, join_words

_ATTRIBUTE_LABELS = {
    "flat_footed": "flat-footed",
    "dr": "DR",
    "con": "Con",
    "player": "played by",
    "xp": "XP award",
    "types": "type",
}


def format_hit_points(hp: int, maximum: int, temporary: int, nonlethal: int) -> str:
    text = f"{hp}/{maximum} hp"
    if temporary:
        text += f", {temporary} temporary"
    if nonlethal:
        text += f", {nonlethal} nonlethal"
    return text


def format_death_saves(successes: int, failures: int) -> str:
    return f"{successes} saved, {failures} failed"


def format_modifier_effect(modifier: ev.Modifier) -> str:
    """Return text like `+5 to checks for 1 round, after 1 round`."""
    text = f"{format_signed(modifier.value)} to {modifier.applies_to}"
    if modifier.rounds:
        text += f" for {format_count(modifier.rounds, 'round')}"
    if modifier.wait:
        text += f", after {format_count(modifier.wait, 'round')}"
    return text


def format_remaining_time(rounds: int | None, by_clock: bool | None = None) -> str:
    """Return text like `2 rounds`, or with `by_clock` like `3 hours`. It is empty if untimed."""
    if by_clock and rounds and rounds * SECONDS_PER_ROUND > SECONDS_PER_MINUTE:
        return format_seconds(rounds * SECONDS_PER_ROUND)
    return format_count(rounds, "round") if rounds else ""


def format_condition_label(name: str, remaining_time: str, is_hidden: bool) -> str:
    """Return text like `shaken (2 rounds, secret)`."""
    notes = [remaining_time] if remaining_time else []
    if is_hidden:
        notes.append("secret")
    return f"{name} ({', '.join(notes)})" if notes else name


def rename_condition_part(condition: ev.Condition, bearer_sheet: ev.Sheet) -> ev.Condition:
    """Return `condition` for display, with its ship's name for its `part`."""
    if not (condition.part and isinstance(bearer_sheet, ev.ShipSheet)):
        return condition
    return condition.model_copy(update={"part": bearer_sheet.get_part_name(condition.part)})


def format_form_hp(condition: ev.Condition) -> str:
    return f"{condition.form_hp}/{condition.form_max_hp} hp"


def format_condition_effects(condition: ev.Condition) -> str:
    """Return text like `attack -2, saves -2, 1d6 fire damage each round`."""
    effects = [
        f"{re.sub('ac$', 'AC', statistic).replace('_', ' ')} {format_signed(change)}"
        for statistic, change in (condition.changes or {}).items()
    ]
    effects += (
        f"{effect} on {join_words(rolls)}" for effect, rolls in (condition.rolls or {}).items()
    )
    if condition.form_hp:
        effects.append(format_form_hp(condition))
    if condition.note:
        effects.append(condition.note)
    if condition.flat_footed:
        effects.append("flat-footed")
    if condition.speed_loss:
        effects.append(
            f"speed -{condition.speed_loss}%" if condition.speed_loss < 100 else "speed 0"
        )
    if condition.unseen:
        effects.append("attacks go against flat-footed AC")
    if condition.each_turn and condition.heals:
        effects.append(f"{condition.each_turn[1:]} hp healed each round")
    elif condition.each_turn:
        location = f" to the {condition.part}" if condition.part else ""
        effects.append(f"{condition.each_turn} damage{location} each round")
    return ", ".join(effects)


def format_weapon_bonuses(weapon: ev.Weapon) -> str:
    """Return text like `+5` or `+11/+6/+1`."""
    bonuses = format_attack_bonuses(weapon.attack_bonuses)
    return format_signed(bonuses) if isinstance(bonuses, int) else bonuses


def list_weapon_details(weapon: ev.Weapon) -> list[str]:
    """Return items like `+5`, `1d8` and `firearm`."""
    if weapon.is_called:
        details = ["totals"]
    else:
        details = [format_weapon_bonuses(weapon), weapon.damage or "no damage"]
    if weapon.type:
        details.append(weapon.type)
    details += weapon.riders or ()
    if weapon.kind == "firearm":
        details.append("firearm")
    if weapon.touch:
        details.append("touch")
    if weapon.joins:
        details.append("with the one before")
    return details


def get_attributes(sheet: ev.PersonSheet) -> dict[str, int | str]:
    """Return the optional attributes that `sheet` sets, as a stat block prints them."""
    numbers = {
        "touch": sheet.touch,
        "flat_footed": sheet.flat_footed,
        "fort": sheet.fort,
        "ref": sheet.ref,
        "will": sheet.will,
    }
    defences = {
        "saves": [f"{name.title()} {bonus:+}" for name, bonus in (sheet.saves or {}).items()],
        "skills": [
            f"{name.capitalize()} {bonus:+}"
            for name, bonus in (sheet.skills or {}).items()
            if bonus != (sheet.saves or {}).get(name)  # which shows that modifier already
        ],
        "dr": [f"{amount}/{bypass}" for bypass, amount in (sheet.dr or {}).items()],
        "resist": [f"{kind} {amount}" for kind, amount in (sheet.resist or {}).items()]
        or sheet.resistant
        or (),
        "immune": sheet.immune or (),
        "vulnerable": sheet.vulnerable or (),
        "defences": sheet.defences or (),
        "types": sheet.types or (),
    }
    attributes: dict[str, int | str] = {
        **{key: number for key, number in numbers.items() if number is not None},
        **{key: ", ".join(items) for key, items in defences.items() if items},
    }
    for key in ("player", "level", "shares", "xp", "death_saves"):
        if (value := vars(sheet).get(key)) is not None:
            attributes[key] = value
    if not sheet.con:
        attributes["con"] = "none"
    return attributes


def format_attribute(key: str, value: int | str) -> str:
    """Format an item of `get_attributes`, like `touch 12`, `Ref +4` or `DR 5/magic`."""
    if key in ("fort", "ref", "will"):
        return f"{key.capitalize()} {int(value):+}"
    if key == "death_saves":
        return "makes death saves" if value else "dies at 0 hp"
    if key == "defences":
        return str(value)
    return f"{_ATTRIBUTE_LABELS.get(key, key)} {value}"


def format_victor(name: str, *, is_ship: bool, is_party: bool) -> str:
    """Return the subject of a sentence on the victory that the ship or person `name` represents."""
    if is_party:
        return "The party"
    return name if is_ship else f"The side of {name}"
