"""`group_for_page` collapses a long run of routine records into one group."""

import pytest

from decklog.projections.narrative.grouping import group_for_page


@pytest.mark.parametrize("command", ['engine add gull "6 cannon"', 'person add wren "6 pirates"'])
def test_group_for_page_collapses_run_of_similar_records(two_ship_campaign, command):
    two_ship_campaign.run_commands(command)
    [entry] = two_ship_campaign.campaign.log(last=1)
    assert len(entry.lines) >= 6
    assert len(list(group_for_page(entry.lines))) <= len(entry.lines) - 5
