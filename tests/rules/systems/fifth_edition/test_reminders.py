"""What the GM is told about pasted traits, called death saves and dice for a Multiattack."""

import pytest

from decklog.actions import PersonImport


@pytest.fixture
def driver(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        "person add Mara --player Ann --hp 20 --ac 12",
        "person add Wolf --hp 50 --weapon 'bite 1d6' --attack +4/+4/+4"
        " --trait 'Pack Tactics: an ally is near' --defence Evasion --defence 'Magic Resistance'",
        "fight wolf",
    )
    return fifth_edition_campaign


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("save wolf dex 9 --dc 12", "Not counted for Wolf: Evasion; Magic Resistance."),
        ("save wolf wis 9 --dc 12", "Not counted for Wolf: Magic Resistance."),
        ("attack mara 9 2 --by wolf", "Not counted for Wolf: Pack Tactics: an ally is near."),
        ("damage wolf 9 fire --save dex --dc 12", "Not counted for Wolf: Evasion; Magic Resist"),
    ],
)
def test_trait_is_mentioned_once_for_the_roll_that_it_affects(driver, line, expected_text):
    output = driver.get_output(line)
    assert expected_text in output
    assert output.count("Not counted") == 1


@pytest.mark.parametrize(
    ("condition", "total", "expected_text"),
    [
        ("poisoned", "t20", "1/20 hp"),
        ("poisoned", "t1", "0 saved, 2 failed"),
        ("blessed", "t20", "1 saved, 0 failed"),
        ("blessed --secret", "t20", "1/20 hp"),
    ],
)
def test_called_death_save_without_modifier_is_natural(driver, condition, total, expected_text):
    """SRD 5.2.1, Playing the Game, Death Saving Throws: Rolling a 1 or 20.

    Reading a called total as the face is decklog's own ruling.
    """
    driver.run_commands(f"condition mara {condition}", "damage mara 20")
    assert expected_text in driver.get_output(f"stabilize mara {total}")


def test_hint_skips_the_attack_that_missed(driver):
    assert "like 2/_/1." in str(driver.assert_refused("attack mara 15/3/12 2/1 --by wolf"))
    driver.run_commands("attack mara 15/3/12 2/_/1 --by wolf")
    assert driver.get_person("Mara")["hp"] == 17


def test_roster_column_of_another_system_is_reported_and_not_refused(driver):
    driver.campaign.paste(PersonImport(text="Name,HP,AC,Con,CL\nZed,10,12,14,3\n"))
    assert driver.get_person("Zed")["hp"] == 10
