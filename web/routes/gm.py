"""The GM's routes: pages, page fragments and commands."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field, Json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from decklog.actions import RulebookLoad
from decklog.application.campaign import Campaign
from decklog.application.proposals.service import ProposalService
from decklog.application.queries.entry_range import SessionSelector
from decklog.application.queries.log_search import LogEntry
from decklog.errors.exceptions import Refusal
from decklog.events import Noted, Remembered
from decklog.projections.history.subjects import SubjectKind
from decklog.projections.narrative.grouping import select_latest_entries
from decklog.projections.status import Status
from decklog.web.batteries import build_battery_layout
from decklog.web.error_responses import build_error_response
from decklog.web.forms.builder import build_form
from decklog.web.forms.select_fields import FormSource
from decklog.web.fragments import omit_fragments
from decklog.web.listener import LOOPBACK
from decklog.web.request_parsing import RequestModel, get_action_type, parse_body, parse_query
from decklog.web.routes import downloads, uploads
from decklog.web.routes.commands import COMMAND_REQUESTS, CommandRequest, IdempotentExecutor
from decklog.web.sse import SseBroadcaster
from decklog.web.templating import render_template

_SIDEBAR_ENTRY_COUNT = 20
_SIDEBAR_READ_COUNT = 2 * _SIDEBAR_ENTRY_COUNT  # entries that only pass the turn are omitted
_MAX_LOG_ENTRIES = 5_000
_CHART_POINT_COUNT = 300

_EntryCount = Annotated[int, Field(le=_MAX_LOG_ENTRIES)]


class StatusQuery(RequestModel):
    at: int | None = None


class TablePageQuery(StatusQuery):
    corrected: bool = False
    ship: str | None = None  # whose battery to expand


class RecapQuery(RequestModel):
    session: SessionSelector = None


class LogQuery(RequestModel):
    session: SessionSelector = None
    encounter: int | None = None
    who: str | None = None
    event_type: str | None = None
    text: str | None = None
    corrections: bool = False
    last: _EntryCount = 100


class NameQuery(RequestModel):
    name: str


class SheetQuery(NameQuery):
    kind: SubjectKind | None = None
    last: _EntryCount = 20


class HistoryQuery(RequestModel):
    last: _EntryCount = 150


class LedgerQuery(RequestModel):
    name: str | None = None
    holder: str | None = None
    last: _EntryCount = 50


class FormQuery(RequestModel):
    action: str | None = None
    fields: Json[dict[str, Any]] | None = None
    entry: int | None = None  # the entry to amend
    redrawn: bool = False
    other: Literal["strike", "stat-block"] | None = None  # a sheet that belongs to no action
    name: str = ""  # whose stat block


class GmRoutes:
    def __init__(
        self,
        campaign: Campaign,
        proposals: ProposalService,
        page_context: Mapping[str, object],
        get_players_url: Callable[[], str],
        get_inbox: Callable[[], object],
        notify: Callable[[], Awaitable[None]],
    ) -> None:
        self._campaign, self._page_context = campaign, page_context
        self._get_players_url = get_players_url
        self._get_inbox, self._notify = get_inbox, notify
        self._executor = IdempotentExecutor(campaign, proposals)
        self._log_tail = campaign.create_log_tail(_SIDEBAR_READ_COUNT)
        # Scopes what the browser stores by id: every campaign has an `@p4`.
        self._campaign_key = campaign.bookmark(1).checksum
        self.broadcaster = SseBroadcaster(campaign.bookmark, lambda _: str(campaign.head))
        self.routes = [
            Route("/gm", self.show_table),
            Route("/gm/log", self.show_log),
            Route("/gm/history", self.show_history),
            Route("/gm/ledger", self.show_ledger),
            Route("/gm/sheet", self.show_sheet),
            Route("/gm/career", self.show_sheet),  # the released address
            Route("/gm/stats", self.show_statistics),
            Route("/gm/share", self.show_sharing),
            Route("/gm/form", self.show_form),
            Route("/gm/menu", self.show_menu),
            Route("/gm/tools", self.show_tools),
            Route("/gm/status", self.get_status),
            Route("/gm/progress", self.get_progress),
            Route("/gm/stream", self.stream_updates),
            Route("/gm/export", partial(downloads.download_export, campaign)),
            Route("/gm/publication.zip", partial(downloads.download_publication, campaign)),
            Route("/gm/statement.csv", partial(downloads.download_statement, campaign)),
            Route("/gm/fleet.toml", partial(downloads.download_fleet, campaign)),
            Route("/gm/rulebook.toml", partial(downloads.download_rulebook, campaign)),
            Route("/gm/file", uploads.decode_upload, methods=["POST"]),
            *(
                Route(f"/gm/{name}", partial(self.execute_command, model), methods=["POST"])
                for name, model in COMMAND_REQUESTS.items()
            ),
        ]

    def show_table(self, request: Request) -> Response:
        """Show the current state with its controls, or a past state without them."""
        campaign, query = self._campaign, parse_query(request, TablePageQuery)
        current = campaign.status(legal=False)
        is_past = query.at not in (None, current["entry"])
        number = query.at if is_past else current["entry"]
        is_corrected = is_past and query.corrected
        entries: Iterable[LogEntry]
        if is_past:
            entries = campaign.log(last=_SIDEBAR_READ_COUNT, at=number, corrected=is_corrected)
        else:
            entries = self._log_tail.read_entries(current["entry"])
        log = select_latest_entries(entries, _SIDEBAR_ENTRY_COUNT)
        render_page = partial(self._render_page, request, "table", current, log=log)
        if not is_past:
            availability = campaign.create_availability(number)
            batteries = build_battery_layout(current, query.ship)
            odds = availability.compute_odds(batteries.shooter_names)
            return render_page(
                status=current, odds=odds, availability=availability, batteries=batteries
            )
        original, corrected = campaign.status(number), campaign.status(number, corrected=True)
        [entry] = campaign.log(last=1, at=number, corrections=True)
        return render_page(
            status=corrected if is_corrected else original,
            past={"at": entry.at, "corrected": is_corrected, "differs": original != corrected},
        )

    def show_log(self, request: Request) -> Response:
        current, query = self._campaign.status(legal=False), parse_query(request, LogQuery)
        render_page = partial(self._render_page, request, "log", current, query=query)
        try:
            log = list(self._campaign.log(**dict(query)))
        except Refusal as refusal:
            return render_page(log=[], refusal=refusal)
        notes = {
            entry.entry: line.text
            for entry in log
            for line in entry.lines
            if isinstance(line.event, Noted | Remembered)
        }
        return render_page(log=log, mentions=self._campaign.find_mentions(notes) if notes else {})

    def show_history(self, request: Request) -> Response:
        current, query = self._campaign.status(legal=False), parse_query(request, HistoryQuery)
        if current["world"] and current["world"]["date"]:
            log = self._campaign.get_ships_log(last=query.last)
            return self._render_page(request, "history", current, "ships_log", query=query, log=log)
        history = self._campaign.history(last=query.last)
        return self._render_page(request, "history", current, query=query, history=history)

    def show_sheet(self, request: Request) -> Response:
        current, query = self._campaign.status(legal=False), parse_query(request, SheetQuery)
        return self._render_page(
            request,
            "sheet",
            current,
            query=query,
            sheet=self._campaign.get_sheet(query.name, kind=query.kind, last=query.last),
            availability=self._campaign.create_availability(current["entry"]),
        )

    def show_ledger(self, request: Request) -> Response:
        campaign, query = self._campaign, parse_query(request, LedgerQuery)
        current = campaign.status(legal=False)
        return self._render_page(
            request,
            "ledger",
            current,
            query=query,
            statement=campaign.get_statement(query.name, holder=query.holder, last=query.last),
            balances=campaign.get_balances(
                query.name, holder=query.holder, last=_CHART_POINT_COUNT
            ),
            availability=self._campaign.create_availability(current["entry"]),
        )

    def show_statistics(self, request: Request) -> Response:
        return self._render_page(
            request, "stats", self._campaign.status(legal=False), stats=self._campaign.stats()
        )

    def show_sharing(self, request: Request) -> Response:
        url = self._get_players_url()
        recap = self._campaign.recap(parse_query(request, RecapQuery).session)
        current = self._campaign.status(legal=False)
        return self._render_page(
            request,
            "share",
            current,
            players_url=url,
            uses_lan=not url.startswith(f"http://{LOOPBACK}:"),
            recap=recap,
            inbox=self._get_inbox(),
            availability=self._campaign.create_availability(current["entry"]),
        )

    def show_form(self, request: Request) -> Response:
        """Show the form for a new action, or for amending or striking an entry."""
        campaign, query = self._campaign, parse_query(request, FormQuery)
        if query.other == "stat-block":
            text = campaign.get_stat_block(query.name)
            return HTMLResponse(render_template("stat_block.html", name=query.name, text=text))
        if query.other:
            return HTMLResponse(render_template("strike.html", entry=query.entry))
        command_name, arguments = query.action, query.fields or {}
        source: FormSource = "redrawn" if query.redrawn else "button"
        if command_name is None and query.entry is not None:
            action = campaign.action_of(query.entry, even_if_struck=True)
            command_name, arguments, source = action.command_name, action.dump_arguments(), "entry"
        elif command_name == RulebookLoad.command_name:
            arguments = {"toml": campaign.export_rulebook()} | arguments
        previous_number = query.entry - 1 if query.entry else query.entry
        availability = campaign.create_availability(previous_number, corrected=True)
        draft = availability.create_draft(get_action_type(command_name or ""))
        form = build_form(draft, arguments, source)
        for field in (*form.primary_fields, *form.collapsed_fields):
            if reference := field.parameter.library_reference:
                items = campaign.list_library(reference.kind, retired=reference.is_retired)
                field.suggestions = [item["source"] for item in items]
        html = render_template(
            "form.html",
            command_name=command_name,
            form=form,
            entry=query.entry,
            possible_commands=availability.get_possible_commands() if query.entry else (),
        )
        return HTMLResponse(html)

    def show_menu(self, request: Request) -> Response:
        availability = self._campaign.create_availability()
        return HTMLResponse(render_template("menu.html", availability=availability))

    def show_tools(self, request: Request) -> Response:
        """Show one entity's popup menu. It loads on demand: 20 people have 300 buttons."""
        name, current = parse_query(request, NameQuery).name, self._campaign.status(legal=False)
        availability = self._campaign.create_availability(current["entry"])
        html = render_template(
            "tools.html",
            name=name,
            current=current,
            availability=availability,
            has_stat_block=self._campaign.has_stat_block,
        )
        return HTMLResponse(html)

    def get_status(self, request: Request) -> Response:
        return JSONResponse(self._campaign.status(parse_query(request, StatusQuery).at))

    async def get_progress(self, request: Request) -> Response:
        return JSONResponse(self._executor.progress_fraction)

    async def stream_updates(self, request: Request) -> Response:
        return await self.broadcaster.create_response()

    async def execute_command(self, model: type[CommandRequest], request: Request) -> Response:
        command = await parse_body(request, model)
        try:
            body = await run_in_threadpool(self._executor.execute, command)
        except Refusal as refusal:
            return build_error_response(request, refusal, command.command_name)
        await self._notify()
        return JSONResponse(body)

    def _render_page(
        self,
        request: Request,
        name: str,
        current: Status,
        template: str | None = None,
        **context: object,
    ) -> Response:
        """Render a full page, whose commands expect the log to end at the entry of `current`.

        Read `current` before `context`: a page must never claim a later entry than it shows.
        """
        campaign = self._campaign
        html = render_template(
            f"gm_{template or name}.html",
            page=name,
            current=current,
            can_undo=campaign.can_undo,
            can_redo=campaign.can_redo,
            checksum=campaign.bookmark(current["entry"]).checksum,
            campaign_key=self._campaign_key,
            max_entries=_MAX_LOG_ENTRIES,
            has_stat_block=campaign.has_stat_block,
            **self._page_context,
            **context,
        )
        known_ids = set(request.headers.get("decklog-fragments", "").split())
        return HTMLResponse(omit_fragments(html, known_ids))
