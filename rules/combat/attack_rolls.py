"""The attack and damage rolls that siege engines and personal weapons share."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from decklog import actions
from decklog import events as ev
from decklog.dice import Dice, WeaponDamage
from decklog.dice.damage_notation import ExtraDamage, parse_extra_damages
from decklog.dice.defence_notation import CRITICAL_HITS, PRECISION, normalize_immunity
from decklog.dice.rolls import iter_pool_totals
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.projections.state import Person, State
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import (
    NO_EFFECTS,
    D20Effects,
    get_d20_effects,
    get_declared_effects,
    roll_d20,
)
from decklog.rules.core.dice_source import DiceInput, is_typed_input
from decklog.rules.core.rolls import (
    ModifierSet,
    RollOutcome,
    RollSpec,
    get_natural_roll,
    is_successful_roll,
    resolve_amount,
    roll_amount,
)
from decklog.rules.game_system.registry import get_system

AttackOutcome = Literal["hit", "miss", "critical"]


class AttackSource(NamedTuple):
    """A person's attack, as opposed to a siege engine's."""

    person: Person
    weapon: ev.Weapon
    action: actions.PersonalAttack

    @property
    def is_ranged(self) -> bool:
        return self.action.ranged or not (self.action.melee or self.weapon.kind == "melee")


class AttackParameters(NamedTuple):
    """Everything about an attack except its dice results. The odds are computed from it too."""

    damage: WeaponDamage
    attack_modifiers: ModifierSet  # the attacker's bonus and conditions
    damage_modifiers: ModifierSet  # the attacker's conditions
    target_number: int | None  # the AC or DC; None for an automatic hit
    find_damage_type: Callable[[str], str]  # the game system's
    energy_type: str = ""  # of the weapon's base dice; empty if the system gives them no type
    qualities: str | None = ""  # those that may bypass DR; None if DR does not apply
    is_lethal: bool = True
    allows_precision: bool = True  # if False, precision damage is kept apart as a type of its own
    effects: D20Effects = NO_EFFECTS  # of conditions and situations
    assumed_distance: Literal["near", "far"] | None = None  # if `effects` depend on it

    def apply_immunities(self, immunities: Collection[str]) -> AttackParameters:
        """Return this attack against a target with `immunities`.

        An immunity to critical hits stops their multiplier, and not the weapon's other effects.
        """
        is_multiplied = CRITICAL_HITS not in immunities
        return self._replace(
            damage=self.damage if is_multiplied else replace(self.damage, multiplier=1),
            allows_precision=PRECISION not in immunities,
        )

    def get_energy_type(self, label: str) -> str:
        """Return the energy type that `label` names, or else that of the base dice."""
        if not self.allows_precision and normalize_immunity(label) == PRECISION:
            return PRECISION
        return self.find_damage_type(label) or self.energy_type


class Hit(NamedTuple):
    damage_roll: ev.Rolled  # without the critical: what people in a catapult's area take
    critical_roll: ev.Rolled | None = None  # what a critical hit adds
    extra_damage: tuple[tuple[str, int], ...] = ()  # (energy type, amount) pairs from `--plus`
    is_critical: bool = False

    @property
    def damage(self) -> int:
        """The damage without `extra_damage`. Penalties can make it negative."""
        return self.damage_roll.total + (self.critical_roll.total if self.critical_roll else 0)


def get_attack_effects(
    state: State, attacker_id: ev.Id | None, target_id: ev.Id, *, is_near: bool
) -> D20Effects:
    """Return what the conditions of the attacker and of the target do to an attack roll."""
    distance_kind = f"attacks against them {'within' if is_near else 'beyond'} 5 ft"
    return get_d20_effects(state, attacker_id, "attacks") + get_d20_effects(
        state, target_id, "attacks against them", distance_kind
    )


def get_declared_outcome(
    action: actions.AttackAction, effects: D20Effects = NO_EFFECTS
) -> AttackOutcome | None:
    """Return the outcome that `--crit`, `--hit` or `--miss` declares, which overrides the roll."""
    if action.crit and action.hit is False:
        raise InvalidInputError(
            "An attack cannot be both a critical and a miss.",
            t"Leave out {cite_option('crit')} or {cite_option('miss')}.",
            parameters=("crit", "hit"),
        )
    if action.crit or (action.hit and effects.decided_by):
        return "critical"
    if action.hit is None:
        return None
    return "hit" if action.hit else "miss"


def is_attack_roll_missing(
    context: DecisionContext, spec: RollSpec, action: actions.AttackAction
) -> bool:
    """Return whether the attack's d20 is neither typed in `action` nor recorded."""
    is_recorded = spec._replace(purpose="attack").dice_key in context.dice.rolls
    return not (is_typed_input(action.attack) or is_recorded)


def roll_to_hit(
    context: DecisionContext, spec: RollSpec, attack: AttackParameters, action: actions.AttackAction
) -> tuple[ev.Rolled | None, RollOutcome]:
    """Return the attack's roll, if it needs one, and its outcome. Nothing is emitted."""
    if attack.target_number is None:
        return None, get_declared_outcome(action, attack.effects) or "hit"
    effects, mods = (
        get_declared_effects(action) + attack.effects,
        ModifierSet().add_mods(action.mod),
    )
    roll = roll_d20(context, spec, effects, mods, own_modifiers=attack.attack_modifiers)
    if action.crit or action.hit is False:
        return roll, "critical" if action.crit else "miss"
    face = get_natural_roll(roll)
    is_hit = action.hit or is_successful_roll(face, roll.total, attack.target_number)
    return roll, get_system(context.state).attacks.classify_attack(attack, face, is_hit)


