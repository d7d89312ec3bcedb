"""Replaying the entries after an amended one, on the old and the new history in lockstep."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from decklog import events as ev
from decklog.actions.base.action import Action
from decklog.actions.ledger import ComputedLedgerAction
from decklog.application.corrections.decisions import get_command_name
from decklog.application.corrections.divergence import (
    StatePart,
    are_states_equal,
    find_differing_parts,
)
from decklog.application.corrections.identities import match_ids
from decklog.application.corrections.rule_drift import downgrade_events_to_v1
from decklog.application.results import build_gm_records
from decklog.errors.exceptions import Refusal
from decklog.errors.message import cite_unquoted_command, format_message
from decklog.events.serialization.entry import Decision
from decklog.projections.audience import is_known
from decklog.projections.retirement import (
    RETIREMENT_TYPES,
    Retirement,
    RetirementLoader,
    build_retirement,
    find_no_retirement,
)
from decklog.projections.state import State
from decklog.projections.visibility.knowledge import get_known_names
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator

MAX_REPORTED_CHANGES = 30
_CONVERGENCE_CHECK_INTERVAL = 16  # in entries: comparing two states costs more than a decision
_RENAMING_OR_RETIRING_EVENTS = {ev.PersonChanged, ev.PersonRetired, ev.ShipChanged, ev.ShipRetired}


class Branch:
    """One history of the campaign, replayed entry by entry from `state`, which it never changes.

    `dice_seed` seeds any die that an entry needs and did not record. `load_retirement` finds
    the retirements before `state`. Later ones are kept only for `unretired_ids`, who return.
    """

    def __init__(
        self,
        state: State,
        dice_seed: object,
        load_retirement: RetirementLoader = find_no_retirement,
        unretired_ids: Collection[ev.Id] = (),
    ) -> None:
        self.retirements: dict[ev.Id, Retirement] = {}
        self._unretired_ids = unretired_ids
        self.new_rolls: list[str] = []  # the dice that the last `redecide` had to roll
        self.session_entries: dict[int, int] = {}  # session number -> the entry that starts it
        self.former_names: list[str] = []  # known to the players until a rename or a retirement
        self.keeps_amounts = False  # set for a correction that changes only visibility
        # Set by `Rebase` while nothing else differs from the old branch.
        self.differing_parts: list[StatePart] | None = None
        self._simulator = Simulator(
            state, lambda id_: self.retirements.get(id_) or load_retirement(id_)
        )
        self._dice_seed = dice_seed

    @property
    def state(self) -> State:
        return self._simulator.state

    def redecide(
        self, recorded: Decision, action: Action, versions: Sequence[Decision] = ()
    ) -> Decision | Refusal:
        """Decide `action` as the entry `recorded`, with that entry's dice, actors and targets.

        What it creates keeps the ids that it has in `versions`, by default in `recorded`.
        """
        result = self._decide(recorded, action, {})
        must_keep_amounts = self.keeps_amounts and isinstance(action, ComputedLedgerAction)
        if must_keep_amounts and _list_amounts(result) != _list_amounts(recorded):
            action = action.model_copy(update={"keeps_amounts": True})
            result = self._decide(recorded, action, {})
        if isinstance(result, Refusal) or result.events == recorded.events:
            return result
        id_overrides = match_ids(versions or (recorded,), result)
        return self._decide(recorded, action, id_overrides) if id_overrides else result

    def advance(self, decision: Decision) -> None:
        """Append `decision` to this history."""
        for event in decision.events:
            if type(event) is ev.SessionStarted:
                self.session_entries[event.number] = decision.number
            elif type(event) in _RENAMING_OR_RETIRING_EVENTS:
                self._collect_former_name(event)
            if self._unretired_ids:
                self._track_retirement(event, decision)
        self._simulator.advance(decision.events)

    def _decide(
        self, recorded: Decision, action: Action, id_overrides: Mapping[ev.Id, ev.Id]
    ) -> Decision | Refusal:
        # The seed depends only on the log, so a preview rolls the dice that will be recorded.
        dice = DiceSource(
            lambda: Random(f"{self._dice_seed} {recorded.number} {recorded.dice}"),
            recorded.dice or {},
        )
        self.new_rolls = dice.new_roll_descriptions
        try:
            decision = self._simulator.decide(
                action,
                dice,
                number=recorded.number,
                timestamp=recorded.at,
                recorded=recorded,
                id_overrides=id_overrides,
            )
        except Refusal as refusal:
            return refusal
        events = recorded.events
        if decision.events == events or downgrade_events_to_v1(decision) == events:
            # At most the format differs. The recorded objects also make later comparisons quick.
            return decision.model_copy(update={"events": events})
        return decision

    def _track_retirement(self, event: ev.Event, decision: Decision) -> None:
        if (id_ := event.subject_id) and id_ in self._unretired_ids:
            if type(event) in RETIREMENT_TYPES:
                self.retirements[id_] = build_retirement(decision, self.state)
            elif isinstance(event, ev.PersonUnretired | ev.ShipUnretired):
                self.retirements.pop(id_, None)

    def _collect_former_name(self, event: ev.Event) -> None:
        id_, new_sheet = event.subject_id, event.attached_sheet
        assert id_
        entity = self.state.people.get(id_) or self.state.ships.get(id_)
        if entity is None or (new_sheet and new_sheet.name == entity.name):
            return
        if is_known(self.state, id_):
            self.former_names.append(entity.name)


class Revision(NamedTuple):
    """The new version of an entry. With a `conflict`, it applies only if the GM goes ahead."""

    decision: Decision
    conflict: str | None = None


# Takes a recorded entry that is not struck, the old branch and the new branch. For an entry that
# does not change, the revision holds the recorded object itself.
Reviser = Callable[[Decision, Branch, Branch], Revision]


@dataclass(frozen=True)
class EntryChange:
    """The text of one entry before and after a correction. `after` is empty if it is struck."""

    entry: int
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass
class Rebase:
    """Advances `old` by the recorded entries and `new` by their revisions, which it collects."""

    old: Branch
    new: Branch
    revisions: list[Decision] = field(default_factory=list)
    new_events: list[ev.Event] = field(default_factory=list)  # in `revisions`, and not in the log
    changes: list[EntryChange] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def advance(self, recorded: Decision, revision: Revision) -> None:
        revised, conflict = revision
        if conflict:
            command_name = get_command_name(recorded)
            label = cite_unquoted_command(command_name) if command_name else "struck"
            self.conflicts.append(format_message(t"Entry {recorded.number} ({label}): {conflict}"))
        if revised is not recorded:
            self.revisions.append(revised)
            if _list_state_changes(revised) != _list_state_changes(recorded):
                self.new.differing_parts = None  # until the next check
            pairs = zip_longest(revised.events, recorded.events)
            self.new_events += (new for new, old in pairs if new and new != old)
            if len(self.changes) < MAX_REPORTED_CHANGES:
                before = _format_lines(recorded, self.old.state)
                after = _format_lines(revised, self.new.state)
                self.changes.append(EntryChange(recorded.number, before, after))
        self.old.advance(recorded)
        self.new.advance(revised)

    def redecide_descendants(self, descendants: Iterable[Decision], revise: Reviser) -> int | None:
        """Revise `descendants` until the branches converge.

        Return the number of an entry after which their states are equal, or None if there is none.
        """
        last_number = self.revisions[0].number
        for index, recorded in enumerate(descendants):
            if index % _CONVERGENCE_CHECK_INTERVAL == 0 and self._check_convergence():
                return last_number
            revision = Revision(recorded)
            if recorded.action:
                revision = revise(recorded, self.old, self.new)
            self.advance(recorded, revision)
            last_number = recorded.number
        return last_number if self._check_convergence() else None

    def get_disclosed_names(self, old_final: State, new_final: State) -> list[str]:
        """Return the names that the players read in the corrected log, and not in the old one."""
        old_names = {*self.old.former_names, *get_known_names(old_final)}
        new_names = (*self.new.former_names, *get_known_names(new_final, include_party=False))
        return [name for name in new_names if name not in old_names]

    def _check_convergence(self) -> bool:
        """Return whether the states are equal, and update `new.differing_parts`."""
        old, new = self.old, self.new
        if new.differing_parts is None:  # otherwise, equal events have changed no other part
            new.differing_parts = find_differing_parts(old.state, new.state)
        return (
            new.differing_parts is not None
            and old.retirements == new.retirements  # or someone may yet return with what differs
            and are_states_equal(old.state, new.state)
        )


def _list_state_changes(decision: Decision) -> list[ev.Event]:
    """Return the events of `decision`, except its rolls, which have no fold."""
    return [event for event in decision.events if type(event) is not ev.Rolled]


def _list_amounts(result: Decision | Refusal) -> list[tuple[ev.Id | None, str, ev.Amount]]:
    return [
        (event.subject_id, event.name, event.change)
        for event in (result.events if isinstance(result, Decision) else ())
        if type(event) is ev.TallyChanged
    ]


def _format_lines(decision: Decision, before: State) -> tuple[str, ...]:
    return tuple(record.text for record in build_gm_records(decision, before))
