"""Handlers for the `ship` commands and `repair`, which add, change and retire ships."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.actions import Action
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.events import Part
from decklog.events.frozen_model import FrozenModel
from decklog.projections.audience import is_hidden
from decklog.projections.state import Encounter, Person, Ship
from decklog.rules.approach.batteries import refresh_battery
from decklog.rules.combat.ship_damage import (
    emit_crew_change,
    emit_silenced_engines,
    repair_part,
    require_part,
    update_ship_state,
)
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import generate_member_names
from decklog.rules.core.name_resolution import get_used_names, require_unused_name
from decklog.rules.core.preconditions import require_ship
from decklog.rules.core.recorded_choices import has_lettered_group
from decklog.rules.core.registry import register_handler
from decklog.rules.core.visibility import reveal_if_unmet
from decklog.rules.encounter.phases import retire_person
from decklog.rules.fleet.copies import emit_source, hide_if_secret, parse_added_group
from decklog.rules.fleet.ship_types import (
    PART_DEFENCES,
    apply_part_attributes,
    apply_ship_attributes,
    build_ship_sheet,
    get_custom_attribute_names,
    record_custom_attributes,
)
from decklog.rules.seamanship.handling import list_damaged_parts
from decklog.rules.seamanship.manning import compute_full_complement, list_manned_engines
from decklog.text.formatting import join_words


def get_sheet_arguments(sheet_type: type[FrozenModel], action: Action) -> dict[str, Any]:
    """Return the non-default arguments of `action` that are also fields of `sheet_type`."""
    arguments = action.dump_arguments()
    return {name: value for name, value in arguments.items() if name in sheet_type.model_fields}


@register_handler(actions.ShipAdd, accepts_name_list=True)
def handle_ship_add(context: DecisionContext, action: actions.ShipAdd) -> None:
    names = [action.name]
    if group := parse_added_group(action):
        is_lettered = (
            action.secret or action.hidden or has_lettered_group(context.recorded, group[0])
        )
        names = generate_member_names(*group, get_used_names(context.state), hidden=is_lettered)
    for name in names:
        add_ship(context, action.model_copy(update={"name": name}))
    emit_source(context, action)


def add_ship(context: DecisionContext, action: actions.ShipAdd) -> Ship:
    """Add and return one ship. `action.name` is never parsed as a group."""
    require_unused_name(action.name, get_used_names(context.state))
    sheet, ship_id = build_ship_sheet(context.state, action), context.allocate_id("s")
    source = action.source
    default_crew = source.crew if source and source.sheet.crew_given else sheet.min_crew
    crew = default_crew if action.crew is None else action.crew
    context.emit(ev.ShipAdded(ship=ship_id, sheet=sheet, crew=crew))
    ship = context.state.ships[ship_id]
    update_ship_state(context, ship)
    if source:
        _mount_copied_engines(context, ship, source.engines)
    custom_names = source.custom_names if source else ()
    record_custom_attributes(context, ship, [*custom_names, *action.dump_arguments()])
    if action.hidden is False:
        reveal_if_unmet(context, ship_id)
    return ship


def _mount_copied_engines(
    context: DecisionContext, ship: Ship, engines: Iterable[ev.EngineSheet]
) -> None:
    with propagate_ship_changes(context, ship):
        for engine in engines:
            sheet, engine_id = hide_if_secret(context.state, engine), context.allocate_id("g")
            context.emit(ev.EngineMounted(ship=ship.id, engine=engine_id, sheet=sheet))


def change_ship(
    context: DecisionContext, ship: Ship, sheet: ev.ShipSheet, hp: dict[Part, int] | None = None
) -> None:
    """Replace the sheet of `ship`. Each part that is not in `hp` keeps its damage."""
    if sheet.name != ship.name:
        require_unused_name(sheet.name, get_used_names(context.state, excluded_id=ship.id))
    damage = {name: part.max - ship.hp[name] for name, part in ship.sheet.parts.items()}
    new_hp = {name: max(part.max - damage.get(name, 0), 0) for name, part in sheet.parts.items()}
    new_hp |= hp or {}
    if (sheet, new_hp) != (ship.sheet, ship.hp):
        context.emit(ev.ShipChanged(ship=ship.id, sheet=sheet, hp=new_hp))


@contextmanager
def propagate_ship_changes(
    context: DecisionContext, ship: Ship, crew: int | None = None
) -> Iterator[None]:
    """Update the crew, state and battery of `ship` after the block changes her sheet or engines.

    `crew` sets her able hands. Without it, an automatic crew follows her full complement.
    """
    old_complement = compute_full_complement(ship)
    unmanned_ids = ship.engines.keys() - list_manned_engines(ship)
    yield
    if crew is None and ship.has_automatic_crew:
        crew = max(ship.able_hands + compute_full_complement(ship) - old_complement, 0)
    if crew is not None and crew != ship.able_hands:
        emit_crew_change(context, ship, "counted", crew, able=crew - ship.able_hands)
    previously_manned_ids = [id_ for id_ in ship.engines if id_ not in unmanned_ids]
    emit_silenced_engines(context, ship, previously_manned_ids)
    update_ship_state(context, ship)
    refresh_battery(context, ship)


@register_handler(actions.ShipSet, require_ship)
def handle_ship_set(context: DecisionContext, action: actions.ShipSet) -> None:
    ship = context.state.ships[action.ship]
    custom_names = get_custom_attribute_names(context.state, ship)
    with propagate_ship_changes(context, ship, action.crew):
        sheet = apply_ship_attributes(context.state, ship.sheet, action, custom_names)
        change_ship(context, ship, sheet)
    record_custom_attributes(context, ship, [*custom_names, *action.dump_arguments()])
    if action.hidden is False:
        reveal_if_unmet(context, ship.id)


@register_handler(actions.ShipRename, require_ship)
def handle_ship_rename(context: DecisionContext, action: actions.ShipRename) -> None:
    ship = context.state.ships[action.ship]
    change_ship(context, ship, ship.sheet.model_copy(update={"name": action.name}))


@register_handler(actions.ShipPart, require_ship)
def handle_ship_part(context: DecisionContext, action: actions.ShipPart) -> None:
    ship, part = context.state.ships[action.ship], action.part
    custom_names = get_custom_attribute_names(context.state, ship)
    if not action.max:
        hint = format_message(t"Give her some with {cite_option('max')}.")
        require_part(ship, part, hint, parameters=("max",))
    defences = {name: getattr(action, name) for name in PART_DEFENCES}
    sheet = apply_part_attributes(context.state, ship.sheet, part, max=action.max, **defences)
    max_hp = sheet.parts[part].max if part in sheet.parts else 0
    if (action.hp or 0) > max_hp:
        raise InvalidInputError(
            f"{action.hp} hp is more than the full {max_hp}.",
            t"Raise that with {cite_option('max')}.",
            parameters=("max",),
        )
    hp = {part: action.hp} if action.hp is not None and max_hp else None
    with propagate_ship_changes(context, ship):
        change_ship(context, ship, sheet, hp)
    if action.max is not None:
        custom_names.add(part)
    if part == "structure":
        custom_names |= action.dump_arguments().keys() & PART_DEFENCES
    record_custom_attributes(context, ship, custom_names)


@register_handler(actions.Repair, require_ship)
def handle_repair(context: DecisionContext, action: actions.Repair) -> None:
    ship = context.state.ships[action.ship]
    damaged_parts = list_damaged_parts(ship)
    if not damaged_parts:
        raise RuleViolationError(
            f"{ship.name} is undamaged.",
            t"Casualties come back with {cite_command('crew recover')}.",
        )
    is_full_repair = action.part is None and action.amount is None
    for part in damaged_parts if is_full_repair else [action.part or "structure"]:
        if part in ship.sheet.parts and part not in damaged_parts:
            get_name = ship.sheet.get_part_name
            raise RuleViolationError(
                f"{ship.name} has no damage to her {get_name(part)}.",
                t"Give {cite_option('part')} {join_words(map(get_name, damaged_parts), 'or')}.",
                parameters=("part",),
            )
        repair_part(context, ship, part, action.amount)


def disembark_person(context: DecisionContext, person: Person, *, party: bool) -> None:
    """Move `person` to no ship. They stay hidden if their ship is."""
    update = {"ship": None, "party": party, "hidden": is_hidden(context.state, person.id)}
    sheet = person.sheet.model_copy(update=update)
    context.emit(ev.PersonChanged(person=person.id, sheet=sheet, hp=person.hp))


def _is_needed_by_encounter(encounter: Encounter, ship_id: ev.Id) -> bool:
    has_final_exit = encounter.exits.get(ship_id) not in (None, "surrendered")
    return ship_id in encounter.sides and (
        ship_id in (*encounter.flagship_ids, encounter.winner_id) or not has_final_exit
    )


@register_handler(actions.ShipRetire, require_ship)
def handle_ship_retire(context: DecisionContext, action: actions.ShipRetire) -> None:
    state, ship_id = context.state, action.ship
    encounters = state.unfinished_encounters
    if any(_is_needed_by_encounter(encounter, ship_id) for encounter in encounters):
        hint = format_message(
            t"First use {cite_command('end')}, "
            t"or if it is paused {cite_command('resume')} and then {cite_command('end')}."
        )
        raise RuleViolationError(f"{state.get_name(ship_id)} is in an unfinished encounter.", hint)
    for person in state.get_people_aboard(ship_id):
        if person.sheet.player:
            disembark_person(context, person, party=True)
        else:
            retire_person(context, person.id, "retired")
    for complication_id, complication in list(state.complications.items()):
        if complication.sheet.ship == ship_id:
            context.emit(ev.ComplicationEnded(complication=complication_id))
    ship = state.ships[ship_id]
    hand_count, prisoner_count = ship.able_hands + ship.disabled_hands, ship.prisoner_count
    if (hand_count or prisoner_count) and not ship.is_sunk:
        context.emit(ev.CrewDeparted(ship=ship_id, hands=hand_count, prisoners=prisoner_count))
    context.emit(ev.ShipRetired(ship=ship_id))
