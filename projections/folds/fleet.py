"""Folds of ships and people."""

from decklog import events as ev
from decklog.events import Id
from decklog.projections.debts import hide_unknown_creditor, rename_creditor
from decklog.projections.folds.discovery import update_person_discovery, update_ship_discovery
from decklog.projections.folds.registry import register_fold
from decklog.projections.folds.secrecy import register_hidden_names
from decklog.projections.folds.sides import record_retirement
from decklog.projections.state import Person, Ship, State


@register_fold(ev.ShipAdded)
def fold_ship_added(state: State, event: ev.ShipAdded) -> None:
    hp = {part: part_sheet.max for part, part_sheet in event.sheet.parts.items()}
    state.ships[event.ship] = Ship(
        id=event.ship, sheet=event.sheet, hp=hp, able_hands=event.crew, is_met=event.sheet.party
    )


@register_fold(ev.ShipChanged)
def fold_ship_changed(state: State, event: ev.ShipChanged) -> None:
    ship = state.ships[event.ship]
    was_hidden = ship.sheet.hidden
    _update_retroactive_hiding(state, ship.id, was_hidden=was_hidden, is_hidden=event.sheet.hidden)
    if ship.name != event.sheet.name:
        rename_creditor(state, ship.id, event.sheet.name)
    ship.sheet, ship.hp = event.sheet, dict(event.hp)
    ship.part_states = {
        part: part_state for part, part_state in ship.part_states.items() if part in ship.hp
    }
    update_ship_discovery(state, ship, was_hidden=was_hidden)


@register_fold(ev.FiguresGiven)
def fold_figures_given(state: State, event: ev.FiguresGiven) -> None:
    state.ships[event.ship].explicit_fields = event.figures


@register_fold(ev.ShipRetired)
def fold_ship_retired(state: State, event: ev.ShipRetired) -> None:
    record_retirement(state, event.ship)
    hide_unknown_creditor(state, event.ship)
    del state.ships[event.ship]
    state.tallies = [tally for tally in state.tallies if tally.ship != event.ship]


@register_fold(ev.EngineMounted)
def fold_engine_mounted(state: State, event: ev.EngineMounted) -> None:
    state.ships[event.ship].engines[event.engine] = event.sheet
    register_hidden_names(state, event.sheet)
    _update_secret_hands(state.ships[event.ship])


@register_fold(ev.EngineRemoved)
def fold_engine_removed(state: State, event: ev.EngineRemoved) -> None:
    del state.ships[event.ship].engines[event.engine]
    _update_secret_hands(state.ships[event.ship])


def _update_secret_hands(ship: Ship) -> None:
    if ship.has_automatic_crew:
        ship.secret_hands = sum(engine.crew for engine in ship.engines.values() if engine.hidden)


@register_fold(ev.AimSet)
def fold_aim_set(state: State, event: ev.AimSet) -> None:
    state.ships[event.ship].aim = event.part


@register_fold(ev.PartDamaged, ev.PartRepaired)
def fold_part_hp_changed(state: State, event: ev.PartDamaged | ev.PartRepaired) -> None:
    state.ships[event.ship].hp[event.part] = event.hp


@register_fold(ev.PartStateChanged)
def fold_part_state_changed(state: State, event: ev.PartStateChanged) -> None:
    ship = state.ships[event.ship]
    if event.part == "structure" and event.state != "destroyed":
        ship.is_sunk = False
    if event.state == "ok":
        del ship.part_states[event.part]
    else:
        ship.part_states[event.part] = event.state


@register_fold(ev.ShipStateChanged)
def fold_ship_state_changed(state: State, event: ev.ShipStateChanged) -> None:
    state.ships[event.ship].crippled_reason = event.crippled


@register_fold(ev.CrewChanged)
def fold_crew_changed(state: State, event: ev.CrewChanged) -> None:
    ship = state.ships[event.ship]
    ship.able_hands, ship.disabled_hands = event.able, event.disabled
    ship.has_crew_changed |= event.cause != "counted"


