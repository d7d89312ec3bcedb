"""SQLite and file system differences on Windows, macOS and older systems."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from support.platforms import IS_WINDOWS, skip_on_windows
from support.storage import assert_raises_refusal, export_archive

from decklog import Campaign
from decklog.files.atomic_write import write_atomically
from decklog.store.backends.sqlite import SQLiteBackend, build_file_uri


def test_unc_style_path_opens(tmp_path, monkeypatch):
    """Windows gets a local extended-length path. Elsewhere, backslashes are literal."""
    monkeypatch.chdir(tmp_path)
    path = rf"\\?\{tmp_path}\c.db" if IS_WINDOWS else r"\\nas\games\c.db"
    with closing(sqlite3.connect(build_file_uri(PureWindowsPath(path)), uri=True)):
        assert Path(path).exists()


def test_uri_special_characters_in_file_name_are_escaped(tmp_path):
    Campaign.create("Test", tmp_path / "100%41 #1 & Чайка.db").close()
    assert [path.name for path in tmp_path.iterdir()] == ["100%41 #1 & Чайка.db"]


@pytest.fixture
def macos_fat_volume(monkeypatch):
    """Simulate SQLite on a macOS FAT volume, where it writes one byte to each empty file."""
    connect = SQLiteBackend.connect

    def connect_with_initial_byte(backend):
        if not backend.path.exists() or not backend.size:
            backend.path.write_bytes(b"S")
        return connect(backend)

    monkeypatch.setattr(SQLiteBackend, "connect", connect_with_initial_byte)


requires_unix_sqlite = skip_on_windows("Only Unix SQLite treats a one-byte file as empty")


@requires_unix_sqlite
def test_backup_and_restore_work_on_macos_fat_volume(macos_fat_volume, two_ship_campaign, tmp_path):
    backup_path = two_ship_campaign.campaign.backup(tmp_path / "backup.db")
    (empty_path := tmp_path / "empty.db").touch()
    assert "is empty" in assert_raises_refusal(Campaign.open, empty_path)
    campaign, restore_result = Campaign.restore(backup_path, empty_path)
    with campaign:
        assert (export_archive(campaign), restore_result.damaged_file) == (
            export_archive(two_ship_campaign.db),
            None,
        )


@requires_unix_sqlite
def test_failed_create_on_macos_fat_volume_leaves_no_file(macos_fat_volume, tmp_path, monkeypatch):
    monkeypatch.setattr(SQLiteBackend, "append_only_statements", ["not SQL"])
    assert "syntax error" in assert_raises_refusal(Campaign.create, "Test", tmp_path / "new.db")
    assert not list(tmp_path.iterdir())


def test_other_one_byte_file_is_refused_and_unmodified(tmp_path):
    (path := tmp_path / "count.txt").write_bytes(b"7")
    assert "not a decklog database" in assert_raises_refusal(Campaign.create, "Test", path)
    assert path.read_bytes() == b"7"


def test_no_statement_uses_returning(tmp_path, monkeypatch):
    """Older SQLite versions do not support RETURNING."""
    statements, connect = [], SQLiteBackend.connect

    def connect_with_trace(backend):
        connection = connect(backend)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(SQLiteBackend, "connect", connect_with_trace)
    with Campaign.create("Test", tmp_path / "old.db") as campaign:
        campaign.backup(tmp_path / "backup.db")
    assert statements and not [statement for statement in statements if "RETURNING" in statement]


@pytest.fixture
def windows_file_locking(monkeypatch):
    """Simulate Windows, where a database with an open connection cannot be renamed or replaced."""
    if IS_WINDOWS:
        return
    connections, connect = [], SQLiteBackend.connect

    def connect_and_track(backend):
        connections.append((backend.path, connect(backend)))
        return connections[-1][1]

    def is_open(connection):
        try:
            return connection.total_changes >= 0
        except sqlite3.ProgrammingError:
            return False

    def wrap_with_lock_check(move):
        def move_unless_open(*paths):
            if any(path in paths and is_open(connection) for path, connection in connections):
                raise PermissionError(13, "Access is denied")
            return move(*paths)

        return move_unless_open

    monkeypatch.setattr(SQLiteBackend, "connect", connect_and_track)
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, wrap_with_lock_check(getattr(Path, name)))


def test_restore_succeeds_only_after_other_connections_close(
    windows_file_locking, two_ship_campaign, tmp_path
):
    backup_path = two_ship_campaign.campaign.backup(tmp_path / "backup.db")
    with (
        Campaign.open(two_ship_campaign.db),
        Path(two_ship_campaign.db).open("r+b", buffering=0) as file,
    ):
        file.write(bytes(100))
        assert "Stop any `serve` or `shell`" in assert_raises_refusal(
            two_ship_campaign.run_commands, f"restore {backup_path}"
        )
    assert two_ship_campaign.run_commands(f"restore {backup_path}")["damaged_file"]


def test_shell_restores_its_own_open_corrupt_database(
    windows_file_locking, two_ship_campaign, tmp_path
):
    backup_path = two_ship_campaign.campaign.backup(tmp_path / "backup.db")
    with Path(two_ship_campaign.db).open("r+b") as file:
        file.write(bytes(100))
    assert two_ship_campaign.run_commands(f"restore {backup_path}")["damaged_file"]


def test_backup_does_not_replace_a_file_open_elsewhere(
    windows_file_locking, two_ship_campaign, tmp_path
):
    backup_path = two_ship_campaign.campaign.backup(tmp_path / "backup.db")
    with Campaign.open(backup_path):
        assert "no other program has the file open" in two_ship_campaign.assert_refused(
            f"backup {backup_path} --force"
        )
    assert not list(tmp_path.glob("*.part"))


def test_interrupted_write_to_read_only_file_leaves_no_temporary_file(tmp_path, monkeypatch):
    def unlink_unless_read_only(path, missing_ok):
        if not path.stat().st_mode & 0o200:
            raise PermissionError(13, "Access is denied")
        unlink(path)

    unlink, path = Path.unlink, tmp_path / "log.md"
    path.touch(0o444)
    monkeypatch.setattr(Path, "unlink", unlink_unless_read_only)
    with pytest.raises(KeyboardInterrupt), write_atomically(path, private=False):
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
