"""Finding the options and typed dice that had no effect on a decision.

An input is unused if the action, decided again without it and with the same dice, gives the same
events. No handler therefore has to report what it ignores.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from decklog.actions import Action
from decklog.actions.base.parameters import Parameter, get_parameters
from decklog.actions.base.selectors import split_ids
from decklog.errors.exceptions import Refusal
from decklog.errors.message import cite_option, format_message, join_messages
from decklog.events import CAMPAIGN, PARTY, Rolled, RulingMade
from decklog.events.serialization.entry import Decision
from decklog.projections.state import State
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.core.rolls import get_typed_mods, parse_resolved_mod
lazy from decklog.rules.simulator import DivergenceError, Simulator

_ALWAYS_USED_FIELDS = (
    "full",
    "reason",
    "secret",
    "set",  # it is usually typed as an amount like `=3`
    "split",  # a split among one is still a split
)
# Their events omit a `target` that is the default, although it was used.
_IMPLICIT_TARGET_COMMANDS = ("grapple", "ram", "shear", "crew-fire")
# The fields in which events record these options, besides a field of the same name.
_EVENT_FIELD_NAMES = {"dc": "against", "type": "kind"}
_MAX_VALUE_LENGTH = 60

type _Fields = dict[str, Any]  # an action's fields as they are stored: JSON, with ids for names


class UnusedInput(NamedTuple):
    """An option, one value of a repeated option, or one typed die."""

    parameter: Parameter
    value: object

    def format_as_typed(self) -> str:
        """Return the input in command-line syntax, like `--crit-damage t9`."""
        parameter = self.parameter
        if parameter.kind != "switch":
            value = f"{self.value:g}" if isinstance(self.value, float) else str(self.value)
            return join_messages((parameter.citation, value[:_MAX_VALUE_LENGTH]))
        flag = parameter.option_name if self.value else parameter.negative_flag or ""
        return join_messages([cite_option(flag)])


def find_unused_inputs(
    before: State,
    action: Action,
    decision: Decision,
    dice: DiceSource,
    recorded: Decision | None = None,
) -> list[UnusedInput]:
    """Return the inputs of `action` that did not affect `decision`.

    `decision` is the result of `action` in the state `before`, with `dice` and `recorded`.
    """
    assert decision.action
    stored_fields = decision.action["with"]
    untyped_rolls = {key: roll for key, roll in dice.rolls.items() if key not in dice.typed_keys}
    simulator = Simulator(before)
    diverging_variants: list[Action] = []

    def has_same_events(variant: Action) -> bool:
        if variant in diverging_variants:  # options that require each other share a variant
            return False
        try:
            simulator.decide(
                variant,
                DiceSource(lambda: Random(0), untyped_rolls),
                number=decision.number,
                timestamp=decision.at,
                recorded=recorded,
                expected_events=decision.events,
            )
        except DivergenceError:
            diverging_variants.append(variant)
            return False
        return True

    def is_equivalent(variant: Action) -> bool:
        try:
            return has_same_events(variant)
        except Refusal as refusal:
            # Options that require each other, like --save and --dc, can only be omitted together.
            related = variant.get_error_parameters(refusal)
        defaults = {item.field_name: item.default for item in related if not item.is_required}
        if (reduced := variant.model_copy(update=defaults)) != variant:
            with suppress(Refusal):
                return has_same_events(reduced)
        return False

    action = _replace_argument_names_with_ids(action, stored_fields)
    variants = _iterate_option_variants(action, stored_fields, decision)
    unused_options = [option for option, variant in variants if is_equivalent(variant)]
    return [*unused_options, *_iterate_unused_dice(action, stored_fields, dice, is_equivalent)]


def format_unused_inputs(citations: list[str]) -> str:
    items = join_messages(citations, ", ")
    return format_message(t"Unused: {items}.")


def _replace_argument_names_with_ids(action: Action, stored_fields: _Fields) -> Action:
    """Return `action` with ids as its arguments, so that no variant has to match names again."""
    ids = {
        parameter.field_name: stored_fields[parameter.field_name]
        for parameter in get_parameters(type(action))
        if parameter.is_positional
        and not parameter.is_repeatable
        and parameter.entity_reference
        and getattr(action, parameter.field_name)
    }
    return action.model_copy(update=ids) if ids else action


def _iterate_option_variants(
    action: Action, stored_fields: _Fields, decision: Decision
) -> Iterator[tuple[UnusedInput, Action]]:
    """Yield each option value that may be unused, with a copy of `action` that omits it."""
    for parameter in get_parameters(type(action)):
        if parameter.is_positional or parameter.is_required or parameter.kind == "dice":
            continue
        name = parameter.field_name
        value = getattr(action, name)
        if value == parameter.default or name in _ALWAYS_USED_FIELDS or parameter.library_reference:
            continue
        if name == "target" and action.command_name in _IMPLICIT_TARGET_COMMANDS:
            continue
        if name == "anyway" and RulingMade in map(type, decision.events):
            continue
        if name == "hp" and isinstance(value, str):
            continue  # dice, which may roll the default by chance
        if _is_in_events(parameter, stored_fields.get(name, value), decision):
            continue
        if not parameter.is_repeatable:
            yield UnusedInput(parameter, value), action.model_copy(update={name: parameter.default})
            continue
        for index, item in enumerate(value):
            if name.endswith("mod") and _is_in_rolls(name, index, stored_fields, decision):
                continue
            others = (*value[:index], *value[index + 1 :])
            yield UnusedInput(parameter, item), action.model_copy(update={name: others})


def _is_in_events(parameter: Parameter, value: Any, decision: Decision) -> bool:
    """Return whether the events record `value`, which was then used even if it is the default."""
    if parameter.is_repeatable and parameter.field_name != "by":
        return False
    sheets = filter(None, (event.attached_sheet for event in decision.events))
    records = [vars(model) for model in (*decision.events, *sheets)]
    if parameter.kind not in ("name", "choice"):
        names = (parameter.field_name, _EVENT_FIELD_NAMES.get(parameter.field_name, ""))
        recorded_values = (record.get(name) for record in records for name in names)
        return any(type(item) is type(value) and item == value for item in recorded_values)
    return all(
        item in (CAMPAIGN, PARTY) or any(item in record.values() for record in records)
        for item in (value if parameter.is_repeatable else split_ids(value))
    )


def _is_in_rolls(field_name: str, index: int, stored_fields: _Fields, decision: Decision) -> bool:
    """Return whether the rolls have modifier `index` of `field_name` as often as it was typed.

    If another field has the same modifier too, the result is False.
    """
    modifiers = stored_fields[field_name]
    modifier = parse_resolved_mod(modifiers[index])
    field_count = get_typed_mods({field_name: modifiers}).count(modifier)
    typed_count = get_typed_mods(stored_fields).count(modifier)
    rolls = (event for event in decision.events if type(event) is Rolled)
    roll_count = sum(modifier in roll.modifiers.items() for roll in rolls)
    return field_count == typed_count <= roll_count


def _iterate_unused_dice(
    action: Action,
    stored_fields: _Fields,
    dice: DiceSource,
    is_equivalent: Callable[[Action], bool],
) -> Iterator[UnusedInput]:
    """Yield the typed dice that no roll consumed. `is_equivalent` decides the ambiguous cases."""
    typed_dice = list(_iterate_typed_dice(type(action), stored_fields))
    dice_fields = {
        die.parameter.field_name: stored_fields[die.parameter.field_name] for die, _ in typed_dice
    }
    typed_counts = Counter(die.value for die, _ in typed_dice)
    consumed_counts = Counter(dice.rolls[key][1] for key in dice.typed_keys & dice.consumed_keys)
    unconsumed_values = {dice.rolls[key][1] for key in dice.typed_keys - dice.consumed_keys}
    for die, update in typed_dice:
        value = str(die.value)
        if typed_counts[value] <= consumed_counts[value]:
            continue
        # `dice` is conclusive, unless an equal die was consumed or no handler registered this one.
        is_unconsumed = value in unconsumed_values and not consumed_counts[value]
        if is_unconsumed or is_equivalent(action.model_copy(update=dice_fields | update)):
            yield die


def _iterate_typed_dice(
    action_type: type[Action], stored_fields: _Fields
) -> Iterator[tuple[UnusedInput, _Fields]]:
    """Yield each typed die, with the update to `stored_fields` that omits it."""
    for parameter in get_parameters(action_type):
        if parameter.kind != "dice" or parameter.field_name not in stored_fields:
            continue
        rolls = str(stored_fields[parameter.field_name]).split("/")
        for index, roll in enumerate(rolls):
            if roll.strip() == "_":
                continue
            others = "/".join([*rolls[:index], "_", *rolls[index + 1 :]])
            update = {parameter.field_name: others if len(rolls) > 1 else None}
            yield UnusedInput(parameter, roll), update
