"""Combines the records of one entry into groups.

Attacks, volleys and runs of similar records are each detected in one function. The `group_for_`
functions compose those for each kind of output. None of them formats any text.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Protocol, TypeGuard

from decklog import events as ev
from decklog.events import Event
from decklog.projections.descriptions import get_attributes
from decklog.projections.narrative.groups import (
    Attack,
    BriefCrewFire,
    CollapsedAttack,
    CollapsedRun,
    Elision,
    InjuryRun,
    OpposedRound,
    RollRun,
    ShotTable,
    TextItem,
    VolleySummary,
)
from decklog.projections.narrative.records import (
    AttackRecord,
    DamageRecord,
    EventRecord,
    PersonStateRecord,
    QuotedRecord,
    RollRecord,
)

_ATTACK_ROLL_PURPOSES = ("attack", "confirmation")
_MAX_UNSHORTENED_RUN = 4
_MAX_QUOTED_LINES = 12
_MEMBER_LABEL_PATTERN = re.compile(r" (?:\d+|[A-Z]{1,2})\b")  # as in `pirate 3` or `pirate C`
_COLLAPSIBLE_TYPES = {ev.Rolled, ev.PersonAdded, ev.EngineMounted}
_ROUND_RESULT_TYPES = {ev.SuccessGained, ev.SuccessNegated, ev.RollWon, ev.RoundTied}
# Omitted from the players' export.
_ROUTINE_TYPES = {
    *(ev.ShipAdded, ev.PersonAdded, ev.EngineMounted, ev.EngineRemoved, ev.SettingsChanged),
    *(ev.AimSet, ev.TargetSet, ev.TemporaryHpSet, ev.ModifierEnded, ev.CatchBonusEarned),
    *(ev.TurnBegan, ev.InitiativeTaken, ev.TurnOrderEnded),
    *(ev.ContestBegan, ev.BoardingBegan, ev.FightBegan, ev.EncounterEnded),  # headings say these
}
# Omitted from it unless they are the entry's first record, and so the action and no consequence.
_ROUTINE_CONSEQUENCE_TYPES = {*_ROUTINE_TYPES, ev.ModifierAdded, ev.TimePassed, ev.CrewFired}
_BRIEF_RUN_CLASSES = {RollRecord, DamageRecord, EventRecord}  # those that can have a run's key


def is_record_of[E: Event](item: object, event_type: type[E]) -> TypeGuard[EventRecord[E]]:
    """Return whether `item` is a record of `event_type`, and no quotation of one."""
    return _get_event_type(item) is event_type


def _get_event_type(item: object) -> type[Event] | None:
    if isinstance(item, EventRecord) and type(item) is not QuotedRecord:
        return type(item.event)
    return None


def group_attacks[Item](items: Iterable[Item], is_brief: bool = False) -> list[Item | Attack]:
    """Return `items` with each attack and the attacker's following rolls and damage combined."""
    grouped: list[Item | Attack] = []
    attack = None
    for item in items:
        if isinstance(item, AttackRecord):
            attack = Attack(item, is_brief, [], [], [])
            grouped.append(attack)
        elif not (attack and _add_to_attack(attack, item)):
            attack = None
            grouped.append(item)
    return grouped


def _add_to_attack(attack: Attack, item: object) -> bool:
    """Add `item` to `attack` if it is part of it, and return whether it is."""
    attacker_name = attack.record.subject_name
    if type(item) is DamageRecord and item.event.by == attacker_name:
        attack.damages.append(item)
    elif type(item) is RollRecord and item.subject_name == attacker_name and not attack.damages:
        is_attack_roll = item.event.purpose in _ATTACK_ROLL_PURPOSES
        (attack.attack_rolls if is_attack_roll else attack.damage_rolls).append(item)
    else:
        return False
    return True


def is_volley(items: Iterable[object]) -> bool:
    """Return whether `items` has more than one shot of a siege engine."""
    attacks = [item for item in items if type(item) is AttackRecord]
    return len(attacks) > 1 and sum(type(item.event) is ev.EngineFired for item in attacks) > 1


