"""Ships as 5e objects. Each rule cites its section of the SRD."""

import re

import pytest
from icepool import d10, d20
from support.cli_driver import CliDriver

from decklog import actions
from decklog.application.availability.query import ActionAvailability
from decklog.web.forms.builder import build_form

PATHFINDER_WORDS = re.compile(r"(?i)hardness|structure|tiller|fortitude|threat|confirm|mishap|/x2")


@pytest.fixture
def driver(fifth_edition_campaign):
    """Add the party's Gull, with a ballista, and Wren. Both have AC 15, 300 hp and threshold 15."""
    fifth_edition_campaign.run_commands(
        "setting --order free",
        "ship add Gull --party --seamanship 7",
        "ship add Wren --seamanship 7 --visible",
        "engine add gull ballista",
    )
    return fifth_edition_campaign


def get_part(driver, part="structure", ship="Wren"):
    return driver.get_ship(ship)["parts"][part]


@pytest.mark.parametrize(
    ("line", "lost_hp"),
    [
        ("damage wren 14", 0),
        ("damage wren 15", 15),
        ("damage wren 14 --type fire", 0),
        ("damage wren 16 --type fire", 16),
        ("damage wren 14 --ignore-threshold", 14),
        ("fire gull ballista 15 4,5,5 --target wren", 0),
        ("fire gull ballista 15 5,5,5 --target wren", 15),
        ("hazard wren --dc 30 --damage 14", 0),
        ("hazard wren --dc 30 --damage 15", 15),
        ("hazard wren --dc 30 --damage 14 --ignore-threshold", 14),
    ],
)
def test_hit_deals_nothing_below_threshold_and_all_from_it(driver, line, lost_hp):
    """SRD 5.1, Objects: Damage Threshold. SRD 5.2.1, Rules Glossary: Damage Threshold."""
    driver.run_commands(line)
    assert get_part(driver)["hp"] == 300 - lost_hp


def test_each_part_has_own_threshold(driver):
    """decklog's own ruling. Neither SRD has this."""
    driver.run_commands("ship set wren --threshold 5", "ship part wren helm --threshold 20")
    driver.run_commands("damage wren 5", "damage wren sails 1", "damage wren helm 19")
    parts = driver.get_ship("Wren")["parts"]
    assert {name: part["max"] - part["hp"] for name, part in parts.items()} == {
        "structure": 5,
        "sails": 1,
        "tiller": 0,
    }


def test_custom_threshold_survives_change_of_type(driver):
    driver.run_commands("ship set wren --threshold 5", "ship set wren --type warship")
    driver.run_commands("ship set gull --type warship")
    assert [get_part(driver, ship=name)["threshold"] for name in ("Wren", "Gull")] == [5, 20]


@pytest.mark.parametrize(
    ("damage_type", "lost_hp"), [("poison", 0), ("psychic", 0), ("necrotic", 40)]
)
def test_ship_is_immune_to_poison_and_psychic_damage(driver, damage_type, lost_hp):
    """SRD 5.1, Objects: Objects and Damage Types. SRD 5.2.1, Rules Glossary: Breaking Objects."""
    driver.run_commands(f"damage wren 40 --type {damage_type}")
    assert get_part(driver)["hp"] == 300 - lost_hp


@pytest.mark.parametrize(("extra_type", "lost_hp"), [("fire", 16), ("poison", 0)])
def test_damage_types_of_one_hit_meet_threshold_together(driver, extra_type, lost_hp):
    """SRD 5.2.1, Rules Glossary: Damage Threshold, which counts a single attack or effect."""
    driver.run_commands(
        f"engine set gull ballista --damage '1d10 piercing plus 1d6 {extra_type}'",
        "fire gull ballista 15 10,6 --target wren",
    )
    assert get_part(driver)["hp"] == 300 - lost_hp


@pytest.mark.parametrize("kind", ["melee", "bow"])
def test_personal_critical_deals_ship_both_sets_of_dice(driver, kind):
    """SRD 5.1, The Environment: Interacting with Objects, which attacks affect like creatures."""
    driver.run_commands("person add gull Ada", f"weapon add ada edge 1d8+2 --kind {kind}")
    reply = driver.get_output("attack wren 20 8 --crit-damage 7 --by ada")
    assert get_part(driver)["hp"] == 300 - 17
    assert "siege engine" not in reply


def test_recurring_damage_ignores_threshold(driver):
    """decklog's own ruling. Neither SRD has this."""
    driver.run_commands("condition add wren leaking --each-turn 3", "engage gull wren", "close")
    assert get_part(driver)["hp"] == 297


