"""Writes a publication to a directory or a zip file, and reports what the GM should know."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from time import localtime
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from decklog.application.publishing.page_ids import compute_page_ids
from decklog.application.publishing.publication import (
    Publication,
    find_page_audience,
    render_publication,
)
from decklog.application.publishing.secret_scan import Finding, find_secrets
from decklog.application.queries.export import format_secrecy_notice
from decklog.application.queries.exposed_names import find_exposures, format_exposures
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import InvalidInputError, StorageError
from decklog.files.manifest import MANIFEST_NAME, encode_manifest, index_page_ids
from decklog.files.published_directory import DirectoryChanges, PublishedDirectory
from decklog.files.publishing_lock import lock_publishing
from decklog.rules.guidance.secret_mentions import list_unknown_names
from decklog.store.backends.sqlite import is_sqlite_file

_LISTED_PATH_COUNT = 10
_LISTED_FINDING_COUNT = 20
_EXCERPT_LENGTH = 160
_SYSTEM_FILE_NAMES = {"thumbs.db", "desktop.ini", "icon\r"}
_ZIP_MEMBER_MODE = 0o100644  # with the default, a web server could not read the extracted files
_BINARY_CHECK_SIZE = 8192  # bytes; a file with a NUL among them is not text
_UNDECODABLE = "\N{REPLACEMENT CHARACTER}"
_SAFE_VERDICT = "Safe for players: the pages that decklog wrote."
_SEARCH_NOTICE = "Your own text was only searched for secret names and quotations."


@dataclass(frozen=True)
class PublishResult:
    """What publishing did. The paths are relative to the directory."""

    format: str
    holds_secrets: bool
    withheld: int  # the number of entries from which a secret was omitted
    notice: str
    warnings: tuple[str, ...]
    written: list[str]
    unchanged: list[str]
    removed: list[str]
    kept: list[str]  # the files that decklog did not write, or that were edited since


def publish_directory(
    repository: CampaignRepository, output_directory: Path, format: str, is_gm: bool
) -> PublishResult:
    """Update `output_directory`. Raises afterwards if the GM's own text in it has a secret."""
    try:
        with lock_publishing():
            # Read under the lock, or a run that had waited could restore what is now secret.
            head = repository.resolve_entry_number()
            publication = render_publication(repository, head, format, is_gm=is_gm)
            directory = PublishedDirectory(output_directory, publication.owner)
            if not directory.has_manifest:
                _check_audience(directory, publication.owner.audience)
            page_ids = compute_page_ids(repository, head, publication)
            changes = directory.update(publication.files, page_ids)
            scanned_paths = [] if is_gm else _list_user_paths(directory)
            warnings = _check_no_secrets(repository, head, publication, directory, scanned_paths)
            kept_paths = sorted({*directory.unmanaged_paths, *directory.orphaned_paths})
            kept_paths = [path for path in kept_paths if not _is_system_file(path)]
            warnings += _iterate_warnings(directory, changes, kept_paths)
    except OSError as error:
        raise StorageError(
            f"Cannot use {error.filename or output_directory}: {error.strerror}.",
            "Check the path and its permissions, and publish again.",
        ) from None
    secret_names = [] if is_gm else list_unknown_names(repository.get_state(head))
    exposures = find_exposures(repository, head, secret_names, publication.names)
    notice = format_secrecy_notice(is_gm, publication.withheld_count, exposures, _SAFE_VERDICT)
    return PublishResult(
        format=format,
        holds_secrets=is_gm,
        withheld=publication.withheld_count,
        notice=f"{notice} {_SEARCH_NOTICE}" if scanned_paths else notice,
        warnings=(*warnings, *format_exposures(exposures)),
        written=changes.written,
        unchanged=changes.unchanged,
        removed=changes.removed,
        kept=kept_paths,
    )


def publish_zip(
    repository: CampaignRepository, head: int, output: IO[bytes], format: str, is_gm: bool
) -> None:
    """Write a zip file with a manifest, so that its extracted directory can be updated."""
    publication = render_publication(repository, head, format, is_gm=is_gm)
    page_ids = index_page_ids(publication.files, compute_page_ids(repository, head, publication))
    manifest = encode_manifest(publication.owner, page_ids)
    with ZipFile(output, "w") as archive:
        for path, content in chain(publication.files.items(), [(MANIFEST_NAME, manifest)]):
            member = ZipInfo(path, localtime()[:6])
            member.external_attr = _ZIP_MEMBER_MODE << 16
            archive.writestr(member, content, ZIP_DEFLATED)


