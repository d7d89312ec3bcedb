"""Compare this checkout's behaviour with a revision's, on seeded random campaigns.

    python scripts/differential.py REVISION [--campaigns 200] [--first-seed 0] [--ignore KIND]

The test suite's action generator plays each campaign, and its calls are recorded, the refused ones
too. Both versions then replay the calls through the public interfaces, with the same dice and
clock, and each writes a transcript. Differences are printed as a unified diff, and the exit status
is 1 if there is any. Schema versions are masked, as are the checksums that cover them.
"""

import argparse
import difflib
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from revisions import install_revision

from decklog import Campaign
from decklog.actions import Action

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from support.action_generator import ActionGenerator  # noqa: E402

STEP_COUNT = 80
MAX_DIFF_LINES = 24  # for each file of a transcript
RECORDED_METHODS = ("play", "amend", "strike", "reveal", "undo", "redo")
MASKED_FIELD_PATTERN = re.compile(r'"(version|checksum)": ?(?:\d+|"\w+")')


class RecordingCampaign:
    """A proxy for `campaign` that appends each call of RECORDED_METHODS to `calls`, as JSON."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self.calls: list[object] = []

    def __getattr__(self, name: str) -> object:
        attribute = getattr(self._campaign, name)
        if name not in RECORDED_METHODS:
            return attribute

        def record_call(*arguments: object, **keywords: object) -> object:
            self.calls.append([name, list(map(serialize_argument, arguments)), keywords])
            return attribute(*arguments, **keywords)

        return record_call


def serialize_argument(argument: object) -> object:
    if not isinstance(argument, Action):
        return argument
    fields = argument.model_dump(mode="json", exclude_defaults=True)
    return {"action": type(argument).__name__, "fields": fields}


def generate_calls(seed: int, database_path: Path) -> list[object]:
    with Campaign.create("Test", database_path, seed=seed) as campaign:
        recorder = RecordingCampaign(campaign)
        generator = ActionGenerator(recorder, seed)
        generator.create_fleet()
        for _ in range(STEP_COUNT):
            generator.play_action()
            if generator.sample_boolean(0.06):
                generator.apply_correction()
            elif generator.sample_boolean(0.03):
                recorder.undo()
                if generator.sample_boolean(0.5):
                    recorder.redo()
        return recorder.calls


def compare_transcripts(
    expected_directory: Path, actual_directory: Path, ignored_kinds: Collection[str]
) -> Counter[str]:
    """Print the differences, and return how many campaigns differ in each kind of output."""
    difference_counts: Counter[str] = Counter()
    for expected_path in sorted(expected_directory.glob("*/*")):
        name = expected_path.relative_to(expected_directory)
        if name.name in ignored_kinds:
            continue
        expected, actual = (
            MASKED_FIELD_PATTERN.sub(r'"\1": _', path.read_text(encoding="utf-8")).splitlines()
            for path in (expected_path, actual_directory / name)
        )
        if expected != actual:
            difference_counts[name.name] += 1
            diff = difflib.unified_diff(
                expected, actual, f"a/{name}", f"b/{name}", n=1, lineterm=""
            )
            print(*list(diff)[:MAX_DIFF_LINES], sep="\n")
    return difference_counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("revision")
    parser.add_argument("--campaigns", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new directory for the transcripts")
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="KIND", help="an output, like gm_pages"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = options.keep or Path(temporary_directory)
        (directory / "calls").mkdir(parents=True)
        for seed in range(options.first_seed, options.first_seed + options.campaigns):
            calls = generate_calls(seed, Path(temporary_directory, f"{seed}.db"))
            (directory / "calls" / f"{seed}.json").write_text(json.dumps(calls), encoding="utf-8")
        command = [sys.executable, ROOT / "scripts" / "transcript.py", directory / "calls"]
        site = install_revision(options.revision, directory)
        processes = [
            subprocess.Popen([*command, directory / "expected", "--import-path", site]),
            subprocess.Popen([*command, directory / "actual"]),
        ]
        exit_statuses = [process.wait() for process in processes]
        if any(exit_statuses):
            sys.exit("A replay failed.")
        difference_counts = compare_transcripts(
            directory / "expected", directory / "actual", options.ignore
        )
    print(f"{options.campaigns} campaigns; differences: {dict(difference_counts) or 'none'}")
    sys.exit(1 if difference_counts else 0)


if __name__ == "__main__":
    main()
