"""Amend and strike redecide later entries, or report the conflicts that prevent it."""

import pytest
from support.cli_driver import CliDriver
from support.rulebooks import patch_built_in_rulebook

from decklog import Refusal

CHASE_COMMANDS = ("chase gull wren", "round 15 5", "round 4 12", "round 18 2")  # entries 4 to 7
CATCH_COMMANDS = (
    "chase gull wren",
    "round 15 5",
    "round 15 5",
    "round 15 5",
    "close",
)  # entries 4 to 8


def get_log_lines(driver):
    return [line.text for entry in driver.campaign.log() for line in entry.lines]


def get_shown_rolls(driver, entry_number):
    [log_entry] = (entry for entry in driver.campaign.log() if entry.entry == entry_number)
    return [event.shown for event in log_entry.events if event.type == "rolled"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "corrected_command"),
    [
        (2, "ship add Gull --party --command 9"),
        (3, "ship add Wren --type keelboat"),
        (4, "chase gull wren --lead -1 --haven 90"),
        (6, "round 14 12"),
        (6, "complication foul-wind"),
    ],
)
def test_amended_campaign_equals_campaign_played_with_corrected_command(
    empty_campaign, tmp_path, entry, corrected_command
):
    commands = ["ship add Gull --party", "ship add Wren", "chase gull wren"]
    commands += ["round 15 5", "round 4 12", "round 9 10"]
    empty_campaign.run_commands(*commands, f"amend {entry} {corrected_command}")
    commands[entry - 2] = corrected_command
    with CliDriver(tmp_path / "expected.db") as expected_driver:
        expected_driver.run_commands(*commands)
        assert empty_campaign.status == expected_driver.status | {"entry": 8}
        assert get_log_lines(empty_campaign) == get_log_lines(expected_driver)


def test_amendment_reply_lists_changed_entries_and_differences(two_ship_campaign):
    two_ship_campaign.run_commands(*CHASE_COMMANDS)
    reply = two_ship_campaign.run_commands("amend 6 round 14 12")
    assert (reply["entry"], reply["revised"], reply["conflicts"]) == (8, 2, [])
    assert "Black Gull catches Sea Wren." in reply["changes"][1]["after"]
    assert {"phase: chase → approach", "lead: 1 → 3"} <= set(reply["differences"])


def test_differences_include_attribute_change_without_side_effects(two_ship_campaign):
    assert two_ship_campaign.run_commands("amend 3 ship add 'Sea Wren' --speed 7")[
        "differences"
    ] == ["Sea Wren speed: 6 → 7"]


def test_differences_format_wins_and_turn_order(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add wren '2 pirates'", "engage gull wren", "skip contest", "round 15 5"
    )
    two_ship_campaign.run_commands("skip boarding", "initiative 'pirate 1' 4")
    differences = two_ship_campaign.run_commands("strike 8 --go-ahead")["differences"]
    assert "wins: none → Black Gull 1, Sea Wren 0" in differences
    assert "order: pirate 1 (on 4) → none" in differences


