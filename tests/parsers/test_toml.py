"""Keys and strings survive reading and writing TOML."""

import tomllib

import pytest

from decklog import Campaign, actions
from decklog.parsers.toml import parse_toml


@pytest.mark.parametrize(
    "toml", ['[weapons]\n"épique" = "durandal"', '[engine."épique"]\ndamage = "2d6"\ncrew = 1']
)
def test_non_ascii_rulebook_key_survives_export_and_load(empty_campaign, tmp_path, toml):
    empty_campaign.campaign.play(actions.RulebookLoad(toml=toml))
    exported_toml = empty_campaign.campaign.export_rulebook()
    assert '"épique"' in exported_toml
    with Campaign.create("Other", tmp_path / "other.db") as other_campaign:
        other_campaign.play(actions.RulebookLoad(toml=exported_toml))
        assert other_campaign.export_rulebook() == exported_toml


@pytest.mark.parametrize("delimiter", ['"""', "'''"])
@pytest.mark.parametrize(
    "content", ["“Old” Tom – ‘the Gull’", "a\n“b”\n‘c’\n− 2×3", "a\n```\n# “b”", "+1 = it's “so”"]
)
def test_multiline_string_is_unchanged_and_curly_quotes_outside_it_are_read(delimiter, content):
    toml = f"before = “a”\ntext = {delimiter}\n{content}{delimiter} # it's\nafter = ‘b’\nn = −2"
    assert parse_toml(toml, "") == {"before": "a", "text": content, "after": "b", "n": -2}


def test_fleet_export_escapes_control_characters(empty_campaign):
    name = 'a"\\\x1b\x9b\u202e\nb'
    empty_campaign.campaign.play(actions.ShipAdd(name=name))
    exported_toml = empty_campaign.campaign.export_fleet()
    assert exported_toml.replace("\n", "").isprintable()
    assert tomllib.loads(exported_toml)["ship"][0]["name"] == name
