"""How pending proposals relate to the state and to other actions. Only the GM may read this."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from decklog import events as ev
from decklog.actions import Action
from decklog.application.proposals.allow_list import ALLOWED_ACTIONS
from decklog.application.proposals.descriptions import format_summary
from decklog.application.proposals.errors import LostProposalsError
from decklog.application.proposals.player_view import PlayerView, ScopeLevel
from decklog.application.proposals.snapshot import Snapshot
from decklog.application.proposals.store import Fields, Proposal
from decklog.errors.exceptions import NOTHING_RECORDED, Refusal
from decklog.rules.guidance.reminders import format_missing_d20, format_omitted_hidden_modifiers
from decklog.rules.simulator import Simulator


class Review(NamedTuple):
    """The result of a proposal's dry run."""

    problem: str | None = None  # why it cannot be accepted as it is
    is_secret: bool = False  # whether its entry would be secret
    reminders: Sequence[str] = ()


def review_proposal(snapshot: Snapshot, simulator: Simulator, proposal: Proposal) -> Review:
    """Make a dry run of `proposal`. `simulator` has the state of `snapshot`."""
    state = snapshot.state
    try:
        snapshot.check_fits(proposal)
        decision = simulator.decide(proposal.build_action())
    except Refusal as refusal:
        return Review(refusal.problem)
    reminders = [
        format_omitted_hidden_modifiers(event, state)
        if event.source == "called" and event.outcome
        else format_missing_d20(event, state)
        for event in decision.events
        if type(event) is ev.Rolled
    ]
    actor_id = state.current_turn.actor_id if state.current_turn else proposal.person_id
    is_for_turn = ALLOWED_ACTIONS[proposal.action].scope_level is ScopeLevel.TURN
    if is_for_turn and proposal.action != "round" and actor_id != proposal.person_id:
        reminders.append(f"It is still {state.get_name(actor_id)}'s turn.")
    if proposal.replaced_fields is not None:
        reminders.append(
            f"It replaces “{format_summary(state, proposal.action, proposal.replaced_fields)}”."
        )
    return Review(None, decision.secret, list(dict.fromkeys(filter(None, reminders))))


def merge_proposals(
    snapshot: Snapshot, action: Action, included: Sequence[Proposal]
) -> tuple[Action, list[Proposal]]:
    """Return `action` with the pending proposals that belong in its entry, and all its proposals.

    Those are the dice of a `round` that `action` does not give, and the end of the turn that a
    plain `next` ends. `action` already has the fields of the proposals in `included`.
    """
    name, proposals = action.command_name, list(included)
    if name != "round" and (name != "next" or vars(action)["person"]):
        return action, proposals
    fields = action.dump_arguments()
    for proposal in reversed(snapshot.list_fitting(name)):
        if (
            proposal not in included
            and (merged := _merge_fields(fields, proposal.fields)) is not None
        ):
            fields = merged
            proposals.append(proposal)
    return type(action).model_validate(fields), proposals


def check_none_invalidated(before: Snapshot, accepted_ids: Collection[str]) -> None:
    """Raise `LostProposalsError` if a proposal that fitted `before` does not fit the log's head.

    The proposals with `accepted_ids` are exempt.
    """
    if not (proposals := [item for item in before.pending if item.id not in accepted_ids]):
        return
    head = before.repository.get_head()
    state = before.repository.get_state(head.number)
    view = PlayerView(state)
    characters = {id_: item for id_, item in before.characters.items() if id_ in view.state.people}
    after = replace(before, head=head, state=state, view=view, characters=characters)
    simulator_before, simulator_after = Simulator(before.state), Simulator(state)
    descriptions = [
        f"{before.state.get_name(item.person_id)}, "
        f"“{format_summary(before.state, item.action, item.fields)}”. {problem}"
        + (" You can still edit it." if after.is_editable(item) else "")
        for item in proposals
        if (problem := review_proposal(after, simulator_after, item).problem)
        and not review_proposal(before, simulator_before, item).problem
    ]
    if descriptions:
        problem = f"After this, you could not accept as sent: {' '.join(descriptions)}"
        raise LostProposalsError(problem, NOTHING_RECORDED)


def _merge_fields(fields: Fields, other_fields: Fields) -> Fields | None:
    """Return the union of both, with lists joined, or None if they differ in another value."""
    merged = other_fields | fields
    for name, value in other_fields.items():
        if isinstance(value, list):
            merged[name] = list(dict.fromkeys((*value, *merged[name])))
        elif str(value) != str(merged[name]):
            return None
    return merged
