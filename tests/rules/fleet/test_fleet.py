"""Adding, changing, renaming and retiring ships, engines, crews and people."""

import pytest
from support.queries import GULL, WIN, WREN, get_part_state


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ship_type", "ac", "hardness", "hp", "speed", "crew", "ram"),
    [
        ("galley", 2, 5, [1560, 320, 1400], 8, 200, "8d8"),
        ("junk", 2, 5, [900, 360], 6, 10, "8d8"),
        ("keelboat", 6, 5, [600, 80, 80], 4, 15, "4d8"),
        ("longship", 2, 5, [675, 120, 400], 6, 50, "8d8"),
        ("Ship's Boat", 9, 5, [120, 40, 60], 2, 4, "1d8"),
        ("warship", 2, 10, [1200, 320, 600], 6, 80, "8d8"),
        ("sailing-ship", 2, 5, [1620, 360], 6, 20, "8d8"),
        (None, 2, 5, [1620, 360], 6, 20, "8d8"),
    ],
)
def test_ship_type_supplies_all_default_statistics(
    empty_campaign, ship_type, ac, hardness, hp, speed, crew, ram
):
    [added_event] = empty_campaign.get_events(
        "ship add Gull" + (f' --type "{ship_type}"' if ship_type else "")
    )

    ship = empty_campaign.get_ship("Gull")
    hull = ship["parts"]["structure"]
    assert [part["hp"] for part in ship["parts"].values()] == [*hp, 25]
    assert (hull["ac"], hull["hardness"], added_event["sheet"]["ram"]) == (ac, hardness, ram)
    assert (ship["speed"], ship["crew"], ship["min_crew"]) == (speed, crew, crew)


def test_options_override_every_ship_statistic(empty_campaign):
    [added_event] = empty_campaign.get_events(
        "ship add Gull --type galley --speed 9 --crew 50 --min-crew 30 --ac 4 --hardness 8"
        " --structure 500 --sails 0 --oars 90 --tiller 40 --ram 3d6"
    )
    empty_campaign.run_commands("ship part gull oars --hp 60 --ac 15 --hardness 2")

    ship = empty_campaign.get_ship("Gull")
    assert {
        name: [part[key] for key in ("hp", "max", "ac", "hardness")]
        for name, part in ship["parts"].items()
    } == {"structure": [500, 500, 4, 8], "oars": [60, 90, 15, 2], "tiller": [40, 40, 10, 5]}
    assert (ship["speed"], ship["excess_crew"], added_event["sheet"]["ram"]) == (9, 20, "3d6")


def test_changing_maximum_hp_preserves_damage(two_ship_campaign):
    two_ship_campaign.run_commands("damage gull 100 --part sails", "ship set gull --sails 200")

    assert get_part_state(two_ship_campaign, GULL, "sails") == (100, "broken")


def test_default_crew_tracks_engine_requirements(two_ship_campaign):
    two_ship_campaign.run_commands("engine add gull '4 heavy ballistae'")
    assert two_ship_campaign.get_ship(GULL)["crew"] == 32

    two_ship_campaign.run_commands("engine remove gull b4", "engine set gull ballistae --crew 2")

    assert two_ship_campaign.get_ship(GULL)["crew"] == 26


@pytest.mark.parametrize(
    "line",
    [
        "engine set gull b2 --crew 3",
        "ship set gull --min-crew 21",
        "ship set gull --crew 23 --min-crew 22",
        "crew lose gull 1",
    ],
)
def test_command_that_leaves_engine_unmanned_reports_it(two_ship_campaign, line):
    two_ship_campaign.run_commands("ship set gull --crew 22", "engine add gull '2 light ballistae'")

    assert "too few hands to serve light ballista 2:" in two_ship_campaign.get_output(line)


def test_explicit_crew_does_not_grow_for_new_engine(two_ship_campaign):
    two_ship_campaign.run_commands("ship set gull --crew 22")

    assert two_ship_campaign.get_event_types("engine add gull heavy-ballista") == [
        "engine-mounted",
        "engines-silenced",
    ]


@pytest.mark.parametrize(
    ("arguments", "expected_names"),
    [
        ("bow --type 'Light Ballista'", ["bow"]),
        ("bow --type light-ballista --count 2", ["bow 1", "bow 2"]),
        ("'2 Light Catapults'", ["Light Catapult 1", "Light Catapult 2"]),
        ("'12 pounder' --damage 6d6/x4", ["12 pounder"]),
        ("'12 pounders' --damage 6d6/x4 --count 1", ["12 pounders"]),
    ],
)
def test_engine_add_mounts_single_or_numbered_engines(two_ship_campaign, arguments, expected_names):
    two_ship_campaign.run_commands(f"engine add gull {arguments}")

    assert list(two_ship_campaign.get_ship(GULL)["engines"]) == expected_names


def test_custom_engine_type_is_reusable_on_another_ship(two_ship_campaign):
    two_ship_campaign.run_commands("engine add gull gun --type cannon --damage '6d6 x4' --crew 2")

    two_ship_campaign.run_commands("engine add wren '2 cannons'")

    assert two_ship_campaign.get_ship(WREN)["engines"]["cannon 2"]["damage"] == "6d6/x4"
    assert two_ship_campaign.get_ship(WREN)["crew"] == 24


