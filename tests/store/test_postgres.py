"""PostgreSQL: password redaction, malformed URLs, privileges and connection failures."""

import select
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
from support.cli_driver import CliDriver
from support.postgres import PASSWORD, TERMINATE_OTHER_BACKENDS_SQL
from support.storage import assert_raises_refusal, execute_sql, get_error_line, run_decklog

from decklog import Campaign, actions
from decklog.store import Database
from decklog.store.errors import CommitUnknownError

NOTE_ACTION = actions.Note(text="ahoy")


@pytest.mark.parametrize(
    "url_template",
    [
        "postgresql://gm:hunter2@more@/club?host={directory}",
        "postgresql://gm:hunter2/more@/club?host={directory}",
        "postgresql://gm:hunter2/club?host={directory}",
        "postgresql:///club?host={directory}&password=more@hunter2",
        "postgresql:/gm:hunter2@/club?host={directory}",
        "postgresql//gm:hunter2@/club?host={directory}",
        "mysql://gm:hunter2@/club?host={directory}",
        "host={directory} password=hunter2",
        "host={directory} password = hunter2",
        "host={directory} dbname=club",
        "dbname=club",
        " sslmode = disable  service=club",
        "Server=club;Database=club;Pwd=hunter2",
    ],
)
def test_malformed_url_is_refused_without_leaking_password_or_creating_a_file(
    url_template, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    message = assert_raises_refusal(
        Campaign.create, "Test", url_template.format(directory=tmp_path)
    )
    assert "neither a file nor a URL" in message
    assert "hunter2" not in message
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a=b.db", "./host=club dbname=a"])
def test_file_name_may_contain_an_equals_sign(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Campaign.create("Test", name).close()
    assert (tmp_path / name).is_file()


def test_missing_driver_error_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "`postgres` extra" in assert_raises_refusal(
        Campaign.open, f"postgresql:///club?host={tmp_path}"
    )


@pytest.mark.slow
@pytest.mark.parametrize("is_password_in_query", [False, True])
def test_password_appears_in_no_message_or_backup(
    postgres_server, is_password_in_query, isolated_home_directory, tmp_path
):
    def format_url(url, password=PASSWORD):
        if not is_password_in_query:
            return url
        return f"{url.replace(f':{password}@', '@')}&password={password}"

    url = format_url(postgres_server.create_database())
    with CliDriver(url) as driver:
        messages = [
            driver.get_output(line)
            for line in ("session start", "session end", "verify", "new Two")
        ]
    urls_by_error = {
        "password authentication failed": format_url(
            postgres_server.get_url("postgres", "hunter2"), "hunter2"
        ),
        "does not exist": format_url(postgres_server.get_url("nowhere")),
        "Cannot reach": format_url(postgres_server.get_url("postgres", directory=tmp_path)),
        "invalid connection option": f"{url}&colour=red",
        "Name yours with --campaign": url,
    }
    for expected_error, failing_url in urls_by_error.items():
        messages.append(assert_raises_refusal(Campaign.open, failing_url))
        assert expected_error in messages[-1]
    [backup_path] = isolated_home_directory.rglob("*.db")
    assert "hunter2" not in f"{messages} {backup_path} {backup_path.read_bytes()}"


@pytest.mark.slow
def test_create_preserves_unrelated_tables(postgres_server):
    url = postgres_server.create_database()
    execute_sql(url, "CREATE TABLE members (name text)", "INSERT INTO members VALUES ('Mara')")
    Campaign.create("Test", url.replace("postgresql:", "postgres:")).close()
    assert execute_sql(url, "SELECT * FROM members") == [("Mara",)]


@pytest.mark.slow
def test_database_owner_needs_no_other_privilege(postgres_server):
    with psycopg.connect(postgres_server.create_database(), autocommit=True) as admin:
        admin.execute(f"CREATE ROLE mara LOGIN PASSWORD '{PASSWORD}'")
        admin.execute("CREATE DATABASE club")
        url = postgres_server.get_url("club").replace("//gm:", "//mara:")
        if admin.info.server_version >= 150000:
            assert "permission denied" in assert_raises_refusal(Campaign.create, "Test", url)
        admin.execute("ALTER DATABASE club OWNER TO mara")
    Campaign.create("Test", url).close()


@pytest.mark.slow
def test_concurrent_creates_all_succeed(postgres_server):
    url, names = postgres_server.create_database(), list("ABCDEF")
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: Campaign.create(name, url).close(), names))
    assert sorted(Campaign.list_names(url)) == names


@pytest.mark.slow
def test_synchronous_commit_is_forced_on(postgres_server):
    database = Database(
        f"{postgres_server.create_database()}&options=-csynchronous_commit%3Doff", create=True
    )
    assert database.execute_sql("SHOW synchronous_commit") == [("on",)]
    database.close()


@pytest.mark.slow
def test_writes_resume_after_server_crash_and_restart(postgres_server):
    url = postgres_server.create_database()
    with Campaign.create("Test", url) as active_campaign, Campaign.open(url) as idle_campaign:
        assert active_campaign.play(NOTE_ACTION).entry == 2
        postgres_server.kill()
        try:
            api_error = assert_raises_refusal(active_campaign.play, NOTE_ACTION)
            cli_error = get_error_line(run_decklog(url, "note", "ahoy"))
        finally:
            postgres_server.start()
        for error_text in (api_error, cli_error):
            assert "Cannot reach" in error_text and "Nothing was recorded" in error_text
        assert active_campaign.play(NOTE_ACTION).entry == 3
        assert idle_campaign.play(NOTE_ACTION).entry == 4  # reconnects without reporting an error
        assert idle_campaign.verify().ok


@pytest.mark.slow
def test_connection_loss_during_write_rolls_back(postgres_server):
    url = postgres_server.create_database()

    def generate_actions():
        yield NOTE_ACTION
        execute_sql(url, TERMINATE_OTHER_BACKENDS_SQL)
        yield NOTE_ACTION

    with Campaign.create("Test", url) as campaign:
        assert "Nothing was recorded" in assert_raises_refusal(
            campaign.play_all, generate_actions()
        )
        assert campaign.play(NOTE_ACTION).entry == 2


@contextmanager
def start_commit_dropping_proxy(server):
    """Proxy one connection, drop it at the response to COMMIT, and yield the socket directory."""

    def forward_traffic():
        with listener.accept()[0] as client, socket.socket(socket.AF_UNIX) as upstream:
            upstream.connect(str(server.directory / ".s.PGSQL.5432"))
            while True:
                source = select.select([client, upstream], [], [])[0][0]
                data = source.recv(65536)
                if not data or (source is upstream and b"COMMIT\0" in data):
                    return
                (client if source is upstream else upstream).sendall(data)

    with TemporaryDirectory() as socket_directory, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(Path(socket_directory) / ".s.PGSQL.5432"))
        listener.settimeout(30)
        listener.listen()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(forward_traffic)
            yield socket_directory


@pytest.mark.slow
def test_lost_commit_response_raises_commit_unknown(postgres_server):
    url = postgres_server.create_database()
    Campaign.create("Test", url).close()
    with (
        start_commit_dropping_proxy(postgres_server) as socket_directory,
        Campaign.open(url.replace(str(postgres_server.directory), socket_directory)) as campaign,
        pytest.raises(CommitUnknownError, match="may or may not be in the log") as refusal,
    ):
        campaign.play(NOTE_ACTION)
    assert "Nothing was recorded" not in str(refusal.value)
    assert execute_sql(url, "SELECT count(*) FROM decklog_entries") == [(2,)]
