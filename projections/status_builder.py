"""Builds the status of a campaign for the GM or the players.

Every key is set explicitly, so that a new field of the state cannot reach the players by accident.
"""

from dataclasses import replace
from typing import cast, get_args

from decklog import events as ev
from decklog.projections import status
from decklog.projections.audience import Audience, is_party
from decklog.projections.complications import format_complication
from decklog.projections.descriptions import (
    format_condition_effects,
    format_form_hp,
    format_modifier_effect,
    format_remaining_time,
    format_victor,
    get_attributes,
    list_weapon_details,
    rename_condition_part,
)
from decklog.projections.sides import format_encounter_title, get_visible_sides
from decklog.projections.state import Chase, Encounter, Person, Ship, TurnOrder
from decklog.text.formatting import choose_fraction_label, round_float

# What the players see in place of numbers, as arguments of `choose_fraction_label`.
_CREW_LABELS = ("unhurt", "some casualties", "heavy casualties")
_PART_LABELS = ("sound", "damaged", "damaged")
_PERSON_LABELS = ("unhurt", "wounded", "badly wounded")


def build_status(audience: Audience) -> status.Status:
    state = audience.state
    # While the latest encounter is hidden, show the most recent visible one.
    candidates = (
        state.latest_encounter,
        state.last_visible_encounter,
        *reversed(state.suspended_encounters),
    )
    encounter = next(filter(audience.can_see_encounter, filter(None, candidates)), None)
    if encounter and encounter is not state.latest_encounter:
        state = replace(state, latest_encounter=encounter)
        audience = replace(audience, state=state)
    world = audience.get_world()
    slots = encounter.turn_order.slots if encounter and state.active_encounter else ()
    hold_kinds = {slot.person_id: slot.hold_kind for slot in slots if not slot.is_vacant}
    result: status.Status = {
        "campaign": state.name,
        "session": _build_session_status(audience),
        "world": world.to_json() if world else None,
        "encounter": _build_encounter_status(audience, encounter) if encounter else None,
        "complications": [
            format_complication(sheet, state)
            for id_, sheet in state.current_complications.items()
            if (encounter or sheet.kind == "overboard" or not state.complications[id_].encounter_id)
            and audience.can_see_sheet(sheet)
            and audience.can_see(sheet.ship, sheet.person)
        ],
        "ships": {
            ship.name: _build_ship_status(audience, ship)
            for ship in state.ships.values()
            if audience.can_see(ship.id)
        },
        "people": {
            person.name: _build_person_status(audience, person, hold_kinds.get(person.id))
            for person in state.people.values()
            if audience.can_see(person.id)
        },
        "tallies": _build_tally_statuses(audience),
    }
    if state.clock and state.clock.weekday:
        result["weekday"] = state.clock.weekday
    if audience.is_gm and state.is_location_hidden:
        result["secret_location"] = True
    return result


def build_chase_status(audience: Audience) -> status.ChaseStatus | None:
    """Build only the status of the latest encounter's chase, which is cheap enough per round."""
    encounter = audience.state.latest_encounter
    if encounter and encounter.chase and audience.can_see_encounter(encounter):
        return _build_chase_details(audience, encounter.chase)
    return None


def _build_session_status(audience: Audience) -> status.SessionStatus | None:
    session = audience.state.session
    if session is None:
        return None
    is_visible = audience.can_see_sheet(session)
    return {
        "number": session.number,
        "title": session.title if is_visible else None,
        "date": session.date,
        "world_date": session.world_date if is_visible else None,
        "open": audience.state.is_session_open,
    }


def _build_tally_statuses(audience: Audience) -> list[status.TallyStatus]:
    tallies, get_name = [], audience.state.get_name
    players = Audience(
        audience.state,
        False,
        audience.retroactively_hidden_ids or audience.state.retroactively_hidden_ids,
    )
    for tally in audience.state.tallies:
        player_value = (
            None if tally.creditor and not players.can_see(tally.creditor) else tally.player_value
        )
        value = tally.value if audience.is_gm else player_value
        if value is None or not audience.can_see_tallies(tally.owner_id):
            continue
        result: status.TallyStatus = {
            "name": tally.name,
            "ship": tally.ship and get_name(tally.ship),
            "person": tally.person and get_name(tally.person),
            "value": value,
        }
        if tally.maximum:
            result["max"] = tally.maximum
        if audience.is_gm:
            result["hidden"] = player_value is None
            if player_value is not None and player_value != value:
                result["known_value"] = player_value
        tallies.append(result)
    return tallies


