"""Short and long rests. Each rule's test cites its section of the SRD."""

import pytest


@pytest.fixture
def campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands("person add Mara --hp 12 --player Ann", "time Day 1 22:00")
    return fifth_edition_campaign


def get_tallies(campaign):
    return {tally["name"]: tally["value"] for tally in campaign.status["tallies"]}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rest", (12, 0, "06:00", 3, 2)),
        ("rest --short", (2, 4, "23:00", 3, 0)),
        ("short rest", (2, 4, "23:00", 3, 0)),
        ("rest 7 hours", (2, 4, "05:00", 3, 0)),
    ],
)
def test_long_rest_restores_everything_and_short_rest_only_its_tallies(campaign, line, expected):
    """SRD 5.1, Resting; SRD 5.2.1, Rules Glossary: Long Rest, Short Rest."""
    campaign.run_commands(
        "damage mara 10",
        "temp-hp mara 4",
        "tally ki 3 --max 3 --short-rest --person mara",
        "tally ki -3 --person mara",
        "tally slots 0 --max 2 --person mara",
        line,
    )
    mara, time = campaign.get_person("Mara"), campaign.status["world"]["time"]
    assert (mara["hp"], mara["temporary"], time, *get_tallies(campaign).values()) == expected


@pytest.mark.parametrize(
    ("edition", "maximum", "duration", "expected"),
    [("5.1", 5, "8h", 2), ("5.1", 1, "8h", 1), ("5.1", 5, "2d", 4), ("5.2", 5, "8h", 5)],
)
def test_long_rest_returns_half_the_hit_dice_or_all(campaign, edition, maximum, duration, expected):
    """SRD 5.1, Long Rest; SRD 5.2.1, Rules Glossary, Long Rest."""
    campaign.run_commands(
        f"setting --srd {edition} --engineer-dc 12",
        f"tally 'hit dice' 0 --max {maximum} --person mara",
        f"rest {duration}",
    )
    assert get_tallies(campaign) == {"hit dice": expected}


@pytest.mark.parametrize(
    ("is_stable", "line", "expected_hp"),
    [(False, "rest", 0), (True, "rest --short", 0), (True, "rest 8h", 1), (True, "rest", 12)],
)
def test_long_rest_starts_once_the_stable_regain_1_hp(campaign, is_stable, line, expected_hp):
    """SRD 5.1: Long Rest; Stabilizing a Creature. SRD 5.2.1: Long Rest; Stabilizing a Character.

    Counting the 1d4 hours as 4 is decklog's own ruling.
    """
    campaign.run_commands(
        "damage mara 12", f"stabilize mara {'--helped' if is_stable else 5}", line
    )
    assert campaign.get_person("Mara")["hp"] == expected_hp


def test_short_rest_ends_a_knockout(campaign):
    """SRD 5.2.1, Knocking Out a Creature."""
    campaign.run_commands("damage mara 12 --nonlethal", "rest --short")
    assert campaign.get_person("Mara")["state"] == "ok"


@pytest.mark.parametrize(
    ("line", "expected"),
    [("rest 20 minutes", "at least 1 hour"), ("tally ki 1 --short-rest", "needs a maximum")],
)
def test_invalid_input_is_refused(campaign, line, expected):
    assert expected in campaign.assert_refused(line)


@pytest.mark.parametrize(("duration", "expected_level"), [("1h", 3), ("8h", 2), ("2d", 1)])
def test_each_long_rest_removes_a_level_of_exhaustion(campaign, duration, expected_level):
    """SRD 5.1, Conditions: Exhaustion; SRD 5.2.1, Rules Glossary: Exhaustion."""
    campaign.run_commands("condition add mara 'exhaustion 3'", f"rest {duration}")
    [condition] = campaign.get_person("Mara")["conditions"]
    assert condition["name"] == f"exhaustion {expected_level}"


def test_short_rest_brings_a_reminder_of_hit_dice(campaign):
    """SRD 5.1, Short Rest; SRD 5.2.1, Rules Glossary: Short Rest."""
    campaign.run_commands("damage mara 5")
    assert "Mara can spend Hit Dice" in campaign.get_output("rest --short")