def test_crew_commands_update_able_and_disabled_counts(two_ship_campaign):
    def run_and_count_hands(line):
        two_ship_campaign.run_commands(line)
        ship = two_ship_campaign.get_ship(GULL)
        return ship["crew"], ship["disabled"]

    assert run_and_count_hands("crew recruit gull 20") == (40, 0)
    assert run_and_count_hands("crew disable gull 10") == (30, 10)
    assert run_and_count_hands("crew recover gull 3") == (33, 7)
    assert run_and_count_hands("crew recover gull 2 --rest-lost") == (35, 0)
    assert run_and_count_hands("crew disable gull 4") == (31, 4)
    assert run_and_count_hands("crew recover gull") == (35, 0)
    assert run_and_count_hands("crew lose gull 1") == (34, 0)
    assert run_and_count_hands("crew move gull wren 4") == (30, 0)
    assert two_ship_campaign.get_ship(WREN)["crew"] == 24


def test_named_people_do_not_count_as_crew(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara", "person add gull '4 marines'")

    assert two_ship_campaign.get_ship(GULL)["crew"] == 20


def test_chase_continues_with_renamed_ship_and_person(chase_campaign):
    chase_campaign.run_commands("person add gull Mara --role captain", WIN)

    chase_campaign.run_commands("ship rename gull 'Red Kite'", "person rename mara Morgan")

    assert chase_campaign.run_commands(WIN)["text"][0].startswith("Red Kite (Morgan), Command")
    assert (chase_campaign.chase["pursuer"], chase_campaign.chase["lead"]) == ("Red Kite", 2)


def test_person_set_preserves_damage_and_changes_ship_and_roles(two_ship_campaign):
    two_ship_campaign.run_commands("person add gull Mara --role captain --hp 20", "damage mara 5")

    two_ship_campaign.run_commands("person set mara --hp 30 --ship wren --role 'Pilot, cook'")

    mara = two_ship_campaign.get_person("Mara")
    assert (mara["hp"], mara["ship"], mara["roles"]) == (25, WREN, ["pilot", "cook"])
    two_ship_campaign.run_commands("person set mara --role none")
    assert two_ship_campaign.get_person("Mara")["roles"] == []


def test_weapon_is_replaced_by_name_or_removed(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara", "weapon add mara axe 1d6", "weapon add mara club 1d4"
    )

    two_ship_campaign.run_commands(
        "weapon add mara Axe '1d8+1 x3' --attack 2", "weapon remove mara cl"
    )

    assert two_ship_campaign.get_person("Mara")["weapons"] == {"Axe": "+2, 1d8+1/x3"}


def test_retire_requires_ended_encounter_removes_people_and_frees_name(
    chase_campaign,
):
    chase_campaign.run_commands("person add wren Bo", "complication overboard bo", "pause")
    assert "unfinished encounter" in chase_campaign.assert_refused("ship retire wren")

    chase_campaign.run_commands("resume", "end", "ship retire wren")

    status = chase_campaign.status
    assert (list(status["ships"]), status["people"], status["decisions"]) == ([GULL], {}, [])
    assert status["encounter"]["ships"] == [GULL, WREN]
    assert chase_campaign.get_event_types("ship add 'Sea Wren'") == ["ship-added"]


@pytest.mark.parametrize("change", ["--name Spy", "--role traitor"])
def test_secret_change_to_player_visible_field_is_refused(two_ship_campaign, change):
    two_ship_campaign.run_commands("person add gull Mara")
    assert "The players would see" in two_ship_campaign.assert_refused(
        f"person set mara {change} --secret"
    )

    assert two_ship_campaign.get_event_types(f"person set mara {change} --secret --hidden") == [
        "person-changed"
    ]


def test_party_groups_persist_after_boarding(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull '4 marines'", "person add wren '2 pirates'", "board gull wren"
    )
    two_ship_campaign.run_commands("winner gull", "prize")
    assert list(two_ship_campaign.status["people"]) == [
        f"marine {number}" for number in (1, 2, 3, 4)
    ]


@pytest.mark.parametrize(
    ("subcommand", "expected_crew"), [("recruit", 30), ("lose", 10), ("disable", 10)]
)
def test_default_crew_stops_tracking_engines_after_crew_command(
    two_ship_campaign, subcommand, expected_crew
):
    two_ship_campaign.run_commands(
        f"crew {subcommand} gull 10", "engine add gull '4 heavy ballistae'"
    )
    two_ship_campaign.run_commands("ship set gull --min-crew 25")
    assert two_ship_campaign.get_ship("Black Gull")["crew"] == expected_crew


def test_changing_ship_type_preserves_explicit_statistics(two_ship_campaign):
    """Tern's AC, hardness and speed equal a sailing ship's defaults, but count as explicit."""
    stat_block = "Tern\nAC 2; Hardness 5\nhp 777 (sails 111)\nSpeed 90 ft."
    two_ship_campaign.campaign.paste_ship(stat_block)
    two_ship_campaign.run_commands("ship part tern sails --hardness 3", "damage tern 7")
    for ship_type in ("warship", "keelboat"):
        two_ship_campaign.run_commands(f"ship set tern --type {ship_type}")
        tern = two_ship_campaign.get_ship("Tern")
        hull, sails = tern["parts"]["structure"], tern["parts"]["sails"]
        assert (hull["hp"], hull["max"], hull["hardness"], hull["ac"]) == (770, 777, 5, 2)
        assert (sails["max"], sails["hardness"], tern["speed"]) == (111, 3, 6)
        assert "oars" not in tern["parts"]
    assert (tern["type"], tern["min_crew"]) == ("keelboat", 15)
