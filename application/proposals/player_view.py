"""The players' view of one state, which is all that decides a response to a character's link."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from functools import cached_property

from decklog.events import Id
from decklog.projections.audience import Audience
from decklog.projections.state import Approach, Encounter, Person, Ship, State
from decklog.projections.status import EncounterStatus
from decklog.projections.status_builder import build_status
from decklog.rules.game_system.registry import get_system_name

_SCOPE_SEPARATOR = "."


class ScopeLevel(IntEnum):
    """What must stay the same between a proposal and its acceptance."""

    NONE = 0
    ENCOUNTER = 1
    TURN = 2  # also the phase, the range and the chase round


def truncate_scope(scope: str, level: ScopeLevel) -> str:
    """Return the part of `scope` that `level` compares."""
    return _SCOPE_SEPARATOR.join(scope.split(_SCOPE_SEPARATOR)[:level])


class PlayerView:
    """`status` is the players' status. `state` has only the ships and people in that status.

    Names are resolved in `state`, so a hidden name is an unknown one. Its entities keep their
    numbers, which must not be returned.
    """

    def __init__(self, state: State) -> None:
        audience = Audience(state, False, state.retroactively_hidden_ids)
        self.status = build_status(audience)
        self.state = State(
            system=get_system_name(state),
            house_rules=state.house_rules,
            latest_encounter=_filter_encounter(audience),
            ships={
                id_: replace(
                    ship,
                    engines={
                        engine_id: engine
                        for engine_id, engine in ship.engines.items()
                        if audience.can_see_numbers(id_) and audience.can_see_sheet(engine)
                    },
                    person_ids=tuple(filter(audience.can_see, ship.person_ids)),
                    conditions={},
                )
                for id_, ship in state.ships.items()
                if audience.can_see(id_)
            },
            people={
                id_: _filter_person(audience, person)
                for id_, person in state.people.items()
                if audience.can_see(id_)
            },
        )

    @property
    def encounter(self) -> EncounterStatus | None:
        """The encounter that the players see in play."""
        encounter = self.status["encounter"]
        is_over = not encounter or encounter["phase"] == "ended" or encounter["paused"]
        return None if is_over else encounter

    def is_turn_of(self, person: Person) -> bool:
        return bool(self.encounter and self.encounter["turn"] == person.name)

    def get_scope(self, level: ScopeLevel) -> str:
        """Return a token that changes whenever what `level` covers visibly does, but for a rename.

        It derives from ids, which count the secret entries too, so it must stay on the server.
        """
        return truncate_scope(self._scope, level)

    @cached_property
    def public_scope(self) -> str:
        """The token for `ScopeLevel.TURN` that a page gets. It derives from names."""
        return self._compute_scope({})

    @cached_property
    def _scope(self) -> str:
        entities: list[Ship | Person] = [*self.state.ships.values(), *self.state.people.values()]
        return self._compute_scope({entity.name: entity.id for entity in entities})

    def _compute_scope(self, ids_by_name: Mapping[str | None, Id]) -> str:
        encounter_key = turn_key = None
        if encounter := self.encounter:
            chase, wins = encounter["chase"], encounter["wins"] or {}
            encounter_key = [ids_by_name.get(name, name) for name in encounter["ships"]]
            turn_key = (
                encounter["phase"],
                encounter["range_ft"],
                chase and chase["rounds"],
                list(wins.values()),
                encounter["round"],
                ids_by_name.get(encounter["turn"], encounter["turn"]),
            )
        return _SCOPE_SEPARATOR.join(
            hashlib.sha256(ascii(key).encode()).hexdigest()[:12]
            for key in (encounter_key, turn_key)
        )


def _filter_person(audience: Audience, person: Person) -> Person:
    weapons = person.sheet.weapons if audience.can_see_numbers(person.id) else ()
    update = {"weapons": tuple(filter(audience.can_see_sheet, weapons))}
    return replace(person, sheet=person.sheet.model_copy(update=update), conditions={})


def _filter_encounter(audience: Audience) -> Encounter | None:
    """Return the active encounter with only its visible members and its public progress."""
    encounter = audience.state.active_encounter
    if not (
        encounter
        and audience.can_see_encounter(encounter)
        and audience.can_see(*encounter.flagship_ids)
    ):
        return None
    sides = {
        id_: side
        for id_, side in encounter.sides.items()
        if audience.can_see_in_encounter(encounter, id_)
    }
    return Encounter(
        encounter.id,
        number=0,
        sides=sides,
        flagship_by_side=encounter.flagship_by_side,
        initial_member_ids=(),
        exits={id_: kind for id_, kind in encounter.exits.items() if id_ in sides},
        phase=encounter.phase,
        is_fight=encounter.is_fight,
        chase=encounter.chase,
        wins=encounter.wins,
        approach=Approach(range_ft=encounter.approach.range_ft),
    )
