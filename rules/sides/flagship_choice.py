"""The handler for `flagship`. Every action imports `flagships.py`, which therefore has none."""

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import NoChangeError, RuleViolationError
from decklog.errors.message import cite_command, format_message
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_present, require_undecided_encounter
from decklog.rules.core.registry import register_handler
from decklog.rules.sides.flagships import would_hide_encounter


def _has_consort(state: State) -> bool:
    return not set(state.encounter.ship_ids) <= set(state.encounter.flagship_ids)


@register_handler(actions.Flagship, require_undecided_encounter, available_if=_has_consort)
def handle_flagship(context: DecisionContext, action: actions.Flagship) -> None:
    state, ship = context.state, context.state.ships[action.ship]
    require_present(state, ship.id)
    if ship.id in state.encounter.flagship_ids:
        raise NoChangeError(
            f"{ship.name} is the flagship already.", t"{cite_command('status')} shows the sides."
        )
    if would_hide_encounter(state, ship.id):
        hint = format_message(
            t"First {cite_command('reveal')} her: the players see a flagship's rolls."
        )
        raise RuleViolationError(f"{ship.name} is hidden.", hint)
    if ship.is_sinking:
        raise RuleViolationError(f"{ship.name} is sinking.", "Name a ship that is afloat.")
    context.emit(ev.FlagshipNamed(ship=ship.id))
