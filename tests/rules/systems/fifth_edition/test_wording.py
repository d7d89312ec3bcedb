"""Names that are accepted, and text that must not mislead."""

import shlex

import pytest

BLOCK = """Lamp Sprite
Small Fey, Neutral
AC 13
HP 9 (2d8)
Traits
Flicker. The sprite sheds dim light. It can douse itself.
Actions
Spark. Ranged Attack Roll: +5, range 90 ft. Hit: 10 (3d6) Radiant damage.
"""


@pytest.fixture
def campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        "person add Mara --party --hp 40",
        "person add Pell --party",
        "person add '2 barons'",
        "fight party barons",
    )
    return fifth_edition_campaign


@pytest.mark.parametrize(("added", "ended"), [("paralysed", "paralyzed"), ("raging", "rage")])
def test_condition_ends_by_an_alias(campaign, added, ended):
    campaign.run_commands(f"condition add mara {added}", f"condition end mara {ended}")
    assert not campaign.get_person("Mara")["conditions"]


def test_no_death_saves_is_a_synonym(campaign):
    campaign.run_commands("person set mara --no-death-saves", "damage mara 40")
    assert campaign.get_person("Mara")["state"] == "dead"


def test_recap_credits_each_summoner_separately(campaign):
    campaign.run_commands(
        "person add Shark --summoned-by 'baron 1'", "person add Eel --summoned-by 'baron 2'"
    )
    assert campaign.get_output("recap").count("summons") == 2


def test_recap_reports_a_change_of_sides(campaign):
    campaign.run_commands("person add Cook", "join cook --by pell", "join cook --against pell")
    assert "sides against Pell" in " ".join(campaign.get_output("recap").split())


def test_spell_name_is_not_read_as_an_adjective(campaign):
    assert "affected by vicious" in campaign.get_output("condition add mara vicious mockery")


def test_paste_report_matches_what_was_stored(campaign, tmp_path):
    (path := tmp_path / "sprite.txt").write_text(BLOCK)
    output = campaign.get_output(f"person paste {shlex.quote(str(path))}")
    assert output.count("sheds dim light") == 1
    assert "douse itself" in output
    assert "3d6[radiant], ranged" in output
