"""Converting the cells of a roster's row to the fields of `PersonAdd`, and to stat block lines."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import Any

from decklog import actions
from decklog.actions.base.parameters import METADATA_FIELDS, get_parameters_by_name
from decklog.errors.exceptions import InvalidInputError
from decklog.parsers.roster import Cell, RosterRow
from decklog.rules.imports.subactions import locate_errors
from decklog.text.normalization import add_plus_signs, normalize_signs

# The options that `person add` shares with a paste. Its others need its own handler.
FIELD_NAMES = tuple(
    name
    for name in actions.PersonAdd.model_fields
    if name in actions.PersonPaste.model_fields and name not in METADATA_FIELDS
)

_MIN_UNAMBIGUOUS_SCORE = 8  # a spreadsheet drops the sign of a modifier, which may be up to +7
_OVERRIDING_FIELDS = {"hp_max": "hp", "hp_now": "hp", "cha_score": "cha"}
_WEAPON_FIELDS = ("weapon", "attack", "damage", "critical")
_NUMBER_WITH_REMARK = re.compile(r"(?P<number>[^(]+)(?P<remark>\(.*\))")
_DICE_START = re.compile(r"\d*d\d", re.IGNORECASE)
_LOWEST_THREAT = re.compile(r"^1\d(?= ?(?:[/x×]|$))")  # `19` means 19-20
_CHECK_MARKS = ("x", "✓", "✔")


@dataclass
class RowValues:
    fields: dict[str, Any] = field(default_factory=dict)  # of `PersonAdd`, and `hp_now`
    block_lines: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def convert_row(
    row: RosterRow,
    overridden_fields: set[str],
    line_templates: Mapping[str, str],
    absent_fields: Container[str],
) -> RowValues:
    """Return the validated values of `row`. An error names the row, the column and the value.

    A cell whose field is in `line_templates` becomes a line for the stat block parser.
    Any other whose field is in `absent_fields`, which the game system lacks, is left unread.
    """
    values, cells = RowValues(), dict(row.cells)
    if "hp_max" in cells and "hp" in cells and "hp_now" not in cells:
        cells["hp_now"] = cells.pop("hp")
    if "critical" in cells and "damage" not in cells:
        values.unread.append(" ".join(cells.pop("critical")))
    weapon_cells = {name: cells.pop(name).text for name in _WEAPON_FIELDS if name in cells}
    for name, cell in cells.items():
        if _OVERRIDING_FIELDS.get(name, name) in overridden_fields:
            continue
        with locate_errors(f"Row {row.number}, column {cell.heading}, '{cell.text[:60]}'"):
            if name in line_templates:
                values.block_lines.append(_format_line(line_templates[name], cell.text))
            elif name in absent_fields:
                values.unread.append(" ".join(cell))
            else:
                _convert_cell(name, cell, values)
    if weapon_cells:
        values.block_lines.append(f"Melee {_format_attack(weapon_cells)}")
    return values


def _format_line(template: str, text: str) -> str:
    """Fill in `{}` with `text`, `{bonuses}` with its numbers signed, or `{score}` as an ability."""
    if "{score}" in template:
        return template.format(
            score=10 + 2 * _convert_ability(normalize_signs(text).removeprefix("'"))
        )
    return template.format(text, bonuses=add_plus_signs(normalize_signs(text).removeprefix("'")))


def _convert_cell(name: str, cell: Cell, values: RowValues) -> None:
    parameter = get_parameters_by_name(actions.PersonSet).get(name)
    text = cell.text
    if parameter is None or parameter.kind == "number" or name in ("hp", "con"):
        text = normalize_signs(text).removeprefix("'")  # a spreadsheet's escape for `+5`
        if match := _NUMBER_WITH_REMARK.fullmatch(text):
            text = match["number"].strip()
            values.unread.append(f"{cell.heading} {match['remark']}")
    fields: dict[str, object]
    match name:
        case "hp" | "hp_max" | "hp_now" if len(parts := re.split("/| of ", text)) == 2:
            fields = {"hp_now": parts[0], "hp": parts[1]}
        case "hp_max":
            fields = {"hp": text}
        case "cha_score":
            fields = {
                "cha": _convert_ability(
                    text, "Give the modifier with its sign, or head the column Cha mod."
                )
            }
        case "con" if text in ("-", "--"):
            fields = {"con": "none"}
        case "role":
            fields = {"role": text.replace("/", ",")}
        case _ if parameter and parameter.kind == "switch" and text.lower() in _CHECK_MARKS:
            fields = {name: True}
        case _:
            fields = {name: text}
    for key, raw_value in fields.items():
        value = _validate_field(key, raw_value)
        if values.fields.setdefault(key, value) != value:
            raise InvalidInputError(f"Another column gives {values.fields[key]}.", "Correct one.")


def _validate_field(name: str, raw_value: object) -> Any:
    """Return `raw_value` as the action with the field `name` converts it, or raise its error."""
    if name == "hp_now":
        return actions.PersonSet.model_validate({"person": "-", name: raw_value}).hp_now
    return getattr(actions.PersonAdd.model_validate({"name": "-", name: raw_value}), name)


def _convert_ability(text: str, hint: str = "Give the modifier with its sign.") -> int:
    """Return the modifier for `text`, which is a score unless it has a sign."""
    value: int = _validate_field("cha", text)
    if value <= 0 or text.startswith("+"):
        return value
    if value < _MIN_UNAMBIGUOUS_SCORE:
        raise InvalidInputError("It could be a score or a modifier.", hint)
    return (value - 10) // 2


def _format_attack(cells: dict[str, str]) -> str:
    """Join the cells for a weapon, its attack bonus, damage and critical as `dirk +4 (1d4/x3)`."""
    weapon, attack, damage, critical = (cells.get(name, "") for name in _WEAPON_FIELDS)
    if critical:
        damage += f"/{_LOWEST_THREAT.sub(r'\g<0>-20', critical)}"
    if not damage and _DICE_START.match(weapon):
        weapon, damage = "", weapon
    is_bonus = not re.search(r"[^\W\d]", attack)
    if is_bonus and attack[:1].isdecimal():
        attack = f"+{attack}"
    parts = (weapon or ("weapon" if is_bonus else ""), attack, f"({damage})" if damage else "")
    return " ".join(filter(None, parts))
