"""Handlers for the `engine` commands, which mount, change and remove siege engines."""

from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.actions.base.input_validation import to_slug
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import NotFoundError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.parsers.toml import normalize_key
from decklog.projections.state import State
from decklog.rules.approach.engine_types import complete_type_name
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import (
    generate_member_names,
    get_name_stem,
    parse_group,
)
from decklog.rules.core.name_resolution import (
    require_unused_name,
)
from decklog.rules.core.preconditions import require_ship
from decklog.rules.core.recorded_choices import has_lettered_group
from decklog.rules.core.registry import register_handler
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.fleet.ships import get_sheet_arguments, propagate_ship_changes
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.models import EngineType
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.inflection import singularize
from decklog.text.matching import find_close_match


def _get_engine_attributes(
    state: State, action: actions.EngineAttributesAction, **defaults: Any
) -> dict[str, Any]:
    attributes = defaults | get_sheet_arguments(ev.EngineSheet, action)
    if "damage" in attributes:
        attributes["damage"] = get_system(state).format_damage(attributes["damage"])
    if action.dc == 0:  # not an area weapon
        attributes["dc"] = None
    return attributes


def _get_type_defaults(state: State, type_name: str, has_damage: bool) -> dict[str, Any]:
    """Return the attributes of `type_name`, from the rulebook or else from a mounted engine.

    An unknown type has no damage: its totals are called. Unless the action `has_damage`, one that
    misspells a known type is refused.
    """
    engine_types = get_rulebook(state).engine
    if engine_type := engine_types.get(normalize_key(type_name)):
        return engine_type.model_dump(exclude={"deals"}) | {"dc": engine_type.dc or None}
    for ship in state.ships.values():
        for engine in ship.engines.values():
            if engine.type == type_name:
                return engine.model_dump(include=EngineType.model_fields.keys() - {"attack"})
    close_match = find_close_match(type_name.lstrip("0123456789-"), engine_types)
    if close_match and not has_damage:
        damage = get_system(state).format_damage(engine_types[close_match].damage)
        raise NotFoundError(
            f"'{type_name}' is not a known engine.",
            t"Give {cite_option('type')} {close_match} ({damage}); "
            t"or describe your own with {cite_option('damage')} 6d6/x4.",
            parameters=("type", "damage"),
        )
    return {"crew": 1, "damage": ""}


@register_handler(actions.EngineAdd, require_ship, accepts_name_list=True)
def handle_engine_add(context: DecisionContext, action: actions.EngineAdd) -> None:
    state, ship = context.state, context.state.ships[action.ship]
    engine_types = get_rulebook(state).engine
    # `12 pounder` is one engine. `12 ballistae` is twelve, and so is `12 cannon`, a known type.
    noun = None if action.type or action.damage else normalize_key(action.name.partition(" ")[2])
    is_plural = singularize(action.name) != action.name or noun in engine_types
    group = parse_group(action.name, action.count or (None if is_plural else 1))
    type_name = to_slug(action.type or (group[0] if group else action.name))
    if action.damage is None:
        type_name = complete_type_name(state, type_name)
    defaults = _get_type_defaults(state, type_name, has_damage=action.damage is not None)
    attributes = _get_engine_attributes(state, action, **defaults)

    used_names = [engine.name for engine in ship.engines.values()]
    if not group:
        require_unused_name(action.name, used_names)
    stem = normalize_key(get_name_stem(action.name))
    if all(stem not in known_type for known_type in engine_types):
        inherit_secrecy(context, action.name)  # a type like `ballista` is never a secret name
    names = [action.name]
    if group:
        is_lettered = context.is_secret or has_lettered_group(context.recorded, group[0], ship.id)
        names = generate_member_names(*group, used_names, hidden=is_lettered)

    attributes |= {"type": type_name, "hidden": context.is_secret}
    with propagate_ship_changes(context, ship):
        for name in names:
            sheet = ev.EngineSheet.model_validate(attributes | {"name": name})
            engine_id = context.allocate_id("g")
            context.emit(ev.EngineMounted(ship=ship.id, engine=engine_id, sheet=sheet))


def _require_engine(state: State) -> None:
    if not any(ship.engines for ship in state.ships.values()):
        raise RuleViolationError(
            "No ship has an engine.", t"Mount one with {cite_command('engine add', 'SHIP NAME')}."
        )


@register_handler(actions.EngineSet, _require_engine)
def handle_engine_set(context: DecisionContext, action: actions.EngineSet) -> None:
    ship = context.state.ships[action.ship]
    attributes = _get_engine_attributes(context.state, action)
    with propagate_ship_changes(context, ship):
        for engine_id in split_ids(action.engine):
            old_sheet = ship.engines[engine_id]
            new_sheet = old_sheet.model_copy(update=attributes)
            if new_sheet.name != old_sheet.name:
                used_names = (sheet.name for id_, sheet in ship.engines.items() if id_ != engine_id)
                require_unused_name(new_sheet.name, used_names)
            if new_sheet != old_sheet:
                context.emit(ev.EngineMounted(ship=ship.id, engine=engine_id, sheet=new_sheet))


@register_handler(actions.EngineRemove, _require_engine)
def handle_engine_remove(context: DecisionContext, action: actions.EngineRemove) -> None:
    with propagate_ship_changes(context, context.state.ships[action.ship]):
        for engine_id in split_ids(action.engine):
            context.emit(ev.EngineRemoved(ship=action.ship, engine=engine_id))
