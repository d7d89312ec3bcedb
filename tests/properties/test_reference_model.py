"""Compares the log, with its undo pointers and caches, against a model made of two stacks."""

from dataclasses import dataclass, field

import pytest
from support.action_generator import for_each_system, get_seeds
from support.queries import get_comparable_status

from decklog import Campaign, Refusal
from decklog.actions import Action
from decklog.application.corrections.identities import match_ids
from decklog.application.stream.effective_stream import EffectiveStream, EntryLoader, read_entry
from decklog.projections.folds import evolve
from decklog.projections.history.encoding import EncodedSummary, encode_summary
from decklog.projections.history.index import HistoryIndex
from decklog.projections.history.reader import HistoryReader
from decklog.projections.history.recorders import summarize_entries
from decklog.projections.history.sessions import build_history
from decklog.projections.history.statistics import build_campaign_statistics
from decklog.projections.retirement import RETIREMENT_TYPES, build_retirement
from decklog.projections.state import State
from decklog.rules.core.dice_source import DiceSource
from decklog.rules.simulator import Simulator

pytestmark = pytest.mark.slow


@dataclass
class ReferenceModel:
    """Two stacks of scripts. A script is the effective decisions, by entry number."""

    undo_stack: list
    redo_stack: list = field(default_factory=list)

    @property
    def decisions(self):
        return list(self.undo_stack[-1].values())

    def record(self, *decisions):
        self.undo_stack.append(
            self.undo_stack[-1] | {decision.number: decision for decision in decisions}
        )
        self.redo_stack.clear()

    def build_state(self):
        state = State()
        for decision in self.decisions:
            evolve(state, decision.events)
        return state


class ModelChecker:
    """Applies each operation to a campaign and its model, and saves the status after each."""

    def __init__(self, driver, generator):
        self.driver, self.generator, self.campaign = driver, generator, generator.campaign
        self.event_store = self.campaign._repository.event_store
        self.model = ReferenceModel([{1: read_entry(self.event_store, 1)}])
        for number in range(2, self.campaign.head + 1):
            self.model.record(read_entry(self.event_store, number))
        self.statuses_by_entry = {}

    def apply_random_operation(self):
        weights = {self.play_action: 6, self.undo: 1.5, self.redo: 1.5, self.apply_correction: 3}
        self.generator.random.choices(list(weights), weights.values())[0]()
        self.statuses_by_entry[self.campaign.head] = self.campaign.status()

    def play_action(self):
        entry = read_entry(self.event_store, self.generator.play_action().entry)
        self.model.record(*entry.revisions or [entry])  # a rename with --typo is an amendment

    def undo(self):
        self._undo_or_redo(
            self.campaign.undo, self.model.undo_stack, self.model.redo_stack, minimum_size=1
        )

    def redo(self):
        self._undo_or_redo(
            self.campaign.redo, self.model.redo_stack, self.model.undo_stack, minimum_size=0
        )

    def _undo_or_redo(self, operation, source, destination, minimum_size):
        count = self.generator.random.choice((1, 1, 1, 2, 3, 7))
        if count > len(source) - minimum_size:
            with pytest.raises(Refusal):
                operation(count)
            return
        assert operation(count).lines
        destination.extend(source.pop() for _ in range(count))

    def apply_correction(self):
        head = self.campaign.head
        amendment = self.generator.apply_correction()
        assert self.campaign.head == (head + 1 if amendment else head)
        if amendment:
            self.model.record(*read_entry(self.event_store, amendment.entry).revisions)
        return amendment

    def reopen_campaign(self):
        return Campaign.open(self.driver.db)


@pytest.fixture
def checker(empty_campaign, action_generator):
    return ModelChecker(empty_campaign, action_generator)


def get_invariant_fields(decision):
    """Return the actors, targets and arguments that amending another entry must not change.

    An amendment may remap the other arguments, such as a weapon's name or the order of the ships.
    """
    event_types = ("person-attacked", "engine-fired", "crew-fired", "turn-began", "manoeuvre-made")
    participants = [
        [vars(event).get(key) for key in ("type", "person", "ship", "engine", "target")]
        for event in decision.events
        if event.type in event_types
    ]
    arguments = decision.action and decision.action["with"]
    remappable = ("weapon", "first", "second", "first_wins", "second_wins", "session", "secret")
    if arguments:
        arguments = {key: value for key, value in arguments.items() if key not in remappable}
    return sorted(participants, key=str), arguments


