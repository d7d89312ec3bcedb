"""Parse the damage of one attack, term by term: `1d6+4/18-20 plus 1d6 fire and grab`."""

from dataclasses import dataclass, field

from decklog.dice import parse_damage
from decklog.dice.damage_notation import ABILITY_OR_LEVEL_PATTERN
from decklog.dice.defence_notation import ENERGY_TYPES, normalize_damage_type
from decklog.errors.exceptions import DiceError
from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.scanner import Match, compile_pattern, normalize_dice

POOL = r"(?:[1-9]\d{0,3})?d\d{1,4}(?![\d.]\d|\d)"
ENERGY = rf"(?:{'|'.join(ENERGY_TYPES)}|elec(?:tric(?:al)?)?|lightning|shock)\b"
_FLAT_BONUS = r"[-+] ?\d{1,4}(?![\dd]|\.\d)"
_AMOUNT = rf"(?P<amount>{POOL}(?: ?{_FLAT_BONUS}){{0,4}}|\d{{1,3}}(?![\dd]|\.\d| ?- ?\d))"
# In `1d8+1d6+4` the bonus belongs to the base damage.
_UNTYPED_SUM = rf"(?: ?\+ ?{POOL}){{1,4}}(?: ?{_FLAT_BONUS}){{1,4}}+(?! (?!plus\b)[a-z])"
_TYPE = (
    rf"(?P<type>{ENERGY}(?: energy)?(?! iron)|(?:non-?lethal|bludgeoning|piercing|slashing"
    r"|precision|vicious)\b)(?: (?:damage|dmg)\b)?"
)
_ABILITY_DAMAGE = rf"(?P<ability>{ABILITY_OR_LEVEL_PATTERN.pattern}(?: (?:drain|bleed)\b)?|bleed\b)"
_CRITICAL = (
    r"[,;/]? ?(?P<bracket>[(\[])?(?P<label>crit(?:ical)?s?\b\.?(?: range)?:? ?)?"
    r"(?:(?P<threat>1\d) ?- ?20(?!\d)|(?<=/)20(?!\d)|20(?= ?/? ?x)|(?(label)20(?!\d)|(?!)))?"
    r"(?:[,/]? ?(?:x ?|(?<=/)(?=[2-4](?! ?[-+\w])))(?P<multiplier>[2-9])(?![\dd]))?"
    r"(?<=\d)(?(bracket)[)\]])"
)
# Details that change no roll. They stay unparsed, and the attack is still understood.
_NOTE_TEXT = (
    r"(?:(?:range(?: inc(?:rement|\.)?)?|reach):? ?)?\d{1,4} ?(?:ft\b\.?|feet\b|['’])"
    r"(?: range\b)?(?: increment\b)?"
    r"|dc ?\d{1,2}\b|(?-i:[BPS](?:(?:[/,&]|\s(?:or|and)\s)[BPS]){0,2})\b"
    r"|(?:one|two)[- ]hand(?:ed|s)\b|(?:reach|thrown|light|magic|silver|cold iron)(?= ?[,;)\]])"
)
_NOTE = rf"[,;/]? ?(?:{_NOTE_TEXT}|[(\[](?:{_NOTE_TEXT})[)\]])"
_ASIDE = r"\([^()]{1,80}\)|\[[^\][]{1,80}\]"
# An effect's words run up to the next term. A signed number would be another attack's bonus.
_EFFECT = (
    rf"(?:\+\d{{1,2}} (?=bonus))?(?:(?!\b(?:plus|and|or)\b| [-+]|x\d)[\w '’.%-]|\+(?=\d\b)"
    rf"|{_ASIDE}){{1,120}}+(?= ?(?:[,;/)]|(?:plus|and|or)\b|\+ ?{POOL}|\Z))"
)
_TERM_END = r"(?= ?(?:[,;/)+]|(?:plus|and|or)\b|x ?\d|1\d ?- ?20|crit|\Z))"
_ON_CRITICAL = r"(?P<open>\()?on (?:a )?(?:confirmed )?crit(?:ical)?(?: hit)?\b(?(open)\))"
_CONDITION = compile_pattern(
    r"\b(?:vs|versus|against|if|when|while|unless|on|to|per|dc|rounds?|negative levels?"
    r"|sneak attack|(?:un)?holy|bane|anarchic|axiomatic)\b"
)
_PLAIN_EFFECT = compile_pattern(r"[a-z][a-z' -]*")
# What an attack without dice may do. Other words in their place, like `varies`, are not an effect.
_KNOWN_EFFECT = (
    r"(?=(?:attach|blind|curse|disease|drag|energy drain|entangle|grab|paralysis|poison|pull|push"
    r"|rust|sticky|stun|trip|web))"
)
_MAX_TERMS = 20


@dataclass
class DamageTerms:
    """The terms of an attack's damage. `amount` is empty until the base damage is parsed."""

    amount: str = ""
    type: str = ""
    threat: str = ""
    multiplier: str = ""
    off_hand_amount: str = ""  # the second head of a double weapon
    extras: list[str] = field(default_factory=list)  # in the notation of `parse_damage`
    riders: list[str] = field(default_factory=list)  # qualified effects, verbatim

    def format_notation(self, amount: str) -> str | None:
        """Return the damage with the base `amount`, or None if `parse_damage` rejects it."""
        critical = f"/{self.threat}-20" * bool(self.threat)
        critical += f"/x{self.multiplier}" * bool(self.multiplier)
        if self.type and "d" not in amount:  # the notation has types only on dice and extras
            terms = [f"0{critical}", f"{amount} {self.type}"]
        else:
            terms = [f"{amount}{critical} {self.type}".rstrip()]
        notation = " plus ".join([*terms, *self.extras])
        try:
            parse_damage(notation)
        except DiceError:
            return None
        return notation


