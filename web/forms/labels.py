"""The labels of fields and actions. A field's `Option` and the game system can replace one."""

from contextvars import ContextVar

from decklog.actions.base.action import ACTIONS
from decklog.actions.base.parameter_overrides import ParameterOverrides
from decklog.text.formatting import capitalize_first

_NO_OVERRIDES = ParameterOverrides({}, frozenset())
# Those of the campaign whose pages are being rendered. Its `CampaignSite` sets them.
current_overrides = ContextVar("current_overrides", default=_NO_OVERRIDES)

_LABELS_BY_FIELD_NAME = {
    "ac": "AC",
    "dc": "DC",
    "hp": "Hit points",
    "hp_now": "Hit points now",
    "max": "Full hit points",
    "con": "Constitution",
    "cha": "Charisma",
    "init": "Initiative",
    "mod": "Modifier",
    "min_crew": "Minimum crew",
    "min_range": "Minimum range",
    "crit_damage": "Critical damage",
    "engineer_dc": "Engineer's DC",
    "toml": "The rulebook",
    "party": "Party's own",
    "dr": "DR",
    "fort": "Fortitude",
    "ref": "Reflex",
    "crit": "Critical",
    "full": "Full attack",
    "flat_footed": "Flat-footed",
    "each_turn": "Damage each turn",
    "plus": "Extra damage",
    "rolled": "Own saves",
    "at": "Part",
    "with_": "On the side of",
    "with": "On the side of",  # the option's name, in a message whose action has no such field
    "anyway": "Anyway, as my ruling",
    "engineer": "Engineer's d20",
    "engineer_mod": "Engineer's modifier",
    "damage_mod": "Damage modifier",
    "sit_out": "Engineer sits out",
    "keep_outcome": "Correct only the roll",
}


def get_field_label(field_name: str) -> str:
    label = current_overrides.get().labels.get(field_name) or _LABELS_BY_FIELD_NAME.get(field_name)
    return label or capitalize_first(field_name.replace("_", " "))


def get_action_label(command_name: str) -> str:
    return current_overrides.get().get_label(ACTIONS[command_name])
