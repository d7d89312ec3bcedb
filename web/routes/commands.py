"""The bodies of the GM's POST requests, and how each is executed."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from threading import Lock
from typing import Annotated, Any, Literal

from cachetools import LRUCache
from pydantic import ConfigDict, Field

from decklog.actions import (
    Action,
    Chase,
    PasteAction,
    PersonImport,
    PersonPaste,
    Setting,
    ShipAdd,
    ShipPaste,
)
from decklog.actions.base.field_types import Text
from decklog.application.availability.defaults import apply_defaults
from decklog.application.campaign import Campaign
from decklog.application.corrections.amendment_result import Amendment, OnConflict
from decklog.application.proposals.recorder import WriteOptions
from decklog.application.proposals.service import ProposalService
from decklog.application.results import Reply, format_revealed
from decklog.application.stream.repository import ExpectedVersion, ProgressCallback
from decklog.application.types import StreamPosition
from decklog.projections.state import State
from decklog.text.formatting import compress_ranges, join_words
from decklog.web.message_formatter import format_page_message
from decklog.web.request_parsing import RequestModel, get_action_type
from decklog.web.templating import render_template

ResponseBody = dict[str, Any]

_RESPONSE_CACHE_SIZE = 64
_PASTE_ACTIONS: dict[str, type[PasteAction]] = {
    "ship": ShipPaste,
    "person": PersonPaste,
    "roster": PersonImport,
}


class CommandRequest(RequestModel):
    """A request that appends to the log, or previews doing so."""

    expect: int  # the last entry number that the page showed
    checksum: str | None = None  # of that entry: a restored log can reach the same number
    request: Annotated[str, Field(max_length=100)] | None = None  # an idempotency key

    @property
    def expected_version(self) -> ExpectedVersion:
        return StreamPosition(self.expect, self.checksum) if self.checksum else self.expect

    @property
    def command_name(self) -> str:
        """The name of the requested action, or "" if the request has none."""
        return ""

    @abstractmethod
    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody: ...


class Confirmations(RequestModel):
    """The fields that ask for the page's questions before a write, and that answer them."""

    interactive: bool = False  # from the page: ask before a turn or a proposal is lost
    accept_lost_turns: bool = False
    accept_lost_proposals: bool = False
    set_free_order: bool = False  # record `setting --order free` before the action

    def build_write_options(self, expect: ExpectedVersion) -> WriteOptions:
        return WriteOptions(
            expect,
            check_lost_turns=self.interactive and not self.accept_lost_turns,
            check_lost_proposals=self.interactive and not self.accept_lost_proposals,
            set_free_order=self.set_free_order,
        )


class PlayRequest(CommandRequest, Confirmations):
    """With `interactive`, the action also gets the page's defaults."""

    action: str
    fields: dict[str, Any] = Field(default_factory=dict)

    @property
    def command_name(self) -> str:
        return self.action

    def build_action(self, load_state: Callable[[], State]) -> Action:
        action_type = get_action_type(self.action)
        if not self.interactive:
            return action_type.model_validate(self.fields)
        return action_type.model_validate(apply_defaults(action_type, self.fields, load_state))

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        action = self.build_action(campaign.state)
        # With a stale `expect`, `play` raises `Stale`, which takes precedence.
        if self.interactive and not self.accept_lost_turns and self.expect == campaign.head:
            campaign.create_availability().raise_if_turns_are_lost(action, self.expect + 1)
        if self.set_free_order:
            actions = [Setting(order="free"), action]
            return merge_replies(campaign.play_all(actions, expect=self.expected_version))
        return merge_replies([campaign.play(action, expect=self.expected_version)])

    def execute_with_proposals(self, campaign: Campaign, service: ProposalService) -> ResponseBody:
        options = self.build_write_options(self.expected_version)
        return merge_replies(service.play(self.build_action(campaign.state), options))


class FirstChaseRequest(CommandRequest):
    """Adds the party's ship and another, and starts a chase. It records all of that, or nothing."""

    party_ship: str
    other_ship: str
    party_flees: bool = False
    secret: bool = False

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        names = (self.party_ship, self.other_ship)
        pursuer, quarry = reversed(names) if self.party_flees else names
        actions = [
            ShipAdd(name=self.party_ship, party=True),
            ShipAdd(name=self.other_ship, secret=self.secret),
            Chase(pursuer=pursuer, quarry=quarry, secret=self.secret),
        ]
        return merge_replies(campaign.play_all(actions, expect=self.expected_version))


class UndoRequest(CommandRequest):
    count: int = 1

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        return campaign.undo(self.count, expect=self.expected_version).to_json()


class RedoRequest(UndoRequest):
    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        return campaign.redo(self.count, expect=self.expected_version).to_json()


class AmendRequest(PlayRequest):
    entry: int
    on_conflict: OnConflict = "stop"
    preview: bool = False
    reveal: bool = False  # a secret entry stays secret unless this is set and `secret` is not

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        action = self.build_action(partial(campaign.state, self.entry - 1, corrected=True))
        if self.interactive:  # the form showed these fields, so an empty one has been cleared
            cleared_fields = set(action.retained_fields) - action.model_fields_set
            action = action.model_copy(update=dict.fromkeys(cleared_fields))
        amendment = campaign.amend(
            self.entry,
            action,
            on_conflict=self.on_conflict,
            preview=self.preview,
            reveal=self.reveal,
            expect=self.expected_version,
            progress=progress,
        )
        return _build_amendment_body(amendment, self.on_conflict, is_strike=False)


