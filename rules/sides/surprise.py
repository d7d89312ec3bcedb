"""The handler for `surprise`."""

from decklog import actions
from decklog import events as ev
from decklog.projections.sides import are_foes, get_people_present, get_side
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_present, require_undecided_encounter
from decklog.rules.core.registry import register_handler
from decklog.rules.core.visibility import record_meeting_if_witnessed
from decklog.rules.game_system.registry import get_system
from decklog.rules.sides.victory import get_side_leader


@register_handler(actions.Surprise, require_undecided_encounter)
def handle_surprise(context: DecisionContext, action: actions.Surprise) -> None:
    record_surprise(context, action.name)


def record_surprise(context: DecisionContext, actor_id: ev.Id) -> None:
    """Record that the side of `actor_id` surprises its foes."""
    state, is_ship = context.state, ev.is_ship(actor_id)
    require_present(state, actor_id)
    target_id = get_side_leader(state, 1 - (get_side(state, actor_id) or 0))
    record_meeting_if_witnessed(context, actor_id, target_id)
    present_ids = (person.id for person in get_people_present(state))
    context.emit(
        ev.ManoeuvreMade(
            ship=actor_id if is_ship else None,
            person=None if is_ship else actor_id,
            manoeuvre=get_system(state).rolls.SURPRISE_MANOEUVRE,
            target=target_id,
            surprised=tuple(id_ for id_ in present_ids if are_foes(state, id_, actor_id)),
        )
    )
