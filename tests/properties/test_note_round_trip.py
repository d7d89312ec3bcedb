"""Any note typed at the prompt is recorded as typed or refused, and never loses a flag."""

import re
from collections import Counter
from random import Random

import pytest
from support.action_generator import get_seeds

from decklog import Refusal

pytestmark = pytest.mark.slow

TEXT_FRAGMENTS = (
    *("spy", "Mara's", "Finn’s", "boys'", "'tis", '6"', "#3", "-2", "1,250", "Ærøn", "fog"),
    *("C:\\logs", "\\", "#", "--", "-", "—", "–", "=", ":", ",", ".", "$HOME", "~", "*", "-x"),
    *"\"'“”„‘’",
)
SEPARATORS = (" ", " ", " ", "", "", "  ", "\t", "\u00a0")
SECRET_FLAGS = ("--secret", "--SECRET", "—secret", "–secret")
MISSPELLED_FLAGS = ("-secret", "--secrt", "—secrt", "–scret", "--hidden", "—hiden")
# Quotes around the whole note, or around adjacent parts, are shell-style quoting and are removed.
QUOTED_TEXT = re.compile(r"[\"'“„‘].*[\"'“”’]", re.DOTALL)


def remove_quotes(text):
    return re.sub("[\"'“”„‘’]", "", text).strip()


def generate_text(random):
    fragments = random.choices(TEXT_FRAGMENTS, k=random.randint(1, 7))
    return "".join(random.choice(SEPARATORS) + fragment for fragment in fragments).strip()


@pytest.mark.parametrize("seed", get_seeds(2))
def test_random_note_is_recorded_verbatim_or_refused(empty_campaign, seed):
    random, outcome_counts = Random(seed), Counter()
    with empty_campaign.campaign._repository.begin_write():  # one transaction, for speed
        for _ in range(1500):
            prefix, suffix = generate_text(random), generate_text(random)
            if random.random() >= 0.4:
                suffix = ""
            flag = random.choice(
                (
                    "",
                    "",
                    random.choice(SECRET_FLAGS),
                    random.choice(SECRET_FLAGS + MISSPELLED_FLAGS),
                )
            )
            line = f"note {prefix} {flag} {suffix}" if flag else f"note {prefix} {suffix}"
            try:
                reply = empty_campaign.run_commands(line)
            except Refusal as refusal:
                assert refusal.hint
                outcome_counts["refused"] += 1
                continue
            recorded_text, input_text = reply["events"][0]["text"], f"{prefix} {suffix}".strip()
            assert reply["secret"] == bool(flag), line
            if QUOTED_TEXT.fullmatch(input_text) and recorded_text != input_text:
                assert remove_quotes(recorded_text) == remove_quotes(input_text), line
            else:
                assert recorded_text == input_text, line
            outcome_counts["secret" if flag else "public"] += 1
    assert (
        min(outcome_counts["public"], outcome_counts["secret"]) > outcome_counts["refused"] / 2 > 0
    ), outcome_counts
