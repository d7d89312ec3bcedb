"""`NameMatcher`: tells an interface which words are names, without deciding an action."""

from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from decklog.actions import Action
from decklog.actions.base.field_types import EntityReference
from decklog.actions.base.selectors import MultipleReference
from decklog.errors.exceptions import Refusal
from decklog.events import Id, is_ship
from decklog.projections.audience import is_hidden, is_known, is_party
from decklog.projections.state import State
from decklog.rules.core.name_groups import has_invariant_plural
from decklog.rules.core.name_lists import split_name_list
from decklog.rules.core.name_resolution import (
    find_role_holders,
    get_names_of_kind,
    get_names_of_kinds,
    is_possible_name,
    resolve_action_names,
    resolve_selector,
)
from decklog.rules.game_system.registry import get_system
from decklog.text.matching import find_matches, normalize_name, strip_accents

_MIN_SIMILARITY = 0.7


class Selection(NamedTuple):
    """Ships and people, and a `query` that selects them in any command."""

    query: str
    ids: tuple[Id, ...]


@dataclass(frozen=True)
class NameMatcher:
    """Matches text against the GM's names in one state."""

    _state: State
    _selections: dict[str, Selection | None] = field(default_factory=dict)  # a cache, by query

    def has_match(self, reference: EntityReference, query: str) -> bool:
        """Return whether `query` matches any name that `reference` takes, even ambiguously."""
        return is_possible_name(query, get_names_of_kinds(self._state, reference.kinds, None)) or (
            "person" in reference.kinds and bool(find_role_holders(self._state, query))
        )

    def is_list(self, reference: EntityReference, query: str) -> bool:
        """Return whether `reference` reads `query` as a list or a range."""
        return isinstance(reference, MultipleReference) and len(split_name_list(query)) > 1

    def has_similar_name(self, reference: EntityReference, word: str) -> bool:
        """Return whether `word` matches or misspells part of a name that `reference` takes."""
        names = get_names_of_kinds(self._state, reference.kinds, None)
        name_words = normalize_name(" ".join(names.values())).split()
        close_matches = get_close_matches(normalize_name(word), name_words, 1, _MIN_SIMILARITY)
        return bool(close_matches) or is_possible_name(word, names)

    def list_named_entities(self, action: Action) -> list[str]:
        """Return the full names of the ships and people in `action`, sorted, or raise `Refusal`."""
        state = self._state
        ids = resolve_action_names(action, state).get_referenced_ids()
        return sorted(
            state.get_name(id_) for id_ in ids if id_ in state.ships or id_ in state.people
        )

    def resolve_selection(self, query: str) -> Selection:
        """Return what `query` selects, or raise `Refusal`."""
        ids = resolve_selector(self._state, query, ("ship", "person"), None)
        return Selection(query, tuple(ids))

    def find_selection(self, query: str) -> Selection | None:
        """Return what `query` selects, or None. `sahuagin` selects all of that group."""
        if query not in self._selections:
            self._selections[query] = None
            for form in (query, f"all {query}") if has_invariant_plural(query) else (query,):
                with suppress(Refusal):
                    self._selections[query] = self.resolve_selection(form)
                    break
        return self._selections[query]

    def is_exact_name(self, query: str) -> bool:
        """Return whether `query` selects ships or people other than by the prefix of a word."""
        if not (query[:1].isalpha() and (selection := self.find_selection(query))):
            return False
        if len(selection.ids) > 1 or query[-1].isdecimal():
            return True
        name = normalize_name(self._state.get_name(selection.ids[0]))
        return f" {strip_accents(normalize_name(query))} " in f" {strip_accents(name)} "

    def has_condition(self, id_: Id, query: str) -> bool:
        return bool(query and find_matches(query, get_names_of_kind(self._state, "condition", id_)))

    def has_choice(self, choice: str) -> bool:
        """Return whether the campaign's game system accepts `choice` for a parameter."""
        return choice not in get_system(self._state).parameter_overrides.absent_choices

    def has_encounter(self) -> bool:
        return bool(self._state.unfinished_encounters)

    def has_melee(self) -> bool:
        encounter = self._state.active_encounter
        return encounter is not None and encounter.phase == "boarding"

    def is_aboard(self, id_: Id, ship_id: Id) -> bool:
        return not is_ship(id_) and self._state.people[id_].sheet.ship == ship_id

    def is_pursuer(self, id_: Id) -> bool:
        encounter = self._state.active_encounter
        chase = encounter.chase if encounter and encounter.phase == "chase" else None
        return chase is not None and chase.pursuer == id_

    def is_living(self, id_: Id) -> bool:
        return not is_ship(id_) and bool(self._state.people[id_].sheet.con)

    def is_prisoner(self, id_: Id) -> bool:
        return not is_ship(id_) and bool(self._state.people[id_].sheet.prisoner)

    def is_armed(self, id_: Id) -> bool:
        return is_ship(id_) or bool(self._state.people[id_].sheet.weapons)

    def is_party(self, id_: Id) -> bool:
        return is_party(self._state, id_)

    def is_known(self, id_: Id) -> bool:
        return is_known(self._state, id_)

    def find_visible_name(self, id_: Id) -> str | None:
        return None if is_hidden(self._state, id_) else self._state.get_name(id_)

    def find_boarded_ship_name(self, person_id: Id) -> str | None:
        """Return the name of the other side's ship that `person_id` of the party is aboard."""
        ship = self._state.find_ship_of(self._state.people[person_id])
        is_boarder = ship and self.is_party(person_id) and not self.is_party(ship.id)
        return ship.name if ship and is_boarder else None

    def is_party_ship(self, id_: Id) -> bool:
        return is_ship(id_) and is_party(self._state, id_)

    def find_party_ship_name(self) -> str | None:
        """Return the name of the party's ship, if they have exactly one."""
        names = [ship.name for ship in self._state.ships.values() if self.is_party_ship(ship.id)]
        return names[0] if len(names) == 1 else None

    def find_armed_ship_name(self, person_id: Id) -> str | None:
        """Return the name of the ship that `person_id` is aboard, if she has engines."""
        ship = self._state.find_ship_of(self._state.people[person_id])
        return ship.name if ship and ship.engines else None

    def list_engine_owner_names(self, query: str) -> list[str]:
        """Return the names of the ships with an engine that matches `query`."""
        return [
            ship.name
            for ship in self._state.ships.values()
            if find_matches(query, get_names_of_kind(self._state, "engine", ship.id))
        ]
