"""Pathfinder's `AttackRules`: touch and flat-footed AC, and criticals that are confirmed."""

from decklog import actions
from decklog import events as ev
from decklog.dice import D20
from decklog.dice import parse_damage as parse_damage
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.attack_rolls import (
    AttackParameters,
    AttackSource,
    Hit,
    register_damage_inputs,
    roll_damage,
    roll_to_hit,
)
from decklog.rules.combat.condition_modifiers import (
    compute_effective_ship_ac,
    sum_condition_changes,
)
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.rolls import (
    ModifierSet,
    RollOutcome,
    RollSpec,
    attach_outcome,
    get_natural_roll,
    is_successful_roll,
    roll_dice,
)
from decklog.rules.rulebook.models import Situation
from decklog.rules.systems.pathfinder.rolls import list_defensive_conditions


def convert_to_spell(weapon: ev.Weapon, *, is_stored: bool) -> ev.Weapon:
    return weapon


def is_exempt(state: State, source: AttackSource, situation: Situation, qualities: str) -> bool:
    return False


def compute_ac(state: State, target: Person | Ship, source: AttackSource | None) -> ModifierSet:
    is_touch = source is not None and _is_touch_attack(state, source)
    if isinstance(target, Ship):
        part = (source.action.at if source else None) or "structure"
        if is_touch:
            return ModifierSet({"touch AC": target.sheet.parts[part].ac})
        return ModifierSet({"AC": compute_effective_ship_ac(state, target)[part]})
    if source is None:
        return _compute_person_ac(state, target, touch=False, flat_footed=False, ranged=True)
    is_unseen = any(condition.unseen for condition in source.person.conditions.values())
    flat_footed = source.action.flat_footed or is_unseen
    return _compute_person_ac(
        state, target, touch=is_touch, flat_footed=flat_footed, ranged=source.is_ranged
    )


def _is_touch_attack(state: State, source: AttackSource) -> bool:
    _, weapon, action = source
    if action.touch is not None:
        return action.touch
    if weapon.touch is not None:
        return weapon.touch
    # In a boarding, a firearm is within its first range increment.
    encounter = state.active_encounter
    return weapon.kind == "firearm" and (encounter is None or encounter.phase == "boarding")


def _compute_person_ac(
    state: State, person: Person, *, touch: bool, flat_footed: bool, ranged: bool
) -> ModifierSet:
    """If the sheet lacks a requested variant, use the normal AC, and say so in the term's name."""
    sheet, conditions = person.sheet, list_defensive_conditions(state, person)
    flat_footed = flat_footed or any(condition.flat_footed for condition in conditions)
    requested = {"touch": sheet.touch} if touch else {}
    requested |= {"flat-footed": sheet.flat_footed} if flat_footed else {}
    available = {name: ac for name, ac in requested.items() if ac is not None}
    label = " ".join([*available, "AC"])
    if missing := [name for name in requested if name not in available]:
        label = f"no {' or '.join(missing)} AC is known, so {label}"
    base = ModifierSet({label: sheet.ac + sum(ac - sheet.ac for ac in available.values())})
    statistics: list[ev.AffectedStatistic] = ["ac", "ranged_ac" if ranged else "melee_ac"]
    if not flat_footed:
        statistics.append("dodge_ac")
    return base + sum_condition_changes(conditions, *statistics)


def classify_attack(attack: AttackParameters, face: int | None, is_hit: bool) -> RollOutcome:
    if not is_hit:
        return "miss"
    return "threat" if attack.damage.is_critical_face(face) else "hit"


def roll_attack(
    context: DecisionContext, spec: RollSpec, attack: AttackParameters, action: actions.AttackAction
) -> Hit | None:
    confirmation_spec = spec._replace(purpose="confirmation")
    context.dice.register_input(spec.dice_key, D20, action.attack)
    context.dice.register_input(confirmation_spec.dice_key, D20, action.confirm)
    register_damage_inputs(context, spec, attack.damage, action.damage, action.crit_damage)
    roll, outcome = roll_to_hit(context, spec, attack, action)
    if roll:
        # A called total has no face, so only a typed confirmation marks it as a threat.
        is_called_hit = outcome == "hit" and not roll.faces and attack.damage.has_critical_effect
        if is_called_hit and context.dice.is_typed(confirmation_spec.dice_key):
            outcome = "threat"
        context.emit(attach_outcome(roll, attack.target_number, outcome))
    if outcome == "miss":
        return None
    if outcome == "threat":
        outcome = _roll_confirmation(context, confirmation_spec, attack, action)
    return roll_damage(context, spec, attack, action, is_critical=outcome == "critical")


def _roll_confirmation(
    context: DecisionContext, spec: RollSpec, attack: AttackParameters, action: actions.AttackAction
) -> RollOutcome:
    assert attack.target_number is not None
    mods = ModifierSet().add_mods(action.mod)
    roll = roll_dice(context, spec, D20, mods, own_modifiers=attack.attack_modifiers)
    is_confirmed = is_successful_roll(get_natural_roll(roll), roll.total, attack.target_number)
    outcome: RollOutcome = "critical" if is_confirmed else "failure"
    context.emit(attach_outcome(roll, attack.target_number, outcome))
    return outcome
