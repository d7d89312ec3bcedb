import shutil

import httpx
import pytest
from playwright.sync_api import expect
from support.page_object import PageObject

from decklog import Campaign
from decklog.web.server import Server

expect.set_options(timeout=20_000)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Mark the Chromium tests and order them last; deselect unrequested cross-browser tests."""
    # The marks must exist before pytest evaluates -m.
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)

    # Deselect instead of skipping, because a skip is a failure in CI.
    if "cross_browser" not in config.getoption("markexpr"):
        deselected = [item for item in items if item.get_closest_marker("cross_browser")]
        items[:] = [item for item in items if item not in deselected]
        config.hook.pytest_deselected(items=deselected)

    result = yield
    # Playwright's session-scoped driver leaves an event loop running in the main thread, where
    # `asyncio.run` then raises RuntimeError. Sort after the other plugins, such as --failed-first.
    items.sort(key=lambda item: "playwright" in item.fixturenames)
    return result


@pytest.fixture
def server(empty_campaign):
    """Serve the campaign on a separate connection, so driver commands are external writes."""
    with Campaign.open(empty_campaign.db, seed=1) as campaign, Server(campaign) as server:
        yield server


def create_client(server, **headers):
    return httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=30)


@pytest.fixture
def anonymous_client(server):
    with create_client(server) as client:
        yield client


@pytest.fixture
def gm_client(server):
    with create_client(server, authorization=f"Bearer {server.keys.gm}") as client:
        yield client


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    """Make pytest-playwright launch the system's Chromium instead of a downloaded build."""
    executable_path = shutil.which("chromium")
    if executable_path is None:
        pytest.skip("The browser tests need `chromium` on the PATH.")
    return browser_type_launch_args | {"executable_path": executable_path}


@pytest.fixture
def page_errors():
    """Collect script errors and Content Security Policy violations, and fail if there are any."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(page_errors, new_context):
    """Return a function that opens `url` in a new browser context with `context_options`.

    `page_errors` precedes `new_context` so that it is checked after the contexts have closed.
    """

    def record_policy_violation(message):
        if "Security Policy" in message.text:
            page_errors.append(message.text)

    def open_url(url, **context_options):
        page = new_context(**context_options).new_page()
        page.on("pageerror", page_errors.append)
        page.on("console", record_policy_violation)
        page.goto(url)
        return page

    return open_url


@pytest.fixture
def open_gm_page(server, open_page):
    """Return a function that opens the GM page. Call it after setting up the campaign."""
    return lambda **context_options: PageObject(open_page(server.get_gm_url(), **context_options))


@pytest.fixture
def open_laptop_page(open_gm_page):
    """Return a function that opens the GM page in a 1280 × 800 viewport."""
    return lambda: open_gm_page(viewport={"width": 1280, "height": 800})
