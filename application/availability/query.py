"""The availability query: which actions a state accepts, and what they would do."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypedDict

from decklog import actions
from decklog import events as ev
from decklog.actions.base.action import ACTIONS, Action
from decklog.actions.base.parameters import get_parameters_by_name
from decklog.actions.base.selectors import join_ids
from decklog.application.availability.draft import ActionDraft
from decklog.errors.exceptions import NOTHING_RECORDED, Refusal, RuleViolationError
from decklog.events import Id
from decklog.projections.audience import is_known
from decklog.projections.descriptions import list_weapon_details
from decklog.projections.players import get_characters
from decklog.projections.sides import is_present
from decklog.projections.state import State
from decklog.rules.approach.batteries import get_available_engine_shots
from decklog.rules.approach.volley import can_volley
from decklog.rules.availability.argument_search import (
    ActionArguments,
    ArgumentSet,
    find_valid_arguments,
)
from decklog.rules.availability.equivalence import ALWAYS_COMPLETABLE_COMMANDS, CLASSIFIERS
from decklog.rules.availability.field_values import get_suggested_values
from decklog.rules.availability.ranking import (
    get_default_selection,
    is_in_current_scene,
    rank_candidates,
)
from decklog.rules.core.name_resolution import group_interchangeable_engines
from decklog.rules.core.registry import HANDLERS
from decklog.rules.game_system.registry import get_system
from decklog.rules.guidance.next_actions import list_legal_actions, list_overridable_actions
from decklog.rules.melee.delay_ready import would_interrupt
from decklog.rules.melee.lost_turns import find_lost_turns, format_lost_turns
from decklog.rules.melee.turn_order import get_current_actor, list_upcoming_actors
from decklog.rules.simulator import Simulator
lazy from decklog.rules.odds.encounter import Odds, compute_odds

type _Check = Callable[[Simulator, type[Action], ActionArguments], bool]


class LostTurnsError(RuleViolationError):
    """The action would cost someone a turn, and the GM has not accepted that."""


class Battery(NamedTuple):
    """A ship's interchangeable engines, of which at least one can fire."""

    selector: str  # all their ids: it does not change as they fire, so a selection persists
    name: str
    shot_count: int
    next_engine_name: str


class RowOffers(TypedDict):
    commands: dict[str, str]  # the description of each
    conditions: list[str]  # the names of those that can be ended


class CurrentCasting(NamedTuple):
    """A casting whose effects the GM may be about to record."""

    caster_name: str
    spell: str
    selector: str  # of its targets so far; empty if it has none


