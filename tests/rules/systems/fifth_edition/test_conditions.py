"""Conditions and saves. Each rule's test cites its section of the SRD."""

import pytest

_ROLLS = {
    "attack": "attack bo 10 --by cy",
    "melee on": "attack cy 2 --by bo --weapon 1d1",
    "ranged on": "attack cy 2 --by bo --weapon 1d1 --ranged",
    "check": "roll athletics 10 --by cy",
    "dex": "save cy dex 19 --dc 5",
    "str": "save cy str 19 --dc 5",
    "wis": "save cy wis 19 --dc 5",
}
_EXPOSED = {"melee on": "+", "ranged on": "+"}
_FAILURES = {"dex": "fails", "str": "fails"}


def get_effect(driver, line):
    """Return + for advantage, - for disadvantage, or `fails`."""
    roll = driver.get_events(line, "rolled")[0]
    if roll.get("outcome") == "failure":
        return "fails"
    return ("+" if "advantage" in roll else "") + ("-" if "disadvantage" in roll else "")


def get_condition_names(driver):
    return [condition["name"] for condition in driver.get_person("Cy")["conditions"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("blinded", {"attack": "-"} | _EXPOSED),
        ("charmed", {}),
        ("deafened", {}),
        ("frightened", {"attack": "-", "check": "-"}),
        ("grappled", {}),
        ("incapacitated", {}),
        ("invisible", {"attack": "+", "melee on": "-", "ranged on": "-"}),
        ("paralyzed", _EXPOSED | _FAILURES),
        ("petrified", _EXPOSED | _FAILURES),
        ("poisoned", {"attack": "-", "check": "-"}),
        ("prone", {"attack": "-", "melee on": "+", "ranged on": "-"}),
        ("restrained", {"attack": "-", "dex": "-"} | _EXPOSED),
        ("stunned", _EXPOSED | _FAILURES),
        ("unconscious", {"attack": "-", "melee on": "+", "ranged on": "+-"} | _FAILURES),
        ("dodging", {"melee on": "-", "ranged on": "-", "dex": "+"}),  # Dodge
        ("hasted", {"dex": "+"}),  # Haste
        ("raging", {"check": "+", "str": "+"}),  # Barbarian: Rage
    ],
)
def test_condition_affects_rolls(duellists, condition, expected):
    """SRD 5.1, Conditions; SRD 5.2.1, Rules Glossary: the entry of each name."""
    duellists.run_commands(f"condition add cy {condition}")
    effects = {name: get_effect(duellists, line) for name, line in _ROLLS.items()}
    assert {name: effect for name, effect in effects.items() if effect} == expected


@pytest.mark.parametrize("condition", ["grappled", "exhaustion 5"])
def test_dodge_lapses_at_speed_0(duellists, condition):
    """SRD 5.1 and 5.2.1, Dodge."""
    duellists.run_commands(
        "setting --srd 5.1", "condition add cy dodging", f"condition add cy {condition}"
    )
    assert not get_effect(duellists, _ROLLS["melee on"])


def test_dodge_ends_as_next_turn_starts(duellists):
    """SRD 5.1 and 5.2.1, Dodge."""
    duellists.run_commands("board gull wren", "initiative cy,bo 20/1", "next")
    duellists.run_commands("condition add cy dodging", "next")
    assert get_condition_names(duellists) == ["dodging"]
    duellists.run_commands("next")
    assert not get_condition_names(duellists)


@pytest.mark.parametrize(("face", "dc", "outcome"), [(20, 25, "failure"), (1, 5, "success")])
def test_natural_20_and_1_are_ordinary_on_save(duellists, face, dc, outcome):
    """SRD 5.1 and 5.2.1, Saving Throws."""
    duellists.run_commands("person set cy --saves 'dex +4'")
    [roll] = duellists.get_events(f"save cy dexterity {face} --dc {dc}", "rolled")
    assert (roll["total"], roll["outcome"]) == (face + 4, outcome)


