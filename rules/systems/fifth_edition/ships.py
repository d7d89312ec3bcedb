"""5e's `ShipRules`: a part has a fixed AC, works until 0 hit points, and takes criticals."""

from collections.abc import Iterator

from decklog import events as ev
from decklog.projections.state import Ship, State
lazy from decklog.parsers.stat_blocks.fifth_edition.ships import (
    parse_ship_block as parse_ship_block,
)
lazy from decklog.rules.combat.attack_rolls import AttackParameters

ADDS_SEAMANSHIP_TO_AC = False
FEET_PER_SPEED: int | None = 10


def is_broken(part: ev.Part, hp: int, max_hp: int) -> bool:
    return False


def compute_speed_loss(ship: Ship, speed: int) -> int:
    """Return 1 for each whole quarter of her sails or oars that is lost, up to half of `speed`.

    Published ships lose up to 10 ft a round, which is 1 mph, for each 25 of 100 hit points.
    """
    lost_quarters = (
        (sheet.max - ship.hp[part]) * 4 // sheet.max
        for part, sheet in ship.sheet.parts.items()
        if part in ("sails", "oars")
    )
    return min(max(lost_quarters, default=0), speed - speed // 2)


def limit_personal_attack(attack: AttackParameters) -> AttackParameters:
    return attack


def iterate_reminders(
    state: State, event: ev.Event, engine: ev.EngineSheet | None
) -> Iterator[str]:
    return iter(())
