"""5e's `AttackRules`: one AC, and criticals that double the dice without a confirmation."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from decklog import actions, dice
from decklog import events as ev
from decklog.dice import Dice, Pool, WeaponDamage, is_called_total, parse_roll_result
from decklog.errors.exceptions import DiceError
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
from decklog.rules.combat.personal_attacks import find_situations
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import register_d20_input
from decklog.rules.core.dice_source import is_typed_input
from decklog.rules.core.rolls import ModifierSet, RollOutcome, RollSpec, attach_outcome
from decklog.rules.rulebook.models import Situation
from decklog.rules.systems.fifth_edition.conditions import list_effective_conditions
from decklog.rules.systems.fifth_edition.edition import is_srd_5_1
from decklog.text.matching import normalize_name

# The names of the weapons that have no disadvantage underwater in SRD 5.1.
_UNDERWATER_MELEE_WEAPONS = re.compile(r"(?i)\b(dagger|javelin|short ?sword|spear|trident)s?\b")
_UNDERWATER_RANGED_WEAPONS = re.compile(
    r"(?i)\b(crossbow|dart|harpoon|javelin|net|spear|trident)s?\b"
)


class _DoublingDamage(WeaponDamage):
    """Damage whose critical hit repeats every die that adds to it, and no modifier."""

    @cached_property
    def critical_dice(self) -> Dice:
        return self.get_repeated_dice(self.normal_hit_dice) + self.critical_only_dice

    @property
    def modifier_multiplier(self) -> int:
        return 1

    def list_typed_dice(self) -> list[Dice]:
        return [self.normal_hit_dice, _merge_pools(self.normal_hit_dice + self.critical_dice)]

    def get_repeated_dice(self, extra_dice: Dice) -> Dice:
        pools = tuple(pool for pool in extra_dice.pools if pool.factor > 0)
        return Dice(pools).repeat_rolls(self.multiplier - 1)


@lru_cache(maxsize=256)
def parse_damage(text: str) -> WeaponDamage:
    damage = dice.parse_damage(text)
    return _DoublingDamage(
        damage.dice, damage.threat, damage.multiplier, damage.extras, damage.critical_extras
    )


def convert_to_spell(weapon: ev.Weapon, *, is_stored: bool) -> ev.Weapon:
    """Make `weapon` magical, and ranged unless its stored weapon says otherwise."""
    update = {"type": f"{weapon.type or ''} magic".lstrip()} if is_stored else {"kind": "spell"}
    return weapon.model_copy(update=update)


def is_exempt(state: State, source: AttackSource, situation: Situation, qualities: str) -> bool:
    """Exempt spells and some weapons from a `situation` with `except_melee`, like underwater."""
    if not situation.except_melee:
        return False
    weapon, action = source.weapon, source.action
    spell = action.spell if isinstance(action, actions.Attack) else None
    if weapon.kind == "spell" or (spell and normalize_name(spell) == normalize_name(weapon.name)):
        return True
    if is_srd_5_1(state):
        pattern = _UNDERWATER_RANGED_WEAPONS if source.is_ranged else _UNDERWATER_MELEE_WEAPONS
        return bool(pattern.search(weapon.name))
    return not source.is_ranged and situation.except_melee in qualities.split()


def compute_ac(state: State, target: Person | Ship, source: AttackSource | None) -> ModifierSet:
    if isinstance(target, Ship):
        part = (source.action.at if source else None) or "structure"
        return ModifierSet({"AC": compute_effective_ship_ac(state, target)[part]})
    is_melee = source is not None and not source.is_ranged
    conditions = list_effective_conditions(state, target)
    if source and any(
        situation.ac for situation in find_situations(state, source.action).values()
    ):  # this attack's cover replaces a lasting one
        conditions = [condition for condition in conditions if condition.family != "cover"]
    changes = sum_condition_changes(conditions, "ac", "melee_ac" if is_melee else "ranged_ac")
    return ModifierSet({"AC": target.sheet.ac}) + changes


def classify_attack(attack: AttackParameters, face: int | None, is_hit: bool) -> RollOutcome:
    if attack.damage.is_critical_face(face) or (is_hit and attack.effects.decided_by):
        return "critical"
    return "hit" if is_hit else "miss"


def roll_attack(
    context: DecisionContext, spec: RollSpec, attack: AttackParameters, action: actions.AttackAction
) -> Hit | None:
    register_d20_input(context, spec, action.attack)
    roll, outcome = roll_to_hit(context, spec, attack, action)
    is_critical = outcome == "critical"
    is_automatic = (
        is_critical
        and not action.crit
        and not (roll and roll.faces and attack.damage.is_critical_face(roll.shown))
    )
    if roll:
        roll = attach_outcome(roll, attack.target_number, outcome)
        context.emit(attack.effects.attach_cause(roll) if is_automatic else roll)

    damage, damage_input, critical_input = attack.damage, action.damage, action.crit_damage
    doubled_dice, summed_dice = damage.list_typed_dice()[-1], None
    text = str(damage_input)
    if is_typed_input(damage_input) and not is_called_total(text) and critical_input is None:
        key = spec._replace(purpose="damage").dice_key
        notation, recorded_text, _ = context.dice.recorded_rolls.get(key, ("", "", ""))
        # One number may fit the weapon's dice and the doubled ones. It is the sum of those that
        # were recorded for it, or else of those that the person who typed it knew to roll.
        if recorded_text == text:
            prefers_doubled = notation == doubled_dice.notation
        else:
            prefers_doubled = action.crit or bool(
                roll and roll.source == "typed" and not is_automatic
            )
        fits_weapon = _is_result(text, damage.normal_hit_dice)
        if is_critical and not fits_weapon:
            parse_roll_result(text, doubled_dice)  # an error then describes the doubled dice
        if _is_result(text, doubled_dice) and (not fits_weapon or prefers_doubled):
            if "," in text and (outcome != "hit" or context.recorded):
                damage_input, critical_input = _split_faces(text, damage, doubled_dice)
            elif is_critical or (outcome == "miss" and not fits_weapon):
                context.dice.register_input(key, doubled_dice, text)
                damage_input, summed_dice = None, doubled_dice
    register_damage_inputs(context, spec, damage, damage_input, critical_input)
    if outcome == "miss":
        return None
    return roll_damage(
        context, spec, attack, action, is_critical=is_critical, summed_dice=summed_dice
    )


def _is_result(text: str, rolled_dice: Dice) -> bool:
    try:
        parse_roll_result(text, rolled_dice)
    except DiceError:
        return False
    return True


def _merge_pools(rolled_dice: Dice) -> Dice:
    """Return `2d8+2d6` for `1d8+1d6+1d8+1d6`: the order in which real dice are read."""
    pools: list[Pool] = []
    for pool in dict.fromkeys(rolled_dice.pools):
        count = rolled_dice.pools.count(pool)
        merged_pool = replace(pool, count=pool.count * count, keep=pool.keep * count)
        pools += [merged_pool] if pool.keep == pool.count else [pool] * count
    return Dice(tuple(pools), rolled_dice.bonus)


def _split_faces(text: str, damage: WeaponDamage, doubled_dice: Dice) -> tuple[str, str]:
    """Divide the faces of `doubled_dice` between the weapon's dice and the critical's."""
    remaining_faces = iter(text.split(","))
    faces_by_die: defaultdict[tuple[int, str, int], list[str]] = defaultdict(list)
    for pool in doubled_dice.pools:
        faces_by_die[pool.sides, pool.tag, pool.factor] += islice(remaining_faces, pool.count)
    normal_faces, critical_faces = (
        ",".join(
            faces_by_die[pool.sides, pool.tag, pool.factor].pop(0)
            for pool in part.pools
            for _ in range(pool.count)
        )
        for part in (damage.normal_hit_dice, damage.critical_dice)
    )
    return normal_faces, critical_faces
