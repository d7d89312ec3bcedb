"""Hit points, dying and knockouts. Each rule's test cites its section of the SRD."""

import pytest
from support.player_output import get_player_story


@pytest.fixture
def campaign(fifth_edition_campaign):
    fifth_edition_campaign.run_commands(
        "ship add Gull --party",
        "person add gull Mara --hp 12",
        "person add Orc --hp 15 --xp 100",
    )
    return fifth_edition_campaign


def get_health(campaign, name="Mara"):
    """Return the hit points, the state, and any successes and failures."""
    person = campaign.get_person(name)
    return person["hp"], person["state"], *person.get("death_saves", {}).values()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["damage mara 11"], (1, "ok")),
        (["damage mara 12"], (0, "dying", 0, 0)),
        (["damage mara 17", "heal mara 3"], (3, "ok")),
        (["damage mara 17", "heal mara 0"], (0, "dying", 0, 0)),
        (["person set mara --hp-now 0"], (0, "dying", 0, 0)),
    ],
)
def test_hit_points_stop_at_0_and_healing_starts_there(campaign, lines, expected):
    """SRD 5.1 and SRD 5.2.1: Hit Points; Falling Unconscious."""
    campaign.run_commands(*lines)
    assert get_health(campaign) == expected


@pytest.mark.parametrize(
    ("lines", "expected_state"),
    [
        (["damage mara 6", "damage mara 17"], "dying"),
        (["damage mara 6", "damage mara 18"], "dead"),
        (["temp-hp mara 1", "damage mara 24"], "dying"),
        (["damage mara 12", "damage mara 11"], "dying"),
        (["damage mara 12", "damage mara 12"], "dead"),
    ],
)
def test_damage_past_0_that_equals_the_maximum_kills(campaign, lines, expected_state):
    """SRD 5.1 and SRD 5.2.1: Instant Death; Damage at 0 Hit Points."""
    campaign.run_commands(*lines)
    assert campaign.get_person("Mara")["state"] == expected_state


@pytest.mark.parametrize(
    ("rolls", "expected"),
    [
        (["10", "9"], (0, "dying", 1, 1)),
        (["10", "2", "19", "2", "12"], (0, "stable")),
        (["9", "15", "2", "3"], (0, "dead")),
        (["1"], (0, "dying", 0, 2)),
        (["1 --mod +9"], (0, "dying", 0, 2)),
        (["2", "2", "1"], (0, "dead")),
        (["2", "20"], (1, "ok")),
        (["8 --mod +2", "t19"], (0, "dying", 2, 0)),
        (["--failure", "--success", "3 --success"], (0, "dying", 2, 1)),
        (["2", "--helped"], (0, "stable")),
    ],
)
def test_death_saves(campaign, rolls, expected):
    """SRD 5.1 and SRD 5.2.1: Death Saving Throws; Stabilizing a Creature (a Character)."""
    campaign.run_commands("damage mara 12", *(f"stabilize mara {roll}" for roll in rolls))
    assert get_health(campaign) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["damage mara 1"], (0, "dying", 1, 1)),
        (["damage mara 0"], (0, "dying", 1, 0)),
        (["damage mara 1 --crit"], (0, "dying", 1, 2)),
        (
            ["person add gull Finn", "fight orc", "attack mara --crit --damage t3 --by orc"],
            (0, "dying", 1, 2),
        ),
        (["stabilize mara --helped", "damage mara 1"], (0, "dying", 0, 1)),
        (["heal mara 1", "damage mara 1"], (0, "dying", 0, 0)),
        (["temp-hp mara 5"], (0, "dying", 1, 0)),
        (["damage mara 1", "undo"], (0, "dying", 1, 0)),
        (["person retire mara", "person unretire mara"], (0, "dying", 1, 0)),
    ],
)
def test_damage_at_0_is_a_failure_and_recovery_resets_the_counts(campaign, lines, expected):
    """SRD 5.1 and SRD 5.2.1: Damage at 0 Hit Points; Temporary Hit Points."""
    campaign.run_commands("damage mara 12", "stabilize mara 15", *lines)
    assert get_health(campaign) == expected


@pytest.mark.parametrize(("roll", "expected_turn"), [(12, "Orc"), (20, "Mara")])
def test_death_save_is_prompted_at_the_start_of_the_turn(campaign, roll, expected_turn):
    """SRD 5.1 and SRD 5.2.1, Death Saving Throws."""
    campaign.run_commands("person add gull Finn", "fight orc", "initiative mara 20")
    campaign.run_commands("initiative orc 10", "initiative finn 1", "damage mara 12")
    assert "a DC 10 death save" in campaign.get_output("next")
    campaign.run_commands(f"stabilize {roll}")
    assert campaign.encounter["turn"] == expected_turn


@pytest.mark.parametrize(
    ("arguments", "expected_state"),
    [
        ("Kit", "dead"),
        ("Kit --death-saves", "dying"),
        ("Kit --player Ann", "dying"),
        ("Kit --party", "dying"),
        ("gull Kit --dies-at-0", "dead"),
        ("Kit --summoned-by mara", "dead"),
    ],
)
def test_monster_dies_at_0_unless_the_gm_says_otherwise(campaign, arguments, expected_state):
    """SRD 5.1, Monsters and Death; SRD 5.2.1, Instant Death."""
    campaign.run_commands(f"person add {arguments} --hp 5")
    [event] = campaign.get_events("damage kit 5", "person-state-changed")
    assert event["state"] == expected_state


