"""Handlers for chase tactics: `shortcut`, `cover` and `hide`."""

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.state import State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import collect_ship_advantage, roll_opposed_check
from decklog.rules.core.preconditions import (
    require_manoeuvrable_pursuer,
    require_manoeuvrable_quarry,
    require_stern_chase,
)
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import collect_ship_mods
from decklog.rules.encounter.modifiers import add_modifier
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import resolve_skill_roll_spec

_SHORTCUT_SOURCE = "shortcut"


def _require_no_active_shortcut(state: State) -> None:
    if any(modifier.source == _SHORTCUT_SOURCE for modifier in state.encounter.modifiers.values()):
        raise RuleViolationError(
            "The last shortcut's bonus is not yet spent.", t"Play on with {cite_command('round')}."
        )


@register_handler(
    actions.Shortcut, require_stern_chase, _require_no_active_shortcut, require_manoeuvrable_pursuer
)
def handle_shortcut(context: DecisionContext, action: actions.Shortcut) -> None:
    """Give the pursuer a penalty for the next round, and a bonus for the round after it."""
    pursuer_id = context.actor = context.state.chase.pursuer
    context.emit(ev.ShortcutTaken(ship=pursuer_id))
    rules = get_rulebook(context.state).chase
    stages = (("shortcut risk", rules.shortcut_cost), ("shortcut gain", rules.shortcut_gain))
    for delay, (name, value) in enumerate(stages):
        modifier = ev.Modifier(
            name=name, ship=pursuer_id, value=value, rounds=1, wait=delay, source=_SHORTCUT_SOURCE
        )
        add_modifier(context, modifier)


@register_handler(actions.Cover, require_stern_chase)
def handle_cover(context: DecisionContext, action: actions.Cover) -> None:
    has_cover = not action.end
    if context.state.chase.cover == has_cover:
        terrain = "cover" if has_cover else "open water"
        raise RuleViolationError(
            f"The ships are in {terrain} already.",
            t"{cite_command('cover')} starts it, "
            t"{cite_command('cover', cite_option('end'))} ends it.",
            parameters=("end",),
        )
    context.emit(ev.CoverChanged(cover=has_cover))


def _require_hiding_allowed(state: State) -> None:
    if not state.chase.cover:
        raise RuleViolationError(
            "There is nowhere to hide.",
            t"First say that there is some, with {cite_command('cover')}.",
        )
    if state.chase.hiding_tried or state.chase.is_quarry_unseen:
        raise RuleViolationError("The quarry can try to hide once a round.")


@register_handler(
    actions.Hide, require_stern_chase, _require_hiding_allowed, require_manoeuvrable_quarry
)
def handle_hide(context: DecisionContext, action: actions.Hide) -> None:
    chase = context.state.chase
    context.actor = chase.quarry
    stealth_spec = resolve_skill_roll_spec(context, chase.quarry, "stealth")
    perception_spec = resolve_skill_roll_spec(context, chase.pursuer, "perception")
    quarry_mods = collect_ship_mods(context, action.mod, chase.quarry)
    effects = collect_ship_advantage(context, action.adv, action.dis, chase.quarry)
    stealth = roll_opposed_check(context, stealth_spec, quarry_mods, action.stealth, effects)
    pursuer_mods = collect_ship_mods(context, action.mod, chase.pursuer)
    effects = collect_ship_advantage(context, action.adv, action.dis, chase.pursuer)
    perception = roll_opposed_check(
        context, perception_spec, pursuer_mods, action.perception, effects
    )
    context.emit(ev.HidingTried(ship=chase.quarry, unseen=stealth > perception))
