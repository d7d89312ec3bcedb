"""The odds of the current encounter, assuming that nothing happens but the rolls."""

from collections.abc import Container
from contextlib import suppress
from typing import Literal, NotRequired, TypedDict

from decklog import actions
from decklog.errors.exceptions import Refusal
from decklog.events import ChaseResult, Id
from decklog.projections.state import State
from decklog.rules.core import preconditions
from decklog.rules.core.registry import HANDLERS
from decklog.rules.guidance.next_actions import format_next_actions_hint
from decklog.rules.odds.attacks import (
    AttackOdds,
    CrewOdds,
    ShotOdds,
    compute_attack_odds,
    compute_crew_odds,
    compute_officer_odds,
    compute_shot_odds,
)
from decklog.rules.odds.opposed_rolls import (
    ChaseOdds,
    ContestOdds,
    build_decided_chase_odds,
    compute_contest_odds,
    compute_quick_chase_odds,
    get_crippled_flagships,
)
from decklog.rules.odds.stern_chase import compute_stern_chase_odds
from decklog.rules.simulator import Simulator


class Odds(TypedDict):
    """Probabilities from 0 to 1. Ships and people are identified by name."""

    phase: Literal["chase", "approach", "contest", "boarding"]
    # In a chase: its `ChaseOdds`, and those after each optional action that is available.
    pursuer: NotRequired[str]
    quarry: NotRequired[str]
    catch: NotRequired[float]
    escape: NotRequired[float]
    haven: NotRequired[float]
    rounds: NotRequired[float]
    exact: NotRequired[bool]
    shortcut: NotRequired[ChaseOdds]
    rescue: NotRequired[ChaseOdds]
    # In the approach. A fight has `shots` too.
    shots: NotRequired[list[ShotOdds]]
    crews: NotRequired[list[CrewOdds]]
    # In the contest, and in an approach that can lead to one. Keyed by ship.
    contest: NotRequired[dict[str, ContestOdds]]
    # In a melee, and for the officers in the approach.
    attacks: NotRequired[list[AttackOdds]]


def compute_odds(state: State, shooter_ids: Container[Id] | None = None) -> Odds:
    """Return the odds for the active encounter's phase. Refuse if it has nothing to roll.

    `shooter_ids` limits the shots to those of the ships and officers that it contains.
    """
    try:
        preconditions.require_undecided_encounter(state)
        encounter = state.encounter
        if encounter.phase == "boarding":
            return _build_melee_odds(state, shooter_ids)
        preconditions.require_two_flagships(state)
        if encounter.phase == "chase":
            return _build_chase_odds(state)
        if encounter.phase == "approach":
            return _build_approach_odds(state, shooter_ids)
        return {"phase": "contest", "contest": compute_contest_odds(state, encounter.wins)}
    except Refusal as refusal:
        refusal.hint = refusal.hint or format_next_actions_hint(state)
        raise


def _build_chase_odds(state: State) -> Odds:
    HANDLERS[actions.Round].check_preconditions(state)
    chase, current = state.chase, _compute_chase_odds(state)
    odds: Odds = {
        "phase": "chase",
        "pursuer": state.get_name(chase.pursuer),
        "quarry": state.get_name(chase.quarry),
        "catch": current["catch"],
        "escape": current["escape"],
        "haven": current["haven"],
        "rounds": current["rounds"],
        "exact": current["exact"],
    }
    simulator = Simulator(state)
    with suppress(Refusal):
        odds["shortcut"] = _compute_chase_odds(simulator.run(actions.Shortcut()).state)
    with suppress(Refusal):
        odds["rescue"] = _compute_chase_odds(simulator.run(actions.Rescue()).state)
    return odds


def _compute_chase_odds(state: State) -> ChaseOdds:
    chase = state.chase
    if chase.result:
        return build_decided_chase_odds(chase.result, rounds=0)
    if crippled_ids := get_crippled_flagships(state):
        result: ChaseResult = "escaped" if chase.pursuer in crippled_ids else "caught"
        return build_decided_chase_odds(result, rounds=1)
    if chase.rules == "stern":
        return compute_stern_chase_odds(state)
    return compute_quick_chase_odds(state)


def _build_approach_odds(state: State, shooter_ids: Container[Id] | None) -> Odds:
    odds: Odds = {
        "phase": "approach",
        "shots": compute_shot_odds(state, shooter_ids),
        "crews": compute_crew_odds(state),
        "attacks": compute_officer_odds(state, shooter_ids),
    }
    with suppress(Refusal):
        preconditions.require_no_sinking_flagship(state)
        odds["contest"] = compute_contest_odds(state, wins=(0, 0))
    return odds


def _build_melee_odds(state: State, shooter_ids: Container[Id] | None) -> Odds:
    shots = compute_shot_odds(state, shooter_ids) if state.encounter.is_fight else []
    if not shots:
        return {"phase": "boarding", "attacks": compute_attack_odds(state)}
    odds: Odds = {"phase": "boarding", "shots": shots}
    with suppress(Refusal):
        odds["attacks"] = compute_attack_odds(state)
    return odds
