"""A person's attacks on a person or a ship, from the target's AC to the applied damage."""

from decklog import actions
from decklog import events as ev
from decklog.actions.base.field_types import MAX_QUOTED_LENGTH
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.attack_rolls import (
    AttackParameters,
    AttackSource,
    get_attack_effects,
    get_declared_outcome,
    is_attack_roll_missing,
    roll_extra_damage,
)
from decklog.rules.combat.condition_modifiers import (
    get_condition_modifiers,
)
from decklog.rules.combat.defences import (
    get_weapon_qualities,
    has_required_qualities,
    split_lethality,
    validate_damage_type,
)
from decklog.rules.combat.hits import apply_hit, apply_hit_to_part
from decklog.rules.combat.multi_attack import plan_attacks, require_ambiguous_dice_used
from decklog.rules.combat.object_defences import DamageSource
from decklog.rules.combat.ship_damage import (
    build_nonlethal_error,
    resolve_target_part,
)
from decklog.rules.combat.traits import build_defences, list_wielder_qualities
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import NO_EFFECTS, build_advantage
from decklog.rules.core.dice_source import is_typed_input
from decklog.rules.core.rolls import ModifierSet, RollSpec
from decklog.rules.game_system.registry import get_system
from decklog.rules.rulebook.models import Situation
from decklog.rules.rulebook.overrides import get_rulebook
from decklog.text.matching import find_unique_match


def build_attack_parameters(
    state: State,
    person: Person,
    target: Person | Ship,
    weapon: ev.Weapon,
    action: actions.PersonalAttack,
) -> tuple[AttackParameters, ModifierSet]:
    """Return the parameters of an attack at the weapon's first bonus, and the target's AC terms."""
    source, rules = AttackSource(person, weapon, action), get_system(state).attacks
    is_ranged = source.is_ranged
    is_sure_hit, is_spell = weapon.sure_hit or action.sure_hit, weapon.kind == "spell"
    ac = (
        rules.compute_ac(state, target, source)
        if action.ac is None
        else ModifierSet({"AC": action.ac})
    )
    damage = rules.parse_damage(weapon.damage or "0")
    damage_types = (action.type, weapon.type, *(pool.tag for pool in damage.base_dice.pools))
    qualities = get_weapon_qualities(state, weapon.name, *damage_types)
    is_natural = has_required_qualities(qualities, "natural")
    wielder_qualities = list_wielder_qualities(state, person.sheet, is_natural=is_natural)

    attack_modifiers = ModifierSet().add("bonus", weapon.attack) + get_condition_modifiers(
        person, "attack", "ranged_attack" if is_ranged else "melee_attack"
    )
    situations = find_situations(state, action)
    is_near = any(item.near for item in situations.values()) or not (
        is_ranged or any(item.far for item in situations.values())
    )
    effects = get_attack_effects(state, person.id, target.id, is_near=is_near)
    is_distance_assumed = not any(item.near or item.far for item in situations.values()) and (
        effects != get_attack_effects(state, person.id, target.id, is_near=not is_near)
    )
    for name, situation in situations.items():
        if rules.is_exempt(state, source, situation, qualities):
            continue
        if name not in attack_modifiers.terms:  # a condition of that name has added it
            attack_modifiers.add(name, situation.attack)
        ac.add(name, situation.ac)
        effects += build_advantage(situation.advantage, situation.disadvantage, name)
    # A sap has the label on its dice, and a merciful weapon on its extra die.
    extra_labels = (extra.label for extra in damage.extras)
    _, is_lethal = split_lethality(" ".join((qualities, action.plus or "", *extra_labels)))
    is_exempt = is_spell or has_required_qualities(qualities, "subduing")
    if action.nonlethal and is_lethal and not is_exempt:
        attack_modifiers.add("nonlethal", get_rulebook(state).damage.nonlethal_penalty)
    if is_sure_hit and is_spell:
        damage_modifiers = ModifierSet()
    elif is_ranged:
        damage_modifiers = get_condition_modifiers(person, "damage")
    else:
        damage_modifiers = get_condition_modifiers(person, "damage", "melee_damage")
    find_damage_type = get_system(state).defences.find_damage_type
    attack = AttackParameters(
        damage,
        attack_modifiers,
        damage_modifiers,
        target_number=None if is_sure_hit else ac.total,
        find_damage_type=find_damage_type,
        energy_type=find_damage_type(
            " ".join(filter(None, damage_types)), "" if is_spell else qualities
        ),
        qualities=None if is_spell else " ".join([qualities, *wielder_qualities]),
        is_lethal=is_lethal and not action.nonlethal,
        effects=NO_EFFECTS if is_sure_hit else effects,
        assumed_distance=("near" if is_near else "far")
        if is_distance_assumed and not is_sure_hit
        else None,
    )
    if isinstance(target, Ship):
        return get_system(state).ships.limit_personal_attack(attack), ac
    return attack.apply_immunities(build_defences(state, target.sheet, qualities).immune), ac


def find_situations(state: State, action: actions.PersonalAttack) -> dict[str, Situation]:
    """Return the rulebook's situations that `action` names, by the name of their modifier."""
    if not (isinstance(action, actions.Attack) and action.situation):
        return {}
    situations = get_rulebook(state).situation
    names = {key: key.replace("-", " ") for key in situations}
    keys = (
        find_unique_match(query.replace("-", " "), names, "situation") for query in action.situation
    )
    return {names[key]: situations[key] for key in keys}