class ActionAvailability:
    """Answers by dry runs on `state`, so an interface offers exactly what the rules accept.

    Ships and people are identified by their full names, as in a status. All dry runs share one
    `Simulator`: create one instance for each page, and use it from one thread.
    """

    def __init__(self, state: State) -> None:
        self._state = state
        self._simulator = Simulator(state)
        self._actor_id = get_current_actor(state)
        self._results_by_class: dict[Hashable, bool] = {}

    def accepts(self, command_name: str, arguments: ActionArguments) -> bool:
        """Return whether the action is valid with exactly `arguments`, without `anyway`."""
        return self._check(Simulator.accepts, command_name, arguments)

    def can_complete(self, command_name: str, arguments: ActionArguments) -> bool:
        """Return whether some completion of `arguments` is valid without `anyway`."""
        return self._check(_can_complete, command_name, arguments)

    def get_row_offers(self, name: str) -> RowOffers:
        """Return the controls that the row of the ship or person `name` has."""
        state, id_ = self._state, self.get_id(name)
        commands, optional_commands = [], ["heal"]
        if id_ in state.ships:
            commands = ["person add", "engine add"]
            optional_commands = [] if is_known(state, id_) else ["reveal"]
            if state.active_encounter and not is_present(state, id_):
                optional_commands.append("join")
        commands += (item for item in optional_commands if self.can_complete(item, {"name": name}))
        conditions = (condition.name for condition in state.get_entity(id_).conditions.values())
        return {
            "commands": {item: self.get_description(item) for item in commands},
            "conditions": self.filter_values(
                "condition end", {"person": name}, "condition", conditions
            ),
        }

    def compute_odds(self, shooter_names: Iterable[str]) -> Odds | None:
        """Return the odds, with only the shots of `shooter_names`. None if no roll is pending."""
        try:
            return compute_odds(self._state, list(map(self.get_id, shooter_names)))
        except Refusal:
            return None

    def filter_values(
        self, command_name: str, arguments: ActionArguments, field_name: str, values: Iterable[str]
    ) -> list[str]:
        """Return the `values` of `field_name` with which `arguments` can be completed."""
        return [
            value
            for value in values
            if self.can_complete(command_name, arguments | {field_name: value})
        ]

    def find_available_actions(self, command_names: Iterable[str]) -> dict[str, ArgumentSet]:
        """Return valid arguments for each of `command_names` that has some, even with `anyway`."""
        return {
            command_name: result
            for command_name in command_names
            if (result := find_valid_arguments(self._simulator, ACTIONS[command_name], {}))
        }

    def get_possible_commands(self) -> set[str]:
        """Return the commands whose preconditions hold or can be overridden, without dry runs."""
        return {*list_legal_actions(self._state), *list_overridable_actions(self._state)}

    def get_suggested_values(self, action_type: type[Action], field_name: str) -> list[str]:
        """Return the values of a typed field that the rules recognize."""
        return get_suggested_values(self._state, action_type, field_name)

    def create_draft(self, action_type: type[Action]) -> ActionDraft:
        """Return an empty draft, for choosing the action's arguments one field at a time."""
        return ActionDraft(self._simulator, action_type)

    def get_description(self, command_name: str) -> str:
        """Return the action's help text, as the campaign's game system words it."""
        return get_system(self._state).parameter_overrides.get_description(ACTIONS[command_name])

    def get_id(self, name: str) -> Id:
        return self._ids_by_name[name]

    def list_attack_targets(self, attacker_name: str) -> list[str]:
        """Return the names of the valid targets in the current scene, the most likely first."""
        state, arguments = self._state, {"by": self.get_id(attacker_name)}
        parameter = get_parameters_by_name(actions.Attack)["target"]
        target_ids = rank_candidates(state, actions.Attack, parameter, arguments)
        names = (state.get_name(id_) for id_ in target_ids if is_in_current_scene(state, id_))
        return self.filter_values(actions.Attack.command_name, arguments, "target", names)

    def describe_weapons(self, person_name: str) -> dict[str, str]:
        """Return each weapon's details by its name, without a last detail that repeats the name."""
        descriptions = {}
        for weapon in self._state.people[self.get_id(person_name)].sheet.weapons:
            details = list_weapon_details(weapon)
            if len(details) > 1 and details[-1] == weapon.name:
                details.pop()
            descriptions[weapon.name] = ", ".join(details)
        return descriptions

    def has_rolled_weapon(self, person_name: str) -> bool:
        """Return whether the person has a weapon that is rolled, and not called as totals."""
        weapons = self._state.people[self.get_id(person_name)].sheet.weapons
        return any(not weapon.is_called for weapon in weapons)

    def list_batteries(self, ship_name: str) -> list[Battery]:
        ship = self._state.ships[self.get_id(ship_name)]
        shot_counts = get_available_engine_shots(self._state, ship.id)
        return [
            Battery(
                selector=join_ids(engine_ids),
                name=_format_battery_name([ship.engines[id_].name for id_ in engine_ids]),
                shot_count=sum(shot_counts[id_] for id_ in loaded_ids),
                next_engine_name=ship.engines[loaded_ids[0]].name,
            )
            for engine_ids in group_interchangeable_engines(ship)
            if (loaded_ids := [id_ for id_ in engine_ids if id_ in shot_counts])
        ]

    def can_volley(self, ship_name: str | None = None) -> bool:
        """Return whether the ship, or with None every ship, can fire the shots that are due."""
        return can_volley(self._state, self.get_id(ship_name) if ship_name else None)

    def has_characters(self) -> bool:
        """Return whether anyone has a player, who could be asked for a roll."""
        return bool(get_characters(self._state))

    def has_newcomers(self) -> bool:
        """Return whether someone has yet to join a turn order that has begun."""
        return bool(get_default_selection(self._state, actions.Initiative))

    def is_interruption(self, person_name: str) -> bool:
        """Return whether the person's held turn would interrupt the current turn, or end it."""
        return would_interrupt(self._state.encounter.turn_order, self.get_id(person_name))

    def find_lapsing_holder(self) -> str | None:
        """Return the name of the person who is next, if their held turn would lapse then."""
        upcoming = list_upcoming_actors(self._state)
        if upcoming and self._state.encounter.turn_order.get_hold_kind(upcoming[0].id):
            return upcoming[0].name
        return None

    def find_current_casting(self) -> CurrentCasting | None:
        """Return the latest casting, if it is of this turn or there are no turns."""
        state = self._state
        casting = state.castings[-1] if state.castings else None
        entity_ids = state.people.keys() | state.ships.keys() if casting else ()
        if not (casting and casting.turn == state.current_turn and casting.caster_id in entity_ids):
            return None
        target_ids = chain(casting.declared_ids or (), *casting.target_ids.values())
        selector = join_ids(dict.fromkeys(id_ for id_ in target_ids if id_ in entity_ids))
        return CurrentCasting(state.get_name(casting.caster_id), casting.spell, selector)

    def raise_if_turns_are_lost(self, action: Action, entry_number: int) -> None:
        """Raise `LostTurnsError` if `action`, as entry `entry_number`, costs someone a turn."""
        if not get_current_actor(self._state):
            return
        try:
            decision, state_after = self._simulator.run(action, number=entry_number)
        except Refusal:
            return  # Recording the action raises the same error.
        if person_ids := find_lost_turns(action, decision.events, self._state, state_after):
            raise LostTurnsError(format_lost_turns(state_after, person_ids), NOTHING_RECORDED)

    def list_added_names(self, action: Action, entry_number: int) -> list[str]:
        """Return the names of the ships and people that `action` adds as entry `entry_number`."""
        return [
            event.sheet.name
            for event in self._simulator.decide(action, number=entry_number).events
            if isinstance(event, ev.ShipAdded | ev.PersonAdded)
        ]

    @cached_property
    def _ids_by_name(self) -> dict[str, Id]:
        state = self._state
        return {state.get_name(id_): id_ for id_ in (*state.ships, *state.people)}

    def _check(self, is_valid: _Check, command_name: str, arguments: ActionArguments) -> bool:
        """Return the result of `is_valid`, which ships or people of one class may share."""
        action_type = ACTIONS[command_name]
        resolved = self._resolve_names(action_type, arguments)
        if not (classify := CLASSIFIERS.get(command_name)):
            return is_valid(self._simulator, action_type, resolved)
        state, classes = self._state, list[Hashable]()
        for value in resolved.values():
            is_entity = value in state.people or value in state.ships
            classes.append(classify(state, value, self._actor_id) if is_entity else value)
        key = (is_valid, command_name, *resolved, *classes)
        if key not in self._results_by_class:
            self._results_by_class[key] = is_valid(self._simulator, action_type, resolved)
        return self._results_by_class[key]

    def _resolve_names(
        self, action_type: type[Action], arguments: ActionArguments
    ) -> ActionArguments:
        """Replace full names by ids, so that no dry run has to match names."""
        resolved = dict(arguments)
        parameters = get_parameters_by_name(action_type)
        for field_name, value in arguments.items():
            if parameters[field_name].entity_reference and isinstance(value, str):
                resolved[field_name] = self._ids_by_name.get(value, value)
        return resolved


def _can_complete(
    simulator: Simulator, action_type: type[Action], arguments: ActionArguments
) -> bool:
    if not HANDLERS[action_type].is_available(simulator.state):
        return False
    if not arguments and action_type.command_name in ALWAYS_COMPLETABLE_COMMANDS:
        return True
    result = find_valid_arguments(simulator, action_type, arguments)
    return bool(result and not result.needs_override)


def _format_battery_name(engine_names: list[str]) -> str:
    """Return `ballista` for `ballista 1` to `ballista 4`, and otherwise all the names."""
    stems = {name.rpartition(" ")[0] for name in engine_names}
    return stems.pop() if len(engine_names) > 1 and len(stems) == 1 else ", ".join(engine_names)
