"""Handlers for damage and healing without an attack roll, such as a spell, a fall or rest."""

from collections.abc import Iterator

from decklog import actions
from decklog import events as ev
from decklog.actions.base.combat_field_types import (
    FULL_HEALING,
    parse_hit_point_amount,
    split_amounts,
)
from decklog.actions.base.field_types import MAX_NAME_LENGTH, split_name_prefix
from decklog.actions.base.selectors import split_ids
from decklog.dice.defence_notation import normalize_damage_type
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option
from decklog.events import Id
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.condition_modifiers import build_condition_fields
from decklog.rules.combat.credit import credit_effect
from decklog.rules.combat.person_damage import require_alive
from decklog.rules.combat.saves import roll_save
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.d20 import get_declared_effects
from decklog.rules.core.preconditions import require_person, require_ship_or_person
from decklog.rules.core.registry import register_handler
from decklog.rules.core.rolls import build_roll_spec, resolve_amount
from decklog.rules.game_system.registry import get_system
from decklog.text.formatting import compress_ranges, join_words
lazy from decklog.rules.combat.defences import (
    split_lethality,
    validate_damage_type,
)
lazy from decklog.rules.combat.object_damage import damage_object, resolve_object_name
lazy from decklog.rules.combat.object_defences import DamageSource
lazy from decklog.rules.combat.person_damage import (
    DamageInstance,
    apply_damage,
    get_healable_hp,
    heal_person,
    update_person_state,
)
lazy from decklog.rules.combat.ship_damage import (
    apply_part_damage,
    build_nonlethal_error,
    disable_hands,
    repair_part,
)


def build_damage_instance(
    state: State,
    amount: int,
    label: str,
    *,
    lethal: bool = True,
    by: Id | None = None,
    is_spell: bool = False,
) -> DamageInstance:
    """Return `amount` damage with the `label` that was typed, like `fire` or `magic slashing`."""
    damage_type, qualities = get_system(state).defences.classify_damage(
        state, label, is_spell=is_spell
    )
    return DamageInstance({damage_type: amount}, qualities, lethal, by)


@register_handler(actions.Damage, require_ship_or_person)
def handle_damage(context: DecisionContext, action: actions.Damage) -> None:
    state, halved_ids = context.state, split_ids(*action.half)
    targets = _get_targets(state, action, split_ids(action.name, *action.half))
    save_inputs = _parse_save_inputs(state, action)
    damage_type, is_lethal = _parse_damage_type(action)
    people = [target for target in targets if isinstance(target, Person)]
    validate_damage_type(state, damage_type, people)
    object_names = _resolve_objects(context, action, targets)
    with credit_effect(context, "damage", [target.id for target in targets]) as actor_id:
        for target, amount in _iterate_amounts(context, action, targets, actor_id, action.amount):
            damage = build_damage_instance(
                state,
                amount,
                damage_type,
                lethal=is_lethal,
                by=actor_id,
                is_spell=bool(action.spell),
            )
            if name := object_names.get(target.id):
                damage_object(
                    context, target, name, amount, is_destroyed=action.destroy, by=actor_id
                )
            elif isinstance(target, Person):
                is_halved = target.id in halved_ids
                if action.save and not is_halved:
                    dice_input = save_inputs.get(target.id)
                    is_halved = roll_save(
                        context,
                        target,
                        action.save,
                        action.dc,
                        dice_input,
                        get_declared_effects(action),
                    )
                    if is_halved and action.negates:
                        continue
                damage = damage._replace(is_critical=action.crit)
                apply_damage(context, target, damage, halved=is_halved)
            elif not is_lethal:
                raise build_nonlethal_error(target, has_option=action.nonlethal)
            else:
                part = action.part or "structure"
                source = DamageSource(
                    damage_type,
                    applies_hardness=bool(damage_type),
                    applies_threshold=not action.ignore_threshold,
                )
                apply_part_damage(context, target, part, damage.amounts, source, by=actor_id)
        if action.hands:
            disable_hands(context, _get_casualty_ship(state, targets), action.hands)


def _resolve_objects(
    context: DecisionContext, action: actions.Damage, targets: list[Person | Ship]
) -> dict[Id, str]:
    """Return the name of the `--object` by the id of each target, if that option is given."""
    if action.object_:
        return {item.id: resolve_object_name(context, item, action.object_) for item in targets}
    if action.destroy:
        raise InvalidInputError(
            t"{cite_option('destroy')} needs an object.",
            t"Name it with {cite_option('object')}.",
            parameters=("object_",),
        )
    return {}


def _parse_damage_type(action: actions.Damage) -> tuple[str, bool]:
    """Return the type given after the amount or in `--type`, and whether the damage is lethal."""
    _, label = parse_hit_point_amount(split_amounts(action.amount)[0])
    option_type, is_option_lethal = split_lethality(action.type or "")
    label_type, is_label_lethal = split_lethality(label)
    # `weapon` is only the default label of a called total, so `--type` may replace it.
    if option_type and label_type not in ("", "weapon", normalize_damage_type(option_type)):
        raise InvalidInputError(
            f"The type is given as both '{label}' and '{action.type}'.",
            t"Give it once, after the amount or with {cite_option('type')}.",
            parameters=("type",),
        )
    is_lethal = is_option_lethal and is_label_lethal and not action.nonlethal
    return option_type or label_type, is_lethal


