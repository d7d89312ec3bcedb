"""Replay recorded calls, and write everything that decklog outputs for them.

`differential.py` runs this on two versions of decklog, so it uses only released interfaces.
"""

import argparse
import gc
import json
import os
import sys
import tempfile
from collections import defaultdict
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
import time_machine

# Lazy, so that `--import-path` chooses the version.
lazy from decklog import Campaign, Refusal, actions, cli
lazy from decklog.web.server import Server

type Transcript = defaultdict[str, list[str]]  # lines by kind of output

DATABASE_NAME = "campaign.db"
START_TIME = datetime(2027, 1, 1, 19, tzinfo=UTC)
CALL_INTERVAL = timedelta(minutes=3)
CHECKPOINT_INTERVAL = 25  # entries
CHECKPOINT_COMMANDS = ("status", "--json status", "--json status --player", "odds", "log --last 3")
FINAL_COMMANDS = {
    "archive": ["export --format jsonl"],
    "exports": [
        f"export --format {format_name} {audience}"
        for format_name in ("md", "html", "txt", "csv")
        for audience in ("", "--gm")
    ],
    "recaps": ["recap", "--json recap", "recap --session 1", "recap --session 2"],
    "log": ["log --all", "--json log --all --corrections"],
    "history": ["history", "--json history", "stats", "--json stats", "session list", "tallies"],
    "files": ["ship export", "rulebook export", "verify"],
}


def run_command(command_line: str) -> str:
    """Run `decklog` in this process, and return its standard output and standard error."""
    sys.argv = ["decklog", "--db", DATABASE_NAME, *command_line.split()]
    output_path = Path("output.txt")
    with (
        output_path.open("w", encoding="utf-8") as output,
        redirect_stdout(output),
        redirect_stderr(output),
        suppress(SystemExit),
    ):
        cli.main()
    gc.unfreeze()
    return f"$ {command_line}\n{output_path.read_text(encoding='utf-8')}"


def deserialize_argument(argument: Any) -> Any:
    if not isinstance(argument, dict):
        return argument
    return getattr(actions, argument["action"])(**argument["fields"])


def record_checkpoint(transcript: Transcript, server: Server, client: httpx.Client) -> None:
    transcript["status"] += map(run_command, CHECKPOINT_COMMANDS)
    head = client.get("/gm/status").json()["entry"]
    for path in ("/gm", "/gm/menu", f"/gm/form?entry={head}"):
        transcript["gm_pages"].append(client.get(path).text.replace(server.keys.players, "KEY"))
    player_page = client.get(f"/watch/{server.keys.players}").text
    transcript["player_pages"].append(player_page.replace(server.keys.players, "KEY"))


def replay_calls(calls: list[Any], seed: int) -> Transcript:
    transcript: Transcript = defaultdict(list, errors=[], error_fields=[])
    with (
        time_machine.travel(START_TIME, tick=False) as clock,
        Campaign.create("Test", DATABASE_NAME, seed=seed) as campaign,
        Server(campaign) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        client.headers["authorization"] = f"Bearer {server.keys.gm}"
        for index, (method, raw_arguments, keywords) in enumerate(calls):
            clock.shift(CALL_INTERVAL)
            arguments = list(map(deserialize_argument, raw_arguments))
            try:
                result = getattr(campaign, method)(*arguments, **keywords)
            except Refusal as error:
                transcript["replies"].append(f"{index}: refused")
                transcript["errors"].append(f"{index} {method}: {error}")
                if method == "play":
                    name, fields = arguments[0].to_stored()["type"], raw_arguments[0]["fields"]
                    request = {"action": name, "fields": fields, "expect": campaign.head}
                    body = client.post("/gm/play", json=request).json()
                    transcript["errors"].append(f"{body.pop('problem')} {body.pop('hint')}")
                    transcript["error_fields"].append(f"{index} {name}: {body}")
                continue
            transcript["replies"].append(f"{index}: {json.dumps(result.to_json(), indent=1)}")
            if campaign.head % CHECKPOINT_INTERVAL == 0:
                record_checkpoint(transcript, server, client)
        record_checkpoint(transcript, server, client)
        transcript["gm_pages"] += (client.get(f"/gm/{page}").text for page in ("log", "history"))
        for kind, command_lines in FINAL_COMMANDS.items():
            transcript[kind] += map(run_command, command_lines)
    return transcript


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("calls_directory", type=Path, help="has a SEED.json for each campaign")
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--import-path", help="the directory to import decklog from")
    options = parser.parse_args()
    if options.import_path:
        sys.path.insert(0, options.import_path)
    for calls_path in sorted(options.calls_directory.glob("*.json")):
        calls = json.loads(calls_path.read_text(encoding="utf-8"))
        with tempfile.TemporaryDirectory() as directory, chdir(directory):
            os.environ["XDG_DATA_HOME"] = directory  # for access keys and automatic backups
            transcript = replay_calls(calls, int(calls_path.stem))
        output_directory = options.output_directory / calls_path.stem
        output_directory.mkdir(parents=True)
        for kind, lines in transcript.items():
            text = "\n".join(lines).replace(directory, "DIRECTORY")
            (output_directory / kind).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
