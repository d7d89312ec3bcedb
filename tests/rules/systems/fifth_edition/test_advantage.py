"""Advantage and disadvantage. Each rule's test cites its section of the SRD."""

import pytest


def get_roll(driver, line, index=0):
    return driver.get_events(line, "rolled")[index]


def get_stored_rolls(driver, number):
    return [line for line in driver.get_output("log").splitlines() if "d20" in line][number]


@pytest.mark.parametrize(
    "line",
    [
        "attack bo 14,9 --by cy",
        "save cy dex 14,9",
        "roll stealth 14,9 --by cy",
        "roll 1d20+4 --dice 14,9",
        "roll 1d20+1d4 --dice 14,9",
        "damage cy 4 fire --save dex --dc 10 --rolled cy:14,9",
        "fire gull ballista 14,9 --target wren",
        "navigate gull 14,9 --dc 10",
        "hazard gull 14,9 --dc 10",
    ],
)
def test_advantage_keeps_higher_face_and_disadvantage_lower(duellists, line):
    """SRD 5.1, Advantage and Disadvantage; SRD 5.2.1, D20 Tests: Advantage/Disadvantage."""
    for option, face in (("--adv", 14), ("--dis", 9)):
        [roll] = (e for e in duellists.get_events(f"{line} {option}", "rolled") if e.get("dropped"))
        assert (roll["faces"], roll["shown"]) == ([14, 9], face)
    duellists.assert_refused(line)


def test_initiative_list_has_two_faces_for_each_person(duellists):
    duellists.run_commands("board gull wren")
    rolls = duellists.get_events("initiative cy,bo 14,9/3,17 --adv", "rolled")
    assert [roll["shown"] for roll in rolls] == [14, 17]


def test_volley_rolls_two_dice(duellists):
    duellists.run_commands("engage gull wren")
    assert get_roll(duellists, "volley gull --dis --anyway")["dice"] == "2d20kl1"


def test_death_save_takes_advantage(duellists):
    """SRD 5.1 and 5.2.1, Death Saving Throws, which are saving throws."""
    duellists.run_commands("damage cy 60")
    duellists.run_commands("stabilize cy 3,20 --adv")
    assert duellists.get_person("Cy")["hp"] == 1


def test_opposed_roll_names_ship_with_advantage(duellists):
    duellists.run_commands("chase gull wren")
    rolls = duellists.get_events("round 14,9 3,17 --adv gull --dis wren", "rolled")
    assert [roll["shown"] for roll in rolls] == [14, 3]
    assert "two faces" in duellists.assert_refused("round 14,9 3 --adv wren")


def test_one_typed_face_is_the_kept_one(duellists):
    roll = get_roll(duellists, "attack bo 20 --by cy --dis")
    assert (roll["faces"], roll["outcome"]) == ([20], "critical")


def test_any_advantage_and_disadvantage_cancel(duellists):
    """SRD 5.1, Advantage and Disadvantage; SRD 5.2.1, D20 Tests: Advantage/Disadvantage."""
    duellists.run_commands("condition add cy poisoned", "condition add bo restrained")
    output = duellists.get_output("attack bo --by cy --adv")
    assert "advantage (declared, restrained) and disadvantage (poisoned) cancel" in output
    assert "dropped" not in output
    assert "cancel" in duellists.assert_refused("attack bo 14,9 --by cy")


def test_two_faces_without_advantage_get_hint(duellists):
    assert "14/9" in duellists.assert_refused("attack bo 14,9 --by cy")
    assert "one d20" in duellists.assert_refused("roll 2d6 --adv")
    assert "--adv" in duellists.assert_refused("roll stealth adv --by cy")


def test_pathfinder_has_no_advantage(melee_campaign):
    assert "Pathfinder" in melee_campaign.assert_refused("roll 1d20 --adv")


@pytest.mark.parametrize("typed_faces", ["9,14", "9", ""])
def test_amendments_keep_recorded_faces(duellists, typed_faces):
    number = duellists.run_commands("condition add bo restrained")["entry"]
    faces = get_roll(duellists, f"attack bo {typed_faces} --by cy")["faces"]
    original = get_stored_rolls(duellists, -1)
    duellists.run_commands(f"amend {number} condition add bo deafened")
    assert f"d20 [{faces[0]}] +" in get_stored_rolls(duellists, -1)
    duellists.run_commands(f"amend {number} condition add bo restrained")
    assert get_stored_rolls(duellists, -1) == original


@pytest.mark.parametrize(("typed_face", "suffix"), [("9", "]"), ("", ", ")])
def test_amending_in_advantage_rolls_second_die_only_for_app(duellists, typed_face, suffix):
    [face] = get_roll(duellists, f"save cy dex {typed_face}")["faces"]
    duellists.run_commands(f"amend {duellists.campaign.head} --adv")
    assert f"d20 [{face}{suffix}" in get_stored_rolls(duellists, -1)
    assert "with advantage" in get_stored_rolls(duellists, -1)


@pytest.mark.parametrize("condition", ["cy poisoned", "cy bane", "bo paralyzed", "bo blur"])
def test_hidden_condition_is_not_disclosed_by_dice(duellists, condition):
    duellists.run_commands(f"condition add {condition} --secret", "attack bo --by cy --ac 2")
    story = duellists.get_output("export --format txt")
    assert "attack" in story
    assert not any(word in story for word in ("d20", "advantage", condition.split()[1]))


def test_called_total_gets_reminder_of_hidden_disadvantage(duellists):
    duellists.run_commands("condition add cy poisoned --secret")
    assert "holds no secret: poisoned" in duellists.get_output("attack bo t15 t4 --by cy")
    assert "advantage" not in duellists.get_output("export --format txt")
