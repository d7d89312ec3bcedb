"""Matches a text against an entry's sentences, and tells which entries are worth formatting."""

import re
from collections.abc import Iterator, Sequence

from decklog.application.stream.effective_stream import EffectiveStream
from decklog.application.stream.snapshots import encode_snapshot
from decklog.events.serialization.entry import Decision, Entry
from decklog.projections.narrative.grouping import group_attacks, group_volleys, is_volley
from decklog.projections.narrative.groups import Attack, ShotTable
from decklog.projections.narrative.records import EventRecord
from decklog.projections.narrative.vocabulary import list_stems, normalize_case
from decklog.projections.state import State
from decklog.store.event_store import EntryRow
from decklog.text.matching import normalize_name
from decklog.text.words import strip_links

_LINE_SEPARATOR = "\0"  # not whitespace, so that normalization lets no match span two lines
_MIN_STATE_CHECK_INTERVAL, _MAX_STATE_CHECK_INTERVAL = 6, 48  # entries
_LINK_IN_WORD_PATTERN = re.compile(r"\w\[\[|\]\](?:\w|\[\[)")
# The stems that a condensed attack or volley can have although none of its records' sentences does.
_CONDENSED_STEMS = "DAMAGE FOR HIT NO SHOT UNCONFIRMED"


def contains_text(records: Sequence[EventRecord], normalized_text: str) -> bool:
    """Return whether a line of `records` has `normalized_text`, as typed or as displayed."""
    text = _join_lines([record.text for record in records])
    possible_stems = f"{normalize_case(text)} {_CONDENSED_STEMS}"
    for stem in list_stems(normalized_text):
        if stem not in possible_stems:
            return False
    return normalized_text in normalize_name(text) or normalized_text in normalize_name(
        _join_lines(_list_condensed_texts(records))
    )


def _join_lines(lines: Sequence[str]) -> str:
    """Return `lines` as typed, followed by their displayed form if they have a link."""
    text = _LINE_SEPARATOR.join(lines)
    return text + _LINE_SEPARATOR + strip_links(text) if "[[" in text else text


def _list_condensed_texts(records: Sequence[EventRecord]) -> list[str]:
    """Return the forms in which the attacks and volleys of `records` are shown."""
    items = group_attacks(records, is_brief=True)
    texts = [item.text for item in items if isinstance(item, Attack)]
    for item in group_volleys(records) if is_volley(records) else ():
        if isinstance(item, ShotTable):
            texts += [" · ".join(filter(None, cells)) for cells in item.rows]
        else:
            texts.append(item.text)
    return texts


class StemFilter:
    """Rejects the entries whose sentences cannot have `stem`, a result of `find_logged_stem`.

    It accepts an entry whose JSON has `stem`, and each later one until the state is found to lack
    it. The caller folds each entry into `state` after the test.
    """

    def __init__(self, stem: str, stream: EffectiveStream, state: State) -> None:
        self._stem, self._stream, self._state = stem, stream, state
        self._rows: Iterator[EntryRow] | None = None
        self._check_number: int | None = 0  # the entry before which to search the state, if any
        self._check_interval = _MIN_STATE_CHECK_INTERVAL

    def can_match(self, decision: Decision) -> bool:
        """Test `decision`, which is later than the one that was last tested."""
        number = decision.number
        if self._has_stem(self._read_json(decision)):
            self._check_interval = _MIN_STATE_CHECK_INTERVAL
        elif self._check_number is None or number < self._check_number:
            return self._check_number is not None
        elif self._has_stem(encode_snapshot(number, self._state).body):
            self._check_interval = min(self._check_interval * 2, _MAX_STATE_CHECK_INTERVAL)
        else:
            self._check_number = None
            return False
        self._check_number = number + self._check_interval
        return True

    def _read_json(self, decision: Decision) -> str:
        if type(decision) is not Entry:  # a revision, which has no row of its own
            return decision.model_dump_json(warnings=False)
        number = decision.number
        self._rows = self._rows or self._stream.event_store.read_rows(number, self._stream.as_of)
        while (row := next(self._rows)).number < number:
            pass
        return row.body

    def _has_stem(self, json_text: str) -> bool:
        """Return whether `json_text` has the stem, or an escape or a link that could divide it."""
        return (
            self._stem in normalize_case(json_text)
            or "\\u" in json_text
            or ("[[" in json_text and bool(_LINK_IN_WORD_PATTERN.search(json_text)))
        )
