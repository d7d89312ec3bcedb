"""Copying and serialization of the state."""

from functools import cache
from itertools import chain
from typing import Any

from pydantic import TypeAdapter

from decklog.projections.state import MutableRecord, State


def _list_class_hierarchy(base: type) -> list[type]:
    return [base, *chain.from_iterable(map(_list_class_hierarchy, base.__subclasses__()))]


# Exact types, because `isinstance` is several times slower, and a copy tests every value.
_MUTABLE_TYPES = frozenset([dict, list, *_list_class_hierarchy(MutableRecord)])


def copy_state[Record: MutableRecord](record: Record, reusable: Record | None = None) -> Record:
    """Return a copy of `record` that is safe to evolve.

    Unlike `deepcopy`, it shares the frozen sheets, and is much faster. `reusable` is an earlier
    copy that the caller no longer uses. Its parts that still equal those of `record` are reused:
    an action changes little of a large state, and comparing is much faster than copying.
    """
    if reusable and vars(reusable) == vars(record):
        return reusable
    duplicate = object.__new__(type(record))
    duplicate.__dict__ = _copy_value(vars(record), vars(reusable) if reusable else None)
    return duplicate


def _copy_value(value: Any, reusable: Any = None) -> Any:
    if type(value) is dict:
        duplicate = value.copy()
        for key, item in value.items():
            if type(item) not in _MUTABLE_TYPES:
                continue
            if item:
                duplicate[key] = _copy_value(item, reusable.get(key) if reusable else None)
            else:  # most containers are empty
                duplicate[key] = item.copy()
        return duplicate
    if type(value) is not list:
        return copy_state(value, reusable)
    if reusable == value:
        return reusable
    return [_copy_value(item) if type(item) in _MUTABLE_TYPES else item for item in value]


@cache
def get_state_adapter() -> TypeAdapter[State]:
    """Return the adapter that converts a `State` to and from the JSON of a snapshot."""
    return TypeAdapter(State)


def deep_copy_state(state: State) -> State:
    """Return a copy that shares nothing with `state`, not even the dicts inside frozen sheets."""
    adapter = get_state_adapter()
    return adapter.validate_json(adapter.dump_json(state))
