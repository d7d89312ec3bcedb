"""Makes small campaigns use worker processes."""

import os

from decklog.application.stream import parallel
from decklog.application.stream.worker import Worker


def force_workers(monkeypatch, worker_count=1):
    """Use ranges of 256 entries, and give every task to a worker where workers are allowed."""
    monkeypatch.setattr(os, "process_cpu_count", lambda: worker_count + 1)
    monkeypatch.setattr(parallel, "RANGE_SIZE", 256)
    monkeypatch.setattr(parallel, "_ENTRIES_PER_WORKER", 1)
    monkeypatch.setattr(Worker, "has_capacity", lambda *_: True)


def read_last_note(repository, numbers):
    """Return the process id, and the text of the range's last note."""
    return os.getpid(), repository.get_entry(numbers[-1]).events[0].text


def exit_in_worker(parent_id, task):
    if os.getpid() != parent_id:
        os._exit(1)
    return task
