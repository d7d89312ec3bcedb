"""`copy_state` returns an equal state that shares no mutable object with its source."""

from decklog.projections.copying import copy_state, deep_copy_state
from decklog.projections.folds import evolve


def test_copy_state_equals_source_and_reuses_unchanged_people_of_previous_copy(two_ship_campaign):
    two_ship_campaign.run_commands(
        'person add wren "3 pirates" --hp 9', "chase gull wren", "skip boarding"
    )
    campaign = two_ship_campaign.campaign
    state = campaign.state()
    expected, previous_copy = deep_copy_state(state), copy_state(state)
    for command in ("initiative", "damage p1 30", "person retire p2"):
        two_ship_campaign.run_commands(command)
        evolve(previous_copy, campaign._repository.get_entry(campaign.head).events)
    assert previous_copy != state
    *_, last_person_id = state.people

    new_copy = copy_state(state, previous_copy)
    assert new_copy == state == expected
    assert list(new_copy.people) == list(state.people)
    assert (
        new_copy.people[last_person_id]
        is previous_copy.people[last_person_id]
        is not state.people[last_person_id]
    )
