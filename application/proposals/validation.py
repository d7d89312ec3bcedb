"""Turns what a player sent into an action with ids, using only the players' view."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from decklog.actions import ACTIONS, Action, Fire, PersonalAttack
from decklog.actions.base.field_types import MAX_QUOTED_LENGTH, EntityKind
from decklog.actions.base.parameters import get_parameters_by_name
from decklog.actions.base.selectors import split_ids
from decklog.actions.base.stray_flags import check_no_stray_flag
from decklog.application.proposals.allow_list import (
    ALLOWED_ACTIONS,
    Permission,
    select_system_fields,
)
from decklog.application.proposals.errors import NotAllowedError
from decklog.application.proposals.player_view import PlayerView
from decklog.application.proposals.store import Fields
from decklog.dice import (
    D20,
    Dice,
    is_called_total,
    parse_roll_result,
    split_weapon_name,
)
from decklog.errors.exceptions import DiceError, InvalidInputError, NotFoundError, Refusal
from decklog.projections.state import Person, State
from decklog.rules.combat.weapon_selection import (
    has_damage_notation,
    list_full_attack,
    resolve_weapon_name,
)
from decklog.rules.core.d20 import get_d20_input_dice, split_d20_input
from decklog.rules.core.dice_source import is_typed_input
from decklog.rules.core.name_resolution import get_names_of_kind, resolve_action_names
from decklog.rules.core.rolls import infer_called_total, split_dice_input
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.condition_types import find_condition_type
from decklog.rules.simulator import Simulator
from decklog.text.matching import find_unique_match, normalize_name

MAX_CHECK_TOTAL = 60  # a larger one is more likely a doubled key, as in 155

_D20_FIELDS = ("roll", "attack", "confirm", "first", "second")
# Their dice depend on nothing but the action, so a dry run can check them.
_SELF_CONTAINED_ACTIONS = ("damage", "heal", "roll")
_ASK_GM_HINT = "Ask the GM to record it."
_CHOOSE_NAME_HINT = "Choose a name that your page shows."
# An id has an entry's number, so guessing ids would count the secret entries.
_ID_PATTERN = re.compile(r"@[a-z][0-9]")
# In a dice error's hint. A phone's pad has no `t`.
_TOTAL_NOTATION_PATTERN = re.compile(r"t-?[0-9]+ for a player's total")


def build_proposed_action(
    view: PlayerView, person: Person, name: str, fields: Fields, *, is_late: bool = False
) -> Action:
    """Return the action `name` with `fields`, for `person` of `view`, with ids in place of names.

    Raise `NotAllowedError` for anything outside the allow-list, before any other error.
    """
    allowed = ALLOWED_ACTIONS.get(name)
    get_permission = allowed and (
        (is_late and allowed.get_late_permission) or allowed.get_permission
    )
    if not (permission := get_permission and get_permission(view, person)):
        suffix = " now" if allowed else ""
        problem = f"{person.name} cannot propose '{name[:MAX_QUOTED_LENGTH]}'{suffix}."
        raise NotAllowedError(problem, _ASK_GM_HINT)
    permission = select_system_fields(view, name, permission)
    _check_fields(view, person, permission, fields)
    if _contains_id(name, fields):
        raise NotFoundError("A proposal takes names, and not ids.", _CHOOSE_NAME_HINT)
    fields = fields | permission.preset
    if name == "heal" and (fields.get("spell") or fields.get("item")):
        fields["by"] = person.id  # the default is whoever's turn it is
    if name == "round":
        fields = _build_round_fields(view.state, person, permission, fields)
    try:
        action = ACTIONS[name].model_validate(fields)
        check_no_stray_flag(action)
        system = get_system(view.state)
        action = system.parameter_overrides.validate_action(action, system.title)
        action = _resolve_names(view, person, action)
        _check_dice(view, person, action)
    except NotFoundError as error:
        raise NotFoundError(error.problem, _CHOOSE_NAME_HINT) from None
    except InvalidInputError as error:
        if set(error.parameters) - set(permission.fields):  # its hint is for the GM
            raise InvalidInputError(error.problem, "Reword it, or tell the GM.") from None
        if isinstance(error, DiceError):
            hint = _TOTAL_NOTATION_PATTERN.sub("send it as a total", error.hint)
            raise DiceError(error.problem, hint, parameters=error.parameters) from None
        raise
    return action


def _build_round_fields(
    state: State, person: Person, permission: Permission, fields: Fields
) -> Fields:
    """Return `fields` with the engineer's die and the advantage given to the ship of `person`."""
    ship_id, result = person.sheet.ship, dict(fields)
    if (die := fields.get("engineer")) is not None:
        _check_roll("engineer", str(die), [get_d20_input_dice(state, str(die))])
        result["engineer"] = [f"{ship_id}:{die}"]
    prefix = "" if "by" in permission.preset else "engineer_"
    for name in ("adv", "dis"):
        if result.pop(name, None) in (True, "true"):
            result[prefix + name] = [state.get_name(ship_id or "")]
    return result


def _contains_id(action_name: str, fields: Fields) -> bool:
    return any(
        _ID_PATTERN.search(normalize_name(str(fields.get(name))))
        for name, parameter in get_parameters_by_name(ACTIONS[action_name]).items()
        if parameter.entity_reference
    )


