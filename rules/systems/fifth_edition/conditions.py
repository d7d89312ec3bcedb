"""The rules of 5e's conditions that are not rulebook data: implied ones, and exhaustion."""

import re
from typing import Any

from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.concentration import end_concentration
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.secrecy import inherit_secrecy
from decklog.rules.rulebook.condition_types import build_default_condition, find_condition_type
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1
from decklog.rules.systems.fifth_edition.forms import start_form
from decklog.text.matching import find_matches
lazy from decklog.rules.combat.person_damage import kill_person
lazy from decklog.rules.combat.traits import find_condition_immunity
lazy from decklog.rules.conditions import handlers

RAGING = "raging"  # the family
_EXHAUSTION = "exhaustion"
_SPEED_0_LEVEL = 5  # in SRD 5.1
_FATAL_LEVEL = 6
_LEVEL_SUFFIX = re.compile(r"(?: level)? \(?([-+]?[0-9]{1,3})\)?$", re.IGNORECASE)
_DISABLED_ENGINE = re.compile(r"(.+) (?:disabled|jammed)|(?:disabled|jammed) (.+)", re.IGNORECASE)
_SPEED_0_FAMILIES = ("grappled", "restrained")


def list_effective_conditions(state: State, person: Person) -> list[ev.Condition]:
    """Return the conditions of `person`, with those that they imply and without lapsed ones."""
    conditions = list(person.conditions.values())
    if not person.is_standing:
        conditions.append(build_default_condition(state, "unconscious"))
    unconscious = next((item for item in conditions if item.family == "unconscious"), None)
    if unconscious and not any(item.family == "prone" for item in conditions):
        prone = build_default_condition(state, "prone")
        conditions.append(prone.model_copy(update={"hidden": unconscious.hidden}))
    if state.active_encounter and person.id in state.active_encounter.surprised_ids:
        conditions.append(build_default_condition(state, "surprised"))
    if any(item.incapacitated or _has_speed_0(state, item) for item in conditions):
        conditions = [item for item in conditions if item.family != "dodging"]
    if any(item.family == "faerie fire" and not item.hidden for item in conditions):
        conditions = [item for item in conditions if item.family != "invisible"]
    return [_apply_edition(state, condition) for condition in conditions]


def _has_speed_0(state: State, condition: ev.Condition) -> bool:
    return condition.family in _SPEED_0_FAMILIES or (
        (condition.level or 0) >= _SPEED_0_LEVEL and is_srd_5_1(state)
    )


def _apply_edition(state: State, condition: ev.Condition) -> ev.Condition:
    """Return `condition` without its effects on initiative, under SRD 5.1."""
    if not (condition.rolls and is_srd_5_1(state)):
        return condition
    rolls = {
        effect: other_kinds
        for effect, kinds in condition.rolls.items()
        if (other_kinds := tuple(kind for kind in kinds if kind != "initiative"))
    }
    return condition.model_copy(update={"rolls": rolls or None})


def add_condition(
    context: DecisionContext, bearer: Person | Ship, sheet: ev.Condition, *, is_forced: bool
) -> None:
    state = context.state
    if isinstance(bearer, Person):
        match = _LEVEL_SUFFIX.search(sheet.name)
        name, _ = find_condition_type(state, sheet.name[: match.start() if match else None])
        if name == _EXHAUSTION:
            sheet = sheet.model_copy(update={"name": name})
            if is_forced or not find_condition_immunity(state, bearer, name):
                _change_exhaustion(context, bearer, sheet, match[1] if match else "+1")
                return
        sheet = _apply_edition(state, sheet).model_copy(
            update=_get_default_fields(state, bearer, sheet)
        )
        if sheet.form_max_hp:
            sheet = start_form(context, bearer, sheet)
        if sheet.family in (ev.CONCENTRATING, RAGING) and sheet not in bearer.conditions.values():
            end_concentration(context, bearer, only_hidden=sheet.hidden)
    elif match := _DISABLED_ENGINE.fullmatch(sheet.name):
        names = {id_: engine.name for id_, engine in bearer.engines.items()}
        if len(engine_ids := find_matches(match[1] or match[2], names)) == 1:
            inherit_secrecy(context, sheet.name, is_hidden=bearer.engines[engine_ids[0]].hidden)
            sheet = sheet.model_copy(update={"engine": engine_ids[0], "hidden": context.is_secret})
    handlers.add_condition(context, bearer, sheet, is_forced=is_forced)
    if (
        isinstance(bearer, Person)
        and sheet.family == "unconscious"
        and sheet in bearer.conditions.values()
    ):
        add_prone(context, bearer, is_hidden=sheet.hidden)


