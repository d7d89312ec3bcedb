"""A search of a long log formats only the entries that can match."""

import pytest

from decklog import actions
from decklog.application.queries import log_search, text_search

FILLER = [actions.Tally(name="rum", amount=1)] * 70


@pytest.fixture
def formatted_numbers(monkeypatch):
    """Treat every log as long, and return the list of the entries whose records are built."""
    numbers, build_gm_records = [], log_search.build_gm_records

    def build_and_record(decision, state):
        numbers.append(decision.number)
        return build_gm_records(decision, state)

    monkeypatch.setattr(log_search, "_MIN_STEM_FILTER_LENGTH", 0)
    monkeypatch.setattr(log_search, "build_gm_records", build_and_record)
    return numbers


def search(driver, **filters):
    return [entry.entry for entry in driver.campaign.log(**filters)]


@pytest.mark.slow
def test_name_is_found_in_entries_that_store_only_its_id(two_ship_campaign, formatted_numbers):
    driver = two_ship_campaign
    driver.run_commands("person add gull Tavion --hp 20")
    driver.campaign.play_all(FILLER)
    driver.run_commands("damage Tavion 3", "person set Tavion --name Quill")
    driver.campaign.play_all(FILLER)
    driver.run_commands("damage Quill 3")
    assert search(driver, text="tavion") == [4, 75, 76]
    assert max(formatted_numbers) < 130  # the state has lost the name
    assert search(driver, text="quill", last=1) == [147]


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("A [[Tavion|smuggler]] waits.", "a smuggler waits"),
        ("The [[sea]]wyrm sleeps.", "seawyrm"),
        ("Ｗｙｖｅｒｎ!", "wyvern"),
        ("Маяк горит.", "маяк"),
    ],
)
@pytest.mark.usefixtures("formatted_numbers")
def test_note_is_found_as_it_is_displayed(two_ship_campaign, note, text):
    two_ship_campaign.campaign.play(actions.Note(text=note))
    assert search(two_ship_campaign, text=text) == [4]


@pytest.mark.usefixtures("formatted_numbers")
def test_amended_entry_is_found_by_its_new_text(two_ship_campaign):
    two_ship_campaign.run_commands("note A wyvern.", "amend 4 note A basilisk.")
    assert search(two_ship_campaign, text="basilisk") == [4]
    assert search(two_ship_campaign, text="wyvern") == []


def test_type_filter_formats_only_its_matches(two_ship_campaign, formatted_numbers):
    two_ship_campaign.run_commands("note Fog.", "tally rum 1")
    assert search(two_ship_campaign, event_type="note") == formatted_numbers == [4]


def test_attack_is_condensed_only_if_it_can_have_each_word(two_ship_campaign, monkeypatch):
    driver = two_ship_campaign
    driver.run_commands(
        "person add gull Mara --hp 20 --ac 10",
        "person add wren Voss --hp 20 --ac 10",
        "fight Mara --against Voss",
        "attack Voss 20 3 --by Mara --with 1d6/x2 --confirm 2 --anyway",
    )
    assert search(driver, text="unconfirmed: a hit") == [driver.campaign.head]
    monkeypatch.delattr(text_search, "group_attacks")
    assert search(driver, text="a critical") == []