def _build_ship_status(audience: Audience, ship: Ship) -> status.ShipStatus:
    include_numbers = audience.can_see_numbers(ship.id)
    result: status.ShipStatus = {
        "type": ship.sheet.type,
        "party": ship.sheet.party,
        "crippled": ship.crippled_reason is not None,
        "crippled_by": "sunk" if ship.is_sunk else ship.crippled_reason,
        "crew_condition": choose_fraction_label(
            ship.able_hands, ship.able_hands + ship.disabled_hands, _CREW_LABELS
        ),
        "parts": {
            part: _build_part_status(ship, part, include_numbers) for part in ship.sheet.parts
        },
    }
    if ship.sheet.part_names:
        result["part_names"] = dict(ship.sheet.part_names)
    if conditions := _build_condition_statuses(audience, ship):
        result["conditions"] = conditions
    if include_numbers:
        able_hands = ship.able_hands if audience.is_gm else ship.count_known_hands(ship.able_hands)
        result["crew"], result["disabled"] = able_hands, ship.disabled_hands
        result["min_crew"], result["aim"] = ship.sheet.min_crew, ship.aim
        if ship.prisoner_count:
            result["prisoners"] = ship.prisoner_count
        result["engines"] = {
            engine.name: {"type": engine.type, "damage": engine.damage, "attack": engine.attack}
            for engine in ship.engines.values()
            if audience.can_see_sheet(engine)
        }
    if audience.is_gm:
        result["hidden"], result["met"] = ship.sheet.hidden, ship.is_met
    return result


def _build_part_status(ship: Ship, part: ev.Part, include_numbers: bool) -> status.PartStatus:
    part_state, sheet = ship.get_part_state(part), ship.sheet.parts[part]
    result: status.PartStatus = {"state": part_state, "condition": part_state}
    if part_state == "ok":
        result["condition"] = choose_fraction_label(ship.hp[part], sheet.max, _PART_LABELS)
    if include_numbers:
        result["hp"], result["max"] = ship.hp[part], sheet.max
        if sheet.hardness is not None:
            result["hardness"] = sheet.hardness
        if sheet.threshold is not None:
            result["threshold"] = sheet.threshold
    return result


def _build_condition_statuses(
    audience: Audience, entity: Ship | Person
) -> list[status.ConditionStatus]:
    conditions = []
    for condition in filter(audience.can_see_sheet, entity.conditions.values()):
        result: status.ConditionStatus = {"name": condition.name, "rounds": condition.rounds}
        if isinstance(entity, Person) and condition is entity.summons_timer:
            if not audience.can_see_summoning(entity.id):
                continue
            if not audience.can_see_numbers(entity.id):
                result["rounds"] = None
        if condition.by_clock:
            result["remaining"] = format_remaining_time(condition.rounds, by_clock=True)
        if audience.can_see_numbers(entity.id) and (
            effects := format_condition_effects(rename_condition_part(condition, entity.sheet))
        ):
            result["terms"] = effects
        if condition.form_hp and audience.can_see_numbers(entity.id):
            result["hp"] = format_form_hp(condition)
        if condition.hidden:
            result["hidden"] = True
        conditions.append(result)
    return conditions


def _build_person_status(
    audience: Audience, person: Person, hold_kind: ev.HoldKind | None
) -> status.PersonStatus:
    sheet = person.sheet
    health_label = choose_fraction_label(person.hp, sheet.hp, _PERSON_LABELS)
    result: status.PersonStatus = {
        "ship": audience.state.get_name(sheet.ship) if sheet.ship else None,
        "roles": list(sheet.roles),
        "party": is_party(audience.state, person.id),
        "state": person.state,
        "condition": health_label if person.state == "ok" else person.state_label,
        "conditions": [] if person.state == "dead" else _build_condition_statuses(audience, person),
    }
    if sheet.prisoner:
        result["prisoner"] = True
    if person.id in audience.state.absent_ids:
        result["absent"] = True
    if hold_kind:
        result["held"] = hold_kind
    if audience.can_see_numbers(person.id):
        result["hp"], result["max"], result["ac"] = person.hp, sheet.hp, sheet.ac
        result["temporary"], result["nonlethal"] = person.temporary_hp, person.nonlethal_damage
        if death_saves := person.death_saves if audience.is_gm else person.known_death_saves:
            successes, failures = death_saves
            result["death_saves"] = {"successes": successes, "failures": failures}
        result["weapons"] = {
            weapon.name: ", ".join(list_weapon_details(weapon))
            for weapon in sheet.weapons
            if audience.can_see_sheet(weapon)
        }
        if attributes := get_attributes(sheet):
            result["figures"] = attributes
    if audience.is_gm:
        if sheet.traits:
            result.setdefault("figures", {})["traits"] = "; ".join(sheet.traits)
        ship = audience.state.find_ship_of(person)
        result["hidden"] = sheet.hidden
        result["met"] = person.is_met and (ship is None or ship.is_met)
    return result