def test_part_works_until_zero_hit_points(driver):
    """SRD 5.1, The Environment: Interacting with Objects. An object breaks at 0 hit points.

    The effects of a destroyed helm or hull are decklog's own ruling.
    """
    driver.run_commands("damage wren 299", "damage wren helm 49")
    ship = driver.get_ship("Wren")
    assert {part["state"] for part in ship["parts"].values()} == {"ok"}
    assert (ship["speed"], ship["seamanship"], ship["crippled"]) == (2, 7, False)
    driver.run_commands("damage wren helm 1")
    assert driver.get_ship("Wren")["crippled_by"] == "cannot steer"
    driver.run_commands("damage wren 15")
    assert driver.get_ship("Wren")["crippled_by"] == "sinking"


@pytest.mark.parametrize(("damage", "speed"), [(24, 5), (25, 4), (50, 3), (99, 2), (100, 0)])
def test_damaged_sails_slow_ship(driver, damage, speed):
    """decklog's own ruling. Neither SRD has this."""
    driver.run_commands("ship set wren --speed 5", f"damage wren sails {damage}")
    assert driver.get_ship("Wren")["speed"] == speed


def test_ac_excludes_seamanship(driver):
    """SRD 5.2.1, Equipment: Airborne and Waterborne Vehicles, which gives the whole AC."""
    driver.run_commands("engage gull wren")
    [roll, *_] = driver.get_events("fire gull ballista 9 5,5,5", "rolled")
    assert (roll["total"], roll["outcome"]) == (15, "hit")
    assert get_part(driver)["ac"] == 15


@pytest.mark.parametrize(
    ("type_name", "figures"),
    [
        ("airship", (8, 10, 13, 300, 0)),
        ("galley", (4, 80, 15, 500, 20)),
        ("keelboat", (1, 1, 15, 100, 10)),
        ("longship", (3, 40, 15, 300, 15)),
        ("rowboat", (1, 1, 11, 50, 0)),
        ("dinghy", (1, 1, 11, 50, 0)),
        ("sailing-ship", (2, 20, 15, 300, 15)),
        ("warship", (2, 60, 15, 500, 20)),
    ],
)
def test_ship_type_has_srd_figures(fifth_edition_campaign, type_name, figures):
    """SRD 5.2.1, Equipment: Airborne and Waterborne Vehicles."""
    fifth_edition_campaign.run_commands(f"ship add Wren --type {type_name}")
    ship = fifth_edition_campaign.get_ship("Wren")
    hull = ship["parts"]["structure"]
    assert (ship["speed"], ship["crew"], hull["ac"], hull["max"], hull["threshold"]) == figures


@pytest.mark.parametrize(("option", "rammer_hp"), [("", 260), ("--fitted-ram", 300)])
def test_ram_deals_crash_damage(driver, option, rammer_hp):
    """The dice are from Ghosts of Saltmarsh, "Of Ships and the Sea". Neither SRD has ramming."""
    driver.run_commands(f"ship set gull --speed 3 {option}")
    [roll] = driver.get_events("ram --target wren --damage 80", "rolled")
    assert roll["dice"] == "16d10"
    assert (get_part(driver)["hp"], get_part(driver, ship="Gull")["hp"]) == (220, rammer_hp)


def test_shot_odds_agree_with_icepool(driver):
    def apply_threshold(dice):
        return dice.map(lambda total: total if total >= 15 else 0)

    hit, critical = apply_threshold(3 @ d10), apply_threshold(6 @ d10)
    damage = d20.map(lambda face: critical if face == 20 else hit if face + 6 >= 15 else 0)
    [shot] = driver.run_commands("engage gull wren", "odds")["shots"]
    assert shot["parts"]["structure"]["damage"] == pytest.approx(float(damage.mean()), abs=1e-4)


def test_spell_reach_ignores_caster_level(driver):
    """SRD 5.1, Casting a Spell: Range, which is a fixed distance for each spell.

    The 120 ft of a medium spell is decklog's own ruling.
    """
    driver.run_commands(
        "person add gull Ada",
        "person add wren Bo",
        "weapon add ada bolt 1d10 --spell medium",
        "setting --order strict",
        "engage gull wren",
    )
    assert "reaches 120 ft, not 150 ft" in driver.assert_refused("officer-fire ada bo 15 5")


@pytest.mark.parametrize(
    ("rating", "xp"),
    [("0", 10), ("1/8", 25), ("1/4", 50), ("1/2", 100), ("5", 1800), ("30", 155_000)],
)
def test_xp_follows_challenge_rating(driver, rating, xp):
    """SRD 5.2.1, Monsters: Experience Points by Challenge Rating."""
    driver.run_commands("person add gull Ada --player Sam", f"xp --cr {rating}")
    assert [tally["value"] for tally in driver.status["tallies"]] == [xp]


def test_pathfinder_challenge_rating_is_refused(driver):
    driver.run_commands("person add gull Ada --player Sam")
    assert "Use 0, 1/8, 1/4, 1/2, or 1 to 30" in driver.assert_refused("xp --cr 1/3")


