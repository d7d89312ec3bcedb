"""Player outputs contain only the ships and people that were met, and no amendment details."""

import pytest
from support.player_knowledge import get_known_names, join_player_outputs
from support.player_output import FORMATS, export_to_string, get_player_outputs, get_player_story
from support.rulebooks import patch_built_in_rulebook

from decklog import Campaign

UNMET_SHIP_COMMANDS = (
    "ship add Dominator --type warship",
    "person add dominator Bikendi --role captain",
)


@pytest.mark.slow
def test_unmet_ship_changes_no_player_output_until_met(two_ship_campaign):
    two_ship_campaign.run_commands("session start", "chase gull wren", "give-up", "session end")
    expected = get_player_outputs(two_ship_campaign)
    two_ship_campaign.run_commands(
        *UNMET_SHIP_COMMANDS, "person add wren Stowaway", "damage dominator 30 --reason 'a reef'"
    )
    two_ship_campaign.run_commands(
        "ship rename dominator Tyrant --secret", "roll 1d20 --by bikendi"
    )
    assert get_player_outputs(two_ship_campaign) == expected
    assert "(warship, unmet)" in two_ship_campaign.get_output("status")
    two_ship_campaign.run_commands("session start", "chase tyrant gull")
    assert get_known_names(two_ship_campaign) == ["Black Gull", "Sea Wren", "Tyrant"]
    assert "Dominator" not in join_player_outputs(
        two_ship_campaign
    ) and "reef" not in join_player_outputs(two_ship_campaign)


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("gm", [False, True])
def test_session_export_is_unchanged_by_entries_after_session_end(two_ship_campaign, format, gm):
    two_ship_campaign.run_commands("session start", "tally gold 5", "session end")
    expected = export_to_string(two_ship_campaign.campaign, format, session=1, gm=gm)
    two_ship_campaign.run_commands(
        "note Shore leave", "tally gold -2", *UNMET_SHIP_COMMANDS, "session start"
    )
    two_ship_campaign.run_commands("engage gull dominator")
    assert export_to_string(two_ship_campaign.campaign, format, session=1, gm=gm) == expected
    assert "Shore leave" in export_to_string(two_ship_campaign.campaign, format, session=2, gm=gm)


@pytest.mark.slow
@pytest.mark.parametrize(
    "disclosure_commands",
    [
        ["reveal dominator"],
        ["ship set dominator --visible"],
        ["ship set dominator --party"],
        ["board gull dominator"],
        ["chase dominator wren", "skip boarding"],
        ["board gull wren", "initiative bikendi"],
        ["amend 4 ship add Dominator --visible", "reveal bikendi"],
    ],
)
def test_disclosing_commands_make_unmet_ship_and_captain_known_until_undone(
    two_ship_campaign, disclosure_commands
):
    two_ship_campaign.run_commands(*UNMET_SHIP_COMMANDS, *disclosure_commands)
    assert {"Dominator", "Bikendi"} <= set(get_known_names(two_ship_campaign))
    assert (
        "Dominator" in " ".join(get_player_story(two_ship_campaign))
        or "initiative" in disclosure_commands[-1]
    )
    two_ship_campaign.run_commands(f"undo {len(disclosure_commands)}")
    assert "Dominator" not in join_player_outputs(two_ship_campaign)


def test_person_added_during_boarding_is_met_unless_boarding_is_paused(two_ship_campaign):
    two_ship_campaign.run_commands(
        "board gull wren", "person add wren Pike", "pause", "person add wren Cook"
    )
    assert get_known_names(two_ship_campaign) == ["Black Gull", "Sea Wren", "Pike"]
    two_ship_campaign.run_commands("resume")
    assert get_known_names(two_ship_campaign)[-1] == "Cook"


def test_hidden_encounter_does_not_mark_ships_as_met(two_ship_campaign):
    two_ship_campaign.run_commands("ship add Ghost --hidden", "chase ghost wren")
    assert get_known_names(two_ship_campaign) == ["Black Gull"]
    two_ship_campaign.run_commands("reveal ghost")
    assert get_known_names(two_ship_campaign) == ["Black Gull", "Sea Wren", "Ghost"]


def test_revealing_person_does_not_disclose_unmet_ship(two_ship_campaign):
    two_ship_campaign.run_commands(
        *UNMET_SHIP_COMMANDS, "person set bikendi --hidden", "person set bikendi --visible"
    )
    assert "First reveal Dominator" in two_ship_campaign.assert_refused("reveal bikendi")
    assert get_known_names(two_ship_campaign) == ["Black Gull"]


def test_secret_fleet_import_hides_ship_despite_hidden_false(two_ship_campaign, tmp_path):
    (fleet_path := tmp_path / "fleet.toml").write_text('[[ship]]\nname = "Ghost"\nhidden = false')
    two_ship_campaign.run_commands(f"ship import {fleet_path} --secret", "chase ghost gull")
    assert "Ghost" not in join_player_outputs(two_ship_campaign)


@pytest.mark.slow
@pytest.mark.parametrize(
    "correction", ["round 1 5 --keep-outcome", "round 1 5 --keep-outcome --reason fudged"]
)
def test_keep_outcome_amendment_changes_no_player_output(two_ship_campaign, correction):
    two_ship_campaign.run_commands("chase gull wren", "round 15 5 --reason 'a fair wind'")
    expected = get_player_outputs(two_ship_campaign)
    two_ship_campaign.run_commands(f"amend 5 {correction}", "amend 5 round 2 5 --keep-outcome")
    assert get_player_outputs(two_ship_campaign) == expected


