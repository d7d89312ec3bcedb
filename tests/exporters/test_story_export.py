"""The content of each export format, for the GM and for the players."""

import csv
import datetime
import io
import json
import re

import pytest
import yaml
from bs4 import BeautifulSoup
from support.cli_driver import CliDriver
from support.player_output import FORMATS, export_to_string
from support.proposals import PARTY_COMMANDS, ProposalDriver

from decklog import Refusal, actions
from decklog.application.stream import parallel

parametrize_formats = pytest.mark.parametrize("format", FORMATS)


def find_headings(markdown):
    return re.findall(r"(?m)^##+ .*", markdown)


def parse_csv_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def parse_chart_leads(html):
    """Return the leads that each chart plots, by matching each point's y to a gridline."""
    charts = []
    for svg in BeautifulSoup(html, "html.parser").find_all("svg"):
        path_data = " ".join(path["d"] for path in svg.find_all("path"))
        gridline_ys = re.findall(r"M\d+ (\d+)H", path_data)
        points = svg.select_one("[points]")["points"].split()
        charts.append([3 - gridline_ys.index(point.split(",")[1]) for point in points])
    return charts


@pytest.mark.slow
def test_markdown_has_a_heading_for_each_session_encounter_and_phase(demo_campaign):
    assert find_headings(export_to_string(demo_campaign.campaign, "md")) == [
        "## Session 1: The Wren runs for Port Peril",
        "### Recap",
        "### Black Gull and Sea Wren",
        "#### The chase",
        "#### The approach",
        "#### The contest",
        "#### The boarding",
        "##### Round 1",
        "##### Round 2",
        "### Afterwards",
    ]


def test_front_matter_contains_session_metadata(two_ship_campaign):
    two_ship_campaign.run_commands(
        "session start 'Fog: a \"tale\"' --date 2027-03-14 --world-date '3 Rova'"
    )
    assert yaml.safe_load(
        export_to_string(two_ship_campaign.campaign, "md", session=1).split("---\n")[1]
    ) == {
        "title": 'Session 1: Fog: a "tale"',
        "campaign": "Test",
        "session": 1,
        "date": datetime.date(2027, 3, 14),
        "world_date": "3 Rova",
        "audience": "players",
        "tags": ["decklog"],
    }


@pytest.mark.slow
@parametrize_formats
def test_each_note_is_in_exactly_one_session_export(two_ship_campaign, format):
    two_ship_campaign.run_commands("note n0", "session start", "note n1", "session end", "note n2")
    two_ship_campaign.run_commands(
        "session start", "note n3", "session start", "session end", "note n4"
    )
    two_ship_campaign.run_commands("session start")
    exports = (
        export_to_string(two_ship_campaign.campaign, format, session=session)
        for session in (1, 2, 3, 4)
    )
    notes_by_session = [re.findall(r"\bn\d\b", export) for export in exports]
    assert notes_by_session == [["n0", "n1"], ["n2", "n3"], [], ["n4"]]


@pytest.mark.parametrize("format", ["md", "html", "txt"])
@pytest.mark.parametrize("gm", [False, True])
def test_recap_precedes_the_log_and_no_note_is_repeated(two_ship_campaign, format, gm):
    two_ship_campaign.run_commands(
        *("session start", "tally rum 2", "note n1", "note n2 --secret", "session start"),
        *("note n3 --session 1", "note n4 --session 1 --secret"),
    )
    text = export_to_string(two_ship_campaign.campaign, format, gm=gm)
    assert re.findall(r"\bn\d\b|Recap|The log|now 2", text) == [
        *("Recap", "n1", "n3", "The log", "now 2"),
        *(("n2", "n4") if gm else ()),
    ]


def test_entries_outside_a_session_have_their_own_heading(two_ship_campaign):
    two_ship_campaign.run_commands("session start", "session end", "tally rum 1", "session start")
    assert find_headings(export_to_string(two_ship_campaign.campaign, "md", gm=True)) == [
        "## Outside any session",
        "## Session 1",
        "## Before session 2",
        "## Session 2",
        "### Recap",
    ]


@parametrize_formats
def test_non_party_roll_details_appear_only_in_gm_export(two_ship_campaign, format):
    two_ship_campaign.run_commands(
        "roll 4d6k3 climb --by wren --dice 6,1,4,2 --mod '+2 rope' --mod '-1 fog' --dc 13"
    )
    expected = (
        "Sea Wren, climb: 4d6kh3 [6, 1, 4, 2; dropped 1] + rope 2 - fog 1 = 13 against 13, success"
    )
    assert expected in export_to_string(two_ship_campaign.campaign, format, gm=True)
    assert "rope" not in export_to_string(two_ship_campaign.campaign, format)


