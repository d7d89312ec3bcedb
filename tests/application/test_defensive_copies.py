"""Mutating an object that `Campaign` returns does not change the log or the state."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from unittest.mock import Mock

import pytest
from pydantic import BaseModel
from support.storage import export_archive

from decklog import Campaign, Refusal, actions
from decklog.application.stream import repository

ACTIONS = [
    actions.ShipAdd(name="Gull", party=True, crew=40),
    actions.ShipAdd(name="Wren"),
    actions.EngineAdd(ship="Gull", name="light ballista"),
    actions.PersonAdd(ship="Gull", name="Mara", weapon="1d6"),
    actions.Chase(pursuer="Gull", quarry="Wren"),
    actions.ModifierAdd(ship="Gull", value=1, name="luck", rounds=2),
    actions.Round(first=12, second=3),
    actions.Skip(),
    actions.Volley(),
    actions.ShipSet(ship="Gull", command=2),
    actions.Close(),
    actions.Damage(name="Wren", amount=5),
    actions.ShipRename(ship="Wren", name="Tern"),
]


def mutate_recursively(value, visited):
    """Clear every dict and list, and set every attribute to None, reachable by public names."""
    if (
        id(value) in visited
        or value is None
        or isinstance(value, str | int | float)
        or callable(value)
    ):
        return
    visited[id(value)] = value
    if isinstance(value, dict | list | tuple | Iterator):
        for child in list(value.values() if isinstance(value, dict) else value):
            mutate_recursively(child, visited)
        if isinstance(value, dict | list):
            value.clear()
        return
    names = vars(value) if isinstance(value, BaseModel) else dir(value)
    public_names = [name for name in names if not name.startswith("_")]
    children = []
    for name in public_names:
        with suppress(AssertionError):  # raised by `chase`, for example, outside a chase
            children.append(getattr(value, name))
    mutate_recursively(children, visited)
    for name in public_names:
        with suppress(AttributeError, ValueError):  # the object is frozen
            setattr(value, name, None)


def run_all_queries(campaign):
    story = campaign.story()
    results = [list(story), story, campaign.state(), campaign.state(2), campaign.status()]
    results += [campaign.state(2, corrected=True), campaign.status(player=True)]
    results += [campaign.log(), campaign.log(corrections=True), campaign.action_of(2)]
    results += [campaign.history(), campaign.stats(), campaign.names("ship")]
    with suppress(Refusal):
        results.append(campaign.odds())
    return results


def play_actions(path, on_results):
    with Campaign.create("Test", path, seed=1) as campaign:
        for stealth, action in enumerate(ACTIONS, 1):
            on_results([campaign.play(action), run_all_queries(campaign)])
            on_results([campaign.undo(), campaign.redo()])
            amended_action = actions.ShipAdd(name="Gull", party=True, crew=40, stealth=stealth)
            on_results([campaign.amend(2, amended_action), run_all_queries(campaign)])
        return export_archive(campaign), campaign.status(), list(campaign.log(corrections=True))


@pytest.mark.slow
def test_mutating_returned_objects_does_not_change_campaign(tmp_path, monkeypatch):
    monkeypatch.setattr(repository, "datetime", Mock(now=lambda: datetime(2027, 3, 14, 20)))
    expected = play_actions(tmp_path / "unmodified.db", lambda results: None)
    assert (
        play_actions(tmp_path / "mutated.db", lambda results: mutate_recursively(results, {}))
        == expected
    )