def group_volleys(items: Sequence[TextItem]) -> Sequence[TextItem | ShotTable]:
    """Return a volley as summaries and tables, and any other entry unchanged, for the terminal."""
    return _build_shot_tables(group_attacks(items)) if is_volley(items) else items


def _build_shot_tables(items: Sequence[TextItem]) -> Sequence[TextItem | ShotTable]:
    """Return a summary and a table for each ship and target, and then the other `items`."""
    has_totals = any(isinstance(item, Attack) and item.damages for item in items)
    if has_totals and any(isinstance(item, DamageRecord) for item in items):
        return items  # damage from an unseen engine would be outside the totals, and out of order
    shots_by_target: dict[object, list[Attack]] = defaultdict(list)
    others = []
    for item in items:
        if isinstance(item, Attack) and item.is_engine_shot:
            record = item.record
            shots_by_target[record.subject_name, record.event.target, record.event.part].append(
                item
            )
        else:
            others.append(item)
    volleys = shots_by_target.values()
    return [*map(VolleySummary, volleys), *map(ShotTable, volleys), *others]


def _merge_runs[Item](
    items: Iterable[Item],
    get_key: Callable[[Item], object],
    merge: Callable[[list[Any]], Iterable[TextItem]],
) -> Iterator[Item | TextItem]:
    """Replace each run of items with equal keys by `merge(run)`. The key None forms no run."""
    for key, run in groupby(items, get_key):
        run_items = list(run)
        yield from run_items if key is None else merge(run_items)


def abridge_runs(records: Iterable[TextItem]) -> Iterator[TextItem]:
    """Keep only the first and the last of many identical engines or people, for a reply.

    A long entry that an undo or a redo quotes is shortened too.
    """
    items = _merge_runs(records, _get_quotation_key, _shorten_quotation)
    return _merge_runs(items, _get_addition_key, _replace_middle)


def _get_quotation_key(item: TextItem) -> object:
    return isinstance(item, QuotedRecord) or None


def _shorten_quotation(run: list[TextItem]) -> list[TextItem]:
    head_count = _MAX_QUOTED_LINES - 2
    if len(run) <= _MAX_QUOTED_LINES:
        return run
    return [*run[:head_count], Elision(len(run) - head_count - 1), run[-1]]


def _get_addition_key(item: TextItem) -> object:
    if is_record_of(item, ev.EngineMounted):
        engine = item.event.sheet
        name = _MEMBER_LABEL_PATTERN.sub("", engine.name)
        return item.event.ship, name, engine.type, engine.damage, engine.attack
    if is_record_of(item, ev.PersonAdded):
        person = item.event.sheet
        name = _MEMBER_LABEL_PATTERN.sub("", person.name)
        return person.ship, name, person.roles, person.party, person.hidden, get_attributes(person)
    return None


def _replace_middle(run: list[TextItem]) -> list[TextItem]:
    return [run[0], Elision(len(run) - 2), run[-1]] if len(run) > _MAX_UNSHORTENED_RUN else run


def group_for_page(records: Sequence[TextItem]) -> Sequence[TextItem | ShotTable]:
    """Return an entry with its attacks' rolls and its long runs collapsed."""
    if is_volley(records):
        return _build_shot_tables(group_attacks(records))
    items = [
        CollapsedAttack(item)
        if isinstance(item, Attack) and (item.attack_rolls or item.damage_rolls)
        else item
        for item in group_attacks(records, is_brief=True)
    ]
    return list(_merge_runs(items, _get_collapsible_type, _collapse_run))


def _get_collapsible_type(item: TextItem) -> object:
    event_type = _get_event_type(item)
    return event_type if event_type in _COLLAPSIBLE_TYPES else None


def _collapse_run(run: list[TextItem]) -> list[TextItem]:
    return [CollapsedRun(run[0], run[1:])] if len(run) > _MAX_UNSHORTENED_RUN else run


