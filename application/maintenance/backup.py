"""Manual and automatic backups. Each is a SQLite database with one campaign."""

import re
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from decklog.application.maintenance.batch_replay import split_into_batches
from decklog.application.maintenance.overwrite_check import check_safe_to_overwrite
from decklog.application.stream.parallel import split_into_ranges
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import InvalidInputError, Refusal, StorageError
from decklog.errors.message import cite_option
from decklog.files.atomic_write import make_directory, write_database_atomically
from decklog.files.paths import expand_user_path
from decklog.store import CampaignStore, Database, EventStore
from decklog.store.cache_store import Snapshot, Summary
from decklog.store.recovery import read_verified_rows

MAX_AUTOMATIC_BACKUPS = 5  # for each campaign

_AUTOMATIC_NAME_PATTERN = re.compile(r"\d{4}-\d\d-\d\d-entry-(\d+)-[0-9a-f]{8}\.db")


def create_backup(repository: CampaignRepository, path: Path, *, overwrite: bool = False) -> Path:
    """Write a backup to `path` atomically, and return the path with `~` expanded."""
    path = expand_user_path(path)
    _validate_backup_path(path, repository.event_store.database.path, overwrite=overwrite)
    check_safe_to_overwrite(repository, path)
    with write_database_atomically(path) as temporary_path:
        with closing(Database(temporary_path, create=True)) as database:
            campaign_id = CampaignStore(database).add_campaign(repository.name)
            copy_missing_entries(EventStore(database, campaign_id), repository)
        check_safe_to_overwrite(repository, path)  # another process may have appended to it
    return path


def create_automatic_backup(repository: CampaignRepository) -> None:
    """Add a backup of the head to the campaign's backup directory, and prune the oldest.

    A backup that is due for pruning is updated and renamed, so only new entries are copied.
    """
    head = repository.get_head()
    directory = make_directory(get_backup_directory(repository))
    path = directory / f"{date.today()}-entry-{head.number}-{head.checksum[:8]}.db"
    try:
        # Prune only prefixes of the log: after a restore, any other backup may be the last copy.
        backups = [
            backup
            for backup in _list_automatic_backups(directory)
            if _is_prefix_of_log(backup, repository)
        ]
        if path in backups:
            return
        expired_backups = backups[: max(len(backups) + 1 - MAX_AUTOMATIC_BACKUPS, 0)]
        if expired_backups and _try_update_backup(expired_backups[-1], repository):
            expired_backups.pop().replace(path)
        else:
            create_backup(repository, path, overwrite=True)
        for backup in expired_backups:
            backup.unlink(missing_ok=True)
    except OSError as error:
        problem = f"Cannot use {directory}: {error.strerror}."
        raise StorageError(problem, "Check the directory.") from None


def get_backup_directory(repository: CampaignRepository) -> Path:
    """Return the directory for the campaign's automatic backups, which may not exist yet."""
    event_store = repository.event_store
    parent = event_store.database.backend.backup_directory
    slug = "-".join(re.findall(r"\w+", repository.name.casefold()))[:40]
    directory = parent / f"{slug}-{event_store.campaign_id}"
    if directory.exists():
        return directory
    # A restore can change the campaign's id. Keep its backups in the directory of the earlier id.
    earlier_directories = (
        path for path in parent.glob(f"{slug}-*") if path.name.rpartition("-")[0] == slug
    )
    return min(earlier_directories, default=directory)


def copy_missing_entries(target: EventStore, source: CampaignRepository) -> None:
    """Extend `target`, a prefix of `source`, with the entries and cache rows that it lacks."""
    target_cache = replace(
        source.cache_store, database=target.database, campaign_id=target.campaign_id
    )
    # Only summaries need a consistent read: entries and snapshots are immutable.
    with source.event_store.database.begin_read():
        head = source.resolve_entry_number()
        source_summaries = set(source.cache_store.get_summaries(1, head))
    with target.begin_write():
        missing_rows = read_verified_rows(source.event_store, target.get_head(), head)
        for rows in split_into_batches(missing_rows):
            target.append_rows(rows)
        # A backup from before an upgrade also lacks the snapshots of the entries that it has.
        latest = target_cache.get_latest_snapshot(head)
        for numbers in split_into_ranges(latest.number + 1 if latest else 1, head):
            snapshots = source.cache_store.get_rows(Snapshot, numbers[0], numbers[-1])
            target_cache.delete_rows(Snapshot, snapshots)  # any that fail their checksum
            for snapshot in filter(None, snapshots.values()):
                target_cache.add_row(snapshot)
        target_summaries = target_cache.get_rows(Summary, 1, head)
        stale_blocks = [
            block for block, summary in target_summaries.items() if summary not in source_summaries
        ]
        target_cache.delete_rows(Summary, stale_blocks)
        for summary in source_summaries.difference(target_summaries.values()):
            target_cache.add_row(summary)


def _validate_backup_path(path: Path, database_path: Path | None, *, overwrite: bool) -> None:
    if not path.exists():
        return
    if path.is_dir():
        hint = f"Name a file, like {path / 'backup.db'}."
        raise InvalidInputError(f"{path} is a directory.", hint)
    if database_path and database_path.exists() and path.samefile(database_path):
        raise InvalidInputError(f"{path} is the campaign's own file.", "Name another file.")
    if not path.is_file():
        raise InvalidInputError(f"{path} is not a regular file.", "Name another file.")
    if not overwrite:
        raise InvalidInputError(
            f"{path} exists already.", t"Name another file, or add {cite_option('force')}."
        )


def _list_automatic_backups(directory: Path) -> list[Path]:
    """Return the automatic backups in `directory`, ordered by the number of their last entry."""
    numbered_paths = [
        (int(match[1]), path)
        for path in directory.iterdir()
        if (match := _AUTOMATIC_NAME_PATTERN.fullmatch(path.name))
    ]
    return [path for _, path in sorted(numbered_paths)]


def _is_prefix_of_log(backup: Path, repository: CampaignRepository) -> bool:
    with suppress(Refusal), closing(Database(backup)) as database:
        heads = [
            EventStore(database, campaign_id).get_head()
            for campaign_id in CampaignStore(database).get_names()
        ]
        return len(heads) == 1 and repository.event_store.contains_position(heads[0])
    return False


def _try_update_backup(backup: Path, repository: CampaignRepository) -> bool:
    with suppress(Refusal), closing(Database(backup)) as database:
        [campaign_id] = CampaignStore(database).get_names()
        copy_missing_entries(EventStore(database, campaign_id), repository)
        return True
    return False
