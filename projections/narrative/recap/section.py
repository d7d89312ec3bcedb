"""The input of a summarizer: records, each with its causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic, TypeVar

from decklog import events as ev
from decklog.events import Event
from decklog.projections.narrative.formatters.spells import format_item
from decklog.projections.narrative.grouping import group_attacks
from decklog.projections.narrative.groups import Attack
from decklog.projections.narrative.recap.statements import Sentence, Statement
from decklog.projections.narrative.recap.transactions import CoinTable
from decklog.projections.narrative.records import (
    Clause,
    DamageRecord,
    EventRecord,
    PersonStateRecord,
    RollRecord,
    SheetChange,
    SheetChangeRecord,
)

_get_position = attrgetter("position")
_MAX_REASON_LENGTH = 100
_HEALING_STATES = ("ok", "staggered", "disabled")


# Declared, because covariance is inferred only for the kinds of class that are slow to construct.
_Record_co = TypeVar("_Record_co", bound=EventRecord, covariant=True)


@dataclass(slots=True, eq=False)
class IndexedRecord(Generic[_Record_co]):  # noqa: UP046
    """A record with its position in a section, and its causes in the same entry."""

    position: int
    record: _Record_co
    entry: Sequence[EventRecord]  # all records of its entry
    attack: Attack | None  # that it starts, or that it results from
    actor_names: tuple[str, ...]  # who damages, heals or affects its subject
    credit: IndexedRecord[EventRecord[ev.CreditEvent]] | None  # that targets its subject

    @property
    def reason(self) -> str:
        """The GM's reason for its entry, if that is short."""
        event = self.entry[-1].event
        reason = event.reason.rstrip(".") if type(event) is ev.Explained else ""
        return reason if len(reason) <= _MAX_REASON_LENGTH else ""

    @property
    def reason_suffix(self) -> str:
        return f" ({reason})" if (reason := self.reason) else ""

    @property
    def means_suffix(self) -> str:
        """Text like ` with fireball` or ` with the bomb`, if `credit` has a spell or an item."""
        if not (self.credit and self.actor_names):
            return ""
        event = self.credit.record.event
        means = event.spell or (event.item and format_item(event.item))
        return f" with {means}" if means else ""

    def is_in_entry_with(self, *event_types: type[Event]) -> bool:
        return any(type(record.event) in event_types for record in self.entry)

    def to_sentence(self) -> Sentence:
        """Return the record's own sentence."""
        return Sentence(self.position, self.record.format_sentence())

    def format_with_reason(self) -> str | Clause:
        """Return the record's own sentence, with `reason_suffix`."""
        sentence = self.record.format_sentence()
        if isinstance(sentence, Clause):
            return Clause(sentence.subject, sentence.predicate + self.reason_suffix)
        return f"{sentence.removesuffix('.')}{self.reason_suffix}."


def is_reveal(record: EventRecord) -> bool:
    if type(record) is SheetChangeRecord:
        return record.change is SheetChange.REVEALED
    return type(record.event) is ev.Revealed


def get_actor_names(event: ev.CreditEvent) -> tuple[str, ...]:
    actors = event.actors if isinstance(event, ev.Credited) else None
    return actors or tuple(filter(None, [event.subject_id]))


class Section:
    """The records that are summarized together: at most one phase, day and location."""

    def __init__(self, coins: CoinTable) -> None:
        self.coins = coins
        self.party_side: set[str] = set()  # of a fight that starts, if it can be called the party
        self.is_in_encounter = False
        self.is_arrival_in_label = False  # the day's label names the location that it starts with
        self.opening: Statement | None = None  # of an encounter that began earlier
        self.record_count = 0
        # By event class and by record class.
        self._index: dict[type, list[IndexedRecord[Any]]] = defaultdict(list)

    def add_records(self, records: Sequence[EventRecord]) -> None:
        """Add consecutive records of one entry. Rolls are kept only as parts of attacks."""
        attack = healer_name = None
        credit: IndexedRecord[Any] | None = None
        actor_names: dict[str | None, str | None] = {}  # by the name of whom they damage or heal
        for item in group_attacks(records):
            if type(item) is RollRecord:
                healer_name = item.subject_name if item.event.purpose == "healing" else None
                continue
            record = item.record if isinstance(item, Attack) else item
            name, event = record.subject_name, record.event
            if type(item) is Attack:
                attack, actor_names = item, {hit.subject_name: name for hit in item.damages}
            elif type(item) is DamageRecord:
                attack = None
                actor_names[name] = item.event.by
            elif type(event) is ev.PersonHealed:
                actor_names[name] = healer_name
            if credit and _is_effect_of(record, credit.record.event):
                own_credit, own_actor_names = credit, get_actor_names(credit.record.event)
            else:
                actor_name = actor_names.get(name)
                own_credit, own_actor_names = None, (actor_name,) if actor_name else ()
            own_attack = attack if item is attack or name in actor_names else None
            self.record_count += 1
            indexed: IndexedRecord[Any] = IndexedRecord(
                self.record_count, record, records, own_attack, own_actor_names, own_credit
            )
            if isinstance(event, ev.CreditEvent):
                credit = indexed
            self._index[type(event)].append(indexed)
            self._index[type(record)].append(indexed)

    def select[E: Event](self, *event_types: type[E]) -> list[IndexedRecord[EventRecord[E]]]:
        """Return the records of any of `event_types`, in order."""
        matches: list[IndexedRecord[Any]] = []
        for event_type in event_types:
            matches += self._index.get(event_type, ())
        if len(event_types) > 1:
            matches.sort(key=_get_position)
        return matches

    def select_records[R: EventRecord](self, record_type: type[R]) -> list[IndexedRecord[R]]:
        """Return the records whose class is `record_type`, in order."""
        return list(self._index.get(record_type, ()))


def _is_effect_of(record: EventRecord, credit: ev.CreditEvent) -> bool:
    """Return whether `record` is about a target of `credit`, and is no side effect of the act."""
    if record.subject_name not in credit.targets:
        return False
    if not isinstance(record, PersonStateRecord):
        return True
    if record.event.state in _HEALING_STATES:
        return credit.effect == "heal"
    return credit.effect in ("attack", "damage", "kill")
