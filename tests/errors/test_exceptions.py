"""Each category of error has its own exception class."""

import ast
import pickle
from pathlib import Path

import pytest

import decklog
from decklog import Campaign, actions


@pytest.mark.parametrize(
    ("action_type", "fields", "expected_class", "expected_parameters"),
    [
        (actions.Round, {"first": 21}, decklog.InvalidInputError, ()),
        (actions.Repair, {"ship": "Kraken"}, decklog.NotFoundError, ()),
        (actions.Cover, {"end": True}, decklog.RuleViolationError, ("end",)),
    ],
)
def test_refused_action_raises_specific_class(
    chase_campaign, action_type, fields, expected_class, expected_parameters
):
    with pytest.raises(expected_class) as error:
        chase_campaign.campaign.play(action_type(**fields))
    assert error.value.parameters == expected_parameters


def test_unreadable_database_raises_storage_error(tmp_path):
    (tmp_path / "notes.db").write_text("This is not a database. " * 20, encoding="utf-8")
    with pytest.raises(decklog.StorageError):
        Campaign.open(tmp_path / "notes.db")


@pytest.mark.slow
def test_source_never_instantiates_the_base_class():
    paths = list(Path(decklog.__file__).parent.rglob("*.py", recurse_symlinks=True))
    assert len(paths) > 300
    for path in paths:
        nodes = ast.walk(ast.parse(path.read_bytes()))
        callees = (node.func for node in nodes if isinstance(node, ast.Call))
        assert "Refusal" not in (callee.id for callee in callees if isinstance(callee, ast.Name)), (
            path
        )


def test_error_with_its_own_constructor_survives_pickling(chase_campaign):
    """A process pool pickles the exception that a worker raises."""
    with pytest.raises(decklog.Conflict) as error:
        chase_campaign.campaign.strike(2)
    restored = pickle.loads(pickle.dumps(error.value))
    assert (type(restored), str(restored)) == (decklog.Conflict, str(error.value))
    assert restored.ways == ["go-ahead"]


def test_strike_refuses_keep_outcome_and_records_nothing(chase_campaign):
    with pytest.raises(decklog.InvalidInputError, match="Use stop or go-ahead"):
        chase_campaign.campaign.strike(2, on_conflict="keep-outcome")
    assert chase_campaign.campaign.head == 4
