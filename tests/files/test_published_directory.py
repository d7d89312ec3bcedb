"""`PublishedDirectory`: which files it replaces and deletes, and recovery from interruptions."""

import json
import os
import subprocess
import sys

import pytest
from support.platforms import skip_on_windows

from decklog import CorruptionError, InvalidInputError
from decklog.files import published_directory
from decklog.files.manifest import MANIFEST_NAME, Owner, compute_digest, encode_manifest
from decklog.files.published_directory import PublishedDirectory

OWNER = Owner("campaign", "site", "players")
OLD_FILES = {"index": b"old\n", "People/Ada": b"Ada\n", "Ships/Wren": b"Wren\n"}
NEW_FILES = {"index": b"new\n", "People/Ada": b"Ada\n", "People/Bo": b"Bo\n" * 2000}
requires_symlinks = skip_on_windows("Windows restricts symbolic links")
# Publishes NEW_FILES to `sys.argv[1]` in a process that a test makes fail.
UPDATE_SCRIPT = """
import os, pathlib, sys
from decklog.files.manifest import Owner
from decklog.files.published_directory import PublishedDirectory
{setup}
PublishedDirectory(pathlib.Path(sys.argv[1]), {owner!r}).update({files!r}, {page_ids!r})
"""
KILL_SETUP = """
remaining_steps = {step_count}
def kill_at_step(event, arguments):
    global remaining_steps
    if event in ("os.rename", "os.remove", "os.mkdir"):
        remaining_steps -= 1
        if remaining_steps < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(kill_at_step)
"""


def update_directory(root, files, owner=OWNER):
    return PublishedDirectory(root, owner).update(files)


def read_files(root):
    paths = (path for path in root.rglob("*") if path.is_file() and path.name != MANIFEST_NAME)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def run_update_process(root, setup, files=NEW_FILES, page_ids=frozendict()):
    script = UPDATE_SCRIPT.format(setup=setup, owner=OWNER, files=files, page_ids=page_ids)
    return subprocess.run([sys.executable, "-B", "-c", script, root], capture_output=True)


@pytest.fixture
def root(tmp_path):
    update_directory(tmp_path / "out", OLD_FILES)
    return tmp_path / "out"


def test_update_writes_only_changed_files_and_removes_obsolete_ones(root):
    inode = (root / "People/Ada").stat().st_ino
    changes = update_directory(root, NEW_FILES)
    assert changes == (["index", "People/Bo"], ["People/Ada"], ["Ships/Wren"], [])
    assert read_files(root) == NEW_FILES and not (root / "Ships").exists()
    assert (root / "People/Ada").stat().st_ino == inode


def test_manifest_has_no_names_and_no_history(root, tmp_path):
    update_directory(root, NEW_FILES)
    update_directory(tmp_path / "fresh", NEW_FILES)
    manifest = (root / MANIFEST_NAME).read_text()
    assert manifest == (tmp_path / "fresh" / MANIFEST_NAME).read_text()
    assert "People" not in manifest


@pytest.mark.parametrize("path", ["index", "Ships/Wren", "People/Bo", "People/Cy"])
def test_edited_or_foreign_file_is_never_replaced_or_deleted(root, path):
    (root / path).write_bytes(b"mine")
    for files in (NEW_FILES, NEW_FILES, {}):
        directory = PublishedDirectory(root, OWNER)
        assert directory.update(files).blocked == ([path] if path in files else [])
        assert read_files(root) == files | {path: b"mine"}
        assert directory.unmanaged_paths == [path]


@pytest.mark.parametrize("new_path", ["Ships/wren 2", "Wren", "People/Bo"])
def test_moved_file_is_kept(root, new_path):
    (root / "Ships/Wren").rename(root / new_path)
    update_directory(root, NEW_FILES)
    assert read_files(root) == NEW_FILES | {new_path: b"Wren\n"}


def test_converted_line_endings_are_not_an_edit(root):
    (root / "index").write_bytes(b"old\r\n")
    update_directory(root, NEW_FILES)
    assert read_files(root) == NEW_FILES


