"""Copies an event with only the fields of one detail level, and with names in place of ids."""

from functools import cache
from typing import Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from decklog.events import Id
from decklog.events.base import get_id_field_names
from decklog.events.frozen_model import FrozenModel
from decklog.projections.narrative.records import DetailLevel
from decklog.projections.state import State
from decklog.projections.visibility.allow_list import ALLOWED_FIELDS, COMMON_FIELDS

# The setters of a model's slots, which bypass `frozen`.
_set_values, _set_fields_set, _set_extra, _set_private = (
    vars(BaseModel)[name].__set__
    for name in (
        "__dict__",
        "__pydantic_fields_set__",
        "__pydantic_extra__",
        "__pydantic_private__",
    )
)


class _CopyPlan(NamedTuple):
    """The field names to omit from a copy of one model type, and those that need converting."""

    withheld: tuple[str, ...]  # every field that the allow-list does not grant
    ids: tuple[str, ...]
    containers: tuple[str, ...]  # dicts and nested models


def filter_fields[M: FrozenModel](
    model: M, state: State, level: DetailLevel, replacements: dict[str, object] | None = None
) -> M:
    """Return a copy of `model` that has only the fields which the allow-list grants to `level`.

    An id contains an entry number, from which the players could count the secret entries. So the
    id of a ship or person becomes its name in `state`, and any other id the empty string.
    `replacements` overrides values, but cannot add a withheld field. The copy shares nothing
    mutable with `model`.
    """
    model_type = type(model)
    withheld_fields, id_fields, container_fields = _get_copy_plan(model_type, level)
    if level is DetailLevel.GM and not (id_fields or container_fields or replacements):
        return model
    values = model.__dict__.copy()
    for name in withheld_fields:
        del values[name]
    for name in id_fields:
        if not (value := values[name]):
            continue
        if type(value) is str:
            values[name] = _find_name(state, value)
        else:
            values[name] = tuple([_find_name(state, id_) for id_ in value])
    for name in container_fields:
        if type(value := values[name]) is dict:
            values[name] = value.copy()
        elif value is not None:
            values[name] = filter_fields(value, state, level)
    if replacements:
        for name, value in replacements.items():
            if name in values:
                values[name] = value
    # `model_construct` would fill in the defaults of absent fields, and is several times slower.
    copy = object.__new__(model_type)
    _set_values(copy, values)
    _set_fields_set(copy, set())
    _set_extra(copy, None)
    _set_private(copy, None)
    return copy


def _find_name(state: State, id_: Id) -> str:
    if entity := state.people.get(id_) or state.ships.get(id_):
        return entity.sheet.name
    return state.latest_encounter.retired_names.get(id_, "") if state.latest_encounter else ""


@cache
def _get_copy_plan(model_type: type[FrozenModel], level: DetailLevel) -> _CopyPlan:
    fields = model_type.model_fields
    names = tuple(fields)
    if level is not DetailLevel.GM:
        public, party = ALLOWED_FIELDS[model_type]
        granted = {*COMMON_FIELDS, *(public or ()), *(party if level is DetailLevel.PARTY else ())}
        names = tuple(name for name in names if name in granted)
    return _CopyPlan(
        withheld=tuple(name for name in fields if name not in names),
        ids=tuple(name for name in names if name in get_id_field_names(model_type)),
        containers=tuple(name for name in names if _is_container(fields[name].annotation)),
    )


def _is_container(annotation: Any) -> bool:
    """Return whether `annotation` is a dict or a model, optional or not."""
    if get_origin(annotation) is Union:
        return any(map(_is_container, get_args(annotation)))
    is_model = isinstance(annotation, type) and issubclass(annotation, FrozenModel)
    return is_model or get_origin(annotation) is dict
