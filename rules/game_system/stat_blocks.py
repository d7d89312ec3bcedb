"""`StatBlocks`: how a game system's creatures are read from pasted text."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from decklog.events import PersonSheet
    from decklog.parsers.stat_blocks.creature import PersonBlock
    from decklog.parsers.stat_blocks.obsidian import NoteLayout
    from decklog.projections.state import State


class StatBlocks(Protocol):
    NOTE_LAYOUT: NoteLayout
    ROSTER_LINES: dict[str, str]  # by a roster's column, the template of its stat block line
    DEFAULT_DESCRIPTIONS: dict[str, str]  # by field of `PersonAdd`, what a block without it gets
    WEAPON_KIND_LABELS: dict[str, str]  # where a report does not show a kind by its own name

    def parse_creature(
        self, state: State, text: str, supplied_fields: Collection[str]
    ) -> PersonBlock:
        """Parse the first block in `text`, which may lack `supplied_fields`, or raise."""

    def dump_figures(self, sheet: PersonSheet, block: PersonBlock) -> dict[str, Any]:
        """Return the `figures` of a paste's report, except the name and the attacks."""
