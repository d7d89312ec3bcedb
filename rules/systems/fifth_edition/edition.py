"""The rulebook setting that chooses between SRD 5.1 and SRD 5.2."""

from decklog.projections.state import State
from decklog.rules.rulebook.overrides import get_rulebook


def is_srd_5_1(state: State) -> bool:
    return get_rulebook(state).settings.srd == "5.1"
