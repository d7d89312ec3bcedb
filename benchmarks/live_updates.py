"""Benchmarks of live updates: an action to the players' pages, and proposals from phones."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from time import perf_counter

import httpx
from interfaces import WebInterface
from table import WEB, Result, format_duration
from timing import compute_95th_percentile
from workspace import Benchmarks, Workspace

VIEWER_COUNT = 50
_CHARACTER_NAMES = ("Mara", "Finn", "Oda", "Wick", "Sela")
_MELEE_SCRIPT = """person add "Sea Wren" "14 pirates" --hp 10000
skip boarding
initiative"""
_REQUEST_COUNT = 30
_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = 0.1  # between two requests, so that one's redraws do not delay the next


async def read_arrival_times(
    client: httpx.AsyncClient, url: str, arrivals: asyncio.Queue[float]
) -> None:
    """Add to `arrivals` the time at which each message of the event stream at `url` ends."""
    async with client.stream("GET", url) as stream:
        pending = b""
        async for chunk in stream.aiter_raw():
            *messages, pending = (pending + chunk).split(b"\r\n\r\n")
            for message in messages:
                if b"event: ping" not in message:
                    arrivals.put_nowait(perf_counter())


async def get_arrival_time(queue: asyncio.Queue[float]) -> float:
    return await asyncio.wait_for(queue.get(), _TIMEOUT_SECONDS)


@asynccontextmanager
async def open_streams(
    web: WebInterface, streams: Sequence[tuple[str, asyncio.Queue[float]]]
) -> AsyncIterator[httpx.AsyncClient]:
    """Read the stream at each URL into its queue, and yield a client for other requests."""
    async with (
        httpx.AsyncClient(**web.client_options) as client,
        httpx.AsyncClient(**web.client_options) as stream_client,
    ):
        tasks = [asyncio.create_task(read_arrival_times(stream_client, *item)) for item in streams]
        try:
            for _, queue in streams:
                await get_arrival_time(queue)  # the first message is sent on connection
            yield client
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def time_updates(web: WebInterface) -> list[float]:
    """Return the seconds from each action to each viewer's update."""
    arrivals = asyncio.Queue[float]()
    streams = [(f"{web.links['players']}/stream", arrivals)] * VIEWER_COUNT
    requests = [("/gm/play", {"action": "round", "fields": {}}), ("/gm/undo", {})]
    delays = []
    async with open_streams(web, streams) as client:
        for url, body in requests * _REQUEST_COUNT:
            start_time = perf_counter()
            web.update_head(await client.post(url, json={**body, "expect": web.head}))
            delays += [await get_arrival_time(arrivals) - start_time for _ in streams]
    return delays


async def time_proposals(web: WebInterface) -> dict[str, list[float]]:
    """Return the seconds from each request to each message that it causes, by kind."""
    delays: dict[str, list[float]] = {}
    links = web.links["characters"]
    phones = [
        (_CHARACTER_NAMES[index % len(_CHARACTER_NAMES)], asyncio.Queue[float]())
        for index in range(VIEWER_COUNT)
    ]
    tray, head = asyncio.Queue[float](), asyncio.Queue[float]()

    async def redraw_gm_page() -> None:
        while True:
            await head.get()
            (await client.get("/gm")).raise_for_status()

    async def time_request(
        kind: str, url: str, body: object, queues: list[asyncio.Queue[float]]
    ) -> httpx.Response:
        await asyncio.sleep(_PAUSE_SECONDS)
        for queue in (tray, *(queue for _, queue in phones)):
            while not queue.empty():
                queue.get_nowait()
        start_time = perf_counter()
        response = (await client.post(url, json=body)).raise_for_status()
        arrival_times = [await get_arrival_time(queue) for queue in queues]
        delays.setdefault(kind, []).extend(time - start_time for time in arrival_times)
        return response

    streams = [(f"{links[name]}/stream", queue) for name, queue in phones]
    streams += [("/gm/proposals/stream", tray), ("/gm/stream", head)]
    async with open_streams(web, streams) as client:
        redraw_task = asyncio.create_task(redraw_gm_page())
        for index in range(_REQUEST_COUNT):
            url = f"{links[_CHARACTER_NAMES[index % len(_CHARACTER_NAMES)]]}/proposals"
            fields = {"target": "pirate 1", "attack": f"t{20 + index}", "damage": "t1"}
            body = {"action": "attack", "fields": fields, "request": str(index)}
            response = await time_request("proposal", url, body, [tray])
            response = await time_request(
                "result",
                f"/gm/proposals/{response.json()['id']}",
                {"decision": "accept", "expect": web.head},
                [queue for _, queue in phones],
            )
            web.update_head(response)
        redraw_task.cancel()
    return delays


def measure_updates(workspace: Workspace) -> Result:
    percentiles = []
    for target in workspace.compared or (workspace.small,):
        with closing(WebInterface(workspace.copy_campaign(target))) as web:
            percentiles.append(compute_95th_percentile(asyncio.run(time_updates(web))))
    seconds, *release_seconds = percentiles
    return Result({WEB: seconds}, [seconds / item for item in release_seconds])


def measure_proposals(workspace: Workspace) -> Result:
    target = workspace.play_script(workspace.copy_campaign(workspace.large), _MELEE_SCRIPT)
    with closing(WebInterface(target)) as web:
        delays = asyncio.run(time_proposals(web))
    proposal, result = (compute_95th_percentile(delays[kind]) for kind in ("proposal", "result"))
    remark = f"Its result to {VIEWER_COUNT} phones: {format_duration(result)}"
    return Result({WEB: proposal}, remark=remark)


BENCHMARKS: Benchmarks = {
    f"An action to {VIEWER_COUNT} players' pages (95%)": measure_updates,
    "A proposal from a phone to the GM (95%)": measure_proposals,
}
