"""The results of the `Campaign` methods that record an entry."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from decklog.actions import Action
from decklog.errors.message import cite_command, format_message
from decklog.events import Event
from decklog.events.serialization.entry import Decision
from decklog.projections.copying import copy_state, deep_copy_state
from decklog.projections.state import State
from decklog.projections.visibility.knowledge import find_introduced_names
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.core.registry import HANDLERS
from decklog.rules.guidance.clock_reminders import iterate_clock_reminders
from decklog.rules.guidance.next_actions import list_next_actions
from decklog.rules.guidance.pending_decisions import list_pending_decisions
from decklog.rules.guidance.reminders import iterate_reminders
from decklog.rules.guidance.secret_mentions import format_secret_mentions
from decklog.rules.guidance.turn_summary import iterate_turn_summary
from decklog.rules.guidance.unplayed_effects import iterate_surprise_reminders
from decklog.rules.unused_input import UnusedInput as UnusedInput
from decklog.rules.unused_input import find_unused_inputs, format_unused_inputs
from decklog.text.formatting import compress_ranges, join_words
lazy from decklog.projections.narrative.records import EventRecord
lazy from decklog.projections.visibility.record_builder import build_gm_entry


def build_gm_records(decision: Decision, before: State) -> tuple[EventRecord, ...]:
    """Return the GM's log lines for `decision`, which was made in the state `before`."""
    return build_gm_entry(decision, copy_state(before)).lines


def format_revealed(names: Sequence[str]) -> str:
    return f"New to the players: {join_words(compress_ranges(names))}."


@dataclass
class Reply:
    """The result of recording entry number `entry`.

    Its text, and the caller's copies of the events and the state, are built on first access.
    """

    entry: int
    secret: bool
    _events: tuple[Event, ...]
    _state: State = field(repr=False)
    _build_lines: Callable[[], Iterable[EventRecord]] = field(repr=False)
    _before: State = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    _find_unused_inputs: Callable[[], list[UnusedInput]] = field(default=list, repr=False)
    _notices: Sequence[str] = field(default=(), repr=False)
    _disclosed_names: Sequence[str] = field(default=(), repr=False)  # disclosed by a correction
    # An interface can replace this, to cite an unused input in the user's own words or omit it.
    cite_input: Callable[[UnusedInput], str | None] = field(
        default=lambda item: item.format_as_typed(), repr=False
    )

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return deepcopy(self._events)

    @cached_property
    def state(self) -> State:
        """The state after the entry."""
        return deep_copy_state(self._state)

    @cached_property
    def lines(self) -> tuple[EventRecord, ...]:
        """The entry's lines in the GM's log."""
        return tuple(self._build_lines())

    @property
    def turn_summary(self) -> list[str]:
        """A summary of the turn that the entry began, if it began one."""
        return list(iterate_turn_summary(self._events, self._state))

    @cached_property
    def revealed(self) -> list[str]:
        """The ships and people that the entry shows to the players for the first time."""
        introduced_names = find_introduced_names(self._before, self._state, self._events)
        return list(dict.fromkeys((*self._disclosed_names, *introduced_names)))

    @cached_property
    def reminders(self) -> list[str]:
        """Notes on what the app did not apply, and on what the players have just learned."""
        texts = [*iterate_reminders(self._events, self._state), *self._notices]
        texts += iterate_clock_reminders(self._events, self._state, is_secret=self.secret)
        if citations := list(filter(None, map(self.cite_input, self._find_unused_inputs()))):
            texts.append(format_unused_inputs(citations))
        if self.revealed:
            texts.append(format_revealed(self.revealed))
        return texts

    @property
    def ships(self) -> list[str]:
        """The flagships of the active encounter, in the order of `round`'s dice."""
        encounter = self._state.active_encounter
        return list(map(self._state.get_name, encounter.flagship_ids)) if encounter else []

    @property
    def decisions(self) -> list[str]:
        """The choices that the GM still has to make."""
        return list_pending_decisions(self._state)

    @property
    def next(self) -> list[str]:
        """The available commands that usually come next, likeliest first."""
        return list_next_actions(self._state)

    def add_notices(self, list_notices: Callable[[int, State, State], Iterable[str]]) -> None:
        """Add the reminders that `list_notices` returns for the entry and the states around it."""
        self._notices = [*self._notices, *list_notices(self.entry, self._before, self._state)]

    def to_json(self) -> dict[str, Any]:
        """Return the object that `decklog --json` prints."""
        return {
            "entry": self.entry,
            "events": [event.to_json() for event in self._events],
            "secret": self.secret,
            "text": [line.text for line in self.lines],
            "decisions": self.decisions,
            "next": self.next,
            "reminders": self.reminders,
            "revealed": self.revealed,
            "warnings": self.warnings,
        }


def build_reply(
    before: State,
    action: Action,
    decision: Decision,
    dice: DiceSource,
    after: State,
    hints: Iterable[str] = (),
) -> Reply:
    """Return the reply to `action`, which gave `decision` with `dice`, from `before` to `after`."""
    notices = [*hints, *iterate_surprise_reminders(before, decision.events)]
    if list_notices := HANDLERS[type(action)].list_notices:
        notices += list_notices(before, action, decision)
    if decision.secret and not action.secret:
        command = cite_command("declassify", str(decision.number))
        notice = (
            t"Its name is a secret, so this entry is one too. {command} shows it to the players."
        )
        notices.append(format_message(notice))
    if mentions := format_secret_mentions(decision, before, after):
        notices.append(mentions)
    return Reply(
        decision.number,
        decision.secret,
        decision.events,
        after,
        _build_lines=lambda: build_gm_records(decision, before),
        _before=before,
        _find_unused_inputs=lambda: find_unused_inputs(before, action, decision, dice),
        _notices=notices,
    )
