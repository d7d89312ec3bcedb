"""A ship's attributes: the defaults of her type, and the custom values that override them."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any, get_args

from decklog import actions
from decklog import events as ev
from decklog.actions.base.input_validation import suggest_choice
from decklog.errors.exceptions import InvalidInputError, NotFoundError
from decklog.errors.message import cite_command
from decklog.events import Part
from decklog.parsers.toml import normalize_key
from decklog.projections.state import Ship, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.overrides import get_rulebook

_DEFAULT_TYPE = "sailing-ship"
PART_DEFENCES = frozenset(("ac", "hardness", "threshold"))  # a ship type's are the structure's


_BOAT_KINDS = "boat rowboat longboat dinghy skiff launch canoe raft"
# The kinds of vessel that each built-in type stands for, if the rulebook has it and lacks them.
_KINDS_BY_TYPE = {
    "warship": "frigate galleon man-of-war man-o-war corvette",
    "ships-boat": _BOAT_KINDS,
    "rowboat": _BOAT_KINDS,
    "galley": "trireme bireme dromond",
    "keelboat": "riverboat barge cutter dhow fishing-boat trawler",
}
_MIN_TYPO_SIMILARITY = 0.85


def _get_part_names(state: State) -> dict[Part, str]:
    names = get_system(state).parameter_overrides.choice_names
    return {part: names[part] for part in get_args(Part) if part in names}


def build_ship_sheet(state: State, action: actions.ShipAdd) -> ev.ShipSheet:
    if source := action.source:
        identity = {"name": action.name, "party": False, "hidden": action.secret}
        sheet = source.sheet.model_copy(update=identity)
        return apply_ship_attributes(state, sheet, action, source.custom_names)
    blank_sheet = ev.ShipSheet(
        name=action.name,
        type=_DEFAULT_TYPE,
        speed=0,
        min_crew=0,
        ram="0",
        parts={"structure": ev.PartSheet(max=1, ac=0)},
        part_names=_get_part_names(state) or None,
        hidden=action.secret,
    )
    action_with_type = action.model_copy(update={"type": action.type or _DEFAULT_TYPE})
    return apply_ship_attributes(state, blank_sheet, action_with_type, custom_names=())


def apply_ship_attributes(
    state: State,
    sheet: ev.ShipSheet,
    action: actions.ShipAttributesAction,
    custom_names: Collection[str],
) -> ev.ShipSheet:
    """Return `sheet` with the arguments of `action` applied.

    A new type supplies each attribute that is neither an argument nor in `custom_names`.
    """
    values = action.dump_arguments()
    if action.type:
        values["type"] = type_name = _parse_type_name(state, action.type)
        ship_type = get_rulebook(state).ship[get_base_type_name(state, type_name)]
        values = ship_type.model_dump(exclude=set(custom_names)) | values
    update = {name: value for name, value in values.items() if name in ev.ShipSheet.model_fields}
    update["crew_given"] = sheet.crew_given or action.crew is not None
    sheet = sheet.model_copy(update=update)
    defences = {name: values.get(name) for name in PART_DEFENCES}
    sheet = apply_part_attributes(state, sheet, "structure", **defences)
    for part in get_args(Part):
        sheet = apply_part_attributes(state, sheet, part, max=values.get(part))
    return sheet


def get_base_type_name(state: State, type_name: str) -> str:
    """Return the rulebook's type that supplies the attributes of a ship of `type_name`."""
    ship_types = get_rulebook(state).ship
    names = (type_name, *reversed(type_name.split("-")))  # `pirate-galley` is a galley
    for name in names:
        if name in ship_types:
            return name
        for base_name, kinds in _KINDS_BY_TYPE.items():
            if name in kinds.split() and base_name in ship_types:
                return base_name
    return _DEFAULT_TYPE


def _parse_type_name(state: State, raw_name: str) -> str:
    """Return `raw_name` as a key. Any is accepted, unless it misspells a type of the rulebook."""
    ship_types, type_name = get_rulebook(state).ship, normalize_key(raw_name)
    is_typo = get_close_matches(type_name, ship_types, 1, _MIN_TYPO_SIMILARITY)
    if type_name not in ship_types and (is_typo or not type_name):
        raise NotFoundError(
            f"The rulebook has no ship type '{raw_name[:60]}'.",
            t"{suggest_choice(type_name, ship_types)} "
            t"{cite_command('rulebook load')} adds a type of your own.",
        )
    return type_name


def apply_part_attributes(
    state: State, sheet: ev.ShipSheet, part: Part, **attributes: int | None
) -> ev.ShipSheet:
    """Return `sheet` with the non-None `attributes` set on `part`. A `max` of 0 removes it."""
    update = {name: value for name, value in attributes.items() if value is not None}
    if not update:
        return sheet
    if part == "structure" and update.get("max") == 0:
        problem = f"A ship needs a {sheet.get_part_name(part)}."
        raise InvalidInputError(problem, "Give it at least 1 hit point.")
    if part == "structure" or part in sheet.parts:
        part_sheet = sheet.parts[part]
    else:
        defaults = get_rulebook(state).part[part]
        part_sheet = ev.PartSheet(max=0, **defaults.model_dump(include=set(PART_DEFENCES)))
    parts = sheet.parts | {part: part_sheet.model_copy(update=update)}
    parts = {name: parts[name] for name in get_args(Part) if name in parts and parts[name].max}
    return sheet.model_copy(update={"parts": parts})


def get_type_attributes(sheet: ev.ShipSheet) -> dict[str, Any]:
    """Return the attributes of `sheet` that a ship type defines, keyed like `ShipType`."""
    return {
        **sheet.parts["structure"].model_dump(include=set(PART_DEFENCES), exclude_none=True),
        **{part: sheet.parts[part].max if part in sheet.parts else 0 for part in get_args(Part)},
        "speed": sheet.speed,
        "min_crew": sheet.min_crew,
        "ram": sheet.ram,
    }


def get_custom_attribute_names(state: State, ship: Ship) -> set[str]:
    """Return the names of the attributes of `ship` that came from the GM, and not her type."""
    if ship.explicit_fields is not None:
        return set(ship.explicit_fields)
    defaults = get_rulebook(state).ship[get_base_type_name(state, ship.sheet.type)].model_dump()
    attributes = get_type_attributes(ship.sheet)
    return {name for name, value in attributes.items() if value != defaults.get(name)}


def record_custom_attributes(context: DecisionContext, ship: Ship, names: Iterable[str]) -> None:
    """Record `names` as the custom attributes of `ship`, unless that can already be derived.

    Without a record, the custom attributes are those that differ from her type's. Nothing is
    recorded if `context` has no events, so that an action that changes nothing stays a no-op.
    """
    custom_names = get_type_attributes(ship.sheet).keys() & names
    if context.events and custom_names != get_custom_attribute_names(context.state, ship):
        context.emit(ev.FiguresGiven(ship=ship.id, figures=tuple(sorted(custom_names))))
