"""Invariants of every revision: it discloses no secret, and leaves no past encounter active."""

from decklog import actions
from decklog import events as ev
from decklog.application.corrections.decisions import load_action
from decklog.application.corrections.rebase import Branch, Revision
from decklog.errors.exceptions import Refusal
from decklog.events.serialization.entry import Decision
from decklog.projections.copying import copy_state
from decklog.projections.state import State
from decklog.projections.visibility.redaction import PlayerRedactor
from decklog.rules.core.recorded_choices import get_recorded_ending


def enforce_invariants(
    recorded: Decision,
    revision: Revision,
    old: Branch,
    new: Branch,
    last_encounter_id: ev.Id | None,
) -> Revision:
    """Return `revision` of the amended entry, or of a later one, adjusted to the invariants."""
    if revision.decision is recorded:
        return revision
    revised, conflict = _keep_encounter_ending(recorded, revision, new, last_encounter_id)
    # A withheld reason may name a secret that the revised entry no longer refers to.
    if revised.action and _is_reason_withheld(recorded, old.state):
        revised = revised.model_copy(update={"reason_withheld": True})
    return Revision(revised, conflict)


def _is_reason_withheld(decision: Decision, before: State) -> bool:
    """Return whether the players see `decision` without its reason."""
    if decision.reason_withheld:
        return True
    if decision.secret or ev.Explained not in map(type, decision.events):
        return False
    entries = PlayerRedactor(copy_state(before)).redact_entry(decision)
    return not any(
        isinstance(record.event, ev.Explained) for entry in entries for record in entry.lines
    )


def _keep_encounter_ending(
    recorded: Decision, revision: Revision, new: Branch, last_encounter_id: ev.Id | None
) -> Revision:
    """End the encounter that `recorded` ended, which would otherwise absorb all later ones."""
    revised, encounter = revision.decision, new.state.active_encounter
    if not encounter or encounter.id == last_encounter_id or encounter.id != recorded.encounter:
        return revision
    if not get_recorded_ending(recorded) or get_recorded_ending(revised):
        return revision
    action = load_action(revised) if revised.action else actions.End(secret=recorded.secret)
    # The decider repeats an ending that it finds in the recorded events.
    events = (*revised.events, ev.EncounterEnded(outcome="ended"))
    result = new.redecide(revised.model_copy(update={"events": events}), action)
    if isinstance(result, Refusal) or not get_recorded_ending(result):
        return revision
    return Revision(
        result,
        "Its encounter would not be over, and others follow. It would be ended here, undecided.",
    )
