"""Input that must not bypass a rule silently. Each rule's test cites its section of the SRD."""

import pytest


@pytest.fixture
def campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        "person add Mara --party --hp 90 --ac 15",
        "person add Ogre --hp 99 --ac 11 --resist 'fire, lightning'",
        "fight party ogre",
    )
    return fifth_edition_campaign


def get_condition_names(campaign):
    return [condition["name"] for condition in campaign.get_person("Mara")["conditions"]]


def test_misspelled_lightning_is_refused(campaign):
    assert "Did you mean lightning?" in campaign.assert_refused("damage ogre 10 lightening")


@pytest.mark.parametrize(
    ("line", "is_reminded"),
    [
        ("attack ogre t15 t10 --by mara --spell 'fire bolt'", True),
        ("attack ogre t15 t10 --by mara --plus '4 cold'", True),
        ("damage ogre 10", True),
        ("damage ogre 10 flame", True),
        ("damage ogre 10 cold", False),
        ("attack ogre t15 t5 --by mara --weapon rapier --plus '4 fire'", False),
        ("attack ogre t15 t5 --by mara --weapon rapier --plus '4 sneak'", False),
        ("attack mara t15 t5 --by ogre", False),
    ],
)
def test_untyped_damage_brings_a_reminder_of_defences(campaign, line, is_reminded):
    """SRD 5.1, Damage Resistance and Vulnerability; SRD 5.2.1, Resistance and Vulnerability."""
    campaign.run_commands("condition add mara raging")
    output = campaign.get_output(line)
    assert ("--type" in output) == is_reminded
    assert ("fire resistance and lightning resistance" in output) == is_reminded


def test_shove_has_its_own_verb(campaign):
    """SRD 5.1, Shoving a Creature; SRD 5.2.1, Rules Glossary: Unarmed Strike."""
    assert "Mara shoves Ogre" in campaign.get_output("shove ogre 15 --by mara")
    assert "fails to shove" in campaign.get_output("shove ogre --by mara --miss")
    assert "bull" not in campaign.get_output("recap") + campaign.get_output("export --format txt")


@pytest.mark.parametrize("line", ["rest", "rest --short"])
def test_rage_ends_concentration_and_does_not_outlast_a_rest(campaign, line):
    """SRD 5.1 and 5.2.1, Barbarian: Rage."""
    campaign.run_commands("cast hex --by mara --concentrate", "condition add mara rage")
    assert get_condition_names(campaign) == ["rage"]
    campaign.run_commands("winner party", line)
    assert get_condition_names(campaign) == []


def test_concentration_during_a_rage_brings_a_reminder(campaign):
    """SRD 5.1 and 5.2.1, Barbarian: Rage."""
    campaign.run_commands("condition add mara raging")
    assert "cannot concentrate" in campaign.get_output("cast hex --by mara --concentrate")


def test_saves_from_separate_entries_are_all_due(campaign):
    """SRD 5.1, Spellcasting: Concentration; SRD 5.2.1, Rules Glossary: Concentration.

    The order of the saves is decklog's own ruling.
    """
    campaign.run_commands("cast hex --by mara --concentrate", "damage mara 3")
    assert "24 damage needs a DC 12" in campaign.get_output("damage mara 24")
    for expected_dc in (12, 10):
        assert f"against {expected_dc}" in campaign.get_output("save mara concentration 15")
    campaign.assert_refused("save mara concentration 15")


@pytest.mark.parametrize(("face", "expected_hp"), [(18, 99), (2, 91)])
def test_save_can_negate_damage(campaign, face, expected_hp):
    """SRD 5.1 and 5.2.1, Spell Descriptions: Sacred Flame."""
    campaign.run_commands(
        f"damage ogre 8 radiant --save dex --dc 13 --rolled ogre:{face} --negates"
    )
    assert campaign.get_person("Ogre")["hp"] == expected_hp
    assert "--save" in campaign.assert_refused("damage ogre 8 --negates")


def test_spell_attack_can_be_melee(campaign):
    """SRD 5.1 and 5.2.1: Shocking Grasp; Prone."""
    campaign.run_commands("condition add ogre prone")
    line = "attack ogre 3,18 t5 --by mara --bonus 0 --spell 'shocking grasp' --melee"
    assert "Ogre takes 5" in campaign.get_output(line)
    assert "both" in campaign.assert_refused(f"{line} --ranged")


@pytest.mark.parametrize(("weapon", "is_reminded"), [("longbow", True), ("club", False)])
def test_ranged_knockout_brings_a_reminder(campaign, weapon, is_reminded):
    """SRD 5.1, Knocking a Creature Out; SRD 5.2.1, Knocking Out a Creature."""
    output = campaign.get_output(f"attack ogre t15 t5 --by mara --weapon {weapon} --nonlethal")
    assert ("melee attack" in output) == is_reminded


def test_group_can_be_revealed(campaign):
    campaign.run_commands("person add '2 assassins' --hidden", "reveal assassins")
    assert campaign.get_output("status --player").count("assassin") >= 1
    assert "hidden" not in campaign.get_output("status")
