"""Find the fields of a creature's stat block, regardless of line wrapping, and the prose."""

import re

from decklog.parsers.stat_blocks.scanner import Scanner, compile_pattern

_HEADINGS = (
    "Defensive Abilities|DR|Immune|Immunities|Resist|Resistances?|SR|Weakness(?:es)?|Offense"
    "|Special Attacks?|Special Abilities|Offensive Abilities|Tactics|Statistics|Before Combat"
    "|During Combat|Base Atk|Base Attack|BAB|CMB|Feats|Skills|Languages|SQ|Combat Gear|Gear"
    "|Ecology|Spell-Like|Spells|Extracts|Psychic Magic|Saves|Saving Throws"
    "|Full Attack|Full Atk|Atk Options|Special Actions|Special Qualities|Possessions|Equipment"
    "|Space/Reach|Face/Reach|SA|SV|Damage Reduction|Vulnerab(?:le|ility|ilities)"
)
_NUMERIC_HEADINGS = "Speed|Spd|Space|Reach|Str|Strength|AC|Init|Initiative|Fort|Fortitude"
_HEADING = (
    rf"(?<![\w-])(?:(?:{_HEADINGS})\b|(?:{_NUMERIC_HEADINGS}):?\s[-+]?\d"
    r"|(?:Melee|Ranged)\b(?!\s(?:[Tt]ouch)\s?\(|\s?\(d?\d))"
).replace(" ", r"\s")
# A wrapped line can begin with `speed` or `melee`, so in mixed-case text a heading needs a capital,
# or else the start of a line and a colon.
_CAPITALIZED_HEADING = re.compile(
    rf"(?<=\n)(?=[a-z ]{{2,20}}:)(?i:{_HEADING})|{_HEADING}|"
    + re.sub(r"(?<!\\)(?!d\?)[a-z]", lambda letter: letter[0].upper(), _HEADING)
)
_CASE_INSENSITIVE_HEADING = re.compile(_HEADING, re.IGNORECASE)
_VERBS_AND_CONDITIONS = (
    "variants?|instead|when|while|if|some|may|can|has|have|gains?|carr(?:y|ies)|uses?|wields?"
    "|adds?|replaces?|is|are|not|he|she|they"
)
_PROSE_WORD = compile_pattern(rf"\b(?:{_VERBS_AND_CONDITIONS})\b")
# These also occur in names, like `sword of the deep`.
_FUNCTION_WORD = compile_pattern(
    rf"\b(?:{_VERBS_AND_CONDITIONS}|an?|the|this|with|him|his|her|its?|their|them)\b"
)
_VARIANT_INTRODUCTION = compile_pattern(r"\b(?:variants?|instead)\b|:$")
_FIGURE_END = re.compile(r"\d(?:\sft\.)?[\s;,\0]|;|OFFENSE|Offense")
_MAX_CONTEXT_LENGTH = 200  # characters


def is_prose(text: str) -> bool:
    return _PROSE_WORD.search(text) is not None


def is_introduced_by_prose(scanner: Scanner, index: int) -> bool:
    """Return whether the label at `index` belongs to prose, as in `Some have Ranged bow +6`."""
    previous_line, line = _get_preceding_lines(scanner, index)
    if line:  # in a block without line breaks, only the text since the last figure counts
        return _FUNCTION_WORD.search(_FIGURE_END.split(line)[-1]) is not None
    return is_prose(previous_line) and _VARIANT_INTRODUCTION.search(previous_line) is not None


def is_after_sentence(scanner: Scanner, index: int) -> bool:
    """Return whether `index` starts a line, and the previous line is a sentence."""
    previous_line, line = _get_preceding_lines(scanner, index)
    return not line and len(_FUNCTION_WORD.findall(previous_line)) > 1


def _get_preceding_lines(scanner: Scanner, index: int) -> tuple[str, str]:
    """Return the previous line and the current one up to `index`, without bracketed text."""
    context = scanner.masked_text[max(index - _MAX_CONTEXT_LENGTH, 0) : index]
    *_, previous_line, line = f"\n{context}".split("\n")
    return previous_line, line


def find_next_heading(scanner: Scanner, start: int, end: int) -> int:
    """Return the offset of the first heading between `start` and `end`, or else `end`."""
    pattern = _CAPITALIZED_HEADING if scanner.has_mixed_case else _CASE_INSENSITIVE_HEADING
    offsets = (match.start() for match in pattern.finditer(scanner.text, start, end))
    return next(filter(scanner.is_outside_brackets, offsets), end)
