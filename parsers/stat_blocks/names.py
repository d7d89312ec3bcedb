"""Find the name in the text that precedes a stat block."""

import re
from collections.abc import Collection

from decklog.parsers.stat_blocks.classifier import CREATURE_LINE, SHIP_LINE
from decklog.parsers.stat_blocks.experience import CLASS_LEVEL, CLASSES
from decklog.parsers.stat_blocks.scanner import Match, Scanner, compile_pattern

type _Span = tuple[int, int]

_MAX_NAME_WORDS = 8
_MAX_LOWER_CASE_WORDS = 2  # in a name that is not in title case, such as `Giant eel`
_LABEL = (
    r"(?:(?:full|character|ship(?:['’]s)?) )?name(?: ?[:=] ?|\n)"
    r"|(?:the )?(?:ship|vessel|creature) ?: ?"
)
_LABELLED_NAME = compile_pattern(
    rf"(?m)^(?:{_LABEL}|about\x20(?=(?-i:[A-Z])))(?P<value>[^;:\n]{{1,200}}?)(?=\x20CR\b|;|$)"
)
_CHALLENGE_RATING = re.compile(r"[\s(]{0,3}\b(?:CR|Cr|cr)\b:? ?(?:\d+(?:[/⁄]\d)?|-)?\)?(?=[\s/]|$)")
_RATING_ON_SAME_LINE = compile_pattern(r"[\x20,(-]{0,3}cr\b")
# A phrase ends at a line break, a semicolon or the end of a sentence.
_PHRASE = re.compile(
    r"(?P<words>[^\s;](?:(?:(?!(?<=\w{4}\.) |(?<=[!?]) )[^;\n])*(?<![ ,-]))?)[ ,-]*"
)
_NON_NAME = compile_pattern(
    r"(?:xp|source|cr|cost|squares|male|female|alignment|init|senses|aura|about)\b"
    r"|.*:|.*[.!?]$|\((?![^()]*\) \w)|\W*$|size/type|(?:str|dex|con|int|wis|cha) \d|[lnc]?[gne]$"
    r"|(?:defense|offense|description|stat(?:istic)?s|stat block|ship(?:['’]s)? stat\w*)$"
    rf"|.*\b{CREATURE_LINE}|{SHIP_LINE}|.*\b(?:ships|boats|vessels|vehicles)\b|.*\bpg?\. ?\d"
)
# Markup, figures, labels and the words of a forum post, which no name has, wherever it is.
_FOREIGN_TEXT = compile_pattern(
    r"[=<>{}\[\]\\^]|://|\b\d+d\d|\+ ?\d|\b(?:hp|ac|hd|init|xp|speed|hit (?:dice|points)):? ?\d"
    r"|\b(?:(?:fe)?male|race|alignment|posted|wrote|here|hi|hello)\b.|^me$"
    r"|\b(?:posts|stats|stat ?block)\b"
)
_SUBTITLE = rf"(?:[lnc]?[gne] )?{CREATURE_LINE}"
_SHEET_HEADING = compile_pattern(
    r"(?:(?:character|player|campaign|name|class(?:es)?|and|levels?|race|alignment|experience|hit"
    r"|points|dice|ability|abilities|scores?|str|dex|con|int|wis|cha|hp|ac|basics?|info(?:rmation)?"
    r"|sheet|combat|stats|overview|background|appearance|defen[cs]es?|spoiler|show|hide"
    r"|full|block|quote|edit|crunch|lawful|chaotic|neutral|good|evil)\b\W*+)++$"
)
_CLASS_LEVELS = re.compile(r" [a-z(\[].* \d{1,2}\b|\w \d{1,2}/")
# Marks a class before the figures of a status line, as in `Sea Reaver 4 | HP 31/31`.
_STATUS_LINE_LEVEL = re.compile(r"[ /]\d{1,2}\b")
# A web page's title: the name twice, as in `Sea WrenSea Wren`, or `Sea Wren - stat block`.
_PAGE_TITLE = re.compile(r"([A-Z].{4,59}[a-z])\1$|(\S.{0,99}?) - (?i:stat\w*(?: block)?)$")
_DESCRIPTION_WORD = (
    rf"\b(?:{CLASSES}|level|human|elf|dwarf|gnome|halfling|half-(?:orc|elf)|tiefling)\b"
)
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\U0001f300-\U0001faff])+"  # with accents and emoji
_NAME_WORD = rf"""(?!(?i:by)\b)["“'‘]?{_LETTERS}(?:[-'’]{_LETTERS})*["”'’]?"""
_PLAIN_NAME = re.compile(rf"{_NAME_WORD}(?:\.? {_NAME_WORD})*")
# After a label or before a rating, a name may have an epithet, and a remark or a group's count.
_QUALIFIED_NAME = re.compile(rf"{_NAME_WORD}(?:[.,]? {_NAME_WORD})*\.?(?: ?\([\w ,'’-]+\))?")
_TITLE = re.compile(rf"{_NAME_WORD}(?:(?:[.,]? |/){_NAME_WORD})*(?: ?\([\w ,'’-]+\))?")
# What a web page prints under a name: a book's abbreviation, or a badge.
_SOURCE_TAG = re.compile(
    r"[A-Z]\w{0,3}[A-Z]|(?i:legacy|homebrew|learn more|(?:.* )?(?:manual|rules|guide)(?: \(.*)?)"
)
_PARTICLES = {"of", "the", "and", "in", "on", "a", "an", "by", "de", "la", "le", "von", "van", "o'"}