def _resolve_names(view: PlayerView, person: Person, action: Action) -> Action:
    weapon = getattr(action, "weapon", None)
    if weapon and not has_damage_notation(person.sheet.weapons, weapon):
        action = action.model_copy(update={"weapon": resolve_weapon_name(person, weapon).name})
    return resolve_action_names(action, view.state)


def _check_fields(view: PlayerView, person: Person, permission: Permission, fields: Fields) -> None:
    for name, value in fields.items():
        if name in permission.preset:
            if not _is_same_entity(view.state, value, permission.preset[name]):
                problem = f"This link is {person.name}'s, and the field '{name}' names another."
                raise NotAllowedError(problem, "Leave that field out.")
        elif name not in permission.fields:
            problem = f"A player cannot set the field '{name[:MAX_QUOTED_LENGTH]}'."
            raise NotAllowedError(problem, _ASK_GM_HINT)


def _is_same_entity(state: State, value: object, expected: str | list[str]) -> bool:
    """Return whether `value` names exactly the `expected` id, or list of one id."""
    match value, expected:
        case ([str(query)], [expected_id]) | (str(query), [expected_id] | str(expected_id)):
            with suppress(Refusal):
                kind: EntityKind = "ship" if expected_id in state.ships else "person"
                names = get_names_of_kind(state, kind)
                return find_unique_match(query, names, kind) == expected_id
    return False


def _check_roll(field_name: str, text: str, candidates: Sequence[Dice]) -> None:
    """Raise `DiceError` if `text` is typed, and is a result of none of the `candidates`."""
    errors = []
    for dice in candidates if is_typed_input(text) else ():
        try:
            parse_roll_result(text, dice)
        except DiceError as error:
            errors.append(error)
    if errors and len(errors) == len(candidates):
        raise DiceError(errors[0].problem, errors[0].hint, parameters=(field_name,))


def _check_called_total(text: str) -> None:
    """Raise `DiceError` if `text`, a check's valid d20 input, is a total above the limit."""
    if is_called_total(text) and (total := parse_roll_result(text, D20).value) > MAX_CHECK_TOTAL:
        problem = f"A total of {total} is too high: the limit is {MAX_CHECK_TOTAL}."
        raise DiceError(problem, "Type it again, or tell the GM.", parameters=("roll",))


def _check_second_d20(view: PlayerView, person: Person, action: Action, text: str) -> None:
    """Raise `DiceError` if `text` is two faces, and no option or visible condition explains it."""
    if "," not in text or any(value for name, value in action if name.endswith(("adv", "dis"))):
        return
    people = (view.state.people.get(id_) for id_ in split_ids(getattr(action, "target", "") or ""))
    for subject in (person, *filter(None, people)):
        names = [item["name"] for item in view.status["people"][subject.name]["conditions"]]
        types = (find_condition_type(view.state, name)[1] for name in names)
        if not subject.is_standing or any(item.advantage or item.disadvantage for item in types):
            return
    problem = f"'{text}' is two faces."
    raise DiceError(problem, "Choose Advantage or Disadvantage.", parameters=("adv", "dis"))


def _list_damage_notations(view: PlayerView, person: Person, action: Action) -> list[str | None]:
    """Return the damage of each visible weapon or engine that `action` may use."""
    if isinstance(action, Fire):
        engines = view.state.ships[action.ship].engines
        return [engines[id_].damage for id_ in split_ids(action.engine or "") or engines]
    if not isinstance(action, PersonalAttack):
        return []
    weapons = person.sheet.weapons
    if action.weapon and has_damage_notation(weapons, action.weapon):
        return [split_weapon_name(action.weapon)[1]]
    return [
        item.damage
        for weapon in weapons
        if action.weapon in (None, weapon.name)
        for item, _ in list_full_attack(person, weapon)
    ]


def _check_dice(view: PlayerView, person: Person, action: Action) -> None:
    """Raise `DiceError` for a typo in dice that do not depend on a target, whose AC is secret."""
    system = get_system(view.state)
    for name in get_parameters_by_name(type(action)).keys() & _D20_FIELDS:
        for piece in split_d20_input(view.state, getattr(action, name)):
            text = str(infer_called_total(piece)) if name == "roll" else piece
            _check_roll(name, text, [get_d20_input_dice(view.state, text)])
            _check_second_d20(view, person, action, text)
    _check_called_total(str(getattr(action, "roll", None)))
    notations = _list_damage_notations(view, person, action)
    if notations and all(notations):  # without damage dice, any number is a total
        damages = [system.attacks.parse_damage(notation or "") for notation in notations]
        for name, candidates in (
            ("damage", [dice for item in damages for dice in item.list_typed_dice()]),
            ("crit_damage", [item.critical_dice for item in damages if item.has_critical_effect]),
        ):
            for piece in split_dice_input(getattr(action, name)):
                _check_roll(name, piece, candidates)
    if action.command_name in _SELF_CONTAINED_ACTIONS:
        try:
            Simulator(replace(view.state, latest_encounter=None)).decide(action)
        except DiceError as error:
            if "adv" not in error.parameters:
                raise
            _check_second_d20(view, person, action, str(getattr(action, "dice", "")))
        except Refusal:
            pass  # it may depend on a secret, so only the GM is told
