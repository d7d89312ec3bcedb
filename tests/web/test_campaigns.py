"""The routes of the Campaigns page, and which campaign each key and page reaches."""

import base64
import hmac
import io
import re
import sys
from pathlib import Path

import httpx
import ifaddr
import pytest
from support.cli_driver import CliDriver
from support.page_object import iter_sse_messages

from decklog import Campaign
from decklog.actions import CampaignRename, Note, PersonAdd
from decklog.web import campaign_routes
from decklog.web.access_keys import AccessKeys
from decklog.web.server import Server

pytestmark = pytest.mark.slow

POST_ROUTES = ("create", "open", "demo", "rename", "delete", "upload", "network")


@pytest.fixture
def empty_campaign(database_url):
    """Run each test on both backends."""
    with CliDriver(database_url) as driver:
        yield driver


@pytest.fixture
def client(server, anonymous_client):
    """Return a client that is signed in with a cookie, as a browser is."""
    anonymous_client.get(server.get_gm_url())
    return anonymous_client


@pytest.fixture
def campaign(empty_campaign):
    return empty_campaign.campaign


def post(client, route, **body):
    return client.post(f"/gm/campaigns/{route}", json=body)


def post_note(client, expect=1, **headers):
    body = {"action": "note", "fields": {"text": "Ahoy"}, "expect": expect}
    return client.post("/gm/play", json=body, headers=headers)


def get_page_headers(client):
    campaign_id = re.search('name="campaign" content="(.*?)"', client.get("/gm").text)[1]
    return {"decklog-campaign": campaign_id}


def get_open_name(client):
    return client.get("/gm/status").json()["campaign"]


def export_archive(campaign):
    campaign.export(output := io.StringIO(), "jsonl")
    return output.getvalue()


def test_routes_need_gm_key_host_and_origin(server, anonymous_client, gm_client):
    requests = [("GET", ""), ("GET", "/backup"), *(("POST", f"/{name}") for name in POST_ROUTES)]
    for method, path in requests:
        for client, headers in (
            (anonymous_client, {}),
            (anonymous_client, {"authorization": f"Bearer {server.keys.players}"}),
            (gm_client, {"origin": "http://elsewhere.example"}),
            (gm_client, {"host": "elsewhere.example"}),
        ):
            response = client.request(method, f"/gm/campaigns{path}", headers=headers)
            assert response.status_code == 403


def create_remote_client(server, key):
    """Return a client with `key`. A second loopback address substitutes for the LAN's."""
    headers = {"authorization": f"Bearer {key}"}
    return httpx.Client(
        base_url=f"http://127.0.0.2:{server.port}", headers=headers, trust_env=False
    )


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2")
def test_gm_key_on_another_device_reaches_only_its_campaign(server, client, campaign):
    post(client, "create", name="Razor Coast")
    with Campaign.open(campaign.db, "Razor Coast") as other:
        other.play(PersonAdd(name="Dalang"))
    other_page_headers = get_page_headers(client)
    post(client, "network", lan=True)
    form_url = "/gm/form?action=person add"
    fields = {"name": "Copy", "like": "Razor Coast:Dalang"}
    copy_body = {"action": "person add", "fields": fields, "expect": 1}
    with create_remote_client(server, server.keys.gm) as remote:
        responses = [
            remote.get("/gm/campaigns"),
            remote.get("/gm/campaigns/backup?name=Razor Coast"),
            remote.get("/gm/status", headers=other_page_headers),
            *(post(remote, route, name="Razor Coast") for route in POST_ROUTES),
            client.get("/gm/campaigns", headers={"x-forwarded-for": "192.168.1.9"}),
        ]
        assert {response.status_code for response in responses} == {403}
        assert get_open_name(remote) == campaign.name
        assert "Dalang" not in remote.get(form_url).text
        assert remote.post("/gm/play", json=copy_body).status_code == 422
    with create_remote_client(server, AccessKeys.from_location(campaign.location).gm) as remote:
        assert "Razor Coast" in remote.get("/gm/campaigns").text
    post(client, "open", name=campaign.name)
    assert "Dalang" in client.get(form_url).text
    assert client.post("/gm/play", json=copy_body).status_code == 200


