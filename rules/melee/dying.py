"""The handler for `stabilize`, a dying person's check."""

from decklog import actions
from decklog.errors.exceptions import RuleViolationError
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.melee.turn_advance import advance_turn
from decklog.rules.melee.turn_order import can_anyone_act, get_current_actor
from decklog.text.formatting import join_words
lazy from decklog.rules.combat.credit import credit_effect
lazy from decklog.rules.combat.person_damage import roll_to_stabilize, update_person_state


def _require_dying_person(state: State) -> None:
    if all(person.state != "dying" for person in state.people.values()):
        raise RuleViolationError("Nobody is dying.")


@register_handler(actions.Stabilize, _require_dying_person)
def handle_stabilize(context: DecisionContext, action: actions.Stabilize) -> None:
    state = context.state
    is_helped = action.helped or action.by or action.spell or action.item
    dying_ids = [other.id for other in state.people.values() if other.state == "dying"]
    default_id = dying_ids[0] if action.by and len(dying_ids) == 1 else get_current_actor(state)
    person_id = action.person or context.resolve_actor(default_id)
    person = state.people[person_id] if person_id else None
    if person is None or person.state != "dying":
        dying_names = map(state.get_name, dying_ids)
        problem = f"{person.name} is not dying." if person else "It is nobody's turn."
        raise RuleViolationError(problem, f"Name who rolls: {join_words(dying_names, 'or')}.")
    if is_helped:
        with credit_effect(context, "stabilize", [person.id]):
            update_person_state(context, person, stable=True)
        return
    roll_to_stabilize(context, person, action)
    # Unless it rouses them, the check is their whole turn. Ending that prevents a second check.
    if person_id == get_current_actor(state) and not person.is_standing and can_anyone_act(state):
        advance_turn(context)
