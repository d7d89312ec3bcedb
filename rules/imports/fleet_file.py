"""The handler for `ship import`, which turns a fleet file's tables into subactions.

The subactions validate the values. An error is prefixed with its location in the file.
"""

from contextlib import AbstractContextManager, suppress
from typing import Any, get_args

from decklog import actions
from decklog.actions import Action
from decklog.actions.base.input_validation import suggest_choice, to_slug
from decklog.actions.base.parameters import get_parameters
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, format_message
from decklog.events import Part
from decklog.parsers.toml import TomlTable, normalize_key, parse_toml
from decklog.projections.state import Person, Ship
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.name_groups import get_name_stem
from decklog.rules.core.name_resolution import get_used_names
from decklog.rules.core.registry import register_handler
from decklog.rules.fleet.people import add_people
from decklog.rules.fleet.ships import add_ship
from decklog.text.matching import normalize_name
lazy from decklog.rules.fleet.weapons import build_weapon
lazy from decklog.rules.imports.subactions import (
    enter_subaction,
    get_retained_hidden_stems,
    locate_errors,
    run_subaction,
)

MAX_FLEET_ITEMS = 3_000  # ships, engines, people and weapons together

_PARTS: tuple[str, ...] = get_args(Part)
_KEY_ALIASES = {
    "ships": "ship",
    "engines": "engine",
    "people": "person",
    "persons": "person",
    "weapons": "weapon",
    "roles": "role",
    "types": "type",
    "defences": "defence",
    "traits": "trait",
    "riders": "rider",
    "hull": "structure",
    "helm": "tiller",
}
_HEALTH_KEYS = ("hp_now", "temp_hp", "nonlethal", "stable", "dead")
_INACTIVE_CREW_ACTIONS: dict[str, type[Action]] = {
    "disabled": actions.CrewDisable,
    "prisoners": actions.CrewHold,
}
# Action fields that are not keys: the file's structure supplies them, or they do not apply.
_IMPLICIT_FIELDS = {"ship", "person", "part", "secret", "reason"}
_SYNTAX_HINT = format_message(
    t'Write lines like name = "Sea Wren" under [[ship]]; '
    t"{cite_command('ship export')} shows a whole file."
)


@register_handler(actions.ShipImport)
def handle_ship_import(context: DecisionContext, action: actions.ShipImport) -> None:
    importer = _FleetImporter(context, hide_all=action.hidden or action.secret)
    importer.import_document(parse_toml(action.toml, _SYNTAX_HINT))


