"""Rulebook file export and loading, including formatting variants and invalid input."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cli_driver import CliDriver
from support.rulebooks import (
    FOUR_SUCCESSES_RULEBOOK,
    SLOOP_RULEBOOK,
    format_load_command,
    load_rulebook,
    patch_built_in_rulebook,
)

from decklog import Refusal
from decklog import events as ev
from decklog.actions.base.field_types import MAX_RULEBOOK_LENGTH
from decklog.projections.state import State
from decklog.rules.rulebook.calendars import read_built_in_calendars
from decklog.rules.rulebook.overrides import (
    apply_overrides,
    get_rulebook,
    read_built_in_rulebooks,
)
from decklog.rules.rulebook.parser import parse_rulebook_tables
from decklog.rules.rulebook.sections import SECTIONS, flatten_rulebook
from decklog.rules.rulebook.serializer import serialize_rulebook

BUILT_IN_RULEBOOK = get_rulebook(State())
BUILT_IN_TOML = "\n".join(read_built_in_rulebooks("pf1"))
BUILT_IN_TEXT = f"{BUILT_IN_TOML}\n{read_built_in_calendars()}"


def test_new_campaign_exports_built_in_rulebook_and_reload_changes_nothing(empty_campaign):
    assert empty_campaign.run_commands("rulebook export")["text"] == BUILT_IN_TEXT
    assert load_rulebook(empty_campaign, BUILT_IN_TEXT)["text"] == [
        "A rulebook is loaded, and changes nothing."
    ]


def test_built_in_settings_equal_event_defaults():
    assert vars(BUILT_IN_RULEBOOK.settings) == vars(ev.Settings())


def test_stored_rulebook_keys_are_unchanged():
    """Logs store these keys: add new keys here, and never remove a released key."""
    stored_keys = {
        "settings": (
            "catch_bonus engineer_dc engineer_speed short_shots escape_wins calendar order"
        ),
        "chase": "successes catch_modifier shortcut_cost shortcut_gain",
        "chase.track.0": "distance minutes",
        "approach": "ranges crew_shots",
        "damage": "broken_structure_penalty helm_penalty fitted_ram stabilize_dc "
        "nonlethal_penalty ranged_percent adamantine_hardness ship_immune",
        "ship.junk": "ac hardness structure sails oars tiller speed min_crew ram",
        "part.oars": "ac hardness double_from",
        "engine.cannon": "damage crew min_range dc deals",
        "spell.close": "feet more_feet levels",
    }
    assert {
        heading: " ".join(flatten_rulebook(BUILT_IN_RULEBOOK)[heading]) for heading in stored_keys
    } == stored_keys


def test_export_round_trips_house_rules_to_another_campaign(empty_campaign, tmp_path):
    load_rulebook(
        empty_campaign,
        SLOOP_RULEBOOK
        + FOUR_SUCCESSES_RULEBOOK
        + '[engine."Ærø \'gun\'"]\ndamage = "2d6"\ncrew = 1',
    )
    empty_campaign.run_commands(
        "setting --engineer-dc 18", f"rulebook export -o '{tmp_path / 'out.toml'}'"
    )
    exported_toml = (tmp_path / "out.toml").read_text(encoding="utf-8")
    assert tomllib.loads(exported_toml)["ship"]["sloop"]["min-crew"] == 8
    assert "# So many successes end it" in exported_toml
    with CliDriver(tmp_path / "other.db") as driver:
        load_rulebook(driver, exported_toml)
        assert driver.campaign.export_rulebook() == exported_toml
        assert driver.status["settings"]["engineer_dc"] == 18


def test_keys_omitted_from_file_keep_current_values(empty_campaign):
    load_rulebook(empty_campaign, SLOOP_RULEBOOK)
    lines = load_rulebook(empty_campaign, "[ship.sloop]\nspeed = 9\n[ship.junk]\nspeed = 6\n")[
        "text"
    ]
    assert lines == ["A rulebook is loaded.", "Ship type sloop: speed 7 → 9."]
    empty_campaign.run_commands("ship add Tern --type sloop")
    assert (
        empty_campaign.get_ship("Tern")["speed"],
        empty_campaign.get_ship("Tern")["min_crew"],
    ) == (9, 8)


@pytest.mark.parametrize(
    "toml",
    [
        ("\ufeff" + SLOOP_RULEBOOK).replace("\n", "\r\n"),
        SLOOP_RULEBOOK.replace('"4d8"', "“4D8”"),
        SLOOP_RULEBOOK.replace("ship.sloop", 'Ships."Sloop"').replace("min-crew", "Min_Crew"),
        SLOOP_RULEBOOK.replace("700", '"700"'),
        f"```toml\n{SLOOP_RULEBOOK}```\n",
        SLOOP_RULEBOOK + "# load it with --secret",
    ],
)
def test_formatting_variants_load_same_values_as_canonical_file(empty_campaign, toml):
    load_rulebook(empty_campaign, toml)
    assert flatten_rulebook(get_rulebook(empty_campaign.campaign.state())) == flatten_rulebook(
        apply_overrides(BUILT_IN_RULEBOOK, parse_rulebook_tables(SLOOP_RULEBOOK))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("toml", "expected_message"),
    [
        ("[ship.junk]\nsped = 1", "Unknown key ship.junk.sped. Did you mean speed?"),
        ("[shp.junk]\nspeed = 1", "Unknown key shp. Did you mean ship?"),
        ("[ship.jnuk]\nspeed = 1", "lacks ac, hardness, structure, min-crew and ram"),
        ("[ship.jnuk]\nspeed = 1", "unless you meant junk"),
        ("[engine.gun]\ncrew = 1", "engine.gun is new, and lacks damage"),
        ("[part.mast]\nac = 1\nhardness = 1", "Unknown key part.mast"),
        ("[ship.junk]\nspeed = 90", "ship.junk.speed: A speed is a rating of at most 20, not 90."),
        (SLOOP_RULEBOOK.replace("sails = 200", ""), "ship.sloop: She has neither sails nor oars."),
        ("[ship.junk]\nHP = 90", "A hull's hit points are called structure."),
        ("[engine.cannon]\nrange = 200", "Every engine reaches every range"),
        (
            "[approach]\nranges = [2,400, 600, 200]",
            "approach.ranges: The ranges [2, 400, 600, 200]",
        ),
        ("[ship.junk]\nac = 1\nac = 2", "'ac = 2'. It is given twice."),
        ("[ship.Large Warship]", "several words with hyphens"),
        ("[ship.junk]\nmin crew = 2", "several words with hyphens"),
        ("speed = 7", "speed is under no heading"),
        ("[ship]\nspeed = 7", "ship.speed must be a table"),
        ("[ship.junk.sails]\nhp = 7", "ship.junk.sails must be a single value"),
        ('[ship.junk]\nspeed = "fast"', "ship.junk.speed must be a whole number, not 'fast'"),
        ("[ship.junk]\nspeed = true", "ship.junk.speed must be a whole number"),
        ("[ship.junk]\nmin-crew = -1", "ship.junk.min-crew must be at least 0"),
        ("[ship.junk]\nstructure = 0", "ship.junk.structure must be at least 1"),
        ("[ship.junk]\nstructure = 1.200", "ship.junk.structure '1.200' is ambiguous"),
        ('[ship.junk]\nram = "8x8"', "ship.junk.ram: Cannot read"),
        ("\n\n[ship.junk]\nram = 8d8", "line 4, column 8). It says 'ram = 8d8'. Dice and other"),
        ("[ship.junk]\nmin-crew = 1\nmin_crew = 2", "ship.junk.min-crew is given twice"),
        ('[ship."a.b"]\nac = 1', "ship.a.b cannot be a name"),
        ("[chase]\nsuccesses = 4", "chase.track needs lead -3 and 3 too"),
        ("[chase]\nsuccesses = 11", "chase.successes must be at most 10"),
        ("[chase]\nshortcut-cost = 2", "chase.shortcut-cost must be at most 0"),
        (
            FOUR_SUCCESSES_RULEBOOK.replace("successes = 4", ""),
            "chase.track.3 is outside a chase to 3",
        ),
        ("[chase.track]\n1 = { distance = 3 }", "chase.track.1.distance must be text in quotes"),
        ("[chase.track]\n1 = { minutes = 0 }", "chase.track.1.minutes must be at least 1"),
        ("[approach]\nranges = [90, 90]", "approach.ranges: There must be 1 to 20 ranges"),
        ("[approach]\nranges = 90", "approach.ranges must be a list"),
        ('[settings]\ncatch-bonus = "no"', "settings.catch-bonus must be 'contest' or 'shown'"),
        ('[[ship]]\nname = "Tern"', "Use `ship import`"),
        ("# nothing", "sets no values"),
        (SLOOP_RULEBOOK.encode("utf-16"), "not UTF-8"),
        pytest.param("#" * (MAX_RULEBOOK_LENGTH + 1), "at most 100,000 characters", id="too long"),
    ],
)
def test_invalid_file_is_refused_with_specific_message(empty_campaign, toml, expected_message):
    assert expected_message in empty_campaign.assert_refused(
        format_load_command(empty_campaign, toml)
    )
    assert empty_campaign.campaign.export_rulebook() == BUILT_IN_TEXT


def assert_round_trips_or_is_refused(toml):
    try:
        rulebook = apply_overrides(BUILT_IN_RULEBOOK, parse_rulebook_tables(toml))
    except Refusal:
        return
    serialized = serialize_rulebook(rulebook)
    reparsed = apply_overrides(BUILT_IN_RULEBOOK, parse_rulebook_tables(serialized))
    assert serialize_rulebook(reparsed) == serialized


HEADINGS = st.sampled_from(["chase", "chase.track", "approach", "ship", "ship.junk", "engine.x"])
KEYS = st.sampled_from(["successes", "track", "ranges", "ram", "junk", "crew", "1", "-7", "'é'"])
VALUES = st.sampled_from(
    ["0", "2", "-1", "1e9", "nan", '""', '"2d6"', "[]", "[[1]]", "[{a=1}]", "{}", "07:32:00"]
) | st.sampled_from(['{distance="x", minutes=1}', "{a={b={c=1}}}", "{distance={}}", "9" * 5000])


@pytest.mark.slow
@given(st.lists(st.tuples(HEADINGS, KEYS, VALUES), min_size=1, max_size=2))
def test_any_value_under_any_key_round_trips_or_is_refused(assignments):
    assert_round_trips_or_is_refused(
        "".join(f"[{heading}]\n{key} = {value}\n" for heading, key, value in assignments)
    )


@pytest.mark.slow
@given(st.integers(0, len(BUILT_IN_TOML)), st.integers(0, 30), st.text(max_size=5))
def test_mutated_file_round_trips_or_is_refused(offset, length, replacement):
    assert_round_trips_or_is_refused(
        BUILT_IN_TOML[:offset] + replacement + BUILT_IN_TOML[offset + length :]
    )


def test_track_lead_key_accepts_plus_sign(empty_campaign):
    load_rulebook(empty_campaign, '[chase.track]\n+1 = { distance = "2 miles" }')
    assert get_rulebook(empty_campaign.campaign.state()).chase.track["1"].distance == "2 miles"


def test_roll_loads_only_the_sections_that_it_reads(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("chase gull wren")
    patch_built_in_rulebook(monkeypatch, SLOOP_RULEBOOK)  # also empties the cache
    two_ship_campaign.run_commands("round 14 9")
    loaded_names = SECTIONS.keys() & vars(get_rulebook(State()))
    assert {"settings"} <= loaded_names <= {"settings", "chase", "damage"}
