"""The server under Windows-specific behaviour, which is simulated on other platforms."""

import asyncio
import mimetypes
import socket
import struct
from pathlib import Path

import httpx
import pytest
from support.platforms import IS_WINDOWS
from support.storage import assert_raises_refusal

from decklog.web.server import Server

STATIC_DIRECTORY = Path(__file__).parents[2] / "web" / "static"


@pytest.fixture
def incorrect_mime_registry():
    for file in STATIC_DIRECTORY.iterdir():
        mimetypes.add_type("text/plain", file.suffix)
    yield
    mimetypes.init()


@pytest.mark.slow
def test_static_file_content_types_ignore_system_mime_registry(
    incorrect_mime_registry, anonymous_client
):
    content_types = {
        (
            file.suffix,
            anonymous_client.get(f"/static/{file.name}").headers["content-type"].split(";")[0],
        )
        for file in STATIC_DIRECTORY.iterdir()
    }
    assert content_types == {
        (".css", "text/css"),
        (".js", "text/javascript"),
        (".svg", "image/svg+xml"),
    }


class ProactorLikeEventLoop(asyncio.SelectorEventLoop):
    """Stops listening on the first connection, as ProactorEventLoop does after a reset."""

    def _accept_connection(self, protocol_factory, sock, *args):
        self._stop_serving(sock)


@pytest.mark.slow
def test_server_keeps_listening_after_connection_reset(empty_campaign, monkeypatch):
    monkeypatch.setattr(asyncio.events, "new_event_loop", ProactorLikeEventLoop)
    server = Server(empty_campaign.campaign)
    with socket.create_connection(("127.0.0.1", server.port)) as client_socket:
        linger_option = struct.pack("hh" if IS_WINDOWS else "ii", 1, 0)
        client_socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger_option)
    with server:
        assert httpx.get(server.get_players_url(), trust_env=False, timeout=30).status_code == 200


def test_reserved_port_refusal_includes_os_error_message(empty_campaign, monkeypatch):
    def raise_access_error(listener, address):
        raise OSError(10013, "Forbidden by its access permissions")

    monkeypatch.setattr(socket.socket, "bind", raise_access_error)
    refusal = assert_raises_refusal(Server, empty_campaign.campaign, 8720)
    assert "8720: Forbidden by its access permissions. Stop" in refusal
