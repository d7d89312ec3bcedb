"""The odds of attacks: every shot of the approach, and the current actor's attacks in a melee."""

from collections.abc import Container, Iterable
from functools import partial
from typing import NotRequired, TypedDict

from decklog.actions import OfficerFire, PersonalAttack
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command
from decklog.events import Id, Part, Weapon
from decklog.projections.sides import are_foes, get_people_present
from decklog.projections.state import Person, Ship, State
from decklog.rules.approach.batteries import count_available_hands, get_available_engine_shots
from decklog.rules.approach.firing import build_engine_damage_source, build_shot_parameters
from decklog.rules.approach.officer_fire import get_available_shooters
from decklog.rules.approach.targets import find_default_targets
from decklog.rules.combat.object_defences import build_part_defences
from decklog.rules.combat.personal_attacks import build_attack_parameters
from decklog.rules.core.preconditions import require_melee, require_standing_actor
from decklog.rules.odds.d20_results import D20_FACES
from decklog.rules.odds.hit_probability import (
    HitOdds,
    compute_odds_against_part,
    compute_odds_against_person,
)
from decklog.rules.simulator import Simulator


class ShotOdds(TypedDict):
    ship: str
    engine: str
    target: str
    shots: int  # available at this range; the odds are for one shot
    aim: Part
    parts: dict[Part, HitOdds]  # empty if the target is a creature
    part_names: NotRequired[dict[Part, str]]  # as in the target's status
    creature: NotRequired[HitOdds]


class CrewOdds(TypedDict):
    ship: str
    hands: int
    twenties: float  # the expected number of natural 20s


class AttackOdds(HitOdds):
    attacker: str
    weapon: str
    target: str


def compute_shot_odds(state: State, shooter_ids: Container[Id] | None) -> list[ShotOdds]:
    """Return the odds of each engine that can fire, against its ship's default target.

    Unless `shooter_ids` is None, only the ships that it contains are included.
    """
    ship_ids = [
        id_ for id_ in state.encounter.ship_ids if shooter_ids is None or id_ in shooter_ids
    ]
    return [
        _compute_engine_odds(
            state, state.ships[ship_id], engine_id, shot_count, state.get_entity(target_id)
        )
        for ship_id, target_id in find_default_targets(state, ship_ids).items()
        if target_id
        for engine_id, shot_count in get_available_engine_shots(state, ship_id).items()
    ]


def _compute_engine_odds(
    state: State, ship: Ship, engine_id: Id, shot_count: int, target: Ship | Person
) -> ShotOdds:
    engine = ship.engines[engine_id]
    build_parameters = partial(build_shot_parameters, state, ship, engine, target)
    odds: ShotOdds = {
        "ship": ship.name,
        "engine": engine.name,
        "target": target.name,
        "shots": shot_count,
        "aim": ship.aim,
        "parts": {},
    }
    if isinstance(target, Person):
        odds["creature"] = compute_odds_against_person(state, build_parameters(None), target)
    else:
        if target.sheet.part_names:
            odds["part_names"] = dict(target.sheet.part_names)
        for part in target.sheet.parts:
            defences = build_part_defences(state, target, part, build_engine_damage_source(engine))
            odds["parts"][part] = compute_odds_against_part(state, build_parameters(part), defences)
    return odds


def compute_crew_odds(state: State) -> list[CrewOdds]:
    """Return the odds of each crew that has hands free to shoot."""
    return [
        {"ship": state.get_name(ship_id), "hands": hands, "twenties": hands / len(D20_FACES)}
        for ship_id in state.encounter.ship_ids
        if (hands := count_available_hands(state, ship_id))
    ]


def compute_attack_odds(state: State) -> list[AttackOdds]:
    """Return the odds of each of the actor's stored weapons against each standing foe."""
    require_melee(state)
    require_standing_actor(state)
    turn_order = state.encounter.turn_order
    actor = state.people[turn_order.actor_id or ""]
    weapons = [weapon for weapon in actor.sheet.weapons if not weapon.is_called]
    if not weapons:
        raise RuleViolationError(
            f"{actor.name} has no stored weapon.", t"Give one with {cite_command('weapon add')}."
        )
    fighters = (state.people[slot.person_id] for slot in turn_order.slots if not slot.is_vacant)
    foes = _filter_standing_foes(state, actor, fighters)
    return [_compute_weapon_odds(state, actor, weapon, foe) for weapon in weapons for foe in foes]


def compute_officer_odds(state: State, shooter_ids: Container[Id] | None) -> list[AttackOdds]:
    """Return the odds of each free officer's weapons that are in range, against each foe.

    Unless `shooter_ids` is None, only the officers that it contains are included.
    """
    odds = []
    simulator, people = Simulator(state), list(get_people_present(state))
    for officer in get_available_shooters(state):
        if shooter_ids is not None and officer.id not in shooter_ids:
            continue
        if not (foes := _filter_standing_foes(state, officer, people)):
            continue
        for weapon in officer.sheet.weapons:
            fields = {"officer": officer.id, "target": foes[0].id, "weapon": weapon.name}
            if simulator.accepts(OfficerFire, fields):
                odds += [_compute_weapon_odds(state, officer, weapon, foe) for foe in foes]
    return odds


def _filter_standing_foes(state: State, attacker: Person, people: Iterable[Person]) -> list[Person]:
    return [
        person
        for person in people
        if person.is_standing and are_foes(state, attacker.id, person.id)
    ]


def _compute_weapon_odds(state: State, attacker: Person, weapon: Weapon, foe: Person) -> AttackOdds:
    attack, _ = build_attack_parameters(state, attacker, foe, weapon, PersonalAttack())
    return {
        "attacker": attacker.name,
        "weapon": weapon.name,
        "target": foe.name,
        **compute_odds_against_person(state, attack, foe),
    }