@pytest.mark.slow
@pytest.mark.parametrize("format", [*FORMATS, "jsonl"])
@pytest.mark.parametrize("gm", [False, True])
def test_encounter_export_excludes_other_encounters(two_ship_campaign, format, gm):
    two_ship_campaign.run_commands(
        "ship add Heron", "ship add Skua", "session start", "chase gull wren", "note first"
    )
    two_ship_campaign.run_commands(
        "tally plunder 3", "pause", "chase heron skua", "note second", "pause"
    )
    two_ship_campaign.run_commands(
        "resume gull", "note first", "end", "resume", "note third", "end", "note first"
    )
    text = export_to_string(two_ship_campaign.campaign, format, encounter=2, gm=gm)
    assert "second" in text and "third" in text
    assert not re.search("first|Gull|Wren|plunder", text)


@pytest.mark.slow
@parametrize_formats
def test_export_contains_only_effective_entries(two_ship_campaign, format):
    two_ship_campaign.run_commands(
        "note undone", "undo", "note struck", "strike 6", "note slip", "amend 8 note mended"
    )
    text = export_to_string(two_ship_campaign.campaign, format, gm=True)
    assert "mended" in text
    assert not re.search("undone|struck|slip", text)


@pytest.mark.parametrize(
    ("format", "expected_pattern"),
    [
        ("md", r"`#4` \*\*\(secret\)\*\* mutiny"),
        ("txt", r"№4 \(secret\) │ mutiny"),
        ("html", r"<b>secret</b><small>#4</small>.*mutiny"),
        ("csv", r"(?m)^4,[\d:]+,secret,.*mutiny"),
    ],
)
def test_gm_export_marks_secret_entries(two_ship_campaign, format, expected_pattern):
    two_ship_campaign.run_commands("note mutiny --secret", "note calm")
    text = export_to_string(two_ship_campaign.campaign, format, gm=True)
    assert re.search(expected_pattern, text)
    assert not re.search("secret.*calm", text)


@pytest.mark.slow
@parametrize_formats
def test_hidden_entities_and_secret_entries_do_not_change_player_export(tmp_path, format):
    commands = [
        *("ship add Gull --party", "ship add Wren", "person add gull Mara", "session start Fog"),
        *("tally gold 5", "chase gull wren", "round 15 3", "session start", "round 3 15"),
        *("pause", "note calm", "resume gull", "end", "board gull wren", "initiative mara 9"),
        *("initiative", "next", "winner gull", "release", "session end"),
    ]
    with (
        CliDriver(tmp_path / "plain.db") as baseline_driver,
        CliDriver(tmp_path / "secrets.db") as secret_driver,
    ):
        baseline_driver.run_commands(*commands)
        secret_driver.run_commands("ship add Ghost --hidden --party", "ship add Wraith --hidden")
        secret_driver.run_commands("chase ghost wraith", "round", "end")
        for index, line in enumerate(commands):
            secret_driver.run_commands(
                line, "note psst --secret", "roll d20 --secret", "tally doom 1 --secret"
            )
            secret_driver.run_commands(
                f"person add ghost Spy{index} --hidden" if index < 3 else "damage ghost 1"
            )
        assert export_to_string(secret_driver.campaign, format) == export_to_string(
            baseline_driver.campaign, format
        )
        for session in (1, 2):
            session_export = export_to_string(secret_driver.campaign, format, session=session)
            assert session_export == export_to_string(
                baseline_driver.campaign, format, session=session
            )
        assert export_to_string(secret_driver.campaign, format, encounter=2) == export_to_string(
            baseline_driver.campaign, format, encounter=1
        )
        assert not re.search(
            "Ghost|Wraith", export_to_string(secret_driver.campaign, format, encounter=1)
        )


@pytest.mark.slow
@parametrize_formats
def test_player_export_omits_entry_numbers_ids_and_timestamps(demo_campaign, format):
    gm_only_pattern = r"[`>]#\d|№|@[a-z]\d|Encounter \d|\d\d:\d\d:\d\d"
    assert not re.search(gm_only_pattern, export_to_string(demo_campaign.campaign, format))
    assert re.search(gm_only_pattern, export_to_string(demo_campaign.campaign, format, gm=True))


