"""`ShipRules`: how a game system treats ships as objects. Their figures are rulebook data."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Protocol

from decklog import events as ev
from decklog.projections.state import Ship, State

if TYPE_CHECKING:
    from decklog.parsers.stat_blocks.ship import ShipBlock
    from decklog.rules.combat.attack_rolls import AttackParameters


class ShipRules(Protocol):
    ADDS_SEAMANSHIP_TO_AC: bool
    FEET_PER_SPEED: int | None  # the feet a round of 1 of speed, if the system defines that

    def is_broken(self, part: ev.Part, hp: int, max_hp: int) -> bool:
        """Return whether `part` is impaired at `hp`, which is above 0."""

    def compute_speed_loss(self, ship: Ship, speed: int) -> int:
        """Return how much of `speed` the damage to `ship` costs her."""

    def limit_personal_attack(self, attack: AttackParameters) -> AttackParameters:
        """Return a person's `attack` as it applies to a ship."""

    def iterate_reminders(
        self, state: State, event: ev.Event, engine: ev.EngineSheet | None
    ) -> Iterator[str]:
        """Yield the rules for `event` that the GM applies. `engine` is the last one fired."""

    def parse_ship_block(
        self, pasted_text: str, ship_types: Collection[str], engine_types: Collection[str]
    ) -> ShipBlock:
        """Parse one stat block, or raise `InvalidInputError`. The types are the rulebook's."""
