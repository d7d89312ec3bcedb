"""Pastes, rosters, fleet files and copies of 5e people. All creatures here are invented."""

import pytest
from support.creature_blocks import CREATURE_BLOCK
from support.fifth_edition_blocks import REAVER_2014, REAVER_BLOCKS
from support.player_output import get_player_outputs

from decklog import Refusal
from decklog.actions import PersonImport, PersonPaste, ShipImport

REAVER_FIGURES = {
    **{"name": "Kelp Reaver", "hp": 45, "ac": 15, "init": 1, "xp": 450},
    "saves": {"str": 3, "dex": 1, "con": 4, "int": -1, "wis": 2, "cha": 1},
    **{"resist": ["cold"], "immune": ["lightning"], "vulnerable": ["fire"]},
    "attacks": [
        {"name": "Bite", "bonuses": [4], "damage": "1d4+3"},
        {"name": "Gaff", "bonuses": [5], "damage": "1d8+3"},
    ],
}
BRINE_JET = "Brine Jet (Recharge 5–6): DC 12 Dex, 3d6 acid, half on a success"


@pytest.fixture
def paste(fifth_edition_campaign, tmp_path):
    """Return a function that runs a command on a file with the given text."""

    def run_command(text, command="person paste"):
        (path := tmp_path / "block.txt").write_text(text, encoding="utf-8")
        return fifth_edition_campaign.run_commands(f"{command} '{path}'")

    return run_command


def get_sheets(driver):
    return [person.sheet for person in driver.campaign.state().people.values()]


@pytest.mark.parametrize("layout", REAVER_BLOCKS)
def test_each_layout_gives_the_same_creature(fifth_edition_campaign, paste, layout):
    report = paste(REAVER_BLOCKS[layout])
    assert report["figures"] == REAVER_FIGURES
    assert "/x2" not in str(report["read"])
    [sheet] = get_sheets(fifth_edition_campaign)
    assert (sheet.perception, sheet.stealth, sheet.immune) == (2, 5, ("lightning", "prone"))
    assert sheet.defences == ("Magic Resistance",)
    assert sheet.traits[0].startswith("Slick Hide: The reaver can squeeze through a porthole")
    assert sheet.traits[2:] == (BRINE_JET,)
    assert [(weapon.attack_bonuses, weapon.joins, weapon.riders) for weapon in sheet.weapons] == [
        ((4,), None, None),
        ((5, 5), True, ("“the target is grappled (escape DC 13)”",)),
    ]


def test_full_attack_plays_multiattack_and_only_the_gm_is_reminded(fifth_edition_campaign, paste):
    """SRD 5.1 and SRD 5.2.1, Monsters: Multiattack."""
    driver = fifth_edition_campaign
    paste(REAVER_2014)
    driver.run_commands("person add Mara --hp 60 --ac 10 --party")
    driver.run_commands("fight mara,kelp", "initiative kelp t30")
    assert BRINE_JET in " ".join(driver.get_output("next").split())
    events = driver.get_events("attack mara 15/15/15 --full", "person-attacked")
    assert [event["weapon"] for event in events] == ["Bite", "Gaff", "Gaff"]
    driver.run_commands("person set kelp --party")
    assert not [name for name, text in get_player_outputs(driver).items() if "Brine" in text]


def test_called_attack_in_a_multiattack_is_added(fifth_edition_campaign, paste):
    report = paste(REAVER_2014.replace("(1d8 + 3)", "(1d8 + PB)"))
    assert "Gaff is called as totals" in report["assumed"]


def test_trait_option_replaces_or_clears_the_traits(fifth_edition_campaign, paste):
    paste(REAVER_2014)
    fifth_edition_campaign.run_commands("person set kelp --trait 'Ink, twice a day'")
    assert (
        fifth_edition_campaign.get_person("Kelp Reaver")["figures"]["traits"] == "Ink, twice a day"
    )
    fifth_edition_campaign.run_commands("person set kelp --trait none")
    assert get_sheets(fifth_edition_campaign)[0].traits is None


def test_block_of_the_other_system_is_refused(fifth_edition_campaign, empty_campaign):
    for driver, text, message in (
        (fifth_edition_campaign, CREATURE_BLOCK, "Pathfinder .* the campaign plays D&D 5e"),
        (empty_campaign, REAVER_2014, "5e stat block, and the campaign plays Pathfinder"),
    ):
        with pytest.raises(Refusal, match=message):
            driver.campaign.play(PersonPaste(text=text))


def test_fleet_file_keeps_a_pasted_creature_whole(fifth_edition_campaign, paste):
    driver = fifth_edition_campaign
    paste(
        REAVER_2014.replace(
            "Resistances cold", "Resistances cold; piercing from nonmagical attacks"
        )
    )
    driver.run_commands("weapon add kelp tail 1d4 --attack 1 --kind thrown --alone")
    expected, toml = get_sheets(driver), driver.campaign.export_fleet()
    driver.run_commands("undo", "undo")
    driver.campaign.play(ShipImport(toml=toml))
    assert get_sheets(driver) == expected


def test_roster_has_scores_saves_defences_and_weapons(fifth_edition_campaign):
    fifth_edition_campaign.campaign.play(
        PersonImport(
            text="Name,HP,AC,STR,Dexterity,CON,INT,WIS,CHA,Dex save,Saves,Resistances,Immune,"
            "Weapon,Attack,Damage,Ranged\n"
            'Mara,31,16,8,+4,14,10,12,13,7,int 3,"fire, cold",charmed,'
            "Rapier,7/7,1d8+4 piercing,shortbow +7 (1d6+4)\n"
        )
    )
    [sheet] = get_sheets(fifth_edition_campaign)
    assert sheet.saves == {"str": -1, "dex": 7, "con": 2, "int": 3, "wis": 1, "cha": 1}
    assert (sheet.init, sheet.resistant, sheet.immune) == (4, ("fire", "cold"), ("charmed",))
    assert [(weapon.name, weapon.attack_bonuses, weapon.kind) for weapon in sheet.weapons] == [
        ("shortbow", (7,), "bow"),
        ("Rapier", (7, 7), "melee"),
    ]


@pytest.mark.parametrize(("noun", "name"), [("person", "Mara"), ("ship", "Tern")])
def test_copy_from_a_campaign_of_another_system_is_refused(fifth_edition_campaign, noun, name):
    fifth_edition_campaign.run_commands(f"{noun} add {name}", "new Sequel")
    refusal = fifth_edition_campaign.assert_refused(f"{noun} add Copy --like Test:{name}")
    assert "Test plays D&D 5e and this campaign plays Pathfinder 1e" in str(refusal)
