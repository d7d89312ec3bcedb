"""Snapshots of the state, which bound the number of entries that a read must replay."""

from typing import NamedTuple

from pydantic import ValidationError

from decklog.events.serialization.entry import Entry
from decklog.projections.copying import get_state_adapter
from decklog.projections.state import State
from decklog.store.cache_store import Snapshot

SNAPSHOT_INTERVAL = 64  # entries


class ReplayResult(NamedTuple):
    state: State
    snapshot_number: int  # the snapshot that the replay started from, or 0


def is_snapshot_due(entry: Entry, snapshot_number: int) -> bool:
    """Return whether to take a snapshot after `entry`, which is an action or an amendment.

    `snapshot_number` is the snapshot that the state before `entry` was replayed from.
    """
    return bool(entry.revisions) or entry.number - snapshot_number >= SNAPSHOT_INTERVAL


def encode_snapshot(number: int, state: State) -> Snapshot:
    return Snapshot(number, get_state_adapter().dump_json(state).decode())


def decode_snapshot(snapshot: Snapshot) -> State | None:
    """Return the state in `snapshot`, or None if it is corrupt and an earlier one must be used."""
    try:
        return get_state_adapter().validate_json(snapshot.body)
    except ValidationError:
        return None
