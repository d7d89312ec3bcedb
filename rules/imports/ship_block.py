"""Adding a ship and her engines from one stat block."""

from collections import Counter
from typing import Any, cast, get_args

from decklog import actions
from decklog.actions.base.input_validation import to_slug
from decklog.dice import parse_damage
from decklog.events import Part
from decklog.projections.state import Ship, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.fleet.ship_types import get_base_type_name, get_type_attributes
from decklog.rules.fleet.ships import add_ship
from decklog.rules.game_system.registry import get_system
from decklog.rules.imports.report import AmbiguousNameError, PasteReport
from decklog.rules.imports.subactions import enter_subaction, run_subaction
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.formatting import add_article, format_count, join_words
lazy from decklog.parsers.stat_blocks.scanner import ParsedValue
lazy from decklog.parsers.stat_blocks.ship import ParsedEngineGroup, ShipBlock

_FEET_PER_SPEED_RATING = 15
_PARTS = get_args(Part)
_ATTRIBUTE_TEMPLATES = {
    "name": "her name",
    "type": "type {}",
    "ac": "AC {}",
    "seamanship": "Seamanship {:+}",
    "hardness": "hardness {}",
    "threshold": "threshold {}",
    **dict.fromkeys(_PARTS, "{part} {} hp"),
    "speed": "speed rating {}",
    "ram": "ram {}",
    "fitted_ram": "a fitted ram",
    "min_crew": "minimum crew {}",
    "crew": "{} hands aboard",
}
# For each field of `ShipPart`: the suffix of its key in a parsed block, and its description.
_PART_ATTRIBUTES = {
    "hp": ("now", "{part} at {value} hp"),
    "ac": ("ac", "{part} AC {value}"),
    "hardness": ("hardness", "{part} hardness {value}"),
    "threshold": ("threshold", "{part} threshold {value}"),
}
# Pathfinder's stat blocks give an engine's size, and its engine tables a weight class.
_ENGINE_SIZE_ALIASES = {"large": ("light",), "huge": ("standard", "heavy"), "medium": ("standard",)}


def paste_ship(context: DecisionContext, text: str, overrides: dict[str, Any]) -> PasteReport:
    """Add the ship of the stat block `text`, and report how it was interpreted.

    `overrides` are fields of `ShipAdd`, which replace the values in `text`.
    """
    rulebook = get_rulebook(context.state)
    ship_types = [key.replace("-", " ") for key in rulebook.ship]
    engine_types = [key.replace("-", " ") for key in rulebook.engine]
    block = get_system(context.state).ships.parse_ship_block(text, ship_types, engine_types)
    attributes = _normalize_attributes(block, context.state)
    parsed = {key: item for key, item in attributes.items() if key not in overrides}
    fields = {key: item.value for key, item in parsed.items()} | overrides
    if "name" not in fields:
        raise AmbiguousNameError("Her", block.name_candidates)
    # A block that lists sails or oars lists all that the ship has, though `Oars: 40` is not read.
    if any(parsed[part].value for part in parsed.keys() & {"sails", "oars"}):
        unread_labels = {text.partition(":")[0].lower() for text in block.unparsed}
        fields = {part: 0 for part in ("sails", "oars") if part not in unread_labels} | fields

    with enter_subaction(context, actions.ShipAdd.model_validate(fields)) as add_action:
        ship = add_ship(context, add_action)
    readings = [
        (item.source, _format_attribute(context.state, ship, key, item.value))
        for key, item in parsed.items()
    ]
    readings += _apply_part_values(context, ship, block, overrides)
    readings += _mount_engines(context, ship, block)
    # A value may be parsed and still unused, as when an option overrides it.
    used_sources = {source for source, _ in readings}
    parsed_sources = dict.fromkeys(item.source for item in block.attributes.values())
    unread = block.unparsed + [source for source in parsed_sources if source not in used_sources]
    return PasteReport(
        ship.name, readings, _list_assumptions(context.state, ship, fields, block), unread
    )


def _format_attribute(state: State, ship: Ship, name: str, value: object) -> str:
    if (name, value) == ("threshold", 0):
        return "no damage threshold"
    part_name = ship.sheet.get_part_name(cast("Part", name))
    text = _ATTRIBUTE_TEMPLATES[name].format(value, part=part_name)
    is_base_ac = name == "ac" and get_system(state).ships.ADDS_SEAMANSHIP_TO_AC
    return f"{text} before Seamanship" if is_base_ac else text


