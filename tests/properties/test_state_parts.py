"""A rebase skips an entry that cannot read a `StatePart`. No value of that part affects it."""

from collections import Counter
from typing import get_args

import pytest
from support.action_generator import ActionGenerator, for_each_system, get_seeds

from decklog import Campaign, Refusal
from decklog import events as ev
from decklog.application.corrections import divergence
from decklog.application.corrections.decisions import load_action
from decklog.application.corrections.rebase import Branch
from decklog.projections.copying import copy_state
from decklog.projections.folds import evolve
from decklog.projections.state import State
from decklog.rules import decider, simulator
from decklog.rules.core import context as context_module

pytestmark = pytest.mark.slow


def play_random_game(directory, seed, system):
    """Return the effective decisions of a new random game."""
    with Campaign.create("Test", directory / "test.db", seed=seed, system=system) as campaign:
        generator = ActionGenerator(campaign, seed)
        with campaign._repository.begin_write():
            generator.create_fleet()
            for _ in range(400):
                generator.play_action()
        return list(campaign._repository.get_effective_stream(campaign.head).read_decisions())


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_skipped_actions_are_decided_without_tallies(tmp_path, monkeypatch, seed, system):
    checked_commands, removed_tallies = set(), []

    def evolve_with_tallies(state, events):
        if not removed_tallies:
            return evolve(state, events)
        state.tallies = removed_tallies.pop()
        evolve(state, events)
        return remove_tallies(state)

    def remove_tallies(state):
        removed_tallies.append(state.tallies)
        state.tallies = object()  # a search now raises `TypeError`

    def decide_without_tallies(context, *arguments):
        action = context.action
        entry = divergence.RecordedEntry(type(action), action.dump_arguments(), (), context.state)
        if divergence.TALLIES.can_be_read_by(entry):
            return decider.decide(context, *arguments)
        remove_tallies(context.state)
        try:
            decider.decide(context, *arguments)
        finally:
            context.state.tallies = removed_tallies.pop()
        return checked_commands.add(context.action.command_name)

    monkeypatch.setattr(context_module, "evolve", evolve_with_tallies)
    monkeypatch.setattr(simulator, "decide", decide_without_tallies)
    play_random_game(tmp_path, seed, system)
    assert len(checked_commands) > 10


def get_outcome(result):
    return result.problem if isinstance(result, Refusal) else result


def change_chase_progress(state):
    if chase := state.latest_encounter and state.latest_encounter.chase:
        chase.lead = -1 if chase.lead > 0 else 1
        chase.rounds += 9
        chase.minutes += 500
        chase.miles += 50


def change_ship_skills(state, skills):
    for ship in state.ships.values():
        bonuses = {skill: (getattr(ship.sheet, skill) or 0) + 9 for skill in skills}
        ship.sheet = ship.sheet.model_copy(update=bonuses)


MUTATIONS = {
    divergence.CHASE_PROGRESS: change_chase_progress,
    divergence.SHIP_SKILLS: lambda state: change_ship_skills(
        state, set(get_args(ev.Skill)) - {"seamanship"}
    ),
    divergence.SHIP_SEAMANSHIP: lambda state: change_ship_skills(state, ["seamanship"]),
}


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_changed_part_affects_no_skipped_entry_and_no_other_part(tmp_path, seed, system):
    assert {divergence.TALLIES, *MUTATIONS} == set(divergence.STATE_PARTS)
    state, skip_counts = State(), Counter()
    for decision in play_random_game(tmp_path, seed, system):
        before = copy_state(state)
        evolve(state, decision.events)
        for part, mutate_state in MUTATIONS.items():
            changed = copy_state(before)
            mutate_state(changed)
            if decision.number == 1 or changed == before:
                continue
            if decision.action and not divergence.can_read_parts(decision, before, [part]):
                actual = Branch(changed, dice_seed=0).redecide(decision, load_action(decision))
                expected = Branch(before, dice_seed=0).redecide(decision, load_action(decision))
                assert get_outcome(actual) == get_outcome(expected)
                skip_counts[part] += 1
            evolve(changed, decision.events)
            assert divergence.find_differing_parts(state, changed) in ([], [part]), decision
    assert skip_counts.keys() == MUTATIONS.keys()
