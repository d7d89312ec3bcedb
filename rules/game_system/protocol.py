"""`GameSystem`: what the shared rules and the odds need from the table's own game."""

from typing import Protocol

from decklog.actions.base.parameter_overrides import ParameterOverrides
from decklog.rules.game_system.health import DefenceRules, HealthRules, RestRules
lazy from decklog.rules.game_system.rolls import AttackRules, RollRules
lazy from decklog.rules.game_system.ships import ShipRules
lazy from decklog.rules.game_system.stat_blocks import StatBlocks


class GameSystem(Protocol):
    """A package in `decklog.rules.systems`. Its figures are in the `rulebook.toml` beside it.

    The package imports each part with `lazy`, so a command loads only those that it calls.
    """

    @property
    def title(self) -> str: ...

    def format_damage(self, notation: str) -> str:
        """Return the normalized damage `notation` as a sheet stores and shows it."""

    @property
    def ships(self) -> ShipRules: ...

    @property
    def stat_blocks(self) -> StatBlocks: ...

    @property
    def parameter_overrides(self) -> ParameterOverrides: ...

    @property
    def defences(self) -> DefenceRules: ...

    @property
    def health(self) -> HealthRules: ...

    @property
    def rest(self) -> RestRules: ...

    @property
    def rolls(self) -> RollRules: ...

    @property
    def attacks(self) -> AttackRules: ...
