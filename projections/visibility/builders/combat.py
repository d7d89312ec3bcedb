"""Record builders for rolls, attacks, damage and conditions."""

from dataclasses import replace

from decklog import events as ev
from decklog.projections.descriptions import rename_condition_part
from decklog.projections.narrative import records
from decklog.projections.narrative.records import (
    DetailLevel,
    EventRecord,
    HealthTransition,
)
from decklog.projections.state import Person, State
from decklog.projections.visibility.builders.registry import (
    find_part_name,
    redact_event,
    register_builder,
)
from decklog.projections.visibility.field_filter import filter_fields


@register_builder(ev.Rolled)
def _build_rolled(event: ev.Rolled, state: State, level: DetailLevel) -> EventRecord:
    if event.veiled and level is DetailLevel.PARTY:  # the sum holds a secret
        level = DetailLevel.PUBLIC
    # The most frequent record by far, so it does without the cost of calling `redact_event`.
    redacted = filter_fields(event, state, level)
    return records.RollRecord(redacted, level, redacted.person or redacted.ship)


@register_builder(ev.EngineFired)
def _build_engine_fired(event: ev.EngineFired, state: State, level: DetailLevel) -> EventRecord:
    engine = state.ships[event.ship].engines[event.engine]
    return _build_attack(event, state, level, engine=engine.name)


@register_builder(ev.PersonAttacked)
def _build_person_attacked(
    event: ev.PersonAttacked, state: State, level: DetailLevel
) -> EventRecord:
    # A weapon that is named like `1d8+3` would disclose an outsider's numbers.
    discloses_numbers = level is DetailLevel.PUBLIC and any(map(str.isdigit, event.weapon))
    if discloses_numbers or (event.veiled and level < DetailLevel.GM):
        return _build_attack(event, state, level, weapon="")
    return _build_attack(event, state, level)


def _build_attack(
    event: ev.EngineFired | ev.PersonAttacked, state: State, level: DetailLevel, **names: str
) -> EventRecord:
    part_name = find_part_name(state, event.target, event.part)
    return records.AttackRecord(
        *redact_event(event, state, level, part=part_name, **names), event.part == "structure"
    )


@register_builder(ev.CrewFired)
def _build_crew_fired(event: ev.CrewFired, state: State, level: DetailLevel) -> EventRecord:
    if event.target in state.encounter.flagship_ids:  # the default target is not named
        return EventRecord(*redact_event(event, state, level, target=None))
    return EventRecord(*redact_event(event, state, level))


@register_builder(ev.PartDamaged)
def _build_part_damaged(event: ev.PartDamaged, state: State, level: DetailLevel) -> EventRecord:
    max_hp = _get_part_max_hp(event, state, level)
    return records.DamageRecord(*_redact_part_event(event, state, level), event.lost == 0, max_hp)


@register_builder(ev.PartRepaired)
def _build_part_repaired(event: ev.PartRepaired, state: State, level: DetailLevel) -> EventRecord:
    return records.HealingRecord(
        *_redact_part_event(event, state, level), _get_part_max_hp(event, state, level)
    )


@register_builder(ev.PartStateChanged, ev.AimSet)
def _build_part_event(
    event: ev.PartStateChanged | ev.AimSet, state: State, level: DetailLevel
) -> EventRecord:
    return EventRecord(*_redact_part_event(event, state, level))


def _redact_part_event[E: ev.PartDamaged | ev.PartRepaired | ev.PartStateChanged | ev.AimSet](
    event: E, state: State, level: DetailLevel
) -> tuple[E, DetailLevel, str | None]:
    return redact_event(event, state, level, part=find_part_name(state, event.ship, event.part))


def _get_part_max_hp(
    event: ev.PartDamaged | ev.PartRepaired, state: State, level: DetailLevel
) -> int | None:
    if level is DetailLevel.PUBLIC:
        return None
    return state.ships[event.ship].sheet.parts[event.part].max