def _parse_save_inputs(state: State, action: actions.Damage) -> dict[Id, str]:
    """Validate the save options, and return the `--rolled` dice inputs by person id."""
    if (action.save is None) != (action.dc is None) or (
        (action.rolled or action.negates) and not action.save
    ):
        raise InvalidInputError(
            "A save needs its kind and its DC.",
            t"Give both {cite_option('save')} and {cite_option('dc')}.",
            parameters=("save", "dc"),
        )
    save_inputs = {}
    for person_id, dice_input in map(split_name_prefix, action.rolled):
        if person_id is None:
            raise InvalidInputError(
                f"Whose save is '{dice_input}'?",
                t"Write it like {cite_option('rolled')} mara:{dice_input}.",
                parameters=("rolled",),
            )
        if person_id not in split_ids(action.name):
            problem = f"{state.get_name(person_id)} is not among those who save."
            raise InvalidInputError(problem, "Name them with the others.")
        save_inputs[person_id] = dice_input
    return save_inputs


def _get_casualty_ship(state: State, targets: list[Person | Ship]) -> Ship:
    """Return the ship that `--hands` applies to: the one in `targets`, or else the people's."""
    ship_ids = {target.id for target in targets if isinstance(target, Ship)}
    if not ship_ids:
        people = (target for target in targets if isinstance(target, Person))
        ship_ids = {person.sheet.ship for person in people if person.sheet.ship}
    if len(ship_ids) != 1:
        raise InvalidInputError(
            "It is unclear which ship's hands are disabled.",
            t"Use {cite_command('crew disable', 'SHIP N')} for each ship.",
        )
    return state.ships[ship_ids.pop()]


@register_handler(actions.Heal, require_ship_or_person)
def handle_heal(context: DecisionContext, action: actions.Heal) -> None:
    targets = _get_targets(context.state, action, split_ids(action.name))
    part, is_full = action.part or "structure", action.amount == FULL_HEALING
    with credit_effect(context, "heal", [target.id for target in targets]) as actor_id:
        notation = action.amount
        if is_full:
            notation = max(1, *(_compute_full_healing(target, part) for target in targets))
        for target, amount in _iterate_amounts(context, action, targets, actor_id, notation):
            if isinstance(target, Person):
                heal_person(context, target, amount)
            else:
                repair_part(context, target, part, amount)
            if is_full:  # otherwise a night's rest would leave the target on fire
                _end_damaging_conditions(context, target)


def _compute_full_healing(target: Person | Ship, part: ev.Part) -> int:
    if isinstance(target, Person):
        hp, max_hp = get_healable_hp(target)
        return max(max_hp - hp, target.nonlethal_damage)
    return target.sheet.parts[part].max - target.hp[part] if part in target.hp else 0


def _end_damaging_conditions(context: DecisionContext, bearer: Person | Ship) -> None:
    for id_, condition in list(bearer.conditions.items()):
        if condition.each_turn and not condition.heals:
            context.emit(ev.ConditionEnded(**build_condition_fields(bearer, id_)))


@register_handler(actions.TempHp, require_person)
def handle_temp_hp(context: DecisionContext, action: actions.TempHp) -> None:
    people = [context.state.people[id_] for id_ in split_ids(action.person)]
    recipients = list(filter(get_system(context.state).health.can_gain_temporary_hp, people))
    if not recipients:
        require_alive(people[0])
    for person in recipients:
        context.emit(ev.TemporaryHpSet(person=person.id, temporary=action.amount))
        update_person_state(context, person, stable=person.state == "stable")


def _get_targets(
    state: State, action: actions.HitPointChange, ids: list[Id]
) -> list[Person | Ship]:
    """Return the entities with `ids`, omitting dead people unless that would leave none."""
    targets = [state.get_entity(id_) for id_ in ids]
    if action.part and not any(isinstance(target, Ship) for target in targets):
        raise InvalidInputError(
            f"{targets[0].name} is not a ship.",
            t"Name her too, or leave out {cite_option('part')}.",
            parameters=("part",),
        )
    living = [target for target in targets if isinstance(target, Ship) or target.state != "dead"]
    return living or targets


def _iterate_amounts(
    context: DecisionContext,
    action: actions.HitPointChange,
    targets: list[Person | Ship],
    actor_id: Id | None,
    notation: int | str,
) -> Iterator[tuple[Person | Ship, int]]:
    """Yield each target with its hit points: one roll for all, or its own item of a list."""
    notations = split_amounts(notation)
    if len(notations) == 1:
        amount = _roll_hit_points(context, action, actor_id, notation)
        yield from ((target, amount) for target in targets)
        return
    ids = list(dict.fromkeys(split_ids(action.name, *getattr(action, "half", ()))))
    if len(notations) != len(ids):
        names = join_words(compress_ranges(map(context.state.get_name, ids)))
        raise InvalidInputError(
            f"There are {len(notations)} amounts for {names[:MAX_NAME_LENGTH]}.",
            "Give one for all, or one for each in that order.",
            parameters=("amount",),
        )
    for target in targets:
        yield target, _roll_hit_points(context, action, actor_id, notations[ids.index(target.id)])


def _roll_hit_points(
    context: DecisionContext,
    action: actions.HitPointChange,
    actor_id: Id | None,
    notation: int | str,
) -> int:
    purpose = "healing" if isinstance(action, actions.Heal) else "damage"
    dice, _ = parse_hit_point_amount(notation)
    if action.dice is not None and not dice.pools:
        raise InvalidInputError(
            f"There are no dice in '{action.amount}' to type.",
            t"Leave out {cite_option('dice')}.",
            parameters=("dice",),
        )
    return resolve_amount(context, build_roll_spec(context, purpose, actor_id), dice, action.dice)
