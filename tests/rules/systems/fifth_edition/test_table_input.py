"""What a GM types during a fight, and the rules that it needs."""

import pytest

CAPTAIN = """Captain
Medium humanoid, neutral
Armor Class 15
Hit Points 65
STR DEX CON INT WIS CHA
15 (+2) 16 (+3) 14 (+2) 14 (+2) 11 (+0) 8 (-1)
Saving Throws Str +4
Skills Athletics +4, Sleight of Hand +5, Perception +2
Blood Frenzy. The captain has advantage on attack rolls against the wounded.
"""


def get_condition_names(campaign, name):
    return [condition["name"] for condition in campaign.get_person(name)["conditions"]]


@pytest.fixture
def captain_campaign(duellists, tmp_path):
    (path := tmp_path / "captain.txt").write_text(CAPTAIN)
    duellists.run_commands(f"person paste '{path}'")
    return duellists


@pytest.mark.parametrize(
    ("check", "expected_total"),
    [
        *(("str", 12), ("strength", 12), ("athletics", 14), ("sleight of hand", 15)),
        *(("stealth", 13), ("perception", 12), ("deception", 9), ("athletics +1", 11)),
    ],
)
def test_check_adds_the_skill_or_else_its_ability(captain_campaign, check, expected_total):
    """SRD 5.1, Using Ability Scores: Skills; SRD 5.2.1, Playing the Game: Skill Proficiencies."""
    [roll] = captain_campaign.get_events(f"roll {check} 10 --by captain", "rolled")
    assert roll["total"] == expected_total


def test_skills_can_be_typed(duellists):
    duellists.run_commands("person set cy --skills 'dex +3, athletics 5'")
    assert duellists.get_events("roll acrobatics 10 --by cy", "rolled")[0]["total"] == 13
    assert "Cannot read" in duellists.assert_refused("person set cy --skills athletics")


def test_trait_reminder_has_its_text(captain_campaign):
    traits = captain_campaign.get_person("Captain")["figures"]["traits"]
    assert "Blood Frenzy: The captain has advantage" in traits


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["damage cy 60", "heal cy 5"], ["prone"]),
        (["damage cy 60", "stabilize cy 20"], ["prone"]),
        (["condition add cy asleep", "condition end cy asleep"], ["prone"]),
        (["damage cy 60", "heal cy 5", "stand cy"], []),
        (["damage cy 60", "stabilize cy --helped", "rest"], []),
    ],
)
def test_waking_leaves_them_prone(duellists, lines, expected):
    """SRD 5.1, Conditions: Unconscious; SRD 5.2.1, Rules Glossary: Unconscious."""
    output = "".join(map(duellists.get_output, lines))
    assert get_condition_names(duellists, "Cy") == expected
    assert not (expected and "feet" in output)


@pytest.mark.parametrize(("hours", "has_reminder"), [(1, True), (16, False)])
def test_second_long_rest_in_a_day_is_recorded_with_a_reminder(duellists, hours, has_reminder):
    """SRD 5.1, Resting: Long Rest; SRD 5.2.1, Rules Glossary: Long Rest."""
    assert "24 hours" not in duellists.get_output("rest")
    duellists.run_commands(f"time +{hours}h", "damage cy 5")
    assert ("24 hours" in duellists.get_output("rest")) == has_reminder
    assert duellists.get_person("Cy")["hp"] == 60


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["chase gull wren", "modifier gull -10 ft speed"], "-1 to speed"),
        (["chase gull wren", "modifier gull +25 feet from the wind"], "+2 to speed"),
        (["ship set gull --crew 1", "status gull"], "Seamanship -5"),
        (["condition add cy exhaustion 2", "save cy dex 10"], "- exhaustion (level 2) 4"),
        (["hazard gull --dc 15 --fail --damage 25"], "275/300"),
        (["hazard gull --dc 15 --pass --damage 25"], "succe"),
        (["cast fireball --by cy --countered"], "countered"),
        (["cast fireball --by cy --fizzles"], "fizzled"),
        (["attack bo 15 4 --by cy --opportunity"], "opportunity"),
        (["condition add bo restrained", "bo breaks free"], "no longer restrained"),
        (["cy loads the ballista"], "Cy reloads the ballista"),
        (["condition add cy underwater", "damage cy 8 fire"], "takes 4 fire"),
        (["new Old --system 5e --srd 5.1", "rulebook export"], 'srd = "5.1"'),
    ],
)
def test_line_is_recorded(duellists, lines, expected):
    assert expected in list(map(duellists.get_output, lines))[-1]


def test_dead_gain_no_temporary_hp(duellists):
    """decklog's own ruling. The SRDs only say that the dead regain no hit points."""
    duellists.run_commands("kill bo")
    assert "Bo is dead" in duellists.assert_refused("temp-hp bo 5")
    assert len(duellists.get_events("temp-hp bo,cy 5")) == 1


def test_misspelt_option_suggests_none_of_another_system(duellists):
    with pytest.raises(Exception, match="No such option") as error:
        duellists.get_output("person set cy --fortt 3")
    assert "'--fort'" not in str(error.value)


@pytest.mark.parametrize("line", ["ready a signal --by kobolds", "delay kobolds"])
@pytest.mark.parametrize(("initiative", "expected_turn"), [(1, None), (19, "Cy's turn")])
def test_group_holds_its_turns(duellists, line, initiative, expected_turn):
    duellists.run_commands(
        "person add '3 kobolds' --hp 5",
        "fight kobolds",
        f"initiative kobolds {initiative}",
        "initiative cy 10",
        "initiative",
    )
    output = duellists.get_output(line)
    assert all(duellists.get_person(f"kobold {number}")["held"] for number in (1, 2, 3))
    assert expected_turn in output if expected_turn else "'s turn" not in output


def test_disabled_engine_does_not_fire(duellists):
    duellists.run_commands(
        "engine add gull mangonel",
        "ship set gull --crew 40",
        "engage gull wren",
        "skip contest",
        "condition add gull 'ballista disabled'",
    )
    assert len(duellists.get_events("volley gull", "engine-fired")) == 1
    duellists.run_commands("undo", "condition end gull ballista")
    assert len(duellists.get_events("volley gull", "engine-fired")) == 2


@pytest.mark.parametrize(
    ("edition", "name", "line", "is_kept", "expected_hp"),
    [
        ("5.1", "wild shape", "damage cy 21", True, (60, 0)),
        ("5.1", "wild shape", "damage cy 25", False, (57, 0)),
        ("5.1", "wild shape", "condition end cy wild", False, (60, 0)),
        ("5.2", "polymorph", "damage cy 22", False, (60, 0)),
        ("5.2", "wild shape", "damage cy 25", True, (35, 0)),
    ],
)
def test_another_form_has_its_own_hp_and_ac(duellists, edition, name, line, is_kept, expected_hp):
    """SRD 5.1 and 5.2.1, Druid: Wild Shape, and Spell Descriptions: Polymorph."""
    duellists.run_commands(
        f"setting --srd {edition} --engineer-dc 12",
        "person add Shark --hp 22 --ac 12",
        f"condition add cy {name} --like shark",
        line,
    )
    person = duellists.get_person("Cy")
    assert (person["hp"], person["temporary"]) == expected_hp
    assert f"against {12 if is_kept else 14}" in duellists.get_output("attack cy t5 t1 --by bo")
