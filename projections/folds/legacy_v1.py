"""The results that `ModifiersAged`, `RollWon` and `WinsRuled` did not carry in version 1.

They depend on the state, which an upcaster cannot read, so they are computed here exactly as the
folds of version 1 did. This code must not change when the rules do.
"""

from decklog import events as ev
from decklog.events import Id
from decklog.projections.state import State


def compute_countdowns(state: State) -> dict[Id, ev.Countdown]:
    countdowns = {}
    for modifier_id, modifier in state.encounter.modifiers.items():
        rounds, wait = modifier.rounds, modifier.wait
        if wait:
            wait -= 1
        elif rounds:
            rounds -= 1
        countdowns[modifier_id] = ev.Countdown(rounds=rounds, wait=wait)
    return countdowns


def compute_quick_chase_lead(state: State) -> int:
    encounter, chase = state.encounter, state.chase
    return encounter.get_win_count(chase.pursuer) - encounter.get_win_count(chase.quarry)
