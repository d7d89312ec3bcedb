"""Reverting to an older copy, by `restore` or by replacing the file, and overwrite protection."""

import json
import shutil
from pathlib import Path

import pytest
from support.platforms import requires_movable_open_files
from support.storage import execute_sql, export_archive

from decklog import Campaign, Refusal, Stale, actions
from decklog.cli.app import run_program
from decklog.cli.shell.repl import Shell


def get_note_texts(campaign):
    return [entry.events[0].text for entry in campaign.log(event_type="noted")]


def play_on_new_connection(db, *new_actions):
    with Campaign.open(db, "Test") as campaign:
        for action in new_actions:
            campaign.play(action)


def replace_file(source, target):
    Path(shutil.copy(source, f"{target}.new")).replace(target)


def restore_backup(source, target):
    Campaign.restore(source, target)[0].close()


parametrize_revert_method = pytest.mark.parametrize(
    "revert_database",
    [shutil.copy, pytest.param(replace_file, marks=requires_movable_open_files), restore_backup],
)


@pytest.mark.slow
@parametrize_revert_method
@pytest.mark.parametrize("new_entry_count", [0, 1, 2, 3])
def test_open_campaign_reloads_when_database_is_reverted(
    two_ship_campaign, tmp_path, revert_database, new_entry_count
):
    """With `new_entry_count` 2, the file's change counter and the head match the cached values."""
    old_copy, open_campaign = (
        shutil.copy(two_ship_campaign.db, tmp_path / "old.db"),
        two_ship_campaign.campaign,
    )
    two_ship_campaign.run_commands("ship add Lost", "damage lost 5")
    revert_database(old_copy, two_ship_campaign.db)
    new_notes = [f"terminal {index}" for index in range(new_entry_count)]
    play_on_new_connection(two_ship_campaign.db, *(actions.Note(text=text) for text in new_notes))

    open_campaign.play(actions.Note(text="page"))
    with Campaign.open(two_ship_campaign.db) as reopened_campaign:
        assert (
            get_note_texts(reopened_campaign)
            == get_note_texts(open_campaign)
            == [*new_notes, "page"]
        )
        assert reopened_campaign.status() == open_campaign.status()
        assert "Lost" not in open_campaign.status()["ships"]
        assert reopened_campaign.verify().ok


@pytest.mark.slow
@parametrize_revert_method
def test_bookmark_from_replaced_log_is_stale_at_same_entry_number(
    two_ship_campaign, tmp_path, revert_database
):
    old_copy, open_campaign = (
        shutil.copy(two_ship_campaign.db, tmp_path / "old.db"),
        two_ship_campaign.campaign,
    )
    two_ship_campaign.run_commands("ship add Lost")
    bookmark = open_campaign.bookmark()
    revert_database(old_copy, two_ship_campaign.db)
    play_on_new_connection(two_ship_campaign.db, actions.Note(text="terminal"))
    assert open_campaign.head == bookmark.number
    with pytest.raises(Stale, match="Another copy of the log"):
        open_campaign.undo(expect=bookmark)


@parametrize_revert_method
def test_shell_reports_replaced_log_refuses_one_command_and_continues(
    two_ship_campaign, tmp_path, revert_database, capsys
):
    old_copy = shutil.copy(two_ship_campaign.db, tmp_path / "old.db")

    def iter_input_lines():
        yield from ("note lost", "note lost too")
        revert_database(old_copy, two_ship_campaign.db)
        yield from ("undo", "note kept", "quit")

    class ScriptedReader:
        lines = iter_input_lines()

        def read_command(self, status):
            return next(self.lines)

    two_ship_campaign.context.is_nested = True
    Shell(
        two_ship_campaign.context, ScriptedReader(), prompts_for_rolls=False, is_interactive=True
    ).run()
    assert "Another copy of the log took its place. It ends:" in capsys.readouterr().out
    assert (get_note_texts(two_ship_campaign.campaign), len(two_ship_campaign.status["ships"])) == (
        ["kept"],
        2,
    )


def test_campaign_is_found_by_name_when_replacement_file_has_different_ids(
    two_ship_campaign, tmp_path
):
    with Campaign.create("Second", two_ship_campaign.db) as second_campaign:
        shutil.copy(second_campaign.backup(tmp_path / "second.db"), two_ship_campaign.db)
        second_campaign.play(actions.Note(text="mine"))
        assert "no longer holds Test" in get_play_error(two_ship_campaign.campaign)
        assert get_note_texts(second_campaign) == ["mine"]


