"""The field types of bonuses on saves, like `dex +4, con +2`, and on checks."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import AfterValidator

from decklog.actions.base.field_types import MAX_QUOTED_LENGTH, InvalidValueError, Name
from decklog.text.normalization import normalize_signs

ABILITY_NAMES = frozendict(
    {
        name[:3].lower(): name
        for name in ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
    }
)
_BONUS_PATTERN = re.compile(r"([a-z]{3,12})[ :=]{0,3}([-+]?[0-9]{1,3})(?![0-9])[,; ]*")
_SKILL_PATTERN = re.compile(r"([a-z][a-z' ]{1,30}[a-z])[ :=]{0,3}([-+]?[0-9]{1,3})(?![0-9])[,; ]*")


def update_save_bonuses(bonuses: Mapping[str, int], texts: Iterable[str]) -> dict[str, int]:
    """Return `bonuses` with those in `texts`, in the order of a stat block. `none` clears them."""
    result = dict(bonuses)
    for text in texts:
        result = {} if text.casefold() == "none" else result | _parse_save_bonuses(text)
    return {ability: result[ability] for ability in ABILITY_NAMES if ability in result}


def _parse_save_bonuses(text: str) -> dict[str, int]:
    normalized_text = normalize_signs(text).casefold()
    items = _BONUS_PATTERN.findall(normalized_text)
    if _BONUS_PATTERN.sub("", normalized_text) or not all(
        ABILITY_NAMES.get(name[:3], "").lower().startswith(name) for name, _ in items
    ):
        raise InvalidValueError(
            f"Cannot read '{text[:MAX_QUOTED_LENGTH]}' as saving throws.",
            f"Write them like 'dex +4, con +2', for any of {', '.join(ABILITY_NAMES)}.",
        )
    return {name[:3]: int(bonus) for name, bonus in items}


def _validate_save_bonuses(text: str) -> str:
    update_save_bonuses({}, [text])
    return text


SaveBonuses = tuple[Annotated[Name, AfterValidator(_validate_save_bonuses)], ...]


def update_skill_bonuses(bonuses: Mapping[str, int], texts: Iterable[str]) -> dict[str, int]:
    """Return `bonuses` with those in `texts`, by ability or skill. `none` clears them."""
    result, abilities = dict(bonuses), {name.lower(): key for key, name in ABILITY_NAMES.items()}
    for text in map(str.casefold, map(normalize_signs, texts)):
        if text == "none":
            result = {}
        elif _SKILL_PATTERN.sub("", text):
            raise InvalidValueError(
                f"Cannot read '{text[:MAX_QUOTED_LENGTH]}' as bonuses on checks.",
                "Write them like 'str +2, athletics +4'.",
            )
        for name, bonus in _SKILL_PATTERN.findall(text):
            result[abilities.get(name, name)] = int(bonus)
    return result


def _validate_skill_bonuses(text: str) -> str:
    update_skill_bonuses({}, [text])
    return text


SkillBonuses = tuple[Annotated[Name, AfterValidator(_validate_skill_bonuses)], ...]
