"""The stages of the narrative: each event has a sentence, which is formatted only for output."""

import pytest
from support.player_output import export_to_string

from decklog import events as ev
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.projections.narrative.records import FORMATTERS
from decklog.projections.narrative.sections import (
    EncounterEnd,
    PhaseStart,
    Segment,
    split_sections,
)
from decklog.projections.visibility.record_builder import BOOKKEEPING_TYPES


def test_every_event_type_has_a_formatter_or_is_bookkeeping():
    assert FORMATTERS.keys() ^ set(BOOKKEEPING_TYPES) == set(EVENT_TYPES.values())


def test_records_that_an_export_omits_are_not_formatted(two_ship_campaign, monkeypatch):
    monkeypatch.setitem(FORMATTERS, ev.ShipAdded, lambda record: pytest.fail("formatted"))
    two_ship_campaign.run_commands("chase gull wren")
    assert "Black Gull chases Sea Wren" in export_to_string(two_ship_campaign.campaign, "md")


def get_marker_label(marker):
    if isinstance(marker, PhaseStart):
        return marker.phase.name
    return marker.name if isinstance(marker, EncounterEnd) else type(marker).__name__


def test_split_sections_nests_markers_and_keeps_every_record(two_ship_campaign):
    two_ship_campaign.run_commands("session start", "chase gull wren", "session start", "give-up")
    entries = list(two_ship_campaign.campaign.story())[1:]  # without the creation of the campaign
    items = list(split_sections(entries))
    assert [get_marker_label(item) for item in items if not isinstance(item, Segment)] == [
        *("SessionStart", "SessionEnd"),
        *("SessionStart", "EncounterStart", "CHASE", "INTERRUPTED", "SessionEnd"),
        *("SessionStart", "EncounterStart", "ENDED", "SessionEnd"),
    ]
    records = [record for item in items if isinstance(item, Segment) for record in item.records]
    assert records == [record for entry in entries for record in entry.lines]


def test_recap_lists_a_target_whose_name_ends_in_another_targets_name(two_ship_campaign):
    two_ship_campaign.run_commands(
        "ship add 'Pride of Sea Wren'", "engine add gull '2 light ballista'"
    )
    two_ship_campaign.run_commands(
        "engage gull 'Sea Wren'", "join 'Pride of Sea Wren' --with 'Sea Wren'"
    )
    for target in ("Sea Wren", "Pride of Sea Wren"):
        two_ship_campaign.run_commands(
            f"fire gull ballista --target '{target}' --attack 1 --anyway"
        )
    assert (
        "at Sea Wren and Pride of Sea Wren without"
        in two_ship_campaign.campaign.recap().messages[0]
    )