def test_amendment_reason_is_visible_only_to_gm(two_ship_campaign):
    two_ship_campaign.run_commands("tally gold 3 --reason silk", "tally gold 1 --reason rum")
    two_ship_campaign.run_commands("amend 4 tally gold 30 --reason fudged")
    assert get_player_story(two_ship_campaign)[-3:] == [
        "gold: +30, now 30.",
        "gold: +1, now 31.",
        "Reason: rum",
    ]
    assert "fudged" in two_ship_campaign.get_output("log")


@pytest.mark.slow
@pytest.mark.parametrize("secrecy_option", ["--hidden", "--secret"])
@pytest.mark.parametrize("correction", ["strike 4", "amend 4 note later"])
def test_hidden_ship_restored_by_amendment_stays_hidden(
    two_ship_campaign, secrecy_option, correction
):
    two_ship_campaign.run_commands(
        f"ship add Ghost {secrecy_option}", correction, "amend 4 ship add Ghost", "chase ghost gull"
    )
    assert "Ghost" not in join_player_outputs(two_ship_campaign)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["weapon add mara Soulbiter 1d{}", "condition add mara Soulbitten --rounds {}"]
)
def test_repeated_secret_weapon_or_condition_stays_secret_until_declassified(
    two_ship_campaign, command
):
    two_ship_campaign.run_commands(
        "person add gull Mara", f"{command.format(6)} --secret", command.format(8)
    )
    assert "Soulbit" not in join_player_outputs(two_ship_campaign)
    two_ship_campaign.run_commands("strike 5")
    assert "Soulbit" not in join_player_outputs(two_ship_campaign)
    two_ship_campaign.run_commands("undo", "declassify 5")
    assert "Soulbit" in join_player_outputs(two_ship_campaign)


def test_declassify_changes_only_visibility_after_rulebook_change(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands(
        "ship add Ghost --type junk --secret", "person add ghost '2 wights' --secret"
    )
    two_ship_campaign.run_commands(
        "ship set ghost --command 3", "damage ghost 50", "chase ghost gull", "round 9 9"
    )
    expected = two_ship_campaign.status
    patch_built_in_rulebook(monkeypatch, "ship.junk = { speed = 8, structure = 1560, oars = 1400 }")
    two_ship_campaign.run_commands("declassify 4", "declassify 5")
    assert get_known_names(two_ship_campaign) == ["Black Gull", "Ghost", "wight A", "wight B"]
    for entity in (expected["ships"]["Ghost"], *expected["people"].values()):
        entity |= {"hidden": False, "met": True}
    assert two_ship_campaign.status == expected | {"entry": 11}
    assert "Ghost, Command: 18" in get_player_story(two_ship_campaign)


def test_declassify_is_refused_if_it_would_disclose_later_secret(two_ship_campaign):
    two_ship_campaign.run_commands("ship add Ghost --secret", "ship rename ghost Wraith --secret")
    assert "First `declassify` or `strike` those" in two_ship_campaign.assert_refused(
        "declassify 4"
    )
    two_ship_campaign.run_commands("declassify 5", "declassify 4")
    assert "Wraith" in get_known_names(two_ship_campaign)


def test_retiring_ship_does_not_disclose_secret_tally(two_ship_campaign):
    two_ship_campaign.run_commands(
        "tally gold 1,200 --ship gull", "tally curse 1 --ship gull --secret"
    )
    expected_prefix = "Black Gull leaves the story, and takes her tall"
    assert (
        f"{expected_prefix}ies with her: gold 1,200 and curse 1."
        in two_ship_campaign.get_output("ship retire gull")
    )
    assert f"{expected_prefix}ies" in two_ship_campaign.get_output("log")
    assert get_player_story(two_ship_campaign)[-1] == f"{expected_prefix}y with her: gold 1,200."


def test_mutating_reply_state_does_not_affect_campaign(two_ship_campaign):
    with Campaign.open(two_ship_campaign.db) as campaign:
        campaign.undo().state.ships.clear()
        assert list(campaign.status()["ships"]) == ["Black Gull"]


def test_history_assigns_entries_between_sessions_to_next_session(two_ship_campaign):
    two_ship_campaign.run_commands(
        "session start", "tally gold 1", "session end", "tally gold 2", "session start"
    )
    assert [tally["session"] for tally in two_ship_campaign.campaign.history()["tallies"]] == [1, 2]


def test_redacted_reason_stays_redacted_after_secret_modifier_is_struck(two_ship_campaign):
    two_ship_campaign.run_commands(
        "chase gull wren", "modifier gull -2 curse --secret", "round 15 5 --reason witch"
    )
    two_ship_campaign.run_commands("strike 5", "amend 2 ship add Gull --party --command 1")
    assert "witch" not in join_player_outputs(
        two_ship_campaign
    ) and "witch" in two_ship_campaign.get_output("log")


def test_secret_engine_is_excluded_from_player_crew_count_until_declassified(two_ship_campaign):
    expected = get_player_outputs(two_ship_campaign)
    two_ship_campaign.run_commands("engine add gull thunder --type heavy-ballista --secret")
    two_ship_campaign.run_commands("engine set gull thunder --crew 5")
    assert get_player_outputs(two_ship_campaign) == expected
    two_ship_campaign.run_commands("engine add gull bow --type light-ballista", "crew lose gull 2")
    assert get_player_story(two_ship_campaign)[-1] == "Black Gull loses 2 hands: 19 able."
    assert two_ship_campaign.get_ship("Black Gull")["crew"] == 24
    two_ship_campaign.run_commands("declassify 4")
    assert two_ship_campaign.run_commands("status --player")["ships"]["Black Gull"]["crew"] == 24
