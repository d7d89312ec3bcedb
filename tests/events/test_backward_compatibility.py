"""Released schemas never change, and the logs of every release load without loss.

`fixtures/pins/` holds the schema checksums and the stories that each release generated.
"""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from support.storage import export_archive

from decklog import Campaign, Refusal
from decklog.actions import ACTIONS
from decklog.events.serialization.registry import EVENT_TYPES
from decklog.events.serialization.schema_validation import (
    validate_stored_action,
    validate_stored_entry,
)
from decklog.events.serialization.upcasters import UPCASTERS
from decklog.rules.combat import credit

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
RELEASE_DIRECTORIES = sorted(path.parent for path in FIXTURES.glob("*/expected.json"))
CHECKSUM_PATHS = sorted(FIXTURES.glob("pins/*/schemas.sha256"))
LOG_PATHS = sorted([*FIXTURES.glob("*/archive.jsonl"), *FIXTURES.glob("*/campaign.sqlite")])

# The players' story of 0.1.0 included these lines about unmet ships and people.
REMOVED_PLAYER_LINES = {
    "Sea Wren (junk) enters the log.",
    "Voss is aboard Sea Wren as captain.",
    "Wren (keelboat) enters the log.",
}

# Maps a pinned story line to its current wording.
REWORDED_LINES = {
    "The ships are in adjacent stages; Black Gull has +5 on Command checks in the first turn's "
    "Location phase.": "The catch gives Black Gull the upper hand: +5.",
    **{
        f"{text}, and her crew with her.": f"{text}."
        for text in ("Gull wins the boarding", "Sea Wren surrenders. Black Gull wins the boarding")
    },
}


def open_log_copy(log_path, directory):
    if log_path.suffix == ".jsonl":
        return Campaign.import_archive(log_path, directory / "db")
    return Campaign.open(shutil.copy(log_path, directory))


def read_text_lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def select_expected_keys(actual, expected):
    """Return `actual` without the keys that `expected` lacks: a later release may add keys."""
    if isinstance(expected, dict):
        return {key: select_expected_keys(actual[key], value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [select_expected_keys(*pair) for pair in zip(actual, expected, strict=True)]
    return actual


def test_release_fixtures_exist():
    assert RELEASE_DIRECTORIES
    assert CHECKSUM_PATHS


@pytest.mark.parametrize("checksum_path", CHECKSUM_PATHS, ids=lambda path: path.parent.name)
def test_released_schemas_match_pinned_checksums(checksum_path):
    pins = [line.split() for line in read_text_lines(checksum_path)]
    changed_schemas = [
        name
        for checksum, name in pins
        if sha256((ROOT / "schemas" / name).read_bytes()).hexdigest() != checksum
    ]
    assert pins
    assert changed_schemas == [], (
        "Restore these schemas, increment the event's version and add an upcaster."
    )


@pytest.mark.slow
@pytest.mark.parametrize("log_path", LOG_PATHS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_released_log_yields_pinned_story_and_identical_archive(log_path, tmp_path):
    pin_directory = FIXTURES / "pins" / log_path.parent.name
    with open_log_copy(log_path, tmp_path) as campaign:
        gm_lines, player_lines = (
            [line.text for entry in campaign.story(player=player) for line in entry.lines]
            for player in (False, True)
        )
        pinned_gm_lines, pinned_player_lines = (
            [REWORDED_LINES.get(line, line) for line in read_text_lines(pin_directory / name)]
            for name in ("story-gm.txt", "story-players.txt")
        )
        assert gm_lines == pinned_gm_lines
        assert player_lines == [
            line for line in pinned_player_lines if line not in REMOVED_PLAYER_LINES
        ]
        assert campaign.verify().ok
        assert (
            export_archive(campaign).splitlines()[1:]
            == read_text_lines(log_path.with_name("archive.jsonl"))[1:]
        )


@pytest.mark.slow
@pytest.mark.parametrize("file_name", ["campaign.sqlite", "archive.jsonl"])
@pytest.mark.parametrize("release_directory", RELEASE_DIRECTORIES, ids=lambda path: path.name)
def test_released_log_yields_expected_status_and_history(release_directory, file_name, tmp_path):
    expected = json.loads((release_directory / "expected.json").read_bytes())
    with open_log_copy(release_directory / file_name, tmp_path) as campaign:
        actual = {
            "status": campaign.status(),
            "players": campaign.status(player=True),
            "history": campaign.history(),
            "earlier": {
                entry_number: campaign.status(int(entry_number))
                for entry_number in expected["earlier"]
            },
        }
        assert select_expected_keys(json.loads(json.dumps(actual)), expected) == expected
        assert campaign.redo().entry == expected["status"]["entry"] + 1
        campaign.undo(min(100, campaign.head // 2))


@pytest.mark.slow
def test_every_event_of_first_release_replays_to_expected_encounter(tmp_path):
    fixture_directory = FIXTURES / "0.1.0-every-event"
    expected = [
        json.loads(line) for line in read_text_lines(fixture_directory / "encounters.jsonl")
    ]
    with open_log_copy(fixture_directory / "archive.jsonl", tmp_path) as campaign:
        actual = [
            campaign.status(entry_number)["encounter"]
            for entry_number in range(1, campaign.head + 1)
        ]
    assert select_expected_keys(actual, expected) == expected


def test_every_earlier_version_has_an_upcaster():
    current_versions = {
        name: model.model_fields["version"].default for name, model in EVENT_TYPES.items()
    }
    current_versions |= {command_name: action.version for command_name, action in ACTIONS.items()}
    earlier_versions = {
        (name, old_version)
        for name, version in current_versions.items()
        for old_version in range(1, version)
    }
    assert earlier_versions
    assert set(UPCASTERS) == earlier_versions


@pytest.mark.parametrize(
    "log_path",
    [log_path for log_path in LOG_PATHS if log_path.suffix == ".jsonl"],
    ids=lambda log_path: log_path.parent.name,
)
def test_released_entries_and_actions_match_their_schemas(log_path):
    entries = [json.loads(line)["entry"] for line in read_text_lines(log_path)[1:-1]]
    decisions = [decision for entry in entries for decision in (entry, *entry.get("revisions", ()))]
    for entry in entries:
        validate_stored_entry(entry)
    for action in (decision["action"] for decision in decisions if "action" in decision):
        validate_stored_action(action)
    with pytest.raises(Refusal, match="breaks its schema"):
        validate_stored_entry(entries[0] | {"tip": "1"})


def test_events_of_older_versions_cause_no_amendment_conflict(tmp_path):
    with open_log_copy(FIXTURES / "0.1.0-every-event" / "archive.jsonl", tmp_path) as campaign:
        amended_action = campaign.action_of(4).model_copy(update={"speed": 5})
        amendment = campaign.amend(4, amended_action, preview=True)
    assert amendment.revised > 5
    assert [
        conflict
        for conflict in amendment.conflicts
        if "(round)" in conflict or "(ruling)" in conflict
    ] == []


def test_amendment_adds_no_newer_event_to_entry_that_it_does_not_affect(
    two_ship_campaign, monkeypatch
):
    two_ship_campaign.run_commands("person add gull Mara", "person add Assassin")
    with monkeypatch.context() as patch:  # as 0.2.0 recorded these entries
        patch.setattr(credit, "record_meeting_if_witnessed", lambda *_: None)
        two_ship_campaign.run_commands("damage mara 3 --by assassin")
    amendment = two_ship_campaign.run_commands("amend 2 --command 3")
    assert (amendment["revised"], amendment["revealed"]) == (1, [])