def register_damage_inputs(
    context: DecisionContext,
    spec: RollSpec,
    damage: WeaponDamage,
    damage_input: DiceInput,
    critical_input: DiceInput,
) -> None:
    """Validate and store the typed damage of the attack of `spec`, even if it misses."""
    for purpose, dice, dice_input in (
        ("damage", damage.normal_hit_dice, damage_input),
        (
            "critical damage",
            damage.critical_dice,
            critical_input if damage.has_critical_effect else None,
        ),
    ):
        if dice_input is not None:
            context.dice.register_input(spec._replace(purpose=purpose).dice_key, dice, dice_input)


def roll_damage(
    context: DecisionContext,
    spec: RollSpec,
    attack: AttackParameters,
    action: actions.AttackAction,
    *,
    is_critical: bool,
    summed_dice: Dice | None = None,
) -> Hit:
    """Roll and emit the damage of a hit. `summed_dice` are a critical's, typed as one sum."""
    damage, is_critical = attack.damage, is_critical and attack.damage.has_critical_effect
    own_modifiers = attack.damage_modifiers + _collect_bonuses(damage.extras)
    if summed_dice:
        own_modifiers += _collect_bonuses(damage.critical_extras)
    mods, dice = ModifierSet().add_mods(action.damage_mod), summed_dice or damage.normal_hit_dice
    roll = roll_amount(context, spec._replace(purpose="damage"), dice, mods, None, own_modifiers)
    critical_spec = spec._replace(purpose="critical damage")
    # A called damage total includes the critical's extra damage, unless that was typed separately.
    is_called = roll.source == "called" and not context.dice.is_typed(critical_spec.dice_key)
    if not is_critical or is_called or summed_dice:
        return Hit(roll, is_critical=is_critical)
    factor = damage.modifier_multiplier - 1
    own_modifiers = attack.damage_modifiers * factor + _collect_bonuses(damage.critical_extras)
    critical_roll = roll_amount(
        context, critical_spec, damage.critical_dice, mods * factor, None, own_modifiers
    )
    return Hit(roll, critical_roll, is_critical=True)


def _collect_bonuses(extras: Sequence[ExtraDamage]) -> ModifierSet:
    bonuses = ModifierSet()
    for extra in extras:
        bonuses.add(extra.label or "extra", extra.dice.bonus)
    return bonuses


def roll_extra_damage(
    context: DecisionContext,
    spec: RollSpec,
    attack: AttackParameters,
    notation: str | None,
    *,
    is_critical: bool,
) -> tuple[tuple[str, int], ...]:
    """Roll the `--plus` damage in `notation`: separately, so that it can add to a called total."""
    if not notation:
        return ()
    amounts = []
    for index, extra in enumerate(parse_extra_damages(notation)):
        if extra.dice == Dice():
            raise InvalidInputError(
                f"The extra damage '{extra}' has no dice or amount.",
                t"Write {cite_option('plus')} like '3d6 sneak'.",
                parameters=("plus",),
            )
        discriminator = f"{spec.discriminator}+{index}"
        extra_spec = spec._replace(purpose="extra damage", discriminator=discriminator)
        amount = resolve_amount(context, extra_spec, extra.dice)
        if is_critical and (dice := attack.damage.get_repeated_dice(extra.dice)).pools:
            amount += resolve_amount(context, extra_spec._replace(purpose="critical damage"), dice)
        amounts.append((attack.get_energy_type(extra.label), amount))
    return tuple(amounts)


def split_damage_by_type(hit: Hit, attack: AttackParameters) -> dict[str, int] | None:
    """Return the damage of `hit` by energy type, starting with `attack.energy_type`.

    Return None if the dice have several types and only their sum was typed.
    """
    damage, base_type, amounts = attack.damage, attack.energy_type, Counter[str]()
    for roll, dice, extras in (
        (hit.damage_roll, damage.normal_hit_dice, damage.extras),
        (hit.critical_roll, damage.critical_dice, damage.critical_extras),
    ):
        if roll is None or roll.source == "called":
            continue
        if roll.faces:
            for pool, total in iter_pool_totals(roll.faces, dice):
                amounts[attack.get_energy_type(pool.tag)] += total
        elif any(attack.get_energy_type(pool.tag) != base_type for pool in dice.pools):
            return None
        for extra in extras:
            amounts[attack.get_energy_type(extra.label)] += extra.dice.bonus
    amounts.pop(base_type, None)  # `base_type` gets the remainder, including all modifiers
    return {base_type: hit.damage - amounts.total(), **amounts}


def list_energy_types(hit: Hit, attack: AttackParameters) -> set[str]:
    """Return the energy types of the dice that `hit` rolled. Physical damage has an empty type."""
    damage = attack.damage
    dice = damage.normal_hit_dice + (damage.critical_dice if hit.critical_roll else Dice())
    return {attack.get_energy_type(pool.tag) for pool in dice.pools}
