"""What a correction gives its caller: an `Amendment`, or the error `Conflict`."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from decklog.application.corrections.rebase import EntryChange
from decklog.application.results import Reply
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message, join_messages

OnConflict = Literal["stop", "go-ahead", "keep-outcome"]

_MAX_CONFLICTS_IN_MESSAGE = 3
_RESOLUTION_HINTS = {"go-ahead": "to accept all that", "keep-outcome": "to correct only the roll"}


@dataclass(kw_only=True)
class Amendment(Reply):
    """The result of a correction. After a preview, `recorded` is false and `entry` is the head."""

    recorded: bool
    revised: int  # the number of entries that change
    changes: list[EntryChange]  # of the first `MAX_REPORTED_CHANGES` revised entries
    conflicts: list[str]
    ways: list[OnConflict]  # the values of `on_conflict` that resolve `conflicts`
    differences: list[str]  # in the current state

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "recorded": self.recorded,
            "revised": self.revised,
            "changes": [asdict(change) for change in self.changes],
            "conflicts": self.conflicts,
            "ways": self.ways,
            "differences": self.differences,
        }


class Conflict(RuleViolationError):
    """An amendment invalidates later entries.

    `conflicts` describes them, and `ways` has the values of `on_conflict` that would succeed.
    """

    def __init__(self, conflicts: list[str], ways: list[OnConflict]) -> None:
        sentences = ["Later entries no longer fit.", *conflicts[:_MAX_CONFLICTS_IN_MESSAGE]]
        if len(conflicts) > _MAX_CONFLICTS_IN_MESSAGE:
            more = t"And more: {cite_option('preview')} lists them." if ways else t"And more."
            sentences.append(format_message(more))
        if ways:
            options = (
                format_message(t"{cite_option(way)} {_RESOLUTION_HINTS[way]}") for way in ways
            )
            advice = t"Add {join_messages(options, ', or ')}."
        else:
            advice = (
                t"First {cite_command('declassify')} or {cite_command('strike')} those entries."
            )
        super().__init__(join_messages(sentences), t"Nothing was recorded. " + advice)
        self.conflicts, self.ways = conflicts, ways