class StrikeRequest(CommandRequest):
    entry: int
    reason: Text | None = None
    on_conflict: Literal["stop", "go-ahead"] = "stop"
    preview: bool = False

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        amendment = campaign.strike(
            self.entry,
            reason=self.reason,
            on_conflict=self.on_conflict,
            preview=self.preview,
            expect=self.expected_version,
            progress=progress,
        )
        return _build_amendment_body(amendment, self.on_conflict, is_strike=True)


class DeclassifyRequest(CommandRequest):
    entry: int

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        amendment = campaign.reveal(self.entry, expect=self.expected_version, progress=progress)
        return amendment.to_json()


class ImportFleetRequest(CommandRequest):
    toml: str
    secret: bool = False

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        return merge_replies(
            campaign.import_fleet(self.toml, hidden=self.secret, expect=self.expected_version)
        )


class PasteRequest(CommandRequest):
    """Its extra fields are the arguments of `ship paste`, `person paste` or `person import`."""

    model_config = ConfigDict(extra="allow")

    of: Literal["ship", "person", "roster"] = "ship"
    preview: bool = False

    @property
    def command_name(self) -> str:
        return _PASTE_ACTIONS[self.of].command_name

    def execute(self, campaign: Campaign, progress: ProgressCallback) -> ResponseBody:
        action = _PASTE_ACTIONS[self.of].model_validate(self.model_extra)
        result = campaign.paste(action, preview=self.preview, expect=self.expected_version)
        if not self.preview:
            return merge_replies(result.replies)
        names = campaign.create_availability().list_added_names(action, campaign.head + 1)
        html = render_template(
            "paste_preview.html",
            result=result,
            added_names=join_words(compress_ranges(names)),
            revealed=format_revealed(result.revealed) if result.revealed else "",
        )
        return {"html": html}


# By the last segment of the route's path.
COMMAND_REQUESTS: dict[str, type[CommandRequest]] = {
    "play": PlayRequest,
    "first-chase": FirstChaseRequest,
    "undo": UndoRequest,
    "redo": RedoRequest,
    "amend": AmendRequest,
    "strike": StrikeRequest,
    "declassify": DeclassifyRequest,
    "fleet": ImportFleetRequest,
    "paste": PasteRequest,
}


def merge_replies(replies: list[Reply]) -> ResponseBody:
    """Return the last reply's JSON, with the text and the reminders of all `replies`."""
    return replies[-1].to_json() | {
        "text": [line.text for reply in replies for line in reply.lines],
        "reminders": list(dict.fromkeys(text for reply in replies for text in reply.reminders)),
    }


def _build_amendment_body(
    amendment: Amendment, on_conflict: OnConflict, *, is_strike: bool
) -> ResponseBody:
    """Return the JSON of `amendment`, with an HTML preview if it was not recorded."""
    if amendment.recorded:
        return amendment.to_json()
    html = render_template(
        "preview.html", amendment=amendment, on_conflict=on_conflict, is_strike=is_strike
    )
    return amendment.to_json() | {"html": html}


class ResponseCache:
    """Answers a retried request with its first response.

    `expect` alone prevents a second append, but the retry would then fail with `Stale`, and the GM
    would be told that a recorded action was refused.
    """

    def __init__(self) -> None:
        self._responses = LRUCache[str, ResponseBody](_RESPONSE_CACHE_SIZE)
        self._lock = Lock()

    def get_or_execute(self, key: str | None, execute: Callable[[], ResponseBody]) -> ResponseBody:
        """Return the cached body for `key`, or else that of `execute`. None is never cached."""
        if key is None:
            return _format_reminders(execute())
        with self._lock:
            if key not in self._responses:
                self._responses[key] = _format_reminders(execute())
            return self._responses[key]


def _format_reminders(body: ResponseBody) -> ResponseBody:
    if "reminders" in body:
        body["reminders"] = [format_page_message(text) for text in body["reminders"]]
    return body


class IdempotentExecutor:
    """Executes each `CommandRequest` once, and tracks its progress."""

    def __init__(self, campaign: Campaign, proposals: ProposalService) -> None:
        self._campaign, self._proposals = campaign, proposals
        self._responses = ResponseCache()
        self.progress_fraction = 0.0  # of the correction that is running

    def execute(self, command: CommandRequest) -> ResponseBody:
        cache_key = None if command.request is None else repr(command)
        return self._responses.get_or_execute(cache_key, partial(self._execute_uncached, command))

    def _execute_uncached(self, command: CommandRequest) -> ResponseBody:
        if type(command) is PlayRequest and command.interactive and self._proposals.has_pending():
            return command.execute_with_proposals(self._campaign, self._proposals)
        try:
            return command.execute(self._campaign, self._update_progress)
        finally:
            self.progress_fraction = 0

    def _update_progress(self, completed_count: int, total_count: int) -> None:
        self.progress_fraction = completed_count / total_count
