"""Summarize a trait, or an action that is not an attack, as a reminder for the GM."""

from textwrap import shorten

from decklog.actions.base.field_types import MAX_NAME_LENGTH
from decklog.parsers.stat_blocks.fifth_edition.abilities import ABILITY, get_ability_name
from decklog.parsers.stat_blocks.fifth_edition.attacks import DICE
from decklog.parsers.stat_blocks.fifth_edition.defences import DAMAGE_TYPE
from decklog.parsers.stat_blocks.fifth_edition.entries import Entry
from decklog.parsers.stat_blocks.scanner import Scanner, compile_pattern, normalize_dice

# These matter when the creature is attacked, and the others on its own turn.
_DEFENSIVE_TRAIT = (
    r"(?:magic|legendary) resistance|regeneration|undead fortitude|relentless|evasion|parry"
    r"|uncanny dodge|\w+ absorption|limited magic immunity|damage transfer|avoidance"
)
_SAVE = (
    rf"dc (?P<dc>\d{{1,2}}) (?P<ability>{ABILITY}) sav"
    rf"|(?P<first_ability>{ABILITY}) saving throw: dc (?P<last_dc>\d{{1,2}})\b"
)
_DAMAGE = rf"(?P<plus>plus \d+ )?\((?P<dice>{DICE})\) ?(?P<type>{DAMAGE_TYPE})"
# What precedes the damage of a failed save does not mention a success.
_FAILURE_DAMAGE = compile_pattern(r"(?:(?!success)(?s:.))+")
_HALF_DAMAGE = r"half as much damage on a success|success: half damage"
_SENTENCE_END = compile_pattern(r"\.\s")
_REGENERATION = r"regains (\d{1,3}) hit points"


def record_trait(scanner: Scanner, entry: Entry) -> None:
    """Record the name of `entry`, with its figures or first sentence, as a `trait` or a `defence`.

    Only the name and a sentence that the reminder quotes in full are consumed.
    """
    text = scanner.text[entry.start : entry.end]
    reminder = entry.name
    if entry.section.endswith("actions") and entry.section != "actions":
        reminder += f" ({entry.section.removesuffix('s')})"
    if entry.name.lower() == "regeneration" and (
        amount := compile_pattern(_REGENERATION).search(text)
    ):
        reminder += f" {amount[1]}"
    elif figures := _summarize_save(text):
        reminder += f": {figures}"
    source = scanner.consume_range(entry.name_start, entry.start)
    attribute = "defence" if compile_pattern(_DEFENSIVE_TRAIT).match(entry.name) else "trait"
    if attribute == "trait" and ":" not in reminder and len(reminder) < MAX_NAME_LENGTH // 2:
        sentence = " ".join(text.split()).partition(". ")[0].rstrip(".")
        reminder = shorten(f"{reminder}: {sentence}".rstrip(": "), MAX_NAME_LENGTH, placeholder="…")
        if reminder.endswith(sentence):
            match = _SENTENCE_END.search(text)
            scanner.consume_range(entry.start, entry.start + match.end() if match else entry.end)
    scanner.append_item(attribute, reminder[:MAX_NAME_LENGTH], source.rstrip(".:"))


def _summarize_save(text: str) -> str:
    """Return text like `DC 15 Dex, 8d6 fire, half on a success`, unless there are several saves."""
    matches = list(compile_pattern(_SAVE).finditer(text))
    saves = {
        (save["dc"] or save["last_dc"], get_ability_name(save["ability"] or save["first_ability"]))
        for save in matches
    }
    if len(saves) != 1:
        return ""
    [(dc, ability)] = saves
    parts = [f"DC {dc} {ability.capitalize()}"]
    terms = list(compile_pattern(_DAMAGE).finditer(text))
    is_on_failure = terms and _FAILURE_DAMAGE.fullmatch(text, matches[0].end(), terms[0].start())
    if is_on_failure and all(term["plus"] for term in terms[1:]):
        amounts = (f"{normalize_dice(term['dice'])} {term['type'].lower()}" for term in terms)
        parts.append(" plus ".join(amounts))
        if compile_pattern(_HALF_DAMAGE).search(text):
            parts.append("half on a success")
    return ", ".join(parts)
