"""Write the files that are made from the code: schemas/ and docs/commands.md.

With --check, only say which are stale.
"""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
from generate_schemas import build_schemas

from decklog.actions.base.action import ACTIONS
from decklog.cli.action_commands import format_parameter_help
from decklog.cli.app import LazyCommandGroup, load_command, root_group
from decklog.cli.context import CliContext
from decklog.cli.registry import group_commands_by_section
from decklog.rules.game_system.registry import load_system

ROOT = Path(__file__).resolve().parent.parent

INTRODUCTION = """\
# Commands

This page is generated from the code by `python dev.py generate`; `decklog COMMAND --help` prints
the same in a Pathfinder campaign, and [D&D 5e](#dd-5e) differs in a few options.
`R` stands for [typed dice](input.md#dice). Every action also takes `--secret` and
`--reason TEXT`, and every command takes `--json`.
"""


def format_command_help(command_name: str, parent: click.Context) -> Iterator[str]:
    command = load_command(command_name)
    assert command, command_name
    context = click.Context(command, parent, command_name.split()[-1], terminal_width=96)
    if isinstance(command, LazyCommandGroup):
        for word in command.list_commands(context):
            yield from format_command_help(f"{command_name} {word}", context)
        return
    common_options = ("  --reason TEXT", "  --secret", "  -h, --help", "  --help")
    lines = [
        line
        for line in command.get_help(context).splitlines()
        if not line.startswith(common_options)
    ]
    text = "\n".join(lines).removesuffix("Options:").rstrip()
    yield f"### {command_name}\n\n```text\n{text}\n```\n"


def format_command_reference() -> str:
    # With no database, the help is that of the default game system.
    root = click.Context(root_group, info_name="decklog", obj=CliContext(db=os.devnull))
    sections = [INTRODUCTION]
    for title, section in group_commands_by_section().items():
        sections.append(f"## {title}\n")
        sections += [
            text for command_name in section for text in format_command_help(command_name, root)
        ]
    return "\n".join([*sections, format_fifth_edition_options()])


def format_fifth_edition_options() -> str:
    """Return the section that lists how the options differ in D&D 5e."""
    default, fifth_edition = (load_system(name).parameter_overrides for name in ("pf1", "5e"))
    added, removed = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for command_name, action_type in ACTIONS.items():
        old, new = (
            {
                item.usage_name: overrides.rename_choices(item)
                for item in overrides.get_parameters(action_type)
            }
            for overrides in (default, fifth_edition)
        )
        for name in old.keys() - new.keys():
            removed[name].append(command_name)
        for name, parameter in new.items():
            if parameter != old.get(name):
                added[f"`{name}` | {format_parameter_help(parameter)}"].append(command_name)
    rows = (f"| {option} | {', '.join(names)} |\n" for option, names in sorted(added.items()))
    removed_names = ", ".join(f"`{name}`" for name in sorted(removed))
    return (
        "## D&D 5e\n\nA [5e campaign](5e.md) adds or changes these options.\n\n"
        f"| Option | Meaning | Commands |\n|---|---|---|\n{''.join(rows)}\n"
        f"It lacks these, in some or all commands: {removed_names}.\n"
    )


def format_schemas() -> dict[str, str]:
    return {
        f"schemas/{name}": json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
        for name, schema in build_schemas().items()
    }


def write_files(files: dict[str, str]) -> None:
    for name, text in files.items():
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")


def is_stale(name: str, text: str) -> bool:
    return not (ROOT / name).exists() or (ROOT / name).read_text(encoding="utf-8") != text


if __name__ == "__main__":
    files = format_schemas() | {"docs/commands.md": format_command_reference()}
    if "--check" not in sys.argv:
        write_files(files)
    elif stale := [name for name, text in files.items() if is_stale(name, text)]:
        sys.exit(f"Stale: {', '.join(stale)}")
