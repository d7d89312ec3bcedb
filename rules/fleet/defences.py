"""Conversion of the defence and type options of `person add` and `person set` to sheet fields."""

from typing import Any

from decklog import actions
from decklog.dice.defence_notation import (
    parse_creature_types,
)
from decklog.projections.state import State
from decklog.rules.combat.traits import find_creature_type, list_trait_immunities
from decklog.rules.game_system.registry import get_system

_DEFENCE_OPTIONS = ("dr", "resist", "immune", "vulnerable")


def parse_defence_attributes(
    state: State, action: actions.PersonAttributesAction
) -> dict[str, Any]:
    """Return the defences and types that `action` sets. A qualified one goes to `defences`."""
    texts = {name: ";".join(values) for name in _DEFENCE_OPTIONS if (values := vars(action)[name])}
    attributes: dict[str, Any] = {}
    unplayed_defences = [text for text in action.defence if text.casefold() != "none"]
    if texts:
        attributes, qualified_defences = get_system(state).defences.parse_defences(state, texts)
        unplayed_defences += qualified_defences
    if action.defence or unplayed_defences:
        attributes["defences"] = tuple(dict.fromkeys(unplayed_defences)) or None
    if action.type:
        attributes["types"] = parse_creature_types(",".join(action.type)) or None
    type_names = (
        *(attributes.get("types") or ()),
        *list_trait_immunities(attributes.get("immune")),
    )
    types = filter(None, (find_creature_type(state, name) for name in type_names))
    if action.con is None and any(creature_type.no_constitution for creature_type in types):
        attributes["con"] = 0
    return attributes
