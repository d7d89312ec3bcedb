"""Time `odds` over stern chases with havens, and compare its estimates with exact results."""

import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median
from unittest.mock import patch

from decklog import Campaign, actions
from decklog.rules.odds import stern_chase

HAVENS = (5, 20, 24.1, 60, 150, 300, 600, 2000)
MODIFIER_ROUNDS = (0, 3, 10, 50, 1000)


def start_chase(campaign: Campaign, haven: float, rounds: int, has_engineer: bool) -> None:
    campaign.play_all([actions.ShipAdd(name="Gull"), actions.ShipAdd(name="Wren")])
    campaign.play(actions.Chase(pursuer="Gull", quarry="Wren", haven=haven))
    if rounds:
        campaign.play(actions.ModifierAdd(ship="Gull", value=1, name="luck", rounds=rounds))
    if has_engineer:
        campaign.play(actions.PersonAdd(ship="Wren", name="Cog", role=("engineer",), engineering=4))


def main() -> None:
    durations_ms, errors = [], []
    for haven, rounds, has_engineer in product(HAVENS, MODIFIER_ROUNDS, (False, True)):
        with (
            tempfile.TemporaryDirectory() as directory,
            Campaign.create("Odds", Path(directory, "odds.db")) as campaign,
        ):
            start_chase(campaign, haven, rounds, has_engineer)
            start_time = time.process_time()
            odds = campaign.odds()
            durations_ms.append((time.process_time() - start_time) * 1000)
            if not odds["exact"]:
                stern_chase._solve_chase.cache_clear()
                with patch.object(stern_chase, "MAX_NODES", 10**9):
                    exact = stern_chase.compute_stern_chase_odds(campaign.state())
                errors.append(
                    max(abs(odds[key] - exact[key]) for key in ("catch", "escape", "haven"))
                )
                print(f"estimated: haven {haven}, modifier for {rounds} rounds, {has_engineer=}")
    print(
        f"{len(durations_ms)} chases: median {median(durations_ms):.0f} ms, "
        f"slowest {max(durations_ms):.0f} ms"
    )
    print(f"{len(errors)} estimated, off by at most {max(errors, default=0):.5f}")


if __name__ == "__main__":
    main()
