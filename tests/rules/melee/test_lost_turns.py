"""Taking a held turn preserves the current actor's unused turn; skipped people are reported."""

import pytest
from support.queries import advance_turns, get_turn_order

from decklog.rules.melee import delay_ready


@pytest.mark.slow
@pytest.mark.parametrize(
    "commands",
    [
        [],
        ["note Rain"],
        ["attack bo t1 --by cy"],
        ["condition cy cursed --secret"],
        ["person add wren Spy --hidden", "damage spy 1 --secret"],
    ],
)
def test_unused_turn_resumes_after_delayed_turn(melee_campaign, commands):
    melee_campaign.run_commands("delay", *commands, "next ann")
    assert get_turn_order(melee_campaign) == ["Ann", "Bo", "Cy"]
    assert advance_turns(melee_campaign, 3) == ["Bo", "Cy", "Ann"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    ["attack cy t1", "damage cy 1", "damage gull 9 --by bo", "heal bo 1", "condition bo bless"],
)
def test_used_turn_ends_when_delayed_turn_is_taken(melee_campaign, command):
    melee_campaign.run_commands("damage bo 2", "delay", command, "next ann")
    assert advance_turns(melee_campaign, 3) == ["Cy", "Bo", "Ann"]


def test_start_of_turn_damage_neither_uses_the_turn_nor_repeats(melee_campaign):
    melee_campaign.run_commands("condition bo bleed 1", "delay", "next ann")
    assert advance_turns(melee_campaign, 1) == ["Bo"]
    assert melee_campaign.get_person("Bo")["hp"] == 11


def test_entry_that_ended_an_unused_turn_is_redecided_as_recorded(melee_campaign, monkeypatch):
    entry_number = melee_campaign.run_commands("damage cy 1")["entry"]
    with monkeypatch.context() as released_rules:
        released_rules.setattr(delay_ready, "would_interrupt", lambda *arguments: False)
        melee_campaign.run_commands("delay", "next ann", "next")
    assert melee_campaign.run_commands(f"amend {entry_number} damage cy 2")["conflicts"] == []
    assert (melee_campaign.encounter["turn"], get_turn_order(melee_campaign)) == (
        "Cy",
        ["Bo", "Ann", "Cy"],
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["next cy"], ["Bo loses a turn."]),
        (["next ann"], ["Bo and Cy lose a turn."]),
        (["next", "next", "next bo"], ["Ann loses a turn."]),
        (["next", "next", "next ann --interrupt", "next bo"], ["Cy loses a turn."]),
        (["damage bo 99", "next cy"], []),
        (["next bo"], []),
        (["next cy --interrupt", "next", "next", "next"], []),
        (["next", "initiative ann 1", "next", "next"], []),
    ],
)
def test_reply_names_skipped_people(melee_campaign, commands, expected):
    melee_campaign.run_commands("status", *commands[:-1])
    lines = melee_campaign.get_output(commands[-1]).splitlines()
    assert [line.strip() for line in lines if line.endswith(" a turn.")] == expected
