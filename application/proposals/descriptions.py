"""Presentation of an action that has not been recorded, and so has no events to format."""

from collections.abc import Iterator

from decklog.actions import ACTIONS
from decklog.actions.base.field_types import split_name_prefix
from decklog.actions.base.parameter_overrides import ParameterOverrides
from decklog.actions.base.parameters import get_parameters_by_name
from decklog.actions.base.selectors import InterchangeableReference, join_ids, split_ids
from decklog.application.proposals.store import Fields
from decklog.dice import is_called_total
from decklog.projections.state import State
from decklog.rules.core.name_groups import strip_member_label
from decklog.rules.core.name_resolution import get_names_of_kinds
from decklog.rules.core.rolls import infer_called_total
from decklog.rules.game_system.registry import get_system
from decklog.text.formatting import capitalize_first

_SAVE_NAMES = {"fort": "Fortitude", "ref": "Reflex"}
# By action, with a phrase for each field that a title has. A phrase without its field is omitted.
_ATTACK_TITLE = ("Attack", {"target": "{}", "weapon": "with {}"})
_TITLES: dict[str, tuple[str, dict[str, str]]] = {
    "attack": _ATTACK_TITLE,
    "officer-fire": _ATTACK_TITLE,
    "fire": ("Fire", {"engine": "{}", "target": "at {}"}),
    "cast": ("Cast", {"spell": "{}", "at": "at {}"}),
    "save": ("", {"kind": "{} save"}),
    "damage": ("Take", {"amount": "{} damage"}),
    "heal": ("Regain", {"amount": "{} hp"}),
    "roll": ("Roll", {"expression": "{}"}),
    "round": ("Ship's roll", {}),
    "next": ("End the turn", {}),
}
_ACTOR_FIELDS = ("by", "name", "officer", "person", "ship")
# How a field's total and its faces are phrased.
_ROLL_PHRASES = ("{}", "d20 shows {}")
_DICE_PHRASES = {
    "attack": ("{} to hit", "d20 shows {}"),
    "damage": ("{} damage", "damage dice show {}"),
    "confirm": ("{} to confirm", "d20 to confirm shows {}"),
    "crit_damage": ("{} critical damage", "critical dice show {}"),
    "engineer": ("{} for the engineer", "engineer's d20 shows {}"),
    "dice": ("{}", "dice show {}"),
}
_PHRASES = {"text": "{}", "dc": "DC {}", "mod": "modifier {}"}


def replace_ids_with_names(state: State, action_name: str, fields: Fields) -> Fields:
    """Return `fields` with the names that their ids have in `state`. Any other id is `?`."""
    result = dict(fields)
    for name, parameter in get_parameters_by_name(ACTIONS[action_name]).items():
        if not (name in fields and (reference := parameter.entity_reference)):
            continue
        if parameter.has_name_prefix:  # a form needs its id, and a summary omits it
            continue
        names = get_names_of_kinds(state, reference.kinds, None)
        selectors = fields[name] if parameter.is_repeatable else [fields[name]]
        items = [names.get(id_, "?") for id_ in split_ids(*selectors)]
        if isinstance(reference, InterchangeableReference) and len(items) > 1:
            items = [strip_member_label(items[0])]
        result[name] = items if parameter.is_repeatable else join_ids(items)
    return result


def format_title(action_name: str, fields: Fields) -> str:
    """Return text like `Will save` or `Attack Vorsk with rapier`. `fields` has names for ids."""
    verb, phrases = _TITLES.get(action_name, (ACTIONS[action_name].label, {}))
    if kind := fields.get("kind"):
        fields = fields | {"kind": _SAVE_NAMES.get(kind) or capitalize_first(kind)}
    words = (phrase.format(fields[name]) for name, phrase in phrases.items() if name in fields)
    return " ".join((verb, *words)).strip()


def format_summary(state: State, action_name: str, fields: Fields) -> str:
    """Return text like `Attack Vorsk: 25 to hit, 9 damage`. It has every field but the actor."""
    fields = replace_ids_with_names(state, action_name, fields)
    overrides = get_system(state).parameter_overrides
    title = overrides.action_labels.get(action_name) or format_title(action_name, fields)
    details = _iterate_details(overrides, action_name, fields)
    return ": ".join(filter(None, (title, ", ".join(details))))


def _iterate_details(
    overrides: ParameterOverrides, action_name: str, fields: Fields
) -> Iterator[str]:
    _, title_phrases = _TITLES.get(action_name, ("", {}))
    for name, parameter in get_parameters_by_name(ACTIONS[action_name]).items():
        if name not in fields or name in title_phrases or name in _ACTOR_FIELDS:
            continue
        value = fields[name]
        label = overrides.labels.get(name, parameter.option_name).replace("-", " ").lower()
        text = " ".join(value) if isinstance(value, list) else str(value)
        if parameter.has_name_prefix:
            text = split_name_prefix(text)[1]
        if name.endswith(("adv", "dis")) and value:
            yield (parameter.label or label).lower()
        elif parameter.kind == "switch":
            yield label if value else f"not {label}"
        elif parameter.kind == "dice" or name in _DICE_PHRASES:
            if name == "roll":
                text = str(infer_called_total(text))
            total_phrase, faces_phrase = _DICE_PHRASES.get(name, _ROLL_PHRASES)
            yield ", then ".join(
                total_phrase.format(item[1:])
                if is_called_total(item)
                else faces_phrase.format(item)
                for item in text.split("/")
            ).replace("shows _", "is the app's")
        else:
            yield _PHRASES.get(name, f"{label} {{}}").format(text)
