"""An action whose arguments are chosen one field at a time, each narrowing the next."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from decklog import actions
from decklog.actions.base.action import Action, EncounterAction
from decklog.actions.base.parameters import METADATA_FIELDS, Parameter
from decklog.actions.base.selectors import CharactersReference, join_ids, split_ids
from decklog.events import Id
from decklog.projections.audience import is_party
from decklog.projections.players import get_recipients
from decklog.rules.availability.argument_search import (
    EDIT_ACTIONS,
    ActionArguments,
    ArgumentSet,
    find_valid_arguments,
    get_candidate_values,
    make_example_value,
)
from decklog.rules.availability.equivalence import CROWD_FORM_COMMANDS, classify_candidate
from decklog.rules.availability.field_values import (
    get_current_values,
    get_suggested_values,
    get_weapon_names,
)
from decklog.rules.availability.ranking import (
    get_candidate_names,
    get_default_selection,
    is_in_current_scene,
    rank_candidates,
)
from decklog.rules.game_system.registry import get_system
from decklog.rules.melee.turn_order import get_current_actor
from decklog.rules.simulator import Simulator
from decklog.text.formatting import compress_ranges

_MIN_PARTY_SIZE = 2
_MIN_GROUP_SIZE = 3
_ROLLER_FIELDS = ("by", "officer", "person")  # in order of precedence
_ROLLER_FIELD_OVERRIDES: dict[type[Action], tuple[str, ...]] = {  # their `by` does not roll
    actions.Fire: ("ship",),
    actions.Save: ("person",),
    actions.Stabilize: ("person",),
}
_ROLLED_BY_CURRENT_ACTOR = (actions.Attack, actions.Stabilize)
_DICE_WITHOUT_ROLLER = ("first", "second", "damage_roll")  # the flagships', and a hazard's damage


class Candidate(NamedTuple):
    """An id or a choice with which the draft can be completed."""

    value: str
    needs_override: bool
    is_elsewhere: bool  # a ship or person outside the active encounter


class CandidateGroup(NamedTuple):
    """Candidates that are often selected together."""

    ids: list[Id]
    name: str | None  # like `pirate 1–4`; None for the party


class Rollers(NamedTuple):
    """The ships or people who roll the draft's dice."""

    field_name: str  # the field that selects them, or ""
    default_id: Id  # the roller if that field is empty, or ""
    dice_field_names: list[str]
    names: dict[Id, str]  # of the selected rollers


