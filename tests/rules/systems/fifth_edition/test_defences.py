"""Resistance, vulnerability and immunity. Each rule's test cites its section of the SRD."""

import pytest
from icepool import d6, d8
from support.player_output import get_player_story
from support.rulebooks import load_rulebook

from decklog.rules.systems.fifth_edition.defence_notation import (
    DAMAGE_TYPES,
    list_damage_types,
    parse_defences,
)

LYCANTHROPE = "bludgeoning, piercing, and slashing from nonmagical attacks that aren't silvered"


def get_damage(campaign, defences, line):
    """Return the damage that `line` deals to a new Troll with the options `defences`."""
    campaign.run_commands("person add Mara --player Ann", f"person add Troll --hp 500 {defences}")
    campaign.run_commands("fight troll")
    return sum(event["amount"] for event in campaign.get_events(line, "person-damaged"))


def test_each_of_the_13_types_can_be_resisted(fifth_edition_campaign):
    """SRD 5.1, Damage Types; SRD 5.2.1, Rules Glossary, Damage Types."""
    assert len(DAMAGE_TYPES) == 13
    campaign = fifth_edition_campaign
    campaign.run_commands(f"person add Troll --hp 500 --resist {','.join(DAMAGE_TYPES)}")
    for damage_type in DAMAGE_TYPES:
        [event] = campaign.get_events(f"damage troll 9 {damage_type}", "person-damaged")
        assert (event["amount"], event["kind"]) == (4, damage_type)


@pytest.mark.parametrize(
    ("defences", "damage", "expected"),
    [
        ("--resist fire", "9 cold", 9),
        ("--resist fire", "9", 9),
        ("--resist all", "9", 4),
        ("--vulnerable fire", "9 fire", 18),
        ("--immune fire --vulnerable fire", "9 fire", 0),
        ("--resist necrotic,all", "20 necrotic", 10),
        ("--resist all --vulnerable fire", "23 fire", 22),
        ("--resist fire", "23 fire --half troll", 5),
    ],
)
def test_resistance_halves_once_after_other_changes_and_then_vulnerability_doubles(
    fifth_edition_campaign, defences, damage, expected
):
    """SRD 5.1, Damage Resistance and Vulnerability; SRD 5.2.1, Order of Application, Immunity."""
    assert get_damage(fifth_edition_campaign, defences, f"damage troll {damage}") == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", 0),
        ("--weapon cutlass", 0),
        ("--weapon 'adamantine cutlass'", 0),
        ("--weapon cutlass --type non-magical", 0),
        ("--weapon 'silvered cutlass'", 9),
        ("--weapon '+1 cutlass'", 9),
        ("--weapon cutlass --type magical", 9),
        ("--weapon torch --type fire", 9),
    ],
)
def test_magic_or_silver_bypasses_a_qualified_defence(fifth_edition_campaign, options, expected):
    """SRD 5.1, Monsters: Vulnerabilities, Resistances, and Immunities; Silvered Weapons."""
    line = f"attack troll t20 t9 --by mara {options}"
    assert get_damage(fifth_edition_campaign, f'--immune "{LYCANTHROPE}"', line) == expected


@pytest.mark.parametrize(("source", "expected"), [("", 4), ("--spell 'ice storm' --by mara", 9)])
def test_spell_is_magical(fifth_edition_campaign, source, expected):
    """SRD 5.1, Monsters: Vulnerabilities, Resistances, and Immunities."""
    line = f"damage troll 9 bludgeoning {source}"
    assert get_damage(fifth_edition_campaign, "--resist nonmagical", line) == expected


