"""`--by` with a group, a list or the party, and an attack at several targets."""

import pytest
from support.player_output import get_player_outputs, get_player_story


@pytest.fixture
def driver(two_ship_campaign):
    two_ship_campaign.run_commands(
        *("person add gull Ann --hp 40 --ac 15", "person add gull Cy --hp 30"),
        "person add '3 sharks' --hp 20 --ac 12 --weapon 1d8 --attack 2",
        *("engine add gull ballista --type light-ballista", "setting --order free"),
        "fight gull wren sharks",
    )
    return two_ship_campaign


def get_statistic(driver, key):
    people = driver.run_commands("stats")["people"]
    return [people[name][key] for name in ("Ann", "Cy")]


def list_attacks(driver, line):
    """Return the d20 or the called total of each attack in `line`."""
    rolls = driver.get_events(line, "rolled")
    return [roll["shown"] for roll in rolls if roll["purpose"] == "attack"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("damage ann 7 --by sharks", "shark 1–3 strike Ann."),
        ("kill s1 --by party", "Ann and Cy kill shark 1."),
        ("condition add s1 prone --by ann,cy", "Ann and Cy leave shark 1 prone."),
        ("crew lose wren 2 --by ann and cy", "Ann and Cy strike the crew of Sea Wren."),
        ("cast web --by party", "Cy casts web."),
        ("sink wren --by party", "Ann and Cy sink Sea Wren."),
        ("prize wren --by ann,cy", "Ann and Cy take Sea Wren as a prize."),
        ("fire gull ballista --by party --miss", "Ann and Cy serve the engines of Black Gull."),
        ("grapple ann --by sharks --miss", "shark 3 fails to grapple Ann."),
        ("ram --by 'shark 2-3'", "shark 3 rams Black Gull."),
    ],
)
def test_story_credits_all_actors(driver, line, expected):
    driver.run_commands(line)
    assert expected in get_player_story(driver)


@pytest.mark.parametrize("spell_option", ["", "--spell zap"])
def test_statistics_divide_shared_damage_and_healing(driver, spell_option):
    driver.run_commands(f"damage s1 7 --by party {spell_option}", "heal s1 4 --by party")
    assert get_statistic(driver, "damage_dealt") == [4, 3]
    assert get_statistic(driver, "healing_given") == [2, 2]


@pytest.mark.parametrize("line", ["kill cy --by sharks", "damage cy 99 --by sharks"])
def test_career_names_all_killers(driver, line):
    driver.run_commands(line)
    [fall] = driver.run_commands("status cy")["career"]["falls"]
    assert fall["text"] == "Killed by shark 1–3"


def test_each_attacker_takes_the_roll_at_their_index(driver):
    assert list_attacks(driver, "attack ann 14/3/17 5/_/6 --by sharks") == [14, 3, 17]
    assert driver.get_person("Ann")["hp"] == 29


def test_one_roll_applies_to_each_target(driver):
    driver.run_commands("attack sharks 2-3 21 15 --by ann")
    assert [driver.get_person(f"shark {number}")["hp"] for number in (1, 2, 3)] == [20, 5, 5]


def test_attacks_at_several_targets_keep_their_dice_in_a_rebase(driver):
    entry = driver.run_commands("damage s1 1")["entry"]
    driver.run_commands("attack sharks 21/5/18 4/_/6 --by ann", f"amend {entry} damage s1 2")
    assert [driver.get_person(f"shark {number}")["hp"] for number in (1, 2, 3)] == [14, 20, 14]


def test_fallen_members_do_not_attack(driver):
    driver.run_commands("kill s2")
    assert list_attacks(driver, "attack ann 2/3 --by sharks") == [2, 3]


def test_roll_count_must_match_the_attackers(driver):
    assert "2 rolls for shark 1–3" in driver.assert_refused("attack ann 14/3 --by sharks")


def test_each_actor_rolls_their_own_check(driver):
    rolls = driver.get_events("roll swim --dice 4/17 --by party --dc 10", "rolled")
    assert [roll["outcome"] for roll in rolls] == ["failure", "success"]


@pytest.mark.parametrize("line", ["damage wren 7", "sink wren"])
def test_hidden_actor_is_omitted_for_the_players(driver, line):
    driver.run_commands("person add gull Zed --hidden", f"{line} --by ann,zed")
    assert [name for name, text in get_player_outputs(driver).items() if "Zed" in text] == []


def test_players_read_of_a_fate_without_its_hidden_captor(driver):
    driver.run_commands("person add gull Zed --hidden", "sink wren --by zed")
    assert "Sea Wren sinks." in get_player_story(driver)


def test_hidden_person_acts_only_if_named(driver):
    driver.run_commands("person add gull Stowaway --hidden")
    assert len(list_attacks(driver, "attack s1 t20 t1 --by party")) == 2
    assert len(list_attacks(driver, "attack s1 t20 t1 --by ann,cy,stowaway")) == 3