def test_amendment_with_only_options_changes_only_those_fields(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara --hp 30 --ac 17", "note The cook is a spy")
    two_ship_campaign.run_commands("amend 4 --hp 40", "amend 5 --secret")
    assert "40 hp, AC 17" in two_ship_campaign.get_output(
        "log"
    ) and "spy" in two_ship_campaign.get_output("log")
    assert "spy" not in two_ship_campaign.get_output("export")


def test_amendment_with_only_dice_is_refused_and_suggests_command(chase_campaign):
    chase_campaign.run_commands("round 4 9")
    assert "`amend 5 round ...`" in chase_campaign.assert_refused("amend 5 14 9")


def test_omitted_dice_keep_recorded_rolls(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "round", "round")
    (first_roll, _), later_rolls = (
        get_shown_rolls(two_ship_campaign, 5),
        get_shown_rolls(two_ship_campaign, 6),
    )
    two_ship_campaign.run_commands("amend 5 round _ t40")
    assert (get_shown_rolls(two_ship_campaign, 5), get_shown_rolls(two_ship_campaign, 6)) == (
        [first_roll, 40],
        later_rolls,
    )


def test_preview_records_nothing_and_after_option_checks_head(two_ship_campaign):
    two_ship_campaign.run_commands(*CHASE_COMMANDS)
    status_before = two_ship_campaign.status
    assert "put --after 7 in place of --preview" in two_ship_campaign.get_output(
        "amend 6 round 14 12 --preview"
    )
    assert two_ship_campaign.status == status_before
    assert "moved on" in two_ship_campaign.assert_refused("amend 6 round 14 12 --after 0")
    two_ship_campaign.run_commands("note meanwhile")
    assert "moved on from entry 7 to 8" in two_ship_campaign.assert_refused(
        "amend 6 round 14 12 --after 7"
    )
    assert two_ship_campaign.run_commands("amend 6 round 14 12 --after 8")["recorded"]


def test_latest_amendment_is_effective_and_each_is_one_undo_step(two_ship_campaign):
    two_ship_campaign.run_commands(
        "damage wren 10", "amend 4 damage wren 20", "amend 4 damage wren 30"
    )
    structure_hit_points = []
    for command in ("undo", "undo", "redo 2"):
        two_ship_campaign.run_commands(command)
        two_ship_campaign.restart()
        structure_hit_points.append(
            two_ship_campaign.get_ship("Sea Wren")["parts"]["structure"]["hp"]
        )
    assert structure_hit_points == [1600, 1610, 1590]


def test_status_at_ignores_later_amendments(two_ship_campaign):
    two_ship_campaign.run_commands(*CHASE_COMMANDS)
    status_before = two_ship_campaign.status
    two_ship_campaign.run_commands("amend 6 round 14 12")
    assert (
        two_ship_campaign.run_commands("status --at 7") == status_before != two_ship_campaign.status
    )
    assert "no entry 9" in two_ship_campaign.assert_refused("status --at 9")


def test_struck_entry_keeps_its_number_and_can_be_amended(two_ship_campaign):
    two_ship_campaign.run_commands(*CHASE_COMMANDS, "strike 6 --reason 'rolled twice'")
    assert two_ship_campaign.chase["lead"] == 2
    assert [entry.entry for entry in two_ship_campaign.campaign.log(encounter=1)] == [4, 5, 7]
    assert "struck already" in two_ship_campaign.assert_refused("strike 6")
    two_ship_campaign.run_commands("amend 6 round 1 20")
    assert two_ship_campaign.chase["lead"] == 1


def test_amended_damage_to_group_member_carries_into_later_group_damage(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add wren '2 pirates' --hp 9", "damage 'pirate 1' 2", "damage pirates 3"
    )
    two_ship_campaign.run_commands("amend 5 damage 'pirate 1' 4")
    assert [two_ship_campaign.get_person(f"pirate {number}")["hp"] for number in (1, 2)] == [2, 6]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("strike 1", "creates the campaign"),
        ("strike 4", "was undone"),
        ("strike 5", "itself a correction"),
        ("strike 6", "no entry 6"),
        ("amend 3 ship add 'Sea Wren'", "says that already"),
        ("amend 3 ship add 'Black Gull'", "is taken"),
        ("amend 3 status", "cannot be amended into `status`"),
        ("amend 3 ship add Wren --go-ahead --keep-outcome", "opposites"),
        ("amend 3 ship add Wren --keep-outcome", "corrects no roll"),
    ],
)
def test_invalid_correction_is_refused(two_ship_campaign, command, expected_message):
    two_ship_campaign.run_commands("note slip", "undo")
    assert expected_message in two_ship_campaign.assert_refused(command)


def test_later_entry_that_becomes_illegal_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(*CATCH_COMMANDS)
    message = two_ship_campaign.assert_refused("amend 5 round 1 5")
    assert "Entry 8 (close)" in message and "--keep-outcome" in message
    assert "--after 8 --go-ahead" in two_ship_campaign.get_output("amend 5 round 1 5 --preview")
    two_ship_campaign.run_commands("amend 5 round 1 5 --go-ahead")
    assert (two_ship_campaign.encounter["phase"], two_ship_campaign.chase["lead"]) == ("chase", 1)
    two_ship_campaign.run_commands("undo")
    assert two_ship_campaign.encounter["range_ft"] == 90


