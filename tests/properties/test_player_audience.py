"""The cache of what the players see changes none of their records."""

import pytest
from support.action_generator import get_seeds

from decklog.projections.visibility import redaction

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", get_seeds(2))
def test_story_is_the_same_if_every_event_clears_the_cache(action_generator, monkeypatch):
    for _ in range(150):
        action_generator.play_action()
    story = list(action_generator.campaign.story(player=True))
    monkeypatch.setattr(redaction, "CACHE_PRESERVING_TYPES", ())
    assert list(action_generator.campaign.story(player=True)) == story
