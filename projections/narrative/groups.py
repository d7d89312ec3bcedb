"""Groups: records that are output together. Like a record, a group is formatted on demand.

Each has a `type`, by which the terminal and the pages choose its style.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from decklog import events as ev
from decklog.projections.narrative.formatters.approach import format_crew_fired
from decklog.projections.narrative.formatters.chase import format_movement
from decklog.projections.narrative.formatters.combat import (
    format_attack,
    format_brief_roll,
    format_damage,
    format_remaining_hp,
    format_roll_result,
    format_target,
)
from decklog.projections.narrative.formatters.sides import format_names_with_verb
from decklog.projections.narrative.records import (
    AttackRecord,
    Clause,
    DamageRecord,
    EventRecord,
    LeadChangeRecord,
    RollRecord,
)
from decklog.text.formatting import capitalize_first, format_count

# By a roll's purpose. Such an amount is often called, with no dice.
_AMOUNT_VERBS = {"damage": " deals", "ramming": " deals", "healing": " heals"}


class TextItem(Protocol):
    """A record, or a group that is output as one line."""

    @property
    def type(self) -> str: ...

    @property
    def text(self) -> str: ...


@dataclass(eq=False, repr=False)
class Attack:
    """An attack with its rolls and its damage. If `is_brief`, its text omits the sums."""

    type = "attack"

    record: AttackRecord
    is_brief: bool
    attack_rolls: list[RollRecord]
    damage_rolls: list[RollRecord]
    damages: list[DamageRecord]

    @property
    def is_engine_shot(self) -> bool:
        return type(self.record.event) is ev.EngineFired

    @property
    def is_critical(self) -> bool:
        return "critical" in self._list_outcomes()

    @property
    def is_hit(self) -> bool:
        return bool(self.damage_rolls or self.damages or {*self._list_outcomes()} - {None, "miss"})

    @property
    def total_damage(self) -> int | None:
        """None if any of it is withheld."""
        amounts = [damage.amount for damage in self.damages if not damage.is_harmless]
        return None if None in amounts else sum(filter(None, amounts))

    def _list_outcomes(self) -> list[str | None]:
        return [self.record.event.outcome, *[roll.event.outcome for roll in self.attack_rolls]]

    @property
    def text(self) -> str:
        attack_dice, damage_dice = self.format_attack_rolls(), self.format_damage_rolls()
        dice = attack_dice
        if damage_dice and not attack_dice:
            dice = f"damage {damage_dice}"
        elif damage_dice:
            dice += f" for {damage_dice}" if self.is_brief else f"; damage {damage_dice}"
        subject, predicate = format_attack(self.record)
        text = f"{subject} {predicate}: {dice}." if dice else f"{subject} {predicate}."
        for damage in self.select_shown_damages():
            text += f" {damage.text}"
        return text

    def format_attack_rolls(self) -> str:
        if self.is_brief:
            text = "; ".join(map(format_brief_roll, self.attack_rolls))
            return text.replace(", failure", ", unconfirmed: a hit")  # only a confirmation fails
        return _format_full_rolls(self.attack_rolls, self.is_engine_shot)

    def format_damage_rolls(self) -> str:
        if not self.is_brief:
            return _format_full_rolls(self.damage_rolls, self.is_engine_shot)
        if not self.damage_rolls or any(damage.amount for damage in self.damages):
            return ""  # the damage's own sentence has the number
        return str(sum(roll.event.total for roll in self.damage_rolls))

    def select_shown_damages(self) -> list[DamageRecord]:
        """Return the damage records, but in brief text none that the damage roll implies."""
        if not (self.is_brief and self.damage_rolls):
            return self.damages
        return [item for item in self.damages if item.amount is not None or item.is_harmless]


def _format_full_rolls(rolls: Sequence[RollRecord], is_engine_shot: bool) -> str:
    """Join `rolls` without the attacker's name, and the first without its purpose."""
    texts: list[str] = []
    for record in rolls:
        if record.event.ship and record.event.person and not is_engine_shot:
            texts.append(record.text)  # the ship's name is new information
        elif texts:
            texts.append(f"{record.event.purpose}: {format_roll_result(record)}")
        else:
            texts.append(format_roll_result(record))
    return "; ".join(texts)


@dataclass(eq=False, repr=False)
class VolleySummary:
    """The totals of one ship's shots at one target."""

    type = "volley"

    shots: Sequence[Attack]

    @property
    def text(self) -> str:
        shots, first = self.shots, self.shots[0].record
        target = format_target(first.event.target, first.event.part)
        hit_count = sum(shot.is_hit for shot in shots)
        result = format_count(hit_count, "hit") if hit_count else "no hit"
        if critical_count := sum(shot.is_critical for shot in shots):
            result += f", {format_count(critical_count, 'critical')}"
        text = (
            f"{first.subject_name} fires {format_count(len(shots), 'shot')} at {target}: {result}."
        )
        total_damage = self._format_total_damage()
        return f"{text} {total_damage}" if total_damage else text

    def _format_total_damage(self) -> Clause | None:
        if any(shot.total_damage is None for shot in self.shots):
            return None
        damages = [item for shot in self.shots for item in shot.damages if item.amount is not None]
        if not (total := sum(damage.amount or 0 for damage in damages)):
            return None
        last = damages[-1]
        loss = f"takes {total} damage"
        if isinstance(last.event, ev.PartDamaged):
            loss = f"loses {total} hp of {last.event.part}"
        return Clause(last.subject_name or "", f"{loss}: {format_remaining_hp(last)}")