def test_keep_outcome_corrects_roll_without_changing_state(two_ship_campaign):
    two_ship_campaign.run_commands(*CATCH_COMMANDS)
    status_before = two_ship_campaign.status
    two_ship_campaign.run_commands("amend 5 round 1 5 --keep-outcome")
    assert get_shown_rolls(two_ship_campaign, 5) == [1, 5]
    assert two_ship_campaign.status == status_before | {"entry": 9}
    assert two_ship_campaign.run_commands("amend 4 chase gull wren --haven 900")["revised"] == 1
    assert (get_shown_rolls(two_ship_campaign, 5), two_ship_campaign.encounter["range_ft"]) == (
        [1, 5],
        90,
    )
    assert "outcome was let stand" in two_ship_campaign.assert_refused(
        "amend 4 chase gull wren --lead -1"
    )


def test_later_entry_with_different_actor_is_conflict_and_go_ahead_strikes_it(
    two_ship_campaign,
):
    two_ship_campaign.run_commands(
        "engage gull wren", "skip contest", "round 15 5", "round 15 5", "round 5 15"
    )
    two_ship_campaign.run_commands("escape")
    assert "Entry 9 (escape): It would fall on someone else." in two_ship_campaign.assert_refused(
        "amend 7 round 1 5"
    )
    two_ship_campaign.run_commands("amend 7 round 1 5 --go-ahead")
    assert (two_ship_campaign.encounter["phase"], two_ship_campaign.encounter["winner"]) == (
        "contest",
        None,
    )


def test_later_entry_that_moves_to_another_encounter_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "pause", "chase wren gull", "round 15 5")
    assert "Entry 7 (round): It falls in another encounter." in two_ship_campaign.assert_refused(
        "strike 5"
    )


def test_chase_round_that_becomes_contest_roll_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "note wait", "round 15 5")
    assert "It falls in the contest." in two_ship_campaign.assert_refused("amend 5 skip contest")


def test_required_roll_that_was_not_recorded_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --weapon 1d6", "person add wren Pike --ac 18"
    )
    two_ship_campaign.run_commands("board gull wren", "attack pike --by mara --attack 12")
    message = two_ship_campaign.assert_refused("amend 5 person add wren Pike --ac 11")
    assert "needs 1d6 for Mara, damage, which was never rolled" in message
    assert "--keep-outcome" not in message
    two_ship_campaign.run_commands("amend 5 person add wren Pike --ac 11 --go-ahead")
    assert 4 <= two_ship_campaign.get_person("Pike")["hp"] <= 9


def test_unused_entered_roll_is_used_after_amendment(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --weapon 1d6", "person add wren Pike --ac 18"
    )
    two_ship_campaign.run_commands(
        "board gull wren", "attack pike --by mara --attack 12 --damage 4"
    )
    two_ship_campaign.run_commands("amend 5 person add wren Pike --ac 11")
    assert two_ship_campaign.get_person("Pike")["hp"] == 6