def test_saves_option_updates_only_named_abilities(duellists):
    duellists.run_commands("person set cy --saves 'Wisdom -1 dex+4'", "person set cy --saves con=2")
    assert duellists.get_person("Cy")["figures"]["saves"] == "Dex +4, Con +2, Wis -1"
    assert "dex +4" in duellists.assert_refused("person set cy --saves 'fort +2'")
    assert "dex" in duellists.assert_refused("save cy ref")
    assert "Use str, dex, con, int, wis, cha, concentration." in duellists.assert_refused(
        "save cy luck"
    )


def test_declared_success_overrides_automatic_failure(duellists):
    duellists.run_commands("condition add cy stunned")
    assert duellists.get_events("save cy dex 3 --success", "rolled")[0]["outcome"] == "success"


@pytest.mark.parametrize(("name", "sign"), [("bless", 1), ("bane", -1)])
def test_bless_and_bane_roll_d4_unless_it_is_typed(duellists, name, sign):
    """SRD 5.1 and 5.2.1, Bless and Bane."""
    duellists.run_commands(f"condition add cy {name}")
    assert 1 <= sign * (duellists.get_events("save cy wis 10", "rolled")[0]["total"] - 10) <= 4
    [roll] = duellists.get_events(f"save cy wis 10 --mod '{3 * sign:+} {name}'", "rolled")
    assert roll["total"] == 10 + 3 * sign


@pytest.mark.parametrize(
    ("srd", "condition", "expected"),
    [
        ("5.2", "surprised", "-"),
        ("5.2", "invisible", "+"),
        ("5.2", "incapacitated", "-"),
        ("5.1", "invisible", ""),
        ("5.1", "poisoned", "-"),
    ],
)
def test_conditions_affect_initiative_by_edition(duellists, srd, condition, expected):
    """SRD 5.1, Initiative; SRD 5.2.1, Rules Glossary: Incapacitated, Invisible, Surprise."""
    duellists.run_commands("board gull wren")
    if srd == "5.1":
        duellists.run_commands("setting --srd 5.1")
    duellists.run_commands(f"condition add cy {condition}")
    assert get_effect(duellists, "initiative cy") == expected


@pytest.mark.parametrize(
    ("srd", "reminder", "expected"),
    [("5.2", "Disadvantage on initiative: Bo", "-"), ("5.1", "no move or action", "")],
)
def test_surprise_by_edition(duellists, srd, reminder, expected):
    """SRD 5.1, The Order of Combat: Surprise; SRD 5.2.1, Surprise."""
    duellists.run_commands("board gull wren")
    if srd == "5.1":
        duellists.run_commands("setting --srd 5.1")
    assert reminder in duellists.get_output("surprise gull")
    assert get_effect(duellists, "initiative bo") == expected


def test_surprised_creature_gets_reminder_on_first_turn_under_5_1(duellists):
    """SRD 5.1, The Order of Combat: Surprise."""
    duellists.run_commands("setting --srd 5.1", "board gull wren")
    assert "Black Gull surprises Sea Wren" in duellists.get_output("surprise gull")
    duellists.run_commands("initiative cy,bo 20/1", "next")
    outputs = [duellists.get_output("next") for _ in range(3)]
    assert ["no move or action this turn" in text for text in outputs] == [True, False, False]


def test_only_one_cover_counts(duellists):
    """SRD 5.1 and 5.2.1, Cover."""
    duellists.run_commands("condition add bo half cover")
    assert duellists.get_events("save bo dex 10", "rolled")[0]["total"] == 12
    for options, ac in (("", 16), ("--situation three-quarters", 19)):
        assert duellists.get_events(f"attack bo 2 --by cy {options}", "rolled")[0]["against"] == ac


def test_exhaustion_subtracts_twice_its_level_under_5_2(duellists):
    """SRD 5.2.1, Exhaustion."""
    duellists.run_commands("condition add cy exhaustion", "condition add cy exhausted")
    assert get_condition_names(duellists) == ["exhaustion 2"]
    for name in ("attack", "check", "dex"):
        assert (
            duellists.get_events(_ROLLS[name], "rolled")[0]["modifiers"]["exhaustion (level 2)"]
            == -4
        )