@register_fold(ev.PrisonersChanged)
def fold_prisoners_changed(state: State, event: ev.PrisonersChanged) -> None:
    ship = state.ships[event.ship]
    ship.able_hands, ship.prisoner_count, ship.has_crew_changed = event.able, event.prisoners, True


@register_fold(ev.PersonAdded)
def fold_person_added(state: State, event: ev.PersonAdded) -> None:
    state.people[event.person] = person = Person(event.person, event.sheet, event.sheet.hp)
    if ship := state.find_ship_of(person):
        ship.person_ids += (person.id,)
    register_hidden_names(state, *event.sheet.weapons)
    update_person_discovery(state, person)


@register_fold(ev.PersonChanged)
def fold_person_changed(state: State, event: ev.PersonChanged) -> None:
    person = state.people[event.person]
    was_hidden = person.sheet.hidden
    _update_retroactive_hiding(
        state, person.id, was_hidden=was_hidden, is_hidden=event.sheet.hidden
    )
    if person.name != event.sheet.name:
        rename_creditor(state, person.id, event.sheet.name)
    old_ship_id = person.sheet.ship
    person.sheet, person.hp = event.sheet, event.hp
    register_hidden_names(state, *event.sheet.weapons)
    if old_ship_id != event.sheet.ship:
        for ship_id in filter(None, (old_ship_id, event.sheet.ship)):
            _rebuild_person_ids(state, ship_id)
    update_person_discovery(state, person, was_hidden=was_hidden)


def _rebuild_person_ids(state: State, ship_id: Id) -> None:
    state.ships[ship_id].person_ids = tuple(
        person.id for person in state.people.values() if person.sheet.ship == ship_id
    )


@register_fold(ev.PersonRetired)
def fold_person_retired(state: State, event: ev.PersonRetired) -> None:
    record_retirement(state, event.person)
    hide_unknown_creditor(state, event.person)
    state.tallies = [tally for tally in state.tallies if tally.person != event.person]
    if ship := state.find_ship_of(state.people.pop(event.person)):
        ship.person_ids = tuple(id_ for id_ in ship.person_ids if id_ != event.person)
    for encounter in state.unfinished_encounters:
        encounter.turn_order.vacate_slot(event.person)


@register_fold(ev.PersonDamaged)
def fold_person_damaged(state: State, event: ev.PersonDamaged) -> None:
    person = state.people[event.person]
    person.hp = event.hp
    person.temporary_hp, person.nonlethal_damage = event.temporary, event.nonlethal
    if event.by and state.latest_encounter:
        state.latest_encounter.turn_order.record_attack(event.by)


@register_fold(ev.PersonHealed)
def fold_person_healed(state: State, event: ev.PersonHealed) -> None:
    person = state.people[event.person]
    person.hp, person.nonlethal_damage = event.hp, event.nonlethal


@register_fold(ev.TemporaryHpSet)
def fold_temporary_hp_set(state: State, event: ev.TemporaryHpSet) -> None:
    state.people[event.person].temporary_hp = event.temporary


@register_fold(ev.PersonStateChanged)
def fold_person_state_changed(state: State, event: ev.PersonStateChanged) -> None:
    person = state.people[event.person]
    was_standing, person.state = person.is_standing, event.state
    person.death_saves = person.known_death_saves = None
    if person.is_standing and not was_standing:
        person.is_xp_counted = False


@register_fold(ev.DeathSavesCounted)
def fold_death_saves_counted(state: State, event: ev.DeathSavesCounted) -> None:
    person = state.people[event.person]
    person.death_saves = event.successes, event.failures
    if not event.hidden:
        person.known_death_saves = person.death_saves


@register_fold(ev.ConcentrationSavesDue)
def fold_concentration_saves_due(state: State, event: ev.ConcentrationSavesDue) -> None:
    state.people[event.person].concentration_dcs = event.dcs


def _update_retroactive_hiding(
    state: State, entity_id: Id, *, was_hidden: bool, is_hidden: bool
) -> None:
    if is_hidden and not was_hidden:
        state.retroactively_hidden_ids.append(entity_id)
    elif not is_hidden and entity_id in state.retroactively_hidden_ids:
        state.retroactively_hidden_ids.remove(entity_id)
