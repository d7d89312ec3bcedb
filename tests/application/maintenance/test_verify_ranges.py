"""`verify` in independent ranges finds what one sequential pass finds."""

import pytest
from support.storage import execute_sql, modify_log
from support.workers import force_workers

from decklog import Campaign, actions
from decklog.application.maintenance.entry_validation import EntryChainValidator, InvalidEntryError
from decklog.application.stream import parallel
from decklog.application.stream.parallel import allow_worker_processes
from decklog.store.cache_store import Snapshot

pytestmark = pytest.mark.slow


def test_workers_give_the_sequential_result(large_database_path, monkeypatch):
    with Campaign.open(large_database_path) as campaign:
        expected = campaign.verify()
        force_workers(monkeypatch)
        with allow_worker_processes():
            assert campaign.verify() == expected


@pytest.mark.parametrize("number", [1, 256, 257, 512, 513])
def test_changed_entry_at_range_boundary_is_located(large_database_path, number, monkeypatch):
    monkeypatch.setattr(parallel, "RANGE_SIZE", 256)
    modify_log(
        large_database_path,
        f"UPDATE decklog_entries SET body = body || ' ' WHERE number = {number}",
    )
    with Campaign.open(large_database_path) as campaign:
        assert campaign.verify().first_bad_entry == number


def test_missing_summary_in_early_range_is_rebuilt(large_database_path, monkeypatch):
    monkeypatch.setattr(parallel, "RANGE_SIZE", 256)
    execute_sql(large_database_path, "DELETE FROM decklog_summaries WHERE number = 1")
    with Campaign.open(large_database_path) as campaign:
        assert [campaign.verify().rebuilt for _ in range(2)] == [1, 0]


def test_snapshots_that_agree_with_a_wrong_earlier_one_are_rebuilt(empty_campaign, monkeypatch):
    campaign = empty_campaign.campaign
    campaign.play(actions.Tally(name="gold", amount=77))
    campaign.play_all(actions.Note(text="calm") for _ in range(800))
    cache_store = campaign._repository.cache_store
    snapshots = cache_store.get_rows(Snapshot, 256, campaign.head)  # from the first range's last
    cache_store.delete_rows(Snapshot, snapshots)
    for number, body in snapshots.values():
        cache_store.add_row(Snapshot(number, body.replace('"value":77', '"value":78')))
    force_workers(monkeypatch)
    with allow_worker_processes():
        assert campaign.verify().rebuilt == len(snapshots) == 9
    assert campaign.state().find_tally("gold", None).value == 77


def test_validator_checks_pointers_and_targets_before_its_first_entry(empty_campaign):
    empty_campaign.run_commands("note a", "note b", "undo", "redo", "amend 2 note c")
    repository = empty_campaign.campaign._repository
    redo, amendment = map(repository.get_entry, (5, 6))
    revisions = (*amendment.revisions, amendment.revisions[0].model_copy(update={"number": 4}))
    for entry, changes, message in [
        (redo, {"tip": 2}, "expected 3, got 2"),
        (amendment, {"revisions": revisions}, "entry 4 cannot be amended"),
    ]:
        EntryChainValidator(repository.event_store, entry.number).validate_entry(entry)
        validator = EntryChainValidator(repository.event_store, entry.number)
        with pytest.raises(InvalidEntryError, match=message):
            validator.validate_entry(entry.model_copy(update=changes))