@pytest.mark.parametrize(
    ("weapon", "expected"),
    [
        *(("'mace 1d8'", 8), ("'rapier 1d8'", 2), ("'scimitar 1d8'", 4)),
        ("'mace 1d8 piercing'", 2),
        ("'tail spike 1d8'", 2),  # SRD 5.1, Manticore
        ("'tail stinger 1d8'", 2),  # SRD 5.1, Purple Worm
    ],
)
def test_weapon_has_the_type_of_its_dice_or_its_name(fifth_edition_campaign, weapon, expected):
    """SRD 5.1 and SRD 5.2.1, Equipment: Weapons."""
    defences = "--vulnerable bludgeoning --resist piercing"
    line = f"attack troll 15 4 --by mara --weapon {weapon}"
    assert get_damage(fifth_edition_campaign, defences, line) == expected


def test_each_type_of_a_hit_is_summed_and_then_halved(fifth_edition_campaign):
    """SRD 5.2.1, Rules Glossary: Resistance, which applies once to an instance of damage.

    Counting each type of a hit as one instance is decklog's own ruling.
    """
    weapon = "'rapier 1d8 plus 1d6 piercing plus 1d6 poison'"
    line = f"attack troll 15 3,3,5 --by mara --weapon {weapon}"
    assert get_damage(fifth_edition_campaign, "--resist piercing --immune poison", line) == 3


def test_penalty_can_reduce_a_hit_to_no_damage(fifth_edition_campaign):
    """SRD 5.1 and SRD 5.2.1, Damage Rolls."""
    line = "attack troll 15 1 --by mara --weapon 'dagger 1d4-3'"
    assert get_damage(fifth_edition_campaign, "", line) == 0


@pytest.mark.parametrize(
    ("condition", "damage_type", "expected"),
    [
        ("petrified", "fire", 4),
        ("raging", "slashing", 4),
        ("raging", "fire", 9),
        ("'resistant to cold'", "cold", 4),
        ("'fire vulnerability'", "fire", 18),
    ],
)
def test_condition_grants_a_defence(fifth_edition_campaign, condition, damage_type, expected):
    """SRD 5.1, Conditions: Petrified; SRD 5.2.1, Rules Glossary: Petrified. Barbarian: Rage."""
    campaign = fifth_edition_campaign
    campaign.run_commands("person add Troll --hp 50", f"condition add troll {condition}")
    assert campaign.get_events(f"damage troll 9 {damage_type}")[0]["amount"] == expected


def test_players_are_not_told_of_the_resistance_of_a_hidden_condition(fifth_edition_campaign):
    campaign = fifth_edition_campaign
    campaign.run_commands(
        "person add Mara --player Ann",
        "condition add mara 'resistant to cold' --secret",
        "damage mara 9 cold",
    )
    assert "cold resistance" in campaign.get_output("log")
    assert "resist" not in " ".join(get_player_story(campaign))


@pytest.mark.parametrize(
    ("immunity", "condition", "is_prevented"),
    [("poisoned", "poisoned", True), ("poison", "poisoned", False), ("prone", "prone", True)],
)
def test_condition_immunity_is_apart_from_damage_immunity(
    fifth_edition_campaign, immunity, condition, is_prevented
):
    """SRD 5.2.1, Immunity."""
    fifth_edition_campaign.run_commands(f"person add Troll --immune {immunity}")
    event_types = fifth_edition_campaign.get_event_types(f"condition add troll {condition}")
    assert ("condition-prevented" in event_types) == is_prevented


@pytest.mark.parametrize(
    ("text", "expected_items", "expected_phrases"),
    [
        (f"Cold, fire; {LYCANTHROPE}", "cold,fire,nonmagical nonsilvered $", []),
        (
            "bludgeoning, piercing, and slashing damage from nonmagical weapons",
            "nonmagical $",
            [],
        ),
        (
            "acid, bludgeoning, piercing and slashing from nonmagical attacks not made with "
            "adamantine weapons",
            "acid,nonmagical nonadamantine $",
            [],
        ),
        ("nonmagical slashing, piercing", "nonmagical slashing/piercing", []),
        ("nonmagical slashing; piercing", "piercing,nonmagical slashing", []),
        ("poison; charmed and prone", "poison,charmed,prone", []),
        ("fire, cold (in water)", "fire", ["cold (in water)"]),
        ("fire; piercing from magic weapons", "fire", ["piercing from magic weapons"]),
    ],
)
def test_notation_round_trips(text, expected_items, expected_phrases):
    items, phrases = parse_defences(text)
    assert ",".join(items) == expected_items.replace("$", "bludgeoning/piercing/slashing")
    assert phrases == expected_phrases
    assert parse_defences(", ".join(items)) == (items, [])


