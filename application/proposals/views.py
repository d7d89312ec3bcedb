"""The JSON that a player's page and the GM's page receive."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict, get_args

from decklog import events as ev
from decklog.actions import ACTIONS
from decklog.application.proposals.acceptance_status import AcceptanceStatus
from decklog.application.proposals.allow_list import (
    ALLOWED_ACTIONS,
    Permission,
    select_system_fields,
)
from decklog.application.proposals.calls import CALL_TYPES, select_public_fields
from decklog.application.proposals.descriptions import (
    format_summary,
    format_title,
    replace_ids_with_names,
)
from decklog.application.proposals.offers import is_usable, list_engine_names, list_weapon_names
from decklog.application.proposals.player_view import PlayerView
from decklog.application.proposals.review import review_proposal
from decklog.application.proposals.snapshot import AnswerStatus, Character, Snapshot
from decklog.application.proposals.store import Call, Fields, Notice, Proposal, StoredStatus
from decklog.errors.message import join_messages
from decklog.projections.state import Person
from decklog.projections.status import PersonStatus, TallyStatus
from decklog.rules.game_system.registry import get_system
from decklog.rules.melee.turn_order import list_people_without_initiative
from decklog.rules.simulator import Simulator


class ActionView(TypedDict):
    label: str
    fields: list[str]
    preset: Fields
    choices: dict[str, list[str]]
    is_usable: bool  # if not, the rules would refuse it, unless the GM overrides them


class CallView(TypedDict):
    id: str
    action: str
    label: str
    fields: Fields
    die_field: str


class OwnProposalView(TypedDict):
    id: str
    request: str | None
    action: str
    text: str
    status: StoredStatus | AcceptanceStatus | Literal["stale"]
    reason: str | None


class CharacterView(TypedDict):
    name: str
    person: PersonStatus
    tallies: list[TallyStatus]
    is_turn: bool
    turn: str
    targets: list[str]
    saves: list[str]
    actions: dict[str, ActionView]
    call: CallView | None
    proposals: list[OwnProposalView]


class PendingProposalView(TypedDict):
    id: str
    character: str
    action: str
    fields: Fields
    text: str
    problem: str | None
    reminders: list[str]
    call: str | None


class CallProgressView(CallView):
    answers: dict[str, AnswerStatus]
    rollers: dict[str, str]  # the id, by name, of everyone whom its completion records


class LinkView(TypedDict):
    id: str
    name: str
    player: str | None
    trusted: bool


class Inbox(TypedDict):
    proposals: list[PendingProposalView]
    notices: list[Fields]
    call: CallProgressView | None
    characters: list[LinkView]
    saves: list[str]


def build_character_view(
    snapshot: Snapshot,
    character: Character,
    proposals: Iterable[Proposal],
    acceptance_statuses: Mapping[str, AcceptanceStatus],
) -> CharacterView:
    """Return the page of `character`, who made `proposals`, from the players' view alone."""
    view, person = snapshot.view, character.person
    targets = _list_targets(view, person)
    call = snapshot.call if snapshot.answers.get(person.id) == "waiting" else None
    return {
        "name": person.name,
        "person": view.status["people"][person.name],
        "tallies": [tally for tally in view.status["tallies"] if tally["person"] == person.name],
        "is_turn": view.is_turn_of(person),
        "turn": view.public_scope,
        "targets": targets,
        "saves": list(get_system(snapshot.view.state).rolls.SAVE_PURPOSES),
        "actions": {
            name: _build_action_view(snapshot, person, name, permission, targets)
            for name, allowed in ALLOWED_ACTIONS.items()
            if (permission := allowed.get_permission(view, person))
        },
        "call": _build_call_view(call) if call else None,
        "proposals": [
            _build_own_proposal_view(snapshot, proposal, acceptance_statuses.get(proposal.id))
            for proposal in proposals
        ],
    }


def build_inbox(snapshot: Snapshot, notices: Iterable[Notice]) -> Inbox:
    simulator = Simulator(snapshot.state)
    return {
        "proposals": [_build_pending_view(snapshot, simulator, item) for item in snapshot.pending],
        "notices": list(map(_build_notice_view, notices)),
        "call": _build_call_progress_view(snapshot, snapshot.call) if snapshot.call else None,
        "characters": [
            {
                "id": person.id,
                "name": person.name,
                "player": person.sheet.player,
                "trusted": link.is_trusted,
            }
            for person, _, link in snapshot.characters.values()
        ],
        "saves": list(get_system(snapshot.view.state).rolls.SAVE_PURPOSES),
    }