def redecide_from_start(decisions):
    """Assert that deciding each action again yields its recorded events. Return the final state."""
    state, retirements = State(), {}
    for decision in decisions:
        for event in decision.events:
            if type(event) in RETIREMENT_TYPES:
                retirements[event.subject_id] = build_retirement(decision, state)
        if decision.action and not decision.outcome_stands:
            action = Action.from_stored(decision.action)
            dice = DiceSource(None, decision.dice or {})
            options = {"number": decision.number, "timestamp": decision.at, "recorded": decision}
            simulator = Simulator(state, retirements.get)
            ids = match_ids([decision], simulator.decide(action, dice, **options))
            new_decision = simulator.decide(action, dice, **options, id_overrides=ids)
            assert new_decision.events == decision.events
        evolve(state, decision.events)
    return state


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_live_state_snapshots_and_full_replay_match_model(checker):
    for _ in range(100):
        checker.apply_random_operation()
        campaign, head = checker.campaign, checker.campaign.head
        expected = checker.model.build_state()
        assert campaign.state() == expected
        stream = EffectiveStream(EntryLoader(checker.event_store), head)
        assert stream.replay_to(head).state == expected
        assert (campaign.can_undo, campaign.can_redo) == (
            len(checker.model.undo_stack) > 1,
            bool(checker.model.redo_stack),
        )
        with checker.reopen_campaign() as reopened_campaign:
            assert reopened_campaign.state() == expected
            summary = summarize_entries(checker.model.decisions)
            index = HistoryIndex([EncodedSummary(encode_summary(summary))])
            assert (reopened_campaign.history(), reopened_campaign.stats()) == (
                build_history(HistoryReader(index)),
                build_campaign_statistics(index),
            )
    with checker.reopen_campaign() as reopened_campaign:
        for entry, status in checker.statuses_by_entry.items():
            # A past status has the campaign's present name.
            assert reopened_campaign.status(entry) == status | {"campaign": reopened_campaign.name}
        verification = reopened_campaign.verify()
        assert (verification.problem, verification.rebuilt) == (None, 0)


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(2))
def test_undo_and_redo_restore_status_before_and_after_action(empty_campaign, action_generator):
    campaign = action_generator.campaign
    for _ in range(120):
        status_before = get_comparable_status(empty_campaign)
        action_generator.play_action()
        status_after = get_comparable_status(empty_campaign)
        campaign.undo()
        assert get_comparable_status(empty_campaign) == status_before
        campaign.redo()
        assert get_comparable_status(empty_campaign) == status_after


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_correction_equals_replay_of_corrected_script_and_undo_reverts_it(checker):
    correction_count = 0
    while correction_count < 20:
        checker.play_action()
        old_script, old_state = checker.model.undo_stack[-1], checker.campaign.state()
        if not (amendment := checker.apply_correction()):
            continue
        correction_count += 1
        assert checker.campaign.state() == redecide_from_start(checker.model.decisions)
        for decision in checker.model.decisions:
            is_conflict = any(
                text.startswith(f"Entry {decision.number} ") for text in amendment.conflicts
            )
            if not is_conflict and decision.number != amendment.events[0].entry:
                old_decision = old_script[decision.number]
                assert decision.dice == old_decision.dice
                # An entry can become secret by referring to a secret name.
                assert decision.secret >= old_decision.secret
                assert get_invariant_fields(decision) == get_invariant_fields(old_decision)
        checker.campaign.undo()
        assert checker.campaign.state() == old_state
        checker.campaign.redo()


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_session_encounter_and_last_queries_equal_filtered_full_log(checker):
    for _ in range(200):
        checker.apply_random_operation()
        if checker.generator.sample_boolean(0.03):
            checker.driver.run_commands("session start")
            checker.model.record(read_entry(checker.event_store, checker.campaign.head))
    campaign, history = checker.campaign, checker.campaign.history()
    full_log, full_story = list(campaign.log()), list(campaign.story())
    assert [(entry.entry, entry.events) for entry in full_log] == [
        (decision.number, decision.events)
        for decision in checker.model.decisions
        if decision.events
    ]
    assert [entry.entry for entry in campaign.log(corrections=True)] == list(
        range(1, campaign.head + 1)
    )

    def filter_entries(entries, session, encounter):
        return [
            entry
            for entry in entries
            if session in (None, entry.session) and encounter in (None, entry.encounter)
        ]

    sessions = [(session["number"], None) for session in history["sessions"]]
    encounters = [(None, encounter["number"]) for encounter in history["encounters"]]
    session_encounters = [
        (encounter["session"], encounter["number"])
        for encounter in history["encounters"]
        if encounter["session"]
    ]
    for session, encounter in [(None, None), *sessions, *encounters, *session_encounters]:
        filters = {"session": session, "encounter": encounter}
        assert list(campaign.log(**filters)) == filter_entries(full_log, **filters)
        assert list(campaign.story(**filters)) == filter_entries(full_story, **filters)
        assert list(campaign.log(**filters, last=3)) == filter_entries(full_log, **filters)[-3:]
    for session, _ in sessions:
        expected_entries = filter_entries(campaign.story(player=True), session, None)
        assert list(campaign.story(player=True, session=session)) == expected_entries
        assert list(campaign.story(player=True, session=session, last=4)) == expected_entries[-4:]
