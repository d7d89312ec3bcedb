"""Siege engine fire and crew fire at 150, 90 and 30 ft."""

import pytest
from support.queries import GULL, WREN, get_part_state, get_rolls, get_shots_due


def mount_engines_and_engage(driver, *engines):
    driver.run_commands(*(f"engine add gull {engine}" for engine in engines), "engage gull wren")


def test_close_advances_through_three_ranges_to_contest(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign)

    ranges = [two_ship_campaign.encounter["range_ft"]]
    ranges += [
        two_ship_campaign.run_commands("close") and two_ship_campaign.encounter["range_ft"]
        for _ in range(3)
    ]

    assert (ranges, two_ship_campaign.encounter["phase"]) == ([150, 90, 30, None], "contest")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "engine", "expected_shots"),
    [
        ("earlier", "light-ballista", [1, 1, 1]),
        ("earlier", "heavy-ballista", [1, 1, 1]),
        ("earlier", "light-catapult", [1, 2, 0]),
        ("earlier", "standard-catapult", [3, 0, 0]),
        ("lost", "light-catapult", [1, 1, 0]),
        ("lost", "standard-catapult", [1, 0, 0]),
    ],
)
def test_shots_due_per_range_follow_engine_type_and_short_shots_setting(
    two_ship_campaign, setting, engine, expected_shots
):
    two_ship_campaign.run_commands(f"setting --short-shots {setting}")
    mount_engines_and_engage(two_ship_campaign, engine)

    for shot_count in expected_shots:
        assert get_shots_due(two_ship_campaign, GULL)["engines"].get(engine, 0) == shot_count
        two_ship_campaign.run_commands("close")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "damage", "crew", "target_number"),
    [
        ("light-ballista", "3d8/19-20/x2", 1, 2),
        ("heavy-ballista", "4d8/19-20/x2", 3, 2),
        ("light-catapult", "4d6/x2", 2, 15),
        ("standard-catapult", "6d6/x2", 3, 20),
    ],
)
def test_built_in_engines_have_rulebook_damage_crew_and_target_number(
    two_ship_campaign, engine, damage, crew, target_number
):
    mount_engines_and_engage(two_ship_campaign, engine)

    assert two_ship_campaign.get_ship(GULL)["engines"][engine]["damage"] == damage
    assert two_ship_campaign.get_ship(GULL)["crew"] == 20 + crew
    assert (
        get_rolls(two_ship_campaign, f"fire gull {engine} --attack 1")[0]["against"]
        == target_number
    )


def test_fire_inside_minimum_range_or_without_shots_is_refused(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "light-catapult")

    two_ship_campaign.run_commands("fire gull light")
    assert "no shot left at 150 ft" in two_ship_campaign.assert_refused("fire gull light")
    two_ship_campaign.run_commands("close", "close")
    assert "minimum range of 50 ft" in two_ship_campaign.assert_refused("fire gull light")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("aim_option", "part_name", "ac", "expected_hp"),
    [
        ("", "structure", 2 + 3, 1200 - 2),
        ("--at sails", "sails", 6 + 3, 320 - 12),
        ("--at oars", "oars", 12 + 3, 600 - 7),
        ("--at Tiller", "tiller", 10 + 3, 25 - 7),
    ],
)
def test_shot_at_part_uses_its_ac_and_hardness(
    two_ship_campaign, aim_option, part_name, ac, expected_hp
):
    two_ship_campaign.run_commands("ship set wren --type warship --seamanship 3")
    mount_engines_and_engage(two_ship_campaign, "'2 light ballistae' --attack 1")

    miss_event_types = two_ship_campaign.get_event_types(
        f"fire gull ballista {aim_option} --attack {ac - 2} --damage 12"
    )
    hit_event_types = two_ship_campaign.get_event_types(
        f"fire gull ballista {aim_option} --attack {ac - 1} --damage 12"
    )

    assert miss_event_types == ["engine-fired", "rolled"]
    assert hit_event_types == ["engine-fired", "rolled", "rolled", "part-damaged"]
    assert get_part_state(two_ship_campaign, WREN, part_name) == (expected_hp, "ok")


