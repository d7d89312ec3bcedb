"""The handler for `officer-fire`: a person's ranged attack or spell between ships."""

from decklog import actions
from decklog import events as ev
from decklog.dice import is_called_total
from decklog.errors.exceptions import PhaseError, RuleViolationError
from decklog.errors.message import cite_command, cite_option, format_message
from decklog.projections.sides import are_foes, get_people_present, is_creature
from decklog.projections.state import Person, Ship, State
from decklog.rules.approach.batteries import get_available_officers, is_busy, must_hold_fire
from decklog.rules.approach.targets import check_shot_phase, require_shooting_allowed
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.preconditions import require_fit_to_shoot, require_person, require_present
from decklog.rules.core.registry import register_handler
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.rules.seamanship.roles import is_helmsman
lazy from decklog.rules.combat.multi_attack import plan_attacks
lazy from decklog.rules.combat.personal_attacks import resolve_personal_attacks
lazy from decklog.rules.combat.weapon_selection import select_weapon

RANGED_KINDS: tuple[ev.WeaponKind, ...] = ("bow", "crossbow", "firearm", "spell")


def get_available_shooters(state: State) -> list[Person]:
    """Return the officers and creatures who may shoot now."""
    encounter = state.encounter
    officer_ids = {
        id_ for ship_id in encounter.ship_ids for id_ in get_available_officers(state, ship_id)
    }
    shot_counts = encounter.approach.shot_counts if encounter.phase == "approach" else {}

    def can_shoot(person: Person) -> bool:
        if not is_creature(state, person.id):
            return person.id in officer_ids
        return person.is_standing and not (person.sheet.prisoner or person.id in shot_counts)

    return list(filter(can_shoot, get_people_present(state)))


def can_any_shooter_target_person(state: State) -> bool:
    people, shooters = get_people_present(state), get_available_shooters(state)
    return any(are_foes(state, shooter.id, person.id) for shooter in shooters for person in people)


@register_handler(
    actions.OfficerFire,
    require_shooting_allowed,
    require_person,
    available_if=get_available_shooters,
)
def handle_officer_fire(context: DecisionContext, action: actions.OfficerFire) -> None:
    state = context.state
    officer, target = state.people[action.officer], state.get_entity(action.target)
    require_present(state, officer.id, target.id)
    check_shot_phase(context, officer.id, target.id)
    if officer not in get_available_shooters(state):
        require_fit_to_shoot(officer)
        context.raise_unless_overridden(_build_officer_error(state, officer))
    _check_officer_target(state, officer, target)

    weapon = _select_ranged_weapon(context, officer, action)
    if spell_range := action.spell or weapon.spell_range:
        involves_creature = is_creature(state, officer.id) or is_creature(state, target.id)
        if state.encounter.phase == "approach" and not involves_creature:
            caster_level = action.caster_level or officer.sheet.caster_level
            _check_spell_reach(context, spell_range, caster_level)
    elif weapon.kind not in RANGED_KINDS:
        raise RuleViolationError(
            f"{weapon.name} is a {weapon.kind} weapon.",
            t"Only bows, crossbows, firearms and spells carry. "
            t"Name one with {cite_option('weapon')}, or type the total that was called, like t25.",
            parameters=("weapon",),
        )
    if state.encounter.phase == "approach" and not (spell_range or weapon.kind == "spell"):
        _check_single_attack(context, officer, len(plan_attacks(context, officer, weapon, action)))
    resolve_personal_attacks(context, officer, target, weapon, action)


def _check_single_attack(context: DecisionContext, officer: Person, attack_count: int) -> None:
    """Raise for several attacks with a weapon. The rays of one spell are one attack."""
    if attack_count > 1:
        error = PhaseError(
            f"{officer.name} has one attack at each range, not {attack_count}.",
            t"Give the dice of one attack, without {cite_option('full')}.",
            parameters=("full",),
            waived="shots",
        )
        context.raise_unless_overridden(error)


def _select_ranged_weapon(
    context: DecisionContext, officer: Person, action: actions.OfficerFire
) -> ev.Weapon:
    if action.spell and not action.weapon:
        has_attack_roll = action.attack is not None or action.bonus is not None
        return ev.Weapon(name="a spell", kind="spell", sure_hit=not has_attack_roll)
    if is_called_total(action.attack) and not (action.weapon or _has_ranged_weapon(officer)):
        # A placeholder: the player's character sheet may list a weapon that was never entered.
        return ev.Weapon(name="", kind="bow")
    return select_weapon(context, officer, action.weapon, RANGED_KINDS)


def _has_ranged_weapon(officer: Person) -> bool:
    return any(weapon.kind in RANGED_KINDS for weapon in officer.sheet.weapons)


def _check_officer_target(state: State, officer: Person, target: Person | Ship) -> None:
    """Raise unless `target` is a foe of `officer`, or is aboard an enemy ship."""
    target_ship_id = target.sheet.ship if isinstance(target, Person) else target.id
    is_on_enemy_ship = (
        officer.sheet.ship
        and target_ship_id
        and are_foes(state, officer.sheet.ship, target_ship_id)
    )
    if not (is_on_enemy_ship or are_foes(state, officer.id, target.id)):
        is_shipmate = target_ship_id == officer.sheet.ship and isinstance(target, Person)
        relation = "a shipmate" if target_ship_id and is_shipmate else "on the same side"
        raise RuleViolationError(f"{target.name} is {relation}.", "Name someone on the other side.")


def _build_officer_error(state: State, officer: Person) -> PhaseError:
    approach, reason, hint = state.encounter.approach, "is not fit to shoot", ""
    if state.encounter.phase == "approach":
        if officer.id in approach.shot_counts:
            reason = f"has shot at {approach.range_ft} ft already"
        elif must_hold_fire(state, officer.id):
            reason = "may not shoot at this range"
        elif is_busy(state, officer):
            reason = "is busy at the helm" if is_helmsman(state, officer) else "is busy"
            command = cite_command("person set", "NAME", cite_option("free"))
            hint = format_message(t"Free them with {command}.")
        else:
            reason = "was not fit to shoot when this range was reached"
    return PhaseError(f"{officer.name} {reason}.", hint, waived="shots")


def _check_spell_reach(
    context: DecisionContext, spell_range: ev.SpellRange, caster_level: int
) -> None:
    reach = get_rulebook(context.state).spell[spell_range]
    reach_ft = reach.feet + reach.more_feet * (caster_level // reach.levels)
    range_ft = context.state.encounter.approach.range_ft
    if reach_ft < range_ft:
        problem = f"A {spell_range} spell reaches {reach_ft} ft"
        error = PhaseError(f"{problem}, not {range_ft} ft.", "Wait until the ships are closer.")
        if reach.more_feet:
            error = PhaseError(
                f"{problem} at caster level {caster_level}, not {range_ft} ft.",
                t"Wait until the ships are closer, or give {cite_option('caster-level')}.",
                parameters=("caster_level",),
            )
        context.raise_unless_overridden(error)
