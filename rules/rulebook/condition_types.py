"""Look-up of a condition's type in the rulebook, and the condition that a type describes."""

import re
from functools import lru_cache
from typing import get_args

from decklog import events as ev
from decklog.parsers.toml import normalize_key
from decklog.projections.state import State
from decklog.rules.rulebook.models import ConditionType, split_roll_kinds
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.matching import normalize_name

# The free text after a condition's name, as in `prone until he stands` or `concentrating on hex`.
_REMARK_SUFFIX = re.compile(
    r"(?: (?:for |until |by |from |\()|(?<=^concentrati(?:ng|on))\W).*", re.IGNORECASE
)


def normalize_condition_name(name: str) -> str:
    """Return `name` as a rulebook key, without any remark after it."""
    return normalize_key(_REMARK_SUFFIX.sub("", name))


def find_condition_type(state: State, name: str) -> tuple[str, ConditionType]:
    """Return the rulebook's name and type for `name` or an alias, or an empty name and type."""
    condition_types, key = get_rulebook(state).condition, normalize_condition_name(name)
    if key in condition_types:
        return key.replace("-", " "), condition_types[key]
    for canonical_key, condition_type in condition_types.items():
        if key in _parse_aliases(condition_type.also):
            return canonical_key.replace("-", " "), condition_type
    return "", ConditionType()


@lru_cache(maxsize=256)  # a redraw looks up a condition for each person
def _parse_aliases(also: str) -> frozenset[str]:
    return frozenset(filter(None, map(normalize_key, also.split(","))))


def get_family(condition: ev.Condition) -> str:
    """Return the key that `condition` shares with those that it does not stack with."""
    return condition.family or normalize_name(condition.name)


def build_default_condition(state: State, name: str) -> ev.Condition:
    """Return a person's untimed condition `name`, without its damage. Aliases share a family."""
    canonical_name, condition_type = find_condition_type(state, name)
    changes = {
        statistic: value
        for statistic in get_args(ev.AffectedStatistic)  # each is a field of `ConditionType`
        if (value := getattr(condition_type, statistic))
    }
    kinds_by_effect = {
        "advantage": condition_type.advantage,
        "disadvantage": condition_type.disadvantage,
        "failure": condition_type.failure,
        "critical": condition_type.critical,
    }
    if bonus := condition_type.bonus:
        kinds_by_effect[bonus if bonus.startswith("-") else f"+{bonus}"] = condition_type.bonus_on
    rolls = {effect: split_roll_kinds(kinds) for effect, kinds in kinds_by_effect.items() if kinds}
    return ev.Condition(
        name=name,
        changes=changes or None,
        flat_footed=condition_type.flat_footed or None,
        unseen=condition_type.unseen or None,
        family=condition_type.family or canonical_name or None,
        healing_ends=condition_type.healing_ends or None,
        rolls=rolls or None,
        incapacitated=condition_type.incapacitated or None,
    )