def _list_targets(view: PlayerView, person: Person) -> list[str]:
    """Return the visible people and ships, with the living foes in the encounter first."""
    status, encounter = view.status, view.encounter
    member_names = {name for side in encounter["sides"] for name in side} if encounter else set()
    member_names -= encounter["out"].keys() if encounter else set()
    sort_keys = {
        name: (
            item["party"],
            member_names.isdisjoint((name, item["ship"])),
            item["state"] not in ("ok", "staggered", "disabled"),
        )
        for name, item in status["people"].items()
        if name != person.name and item["state"] != "dead"
    }
    sort_keys |= {
        name: (item["party"], name not in member_names, True)
        for name, item in status["ships"].items()
    }
    return sorted(sort_keys, key=sort_keys.__getitem__)


def _list_part_names(snapshot: Snapshot) -> list[str]:
    names = get_system(snapshot.view.state).parameter_overrides.choice_names
    return [names.get(part, part) for part in get_args(ev.Part)]


def _build_action_view(
    snapshot: Snapshot, person: Person, name: str, permission: Permission, targets: list[str]
) -> ActionView:
    permission = select_system_fields(snapshot.view, name, permission)
    choices: dict[str, list[str]] = {
        "target": targets,
        "at": [*targets, person.name] if name == "cast" else _list_part_names(snapshot),
        "kind": list(get_system(snapshot.view.state).rolls.SAVE_PURPOSES),
        "weapon": list_weapon_names(person, name),
        "engine": list_engine_names(snapshot, person) if name == "fire" else [],
    }
    return {
        "label": get_system(snapshot.view.state).parameter_overrides.get_label(ACTIONS[name]),
        "fields": list(permission.fields),
        "preset": replace_ids_with_names(snapshot.view.state, name, permission.preset),
        "choices": {key: values for key, values in choices.items() if key in permission.fields},
        "is_usable": is_usable(snapshot, person, name),
    }


def _build_call_view(call: Call) -> CallView:
    fields = select_public_fields(call.action, call.fields)
    return {
        "id": call.id,
        "action": call.action,
        "label": format_title(call.action, fields),
        "fields": fields,
        "die_field": CALL_TYPES[call.action].die_field,
    }


def _build_notice_view(notice: Notice) -> Fields:
    reminders = [join_messages(parts, separator="") for parts in notice.reminder_parts]
    return notice.model_dump(exclude={"reminder_parts"}) | {"reminders": reminders}


def _build_call_progress_view(snapshot: Snapshot, call: Call) -> CallProgressView:
    state = snapshot.state
    roller_ids = [id_ for id_, status in snapshot.answers.items() if status != "recorded"]
    if call.action == "initiative" and state.active_encounter:
        roller_ids += (person.id for person in list_people_without_initiative(state))
    return {
        **_build_call_view(call),
        "fields": call.fields,
        "answers": {state.get_name(id_): status for id_, status in snapshot.answers.items()},
        "rollers": {state.get_name(id_): id_ for id_ in roller_ids},
    }


def _build_own_proposal_view(
    snapshot: Snapshot, proposal: Proposal, acceptance_status: AcceptanceStatus | None
) -> OwnProposalView:
    is_stale = proposal.status == "pending" and snapshot.find_visible_conflict(proposal)
    return {
        "id": proposal.id,
        "request": proposal.request,
        "action": proposal.action,
        "text": format_summary(snapshot.view.state, proposal.action, proposal.public_fields),
        "status": "stale" if is_stale else acceptance_status or proposal.status,
        "reason": proposal.reason,
    }


def _build_pending_view(
    snapshot: Snapshot, simulator: Simulator, proposal: Proposal
) -> PendingProposalView:
    state, character = snapshot.state, snapshot.characters.get(proposal.person_id)
    problem, is_secret, reminders = review_proposal(snapshot, simulator, proposal)
    if is_secret:
        problem = "It has a secret name, so the players would not see this entry."
    return {
        "id": proposal.id,
        "character": character.person.name if character else proposal.character_name,
        "action": proposal.action,
        "fields": replace_ids_with_names(state, proposal.action, proposal.fields),
        "text": format_summary(state, proposal.action, proposal.fields),
        "problem": problem,
        "reminders": list(reminders),
        "call": proposal.call_id,
    }
