"""Shares independent tasks, such as ranges of the log, between this process and worker processes.

Only the command line enables workers: to spawn one imports the caller's main module again. This
process works too, and a worker gets no task until it has started, so nothing waits for a start-up.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
lazy from concurrent.futures import Future

from decklog.application.stream.repository import CampaignRepository
from decklog.application.stream.summaries import SUMMARY_BLOCK_SIZE
from decklog.errors.exceptions import Refusal, StorageError
from decklog.store import Database
from decklog.store.event_store import StreamPosition
lazy from decklog.application.stream.worker import Worker

RANGE_SIZE = 4 * SUMMARY_BLOCK_SIZE  # entries
_ENTRIES_PER_WORKER = 16_000  # this process finishes fewer before a worker has started
_WORKER_LIMIT = 3  # each needs about as much memory as this process
_QUEUE_SIZE = 3  # unfinished tasks for each worker
_BUFFER_SIZE = 16  # results that may wait for an earlier one

_worker_scope = ContextVar[ExitStack | None]("worker_scope", default=None)


@contextmanager
def allow_worker_processes() -> Iterator[None]:
    """Let the block use worker processes, and kill any that remain at its end."""
    with ExitStack() as stack, _worker_scope.set(stack):
        yield


def split_into_ranges(first: int, last: int) -> list[range]:
    """Split the entry numbers `first` to `last` after each multiple of `RANGE_SIZE`."""
    starts = range(first - (first - 1) % RANGE_SIZE, last + 1, RANGE_SIZE)
    return [range(max(start, first), min(start + RANGE_SIZE, last + 1)) for start in starts]


def map_ranges[Result](
    repository: CampaignRepository,
    function: Callable[[CampaignRepository, range], Result],
    ranges: Sequence[range],
) -> Generator[Result]:
    """Yield `function(repository, numbers)` for each of `ranges`, as `map_tasks` does.

    A worker has its own repository, so `function` sees only what is committed.
    """
    task_function = partial(_call_with_repository, function, _RepositoryHandle(repository))
    return map_tasks(task_function, ranges, sum(map(len, ranges)))


def map_tasks[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], entry_count: int
) -> Generator[Result]:
    """Yield `function(task)` for each of `tasks` in order, or raise the first task's error.

    `entry_count` is the size of all `tasks`, which sets the number of workers. `function`, its
    tasks and its results must be picklable. A task may run early or twice, so it must not write.
    """
    scope = _worker_scope.get()
    idle_cpu_count = (os.process_cpu_count() or 1) - 1
    worker_count = min(entry_count // _ENTRIES_PER_WORKER, idle_cpu_count, _WORKER_LIMIT)
    if not (scope and worker_count):
        return (function(task) for task in tasks)
    return scope.enter_context(closing(_share_tasks(function, tasks, worker_count)))


def _share_tasks[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], worker_count: int
) -> Generator[Result]:
    pending: deque[tuple[Task, Future[Result]]] = deque()

    def pop_result() -> Result:
        task, future = pending.popleft()
        # Repeat a failed task here. That raises its own error in order, and survives a lost worker.
        return function(task) if future.exception() else future.result()

    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(function))) for _ in range(worker_count)]
        for task in tasks:
            worker = next((worker for worker in workers if worker.has_capacity(_QUEUE_SIZE)), None)
            pending.append((task, worker.submit_task(task) if worker else _run(function, task)))
            while pending and (pending[0][1].done() or len(pending) > _BUFFER_SIZE):
                yield pop_result()
        while pending:
            yield pop_result()


def _run[Task, Result](function: Callable[[Task], Result], task: Task) -> Future[Result]:
    """Run `task` in this process, and return its completed future."""
    future = Future[Result]()
    try:
        future.set_result(function(task))
    except Refusal as error:
        future.set_exception(error)
    return future


@dataclass
class _RepositoryHandle:
    """A repository that is pickled as its location, and opened again when it is unpickled."""

    repository: CampaignRepository

    def __reduce__(self) -> tuple[object, ...]:
        event_store, name = self.repository.event_store, self.repository.name
        location, head = event_store.database.location, event_store.get_head()
        return _open_repository, (location, event_store.campaign_id, name, head)


def _open_repository(
    location: str, campaign_id: int, name: str, head: StreamPosition
) -> _RepositoryHandle:
    repository = CampaignRepository(Database(location), campaign_id, name)
    if not repository.event_store.contains_position(head):
        raise StorageError(f"The log of {name} was replaced after entry {head.number} was read.")
    return _RepositoryHandle(repository)


def _call_with_repository[Result](
    function: Callable[[CampaignRepository, range], Result],
    handle: _RepositoryHandle,
    numbers: range,
) -> Result:
    return function(handle.repository, numbers)
