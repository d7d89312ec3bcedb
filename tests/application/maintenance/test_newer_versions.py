"""A log from a newer decklog requires an upgrade. It is corrupt only if a checksum is wrong."""

import pytest
from support.storage import (
    assert_raises_refusal,
    execute_sql,
    export_archive,
    modify_log,
    write_archive_file,
)

from decklog import Campaign
from decklog.store.event_store import compute_checksum

NEWER_EVENTS = {
    "event version": ('"noted","version":1', '"noted","version":2,"mood":"grim"'),
    "event type": ('"noted"', '"sung"'),
}
NEWER_ACTIONS = {
    "action version": ('"note","version":1', '"note","version":2'),
    "action type": ('"note"', '"sing"'),
}
NEWER_ENTRIES = NEWER_EVENTS | NEWER_ACTIONS


def rewrite_last_entry(driver, old, new, *, update_checksum=True):
    driver.restart()
    rows = execute_sql(
        driver.db, "SELECT number, checksum, body FROM decklog_entries ORDER BY number"
    )
    (_, previous_checksum, _), (number, checksum, body) = rows[-2:]
    assert old in body
    body = body.replace(old, new)
    if update_checksum:
        checksum = compute_checksum(previous_checksum, body)
    modify_log(
        driver.db,
        f"UPDATE decklog_entries SET body = '{body}', checksum = '{checksum}' "
        f"WHERE number = {number}",
    )
    execute_sql(driver.db, f"UPDATE decklog_campaigns SET checksum = '{checksum}'")


def assert_requests_upgrade(message):
    assert "Upgrade decklog" in message
    assert "damage" not in message
    assert "salvage" not in message


@pytest.mark.slow
@pytest.mark.parametrize("command", ["status", "log", "history", "note more", "verify"])
@pytest.mark.parametrize("change", NEWER_EVENTS)
def test_command_on_newer_event_requests_upgrade(two_ship_campaign, change, command):
    two_ship_campaign.run_commands("note ahoy")
    rewrite_last_entry(two_ship_campaign, *NEWER_EVENTS[change])
    assert_requests_upgrade(two_ship_campaign.assert_refused(command))


def test_newer_event_inside_an_amendment_requests_upgrade(two_ship_campaign):
    two_ship_campaign.run_commands("note ahoy", "amend 4 note avast")
    rewrite_last_entry(two_ship_campaign, *NEWER_EVENTS["event version"])
    assert_requests_upgrade(two_ship_campaign.assert_refused("status"))


@pytest.mark.parametrize("command", ["verify", "amend 4 note avast"])
@pytest.mark.parametrize("change", NEWER_ACTIONS)
def test_command_that_reads_newer_action_requests_upgrade(two_ship_campaign, change, command):
    two_ship_campaign.run_commands("note ahoy")
    rewrite_last_entry(two_ship_campaign, *NEWER_ACTIONS[change])
    assert_requests_upgrade(two_ship_campaign.assert_refused(command))


@pytest.mark.slow
@pytest.mark.parametrize("salvage", [False, True])
@pytest.mark.parametrize("change", NEWER_ENTRIES)
def test_import_requests_upgrade_and_imports_nothing(two_ship_campaign, tmp_path, change, salvage):
    two_ship_campaign.run_commands("note ahoy")
    rewrite_last_entry(two_ship_campaign, *NEWER_ENTRIES[change])
    path, db = (
        write_archive_file(export_archive(two_ship_campaign.db), tmp_path),
        tmp_path / "new.db",
    )
    assert_requests_upgrade(
        assert_raises_refusal(Campaign.import_archive, path, db, salvage=salvage)
    )
    assert not db.exists()


@pytest.mark.parametrize("command", ["status", "verify"])
def test_newer_looking_entry_with_bad_checksum_is_reported_as_corrupt(two_ship_campaign, command):
    two_ship_campaign.run_commands("note ahoy")
    rewrite_last_entry(two_ship_campaign, *NEWER_EVENTS["event type"], update_checksum=False)
    message = two_ship_campaign.assert_refused(command)
    assert "checksum does not match" in message
    assert "Upgrade" not in message


def test_newer_looking_archive_line_with_bad_checksum_can_be_salvaged(two_ship_campaign, tmp_path):
    two_ship_campaign.run_commands("note ahoy")
    path = write_archive_file(
        export_archive(two_ship_campaign.campaign).replace('"noted"', '"noter"'), tmp_path
    )
    db = tmp_path / "new.db"
    assert "checksum does not match" in assert_raises_refusal(Campaign.import_archive, path, db)
    with Campaign.import_archive(path, db, salvage=True) as salvaged:
        assert salvaged.head == 3


def test_verify_reports_corruption_after_newer_entry(two_ship_campaign):
    two_ship_campaign.run_commands("note ahoy", "note avast")
    rows = execute_sql(
        two_ship_campaign.db, "SELECT checksum, body FROM decklog_entries ORDER BY number"
    )
    body = rows[3][1].replace('"noted"', '"sung"')
    checksum = compute_checksum(rows[2][0], body)
    two_ship_campaign.restart()
    modify_log(
        two_ship_campaign.db,
        f"UPDATE decklog_entries SET body = '{body}', checksum = '{checksum}' WHERE number = 4",
    )
    result = two_ship_campaign.campaign.verify()
    assert (result.ok, result.first_bad_entry) == (False, 5)