@pytest.mark.parametrize(("edition", "expected_hp"), [("5.1", 0), ("5.2", 1)])
def test_nonlethal_damage_knocks_out_instead_of_dropping_to_0(campaign, edition, expected_hp):
    """SRD 5.1, Knocking a Creature Out; SRD 5.2.1, Knocking Out a Creature."""
    campaign.run_commands(f"setting --srd {edition} --engineer-dc 12", "damage orc 5 --nonlethal")
    assert get_health(campaign, "Orc") == (10, "ok")
    campaign.run_commands("fight orc")
    output = campaign.get_output("attack orc 15 4 --by mara --weapon 1d8+90 --nonlethal")
    assert "nonlethal" not in output
    campaign.run_commands("person set orc --ac 11", "damage orc 1 --nonlethal")
    assert get_health(campaign, "Orc") == (expected_hp, "unconscious")
    campaign.run_commands("heal orc 1")
    assert get_health(campaign, "Orc") == (expected_hp + 1, "ok")


def test_death_can_be_amended_to_a_knockout_which_still_earns_xp(campaign):
    entry = campaign.run_commands("fight orc", "attack orc t20 t20 --by mara")["entry"]
    campaign.run_commands(f"amend {entry} --nonlethal", "winner gull")
    assert "Mara knocks out Orc" in campaign.get_output("recap")
    assert campaign.status["pending_xp"] == 100


def test_dead_stay_dead_until_their_hit_points_are_set(campaign):
    """SRD 5.1, Healing."""
    campaign.run_commands("damage mara 12", "kill mara", "person set mara --hp 20")
    assert get_health(campaign) == (0, "dead")
    campaign.assert_refused("heal mara 5")
    assert "at least 0, not -1" in campaign.assert_refused("person set mara --hp-now -1")
    campaign.run_commands("person set mara --hp-now 1")
    assert get_health(campaign) == (1, "ok")


@pytest.mark.parametrize(("maximum", "expected_hp"), [(15, 10), (8, 7), (3, 3)])
def test_lower_maximum_only_limits_hit_points(campaign, maximum, expected_hp):
    """SRD 5.2.1, Hit Points."""
    campaign.run_commands("damage mara 5", f"person set mara --hp {maximum}")
    assert get_health(campaign) == (expected_hp, "ok")


def test_temporary_hit_points_are_lost_first_and_do_not_stack(campaign):
    """SRD 5.1 and SRD 5.2.1, Temporary Hit Points."""
    campaign.run_commands("temp-hp mara 4", "temp-hp mara 5", "damage mara 7 --nonlethal")
    assert get_health(campaign) == (10, "ok")


def test_players_see_the_counts_of_their_own_people_only(campaign):
    campaign.run_commands("person set orc --death-saves", "fight orc", "damage mara,orc 15")
    campaign.run_commands("stabilize mara 3", "stabilize orc 15")
    people = campaign.run_commands("status --player")["people"]
    assert people["Mara"]["death_saves"] == {"successes": 0, "failures": 1}
    assert "death_saves" not in people["Orc"]
    log = " ".join(get_player_story(campaign))
    assert "0 saved, 1 failed" in log
    assert "1 saved" not in log
    assert "1 saved, 0 failed" in campaign.get_output("status")


def test_career_omits_damage_past_0(campaign):
    campaign.run_commands("damage orc 40 --by mara")
    assert campaign.run_commands("stats")["people"]["Mara"]["damage_dealt"] == 15


def test_fleet_file_keeps_resistances_and_states(campaign, tmp_path):
    campaign.run_commands(
        "person set orc --resist 'nonmagical slashing; fire' --death-saves",
        "damage orc 20 --nonlethal",
        "kill mara",
    )
    people, path = campaign.status["people"], tmp_path / "fleet.toml"
    campaign.get_output(f"ship export -o '{path}'")
    campaign.run_commands("new Copy --system 5e", f"ship import '{path}'")
    assert campaign.status["people"] == people


@pytest.mark.parametrize(
    "line",
    ["death save mara 3", "mara death save 3", "save mara death 3", "mara fails a death save"],
)
def test_death_save_can_be_typed_in_words(campaign, line):
    campaign.run_commands("damage mara 12", line)
    assert get_health(campaign) == (0, "dying", 0, 1)


@pytest.mark.parametrize(
    ("condition", "roll", "expected"),
    [("exhaustion", "11", (0, "dying", 0, 1)), ("bless", "9", (0, "dying", 1, 0))],
)
def test_death_save_is_modified_like_any_save(campaign, condition, roll, expected):
    """SRD 5.1, Death Saving Throws; SRD 5.2.1, Rules Glossary: Exhaustion."""
    campaign.run_commands(f"condition add mara {condition}", "damage mara 12")
    campaign.run_commands(f"stabilize mara {roll}")
    assert get_health(campaign) == expected


def test_natural_20_on_a_death_save_heals_despite_any_penalty(campaign):
    """SRD 5.1, Death Saving Throws: Rolling 1 or 20."""
    campaign.run_commands("damage mara 12", "stabilize mara 20 --mod -11")
    assert get_health(campaign) == (1, "ok")


def test_stable_person_gets_a_reminder_of_regaining_1_hp(campaign):
    """SRD 5.1, Stabilizing a Creature; SRD 5.2.1, Stabilizing a Character."""
    campaign.run_commands("damage mara 12")
    assert "regains 1 hp after 1d4 hours" in campaign.get_output("stabilize mara --helped")
