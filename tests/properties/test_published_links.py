"""In both published formats, every link resolves and every file name is portable and distinct."""

import pytest
from support.action_generator import for_each_system, get_seeds
from support.wiki import (
    PUBLISHED_FORMATS,
    assert_links_resolve,
    assert_paths_are_portable,
    read_pages,
    render_files,
)

from decklog import actions

pytestmark = pytest.mark.slow

HOSTILE_NAMES = (
    *("Con", "nul.txt", "index", "../x", "C:\\x", "a#b", "a^b", "a|b", "[[a]]", "a%20b", "a?b"),
    *("Sea Wren", "Sea-Wren", "SEA WREN", "Zoë", "Zoe\u0308", "ıi", "II", "🏴", "海" * 60, "x.png"),
    *("<% a %>", "$a$", "a:: b", "Ada (2)", "Ada", "Ada.", "Ada, Jr", "Ledger"),
)


def assert_published_files_are_valid(campaign):
    for format in PUBLISHED_FORMATS:
        for gm in (False, True):
            files = render_files(campaign, format, gm)
            assert_paths_are_portable(files)
            assert_links_resolve(files)


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_random_game_publishes_valid_files(action_generator):
    for _ in range(150):
        action_generator.play_action()
        if action_generator.sample_boolean(0.1):
            action_generator.apply_correction()
    assert_published_files_are_valid(action_generator.campaign)


def test_hostile_and_reused_names_publish_valid_files(empty_campaign):
    campaign = empty_campaign.campaign
    for name in HOSTILE_NAMES:
        campaign.play_all(
            [
                actions.SessionStart(title=name),
                actions.ShipAdd(name=name, party=True),
                actions.Loot(items="5 gp", reason=name),
                actions.Note(text=f"{name}! {name}]] [[{name}|{name}]]"),
                actions.ShipRetire(ship=name),
                actions.Travel(location=name),
            ]
        )
    assert sum(path.startswith("Ships/") for path in read_pages(campaign)) == len(HOSTILE_NAMES)
    assert_published_files_are_valid(campaign)
