"""Timing helpers. Trials are interleaved, so that a load spike affects all of them equally."""

from collections.abc import Callable, Hashable
from statistics import median, quantiles
from time import perf_counter

type Trial = Callable[[int], float]  # takes the repeat index, and returns seconds

_MAX_REPEAT_COUNT = 101


def time_call(function: Callable[[], object]) -> float:
    start = perf_counter()
    function()
    return perf_counter() - start


def measure_medians[Key: Hashable](
    trials: dict[Key, Trial], min_seconds: float, min_repeat_count: int = 3
) -> dict[Key, float]:
    """Run `trials` in turn until both minimums are reached, and return the median of each."""
    durations: dict[Key, list[float]] = {key: [] for key in trials}
    deadline = perf_counter() + min_seconds
    for repeat_index in range(_MAX_REPEAT_COUNT):
        if repeat_index >= min_repeat_count and perf_counter() > deadline:
            break
        for key, trial in trials.items():
            durations[key].append(trial(repeat_index))
    return {key: median(samples) for key, samples in durations.items()}


def compute_95th_percentile(samples: list[float]) -> float:
    return quantiles(samples, n=20, method="inclusive")[-1]
