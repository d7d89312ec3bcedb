"""Properties of random campaigns: pages offer exactly the valid actions, and can amend them."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from support.action_generator import ActionGenerator, for_each_system, get_seeds
from support.html_page import HtmlPage

from decklog import Refusal
from decklog.actions.base.action import ACTIONS
from decklog.actions.base.parameters import METADATA_FIELDS, get_parameters, get_parameters_by_name
from decklog.actions.base.selectors import split_ids
from decklog.actions.library import UnretireAction
from decklog.errors.exceptions import NoChangeError
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.core.name_resolution import resolve_action_names

pytestmark = pytest.mark.slow

CLI_SYNTAX = re.compile(r"`|(?<!\w)--[a-z]|\b(NAME|SHIP|FILE|VALUE|AMOUNT|TARGET)\b|Input should")
# Values for required fields that have no options.
SAMPLE_VALUES = {
    "name": "cannon",
    "expression": "1d20",
    "text": "Fog",
    "spell": "bless",
    "weapon": "1d8",
    "items": "5 gp",
    "location": "Bloodcove",
    "when": "+1h",
}
EXTRA_FIELDS = {
    "attack": {"attack": "t15"},
    "fire": {"attack": "t15", "damage": "t9"},
    "officer-fire": {"attack": "t15"},
    "xp": {"amount": 400},
}
# Fields whose default or first option may be the actor itself, or nobody.
COUNTERPART_FIELDS = {"fight": "against", "fire": "target", "give": "to", "xp": "to"}
CONDITIONAL_FIELDS = ("engineer_mod", "sit_out")
EDIT_COMMANDS = ("ship set", "person set", "engine set", "ship part", "setting", "ruling")


def iter_random_states(driver, seed, entry_count):
    """Yield `(state, generator)` before each of `entry_count` random entries."""
    generator = ActionGenerator(driver.campaign, seed)
    generator.create_fleet()
    for _ in range(entry_count):
        head = driver.campaign.head
        yield driver.campaign.state(), generator
        if driver.campaign.head == head:
            generator.play_action()


def get_refusal(campaign, command_name, fields):
    try:
        number, action = campaign.head + 1, ACTIONS[command_name].model_validate(fields)
        action, simulator = campaign._prepare_action(number, action)
        simulator.run(action, DiceSource(Random(1)), number=number, timestamp="2027-01-01")
    except Refusal as refusal:
        return refusal
    return None


def get_typed_arguments(action):
    """Return the arguments of `action`, without those that the application looks up."""
    parameters = get_parameters_by_name(type(action))
    return {name: value for name, value in action.dump_arguments().items() if name in parameters}


def fetch_form(gm_client, command_name, fields):
    return HtmlPage(
        gm_client.get("/gm/form", params={"action": command_name, "fields": json.dumps(fields)})
    )


def fill_required_fields(gm_client, command_name, initial_fields):
    """Return the form and its default values, with a value for each empty required field."""
    form = fetch_form(gm_client, command_name, initial_fields)
    assert not CLI_SYNTAX.search(form.get_text())
    fields = EXTRA_FIELDS.get(command_name, {}) | form.get_selected_values()
    for parameter in get_parameters(ACTIONS[command_name]):
        name = parameter.field_name
        is_required = parameter.is_required or (command_name, name) == ("initiative", "person")
        if is_required and name not in fields:
            sample_value = 1 if parameter.kind == "number" else SAMPLE_VALUES.get(name)
            fields[name] = next(iter(form.get_options(name)), sample_value)
            if parameter.entity_reference:  # reload after a selection, as the page does
                form = fetch_form(gm_client, command_name, fields)
                fields |= form.get_selected_values()
    return form, fields


def check_form(campaign, gm_client, command_name, fields, allows_ruling):
    if any(parameter.kind == "file" for parameter in get_parameters(ACTIONS[command_name])):
        return
    form, filled_fields = fill_required_fields(gm_client, command_name, fields)
    if issubclass(ACTIONS[command_name], UnretireAction):  # offered even if nobody has retired
        items = campaign.list_library(command_name.split()[0], retired=True)
        if not items:
            return
        filled_fields["name"] = items[0]["source"]
    field = COUNTERPART_FIELDS.get(command_name)
    if field and get_refusal(campaign, command_name, filled_fields):
        filled_fields[field] = form.get_options(field)[-1]
    refusal = get_refusal(campaign, command_name, filled_fields)
    if isinstance(refusal, NoChangeError) and command_name in EDIT_COMMANDS:
        return
    is_ruling = allows_ruling and getattr(refusal, "is_offered", False)
    assert not refusal or is_ruling, f"{command_name} {filled_fields}: {refusal}"


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_every_offered_button_produces_valid_action(
    server, gm_client, anonymous_client, empty_campaign, seed
):
    campaign = empty_campaign.campaign
    for state, generator in iter_random_states(empty_campaign, seed, 60):
        entity_name = state.get_name(generator.random.choice([*state.ships, *state.people]))
        pages = [
            HtmlPage(gm_client.get("/gm")),
            HtmlPage(gm_client.get("/gm/tools", params={"name": entity_name})),
        ]
        menu = HtmlPage(gm_client.get("/gm/menu"))
        for html_page in (*pages, menu):
            assert not CLI_SYNTAX.search(html_page.get_text())
            for button in html_page.get_direct_buttons():
                assert not get_refusal(campaign, button["action"], button["fields"]), button
            buttons = html_page.get_form_buttons()
            for button in generator.random.sample(buttons, min(len(buttons), 4)):
                check_form(
                    campaign, gm_client, button["action"], button["fields"], html_page is menu
                )
        assert anonymous_client.get(server.get_players_url()).status_code == 200
    past_page = HtmlPage(gm_client.get("/gm", params={"at": campaign.head - 30}))
    assert past_page.get_direct_buttons() == past_page.get_form_buttons() == []


@pytest.mark.parametrize("seed", get_seeds(2))
@for_each_system
def test_every_generated_action_is_offered_with_its_fields(gm_client, empty_campaign, seed):
    for _, generator in iter_random_states(empty_campaign, seed, 100):
        offered_commands = {
            button["action"] for button in HtmlPage(gm_client.get("/gm/menu")).get_form_buttons()
        }
        reply = generator.play_action()
        entry = reply.entry
        # A correction has no form of its own, and a form need not offer an unused option.
        if reply.events[0].type == "amended" or "Unused:" in " ".join(reply.reminders):
            continue
        action = empty_campaign.campaign.action_of(entry)
        assert action.command_name in offered_commands
        arguments = {
            name: value
            for name, value in get_typed_arguments(action).items()
            if name not in (*METADATA_FIELDS, *CONDITIONAL_FIELDS)
        }
        parameters = {parameter.field_name: parameter for parameter in get_parameters(type(action))}
        selections = {
            name: value
            for name, value in arguments.items()
            if parameters[name].kind in ("name", "choice")
        }
        for field, argument in arguments.items():
            other_selections = {name: value for name, value in selections.items() if name != field}
            query = {
                "action": action.command_name,
                "fields": json.dumps(other_selections),
                "entry": entry,
                "redrawn": "true",  # a default selection can exclude `field` until it is cleared
            }
            form = HtmlPage(gm_client.get("/gm/form", params=query))
            assert field in form.get_field_names(), (action, field)
            if field in selections:
                values = split_ids(*argument) if isinstance(argument, list) else split_ids(argument)
                offered_values = {*form.get_options(field), parameters[field].default}
                assert set(values) & offered_values, (action, field)


@pytest.mark.parametrize("seed", get_seeds(2))
def test_refusals_and_hints_contain_no_cli_syntax(gm_client, empty_campaign, seed):
    refusal_count = 0
    for state, generator in iter_random_states(empty_campaign, seed, 150):
        for command_name in generator.random.sample(sorted(ACTIONS), 4):
            fields = {}
            with suppress(Refusal):
                fields = generator.generate_action(command_name, state).dump_arguments()
            if fields and generator.sample_boolean(0.2):
                fields[generator.random.choice(list(fields))] = "x y"
            request = {
                "action": command_name,
                "fields": fields,
                "expect": empty_campaign.campaign.head,
            }
            if get_refusal(empty_campaign.campaign, command_name, fields):
                error = gm_client.post("/gm/play", json=request).json()
                assert not CLI_SYNTAX.search(f"{error['problem']} {error['hint']}")
                refusal_count += 1
    assert refusal_count > 100


def serialize_arguments(action):
    """Return the arguments of `action` as a form submits them: strings, with lists joined."""
    arguments = get_typed_arguments(action).items()
    return {
        name: ",".join(value) if isinstance(value, list) else str(value)
        for name, value in arguments
    }


READ_FORM_SCRIPT = """async (entry) => {
    const { valuesOf } = await import("/static/values.js");
    const sheet = document.getElementById("sheet");
    sheet.innerHTML = await (await fetch(`/gm/form?entry=${entry}`)).text();
    return valuesOf(sheet.querySelector("form"));
}"""


@pytest.mark.parametrize("seed", get_seeds(2))
def test_unchanged_amend_form_round_trips_action(server, open_page, empty_campaign, seed):
    generator = ActionGenerator(empty_campaign.campaign, seed)
    generator.create_fleet()
    replies = [generator.play_action() for _ in range(150)]
    entries = [reply.entry for reply in replies if reply.events[0].type != "amended"]
    page = open_page(server.get_gm_url())
    for entry in entries:
        recorded_action = empty_campaign.campaign.action_of(entry)
        form_action = type(recorded_action).model_validate(page.evaluate(READ_FORM_SCRIPT, entry))
        previous_state = empty_campaign.campaign.state(entry - 1)
        resolved_action = resolve_action_names(form_action, previous_state)
        assert serialize_arguments(resolved_action) == serialize_arguments(recorded_action)
