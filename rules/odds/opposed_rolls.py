"""The odds of opposed rolls: a single round, the quick chase and the contest."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import islice, product
from typing import NamedTuple, TypedDict

from decklog import events as ev
from decklog.errors.exceptions import RuleViolationError
from decklog.events import Id
from decklog.projections.state import State
from decklog.rules.core.d20 import D20Effects, get_check_effects
from decklog.rules.core.rolls import OPPOSED_ROLL_COUNT
from decklog.rules.encounter.modifiers import count_down_modifiers
from decklog.rules.odds.d20_results import list_d20_results
from decklog.rules.seamanship.handling import compute_round_modifiers
from decklog.rules.seamanship.roles import build_skill_roll_spec
from decklog.rules.simulator import Simulator

NEGLIGIBLE_PROBABILITY = 1e-15

Wins = tuple[int, int]  # the rolls that each of the two flagships has won


class ChaseOdds(TypedDict):
    catch: float
    escape: float
    haven: float
    rounds: float  # the expected number remaining, including ties
    exact: bool


class ContestOdds(TypedDict):
    win: float
    sweep: float  # of winning all three rolls, which ramming and shearing require


class OpposedRollOdds(NamedTuple):
    win: float
    tie: float
    loss: float


def compute_round_limit(successes_needed: int) -> int:
    """Return a round count that even an evenly matched stern chase almost never reaches."""
    return 34 * max(successes_needed, OPPOSED_ROLL_COUNT) ** 2


def round_odds(value: float) -> float:
    """Round away floating-point error, so that a certainty is exactly 1."""
    return round(value, 12)


def build_decided_chase_odds(result: ev.ChaseResult, rounds: int) -> ChaseOdds:
    return {
        "catch": float(result == "caught"),
        "escape": float(result == "escaped"),
        "haven": float(result == "haven"),
        "rounds": rounds,
        "exact": True,
    }


def get_crippled_flagships(state: State) -> list[Id]:
    return [id_ for id_ in state.encounter.flagship_ids if state.ships[id_].crippled_reason]


def compute_round_bonus(state: State, ship_id: Id, skill: ev.Skill, speed_gain: int = 0) -> int:
    """Return the ship's total bonus to a round's roll. `speed_gain` is from its engineer."""
    modifiers = compute_round_modifiers(state, ship_id, skill, speed_gain)
    return build_skill_roll_spec(state, ship_id, skill).skill + modifiers.total


def get_round_effects(state: State, ship_id: Id, skill: ev.Skill) -> D20Effects:
    """Return what the conditions of the ship's officer do to a round's roll."""
    return get_check_effects(state, build_skill_roll_spec(state, ship_id, skill))


@cache
def compute_opposed_roll_odds(
    bonus_difference: int, effects: D20Effects, opposing_effects: D20Effects
) -> OpposedRollOdds:
    """Return the odds for the side with `effects`, whose bonus is higher by `bonus_difference`."""
    weights = dict.fromkeys((1, 0, -1), 0.0)  # by the sign of the margin
    for own, other in product(list_d20_results(effects), list_d20_results(opposing_effects)):
        margin = own.total + bonus_difference - other.total
        weights[(margin > 0) - (margin < 0)] += own.weight * other.weight
    total_weight = sum(weights.values())
    return OpposedRollOdds(*(weight / total_weight for weight in weights.values()))


def forecast_rounds[Value](
    state: State, evaluate: Callable[[State], Value], max_rounds: int
) -> tuple[Value, ...]:
    """Return `evaluate` of each coming round's state, as timed modifiers start and expire.

    The last value also applies to every later round.
    """
    values: list[Value] = []
    values_by_modifiers: dict[tuple[Id, ...], Value] = {}
    for future in islice(Simulator(state).forecast(count_down_modifiers), max_rounds):
        modifiers = future.encounter.modifiers
        active_ids = tuple(id_ for id_, modifier in modifiers.items() if not modifier.wait)
        if active_ids not in values_by_modifiers:
            values_by_modifiers[active_ids] = evaluate(future)
        values.append(values_by_modifiers[active_ids])
    while len(values) > 1 and values[-1] == values[-2]:
        values.pop()
    return tuple(values)


def compute_quick_chase_odds(state: State) -> ChaseOdds:
    chase, encounter = state.chase, state.encounter
    wins_needed = chase.wins_needed or 0

    def is_undecided(wins: Wins) -> bool:
        return wins[0] < wins_needed <= OPPOSED_ROLL_COUNT - wins[1]

    wins = encounter.get_win_count(chase.pursuer), encounter.get_win_count(chase.quarry)
    scores, rounds = _compute_final_scores(state, chase.pursuer, wins, is_undecided)
    catch = sum(probability for score, probability in scores.items() if score[0] >= wins_needed)
    return {
        "catch": round_odds(catch),
        "escape": round_odds(sum(scores.values()) - catch),
        "haven": 0.0,
        "rounds": round_odds(rounds),
        "exact": True,
    }


def compute_contest_odds(state: State, wins: Wins) -> dict[str, ContestOdds]:
    """Return the odds of each flagship, by name, in a contest whose score is `wins`."""
    ship_ids, crippled_ids = state.encounter.flagship_ids, get_crippled_flagships(state)
    if len(crippled_ids) == len(ship_ids):
        raise RuleViolationError("Both ships are crippled, so there is nothing to roll.")
    winner_ids = (id_ for id_, count in zip(ship_ids, wins, strict=True) if _is_majority(count))
    if sum(wins) == OPPOSED_ROLL_COUNT or next(winner_ids, None) in crippled_ids:
        scores = {wins: 1.0}
    elif ship_ids[0] in crippled_ids:
        scores = {(0, OPPOSED_ROLL_COUNT): 1.0}
    elif crippled_ids:
        scores = {(OPPOSED_ROLL_COUNT, 0): 1.0}
    else:
        scores, _ = _compute_final_scores(
            state, ship_ids[0], wins, lambda score: sum(score) < OPPOSED_ROLL_COUNT
        )
    return {
        state.get_name(ship_id): _summarize_contest(scores, index)
        for index, ship_id in enumerate(ship_ids)
    }


def _summarize_contest(scores: dict[Wins, float], ship_index: int) -> ContestOdds:
    outcomes = [(score[ship_index], probability) for score, probability in scores.items()]
    win = sum(probability for count, probability in outcomes if _is_majority(count))
    sweep = sum(probability for count, probability in outcomes if count == OPPOSED_ROLL_COUNT)
    return {"win": round_odds(win), "sweep": round_odds(sweep)}


def _is_majority(win_count: int) -> bool:
    return win_count * 2 > OPPOSED_ROLL_COUNT


def _compute_final_scores(
    state: State, ship_id: Id, wins: Wins, is_undecided: Callable[[Wins], bool]
) -> tuple[dict[Wins, float], float]:
    """Return the probability of each final score, and the expected number of rolls.

    In `wins` and in each score, the count of `ship_id` comes first.
    """
    opponent_id = state.encounter.get_opposing_flagship_id(ship_id)

    def compute_bonus_difference(future: State) -> int:
        own_bonus = compute_round_bonus(future, ship_id, "seamanship")
        return own_bonus - compute_round_bonus(future, opponent_id, "seamanship")

    max_rounds = compute_round_limit(OPPOSED_ROLL_COUNT)
    differences = forecast_rounds(state, compute_bonus_difference, max_rounds)
    effects = [get_round_effects(state, id_, "seamanship") for id_ in (ship_id, opponent_id)]
    scores, expected_rolls = {wins: 1.0}, 0.0
    for round_index in range(max_rounds):
        undecided = sum(probability for score, probability in scores.items() if is_undecided(score))
        if undecided < NEGLIGIBLE_PROBABILITY:
            break
        odds = compute_opposed_roll_odds(
            differences[min(round_index, len(differences) - 1)], *effects
        )
        next_scores: dict[Wins, float] = defaultdict(float)
        for (won, lost), probability in scores.items():
            if is_undecided((won, lost)):
                expected_rolls += probability
                next_scores[won + 1, lost] += probability * odds.win
                next_scores[won, lost] += probability * odds.tie
                next_scores[won, lost + 1] += probability * odds.loss
            else:
                next_scores[won, lost] += probability
        scores = next_scores
    return scores, expected_rolls
