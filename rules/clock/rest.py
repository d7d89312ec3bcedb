"""The handler for `rest`: who rests, and for how long. The game system has the effects."""

from decklog import actions
from decklog.actions.base.selectors import split_ids
from decklog.projections.audience import is_hidden, is_party
from decklog.projections.state import Person, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.registry import register_handler
from decklog.rules.game_system.registry import get_system
from decklog.text.durations import SECONDS_PER_DAY, SECONDS_PER_HOUR
lazy from decklog.calendars.durations import parse_duration
lazy from decklog.calendars.instants import DAWN

NIGHT_SECONDS = 8 * SECONDS_PER_HOUR


@register_handler(actions.Rest)
def handle_rest(context: DecisionContext, action: actions.Rest) -> None:
    state = context.state
    named_ids = split_ids(action.person) if action.person else None
    people = [state.people[id_] for id_ in named_ids] if named_ids else _list_party(state)
    people = [person for person in people if person.state != "dead"]
    get_system(state).rest.apply_rest(context, people, action)


def _list_party(state: State) -> list[Person]:
    """Return the party's people and the players' characters, or everyone if none is visible."""
    people = list(state.people.values())
    party = [person for person in people if person.sheet.player or is_party(state, person.id)]
    return people if all(is_hidden(state, person.id) for person in party) else party


def get_rest_seconds(state: State, action: actions.Rest) -> int:
    """Return the duration in `action`, or by default that of a night's rest."""
    if action.takes:
        return parse_duration(action.takes)
    if action.bed:
        return SECONDS_PER_DAY
    until_dawn = (DAWN - state.clock.seconds) % SECONDS_PER_DAY if state.clock else 0
    return max(until_dawn, NIGHT_SECONDS)


def count_nights(seconds: int) -> int:
    """Return how many nights of sleep, at most one a day, fit in `seconds`."""
    return (seconds + SECONDS_PER_DAY - NIGHT_SECONDS) // SECONDS_PER_DAY
