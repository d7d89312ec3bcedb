"""No secret entry adds a name or a side to what the players are shown."""

import pytest
from support.action_generator import GENERATED_WORD, for_each_system, get_seeds

pytestmark = pytest.mark.slow

SECRET_ENTRY_COUNT = 60


def get_visible_names(campaign):
    """Return the traceable words in the players' status and in the end of their story."""
    entries = list(campaign.story(player=True, last=30))
    return set(GENERATED_WORD.findall(f"{campaign.status(player=True)} {entries}".casefold()))


def get_visible_sides(campaign):
    status = campaign.status(player=True)
    entities = status["ships"] | status["people"]
    sides = {(name, "party", attributes["party"]) for name, attributes in entities.items()}
    encounter = status["encounter"]
    if encounter and encounter["phase"] != "ended":
        for index, names in enumerate(encounter["sides"]):
            sides |= {(name, "side", index) for name in names if name in status["ships"]}
    return sides


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_secret_entry_adds_no_name_or_side_for_players(action_generator):
    action_generator.secrecy, campaign, secret_count = 0.4, action_generator.campaign, 0
    known_names, known_sides = get_visible_names(campaign), get_visible_sides(campaign)
    while secret_count < SECRET_ENTRY_COUNT:
        reply = action_generator.play_action()
        names, sides = get_visible_names(campaign), get_visible_sides(campaign)
        if reply.events[0].type == "encounter-resumed":
            known_sides |= sides  # if it was hidden, a public `reveal` disclosed it while paused
        if reply.secret and reply.events[0].type != "amended":
            secret_count += 1
            assert (names - known_names, sides - known_sides) == (set(), set()), reply.lines
        known_names |= names
        # The sides of a paused encounter are known while another is active.
        known_sides = sides | {side for side in known_sides if side[1] == "side"}
