"""Handlers that begin a chase, or end it by one side's choice."""

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import (
    require_chase,
    require_manoeuvrable_quarry,
    require_no_encounter,
    require_ship,
    require_stern_chase,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.encounter.phases import begin_chase, begin_two_ship_encounter, end_chase


@register_handler(
    actions.Chase,
    require_no_encounter,
    require_ship,
    available_if=lambda state: len(state.ships) > 1,
)
def handle_chase(context: DecisionContext, action: actions.Chase) -> None:
    begin_two_ship_encounter(context, action.pursuer, action.quarry)
    begin_chase(
        context,
        ev.ChaseBegan(
            pursuer=action.pursuer,
            quarry=action.quarry,
            rules=action.rules,
            lead=action.lead,
            haven=action.haven,
            wind=action.wind,
        ),
    )


@register_handler(actions.ComeAbout, require_chase)
def handle_come_about(context: DecisionContext, action: actions.ComeAbout) -> None:
    context.actor = context.state.chase.quarry
    end_chase(context, "caught", "came-about")


@register_handler(actions.GiveUp, require_chase)
def handle_give_up(context: DecisionContext, action: actions.GiveUp) -> None:
    context.actor = context.state.chase.pursuer
    end_chase(context, "escaped", "gave-up")


def _require_unseen_quarry(state: State) -> None:
    if not state.chase.is_quarry_unseen:
        quarry_name = state.get_name(state.chase.quarry)
        raise RuleViolationError(
            f"{quarry_name} is in plain sight.",
            t"She must first {cite_command('hide')}, which takes {cite_command('cover')}.",
        )


@register_handler(
    actions.SlipAway, require_stern_chase, _require_unseen_quarry, require_manoeuvrable_quarry
)
def handle_slip_away(context: DecisionContext, action: actions.SlipAway) -> None:
    end_chase(context, "escaped", "slipped-away")


@register_handler(actions.Ambush, require_stern_chase, _require_unseen_quarry)
def handle_ambush(context: DecisionContext, action: actions.Ambush) -> None:
    end_chase(context, "caught", "ambush")