class ActionDraft:
    """Offers for each field only the values that are valid with the selections so far."""

    def __init__(self, simulator: Simulator, action_type: type[Action]) -> None:
        self.action_type = action_type
        overrides = get_system(simulator.state).parameter_overrides
        self.parameters = overrides.get_parameters(action_type)
        self.description = overrides.get_description(action_type)
        self.is_edit = issubclass(action_type, EDIT_ACTIONS)
        self._simulator, self._state = simulator, simulator.state
        self._actor_id = get_current_actor(self._state)
        self._arguments: ActionArguments = {}
        # While a required multiple selection is empty, no dry run can validate the later fields.
        self._is_selection_pending = False
        # The last completion and the arguments that it completes: each switch asks for it.
        self._completion: tuple[ActionArguments, ArgumentSet | None] | None = None

    def preselect(self, arguments: Mapping[str, Any]) -> None:
        """Select the switches and the `by` name in `arguments`, which narrow earlier fields too."""
        for field_name, value in arguments.items():
            if value is True and field_name not in METADATA_FIELDS:
                self._arguments[field_name] = True
        for id_, person in self._state.people.items():
            if person.name == arguments.get("by"):
                self._arguments["by"] = id_
                break

    def select(self, parameter: Parameter, values: Sequence[str]) -> None:
        """Set the ids or the choice of `parameter`. Repeatable options narrow no other field."""
        if parameter.is_multi_select and parameter.is_required and not values:
            self._is_selection_pending = True
        if values and (parameter.is_positional or not parameter.is_repeatable):
            self._arguments[parameter.field_name] = join_ids(values)

    def get_names(self, parameter: Parameter) -> dict[Id, str]:
        """Return the names of all that `parameter` can refer to, valid or not, by id."""
        if parameter.choices:
            return dict(get_system(self._state).parameter_overrides.choice_names)
        return get_candidate_names(self._state, self.action_type, parameter, self._arguments)

    def list_candidates(self, parameter: Parameter) -> list[Candidate]:
        """Return the valid ids or choices for `parameter`. For a single name they are ranked."""
        if self._is_selection_pending and (parameter.is_multi_select or parameter.is_repeatable):
            return []
        values: Iterable[str]
        if parameter.kind == "name" and not parameter.is_multi_select:
            values = rank_candidates(self._state, self.action_type, parameter, self._arguments)
        else:
            values = parameter.choices or self.get_names(parameter)
        candidates, needs_override_by_class = [], dict[Hashable, bool]()  # of valid classes
        for value in values:
            class_ = self._classify_candidate(value)
            if not (self._is_selection_pending or class_ in needs_override_by_class):
                result = self._complete_with(parameter, make_example_value(parameter, value))
                if not result:
                    continue
                needs_override_by_class[class_] = result.needs_override
            needs_override = needs_override_by_class.get(class_, False)
            is_elsewhere = not is_in_current_scene(self._state, value)
            candidates.append(Candidate(value, needs_override, is_elsewhere))
        return candidates

    def list_groups(self, parameter: Parameter, names: Mapping[Id, str]) -> list[CandidateGroup]:
        """Return the groups among `names` that `parameter` accepts as a whole."""
        return [
            group
            for group in self._iterate_groups(parameter, names)
            if self._complete_with(
                parameter, group.ids if parameter.is_repeatable else join_ids(group.ids)
            )
        ]

    def get_default_selection(self, parameter: Parameter) -> list[Id]:
        """Return the ids to preselect in the multiple selection `parameter`."""
        if parameter != self.parameters[0]:
            return []
        return get_default_selection(self._state, self.action_type)

    def find_needed_value(self, parameter: Parameter) -> object:
        """Return a value for an optional `parameter` if the action is invalid without one."""
        if self._is_selection_pending:
            return None
        if self._completion is None or self._completion[0] != self._arguments:
            arguments = dict(self._arguments)
            result = find_valid_arguments(self._simulator, self.action_type, arguments)
            self._completion = arguments, result
        _, result = self._completion
        return result.arguments.get(parameter.field_name) if result else None

    def accepts_some_value(self, parameter: Parameter) -> bool:
        """Return whether the draft can be completed with any value for `parameter`."""
        if self._is_selection_pending:
            return True
        values = get_candidate_values(self._state, self.action_type, parameter, self._arguments)
        return any(self._complete_with(parameter, value) for value in values)

    def get_suggested_values(self, parameter: Parameter) -> list[str]:
        """Return the values that the rules recognize for a typed `parameter`."""
        if parameter.field_name != "weapon":
            return get_suggested_values(self._state, self.action_type, parameter.field_name)
        if self.action_type is actions.Attack:
            person_id = self._arguments.get("by") or get_current_actor(self._state)
        else:
            person_id = self._arguments.get("officer") or self._arguments.get("person")
        return get_weapon_names(self._state, person_id)

    def get_effective_default(self, parameter: Parameter) -> object:
        """Return the value that holds if `parameter` is omitted: for an edit, the current one."""
        if not self.is_edit:
            return parameter.default
        current_values = get_current_values(self._state, self.action_type, self._arguments)
        return current_values.get(parameter.field_name, parameter.default)

    def find_flagship_name(self, parameter: Parameter) -> str | None:
        """Return the name of the flagship that `parameter` belongs to, if it has one."""
        encounter = self._state.active_encounter
        if not (encounter and issubclass(self.action_type, EncounterAction)):
            return None
        ids = dict(zip(self.action_type.flagship_fields, encounter.flagship_ids, strict=False))
        ship_id = ids.get(parameter.field_name)
        return self._state.get_name(ship_id) if ship_id else None

    def get_rollers(self) -> Rollers:
        """Return whose dice the form asks for, so that it can apply their Totals setting."""
        action_type, state = self.action_type, self._state
        field_names = _ROLLER_FIELD_OVERRIDES.get(action_type, _ROLLER_FIELDS)
        field_name = next((name for name in field_names if name in action_type.model_fields), "")
        dice_field_names = [
            item.field_name
            for item in self.parameters
            if field_name and item.kind == "dice" and item.field_name not in _DICE_WITHOUT_ROLLER
        ]
        actor_id = get_current_actor(state) if action_type in _ROLLED_BY_CURRENT_ACTOR else None
        default_id = actor_id or ""
        ids = split_ids(self._arguments.get(field_name) or default_id) if dice_field_names else []
        names = {id_: state.get_name(id_) for id_ in ids if self.is_ship_or_person(id_)}
        return Rollers(field_name, default_id, dice_field_names, names)

    def is_ship_or_person(self, id_: Id) -> bool:
        return id_ in self._state.ships or id_ in self._state.people

    def _classify_candidate(self, value: str) -> Hashable:
        """Return a class whose members share a successful dry run, or else `value` itself."""
        can_share = self.action_type.command_name in CROWD_FORM_COMMANDS
        if not (can_share and self.is_ship_or_person(value)) or value in self._arguments.values():
            return value
        return classify_candidate(self._state, value, self._actor_id)

    def _complete_with(self, parameter: Parameter, value: object) -> ArgumentSet | None:
        arguments = self._arguments | {parameter.field_name: value}
        return find_valid_arguments(self._simulator, self.action_type, arguments)

    def _iterate_groups(
        self, parameter: Parameter, names: Mapping[Id, str]
    ) -> Iterator[CandidateGroup]:
        """Yield the party, and each numbered range that one entry added."""
        state = self._state
        party_ids = [id_ for id_ in names if id_ in state.people and is_party(state, id_)]
        if isinstance(parameter.entity_reference, CharactersReference):
            party_ids = [person.id for person in get_recipients(state) if person.id in names]
        if len(party_ids) >= _MIN_PARTY_SIZE:
            yield CandidateGroup(party_ids, None)
        ids_by_prefix: dict[str, list[Id]] = {}  # `@p12` for `@p12.3`
        for id_ in names:
            ids_by_prefix.setdefault(id_.partition(".")[0], []).append(id_)
        for ids in ids_by_prefix.values():
            if len(ids) >= _MIN_GROUP_SIZE:
                ranges = compress_ranges(names[id_] for id_ in ids)
                if len(ranges) == 1:
                    yield CandidateGroup(ids, ranges[0])
