"""Summarizers for casualties, manoeuvres, prisoners and surrenders."""

from collections.abc import Iterator

from decklog import events as ev
from decklog.projections.narrative.recap.names import format_names, get_stem
from decklog.projections.narrative.recap.section import IndexedRecord, Section, is_reveal
from decklog.projections.narrative.recap.statements import Scope, Sentence, Statement
from decklog.projections.narrative.records import (
    Clause,
    HealthTransition,
    PersonStateRecord,
    SheetChange,
    SheetChangeRecord,
)

type _Casualty = IndexedRecord[PersonStateRecord]

# The verb without an actor and with one, by transition and state label. None is any other label.
_VERBS: dict[tuple[HealthTransition | None, str | None], tuple[str, str]] = {
    (HealthTransition.FELL, None): ("falls", "brings down"),
    (HealthTransition.FELL, "unconscious"): ("is knocked out", "knocks out"),
    (HealthTransition.DIED, None): ("dies", "kills"),
    (HealthTransition.DIED, "destroyed"): ("is slain", "slays"),
    (HealthTransition.ROSE, "conscious again"): ("comes to", "revives"),
    (HealthTransition.ROSE, None): ("is back on their feet", "gets"),
    (HealthTransition.REVIVED, None): ("is brought back to life", "resurrects"),
}


def list_casualties(section: Section) -> list[_Casualty]:
    """Return each fall, death and recovery, but no fall whose attacker goes on to kill."""
    casualties: dict[int, _Casualty] = {}  # by position
    latest: dict[str | None, _Casualty] = {}  # by name
    for item in section.select_records(PersonStateRecord):
        if transition := item.record.transition:
            previous = latest.get(item.record.subject_name)
            if (
                previous
                and (previous.record.transition, transition)
                == (HealthTransition.FELL, HealthTransition.DIED)
                and previous.actor_names == item.actor_names
                and not (previous.means_suffix or previous.reason)
            ):
                del casualties[previous.position]
            casualties[item.position] = latest[item.record.subject_name] = item
    return list(casualties.values())


def summarize_casualties(section: Section) -> Iterator[Sentence]:
    fallen_names: set[str] = set()  # of group members, whom a count would otherwise repeat
    for casualty in list_casualties(section):
        name, transition = casualty.record.subject_name or "", casualty.record.transition
        statement = _describe_casualty(casualty)
        if transition is HealthTransition.DIED and name in fallen_names:
            statement = statement._replace(fallen_names=frozenset([name]))
        fallen_names.discard(name)
        if transition is HealthTransition.FELL and get_stem(name) != name:
            fallen_names.add(name)
        yield Sentence(casualty.position, statement)


def _describe_casualty(casualty: _Casualty) -> Statement:
    record, suffix = casualty.record, casualty.reason_suffix
    names, transition = (record.subject_name or "",), record.transition
    if not casualty.actor_names and names[0] in (
        other.subject_name for other in casualty.entry if is_reveal(other)
    ):
        return Statement(names, "turns out to be dead")
    verb, active_verb = _VERBS.get((transition, record.state_label)) or _VERBS[transition, None]
    if not casualty.actor_names or casualty.actor_names == names:
        return Statement(names, verb, suffix=suffix)
    detail = casualty.means_suffix
    if not detail and casualty.attack and casualty.attack.is_critical:
        detail = " with a critical"
    if active_verb == _VERBS[HealthTransition.ROSE, None][1]:
        suffix, detail = " back on their feet", detail + suffix
    elif suffix:
        suffix, detail = detail + suffix, ""
    return Statement(casualty.actor_names, active_verb, names, suffix, detail)


def summarize_explained_hits(section: Section) -> Iterator[Sentence]:
    """Yield the damage that has a reason, which marks it as notable, unless someone falls."""
    for item in section.select(ev.PersonDamaged, ev.PartDamaged, ev.PersonAttacked):
        event, names = item.record.event, (item.record.subject_name or "",)
        if not (suffix := item.reason_suffix) or any(
            isinstance(record, PersonStateRecord) and record.transition for record in item.entry
        ):
            continue
        if isinstance(event, ev.PersonAttacked):
            verb = "hits" if item.attack and item.attack.is_hit else "attacks"
            statement = Statement(names, verb, (event.target or "",), suffix)
        elif item.actor_names:
            statement = Statement(item.actor_names, "hits", names, suffix)
        else:
            statement = Statement(names, "is hit", (), suffix)
        yield Sentence(item.position, statement, Scope.PLAY)


def summarize_manoeuvres(section: Section) -> Iterator[Sentence]:
    """Yield each manoeuvre of a person that succeeds. A ship's are among the incidents."""
    for item in section.select(ev.ManoeuvreMade):
        event, clause = item.record.event, item.record.format_sentence()
        if event.person and not event.ship and not event.failed and isinstance(clause, Clause):
            verb = clause.predicate.removesuffix(f" {event.target}")
            statement = Statement((event.person,), verb, (event.target or "",), item.reason_suffix)
            yield Sentence(item.position, statement)


def summarize_captives(section: Section) -> Iterator[Sentence]:
    """Yield who surrendered, who was taken prisoner, and who was released."""
    for item in section.select_records(SheetChangeRecord):
        names = (item.record.new_name,)
        if item.record.change is SheetChange.CAPTURED:
            yield Sentence(item.position, Statement(names, "is taken prisoner"))
        elif item.record.change is SheetChange.RELEASED:
            yield Sentence(item.position, Statement(names, "goes free", (), item.reason_suffix))
    for surrender in section.select(ev.Surrendered):
        names, actors = (surrender.record.subject_name or "",), surrender.actor_names
        suffix = (f" to {format_names(actors)}" if actors else "") + surrender.reason_suffix
        if surrender.record.event.ship:
            yield Sentence(surrender.position, Clause(names[0], f"strikes her colours{suffix}"))
        else:
            yield Sentence(surrender.position, Statement(names, "surrenders", (), suffix))