def test_targeting_missing_part_is_refused(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    for line in ("fire gull light --at oars", "volley --at oars", "aim gull oars"):
        assert "Sea Wren has no oars" in two_ship_campaign.assert_refused(line)


@pytest.mark.parametrize(("bonus", "die", "outcome"), [(50, 1, "miss"), (-50, 20, "threat")])
def test_natural_1_always_misses_and_natural_20_always_hits(two_ship_campaign, bonus, die, outcome):
    mount_engines_and_engage(two_ship_campaign, f"light-ballista --attack {bonus}")

    assert get_rolls(two_ship_campaign, f"fire gull light --attack {die}")[0]["outcome"] == outcome


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "dice", "outcomes", "hp_lost"),
    [
        ("light-ballista", "19 --confirm 10", ["threat", "critical", None, None], 12 + 10 - 5),
        ("light-ballista", "19 --confirm 1", ["threat", "failure", None], 12 - 5),
        ("light-ballista", "18 --confirm 10", ["hit", None], 12 - 5),
        ("light-ballista --attack -18", "19 --confirm 20", ["miss"], 0),
        ("light-catapult", "19 --confirm 20", ["hit", None], 12 - 5),
        ("light-catapult", "20 --confirm 14", ["threat", "failure", None], 12 - 5),
        ("light-catapult", "20 --confirm 14 --mod +1", ["threat", "critical", None, None], 17),
    ],
)
def test_critical_requires_hit_and_confirmation_and_subtracts_hardness_once(
    two_ship_campaign, engine, dice, outcomes, hp_lost
):
    mount_engines_and_engage(two_ship_campaign, engine)

    rolls = get_rolls(
        two_ship_campaign, f"fire gull light --attack {dice} --damage 12 --crit-damage 10"
    )

    assert [roll.get("outcome") for roll in rolls] == outcomes
    assert get_part_state(two_ship_campaign, WREN, "structure")[0] == 1620 - hp_lost


def test_custom_engine_critical_multiplies_dice_and_bonuses(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "gun --type cannon --damage 6d6+1/x4 --crew 2")

    rolls = get_rolls(
        two_ship_campaign,
        "fire gull gun --attack 20 --confirm 20 --damage 6 --crit-damage 18 --damage-mod +2",
    )

    assert [roll["total"] for roll in rolls[2:]] == [6 + 1 + 2, 3 * (6 + 1 + 2)]


