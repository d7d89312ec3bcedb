"""Every view assigns an entry to the same game session, before and after the next one starts."""

import csv
import io

import pytest

from decklog import actions
from decklog.application.queries import entry_range
from decklog.application.stream.summaries import SUMMARY_BLOCK_SIZE


@pytest.fixture(params=["not started", "started"])
def tallied_campaign(request, two_ship_campaign):
    """Return a campaign with tallies before, during and after session 1, then an encounter."""
    two_ship_campaign.run_commands(
        "tally early 1 --ship gull", "session start", "tally during 1 --ship gull"
    )
    two_ship_campaign.run_commands(
        "session end", "tally late 1 --ship gull", "chase gull wren", "give-up"
    )
    if request.param == "started":
        two_ship_campaign.run_commands("session start")
    return two_ship_campaign


EXPECTED_SESSIONS = {"early": 1, "during": 1, "late": 2}


@pytest.mark.slow
@pytest.mark.parametrize("command", ["history", "history gull"])
def test_history_and_career_report_session_numbers(tallied_campaign, command):
    record = tallied_campaign.run_commands(command)
    assert {tally["name"]: tally["session"] for tally in record["tallies"]} == EXPECTED_SESSIONS
    assert [encounter["session"] for encounter in record["encounters"]] == [2]


def test_history_text_groups_tallies_by_session(tallied_campaign):
    first_session_text, second_session_text = tallied_campaign.get_output("history").split(
        "Session 2"
    )
    assert first_session_text.startswith("Session 1")
    assert (
        "early" in first_session_text,
        "during" in first_session_text,
        "late" in second_session_text,
    ) == (True, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["log", "recap", *(f"export --format {name}" for name in ("md", "html", "jsonl"))]
)
@pytest.mark.parametrize("session", [1, 2])
def test_session_option_selects_entries_of_that_session(tallied_campaign, command, session):
    output = tallied_campaign.get_output(f"{command} --session {session}")
    assert {name: name in output for name in EXPECTED_SESSIONS} == {
        name: number == session for name, number in EXPECTED_SESSIONS.items()
    }


def test_log_json_reports_session_numbers(tallied_campaign):
    entries = tallied_campaign.run_commands("log --type tally-changed")["entries"]
    assert [entry["session"] for entry in entries] == [*EXPECTED_SESSIONS.values()]


def test_csv_export_reports_session_numbers(tallied_campaign):
    rows = csv.DictReader(io.StringIO(tallied_campaign.get_output("export --format csv")))
    sessions = [int(row["session"]) for row in rows if row["event"] == "tally-changed"]
    assert sessions == [*EXPECTED_SESSIONS.values()]


def test_session_after_the_next_is_refused(tallied_campaign):
    assert "no session 3" in tallied_campaign.assert_refused("log --session 3")


def test_recap_of_a_session_that_has_not_started_has_its_number(two_ship_campaign):
    two_ship_campaign.run_commands("session start", "session end", "note ashore")
    assert two_ship_campaign.get_output("recap --session 2") == "Session 2\n\n│ ashore\n"


def test_career_has_no_session_labels_in_a_campaign_without_sessions(two_ship_campaign):
    two_ship_campaign.run_commands("tally rum 1 --ship gull")
    assert "Session" not in two_ship_campaign.get_output("history gull")


def test_search_by_name_numbers_entries_before_skipped_sessions(two_ship_campaign):
    entries = two_ship_campaign.run_commands("session start --number 17", "log --who gull")[
        "entries"
    ]
    assert [entry["session"] for entry in entries] == [17]


@pytest.mark.slow
@pytest.mark.parametrize("later_entry_count", [0, 300], ids=["recent", "summarized"])
def test_session_is_read_without_replaying_the_previous_one(
    two_ship_campaign, monkeypatch, later_entry_count
):
    driver, filler = two_ship_campaign, actions.Tally(name="rum", amount=1)
    driver.run_commands("session start")
    driver.campaign.play_all([filler] * 330)
    driver.run_commands("session end", "note Preparations.")
    note_number = driver.campaign.head
    driver.run_commands("session start")
    driver.campaign.play_all([filler] * (later_entry_count + 1))
    numbers, locate_decision = [], entry_range._locate_decision

    def locate_and_record(decision, before):
        numbers.append(decision.number)
        return locate_decision(decision, before)

    monkeypatch.setattr(entry_range, "_locate_decision", locate_and_record)
    assert next(driver.campaign.log(session=2)).entry == note_number
    assert numbers[0] == (note_number - 1 if later_entry_count else SUMMARY_BLOCK_SIZE + 1)
