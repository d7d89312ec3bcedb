"""Folds of conditions."""

from decklog import events as ev
from decklog.projections.audience import is_known
from decklog.projections.folds.registry import register_fold
from decklog.projections.folds.secrecy import register_hidden_names
from decklog.projections.state import State


@register_fold(ev.ConditionAdded)
def fold_condition_added(state: State, event: ev.ConditionAdded) -> None:
    sheet = event.sheet
    register_hidden_names(state, sheet)
    # A condition given to an unknown person stays secret after the players meet them.
    if event.person and not is_known(state, event.person):
        sheet = sheet.model_copy(update={"hidden": True})
    state.get_entity(event.subject_id).conditions[event.condition] = sheet


@register_fold(ev.Summoned)
def fold_summoned(state: State, event: ev.Summoned) -> None:
    if is_known(state, event.person):
        for member_id in event.members:
            state.people[member_id].known_summoner_id = event.person


@register_fold(ev.ConditionAged)
def fold_condition_aged(state: State, event: ev.ConditionAged) -> None:
    conditions = state.get_entity(event.subject_id).conditions
    condition = conditions[event.condition]
    conditions[event.condition] = condition.model_copy(update={"rounds": event.rounds})


@register_fold(ev.FormHpSet)
def fold_form_hp_set(state: State, event: ev.FormHpSet) -> None:
    conditions = state.get_entity(event.subject_id).conditions
    condition = conditions[event.condition]
    conditions[event.condition] = condition.model_copy(update={"form_hp": event.hp})


@register_fold(ev.ConditionEnded)
def fold_condition_ended(state: State, event: ev.ConditionEnded) -> None:
    if state.get_entity(event.subject_id).conditions.pop(event.condition).is_form:
        state.people[event.subject_id].temporary_hp = 0