def parse_name(
    scanner: Scanner, block_start: int, types: Collection[str] = (), *, is_creature: bool = False
) -> list[str]:
    """Return the candidate names. Record a sole one as `name`, unless it is doubtful.

    A name in `types`, such as `galley`, is a candidate only if there is no other. If `is_creature`,
    a name must be plain, and one without a label or a rating must be the whole first line.
    """
    preamble = scanner.text[:block_start]
    is_certain, name_pattern = True, _QUALIFIED_NAME
    match = _LABELLED_NAME.search(preamble)
    if not (match and _has_name_shape(match["value"])) and (
        span := _find_phrase_before_rating(preamble)
    ):
        spans = [span]
        if is_creature and span[0] > 0:  # an earlier line may be the title
            is_adjacent = _RATING_ON_SAME_LINE.match(preamble, span[1]) is not None
            is_certain = is_adjacent and not _has_race_and_class(preamble[slice(*span)])
    elif (match := match or _find_name_label(scanner)) and _has_name_shape(match["value"]):
        spans = [match.span("value")]
        scanner.consume_range(match.start(), match.start("value"))
        is_certain = not (is_creature and _has_race_and_class(match["value"]))
        if is_creature and match.start() >= block_start:  # the label may be a companion's
            spans += _find_candidate_spans(preamble, types)
    else:
        spans = _find_candidate_spans(preamble, types)
        is_certain = bool(spans) and _is_title_position(preamble, *spans[0])
        if is_creature:
            is_certain = is_certain and _is_title_line(preamble, *spans[0])
            name_pattern = _PLAIN_NAME
    spans = [_trim_page_title(scanner.text, *span) for span in spans]
    text = scanner.display_text
    spans = list({text[start:end].casefold(): (start, end) for start, end in spans}.values())
    if is_certain and len(spans) == 1:
        [(start, end)] = spans
        name = text[start:end]
        if is_creature and not name_pattern.fullmatch(name):
            return [prefix[0] if (prefix := _PLAIN_NAME.match(name)) else name]
        scanner.record_attribute("name", _remove_enclosing_quotes(name), start, end)
    return [text[start:end] for start, end in spans]


def find_title_above(text: str, type_line_start: int) -> _Span | None:
    """Return the line, or the start of a line, that precedes a type line, if it is only a name."""
    end = len(text[:type_line_start].rstrip())
    start = text.rfind("\n", 0, end) + 1
    line = text[start:end]
    is_name = (
        _TITLE.fullmatch(line) and _has_name_shape(line) and _is_title_case(line.partition(" (")[0])
    )
    is_source = start > 0 and _SOURCE_TAG.fullmatch(line)
    return (start, end) if is_name and not (is_source or _PAGE_TITLE.search(line)) else None


def _has_race_and_class(phrase: str) -> bool:
    return len(compile_pattern(_DESCRIPTION_WORD).findall(phrase)) > 1


def _is_title_line(text: str, start: int, end: int) -> bool:
    """Return whether a phrase is the whole first line, and is not a sentence or a description."""
    phrase = text[start:end]
    is_first_line = (start, end) == (0, text.find("\n"))
    is_sentence = not (_is_title_case(phrase) or len(phrase.split()) <= _MAX_LOWER_CASE_WORDS)
    return is_first_line and not (is_sentence or _has_race_and_class(phrase))


