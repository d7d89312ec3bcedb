"""What the interfaces show of the game systems: their names, and the options of each."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from decklog.actions.base.parameter_overrides import ParameterOverrides
from decklog.application.campaign import Campaign
from decklog.errors.exceptions import Refusal
from decklog.projections.state import State
from decklog.rules.game_system.registry import SYSTEM_PACKAGES, get_system, load_system


def list_system_titles() -> dict[str, str]:
    """Return each system's title by the name that `Campaign.create` takes, the default first."""
    return {name: load_system(name).title for name in SYSTEM_PACKAGES}


def find_parameter_overrides(
    open_campaign: Callable[[], AbstractContextManager[Campaign]],
) -> ParameterOverrides:
    """Return the overrides of the campaign's system, or the default's if it cannot be opened."""
    with suppress(Refusal), open_campaign() as campaign:
        return get_system(campaign.state()).parameter_overrides
    return get_system(State()).parameter_overrides
