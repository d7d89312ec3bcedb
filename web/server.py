"""The web server, which runs in a background thread."""

import asyncio
import mimetypes
import time
from threading import Thread
from typing import Self

import uvicorn
from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from decklog.application.campaign import Campaign
from decklog.application.lookup import DatabaseLocation, locate_database
from decklog.errors.exceptions import NotFoundError, Refusal
from decklog.web.access_keys import AccessKeys
from decklog.web.auth_middleware import AuthMiddleware
from decklog.web.campaign_routes import CampaignRoutes
from decklog.web.campaign_site import SiteRegistry
from decklog.web.error_responses import handle_error
from decklog.web.listener import LOOPBACK, Listener

_SHUTDOWN_TIMEOUT_SECONDS = 3
# On Windows `mimetypes` reads the registry, where any program may have mapped .js to text/plain.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Server:
    """Serves `campaign` for the duration of a `with` block. A `port` of 0 selects a free one.

    With `lan` it listens on all interfaces. A string selects which of this computer's addresses
    the URLs have. `new_links` replaces the access keys. The GM can also open the other campaigns
    of the database. If `campaign` is None, that is `db`, and none is open at first.
    """

    def __init__(
        self,
        campaign: Campaign | None,
        port: int = 0,
        *,
        lan: bool | str = False,
        new_links: bool = False,
        db: DatabaseLocation = None,
    ) -> None:
        db, location = locate_database(campaign.db if campaign else db)
        self._listener = listener = Listener(port, lan)
        self.port, self.url = listener.port, f"http://{LOOPBACK}:{listener.port}"
        database_keys = AccessKeys.from_location(location, renew=new_links)
        self._sites = SiteRegistry(db, database_keys, campaign, listener.get_origin)
        self.site = next(iter(self._sites), None)
        self.keys = self.site.keys if self.site else database_keys

        for extension, media_type in _MEDIA_TYPES.items():
            mimetypes.add_type(media_type, extension)
        # In an editable install each file is a symlink.
        static_files = StaticFiles(packages=[("decklog.web", "static")], follow_symlink=True)
        campaign_routes = CampaignRoutes(self._sites, listener, self._set_lan)
        app = Starlette(
            routes=[
                *campaign_routes.routes,
                Mount("/static", static_files),
                Mount("", _dispatch_to_site),
            ],
            exception_handlers={Refusal: handle_error, 404: handle_error},
        )
        config = uvicorn.Config(
            AuthMiddleware(app, self._sites, listener),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # logged URLs would contain the keys
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_TIMEOUT_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = Thread(target=self._run_event_loop, daemon=True)

    @property
    def bind_address(self) -> str:
        return str(self._listener.bind_address)

    @property
    def lan_addresses(self) -> list[str]:
        return self._listener.lan_addresses

    def get_gm_url(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/gm?key={self.keys.gm}"

    def get_players_url(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}/watch/{self.keys.players}"

    def get_character_urls(self, address: str = LOOPBACK) -> dict[str, str]:
        """Return the link of each player's character, by name."""
        origin = f"http://{address}:{self.port}"
        return self.site.character_links.get_urls(origin) if self.site else {}

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()

    def wait(self) -> None:
        """Block until the server stops or Ctrl+C interrupts."""
        while self._thread.is_alive():
            time.sleep(0.5)

    async def _set_lan(self, lan: bool | str) -> None:
        await self._listener.rebind(self._uvicorn, lan)

    def _run_event_loop(self) -> None:
        # Windows' default loop stops listening permanently if a connection drops during accept.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._uvicorn.serve([self._listener.socket]))
            for site in self._sites:
                site.start()
            while not self._uvicorn.should_exit:
                await asyncio.sleep(0.1)
            # uvicorn waits for every response to end, and an event stream never does.
            for site in self._sites:
                site.stop()
        self._listener.socket.close()
        for site in self._sites:
            self._sites.close(site)


async def _dispatch_to_site(scope: Scope, receive: Receive, send: Send) -> None:
    """Pass a request to the site that `AuthMiddleware` selected for it."""
    if site := scope["site"]:
        await site.handle_request(scope, receive, send)
    elif scope["path"] == "/gm":
        await RedirectResponse("/gm/campaigns", status_code=303)(scope, receive, send)
    else:
        raise NotFoundError("No campaign is open.", "Open one on the Campaigns tab.")
