"""Tasks and ranges of the log in worker processes."""

import os
import time
from functools import partial
from itertools import count
from multiprocessing import active_children

import pytest
from support.storage import execute_sql
from support.workers import exit_in_worker, force_workers, read_last_note

from decklog import Campaign, CorruptionError, actions
from decklog.application.stream import parallel
from decklog.application.stream.parallel import (
    allow_worker_processes,
    map_ranges,
    map_tasks,
    split_into_ranges,
)
from decklog.store import EventStore


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        (1, 0, []),
        (1, 1024, [(1, 1025)]),
        (1024, 2049, [(1024, 1025), (1025, 2049), (2049, 2050)]),
    ],
)
def test_ranges_end_at_multiples_of_range_size(first, last, expected):
    assert split_into_ranges(first, last) == [range(*bounds) for bounds in expected]


def test_no_worker_starts_outside_scope_or_for_small_log():
    assert [active_children() for _ in map_tasks(str, [1], entry_count=10**6)] == [[]]
    with allow_worker_processes():
        assert [active_children() for _ in map_tasks(str, [1], entry_count=5000)] == [[]]


@pytest.mark.slow
def test_worker_results_and_errors_arrive_in_order(database_url, monkeypatch):
    force_workers(monkeypatch)
    with Campaign.create("Notes", database_url) as campaign, allow_worker_processes():
        for text in "ab":
            campaign.play(actions.Note(text=text))
        ranges = [range(1, 3), range(3, 4), range(4, 5)]
        results = map_ranges(campaign._repository, read_last_note, ranges)
        process_ids, texts = zip(next(results), next(results), strict=True)
        assert texts == ("a", "b")
        assert os.getpid() not in process_ids
        with pytest.raises(CorruptionError, match="Entry 4 is missing"):
            next(results)


@pytest.mark.slow
def test_tasks_of_dead_worker_run_in_parent(monkeypatch):
    force_workers(monkeypatch)
    with allow_worker_processes():
        assert list(map_tasks(partial(exit_in_worker, os.getpid()), range(40), 40)) == [*range(40)]


@pytest.mark.slow
def test_interrupt_kills_busy_workers_and_tasks_are_read_lazily(monkeypatch):
    force_workers(monkeypatch)
    task_numbers = count()
    sleep_durations = (3600 * number for number in task_numbers)
    with pytest.raises(KeyboardInterrupt), allow_worker_processes():
        results = map_tasks(time.sleep, sleep_durations, 10)
        next(results)
        assert active_children()
        raise KeyboardInterrupt
    assert not active_children()
    assert next(task_numbers) <= parallel._BUFFER_SIZE + 1


def test_ranges_without_snapshots_replay_each_entry_once(large_database_path, monkeypatch):
    execute_sql(large_database_path, "DELETE FROM decklog_snapshots")
    with Campaign.open(large_database_path) as campaign:
        stream = campaign._repository.get_effective_stream(campaign.head)
        expected = stream.replay_to(600).state
        stream.replay_to(300).state.ships.clear()
        read_numbers, read_page = [], EventStore.read_page

        def record_page(event_store, first, last):
            read_numbers.append(first)
            return read_page(event_store, first, last)

        monkeypatch.setattr(EventStore, "read_page", record_page)
        assert stream.replay_to(600).state == expected
        assert min(read_numbers) == 301
