"""`rename --typo`: correcting a misspelt name in every entry, without deciding any again."""

import json
import re
from functools import partial
from typing import Any

from decklog import events as ev
from decklog.actions import (
    PersonImport,
    PersonPaste,
    PersonRename,
    ShipImport,
    ShipPaste,
    ShipRename,
)
from decklog.application.corrections.amendment import AmendmentBuilder
from decklog.application.corrections.amendment_result import Amendment
from decklog.application.corrections.decisions import copy_decision, load_action
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.events.serialization.entry import Decision
from decklog.events.serialization.upcasters import upcast_message
from decklog.projections.debts import format_debt_name
from decklog.rules.core.name_resolution import parse_entry_number
from decklog.rules.simulator import Simulator
lazy from decklog.parsers.roster import replace_cell
lazy from decklog.parsers.stat_blocks.splitter import split_stat_blocks

_PASTE_COMMANDS = (ShipPaste.command_name, PersonPaste.command_name)


def correct_typo(
    repository: CampaignRepository, head: int, rename: PersonRename | ShipRename, seed: int | None
) -> Amendment:
    """Apply `rename` to every entry that has the old name. Call it inside `begin_write`."""
    state = repository.get_state(head)
    # A dry run as an ordinary rename resolves the old name to an id, and validates the new name.
    [id_] = load_action(Simulator(state).run(rename).decision).get_referenced_ids()
    old_name = state.get_name(id_)
    respell = partial(_respell_decision, id_=id_, old_name=old_name, new_name=rename.name)
    decisions = repository.get_effective_stream(head).read_decisions(parse_entry_number(id_))
    first = next(decision for decision in decisions if respell(decision) is not decision)
    _check_not_group_member(first, id_)
    notice = f"{old_name} is now spelt {rename.name} in every entry."
    builder = AmendmentBuilder(repository, head, first.number, seed)
    return builder.rewrite(respell, notice, rename.reason)


def _check_not_group_member(decision: Decision, id_: ev.Id) -> None:
    """Refuse if `decision` generated the name of `id_` for a group: no field of it has the name."""
    for event in decision.events:
        if isinstance(event, ev.PersonAdded) and event.person == id_ and event.sheet.extra:
            raise RuleViolationError(
                f"{event.sheet.name} is named after the group of entry {decision.number}.",
                t"Correct the group with {cite_command('amend', str(decision.number))}, "
                t"or leave out {cite_option('typo')}.",
                parameters=("typo",),
            )


def _respell_decision(decision: Decision, id_: ev.Id, old_name: str, new_name: str) -> Decision:
    """Return `decision` with `id_` renamed, or `decision` itself if it lacks `old_name`."""
    events = tuple(_respell_event(event, id_, old_name, new_name) for event in decision.events)
    if decision.action is None:
        return decision
    # A roster has the name of its people's ship, where other actions have an id.
    is_roster_aboard = decision.action["type"] == PersonImport.command_name and any(
        isinstance(event, ev.PersonAdded) and event.sheet.ship == id_ for event in events
    )
    if events == decision.events and not is_roster_aboard:
        return decision
    fields = _respell_fields(decision.action, old_name, new_name)
    return copy_decision(decision, events=events, action=decision.action | {"with": fields})


def _respell_event(event: ev.Event, id_: ev.Id, old_name: str, new_name: str) -> ev.Event:
    if (
        type(event) is ev.TallyChanged
        and event.creditor == id_
        and event.name == format_debt_name(event.name, old_name)
    ):
        return event.model_copy(update={"name": format_debt_name(event.name, new_name)})
    if event.subject_id != id_ or not isinstance(event, ev.EntitySheetEvent):
        return event
    if event.sheet.name != old_name:
        return event
    return event.model_copy(update={"sheet": event.sheet.model_copy(update={"name": new_name})})


def _respell_fields(stored_action: dict[str, Any], old_name: str, new_name: str) -> dict[str, Any]:
    """Return the fields with which `stored_action` would give `new_name`."""
    fields: dict[str, Any] = stored_action["with"]
    if stored_action["type"] == ShipImport.command_name:
        quoted_name = rf"""["'‘“]\s*{re.escape(old_name)}\s*["'’”]"""
        replacement = f"name = {json.dumps(new_name, ensure_ascii=False)}"
        toml = re.sub(rf"(?i:\bname)\s*=\s*{quoted_name}", lambda _: replacement, fields["toml"])
        return fields | {"toml": toml}
    if stored_action["type"] == PersonImport.command_name:
        return fields | {"text": replace_cell(fields["text"], old_name, new_name)}
    is_paste = stored_action["type"] in _PASTE_COMMANDS
    if is_paste and _has_several_blocks(stored_action):
        whole_name = rf"(?<!\w){re.escape(old_name)}(?!\w| [A-Z][a-z])"
        return fields | {"text": re.sub(whole_name, lambda _: new_name, fields["text"])}
    if is_paste or fields.get("name") == old_name:
        return fields | {"name": new_name}
    return fields


def _has_several_blocks(stored_paste: dict[str, Any]) -> bool:
    fields = upcast_message(stored_paste)["with"]
    return "block" not in fields and len(split_stat_blocks(fields["text"])) > 1
