"""The chase, the approach and the contest play the same under each game system."""

import pytest
from support.cli_driver import CliDriver

# The app rolls every die, from the same seed.
SCRIPT = (
    "ship add Gull --party --speed 5 --command 4 --seamanship 6 --crew 60 --min-crew 20",
    "ship add Wren --speed 4 --command 5 --seamanship 4 --crew 45 --min-crew 20",
    "chase gull wren",
    "complication foul-wind",
    "navigate gull --dc 15",
    "hazard wren --dc 30 --slow 2 --rounds 2",
    "round",
    "round 20 1",
    "round 20 1",
)
ENGAGEMENT = ("crew-fire gull", "crew-fire wren", "close", "crew-fire gull", "close", "close")


def play_encounter(path, system, seed):
    """Return the events from the start of the chase, without the ships' own ACs."""
    with CliDriver(path, system=system, seed=seed) as driver:
        driver.run_commands(*SCRIPT[:2])
        events = [event for line in SCRIPT[2:] for event in driver.get_events(line)]
        while not driver.chase["result"]:
            events += driver.get_events("round 20 1")
        for line in (*ENGAGEMENT, "round", "round", "round", "grapple"):
            events += driver.get_events(line)
    for event in events:
        event.get("battery", {}).pop("ac", None)
    return events


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_one_script_gives_same_events_under_both_systems(tmp_path, seed):
    events = play_encounter(tmp_path / "5e.db", "5e", seed)
    assert events == play_encounter(tmp_path / "pf1.db", "pf1", seed)
    assert {"chase-ended", "crew-fired", "roll-won", "manoeuvre-made"} <= {
        event["type"] for event in events
    }