def _normalize_attributes(block: ShipBlock, state: State) -> dict[str, ParsedValue]:
    """Return the attributes of `block` as the fields of `ShipAdd`, in the order of the report."""
    attributes = block.attributes.copy()
    if feet := attributes.pop("feet", None):
        # A small number without a unit is already a rating: no ship is that slow in feet.
        is_rating = feet.value < _FEET_PER_SPEED_RATING and feet.source[-1].isdigit()
        rating = feet.value if is_rating else round(feet.value / _FEET_PER_SPEED_RATING)
        attributes["speed"] = feet._replace(value=rating)
    # In a published adventure the AC includes the pilot's skill, and the touch AC does not.
    if (touch := attributes.pop("touch", None)) and (total_ac := attributes.get("ac")):
        attributes["ac"] = touch
        attributes["seamanship"] = total_ac._replace(value=total_ac.value - touch.value)
    type_source = attributes.pop("type", None) or attributes.get("name")
    if type_source and (type_name := to_slug(type_source.value)) in get_rulebook(state).ship:
        attributes["type"] = type_source._replace(value=type_name)
    return {name: attributes[name] for name in _ATTRIBUTE_TEMPLATES if name in attributes}


def _apply_part_values(
    context: DecisionContext, ship: Ship, block: ShipBlock, overrides: dict[str, Any]
) -> list[tuple[str, str]]:
    """Set the current hp and the AC of each part that has no override. Return the readings."""
    readings = []
    for part in [part for part in ship.sheet.parts if part not in overrides]:
        for field_name, (suffix, template) in _PART_ATTRIBUTES.items():
            if parsed := block.attributes.get(f"{part} {suffix}"):
                fields = {"ship": ship.id, "part": part, field_name: parsed.value}
                run_subaction(context, actions.ShipPart, fields)
                text = template.format(part=ship.sheet.get_part_name(part), value=parsed.value)
                readings.append((parsed.source, text))
    return readings


def _find_engine_type(state: State, group: ParsedEngineGroup) -> str | None:
    """Return the rulebook's engine type for a kind like `large ballista`, if there is one."""
    size, _, noun = group.kind.partition(" ")
    names = [group.kind, *(f"{alias} {noun}" for alias in _ENGINE_SIZE_ALIASES.get(size, ()))]
    if group.damage or size in ("large", "standard"):  # a `swivel cannon` is not a cannon's 6d6
        names.append(noun)
    return next((slug for slug in map(to_slug, names) if slug in get_rulebook(state).engine), None)


def _build_engine_fields(state: State, group: ParsedEngineGroup) -> dict[str, Any] | None:
    """Return `EngineAdd` fields, or None if `group` has no count, or neither type nor damage."""
    type_name = _find_engine_type(state, group)
    if not (group.engine_count and (type_name or group.damage)):
        return None
    damage = group.damage
    if damage and group.critical is not None:
        damage += group.critical
    elif damage and type_name:  # append the critical range and multiplier of the type
        default_damage = str(parse_damage(get_rulebook(state).engine[type_name].damage))
        damage += default_damage[default_damage.index("/") :]
    attributes = {
        "damage": damage and damage + group.suffix,
        "crew": group.crew,
        "attack": group.attack,
        "min_range": group.min_range,
    }
    name = (type_name or group.kind).replace("-", " ")
    return {"name": name, "type": type_name or group.kind} | attributes


def _mount_engines(context: DecisionContext, ship: Ship, block: ShipBlock) -> list[tuple[str, str]]:
    """Mount the engines of `block`, merging identical groups. Return the readings."""
    readings, counts = [], Counter[tuple[tuple[str, Any], ...]]()
    for group in block.engines:
        if fields := _build_engine_fields(context.state, group):
            counts[tuple(fields.items())] += group.engine_count
            damage_suffix = f", {fields['damage']}" if fields["damage"] else ""
            description = f"{group.engine_count} × {to_slug(fields['type'])}{damage_suffix}"
            readings.append((group.source, description))
        else:
            block.unparsed.append(group.source)
    for field_items, count in counts.items():
        fields = dict(field_items)
        if count == 1 and any(engine.name == fields["name"] for engine in ship.engines.values()):
            fields["name"] += f" {len(ship.engines) + 1}"
        run_subaction(context, actions.EngineAdd, fields | {"ship": ship.id, "count": count})
    return readings


def _list_assumptions(
    state: State, ship: Ship, fields: dict[str, Any], block: ShipBlock
) -> list[str]:
    attributes = get_type_attributes(ship.sheet)
    absent_parts = set(_PARTS) - ship.sheet.parts.keys()
    defaults = [
        _format_attribute(state, ship, name, attributes[name])
        for name in _ATTRIBUTE_TEMPLATES
        if name in attributes and name not in fields and name not in absent_parts
    ]
    assumptions = []
    type_name = get_base_type_name(state, ship.sheet.type)
    if defaults:
        assumptions.append(f"{join_words(defaults)}, as for {add_article(type_name)}")
    for part in ("sails", "oars"):
        is_omitted = fields.get(part) == 0 and part not in block.attributes
        if is_omitted and get_rulebook(state).ship[type_name].model_dump()[part]:
            assumptions.append(f"no {part}, since the block lists none")
    if "crew" not in fields:
        hands = format_count(ship.able_hands, "hand")
        assumptions.append(f"{hands} aboard, enough for her and her engines")
    has_attack = any(engine.attack for engine in ship.engines.values())
    if ship.engines and not has_attack and all(group.attack is None for group in block.engines):
        assumptions.append("attack +0 for each engine")
    return assumptions