def accept_damage(cursor: Cursor, *, is_bracketed: bool) -> DamageTerms | None:
    """Advance `cursor` over the base damage and the terms after it. Return None if there is none.

    The cursor stops at the first text that no rule understands.
    """
    terms = DamageTerms(amount="0")
    cursor.ignore(_NOTE)
    if is_bracketed and cursor.peek(_KNOWN_EFFECT):
        if not _accept_extra(cursor, terms):
            return None
    elif base := cursor.accept(rf"(?:(?:damage|dmg):? ?)?{_AMOUNT}(?P<sum>{_UNTYPED_SUM})?"):
        amount = normalize_dice(base["amount"] + (base["sum"] or ""))
        if ability := cursor.accept(rf"{_ABILITY_DAMAGE}(?: damage\b)?"):
            terms.extras.append(f"{amount} {_get_words(ability, 'ability')}")
        else:
            terms.amount = amount
    else:
        return None
    accept_further_terms(cursor, terms, is_bracketed=is_bracketed)
    return terms


def accept_further_terms(cursor: Cursor, terms: DamageTerms, *, is_bracketed: bool) -> None:
    """Add to `terms` while a rule matches. Outside brackets, `and` starts another attack."""
    for _ in range(_MAX_TERMS):
        if not (
            _accept_critical(cursor, terms)
            or _accept_base_detail(cursor, terms)
            or cursor.ignore(_NOTE)
            or _accept_joined_extra(cursor, terms, is_bracketed=is_bracketed)
        ):
            return


def _accept_critical(cursor: Cursor, terms: DamageTerms) -> bool:
    match = cursor.peek(_CRITICAL)
    if not (match and match[0].strip()):
        return False
    if (match["threat"] and terms.threat) or (match["multiplier"] and terms.multiplier):
        return False
    cursor.accept(_CRITICAL)
    terms.threat = match["threat"] or terms.threat
    terms.multiplier = match["multiplier"] or terms.multiplier
    return True


def _accept_base_detail(cursor: Cursor, terms: DamageTerms) -> bool:
    """Accept the base damage's type, a bonus after that type, or a double weapon's second head."""
    if terms.extras or terms.riders or terms.off_hand_amount:
        return False
    if not terms.type and (match := cursor.accept(rf",? ?{_TYPE}")):
        terms.type = _get_type(match)
    elif terms.type and (match := cursor.accept(_FLAT_BONUS + _TERM_END)):
        terms.amount += normalize_dice(match[0])
    elif match := cursor.accept(rf"/ ?(?={POOL}){_AMOUNT}"):
        terms.off_hand_amount = normalize_dice(match["amount"])
    else:
        return cursor.accept(r"(?:damage|dmg)\b") is not None
    return True


def _accept_joined_extra(cursor: Cursor, terms: DamageTerms, *, is_bracketed: bool) -> bool:
    connector = rf",? ?plus\b|\+ ?(?={POOL}|\d{{1,3}} {ENERGY})|\+(?= ?{_KNOWN_EFFECT})"
    if is_bracketed:
        connector += r"|,? ?and\b" + rf"|,(?= ?(?:{POOL}|{_KNOWN_EFFECT}))"
    position = cursor.position
    if cursor.accept(connector) and _accept_extra(cursor, terms):
        return True
    cursor.position = position
    return False


def _accept_extra(cursor: Cursor, terms: DamageTerms) -> bool:
    """Accept extra damage of a known type, a named effect, or dice with a condition."""
    extra = rf"{_AMOUNT}(?: {_TYPE}| {_ABILITY_DAMAGE}(?: damage\b)?)?"
    if match := cursor.accept(rf"(?>{extra})(?P<critical> {_ON_CRITICAL})?{_TERM_END}"):
        label = _get_type(match) or _get_words(match, "ability")
        suffix = "on a critical" if match["critical"] else ""
        terms.extras.append(
            " ".join(filter(None, (normalize_dice(match["amount"]), label, suffix)))
        )
        return True
    # A lone type, as in `2d6 fire and cold`, splits the damage in a way that is not stated.
    if cursor.peek(_TYPE + _TERM_END) or not (match := cursor.peek(_EFFECT)):
        return False
    text = cursor.scanner.quote_range(*match.span()).removesuffix(".")
    if _PLAIN_EFFECT.fullmatch(text):
        terms.extras.append(text)
    elif _CONDITION.search(text) or (text[:1].isalpha() and not cursor.peek(POOL)):
        terms.riders.append(text)
    else:
        return False
    cursor.accept(_EFFECT)
    return True


def _get_type(match: Match) -> str:
    return normalize_damage_type(_get_words(match, "type").replace("-", ""))


def _get_words(match: Match, group: str) -> str:
    return " ".join((match[group] or "").split())
