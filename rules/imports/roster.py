"""Adding the people of a CSV roster."""

from typing import Any

from decklog import actions
from decklog import events as ev
from decklog.parsers.roster import parse_roster
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import get_name_stem
from decklog.rules.game_system.registry import get_system
from decklog.rules.imports.creature_block import paste_person
from decklog.rules.imports.report import PasteReport, get_paste_overrides
from decklog.rules.imports.roster_cells import FIELD_NAMES, RowValues, convert_row
from decklog.rules.imports.subactions import (
    check_import_size,
    get_retained_hidden_stems,
    locate_errors,
    run_subaction,
)
from decklog.text.formatting import join_words
from decklog.text.inflection import singularize

# The parser needs these figures to accept a row's attacks and defences. `overrides` replace them.
_PLACEHOLDER_FIGURES = "AC 10\nhp 1\n"


def import_roster(context: DecisionContext, action: actions.PersonImport) -> PasteReport:
    """Add a person or a group for each row of `action.text`, and report how it was interpreted."""
    system = get_system(context.state)
    line_templates = system.stat_blocks.ROSTER_LINES
    absent_fields = system.parameter_overrides.absent_fields
    roster = parse_roster(action.text, (*FIELD_NAMES, *line_templates))
    overrides = get_paste_overrides(action)
    check_import_size(context, len(roster.rows))
    if action.secret:
        overrides.setdefault("hidden", True)
    hidden_stems = get_retained_hidden_stems(context)
    report = PasteReport("", [], [], roster.unparsed)
    names_by_assumption: dict[str, list[str]] = {}
    for row in roster.rows:
        name = row.cells["name"].text
        values = convert_row(row, set(overrides), line_templates, absent_fields)
        if get_name_stem(name) in hidden_stems:
            values.fields.setdefault("hidden", True)
        with locate_errors(f"Row {row.number} ({name[:60]})"):
            row_report = _add_row(context, values, overrides)
        check_import_size(context)
        report.read.append((name, _describe_row(values, row_report)))
        report.unread += [f"{name}: {text}" for text in values.unread + row_report.unread]
        for assumption in row_report.assumed:
            names_by_assumption.setdefault(assumption, []).append(name)
    report.name = report.read[0][0]
    report.assumed = [
        f"{'Everyone' if len(names) == len(roster.rows) > 1 else join_words(names)}: {assumption}"
        for assumption, names in names_by_assumption.items()
    ]
    return report


def _add_row(context: DecisionContext, values: RowValues, overrides: dict[str, Any]) -> PasteReport:
    fields = values.fields | overrides
    hp_now = fields.pop("hp_now", None)
    if hp_now is not None and "hp" not in fields:
        fields["hp"] = hp_now
    if fields.get("player"):
        fields.setdefault("count", 1)  # a leading number is then part of the name
    if fields.get("count", 1) > 1:
        fields["name"] = singularize(fields["name"])
    has_earned_xp = "xp" in values.fields and (fields.get("player") or fields.get("party"))
    earned_xp = fields.pop("xp") if has_earned_xp else None
    first_index = len(context.events)
    text = _PLACEHOLDER_FIGURES + "\n".join(values.block_lines)
    report = paste_person(context, text, {"hp": None, "ac": None} | fields)
    added = [event for event in context.events[first_index:] if isinstance(event, ev.PersonAdded)]
    for event in added:
        if hp_now is not None:
            run_subaction(context, actions.PersonSet, {"person": event.person, "hp_now": hp_now})
        if earned_xp:
            tally = {"name": "xp", "amount": earned_xp, "set": True, "secret": context.is_secret}
            run_subaction(context, actions.Tally, tally | {"person": event.person})
    if len(added) > 1 and "count" not in fields:
        report.assumed.insert(0, f"a group of {len(added)}")
    if "ac" not in fields:
        report.assumed.insert(0, f"AC {added[0].sheet.ac}")
    if "hp" not in values.fields | overrides:
        report.assumed.insert(0, f"{added[0].sheet.hp} hp in full")
    return report


def _describe_row(values: RowValues, report: PasteReport) -> str:
    figures = (
        f"{name.replace('_', ' ')} {', '.join(value) if isinstance(value, tuple) else value}"
        for name, value in values.fields.items()
        if name != "name"
    )
    parts = (", ".join(figures), *(meaning for _, meaning in report.read))
    return "; ".join(filter(None, parts)) or "a name alone"
