"""Manual backups, and automatic backups at the end of a game session."""

import shutil
from pathlib import Path

import pytest
from support.platforms import create_link
from support.storage import execute_sql, export_archive

from decklog import Campaign, actions
from decklog.application.maintenance import backup
from decklog.store import EventStore


def list_automatic_backups(directory):
    return sorted(
        Path(directory).rglob("*-entry-*.db"), key=lambda path: int(path.stem.split("-")[-2])
    )


def get_backup_heads(directory):
    return [
        execute_sql(path, "SELECT head FROM decklog_campaigns")[0][0]
        for path in list_automatic_backups(directory)
    ]


@pytest.mark.slow
def test_backup_contains_only_current_campaign_and_is_writable(campaign_on_each_backend, tmp_path):
    Campaign.create("Another table's", campaign_on_each_backend.db).close()
    path = tmp_path / "copy.db"
    assert campaign_on_each_backend.run_commands(f"backup {path}") == {"backup": str(path)}
    assert Campaign.list_names(path) == ["Test"]
    with Campaign.open(path) as backup_campaign:
        assert export_archive(backup_campaign) == export_archive(campaign_on_each_backend.campaign)
        assert backup_campaign.undo().entry == 7


def test_backup_refuses_unsafe_paths_and_overwrites_only_with_force(two_ship_campaign, tmp_path):
    path, link = tmp_path / "notes.txt", tmp_path / "link.db"
    path.write_text("precious")
    create_link(two_ship_campaign.db, link)
    assert "--force" in two_ship_campaign.assert_refused(f"backup {path}")
    assert path.read_text("utf-8") == "precious"
    assert "own file" in two_ship_campaign.assert_refused(f"backup {link} --force")
    assert "is a directory" in two_ship_campaign.assert_refused(f"backup {tmp_path} --force")
    assert "Cannot write" in two_ship_campaign.assert_refused(
        f"backup {tmp_path / 'no' / 'such.db'}"
    )
    (tmp_path / "gull-journal").write_text("precious")
    assert "gull-journal" in two_ship_campaign.assert_refused(f"backup {tmp_path / 'gull'} --force")
    two_ship_campaign.run_commands(f"backup {path} --force")
    assert export_archive(path) == export_archive(two_ship_campaign.campaign)
    assert not list(tmp_path.glob("*.part*"))


def test_interrupted_backup_keeps_existing_file(two_ship_campaign, tmp_path, monkeypatch):
    path = two_ship_campaign.campaign.backup(tmp_path / "copy.db")
    bytes_before = path.read_bytes()

    def raise_interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(EventStore, "append_rows", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        two_ship_campaign.campaign.backup(path, overwrite=True)
    assert path.read_bytes() == bytes_before
    assert not list(tmp_path.glob("*.part*"))


@pytest.mark.slow
def test_backup_is_consistent_despite_concurrent_writes(large_database_path, tmp_path, monkeypatch):
    with (
        Campaign.open(large_database_path) as campaign,
        Campaign.open(large_database_path) as other_writer,
    ):
        archive_before, split_into_batches = export_archive(campaign), backup.split_into_batches

        def split_with_concurrent_undo(rows):
            for batch in split_into_batches(rows):
                other_writer.undo(60)
                yield batch

        monkeypatch.setattr("decklog.application.maintenance.batch_replay.BATCH_SIZE", 256)
        monkeypatch.setattr(backup, "split_into_batches", split_with_concurrent_undo)
        with Campaign.open(campaign.backup(tmp_path / "copy.db")) as backup_campaign:
            assert export_archive(backup_campaign) == archive_before
            assert (backup_campaign.verify().rebuilt, other_writer.head) == (
                0,
                backup_campaign.head + 180,
            )


@pytest.mark.slow
def test_session_end_creates_backup_and_prunes_oldest(
    campaign_on_each_backend, tmp_path, isolated_home_directory
):
    session_end_entries = [
        campaign_on_each_backend.run_commands("session start", "session end")["entry"]
        for _ in range(backup.MAX_AUTOMATIC_BACKUPS + 3)
    ]
    is_postgresql = "://" in campaign_on_each_backend.db
    backup_root = isolated_home_directory if is_postgresql else tmp_path
    assert get_backup_heads(backup_root) == session_end_entries[-backup.MAX_AUTOMATIC_BACKUPS :]
    assert not list_automatic_backups(tmp_path if is_postgresql else isolated_home_directory)
    latest_backup = list_automatic_backups(backup_root)[-1]
    assert export_archive(latest_backup) == export_archive(campaign_on_each_backend.campaign)


@pytest.mark.slow
def test_automatic_backup_at_limit_copies_only_new_entries(
    large_database_path, tmp_path, monkeypatch
):
    monkeypatch.setattr(backup, "MAX_AUTOMATIC_BACKUPS", 1)
    session_actions = [actions.SessionStart(), actions.SessionEnd()]
    with Campaign.open(large_database_path) as campaign:
        backup_head = campaign.play_all(session_actions)[-1].entry
        name = campaign.name
        campaign.undo(150)  # reaches a block whose summary is in the backup
        if campaign.name != name:  # the backups' directory is named after the campaign
            campaign.play(actions.CampaignRename(name=name))
        start_entries, read_verified_rows = [], backup.read_verified_rows

        def record_read(store, previous, last):
            start_entries.append(previous.number)
            return read_verified_rows(store, previous, last)

        monkeypatch.setattr(backup, "read_verified_rows", record_read)
        campaign.play_all(session_actions)
        assert start_entries == [backup_head]
        [path] = list_automatic_backups(tmp_path)
        with Campaign.open(path) as backup_campaign:
            assert export_archive(backup_campaign) == export_archive(campaign)
            assert backup_campaign.verify().rebuilt == 0


@pytest.mark.slow
def test_backup_with_entries_missing_from_log_is_never_pruned(two_ship_campaign, tmp_path):
    early_backup = two_ship_campaign.campaign.backup(tmp_path / "early.db")
    two_ship_campaign.run_commands("session start Lost", "session end")
    [diverged_backup] = list_automatic_backups(tmp_path)
    bytes_before = diverged_backup.read_bytes()
    two_ship_campaign.restart()
    shutil.copy(early_backup, two_ship_campaign.db)
    for _ in range(backup.MAX_AUTOMATIC_BACKUPS + 2):
        two_ship_campaign.run_commands("session start", "session end")
    assert diverged_backup.read_bytes() == bytes_before
    assert len(list_automatic_backups(tmp_path)) == backup.MAX_AUTOMATIC_BACKUPS + 1


def test_failed_automatic_backup_is_reported_as_warning(two_ship_campaign):
    Path(f"{two_ship_campaign.db}.backups").write_text("in the way")
    reply = two_ship_campaign.run_commands("session start", "session end")
    assert "automatic backup failed" in reply["warnings"][0]
    assert two_ship_campaign.campaign.head == reply["entry"]


def test_tilde_path_with_unknown_user_is_not_expanded(two_ship_campaign, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    two_ship_campaign.run_commands("backup ~old.db")
    with Campaign.open("~old.db") as backup_campaign:
        assert backup_campaign.status() == two_ship_campaign.status
