"""The pages of each open campaign. A link or a page stays with its campaign after a switch."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.concurrency import run_in_threadpool
from starlette.routing import Router
from starlette.types import Receive, Scope, Send

from decklog.application.campaign import Campaign
from decklog.application.game_systems import find_parameter_overrides
from decklog.application.lookup import list_campaign_names
from decklog.errors.exceptions import Refusal
from decklog.files.paths import get_data_directory
from decklog.web.access_keys import AccessKeys, CampaignRecord
from decklog.web.character_links import CharacterLinks
from decklog.web.demo import create_demo_campaign
from decklog.web.error_responses import UnavailableError
from decklog.web.forms.labels import current_overrides
from decklog.web.routes.characters import CharacterRoutes
from decklog.web.routes.gm import GmRoutes
from decklog.web.routes.players import PlayerRoutes
from decklog.web.routes.proposals import ProposalRoutes

_POLL_INTERVAL_SECONDS = 0.03  # for entries that another process writes


class CampaignSite:
    """One campaign's keys, routes and event streams.

    `get_origin` returns the scheme, address and port at which the players reach the server.
    `directory` is where its proposals are kept, by default beside the secret of the keys.
    """

    def __init__(
        self,
        campaign: Campaign,
        keys: AccessKeys,
        get_origin: Callable[[], str],
        *,
        is_demo: bool = False,
        directory: Path | None = None,
    ) -> None:
        self.campaign, self.keys, self.get_origin = campaign, keys, get_origin
        self.is_demo = is_demo
        campaign.pin_identity()
        directory = directory or get_data_directory() / "proposals"
        self.proposals = campaign.open_proposals(directory / f"{keys.campaign_id}.db")
        self.character_links = links = CharacterLinks(self.proposals, keys)
        player_routes = PlayerRoutes(campaign)
        character_routes = CharacterRoutes(self.proposals, links, player_routes, self._refresh)
        proposal_routes = ProposalRoutes(
            self.proposals, lambda: links.get_urls(get_origin()), self._refresh
        )
        page_context = {"campaign_id": keys.campaign_id, "is_demo": is_demo}
        gm_routes = GmRoutes(
            campaign,
            self.proposals,
            page_context,
            self.get_players_url,
            proposal_routes.get_inbox,
            self._refresh,
        )
        groups = (proposal_routes, player_routes, character_routes, gm_routes)
        self._overrides = find_parameter_overrides(lambda: nullcontext(campaign))
        self._router = Router([route for group in groups for route in group.routes])
        self._broadcasters = [group.broadcaster for group in groups]
        self._poll_task: asyncio.Task[None] | None = None

    async def handle_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        with current_overrides.set(self._overrides):
            await self._router(scope, receive, send)

    def get_gm_url(self) -> str:
        return f"{self.get_origin()}/gm?key={self.keys.gm}"

    def get_players_url(self) -> str:
        return f"{self.get_origin()}/watch/{self.keys.players}"

    def is_available(self) -> bool:
        """Return whether the database still has the campaign. This also refreshes its name."""
        try:
            self.campaign.bookmark()
        except Refusal:
            return False
        return True

    def start(self) -> None:
        """Start polling the log. Call this in the server's event loop."""
        self._poll_task = asyncio.create_task(self._poll_log())

    def stop(self) -> None:
        """Stop polling, and end the event streams."""
        for broadcaster in self._broadcasters:
            broadcaster.close()
        if self._poll_task:
            self._poll_task.cancel()

    async def _poll_log(self) -> None:
        current_overrides.set(self._overrides)
        while True:
            await asyncio.sleep(_POLL_INTERVAL_SECONDS)
            await self._refresh()

    async def _refresh(self) -> None:
        """Update the streams in turn, with the GM's last. A write awaits this before it responds.

        The GM's page then reloads, which would compete with the players' pages for the GIL.
        """
        for broadcaster in self._broadcasters:
            await broadcaster.refresh()


