"""Statements: who did what to whom, in parts, so that similar ones can be merged."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from decklog.projections.narrative.recap.names import get_stem, list_name_phrases
from decklog.projections.narrative.records import Clause
from decklog.text.formatting import format_repetitions, join_words, spell_number
from decklog.text.inflection import pluralize_verb

_MERGE_WINDOW = 30  # how many sentences back a statement can move, which keeps the cost linear
_MAX_LISTED_NAMES = 6  # in a statement that `can_abridge`
_ABRIDGED_NAME_COUNT = 3


class Statement(NamedTuple):
    """Reads as its fields in order: `Ada` `casts` `web` `at` `two pirates` `suffix` `detail`."""

    subjects: tuple[str, ...]
    verb: str  # in the singular
    objects: tuple[str, ...] = ()  # ships and people
    suffix: str = ""
    detail: str = ""  # a suffix that a brief recap omits
    things: tuple[str, ...] = ()  # like spells, once for each time
    preposition: str = ""  # between `things` and `objects`
    fallen_names: frozenset[str] = frozenset()  # of those who are already down
    recent_names: frozenset[str] = frozenset()  # that the preceding statement has
    can_abridge: bool = False  # a long list of names may end in `and nine others`
    is_individual: bool = False  # it merges only with a statement of the same subjects

    @property
    def is_intransitive(self) -> bool:
        return not (self.objects or self.things)

    def format_subject(self) -> str:
        return self._format_names(self.subjects)

    def _format_names(self, names: tuple[str, ...]) -> str:
        if not names:
            return ""
        phrases = list_name_phrases(names, self.fallen_names, self.recent_names)
        if not (self.can_abridge and len(phrases) > _MAX_LISTED_NAMES):
            return join_words(phrases)
        other_count = spell_number(len(names) - _ABRIDGED_NAME_COUNT)
        return join_words([*names[:_ABRIDGED_NAME_COUNT], f"{other_count} others"])

    def format_verb(self) -> str:
        return pluralize_verb(self.verb) if len(self.subjects) > 1 else self.verb

    def format_complement(self) -> str:
        """Return all that follows the verb, with its leading space."""
        names = self.objects
        if self.subjects[0] in names and len(self.subjects) == 1:
            names = (*(name for name in names if name != self.subjects[0]), "themselves")
        targets = self._format_names(names)
        things, repetitions = self._format_things() if self.things else ("", "")
        words = filter(None, (things, targets and self.preposition, targets, repetitions))
        return " ".join(["", *words]) + self.suffix + self.detail

    def _format_things(self) -> tuple[str, str]:
        """Return `things`, and how often if there is only one."""
        counts = Counter(self.things)
        if len(counts) == 1 and len(self.things) > 1:
            return self.things[0], format_repetitions(len(self.things))
        phrases = (
            f"{thing} ({format_repetitions(count)})" if count > 1 else thing
            for thing, count in counts.items()
        )
        return join_words(phrases), ""


class Note(NamedTuple):
    text: str


class Scope(Enum):
    """Which recaps have a sentence. A recap is brief if the full one would not fit a message."""

    ALL = auto()
    FULL = auto()
    BRIEF = auto()
    PLAY = auto()  # all, unless it is setup: before the campaign's first game session


type Content = str | Clause | Statement | Note


class Sentence(NamedTuple):
    position: int  # in its section, of a record that it summarizes
    content: Content
    scope: Scope = Scope.ALL


def merge_statements(contents: Iterable[Content]) -> list[Content]:
    """Merge each statement into a similar earlier one, unless a possible cause lies between."""
    merged: list[Content] = []
    for content in contents:
        if not (isinstance(content, Statement) and _merge_backwards(merged, content)):
            merged.append(content)
    for index, (previous, content) in enumerate(pairwise(merged), 1):
        if isinstance(previous, Statement) and isinstance(content, Statement):
            recent_names = frozenset(previous.subjects + previous.objects)
            merged[index] = content._replace(recent_names=recent_names)
    return merged


def _merge_backwards(contents: list[Content], later: Statement) -> bool:
    """Merge `later` into one of `contents`, and return whether that was possible."""
    for index in reversed(range(len(contents))[-_MERGE_WINDOW:]):
        earlier = contents[index]
        if not isinstance(earlier, Statement):
            return False
        if statement := _merge_pair(earlier, later):
            contents[index] = statement
            return True
        if _is_possible_effect(later, earlier):
            return False
    return False


def _merge_pair(earlier: Statement, later: Statement) -> Statement | None:
    if (earlier.verb, earlier.suffix, earlier.detail) != (later.verb, later.suffix, later.detail):
        return None
    if earlier.preposition != later.preposition or bool(earlier.objects) != bool(later.objects):
        return None
    if later.is_individual and earlier.subjects != later.subjects:
        return None
    if later.things:
        has_same_parts = {*earlier.things} == {*later.things} or earlier.objects == later.objects
        if earlier.subjects != later.subjects or not has_same_parts:
            return None
    elif later.objects:  # members of a group act together, but not against each other
        has_same_stems = {*map(get_stem, earlier.subjects)} == {*map(get_stem, later.subjects)}
        if not has_same_stems or not {*earlier.objects}.isdisjoint(later.subjects):
            return None
    return earlier._replace(
        subjects=tuple(dict.fromkeys(earlier.subjects + later.subjects)),
        objects=tuple(dict.fromkeys(earlier.objects + later.objects)),
        things=earlier.things + later.things,
        fallen_names=earlier.fallen_names | later.fallen_names,
    )


def _is_possible_effect(later: Statement, earlier: Statement) -> bool:
    """Return whether either affects someone whom the other names."""
    if earlier.preposition and not earlier.objects:  # a spell, which may affect anyone
        return True
    if later.things and not later.preposition:  # a deal or a loss, whose cause has no name
        return True
    return any(
        not {*other.subjects, *other.objects}.isdisjoint(statement.objects or statement.subjects)
        for statement, other in ((later, earlier), (earlier, later))
    )
