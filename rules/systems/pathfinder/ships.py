"""Pathfinder's `ShipRules`: a part breaks at half its hit points, and the pilot adds to its AC."""

from collections.abc import Iterator
from dataclasses import replace

from decklog import events as ev
from decklog.errors.message import cite_command, format_message
from decklog.projections.state import Ship, State
from decklog.rules.core.rolls import get_natural_roll
lazy from decklog.dice.defence_notation import CRITICAL_HITS
lazy from decklog.parsers.stat_blocks.pathfinder.ships import parse_ship_block as parse_ship_block
lazy from decklog.rules.combat.attack_rolls import AttackParameters

ADDS_SEAMANSHIP_TO_AC = True
FEET_PER_SPEED: int | None = None


def is_broken(part: ev.Part, hp: int, max_hp: int) -> bool:
    return hp * 2 < max_hp if part == "structure" else hp * 2 <= max_hp


def compute_speed_loss(ship: Ship, speed: int) -> int:
    return speed - speed // 2 if any(part != "tiller" for part in ship.part_states) else 0


def limit_personal_attack(attack: AttackParameters) -> AttackParameters:
    damage = replace(attack.damage, critical_extras=())
    return attack._replace(damage=damage).apply_immunities([CRITICAL_HITS])


def iterate_reminders(
    state: State, event: ev.Event, engine: ev.EngineSheet | None
) -> Iterator[str]:
    match event:
        case ev.PartDamaged(kinds=kinds) if "fire" in (kinds or ()) and event.lost:
            yield from _iterate_ignition_reminders(state.ships.get(event.ship))
        case ev.Rolled(purpose="attack") if engine and get_natural_roll(event) == 1:
            command = cite_command("engine set")
            yield format_message(
                t"A natural 1 can be a mishap or misfire of {engine.name}: {command}."
            )
        case ev.Rolled(outcome="critical") | ev.PersonAttacked(outcome="critical"):
            if not engine and (ship := state.ships.get(event.target or "")):
                yield f"{ship.name} is a ship: only a siege engine's critical deals her more."


def _iterate_ignition_reminders(ship: Ship | None) -> Iterator[str]:
    if ship is None or ship.is_sinking:
        return
    if not any("fire" in (condition.each_turn or "") for condition in ship.conditions.values()):
        yield format_message(
            t"If this fire can spread, {ship.name} saves (Fortitude, DC 10 + the fire damage) "
            t"or burns: {cite_command('condition add', 'SHIP on-fire')}."
        )