def test_file_in_place_of_a_directory_and_the_reverse_block_a_page(tmp_path):
    (tmp_path / "People").write_bytes(b"mine")
    (tmp_path / "index").mkdir()
    assert update_directory(tmp_path, NEW_FILES).blocked == list(NEW_FILES)


@requires_symlinks
@pytest.mark.parametrize("path", ["index", "Ships", "Ships/Wren", "People"])
def test_nothing_is_written_or_deleted_through_a_link(root, tmp_path, path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (root / path).rename(outside / "target")
    (root / path).symlink_to(outside / "target")
    (root / "loop").symlink_to(tmp_path)
    expected = read_files(outside)
    directory = PublishedDirectory(root, OWNER)
    directory.update(NEW_FILES)
    assert read_files(outside) == expected and (root / path).is_symlink()
    assert any(unmanaged.startswith(path) for unmanaged in directory.unmanaged_paths)


@requires_symlinks
def test_dangling_link_is_not_followed(root, tmp_path):
    (root / "People/Bo").symlink_to(tmp_path / "absent")
    assert update_directory(root, NEW_FILES).blocked == ["People/Bo"]
    assert not (tmp_path / "absent").exists()


def test_forged_manifest_cannot_delete_outside_the_directory(root, tmp_path):
    victim = tmp_path / "victim"
    victim.write_bytes(b"mine")
    digests = {compute_digest(path, b"mine"): "" for path in ("../victim", os.fspath(victim))}
    (root / MANIFEST_NAME).write_bytes(encode_manifest(OWNER, digests))
    update_directory(root, {})
    assert victim.exists()


@pytest.mark.parametrize("text", ["", "[]", "{}", json.dumps(OWNER._asdict() | {"digests": [[]]})])
def test_invalid_manifest_is_refused(root, text):
    (root / MANIFEST_NAME).write_text(text)
    with pytest.raises(CorruptionError, match="not a valid manifest"):
        update_directory(root, NEW_FILES)


@pytest.mark.parametrize(
    ("path", "changes", "expected"),
    [
        (".", {"audience": "gm"}, "has the players' copy"),
        (".", {"format": "obsidian"}, "in the format site"),
        (".", {"campaign": "other"}, "another campaign"),
        ("People/gm", {"audience": "gm"}, "overlaps"),
        ("..", {"audience": "gm"}, "overlaps"),
    ],
)
def test_two_publications_are_never_mixed(root, path, changes, expected):
    with pytest.raises(InvalidInputError, match=expected):
        update_directory(root / path, NEW_FILES, OWNER._replace(**changes))
    assert read_files(root) == OLD_FILES


def assert_recovers(root):
    """Assert that each page is whole, and that a different publication leaves nothing behind."""
    for path, content in read_files(root).items():
        assert path.endswith(".part") or content in (OLD_FILES.get(path), NEW_FILES.get(path))
    assert update_directory(root, {"index": b"third"}).blocked == []
    assert read_files(root) == {"index": b"third"}


@pytest.mark.slow
def test_process_killed_at_any_step_is_recovered(tmp_path):
    for step_count in range(100):
        root = tmp_path / str(step_count)
        update_directory(root, OLD_FILES)
        process = run_update_process(root, KILL_SETUP.format(step_count=step_count))
        assert not process.stderr
        assert_recovers(root)
        if process.returncode == 0:
            break
    assert 8 < step_count < 99


@pytest.mark.slow
@skip_on_windows("Windows has no limit on the size of a process's files")
@pytest.mark.parametrize("size_limit", [10, 1000], ids=["manifest", "page"])
def test_failed_write_still_removes_obsolete_files_and_is_recovered(root, size_limit):
    setup = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size_limit},) * 2)"
    assert b"StorageError: Cannot write" in run_update_process(root, setup).stderr
    assert not (root / "Ships/Wren").exists()
    assert_recovers(root)


