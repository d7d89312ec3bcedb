"""`amend --keep-outcome`: correcting an entry's rolls without changing their effects."""

from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, Refusal, RuleViolationError
from decklog.errors.message import cite_option
from decklog.events.serialization.entry import Decision


def keep_recorded_outcome(recorded: Decision, revised: Decision) -> Decision:
    """Return `revised` with its own rolls, and every other event of `recorded`."""
    if revised.secret != recorded.secret:
        # What the recorded events introduced would stay visible to the players.
        raise InvalidInputError(
            t"{cite_option('keep-outcome')} cannot make an entry secret.",
            "Leave out one of the two.",
        )
    new_rolls = [event for event in revised.events if isinstance(event, ev.Rolled)]
    events: list[ev.Event] = []
    for event in recorded.events:
        if isinstance(event, ev.Rolled) and (roll := _pop_matching_roll(new_rolls, event)):
            events.append(roll.model_copy(update={"outcome": event.outcome}))
        else:
            events.append(event)
    if tuple(events) == recorded.events:
        raise RuleViolationError(
            f"That corrects no roll of entry {recorded.number}.",
            t"Leave out {cite_option('keep-outcome')}.",
        )
    events += [
        event for event in revised.events if isinstance(event, ev.Explained) and event not in events
    ]
    if not recorded.outcome_stands:
        events.append(ev.Explained(reason="the roll was corrected, and its outcome stands."))
    return revised.model_copy(update={"events": tuple(events), "outcome_stands": True})


def can_keep_outcome(recorded: Decision, revised: Decision) -> bool:
    try:
        keep_recorded_outcome(recorded, revised)
    except Refusal:
        return False
    return True


def _pop_matching_roll(rolls: list[ev.Rolled], recorded: ev.Rolled) -> ev.Rolled | None:
    """Remove and return the first of `rolls` with the roller, purpose and target of `recorded`."""
    for index, roll in enumerate(rolls):
        if _get_roll_key(roll) == _get_roll_key(recorded):
            return rolls.pop(index)
    return None


def _get_roll_key(roll: ev.Rolled) -> tuple[object, ...]:
    return roll.ship, roll.person, roll.purpose, roll.target
