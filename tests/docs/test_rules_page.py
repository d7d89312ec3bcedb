"""docs/rules.md cites existing commands, and its values match the default rulebook."""

import re
from pathlib import Path

from decklog.actions.base.action import ACTIONS
from decklog.actions.base.parameters import get_parameters
from decklog.projections.state import State
from decklog.rules.rulebook.overrides import get_rulebook

RULEBOOK = get_rulebook(State())
PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
ROWS = [
    [cell.strip() for cell in line.split("|")[1:-1]]
    for line in PAGE.splitlines()
    if line.startswith("| ")
]
RULE_ROWS = [row for row in ROWS if len(row) == 3 and row[1] in ("Source", "PF", "Ours", "Departs")]


def test_every_cited_command_and_option_exists():
    cited_commands = [
        command for *_, commands in RULE_ROWS for command in re.findall("`(.+?)`", commands)
    ]

    assert cited_commands
    for command in cited_commands:
        command_name, *options = command.split(" --")
        known_options = {
            option
            for parameter in get_parameters(ACTIONS[command_name])
            for option in (parameter.option_name, parameter.negative_flag)
        }
        assert set(options) <= known_options, command


def test_documented_ship_types_match_the_rulebook():
    documented = {row[0]: row[1:] for row in ROWS if row[0] in RULEBOOK.ship}
    assert documented == {
        name: [
            str(value or "")
            for value in ship_type.model_dump(exclude={"tiller", "threshold"}).values()
        ]
        for name, ship_type in RULEBOOK.ship.items()
    }


def test_documented_engines_match_the_rulebook():
    documented = {row[0]: row[1:5] for row in ROWS if row[0] in RULEBOOK.engine}
    assert documented == {
        name: [
            engine_type.damage,
            f"{engine_type.min_range} ft" if engine_type.min_range else "",
            str(engine_type.crew),
            f"DC {engine_type.dc}" if engine_type.dc else "the part's AC",
        ]
        for name, engine_type in RULEBOOK.engine.items()
    }


def test_documented_settings_match_the_defaults(empty_campaign):
    documented = {
        row[0].strip("`-").replace("-", "_"): row[1] for row in ROWS if row[0].startswith("`--")
    }

    assert documented == {
        name: str(value) for name, value in empty_campaign.status["settings"].items()
    }
