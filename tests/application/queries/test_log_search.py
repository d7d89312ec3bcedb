"""Log filters, game sessions, tallies, history, careers and statistics."""

import pytest

COMMANDS_BY_ENTRY = {
    4: "person add gull Mara --role captain",
    5: "session start First --date 2027-03-07",
    6: "chase gull wren --lead 2",
    7: "round 20 1",
    8: "board gull wren",
    9: "damage wren 40 --by mara",
    10: "winner gull",
    11: "prize",
    12: "tally plunder 5 --ship gull --reason 'The Wren’s hold'",
    13: "session end",
    14: "note Between evenings",
    15: "session start Second --date 2027-03-14 --world-date '3 Pharast'",
    16: "ship add Kestrel",
    17: "chase kestrel gull --lead -2",
    18: "round 2 19",
    19: "tally Plunder -2 --ship gull",
    20: "ship retire wren",
}


@pytest.fixture
def two_session_campaign(two_ship_campaign):
    two_ship_campaign.run_commands(*COMMANDS_BY_ENTRY.values())
    return two_ship_campaign


def get_entry_numbers(driver, options):
    return [entry["entry"] for entry in driver.run_commands(f"log {options}")["entries"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--session 1", range(1, 14)),
        ("--session 2", range(14, 21)),
        ("--encounter 1", range(6, 12)),
        ("--encounter 2", [17, 18]),
        ("--session 2 --encounter 1", []),
        ("--who mara", [4, 7, 9, 18]),
        ("--ship wren --type rolled", [7, 9]),
        ("--type 'Tally Changed'", [12, 19]),
        ('--text "WREN\'S HOLD"', [12]),
        ("--last 2", [19, 20]),
        ("--type rolled --last 1", [18]),
    ],
)
def test_log_filter_selects_matching_entries(two_session_campaign, options, expected):
    assert get_entry_numbers(two_session_campaign, options) == list(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--session 3", "from 1 to 2"),
        ("--encounter 0", "no encounter 0"),
        ("--type roled", "Try rolled"),
        ("--who nobody", "Kestrel"),
        ("--last 0", "1 or more"),
    ],
)
def test_log_filter_with_invalid_value_is_refused(two_session_campaign, options, expected_message):
    assert expected_message in two_session_campaign.assert_refused(f"log {options}")


def test_log_with_corrections_shows_standing_and_original_text(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "note one", "note two", "note three", "undo")
    two_ship_campaign.run_commands("amend 5 note uno", "strike 6")
    entries = two_ship_campaign.run_commands("log --corrections --encounter 1")["entries"][1:]
    assert [(entry["standing"], entry["was"], entry["lines"]) for entry in entries] == [
        ("amended", ["one"], ["uno"]),
        ("struck", ["two"], []),
        ("undone", [], ["three"]),
        ("correction", [], ["Undid entry 7."]),
        ("correction", [], ["Amended entry 5."]),
        ("correction", [], ["Struck entry 6."]),
    ]
    assert get_entry_numbers(two_ship_campaign, "--encounter 1") == [4, 5]
    assert get_entry_numbers(two_ship_campaign, "--corrections --text two") == [6]


def test_encounter_filter_excludes_entries_played_during_pause(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren", "pause", "engage wren gull", "end", "resume", "round 9 9"
    )
    assert get_entry_numbers(two_ship_campaign, "--encounter 1") == [4, 5, 8, 9]
    assert get_entry_numbers(two_ship_campaign, "--encounter 2") == [6, 7]


def test_session_start_ends_open_session(empty_campaign):
    empty_campaign.run_commands("session start", "session start")
    assert [session["open"] for session in empty_campaign.run_commands("history")["sessions"]] == [
        False,
        True,
    ]


def test_tally_name_is_case_insensitive_and_value_reflects_amendment(two_session_campaign):
    assert two_session_campaign.status["tallies"][0]["value"] == 3
    two_session_campaign.run_commands("amend 12 tally plunder 9 --ship gull")
    assert two_session_campaign.status["tallies"][0]["value"] == 7
    assert [
        tally["value"] for tally in two_session_campaign.run_commands("history")["tallies"]
    ] == [9, 7]


def test_history_lists_encounters_and_tallies_by_session(two_session_campaign):
    assert two_session_campaign.get_output("history").splitlines() == [
        "Session 1: First (2027-03-07)",
        "  #6     Encounter 1, Black Gull and Sea Wren: "
        "caught; Black Gull took Sea Wren as a prize",
        "  #12    Black Gull plunder +5, to 5 (The Wren’s hold)",
        "Session 2: Second (2027-03-14, 3 Pharast, open)",
        "  #17    Encounter 2, Kestrel and Black Gull: Black Gull escaped",
        "  #19    Black Gull plunder -2, to 3",
    ]


def test_career_is_available_after_retirement(two_session_campaign):
    wren, mara = (
        two_session_campaign.run_commands("history wren"),
        two_session_campaign.run_commands("history mara"),
    )
    assert (wren["added"], wren["retired"], len(wren["encounters"])) == (3, 20, 1)
    assert (wren["figures"]["damage_taken"], wren["figures"]["chases_lost"]) == (40, 1)
    assert (mara["ship"], len(mara["encounters"])) == ("Black Gull", 2)


def test_statistics_count_only_effective_entries(two_session_campaign):
    two_session_campaign.run_commands("roll 1d20 --by mara --dice 1", "undo")
    stats = two_session_campaign.run_commands("stats")
    gull, mara = stats["ships"]["Black Gull"], stats["people"]["Mara"]
    assert (gull["chases_won"], gull["boardings_won"], gull["prizes"]) == (2, 1, 1)
    assert (mara["d20s"], mara["d20_mean"], mara["twenties"], mara["ones"]) == (2, 19.5, 1, 0)
    assert (mara["damage_dealt"], mara["luck"]) == (40, 2.21)  # z = (19.5 - 10.5) / (5.766 / √2)


def test_last_option_above_entry_count_returns_all_entries(two_ship_campaign):
    assert two_ship_campaign.run_commands(f"log --last {10**30}") == two_ship_campaign.run_commands(
        "log --all"
    )