def get_play_error(campaign):
    with pytest.raises(Refusal) as refusal:
        campaign.play(actions.Note(text="not in another table's log"))
    return refusal.value.problem


@pytest.mark.slow
def test_restore_sets_aside_later_entries_and_keeps_other_campaigns(
    campaign_on_each_backend, tmp_path
):
    Campaign.create("Another table's", campaign_on_each_backend.db).close()
    backup = campaign_on_each_backend.campaign.backup(tmp_path / "backup.db")
    campaign_on_each_backend.run_commands("note later")
    archive_before_restore = export_archive(campaign_on_each_backend.campaign)
    with Campaign.open(campaign_on_each_backend.db, "Test") as open_campaign:
        assert open_campaign.head == 7
        reply = campaign_on_each_backend.run_commands(f"restore {backup}")
        assert (reply["entry"], reply["set_aside"]) == (6, "Test (before restore 1)")
        assert export_archive(open_campaign) == export_archive(backup)
        open_campaign.play(actions.Note(text="on we go"))
    assert (
        campaign_on_each_backend.run_commands(f"restore {backup}")["set_aside"]
        == "Test (before restore 2)"
    )
    with (
        Campaign.open(campaign_on_each_backend.db, "restore 1") as set_aside_campaign,
        Campaign.open(campaign_on_each_backend.db, "te") as restored_campaign,
    ):
        assert (export_archive(set_aside_campaign), restored_campaign.name) == (
            archive_before_restore,
            "Test",
        )
        assert restored_campaign.verify().rebuilt == 0
    assert len(Campaign.list_names(campaign_on_each_backend.db)) == 4


@pytest.mark.slow
def test_restore_of_newer_backup_sets_nothing_aside(large_database_path, tmp_path):
    newer_backup = shutil.copy(large_database_path, tmp_path / "ahead.db")
    with Campaign.open(newer_backup) as backup_campaign:
        backup_campaign.undo(200)
    for _ in range(2):
        campaign, result = Campaign.restore(newer_backup, large_database_path)
        with campaign:
            assert (result.set_aside, export_archive(campaign)) == (
                None,
                export_archive(newer_backup),
            )
            assert campaign.verify().rebuilt == 0


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["deleted", "truncated", "header zeroed"])
def test_restore_succeeds_when_database_is_missing_or_corrupt(two_ship_campaign, tmp_path, damage):
    backup, path = (
        two_ship_campaign.campaign.backup(tmp_path / "backup.db"),
        Path(two_ship_campaign.db),
    )
    two_ship_campaign.restart()
    original_bytes = path.read_bytes()
    corrupt_bytes = (
        original_bytes[:-5000] if damage == "truncated" else bytes(100) + original_bytes[100:]
    )
    if damage == "deleted":
        path.unlink()
    else:
        path.write_bytes(corrupt_bytes)
    moved_path = two_ship_campaign.run_commands(f"restore {backup}")["damaged_file"]
    assert (moved_path and Path(moved_path).read_bytes()) == (
        None if damage == "deleted" else corrupt_bytes
    )
    assert export_archive(two_ship_campaign.db) == export_archive(backup)


def test_restore_refuses_corrupt_missing_or_own_file(two_ship_campaign, tmp_path):
    backup = two_ship_campaign.campaign.backup(tmp_path / "backup.db")
    execute_sql(
        backup, "DROP TRIGGER decklog_no_delete", "DELETE FROM decklog_entries WHERE number = 2"
    )
    assert "Entry 2 is missing" in two_ship_campaign.assert_refused(f"restore {backup}")
    assert "own file" in two_ship_campaign.assert_refused(f"restore {two_ship_campaign.db}")
    assert "There is no database" in two_ship_campaign.assert_refused(
        f"restore {tmp_path / 'nope.db'}"
    )
    assert Campaign.list_names(two_ship_campaign.db) == ["Test"]


def test_refused_restore_keeps_current_campaign(two_ship_campaign, tmp_path):
    two_ship_campaign.restart()
    two_ship_campaign.context.campaign_name = None  # its value at shell start-up
    assert two_ship_campaign.status["campaign"] == "Test"
    Campaign.create("Chosen elsewhere", two_ship_campaign.db).close()
    two_ship_campaign.assert_refused(f"restore {tmp_path / 'nope.db'}")
    assert two_ship_campaign.status["campaign"] == "Test"


