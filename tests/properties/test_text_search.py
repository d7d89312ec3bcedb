"""A search that skips entries finds the same ones as a search that formats them all."""

import re

import pytest
from support.action_generator import for_each_system, get_seeds

from decklog.application.queries import log_search
from decklog.application.queries.text_search import StemFilter, _list_condensed_texts, contains_text
from decklog.projections.copying import copy_state
from decklog.projections.narrative.vocabulary import find_logged_stem
from decklog.projections.state import State
from decklog.projections.visibility.record_builder import build_gm_entry
from decklog.text.matching import normalize_name

pytestmark = pytest.mark.slow


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(1))
def test_every_word_of_every_sentence_is_found(action_generator, monkeypatch):
    """A failure can mean that `vocabulary.py` lacks a package, that a formatter inflects, or that
    `_CONDENSED_STEMS` lacks a word.
    """
    campaign = action_generator.campaign
    for _ in range(6):
        for _ in range(20):
            action_generator.play_action()
        action_generator.apply_correction()
    stream, state = campaign._repository.get_effective_stream(campaign.head), State()
    texts, all_stems = {}, set()
    for decision in stream.read_decisions():
        before = copy_state(state)
        records = build_gm_entry(decision, state).lines
        lines = [record.text for record in records] + _list_condensed_texts(records)
        for line in lines:
            assert contains_text(records, normalize_name(line)), line
        text = texts[decision.number] = "\n".join(lines)
        for stem in filter(None, map(find_logged_stem, set(re.findall(r"\w+", text)))):
            assert StemFilter(stem, stream, before).can_match(decision), (stem, text)
            all_stems.add(stem)
    monkeypatch.setattr(log_search, "_MIN_STEM_FILTER_LENGTH", 0)
    for stem in action_generator.random.sample(sorted(all_stems), 8):
        expected = [number for number, text in texts.items() if stem in text.upper()]
        assert [entry.entry for entry in campaign.log(text=stem)] == expected, stem
