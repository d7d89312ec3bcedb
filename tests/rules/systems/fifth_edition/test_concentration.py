"""Concentration. Each rule's test cites its section of the SRD."""

import pytest


@pytest.fixture
def campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        "person add Mara --hp 100 --player Ann", "cast bless --by mara --concentrate"
    )
    return fifth_edition_campaign


def get_condition_names(campaign):
    return [condition["name"] for condition in campaign.get_person("Mara")["conditions"]]


@pytest.mark.parametrize(
    ("edition", "damage", "expected_dc"),
    [("5.2", 1, 10), ("5.2", 23, 11), ("5.2", 70, 30), ("5.1", 70, 35)],
)
def test_damage_brings_a_reminder_with_the_dc(campaign, edition, damage, expected_dc):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration."""
    campaign.run_commands(f"setting --srd {edition} --engineer-dc 12", "temp-hp mara 5")
    assert f"needs a DC {expected_dc} Con save" in campaign.get_output(f"damage mara {damage}")
    assert "Con save" not in campaign.get_output("damage mara 0")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("damage mara 99", ["concentrating on bless"]),
        ("condition add mara prone", ["concentrating on bless", "prone"]),
        ("damage mara 100", []),
        ("condition add mara stunned", ["stunned"]),
        ("condition add mara incapacitated", ["incapacitated"]),
        ("condition end mara concentrating", []),
        ("rest", []),
        ("cast hold person --by mara --concentrate", ["concentrating on hold person"]),
    ],
)
def test_incapacity_or_another_such_spell_ends_it(campaign, line, expected):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration."""
    campaign.run_commands(line)
    assert get_condition_names(campaign) == expected


@pytest.mark.parametrize("line", ["condition add mara stunned", "cast hex --by mara --concentrate"])
def test_secret_entry_does_not_end_it_for_the_players(campaign, line):
    expected = campaign.run_commands("status --player")["people"]
    campaign.run_commands(f"{line} --secret")
    assert campaign.run_commands("status --player")["people"] == expected


@pytest.mark.parametrize("name", ["concentrating", "concentration on hex", "concentrating: hex"])
def test_condition_can_be_added_by_name(campaign, name):
    campaign.run_commands("person add Finn --hp 50", f"condition add finn '{name}'")
    assert "needs a DC 10 Con save" in campaign.get_output("damage finn 3")


def test_players_do_not_learn_a_spell_that_was_cast_before_they_met_its_caster(campaign):
    campaign.run_commands("person add Hag", "cast hex --by hag --concentrate", "fight hag")
    assert "hex" not in campaign.get_output("status --player")
    assert "needs a DC 10 Con save" in campaign.get_output("damage hag 3")


@pytest.mark.parametrize(
    "line",
    [
        "damage mara 100",
        "condition end mara concentrating",
        "cast hex --by mara --concentrate",
        "condition add mara 'concentrating on hex'",
        "save mara concentration 2 --dc 10",
        "save mara concentration --failure",
    ],
)
def test_conditions_and_summons_of_the_spell_end_with_it(campaign, line):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration."""
    campaign.run_commands(
        "person add Finn --hp 9 --player Jo",
        "condition add finn blessed --spell Bless --by mara",
        "condition add finn charmed --spell charm --by mara",
        "person add Wolf --summoned-by mara --spell bless",
        line,
    )
    assert [item["name"] for item in campaign.get_person("Finn")["conditions"]] == ["charmed"]
    assert "Wolf" not in campaign.status["people"]


def test_modifier_of_the_spell_ends_with_it(duellists):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration."""
    duellists.run_commands(
        "chase gull wren",
        "cast gust --by cy --concentrate",
        "modifier add gull +1 tailwind --spell gust --by cy",
    )
    assert "modifier-ended" in duellists.get_event_types("condition end cy concentrating")


@pytest.mark.parametrize(
    ("line", "is_kept"),
    [
        ("save mara concentration 14", False),
        ("save mara concentration 15", True),
        ("save mara concentration 14 --dc 10", True),
        ("concentration mara 14", False),
        ("save mara con 14 --dc 15", False),
        ("save mara con 2 --dc 12", True),
        ("save mara con 2 --dc 15 --reason poison", True),
        ("cast hex --by mara --concentration", True),
    ],
)
def test_failed_save_against_the_dc_that_is_due_ends_it(campaign, line, is_kept):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration."""
    campaign.run_commands("damage mara 30", line)
    assert bool(get_condition_names(campaign)) == is_kept


def test_each_hit_needs_its_own_save(campaign):
    """SRD 5.1, Spellcasting: Concentration, which needs a save for each source of damage."""
    campaign.run_commands("person add Ogre --hp 9", "fight ogre --against mara")
    output = campaign.get_output("attack mara t20/t20/t20 t4/t4/t24 --by ogre")
    assert output.count("Con save") == 3
    for expected_dc in (10, 10, 12):
        assert f"against {expected_dc}" in campaign.get_output("save mara concentration 19")
    assert "No concentration save is due" in campaign.assert_refused("save mara concentration 9")
    assert "If that was for concentration" in campaign.get_output("save mara con 2 --dc 12")