def test_recreated_campaign_has_new_links(server, client, campaign):
    name, urls = campaign.name, set()
    for _ in range(3):
        post(client, "delete", name=name).raise_for_status()
        post(client, "create", name=name).raise_for_status()
        urls.add(re.search(r"/watch/\w+", client.get("/gm/share").text)[0])
    assert sorted(client.get(url).status_code for url in urls) == [200, 403, 403]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_links_of_another_campaign_work_after_a_restart(campaign, is_deleted):
    with Campaign.create("Razor Coast", campaign.db) as other:
        other.play(PersonAdd(name="Mara", player="Ann", party=True))
        with Server(other) as server:
            urls = [server.get_character_urls()["Mara"], server.get_players_url()]
            paths = [url.removeprefix(server.url) for url in urls]
            headers = {"authorization": f"Bearer {server.keys.gm}"}
            body = {"action": "note", "fields": {"text": "Ahoy"}}
            httpx.post(f"{urls[0]}/proposals", json=body, trust_env=False).raise_for_status()
        other.play(CampaignRename(name="Renamed"))
    if is_deleted:
        Campaign.delete("Renamed", campaign.db)
    for path in (*paths, "/gm/proposals"):
        with Server(campaign) as server:
            response = httpx.get(server.url + path, headers=headers, trust_env=False)
        assert response.is_success == ("Mara" in response.text) == (not is_deleted)
    assert ("Ahoy" in response.text) == (not is_deleted)


def test_old_page_key_and_link_stay_with_their_campaign(server, client, gm_client, campaign):
    old_page_headers = get_page_headers(client)
    post(client, "create", name="Razor Coast")
    assert get_open_name(client) == "Razor Coast"
    assert post_note(client, **old_page_headers).status_code == 200
    assert post_note(gm_client, expect=2).status_code == 200
    assert (campaign.head, client.get("/gm/status").json()["entry"]) == (3, 1)
    assert "Razor Coast" not in client.get(server.get_players_url()).text

    post(client, "open", name=campaign.name)
    assert get_open_name(client) == campaign.name
    if "://" not in campaign.db:  # PostgreSQL has no default campaign
        assert Campaign.list_names(campaign.db)[0] == campaign.name


def test_character_link_stays_with_its_campaign(server, client, empty_campaign):
    empty_campaign.run_commands("person add Mara --player Ann")
    url, name = server.get_character_urls()["Mara"], empty_campaign.campaign.name
    post(client, "create", name="Razor Coast")
    body = {"action": "person add", "fields": {"name": "Finn", "player": "Bo"}, "expect": 1}
    client.post("/gm/play", json=body).raise_for_status()
    page = client.get(url).text
    assert "Mara" in page and "Finn" not in page
    post(client, "delete", name=name)
    assert client.get(url).status_code == 403


def test_deleted_campaign_page_and_link_do_not_reach_the_next(server, client, campaign):
    old_page_headers = get_page_headers(client)
    assert Path(post(client, "delete", name=campaign.name).json()["backup"]).exists()
    assert client.get("/gm").headers["location"] == "/gm/campaigns"
    post(client, "create", name="Razor Coast")
    assert "no longer open" in post_note(client, **old_page_headers).json()["problem"]
    assert client.get(server.get_players_url()).status_code == 403
    assert client.get("/gm/status").json()["entry"] == 1


def test_link_does_not_show_another_campaign_that_takes_the_name(server, client, campaign):
    name, db = campaign.name, campaign.db
    Campaign.delete(name, db)
    with Campaign.create("Razor Coast", db) as other:
        other.play_all([Note(text="Other business"), CampaignRename(name=name)])
    assert "Tell the GM" in client.get(server.get_players_url()).text
    assert post_note(client, expect=3).status_code == 422


def test_keys_of_released_version_survive_rename_and_are_not_reused(campaign, tmp_path):
    name, db = campaign.name, campaign.db
    campaign.play(CampaignRename(name="Razor Coast"))
    keys = AccessKeys.from_campaign(campaign)
    digest = hmac.digest(keys.secret, ascii(("gm", campaign.location, name)).encode(), "sha256")
    assert keys.gm == base64.b32encode(digest).decode().lower()[:32]

    archive = tmp_path / "archive.jsonl"
    archive.write_text(export_archive(campaign))
    with (
        Campaign.create(name, db) as recreated_campaign,
        Campaign.import_archive(archive, db, "Copy") as copy,
    ):
        copy.play(CampaignRename(name="Second copy"))
        campaign.play(CampaignRename(name="Third name"))
        assert AccessKeys.from_campaign(campaign) == keys
        assert (
            len(
                {AccessKeys.from_campaign(item).gm for item in (campaign, recreated_campaign, copy)}
            )
            == 3
        )


def test_rename_needs_full_name_and_keeps_the_link(server, client, campaign):
    assert post(client, "rename", name=campaign.name[:-1], new_name="X").status_code == 422
    post(client, "rename", name=campaign.name, new_name="<Razor> Coast")
    assert "&lt;Razor&gt; Coast" in client.get(server.get_players_url()).text
    assert "<Razor>" not in client.get("/gm/campaigns").text


