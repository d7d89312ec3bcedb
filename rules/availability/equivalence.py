"""Which dry runs must have the same result, so that a page makes only one of them.

A property test compares each answer with that of its own dry run.
"""

from collections.abc import Callable, Hashable

from decklog.events import Id
from decklog.projections.audience import is_hidden, is_known, is_party
from decklog.projections.sides import get_side, is_creature
from decklog.projections.state import State
from decklog.rules.availability.field_values import get_weapon_names
from decklog.rules.seamanship.handling import list_damaged_parts

# Returns the class of a ship or person. The last argument is the id of the current actor.
type Classifier = Callable[[State, Id, Id | None], Hashable]


def _classify_by_health(state: State, id_: Id, actor_id: Id | None) -> Hashable:
    return state.people[id_].state == "dead" if id_ in state.people else id_


def _classify_attack_target(state: State, id_: Id, actor_id: Id | None) -> Hashable:
    if person := state.people.get(id_):
        return (
            person.state == "dead",
            id_ == actor_id,
            bool(state.active_encounter) and is_creature(state, id_),
        )
    if encounter := state.active_encounter:
        return state.ships[id_].is_sunk, id_ in encounter.sides, id_ in encounter.exits, "ship"
    return state.ships[id_].is_sunk


def _classify_by_standing(state: State, id_: Id, actor_id: Id | None) -> Hashable:
    attributes: list[Hashable] = [is_party(state, id_), is_hidden(state, id_), is_known(state, id_)]
    if encounter := state.active_encounter:
        attributes += get_side(state, id_), encounter.exits.get(id_), id_ in encounter.flagship_ids
    if person := state.people.get(id_):
        return (*attributes, person.state, person.sheet.prisoner, id_ in state.absent_ids)
    ship = state.ships[id_]
    attributes += (
        ship.is_sinking,
        ship.is_sunk,
        all(is_known(state, item) for item in ship.person_ids),
    )
    return (*attributes, bool(ship.disabled_hands), bool(list_damaged_parts(ship)))


def classify_candidate(state: State, id_: Id, actor_id: Id | None) -> Hashable:
    """Return the class of a ship or person in any field of `CROWD_FORM_COMMANDS`."""
    weapon_names = tuple(get_weapon_names(state, id_))
    return (
        _classify_by_standing(state, id_, actor_id),
        _classify_attack_target(state, id_, actor_id),
        weapon_names,
    )


# The forms that list everyone. If one member of a class is a valid candidate, so are the others.
CROWD_FORM_COMMANDS = frozenset(
    ("attack", "cast", "condition add", "damage", "heal", "save", "temp-hp")
)

# The commands that a page offers once for each ship or person. Each is valid for all the members
# of a class, or for none. If its handler tests another attribute, add that to its classifier.
CLASSIFIERS: dict[str, Classifier] = {
    "attack": _classify_attack_target,
    **dict.fromkeys(("condition end", "heal"), _classify_by_health),
    **dict.fromkeys(
        (
            "aim",
            "crew recover",
            "join",
            "prize",
            "release",
            "repair",
            "reveal",
            "sink",
            "stabilize",
        ),
        _classify_by_standing,
    ),
}

# Each of these has valid arguments whenever its preconditions hold.
ALWAYS_COMPLETABLE_COMMANDS = frozenset(
    ("condition add", "damage", "loot", "note", "person add", "roll", "ship add", "tally", "time")
)