@pytest.mark.parametrize(("level", "expected"), [(2, ["", "-", ""]), (3, ["-", "-", "-"])])
def test_exhaustion_gives_disadvantage_under_5_1(duellists, level, expected):
    """SRD 5.1, Exhaustion."""
    duellists.run_commands("setting --srd 5.1", f"condition add cy exhaustion {level}")
    assert [get_effect(duellists, _ROLLS[name]) for name in ("attack", "check", "dex")] == expected


def test_long_rest_removes_one_level_and_sixth_level_kills(duellists):
    """SRD 5.1 and 5.2.1, Exhaustion."""
    duellists.run_commands("condition add cy 'exhaustion 5'", "rest")
    assert get_condition_names(duellists) == ["exhaustion 4"]
    assert "no level 7" in duellists.assert_refused("condition add cy 'exhaustion 7'")
    duellists.run_commands("condition add cy 'exhaustion +2'")
    assert duellists.get_person("Cy")["state"] == "dead"


def test_secret_exhaustion_leaves_known_level(duellists):
    duellists.run_commands("condition add cy exhaustion", "condition add cy exhaustion --secret")
    status = duellists.get_output("status --player")
    assert "exhaustion 1" in status
    assert "exhaustion 2" not in status
    assert duellists.get_events(_ROLLS["dex"], "rolled")[0]["total"] == 15


@pytest.mark.parametrize(("face", "outcome"), [(12, "success"), (11, "failure")])
def test_save_succeeds_if_total_equals_dc(duellists, face, outcome):
    """SRD 5.1 and 5.2.1, Saving Throws."""
    assert duellists.get_events(f"save cy wis {face} --dc 12", "rolled")[0]["outcome"] == outcome


def test_each_of_six_saves_has_own_bonus(duellists):
    """SRD 5.1 and 5.2.1, Saving Throws."""
    bonuses = {"str": 1, "dex": 2, "con": 3, "int": 4, "wis": 5, "cha": 6}
    text = ", ".join(f"{ability} +{bonus}" for ability, bonus in bonuses.items())
    duellists.run_commands(f"person set cy --saves '{text}'")
    for ability, bonus in bonuses.items():
        assert duellists.get_events(f"save cy {ability} 10", "rolled")[0]["total"] == 10 + bonus


@pytest.mark.parametrize(
    ("srd", "condition", "expected_note"),
    [
        ("5.1", "exhaustion 2", "speed halved"),
        ("5.1", "exhaustion 4", "speed halved, hit point maximum halved"),
        ("5.1", "exhaustion 5", "speed 0, hit point maximum halved"),
        ("5.2", "exhaustion 3", "speed -15 ft"),
        ("5.1", "grappled", None),
        ("5.1", "stunned", "no movement"),
        ("5.2", "stunned", None),
    ],
)
def test_condition_notes_effects_that_gm_applies(duellists, srd, condition, expected_note):
    """SRD 5.1 and 5.2.1: Exhaustion; Grappled; Stunned."""
    duellists.run_commands(f"setting --srd {srd} --engineer-dc 12")
    [event] = duellists.get_events(f"condition add cy '{condition}'", "condition-added")
    assert event["sheet"].get("note") == expected_note


def test_dodge_lapses_when_incapacitated(duellists):
    """SRD 5.1 and 5.2.1, Dodge."""
    duellists.run_commands("condition add cy dodging", "condition add cy incapacitated")
    assert not get_effect(duellists, _ROLLS["melee on"])


def test_burning_deals_1d4_fire_each_turn(duellists):
    """SRD 5.2.1, Rules Glossary: Burning."""
    [event] = duellists.get_events("condition add cy burning", "condition-added")
    assert event["sheet"]["each_turn"] == "1d4 fire"


def test_faerie_fire_negates_invisibility(duellists):
    """SRD 5.1 and 5.2.1, Spell Descriptions: Faerie Fire."""
    duellists.run_commands("condition add cy invisible", "condition add cy faerie fire")
    assert [get_effect(duellists, _ROLLS[name]) for name in ("attack", "melee on")] == ["", "+"]
