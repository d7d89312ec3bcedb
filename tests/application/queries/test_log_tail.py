"""The cached tail of the log always equals a new search."""

import pytest
from support.action_generator import ActionGenerator, get_seeds

from decklog.application.queries import log_tail


def summarize(entries):
    return [
        vars(entry) | {"lines": [line.text for line in entry.lines], "was": None}
        for entry in entries
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", get_seeds(2))
def test_tail_equals_a_search_after_each_random_entry(empty_campaign, seed):
    campaign = empty_campaign.campaign
    generator, tail = ActionGenerator(campaign, seed), campaign.create_log_tail(8)
    generator.create_fleet()
    for _ in range(100):
        generator.play_action()
        if generator.sample_boolean(0.2):
            campaign.undo()
        assert summarize(tail.read_entries(campaign.head)) == summarize(campaign.log(last=8))


def test_only_a_correction_or_a_skipped_session_searches_again(two_ship_campaign, monkeypatch):
    campaign, searched_tips = two_ship_campaign.campaign, []
    tail, search_log = campaign.create_log_tail(3), log_tail.search_log

    def record_search(*arguments):
        searched_tips.append(arguments[-1])
        return search_log(*arguments)

    monkeypatch.setattr(log_tail, "search_log", record_search)
    lines = ("note fog", "note rain", "undo", "redo", "amend 4 note mist", "undo")
    for line in (*lines, "session start --number 5"):
        two_ship_campaign.run_commands(line)
        assert summarize(tail.read_entries(campaign.head)) == summarize(campaign.log(last=3))
    assert searched_tips == [4, 8, 10]
