"""Decide whether the words before an attack's figures are its name."""

import re
from collections.abc import Collection

from decklog.parsers.stat_blocks.pathfinder.headings import is_prose
from decklog.parsers.stat_blocks.scanner import compile_pattern

_REMARK = re.compile(r"\s?[(\[][^()\[\]]*[)\]]")
_WORDS = r"[^\W\d_]+(?:(?:[-'’]|['’.,]?\s)[^\W\d_]+){0,7}"
_ENHANCEMENT = r"\+\s?\d(?:/\+\d)?"
_NOUN_PHRASE = re.compile(
    rf"(?:\d{{1,2}}x?\s)?(?:{_ENHANCEMENT}\s)?{_WORDS}"
    rf"(?:(?<=with)\s{_ENHANCEMENT}\s{_WORDS}|\s{_ENHANCEMENT}|\sx\d|\s[12][-\s]?[hH][a-z]*)?"
)
_NON_NAME = compile_pattern(
    # A label of a character sheet, anywhere in the name.
    r"\b(?:damage|dmg|crit(?:ical)?|range|to ?hit|bonus|total|base|atk|bab|weapons|hp|hd|ac"
    r"|(?<!power )(?<!unarmed )attacks?|hit (?:dice|points)|cm[bd]|init(?:iative)?|saves?|saving"
    r"|notes?|skills?|feats?|level|offen[cs]e|combat|standard|action|either"
    r"|att|armou?r class|flat.?footed|ff|fort(?:itude)?|ref(?:lex)?|will|perception|stealth|grapple"
    r"|str|dex|con|int|wis|cha|cr|xp|dr|sr|spd|(?<!\d )(?<!of )speed|space|senses|defen[cs]es?"
    r"|sneak)\b"
    # A word that is a label on its own, and may also be part of a name.
    r"|^(?:melee|ranged|special|power attack|primary|secondary|(?:main|off).?hand"
    r"|(?:one|two).handed|rag(?:e|ing)|charg(?:e|ing)|flanking|deadly aim|rapid shot|twf)$"
    r"|^(?:\+\d )?(?:within|against|vs|with|w(?=/)|no|weapon(?= ))\b|^weapon$|\.$"
    r"|(?-i:[a-z]{3}[A-Z][a-z])"  # two words that copying joined
)
# Signs of a weapon besides the rulebook's words, which are only those that have a damage type.
_WEAPON_SIGN = compile_pattern(
    r"^\+\d |(?:sword|blade|axe|bow|spear|hammer|staff)s?\b|\b(?:mwk?|masterwork|dirk|unarmed"
    r"|touch|splash|strike|breaker|shield|chain|spike|hook|gaff|cudgel|shuriken|starknife|net|bomb|ray|horn)s?\b"
)


def is_attack_name(name: str) -> bool:
    """Return whether `name`, outside its brackets, is a noun phrase that has no label."""
    words = _REMARK.sub("", name)
    return bool(_NOUN_PHRASE.fullmatch(words)) and not (_NON_NAME.search(words) or is_prose(words))


def is_weapon_name(name: str, weapon_words: Collection[str]) -> bool:
    """Return whether `name`, outside its brackets, has one of `weapon_words` or a like sign."""
    text = _REMARK.sub("", name).lower()
    padded_text = f" {text.replace(',', '')} "
    return bool(_WEAPON_SIGN.search(text)) or any(
        f" {word}{suffix} " in padded_text for word in weapon_words for suffix in ("", "s")
    )
