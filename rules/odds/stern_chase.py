"""The odds of a stern chase: a random walk over the lead, and over the distance to any haven.

A distance here is speed × minutes, without the wind's factor. Distances are multiples of 0.5, so
floats hold them exactly, and paths that sail the same distance merge into one node.
"""

from collections.abc import Callable
from functools import lru_cache
from heapq import heappop, heappush
from itertools import chain
from math import inf
from typing import NamedTuple

from decklog.events import Id
from decklog.projections.state import State
from decklog.rules.chase.scoring import (
    compute_miles_sailed,
    compute_quarry_speed,
    has_reached_haven,
)
from decklog.rules.core.d20 import get_check_effects
from decklog.rules.odds.d20_results import list_d20_results
from decklog.rules.odds.opposed_rolls import (
    NEGLIGIBLE_PROBABILITY,
    ChaseOdds,
    compute_opposed_roll_odds,
    compute_round_bonus,
    compute_round_limit,
    forecast_rounds,
    get_round_effects,
    round_odds,
)
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import find_engineer_roll_spec

# A walk to the haven that visits more nodes is approximated, with distances rounded to buckets.
MAX_NODES = 30_000
_BUCKET_COUNT = 100
_MIN_DISTANCE = 0.5
# These walks have many nodes, so they prune unlikely transitions sooner.
_EXACT_PRUNING_THRESHOLD = 1e-12
_BUCKETED_PRUNING_THRESHOLD = 1e-10


class _Transition(NamedTuple):
    """A distance that the quarry may sail in a round, and its probability with each result."""

    station: int  # where the round starts; 0 is the quarry's escape
    distance: float
    win: float  # for the pursuer
    tie: float
    loss: float


_Distribution = tuple[float, ...]  # the probability of each station, from escaped to caught
_Schedule = tuple[tuple[_Transition, ...], ...]  # by round; the last item repeats


class _NodeLimitError(Exception):
    """A walk visited more than its `max_nodes`."""


def compute_stern_chase_odds(state: State) -> ChaseOdds:
    chase, max_lead = state.chase, state.track.successes_needed
    schedule = forecast_rounds(state, _build_transitions, compute_round_limit(max_lead))
    start = tuple(float(lead == chase.lead) for lead in range(-max_lead, max_lead + 1))
    return _solve_chase(schedule, start, chase.miles, chase.haven, chase.wind).copy()  # cached


def _build_transitions(state: State) -> tuple[_Transition, ...]:
    chase, transitions = state.chase, []
    effects = [get_round_effects(state, id_, "command") for id_ in (chase.pursuer, chase.quarry)]
    pursuer_bonuses = [
        (compute_round_bonus(state, chase.pursuer, "command", gain), probability)
        for gain, probability in _list_speed_gains(state, chase.pursuer)
    ]
    for quarry_gain, quarry_probability in _list_speed_gains(state, chase.quarry):
        quarry_bonus = compute_round_bonus(state, chase.quarry, "command", quarry_gain)
        weighted_odds = [
            [
                result * probability * quarry_probability
                for result in compute_opposed_roll_odds(bonus - quarry_bonus, *effects)
            ]
            for bonus, probability in pursuer_bonuses
        ]
        win, tie, loss = map(sum, zip(*weighted_odds, strict=True))
        speed = compute_quarry_speed(state, quarry_gain)
        transitions += [
            _Transition(station, speed * minutes, win, tie, loss)
            for station, minutes in enumerate(state.track.minutes, 1)
        ]
    return tuple(transitions)


def _list_speed_gains(state: State, ship_id: Id) -> list[tuple[int, float]]:
    """Return each speed bonus that the ship's engineer can give, with its probability."""
    engineer, settings = find_engineer_roll_spec(state, ship_id), get_rulebook(state).settings
    if engineer is None:
        return [(0, 1.0)]
    results, needed = (
        list_d20_results(get_check_effects(state, engineer)),
        settings.engineer_dc - engineer.skill,
    )
    passing_weight = sum(result.weight for result in results if result.total >= needed)
    success = passing_weight / sum(result.weight for result in results)
    outcomes = ((settings.engineer_speed, success), (0, 1 - success))
    return [(gain, probability) for gain, probability in outcomes if probability]


