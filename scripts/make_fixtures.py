"""Write this release's fixtures to tests/fixtures/: a campaign of each game system.

Run it once for each release. The fixtures of earlier releases are never rewritten.
The commands are in `fixture_sources/SYSTEM.txt`, where `{head}` is the latest entry's number.
"""

import json
from collections.abc import Iterable
from contextlib import chdir, closing
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any

from decklog import Campaign, Refusal
from decklog.application.proposals.submission import Submission
from decklog.application.stream.summaries import get_due_blocks
from decklog.cli.app import execute_command
from decklog.cli.commands.demo import CHASE_SCRIPT, DEMO_SEED
from decklog.cli.context import CliContext
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.parsers.tokenizer import tokenize_line

ROOT = Path(__file__).resolve().parent.parent
SOURCE_DIRECTORY = ROOT / "scripts" / "fixture_sources"
FIXTURE_DIRECTORY = ROOT / "tests" / "fixtures"
RELEASE = version("decklog")
FIXTURE_NAMES = {"pf1": RELEASE, "5e": f"{RELEASE}-5e"}

FILLER_SCRIPT = "tally bolts 3 --ship gull\nroll 1d20 watch\nnote All is well.\n"
FINAL_SCRIPT = "session end\nnote One more thing.\nundo\n"


def play_script(context: CliContext, script: str) -> None:
    with chdir(SOURCE_DIRECTORY):
        for line in script.splitlines():
            if tokens := tokenize_line(line.format(head=context.campaign.head)):
                try:
                    execute_command(context, tokens)
                except Refusal as refusal:
                    raise SystemExit(f"`{line}` was refused: {refusal}") from None


def play_campaign(campaign: Campaign, system: str) -> None:
    context = CliContext(seed=DEMO_SEED, is_nested=True, is_quiet=True)
    context.switch_campaign(campaign)
    script = (SOURCE_DIRECTORY / f"{system}.txt").read_text(encoding="utf-8")
    if system == "pf1":
        play_script(context, CHASE_SCRIPT + script)
        while not get_due_blocks(campaign.head):  # so that the database has a cached summary
            play_script(context, FILLER_SCRIPT)
    else:
        play_script(context, script)
    accept_proposal(campaign)
    play_script(context, FINAL_SCRIPT)


def accept_proposal(campaign: Campaign) -> None:
    """Record a roll that the campaign's first player proposes."""
    path = Path(campaign.db).with_suffix(".proposals")
    with closing(campaign.open_proposals(path)) as proposals:
        character = next(iter(proposals.get_snapshot().characters.values()))
        submission = Submission("roll", {"expression": "1d20", "dice": 14})
        proposals.accept(proposals.submit(character.link.nonce, submission))


def check_event_coverage(archive_paths: Iterable[Path]) -> None:
    """Exit unless `archive_paths` have the current version of every event type."""
    missing = {(name, model.model_fields["version"].default) for name, model in EVENT_TYPES.items()}
    for path in archive_paths:
        for line in path.read_bytes().splitlines()[1:-1]:
            entry = json.loads(line)["entry"]
            for decision in (entry, *entry.get("revisions", ())):
                missing -= {
                    (event["type"], event["version"]) for event in decision.get("events", ())
                }
    if missing:
        names = ", ".join(f"{name} v{number}" for name, number in sorted(missing))
        raise SystemExit(f"No fixture has {names}. Add commands to a script in {SOURCE_DIRECTORY}.")


def get_stable_status(campaign: Campaign, entry_number: int | None = None) -> dict[str, Any]:
    """Return the status without its guidance, which later releases may change."""
    guidance_keys = ("decisions", "next", "legal", "anyway")
    return {
        key: value
        for key, value in campaign.status(entry_number).items()
        if key not in guidance_keys
    }


def build_expected_results(campaign: Campaign) -> dict[str, object]:
    """Return the final outputs, and the status at each entry where the phase changes."""
    earlier_statuses, phase = {}, None
    for entry_number in range(1, campaign.head):
        status = get_stable_status(campaign, entry_number)
        if status["encounter"] and status["encounter"]["phase"] != phase:
            earlier_statuses[entry_number], phase = status, status["encounter"]["phase"]
    return {
        "status": get_stable_status(campaign),
        "players": campaign.status(player=True),
        "history": campaign.history(),
        "earlier": earlier_statuses,
    }


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def write_fixture(campaign: Campaign, directory: Path, pin_directory: Path) -> None:
    directory.mkdir()
    pin_directory.mkdir(parents=True)
    campaign.backup(directory / "campaign.sqlite")
    with (directory / "archive.jsonl").open("w", encoding="utf-8", newline="\n") as output:
        campaign.export(output, "jsonl")
    expected_results = json.dumps(build_expected_results(campaign), separators=(",", ":"))
    write_lines(directory / "expected.json", [expected_results])
    for name, player in (("gm", False), ("players", True)):
        write_lines(
            pin_directory / f"story-{name}.txt",
            (line.text for entry in campaign.story(player=player) for line in entry.lines),
        )


def write_schema_checksums(path: Path) -> None:
    schemas = ROOT / "schemas"
    write_lines(
        path,
        (
            f"{sha256(schema.read_bytes()).hexdigest()}  {schema.relative_to(schemas).as_posix()}"
            for schema in sorted(schemas.rglob("*.json"))
        ),
    )


def main() -> None:
    if (FIXTURE_DIRECTORY / RELEASE).exists():
        raise SystemExit(f"{FIXTURE_DIRECTORY / RELEASE} exists. Install a new version first.")
    with TemporaryDirectory() as temporary_directory:
        staging = Path(temporary_directory, "fixtures")
        staging.mkdir()
        for system, name in FIXTURE_NAMES.items():
            database_path = Path(temporary_directory, f"{system}.db")
            with Campaign.create("The Shackles", database_path, system=system) as campaign:
                play_campaign(campaign, system)
                write_fixture(campaign, staging / name, staging / "pins" / name)
        write_schema_checksums(staging / "pins" / RELEASE / "schemas.sha256")
        check_event_coverage(staging.glob("*/archive.jsonl"))
        copytree(staging, FIXTURE_DIRECTORY, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
