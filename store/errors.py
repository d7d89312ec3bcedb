"""The storage errors that callers handle separately, and the hints that several errors share."""

from decklog.errors.exceptions import NOTHING_RECORDED, StorageError
from decklog.errors.message import cite_command, cite_option, format_message

VERIFY_HINT = format_message(t"Run {cite_command('decklog verify')}.")
CHECK_LOCATION_HINT = format_message(t"Check {cite_option('db')}.")
_LOCK_HINT = f"{NOTHING_RECORDED} Close that program or let it finish, then try again."
_COMMIT_HINT = format_message(
    t"The entry may or may not be in the log: look at {cite_command('log')} before you repeat it."
)


class UnknownDatabaseError(StorageError):
    """The database has none of decklog's tables."""


class LockTimeoutError(StorageError):
    """Another connection held a lock for longer than the timeout."""

    def __init__(self, problem: str, hint: str = _LOCK_HINT) -> None:
        super().__init__(problem, hint)


class DisconnectedError(StorageError):
    """The server is unreachable. It rolls back any transaction that was not committed."""


class CommitUnknownError(StorageError):
    """A commit was not acknowledged. Only after this error may the entry be in the log."""

    def __init__(self, problem: str, hint: str = _COMMIT_HINT) -> None:
        super().__init__(problem, hint)