def resolve_personal_attacks(
    context: DecisionContext,
    person: Person,
    target: Person | Ship,
    weapon: ev.Weapon,
    action: actions.PersonalAttack,
) -> None:
    """Roll each attack that `action` describes, and apply its damage to `target`."""
    if action.nonlethal and isinstance(target, Ship):
        raise build_nonlethal_error(target)
    if action.melee and action.ranged:
        raise InvalidInputError(
            "An attack cannot be both melee and ranged.",
            t"Give {cite_option('melee')} or {cite_option('ranged')}.",
            parameters=("melee", "ranged"),
        )
    _require_unambiguous_attack_input(weapon, action)
    target_people = [target] if isinstance(target, Person) else []
    validate_damage_type(context.state, action.type, target_people)
    was_standing = isinstance(target, Person) and target.is_standing
    for number, planned in enumerate(plan_attacks(context, person, weapon, action), 1):
        discriminator = (context.repetition_key or "") + (f"#{number}" if number > 1 else "")
        spec = RollSpec("attack", person=person.id, target=target.id, discriminator=discriminator)
        # Once the target falls, only attacks with a typed or recorded d20 are still made.
        has_fallen = was_standing and isinstance(target, Person) and not target.is_standing
        if has_fallen and is_attack_roll_missing(context, spec, planned.action):
            break
        start_index = len(context.events)
        _resolve_attack(context, spec, person, target, planned.weapon, planned.action)
        require_ambiguous_dice_used(number, planned, context.events[start_index:])


def _require_unambiguous_attack_input(weapon: ev.Weapon, action: actions.PersonalAttack) -> None:
    """Raise if the only typed number is `action.attack`, and it may be meant as the damage."""
    if not is_typed_input(action.attack) or action.damage is not None:
        return
    if weapon.sure_hit:
        raise InvalidInputError(
            f"{weapon.name} needs no attack roll.",
            t"If that is its damage, give it with {cite_option('damage')}.",
            parameters=("damage",),
        )
    is_kill = isinstance(action, actions.Attack) and action.kill  # which needs no damage
    if (action.hit or action.crit) and weapon.is_called and not (action.plus or is_kill):
        total = str(action.attack)[:MAX_QUOTED_LENGTH]
        raise InvalidInputError(
            f"The hit is declared, so it is unclear what '{total}' is.",
            t"If it is the damage, give it with {cite_option('damage')}. "
            t"If not, add the damage, or t0 for none.",
            parameters=("damage",),
        )


def _resolve_attack(
    context: DecisionContext,
    spec: RollSpec,
    person: Person,
    target: Person | Ship,
    weapon: ev.Weapon,
    action: actions.PersonalAttack,
) -> None:
    part = resolve_target_part(target, action.at)
    attack, ac = build_attack_parameters(context.state, person, target, weapon, action)
    declared_outcome = get_declared_outcome(action, attack.effects)
    if declared_outcome and is_attack_roll_missing(context, spec, action):
        attack = attack._replace(target_number=None)  # a new roll could contradict the outcome
    if weapon.is_called and action.bonus is None and not declared_outcome:
        _require_called_total(context, spec, person, action)
    is_rolled = attack.target_number is not None
    is_ranged = AttackSource(person, weapon, action).is_ranged
    is_melee_required = action.nonlethal and get_system(context.state).health.IS_KNOCKOUT_MELEE_ONLY
    context.emit(
        ev.PersonAttacked(
            person=person.id,
            target=target.id,
            part=part,
            weapon=weapon.name,
            veiled=weapon.hidden,
            ac=ac.terms if is_rolled and ac.terms.keys() != {"AC"} else None,
            outcome=None if is_rolled else declared_outcome,
            assumed_distance=attack.assumed_distance,
            irregular_knockout=(is_melee_required and is_ranged) or None,
        )
    )
    hit = get_system(context.state).attacks.roll_attack(context, spec, attack, action)
    if hit and (weapon.damage or action.plus or hit.damage_roll.source == "called"):
        extra_damage = roll_extra_damage(
            context, spec, attack, action.plus, is_critical=hit.is_critical
        )
        hit = hit._replace(extra_damage=extra_damage)
        if isinstance(target, Person):
            apply_hit(context, target, hit, attack, by=person.id)
        elif part:
            source = DamageSource(
                f"{weapon.name} {weapon.type or ''} {weapon.damage or ''} {action.type or ''}",
                is_ranged_weapon=weapon.kind != "spell" and is_ranged,
                is_lethal=attack.is_lethal,
            )
            apply_hit_to_part(context, target, part, hit, attack, source, by=person.id)


def _require_called_total(
    context: DecisionContext, spec: RollSpec, person: Person, action: actions.PersonalAttack
) -> None:
    """Raise unless a total is typed or recorded: a weapon without statistics has no dice."""
    is_typed = action.damage if action.sure_hit else is_typed_input(action.attack)
    if is_typed or context.dice.is_called_total(spec.dice_key):
        return
    qualifier = " with damage dice" if person.sheet.weapons or action.weapon else ""
    raise InvalidInputError(
        f"{person.name} has no weapon{qualifier}.",
        t"Type the totals to hit and of damage, like t25 t22. For the app to roll, give dice like "
        t"1d8+2 as {cite_option('weapon')} and a {cite_option('bonus')}, "
        t"or store one with {cite_command('weapon add')}.",
        parameters=("weapon", "bonus"),
    )
