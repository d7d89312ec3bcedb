"""Queries for the tests that check what is disclosed to the players."""

from support.player_output import get_player_outputs


def join_player_outputs(driver):
    """Return the players' status, story, recap and exports as one string."""
    return "".join(get_player_outputs(driver).values())


def get_known_names(driver):
    """Return the names of the ships, then of the people, in the players' status."""
    status = driver.run_commands("status --player")
    return [*status["ships"], *status["people"]]