@pytest.mark.parametrize(
    ("coins", "price"),
    [("1 pp", "10 gp"), ("2 electrum", "1 gp"), ("1 gp", "10 sp"), ("1 sp", "10 cp")],
)
def test_coins_follow_exchange_rates(driver, coins, price):
    """SRD 5.1, Equipment: Standard Exchange Rates."""
    driver.run_commands(f"loot '{coins}'", f"spend '{price}'")
    assert not any(tally["value"] for tally in driver.status["tallies"])


@pytest.mark.parametrize(
    ("type_name", "figures"),
    [
        ("ballista", (6, "3d10")),
        ("cannon", (6, "8d10")),
        ("mangonel", (5, "5d10")),
        ("trebuchet", (5, "8d10")),
    ],
)
def test_siege_weapon_has_published_figures(driver, type_name, figures):
    """Dungeon Master's Guide, Siege Equipment. Neither SRD has these."""
    driver.run_commands(f"engine add wren {type_name}")
    attack, *rolls = driver.get_events(f"fire wren {type_name} 15 --target gull", "rolled")
    assert (attack["total"] - 15, rolls[0]["dice"]) == figures


@pytest.mark.slow
def test_replies_name_hull_and_helm(driver):
    lines = (
        "ship set wren --helm 60 --hull 200",
        "person add gull Ada --weapon 1d8+2",
        "weapon add ada axe 1d12",
        "engage gull wren",
        "attack wren 15 5 --by ada",
        "status ada",
        "odds",
        "aim gull helm",
        "fire gull ballista 1",
        "damage wren,gull 20 --type fire",
        "damage gull helm 50",
        "condition add gull leaking --each-turn 3 --part helm",
        "status",
        "status gull",
        "repair gull 5 --part hull",
        "log",
        "export --gm",
        "recap",
        "export",
        "ship export",
    )
    text = "".join(map(driver.get_output, lines))
    assert not PATHFINDER_WORDS.findall(text)
    assert "The helm of Gull is destroyed" in text


def test_help_and_form_offer_hull_and_helm(driver):
    assert not PATHFINDER_WORDS.findall(driver.get_output("help hazard"))
    draft = ActionAvailability(driver.campaign.state()).create_draft(actions.ShipPart)
    fields = build_form(draft, {}, "button").primary_fields
    [options] = (field.options for field in fields if field.parameter.field_name == "part")
    assert {option.text for option in options} >= {"hull", "sails", "helm"}


def test_players_see_only_own_threshold(driver):
    driver.run_commands("ship set wren --threshold 23", "damage wren,gull 9")
    text = driver.get_output("export") + driver.get_output("--json status --player")
    assert "9 is below the threshold of 15" in text
    assert not re.search(r"threshold\D+23", text)


@pytest.mark.slow
def test_fleet_file_and_copy_keep_ship(driver, tmp_path):
    driver.run_commands("ship part gull helm --threshold 4 --hp 20", "aim gull helm")
    (path := tmp_path / "fleet.toml").write_text(driver.get_output("ship export"))
    with CliDriver(tmp_path / "other.db", system="5e") as other:
        other.run_commands(f"ship import '{path}'")
        assert other.get_ship("Gull") == driver.get_ship("Gull")
    driver.run_commands("repair gull", "aim gull hull", "ship add Tern --like gull --party")
    assert driver.get_ship("Tern") == driver.get_ship("Gull")


def test_fleet_file_with_other_systems_figure_is_refused(driver, tmp_path):
    (path := tmp_path / "fleet.toml").write_text('[[ship]]\nname = "Tern"\nhardness = 5\n')
    assert "D&D 5e, which has no" in driver.assert_refused(f"ship import '{path}'")


@pytest.mark.slow
def test_exported_rulebook_loads_with_changes(driver, tmp_path):
    toml = driver.get_output("rulebook export")
    assert "hardness" not in toml
    assert 'damage = "3d10"' in toml
    (path := tmp_path / "rules.toml").write_text(toml.replace("threshold = 10", "threshold = 12"))
    driver.run_commands(f"rulebook load '{path}'", "ship add Tern --type keelboat")
    assert get_part(driver, ship="Tern")["threshold"] == 12


@pytest.mark.parametrize(("system", "key"), [("5e", "hardness"), ("pf1", "threshold")])
def test_rulebook_key_of_other_system_is_refused(tmp_path, system, key):
    (path := tmp_path / "rules.toml").write_text(f"[ship.galley]\n{key} = 5\n")
    with CliDriver(tmp_path / "test.db", system=system) as driver:
        assert f"Unknown key ship.galley.{key}" in driver.assert_refused(f"rulebook load '{path}'")