def add_prone(context: DecisionContext, person: Person, *, is_hidden: bool) -> None:
    """Add the condition `prone`, which outlasts the unconsciousness that causes it."""
    if not find_condition_immunity(context.state, person, "prone"):
        sheet = build_default_condition(context.state, "prone")
        sheet = sheet.model_copy(update={"note": ev.PRONE_NOTE, "hidden": is_hidden})
        handlers.add_condition(context, person, sheet, is_forced=False)


def _get_default_fields(state: State, person: Person, sheet: ev.Condition) -> dict[str, Any]:
    """Return the fields of `sheet` that depend on the edition or on the turn order."""
    if sheet.family == "grappled" and not is_srd_5_1(state):
        return {"note": "disadvantage on attacks on anyone but the grappler, which is not counted"}
    if sheet.family == "stunned" and is_srd_5_1(state):
        return {"note": "no movement"}
    encounter = state.active_encounter
    has_turn = encounter and encounter.turn_order.find_slot(person.id)
    if sheet.family == "dodging" and not sheet.rounds and has_turn:
        return {"rounds": 1, "anchor": person.id}  # until their next turn starts
    return {}


def _find_exhaustion(person: Person) -> dict[ev.Id, ev.Condition]:
    """Return at most two conditions: the level that the players know, and a hidden one."""
    return {id_: condition for id_, condition in person.conditions.items() if condition.level}


def _change_exhaustion(
    context: DecisionContext, person: Person, sheet: ev.Condition, level_text: str
) -> None:
    """Set the level to `level_text`, or with a sign add that. The fatal level kills `person`."""
    conditions = _find_exhaustion(person)
    level = int(level_text)
    if level_text[0] in "+-":
        levels = {item.hidden: item.level or 0 for item in conditions.values()}
        level = min(max(levels.get(True, levels.get(False, 0)) + level, 0), _FATAL_LEVEL)
    elif level > _FATAL_LEVEL:
        raise InvalidInputError(
            f"Exhaustion has no level {level}.", f"Give a level from 0 to {_FATAL_LEVEL}."
        )
    for name in (f"{_EXHAUSTION} {level}", *(item.name for item in conditions.values())):
        inherit_secrecy(context, name)
    is_hidden = context.is_secret
    old_id = next((id_ for id_, item in conditions.items() if item.hidden == is_hidden), None)
    _set_exhaustion(context, person, old_id, sheet.model_copy(update={"hidden": is_hidden}), level)
    if level == _FATAL_LEVEL and person.state != "dead":
        kill_person(context, person)


def reduce_exhaustion(context: DecisionContext, person: Person, levels: int) -> None:
    for id_, condition in _find_exhaustion(person).items():
        _set_exhaustion(context, person, id_, condition, (condition.level or 0) - levels)


def _set_exhaustion(
    context: DecisionContext, person: Person, id_: ev.Id | None, sheet: ev.Condition, level: int
) -> None:
    """Replace the condition `id_`, if any, with `sheet` at `level`, or end it below level 1."""
    if level < 1:
        if id_:
            context.emit(ev.ConditionEnded(person=person.id, condition=id_))
        return
    if is_srd_5_1(context.state):
        kinds = ("checks",) if level < 3 else ("checks", "attacks", "saves")
        notes = ["speed halved" if level < _SPEED_0_LEVEL else "speed 0"] if level > 1 else []
        notes += ["hit point maximum halved"] if level > 3 else []
        rolls, note = {"disadvantage": kinds}, ", ".join(notes) or None
    else:
        rolls, note = {str(-2 * level): ("attacks", "saves", "checks")}, f"speed -{5 * level} ft"
    fields = {"name": f"{_EXHAUSTION} {level}", "family": _EXHAUSTION, "level": level}
    sheet = sheet.model_copy(update=fields | {"rolls": rolls, "note": note})
    id_ = id_ or context.allocate_id("k")
    context.emit(ev.ConditionAdded(person=person.id, condition=id_, sheet=sheet))
