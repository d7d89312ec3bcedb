"""`delay`, `ready` and `next NAME`."""

import pytest
from support.queries import advance_turns, get_conditions, get_damage_amounts, get_turn_order


def get_turn_and_round(driver):
    return driver.encounter["turn"], driver.encounter["round"]


def test_delayed_turn_moves_person_to_new_position_in_turn_order(melee_campaign):
    melee_campaign.run_commands("delay")
    assert (get_turn_and_round(melee_campaign), melee_campaign.get_person("Ann")["held"]) == (
        ("Bo", 1),
        "delaying",
    )
    melee_campaign.run_commands("attack cy t1", "next ann")
    assert (get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)) == (
        ("Ann", 1),
        ["Bo", "Ann", "Cy"],
    )
    assert advance_turns(melee_campaign, 4) == ["Cy", "Bo", "Ann", "Cy"]


def test_delayed_turn_with_interrupt_precedes_the_current_turn(melee_campaign):
    melee_campaign.run_commands("delay", "next", "next ann --interrupt")
    assert get_turn_order(melee_campaign) == ["Bo", "Ann", "Cy"]
    assert advance_turns(melee_campaign, 2) == ["Cy", "Bo"]


@pytest.mark.parametrize("hold_command", ["delay", "ready"])
def test_unused_held_turn_expires(melee_campaign, hold_command):
    melee_campaign.run_commands(hold_command, "next", "next")
    assert (get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)) == (
        ("Ann", 2),
        ["Ann", "Bo", "Cy"],
    )
    assert "held" not in melee_campaign.get_person("Ann")


def test_readied_action_interrupts_and_interrupted_turn_resumes(melee_campaign):
    melee_campaign.run_commands("ready to shoot whoever moves", "next", "next ann")
    assert (get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)) == (
        ("Ann", 1),
        ["Bo", "Ann", "Cy"],
    )
    assert advance_turns(melee_campaign, 3) == ["Cy", "Bo", "Ann"]


@pytest.mark.slow
@pytest.mark.parametrize("hold_command", ["delay", "ready"])
def test_held_turn_taken_in_next_round_replaces_that_rounds_turn(melee_campaign, hold_command):
    melee_campaign.run_commands("next", "next", hold_command, "next cy")
    assert get_turn_and_round(melee_campaign) == ("Cy", 2)
    assert advance_turns(melee_campaign, 3) == ["Ann", "Bo", "Cy"]
    assert melee_campaign.encounter["round"] == 3


def test_recurring_damage_and_timers_apply_once_per_round_after_delay(melee_campaign):
    melee_campaign.run_commands(
        "condition bo bleed 1", "condition cy marked --rounds 2 --until-start bo", "next"
    )
    assert (
        get_damage_amounts(melee_campaign, "delay") + get_damage_amounts(melee_campaign, "next bo")
        == []
    )
    assert get_conditions(melee_campaign, "Cy") == {"marked": 1}
    assert [get_damage_amounts(melee_campaign, "next") for _ in range(3)] == [[], [], [1]]


def test_recurring_damage_does_not_repeat_after_skip_or_initiative_change(melee_campaign):
    melee_campaign.run_commands("condition party bleed 1", "ready")
    assert get_damage_amounts(melee_campaign, "initiative cy 20") == [1]
    assert (
        get_damage_amounts(melee_campaign, "initiative cy 1")
        + get_damage_amounts(melee_campaign, "initiative cy 19")
        == []
    )
    melee_campaign.run_commands("next", "next bo")
    assert get_turn_and_round(melee_campaign) == ("Bo", 2)
    assert "held" not in melee_campaign.get_person("Ann")
    assert get_damage_amounts(melee_campaign, "next ann --interrupt") == []


def test_striking_delay_entry_preserves_later_turn_order(melee_campaign):
    entry_number = melee_campaign.run_commands("delay")["entry"]
    melee_campaign.run_commands("next", "next ann", "next")
    expected = get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)
    melee_campaign.run_commands(f"strike {entry_number}")
    assert (get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)) == expected


