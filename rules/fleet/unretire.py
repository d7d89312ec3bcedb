"""Handlers for `person unretire` and `ship unretire`."""

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, NotFoundError
from decklog.errors.message import cite_command
from decklog.projections.audience import is_hidden, is_known, is_party
from decklog.projections.retirement import Retirement
from decklog.projections.state import Person, State
from decklog.rules.approach.batteries import refresh_battery
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import generate_member_names, strip_member_label
from decklog.rules.core.name_resolution import get_used_names
from decklog.rules.core.registry import register_handler
from decklog.text.matching import normalize_name
lazy from decklog.rules.combat.ship_damage import update_ship_state
lazy from decklog.rules.fleet.people import change_person
lazy from decklog.rules.fleet.ship_types import get_custom_attribute_names
lazy from decklog.rules.ledger.balances import restore_holdings


@register_handler(actions.PersonUnretire)
def handle_person_unretire(context: DecisionContext, action: actions.PersonUnretire) -> None:
    person_id, (_, past) = _require_retirement(context, action)
    _restore_person(context, past.people[person_id], past, is_concealed=context.is_secret)
    if ship := context.state.find_ship_of(context.state.people[person_id]):
        refresh_battery(context, ship, only_people=True)


@register_handler(actions.ShipUnretire)
def handle_ship_unretire(context: DecisionContext, action: actions.ShipUnretire) -> None:
    ship_id, (entry, past) = _require_retirement(context, action)
    ship = past.ships[ship_id]
    _require_free_name(context.state, ship.name)
    context.emit(
        ev.ShipUnretired(
            ship=ship_id,
            sheet=ship.sheet.model_copy(update={"hidden": ship.sheet.hidden or context.is_secret}),
            hp=dict(ship.hp),
            part_states=dict(ship.part_states),
            able=ship.able_hands,
            disabled=ship.disabled_hands,
            prisoners=ship.prisoner_count,
            crew_changed=ship.has_crew_changed,
            crippled=ship.crippled_reason,
            sunk=ship.is_sunk,
            met=ship.is_met,
            figures=tuple(sorted(get_custom_attribute_names(past, ship))),
        )
    )
    for engine_id, sheet in ship.engines.items():
        context.emit(ev.EngineMounted(ship=ship_id, engine=engine_id, sheet=sheet))
    update_ship_state(context, context.state.ships[ship_id])
    restore_holdings(context, past.get_tallies(ship_id), ship_id)
    can_reboard = ship.sheet.party and is_known(context.state, ship_id)
    for person in past.get_people_aboard(ship_id):
        if current := context.state.people.get(person.id):
            if can_reboard and current.sheet.player and not current.sheet.ship:
                change_person(context, current, ship=ship_id)
        # Skip anyone who has returned separately and retired again.
        elif (retirement := context.load_retirement(person.id)) and retirement.entry == entry:
            _restore_person(context, person, past)


def _require_retirement(
    context: DecisionContext, action: actions.UnretireAction
) -> tuple[ev.Id, Retirement]:
    state, entity_id = context.state, action.entity_id
    is_in_play = entity_id in state.people or entity_id in state.ships
    if entity_id and not is_in_play and (retirement := context.load_retirement(entity_id)):
        return entity_id, retirement
    raise NotFoundError(f"{action.name} is not retired.", t"See {cite_command('status')}.")


def _is_name_taken(state: State, name: str) -> bool:
    return normalize_name(name) in map(normalize_name, get_used_names(state))


def _require_free_name(state: State, name: str) -> None:
    if _is_name_taken(state, name):
        raise InvalidInputError(
            f"Another {name} is in play.", "Rename or retire that one, then try again."
        )


def _restore_person(
    context: DecisionContext, person: Person, past: State, *, is_concealed: bool = False
) -> None:
    """Restore `person` as in `past`, aboard no ship if theirs is not in play.

    A member of a group whose name is taken gets the next free label.
    """
    state, update = context.state, dict[str, object](summoned=None)
    if person.sheet.ship and person.sheet.ship not in state.ships:
        update |= {"ship": None, "hidden": is_hidden(past, person.id)}
    # Their ship may have changed sides, or left, while they were away.
    if is_party(state, person.sheet.ship) != is_party(past, person.sheet.ship):
        update["party"] = is_party(past, person.id)
    if is_concealed:
        update["hidden"] = True
    if person.sheet.extra and _is_name_taken(state, person.name):
        member_name, is_lettered = strip_member_label(person.name), is_hidden(past, person.id)
        [update["name"]] = generate_member_names(
            member_name, 1, get_used_names(state), hidden=is_lettered or context.is_secret
        )
    else:
        _require_free_name(state, person.name)
    old_ship = past.find_ship_of(person)
    context.emit(
        ev.PersonUnretired(
            person=person.id,
            sheet=person.sheet.model_copy(update=update),
            hp=person.hp,
            nonlethal=person.nonlethal_damage,
            state=person.state,
            met=person.is_met and (old_ship is None or old_ship.is_met),
        )
    )
    for counts in filter(None, dict.fromkeys((person.known_death_saves, person.death_saves))):
        hidden = counts != person.known_death_saves or None
        context.emit(
            ev.DeathSavesCounted(
                person=person.id, successes=counts[0], failures=counts[1], hidden=hidden
            )
        )
    restore_holdings(context, past.get_tallies(person.id), person.id)