def test_forced_backup_that_would_lose_entries_is_refused(two_ship_campaign, tmp_path):
    backup_path = two_ship_campaign.campaign.backup(tmp_path / "live.db")
    two_ship_campaign.run_commands("note ours", f"backup {backup_path} --force", "note ours alone")
    play_on_new_connection(
        backup_path, actions.Note(text="theirs"), actions.Note(text="theirs too")
    )
    Campaign.create("Another", backup_path).close()
    bytes_before = backup_path.read_bytes()
    assert (
        "the campaign Another (1 entry) and entries 5 to 6 of its copy of Test"
        in two_ship_campaign.assert_refused(f"backup {backup_path} --force")
    )
    assert backup_path.read_bytes() == bytes_before


def test_forced_backup_does_not_overwrite_unknown_database(two_ship_campaign, tmp_path):
    execute_sql(other_path := tmp_path / "recipes.db", "CREATE TABLE recipes (name)")
    assert "Cannot tell what would be lost" in two_ship_campaign.assert_refused(
        f"backup {other_path} --force"
    )


@pytest.mark.parametrize("command", ["backup", "export --format md -o"])
def test_archive_is_overwritten_only_by_log_that_contains_all_its_entries(
    two_ship_campaign, tmp_path, command
):
    own_archive, other_archive = tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"
    two_ship_campaign.run_commands(
        f"export -o {other_archive}", "new Second", f"export -o {own_archive}", "note more"
    )
    assert "would lose the archive" in two_ship_campaign.assert_refused(
        f"{command} {other_archive} --force"
    )
    two_ship_campaign.run_commands(f"{command} {own_archive} --force")


@pytest.mark.slow
@pytest.mark.parametrize("environment_campaign", [None, "A"])
@pytest.mark.parametrize(
    "command", ["new C", "campaign use B", "import a.jsonl --as C", "restore b.db"]
)
def test_reply_names_campaign_that_later_commands_use(
    database_url, tmp_path, monkeypatch, capsys, environment_campaign, command
):
    def run_cli(*arguments):
        run_program(["--db", database_url, *arguments])
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    with (
        Campaign.create("B", database_url) as campaign_b,
        Campaign.create("A", database_url) as campaign_a,
    ):
        campaign_b.backup("b.db")
        Path("a.jsonl").write_text(export_archive(campaign_a), "utf-8")
    if environment_campaign:
        monkeypatch.setenv("DECKLOG_CAMPAIGN", environment_campaign)
    reply = run_cli(*command.split())
    if "use" in command and "://" in database_url:
        assert not reply  # PostgreSQL stores no current campaign
    elif status := run_cli("--json", "status"):
        current_name = json.loads(status)["campaign"]
        assert (
            f"Play still goes to {current_name}"
            if environment_campaign
            else f"Now playing {current_name}."
        ) in reply
    else:
        assert "name it with --campaign" in reply


def test_corrupt_log_does_not_overwrite_its_valid_archive(two_ship_campaign, tmp_path):
    two_ship_campaign.run_commands(
        "note treasure", "note later", f"export -o {tmp_path / 'all.jsonl'}"
    )
    Path(two_ship_campaign.db).write_bytes(
        Path(two_ship_campaign.db).read_bytes().replace(b"treasure", b"XXXXXXXX")
    )
    assert "an intact copy" in two_ship_campaign.assert_refused(
        f"export -o {tmp_path / 'all.jsonl'} --force"
    )


def test_forced_backup_does_not_overwrite_database_with_corrupt_header(two_ship_campaign, tmp_path):
    other_path = two_ship_campaign.campaign.backup(tmp_path / "other.db")
    other_path.write_bytes(bytes(16) + other_path.read_bytes()[16:])
    assert "is damaged" in two_ship_campaign.assert_refused(f"backup {other_path} --force")


def test_automatic_backup_directory_is_unchanged_by_restore(two_ship_campaign, tmp_path):
    two_ship_campaign.run_commands("session start", "session end", "note slip")
    [backup] = tmp_path.rglob("*-entry-*.db")
    two_ship_campaign.run_commands(f"restore {backup}", "session start", "session end")
    assert [path.parent for path in tmp_path.rglob("*-entry-*.db")] == [backup.parent] * 2
