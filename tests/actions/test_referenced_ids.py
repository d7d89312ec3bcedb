"""An action reports the ids in its reference fields, and no other text."""

import pytest

from decklog import actions
from decklog.actions.base.action import get_stored_action_ids


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (actions.Chase(pursuer="@s2", quarry="@s3"), {"@s2", "@s3"}),
        (actions.Fight(name=("@p4.1,@p4.2", "@s2")), {"@p4.1", "@p4.2", "@s2"}),
        (actions.Round(mod=("@s2:+2 fog, @s9",), engineer=("14", "@s3:9")), {"@s2", "@s3"}),
        (actions.Note(text="@s2", reason="@s3,@s4"), set()),
    ],
)
def test_referenced_ids_come_from_reference_fields_only(action, expected):
    assert action.get_referenced_ids() == expected
    assert get_stored_action_ids(action.to_stored()) == expected


def test_entry_without_action_references_nothing():
    assert get_stored_action_ids(None) == set()


def test_any_field_of_an_unknown_action_may_hold_ids():
    stored = {"type": "parley", "version": 1, "with": {"a": "@s2,@p3", "b": ["@s4:+1"], "c": 5}}
    assert get_stored_action_ids(stored) == {"@s2", "@p3", "@s4"}
