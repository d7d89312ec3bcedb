"""Reminders of the rules for ships and siege engines that the GM must apply."""

from collections.abc import Iterator, Sequence

from decklog import events as ev
from decklog.dice import Dice, parse_damage
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.state import State
from decklog.rules.core.rolls import get_natural_roll
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.text.formatting import compress_ranges, join_words
lazy from decklog.rules.fleet.ship_types import get_base_type_name


def iterate_ship_reminders(events: Sequence[ev.Event], state: State) -> Iterator[str]:
    """Yield the reminders for one entry's `events`. `state` is the state after them."""
    engine: ev.EngineSheet | None = None
    ship_rules = get_system(state).ships
    for event in events:
        yield from ship_rules.iterate_reminders(state, event, engine)
        match event:
            case ev.ShipAdded(sheet=ev.ShipSheet(type=type_name)):
                if (base_name := get_base_type_name(state, type_name)) != type_name:
                    yield f"The rulebook has no {type_name}: defaults are a {base_name}'s."
            case ev.EngineFired():
                engine = state.ships[event.ship].engines[event.engine]
            case ev.ConditionAdded(ship=str(ship_id), sheet=sheet) if sheet.speed_loss:
                if find_condition_type(state, sheet.name)[0] == "capsized":
                    yield from _iterate_capsize_reminders(state, ship_id)
            case ev.ConditionAdded(ship=str(), sheet=sheet) if not (
                sheet.changes or sheet.each_turn
            ):
                if find_condition_type(state, sheet.name)[0]:
                    yield format_message(
                        t"On a ship, '{sheet.name}' is only a label. "
                        t"{cite_option('attack')} or {cite_option('ac')} gives it an effect."
                    )
            case ev.Rolled(purpose="attack") if engine:
                yield from _iterate_shot_reminders(engine, event)


def _iterate_capsize_reminders(state: State, ship_id: ev.Id) -> Iterator[str]:
    living = (person for person in state.get_people_aboard(ship_id) if person.state != "dead")
    if names := join_words(compress_ranges(person.name for person in living)):
        command = cite_command("complication overboard", "NAMES")
        yield format_message(t"Aboard her: {names}. {command} puts them in the water.")


def _iterate_shot_reminders(engine: ev.EngineSheet, roll: ev.Rolled) -> Iterator[str]:
    if get_natural_roll(roll) != 1 and roll.outcome != "miss":
        extras = parse_damage(engine.damage or "0").extras
        if effects := join_words(extra.label for extra in extras if extra.dice == Dice()):
            yield f"A hit with {engine.name} also brings {effects}."
