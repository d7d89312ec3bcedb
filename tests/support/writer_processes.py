"""Targets for writer processes, in a module that a spawned (not forked) child can import."""

from itertools import count
from random import Random

from decklog import Campaign, actions

TALLY_ACTION = actions.Tally(name="gold", amount=1)


def write_until_killed(db, seed, acknowledgements):
    """Write forever, and send `(entry, tally value)` to `acknowledgements` after each commit.

    A write is one entry, or a batch of three notes that must be committed atomically.
    """
    random = Random(seed)
    with Campaign.open(db) as campaign:
        tally_entry = campaign.play(TALLY_ACTION).entry
        for index in count():
            text = f"{seed}/{index} " + "x" * random.choice((1, 100, 15_000))
            writes = [
                lambda: campaign.play(TALLY_ACTION),
                lambda text=text: campaign.play_all([actions.Note(text=text)] * 3)[-1],
                lambda index=index: campaign.amend(
                    tally_entry, actions.Tally(name="gold", amount=index + 2)
                ),
                lambda: campaign.play(TALLY_ACTION) and campaign.undo(),
            ]
            reply = random.choice(writes)()
            acknowledgements.send((reply.entry, reply.state.find_tally("gold", None).value))


def append_tallies(db, write_count, start, results):
    """Wait for `start`, append `write_count` tallies, and report each `(entry, value)`."""
    with Campaign.open(db) as campaign:
        start.wait()
        replies = [campaign.play(TALLY_ACTION) for _ in range(write_count)]
    results.put([(reply.entry, reply.events[0].value) for reply in replies])
