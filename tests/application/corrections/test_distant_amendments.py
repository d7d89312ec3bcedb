"""Mistaken corrections, and corrections of entries far behind the head."""

from random import Random

import pytest

from decklog import Campaign, actions
from decklog.application.corrections.rebase import Branch
from decklog.application.stream import effective_stream, snapshots


def test_amendment_with_inapplicable_action_names_original_command(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "round 10 5")
    assert two_ship_campaign.assert_refused("amend 4 round 3 18").startswith(
        "Entry 4 is `chase`, and `round` does not fit there."
    )


def test_corrections_accept_secret_option(two_ship_campaign):
    two_ship_campaign.run_commands(
        "note one", "undo --secret", "redo --secret", "strike 4 --secret"
    )
    assert "one" not in two_ship_campaign.get_output("log --type noted").split()


def test_differences_round_miles_and_report_removed_ship(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set wren --speed 5", "chase gull wren --lead 1", "round 15 3", "ship add Tern"
    )
    assert "miles: 0.33 → 0" in two_ship_campaign.run_commands("strike 6")["differences"]
    assert two_ship_campaign.run_commands("strike 7")["differences"] == ["Tern: gone"]


def test_import_with_new_name_is_exported_under_that_name(two_ship_campaign, tmp_path):
    two_ship_campaign.run_commands(
        f"export -o {tmp_path / 'all.jsonl'}", f"import {tmp_path / 'all.jsonl'} --as Copy"
    )
    assert "# Copy" in two_ship_campaign.get_output("export --format md")
    assert Campaign.list_names(two_ship_campaign.db) == ["Copy", "Test"]


@pytest.mark.slow
def test_open_and_reopened_campaigns_agree_on_past_status_after_corrections(
    empty_campaign, monkeypatch
):
    monkeypatch.setattr(snapshots, "SNAPSHOT_INTERVAL", 4)
    open_campaign, random = empty_campaign.campaign, Random(1)
    open_campaign.play_all(actions.Tally(name="gold", amount=1) for _ in range(60))
    for amount in range(2, 80):
        if open_campaign.head > 70 and random.random() < 0.3 and not open_campaign.can_redo:
            open_campaign.undo()
        else:
            open_campaign.amend(random.randint(2, 55), actions.Tally(name="gold", amount=amount))
        with Campaign.open(empty_campaign.db) as reopened_campaign:
            for entry_number in random.sample(range(2, 62), 3):
                assert open_campaign.status(entry_number, player=True) == reopened_campaign.status(
                    entry_number, player=True
                )


@pytest.mark.slow
def test_log_last_skips_any_number_of_undone_entries(empty_campaign):
    empty_campaign.run_commands(
        "note first", "note second", *["note slip", "undo"] * 40, "note third"
    )
    entry_lines = [
        entry["lines"] for entry in empty_campaign.run_commands("log --last 3")["entries"]
    ]
    assert entry_lines == [["first"], ["second"], ["third"]]


@pytest.mark.slow
@pytest.mark.parametrize("choice", ["shortcut", "give-up", "come-about", "hide 5 15"])
def test_swapping_pursuer_and_quarry_conflicts_with_later_choice(two_ship_campaign, choice):
    two_ship_campaign.run_commands("chase gull wren", "cover", choice)
    assert "someone else" in two_ship_campaign.assert_refused("amend 4 chase wren gull")


@pytest.mark.slow
def test_range_invalidated_by_amendment_is_replayed_only_once(two_ship_campaign, monkeypatch):
    two_ship_campaign.campaign.play_all(actions.Tally(name="rum", amount=1) for _ in range(600))
    two_ship_campaign.run_commands("amend 4 tally rum 2", "log", "note more")
    evolve_calls, evolve = [], effective_stream.evolve
    monkeypatch.setattr(
        effective_stream, "evolve", lambda *arguments: evolve_calls.append(evolve(*arguments))
    )
    assert "now 601" in two_ship_campaign.get_output("log")
    assert len(evolve_calls) < 100
    two_ship_campaign.run_commands("undo 2")
    assert "now 601" not in two_ship_campaign.get_output("log")


def amend_and_list_redecided_commands(driver, monkeypatch, command):
    redecided_commands, redecide = set(), Branch.redecide

    def record_command(branch, recorded, action, *versions):
        redecided_commands.add(action.command_name)
        return redecide(branch, recorded, action, *versions)

    monkeypatch.setattr(Branch, "redecide", record_command)
    driver.run_commands(command)
    return redecided_commands


def test_amended_tally_redecides_only_entries_that_may_read_it(melee_campaign, monkeypatch):
    entry = melee_campaign.run_commands("tally bolt 3 --person ann --max 5")["entry"]
    melee_campaign.run_commands("next", "next", "attack bo 15 --by ann --spell bolt --anyway")
    command = f"amend {entry} --amount 5"
    redecided_commands = amend_and_list_redecided_commands(melee_campaign, monkeypatch, command)
    assert redecided_commands == {"tally", "attack"}
    assert [tally["value"] for tally in melee_campaign.campaign.status()["tallies"]] == [4]


def test_amended_skill_redecides_only_entries_that_may_read_it(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("note calm", "chase gull wren", "round 15 5", "tally rum 3")
    command = "amend 2 --command 3"
    redecided_commands = amend_and_list_redecided_commands(two_ship_campaign, monkeypatch, command)
    assert redecided_commands == {"ship add", "round"}
    assert "[15] + Command 3" in two_ship_campaign.get_output("log")


def test_amended_skill_is_overridden_by_later_set_that_left_it_unchanged(empty_campaign):
    empty_campaign.run_commands("ship add Gull --command 5", "ship set gull --command 5 --crew 9")
    empty_campaign.run_commands("amend 2 --command 7")
    assert empty_campaign.campaign.status()["ships"]["Gull"]["command"] == 5
