"""The latest entries of the GM's log, for a reader that asks again after every entry."""

from collections.abc import Hashable
from threading import Lock

from cachetools import LRUCache

from decklog.application.queries.log_search import LogEntry, LogQuery, read_log_entry, search_log
from decklog.application.stream.repository import CampaignRepository

_CACHE_SIZE = 16  # so that as many undos find their result


class LogTail:
    """Caches the last `count` effective entries by tip, and extends them by each new action.

    Callers share the results: do not change them.
    """

    def __init__(self, repository: CampaignRepository, count: int) -> None:
        self._repository, self._count = repository, count
        self._entries_by_tip = LRUCache[Hashable, tuple[LogEntry, ...]](_CACHE_SIZE)
        self._lock = Lock()

    def read_entries(self, number: int) -> tuple[LogEntry, ...]:
        """Return what `Campaign.log(last=count, at=number)` yields."""
        repository = self._repository
        tip = repository.get_entry(repository.resolve_entry_number(number)).tip
        # A skipped game session renumbers earlier entries.
        skipped_sessions = tuple(repository.get_state(tip).skipped_sessions)

        def get_key(tip: int) -> Hashable:
            return repository.event_store.get_position(tip), skipped_sessions

        with self._lock:
            if (key := get_key(tip)) in self._entries_by_tip:
                return self._entries_by_tip[key]
            earlier_entries = None
            if tip > 1 and not repository.get_entry(tip).correction:
                earlier_entries = self._entries_by_tip.get(
                    get_key(repository.get_entry(tip - 1).tip)
                )
            if earlier_entries is None:
                entries = tuple(search_log(repository, tip, LogQuery(last=self._count), tip))
            else:
                entries = (*earlier_entries, read_log_entry(repository, tip))[-self._count :]
            self._entries_by_tip[key] = entries
            return entries
