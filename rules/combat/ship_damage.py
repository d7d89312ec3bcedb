"""Damage, repairs and crew changes of a ship, and the part and ship states that result."""

from collections.abc import Iterable, Mapping

from decklog import events as ev
from decklog.actions.base.field_types import MAX_CREW
from decklog.errors.exceptions import InvalidInputError, RuleViolationError
from decklog.errors.message import cite_option
from decklog.events import Id, Part
from decklog.projections.state import Person, Ship, State
from decklog.rules.combat.object_defences import DamageSource, build_part_defences
from decklog.rules.core.context import DecisionContext
from decklog.rules.core.rolls import ModifierSet
from decklog.rules.game_system.registry import get_system
from decklog.rules.seamanship.handling import has_lost_propulsion
from decklog.rules.seamanship.manning import list_manned_engines
from decklog.text.formatting import format_count, join_words


def require_part(ship: Ship, part: Part, hint: str = "", *, parameters: Iterable[str] = ()) -> None:
    """Raise unless `ship` has `part`. `parameters` are the fields that `hint` cites."""
    if part not in ship.sheet.parts:
        get_name = ship.sheet.get_part_name
        hint = hint or f"She has {join_words(map(get_name, ship.sheet.parts))}."
        problem = f"{ship.name} has no {get_name(part)}."
        raise RuleViolationError(problem, hint, parameters=parameters)


def build_nonlethal_error(ship: Ship, *, has_option: bool = True) -> RuleViolationError:
    """Return the error for nonlethal damage. `has_option` is whether `--nonlethal` was given."""
    problem = f"{ship.name} is a ship, and takes no nonlethal damage."
    if not has_option:
        return RuleViolationError(problem, "Leave out that word.")
    hint = t"Leave out {cite_option('nonlethal')}."
    return RuleViolationError(problem, hint, parameters=("nonlethal",))


def resolve_target_part(
    target: Ship | Person,
    requested_part: Part | None,
    default_part: Part = "structure",
    hint: str = "",
    *,
    parameters: Iterable[str] = (),
) -> Part | None:
    """Return the part of `target` that an attack hits, or None if `target` is a person.

    `hint` and `parameters` go into the error for a ship that lacks the part.
    """
    if isinstance(target, Ship):
        part = requested_part or default_part
        require_part(target, part, hint, parameters=parameters)
        return part
    if requested_part:
        raise InvalidInputError(
            f"{target.name} is not a ship.", t"Leave out {cite_option('at')}.", parameters=("at",)
        )
    return None


def damage_part(
    context: DecisionContext,
    ship: Ship,
    part: Part,
    amount: int,
    *,
    apply_defences: bool = True,
    by: Id | None = None,
) -> None:
    """Deal `amount` damage that has no type, such as that of a collision."""
    source = DamageSource(applies_hardness=apply_defences, applies_threshold=apply_defences)
    apply_part_damage(context, ship, part, {"": amount}, source, by=by)


def apply_part_damage(
    context: DecisionContext,
    ship: Ship,
    part: Part,
    amounts: Mapping[str, int],
    source: DamageSource,
    *,
    by: Id | None = None,
) -> None:
    """Deal one hit to `part`. `amounts` is keyed by damage type, which is empty for physical."""
    require_part(ship, part)
    defences, modifiers = build_part_defences(context.state, ship, part, source), ModifierSet()
    for damage_type, amount in amounts.items():
        modifiers += defences.compute_modifiers(amount, damage_type)
    total = sum(amounts.values()) + modifiers.total
    lost_hp = defences.compute_lost_hp(total)
    context.emit(
        ev.PartDamaged(
            ship=ship.id,
            part=part,
            blow=total,
            hardness=defences.hardness,
            threshold=defences.threshold if 0 < total < defences.threshold else None,
            lost=lost_hp,
            hp=ship.hp[part] - lost_hp,
            by=by,
            kinds=tuple(kind for kind, amount in amounts.items() if kind and amount) or None,
            modifiers=modifiers.terms or None,
        )
    )
    update_ship_state(context, ship)


def repair_part(context: DecisionContext, ship: Ship, part: Part, amount: int | None) -> None:
    """Restore up to `amount` hit points to `part`, or all of them if `amount` is None."""
    require_part(ship, part)
    missing_hp = ship.sheet.parts[part].max - ship.hp[part]
    gained_hp = missing_hp if amount is None else min(amount, missing_hp)
    context.emit(
        ev.PartRepaired(ship=ship.id, part=part, gained=gained_hp, hp=ship.hp[part] + gained_hp)
    )
    update_ship_state(context, ship)


