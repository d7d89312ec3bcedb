"""`ship paste` in 5e. The stat blocks are invented, in the layouts of published ones."""

import textwrap

import pytest

TERN = """\
Grey Tern
Gargantuan vehicle (90 ft. by 20 ft.)
Creature Capacity 24 crew, 10 passengers
Cargo Capacity 60 tons
Travel Pace 6 miles per hour (144 miles per day)
STR DEX CON INT WIS CHA
18 (+4) 8 (-1) 16 (+3) 0 0 0
Damage Immunities poison, psychic
Actions
Fire Scorpions. She looses her scorpions.
Hull
Armor Class 14
Hit Points 260 (damage threshold 12)
Control: Helm
Armor Class 17
Hit Points 40
Movement: Sails
Armor Class 11
Hit Points 90; -5 ft. speed per 30 damage taken
Speed (water) 50 ft.
Weapons: Scorpions (3)
Armor Class 13
Hit Points 30 each
Ranged Weapon Attack: +7 to hit, range 100/400 ft., one target. Hit: 11 (2d10) piercing damage.
Weapon: Mangonel
Armor Class 13
Hit Points 80
Ranged Weapon Attack: +4 to hit, range 150/600 ft. (can't hit targets within 100 ft. of it), \
one target. Hit: 22 (4d10) bludgeoning damage plus 3 (1d6) fire damage.
Weapon: Naval Ram
Armor Class 19
Hit Points 70 (damage threshold 8)
"""
HEADER = "Ship|Speed|Crew|Passengers|Cargo (Tons)|AC|HP|Damage Threshold|Cost"


def format_markdown(text):
    for label in ("Armor Class", "Hit Points", "Creature Capacity", "Travel Pace"):
        text = text.replace(label, f"- **{label}**")
    for heading in ("Grey Tern", "Hull\n", "Control:", "Movement:", "Weapon:", "Weapons:"):
        text = text.replace(heading, f"\n### {heading}")
    return textwrap.indent(text.replace("Hit:", "*Hit:*"), "> ")


def format_pdf_column(text):
    return "\n".join(textwrap.fill(line, 34) for line in text.splitlines())


@pytest.fixture
def paste_line(tmp_path):
    """Return a function that writes a text to a file, and returns the line that pastes it."""

    def write_text(text):
        (path := tmp_path / "ship.txt").write_text(text, encoding="utf-8")
        return f"ship paste '{path}'"

    return write_text


def get_part_figures(ship):
    return {
        name: (part["ac"], part["max"], part["threshold"]) for name, part in ship["parts"].items()
    }


@pytest.mark.parametrize("format_text", [str, format_markdown, format_pdf_column])
def test_components_are_read(fifth_edition_campaign, paste_line, format_text):
    events = fifth_edition_campaign.get_events(paste_line(format_text(TERN)))
    ship = fifth_edition_campaign.get_ship("Grey Tern")
    assert get_part_figures(ship) == {
        "structure": (14, 260, 12),
        "sails": (11, 90, 0),
        "tiller": (17, 40, 0),
    }
    assert (ship["speed"], ship["crew"], ship["min_crew"]) == (6, 24, 12)
    assert events[0]["sheet"]["fitted_ram"]
    engines = [event["sheet"] for event in events if event["type"] == "engine-mounted"]
    assert [(engine["type"], engine["attack"], engine["min_range"]) for engine in engines] == [
        *[("scorpion", 7, 0)] * 3,
        ("mangonel", 4, 100),
    ]
    assert engines[-1]["damage"] == "4d10[bludgeoning] plus 1d6 fire"
    assert all(engine["manned"] for engine in ship["engines"].values())


def test_several_blocks_add_several_ships(fifth_edition_campaign, paste_line):
    long_block = TERN.replace("Actions\n", "Actions\n" + "She may do much.\n" * 20)
    fifth_edition_campaign.run_commands(paste_line(TERN + long_block.replace("Grey", "Black")))
    ships = fifth_edition_campaign.status["ships"]
    assert {name: len(ship["engines"]) for name, ship in ships.items()} == {
        "Grey Tern": 4,
        "Black Tern": 4,
    }


@pytest.mark.parametrize(
    ("text", "threshold"),
    [
        (f"|{HEADER}|\n|-|-|\n|Cog|3½ mph|12|8|1/2|14|1,200|9|900 GP|", 9),
        (f"{HEADER}\nCog|3 mph|12|—|40|14|1200|—|900 GP".replace("|", "\t"), 0),
        (f"{HEADER}\nCog|3½ mph|12|8|1/2|14|1200|9|9,000 GP".replace("|", " "), 9),
        ("Cog 9,000 gp 3 mph 12 — 40 14 1200 —", 0),
        ("Cog\nAC 14, HP 1200, damage threshold 9, speed 35 ft., crew 12", 9),
    ],
)
def test_vehicle_row_is_read(fifth_edition_campaign, paste_line, text, threshold):
    fifth_edition_campaign.run_commands(paste_line(text))
    ship = fifth_edition_campaign.get_ship("Cog")
    assert get_part_figures(ship)["structure"] == (14, 1200, threshold)
    assert (ship["speed"], ship["min_crew"]) == (3, 12)


def test_block_without_hull_section_keeps_its_weapons(fifth_edition_campaign, paste_line):
    text = (
        "Cog\nArmor Class 14\nHit Points 200\nCrew 9\nCost 900 gp\n"
        "Weapon: 2 Ballistae (Crew: 4 each)\nArmor Class 15\nHit Points 50\n"
        "Bolt. Ranged Weapon Attack: +5 to hit, range 90 ft. Hit: 11 2d10 piercing damage, "
        "and the target is knocked prone."
    )
    reply = fifth_edition_campaign.get_output(paste_line(text))
    ship = fifth_edition_campaign.get_ship("Cog")
    assert (ship["crew"], ship["min_crew"]) == (9, 1)
    assert [engine["attack"] for engine in ship["engines"].values()] == [5, 5]
    assert "knocked prone" in reply.partition("\nRead")[0]


def test_attack_that_is_not_understood_is_not_mounted(fifth_edition_campaign, paste_line):
    reply = fifth_edition_campaign.get_output(paste_line(TERN.replace("+4 to hit", "+? to hit")))
    assert "Weapon: Mangonel" in reply
    assert "mangonel" not in fifth_edition_campaign.get_ship("Grey Tern")["engines"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Eel\nArmor Class 12\nHit Points 9\nSenses passive Perception 10", "a creature's"),
        ("Tern\nAC 2; Hardness 5; hp 900", "another game system's"),
        ("Tern\nA fine ship.", "no hit points"),
        (TERN.replace("Control: Helm\n", ""), "says both"),
    ],
)
def test_other_text_is_refused(fifth_edition_campaign, paste_line, text, message):
    assert message in fifth_edition_campaign.assert_refused(paste_line(text))