class SiteRegistry:
    """The sites of the campaigns in `db` that have been opened, the earliest first.

    `database_keys` are for a GM who has opened no campaign. The caller closes `first_campaign`.
    """

    def __init__(
        self,
        db: str,
        database_keys: AccessKeys,
        first_campaign: Campaign | None,
        get_origin: Callable[[], str],
    ) -> None:
        self.db, self.database_keys, self._get_origin = db, database_keys, get_origin
        self._sites: dict[CampaignSite, ExitStack] = {}  # each with what closing it releases
        # A GM whose campaign is deleted stays signed in.
        self._closed_keys: list[AccessKeys] = []
        if first_campaign:
            self._sites[self._build_site(first_campaign)] = ExitStack()
        # Those of earlier runs. The first request for one opens its site.
        self._earlier_keys = database_keys.load_campaign_keys()

    def __iter__(self) -> Iterator[CampaignSite]:
        return iter(tuple(self._sites))

    def list_keys(self) -> list[AccessKeys]:
        site_keys = (site.keys for site in self)
        return [*site_keys, *self._earlier_keys.values(), *self._closed_keys, self.database_keys]

    def find_by_id(self, campaign_id: str) -> CampaignSite | None:
        return next((site for site in self if site.keys.campaign_id == campaign_id), None)

    async def find_or_open(self, matches: Callable[[AccessKeys], bool]) -> CampaignSite | None:
        """Return the site whose keys `matches` accepts, if the database still has its campaign."""
        if site := next((site for site in self if matches(site.keys)), None):
            return site
        for record, keys in tuple(self._earlier_keys.items()):
            if matches(keys):
                try:
                    campaign = await run_in_threadpool(self._open_campaign, record, keys)
                except Refusal:
                    raise UnavailableError from None
                if campaign:
                    return await self.open(campaign)
                self._earlier_keys.pop(record, None)
        return None

    async def open(self, campaign: Campaign) -> CampaignSite:
        """Return the site of `campaign`, and take ownership of `campaign`."""
        with ExitStack() as resources:
            resources.enter_context(campaign)
            site = await run_in_threadpool(self._build_site, campaign)
            return self.find_by_id(site.keys.campaign_id) or self._add(site, resources)

    async def open_demo(self) -> CampaignSite:
        """Return the site of the demo, whose database and keys last until it is closed."""
        if site := next((site for site in self if site.is_demo), None):
            return site
        with ExitStack() as resources:
            directory = resources.enter_context(TemporaryDirectory(prefix="decklog-demo-"))
            campaign = await run_in_threadpool(create_demo_campaign, Path(directory))
            resources.enter_context(campaign)
            keys = AccessKeys(self.database_keys.secret, (directory,))
            site = CampaignSite(
                campaign, keys, self._get_origin, is_demo=True, directory=Path(directory)
            )
            return self._add(site, resources)

    def close(self, site: CampaignSite) -> None:
        site.stop()
        site.proposals.close()
        if resources := self._sites.pop(site, None):
            resources.close()
            self._closed_keys.append(site.keys)

    async def close_unavailable(self) -> None:
        """Close the sites of campaigns that have been deleted, or replaced by unrelated ones."""
        for site in self:
            if not await run_in_threadpool(site.is_available):
                self.close(site)

    def _add(self, site: CampaignSite, resources: ExitStack) -> CampaignSite:
        self._sites[site] = resources.pop_all()
        site.start()
        return site

    def _open_campaign(self, record: CampaignRecord, keys: AccessKeys) -> Campaign | None:
        """Return the campaign that has `keys`. It may have been renamed since `record`."""
        for name in sorted(list_campaign_names(self.db), key=lambda name: name != record.name):
            with ExitStack() as resources:
                campaign = resources.enter_context(Campaign.open(self.db, name))
                is_same_log = campaign.bookmark(1).checksum == record.checksum
                if is_same_log and AccessKeys.from_campaign(campaign) == keys:
                    resources.pop_all()
                    return campaign
        return None

    def _build_site(self, campaign: Campaign) -> CampaignSite:
        return CampaignSite(campaign, AccessKeys.from_campaign(campaign), self._get_origin)
