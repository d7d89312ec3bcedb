"""Callers can distinguish storage errors by class."""

import pytest
from support.storage import modify_log

from decklog import Campaign
from decklog.errors.exceptions import CorruptionError, StorageError


@pytest.mark.slow
def test_opening_a_missing_database_raises_storage_error(database_url):
    with pytest.raises(StorageError):
        Campaign.open(database_url)


@pytest.mark.slow
def test_backup_of_a_corrupt_log_raises_corruption_error(campaign_on_each_backend, tmp_path):
    modify_log(campaign_on_each_backend.db, "DELETE FROM decklog_entries WHERE number = 3")
    with pytest.raises(CorruptionError, match="Entry 3 is missing"):
        campaign_on_each_backend.campaign.backup(tmp_path / "backup.db")
