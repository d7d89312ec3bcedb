"""`Simulator`: dry runs follow the same steps as a real decision, and never mutate the state."""

import pytest

from decklog import Refusal, actions
from decklog import events as ev
from decklog.errors.exceptions import PhaseError
from decklog.projections.copying import deep_copy_state
from decklog.rules import simulator as simulator_module
from decklog.rules.encounter.modifiers import count_down_modifiers
from decklog.rules.simulator import DivergenceError, Simulator

# The import adds two ships, then fails because the third duplicates the name of the first.
PARTLY_VALID_FLEET = "".join(f'[[ship]]\nname = "{name}"\n' for name in ("Tern", "Auk", "Tern"))


def get_ship_names(state):
    return [ship.name for ship in state.ships.values()]


def test_each_decision_starts_from_the_unchanged_state(two_ship_campaign):
    state = two_ship_campaign.campaign.state()
    expected_state, simulator = deep_copy_state(state), Simulator(state)
    first_decision = simulator.decide(actions.ShipAdd(name="Tern"))
    assert simulator.decide(actions.ShipAdd(name="Tern")) == first_decision
    assert state == expected_state


def test_refusal_after_emitted_events_does_not_affect_the_next_decision(two_ship_campaign):
    simulator = Simulator(two_ship_campaign.campaign.state())
    with pytest.raises(Refusal, match="Tern"):
        simulator.decide(actions.ShipImport(toml=PARTLY_VALID_FLEET))
    result_state = simulator.run(actions.ShipAdd(name="Auk")).state
    assert get_ship_names(result_state) == ["Black Gull", "Sea Wren", "Auk"]


def test_state_returned_by_run_is_not_reused(two_ship_campaign):
    simulator = Simulator(two_ship_campaign.campaign.state())
    result_state = simulator.run(actions.Note(text="Calm.")).state
    simulator.decide(actions.ShipAdd(name="Tern"))
    assert get_ship_names(result_state) == ["Black Gull", "Sea Wren"]


def test_refusals_that_emit_nothing_share_one_copy(two_ship_campaign, monkeypatch):
    copies, copy_state = [], simulator_module.copy_state

    def count_copy(*arguments):
        copies.append(arguments)
        return copy_state(*arguments)

    simulator = Simulator(two_ship_campaign.campaign.state())
    monkeypatch.setattr(simulator_module, "copy_state", count_copy)
    assert not any(simulator.accepts(actions.Round, {}) for _ in range(5))
    assert len(copies) == 1


@pytest.mark.parametrize("last_dry_run", [None, "Tern", "Auk"])
def test_advance_applies_events_regardless_of_the_last_dry_run(two_ship_campaign, last_dry_run):
    state = two_ship_campaign.campaign.state()
    events = Simulator(state).decide(actions.ShipAdd(name="Tern")).events
    simulator = Simulator(state)
    simulator.accepts(actions.Round, {})
    if last_dry_run:
        simulator.decide(actions.ShipAdd(name=last_dry_run))
    simulator.advance(events)
    result_state = simulator.run(actions.Note(text="Calm.")).state
    assert get_ship_names(result_state) == get_ship_names(simulator.state)
    assert get_ship_names(result_state) == [*get_ship_names(state), "Tern"]


def test_needs_ruling_distinguishes_valid_overridable_and_invalid_actions(chase_campaign):
    simulator = Simulator(chase_campaign.campaign.state())
    assert not simulator.needs_ruling(actions.Round, {})
    assert simulator.needs_ruling(actions.Grapple, {})
    with pytest.raises(Refusal, match="d20"):
        simulator.needs_ruling(actions.Round, {"first": 21})


def test_only_run_offers_the_override(chase_campaign):
    simulator = Simulator(chase_campaign.campaign.state())
    for method, is_offered in ((simulator.decide, False), (simulator.run, True)):
        with pytest.raises(PhaseError) as error:
            method(actions.Grapple())
        assert error.value.is_offered is is_offered


def test_accepts_applies_the_secrecy_check_that_follows_the_handler(two_ship_campaign):
    simulator = Simulator(two_ship_campaign.campaign.state())
    fields = {"ship": "gull", "name": "Grey Gull"}
    assert simulator.accepts(actions.ShipRename, fields)
    assert not simulator.accepts(actions.ShipRename, fields | {"secret": True})


def test_paste_preview_is_refused_like_the_paste(two_ship_campaign):
    action = actions.PersonPaste(text="Eel\nAC 14; hp 9", ship="gull", hidden=False, secret=True)
    with pytest.raises(Refusal, match="cannot be secret"):
        two_ship_campaign.campaign.paste(action, preview=True)


def test_expected_events_match_a_decision_that_conceals(two_ship_campaign):
    two_ship_campaign.run_commands("ship add Tern")
    simulator = Simulator(two_ship_campaign.campaign.state())
    action = actions.Chase(pursuer="tern", quarry="wren", secret=True)
    events = simulator.decide(action).events
    assert isinstance(events[0], ev.Concealed)
    assert simulator.decide(action, expected_events=events).events == events


@pytest.mark.parametrize("expected_slice", [slice(0, 1), slice(1, 2), slice(0, 3)])
def test_mismatched_expected_events_raise_divergence_error(two_ship_campaign, expected_slice):
    simulator = Simulator(two_ship_campaign.campaign.state())
    action = actions.Note(text="Calm.", reason="No wind.")
    events = simulator.decide(action).events
    with pytest.raises(DivergenceError):
        simulator.decide(action, expected_events=(events * 2)[expected_slice])


def test_forecast_ends_when_the_last_timed_modifier_expires(chase_campaign):
    chase_campaign.run_commands("modifier add gull 2 luck --rounds 2")
    state = chase_campaign.campaign.state()
    states = Simulator(state).forecast(count_down_modifiers)
    assert [len(future_state.encounter.modifiers) for future_state in states] == [1, 1, 0]
    assert len(state.encounter.modifiers) == 1
