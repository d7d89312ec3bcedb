"""Benchmarks of play: each feature through each interface, and a `round` beside its baselines."""

import sys
from collections.abc import Sequence
from functools import partial

import baselines
import features
from features import ROUND, Feature
from interfaces import OneShotInterface, PythonInterface, ShellInterface, Target, WebInterface
from table import ONE_SHOT, PYTHON, Result, format_duration
from timing import measure_medians, time_call
from versions import CHECKOUT, RELEASE_NAME
from workspace import Benchmarks, Workspace

from decklog import Campaign, actions

_INTERFACE_CLASSES = (PythonInterface, ShellInterface, WebInterface, OneShotInterface)
_SECONDS_PER_TARGET = 0.15  # for one feature through one interface
_BARE_IMPORTS = "import click, sqlalchemy, pydantic, jsonschema"
_5E_SCRIPT = """ship add Gull --party
ship add Wren
person add Gull Mara --hp 60 --weapon 1d8+4 --attack 9
person add Wren Voss --hp 200 --ac 14
board Gull Wren
initiative"""


def measure_feature(
    feature: Feature, workspace: Workspace, target: Target, compared: Sequence[Target] = ()
) -> Result:
    """Time `feature` in `target`. If that is the large campaign, compare it with the small one."""
    result = Result()
    is_large = target == workspace.large
    targets = (target, *([workspace.small] if is_large else []), *compared)
    for interface_class in _INTERFACE_CLASSES:
        if not interface_class.supports(feature):
            continue
        trials = {
            index: partial(workspace.get_interface(interface_class, item).time_feature, feature)
            for index, item in enumerate(targets)
        }
        min_repeat_count = 3 if interface_class is OneShotInterface else 7
        medians = measure_medians(trials, _SECONDS_PER_TARGET * len(targets), min_repeat_count)
        result.seconds[interface_class.name] = medians[0]
        if is_large:
            result.growth_ratios.append(medians[0] / medians[1])
        if compared:
            result.release_ratios.append(medians[2] / medians[3])
    return result


def measure_released_feature(feature: Feature, workspace: Workspace) -> Result:
    return measure_feature(feature, workspace, workspace.large, workspace.compared)


def measure_new_feature(feature: Feature, workspace: Workspace) -> Result:
    return measure_feature(feature, workspace, workspace.large)


def measure_5e_attack(workspace: Workspace) -> Result:
    target = workspace.create_campaign(CHECKOUT, _5E_SCRIPT, "--system", "5e")
    attack = actions.Attack(target="Voss", by="Mara", adv=True)
    return measure_feature(
        features.define_action(attack, "Voss --by Mara --adv"), workspace, target
    )


def measure_5e_paste(workspace: Workspace) -> Result:
    target = workspace.create_campaign(CHECKOUT, _5E_SCRIPT, "--system", "5e")
    action = actions.PersonPaste(text=features.FIFTH_EDITION_STAT_BLOCK)
    return measure_feature(features.define_action(action, "hunter.txt"), workspace, target)


def measure_start_up(workspace: Workspace) -> Result:
    trials = {
        index: partial(workspace.get_interface(OneShotInterface, target).time_feature, ROUND)
        for index, target in enumerate((workspace.large, *workspace.compared))
    }
    run_imports = partial(CHECKOUT.run_process, sys.executable, "-c", _BARE_IMPORTS)
    medians = measure_medians({**trials, "imports": lambda _: time_call(run_imports)}, 15)
    result = Result({ONE_SHOT: medians[0]})
    result.remark = f"{medians[0] / medians['imports']:.2f}× bare imports"
    if workspace.compared:
        result.release_ratios = [medians[1] / medians[2]]
        result.remark += f"; {RELEASE_NAME}: {medians[2] / medians['imports']:.2f}×"
    return result


def measure_commit_overhead(workspace: Workspace) -> Result:
    with Campaign.open(workspace.copy_campaign(workspace.small).path) as campaign:
        payloads = campaign.play(actions.Round()).to_json()["events"]
    python = workspace.get_interface(PythonInterface, workspace.large)
    trials = (
        partial(python.time_feature, ROUND),
        baselines.create_commit_trial(workspace.allocate_path(), str(payloads)),
        workspace.peer.create_action_trial(payloads),
    )
    seconds, *baseline_seconds = measure_medians(dict(enumerate(trials)), 1).values()
    bare_commit, peer = map(format_duration, baseline_seconds)
    return Result({PYTHON: seconds}, remark=f"Bare commit: {bare_commit}; the tuned peer: {peer}")


# Queries come first, while the campaigns still end with the same entries.
BENCHMARKS: Benchmarks = {
    **{
        feature.name: partial(measure, feature)
        for measure, group in (
            (measure_released_feature, features.RELEASED_QUERIES),
            (measure_new_feature, features.NEW_QUERIES),
            (measure_released_feature, features.RELEASED_ACTIONS),
            (measure_new_feature, features.NEW_ACTIONS),
        )
        for feature in group
    },
    "A 5e `attack`, in a new campaign": measure_5e_attack,
    "A 5e `person paste`, in a new campaign": measure_5e_paste,
    "Start-up, as a `round`": measure_start_up,
    "Committing a `round`": measure_commit_overhead,
}
