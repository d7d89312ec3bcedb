"""The Campaigns page: the routes that manage a database's campaigns, and network access."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from decklog.actions import CampaignRename
from decklog.actions.base.field_types import MAX_QUOTED_LENGTH
from decklog.application.campaign import Campaign
from decklog.application.game_systems import list_system_titles
from decklog.application.lookup import list_campaign_names, locate_database
from decklog.errors.exceptions import NotFoundError, Refusal
from decklog.web.auth_middleware import sign_in
from decklog.web.campaign_site import CampaignSite, SiteRegistry
from decklog.web.listener import Listener, get_lan_addresses
from decklog.web.request_parsing import RequestModel, parse_body, parse_query, stream_body
from decklog.web.routes.downloads import build_attachment_headers
from decklog.web.templating import render_template

MAX_UPLOAD_BYTES = 500_000_000

_SQLITE_HEADER = b"SQLite format 3\0"


class NameRequest(RequestModel):
    name: str


class CreateRequest(NameRequest):
    system: str = "pf1"


class RenameRequest(NameRequest):
    new_name: str


class UploadQuery(RequestModel):
    file: str = "The file"  # its name, for error messages
    name: str | None = None  # a new name, or which campaign to restore if the file has several


class NetworkRequest(RequestModel):
    lan: Annotated[bool | str, Field(union_mode="left_to_right")]  # as for `Server`


class CampaignRoutes:
    def __init__(
        self,
        sites: SiteRegistry,
        listener: Listener,
        set_lan: Callable[[bool | str], Awaitable[None]],
    ) -> None:
        self._sites, self._db, self._listener, self._set_lan = sites, sites.db, listener, set_lan
        post_handlers = {
            "create": self.create_campaign,
            "open": self.open_campaign,
            "demo": self.open_demo,
            "rename": self.rename_campaign,
            "delete": self.delete_campaign,
            "upload": self.upload_campaign,
            "network": self.set_network_access,
        }
        self.routes = [
            Route("/gm/campaigns", self.show_page),
            Route("/gm/campaigns/backup", self.download_backup),
            *(
                Route(f"/gm/campaigns/{name}", handler, methods=["POST"])
                for name, handler in post_handlers.items()
            ),
        ]

    def show_page(self, request: Request) -> Response:
        names, refusal, site = [], None, request.scope["site"]
        try:
            names = list_campaign_names(self._db)
        except Refusal as error:
            refusal = error  # a backup can still be restored over a corrupt database
        if site and not site.is_available():
            site = None
        _, location = locate_database(self._db)
        html = render_template(
            "campaigns.html",
            names=names,
            system_titles=list_system_titles(),
            refusal=refusal,
            site=site,
            location=location,
            listener=self._listener,
            addresses=get_lan_addresses(),
            max_upload_bytes=MAX_UPLOAD_BYTES,
        )
        return HTMLResponse(html)

    async def create_campaign(self, request: Request) -> Response:
        body = await parse_body(request, CreateRequest)
        campaign = await run_in_threadpool(Campaign.create, body.name, self._db, system=body.system)
        return self._switch_to(await self._sites.open(campaign))

    async def open_campaign(self, request: Request) -> Response:
        body = await parse_body(request, NameRequest)
        campaign = await run_in_threadpool(self._open_by_full_name, body.name)
        with suppress(Refusal):  # PostgreSQL has no default, and a file may be read-only
            await run_in_threadpool(campaign.choose)
        return self._switch_to(await self._sites.open(campaign))

    async def open_demo(self, request: Request) -> Response:
        return self._switch_to(await self._sites.open_demo())

    async def rename_campaign(self, request: Request) -> Response:
        body = await parse_body(request, RenameRequest)

        def record_rename() -> str:
            with self._open_by_full_name(body.name) as campaign:
                campaign.play(CampaignRename(name=body.new_name))
                return campaign.name

        name = await run_in_threadpool(record_rename)
        return JSONResponse({"campaign": name, "text": f"Renamed {body.name} to {name}."})

    async def delete_campaign(self, request: Request) -> Response:
        body = await parse_body(request, NameRequest)
        name, backup_path = await run_in_threadpool(Campaign.delete, body.name, self._db)
        await self._sites.close_unavailable()
        text = f"Deleted {name}. To bring it back, import its backup: {backup_path}"
        return JSONResponse({"deleted": name, "backup": str(backup_path), "text": text})

    async def upload_campaign(self, request: Request) -> Response:
        """Restore the backup, or import the archive, that is the body of `request`."""
        query = parse_query(request, UploadQuery)
        with TemporaryDirectory() as directory:
            path = Path(directory) / "upload"
            with path.open("wb") as file:
                async for chunk in stream_body(request, MAX_UPLOAD_BYTES):
                    file.write(chunk)
            try:
                campaign, text = await run_in_threadpool(self._load_file, path, query.name)
            except Refusal as refusal:
                refusal.problem = refusal.problem.replace(str(path), query.file[:MAX_QUOTED_LENGTH])
                raise
        await self._sites.close_unavailable()
        return self._switch_to(await self._sites.open(campaign), text=text)

    def download_backup(self, request: Request) -> Response:
        name = parse_query(request, NameRequest).name
        with self._open_by_full_name(name) as campaign, ExitStack() as cleanup_on_error:
            directory = cleanup_on_error.enter_context(TemporaryDirectory())
            path = campaign.backup(Path(directory) / "backup.db")
            headers = build_attachment_headers(f"{name} entry {campaign.head}", "db")
            cleanup = BackgroundTask(cleanup_on_error.pop_all().close)
        return FileResponse(path, headers=headers, background=cleanup)

    async def set_network_access(self, request: Request) -> Response:
        await self._set_lan((await parse_body(request, NetworkRequest)).lan)
        listener = self._listener
        return JSONResponse({"lan": listener.uses_lan, "addresses": listener.lan_addresses})

    def _switch_to(self, site: CampaignSite, **body: str) -> Response:
        response = JSONResponse({"campaign": site.campaign.name} | body)
        return sign_in(response, site.keys, self._sites)

    def _open_by_full_name(self, name: str) -> Campaign:
        """Refuse an abbreviation: the name of a deleted campaign may be part of another's."""
        if name not in list_campaign_names(self._db):
            problem = f"There is no campaign called '{name[:MAX_QUOTED_LENGTH]}'."
            raise NotFoundError(problem, "Reload the page.")
        return Campaign.open(self._db, name)

    def _load_file(self, path: Path, name: str | None) -> tuple[Campaign, str]:
        """Return the campaign that the backup or archive at `path` has become, and a report."""
        with path.open("rb") as file:
            is_backup = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
        if is_backup and name and len(Campaign.list_names(path)) == 1:
            path, is_backup = _convert_to_archive(path), False  # a restore cannot rename
        if not is_backup:
            campaign = Campaign.import_archive(path, self._db, name)
            return campaign, f"Imported {campaign.name}, up to entry {campaign.head}."
        campaign, result = Campaign.restore(path, self._db, name)
        sentences = result.format_sentences(
            campaign.name, campaign.head, campaign.location, "its name when you import"
        )
        return campaign, " ".join(sentences)


def _convert_to_archive(backup_path: Path) -> Path:
    archive_path = backup_path.with_suffix(".jsonl")
    with (
        Campaign.open(backup_path) as campaign,
        archive_path.open("w", encoding="utf-8", newline="") as file,
    ):
        campaign.export(file, "jsonl")
    return archive_path
