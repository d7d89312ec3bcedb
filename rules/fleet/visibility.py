"""The handler for `reveal`, which makes a ship or a person known to the players."""

from decklog import actions
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import NoChangeError, RuleViolationError
from decklog.errors.message import cite_command, format_message
from decklog.events import Id
from decklog.projections.audience import is_hidden, is_known
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.core.visibility import reveal_if_unmet
from decklog.rules.fleet.people import change_person
from decklog.rules.fleet.ships import change_ship
from decklog.text.formatting import compress_ranges, join_words


def _require_unknown_entity(state: State) -> None:
    if all(is_known(state, id_) for id_ in [*state.ships, *state.people]):
        hint = format_message(t"For a secret entry, use {cite_command('declassify')}.")
        raise NoChangeError("The players know of every ship and person.", hint)


@register_handler(actions.Reveal, _require_unknown_entity)
def handle_reveal(context: DecisionContext, action: actions.Reveal) -> None:
    entity_ids = split_ids(action.name)
    for entity_id in entity_ids:
        _reveal_entity(context, entity_id)
    if not context.events:
        names = join_words(compress_ranges(map(context.state.get_name, entity_ids)))
        hint = format_message(t"{cite_command('status')} marks those who are.")
        raise NoChangeError(f"{names} {'are' if len(entity_ids) > 1 else 'is'} not hidden.", hint)


def _reveal_entity(context: DecisionContext, entity_id: Id) -> None:
    state = context.state
    if is_known(state, entity_id):
        for person in state.get_people_aboard(entity_id):
            reveal_if_unmet(context, person.id)
        return
    if ship := state.ships.get(entity_id):
        change_ship(context, ship, ship.sheet.model_copy(update={"hidden": False}))
    else:
        person = state.people[entity_id]
        if person.sheet.ship and not is_known(state, person.sheet.ship):
            ship_label = "a hidden ship" if is_hidden(state, person.sheet.ship) else "an unmet ship"
            hint = f"First reveal {state.get_name(person.sheet.ship)}."
            raise RuleViolationError(f"{person.name} is aboard {ship_label}.", hint)
        change_person(context, person, hidden=False)
    reveal_if_unmet(context, entity_id)
