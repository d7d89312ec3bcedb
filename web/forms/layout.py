"""Which fields a form shows first, which actions need no form, and the menu of actions."""

from decklog import actions
from decklog.actions.base.action import ACTIONS, Action, HelpSection
from decklog.actions.base.parameters import METADATA_FIELDS, get_parameters

_CREDIT_FIELDS = ("by", "spell", "item")
_PERSONAL_GRAPPLE_FIELDS = ("total", "kind", "miss")
_RARELY_USED_FIELDS = (*METADATA_FIELDS, *_CREDIT_FIELDS, *_PERSONAL_GRAPPLE_FIELDS, "target")

_SHIP_FIELDS = ("name", "type", "speed", "crew", "command", "seamanship", "party", "hidden")
_PERSON_FIELDS = (
    "name",
    "role",
    "hp",
    "hp_now",
    "ac",
    "init",
    "weapon",
    "attack",
    "count",
    "party",
)
_ATTACK_FIELDS = ("attack", "damage", "crit", "hit", "adv", "dis", "mod")
# A long form shows its positional and required fields, then these, and collapses the rest.
_PRIMARY_FIELDS: dict[type[Action], tuple[str, ...]] = {
    actions.ShipAdd: ("like", *_SHIP_FIELDS),
    actions.ShipSet: _SHIP_FIELDS,
    actions.PersonAdd: ("role", "player", "hp", "ac", "weapon", "attack"),
    actions.PersonSet: (*_PERSON_FIELDS, "hidden", "player", "level"),
    actions.WeaponAdd: ("attack", "kind", "type", "spell"),
    actions.Attack: (
        *_ATTACK_FIELDS,
        "by",
        "at",
        "weapon",
        "type",
        "full",
        "touch",
        "flat_footed",
        "plus",
    ),
    actions.Fire: (*_ATTACK_FIELDS, "target", "at", "by", "warning"),
    actions.OfficerFire: (*_ATTACK_FIELDS, "weapon", "touch", "spell"),
    actions.Damage: ("dice", "type", "save", "dc", "by", "spell", "part", "rolled"),
    actions.Heal: ("dice", "by", "spell", "part"),
    actions.Save: ("dc", "adv", "dis", "mod", "by", "spell"),
    actions.Cast: ("by", "at", "concentrate"),
    actions.Kill: ("by",),
    actions.Grapple: ("by", "target", *_PERSONAL_GRAPPLE_FIELDS),
    actions.ConditionAdd: ("rounds", "each_turn", "attack", "damage", "ac", "saves", "by", "spell"),
    actions.EngineAdd: ("type", "count", "attack"),
    actions.Tally: ("ship", "person", "max"),
    actions.Loot: ("to",),
    actions.Give: ("from_", "split", "owed"),
    actions.Spend: ("from_", "for_", "to"),
    actions.Xp: ("to", "split", "cr"),
    actions.Fight: (),
    actions.ShipPaste: ("name", "party", "hidden"),
    actions.PersonPaste: ("ship", "name", "count", "role", "party", "hidden"),
    actions.PersonImport: ("ship", "party", "hidden"),
    actions.Hazard: ("dc", "name", "damage", "slow", "lose_round", "strand"),
}


def get_primary_field_names(action_type: type[Action]) -> tuple[str, ...]:
    """Return the optional fields that are not collapsed. The default is all but the credit."""
    if action_type in _PRIMARY_FIELDS:
        return _PRIMARY_FIELDS[action_type]
    collapsed_names = _CREDIT_FIELDS if issubclass(action_type, actions.CreditedAction) else ()
    field_names = (parameter.field_name for parameter in get_parameters(action_type))
    return tuple(name for name in field_names if name not in collapsed_names)


def needs_form(command_name: str) -> bool:
    """Return whether the action has a field that is required or commonly used."""
    return any(
        parameter.is_required or parameter.field_name not in _RARELY_USED_FIELDS
        for parameter in get_parameters(ACTIONS[command_name])
    )


def build_menu() -> dict[str, list[str]]:
    """Return the command names of all actions, by section heading."""
    sections: dict[HelpSection, list[str]] = {section: [] for section in HelpSection}
    for command_name, action_type in ACTIONS.items():
        sections[action_type.section].append(command_name)
    return {section.value: names for section, names in sections.items() if names}
