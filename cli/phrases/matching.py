"""Matches a command line against the patterns of `table.py`, and fills in the template."""

from collections.abc import Iterator, Mapping, Sequence
from string import digits

from decklog.application.name_matcher import NameMatcher
from decklog.cli.phrases.slots import SLOT_PARSERS, VOCABULARIES, SlotValue
from decklog.cli.phrases.table import PHRASES, Templates
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, join_messages
from decklog.parsers.tokenizer import quote_token

_PLACEHOLDERS = {
    "borne_condition": "NAME CONDITION",
    "newcomers": "NAMES",
    "grappled": "NAME",
    "restrained": "NAME",
    "prisoners": "NAME",
}

type _Values = dict[str, SlotValue]
type _Clause = Sequence[str]  # the words before any option, or an option and its value


def list_phrases(args: list[str], *, is_command: bool) -> dict[str, Templates]:
    """Return the phrases that can start as `args` does. If that `is_command`, it is no slot."""
    verb = args[0].lower()
    return {
        pattern: templates
        for pattern, templates in PHRASES.items()
        if verb in pattern.split()[0].split("|") or (pattern.startswith("{") and not is_command)
    }


def match_templates(
    args: list[str],
    templates_by_pattern: Mapping[str, Templates],
    matcher: NameMatcher,
    extra_values: _Values | None = None,
) -> list[str] | None:
    """Return the command line that `args` stands for, or None. Raise if it is ambiguous."""
    for pattern, templates in templates_by_pattern.items():
        if not (match := _match_pattern(pattern, args, matcher)):
            continue
        values, other_options = match
        values |= {"verb": SlotValue([args[0].lower()]), **(extra_values or {})}
        if name := matcher.find_party_ship_name():
            values["party_ship"] = SlotValue([name])
        if isinstance(templates, tuple):
            filled = (_fill_template(item, values) or [] for item in templates)
            lines = (format_line([*line, *other_options]) for line in filled)
            raise InvalidInputError(
                "It is unclear what that should record.",
                t"Use {join_messages(map(cite_command, lines), ' or ')}.",
            )
        line = _fill_template(templates, values)
        if line and not any(word.startswith("--") and word in line for word in other_options):
            return [*line, *other_options]
    return None


def list_usages(verb: str) -> list[str]:
    """Return the usage of each command that a phrase with the first word `verb` stands for."""
    usages = []
    for pattern, templates in PHRASES.items():
        token = pattern.split()[0]
        vocabulary = VOCABULARIES.get(token[1:-1], {})
        if verb in vocabulary or verb in token.split("|"):
            for template in (templates,) if isinstance(templates, str) else templates:
                usage = template.replace(token, vocabulary[verb]) if vocabulary else template
                words = usage.replace("{verb}", verb).replace("{words}", "").split()
                usages.append(" ".join(map(_format_placeholder, words)))
    return list(dict.fromkeys(usages))


def format_line(args: Sequence[str]) -> str:
    return " ".join(quote_token(word) if " " in word else word for word in args)


def _format_placeholder(token: str) -> str:
    if not token.startswith("{"):
        return token
    slot_type = token.strip("{}").rstrip(digits)
    return _PLACEHOLDERS.get(slot_type) or slot_type.rpartition("_")[2].upper()


def _split_clauses(words: Sequence[str]) -> list[_Clause]:
    clauses: list[list[str]] = [[]]
    for word in words:
        if word.startswith("--"):
            clauses.append([])
        clauses[-1].append(word)
    return list(clauses)


def _match_pattern(
    pattern: str, args: list[str], matcher: NameMatcher
) -> tuple[_Values, list[str]] | None:
    """Return the slots' values, and the options of `args` that `pattern` does not list."""
    clauses = _split_clauses(args)
    values: _Values = {}
    for tokens in _split_clauses(pattern.split()):
        is_option = tokens[0].startswith("--")
        for index, clause in enumerate(clauses if is_option else clauses[:1]):
            if (clause_values := _match_clause(tokens, clause, matcher)) is not None:
                values |= clause_values
                del clauses[index]
                break
        else:
            return None
    return values, [word for clause in clauses for word in clause]


def _match_clause(tokens: _Clause, words: _Clause, matcher: NameMatcher) -> _Values | None:
    """Return the reading with the longest first slots, unless another names other entities."""
    readings = list(_iterate_readings(tokens, words, matcher))
    id_sets = {
        frozenset(id_ for item in values.values() for id_ in item.ids) for values in readings
    }
    # A shorter reading may leave part of a list to a slot of text.
    is_unique = readings and all(
        ids <= {id_ for item in readings[0].values() for id_ in item.ids} for ids in id_sets
    )
    return readings[0] if is_unique else None


def _iterate_readings(tokens: _Clause, words: _Clause, matcher: NameMatcher) -> Iterator[_Values]:
    if not tokens:
        if not words:
            yield {}
        return
    token, later_tokens = tokens[0], tokens[1:]
    if not token.startswith("{"):
        if words and words[0].lower() in token.strip("[]").split("|"):
            yield from _iterate_readings(later_tokens, words[1:], matcher)
        if token.startswith("["):
            yield from _iterate_readings(later_tokens, words, matcher)
        return
    name = token.strip("{}")
    parse_slot = SLOT_PARSERS[name.rstrip(digits)]
    for length in range(len(words), -1 if later_tokens else len(words) - 1, -1):
        value = parse_slot(matcher, words[:length])
        # In `sahuagin 5`, the number could be that of one member.
        if value and not (value.is_inferred_group and "".join(words[length:][:1]).isdecimal()):
            for values in _iterate_readings(later_tokens, words[length:], matcher):
                yield {name: value, **values}


def _fill_template(template: str, values: _Values) -> list[str] | None:
    """Return the words of `template`, or None if it needs a value that `values` lacks."""
    words_by_token = {f"{{{name}}}": value.words for name, value in values.items()}
    for name, value in values.items():
        if value.ship_name:
            words_by_token[f"{{{name}_ship}}"] = [value.ship_name]
    tokens = template.split()
    if any(token.startswith("{") and token not in words_by_token for token in tokens):
        return None
    return [word for token in tokens for word in words_by_token.get(token, [token])]
