"""Scoring of the contest."""

from decklog.events import Id
from decklog.projections.state import Encounter
from decklog.rules.core.rolls import OPPOSED_ROLL_COUNT


def find_contest_winner(encounter: Encounter) -> Id | None:
    """Return the flagship that has won a majority of the contest's rolls, if there is one."""
    if encounter.phase == "contest":
        for ship_id in encounter.flagship_ids:
            if encounter.get_win_count(ship_id) * 2 > OPPOSED_ROLL_COUNT:
                return ship_id
    return None
