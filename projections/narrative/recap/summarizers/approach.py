"""Summarizers for siege engines, and for the damage to ships and objects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from decklog import events as ev
from decklog.projections.narrative.formatters.combat import describe_object_damage, format_target
from decklog.projections.narrative.groups import Attack
from decklog.projections.narrative.recap.names import list_name_phrases
from decklog.projections.narrative.recap.section import IndexedRecord, Section
from decklog.projections.narrative.recap.statements import Sentence, Statement
from decklog.projections.narrative.records import Clause, EventRecord
from decklog.text.formatting import format_repetitions, join_words, spell_number


def summarize_gunfire(section: Section) -> Iterator[Sentence]:
    for warning in section.select(ev.WarningShotFired):
        yield warning.to_sentence()
    if not (shots := section.select(ev.EngineFired)):
        return
    attacks_by_ship = defaultdict(list)
    for shot in shots:
        assert shot.attack
        attacks_by_ship[shot.record.event.ship].append(shot.attack)
    summaries = (
        _format_shots(name, attacks) + _format_gunners(attacks)
        for name, attacks in attacks_by_ship.items()
    )
    yield Sentence(shots[0].position, f"{'; '.join(summaries)}.")


def _format_shots(ship_name: str, shots: Sequence[Attack]) -> str:
    hits = [shot for shot in shots if shot.is_hit]
    targets = _format_targets(hits or shots)
    if not hits:
        return f"{ship_name} fires {format_repetitions(len(shots))} at {targets} without a hit"
    if len(hits) < len(shots):
        share = f"{spell_number(len(hits))} of {spell_number(len(shots))} shots"
    elif len(hits) > 2:
        share = f"all {spell_number(len(hits))} of her shots"
    else:
        share = "her one shot" if len(hits) == 1 else "both her shots"
    amounts = [hit.total_damage for hit in hits]
    total = 0 if None in amounts else sum(filter(None, amounts))
    return f"{ship_name} lands {share} on {targets}" + (f", for {total} damage" if total else "")


def _format_gunners(shots: Sequence[Attack]) -> str:
    names = list(dict.fromkeys(filter(None, (shot.record.event.person for shot in shots))))
    if not names:
        return ""
    return f", with {join_words(names)} as {'gunners' if len(names) > 1 else 'gunner'}"


def _format_targets(shots: Sequence[Attack]) -> str:
    """List each target once. A ship's structure stands for the ship, and covers her other parts."""
    targets = dict.fromkeys(
        (record.event.target, None if record.is_at_structure else record.event.part)
        for record in (shot.record for shot in shots)
    )
    parts = (
        format_target(name, part) for name, part in targets if part and (name, None) not in targets
    )
    return join_words([*list_name_phrases(name for name, part in targets if not part), *parts])


def summarize_ship_states(section: Section) -> Iterator[Sentence]:
    """Yield the last state of each part and ship, unless it is `ok`, and repairs on a voyage."""
    sinking_positions = {
        fate.record.event.ship: fate.position
        for fate in section.select(ev.FateDecided)
        if fate.record.event.fate == "sunk"
    }

    def is_relevant(ship_name: str, position: int) -> bool:
        """Return False after a ship is deliberately sunk, which implies her damage."""
        return ship_name not in sinking_positions or position < sinking_positions[ship_name]

    part_changes = {
        (change.record.event.ship, change.record.event.part): change
        for change in section.select(ev.PartStateChanged)
        if is_relevant(change.record.event.ship, change.position)
    }
    for part_change in part_changes.values():
        if part_change.record.event.state != "ok":
            yield _summarize_part_state(part_change)
    ship_changes = {
        change.record.event.ship: change
        for change in section.select(ev.ShipStateChanged)
        if is_relevant(change.record.event.ship, change.position)
    }
    for ship_name, ship_change in ship_changes.items():
        if ship_change.record.event.crippled == "sinking":
            yield Sentence(ship_change.position, Clause(ship_name, "is sinking"))
        elif ship_change.record.event.crippled and (
            section.is_in_encounter or ship_change.is_in_entry_with(ev.PartDamaged)
        ):
            yield ship_change.to_sentence()
    for repair in section.select(ev.PartRepaired):
        event = repair.record.event
        if not (repair.credit or section.is_in_encounter):
            statement = Statement((event.ship,), "is repaired", (), repair.reason_suffix)
            yield Sentence(repair.position, statement)


def summarize_sinking_causes(section: Section) -> Iterator[Sentence]:
    """Yield who damaged a ship without an attack, before she gained the condition `sinking`."""
    sinking_positions = {
        item.record.subject_name: item.position
        for item in section.select(ev.ConditionAdded)
        if item.record.event.sheet.name.casefold() == "sinking"
    }
    for item in section.select(ev.PartDamaged) if sinking_positions else ():
        ship_name = item.record.event.ship
        is_earlier = item.position < sinking_positions.get(ship_name, 0)
        if is_earlier and item.actor_names and not item.attack:
            suffix = item.means_suffix + item.reason_suffix
            yield Sentence(
                item.position, Statement(item.actor_names, "damages", (ship_name,), suffix)
            )


def summarize_objects(section: Section) -> Iterator[Sentence]:
    """Yield the last damage to each object."""
    items = section.select(ev.ObjectDamaged)
    for item in {
        (item.record.subject_name, item.record.event.name): item for item in items
    }.values():
        actor_names = item.actor_names or tuple(filter(None, [item.record.event.by]))
        subject, predicate = describe_object_damage(item.record, actor_names)
        yield Sentence(item.position, Clause(subject, predicate + item.reason_suffix))


def _summarize_part_state(change: IndexedRecord[EventRecord[ev.PartStateChanged]]) -> Sentence:
    event, attack = change.record.event, change.attack
    effect = f"leaves the {event.part} of {event.ship} {event.state}"
    if attack and attack.is_critical:
        return Sentence(change.position, f"A critical from {attack.record.subject_name} {effect}.")
    if change.actor_names and not (attack and attack.is_engine_shot):
        suffix = f" the {event.part} of {event.ship} {event.state}{change.reason_suffix}"
        return Sentence(change.position, Statement(change.actor_names, "leaves", (), suffix))
    return change.to_sentence()
