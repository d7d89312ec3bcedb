"""Attacks. Each rule's test cites its section of the SRD."""

import pytest


def get_damage(driver, line):
    return sum(event["amount"] for event in driver.get_events(line, "person-damaged"))


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ("20 --ac 40", "critical"),
        ("1 --ac 2", "miss"),
        ("19", "hit"),
        ("19 --ac 40 --weapon 1d8/19-20", "critical"),
        ("t30", "hit"),
        ("t30 --crit", "critical"),
        ("20 --miss", "miss"),
        # SRD 5.1 and 5.2.1, Cover
        ("11 --situation half-cover", "hit"),
        ("10 --situation half-cover", "miss"),
        ("13 --situation three-quarters", "miss"),
        ("8 --weapon pistol", "miss"),
    ],
)
def test_attack_outcome_needs_no_confirmation(duellists, arguments, outcome):
    """SRD 5.1, Attack Rolls: Rolling 1 or 20; SRD 5.2.1, Attack Rolls: Rolling 20 or 1."""
    duellists.run_commands("weapon add cy pistol 1d10 --attack 5 --kind firearm")
    rolls = duellists.get_events(f"attack bo {arguments} --by cy --bonus 5", "rolled")
    assert [roll["outcome"] for roll in rolls if "outcome" in roll] == [outcome]


@pytest.mark.parametrize(
    ("arguments", "expected_damage"),
    [
        ("20 5,4", 12),
        ("20 7", 10),
        ("20 15", 18),
        ("20 5 --crit-damage 4", 12),
        ("20 t14", 14),
        ("t25 5,4 --crit", 12),
        ("20 5,4 --damage-mod +2", 14),
        ("20 5,4 --plus '3d1+1 sneak'", 19),
        ("20 8,7,2,1 --weapon '1d8+3 plus 1d4+1 fire'", 22),
        ("19 1 --weapon 1d4-3", 0),  # SRD 5.2.1, Damage Rolls: never below 0
    ],
)
def test_critical_doubles_dice_and_not_modifiers(duellists, arguments, expected_damage):
    """SRD 5.1 and 5.2.1, Damage and Healing: Critical Hits."""
    assert get_damage(duellists, f"attack bo {arguments} --by cy") == expected_damage


def test_doubled_faces_keep_their_damage_types(duellists):
    duellists.run_commands("person set bo --immune fire")
    line = "attack bo 20 8,7,2,1 --by cy --weapon '1d8 plus 1d4 fire'"
    assert get_damage(duellists, line) == 15


def test_doubled_faces_are_refused_for_ordinary_hit(duellists):
    assert "does not fit" in duellists.assert_refused("attack bo 15 5,4 --by cy")
    assert "2d8 cannot show 17" in duellists.assert_refused("attack bo 20 17 --by cy")


@pytest.mark.parametrize("condition", ["paralyzed", "unconscious"])
@pytest.mark.parametrize(
    ("options", "outcome"),
    [("", "critical"), ("--ranged", "hit"), ("--situation reach", "hit")],
)
def test_hit_from_within_5_feet_is_critical(duellists, condition, options, outcome):
    """SRD 5.1 and 5.2.1, Paralyzed and Unconscious."""
    duellists.run_commands(f"condition add bo {condition}")
    assert (
        duellists.get_events(f"attack bo 15 --by cy {options}", "rolled")[0]["outcome"] == outcome
    )


def test_critical_at_0_hp_is_two_failed_death_saves(duellists):
    """SRD 5.1 and 5.2.1, Death Saving Throws."""
    duellists.run_commands("damage cy 60", "attack cy t25 t3 --by bo")
    assert duellists.get_person("Cy")["death_saves"] == {"successes": 0, "failures": 2}


def test_amended_critical_keeps_typed_damage_die(duellists):
    number = duellists.run_commands("attack bo 15 5 --by cy")["entry"]
    duellists.run_commands(f"amend {number} attack bo 20 5 --by cy")
    log = duellists.get_output("log")
    assert "1d8 [5]" in log
    assert "critical damage" in log


def test_critical_does_not_repeat_subtracted_dice(duellists):
    """decklog's own ruling. Critical Hits, in both SRDs, does not mention subtracted dice."""
    assert get_damage(duellists, "attack bo 20 --by cy --weapon 5d1-1d1") == 9


def test_miss_on_paralyzed_target_is_not_critical(duellists):
    """SRD 5.1 and 5.2.1, Paralyzed."""
    duellists.run_commands("condition add bo paralyzed")
    assert duellists.get_events("attack bo 2 --by cy", "rolled")[0]["outcome"] == "miss"


@pytest.mark.parametrize(
    ("situation", "expected_face"),
    [
        ("unseen-attacker", 14),
        ("unseen-target", 9),
        ("long-range", 9),
        ("close-combat", 9),
        ("helped", 14),
    ],
)
def test_situation_gives_advantage_or_disadvantage(duellists, situation, expected_face):
    """SRD 5.1: Unseen Attackers and Targets; Ranged Attacks; Actions in Combat, Help."""
    line = f"attack bo 14,9 --by cy --ranged --situation {situation}"
    assert duellists.get_events(line, "rolled")[0]["shown"] == expected_face