@register_builder(ev.PersonDamaged)
def _build_person_damaged(
    event: ev.PersonDamaged, state: State, level: DetailLevel
) -> EventRecord | None:
    person, is_harmless = state.people[event.person], event.amount == 0
    if level > DetailLevel.PUBLIC:
        return records.DamageRecord(
            *redact_event(event, state, level), is_harmless, person.sheet.hp
        )
    is_destroying = event.hp <= 0 and not person.sheet.con
    if person.state == "dead" or (is_destroying and not event.by):
        return None  # the dead and the destroyed are not said to be hurt
    return records.DamageRecord(
        *redact_event(event, state, level), is_harmless, None, is_destroying
    )


@register_builder(ev.PersonHealed)
def _build_person_healed(
    event: ev.PersonHealed, state: State, level: DetailLevel
) -> EventRecord | None:
    person = state.people[event.person]
    if level < DetailLevel.GM and not event.gained and event.nonlethal == person.nonlethal_damage:
        return None
    if level is DetailLevel.PUBLIC:
        return records.HealingRecord(*redact_event(event, state, level), None)
    return records.HealingRecord(
        *redact_event(event, state, level), person.sheet.hp, person.temporary_hp
    )


@register_builder(ev.DeathSavesCounted)
def _build_death_saves_counted(
    event: ev.DeathSavesCounted, state: State, level: DetailLevel
) -> EventRecord | None:
    person = state.people[event.person]
    has_secret_results = person.death_saves != person.known_death_saves
    if level is DetailLevel.GM and has_secret_results and not event.hidden:
        return None  # the players' counts, which the actual ones follow
    is_initial = not (event.successes or event.failures)  # which their fall implies
    return None if is_initial else EventRecord(*redact_event(event, state, level))


@register_builder(ev.PersonStateChanged)
def _build_person_state_changed(
    event: ev.PersonStateChanged, state: State, level: DetailLevel
) -> EventRecord:
    before = state.people[event.person]
    after = replace(before, state=event.state)
    transition = None
    if after.state == "dead":
        transition = HealthTransition.DIED
    elif before.state == "dead":
        transition = HealthTransition.REVIVED
    elif after.is_standing != before.is_standing:
        transition = HealthTransition.ROSE if after.is_standing else HealthTransition.FELL
    label = after.state_label
    if event.state == "ok":
        is_prone = any(
            item.note == ev.PRONE_NOTE and not item.hidden for item in before.conditions.values()
        )
        label = "conscious again" if is_prone else "back on their feet"
    return records.PersonStateRecord(*redact_event(event, state, level), label, transition)


@register_builder(ev.ConditionAdded)
def _build_condition_added(
    event: ev.ConditionAdded, state: State, level: DetailLevel
) -> EventRecord | None:
    person = state.people.get(event.subject_id)
    if person and person.sheet.summoned and not person.summons_timer:
        return None  # the timer, which `Summoned` reports
    if event.sheet.part:
        sheet = rename_condition_part(event.sheet, state.get_entity(event.subject_id).sheet)
        event = event.model_copy(update={"sheet": sheet})
    anchor = state.people.get(event.sheet.anchor or "") if level is DetailLevel.GM else None
    return records.ConditionRecord(
        *redact_event(event, state, level), anchor.name if anchor else None
    )


@register_builder(ev.ConditionSuffered, ev.FormHpSet, ev.ConditionEnded)
def _build_condition_event(
    event: ev.ConditionEvent, state: State, level: DetailLevel
) -> EventRecord | None:
    bearer = state.get_entity(event.subject_id)
    conditions = bearer.conditions
    if isinstance(bearer, Person) and conditions[event.condition] is bearer.summons_timer:
        return None  # `SummonsEnded` follows
    name = conditions[event.condition].name
    # A stronger and a weaker condition can share a name. A hidden one must not be disclosed.
    is_name_kept = any(
        other.name == name and not other.hidden
        for id_, other in conditions.items()
        if id_ != event.condition
    )
    if isinstance(event, ev.ConditionEnded) and is_name_kept:
        name = f"doubly {name}"
    return EventRecord(*redact_event(event, state, level, condition=name))