def test_damage_below_hardness_removes_no_hit_points(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    [hit] = two_ship_campaign.get_events(
        "fire gull light --attack 10 --damage 1,1,1", "part-damaged"
    )

    assert (hit["blow"], hit["lost"], hit["hp"]) == (3, 0, 1620)


def test_people_in_catapult_area_take_first_damage_roll_or_half(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add wren '2 pirates' --hp 30", "person add wren Bo --hp 30"
    )
    two_ship_campaign.run_commands("person add wren Cy --hp 30", "person add gull Mara")
    mount_engines_and_engage(two_ship_campaign, "standard-catapult", "light-ballista")
    assert "does not hit an area" in two_ship_campaign.assert_refused(
        "fire gull ballista --area bo"
    )
    assert "Mara is not aboard Sea Wren" in two_ship_campaign.assert_refused(
        "fire gull catapult --area mara"
    )

    fire_command = "fire gull catapult --area pirates --half bo --damage 15 --crit-damage 20"
    two_ship_campaign.run_commands(
        f"{fire_command} --attack 19", f"{fire_command} --attack 20 --confirm 20"
    )

    people = two_ship_campaign.status["people"].values()
    assert [person["hp"] for person in people] == [15, 15, 23, 30, 10]
    assert get_part_state(two_ship_campaign, WREN, "structure")[0] == 1620 - 30


def test_sinking_ship_fires_at_current_range_then_only_board_or_end_remains(
    two_ship_campaign,
):
    two_ship_campaign.run_commands(
        "engine add wren light-ballista", "ship part wren structure --hp 5"
    )
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    two_ship_campaign.run_commands("fire gull light --attack 15 --damage 24")

    assert two_ship_campaign.get_ship(WREN)["crippled_by"] == "sinking"
    assert two_ship_campaign.run_commands("fire wren light")["next"] == ["board", "end"]
    assert "Sea Wren is sinking" in two_ship_campaign.assert_refused("close")
    assert two_ship_campaign.get_event_types("board gull wren") == ["boarding-began"]


def test_damage_does_not_change_ac_until_next_range(two_ship_campaign):
    two_ship_campaign.run_commands("person add wren Pim --role pilot --seamanship 6")
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    two_ship_campaign.run_commands("damage pim 15", "damage wren 900")

    assert get_rolls(two_ship_campaign, "fire gull light")[0]["against"] == 2 + 6
    two_ship_campaign.run_commands("close")
    assert get_rolls(two_ship_campaign, "fire gull light")[0]["against"] == 2 - 2


def test_crew_losses_do_not_change_shots_due_until_next_range(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --crew 24", "ship set wren --crew 40")
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    two_ship_campaign.run_commands("crew-fire wren --twenties 4")

    assert get_shots_due(two_ship_campaign, GULL) == {
        "engines": {"light-ballista": 1},
        "crew": 3,
        "officers": [],
    }
    two_ship_campaign.run_commands("close")
    assert get_shots_due(two_ship_campaign, GULL) == {"engines": {}, "crew": 0, "officers": []}
    assert "unmanned" in two_ship_campaign.assert_refused("fire gull light")


def test_engine_and_part_added_mid_range_apply_immediately(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "light-ballista")
    two_ship_campaign.run_commands(
        "fire gull light", "engine add gull heavy-ballista", "ship set wren --oars 100"
    )

    assert get_shots_due(two_ship_campaign, GULL)["engines"] == {"heavy-ballista": 1}
    assert get_rolls(two_ship_campaign, "fire gull heavy --at oars")[0]["against"] == 12


def test_part_added_during_pause_can_be_targeted(two_ship_campaign):
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    two_ship_campaign.run_commands("pause", "ship set wren --oars 100", "resume")

    assert get_rolls(two_ship_campaign, "fire gull light --at oars")[0]["against"] == 12


def test_crew_fire_rolls_d20_per_excess_hand_and_each_20_disables_one(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship set gull --crew 223", "ship set wren --crew 100", "person add gull Mara"
    )
    mount_engines_and_engage(two_ship_campaign, "heavy-ballista")

    salvo, _ = two_ship_campaign.get_events("crew-fire gull")

    assert salvo["hands"] == len(salvo["faces"]) == 200
    assert 0 < salvo["faces"].count(20) == two_ship_campaign.get_ship(WREN)["disabled"]
    assert two_ship_campaign.get_ship(WREN)["crew"] == 100 - salvo["twenties"]


def test_crew_fire_is_limited_to_once_per_range_and_twice_per_approach(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --crew 30", "engage gull wren")
    assert "no hands to spare" in two_ship_campaign.assert_refused("crew-fire wren")
    assert "Only 10" in two_ship_campaign.assert_refused("crew-fire gull --twenties 11")

    two_ship_campaign.run_commands("crew-fire gull --twenties 0")
    assert "at 150 ft already" in two_ship_campaign.assert_refused("crew-fire gull")
    two_ship_campaign.run_commands("close", "crew-fire gull --twenties 0", "close")
    assert "no shot left in this approach" in two_ship_campaign.assert_refused("crew-fire gull")


def test_volley_includes_crew_fire_only_at_90_and_30_ft(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --crew 30")
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    for salvo_count in (0, 1, 1):
        assert len(two_ship_campaign.get_events("volley", "crew-fired")) == salvo_count
        two_ship_campaign.run_commands("close")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hands_lost", "manned", "seamanship"),
    [(2, [True, True], 0), (3, [True, False], 0), (6, [False, False], 0), (7, [False, False], -10)],
)
def test_crew_losses_reduce_excess_then_last_engine_then_sailors(
    two_ship_campaign, hands_lost, manned, seamanship
):
    two_ship_campaign.run_commands("ship set gull --crew 26", "ship set wren --crew 40")
    mount_engines_and_engage(two_ship_campaign, "light-ballista", "heavy-ballista")

    two_ship_campaign.run_commands(f"crew-fire wren --twenties {hands_lost}")

    ship = two_ship_campaign.get_ship(GULL)
    assert [engine["manned"] for engine in ship["engines"].values()] == manned
    assert (ship["excess_crew"], ship["seamanship"]) == (0, seamanship)


def test_volley_fires_all_due_shots_in_one_entry_at_each_ships_aim(
    two_ship_campaign,
):
    two_ship_campaign.run_commands(
        "ship set gull --crew 60", "aim gull sails", "engine add wren heavy-ballista"
    )
    mount_engines_and_engage(two_ship_campaign, "'16 light ballistae'", "'4 light catapults'")
    two_ship_campaign.run_commands("close", "fire gull ballista --attack 12 --at tiller")

    events = two_ship_campaign.get_events("volley")

    targeted_parts = [event["part"] for event in events if event["type"] == "engine-fired"]
    assert targeted_parts == ["sails"] * (15 + 4 * 2) + ["structure"]
    assert [event["hands"] for event in events if event["type"] == "crew-fired"] == [16]
    assert "No engine or crew shot is due at 90 ft" in two_ship_campaign.assert_refused("volley")


def test_volley_with_ship_argument_fires_only_that_ship(two_ship_campaign):
    two_ship_campaign.run_commands("engine add wren heavy-ballista")
    mount_engines_and_engage(two_ship_campaign, "light-ballista")

    assert len(two_ship_campaign.get_events("volley wren", "engine-fired")) == 1
    assert "Sea Wren has no engine or crew shot due" in two_ship_campaign.assert_refused(
        "volley wren"
    )
    assert get_shots_due(two_ship_campaign, GULL)["engines"] == {"light-ballista": 1}


def test_aim_at_destroyed_part_prompts_decision_at_next_range(two_ship_campaign):
    two_ship_campaign.run_commands("aim gull tiller")
    mount_engines_and_engage(two_ship_campaign, "light-ballista")
    assert (
        two_ship_campaign.run_commands(
            "fire gull light --attack 1", "damage wren 25 --part tiller"
        )["decisions"]
        == []
    )

    assert two_ship_campaign.run_commands("close")["decisions"] == [
        "Sea Wren has no tiller to hit: give Black Gull another `aim`?"
    ]


def test_engine_mounted_during_pause_can_fire_after_resume(two_ship_campaign):
    two_ship_campaign.run_commands(
        "engage gull wren", "pause", "engine add gull light-ballista", "resume"
    )

    assert "engine-fired" in two_ship_campaign.get_event_types("fire gull light")
