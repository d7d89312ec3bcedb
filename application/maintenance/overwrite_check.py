"""A check that overwriting a database or an archive loses no entry that the log lacks."""

from bisect import bisect_left
from contextlib import closing
from pathlib import Path

from decklog.application.stream.repository import CampaignRepository
from decklog.errors.exceptions import InvalidInputError, Refusal, StorageError
from decklog.exporters.archive import find_last_entry
from decklog.store import CampaignStore, Database, EventStore
from decklog.store.backends.sqlite import is_sqlite_file
from decklog.store.event_store import StreamPosition
from decklog.store.recovery import find_first_chain_error
from decklog.text.formatting import format_count, join_words

_HINT = "Name another file, or delete that one yourself if you are sure."


def check_safe_to_overwrite(repository: CampaignRepository, path: Path) -> None:
    """Raise if `path` has entries that `repository` lacks, or if `path` is unreadable."""
    if not path.exists():
        return
    repository.get_head()  # rebinds the event store after a restore
    try:
        if is_sqlite_file(path):
            losses = _find_database_losses(repository.event_store, path)
        else:
            losses = _find_archive_losses(repository.event_store, path)
    except OSError as error:
        raise StorageError(f"Cannot tell what {path} holds: {error.strerror}.", _HINT) from None
    except Refusal as error:
        raise StorageError(f"Cannot tell what would be lost. {error.problem}", _HINT) from None
    if losses:
        raise InvalidInputError(f"Replacing {path} would lose {join_words(losses)}.", _HINT)


def _find_database_losses(event_store: EventStore, path: Path) -> list[str]:
    losses = []
    with closing(Database(path)) as database:
        for campaign_id, name in CampaignStore(database).get_names().items():
            other_store = EventStore(database, campaign_id)
            if not event_store.contains_position(other_store.get_head()):
                losses.append(_describe_lost_entries(event_store, other_store, name))
    return losses


def _describe_lost_entries(event_store: EventStore, other_store: EventStore, name: str) -> str:
    """Describe the entries of `other_store` after the prefix that it shares with `event_store`."""

    def has_diverged(number: int) -> bool:
        return event_store.get_position(number) != other_store.get_position(number)

    last = other_store.get_head().number
    shared_count = bisect_left(range(1, last), True, key=has_diverged)
    if not shared_count:
        return f"the campaign {name} ({format_count(last, 'entry', 'entries')})"
    first = shared_count + 1
    entries = f"entries {first} to {last}" if last > first else f"entry {last}"
    return f"{entries} of its copy of {name}"


def _find_archive_losses(event_store: EventStore, path: Path) -> list[str]:
    with path.open("rb") as file:
        last_entry = find_last_entry(file)
    if last_entry is None:
        return []
    position = StreamPosition(*last_entry)
    if not event_store.contains_position(position):
        return [f"the archive of another log, which ends at entry {position.number}"]
    if find_first_chain_error(event_store, position.number):
        return ["an intact copy of entries that are damaged here"]
    return []
