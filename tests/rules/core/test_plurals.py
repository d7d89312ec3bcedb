"""Group members get singular names, and the plural matches all of them."""

import pytest

SINGULARS = {
    "mummies": "mummy",
    "spies": "spy",
    "sentries": "sentry",
    "harpies": "harpy",
    "Mercenaries": "Mercenary",
    "MUMMIES": "MUMMY",
    "giant flies": "giant fly",
    "brine zombies": "brine zombie",
    "pixies": "pixie",
    "selkies": "selkie",
    "magpies": "magpie",
    "puppies": "puppy",
    "monkeys": "monkey",
    "wolves": "wolf",
    "thieves": "thief",
    "elves": "elf",
    "fishwives": "fishwife",
    "slaves": "slave",
    "heroes": "hero",
    "canoes": "canoe",
    "witches": "witch",
    "octopuses": "octopus",
    "octopi": "octopus",
    "cyclopes": "cyclops",
    "children": "child",
    "mermen": "merman",
    "men-at-arms": "man-at-arms",
    "priests of Besmara": "priest of Besmara",
    "guards (elite)": "guard (elite)",
}


@pytest.mark.slow
@pytest.mark.parametrize(("plural", "singular"), SINGULARS.items())
def test_plural_creates_and_matches_a_group(empty_campaign, plural, singular):
    empty_campaign.run_commands(f"person add '2 {plural}' --hp 9", f"damage '{plural}' 1")
    hit_points = {name: person["hp"] for name, person in empty_campaign.status["people"].items()}
    assert hit_points == {f"{singular} 1": 8, f"{singular} 2": 8}


@pytest.mark.parametrize(
    ("plural", "stored_name"),
    [
        ("mummies", "mummie"),
        ("heroes", "heroe"),
        ("men-at-arms", "men-at-arm"),
        ("priests of Besmara", "priests of Besmara"),
    ],
)
def test_plural_matches_members_misspelled_by_an_earlier_release(
    empty_campaign, plural, stored_name
):
    empty_campaign.run_commands(
        f"person add '{stored_name}' --count 2 --hp 9", f"person add '2 {plural}' --hp 9"
    )
    assert len(empty_campaign.get_events(f"damage '{plural}' 1", "person-damaged")) == 4


def test_singular_ending_in_s_does_not_match_a_group(empty_campaign):
    empty_campaign.run_commands("person add '2 bosses' --hp 9")
    assert "all boss" in empty_campaign.assert_refused("damage boss 1")
