"""Selecting a game system, and what each system lacks."""

import re
from pathlib import Path

import pytest
from support.rulebooks import format_load_command, load_rulebook

from decklog import Campaign, actions, rules
from decklog.application.availability.query import ActionAvailability
from decklog.errors.exceptions import InvalidInputError
from decklog.web.forms.builder import build_form


def test_unknown_system_is_refused_before_a_database_is_created(tmp_path):
    with pytest.raises(InvalidInputError, match="Unknown game system '4e'"):
        Campaign.create("Reef", tmp_path / "reef.db", system="4e")
    assert not (tmp_path / "reef.db").exists()


def test_system_is_in_the_log_and_outlasts_a_restart(fifth_edition_campaign):
    fifth_edition_campaign.restart()
    assert "The game is D&D 5e." in fifth_edition_campaign.get_output("log")
    assert fifth_edition_campaign.status["settings"]["srd"] == "5.2"


def test_option_of_another_system_is_refused(empty_campaign):
    assert "Pathfinder 1e, which has no --srd" in empty_campaign.assert_refused("setting --srd 5.1")
    load_command = format_load_command(empty_campaign, "[settings]\nsrd = 5.1")
    assert "Unknown key settings.srd" in empty_campaign.assert_refused(load_command)


def test_rulebook_file_selects_the_srd_edition(fifth_edition_campaign):
    load_rulebook(fifth_edition_campaign, "[settings]\nsrd = 5.1")
    assert fifth_edition_campaign.status["settings"]["srd"] == "5.1"


@pytest.mark.parametrize(("system", "is_listed"), [("pf1", False), ("5e", True)])
def test_help_and_form_list_only_the_options_of_the_system(empty_campaign, is_listed):
    assert ("--srd" in empty_campaign.get_output("help setting")) == is_listed
    draft = ActionAvailability(empty_campaign.campaign.state()).create_draft(actions.Setting)
    fields = build_form(draft, {}, "button").primary_fields
    assert ("srd" in [field.parameter.field_name for field in fields]) == is_listed


def test_description_of_a_command_does_not_replace_the_help_of_an_option(fifth_edition_campaign):
    assert "their defences count" in fifth_edition_campaign.get_output("help damage")
    assert "their defences count" not in fifth_edition_campaign.get_output("help attack")


def test_only_the_registry_reads_the_system_of_a_state():
    package_directory = Path(rules.__file__).resolve().parent.parent
    readers = [
        path.relative_to(package_directory).as_posix()
        for name in ("rules", "projections", "application", "cli", "web", "exporters")
        for path in (package_directory / name).rglob("*.py")
        if re.search(r"state(\(\))?\.system\b", path.read_text(encoding="utf-8"))
    ]
    assert sorted(readers) == ["projections/folds/rulebook.py", "rules/game_system/registry.py"]


@pytest.mark.parametrize("verb", ["add", "set", "paste", "import"])
def test_pathfinder_person_has_no_saves_option(empty_campaign, verb):
    assert "--saves" not in empty_campaign.get_output(f"help person {verb}")
