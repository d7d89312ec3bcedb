"""Applying the damage of a hit, by type, to a person or to a ship's part."""

from decklog.errors.exceptions import InvalidInputError
from decklog.events import Id, Part
from decklog.projections.state import Person, Ship
from decklog.rules.combat.attack_rolls import (
    AttackParameters,
    Hit,
    list_energy_types,
    split_damage_by_type,
)
from decklog.rules.combat.object_defences import DamageSource, build_part_defences
from decklog.rules.combat.person_damage import DamageInstance, apply_damage
from decklog.rules.combat.ship_damage import apply_part_damage
from decklog.rules.core.context import DecisionContext
from decklog.rules.game_system.registry import get_system


def apply_hit(
    context: DecisionContext,
    target: Person,
    hit: Hit,
    attack: AttackParameters,
    *,
    by: Id,
    halved: bool = False,
) -> None:
    """Split the damage of `hit` by type, and apply it to `target`."""
    base_type, system = attack.energy_type, get_system(context.state)
    defences = system.defences.build_damage_defences(context.state, target, attack.qualities)
    needs_types = any(map(defences.has_effect_on, list_energy_types(hit, attack)))
    amounts = _get_amounts_by_type(target, hit, attack, needs_types)
    minimum = system.health.MIN_HIT_DAMAGE
    is_rolled = hit.damage_roll.dice and attack.damage.base_dice.pools
    if is_rolled and max(amounts[base_type], 0) < minimum:
        minimum_damage = DamageInstance({base_type: minimum}, attack.qualities, lethal=False, by=by)
        apply_damage(context, target, minimum_damage)
        del amounts[base_type]
    if amounts:
        amounts = {energy_type: max(amount, 0) for energy_type, amount in amounts.items()}
        damage = DamageInstance(
            amounts, attack.qualities, attack.is_lethal, by, is_critical=hit.is_critical
        )
        apply_damage(context, target, damage, halved=halved)


def apply_hit_to_part(
    context: DecisionContext,
    ship: Ship,
    part: Part,
    hit: Hit,
    attack: AttackParameters,
    source: DamageSource,
    *,
    by: Id,
) -> None:
    """Split the damage of `hit` by type, and apply it to `part` of `ship`."""
    defences = build_part_defences(context.state, ship, part, source)
    energy_types = list_energy_types(hit, attack)
    percent_changes = {defences.compute_modifiers(100, name).total for name in energy_types}
    amounts = _get_amounts_by_type(ship, hit, attack, len(percent_changes) > 1)
    amounts = {energy_type: max(amount, 0) for energy_type, amount in amounts.items()}
    apply_part_damage(context, ship, part, amounts, source, by=by)


def _get_amounts_by_type(
    target: Person | Ship, hit: Hit, attack: AttackParameters, needs_types: bool
) -> dict[str, int]:
    """Return the damage of `hit` by energy type. A typed sum is refused if `needs_types`."""
    amounts = split_damage_by_type(hit, attack)
    if amounts is None:
        if needs_types:
            rolls = filter(None, (hit.damage_roll, hit.critical_roll))
            raise InvalidInputError(
                f"The defences of {target.name} need each type of damage in "
                f"{' and '.join(roll.dice for roll in rolls)}, and only a sum is known.",
                "Type each face, with commas between.",
            )
        amounts = {attack.energy_type: hit.damage}
    for energy_type, amount in hit.extra_damage:
        amounts[energy_type] = amounts.get(energy_type, 0) + amount
    return amounts
