"""`time`, calendars, and the date of a game session."""

import pytest
from support.rulebooks import load_rulebook

OWN_CALENDAR = """
[settings]
calendar = "isles"
[calendar.isles]
months = "Rain 20, Tide Feast, Sun 20"
leap-years = [3]
leap-month = "Sun"
weekdays = "Ebb, Slack, Flood"
anchor = "Flood, 1 Rain 12"
"""


def get_instant(driver):
    world = driver.status["world"]
    return f"{world['date']} {world['time']}"


def test_campaign_without_a_clock_has_no_trace_of_it(melee_campaign):
    melee_campaign.run_commands("next", "next", "next")
    assert melee_campaign.run_commands("time") == {"world": None}
    assert "clock" not in melee_campaign.get_output("--json log --all")
    assert "world" not in melee_campaign.get_output("export --format csv")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("time Day 41 7AM", "38 days 21 hours later, it is Day 41, 07:00."),
        ("time +3h", "3 hours later, it is Day 2, 13:00."),
        ("time -1 day", "The clock goes back 1 day, to Day 1, 10:00."),
    ],
)
def test_unquoted_time_moves_the_clock(empty_campaign, line, expected):
    empty_campaign.run_commands("time Day 2 10am")
    reply = empty_campaign.run_commands(line)
    assert reply["text"] == [expected]
    assert any("backwards" in text for text in reply["reminders"]) == ("back" in expected)


def test_time_without_an_argument_shows_the_clock_and_records_nothing(empty_campaign):
    empty_campaign.run_commands("setting --calendar Golarion", "time 5 Desnus 4711", "travel Quent")
    head = empty_campaign.campaign.head
    assert empty_campaign.get_output("time") == "Oathday, 5 Desnus 4711, 08:00, Quent\n"
    assert empty_campaign.run_commands("time") == {
        "world": {"date": "5 Desnus 4711", "time": "08:00", "location": "Quent"}
    }
    assert empty_campaign.campaign.head == head


def test_duration_before_the_clock_is_set_leaves_it_unset(empty_campaign):
    reply = empty_campaign.run_commands("time +3h")
    assert reply["text"] == ["Time passes: 3 hours."]
    assert "not set" in reply["reminders"][0]
    assert empty_campaign.status["world"] is None
    assert "not set" in empty_campaign.assert_refused("time -1 day")


@pytest.mark.parametrize("when", ["10am", "Day 2"])
def test_current_time_can_be_restated(empty_campaign, when):
    reply = empty_campaign.run_commands("time Day 2 10am", f"time {when}")
    assert reply["text"] == ["It is Day 2, 10:00."]


def test_amending_a_time_moves_later_relative_times_only(empty_campaign):
    empty_campaign.run_commands("time Day 2 10am", "time +1 day", "note a", "time Day 9", "note b")
    empty_campaign.run_commands("amend 2 time Day 4 11am")
    entries = empty_campaign.run_commands("log --type noted")["entries"]
    assert [(entry["world"]["date"], entry["world"]["time"]) for entry in entries] == [
        ("Day 5", "11:00"),
        ("Day 9", "08:00"),
    ]


def test_new_calendar_renames_today_and_keeps_past_entries(two_ship_campaign):
    driver = two_ship_campaign
    driver.run_commands("time Day 41 7am", "condition gull becalmed for 2 days")
    assert "It stays Day 41" in driver.run_commands("setting --calendar harptos")["reminders"][0]
    driver.run_commands("time +1 day")
    assert get_instant(driver) == "Day 42 07:00"
    driver.run_commands("time 30 Hammer 1491 7am")
    assert driver.status["ships"]["Black Gull"]["conditions"][0]["remaining"] == "1 day"
    driver.run_commands("time +1 day")
    assert get_instant(driver) == "Midwinter 1491 07:00"
    assert "It is Day 41, 07:00." in driver.get_output("log")


def test_unknown_calendar_is_refused(empty_campaign):
    assert "Did you mean harptos?" in empty_campaign.assert_refused("setting --calendar harpos")


def test_own_calendar_is_loaded_used_and_exported(empty_campaign):
    load_rulebook(empty_campaign, OWN_CALENDAR)
    empty_campaign.run_commands("time Flood, 1 Rain 12", "time +41 days")
    assert empty_campaign.get_output("time") == "Slack, 21 Sun 12, 08:00\n"
    exported = empty_campaign.campaign.export_rulebook()
    assert "[calendar.isles]" in exported
    assert load_rulebook(empty_campaign, exported)["events"][0]["changes"] == 0


def test_new_leap_rule_does_not_shift_today(empty_campaign):
    empty_campaign.run_commands("setting --calendar golarion", "time 28 Calistril 4716")
    load_rulebook(empty_campaign, "[calendar.golarion]\nleap-years = [4]")
    empty_campaign.run_commands("time +1 day")
    assert get_instant(empty_campaign) == "29 Calistril 4716 08:00"


@pytest.mark.parametrize(
    ("toml", "expected"),
    [
        ("[calendar.own]\nmonth = 'Rain 3'", "Unknown key calendar.own.month. Did you mean months"),
        ("[calendar.harptos]\nmonths = 'Rain 3'", "calendar.harptos: leap-month 'Shieldmeet'"),
        ("[settings]\ncalendar = 'own'", "There is no calendar 'own'"),
    ],
)
def test_invalid_calendar_is_refused(empty_campaign, tmp_path, toml, expected):
    (path := tmp_path / "rules.toml").write_text(toml)
    assert expected in empty_campaign.assert_refused(f'rulebook load "{path.as_posix()}"')


@pytest.mark.parametrize(
    ("option", "expected_heading", "expected_instant"),
    [
        ("", "Day 2", "Day 2 10:00"),
        ("--world-date 'Day 5'", "Day 5", "Day 5 08:00"),
        ("--world-date 'High summer'", "High summer", "Day 2 10:00"),
        ("--world-date 'Day 5' --secret", "Day 5", "Day 2 10:00"),
    ],
)
def test_session_date_follows_or_sets_the_clock(
    empty_campaign, option, expected_heading, expected_instant
):
    empty_campaign.run_commands("time Day 2 10am", f"session start {option}")
    assert empty_campaign.status["session"]["world_date"] == expected_heading
    assert get_instant(empty_campaign) == expected_instant


def test_world_date_does_not_start_the_clock(empty_campaign):
    empty_campaign.run_commands("session start --world-date 'Day 5'")
    assert empty_campaign.status["world"] is None


def test_date_has_no_year_until_one_is_given(empty_campaign):
    driver = empty_campaign
    driver.run_commands("setting --calendar golarion", "time 10:20 AM on the 30th of Kuthona")
    assert driver.run_commands("time +2 days")["text"] == ["2 days later, it is 1 Abadius, 10:20."]
    assert driver.run_commands("time Abadius 3 10:20")["text"][0].startswith("2 days later")
    driver.run_commands("time Abadius 3, 4712:")
    assert driver.status["world"]["date"] == "3 Abadius 4712"


def test_state_has_no_trace_of_elapsed_time_without_a_clock(empty_campaign):
    """Otherwise the rebase of an amended duration never converges."""
    empty_campaign.run_commands("person add Mara", "time +1h")
    expected = empty_campaign.campaign.state()
    empty_campaign.run_commands(f"amend {empty_campaign.campaign.head} time +2h")
    assert empty_campaign.campaign.state() == expected