class _FleetImporter:
    """Imports one fleet file, and counts its items against `MAX_FLEET_ITEMS`."""

    def __init__(self, context: DecisionContext, *, hide_all: bool) -> None:
        self._context = context
        self._item_count = 0
        self._name_keys: set[str] = set()  # of the ships and people in the state
        self._overrides = {"hidden": True} if hide_all else {}
        self._hidden_stems = get_retained_hidden_stems(context)

    def import_document(self, document: TomlTable) -> None:
        sections = _normalize_keys(document, {"ship", "person"})
        ship_tables, person_tables = _pop_tables(sections, "ship"), _pop_tables(sections, "person")
        if not (ship_tables or person_tables):
            raise InvalidInputError("The file holds no ships.", "Begin each with a line [[ship]].")
        for number, table in enumerate(ship_tables, 1):
            with _locate_errors("Ship", number, table):
                self._import_ship(table)
        for number, table in enumerate(person_tables, 1):
            with _locate_errors("Person", number, table):
                self._import_person(table, self._overrides)

    def _import_ship(self, table: TomlTable) -> None:
        fields = self._read_fields(
            table, actions.ShipAdd, "engine", "person", "aim", *_INACTIVE_CREW_ACTIONS
        )
        engine_tables, person_tables = _pop_tables(fields, "engine"), _pop_tables(fields, "person")
        inactive_counts = {key: fields.pop(key) for key in _INACTIVE_CREW_ACTIONS if key in fields}
        aim = fields.pop("aim", None)
        parts = {
            part: _read_action_fields(fields.pop(part), actions.ShipPart)
            for part in _PARTS
            if isinstance(fields.get(part), dict)
        }
        fields |= {part: values["max"] for part, values in parts.items() if "max" in values}
        # Disabled hands and prisoners are added as able hands, and converted below.
        if inactive_counts and "crew" in fields:
            with suppress(TypeError, ValueError):  # the subactions report an invalid count
                counts = (fields["crew"], *inactive_counts.values())
                fields["crew"] = sum(int(str(count)) for count in counts)

        self._count_items(1)
        add_action = _build_action(actions.ShipAdd, fields | self._overrides)
        with enter_subaction(self._context, add_action) as resolved_action:
            ship = add_ship(self._context, resolved_action)
        for part, values in parts.items():
            with _locate_errors(part):
                self._run_subaction(actions.ShipPart, {"ship": ship.id, "part": part} | values)
        for number, engine_table in enumerate(engine_tables, 1):
            with _locate_errors("engine", number, engine_table):
                self._import_engine(engine_table, ship)
        for key, count in inactive_counts.items():
            if count:
                with _locate_errors(key):
                    self._run_subaction(
                        _INACTIVE_CREW_ACTIONS[key], {"ship": ship.id, "count": count}
                    )
        if aim:
            with _locate_errors("aim"):
                self._run_subaction(actions.Aim, {"ship": ship.id, "part": aim})
        for number, person_table in enumerate(person_tables, 1):
            with _locate_errors("person", number, person_table):
                self._import_person(person_table, {"ship": ship.id})

    def _import_engine(self, table: TomlTable, ship: Ship) -> None:
        fields = _convert_hidden_to_secret(self._read_fields(table, actions.EngineAdd, "hidden"))
        old_engine_count = len(ship.engines)
        self._run_subaction(
            actions.EngineAdd, {"ship": ship.id, "name": fields.get("type")} | fields
        )
        self._count_items(len(ship.engines) - old_engine_count)

    def _is_name_unused(self, name: str) -> bool:
        state = self._context.state
        if len(self._name_keys) != len(state.ships) + len(state.people):  # a ship was added
            self._name_keys = set(map(normalize_name, get_used_names(state)))
        return normalize_name(name) not in self._name_keys

    def _import_person(self, table: TomlTable, overrides: TomlTable) -> None:
        fields = self._read_fields(table, actions.PersonAdd, "extra", *_HEALTH_KEYS) | overrides
        health = {key: fields.pop(key) for key in _HEALTH_KEYS if key in fields}
        is_extra = _require_bool("extra", fields.pop("extra", False))
        # A plain `weapon` value is the field of `PersonAdd`.
        has_weapon_tables = isinstance(fields.get("weapon"), list | dict)
        weapon_tables = _pop_tables(fields, "weapon") if has_weapon_tables else []
        self._count_items(len(weapon_tables))
        weapon_actions = []
        for number, weapon_table in enumerate(weapon_tables, 1):
            with _locate_errors("weapon", number, weapon_table):
                weapon_actions.append(self._read_weapon(weapon_table))

        with enter_subaction(self._context, _build_action(actions.PersonAdd, fields)) as action:
            people = add_people(
                self._context,
                action,
                weapon_actions,
                is_extra=is_extra,
                is_name_unused=self._is_name_unused(action.name),
            )
        self._name_keys.update(normalize_name(person.name) for person in people)
        self._count_items(len(people))
        if len(people) > 1 and health:
            raise InvalidInputError("A group cannot have wounds.", "List its people one by one.")
        for key in health.keys() & {"stable", "dead"}:
            _require_bool(key, health[key])
        for key, value in health.items():
            with _locate_errors(key.replace("_", "-")):
                self._apply_health(people[0], key, value)

    def _apply_health(self, person: Person, key: str, value: Any) -> None:
        match key:
            case "hp_now":
                self._run_subaction(actions.PersonSet, {"person": person.id, "hp_now": value})
            case "temp_hp" if value:
                self._run_subaction(actions.TempHp, {"person": person.id, "amount": value})
            case "nonlethal":
                # Any excess over the maximum hp would become lethal damage.
                amount = min(value, person.sheet.hp) if type(value) is int else value
                if amount:
                    fields = {"name": person.id, "nonlethal": True, "amount": amount}
                    self._run_subaction(actions.Damage, fields)
            case "dead" if value and person.state != "dead":
                self._run_subaction(actions.Kill, {"person": person.id})
            case "stable" if value:
                if person.state != "dying":
                    raise InvalidInputError("They are not dying.", "Give an hp-now below 0.")
                self._run_subaction(actions.Stabilize, {"person": person.id, "helped": True})

    def _read_weapon(self, table: TomlTable) -> actions.WeaponAdd:
        fields = _convert_hidden_to_secret(self._read_fields(table, actions.WeaponAdd, "hidden"))
        action = _build_action(actions.WeaponAdd, {"person": "-"} | fields)  # a placeholder person
        build_weapon(self._context.state, action)  # raises now, while the location is known
        return action

    def _read_fields(
        self, table: TomlTable, action_type: type[Action], *extra_keys: str
    ) -> TomlTable:
        """Return the normalized `table`, hidden by default if the amended entry hid its name."""
        fields = _read_action_fields(table, action_type, *extra_keys)
        was_hidden = get_name_stem(str(fields.get("name", ""))) in self._hidden_stems
        return {"hidden": True} | fields if was_hidden else fields

    def _count_items(self, count: int) -> None:
        self._item_count += count
        if self._item_count > MAX_FLEET_ITEMS:
            raise InvalidInputError(
                f"A fleet file holds at most {MAX_FLEET_ITEMS:,} ships, engines, "
                "people and weapons.",
                "Split it.",
            )

    def _run_subaction(self, action_type: type[Action], fields: TomlTable) -> None:
        _check_fields(action_type, fields)
        run_subaction(self._context, action_type, fields)