@pytest.mark.slow
def test_gm_csv_has_a_row_for_every_event(demo_campaign):
    expected = [
        (str(entry.entry), event.type)
        for entry in demo_campaign.campaign.log()
        for event in entry.events
    ]
    text = export_to_string(demo_campaign.campaign, "csv", gm=True)
    assert text.startswith("\ufeffentry,")
    assert [(row["entry"], row["event"]) for row in parse_csv_rows(text)] == expected


def test_csv_rows_contain_numeric_columns_and_session_number(two_ship_campaign):
    two_ship_campaign.run_commands(
        "session start", "chase gull wren", "round 3 15", "session start"
    )
    rows_by_event = {
        row["event"]: row
        for row in parse_csv_rows(export_to_string(two_ship_campaign.campaign, "csv"))
    }
    assert (rows_by_event["rolled"]["who"], rows_by_event["rolled"]["amount"]) == ("Sea Wren", "21")
    assert (rows_by_event["success-gained"]["lead"], rows_by_event["time-passed"]["minutes"]) == (
        "-1",
        "15",
    )
    sessions = [
        rows_by_event[event_type]["session"]
        for event_type in ("ship-added", "session-ended", "session-started")
    ]
    assert sessions == ["1", "1", "2"]


def test_html_export_has_a_lead_chart_for_each_chase(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren --lead 1", "round 3 15", "round 9 9", *["round 15 3"] * 3, "end"
    )
    two_ship_campaign.run_commands(
        "chase gull wren --rules quick", "round 15 3", "round 9 9", *["round 3 15"] * 2
    )
    page = export_to_string(two_ship_campaign.campaign, "html")
    assert parse_chart_leads(page) == [[1, 0, 0, 1, 2, 3], [0, 1, 1, 0, -1]]
    assert "Black Gull after Sea Wren: caught after 5 rounds, 39 min" in page


def test_lead_chart_starts_at_final_lead_of_previous_session(two_ship_campaign):
    two_ship_campaign.run_commands(
        "session start", "chase gull wren", "round 3 15", "session start", "round 3 15"
    )
    assert parse_chart_leads(export_to_string(two_ship_campaign.campaign, "html")) == [
        [0, -1],
        [-1, -2],
    ]
    assert parse_chart_leads(export_to_string(two_ship_campaign.campaign, "html", session=2)) == [
        [-1, -2]
    ]


@pytest.mark.slow
def test_html_export_has_no_script_or_external_resource(demo_campaign):
    assert not re.search(
        r"<script|<link|src=|href=|url\(|@import", export_to_string(demo_campaign.campaign, "html")
    )


def test_jsonl_extract_includes_corrections_of_its_entries(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren", "note slip", "end", "note later", "amend 5 note mended"
    )
    two_ship_campaign.run_commands("amend 7 note other", "amend 5 note wrong", "undo")
    header, *lines = map(
        json.loads, export_to_string(two_ship_campaign.campaign, "jsonl", encounter=1).splitlines()
    )
    assert header["decklog"] == "extract"
    assert [line["entry"]["number"] for line in lines if "entry" in line] == [4, 5, 6, 8, 10, 11]


@pytest.mark.slow
@pytest.mark.parametrize("format", [*FORMATS, "jsonl", "pdf"])
def test_refused_export_writes_nothing(two_ship_campaign, format):
    output = io.StringIO()
    with pytest.raises(
        Refusal, match="Invalid --format 'pdf'" if format == "pdf" else "no session 3"
    ):
        two_ship_campaign.campaign.export(output, format, session=3)
    assert output.getvalue() == ""


@pytest.mark.slow
def test_long_export_streams_output_and_reports_progress(two_ship_campaign, monkeypatch):
    monkeypatch.setattr(parallel, "RANGE_SIZE", 256)
    session_actions = [actions.SessionStart(), *[actions.Tally(name="rum", amount=1)] * 99]
    two_ship_campaign.campaign.play_all(session_actions * 11)
    output, progress_samples = io.StringIO(), []
    two_ship_campaign.campaign.export(
        output,
        progress=lambda done_count, total_count: progress_samples.append(
            (done_count, output.tell())
        ),
    )
    assert len(progress_samples) > 2 and progress_samples == sorted(progress_samples)
    assert (
        progress_samples[0][0] < 600
        and progress_samples[0][1] > 0
        and progress_samples[-1][0] == 1103
    )