def _build_encounter_status(audience: Audience, encounter: Encounter) -> status.EncounterStatus:
    get_name, phase, chase = audience.state.get_name, encounter.phase, encounter.chase
    flagship_names = [get_name(ship_id) for ship_id in encounter.flagship_ids]
    has_score = phase == "contest" or (phase == "chase" and chase and chase.rules == "quick")
    actor_id, round_number = _get_visible_turn(audience, encounter.turn_order)
    winner_id = encounter.winner_id
    if winner_id and not audience.can_see_in_encounter(encounter, winner_id):
        winner_id = encounter.flagship_by_side.get(encounter.sides[winner_id])
    exits = {
        get_name(member_id): exit_kind
        for member_id, exit_kind in encounter.exits.items()
        if member_id in encounter.sides
        and exit_kind != "retired"
        and audience.can_see_in_encounter(encounter, member_id)
    }
    fates = [exit_kind for exit_kind in exits.values() if exit_kind in get_args(ev.Fate)]
    return {
        "title": format_encounter_title(audience, encounter),
        "ships": flagship_names,
        "sides": [list(map(get_name, side)) for side in get_visible_sides(audience)],
        "out": dict(exits),
        "fight": encounter.is_fight,
        "phase": phase,
        "paused": encounter.is_paused,
        "chase": _build_chase_details(audience, chase) if chase else None,
        "range_ft": encounter.approach.range_ft if phase == "approach" else None,
        "wins": dict(zip(flagship_names, encounter.wins, strict=True)) if has_score else None,
        "turn": get_name(actor_id) if actor_id else None,
        "round": round_number,
        "order": [
            {"name": get_name(slot.person_id), "initiative": slot.initiative}
            for slot in encounter.turn_order.slots
            if not slot.is_vacant and audience.can_see(slot.person_id)
        ],
        "modifiers": [
            _build_modifier_status(audience, modifier)
            for modifier in encounter.modifiers.values()
            if audience.can_see_sheet(modifier) and audience.can_see(modifier.ship)
        ],
        "outcome": encounter.outcome,
        "winner": get_name(winner_id) if winner_id else None,
        "victor": format_victor(
            get_name(winner_id), is_ship=ev.is_ship(winner_id), is_party=encounter.is_party_victory
        )
        if winner_id
        else None,
        "fate": cast(ev.Fate, fates[-1]) if fates else None,
    }


def _get_visible_turn(audience: Audience, turn_order: TurnOrder) -> tuple[ev.Id | None, int | None]:
    """Return the actor and the round. If the actor is invisible, return the next visible turn."""
    if turn_order.current_index is None or audience.can_see(turn_order.actor_id):
        return turn_order.actor_id, turn_order.round or None
    slots = turn_order.slots
    owed_indexes = (index for index, slot in enumerate(slots) if slot.is_turn_owed)
    # An index past the end of `slots` is in the next round.
    later_indexes = range((turn_order.furthest_index or 0) + 1, 2 * len(slots))
    for index in (*owed_indexes, *later_indexes):
        slot, round_number = slots[index % len(slots)], turn_order.round + index // len(slots)
        if (
            not slot.is_vacant
            and audience.can_see(slot.person_id)
            and audience.state.people[slot.person_id].can_take_turns
            and (slot.is_turn_owed or not turn_order.has_had_turn(slot.person_id, round_number))
        ):
            return slot.person_id, round_number
    return None, turn_order.round


def _build_modifier_status(audience: Audience, modifier: ev.Modifier) -> status.ModifierStatus:
    result: status.ModifierStatus = {
        "name": modifier.name,
        "ship": audience.state.get_name(modifier.ship),
    }
    if audience.can_see_numbers(modifier.ship):
        result["terms"], result["value"] = format_modifier_effect(modifier), modifier.value
    if audience.is_gm:
        result["hidden"] = modifier.hidden
    return result


def _build_chase_details(audience: Audience, chase: Chase) -> status.ChaseStatus:
    return {
        "rules": chase.rules,
        "pursuer": audience.state.get_name(chase.pursuer),
        "quarry": audience.state.get_name(chase.quarry),
        "lead": chase.lead,
        "distance": chase.track.get_distance(chase.lead) if chase.track else None,
        "successes": chase.track.successes_needed if chase.track else None,
        "track": list(chase.track.position_labels) if chase.track else None,
        "rounds": chase.rounds,
        "minutes": round_float(chase.minutes),
        "miles": round_float(chase.miles),
        "haven": round_float(chase.haven) if chase.haven else chase.haven,
        "wins_needed": chase.wins_needed,
        "cover": chase.cover,
        "result": chase.result,
        "reason": chase.reason,
        "catch_bonus": chase.catch_bonus,
    }
