"""Counts d20s, critical hits and damage."""

from collections.abc import Sequence
from functools import lru_cache

from decklog import events as ev
from decklog.dice import parse_dice
from decklog.events import Id
from decklog.events.serialization.entry import Decision
from decklog.projections.history.recorders.registry import register_recorder
from decklog.projections.history.summary import HistorySummary

_NO_ROLLER = ""  # the key in `HistorySummary.counters` of rolls that no ship or person made


@register_recorder(ev.Rolled)
def _record_rolled(summary: HistorySummary, event: ev.Rolled, decision: Decision) -> None:
    person_id, notation = event.person, event.dice
    roller_id = person_id or event.ship or _NO_ROLLER
    # Luck is computed only from d20s whose faces are known.
    if notation == "1d20":
        if bool(event.advantage) == bool(event.disadvantage):  # a kept face alone is biased
            _count_d20s(summary, roller_id, event.faces)
    elif "d20" in notation:
        dice = zip(event.faces, _parse_side_counts(notation), strict=False)
        _count_d20s(summary, roller_id, [face for face, side_count in dice if side_count == 20])
    if event.outcome == "critical":
        summary.counters[roller_id].criticals += 1
    if person_id:
        summary.add_participant(decision.encounter, person_id)


@register_recorder(ev.PersonAttacked)
def _record_person_attacked(
    summary: HistorySummary, event: ev.PersonAttacked, decision: Decision
) -> None:
    if event.outcome == "critical":
        summary.counters[event.person].criticals += 1


@register_recorder(ev.EngineFired)
def _record_engine_fired(
    summary: HistorySummary, event: ev.EngineFired, decision: Decision
) -> None:
    if event.outcome == "critical":
        summary.counters[event.person or event.ship].criticals += 1
    # The damage events credit the gunner. The ship shares that credit, once for a whole volley.
    shots = (shot for shot in decision.events if type(shot) is ev.EngineFired)
    if event.person and event is next(shots):
        summary.counters[event.ship].damage_dealt += sum(
            _get_effective_damage(damage)
            for damage in decision.events
            if isinstance(damage, ev.PartDamaged | ev.PersonDamaged) and damage.by == event.person
        )


@register_recorder(ev.CrewFired)
def _record_crew_fired(summary: HistorySummary, event: ev.CrewFired, decision: Decision) -> None:
    _count_d20s(summary, event.ship, event.faces or ())


def _count_d20s(summary: HistorySummary, roller_id: Id, faces: Sequence[int]) -> None:
    counters = summary.counters[roller_id]
    for face in faces:
        counters.d20_count += 1
        counters.d20_sum += face
        if face == 20:
            counters.twenties += 1
        elif face == 1:
            counters.ones += 1


@lru_cache(maxsize=256)
def _parse_side_counts(notation: str) -> tuple[int, ...]:
    return parse_dice(notation).sides


@register_recorder(ev.PartDamaged)
def _record_part_damaged(
    summary: HistorySummary, event: ev.PartDamaged, decision: Decision
) -> None:
    _count_damage(summary, event.ship, event.by, event.lost)


@register_recorder(ev.PersonDamaged)
def _record_person_damaged(
    summary: HistorySummary, event: ev.PersonDamaged, decision: Decision
) -> None:
    _count_damage(summary, event.person, event.by, _get_effective_damage(event))
    summary.add_participant(decision.encounter, event.person)


def record_shared_credit(
    summary: HistorySummary, actor_ids: Sequence[Id], decision: Decision, is_healing: bool = False
) -> None:
    """Divide the entry's damage or healing equally among `actor_ids`. The first get a remainder."""
    total = 0
    for event in decision.events:
        if type(event) is ev.ConditionSuffered:  # the action's own effects are over
            break
        if is_healing and type(event) is ev.PersonHealed:
            total += event.gained
        elif not is_healing and isinstance(event, ev.PartDamaged | ev.PersonDamaged):
            total += _get_effective_damage(event)
    quotient, remainder = divmod(total, len(actor_ids))
    for index, actor_id in enumerate(actor_ids):
        counters, share = summary.counters[actor_id], quotient + (index < remainder)
        if is_healing:
            counters.healing_given += share
        else:
            counters.damage_dealt += share
        if not ev.is_ship(actor_id):
            summary.add_participant(decision.encounter, actor_id)


def _get_effective_damage(event: ev.PartDamaged | ev.PersonDamaged) -> int:
    """Return the damage up to what destroys the part, or brings the person down."""
    if type(event) is ev.PartDamaged:
        return event.lost
    assert type(event) is ev.PersonDamaged
    overkill = event.excess or (-event.hp if event.lethal else event.nonlethal - event.hp)
    return event.amount - min(max(overkill, 0), event.amount)


def _count_damage(
    summary: HistorySummary, victim_id: Id, attacker_id: Id | None, amount: int
) -> None:
    summary.counters[victim_id].damage_taken += amount
    if attacker_id:
        summary.counters[attacker_id].damage_dealt += amount