def test_demo_is_marked_and_leaves_nothing_behind(campaign):
    with Server(campaign) as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        client.get(server.get_gm_url())
        assert "This is the demo" not in client.get("/gm").text
        post(client, "demo")
        page = client.get("/gm").text
        assert "This is the demo" in page and "Play round" in page
        assert "Call for a roll" in page
        assert len(set(re.findall(r"/play/\w+", client.get("/gm/share").text))) == 2
        assert post_note(client, client.get("/gm/status").json()["entry"]).status_code == 200
        [demo_path] = [Path(site.campaign.db) for site in server._sites if site.is_demo]
    assert (Campaign.list_names(campaign.db), campaign.head) == ([campaign.name], 1)
    assert not demo_path.parent.exists()


def test_restore_of_downloaded_backup_keeps_later_entries_and_link(server, client, campaign):
    backup = client.get("/gm/campaigns/backup", params={"name": campaign.name}).content
    post_note(client)
    text = client.post("/gm/campaigns/upload", content=backup).json()["text"]
    assert f"kept as the campaign {campaign.name} (before restore 1)" in text
    assert client.get("/gm/status").json()["entry"] == 1
    assert "Ahoy" not in client.get(server.get_players_url()).raise_for_status().text


def test_backup_with_a_new_name_replaces_nothing(client, campaign):
    backup = client.get("/gm/campaigns/backup", params={"name": campaign.name}).content
    post_note(client)
    client.post("/gm/campaigns/upload?name=Copy", content=backup)
    assert (Campaign.list_names(campaign.db), campaign.head) == (["Copy", campaign.name], 2)


def test_archive_is_imported_only_under_a_free_name(client, campaign):
    archive = export_archive(campaign)
    assert "“As”" in client.post("/gm/campaigns/upload", content=archive).json()["hint"]
    client.post("/gm/campaigns/upload?name=Copy", content=archive)
    assert get_open_name(client) == "Copy"


@pytest.mark.parametrize(
    ("content", "status_code", "expected_text"),
    [
        (b"SQLite format 3\0 cut short", 422, "mine.db"),
        (b"hello", 422, "archive"),
        (b"", 422, "empty"),
        (b" " * 101, 413, "100 bytes"),
    ],
)
def test_invalid_upload_is_refused(
    client, campaign, monkeypatch, content, status_code, expected_text
):
    monkeypatch.setattr(campaign_routes, "MAX_UPLOAD_BYTES", 100)
    response = client.post("/gm/campaigns/upload?file=mine.db", content=content)
    assert response.status_code == status_code
    assert expected_text in response.text
    assert Campaign.list_names(campaign.db) == [campaign.name]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2")
def test_network_access_is_switched_while_serving(server, client, monkeypatch):
    adapter = ifaddr.Adapter("card", "card", [ifaddr.IP("192.168.1.5", 24, "card")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    url = server.get_players_url("127.0.0.2")  # a loopback address substitutes for the LAN's
    with pytest.raises(httpx.ConnectError):
        client.get(url)
    assert post(client, "network", lan="10.9.9.9").status_code == 422

    post(client, "network", lan=True)
    assert server.get_players_url("192.168.1.5") in client.get("/gm/share").text
    with client.stream("GET", f"{url}/stream") as stream:
        messages = iter_sse_messages(stream)
        next(messages)
        post(client, "network", lan=False)
        with pytest.raises(httpx.TransportError):
            next(messages)
    with pytest.raises(httpx.ConnectError):
        client.get(url)
    assert "192.168.1.5" not in client.get("/gm/share").text


@pytest.mark.parametrize(
    ("fields", "expected_pursuer"),
    [({}, "Gull"), ({"party_flees": True}, "Wren"), ({"other_ship": "Gull"}, None)],
)
def test_first_chase_records_everything_or_nothing(client, campaign, fields, expected_pursuer):
    body = {"party_ship": "Gull", "other_ship": "Wren", "expect": 1} | fields
    client.post("/gm/first-chase", json=body)
    encounter = campaign.status()["encounter"]
    assert (encounter and encounter["chase"]["pursuer"]) == expected_pursuer
    assert campaign.head == (4 if expected_pursuer else 1)


def test_secret_first_chase_hides_the_other_ship(server, client):
    body = {"party_ship": "Gull", "other_ship": "Wren", "secret": True, "expect": 1}
    client.post("/gm/first-chase", json=body).raise_for_status()
    assert "Wren" not in client.get(server.get_players_url()).text