def test_damage_types_of_items_omit_qualifiers_and_conditions():
    items = ("prone", "nonmagical slashing/piercing", "fire")
    assert list_damage_types(items) == ["fire", "piercing", "slashing"]


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--resist 'fire 10'", "has an amount"),
        ("--resist posion", "Did you mean poison?"),
        ("--resist 'nonmagcal slashing'", "Did you mean nonmagical?"),
        ("--dr 5/magic", "Use --resist"),
    ],
)
def test_defence_that_would_never_apply_is_refused(fifth_edition_campaign, option, expected):
    assert expected in fifth_edition_campaign.assert_refused(f"person add Troll {option}")


def test_expected_damage_matches_icepool(fifth_edition_campaign):
    [attack] = fifth_edition_campaign.run_commands(
        "person add Mara --player Ann --weapon 'cutlass 1d8+2 plus 1d6 fire'",
        "person add Troll --ac 11 --resist slashing,fire --vulnerable fire",
        *("fight troll", "initiative mara 20", "initiative troll 1", "next", "odds"),
    )["attacks"]
    normal, critical = ((count @ d8 + 2) // 2 + count @ d6 // 2 * 2 for count in (1, 2))
    assert attack["damage"] == pytest.approx(float(9 * normal.mean() + critical.mean()) / 20)


@pytest.mark.parametrize(("edition", "expected"), [("5.1", 0), ("5.2", 4)])
def test_petrified_is_immune_to_poison_damage_in_5_1(fifth_edition_campaign, edition, expected):
    """SRD 5.1, Conditions: Petrified; SRD 5.2.1, Rules Glossary: Petrified."""
    campaign = fifth_edition_campaign
    campaign.run_commands(f"setting --srd {edition} --engineer-dc 12", "person add Troll")
    campaign.run_commands("condition add troll petrified")
    assert campaign.get_events("damage troll 9 poison")[0]["amount"] == expected


def test_creature_type_has_only_the_defences_of_a_house_rule(fifth_edition_campaign):
    """SRD 5.2.1, Rules Glossary: Creature Type."""
    campaign = fifth_edition_campaign
    assert get_damage(campaign, "--type undead", "damage troll 9 poison") == 9
    load_rulebook(campaign, "[creature.undead]\nimmune = 'poison'")
    assert campaign.get_events("damage troll 9 poison")[0]["amount"] == 0


def test_petrified_is_immune_to_the_poisoned_condition(fifth_edition_campaign):
    """SRD 5.1, Conditions: Petrified; SRD 5.2.1, Rules Glossary: Petrified."""
    fifth_edition_campaign.run_commands("person add Troll --party", "condition add troll petrified")
    event_types = fifth_edition_campaign.get_event_types("condition add troll poisoned")
    assert event_types == ["condition-prevented"]


@pytest.mark.parametrize(("material", "expected"), [("adamantine", 9), ("silvered", 0)])
def test_adamantine_bypasses_its_qualified_defence(fifth_edition_campaign, material, expected):
    """SRD 5.1, Monsters: Vulnerabilities, Resistances, and Immunities; Iron Golem."""
    option = f'--immune "{LYCANTHROPE.replace("silvered", "adamantine")}"'
    line = f"attack troll t20 t9 --by mara --weapon '{material} cutlass'"
    assert get_damage(fifth_edition_campaign, option, line) == expected
