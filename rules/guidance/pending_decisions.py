"""Prompts for the decisions that the state leaves to the GM."""

from collections.abc import Iterator

from decklog.errors.message import cite_command, cite_unquoted_command, format_message
from decklog.projections.complications import format_complication
from decklog.projections.sides import get_ships_awaiting_fate, has_known_consorts
from decklog.projections.state import Person, State
from decklog.rules.approach.batteries import get_available_engine_shots
from decklog.rules.contest.scoring import find_contest_winner
from decklog.rules.game_system.registry import get_system
from decklog.rules.melee.turn_order import (
    is_dying_check_due,
    list_defeated_side_representatives,
    list_people_without_initiative,
)
from decklog.text.formatting import capitalize_first, compress_ranges, join_words
lazy from decklog.rules.approach.targets import find_default_target


def list_pending_decisions(state: State) -> list[str]:
    prompts = list(_iterate_overboard_prompts(state))
    encounter = state.active_encounter
    if encounter is None:
        dying_people = list_people_with_death_saves(state)
        return prompts + [_format_dying_prompt(state, person) for person in dying_people]
    defeated_names = map(state.get_name, get_ships_awaiting_fate(state))
    prompts += (f"What becomes of {name}?" for name in defeated_names)
    if encounter.winner_id:
        return prompts
    exited_ids = [id_ for id_ in encounter.flagship_ids if id_ in encounter.exits]
    if exited_ids and encounter.phase != "boarding":
        name = state.get_name(exited_ids[0])
        return [*prompts, f"Only the hidden are left on the side of {name}: reveal one, or end?"]
    if encounter.phase in ("chase", "contest") and (prompt := _format_crippled_prompt(state)):
        prompts.append(prompt)
    if encounter.phase == "chase" and state.chase.is_quarry_unseen:
        situation = f"{state.get_name(state.chase.quarry)} is unseen"
        prompts.append(_format_choice(situation, "slip-away", "ambush"))
    if encounter.phase == "approach":
        prompts += _iterate_aim_prompts(state)
    if encounter.phase == "contest" and (winner_id := find_contest_winner(encounter)):
        prompts.append(f"{state.get_name(winner_id)} has won the contest, and chooses the action.")
    if encounter.phase == "boarding" or encounter.turn_order.has_fighters:
        prompts += _iterate_melee_prompts(state)
    return prompts


def _iterate_overboard_prompts(state: State) -> Iterator[str]:
    """Yield a prompt for each hand who is overboard, and one for all named people who are alive."""
    names = []
    for sheet in state.current_complications.values():
        if sheet.kind == "overboard" and sheet.person is None:
            situation = capitalize_first(format_complication(sheet, state))
            yield _format_choice(situation, "rescue", "sail-on")
        elif sheet.kind == "overboard" and state.people[sheet.person or ""].state != "dead":
            names.append(state.get_name(sheet.person or ""))
    if names:
        situation = capitalize_first(f"{join_words(compress_ranges(names))} overboard")
        yield _format_choice(situation, "rescue", "sail-on")


def _format_choice(situation: str, first_command: str, second_command: str) -> str:
    first, second = cite_unquoted_command(first_command), cite_unquoted_command(second_command)
    return format_message(t"{situation}: {first}, or {second}?")


def _format_crippled_prompt(state: State) -> str | None:
    encounter = state.encounter
    crippled_ids = [id_ for id_ in encounter.flagship_ids if state.ships[id_].crippled_reason]
    if len(crippled_ids) > 1:
        return "Both ships are crippled: you decide what happens."
    if not crippled_ids or (encounter.phase == "contest" and find_contest_winner(encounter)):
        return None
    name = state.get_name(crippled_ids[0])
    prompt = f"{name} is crippled: unless repaired, she loses with the next round."
    if has_known_consorts(state, crippled_ids[0]):
        return format_message(t"{prompt} {cite_command('flagship')} names another to lead.")
    return prompt


def _iterate_aim_prompts(state: State) -> Iterator[str]:
    """Yield a prompt for each ship that has shots left, and aims at a missing or destroyed part.

    Her volley would be rejected or wasted.
    """
    for ship_id in state.encounter.ship_ids:
        ship = state.ships[ship_id]
        if ship.aim == "structure":
            continue
        target = state.ships.get(find_default_target(state, ship_id) or "")
        if target and not target.hp.get(ship.aim) and get_available_engine_shots(state, ship_id):
            yield format_message(
                t"{target.name} has no {target.sheet.get_part_name(ship.aim)} to hit: "
                t"give {ship.name} another {cite_command('aim')}?"
            )


def _iterate_melee_prompts(state: State) -> Iterator[str]:
    turn_order = state.encounter.turn_order
    if state.encounter.phase == "boarding":
        for id_ in list_defeated_side_representatives(state):
            is_lone_ship = id_ in state.ships and not has_known_consorts(state, id_)
            subject = state.get_name(id_) if is_lone_ship else f"The side of {state.get_name(id_)}"
            yield f"{subject} has no named fighter standing: declare the winner?"
    if turn_order.current_slot_id and (people := list_people_without_initiative(state)):
        names = join_words(compress_ranges(person.name for person in people))
        yield f"No initiative yet for {names}."
    if turn_order.actor_id and is_dying_check_due(state):
        yield _format_dying_prompt(state, state.people[turn_order.actor_id])


def list_people_with_death_saves(state: State) -> list[Person]:
    """Return the dying who count their checks. Nothing rolls those outside a turn order."""
    return [item for item in state.people.values() if item.state == "dying" and item.death_saves]


def _format_dying_prompt(state: State, person: Person) -> str:
    check = get_system(state).health.format_dying_check(state, person)
    return format_message(t"{person.name} is dying: {cite_command('stabilize')} rolls {check}.")
