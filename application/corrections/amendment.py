"""Amendments: one appended entry that holds the revisions of an entry and of its descendants."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import get_args

from pydantic import TypeAdapter, ValidationError

from decklog import events as ev
from decklog.actions import UnretireAction
from decklog.actions.base.action import Action, get_stored_action_ids
from decklog.actions.base.field_types import MAX_TEXT_LENGTH, Text
from decklog.actions.ledger import ComputedLedgerAction
from decklog.application.corrections.amendment_result import Amendment, Conflict, OnConflict
from decklog.application.corrections.decisions import (
    find_name_argument,
    get_command_name,
    get_effective_decision,
    get_latest_unstruck_version,
    get_name_argument,
    is_secret_decision,
    load_action,
    strike_decision,
)
from decklog.application.corrections.declassify import (
    changes_only_secrecy,
    declassify_decision,
    propagate_declassification,
)
from decklog.application.corrections.differences import describe_differences
from decklog.application.corrections.identities import EnlargedGroup, find_enlarged_groups
from decklog.application.corrections.invariants import enforce_invariants
from decklog.application.corrections.keep_outcome import can_keep_outcome, keep_recorded_outcome
from decklog.application.corrections.rebase import (
    MAX_REPORTED_CHANGES,
    Branch,
    Rebase,
    Reviser,
    Revision,
)
from decklog.application.corrections.redecide import redecide_entry
from decklog.application.corrections.retained_fields import retain_omitted_fields, retain_secrecy
from decklog.application.corrections.rule_drift import detect_rule_drift
from decklog.application.library.resolution import resolve_references
from decklog.application.results import build_gm_records
from decklog.application.stream.repository import (
    CampaignRepository,
    ProgressCallback,
    get_current_timestamp,
)
from decklog.application.stream.retirements import RetirementFinder
from decklog.errors.exceptions import InvalidInputError, NoChangeError
from decklog.errors.message import (
    cite_command,
    cite_unquoted_command,
    format_message,
)
from decklog.events.serialization.entry import Decision, Entry
from decklog.projections.state import PROJECTION_VERSION, State
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator
from decklog.rules.unused_input import UnusedInput, find_unused_inputs
from decklog.text.formatting import compress_ranges, join_words

_MAX_CONFLICTS = 30  # without a limit, a bad early amendment replays the whole log before it fails


@dataclass
class AmendmentBuilder:
    """Builds one amendment of entry `number`. An instance is single-use.

    Unless it is a `preview`, create and call it inside `repository.begin_write`.
    """

    repository: CampaignRepository
    head: int
    number: int
    seed: int | None
    on_conflict: OnConflict = "stop"
    preview: bool = False
    progress: ProgressCallback | None = None

    def __post_init__(self) -> None:
        self._stream = self.repository.get_effective_stream(self.head)
        self._recorded = get_effective_decision(self.repository, self.head, self.number)
        self._state_before = self._stream.replay_to(self.number - 1).state
        self._head_state = self.repository.get_state(self.head)
        last_encounter = self._head_state.latest_encounter
        self._last_encounter_id = last_encounter.id if last_encounter else None
        dice_seed: object = self.seed
        if dice_seed is None:
            dice_seed = self.repository.event_store.get_position(self.number)
        load_retirement = RetirementFinder(self._stream, self.number)
        self._old, self._new = (
            Branch(self._state_before, dice_seed, load_retirement, self._head_state.unretired_ids)
            for _ in range(2)
        )
        self._rebase = Rebase(self._old, self._new)
        self._redecide_entry = partial(redecide_entry, last_encounter_id=self._last_encounter_id)
        self._enlarged_groups: list[EnlargedGroup] = []
        self._notices: list[str] = []

    def amend(self, action: Action, *, reveal: bool = False) -> Amendment:
        """Replace the entry's action with `action`. With `reveal`, also declassify the entry."""
        self._check_on_conflict(get_args(OnConflict))
        recorded = self._recorded
        # The same command inherits dice and choices, even from before the entry was struck.
        base = get_latest_unstruck_version(recorded, self._stream)
        if load_action(base).command_name != action.command_name:
            base = strike_decision(recorded)
        versions = [
            version for version in self._stream.read_versions(self.number) if version.action
        ]
        request = retain_omitted_fields(action, base)
        action = retain_secrecy(request, recorded, versions)
        replaced = load_action(base) if base.action else None
        action = resolve_references(self.repository, action, self.number, replaced)
        if self._has_name_made_secret_later(action, base):
            action = action.model_copy(update={"secret": True})
        self._new.keeps_amounts = changes_only_secrecy(replaced, action, self._state_before)
        if isinstance(action, ComputedLedgerAction):
            keeps_amounts = self._new.keeps_amounts and getattr(replaced, "keeps_amounts", False)
            action = action.model_copy(update={"keeps_amounts": keeps_amounts})
        revised = self._decide_replacement(action, base, versions)
        if reveal and recorded.secret and not request.secret:
            if (recorded.dice, recorded.events) == (revised.dice, revised.events):
                return self.declassify()
            revised = declassify_decision(revised, load_action(revised), self._new)
        if self.on_conflict == "keep-outcome":
            revised = keep_recorded_outcome(recorded, revised)
        if _get_content(revised) == _get_content(recorded):
            raise NoChangeError(
                f"Entry {self.number} says that already.", t"See {cite_command('log')}."
            )
        ways: list[OnConflict] = ["go-ahead"]
        if can_keep_outcome(recorded, revised):
            ways.append("keep-outcome")
        revision = Revision(revised, self._detect_rule_drift(revised))
        revision = enforce_invariants(
            recorded, revision, self._old, self._new, self._last_encounter_id
        )
        self._enlarged_groups = find_enlarged_groups(recorded, revised)
        return replace(
            self._build_amendment(revision, self._redecide_entry, ways),
            _find_unused_inputs=partial(_find_unused_inputs, self._state_before, action, base),
        )

    def strike(self, reason: str | None) -> Amendment:
        """Remove the entry's action and events."""
        self._check_on_conflict(("stop", "go-ahead"))
        if self._recorded.action is None:
            raise NoChangeError(
                f"Entry {self.number} is struck already.",
                t"{cite_command('amend')} can put an action there.",
            )
        explanation = ev.Explained(reason=_validate_reason(reason)) if reason else None
        revision = Revision(strike_decision(self._recorded))
        return self._build_amendment(revision, self._redecide_entry, ["go-ahead"], explanation)

    def declassify(self) -> Amendment:
        """Make the entry public."""
        action = load_action(self._recorded)
        if not is_secret_decision(self._recorded):
            raise NoChangeError(
                f"Entry {self.number} is not secret.",
                t"{cite_command('log')} marks those that are.",
            )
        self._new.keeps_amounts = True
        revised = declassify_decision(self._recorded, action, self._new)
        return self._build_amendment(Revision(revised), propagate_declassification, ways=[])

    def rewrite(
        self, transform: Callable[[Decision], Decision], notice: str, reason: str | None
    ) -> Amendment:
        """Apply `transform` to the entry and to each later one. `notice` becomes a reminder."""

        def revise(recorded: Decision, *_: object) -> Revision:
            return Revision(transform(recorded))

        self._notices.append(notice)
        explanation = ev.Explained(reason=reason) if reason else None
        return self._build_amendment(revise(self._recorded), revise, [], explanation)

    def _check_on_conflict(self, valid_values: tuple[str, ...]) -> None:
        if self.on_conflict not in valid_values:
            raise InvalidInputError(
                f"Invalid on_conflict {self.on_conflict!r}.",
                f"Use {join_words(valid_values, 'or')}.",
            )

    def _has_name_made_secret_later(self, action: Action, base: Decision) -> bool:
        """Return whether `action` gives the entry a new name that is a secret at the head."""
        if action.secret or find_name_argument(action.dump_arguments()) == get_name_argument(base):
            return False
        state = replace(self._state_before, secret_names=self._head_state.secret_names)
        result = Branch(state, dice_seed=0).redecide(base, action)
        return isinstance(result, Decision) and result.secret

    def _decide_replacement(
        self, action: Action, base: Decision, versions: list[Decision]
    ) -> Decision:
        """Return the decision for `action` as this entry, or raise its refusal."""
        result = self._new.redecide(base, action, versions)
        if isinstance(result, Decision):
            return result
        old_command = get_command_name(self._recorded)
        if old_command == action.command_name:
            result.hint = result.hint or format_message(t"See the entry in {cite_command('log')}.")
        else:
            label = cite_command(old_command) if old_command else "struck"
            result.problem = format_message(
                t"Entry {self.number} is {label}, and {cite_command(action.command_name)} "
                t"does not fit there. {result.problem}"
            )
            result.hint = format_message(t"Check the number in {cite_command('log')}.")
        raise result

    def _detect_rule_drift(self, revised: Decision) -> str | None:
        """Return a conflict if newer rules change more of the entry than the GM did."""
        recorded = self._recorded
        if recorded.outcome_stands or revised.outcome_stands:
            return None
        if not recorded.action or get_command_name(recorded) != get_command_name(revised):
            return None
        return detect_rule_drift(recorded, self._old.redecide(recorded, load_action(recorded)))

    def _build_amendment(
        self,
        revision: Revision,
        revise: Reviser,
        ways: list[OnConflict],
        explanation: ev.Explained | None = None,
    ) -> Amendment:
        """Apply `revision` to the entry and `revise` to its descendants, and append the result."""
        rebase, head, is_preview = self._rebase, self.head, self.preview
        stops_on_conflict = self.on_conflict == "stop" and not is_preview
        rebase.advance(self._recorded, revision)
        descendants = self._iterate_descendants(stops_on_conflict)
        converged_at = rebase.redecide_descendants(descendants, revise)
        if rebase.conflicts and stops_on_conflict:
            raise Conflict(rebase.conflicts, ways)

        revised, old_state = revision.decision, self._head_state
        new_state = old_state if converged_at else self._new.state
        amended = ev.Amended(entry=self.number, struck=revised.action is None)
        entry = Entry.model_construct(
            number=head + 1,
            at=get_current_timestamp(),
            secret=revised.secret,
            events=(amended, explanation) if explanation else (amended,),
            tip=head + 1,
            revisions=tuple(rebase.revisions),
            settled=(converged_at, PROJECTION_VERSION) if converged_at else None,
        )
        if not is_preview:
            self.repository.append_entry(entry, new_state, rebase.new_events)
        differences = []
        if revised.secret != self._recorded.secret:
            secrecy = "secret" if revised.secret else "no longer secret"
            differences.append(f"entry {self.number} is {secrecy}")
        if not converged_at:
            differences += describe_differences(old_state, new_state, head)
        return Amendment(
            entry=head if is_preview else entry.number,
            secret=entry.secret,
            recorded=not is_preview,
            revised=len(rebase.revisions),
            changes=rebase.changes,
            conflicts=rebase.conflicts,
            ways=ways if rebase.conflicts else [],
            differences=differences,
            _events=entry.events,
            _state=new_state,
            _before=old_state,
            _build_lines=lambda: () if is_preview else build_gm_records(entry, new_state),
            _notices=self._notices[:MAX_REPORTED_CHANGES],
            _disclosed_names=rebase.get_disclosed_names(old_state, new_state),
        )

    def _iterate_descendants(self, stops_on_conflict: bool) -> Iterator[Decision]:
        for decision in self._stream.read_decisions(self.number + 1):
            if stops_on_conflict and len(self._rebase.conflicts) >= _MAX_CONFLICTS:
                return
            if self.progress:
                self.progress(decision.number - self.number, self.head - self.number)
            self._report_omitted_members(decision)
            yield decision

    def _report_omitted_members(self, decision: Decision) -> None:
        """Add a notice if `decision` named a whole group, to which the amendment adds members."""
        for group in self._enlarged_groups:
            command_name = get_command_name(decision)
            if command_name and group.kept_ids <= get_stored_action_ids(decision.action):
                members = join_words(compress_ranges(group.added_names))
                notice = (
                    t"Entry {decision.number} ({cite_unquoted_command(command_name)}) "
                    t"named the whole group, and does not include {members}."
                )
                self._notices.append(format_message(notice))


def _get_content(decision: Decision) -> tuple[object, ...]:
    return decision.action, decision.dice, decision.events


def _find_unused_inputs(before: State, action: Action, base: Decision) -> list[UnusedInput]:
    if isinstance(action, UnretireAction):
        return []  # it has no options, and cannot be decided without the log
    dice = DiceSource(Random(0), base.dice or {})
    decision = Simulator(before).decide(
        action, dice, number=base.number, timestamp=base.at, recorded=base
    )
    return find_unused_inputs(before, action, decision, dice, base)


def _validate_reason(reason: str) -> str:
    try:
        return TypeAdapter[str](Text).validate_python(reason)
    except ValidationError:
        raise InvalidInputError(
            f"Invalid reason: expected text of at most {MAX_TEXT_LENGTH:,} characters.",
            "Give another reason.",
        ) from None
