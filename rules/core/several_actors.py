"""Actions whose `by`, or whose attack's `target`, names several: shared or repeated."""

from collections.abc import Callable

from decklog import actions
from decklog import events as ev
from decklog.actions.base.parameters import get_parameters
from decklog.actions.base.selectors import join_ids, split_ids
from decklog.errors.exceptions import InvalidInputError
from decklog.events import Id
from decklog.projections.sides import is_present
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import split_d20_input
from decklog.rules.core.rolls import split_dice_input
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.text.formatting import compress_ranges, format_count, join_words

type _Runner = Callable[[DecisionContext], None]

_MAX_NAMES_LENGTH = 200
_D20_FIELDS = ("attack", "confirm", "total")


def run_for_several(context: DecisionContext, run_handler: _Runner) -> None:
    """Call `run_handler` for each actor of an action with its own dice, and otherwise once."""
    for field_name in ("by", "target"):
        if selector := getattr(context.action, field_name, None):
            ids = _select_active_ids(context.state, split_ids(selector), field_name == "by")
            context.update_action(**{field_name: join_ids(ids)})
    action = context.action
    actor_ids = split_ids(selector) if (selector := vars(action)["by"]) else []
    if len(actor_ids) < 2 and len(split_ids(getattr(action, "target", None) or "")) < 2:
        run_handler(context)
    elif isinstance(action, actions.Attack | actions.ContactManoeuvre | actions.Roll):
        _repeat_action(context, run_handler)
    elif isinstance(action, actions.Fire | actions.Volley) and action.ship:
        for actor_id in actor_ids:
            record_meeting_if_witnessed(context, actor_id, action.ship)
        context.emit(ev.Credited(effect="gunnery", actors=tuple(actor_ids), targets=(action.ship,)))
        context.update_action(by=None)  # the ship fires
        run_handler(context)
        context.update_action(by=action.by)
    else:
        run_handler(context)  # `credit_effect`, or the fate's event, names them all


def _select_active_ids(state: State, ids: list[Id], must_stand: bool) -> list[Id]:
    """Omit the dead or, with `must_stand`, the fallen, and then the absent. Never omit all."""

    def is_active(id_: Id) -> bool:
        person = state.people.get(id_)
        return person is None or (person.is_standing if must_stand else person.state != "dead")

    ids = list(filter(is_active, ids)) or ids
    return [id_ for id_ in ids if state.active_encounter and is_present(state, id_)] or ids


def _repeat_action(context: DecisionContext, run_handler: _Runner) -> None:
    """Run the action for each actor or target. A typed die is for all, or a list has one each."""
    state, action = context.state, context.action
    ids_by_field = {
        field_name: split_ids(selector)
        for field_name in ("by", "target")
        if (selector := getattr(action, field_name, None))
    }
    values_by_field = ids_by_field | {
        parameter.field_name: split_d20_input(state, value)
        if parameter.field_name in _D20_FIELDS
        else split_dice_input(value)
        for parameter in get_parameters(type(action))
        if parameter.kind == "dice" and (value := getattr(action, parameter.field_name)) is not None
    }
    repeated_ids = max(ids_by_field.values(), key=len)
    for field_name, values in values_by_field.items():
        if len(values) not in (1, len(repeated_ids)):
            names = join_words(compress_ranges(map(state.get_name, repeated_ids)))
            noun = "name" if field_name in ids_by_field else "roll"
            raise InvalidInputError(
                f"There are {format_count(len(values), noun)} for {names[:_MAX_NAMES_LENGTH]}.",
                "Give one for all, or one for each in that order. A roll of _ is the app's.",
                parameters=(field_name,),
            )
    has_several_targets = len(ids_by_field.get("target", ())) > 1
    for index in range(len(repeated_ids)):
        update = {name: values[index % len(values)] for name, values in values_by_field.items()}
        target = state.people.get(update.get("target", ""))
        if index and target and target.state == "dead":
            continue
        context.action = action.model_copy(update=update)
        context.repetition_key = update["target"] if has_several_targets else ""
        run_handler(context)
        action = action.model_copy(update={"secret": context.is_secret})  # it may be inherited
    context.action, context.repetition_key = action, None
