"""The append-only log and its caches, on SQLite or PostgreSQL, in SQLAlchemy Core."""

from decklog.store.cache_store import CacheStore
from decklog.store.campaign_store import CampaignStore
from decklog.store.database import Database
from decklog.store.event_store import EventStore

__all__ = ["CacheStore", "CampaignStore", "Database", "EventStore"]
