"""Deciding a later entry again after an amendment: its numbers may change, but not its actors."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.action import Action, EncounterAction, get_stored_action_ids
from decklog.actions.base.parameters import get_parameters
from decklog.actions.base.selectors import MultipleReference, join_ids, split_ids
from decklog.application.corrections.decisions import (
    is_secret_decision,
    load_action,
    strike_decision,
)
from decklog.application.corrections.divergence import can_read_parts
from decklog.application.corrections.invariants import enforce_invariants
from decklog.application.corrections.rebase import Branch, Revision
from decklog.application.corrections.rule_drift import can_replay_events, detect_rule_drift
from decklog.errors.exceptions import Refusal, RuleViolationError
from decklog.errors.message import join_messages
from decklog.events.serialization.entry import Decision
from decklog.projections.state import State
from decklog.rules.core.recorded_choices import get_actor_targets, get_recorded_turn
from decklog.text.formatting import join_words

_OTHER_ENCOUNTER = "It falls in another encounter."


def redecide_entry(
    recorded: Decision, old: Branch, new: Branch, *, last_encounter_id: ev.Id | None
) -> Revision:
    """Return the revision of `recorded` for the branch `new`."""
    parts = new.differing_parts
    if parts is not None and not can_read_parts(recorded, old.state, parts):
        return Revision(recorded)
    revision = _compute_revision(recorded, load_action(recorded), old, new)
    return enforce_invariants(recorded, revision, old, new, last_encounter_id)


def _compute_revision(recorded: Decision, action: Action, old: Branch, new: Branch) -> Revision:
    encounter = new.state.active_encounter
    if isinstance(action, EncounterAction) and encounter and encounter.id != recorded.encounter:
        return Revision(strike_decision(recorded), f"{_OTHER_ENCOUNTER} It would be struck.")
    try:
        remapped = _remap_action(recorded, action, old, new)
    except Refusal as refusal:
        return _strike_or_pass_turn(recorded, refusal.problem, new)
    result, conflict = new.redecide(recorded, remapped), None
    if isinstance(result, Decision) and not result.secret and is_secret_decision(recorded):
        # The entry that made its name secret is gone, which must not declassify this one.
        remapped = remapped.model_copy(update={"secret": True})
        result = new.redecide(recorded, remapped)
        if isinstance(result, Decision) and _get_outcome(result) == _get_outcome(recorded):
            return Revision(result)
    if _get_outcome(result) == _get_outcome(recorded):
        return Revision(recorded)
    if new.new_rolls:
        conflict = f"It needs {new.new_rolls[0]}, which was never rolled. The app would roll it."

    unamended = old.redecide(recorded, action)
    is_unaffected = _get_outcome(unamended) == _get_outcome(result)  # only newer rules change it
    if is_unaffected and can_replay_events(recorded, old.state, new.state):
        return Revision(recorded)
    conflict = detect_rule_drift(recorded, unamended) or conflict

    if isinstance(result, Refusal):
        return _retry_without_removed_entities(recorded, remapped, result, old.state, new)
    if cause := _find_actor_conflict(recorded, result, action):
        return _strike_or_pass_turn(recorded, cause, new)
    if (turn := get_recorded_turn(result)) and not get_recorded_turn(recorded):
        conflict = f"It would now pass the turn to {new.state.get_name(turn.person)}."
    dropped_activity = _find_dropped_activity(recorded, result, old.state, new.state)
    return Revision(result, dropped_activity or conflict)


def _get_outcome(result: Decision | Refusal) -> object:
    """Return the part of `result` by which two results are compared."""
    if isinstance(result, Refusal):
        return result.problem
    return result.events, result.encounter, result.phase


def _remap_action(recorded: Decision, action: Action, old: Branch, new: Branch) -> Action:
    """Return `action` adjusted for the weapons, sessions and flagship order of `new`."""
    if isinstance(action, actions.PersonalAttack):
        return _remap_weapon(recorded, action, old.state, new.state)
    if isinstance(action, actions.Note | actions.LedgerAction):
        return _remap_session(action, old, new)
    if isinstance(action, EncounterAction) and _are_sides_swapped(old.state, new.state):
        return action.with_flagships_swapped()
    return action


def _are_sides_swapped(old: State, new: State) -> bool:
    old_encounter, new_encounter = old.active_encounter, new.active_encounter
    if old_encounter is None or new_encounter is None:
        return False
    return any(
        new_encounter.sides.get(ship_id, side) != side
        for side, ship_id in old_encounter.flagship_by_side.items()
    )


def _remap_session(action: actions.Note | actions.LedgerAction, old: Branch, new: Branch) -> Action:
    """Return `action` with the number that its game session has in `new`."""
    if action.session is None or (old_start := old.session_entries.get(action.session)) is None:
        return action
    for number, new_start in new.session_entries.items():
        if new_start == old_start:
            return action.model_copy(update={"session": number})
    raise RuleViolationError(f"Its session {action.session} would not have begun.")


def _remap_weapon(recorded: Decision, action: Action, old: State, new: State) -> Action:
    """Return `action` with the recorded weapon, matched by name or, if renamed, by index."""
    attack = next(event for event in recorded.events if isinstance(event, ev.PersonAttacked))
    if attack.person not in new.people:
        return action  # the handler will refuse it
    old_names = [weapon.name for weapon in old.people[attack.person].sheet.weapons]
    new_names = [weapon.name for weapon in new.people[attack.person].sheet.weapons]
    if attack.weapon not in old_names:
        return action  # not a stored weapon: the action gave its dice
    if attack.weapon in new_names:
        return action.model_copy(update={"weapon": attack.weapon})
    weapon_index = old_names.index(attack.weapon)
    if weapon_index < len(new_names) and new_names[weapon_index] not in old_names:
        return action.model_copy(update={"weapon": new_names[weapon_index]})
    raise RuleViolationError(f"{new.get_name(attack.person)} would not have {attack.weapon}.")


def _retry_without_removed_entities(
    recorded: Decision, action: Action, refusal: Refusal, old: State, new: Branch
) -> Revision:
    """Decide a refused `action` again without the ships and people that the amendment removed."""
    removed_ids = [
        id_
        for id_ in sorted(get_stored_action_ids(recorded.action))
        if _is_in_play(id_, old) and not _is_in_play(id_, new.state)
    ]
    if not removed_ids:
        return _strike_or_pass_turn(recorded, refusal.problem, new)
    cause = f"{join_words(map(old.get_name, removed_ids))} would not be in play."
    result = new.redecide(recorded, _remove_ids(action, removed_ids))
    if isinstance(result, Refusal) or _find_actor_conflict(recorded, result, action):
        return _strike_or_pass_turn(recorded, cause, new)
    return Revision(result, f"{cause} The rest would go on.")


def _is_in_play(id_: ev.Id, state: State) -> bool:
    return id_ in state.ships or id_ in state.people


def _remove_ids(action: Action, removed_ids: list[ev.Id]) -> Action:
    """Return `action` without `removed_ids` in its fields that select several entities."""

    def filter_selector(selector: str) -> str:
        return join_ids(id_ for id_ in split_ids(selector) if id_ not in removed_ids)

    update: dict[str, object] = {}
    for parameter in get_parameters(type(action)):
        value = getattr(action, parameter.field_name)
        if not (value and isinstance(parameter.entity_reference, MultipleReference)):
            continue
        if parameter.is_repeatable:
            update[parameter.field_name] = tuple(filter(None, map(filter_selector, value)))
        elif remaining := filter_selector(value):  # with none left, the handler must refuse it
            update[parameter.field_name] = remaining
    return action.model_copy(update=update)


def _strike_or_pass_turn(recorded: Decision, cause: str, new: Branch) -> Revision:
    """Strike `recorded` or, if it began a turn that later entries played, reduce it to `next`."""
    if get_recorded_turn(recorded):
        result = new.redecide(recorded, actions.Next(secret=recorded.secret))
        if isinstance(result, Decision) and result.encounter == recorded.encounter:
            return Revision(result, join_messages((cause, "It would only pass the turn.")))
    return Revision(strike_decision(recorded), join_messages((cause, "It would be struck.")))


def _find_actor_conflict(recorded: Decision, revised: Decision, action: Action) -> str | None:
    """Return a message if `revised` has another encounter, phase, actor or target."""
    # `board` either continues the active encounter or starts one, and an `EncounterAction` on a
    # ship may also be valid on a voyage, so neither is refused in the wrong encounter.
    is_tied_to_encounter = isinstance(action, actions.Board | EncounterAction)
    if is_tied_to_encounter and revised.encounter != recorded.encounter:
        return _OTHER_ENCOUNTER
    if revised.phase != recorded.phase:
        return f"It falls in the {revised.phase}."
    old_targets, new_targets = get_actor_targets(recorded), get_actor_targets(revised)
    has_new_target = any(
        new_targets.get(activity, target) != target for activity, target in old_targets.items()
    )
    if has_new_target or revised.actor not in (None, recorded.actor):
        return "It would fall on someone else."
    return None


def _find_dropped_activity(
    recorded: Decision, revised: Decision, old: State, new: State
) -> str | None:
    """Return a message if `revised` lacks a part of `recorded`: a shot, a roll or a turn."""
    new_activities = get_actor_targets(revised)
    for activity in get_actor_targets(recorded):
        if activity in new_activities:
            continue
        verb, actor_id = activity
        engines = (ship.engines.get(actor_id) for ship in old.ships.values())
        # `old` is from before the entry, which may itself add the actor.
        sheets = (event.attached_sheet for event in recorded.events if event.subject_id == actor_id)
        sheet = next(filter(None, engines), None) or next(
            (sheet for sheet in sheets if isinstance(sheet, ev.PersonSheet)), None
        )
        name = sheet.name if sheet else old.get_name(actor_id)
        person = new.people.get(actor_id)
        cause = f" would be {person.state}, and" if person and person.state != "ok" else ""
        return f"{name}{cause} would not {verb}. The rest would go on."
    return None
