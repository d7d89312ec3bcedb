"""Folds copy their results from events."""

import pytest

from decklog import events as ev
from decklog.projections.folds import evolve


def evolve_current_state(driver, event):
    evolve(state := driver.campaign.state(), [event])
    return state


def test_modifiers_aged_fold_copies_countdowns_from_event(chase_campaign):
    [added_event] = chase_campaign.get_events("modifier add gull 2 luck --rounds 3")
    modifier_id = added_event["modifier"]
    aged_event = ev.ModifiersAged(left={modifier_id: ev.Countdown(rounds=9, wait=4)})
    modifier = evolve_current_state(chase_campaign, aged_event).encounter.modifiers[modifier_id]
    assert (modifier.rounds, modifier.wait) == (9, 4)
    assert chase_campaign.get_events("round 9 9", "modifiers-aged")[0]["left"] == {
        modifier_id: {"rounds": 2, "wait": 0}
    }


def test_quick_chase_folds_copy_lead_from_event(two_ship_campaign):
    two_ship_campaign.run_commands("chase gull wren --rules quick")
    assert (
        evolve_current_state(
            two_ship_campaign, ev.RollWon(ship="@s2", wins=(1, 0), lead=7)
        ).chase.lead
        == 7
    )
    assert (
        evolve_current_state(two_ship_campaign, ev.WinsRuled(wins=(1, 0), lead=7)).chase.lead == 7
    )
    assert two_ship_campaign.get_events("round 2 19", "roll-won")[0]["lead"] == -1
    assert two_ship_campaign.get_events("ruling --first-wins 1", "wins-ruled")[0]["lead"] == 0


@pytest.mark.parametrize("hiding_tried", [True, False])
def test_time_passed_fold_copies_hiding_tried_from_event(chase_campaign, hiding_tried):
    chase_campaign.run_commands("cover", "hide 2 19")
    event = ev.TimePassed(minutes=15, miles=1, hiding_tried=hiding_tried)
    assert evolve_current_state(chase_campaign, event).chase.hiding_tried is hiding_tried