def _build_action[ActionT: Action](action_type: type[ActionT], fields: TomlTable) -> ActionT:
    _check_fields(action_type, fields)
    return action_type.model_validate(fields)


def _check_fields(action_type: type[Action], fields: TomlTable) -> None:
    """Raise for a bool given as a number, which pydantic accepts, or a missing required key."""
    for parameter in get_parameters(action_type):
        key, value = parameter.option_name, fields.get(parameter.field_name)
        if parameter.kind == "number" and isinstance(value, bool):
            raise InvalidInputError(f"{key} must be a number.", parameter.help)
        if parameter.is_required and value is None:
            raise InvalidInputError(f"The key '{key}' is missing.", f'Add a line {key} = "…".')


def _require_bool(key: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise InvalidInputError(f"{key} must be true or false.", "Write it without quotes.")
    return value


def _normalize_keys(table: TomlTable, valid_keys: set[str]) -> TomlTable:
    """Return `table` keyed by field names: `Min Crew` and `min-crew` both become `min_crew`."""
    normalized: TomlTable = {}
    for raw_key, value in table.items():
        key = normalize_key(raw_key).replace("-", "_")
        key = _KEY_ALIASES.get(key, key)
        if key not in valid_keys:
            choices = sorted(valid_key.replace("_", "-") for valid_key in valid_keys)
            hint = suggest_choice(to_slug(raw_key).replace("secret", "hidden"), choices)
            raise InvalidInputError(f"Unknown key '{raw_key[:60]}'.", hint)
        if key in normalized:
            raise InvalidInputError(
                f"'{raw_key[:60]}' is given twice.", "Keep one, and spell it one way."
            )
        normalized[key] = value
    return normalized


def _read_action_fields(table: TomlTable, action_type: type[Action], *extra_keys: str) -> TomlTable:
    """Return the normalized `table`, whose keys are fields of `action_type` or `extra_keys`."""
    explicit_fields = action_type.model_fields.keys() - _IMPLICIT_FIELDS
    return _normalize_keys(table, explicit_fields | set(extra_keys))


def _pop_tables(parent: TomlTable, key: str) -> list[TomlTable]:
    """Remove `key` from `parent`, and return its table or array of tables as a list."""
    value = parent.pop(key, [])
    tables = [value] if isinstance(value, dict) else value
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InvalidInputError(
            f"Each {key} must be a table.",
            t"Begin each with a heading in double brackets, as {cite_command('ship export')} does.",
        )
    return tables


def _convert_hidden_to_secret(fields: TomlTable) -> TomlTable:
    """Rename `hidden` to `secret`: an engine or a weapon is hidden by a secret action."""
    return {"secret" if key == "hidden" else key: value for key, value in fields.items()}


def _locate_errors(
    label: str, number: int | None = None, table: TomlTable | None = None
) -> AbstractContextManager[None]:
    """Prefix an error with a location like `Ship 2 (Sea Wren)`."""
    location = f"{label} {number}" if number else label
    name = next((value for key, value in (table or {}).items() if to_slug(key) == "name"), None)
    if name and isinstance(name, str):
        location += f" ({name[:60]})"
    return locate_errors(location, value_key=None if number else label)
