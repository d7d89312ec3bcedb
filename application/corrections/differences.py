"""Describing how an amendment changes the current state."""

from decklog.projections.copying import copy_state
from decklog.projections.diff import format_status_changes
from decklog.projections.state import Person, Ship, State
from decklog.rules.guidance.gm_status import build_gm_status
from decklog.rules.melee.turn_order import list_skipped_this_round


def describe_differences(old: State, new: State, head: int) -> list[str]:
    """Return one phrase for each difference between `old` and `new`, the states at `head`."""
    already_skipped = list_skipped_this_round(old)
    missed_turns = [
        f"{new.get_name(person_id)} has missed a turn this round"
        for person_id in list_skipped_this_round(new)
        if person_id not in already_skipped
    ]
    # A status is keyed by name, so the old state takes the new names before the comparison.
    old = copy_state(old)
    renames = [*_copy_names(old.ships, new.ships), *_copy_names(old.people, new.people)]
    statuses = (build_gm_status(state, head, with_legal_actions=False) for state in (old, new))
    return [*missed_turns, *renames, *format_status_changes(*statuses)]


def _copy_names[Entity: (Ship, Person)](
    old: dict[str, Entity], new: dict[str, Entity]
) -> list[str]:
    """Give each entity in `old` the name that it has in `new`, and describe each rename."""
    renames = []
    for id_, entity in old.items():
        if id_ in new and (name := new[id_].name) != entity.name:
            renames.append(f"{entity.name} is now {name}")
            entity.sheet = entity.sheet.model_copy(update={"name": name})
    return renames
