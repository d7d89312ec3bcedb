"""Who acts when an action's `by` is `party` or a group."""

from decklog.actions.base.selectors import join_ids, split_ids
from decklog.events import Id
from decklog.projections.audience import is_hidden
from decklog.projections.state import State
from decklog.rules.combat.condition_modifiers import is_incapacitated
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_lists import split_name_list
from decklog.rules.seamanship.roles import is_overboard


def filter_collective_actor(context: DecisionContext, typed_actors: str) -> None:
    """Omit from `by` the action's targets, the hidden, and whoever cannot act. Never omit all.

    `typed_actors` is `by` before name resolution. If it names each actor, none is omitted.
    """
    ids = split_ids(vars(context.action)["by"])
    if len(ids) <= max(len(split_ids(typed_actors)), len(split_name_list(typed_actors))):
        return
    target_ids = set(context.action.model_copy(update={"by": None}).get_referenced_ids())
    ids = [id_ for id_ in ids if id_ not in target_ids] or ids
    if not context.is_secret:  # the players would see an effect that nobody whom they know caused
        ids = [id_ for id_ in ids if not is_hidden(context.state, id_)] or ids
    context.update_action(by=join_ids([id_ for id_ in ids if _can_act(context.state, id_)] or ids))


def _can_act(state: State, id_: Id) -> bool:
    person = state.people.get(id_)
    return person is None or not (
        is_incapacitated(person) or person.sheet.prisoner or is_overboard(state, person)
    )
