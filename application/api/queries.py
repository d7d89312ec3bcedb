"""The methods of `Campaign` that read its state and its entries."""

from collections.abc import Iterator

from decklog import events as ev
from decklog.actions import Action
from decklog.actions.base.field_types import EntityKind
from decklog.application.api.base import CampaignBase
from decklog.projections.audience import Audience
from decklog.projections.copying import deep_copy_state
from decklog.projections.state import State
from decklog.rules.core.name_resolution import get_names_of_kind
lazy from decklog.application.availability.query import ActionAvailability
lazy from decklog.application.corrections.decisions import (
    get_effective_decision,
    get_latest_unstruck_version,
    load_action,
)
lazy from decklog.application.library.catalog import (
    LibraryItem,
    LibraryKind,
    list_library,
    list_retired,
)
lazy from decklog.application.name_matcher import NameMatcher
lazy from decklog.application.queries.entry_range import EntryFilter, SessionSelector
lazy from decklog.application.queries.log_search import (
    LogEntry,
    LogQuery,
    search_log,
)
lazy from decklog.application.queries.log_tail import LogTail
lazy from decklog.application.queries.recap import Recap, build_recap
lazy from decklog.application.queries.story import Story, StoryReader
lazy from decklog.projections.status import Status
lazy from decklog.projections.status_builder import build_status
lazy from decklog.rules.guidance.gm_status import build_gm_status
lazy from decklog.rules.ledger.purses import build_purse_statuses
lazy from decklog.rules.odds.encounter import Odds, compute_odds


class QueryMethods(CampaignBase):
    def state(self, at: int | None = None, *, corrected: bool = False) -> State:
        """Return a copy of the state after entry number `at`, by default the head.

        With `corrected`, a past state includes the corrections that were recorded after `at`.
        """
        number = self._repository.resolve_entry_number(at)
        return deep_copy_state(self._get_state(number, corrected=corrected and at is not None))

    def status(
        self,
        at: int | None = None,
        *,
        player: bool = False,
        corrected: bool = False,
        legal: bool = True,
    ) -> Status:
        """Return what `decklog --json status` prints. `at` and `corrected` are as for `state`.

        With `player`, return only what the players may see. Without `legal`, omit the keys
        `legal` and `anyway`, which are slow to compute.
        """
        head = self.head
        number = head if at is None else self._repository.resolve_entry_number(at)
        # Players always get the corrected past: a correction may have made part of it secret.
        state = self._get_state(number, corrected=(player or corrected) and at is not None)
        if player:
            hidden_ids = self._repository.get_state(head).retroactively_hidden_ids
            status = build_status(Audience(state, is_gm=False, retroactively_hidden_ids=hidden_ids))
        else:
            status = build_gm_status(state, number, with_legal_actions=legal)
        if len(status["tallies"]) > 1 and (
            purses := build_purse_statuses(state, status["tallies"])
        ):
            status["purses"] = purses
        status["campaign"] = self.name  # an import may have renamed it
        return status

    def names(self, kind: EntityKind, owner: ev.Id | None = None) -> dict[ev.Id, str]:
        """Return the current names of `kind`, such as "ship", by id. An action accepts either.

        `owner` is the id of the ship or person whose engines or conditions to list.
        """
        return get_names_of_kind(self._get_head_state(), kind, owner)

    def list_library(self, kind: LibraryKind, *, retired: bool = False) -> list[LibraryItem]:
        """Return every "ship" or "person" that `like` can copy, from all campaigns in the database.

        With `retired`, return instead those that this campaign can unretire.
        """
        return (list_retired if retired else list_library)(self._repository, kind)

    def action_of(self, entry: int, *, even_if_struck: bool = False) -> Action:
        """Return the action of entry number `entry` as last amended, with ids in place of names.

        A struck entry raises `Refusal`. With `even_if_struck`, it returns its last action.
        """
        head = self.head
        decision = get_effective_decision(self._repository, head, entry)
        if even_if_struck:
            stream = self._repository.get_effective_stream(head)
            decision = get_latest_unstruck_version(decision, stream)
        return load_action(decision).model_copy(update={"secret": decision.secret})

    def create_name_matcher(self, at: int | None = None) -> NameMatcher:
        """Return a matcher of the names in play after entry number `at`, as since corrected."""
        number = self._repository.resolve_entry_number(at)
        return NameMatcher(self._get_state(number, corrected=at is not None))

    def create_availability(
        self, at: int | None = None, *, corrected: bool = False
    ) -> ActionAvailability:
        """Return the availability query for the state that `state` would copy."""
        number = self._repository.resolve_entry_number(at)
        return ActionAvailability(self._get_state(number, corrected=corrected and at is not None))

    def odds(self) -> Odds:
        """Return the probabilities for the active encounter. They use the GM's secrets."""
        return compute_odds(self._get_head_state())

    def story(
        self,
        *,
        player: bool = False,
        session: SessionSelector = None,
        encounter: int | None = None,
        last: int | None = None,
    ) -> Story:
        """Return the effective entries as text: all, or those of one `session` or `encounter`.

        `last` limits them to that many. With `player`, return only what the players may see.
        """
        entry_filter = EntryFilter(session, encounter)
        return Story(StoryReader(self._repository, self.head, player, entry_filter, last))

    def recap(self, session: SessionSelector = None) -> Recap:
        """Return the players' summary of `session`, by default the last with anything to report."""
        return build_recap(self.name, self._repository, self.head, EntryFilter(session))

    def log(
        self,
        *,
        session: SessionSelector = None,
        encounter: int | None = None,
        who: str | None = None,
        event_type: str | None = None,
        text: str | None = None,
        secret: bool = False,
        corrections: bool = False,
        last: int | None = None,
        at: int | None = None,
        corrected: bool = False,
    ) -> Iterator[LogEntry]:
        """Return the entries of the GM's log that match every filter.

        The filters are `session`, `encounter`, the name of a ship or person (`who`), `event_type`,
        a substring (`text`) and `secret`. `last` limits the result to that many entries. With
        `corrections`, it includes what was undone, struck or amended. `at` and `corrected` are as
        for `state`.
        """
        query = LogQuery(session, encounter, who, event_type, text, corrections, last, secret)
        end = self._repository.resolve_entry_number(at)
        return search_log(self._repository, self.head if corrected else end, query, end)

    def create_log_tail(self, count: int) -> LogTail:
        """Return a reader of the log's last `count` entries, which is quick after each new one."""
        return LogTail(self._repository, count)

    def _get_state(self, number: int, *, corrected: bool) -> State:
        if corrected:
            return self._repository.get_effective_stream(self.head).replay_to(number).state
        return self._repository.get_state(number)
