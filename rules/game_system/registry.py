"""Look-up of a campaign's game system. No other module reads `State.system`."""

from functools import cache
from importlib import import_module
from typing import Literal

from decklog import actions
from decklog import events as ev
from decklog.actions.base.action import Action
from decklog.actions.base.input_validation import suggest_choice
from decklog.actions.base.parameters import Parameter
from decklog.errors.exceptions import InvalidInputError, StorageError
from decklog.files.package_data import read_package_text
from decklog.projections.state import State
from decklog.rules.game_system.protocol import GameSystem

# The package of each system, by the name that `new --system` takes and the log stores.
SYSTEM_PACKAGES = {
    "pf1": "decklog.rules.systems.pathfinder",
    "5e": "decklog.rules.systems.fifth_edition",
}
DEFAULT_SYSTEM = "pf1"


def get_system_name(state: State) -> str:
    return state.system or DEFAULT_SYSTEM


def get_system(state: State) -> GameSystem:
    return load_system(get_system_name(state))


def get_system_parameters(state: State, action_type: type[Action]) -> tuple[Parameter, ...]:
    """Return the parameters of `action_type` that the campaign's game system has."""
    return get_system(state).parameter_overrides.get_parameters(action_type)


@cache
def load_system(name: str) -> GameSystem:
    return import_module(_get_package(name))


def read_system_rulebook(name: str) -> str:
    return read_package_text(_get_package(name), "rulebook.toml")


def build_system_events(
    name: str, srd: Literal["5.1", "5.2"] | None = None
) -> tuple[ev.Event, ...]:
    """Return the events that select the system `name` in a campaign's first entry."""
    if (key := name.strip().casefold()) not in SYSTEM_PACKAGES:
        raise InvalidInputError(
            f"Unknown game system '{name[:60]}'.", suggest_choice(key, SYSTEM_PACKAGES)
        )
    system = load_system(key)
    events: list[ev.Event] = []
    if key != DEFAULT_SYSTEM:
        events.append(ev.GameSystemChosen(system=key, title=system.title))
    if srd:
        system.parameter_overrides.validate_action(actions.Setting(srd=srd), system.title)
        events.append(ev.SettingsChanged(settings=ev.Settings(srd=srd)))
    return tuple(events)


def _get_package(name: str) -> str:
    if name not in SYSTEM_PACKAGES:
        raise StorageError(f"The game system '{name}' is unknown.", "Upgrade decklog.")
    return SYSTEM_PACKAGES[name]
