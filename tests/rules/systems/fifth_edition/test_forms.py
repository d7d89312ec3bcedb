"""The hit points of another form. Each rule's test cites its section of the SRD."""

import pytest


@pytest.fixture
def campaign(duellists):
    duellists.run_commands("person add Shark --hp 20 --ac 12", "person set cy --level 4")
    return duellists


@pytest.mark.parametrize(
    ("lines", "expected_own", "expected_form"),
    [
        ([], (60, 0), ["20/20 hp"]),
        (["damage cy 8"], (60, 0), ["12/20 hp"]),
        (["damage cy 8", "heal cy 5"], (60, 0), ["17/20 hp"]),
        (["damage cy 8", "heal cy full"], (60, 0), ["20/20 hp"]),
        (["temp-hp cy 5", "damage cy 6"], (60, 0), ["19/20 hp"]),
        (["temp-hp cy 5", "condition end cy wild"], (60, 5), []),
        (["damage cy 23"], (57, 0), []),
        (["damage cy 8", "condition add cy polymorph --hp 3"], (60, 0), ["3/3 hp"]),
        (["damage cy 8", "rest"], (60, 0), []),
    ],
)
def test_form_has_its_own_hit_points_in_srd_5_1(campaign, lines, expected_own, expected_form):
    """SRD 5.1, Druid: Wild Shape, and Spell Descriptions: Polymorph."""
    campaign.run_commands("setting --srd 5.1", "condition add cy wild shape --like shark", *lines)
    person = campaign.get_person("Cy")
    assert (person["hp"], person["temporary"]) == expected_own
    assert [item["hp"] for item in person["conditions"]] == expected_form
    assert all(text in campaign.get_output("status --player") for text in expected_form)


@pytest.mark.parametrize(
    ("edition", "old", "options", "expected"),
    [("5.1", 30, "", 30), ("5.2", 30, "", 30), ("5.2", 1, "", 4), ("5.2", 1, "--hp 12", 12)],
)
def test_wild_shape_keeps_higher_temporary_hp(campaign, edition, old, options, expected):
    """SRD 5.1 and 5.2.1, Druid: Wild Shape. In 5.2.1 it grants the druid's level."""
    campaign.run_commands(
        f"setting --srd {edition} --engineer-dc 12",
        f"temp-hp cy {old}",
        f"condition add cy wild shape --like shark {options}",
        "condition end cy wild",
    )
    assert campaign.get_person("Cy")["temporary"] == expected


@pytest.mark.parametrize(("name", "option"), [("cy", "--secret"), ("bo", "")])
def test_players_do_not_see_the_hit_points_of_a_secret_form_or_a_foe(campaign, name, option):
    campaign.run_commands(
        "setting --srd 5.1",
        "fight bo --against cy",
        f"condition add {name} wild shape --like shark {option}",
    )
    assert "12/20" in campaign.get_output(f"damage {name} 8")
    for query in ("status --player", "export --format txt"):
        assert "/20" not in campaign.get_output(query)


@pytest.mark.parametrize("edition", ["5.1", "5.2"])
@pytest.mark.parametrize("name", ["wild shape --like shark", "raging"])
@pytest.mark.parametrize(
    ("line", "ending_editions"),
    [
        ("condition add cy stunned", ("5.2",)),
        ("condition add cy asleep", ("5.1", "5.2")),
        ("damage cy 90", ("5.1", "5.2")),
        ("rest", ("5.1", "5.2")),
    ],
)
def test_incapacity_ends_wild_shape_and_rage(campaign, edition, name, line, ending_editions):
    """SRD 5.1 and 5.2.1, Druid: Wild Shape, and Barbarian: Rage. 5.1 needs unconsciousness."""
    campaign.run_commands(f"setting --srd {edition} --engineer-dc 12", f"condition add cy {name}")
    [condition] = campaign.get_person("Cy")["conditions"]
    campaign.run_commands(line)
    names = [item["name"] for item in campaign.get_person("Cy")["conditions"]]
    assert (condition["name"] not in names) == (edition in ending_editions)