def _remove_enclosing_quotes(name: str) -> str:
    return name[1:-1] if re.fullmatch(r'["“][^"“”]+["”]', name) else name


def _has_name_shape(phrase: str) -> bool:
    phrase = phrase[slice(*_trim_page_title(phrase, 0, len(phrase)))]
    is_short = len(phrase.partition(" (")[0].split()) <= _MAX_NAME_WORDS
    return is_short and not (_FOREIGN_TEXT.search(phrase) or _SHEET_HEADING.match(phrase))


def _is_title_position(text: str, start: int, end: int) -> bool:
    """Return whether the phrase from `start` to `end` can only be the block's title.

    It is first in `text`, or follows a sentence or a heading. After any other text, which may be
    the real title, it is a subtitle. So is a race and a class, alone or in a status line.
    """
    description = compile_pattern(_DESCRIPTION_WORD)
    other_words, word_count = description.subn("", text[start:end])
    is_in_status_line = word_count > 0 and "\n" not in text[end:]
    if is_in_status_line or (word_count > 1 and not re.search(r"[A-Za-z]{3}", other_words)):
        return False
    previous_line = text[:start].rstrip().rpartition("\n")[2]
    return not previous_line or bool(
        previous_line.endswith((".", "!", "?", ":")) or _SHEET_HEADING.match(previous_line)
    )


def _trim_page_title(text: str, start: int, end: int) -> _Span:
    match = _PAGE_TITLE.search(text, start, end)
    return match.span(match.lastindex or 0) if match else (start, end)


def _find_name_label(scanner: Scanner) -> Match | None:
    """Search the whole text, in which only a label that has the word `name` is reliable."""
    matches = _LABELLED_NAME.finditer(scanner.text)
    return next((match for match in matches if "name" in match[0].lower()), None)


def _split_phrases(text: str) -> dict[_Span, str]:
    """Return the phrases of `text` by span, without the colon after a title of several words."""
    phrases = {}
    for match in _PHRASE.finditer(text):
        phrase = match["words"]
        if phrase.endswith(":") and " " in phrase and _is_title_case(phrase):
            phrase = phrase[:-1]
        phrases[match.start(), match.start() + len(phrase)] = phrase
    return phrases


def _find_phrase_before_rating(text: str) -> _Span | None:
    """Return the phrase before the last `CR 5`, unless it describes the creature."""
    ratings = list(_CHALLENGE_RATING.finditer(text))
    if not ratings or not (phrases := _split_phrases(text[: ratings[-1].start()])):
        return None
    (start, _), phrase = phrases.popitem()
    span = start, start + len(phrase.removesuffix(":"))
    is_description = _CLASS_LEVELS.search(phrase) or compile_pattern(_SUBTITLE).match(phrase)
    return span if _has_name_shape(phrase) and not is_description else None


def _find_candidate_spans(text: str, types: Collection[str]) -> list[_Span]:
    """Return short phrases: those in title case, or else whole lines, or else names in `types`."""
    last_line_break = text.rfind("\n")
    phrases = {
        span: phrase
        for span, phrase in _split_phrases(text).items()
        if _has_name_shape(phrase)
        and not (_NON_NAME.match(phrase) or _CLASS_LEVELS.search(phrase))
        and not compile_pattern(CLASS_LEVEL).search(phrase)
        and not (span[0] > last_line_break and _STATUS_LINE_LEVEL.search(phrase))
    }
    type_spans = [span for span, phrase in phrases.items() if _is_type_name(phrase, types)]
    for span in type_spans:
        del phrases[span]
    title_spans = [span for span, phrase in phrases.items() if _is_title_case(phrase)]
    # A lower-case phrase that does not fill its line is probably a fragment of prose.
    line_spans = [
        (start, end)
        for (start, end), phrase in phrases.items()
        if len(phrase.split()) <= _MAX_NAME_WORDS // 2
        and text[start - 1 : start] in ("", "\n")
        and re.match(r"\n(?![a-z])", text[end : end + 2])
    ]
    return title_spans or line_spans or type_spans


def _is_type_name(phrase: str, types: Collection[str]) -> bool:
    """Return whether `phrase` names one of `types`, as `Galley` or `Caravel (Sailing Ship)` do."""
    return phrase.casefold().rpartition("(")[2].rstrip(")") in types


def _is_title_case(phrase: str) -> bool:
    return all(not word[0].islower() or word in _PARTICLES for word in phrase.split())
