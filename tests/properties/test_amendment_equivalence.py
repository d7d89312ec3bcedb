"""An amended campaign equals a second campaign that plays the amended script from the start."""

import re
from collections import Counter
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

import pytest
from support.action_generator import for_each_system, get_seeds
from support.cli_driver import CliDriver
from support.queries import get_comparable_status
from support.script_generator import ScriptRunner, generate_script

from decklog.rules.melee import turn_advance

pytestmark = pytest.mark.slow

AMENDMENT_COUNT = 4  # cumulative, in each game


@contextmanager
def open_batched_driver(path, system):
    """Yield a `CliDriver` whose commands share one transaction, for speed."""
    with CliDriver(path, system=system) as driver, driver.campaign._repository.begin_write():
        yield driver


def amend_and_compare(directory, seed, system):
    """Amend a random game and compare it with the oracle. Return counts of the cases covered."""
    random, case_counts = Random(seed), Counter()
    with open_batched_driver(directory / f"{seed}.db", system) as driver:
        script = generate_script(driver, seed)
        for index in range(AMENDMENT_COUNT):
            # Favour lines that determine who dies, or how a chase ends.
            pattern = random.choice(("", "--hp|^damage|^attack", "^round|^chase|--command"))
            candidates = [line for line in script if line.numbers and re.search(pattern, line.text)]
            amended_line = random.choice(candidates)
            amended_line.mutate_number(random)
            command = f"amend {amended_line.entry} {amended_line.text}"
            encounters = driver.campaign.history()["encounters"]
            last_encounter_entry = encounters[driver.encounter["number"] - 1]["entry"]
            # An amendment adds no stabilization check to a past turn, so the oracle must not.
            no_stabilization = patch.object(turn_advance, "roll_to_stabilize")
            with open_batched_driver(directory / f"{seed}-{index}.db", system) as oracle_driver:
                oracle = ScriptRunner(oracle_driver)
                with no_stabilization:
                    expected_conflicts = [
                        line.entry
                        for line in script
                        if line.template and not oracle.replay_line(line, last_encounter_entry)
                    ]
                if not amended_line.numbers:  # the oracle rejected the amended line itself
                    driver.assert_refused(command)
                    return case_counts
                preview = driver.run_commands(f"{command} --preview")
                if oracle.entries_missing_dice:  # the script cannot predict those rolls
                    expected_prefix = (
                        f"Entry {oracle.entries_missing_dice[0]} (initiative): It needs 1d20"
                    )
                    assert any(
                        conflict.startswith(expected_prefix) for conflict in preview["conflicts"]
                    )
                    return case_counts
                amendment = driver.run_commands(
                    f"{command} --go-ahead" if expected_conflicts else command
                )
                actual_conflicts = [int(conflict.split()[1]) for conflict in amendment["conflicts"]]
                assert actual_conflicts == expected_conflicts, (command, amendment["conflicts"])
                assert ScriptRunner(driver).get_log_lines() == oracle.get_log_lines(), command
                expected_status = get_comparable_status(oracle_driver)
                assert get_comparable_status(driver) == expected_status, command
                for key in ("changes", "conflicts", "differences"):
                    assert preview[key] == amendment[key]
                case_counts.update(
                    amendments=1,
                    conflicts=bool(expected_conflicts),
                    missed_turns=bool(oracle.extra_turn_entries),
                    pauses=any(
                        line.text == "pause" and line.entry > amended_line.entry for line in script
                    ),
                )
    return case_counts


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_amended_campaign_equals_replay_of_amended_script(tmp_path, seed, system):
    case_counts = Counter()
    for game_seed in range(seed * 5, seed * 5 + 5):
        case_counts += amend_and_compare(tmp_path, game_seed, system)
    assert case_counts["amendments"] > case_counts["conflicts"] and case_counts["pauses"]


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_amending_initiative_preserves_turns_attacks_and_damage(tmp_path, seed, system):
    def get_combat_lines():
        event_types = ("turn-began", "person-attacked", "person-damaged")
        return [
            line.text
            for entry in driver.campaign.log()
            for line in entry.lines
            if line.type in event_types
        ]

    random = Random(seed)
    with open_batched_driver(tmp_path / "game.db", system) as driver:
        script = generate_script(driver, seed, length=140)
        expected_lines = get_combat_lines()
        initiative_lines = [line for line in script if line.text.startswith("initiative ")]
        for line in random.sample(initiative_lines, min(AMENDMENT_COUNT, len(initiative_lines))):
            driver.run_commands(
                f"amend {line.entry} {line.text.rpartition(' ')[0]} {random.randint(1, 20)}"
            )
            assert get_combat_lines() == expected_lines
