"""The public API. The command line, the shell and the web pages all go through it."""

from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from decklog import events as ev
from decklog.application.api.commands import CommandMethods
from decklog.application.api.files import FileMethods
from decklog.application.api.history import HistoryMethods
from decklog.application.api.queries import QueryMethods
from decklog.application.lookup import (
    DatabaseLocation,
    add_campaign,
    find_campaign,
    open_database,
    validate_campaign_name,
)
from decklog.application.stream.repository import (
    ProgressCallback,
    get_current_timestamp,
)
from decklog.application.stream.summaries import find_missing_blocks
from decklog.errors.exceptions import CorruptionError, InvalidInputError
from decklog.events.serialization.entry import Entry
from decklog.rules.game_system.registry import DEFAULT_SYSTEM, build_system_events
from decklog.store import CampaignStore
lazy from decklog.application.maintenance.archive_import import import_archive
lazy from decklog.application.maintenance.cache_rebuild import rebuild_caches
lazy from decklog.application.maintenance.delete import delete_campaign
lazy from decklog.application.maintenance.restore import RestoreResult, restore_backup


class Campaign(CommandMethods, QueryMethods, HistoryMethods, FileMethods):
    """One campaign's log. A method that fails raises `Refusal`, and records nothing.

    These parameters mean the same in every method:

    - `db` is the path of a SQLite file or a PostgreSQL URL, and defaults to the user's database.
    - `seed` makes the dice that the app rolls repeatable.
    - `expect` is the `head` that the user was shown, or its `bookmark`. If another writer has
      appended an entry since, the method raises `Stale`.
    - `progress` is called with the amount of work done and the total.
    - `session` is a game session's number or "last", and `encounter` is an encounter's number.
    """

    @classmethod
    def create(
        cls,
        name: str,
        db: DatabaseLocation = None,
        *,
        system: str = DEFAULT_SYSTEM,
        srd: Literal["5.1", "5.2"] | None = None,
        seed: int | None = None,
        created_at: datetime | None = None,
    ) -> Self:
        """Create the campaign `name` in `db`, and open it with `seed`.

        `system` is the game that it plays: "pf1" or "5e". `srd` is the edition of 5e.
        Its identity depends on `name` and `created_at`, which defaults to the current time.
        """
        name = validate_campaign_name(name)
        events = (ev.CampaignCreated(name=name), *build_system_events(system, srd))
        with open_database(db, create=True).close_on_error() as database, database.begin_write():
            campaign = cls(database, add_campaign(database, name), name, seed)
            with campaign._repository.begin_write():
                # Its checksum identifies the campaign, also among those that have had this name.
                timestamp = get_current_timestamp("microseconds")
                if created_at:
                    timestamp = created_at.astimezone(UTC).isoformat()
                entry = Entry(number=1, at=timestamp, events=events, tip=1)
                campaign._repository.append_entry(entry)
        return campaign

    @classmethod
    def open(
        cls,
        db: DatabaseLocation = None,
        name: str | None = None,
        *,
        seed: int | None = None,
        progress: ProgressCallback | None = None,
    ) -> Self:
        """Open the campaign `name` in `db` with `seed`; by default the last created or chosen.

        After an upgrade, this first rebuilds the campaign's caches, and calls `progress`.
        """
        with open_database(db).close_on_error() as database:
            campaign = cls(database, *find_campaign(database, name), seed)
            campaign._rebuild_missing_caches(progress)
        return campaign

    @classmethod
    def import_archive(
        cls,
        archive: str | Path,
        db: DatabaseLocation = None,
        name: str | None = None,
        *,
        salvage: bool = False,
        progress: ProgressCallback | None = None,
    ) -> Self:
        """Create a campaign in `db` from the `jsonl` export `archive`, atomically.

        `name` renames it. With `salvage`, import the entries before the first damaged line.
        """
        return cls(*import_archive(archive, db, name, progress, salvage))

    @classmethod
    def restore(
        cls,
        backup: str | Path,
        db: DatabaseLocation = None,
        name: str | None = None,
        *,
        progress: ProgressCallback | None = None,
    ) -> tuple[Self, RestoreResult]:
        """Replace a campaign in `db` with its copy in the file `backup`, and open it.

        `name` selects among several campaigns in `backup`. Entries that the backup lacks are
        preserved, and the result says where.
        """
        repository, result = restore_backup(backup, db, name)
        event_store = repository.event_store
        campaign = cls(event_store.database, event_store.campaign_id, repository.name)
        campaign._rebuild_missing_caches(progress)  # an earlier release may have made the backup
        return campaign, result

    @staticmethod
    def delete(
        name: str, db: DatabaseLocation = None, *, progress: ProgressCallback | None = None
    ) -> tuple[str, Path]:
        """Back up the campaign with the full name `name`, verify the backup, and then delete it.

        Return the campaign's name, and the path of the backup, which `restore` accepts.
        """
        return delete_campaign(db, name, progress)

    @staticmethod
    def list_names(db: DatabaseLocation = None) -> list[str]:
        """Return the names of the campaigns in `db`, with the last created or chosen first."""
        with closing(open_database(db)) as database:
            return list(CampaignStore(database).get_names().values())

    def choose(self) -> None:
        """Make this the campaign that `open` returns without a `name`. Needs a SQLite file."""
        if not self._database.path:
            raise InvalidInputError(
                "A PostgreSQL database has no default campaign.",
                "Name yours with --campaign or DECKLOG_CAMPAIGN.",
            )
        CampaignStore(self._database).set_default_campaign(self._repository.event_store.campaign_id)

    def _rebuild_missing_caches(self, progress: ProgressCallback | None) -> None:
        with suppress(CorruptionError):  # `verify` and a salvaging export must still open it
            if find_missing_blocks(self._repository.cache_store, self.head):
                rebuild_caches(self._repository, progress)
