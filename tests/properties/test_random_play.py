"""Random play covers every action and event, never deadlocks, and can always be rendered."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from support.action_generator import ActionGenerator, for_each_system, get_seeds
from support.cli_driver import CliDriver
from support.proposals import ProposalDriver

from decklog import Refusal
from decklog.actions.base.action import ACTIONS
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator

pytestmark = pytest.mark.slow

# Random play seldom damages someone who is concentrating, or who is in another form.
RARE_FIFTH_EDITION_COMMANDS = (
    "setting --srd 5.1 --order free",
    "person add Druid --hp 30 --party",
    "person add Shark --hp 20",
    "cast moonbeam --by druid --concentrate",
    "condition druid wild shape --like shark",
    "damage druid 3",
)
MAX_GAME_COUNT = 40


def decide_action(action, state):
    dice = DiceSource(Random(0))
    return Simulator(state).run(action, dice, number=10**6, timestamp="2027-03-14").decision


def try_random_action(generator, command_name, state):
    """Return the decision for `command_name` with random arguments, or None if it is refused."""
    with suppress(Refusal):
        return decide_action(generator.generate_action(command_name, state), state)
    return None


def assert_anyway_hinted_only_if_accepted(generator, overridable_commands, state):
    for command_name in overridable_commands:
        try:
            action = generator.generate_action(command_name, state)
        except Refusal:
            continue
        with pytest.raises(Refusal) as refusal:
            decide_action(action, state)
        overridden_decision = None
        with suppress(Refusal):
            overridden_decision = decide_action(action.model_copy(update={"anyway": True}), state)
        assert ("--anyway" in refusal.value.hint) == bool(overridden_decision), refusal.value
        assert not overridden_decision or "ruling-made" in [
            event.type for event in overridden_decision.events
        ]


def assert_commands_render(driver, *commands):
    for command in commands:
        assert driver.get_output(command).strip()
        assert isinstance(json.loads(driver.get_output(f"--json {command}")), dict)


def test_random_play_covers_every_action_and_event_type(tmp_path):
    action_counts, recorded_types = Counter(), set()
    for seed in range(MAX_GAME_COUNT):
        system = "5e" if seed % 3 == 2 else "pf1"
        with CliDriver(tmp_path / f"{seed}.db", seed=seed, system=system) as driver:
            generator = ActionGenerator(driver.campaign, seed, action_counts=action_counts)
            generator.create_fleet()
            for _ in range(250):
                generator.play_action()
            driver.run_commands("person add Proposer --player Alice")
            with ProposalDriver(driver) as proposals:
                proposals.accept(proposals.submit("Proposer", "note", {"text": "Land ho"}))
            if system == "5e":
                driver.run_commands(*RARE_FIFTH_EDITION_COMMANDS)
            driver.run_commands("note last", "undo", "redo", f"strike {driver.campaign.head + 1}")
            driver.run_commands("tally doom 1 --secret", "tally doom 1")
            driver.campaign.reveal(driver.campaign.head)
            for entry in driver.campaign.log(corrections=True):
                recorded_types.update(event.type for event in entry.events)
        uncovered = (ACTIONS.keys() - action_counts.keys()) | (EVENT_TYPES.keys() - recorded_types)
        if not uncovered:
            break
    assert not uncovered


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_every_state_has_playable_next_action_and_renders(empty_campaign, action_generator):
    for index in range(150):
        reply = action_generator.play_action()
        status = empty_campaign.campaign.status()
        assert json.dumps(reply.to_json())
        assert reply.next == status["next"]
        assert set(status["next"]) <= set(status["legal"])
        attempts = status["next"] * 50
        decisions = (
            try_random_action(action_generator, command_name, reply.state)
            for command_name in attempts
        )
        assert any(decisions), status["next"]
        if index % 25 == 0:
            for command_name in sorted(ACTIONS.keys() - status["legal"]):
                assert not try_random_action(action_generator, command_name, reply.state)
        if index % 5 == 0:
            assert_anyway_hinted_only_if_accepted(action_generator, status["anyway"], reply.state)
        assert empty_campaign.get_output("status") != empty_campaign.get_output("status --player")
        if action_generator.sample_boolean(0.1):
            action_generator.apply_correction()
    assert_commands_render(
        empty_campaign, "log --all --corrections", "history", "stats", "ship list", "person list"
    )
    for name in empty_campaign.campaign.stats()["ships"]:
        assert_commands_render(empty_campaign, f"history '{name}'", f"log --who '{name}'")