def test_rule_drift_in_later_entry_is_conflict(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands(*CATCH_COMMANDS)
    patch_built_in_rulebook(monkeypatch, "chase.catch-modifier = 4")
    two_ship_campaign.restart()
    assert two_ship_campaign.chase["catch_bonus"] == 5
    assert "Entry 7 (round): The rules changed" in two_ship_campaign.assert_refused(
        "amend 3 ship add Wren --speed 5"
    )


@pytest.mark.slow
def test_long_conflict_list_is_truncated_except_in_go_ahead_preview(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", *["round 9 9"] * 40)
    message = two_ship_campaign.assert_refused("strike 4")
    assert "Entry 7 (round)" in message and "Entry 8" not in message and "And more" in message
    preview = two_ship_campaign.get_output("strike 4 --preview")
    assert "And 10 more" in preview and "put --after 44 --go-ahead in place" in preview
    assert (
        two_ship_campaign.get_output("strike 4 --preview --go-ahead").count("It would be struck")
        == 40
    )


@pytest.mark.parametrize("dice", ["15 5", "15 _", "_ _"])
def test_ships_keep_their_rolls_when_pursuer_and_quarry_are_swapped(two_ship_campaign, dice):
    two_ship_campaign.run_commands("chase gull wren", f"round {dice}")
    gull_roll, wren_roll = get_shown_rolls(two_ship_campaign, 5)
    assert gull_roll != wren_roll
    two_ship_campaign.run_commands("amend 4 chase wren gull")
    assert get_shown_rolls(two_ship_campaign, 5) == [wren_roll, gull_roll]


def test_ships_keep_ruled_wins_when_their_order_is_swapped(two_ship_campaign):
    two_ship_campaign.run_commands("engage gull wren", "skip contest", "ruling --first-wins 2")
    two_ship_campaign.run_commands("amend 4 engage wren gull")
    assert two_ship_campaign.encounter["wins"] == {"Black Gull": 2, "Sea Wren": 0}


def test_entered_twenties_are_kept_when_amendment_omits_them(two_ship_campaign):
    two_ship_campaign.run_commands(
        "crew recruit gull 40", "engage gull wren", "crew-fire gull --twenties 7"
    )
    two_ship_campaign.run_commands("amend 6 crew-fire gull --secret")
    assert two_ship_campaign.get_ship("Sea Wren")["disabled"] == 7


def test_free_roll_keeps_its_dice_when_label_and_roller_are_amended(two_ship_campaign):
    two_ship_campaign.run_commands(
        "roll 1d100 percepton --dice 17", "amend 4 roll 1d100+2 perception --by gull"
    )
    assert get_shown_rolls(two_ship_campaign, 4) == [17]


def test_later_attack_uses_amended_unnamed_weapon(two_ship_campaign):
    add_pike_command = "person add wren Pike --attack 5 --weapon"
    two_ship_campaign.run_commands(
        f"{add_pike_command} 1d6+2", "person add gull Mara --ac 14 --hp 30", "board gull wren"
    )
    two_ship_campaign.run_commands(
        "attack mara --by pike --attack 10 --damage 4", f"amend 4 {add_pike_command} 1d6+3"
    )
    assert two_ship_campaign.get_person("Mara")["hp"] == 30 - (4 + 3)


def test_boarding_that_would_start_another_encounter_is_conflict(two_ship_campaign):
    two_ship_campaign.run_commands("engage gull wren", "note alongside", "board gull wren")
    assert "Entry 6 (board): It falls in another encounter" in two_ship_campaign.assert_refused(
        "amend 5 end"
    )


def test_keep_outcome_records_reason_and_refuses_secret_option(two_ship_campaign):
    hazard_template = "hazard gull {} --dc 15 --name witch --slow 2"
    two_ship_campaign.run_commands("chase gull wren", hazard_template.format(2))
    corrected_command = f"amend 5 {hazard_template.format(3)} --keep-outcome"
    assert "cannot make an entry secret" in two_ship_campaign.assert_refused(
        f"{corrected_command} --secret"
    )
    two_ship_campaign.run_commands(f"{corrected_command} --reason misread")
    assert "Reason: misread" in get_log_lines(two_ship_campaign)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ({"on_conflict": "Stop"}, "Invalid on_conflict"),
        ({"on_conflict": "go-ahead", "reason": "x" * 20_001}, "at most 20,000"),
        ({"on_conflict": "go-ahead", "reason": "\udce9"}, "Invalid reason"),
    ],
)
def test_strike_with_invalid_on_conflict_or_reason_is_refused(
    two_ship_campaign, options, expected_message
):
    two_ship_campaign.run_commands(*CHASE_COMMANDS)
    with pytest.raises(Refusal, match=expected_message):
        two_ship_campaign.campaign.strike(4, **options)
    assert two_ship_campaign.campaign.head == 7
