"""A worker process, which calls one function on each task that it is sent.

`ProcessPoolExecutor` does not suit: it can hang if a worker is killed while it sends a result, and
its workers outlive a killed parent. With a private pipe, either side's exit is an EOF to the other.
"""

import gc
import pickle
import signal
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection

from decklog.errors.exceptions import Refusal


class Worker[Task, Result]:
    """Starts a process that calls `function`, which must be picklable. Needs the main thread."""

    def __init__(self, function: Callable[[Task], Result]) -> None:
        pickled_function = pickle.dumps(function)
        context = get_context("spawn")  # a fork would share the parent's database connection
        self._connection, child_connection = context.Pipe()
        self._process = context.Process(
            target=_serve_tasks, args=(child_connection, gc.get_threshold()), daemon=True
        )
        # Only the parent handles Ctrl+C. On Unix, the child inherits SIG_IGN while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        child_connection.close()
        # Threads, so that neither process blocks on a full pipe while the other computes.
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._futures = [self._send_request(pickled_function)]
        self._start_up = self._futures[0]

    def has_capacity(self, queue_size: int) -> bool:
        """Return whether the process has started, and has under `queue_size` unfinished tasks."""
        self._futures = [future for future in self._futures if not future.done()]
        is_running = self._start_up.done() and self._process.is_alive()
        return is_running and len(self._futures) < queue_size

    def submit_task(self, task: Task) -> Future[Result]:
        """Queue `task`. The future has an exception if the process exits without a result."""
        self._futures.append(self._send_request(pickle.dumps(task)))
        return self._futures[-1]

    def close(self) -> None:
        """Kill the process, without waiting for its tasks."""
        self._process.kill()
        self._process.join()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown(cancel_futures=True)
        self._connection.close()

    def _send_request(self, message: bytes) -> Future[Result]:
        self._sender.submit(self._connection.send_bytes, message)
        return self._receiver.submit(self._connection.recv)


def _serve_tasks(connection: Connection, gc_threshold: tuple[int, int, int]) -> None:
    """Serve until the parent exits, or until a task is refused: the parent then repeats it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*gc_threshold)
    with suppress(EOFError, OSError, Refusal):
        function = connection.recv()
        gc.freeze()
        connection.send(None)
        while True:
            connection.send(function(connection.recv()))
