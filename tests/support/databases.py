"""Fixtures for tests that run on each database backend, or need a large campaign."""

import shutil

import pytest

from decklog import Campaign
from support.cli_driver import CliDriver
from support.platforms import IS_WINDOWS
from support.postgres import PostgresServer, find_binaries
from support.storage import play_random_entries


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Inject faults for minutes, not seconds.")


@pytest.fixture
def is_long_run(request):
    return request.config.getoption("long", default=False)


@pytest.fixture(scope="session")
def postgres_server():
    if IS_WINDOWS:
        pytest.skip("The tests' PostgreSQL server needs Unix sockets and users")
    if not (binary_directory := find_binaries()):
        pytest.skip("PostgreSQL's initdb is not installed")
    server = PostgresServer(binary_directory)
    try:
        server.start()
        yield server
        server.kill()
    finally:
        shutil.rmtree(server.directory)


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """Return the path or URL of an empty database, once for each backend."""
    if request.param == "sqlite":
        return str(tmp_path / "club.db")
    return request.getfixturevalue("postgres_server").create_database()


@pytest.fixture
def campaign_on_each_backend(database_url):
    """Yield a `CliDriver` for a campaign of six entries, once for each backend."""
    with CliDriver(database_url) as driver:
        driver.run_commands(
            'ship add "Black Gull" --party', 'ship add "Sea Wren"', "chase gull wren"
        )
        driver.run_commands("round 15 3", "note Sail ho")
        yield driver


@pytest.fixture(scope="session")
def template_database_path(tmp_path_factory):
    """Create a database with enough random entries to fill every cache. Do not modify it."""
    path = tmp_path_factory.mktemp("played") / "played.db"
    with Campaign.create("Played", path, seed=1) as campaign:
        play_random_entries(campaign, seed=1, entry_count=700)
    return path


@pytest.fixture
def large_database_path(template_database_path, tmp_path):
    """Return the path of a copy of the template database, which the test may modify."""
    return shutil.copy(template_database_path, tmp_path / "large.db")