@lru_cache(maxsize=16)
def _solve_chase(
    schedule: _Schedule, start: _Distribution, miles: float, haven: float | None, wind: float
) -> ChaseOdds:
    """Return the odds after `miles` sailed. They are exact unless that exceeds `MAX_NODES`."""
    if haven and (miles_per_unit := compute_miles_sailed(1, 1, wind)):
        # The last bucket stands for every distance within half a bucket of it.
        remaining_distance = max((haven - miles) / miles_per_unit, _MIN_DISTANCE)
        bucket_size = remaining_distance / (_BUCKET_COUNT - 0.5)
        # The estimate is cheap, and shows whether the haven can be reached at all.
        estimate = _compute_walk(
            _round_to_buckets(schedule, bucket_size),
            start,
            lambda bucket: bucket >= _BUCKET_COUNT,
            pruning_threshold=_BUCKETED_PRUNING_THRESHOLD,
        )
        if estimate["haven"]:
            try:
                return _compute_walk(
                    schedule,
                    start,
                    lambda distance: (
                        distance > 0 and has_reached_haven(miles + distance * miles_per_unit, haven)
                    ),
                    pruning_threshold=_EXACT_PRUNING_THRESHOLD,
                    max_nodes=MAX_NODES,
                )
            except _NodeLimitError:
                return estimate | {"exact": False}
    # With no haven in reach the distance is irrelevant, so all paths can share their nodes.
    stationary_schedule = tuple(
        tuple(transition._replace(distance=0) for transition in transitions)
        for transitions in schedule
    )
    return _compute_walk(stationary_schedule, start, lambda distance: False)


def _round_to_buckets(schedule: _Schedule, bucket_size: float) -> _Schedule:
    """Split each transition between the two nearest whole bucket counts, preserving its mean."""

    def split_transition(transition: _Transition) -> list[_Transition]:
        station, distance, win, tie, loss = transition
        lower, fraction = divmod(min(distance / bucket_size, _BUCKET_COUNT), 1)
        return [
            _Transition(station, buckets, win * weight, tie * weight, loss * weight)
            for buckets, weight in ((lower, 1 - fraction), (lower + 1, fraction))
            if weight
        ]

    rounded = {
        transitions: tuple(chain.from_iterable(map(split_transition, transitions)))
        for transitions in set(schedule)
    }
    return tuple(rounded[transitions] for transitions in schedule)


def _compute_walk(
    schedule: _Schedule,
    start: _Distribution,
    is_at_haven: Callable[[float], bool],
    *,
    pruning_threshold: float = NEGLIGIBLE_PROBABILITY,
    max_nodes: float = inf,
) -> ChaseOdds:
    """Propagate `start` from node to node, shortest distance first, until none is pending."""
    root = (0.0, 0)  # a node is the distance sailed, and the next round's index in `schedule`
    pending = {root: list(start)}
    heap = [root]
    catch = escape = haven = expected_rounds = 0.0
    node_count = 0
    while heap:
        node_count += 1
        if node_count > max_nodes:
            raise _NodeLimitError
        sailed, round_index = node = heappop(heap)
        probabilities = pending.pop(node)
        # A round that decides the chase does so even if it also reaches the haven.
        escape += probabilities[0]
        catch += probabilities[-1]
        if is_at_haven(sailed):
            haven += sum(probabilities[1:-1])
            continue
        expected_rounds += sum(probabilities[1:-1])
        next_round_index = min(round_index + 1, len(schedule) - 1)
        for station, distance, win, tie, loss in schedule[round_index]:
            if (probability := probabilities[station]) > pruning_threshold:
                node = (sailed + distance, next_round_index)
                if (next_probabilities := pending.get(node)) is None:
                    next_probabilities = pending[node] = [0.0] * len(start)
                    heappush(heap, node)
                next_probabilities[station + 1] += probability * win
                next_probabilities[station] += probability * tie
                next_probabilities[station - 1] += probability * loss
    total = catch + escape + haven
    return {
        "catch": round_odds(catch / total),
        "escape": round_odds(escape / total),
        "haven": round_odds(haven / total),
        "rounds": round_odds(expected_rounds),
        "exact": True,
    }