@dataclass(eq=False, repr=False)
class ShotTable:
    """One ship's shots at one target, a row for each. Empty columns are omitted."""

    type = "shots"

    shots: Sequence[Attack]

    @property
    def head(self) -> tuple[str, ...]:
        """The ship's name, which is above her engines, and then the other columns' titles."""
        return self._cells[0]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return self._cells[1:]

    @cached_property
    def _cells(self) -> list[tuple[str, ...]]:
        head = (self.shots[0].record.subject_name or "", "To hit", "Damage", "Result")
        columns = zip(head, *map(_format_shot_row, self.shots), strict=True)
        return list(zip(*(column for column in columns if any(column[1:])), strict=True))


def _format_shot_row(shot: Attack) -> tuple[str, str, str, str]:
    event = shot.record.event
    assert isinstance(event, ev.EngineFired)
    if shot.is_brief and shot.damages and shot.total_damage is not None:
        # The summary has the remaining hit points.
        return event.engine, shot.format_attack_rolls(), str(shot.total_damage or "no harm"), ""
    results = [
        predicate if index == 0 else f"{subject} {predicate}"
        for index, (subject, predicate) in enumerate(
            map(format_damage, shot.select_shown_damages())
        )
    ]
    return event.engine, shot.format_attack_rolls(), shot.format_damage_rolls(), ". ".join(results)


@dataclass(eq=False, repr=False)
class OpposedRound:
    """Two rolls and their result: `Black Gull 16 [6], Sea Wren 24: Sea Wren pulls away.`"""

    type = "round"

    first_roll: RollRecord
    second_roll: RollRecord
    result: EventRecord

    @property
    def text(self) -> str:
        winner_name = self.result.subject_name
        if isinstance(self.result, LeadChangeRecord):
            result = f"{winner_name} {format_movement(self.result)}"
        else:
            result = f"{winner_name} wins the roll" if winner_name else "a tie"
        first, second = map(_format_named_roll, (self.first_roll, self.second_roll))
        return f"{first}, {second}: {result}."


@dataclass(eq=False, repr=False)
class RollRun:
    """Rolls with one purpose: `Reflex: Mara rolls 16 [12], success; Voss rolls 9, failure`."""

    type = "rolled"

    rolls: Sequence[RollRecord]

    @property
    def text(self) -> str:
        purpose = self.rolls[0].event.purpose
        verb = _AMOUNT_VERBS.get(purpose, " rolls")
        results = "; ".join(_format_named_roll(roll, verb) for roll in self.rolls)
        return f"{capitalize_first(purpose)}: {results}"


def _format_named_roll(roll: RollRecord, verb: str = "") -> str:
    name = roll.event.ship or roll.event.person
    return f"{name}{verb} {format_brief_roll(roll)}" if name else format_brief_roll(roll)


@dataclass(eq=False, repr=False)
class InjuryRun:
    """People who took damage of a withheld amount."""

    type = "person-damaged"

    names: Sequence[str]

    @property
    def text(self) -> str:
        return f"{format_names_with_verb(self.names, 'is', 'are')} hurt."


@dataclass(eq=False, repr=False)
class BriefCrewFire:
    """A crew's salvo without its dice."""

    type = "crew-fired"

    record: EventRecord[ev.CrewFired]

    @property
    def text(self) -> str:
        return format_crew_fired(self.record, is_brief=True)


@dataclass(eq=False, repr=False)
class Elision:
    """Stands for the records between the first and the last of a run."""

    type = "quoted"

    count: int

    @property
    def text(self) -> str:
        return f"and {self.count} more, up to"


@dataclass(eq=False, repr=False)
class CollapsedAttack:
    """An attack's brief text, under which a page can expand its rolls."""

    type = "folded"

    attack: Attack

    @property
    def text(self) -> str:
        return self.attack.text

    @property
    def lines(self) -> Sequence[TextItem]:
        return self.attack.attack_rolls + self.attack.damage_rolls


@dataclass(eq=False, repr=False)
class CollapsedRun:
    """The first of a run, under which a page can expand the other `lines`."""

    type = "folded"

    first: TextItem
    lines: Sequence[TextItem]

    @property
    def text(self) -> str:
        return f"{self.first.text.removesuffix('.')}, and {len(self.lines)} more"