def build_pages(**page_ids):
    """Return the files and the ids of pages, from the id of each path."""
    return {path: f"{path} {id_}\n".encode() for path, id_ in page_ids.items()}, page_ids


def update_pages(root, **page_ids):
    return PublishedDirectory(root, OWNER).update(*build_pages(**page_ids))


def annotate_pages(root, **page_ids):
    """Publish the pages, and append to each its id, with bytes that are easily altered."""
    update_pages(root, **page_ids)
    for path, page_id in page_ids.items():
        with (root / path).open("ab") as file:
            file.write(page_id.encode() + b"\r\n\xff ")


@pytest.mark.parametrize(
    ("page_ids", "expected", "blocked"),
    [
        ({"a": "1", "b": "2"}, {"a": "a 1\n1", "b": "b 2\n2"}, []),
        ({"b": "1", "c": "2"}, {"b": "b 1\n1", "c": "c 2\n2"}, []),
        ({"a": "3", "b": "2", "c": "1"}, {"a": "a 3\n", "b": "b 2\n2", "c": "c 1\n1"}, []),
        ({"a": "3"}, {"a": "a 3\n1", "b": "2"}, []),
        ({"a": "2"}, {"a": "1", "b": "2"}, ["a"]),
        ({"a": "2", "b": "1"}, {"a": "1", "b": "2"}, ["a", "b"]),
    ],
    ids=["same", "chain", "reused", "recreated", "path_taken", "swap"],
)
def test_annotation_follows_its_page_id(tmp_path, page_ids, expected, blocked):
    annotate_pages(tmp_path, a="1", b="2")
    for _ in range(2):
        assert update_pages(tmp_path, **page_ids).blocked == blocked
        assert read_files(tmp_path) == {
            path: text.encode() + (b"" if text.endswith("\n") else b"\r\n\xff ")
            for path, text in expected.items()
        }


def test_page_returns_above_its_orphaned_annotation(tmp_path):
    annotate_pages(tmp_path, a="1")
    assert update_pages(tmp_path).removed == ["a"]
    update_pages(tmp_path, b="1")
    assert read_files(tmp_path) == {"b": b"b 1\n1\r\n\xff "}


def test_annotated_page_never_replaces_a_foreign_file(tmp_path):
    annotate_pages(tmp_path, a="1")
    (tmp_path / "b").write_bytes(b"mine")
    assert update_pages(tmp_path, b="1").blocked == ["b"]
    assert read_files(tmp_path) == {"a": b"1\r\n\xff ", "b": b"mine"}


@pytest.mark.slow
def test_annotations_survive_a_kill_at_any_step(tmp_path):
    page_ids = {"b": "1", "e": "2", "d": "4"}
    texts = {"b": b"b 1\n1", "c": b"3", "d": b"d 4\n4", "e": b"e 2\n2"}
    for step_count in range(100):
        annotate_pages(root := tmp_path / str(step_count), a="1", b="2", c="3", d="4")
        setup = KILL_SETUP.format(step_count=step_count)
        process = run_update_process(root, setup, *build_pages(**page_ids))
        assert not process.stderr
        update_pages(root, **page_ids)
        assert read_files(root) == {path: text + b"\r\n\xff " for path, text in texts.items()}
        if process.returncode == 0:
            break
    assert 8 < step_count < 99


def test_each_directory_is_synced_once_while_the_manifest_lists_both_versions(
    tmp_path, monkeypatch
):
    update_directory(tmp_path, OLD_FILES)
    old_digest, synced_directories = compute_digest("index", OLD_FILES["index"]), []

    def record_sync(directory):
        assert old_digest in (tmp_path / MANIFEST_NAME).read_text()
        synced_directories.append(directory.name)

    monkeypatch.setattr(published_directory, "sync_directory", record_sync)
    update_directory(tmp_path, NEW_FILES | {"People/Cy": b"Cy\n"})
    assert sorted(synced_directories) == sorted([tmp_path.name, "People"])
