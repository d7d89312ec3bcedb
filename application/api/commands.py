"""The methods of `Campaign` that append entries: actions, imports and corrections."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Literal

from decklog import events as ev
from decklog.actions import Action
from decklog.actions.base.action import HelpSection
from decklog.application.api.queries import QueryMethods
from decklog.application.stream.repository import (
    ExpectedVersion,
    ProgressCallback,
    build_entry,
    get_current_timestamp,
)
from decklog.errors.exceptions import InvalidInputError, NotFoundError, Refusal
from decklog.rules.core.name_resolution import resolve_action_names
lazy from decklog.actions import PasteAction, PersonRename, ShipImport, ShipPaste, ShipRename
lazy from decklog.actions.base.stray_flags import check_no_stray_flag
lazy from decklog.application.corrections.amendment import AmendmentBuilder
lazy from decklog.application.corrections.amendment_result import Amendment, OnConflict
lazy from decklog.application.corrections.decisions import override_arguments
lazy from decklog.application.corrections.typos import correct_typo
lazy from decklog.application.corrections.undo import undo_or_redo
lazy from decklog.application.library.locations import list_location_hints
lazy from decklog.application.library.resolution import check_owners_not_retired, resolve_references
lazy from decklog.application.maintenance.backup import create_automatic_backup
lazy from decklog.application.paste_result import PasteResult
lazy from decklog.application.proposals.service import ProposalService
lazy from decklog.application.queries.exposed_names import list_exposure_notices
lazy from decklog.application.results import Reply, build_reply
lazy from decklog.application.stream.retirements import RetirementFinder
lazy from decklog.rules.core.dice_source import DicePrompt, DiceSource
lazy from decklog.rules.imports.preview import preview_paste
lazy from decklog.rules.simulator import Simulator

# By name, because `isinstance` would import these actions for every command.
_COMMANDS_WITH_LOOKUPS = {
    "campaign rename",
    "person add",
    "person unretire",
    "ship add",
    "ship unretire",
}


class CommandMethods(QueryMethods):
    def play(
        self, action: Action, *, expect: ExpectedVersion = None, ask: DicePrompt | None = None
    ) -> Reply:
        """Record `action` as one entry.

        `ask` is called with the purpose and the dice of each roll that `action` does not give. It
        returns what real dice show, or None to let the app roll.
        """
        action = _validate_action(action)
        rolls = {}
        if ask:
            # Prompt in a dry run, without the lock: other writers must not wait for the user.
            with self._repository.begin_write(expect) as head:  # raises `Stale` before any prompt
                expect = self.bookmark()
                action, simulator = self._prepare_action(head + 1, action)
            dice = DiceSource(self._get_random(head + 1), prompt=ask)
            simulator.run(action, dice, number=head + 1, timestamp=get_current_timestamp())
            rolls = dice.rolls
        with self._repository.begin_write(expect) as head:
            dice = DiceSource(self._get_random(head + 1), rolls)
            reply = self._record_action(head + 1, action, dice)
        return self._back_up_if_session_ended(reply)

    def play_all(self, actions: Iterable[Action], *, expect: ExpectedVersion = None) -> list[Reply]:
        """Record `actions` as one entry each, in one transaction: all of them, or none."""
        with self._repository.begin_write(expect) as head:
            replies = [
                self._record_action(number, action, DiceSource(self._get_random(number)))
                for number, action in enumerate(map(_validate_action, actions), head + 1)
            ]
        return [self._back_up_if_session_ended(reply) for reply in replies]

    def open_proposals(self, path: Path) -> ProposalService:
        """Return the service for the players' proposals, which it keeps in the file `path`."""
        return ProposalService(
            self._repository, self._record_next_action, self._back_up_if_session_ended, path
        )

    def import_fleet(
        self, toml: str, *, hidden: bool = False, expect: ExpectedVersion = None
    ) -> list[Reply]:
        """Add the ships of the fleet file text `toml`, as one entry. `hidden` hides them all."""
        return [self.play(ShipImport(toml=toml, hidden=hidden or None), expect=expect)]

    def paste(
        self,
        action: PasteAction,
        *,
        preview: bool = False,
        expect: ExpectedVersion = None,
    ) -> PasteResult:
        """Record `action`, unless `preview` is true, and report how its text was read."""
        report = preview_paste(self._get_head_state(), action)
        replies = [] if preview else [self.play(action, expect=expect)]
        return PasteResult(**vars(report), replies=replies)

    def paste_ship(
        self, text: str, *, preview: bool = False, expect: ExpectedVersion = None, **figures: Any
    ) -> PasteResult:
        """Call `paste` with `preview` for the Pathfinder ship stat block `text`.

        `figures` are fields of `ShipAdd`, and override the values in `text`.
        """
        return self.paste(ShipPaste(text=text, **figures), preview=preview, expect=expect)

    @property
    def can_undo(self) -> bool:
        """Whether there is an entry for `undo` to undo."""
        return self._repository.get_entry(self.head).tip > 1

    @property
    def can_redo(self) -> bool:
        """Whether there is an undo for `redo` to reverse."""
        return self._repository.get_entry(self.head).redo is not None

    def undo(self, count: int = 1, *, expect: ExpectedVersion = None) -> Reply:
        """Undo the last `count` actions or amendments, by appending one entry for each."""
        return self._report_exposures(undo_or_redo(self._repository, "undo", count, expect))

    def redo(self, count: int = 1, *, expect: ExpectedVersion = None) -> Reply:
        """Reverse the last `count` undos, by appending one entry for each."""
        return self._report_exposures(undo_or_redo(self._repository, "redo", count, expect))

    def amend(
        self,
        entry: int,
        action: Action | None = None,
        *,
        on_conflict: OnConflict = "stop",
        preview: bool = False,
        reveal: bool = False,
        expect: ExpectedVersion = None,
        progress: ProgressCallback | None = None,
        **changes: Any,
    ) -> Amendment:
        """Replace the action of entry number `entry` with `action`, and revise later entries.

        Without `action`, `changes` replace fields of the entry's own: `amend(3, amount=9)`.

        Dice that `action` does not give keep their recorded values. A secret entry stays secret,
        unless `reveal` is true. With `preview`, record nothing and return any conflicts.

        If later entries become invalid, `on_conflict` applies: "stop" raises `Conflict`,
        "go-ahead" accepts their revisions, and "keep-outcome" corrects only the entry's rolls.
        """
        if (action is None) == (not changes):
            raise InvalidInputError(
                "`amend` takes either an action or fields to change.", "Give one."
            )
        with self._begin_amendment(entry, on_conflict, preview, expect, progress) as builder:
            if action is None:
                recorded = self.action_of(entry, even_if_struck=True)
                action = override_arguments(
                    recorded, {"secret": recorded.secret and not reveal} | changes
                )
            amendment = builder.amend(_validate_action(action), reveal=reveal)
            return amendment if preview else self._report_exposures(amendment)

    def strike(
        self,
        entry: int,
        *,
        reason: str | None = None,
        on_conflict: Literal["stop", "go-ahead"] = "stop",
        preview: bool = False,
        expect: ExpectedVersion = None,
        progress: ProgressCallback | None = None,
    ) -> Amendment:
        """Remove the effects of entry number `entry`, and log `reason`.

        `on_conflict` and `preview` are as for `amend`.
        """
        with self._begin_amendment(entry, on_conflict, preview, expect, progress) as builder:
            return builder.strike(reason)

    def reveal(
        self,
        entry: int,
        *,
        expect: ExpectedVersion = None,
        progress: ProgressCallback | None = None,
    ) -> Amendment:
        """Make the secret entry number `entry` visible to the players."""
        with self._begin_amendment(entry, "stop", False, expect, progress) as builder:
            return builder.declassify()

    def _get_random(self, number: int) -> Random:
        # Seeded per entry, so that separate commands and one script roll the same dice.
        return self._random if self.seed is None else Random(f"{self.seed} {number}")

    def _prepare_action(self, number: int, action: Action) -> tuple[Action, Simulator]:
        """Return `action` with its look-ups done, and the simulator for it as entry `number`."""
        repository, state = self._repository, self._repository.get_state(number - 1)
        if action.section is HelpSection.LEDGER:
            try:
                resolve_action_names(action, state)
            except NotFoundError:
                check_owners_not_retired(repository, action)  # or else the decision refuses it
        if action.command_name not in _COMMANDS_WITH_LOOKUPS:
            return action, Simulator(state)
        load_retirement = RetirementFinder(repository.get_effective_stream(number - 1), number)
        return resolve_references(repository, action, number), Simulator(state, load_retirement)

    def _record_next_action(self, action: Action, proposed: Sequence[ev.Proposed] = ()) -> Reply:
        """Append `action` to the write transaction that is open."""
        number = self.head + 1
        dice = DiceSource(self._get_random(number))
        return self._record_action(number, _validate_action(action), dice, proposed)

    def _record_action(
        self, number: int, action: Action, dice: DiceSource, proposed: Sequence[ev.Proposed] = ()
    ) -> Reply:
        if getattr(action, "typo", False) and isinstance(action, PersonRename | ShipRename):
            return correct_typo(self._repository, number - 1, action, self.seed)
        action, simulator = self._prepare_action(number, action)
        before, timestamp = simulator.state, get_current_timestamp()
        decision, after = simulator.run(action, dice, number=number, timestamp=timestamp)
        if proposed:
            decision = decision.model_copy(update={"events": (*decision.events, *proposed)})
        is_travel = action.command_name == "travel"
        hints = list_location_hints(self._repository, decision) if is_travel else ()
        self._repository.append_entry(build_entry(decision), after)
        reply = build_reply(before, action, decision, dice, after, hints)
        can_hide_name = decision.secret or action.is_hiding
        return self._report_exposures(reply) if can_hide_name else reply

    def _report_exposures[Result: Reply](self, reply: Result) -> Result:
        """Return `reply`, with a reminder of the public text that names what it made secret."""
        reply.add_notices(partial(list_exposure_notices, self._repository))
        return reply

    @contextmanager
    def _begin_amendment(
        self,
        number: int,
        on_conflict: OnConflict,
        preview: bool,
        expect: ExpectedVersion,
        progress: ProgressCallback | None,
    ) -> Iterator[AmendmentBuilder]:
        with ExitStack() as transaction:
            head = transaction.enter_context(self._repository.begin_write(expect))
            if preview:
                transaction.close()  # it records nothing, so it need not block other writers
            yield AmendmentBuilder(
                self._repository, head, number, self.seed, on_conflict, preview, progress
            )

    def _back_up_if_session_ended(self, reply: Reply) -> Reply:
        """Return `reply`, with a warning if the backup fails: its entry is already committed."""
        if not isinstance(self._repository.get_entry(reply.entry).events[0], ev.SessionEnded):
            return reply
        try:
            create_automatic_backup(self._repository)
        except Refusal as refusal:
            return replace(reply, warnings=[f"The automatic backup failed. {refusal.problem}"])
        return reply


def _validate_action(action: Action) -> Action:
    validated = action.revalidate()
    check_no_stray_flag(validated)
    return validated
