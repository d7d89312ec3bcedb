"""Baselines: `eventsourcing` on its own SQLite module, and a bare SQLite commit."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from timing import Trial, time_call

PEER_EVENT_COUNT = 50_000

type Payload = dict[str, Any]


class EventCounter(Aggregate):
    """An aggregate that stores decklog's events and only counts them."""

    def __init__(self) -> None:
        self.count = 0

    @event("Happened")
    def record_event(self, payload: Payload) -> None:
        self.count += 1


class TunedApplication(Application):
    env = {"AGGREGATE_CACHE_MAXSIZE": "10", "DEEPCOPY_FROM_AGGREGATE_CACHE": "n"}  # noqa: RUF012
    snapshotting_intervals = {EventCounter: 200}  # noqa: RUF012


class Peer:
    """`eventsourcing`, with `payloads` as its events. `allocate_path` names each new database."""

    def __init__(self, allocate_path: Callable[[], Path], payloads: list[Payload]) -> None:
        self._allocate_path = allocate_path
        self._payloads = payloads
        self._app, self._counter_id, _ = self._save_events(Application, payloads)

    def measure_save_rate(self) -> float:
        """Return the events per second of a save, without the time to create the events."""
        _, _, seconds = self._save_events(Application, self._payloads)
        return len(self._payloads) / seconds

    def measure_replay_rate(self) -> float:
        return len(self._payloads) / time_call(lambda: self._app.repository.get(self._counter_id))

    def create_action_trial(self, new_payloads: list[Payload]) -> Trial:
        """Return a trial that appends `new_payloads`, with snapshots and an aggregate cache."""
        app, counter_id, _ = self._save_events(TunedApplication, self._payloads[:500])

        def append_events() -> None:
            counter = app.repository.get(counter_id)
            for payload in new_payloads:
                counter.record_event(payload)
            app.save(counter)

        return lambda _: time_call(append_events)

    def _save_events(
        self, application_class: type[Application], payloads: list[Payload]
    ) -> tuple[Application, UUID, float]:
        path = str(self._allocate_path())
        app = application_class(
            env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": path}
        )
        counter = EventCounter()
        for payload in payloads:
            counter.record_event(payload)
        return app, counter.id, time_call(lambda: app.save(counter))


def create_commit_trial(path: Path, body: str) -> Trial:
    """Return a trial that commits one row with decklog's durability settings."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("CREATE TABLE log (number INTEGER PRIMARY KEY, body TEXT)")
    insert = "INSERT INTO log (body) VALUES (?)"
    return lambda _: time_call(lambda: connection.execute(insert, (body,)))
