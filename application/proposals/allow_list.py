"""The actions and the fields that a player may propose. Whatever is not listed is refused."""

from collections.abc import Callable
from typing import NamedTuple

from decklog.actions import ACTIONS
from decklog.application.proposals.player_view import PlayerView, ScopeLevel
from decklog.application.proposals.store import Fields
from decklog.projections.state import Person
from decklog.rules.core.rolls import OPPOSED_ROLL_COUNT
from decklog.rules.game_system.registry import get_system_parameters
from decklog.rules.seamanship.roles import (
    build_skill_roll_spec,
    can_fire_engines,
    find_engineer_roll_spec,
)


class Permission(NamedTuple):
    """What one character may send for one action."""

    fields: tuple[str, ...]
    # The fields that name the character or their ship, with its id. A player may omit them.
    preset: Fields


class AllowedAction(NamedTuple):
    scope_level: ScopeLevel
    # Returns None if the character may not propose the action now.
    get_permission: Callable[[PlayerView, Person], Permission | None]
    # Replaces `get_permission` for a late proposal, if that depends on the turn or the phase.
    get_late_permission: Callable[[PlayerView, Person], Permission | None] | None = None


TURN_ENDING_ACTIONS = ("next", "stabilize")

_CHECK_FIELDS = ("roll", "mod", "adv", "dis")
_SHOT_FIELDS = (
    *("target", "at", "attack", "damage", "confirm", "crit_damage", "crit"),
    *("mod", "damage_mod", "adv", "dis"),
)
_WEAPON_FIELDS = (*_SHOT_FIELDS, "weapon", "full", "ranged", "touch", "plus", "nonlethal")


def _allow_always(
    actor_field: str | None, *fields: str
) -> Callable[[PlayerView, Person], Permission]:
    return lambda _, person: Permission(fields, {actor_field: person.id} if actor_field else {})


def _allow_on_own_turn(view: PlayerView, person: Person) -> Permission | None:
    return Permission((), {}) if view.is_turn_of(person) else None


_allow_any_dying_check = _allow_always("person", *_CHECK_FIELDS)
_allow_any_officer_fire = _allow_always("officer", *_WEAPON_FIELDS)


def _allow_dying_check(view: PlayerView, person: Person) -> Permission | None:
    """Allow the check on the person's turn, and a death save also while there are no turns."""
    has_turns = view.encounter and view.encounter["round"]
    is_untimed = not has_turns and "death_saves" in view.status["people"][person.name]
    is_due = person.state == "dying" and (is_untimed or view.is_turn_of(person))
    return _allow_any_dying_check(view, person) if is_due else None


def _allow_officer_fire(view: PlayerView, person: Person) -> Permission | None:
    is_approach = view.encounter and view.encounter["phase"] == "approach"
    return _allow_any_officer_fire(view, person) if is_approach else None


def _allow_engine_shot(view: PlayerView, person: Person) -> Permission | None:
    if not can_fire_engines(view.state, person):
        return None
    return Permission(("engine", *_SHOT_FIELDS), {"ship": person.sheet.ship, "by": person.id})


def _allow_ship_roll(view: PlayerView, person: Person) -> Permission | None:
    """Allow a flagship's engineer, and the officer who rolls for her, to give their own die."""
    encounter, ship_id = view.state.active_encounter, person.sheet.ship
    if not (encounter and ship_id and encounter.phase in ("chase", "contest")):
        return None
    is_contest_over = encounter.phase == "contest" and sum(encounter.wins) == OPPOSED_ROLL_COUNT
    if is_contest_over or ship_id not in encounter.flagship_ids:
        return None
    is_stern_chase = encounter.phase == "chase" and view.state.chase.rules == "stern"
    spec = build_skill_roll_spec(view.state, ship_id, "command" if is_stern_chase else "seamanship")
    engineer_spec = find_engineer_roll_spec(view.state, ship_id) if is_stern_chase else None
    fields = ("engineer",) if engineer_spec and engineer_spec.person == person.id else ()
    if spec.person != person.id:
        return Permission((*fields, "adv", "dis"), {}) if fields else None
    die_field = ("first", "second")[encounter.sides[ship_id]]
    return Permission((die_field, *fields, "adv", "dis"), {"by": [person.id]})


def _allow_late_ship_roll(_: PlayerView, person: Person) -> Permission | None:
    permission = Permission(("first", "second", "engineer", "adv", "dis"), {"by": [person.id]})
    return permission if person.sheet.ship else None


ALLOWED_ACTIONS: frozendict[str, AllowedAction] = frozendict(
    {
        "initiative": AllowedAction(ScopeLevel.ENCOUNTER, _allow_always("person", *_CHECK_FIELDS)),
        "attack": AllowedAction(ScopeLevel.TURN, _allow_always("by", *_WEAPON_FIELDS)),
        "officer-fire": AllowedAction(
            ScopeLevel.TURN, _allow_officer_fire, _allow_any_officer_fire
        ),
        "cast": AllowedAction(
            ScopeLevel.TURN, _allow_always("by", "spell", "at", "item", "concentrate")
        ),
        "save": AllowedAction(ScopeLevel.NONE, _allow_always("person", "kind", *_CHECK_FIELDS)),
        "stabilize": AllowedAction(ScopeLevel.TURN, _allow_dying_check, _allow_any_dying_check),
        "damage": AllowedAction(
            ScopeLevel.NONE, _allow_always("name", "amount", "dice", "type", "nonlethal")
        ),
        "heal": AllowedAction(
            ScopeLevel.NONE, _allow_always("name", "amount", "dice", "spell", "item")
        ),
        "next": AllowedAction(ScopeLevel.TURN, _allow_on_own_turn),
        "round": AllowedAction(ScopeLevel.TURN, _allow_ship_roll, _allow_late_ship_roll),
        "fire": AllowedAction(ScopeLevel.TURN, _allow_engine_shot),
        "roll": AllowedAction(
            ScopeLevel.NONE, _allow_always("by", "expression", "dice", "mod", "adv", "dis")
        ),
        "note": AllowedAction(ScopeLevel.NONE, _allow_always(None, "text")),
    }
)


def select_system_fields(view: PlayerView, name: str, permission: Permission) -> Permission:
    """Return `permission` for the action `name`, without the fields that the game system lacks."""
    names = {item.field_name for item in get_system_parameters(view.state, ACTIONS[name])}
    return permission._replace(fields=tuple(filter(names.__contains__, permission.fields)))
