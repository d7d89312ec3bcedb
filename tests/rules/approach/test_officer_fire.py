"""Officers' missiles and spells in the approach."""

import pytest
from support.queries import GULL, get_rolls, get_shots_due


@pytest.fixture
def archer_campaign(two_ship_campaign):
    two_ship_campaign.run_commands(
        "person add gull Mara --role captain", "person add wren Bo --hp 30 --ac 14"
    )
    two_ship_campaign.run_commands(
        "weapon add mara cutlass 1d6", "weapon add mara longbow 1d8+1/x3 --attack 5"
    )
    two_ship_campaign.run_commands("engage gull wren")
    return two_ship_campaign


def test_free_officer_shoots_named_person_once_per_range(archer_campaign):
    for range_ft in (150, 90, 30):
        assert archer_campaign.get_event_types("officer-fire mara bo --attack 9 --damage 4") == [
            *("person-attacked", "rolled", "rolled", "person-damaged")
        ]
        assert f"has shot at {range_ft} ft already" in archer_campaign.assert_refused(
            "officer-fire mara bo"
        )
        archer_campaign.run_commands("close")

    assert archer_campaign.get_person("Bo")["hp"] == 30 - 3 * 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", ["--role pilot", "--role bosun", "--role petty-officer", "--busy"]
)
def test_busy_officer_cannot_shoot_until_set_free(archer_campaign, options):
    archer_campaign.run_commands(f"person set mara {options}")
    assert "Mara is busy" in archer_campaign.assert_refused("officer-fire mara bo")

    archer_campaign.run_commands("person set mara --free")

    assert get_shots_due(archer_campaign, GULL)["officers"] == ["Mara"]


def test_group_members_have_no_officer_shot_due(archer_campaign):
    archer_campaign.run_commands("person add gull '3 marines'")

    assert get_shots_due(archer_campaign, GULL)["officers"] == ["Mara"]


def test_fallen_officer_shoots_at_current_range_but_not_next(archer_campaign):
    archer_campaign.run_commands("damage mara 12")

    assert "person-attacked" in archer_campaign.get_event_types("officer-fire mara bo")
    archer_campaign.run_commands("close")
    assert "not fit to shoot" in archer_campaign.assert_refused("officer-fire mara bo")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weapon", "is_missile"),
    [
        ("'heavy crossbow' 1d10", True),
        ("'short bow' 1d6", True),
        ("arbalest 1d10 --kind crossbow", True),
        ("javelin 1d6 --kind thrown", False),
        ("'elbow spike' 1d4", False),
    ],
)
def test_officer_fire_accepts_only_missile_weapons(archer_campaign, weapon, is_missile):
    archer_campaign.run_commands("person add gull Ned", f"weapon add ned {weapon}")

    if is_missile:
        assert "person-attacked" in archer_campaign.get_event_types("officer-fire ned bo")
    else:
        assert "Only bows, crossbows, firearms and spells" in archer_campaign.assert_refused(
            "officer-fire ned bo"
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("close_count", "spell", "caster_level", "range_ft"),
    [(0, "medium", 5, 140), (1, "close", 26, 85), (2, "close", 2, 25)],
)
def test_spell_is_refused_unless_caster_level_gives_enough_range(
    archer_campaign, close_count, spell, caster_level, range_ft
):
    for _ in range(close_count):
        archer_campaign.run_commands("close")
    cast_command = f"officer-fire mara bo --spell {spell} --caster-level"

    assert f"reaches {range_ft} ft" in archer_campaign.assert_refused(
        f"{cast_command} {caster_level - 1}"
    )
    assert archer_campaign.get_event_types(f"{cast_command} {caster_level}") == ["person-attacked"]


def test_long_range_spell_needs_no_caster_level_and_accepts_ac_override(archer_campaign):
    [roll] = get_rolls(archer_campaign, "officer-fire mara bo --spell long --bonus 3 --ac 11")

    assert (roll["modifiers"], roll["against"]) == ({"bonus": 3}, 11)


def test_stored_sure_hit_spell_uses_caster_level_and_skips_attack_roll(archer_campaign):
    archer_campaign.run_commands("weapon add mara 'magic missile' 3d4+3 --spell medium --sure-hit")
    cast_command = "officer-fire mara bo --weapon magic --damage 7"
    assert "reaches 110 ft at caster level 1" in archer_campaign.assert_refused(cast_command)

    archer_campaign.run_commands("person set mara --caster-level 5")

    assert archer_campaign.get_event_types(cast_command) == [
        "person-attacked",
        "rolled",
        "person-damaged",
    ]
    assert archer_campaign.get_person("Bo")["hp"] == 20


def test_officer_fire_at_shipmate_is_refused(archer_campaign):
    archer_campaign.run_commands("person add gull Ned")

    assert "Ned is a shipmate" in archer_campaign.assert_refused("officer-fire mara ned")


def test_damage_option_is_total_for_spell_without_dice(archer_campaign):
    [damage_event] = archer_campaign.get_events(
        "officer-fire mara bo --spell long --damage 12", "person-damaged"
    )
    assert damage_event["amount"] == 12
