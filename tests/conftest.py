"""Test isolation, the Hypothesis profile and the campaign fixtures that all tests share."""

import os
import signal

import pytest
from hypothesis import HealthCheck, settings
from support.cli_driver import CliDriver

pytest_plugins = ["support.databases"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# A background process ignores SIGINT, and the subprocesses that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated_home_directory(tmp_path_factory, monkeypatch):
    """Point the home and data directories at a temporary one, to protect the user's campaigns."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    for name in ("DECKLOG_DB", "DECKLOG_CAMPAIGN", "NO_COLOR", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def system():
    """Return the game system of `empty_campaign`. `for_each_system` overrides it."""
    return "pf1"


@pytest.fixture
def empty_campaign(tmp_path, system):
    """Yield a `CliDriver` for a new campaign."""
    with CliDriver(tmp_path / "campaign.db", system=system) as driver:
        yield driver


@pytest.fixture
def fifth_edition_campaign(tmp_path):
    """Yield a `CliDriver` for a new campaign of D&D 5e."""
    with CliDriver(tmp_path / "5e.db", system="5e") as driver:
        yield driver


@pytest.fixture
def two_ship_campaign(empty_campaign):
    """Add two default sailing ships: the party's Black Gull, and Sea Wren."""
    empty_campaign.run_commands('ship add "Black Gull" --party', 'ship add "Sea Wren"')
    return empty_campaign


@pytest.fixture
def chase_campaign(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren")
    return two_ship_campaign


@pytest.fixture
def contest_campaign(two_ship_campaign):
    two_ship_campaign.run_commands("engage gull wren", "skip contest")
    return two_ship_campaign


@pytest.fixture
def melee_campaign(two_ship_campaign):
    """Start a boarding with the turn order Ann, Bo, Cy. It is Ann's turn."""
    two_ship_campaign.run_commands(
        "person add gull Ann --hp 20 --ac 15 --weapon 1d8+2/19-20 --attack 4",
        "person add wren Bo --hp 12 --ac 14 --con 14",
        "person add gull Cy",
        "board gull wren",
        *("initiative ann 18", "initiative bo 12", "initiative cy 6", "initiative"),
    )
    return two_ship_campaign


@pytest.fixture
def convoy_campaign(empty_campaign):
    """Start a chase in which Red and Blue pursue the party's Escort, Barque and Carrack."""
    empty_campaign.run_commands(
        "ship add Escort --party --crew 40",
        "engine add escort '2 ballistae' --type light-ballista --attack 5",
        "person add escort Mara --role captain --hp 30 --weapon 1d8+2 --attack 6",
        *("ship add Barque --party", "ship add Carrack --party"),
        "ship add Red --crew 40 --command 2",
        "engine add red gun --type light-ballista --attack 5",
        "person add red Vorsk --role captain --hp 20",
        *("ship add Blue --command 7", "person add blue '2 pirates'"),
        *("chase red escort", "join barque,carrack --with escort", "join blue --with red"),
    )
    return empty_campaign


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Report a skipped test as failed in CI."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
