"""Joins sentences into paragraphs, and omits the words that consecutive statements share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from decklog.projections.narrative.recap.names import get_stem
from decklog.projections.narrative.recap.statements import (
    Content,
    Note,
    Scope,
    Sentence,
    Statement,
    merge_statements,
)
from decklog.projections.narrative.records import Clause
from decklog.text.formatting import capitalize_first, spell_number
from decklog.text.words import strip_links

_LONG_PARAGRAPH_LENGTH = 320  # from this length on, a section starts a new paragraph
_MAX_CLAUSE_COUNT = 3  # in a sentence that has several verbs


def write_paragraphs(
    sections: Iterable[Sequence[Sentence]], is_brief: bool
) -> Iterator[str | Note]:
    """Yield the paragraphs of one day's `sections`. A note or an empty section ends one."""
    text = ""
    for sentences in sections:
        if len(text) >= _LONG_PARAGRAPH_LENGTH or (text and not sentences):
            yield text
            text = ""
        contents = merge_statements(_select_contents(sentences, is_brief))
        for is_note, run in groupby(contents, lambda content: isinstance(content, Note)):
            if is_note:
                yield from filter(None, [text])
                yield from (note for note in run if isinstance(note, Note))
                text = ""
            else:
                words = (capitalize_first(strip_links(item)) for item in _write_sentences([*run]))
                text = " ".join([text, *words]).lstrip()
    yield from filter(None, [text])


def _select_contents(sentences: Iterable[Sentence], is_brief: bool) -> Iterator[Content]:
    omitted_scope = Scope.FULL if is_brief else Scope.BRIEF
    for _, content, scope in sentences:
        if scope is not omitted_scope:
            if is_brief and isinstance(content, Statement):
                yield content._replace(detail="")
            else:
                yield content


def _write_sentences(contents: Sequence[Content]) -> Iterator[str]:
    index = 0
    while index < len(contents):
        content = contents[index]
        if isinstance(content, (Clause, Statement)):
            clauses = _list_parallel_clauses(contents, index)
            if len(clauses) == 1:
                clauses = _list_predicates(contents, index)
            *leading, last = clauses
            yield f"{', '.join(leading)}, and {last}." if leading else f"{last}."
            index += len(clauses)
        else:
            yield str(content)
            index += 1


def _format_clause(content: Clause | Statement) -> Clause:
    if isinstance(content, Clause):
        return content
    return Clause(content.format_subject(), content.format_verb() + content.format_complement())


def _get_subjects(content: Content) -> tuple[str, ...] | None:
    if isinstance(content, Statement):
        return content.subjects
    return (content.subject,) if isinstance(content, Clause) else None


def _list_predicates(contents: Sequence[Content], start: int) -> list[str]:
    """Return clauses like `Ada casts web at Voss` and `fireball at Bo`, from index `start` on."""
    previous = contents[start]
    assert isinstance(previous, (Clause, Statement))
    clauses = [" ".join(_format_clause(previous))]
    for content in contents[start + 1 : start + _MAX_CLAUSE_COUNT]:
        if _get_subjects(content) != _get_subjects(previous):
            break
        assert isinstance(content, (Clause, Statement))
        if isinstance(content, Statement) and _has_same_verb(previous, content):
            clauses.append(content.format_complement().lstrip())
        else:
            clauses.append(_format_clause(content).predicate)
        previous = content
    return clauses


def _has_same_verb(previous: Content, statement: Statement) -> bool:
    is_match = isinstance(previous, Statement) and previous.verb == statement.verb
    return is_match and not statement.is_intransitive


def _list_parallel_clauses(contents: Sequence[Content], start: int) -> list[str]:
    """Return clauses like `Mara kills two pirates` and `Finn one`, from index `start` on."""
    first = contents[start]
    assert isinstance(first, (Clause, Statement))
    clauses = [" ".join(_format_clause(first))]
    if not (stem := _find_object_stem(first)):
        return clauses
    for index in range(start + 1, len(contents)):
        content = contents[index]
        if _find_object_stem(content) != stem:
            break
        assert isinstance(content, Statement)
        if not _has_same_verb(first, content) or content.subjects == _get_subjects(first):
            break
        count = spell_number(len(content.objects))
        clauses.append(f"{content.format_subject()} {count}{content.detail}")
    return clauses


def _find_object_stem(content: Content) -> str | None:
    """Return the name of the group to which all objects of a plain statement belong, if any."""
    if not isinstance(content, Statement) or content.things or content.suffix:
        return None
    stems = {get_stem(name) for name in content.objects}
    is_group = len(stems) == 1 and stems.isdisjoint(content.objects) and not content.fallen_names
    return stems.pop() if is_group else None