def change_crew(
    context: DecisionContext,
    ship: Ship,
    cause: ev.CrewCause,
    count: int,
    *,
    able: int,
    disabled: int = 0,
) -> None:
    """Call `emit_crew_change`, then emit its effects on the engines and the ship's state."""
    previously_manned_ids = list_manned_engines(ship)
    emit_crew_change(context, ship, cause, count, able=able, disabled=disabled)
    emit_silenced_engines(context, ship, previously_manned_ids)
    update_ship_state(context, ship)


def disable_hands(context: DecisionContext, ship: Ship, max_count: int) -> None:
    if count := min(max_count, ship.able_hands):
        change_crew(context, ship, "disabled", count, able=-count, disabled=count)


def emit_crew_change(
    context: DecisionContext,
    ship: Ship,
    cause: ev.CrewCause,
    count: int,
    *,
    able: int,
    disabled: int = 0,
) -> None:
    """Add the signed changes `able` and `disabled` to the counts of `ship`'s hands."""
    able_count, disabled_count = ship.able_hands + able, ship.disabled_hands + disabled
    if able_count < 0 or disabled_count < 0:
        counts = f"{ship.able_hands} able and {ship.disabled_hands} disabled hands"
        problem = f"{ship.name} has only {counts}."
        if ship.prisoner_count:
            raise RuleViolationError(
                problem,
                t"Give a smaller number. For those that she holds, add {cite_option('prisoners')}.",
                parameters=("prisoners",),
            )
        raise RuleViolationError(problem, "Give a smaller number.")
    _require_within_crew_limit(able_count)
    context.emit(
        ev.CrewChanged(
            ship=ship.id, cause=cause, count=count, able=able_count, disabled=disabled_count
        )
    )


def change_prisoners(
    context: DecisionContext, ship: Ship, cause: ev.PrisonersCause, change: int, *, able: int = 0
) -> None:
    """Add `change` to the prisoner count of `ship`, and `able` to her count of able hands."""
    prisoner_count, able_count = ship.prisoner_count + change, ship.able_hands + able
    if prisoner_count < 0 or able_count < 0:
        counts = f"{ship.able_hands} able hands and {format_count(ship.prisoner_count, 'prisoner')}"
        raise RuleViolationError(f"{ship.name} has only {counts}.", "Give a smaller number.")
    _require_within_crew_limit(max(prisoner_count, able_count))
    if not change:
        return
    previously_manned_ids = list_manned_engines(ship)
    context.emit(
        ev.PrisonersChanged(
            ship=ship.id, cause=cause, count=abs(change), able=able_count, prisoners=prisoner_count
        )
    )
    emit_silenced_engines(context, ship, previously_manned_ids)
    update_ship_state(context, ship)


def _require_within_crew_limit(count: int) -> None:
    if count > MAX_CREW:
        raise InvalidInputError(f"A crew is at most {MAX_CREW:,} hands.", "Give a smaller number.")


def emit_silenced_engines(
    context: DecisionContext, ship: Ship, previously_manned_ids: list[Id]
) -> None:
    """Emit `EnginesSilenced` for those of `previously_manned_ids` that now lack a crew."""
    manned_ids = list_manned_engines(ship)
    if silenced_ids := tuple(id_ for id_ in previously_manned_ids if id_ not in manned_ids):
        context.emit(ev.EnginesSilenced(ship=ship.id, engines=silenced_ids))


def update_ship_state(context: DecisionContext, ship: Ship) -> None:
    """Emit the state changes that follow from the current hit points and crew of `ship`."""
    for part in ship.sheet.parts:
        part_state = _compute_part_state(context.state, ship, part)
        if part_state != ship.get_part_state(part):
            context.emit(ev.PartStateChanged(ship=ship.id, part=part, state=part_state))
    if (reason := _find_crippled_reason(ship)) != ship.crippled_reason:
        context.emit(ev.ShipStateChanged(ship=ship.id, crippled=reason))


def _compute_part_state(state: State, ship: Ship, part: Part) -> ev.PartState:
    hp, max_hp = ship.hp[part], ship.sheet.parts[part].max
    if hp == 0:
        return "destroyed"
    return "broken" if get_system(state).ships.is_broken(part, hp, max_hp) else "ok"


def _find_crippled_reason(ship: Ship) -> str | None:
    if ship.hp["structure"] == 0:
        return "sinking"
    if ship.hp.get("tiller") == 0:
        return "cannot steer"
    if has_lost_propulsion(ship):
        return "no propulsion"
    if ship.able_hands * 2 < ship.sheet.min_crew:
        return "too few hands"
    return None