@pytest.mark.slow
def test_attack_exports_as_one_line_with_full_details_for_gm(demo_campaign):
    assert (
        "Mara attacks Voss: 20 [12], hit for 9."
        in export_to_string(demo_campaign.campaign, "txt").splitlines()
    )
    assert (
        "Mara attacks Voss: d20 [12] + bonus 8 = 20 against 15, hit; "
        "damage 1d6 [5] + bonus 4 = 9. Voss takes 9 damage: 5/14 hp.\n"
    ) in export_to_string(demo_campaign.campaign, "txt", gm=True)


@pytest.mark.slow
def test_volley_exports_as_totals_followed_by_table(demo_campaign):
    lines = export_to_string(demo_campaign.campaign, "md").splitlines()
    totals_index = next(index for index, line in enumerate(lines) if "fires 2 shots" in line)
    assert lines[totals_index + 2 : totals_index + 4] == [
        "| Black Gull | To hit | Damage |",
        "| - | - | - |",
    ]
    assert [line.split("|")[1].strip() for line in lines[totals_index + 4 : totals_index + 6]] == [
        "ballista 1",
        "ballista 2",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["md", "html", "txt"])
def test_player_export_omits_bookkeeping_records(demo_campaign, format):
    for phrase in ("enters the log", "mounts", "'s turn", "initiative", "is hurt", "aims at"):
        assert phrase not in export_to_string(demo_campaign.campaign, format)
        assert phrase in export_to_string(demo_campaign.campaign, "csv").replace("''", "'")


def test_hit_by_secret_engine_is_not_attributed_to_visible_engines(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add wren '2 light ballistae' --attack -99", "engage gull wren"
    )
    two_ship_campaign.run_commands(
        "engine add wren cannon --attack 99 --secret", "close", "volley wren"
    )
    story = export_to_string(two_ship_campaign.campaign, "txt")
    assert "Black Gull loses" in story
    assert "Sea Wren fires 2 shots at the structure of Black Gull: no hit." in story


def test_since_exports_later_entries_and_reports_next_since_value(two_ship_campaign):
    first_entry_number = two_ship_campaign.run_commands("session start", "note first")["entry"]
    head = two_ship_campaign.run_commands("note second")["entry"]
    reply = two_ship_campaign.run_commands(f"export --since {first_entry_number}")
    assert "second" in reply["text"]
    assert "first" not in reply["text"]
    assert "Recap" not in reply["text"]
    assert reply["notice"].endswith(f"Next time, use --since {head}.")
    assert "second" not in two_ship_campaign.run_commands(f"export --since {head}")["text"]
    assert "no entry 99" in two_ship_campaign.assert_refused("export --since 99")


@pytest.mark.parametrize("correction", ["strike 4", "amend 4 note avast", "undo"])
def test_since_notice_reports_corrections_that_the_export_omits(two_ship_campaign, correction):
    two_ship_campaign.run_commands("note ahoy", correction, "note later", "amend 6 note much later")
    assert (
        "Not included: corrections to entry 4."
        in two_ship_campaign.run_commands("export --since 4")["notice"]
    )
    assert "Not included" not in two_ship_campaign.run_commands("export --since 3")["notice"]


def test_session_last_selects_most_recent_session(two_ship_campaign):
    assert "no game session" in two_ship_campaign.assert_refused("export --session last")
    two_ship_campaign.run_commands(
        "session start", "note first", "session start", "note second", "session end"
    )
    assert two_ship_campaign.run_commands(
        "export --session LAST"
    ) == two_ship_campaign.run_commands("export --session 2")
    assert two_ship_campaign.run_commands("log --session last") == two_ship_campaign.run_commands(
        "log --session 2"
    )
    assert "neither a number" in two_ship_campaign.assert_refused("export --session lsat")


def test_note_that_only_the_recap_prints_leaves_no_proposer_line(empty_campaign):
    empty_campaign.run_commands(*PARTY_COMMANDS, "session start")
    with ProposalDriver(empty_campaign) as driver:
        driver.accept(driver.submit("Mara", "note", {"text": "A map!"}))
        driver.accept(driver.submit("Finn", "damage", {"amount": 1}))
    text = export_to_string(empty_campaign.campaign, "txt", gm=True)
    assert re.findall(r"A map!|Proposed by \w+", text) == ["A map!", "Proposed by Bob"]