def group_for_gm_export(records: Sequence[EventRecord]) -> Sequence[TextItem | ShotTable]:
    """Return an entry in full, with each attack as one line."""
    return _group_combat(records, is_brief=False)


def _group_combat(items: Sequence[TextItem], is_brief: bool) -> Sequence[TextItem | ShotTable]:
    if len(items) < 2 or AttackRecord not in map(type, items):
        return items
    grouped = group_attacks(items, is_brief)
    return _build_shot_tables(grouped) if is_volley(items) else grouped


def group_for_player_export(records: Sequence[EventRecord]) -> Sequence[TextItem | ShotTable]:
    """Return an entry in brief, without its routine records. The result may be empty."""
    if type(records[-1].event) is not ev.Explained:  # a reason needs all that it explains
        records = _drop_routine_records(records)
    if not records or (len(records) == 1 and _get_brief_run_key(records[0]) is None):
        return records  # there is nothing to combine
    items = _group_combat(_group_opposed_round(records), is_brief=True)
    if _BRIEF_RUN_CLASSES.isdisjoint(map(type, items)):
        return items
    # A change of state says more than that they are hurt.
    changed_names = {item.subject_name for item in records if isinstance(item, PersonStateRecord)}

    def merge_run(run: list[Any]) -> Iterable[TextItem]:
        if isinstance(run[0], RollRecord):
            return [RollRun(run)]
        if isinstance(run[0], DamageRecord):
            names = dict.fromkeys(damage.subject_name for damage in run)
            injured_names = [name for name in names if name not in changed_names]
            return [InjuryRun(injured_names)] if injured_names else []
        return map(BriefCrewFire, run)

    return list(_merge_runs(items, _get_brief_run_key, merge_run))


def _drop_routine_records(records: Sequence[EventRecord]) -> list[EventRecord]:
    # The effects of a credit are no consequences.
    has_consequences = len(records) > 1 and not isinstance(records[0].event, ev.CreditEvent)
    later_routine_types = _ROUTINE_CONSEQUENCE_TYPES if has_consequences else _ROUTINE_TYPES
    routine_types, kept_records = _ROUTINE_TYPES, []
    for record in records:
        event = record.event
        if type(event) is ev.Rolled:
            is_routine = event.purpose == "initiative"
        elif type(event) is ev.CrewChanged:
            is_routine = event.cause == "counted"
        else:
            is_routine = type(event) in routine_types
        if not is_routine:
            kept_records.append(record)
        routine_types = later_routine_types
    return kept_records


def _group_opposed_round(records: Sequence[EventRecord]) -> Sequence[TextItem]:
    """Combine the first result of a round with the two opposed rolls before it."""
    for index, result in enumerate(records):
        if type(result.event) in _ROUND_RESULT_TYPES:
            match records[max(index - 2, 0) : index]:
                case [RollRecord() as first, RollRecord() as second] if (
                    first.event.purpose == second.event.purpose
                ):
                    opposed_round = OpposedRound(first, second, result)
                    return [*records[: index - 2], opposed_round, *records[index + 1 :]]
            break
    return records


def _get_brief_run_key(item: TextItem | ShotTable) -> object:
    if isinstance(item, RollRecord):
        return item.event.purpose, item.subject_name is None
    if isinstance(item, DamageRecord):
        is_injury = type(item.event) is ev.PersonDamaged and not item.is_harmless
        return ev.PersonDamaged if is_injury and item.amount is None else None
    return ev.CrewFired if type(item) is EventRecord and type(item.event) is ev.CrewFired else None


class _Entry(Protocol):
    @property
    def lines(self) -> Sequence[EventRecord]: ...


def select_latest_entries[E: _Entry](entries: Iterable[E], count: int) -> list[E]:
    """Return the last `count` entries that do more than pass the turn, which a page shows."""
    return [
        entry
        for entry in entries
        if any(type(record.event) not in (ev.TurnBegan, ev.Proposed) for record in entry.lines)
    ][-count:]
