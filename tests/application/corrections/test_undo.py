"""Undo and redo append entries, apply to the whole campaign and have no depth limit."""

import pytest

from decklog import Campaign, Stale, actions


def join_note_texts(driver):
    return "".join(entry.lines[0].text for entry in driver.campaign.log(event_type="noted"))


def test_new_action_discards_redo_history(empty_campaign):
    empty_campaign.run_commands("note A", "note B", "note C")
    note_texts = []
    for command in ("undo", "note E", "undo", "undo"):
        empty_campaign.run_commands(command)
        note_texts.append(join_note_texts(empty_campaign))
    assert note_texts == ["AB", "ABE", "AB", "A"]
    empty_campaign.run_commands("redo 2")
    assert join_note_texts(empty_campaign) == "ABE"
    assert "nothing to redo" in empty_campaign.assert_refused("redo")


def test_undo_and_redo_append_entries_that_name_their_target(two_ship_campaign):
    two_ship_campaign.run_commands("damage wren 7")
    assert two_ship_campaign.get_output("undo").splitlines()[:2] == [
        "#5    Undid entry 4.",
        "        Sea Wren loses 7 hp of structure: 1613/1620.",
    ]
    assert two_ship_campaign.get_events("redo") == [{"type": "redone", "version": 1, "entry": 4}]
    assert two_ship_campaign.campaign.head == 6


def test_undo_and_redo_across_restarts_keep_rolls(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren", "round", "round")
    original_log = list(two_ship_campaign.campaign.log())
    for command in ("undo", "undo 2", "redo 2", "redo"):
        two_ship_campaign.restart()
        two_ship_campaign.run_commands(command)
    assert list(two_ship_campaign.campaign.log()) == original_log


@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("undo 3", "You can undo only 2 steps. Try `undo 2`."),
        ("undo 0", "Cannot undo 0 steps."),
        ("redo", "There is nothing to redo."),
    ],
)
def test_invalid_step_count_is_refused_without_partial_effect(
    two_ship_campaign, command, expected_message
):
    assert expected_message in two_ship_campaign.assert_refused(command)


def test_campaign_creation_cannot_be_undone(two_ship_campaign):
    two_ship_campaign.run_commands("undo 2")
    assert "Creating the campaign cannot be undone" in two_ship_campaign.assert_refused("undo")


def test_undo_crosses_session_and_encounter_boundaries(two_ship_campaign):
    two_ship_campaign.run_commands("session start", "chase gull wren", "round 15 5")
    status_before = two_ship_campaign.status
    two_ship_campaign.run_commands(
        "give-up", "session end", "session start", "ship retire wren", "undo 4"
    )
    assert two_ship_campaign.status == status_before | {"entry": 14}


def test_undo_and_redo_of_secret_entry_are_secret(empty_campaign):
    empty_campaign.run_commands("note Mutiny --secret")
    assert [empty_campaign.run_commands(command)["secret"] for command in ("undo", "redo")] == [
        True,
        True,
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "write",
    [
        lambda campaign, head: campaign.undo(expect=head),
        lambda campaign, head: campaign.redo(expect=head),
        lambda campaign, head: campaign.strike(3, expect=head),
        lambda campaign, head: campaign.amend(3, actions.Note(text="x"), expect=head),
        lambda campaign, head: campaign.play(actions.Note(text="x"), expect=head),
    ],
)
def test_write_with_stale_expected_version_raises_stale(two_ship_campaign, write):
    stale_head = two_ship_campaign.campaign.head
    with Campaign.open(two_ship_campaign.db) as other_writer:
        other_writer.play(actions.Note(text="meanwhile"))
        other_writer.undo()
    with pytest.raises(Stale):
        write(two_ship_campaign.campaign, stale_head)
    assert write(two_ship_campaign.campaign, stale_head + 2).entry == stale_head + 3
