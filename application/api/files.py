"""The methods of `Campaign` that export its log and its texts, verify it and back it up."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO, Literal, TextIO

from decklog.application.api.base import CampaignBase
from decklog.application.stream.effective_stream import EffectiveStream
from decklog.application.stream.repository import ProgressCallback
from decklog.events import Id
from decklog.files.paths import expand_user_path
from decklog.rules.core.name_resolution import resolve_name
lazy from decklog.application.library.stat_block import find_stat_block, has_stat_block
lazy from decklog.application.maintenance.backup import create_backup
lazy from decklog.application.maintenance.overwrite_check import check_safe_to_overwrite
lazy from decklog.application.maintenance.verify import VerificationResult, verify_campaign
lazy from decklog.application.publishing.publish import (
    PublishResult,
    publish_directory,
    publish_zip,
)
lazy from decklog.application.queries.entry_range import EntryFilter, SessionSelector
lazy from decklog.application.queries.export import ExportResult, export_campaign
lazy from decklog.application.queries.fleet_export import export_fleet
lazy from decklog.rules.game_system.registry import get_system_name
lazy from decklog.rules.rulebook.calendars import get_calendar_tables
lazy from decklog.rules.rulebook.overrides import get_rulebook
lazy from decklog.rules.rulebook.serializer import serialize_rulebook

ExportFormat = Literal["md", "html", "txt", "csv", "jsonl"]
PublishFormat = Literal["obsidian", "site"]


class FileMethods(CampaignBase):
    def export(
        self,
        out: TextIO,
        format: ExportFormat = "md",
        *,
        session: SessionSelector = None,
        encounter: int | None = None,
        since: int | None = None,
        gm: bool = False,
        progress: ProgressCallback | None = None,
    ) -> ExportResult:
        """Write the log to `out` in `format`, without secrets unless `gm` is true.

        `session` and `encounter` select a part of it, and `since` the entries after that number.
        The `jsonl` format is the complete archive, with all secrets.
        """
        entry_filter = EntryFilter(session, encounter, since)
        return export_campaign(
            self.name, self._repository, self.head, out, format, entry_filter, gm, progress
        )

    def publish(
        self, directory: str | Path, format: PublishFormat = "site", *, gm: bool = False
    ) -> PublishResult:
        """Write or update the campaign's pages in `directory`, with secrets only if `gm` is true.

        A file that decklog did not write, or that was edited since, is never replaced or deleted.
        Text appended to a vault's page is kept. If such a file or text has a secret, this raises
        `StorageError` after it has updated the pages.
        """
        path = expand_user_path(directory)
        return publish_directory(self._repository, path, format, gm)

    def publish_zip(
        self, out: IO[bytes], format: PublishFormat = "site", *, gm: bool = False
    ) -> None:
        """Write the files of `publish` to `out`, as a zip file."""
        publish_zip(self._repository, self.head, out, format, gm)

    def export_fleet(self, ships: Iterable[str] = ()) -> str:
        """Return the ships named in `ships`, by default all, with engines and people, as TOML."""
        return export_fleet(self._get_head_state(), ships)

    def get_stat_block(self, name: str) -> str | None:
        """Return the text that the person or ship `name` was pasted from, or None. It is secret."""
        return find_stat_block(*self._locate_entity(name))

    def has_stat_block(self, name: str) -> bool:
        """Return whether `get_stat_block` has a text for `name`, without the cost of finding it."""
        return has_stat_block(*self._locate_entity(name))

    def _locate_entity(self, name: str) -> tuple[EffectiveStream, Id]:
        id_ = resolve_name(self._get_head_state(), name, ("person", "ship"))
        return self._repository.get_effective_stream(self.head), id_

    def export_rulebook(self) -> str:
        """Return the effective rulebook as commented TOML, which `RulebookLoad` accepts."""
        state = self._get_head_state()
        return serialize_rulebook(
            get_rulebook(state), get_calendar_tables(state), get_system_name(state)
        )

    def verify(self, *, progress: ProgressCallback | None = None) -> VerificationResult:
        """Check the database, every entry and the caches, and rebuild any damaged cache."""
        return verify_campaign(self._repository, progress)

    def backup(self, path: str | Path, *, overwrite: bool = False) -> Path:
        """Copy the campaign to a SQLite file at `path`, without blocking other writers.

        An existing file raises `Refusal`, unless `overwrite` is true.
        """
        return create_backup(self._repository, Path(path), overwrite=overwrite)

    def check_replaceable(self, path: Path) -> None:
        """Raise `Refusal` if `path` is a database or archive with an entry that this log lacks."""
        check_safe_to_overwrite(self._repository, path)
