"""Name matching, group names and lists of targets."""

import pytest
from support.queries import GULL, get_output_lines, get_shots_due

from decklog import Refusal
from decklog.text.matching import find_unique_match

NAMES = ["Black Gull", "Black Pearl", "Gullwing", "Man-o’-War", "Ærø", "pirate 1", "pirate 12"]


def match_name(query):
    return find_unique_match(query, {name: name for name in NAMES}, "ship")


def damage_targets(driver, targets):
    """Deal 1 damage to `targets`, and return the names that it resolves to."""
    return [line.partition(" takes")[0] for line in get_output_lines(driver, f"damage {targets} 1")]


@pytest.mark.parametrize(
    ("query", "expected_name"),
    [
        ("BLACK  gull", "Black Gull"),
        ("gull", "Black Gull"),
        ("gullw", "Gullwing"),
        ("black p", "Black Pearl"),
        ("pea", "Black Pearl"),
        ("man–o'-war", "Man-o’-War"),
        ("war", "Man-o’-War"),
        ("ærØ", "Ærø"),
        ("pirate 1", "pirate 1"),
        ("p1", "pirate 1"),
        ("pirate12", "pirate 12"),
    ],
)
def test_name_matches_by_unique_word_or_prefix(query, expected_name):
    assert match_name(query) == expected_name


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        ("black", "'black' could be Black Gull or Black Pearl."),
        ("gu", "'gu' could be Black Gull or Gullwing."),
        ("pirate", "'pirate' could be pirate 1 or pirate 12."),
        ("ull", "There is no ship called 'ull'. Choose from "),
        ("p2", "There is no ship called 'p2'."),
        ("blak perl", "Choose from Black Pearl, Black Gull, "),
    ],
)
def test_ambiguous_or_unknown_name_error_lists_closest_candidates_first(query, expected_message):
    with pytest.raises(Refusal) as raised:
        match_name(query)

    assert expected_message in str(raised.value)


def test_long_candidate_list_is_truncated(two_ship_campaign):
    two_ship_campaign.run_commands("person add wren '30 pirates'")

    assert "pirate 12 or 18 more" in two_ship_campaign.assert_refused("damage pirate 1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("pirates", "pirate"),
        ("sea witches", "sea witch"),
        ("zombies", "zombie"),
        ("mercenaries", "mercenary"),
        ("dwarves", "dwarf"),
        ("slaves", "slave"),
        ("oarsmen", "oarsman"),
        ("sahuagin", "sahuagin"),
    ],
)
def test_group_members_are_numbered_and_matched_by_plural(two_ship_campaign, plural, singular):
    two_ship_campaign.run_commands(f"person add wren '2 {plural}'", "person add wren Bo")

    assert damage_targets(two_ship_campaign, f"'all {plural}'") == [
        f"{singular} 1",
        f"{singular} 2",
    ]
    if plural != singular:
        assert damage_targets(two_ship_campaign, f"'{plural}'") == [
            f"{singular} 1",
            f"{singular} 2",
        ]


def test_added_group_members_continue_the_numbering(two_ship_campaign):
    two_ship_campaign.run_commands("person add wren '2 pirates'", "person add wren '1 pirate'")
    two_ship_campaign.run_commands(
        "person add wren pirate --count 2", "person add wren '7 of Nine' --count 1"
    )

    assert list(two_ship_campaign.status["people"]) == [
        *(f"pirate {number}" for number in range(1, 6)),
        "7 of Nine",
    ]


def test_target_list_is_deduplicated_and_name_with_comma_is_not_split(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add wren '2 pirates'", "person add gull 'Bo, Jr'", "person add gull Jr"
    )

    assert damage_targets(two_ship_campaign, "'p2, jr,pirates'") == ["pirate 2", "Jr", "pirate 1"]
    assert damage_targets(two_ship_campaign, "'bo, jr'") == ["Bo, Jr"]
    assert "called 'zed'" in two_ship_campaign.assert_refused("damage p1,zed 1")


def test_word_of_another_name_takes_precedence_over_plural(two_ship_campaign):
    two_ship_campaign.run_commands("person add wren '2 rats'", "person add wren 'King of Rats'")

    assert damage_targets(two_ship_campaign, "rats") == ["King of Rats"]


def test_amended_group_size_does_not_change_targets_of_later_entries(two_ship_campaign):
    entry_number = two_ship_campaign.run_commands("person add wren '2 pirates'")["entry"]
    two_ship_campaign.run_commands("damage pirates 3")

    two_ship_campaign.run_commands(f"amend {entry_number} person add wren '3 pirates' --hp 20")

    assert [person["hp"] for person in two_ship_campaign.status["people"].values()] == [17, 17, 20]


def test_ambiguous_engine_name_selects_a_batch_member_with_a_shot_due(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engine add gull '3 light ballistae'", "engage gull wren", "fire gull b2"
    )

    two_ship_campaign.run_commands("fire gull ballista")
    assert get_shots_due(two_ship_campaign, GULL)["engines"] == {"light ballista 3": 1}

    two_ship_campaign.run_commands("fire gull ballista")
    assert "and the rest have no shot left" in two_ship_campaign.assert_refused(
        "fire gull ballista"
    )


@pytest.mark.parametrize(
    "differentiating_command",
    ["engine set gull b2 --attack 5", "engine add gull 'ballista 3' --type light-ballista"],
)
def test_engine_name_is_ambiguous_if_engines_differ_or_were_added_separately(
    two_ship_campaign, differentiating_command
):
    two_ship_campaign.run_commands(
        "engine add gull ballista --type light-ballista --count 2", differentiating_command
    )
    two_ship_campaign.run_commands("engage gull wren")

    assert "could be ballista 1" in two_ship_campaign.assert_refused("fire gull ballista")
