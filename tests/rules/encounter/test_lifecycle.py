"""Encounter lifecycle: start in any phase, skip, ruling, pause, resume and end."""

import pytest
from support.queries import GULL, LOSS, TIE, WIN, WREN

START_COMMANDS_BY_PHASE = {
    "chase": ["chase gull wren"],
    "approach": ["engage gull wren"],
    "contest": ["engage gull wren", "skip"],
    "boarding": ["board gull wren"],
}


@pytest.mark.slow
@pytest.mark.parametrize("phase", START_COMMANDS_BY_PHASE)
def test_encounter_starts_and_ends_in_any_phase(two_ship_campaign, phase):
    assert two_ship_campaign.encounter is None

    two_ship_campaign.run_commands(*START_COMMANDS_BY_PHASE[phase])
    assert (two_ship_campaign.encounter["phase"], two_ship_campaign.chase is None) == (
        phase,
        phase != "chase",
    )

    assert two_ship_campaign.get_event_types("end") == ["encounter-ended"]
    assert two_ship_campaign.encounter["phase"] == "ended"


def test_skip_advances_phase_and_refuses_earlier_phase(chase_campaign):
    assert [
        chase_campaign.run_commands("skip") and chase_campaign.encounter["phase"] for _ in range(2)
    ] == [
        "approach",
        "contest",
    ]
    assert "This is the contest already" in chase_campaign.assert_refused("skip approach")

    chase_campaign.run_commands("skip boarding")

    assert (chase_campaign.chase["result"], chase_campaign.chase["reason"]) == ("caught", "ruling")


def test_end_with_result_option_sets_chase_result(chase_campaign):
    chase_campaign.run_commands("end --result haven")

    assert (chase_campaign.chase["result"], chase_campaign.encounter["phase"]) == ("haven", "ended")


def test_ruling_sets_chase_values_and_records_reason(chase_campaign):
    line = "ruling --lead -1 --minutes 30 --miles 2 --wind 2 --haven 50 --reason 'a rip tide'"

    assert chase_campaign.get_event_types(line) == ["chase-ruled", "explained"]
    chase_campaign.run_commands(TIE)

    assert [chase_campaign.chase[key] for key in ("lead", "minutes", "miles", "haven")] == [
        -1,
        90,
        14,
        50,
    ]


def test_ruling_removes_haven_or_triggers_arrival(chase_campaign):
    chase_campaign.run_commands("ruling --haven 1", "ruling --haven 0", TIE)
    assert (chase_campaign.chase["haven"], chase_campaign.chase["result"]) == (None, None)

    chase_campaign.run_commands("ruling --haven 1")

    assert chase_campaign.chase["result"] == "haven"


def test_ruling_sets_contest_wins(contest_campaign):
    contest_campaign.run_commands(LOSS)
    assert "more than three rolls" in contest_campaign.assert_refused("ruling --first-wins 3")
    assert "Only a stern chase has" in contest_campaign.assert_refused("ruling --lead 1")

    contest_campaign.run_commands("ruling --first-wins 2")

    assert contest_campaign.encounter["wins"] == {GULL: 2, WREN: 1}


def test_ruling_on_wins_ends_quick_chase(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --rules quick", "ruling --second-wins 2")

    assert (two_ship_campaign.chase["result"], two_ship_campaign.chase["reason"]) == (
        "escaped",
        "ruling",
    )


def test_resume_selects_encounter_by_ship_name_or_most_recent(chase_campaign):
    chase_campaign.run_commands(WIN, "pause", "ship add Kraken", "engage gull kraken", "pause")
    assert "The encounter is paused" in chase_campaign.assert_refused("close")

    chase_campaign.run_commands("resume wren")
    assert chase_campaign.chase["lead"] == 1

    chase_campaign.run_commands("end", "resume")
    assert chase_campaign.encounter["ships"] == [GULL, "Kraken"]


def test_foul_wind_applies_only_to_its_own_encounter(chase_campaign):
    chase_campaign.run_commands("complication foul-wind", "pause", "chase wren gull")
    assert chase_campaign.get_ship(GULL)["speed"] == 6

    chase_campaign.run_commands("end", "resume")

    assert chase_campaign.get_ship(GULL)["speed"] == 3


def test_setting_change_does_not_affect_earlier_entries(chase_campaign):
    chase_campaign.run_commands("person add gull Cog --role engineer", f"{TIE} --engineer 15")

    chase_campaign.run_commands("setting --engineer-dc 20")
    chase_campaign.restart()

    assert chase_campaign.chase["lead"] == 1
    assert chase_campaign.get_event_types(f"{TIE} --engineer 15")[3] == "round-tied"
