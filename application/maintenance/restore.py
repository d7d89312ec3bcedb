"""Restoring a backup. Nothing is deleted: a log that the backup replaces is renamed."""

from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from decklog.application.lookup import (
    DatabaseLocation,
    find_campaign,
    rename_replaced_campaign,
    resolve_database_location,
)
from decklog.application.maintenance.backup import copy_missing_entries
from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import CorruptionError, InvalidInputError, StorageError
from decklog.errors.message import cite_command, format_message
from decklog.store import CampaignStore, Database
from decklog.store.backends.sqlite import SQLiteBackend
from decklog.store.database import create_backend
from decklog.store.recovery import find_first_chain_error
from decklog.text.formatting import format_count, join_words


@dataclass(frozen=True)
class RestoreResult:
    """What a restore renamed, and what it skipped."""

    set_aside: str | None  # the new name of the campaign that the backup replaced
    damaged_file: str | None  # the new path of a corrupt database file
    not_restored: list[str]  # the backup's other campaigns

    def format_sentences(self, name: str, head: int, location: str, selector: str) -> list[str]:
        """Report the restore of the campaign `name`. `selector` is how to name another one."""
        entry_count = format_count(head, "entry", "entries")
        sentences = [f"Restored {name}, {entry_count}, in {location}."]
        if self.set_aside:
            sentences.append(f"The log as it stood is kept as the campaign {self.set_aside}.")
        if self.damaged_file:
            sentences.append(
                f"The damaged file, and any other campaign in it, is {self.damaged_file}."
            )
        if self.not_restored:
            names = join_words(self.not_restored)
            sentences.append(f"Not restored, unless you give {selector}: {names}.")
        return sentences


def restore_backup(
    backup: str | Path, db: DatabaseLocation, name: str | None
) -> tuple[CampaignRepository, RestoreResult]:
    """Restore a campaign from `backup` into `db`, and return its repository with `db` open.

    `name` selects the campaign if the backup has several.
    """
    with closing(_open_backup(backup)) as backup_database:
        names = list(CampaignStore(backup_database).get_names().values())
        campaign_id, name = find_campaign(backup_database, name if len(names) > 1 else None)
        source = CampaignRepository(backup_database, campaign_id, name)
        if problem := find_first_chain_error(source.event_store, source.resolve_entry_number()):
            raise CorruptionError(
                f"The backup {backup_database.label} is damaged. {problem}", "Try an earlier one."
            )
        location = resolve_database_location(db, create=True)
        damaged_file = _rename_file_if_corrupt(location, backup_database)
        with Database(location, create=True).close_on_error() as database, database.begin_write():
            target, replaced_name = _prepare_target(source, database)
            copy_missing_entries(target.event_store, source)
            CampaignStore(database).set_default_campaign(target.event_store.campaign_id)
    other_names = [other_name for other_name in names if other_name != name]
    return target, RestoreResult(replaced_name, damaged_file, other_names)


def _open_backup(backup: str | Path) -> Database:
    try:
        return Database(backup)
    except (StorageError, InvalidInputError) as error:
        error.hint = format_message(
            t"Name a backup, or a copy of the database. "
            t"An archive is read with {cite_command('import')}."
        )
        raise


def _prepare_target(
    source: CampaignRepository, database: Database
) -> tuple[CampaignRepository, str | None]:
    """Return the campaign to copy `source` into, and the new name of any campaign it replaces.

    An existing campaign of that name is reused if its log is a valid prefix of `source`.
    """
    name, replaced_name = source.name, None
    if existing_campaign := CampaignStore(database).find_by_name(name):
        # Keep the exact spelling: running processes find the campaign again by that name.
        campaign_id, name = existing_campaign
        existing = CampaignRepository(database, campaign_id, name)
        with existing.begin_write() as head:
            is_prefix = source.event_store.contains_position(existing.get_head())
            if is_prefix and not find_first_chain_error(existing.event_store, head):
                return existing, None
        replaced_name = rename_replaced_campaign(database, campaign_id, name)
    campaign_id = CampaignStore(database).add_campaign(name)
    return CampaignRepository(database, campaign_id, name), replaced_name


def _rename_file_if_corrupt(location: str | Path, backup_database: Database) -> str | None:
    """Rename a corrupt file at `location`, so that it is not written to. Return its new path."""
    backend = create_backend(location, create=True)
    if not isinstance(backend, SQLiteBackend) or backend.is_new or backend.is_empty:
        return None
    path = backend.path
    if backup_database.path and path.samefile(backup_database.path):
        raise InvalidInputError(f"{path} is the campaign's own file.", "Name a backup of it.")
    with suppress(CorruptionError), closing(Database(path)) as database:
        if not database.find_integrity_error():
            return None
    candidates = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    try:
        new_path = next(candidate for candidate in candidates if not candidate.exists())
        return str(path.rename(new_path))
    except OSError as error:  # Windows cannot rename an open file
        raise StorageError(
            f"Cannot rename the damaged file {path}: {error.strerror}.",
            t"Stop any {cite_command('serve')} or {cite_command('shell')} that has it open, "
            t"and check its directory.",
        ) from None
