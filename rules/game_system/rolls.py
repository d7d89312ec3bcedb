"""`RollRules` and `AttackRules`: a game system's d20 rolls, conditions and attacks."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from decklog import actions
    from decklog import events as ev
    from decklog.dice import WeaponDamage
    from decklog.projections.state import Person, Ship, State
    from decklog.rules.combat.attack_rolls import AttackParameters, AttackSource, Hit
    from decklog.rules.core.context import DecisionContext
    from decklog.rules.core.d20 import D20Effects
    from decklog.rules.core.rolls import ModifierSet, RollOutcome, RollSpec
    from decklog.rules.rulebook.models import Situation


class RollRules(Protocol):
    SAVE_PURPOSES: Mapping[ev.SaveKind, str]
    D20_SEPARATORS: str  # between the rolls of a list; any other comma is between two faces
    SURPRISE_MANOEUVRE: str  # for `ManoeuvreMade`

    def get_d20_effects(self, state: State, person: Person, kinds: Collection[str]) -> D20Effects:
        """Return what the conditions of `person` do to a roll that is of all `kinds`."""

    def roll_d20(
        self,
        context: DecisionContext,
        spec: RollSpec,
        effects: D20Effects,
        extra_modifiers: ModifierSet,
        own_modifiers: ModifierSet | None,
    ) -> ev.Rolled:
        """Return the roll of `spec`, whose input is registered, without emitting it."""

    def get_check_bonus(self, sheet: ev.PersonSheet, name: str) -> int:
        """Return the bonus on a check of the lowercase `name`, if no field of `sheet` has one."""

    def compute_save_bonus(
        self, state: State, person: Person, kind: ev.SaveKind
    ) -> tuple[int, ModifierSet]:
        """Return the sheet's bonus on a save of `kind`, and what the conditions of `person` add."""

    def is_successful_save(self, face: int | None, total: int, dc: int) -> bool:
        """`face` is None for a called total."""

    def add_condition(
        self,
        context: DecisionContext,
        bearer: Person | Ship,
        sheet: ev.Condition,
        *,
        is_forced: bool,
    ) -> None: ...

    def describe_surprise(self, state: State, *, is_first_turn: bool) -> str | None:
        """Return the reminder for the surprised: when it happens, or as their first turn begins."""


class AttackRules(Protocol):
    def parse_damage(self, text: str) -> WeaponDamage:
        """Return the damage in `text`, with the system's rule for a critical hit's dice."""

    def convert_to_spell(self, weapon: ev.Weapon, *, is_stored: bool) -> ev.Weapon:
        """Return `weapon`, which stands for the spell of `attack --spell`, as that attacks."""

    def is_exempt(
        self, state: State, source: AttackSource, situation: Situation, qualities: str
    ) -> bool:
        """Return whether `situation` has no effect on `source`, whose weapon has `qualities`."""

    def compute_ac(
        self, state: State, target: Person | Ship, source: AttackSource | None
    ) -> ModifierSet:
        """Return the terms of the AC of `target`. `source` is None for a siege engine."""

    def classify_attack(
        self, attack: AttackParameters, face: int | None, is_hit: bool
    ) -> RollOutcome:
        """Return the outcome of a roll that `is_hit` by `is_successful_roll`, or by declaration.

        A `threat` is a critical hit if a second roll hits. `face` is None for a called total.
        """

    def roll_attack(
        self,
        context: DecisionContext,
        spec: RollSpec,
        attack: AttackParameters,
        action: actions.AttackAction,
    ) -> Hit | None:
        """Roll and emit one attack and its damage, without applying it. A miss returns None."""
