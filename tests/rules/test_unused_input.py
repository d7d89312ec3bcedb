"""Every option or typed die is used, refused, or reported as unused in the reply."""

import pytest


def get_unused_input(driver, command):
    """Run `command`, and return the input that its reply lists as unused, if any."""
    texts = (
        text for text in driver.run_commands(command)["reminders"] if text.startswith("Unused: ")
    )
    return next(texts, "").removeprefix("Unused: ").removesuffix(".")


@pytest.fixture
def crewed_campaign(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --hp 90",
        "person add gull Oda --hp 90",
        "weapon add oda longbow 1d8 --attack 5",
        "person add wren Voss --hp 90",
    )
    return two_ship_campaign


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("attack voss t25 t10 --crit-damage t9", "--crit-damage t9"),
        ("attack voss t15 t10 --bonus 5", "--bonus 5"),
        ("attack voss 25 --damage-mod +4", "--damage-mod +4"),
        ("attack voss t25 t10 --crit --confirm 1", "--confirm t1"),
        ("attack voss t25 t10 --ac 20 --touch", "--touch"),
        ("attack wren t25 t10 --flat-footed", "--flat-footed"),
        ("attack voss --damage t10 --sure-hit --attack 2", "--attack t2"),
        ("attack voss --damage t10 --hit --mod +3", "--mod +3"),
        ("attack voss t2 t10", "--damage t10"),
        ("attack voss t25/t2 t5/t6", "--damage t6"),
        ("damage mara 8 --save ref --dc 10 --rolled mara:3 --rolled mara:19", "--rolled mara:3"),
        ("damage mara 8 --half mara --save ref --dc 10 --rolled mara:3", "--rolled mara:3"),
        ("damage wren 8 --save ref --dc 10", "--save ref, --dc 10"),
        ("ship part gull sails --max 0 --hardness 5", "--hardness 5"),
    ],
)
def test_melee_reports_unused_input(crewed_campaign, command, expected):
    crewed_campaign.run_commands("board gull wren", "initiative mara t99", "initiative")
    assert expected in get_unused_input(crewed_campaign, command)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["chase gull wren", "round --engineer-mod gull:+2"], "--engineer-mod gull:+2"),
        (["chase gull wren", "round --sit-out gull"], "--sit-out gull"),
        (["chase gull wren", "hazard gull 1 --dc 15 --strand --lose-round"], "--lose-round"),
        (["hazard gull 1 --dc 15 --part sails"], "--part sails"),
        (["damage mara 92", "stabilize mara 3 --helped"], "ROLL 3"),
        (["engage gull wren", "officer-fire oda voss --caster-level 9"], "--caster-level 9"),
        (["navigate gull 1 --dc 15 --bonus 5"], "--bonus 5"),
        (["chase gull wren --rules quick --wind 2"], "--wind 2"),
    ],
)
def test_other_phases_report_unused_input(crewed_campaign, commands, expected):
    for command in commands[:-1]:
        crewed_campaign.run_commands(command)
    assert get_unused_input(crewed_campaign, commands[-1]) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "attack voss t25 t10 --by mara",
        "attack voss 15 4 --by oda --weapon longbow --mod +2 --damage-mod +1",
        "save party will t12/t19 --dc 15",
        "damage voss,wren 2d6 fire --dice 7 --save ref --dc 15 --rolled voss:12 --part sails",
        "person set mara --hp 90 --ac 12",
    ],
)
def test_used_input_is_not_reported(crewed_campaign, command):
    crewed_campaign.run_commands("board gull wren", "initiative mara t99", "initiative")
    assert get_unused_input(crewed_campaign, command) == ""


def test_amendment_reports_unused_input_and_later_reuses_recorded_roll(crewed_campaign):
    crewed_campaign.run_commands("board gull wren", "attack voss t2 t10 --by mara")
    assert get_unused_input(crewed_campaign, "amend 9 --bonus 3") == "--bonus 3, --damage t10"
    assert get_unused_input(crewed_campaign, "amend 9 attack voss t20 --by mara") == ""
    assert crewed_campaign.get_person("Voss")["hp"] == 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "expected_message"),
    [
        ("attack voss --by mara --hit --crit t40", "unclear what 't40' is"),
        ("attack voss t20 t5 --by mara --hit --miss", "--hit conflicts with --miss"),
        ("damage voss 3 fire --type cold", "both 'fire' and 'cold'"),
        ("damage voss 3 --type 'fire cold'", "both fire and cold"),
        ("damage voss 2d6 --dice 7 --dice 3", "--dice 7 conflicts with --dice 3"),
        ("amend 4 --hp 7 --hp=3", "--hp 7 conflicts with --hp 3"),
        ("condition mara shaken for 2 rounds --rounds 3", "duration is given both"),
        ("condition mara bleed 2 --each-turn 3", "damage is given both"),
        ("person add wren '3 mates' --count 2", "number is given both"),
        ("temp-hp mara +5", "reads as an increase"),
        ("person set mara --hp +9", "reads as an increase"),
        ("person set mara --hp-now +9", "reads as an increase"),
        ("person set mara --ac +2", "reads as an increase"),
        ("ship set gull --crew +5", "reads as an increase"),
        ("ship part gull sails --hp +5", "reads as an increase"),
    ],
)
def test_contradictory_or_ambiguous_input_is_refused(crewed_campaign, command, expected_message):
    crewed_campaign.run_commands("board gull wren")
    assert expected_message in crewed_campaign.assert_refused(command)
