"""A game system's rules for damage to creatures, dying and rests."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from decklog import actions
    from decklog import events as ev
    from decklog.projections.state import Person, State
    from decklog.rules.combat.person_damage import DamageInstance
    from decklog.rules.core.context import DecisionContext
    from decklog.rules.core.rolls import ModifierSet


class DamageDefences(Protocol):
    """One person's defences against one weapon or effect. The odds use them too."""

    def __hash__(self) -> int:
        """Return a hash, by which the odds cache their mean damage."""

    def has_effect_on(self, damage_type: str) -> bool:
        """Return whether a sum of dice must be split to find its part of `damage_type`."""

    def compute_modifiers(self, amount: int, damage_type: str, *, lethal: bool) -> ModifierSet:
        """Return the terms that these defences add to `amount` of `damage_type`."""


class DefenceRules(Protocol):
    """Damage types, and the defences against them. These functions are pure."""

    DAMAGE_TYPES: tuple[str, ...]
    IMMUNITIES: tuple[str, ...]  # to suggest, besides the keys of the rulebook's `immunity` table

    def find_damage_type(self, text: str, qualities: str = "") -> str:
        """Return the item of `DAMAGE_TYPES` in `text` or a weapon's `qualities`, if any."""

    def classify_damage(self, state: State, text: str, *, is_spell: bool) -> tuple[str, str | None]:
        """Return the type and the weapon qualities of damage with the label `text`."""

    def parse_defences(
        self, state: State, texts: Mapping[str, str]
    ) -> tuple[dict[str, Any], list[str]]:
        """Convert `texts`, by option, to fields of a sheet and defences that the GM applies."""

    def build_damage_defences(
        self, state: State, person: Person, qualities: str | None
    ) -> DamageDefences:
        """Return the defences of `person` against `qualities`, which are None without a weapon."""

    def list_unplayed_defences(self, state: State, person: Person, *, is_weapon: bool) -> list[str]:
        """Return the immunities and vulnerabilities of `person` that the GM has to apply."""


class HealthRules(Protocol):
    """Hit points, and the states that follow from them."""

    MIN_HIT_DAMAGE: int  # dealt as nonlethal damage by a hit that penalties reduce below it
    IS_KNOCKOUT_MELEE_ONLY: bool  # a ranged attack with `nonlethal` then gets a reminder

    def take_damage(
        self,
        context: DecisionContext,
        person: Person,
        damage: DamageInstance,
        modifiers: ModifierSet,
    ) -> None:
        """Emit `damage` with `modifiers`, which have the save and defences, and its results."""

    def update_state(self, context: DecisionContext, person: Person, *, stable: bool) -> None:
        """Emit any change of state that the hit points imply. `stable` rules out `dying`."""

    def compute_hp(self, person: Person, max_hp: int, hp_now: int | None) -> int:
        """Return the hit points of `person` once the GM sets `max_hp`, and perhaps `hp_now`."""

    def can_gain_temporary_hp(self, person: Person) -> bool: ...

    def is_interrupted(self, state: State, person: Person, condition: ev.Condition) -> bool:
        """Return whether `person` is in a state that ends `condition`, an `incapacity-ends` one."""

    def compute_lethal_hp(self, state: State, person: Person) -> int:
        """Return the hit points of `person` if they die without damage."""

    def roll_dying_check(
        self, context: DecisionContext, person: Person, action: actions.Stabilize
    ) -> None:
        """Emit the check of the dying `person`, with the dice of `action`, and its results."""

    def format_dying_check(self, state: State, person: Person) -> str:
        """Return the object of `stabilize rolls ...`."""

    def iterate_reminders(self, state: State, person: Person, event: ev.Event) -> Iterator[str]:
        """Yield the GM's reminders for an `event` of `person`. `state` is that after its entry."""


class RestRules(Protocol):
    def apply_rest(
        self, context: DecisionContext, people: list[Person], action: actions.Rest
    ) -> None:
        """Emit the rest of `people`, the time that it takes, and what they recover."""

    def iterate_reminders(self, event: ev.Rested, people: list[Person]) -> Iterator[str]:
        """Yield the GM's reminders for `event`. `people` are its members, after its entry."""
