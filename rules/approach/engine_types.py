"""Completes the type of a siege engine, and mounts one that is fired before it was added."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import is_hand_weapon
from decklog.actions.base.input_validation import to_slug
from decklog.parsers.toml import normalize_key
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_resolution import (
    get_names_of_kind,
    get_names_of_kinds,
    resolve_name,
)
from decklog.rules.core.order import is_order_free
from decklog.rules.core.registry import HANDLERS
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.inflection import singularize
from decklog.text.matching import find_close_match, find_matches


def complete_type_name(state: State, type_name: str) -> str:
    """Return the standard type of a bare kind like `ballista`, or else the rulebook's first."""
    engine_types = get_rulebook(state).engine
    mounted_types = (
        engine.type for ship in state.ships.values() for engine in ship.engines.values()
    )
    if normalize_key(type_name) in engine_types or type_name in mounted_types:
        return type_name
    names = [name for name in engine_types if name.endswith(f"-{type_name}")]
    return min(names, key=lambda name: not name.startswith("standard-"), default=type_name)


def mount_missing_engine(context: DecisionContext, action: actions.Fire) -> None:
    """In free order, mount the engine that `action` fires, if its ship has none like it.

    That is a type of the rulebook or, if she has no engines, any word that is neither a name nor
    a hand weapon.
    """
    state = context.state
    if not is_order_free(state):
        return
    ship = state.ships[resolve_name(state, action.ship, ("ship",), None)]
    recorded_events = context.recorded.events if context.recorded else ()
    recorded_names = {
        event.engine: event.sheet.name
        for event in recorded_events
        if type(event) is ev.EngineMounted
    }
    name = singularize(recorded_names.get(action.engine, action.engine))
    if action.engine in recorded_names:
        context.update_action(engine=name)
    if not name.replace(" ", "").isalpha():
        return
    if find_matches(name, get_names_of_kind(state, "engine", ship.id)):
        return
    type_name = complete_type_name(state, to_slug(name))
    engine_types = get_rulebook(state).engine
    if normalize_key(type_name) in engine_types:
        is_missing = all(to_slug(name) not in engine.type for engine in ship.engines.values())
    else:
        entity_names = get_names_of_kinds(state, ("ship", "person"), None)
        is_typo = find_close_match(type_name, engine_types)
        is_crew_fire = is_hand_weapon(name) and not recorded_names
        is_missing = not (
            ship.engines or is_typo or is_crew_fire or find_matches(name, entity_names)
        )
    if is_missing:  # through the registry, because `fleet` imports this package
        HANDLERS[actions.EngineAdd].handle(context, actions.EngineAdd(ship=ship.id, name=name))
        context.update_action(engine=name)
