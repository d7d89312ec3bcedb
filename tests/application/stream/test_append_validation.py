"""An entry is appended only if it matches its schemas and can be read back."""

from dataclasses import replace

import pytest

from decklog import Refusal, actions
from decklog import events as ev
from decklog.events.serialization import schema_validation
from decklog.rules.core.registry import HANDLERS


def patch_handler(monkeypatch, action_type, handle):
    monkeypatch.setitem(HANDLERS, action_type, replace(HANDLERS[action_type], handle=handle))


def is_usable_after_restart(driver):
    driver.restart()
    driver.run_commands("status", "undo")
    return driver.campaign.verify().ok


@pytest.mark.slow
@pytest.mark.parametrize("invalid_value", [10.0, "10", None, float("nan"), object()])
def test_invalid_event_from_handler_is_refused(two_ship_campaign, monkeypatch, invalid_value):
    event = ev.SessionEnded(number=1).model_copy(update={"number": invalid_value})
    patch_handler(monkeypatch, actions.Note, lambda context, action: context.emit(event))
    assert "could not be read back" in two_ship_campaign.assert_refused("note ahoy")
    assert is_usable_after_restart(two_ship_campaign)


def test_invalid_event_in_amendment_is_refused(two_ship_campaign, monkeypatch):
    two_ship_campaign.run_commands("note ahoy")
    tally = ev.TallyChanged(name="rum", change=1, value=1).model_copy(update={"session": 10.0})
    patch_handler(monkeypatch, actions.Note, lambda context, action: context.emit(tally))
    assert "could not be read back" in two_ship_campaign.assert_refused(
        "amend 4 note avast --go-ahead"
    )
    assert is_usable_after_restart(two_ship_campaign)


def test_action_that_handler_updates_with_invalid_value_is_refused(two_ship_campaign, monkeypatch):
    def handle_roll(context, action):
        context.update_action(expression="2d6", dc=10.5)
        context.emit(ev.Noted(text="rolled"))

    patch_handler(monkeypatch, actions.Roll, handle_roll)
    with pytest.warns(UserWarning, match="serializ"):
        assert "`roll` breaks its schema" in two_ship_campaign.assert_refused("roll d6")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["note avast", "amend 4 note avast"])
@pytest.mark.parametrize("schema", ["noted.v1.json", "actions/note.v1.json", "entry.v1.json"])
def test_each_schema_is_checked_on_append(two_ship_campaign, monkeypatch, schema, command):
    two_ship_campaign.run_commands("note ahoy")
    load_validator = schema_validation._load_validator
    strict_validator = load_validator(schema).evolve(schema={"required": ["author"]})
    monkeypatch.setattr(
        schema_validation,
        "_load_validator",
        lambda name: strict_validator if name == schema else load_validator(name),
    )
    assert "breaks its schema" in two_ship_campaign.assert_refused(command)


def test_action_constructed_without_validation_is_validated_on_play(two_ship_campaign):
    action = actions.PersonAdd(ship="gull", name="Mara")
    two_ship_campaign.campaign.play(action.model_copy(update={"hp": 12.0}))
    assert two_ship_campaign.get_person("Mara")["hp"] == 12
    with pytest.raises(Refusal, match="must be a whole number"):
        two_ship_campaign.campaign.play(actions.Damage.model_construct(name="Mara", amount=1.5))
    assert is_usable_after_restart(two_ship_campaign)


@pytest.mark.parametrize("invalid_number", [True, "1", 1.5])
def test_valid_value_does_not_vouch_for_a_similar_invalid_one(invalid_number):
    event = {"type": "session-ended", "version": 1, "number": 1}
    schema_validation.validate_stored_event(event)
    for _ in range(2):
        with pytest.raises(Refusal, match=r"breaks its schema at \$\.number"):
            schema_validation.validate_stored_event(event | {"number": invalid_number})
