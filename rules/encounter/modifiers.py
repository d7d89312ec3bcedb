"""The lifecycle of an encounter's named modifiers, and the `modifier` handlers."""

import math
import re
from collections.abc import Callable

from decklog import actions
from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.state import State
from decklog.rules.combat.concentration import find_concentration
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_encounter, require_phase, require_present
from decklog.rules.core.recorded_choices import has_ended_complication
from decklog.rules.core.registry import register_handler
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.game_system.registry import get_system
from decklog.text.matching import normalize_name
lazy from decklog.rules.conditions.handlers import apply_condition

# A statistic in a modifier's name: `AC cover`, `to attack from the smoke` or `cover to AC`.
_STATISTIC_PATTERN = r"(?i)^(?:to )?(ac|attack|hit|damage|save|speed)s?\b|\b(ac)\b"
_FEET_PATTERN = re.compile(r"(?:ft|feet|foot)\b", re.IGNORECASE)


def add_modifier(context: DecisionContext, modifier: ev.Modifier) -> None:
    sheet = modifier.model_copy(update={"hidden": context.is_secret})
    context.emit(ev.ModifierAdded(modifier=context.allocate_id("m"), sheet=sheet))


def end_modifiers(context: DecisionContext, predicate: Callable[[ev.Modifier], bool]) -> None:
    """End the modifiers that match `predicate`. A complication ends with its last modifier."""
    modifiers = context.state.active_encounter.modifiers if context.state.active_encounter else {}
    for modifier_id, modifier in list(modifiers.items()):
        if predicate(modifier):
            context.emit(ev.ModifierEnded(modifier=modifier_id))
            source = modifier.source
            if source in context.state.complications and all(
                remaining.source != source for remaining in modifiers.values()
            ):
                context.emit(ev.ComplicationEnded(complication=source))


def end_timed_modifiers(context: DecisionContext) -> None:
    """End each modifier that has a round count, at the end of the phase that it was counted in."""
    end_modifiers(context, lambda modifier: modifier.rounds is not None)


def end_orphaned_modifiers(context: DecisionContext) -> None:
    """End each modifier whose `source` is a condition that the entry has ended."""
    ended_ids = {event.condition for event in context.events if type(event) is ev.ConditionEnded}
    end_modifiers(context, lambda modifier: modifier.source in ended_ids)


def _find_source_condition(state: State, action: actions.ModifierAdd) -> ev.Id | None:
    """Return the ship's condition that has the name of the modifier, or that of its spell."""
    names = {normalize_name(name) for name in (action.name, action.spell) if name}
    conditions = state.ships[action.ship].conditions.items()
    return next((id_ for id_, sheet in conditions if normalize_name(sheet.name) in names), None)


def count_down_modifiers(context: DecisionContext) -> None:
    """Decrement each timed modifier's `wait`, or else its `rounds`, and end the expired ones."""
    countdowns = {
        modifier_id: ev.Countdown(
            rounds=modifier.rounds if modifier.wait else modifier.rounds - 1,
            wait=max(modifier.wait - 1, 0),
        )
        for modifier_id, modifier in context.state.encounter.modifiers.items()
        if modifier.rounds
    }
    if countdowns:
        context.emit(ev.ModifiersAged(left=countdowns))
        end_modifiers(context, lambda modifier: modifier.rounds == 0)


def _find_statistic(context: DecisionContext, action: actions.ModifierAdd) -> str | None:
    """Return the statistic in `action.name`, unless `speed` or the recorded entry overrides it."""
    recorded_events = context.recorded.events if context.recorded else ()
    was_check_modifier = any(
        isinstance(event, ev.ModifierAdded)
        and (event.sheet.name, event.sheet.applies_to) == (action.name, "checks")
        for event in recorded_events
    )
    match = re.search(_STATISTIC_PATTERN, action.name)
    if match is None or action.speed or was_check_modifier:
        return None
    return (match[1] or match[2]).lower()


@register_handler(actions.ModifierAdd, require_phase("chase", "approach", "contest"))
def handle_modifier_add(context: DecisionContext, action: actions.ModifierAdd) -> None:
    require_present(context.state, action.ship)
    action.check_duration_not_repeated()
    if not action.anyway:
        action.check_no_unparsed_duration()
    inherit_secrecy(context, action.name)
    feet_per_speed = get_system(context.state).ships.FEET_PER_SPEED
    if feet_per_speed and _FEET_PATTERN.match(action.name):
        value = math.trunc(action.value / feet_per_speed) or (action.value > 0) - (action.value < 0)
        name = f"{abs(action.value)} {action.name}"
        action = action.model_copy(update={"value": value, "name": name, "speed": True})
    statistic = _find_statistic(context, action)
    if statistic in ("ac", "attack", "hit"):
        condition = actions.ConditionAdd(
            person=action.ship,
            name=action.name,
            rounds=action.rounds,
            ac=action.value if statistic == "ac" else None,
            attack=None if statistic == "ac" else action.value,
        )
        apply_condition(context, condition)
        return
    if statistic in ("damage", "save"):
        raise InvalidInputError(
            f"A modifier changes opposed rolls or speed, and '{action.name}' names {statistic}.",
            t"For that, use {cite_command('condition add', cite_option('damage'))} "
            t"or {cite_option('saves')}. Otherwise, begin the name with another word.",
            parameters=("name",),
        )
    add_modifier(
        context,
        ev.Modifier(
            name=action.name,
            ship=action.ship,
            value=action.value,
            applies_to="speed" if action.speed or statistic == "speed" else "checks",
            rounds=action.rounds,
            source=_find_source_condition(context.state, action)
            or find_concentration(context.state, vars(context.action)["by"], action.spell),
        ),
    )


def _require_modifier(state: State) -> None:
    if not state.encounter.modifiers:
        raise RuleViolationError("No modifier is in play.")


@register_handler(actions.ModifierEnd, require_encounter, _require_modifier)
def handle_modifier_end(context: DecisionContext, action: actions.ModifierEnd) -> None:
    selected = context.state.encounter.modifiers[action.modifier]
    # If the recorded entry also ended the complication, end any modifiers of that complication
    # that an amendment has added since.
    source = selected.source if has_ended_complication(context.recorded, selected.source) else ""
    end_modifiers(context, lambda modifier: modifier is selected or modifier.source == source)
