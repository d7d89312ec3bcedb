"""For every action and option, leaving the option out changes the events or the reply."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from support.action_generator import ActionGenerator, for_each_system, get_seeds
from support.cli_driver import CliDriver

from decklog import Refusal
from decklog.actions.base.action import ACTIONS
from decklog.actions.base.parameters import get_parameters_by_name
from decklog.application.results import build_reply
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.game_system.registry import load_system
from decklog.rules.guidance.next_actions import list_legal_actions, list_overridable_actions

pytestmark = pytest.mark.slow

ALWAYS_REFUSED_OPTIONS = (("reveal", "secret"), ("campaign rename", "secret"))
# These must have an effect somewhere, but have none with one attack, a tally of 0 or one recipient.
CONDITIONAL_FIELDS = ("full", "set", "split")
CHECKS_PER_OPTION = len(get_seeds(5))
MAX_GAME_COUNT = 30


def list_options(system):
    """Return the command and the field of each optional parameter that `system` has."""
    return [
        option
        for command_name, action in ACTIONS.items()
        for parameter in load_system(system).parameter_overrides.get_parameters(action)
        if not parameter.is_required and (not parameter.is_positional or parameter.kind == "dice")
        if (option := (command_name, parameter.field_name)) not in ALWAYS_REFUSED_OPTIONS
    ]


def simulate_action(campaign, action):
    """Return the decision and the reply for `action`, without recording it."""
    dice, number = DiceSource(Random(0)), campaign.head + 1
    action, simulator = campaign._prepare_action(number, action)
    state = simulator.state
    decision, next_state = simulator.run(action, dice, number=number, timestamp="2027-01-01")
    return decision, build_reply(state, action, decision, dice, next_state)


def is_option_recorded(field, decision):
    """Return whether the events contain the option's value, which then equals the default."""
    value = decision.action["with"].get(field)
    events_json = json.dumps([event.to_json() for event in decision.events])
    if isinstance(value, list) and field == "by":
        [value] = value
    if get_parameters_by_name(ACTIONS[decision.action["type"]])[field].kind not in (
        "name",
        "choice",
    ):
        return json.dumps({field: value})[1:-1] in events_json
    items = value.split(",") if isinstance(value, str) else [value]
    return all(item in ("campaign", "party") or json.dumps(item) in events_json for item in items)


def targets_flagship(decision):
    """Return whether `decision` has a manoeuvre or salvo that omits its target, a flagship."""
    types = ("manoeuvre-made", "crew-fired")
    return any(event.type in types and not event.target for event in decision.events)


def check_option(generator, state, command_name, field):
    """Return whether a random action with this option was accepted, and so could be checked."""
    try:
        action = generator.generate_action(command_name, state, including=field)
        if field == "rolled":  # it needs a save, and the name of a victim
            save = {"save": "dex", "dc": 12, "name": action.rolled[0].partition(":")[0]}
            action = action.model_copy(update=save)
        decision, reply = simulate_action(generator.campaign, action)
    except Refusal:
        return False
    if action.dump_arguments().get(field, "_") == "_":  # the same as omitting it
        return False
    with suppress(Refusal):
        other_arguments = {
            name: value for name, value in action.dump_arguments().items() if name != field
        }
        _, reply_without_option = simulate_action(
            generator.campaign, type(action)(**other_arguments)
        )
        outcomes = [
            (result.events, result.secret, result.reminders)
            for result in (reply, reply_without_option)
        ]
        has_effect = outcomes[0] != outcomes[1]
        if field in CONDITIONAL_FIELDS:
            return has_effect
        if field == "target" and targets_flagship(decision):
            return has_effect
        assert has_effect or is_option_recorded(field, decision), (command_name, field, action)
    return True


def iterate_states(driver, generator):
    """Yield scripted states, which random play seldom reaches, and then those of random play."""
    first, second, *_ = driver.campaign.names("ship")
    people = list(driver.campaign.state().people)
    for commands in (
        (f"chase {first} {second}", "cover", f"damage {people[0]} 11"),
        ("hide t40 t1",),
        (
            *("slip-away", f"heal {people[0]} full", f"engage {first} {second}"),
            f"weapon add {','.join(people)} rays 1d6 --attack +9/+4 --spell long",
        ),
        ("skip contest", "ruling --first-wins 3"),
    ):
        driver.run_commands(*commands)
        yield from [driver.campaign.state()] * 10
    for _ in range(100):
        yield generator.play_action().state


@for_each_system
def test_omitting_any_option_changes_events_or_reply(tmp_path, system):
    check_counts, action_counts = Counter(), Counter()
    pending_options = options = list_options(system)
    for seed in range(MAX_GAME_COUNT):
        with CliDriver(tmp_path / f"{seed}.db", seed=seed, system=system) as driver:
            generator = ActionGenerator(
                driver.campaign, seed, secrecy=0.02, action_counts=action_counts
            )
            generator.create_fleet()
            for state in iterate_states(driver, generator):
                playable_commands = {*list_legal_actions(state), *list_overridable_actions(state)}
                candidates = [
                    option for option in pending_options if option[0] in playable_commands
                ]
                for option in generator.random.choices(candidates, k=40) if candidates else ():
                    check_counts[option] += check_option(generator, state, *option)
                pending_options = [
                    option for option in pending_options if check_counts[option] < CHECKS_PER_OPTION
                ]
        if all(check_counts[option] for option in options):
            break
    assert ", ".join(str(option) for option in options if not check_counts[option]) == ""
