"""The result of parsing a ship's stat block, in any game system."""

from typing import NamedTuple

from decklog.parsers.stat_blocks.scanner import ParsedValue


class ParsedEngineGroup(NamedTuple):
    """Identical engines. A value that the stat block omits is None."""

    kind: str  # like `light ballista`
    engine_count: int
    source: str
    damage: str | None = None  # the dice, without the critical
    critical: str | None = None  # like `/19-20/x2`
    crew: int | None = None
    attack: int | None = None
    suffix: str = ""  # of the damage, like ` fire` or ` plus 1d6 fire`
    min_range: int | None = None


class ShipBlock(NamedTuple):
    attributes: dict[str, ParsedValue]
    engines: list[ParsedEngineGroup]
    name_candidates: list[str]  # `attributes` has a name only if there is exactly one
    unparsed: list[str]