def test_hidden_enemy_initiative_and_interrupt_are_absent_from_player_output(melee_campaign):
    melee_campaign.run_commands(
        "person add wren Spy --hidden", "initiative spy t17", "delay", "next ann"
    )
    assert {
        slot["initiative"]
        for slot in melee_campaign.run_commands("status --player")["encounter"]["order"]
    } == {
        12,
        6,
    }
    melee_campaign.run_commands("next", "next")
    expected_outputs = (
        melee_campaign.get_output("status --player"),
        melee_campaign.get_output("export --format txt"),
    )
    for command in ("next spy --interrupt", "next"):
        melee_campaign.run_commands(command)
        assert (
            melee_campaign.get_output("status --player"),
            melee_campaign.get_output("export --format txt"),
        ) == expected_outputs


def test_delay_does_not_expire_until_end_condition(melee_campaign):
    melee_campaign.run_commands("condition bo dazzled --until-end bo", "next", "delay", "next bo")
    assert "dazzled" in get_conditions(melee_campaign, "Bo")
    melee_campaign.run_commands("next")
    assert get_conditions(melee_campaign, "Bo") == {}


def test_next_with_name_without_held_turn_advances_to_that_person(melee_campaign):
    melee_campaign.run_commands("next cy")
    assert get_turn_and_round(melee_campaign) == ("Cy", 1)
    melee_campaign.run_commands("next bo")
    assert (get_turn_and_round(melee_campaign), get_turn_order(melee_campaign)) == (
        ("Bo", 2),
        ["Ann", "Bo", "Cy"],
    )


def test_held_turns_are_preserved_when_initiative_is_amended(melee_campaign):
    def get_turn_lines():
        return [
            line.text
            for entry in melee_campaign.campaign.log()
            for line in entry.lines
            if line.type == "turn-began"
        ]

    melee_campaign.run_commands(
        "ready", "delay", "next ann", "attack bo 15 1", "next", "next bo", "next", "next"
    )
    expected_lines = get_turn_lines()
    assert melee_campaign.run_commands("amend 10 initiative cy 7")["conflicts"] == []
    assert get_turn_lines() == expected_lines


def test_amending_next_changes_the_current_actor(melee_campaign):
    entry_number = melee_campaign.run_commands("next")["entry"]
    melee_campaign.run_commands(f"amend {entry_number} next cy")
    assert get_turn_and_round(melee_campaign) == ("Cy", 1)
    melee_campaign.run_commands(f"amend {entry_number} next")
    assert get_turn_and_round(melee_campaign) == ("Bo", 1)


def test_amendment_adds_no_dying_check_and_drops_obsolete_check_without_conflict(melee_campaign):
    entry_number = melee_campaign.run_commands("damage bo 5")["entry"]
    melee_campaign.run_commands("next", "next")
    assert melee_campaign.run_commands(f"amend {entry_number} damage bo 15")["conflicts"] == []
    assert melee_campaign.get_person("Bo")["hp"] == -3
    melee_campaign.run_commands("next", "next", "next")
    assert melee_campaign.run_commands(f"amend {entry_number} damage bo 5")["conflicts"] == []
    assert melee_campaign.get_person("Bo")["hp"] == 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected_message"),
    [
        (["next --interrupt"], "Who interrupts?"),
        (["next ann --interrupt"], "no other turn"),
        (["leave cy", "next cy"], "Cy is not in the fight"),
        (["damage cy 99", "next cy"], "Cy is dead"),
        (["damage ann 21", "delay"], "Ann is dying"),
    ],
)
def test_invalid_next_or_delay_is_refused(melee_campaign, commands, expected_message):
    melee_campaign.run_commands("status", *commands[:-1])
    assert expected_message in melee_campaign.assert_refused(commands[-1])