def _check_audience(directory: PublishedDirectory, audience: str) -> None:
    """Detect the other audience's copy by its pages: copying `*` leaves the manifest behind."""
    for path in directory.unmanaged_paths:
        if find_page_audience(_read_text(directory.root / path)) not in (None, audience):
            raise InvalidInputError(
                f"{directory.root / path} is a page of the "
                f"{"players'" if audience == 'gm' else "GM's"} copy.",
                "Publish to another directory: two copies are never mixed.",
            )


def _list_user_paths(directory: PublishedDirectory) -> list[str]:
    """Return the files with text that decklog did not write."""
    return sorted(
        {*directory.unmanaged_paths, *directory.annotated_paths, *directory.orphaned_paths}
    )


def _check_no_secrets(
    repository: CampaignRepository,
    head: int,
    publication: Publication,
    directory: PublishedDirectory,
    paths: Sequence[str],
) -> list[str]:
    """Raise if one of `paths` has a secret, and otherwise return warnings about them."""
    texts = {path: _read_text(directory.root / path) for path in paths}
    findings = [
        Finding(path, "it is a database, which can hold every secret")
        for path in paths
        if (directory.root / path).is_file() and is_sqlite_file(directory.root / path)
    ]
    if texts:
        findings += find_secrets(repository, head, publication, texts, {*directory.unmanaged_paths})
    if errors := [finding for finding in findings if finding.is_error]:
        raise StorageError(
            f"{directory.root} is not safe for players.",
            "The generated text is up to date. Delete each line below or move its file away, "
            "and publish again.",
            details=_format_findings(errors),
        )
    warnings = _format_findings(findings)
    if unread_paths := [
        path for path in paths if _UNDECODABLE in texts[path] and not _is_system_file(path)
    ]:
        warnings.append(
            "Check these yourself, because they are not UTF-8 text: "
            f"{_abbreviate_paths(unread_paths)}."
        )
    return warnings


def _format_findings(findings: Sequence[Finding]) -> list[str]:
    lines = [*map(_format_finding, findings[:_LISTED_FINDING_COUNT])]
    if len(findings) > len(lines):
        lines.append(f"and {len(findings) - len(lines):,} more")
    return lines


def _format_finding(finding: Finding) -> str:
    path, description, line_number, line, _ = finding
    if line_number is None:
        return f"{path}: {description}"
    excerpt = f"“{line[:_EXCERPT_LENGTH]}”" + ("…" if len(line) > _EXCERPT_LENGTH else "")
    return f"{path}, line {line_number} {description}: {excerpt}"


def _iterate_warnings(
    directory: PublishedDirectory, changes: DirectoryChanges, kept_paths: Sequence[str]
) -> Iterator[str]:
    if changes.blocked:
        yield (
            f"Not updated, because you edited or created them: {', '.join(changes.blocked)}. "
            "Move one away to have it written again."
        )
    paths_by_label = defaultdict(list)
    for path in kept_paths:
        if path in directory.orphaned_paths:
            paths_by_label[
                "Only your own text is left, because the page is gone or blocked"
            ].append(path)
        elif path not in changes.blocked:
            is_page = find_page_audience(_read_text(directory.root / path))
            label = "Outdated pages that you edited or moved" if is_page else "Your own files"
            paths_by_label[f"{label}, left as they are"].append(path)
    yield from (f"{label}: {_abbreviate_paths(paths)}." for label, paths in paths_by_label.items())


def _is_system_file(path: str) -> bool:
    parts = path.lower().split("/")
    return parts[-1] in _SYSTEM_FILE_NAMES or any(part.startswith(".") for part in parts)


def _read_text(path: Path) -> str:
    """Return the text of `path`, with `_UNDECODABLE` for whatever is not UTF-8 text."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        start = file.read(_BINARY_CHECK_SIZE)
        if b"\0" in start:
            return _UNDECODABLE
        return (start + file.read()).decode(errors="replace")


def _abbreviate_paths(paths: Sequence[str]) -> str:
    omitted_count = len(paths) - _LISTED_PATH_COUNT
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(paths[:_LISTED_PATH_COUNT]) + suffix
