import pytest
from support.action_generator import ActionGenerator

from decklog.application.maintenance import batch_replay, verify
from decklog.application.stream import effective_stream, repository, snapshots, summaries
from decklog.store import event_store


@pytest.fixture(autouse=True)
def small_caches(monkeypatch):
    """Shrink the caches, so that a short game often crosses snapshot, block and page boundaries."""
    monkeypatch.setattr(snapshots, "SNAPSHOT_INTERVAL", 5)
    monkeypatch.setattr(repository, "_STATE_CACHE_SIZE", 6)
    monkeypatch.setattr(effective_stream, "_ENTRY_CACHE_SIZE", 6)
    monkeypatch.setattr(effective_stream, "_AMENDED_STATE_CACHE_SIZE", 6)
    for module in (summaries, batch_replay, verify):
        monkeypatch.setattr(module, "SUMMARY_BLOCK_SIZE", 8)
    monkeypatch.setattr(summaries, "SUMMARY_LAG", 3)
    monkeypatch.setattr(event_store, "PAGE_SIZE", 23)


@pytest.fixture
def action_generator(empty_campaign, seed):
    """Return an `ActionGenerator` that has added its fleet to `empty_campaign`."""
    empty_campaign.campaign.seed = seed
    generator = ActionGenerator(empty_campaign.campaign, seed)
    generator.create_fleet()
    return generator
