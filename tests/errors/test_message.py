"""A message carries the commands and options that it cites as data."""

import ast
import re
from pathlib import Path

import pytest

from decklog.actions import ACTIONS
from decklog.actions.base.parameters import find_parameter_by_option
from decklog.cli.registry import COMMAND_PATHS
from decklog.errors.message import (
    CommandReference,
    cite_command,
    cite_option,
    format_message,
    get_references,
    join_messages,
)

RULE_PATHS = sorted((Path(__file__).parents[2] / "rules").rglob("*.py"))
RULE_TREES = [ast.parse(path.read_text(encoding="utf-8")) for path in RULE_PATHS]


def find_calls(tree, function_name):
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func) == function_name]


def find_cited_names(tree, function_name):
    first_arguments = (call.args[0] for call in find_calls(tree, function_name))
    return [node.value for node in first_arguments if isinstance(node, ast.Constant)]


@pytest.mark.slow
def test_rules_cite_only_existing_commands_and_options():
    citation_count = 0
    for tree in RULE_TREES:
        for option in find_cited_names(tree, "cite_option"):
            assert any(find_parameter_by_option(action, option) for action in ACTIONS.values()), (
                option
            )
            citation_count += 1
        for call in find_calls(tree, "cite_command"):
            if isinstance(call.args[0], ast.Constant):
                command = call.args[0].value
                assert command in ACTIONS or command in COMMAND_PATHS
                # `amend` takes the options of any action, which the loop above checks.
                for option in find_cited_names(call, "cite_option") if command != "amend" else ():
                    assert find_parameter_by_option(ACTIONS[command], option), (command, option)
                citation_count += 1
    assert citation_count > 150


@pytest.mark.slow
def test_rules_contain_no_command_or_option_as_plain_text():
    """A web page would display a plain-text citation in CLI syntax."""
    for tree in RULE_TREES:
        exempt_nodes = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        for call in find_calls(tree, "mark_terminal_only"):
            exempt_nodes.update(ast.walk(call))
        for node in set(ast.walk(tree)) - exempt_nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                assert not re.search(r"`|--[a-z]", node.value), node.value


def test_interpolated_text_is_not_a_reference_and_joining_keeps_references():
    user_text, command = "`end` --by {}", cite_command("ship set", "SHIP", cite_option("crew", "N"))
    message = join_messages(("So.", format_message(t"Give {user_text} {command}.")))
    assert message == "So. Give `end` --by {} `ship set SHIP --crew N`."
    assert get_references(message) == [
        CommandReference("`ship set SHIP --crew N`", "ship set", ("crew",))
    ]
