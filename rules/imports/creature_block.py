"""Adding a person or a group from one stat block."""

from typing import Any

from decklog import actions
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.projections.descriptions import format_attribute
from decklog.projections.state import State
from decklog.rules.combat.traits import find_creature_type
from decklog.rules.core.context import DecisionContext
from decklog.rules.fleet.people import add_people
from decklog.rules.game_system.registry import get_system
from decklog.rules.imports.creature_weapons import (
    build_weapon_actions,
    describe_weapon,
    dump_attack,
    iter_attack_assumptions,
)
from decklog.rules.imports.report import AmbiguousNameError, PasteReport
from decklog.rules.imports.subactions import clear_error_parameters, enter_subaction, run_subaction
from decklog.text.formatting import join_words
from decklog.text.inflection import singularize
lazy from decklog.parsers.stat_blocks.creature import PersonBlock

_ATTRIBUTE_TEMPLATES = {
    "name": "their name",
    "count": "a group of {}",
    "hp": "{} hp",
    "hp now": "{} hp now",
    "ac": "AC {}",
    "init": "initiative {:+}",
    "con": "Constitution {}",
    "cha": "Charisma modifier {:+}",
    "xp": "{:,} XP",
    "saves": "saves {}",
    "level": "level {}",
    "caster_level": "caster level {}",
    **{
        skill: f"{skill.capitalize()} {{:+}}"
        for skill in ("command", "seamanship", "engineering", "navigation", "stealth", "perception")
    },
}


def paste_person(context: DecisionContext, text: str, overrides: dict[str, Any]) -> PasteReport:
    """Add the people of the stat block `text`, and report how it was interpreted.

    `overrides` are fields of `PersonAdd`, which replace the values in `text`.
    """
    stat_blocks = get_system(context.state).stat_blocks
    block = stat_blocks.parse_creature(context.state, text, overrides)
    parsed = {key: item for key, item in block.attributes.items() if key not in overrides}
    fields: dict[str, Any] = {
        "count": None if "name" in overrides else 1,  # only a typed name may begin with a count
        **{key: item.value for key, item in parsed.items()},
        **overrides,
    }
    if "name" not in fields:
        raise AmbiguousNameError("Their", block.name_candidates)
    name, hp_now = fields["name"], fields.pop("hp now", None)
    if "ac" not in fields and fields.keys() & {"touch", "flat_footed"}:
        raise InvalidInputError(
            "Their AC is not clear from the stat block.",
            t"Give it with {cite_option('ac')}.",
            parameters=("ac",),
        )
    if "count" in parsed and fields["count"] > 1:
        fields["name"] = singularize(name)
    with clear_error_parameters():
        weapons = build_weapon_actions(context.state, block.attacks)

    with enter_subaction(context, actions.PersonAdd.model_validate(fields)) as add_action:
        people = add_people(context, add_action, [action for _, action in weapons])
    if hp_now is not None and "hp" not in overrides:
        for person in people:
            run_subaction(context, actions.PersonSet, {"person": person.id, "hp_now": hp_now})

    readings = [(item.source, _describe_attribute(key, item.value)) for key, item in parsed.items()]
    readings += [(source, describe_weapon(context.state, action)) for source, action in weapons]
    if not people[0].sheet.con:  # a type like undead implies it
        fields["con"] = 0
    attributes = {
        "name": name,
        **stat_blocks.dump_figures(people[0].sheet, block),
        "attacks": list(map(dump_attack, block.attacks)),
    }
    assumptions = _list_assumptions(context.state, fields, block)
    return PasteReport(name, readings, assumptions, block.unparsed, attributes)


def _describe_attribute(name: str, value: Any) -> str:
    if (name, value) == ("con", 0):
        return "no Constitution"
    if name in ("defence", "trait"):
        return f"a reminder of {join_words(value)}"
    if name in _ATTRIBUTE_TEMPLATES:
        return _ATTRIBUTE_TEMPLATES[name].format(value)
    return format_attribute(name, ", ".join(value) if isinstance(value, tuple) else value)


def _list_assumptions(state: State, fields: dict[str, Any], block: PersonBlock) -> list[str]:
    assumptions = []
    descriptions = get_system(state).stat_blocks.DEFAULT_DESCRIPTIONS
    if defaults := [text for name, text in descriptions.items() if name not in fields]:
        assumptions.append(join_words(dict.fromkeys(defaults)))
    assumptions += (*iter_attack_assumptions(block.attacks), *block.assumptions)
    defences = block.attributes["defence"].value if "defence" in block.attributes else ()
    if unplayed := [text for text in defences if not find_creature_type(state, text)]:
        assumptions.append(f"you allow for {join_words(unplayed)} yourself")
    if block.has_second_block:
        assumptions.append("only the first of several blocks is meant")
    return assumptions
