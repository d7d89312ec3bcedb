"""An event-sourced log for sea chases and ship combats. Start with `Campaign` and `actions`."""

# Lazy, so that `decklog.cli.main` runs before the slow imports do.
lazy import decklog.actions as actions
lazy from decklog.application.campaign import Campaign
lazy from decklog.application.corrections.amendment_result import Amendment, Conflict
lazy from decklog.application.results import Reply
lazy from decklog.errors.exceptions import (
    CorruptionError,
    InternalError,
    InvalidInputError,
    NotFoundError,
    Refusal,
    RuleViolationError,
    Stale,
    StorageError,
)
lazy from decklog.parsers.file_types import read_import_file

__all__ = [
    "Amendment",
    "Campaign",
    "Conflict",
    "CorruptionError",
    "InternalError",
    "InvalidInputError",
    "NotFoundError",
    "Refusal",
    "Reply",
    "RuleViolationError",
    "Stale",
    "StorageError",
    "actions",
    "read_import_file",
]
