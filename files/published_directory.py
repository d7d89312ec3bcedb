"""Updates a directory of generated files, without touching any file that decklog did not write.

A file is *managed* if the manifest has the digest of its path and content, and no symbolic link
leads to it. Editing, renaming or moving it therefore makes it *unmanaged*. A page with an id stays
managed if text is appended to it. That text is its *annotation*, which follows the id.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from decklog.errors.exceptions import InvalidInputError
from decklog.files.atomic_write import (
    TEMPORARY_NAME_PATTERN,
    make_directory,
    sync_directory,
    write_atomically,
)
from decklog.files.manifest import (
    MANIFEST_NAME,
    Owner,
    compute_digest,
    encode_manifest,
    index_page_ids,
    iterate_prefix_digests,
    read_manifest,
)

_IGNORED_DIRECTORY_NAMES = {".git", ".hg", ".jj", ".svn", ".obsidian"}  # other programs' metadata
_AUDIENCE_LABELS = {"gm": "the GM's copy", "players": "the players' copy"}


class DirectoryChanges(NamedTuple):
    """Paths relative to the directory."""

    written: list[str]
    unchanged: list[str]
    removed: list[str]
    blocked: list[str]  # not written, because an unmanaged file or link is in the way


class _ManagedFile(NamedTuple):
    page_id: str
    generated: bytes
    annotation: bytes

    @property
    def is_annotated(self) -> bool:
        return bool(self.annotation.strip())


class PublishedDirectory:
    """Reads `root` on construction, and raises if it overlaps the publication of another owner."""

    def __init__(self, root: Path, owner: Owner) -> None:
        self.root = Path(os.path.realpath(root))
        self._owner = owner
        for parent in self.root.parents:
            _check_not_published(parent, root)
        manifest = read_manifest(self.root)
        if manifest and manifest.owner != owner:
            raise InvalidInputError(
                f"{root} has {_describe_other_owner(manifest.owner, owner)}.",
                "Publish to another directory: two copies are never mixed.",
            )
        self.has_manifest = manifest is not None
        self._page_ids = manifest.page_ids if manifest else {}
        self._managed_paths: list[str] = []
        self._temporary_paths: list[Path] = []  # left by an interrupted run
        self.unmanaged_paths: list[str] = []
        # These two are set by `update`. An orphan is an annotation whose page is gone or blocked.
        self.annotated_paths: list[str] = []
        self.orphaned_paths: list[str] = []
        for path in sorted(_walk_files(self.root)):
            relative_path = path.relative_to(self.root).as_posix()
            if path.name == MANIFEST_NAME:
                if path.parent != self.root:
                    _check_not_published(path.parent, root)
            elif TEMPORARY_NAME_PATTERN.fullmatch(path.name) and not _has_link(path):
                self._temporary_paths.append(path)
            elif self._page_ids and self._read_managed(relative_path):
                self._managed_paths.append(relative_path)
            else:
                self.unmanaged_paths.append(relative_path)

    def update(
        self, files: Mapping[str, bytes], page_ids: Mapping[str, str] = frozendict()
    ) -> DirectoryChanges:
        """Make `files` the only generated content. They and `page_ids` are by relative path.

        The manifest lists both versions of each file while they are replaced, so after an
        interruption at any point every file is whole and still managed.
        """
        changes = DirectoryChanges([], [], [], [])
        make_directory(self.root)
        # Delete first: that needs no disk space, and withdraws secrets even if a write fails.
        for temporary_path in self._temporary_paths:
            self._remove_file(temporary_path)
        annotated_ids = {}
        for path in self._managed_paths:
            file = self._read_managed(path)
            if file and file.is_annotated:
                annotated_ids[path] = file.page_id
            elif file and path not in files:
                self._remove_file(self.root / path)
                changes.removed.append(path)
        orphan_ids = self._move_annotated_pages(annotated_ids, page_ids, changes)
        self.orphaned_paths = sorted(orphan_ids)
        changes.blocked.extend(path for path in orphan_ids if path in files)
        new_ids = index_page_ids(files, page_ids)
        new_ids |= index_page_ids(dict.fromkeys(orphan_ids, b""), orphan_ids)
        self._write_manifest(new_ids | self._page_ids)
        for path in orphan_ids:
            if (file := self._read_managed(path)) and file.generated:
                _write_file(self.root / path, file.annotation)
                changes.removed.append(path)
        for path, content in files.items():
            if path not in orphan_ids:
                self._update_file(path, content, changes)
        for directory in {(self.root / path).parent for path in changes.written}:
            sync_directory(directory)
        self._write_manifest(new_ids)
        current_paths = {*changes.written, *changes.unchanged, *orphan_ids}
        self.unmanaged_paths = sorted({*self.unmanaged_paths, *changes.blocked} - current_paths)
        return changes

    def _move_annotated_pages(
        self, old_ids: Mapping[str, str], new_ids: Mapping[str, str], changes: DirectoryChanges
    ) -> dict[str, str]:
        """Move each path in `old_ids` to that of its id in `new_ids`, and return the orphans."""
        destinations = {page_id: path for path, page_id in new_ids.items()}
        known_ids = set(self._page_ids.values())
        pending_ids = {}
        for path, page_id in old_ids.items():
            # An entry that is undone and typed again gives the same page a new id.
            is_recreated = path in new_ids and new_ids[path] not in known_ids
            if destinations.get(page_id, path if is_recreated else None) != path:
                pending_ids[path] = page_id
        has_moved = True
        while has_moved:  # one move can vacate the destination of another
            has_moved = False
            for path, page_id in list(pending_ids.items()):
                if page_id in destinations and self._move_page(path, destinations[page_id]):
                    del pending_ids[path]
                    has_moved = True
                    if path not in new_ids:
                        changes.removed.append(path)
        return pending_ids

    def _move_page(self, path: str, destination: str) -> bool:
        """Rename `path` atomically, unless that would replace any text of the user's."""
        source_path, destination_path = self.root / path, self.root / destination
        file, replaced_file = self._read_managed(path), self._read_managed(destination)
        is_replaceable = replaced_file and not replaced_file.is_annotated
        # On a case-insensitive file system, both paths can be one file.
        is_same_file = path.casefold() == destination.casefold() and (
            destination_path.exists()
            and not _has_link(destination_path)
            and destination_path.samefile(source_path)
        )
        if not (file and (is_replaceable or is_same_file or self._is_vacant(destination))):
            return False
        digest = compute_digest(destination, file.generated)
        self._write_manifest(self._page_ids | {digest: file.page_id})
        make_directory(destination_path.parent)
        source_path.replace(destination_path)
        return True

    def _update_file(self, path: str, content: bytes, changes: DirectoryChanges) -> None:
        file = self._read_managed(path)
        if file and compute_digest(path, file.generated) == compute_digest(path, content):
            changes.unchanged.append(path)
        elif file or self._is_vacant(path):
            content += file.annotation if file else b""
            _write_file(self.root / path, content, syncs_directory=False)
            changes.written.append(path)
        else:
            changes.blocked.append(path)
        if file and file.is_annotated:
            self.annotated_paths.append(path)

    def _read_managed(self, path: str) -> _ManagedFile | None:
        """Split the file at `path` after its longest generated prefix, if it is managed."""
        full_path = self.root / path
        if _has_link(full_path) or not full_path.is_file():
            return None
        content = full_path.read_bytes()
        if (digest := compute_digest(path, content)) in self._page_ids:
            return _ManagedFile(self._page_ids[digest], content, b"")
        prefixes = [
            (length, page_id)
            for length, digest in iterate_prefix_digests(path, content)
            if (page_id := self._page_ids.get(digest))
        ]
        if not prefixes:
            return None
        length, page_id = prefixes[-1]
        return _ManagedFile(page_id, content[:length], content[length:])

    def _is_vacant(self, path: str) -> bool:
        full_path = self.root / path
        has_file_as_parent = any(parent.is_file() for parent in full_path.parents)
        return not (full_path.exists() or _has_link(full_path) or has_file_as_parent)

    def _remove_file(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        if path.parent != self.root:
            with suppress(OSError):  # it is not empty
                path.parent.rmdir()

    def _write_manifest(self, page_ids: dict[str, str]) -> None:
        if page_ids != self._page_ids or not self.has_manifest:
            _write_file(self.root / MANIFEST_NAME, encode_manifest(self._owner, page_ids))
            self._page_ids, self.has_manifest = page_ids, True


def _has_link(path: Path) -> bool:
    """Return whether any component of the absolute `path` is a symbolic link or a junction."""
    return any(part.is_symlink() or part.is_junction() for part in (path, *path.parents))


def _walk_files(root: Path) -> Iterator[Path]:
    """Yield every file under `root`. Links are followed, as a web server would follow them."""
    visited = {root, *root.parents}
    for directory, directory_names, file_names in root.walk(follow_symlinks=True):
        yield from (directory / name for name in file_names)
        for name in directory_names.copy():
            child = directory / name
            target = child.resolve()
            # A directory inside `root` is also reached by its own path.
            is_duplicate = target != child and (target in visited or target.is_relative_to(root))
            if is_duplicate or name in _IGNORED_DIRECTORY_NAMES:
                directory_names.remove(name)
            visited.add(target)


def _write_file(path: Path, content: bytes, *, syncs_directory: bool = True) -> None:
    make_directory(path.parent)
    with write_atomically(path, private=False, syncs_directory=syncs_directory) as temporary_path:
        temporary_path.write_bytes(content)


def _check_not_published(directory: Path, root: Path) -> None:
    if (directory / MANIFEST_NAME).exists():
        raise InvalidInputError(
            f"{root} overlaps {directory}, where decklog has already published.",
            "Publish to a separate directory: two copies are never mixed.",
        )


def _describe_other_owner(other: Owner, expected: Owner) -> str:
    if other.campaign != expected.campaign:
        return "the pages of another campaign"
    if other.format != expected.format:
        return f"this campaign in the format {other.format}"
    return _AUDIENCE_LABELS.get(str(other.audience), "a copy for another audience")
