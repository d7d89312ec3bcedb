"""5e's odds, compared with icepool."""

import pytest
from icepool import d4, d6, d8, d20

ADVANTAGE, DISADVANTAGE = d20.highest(2), d20.lowest(2)


def compute_expected_odds(faces, bonus, ac, damage, critical_damage, critical_face=20):
    def classify(face, bonus_value):
        if face == 20 or (
            face >= critical_face and (critical_face > 1 or is_hit(face, bonus_value))
        ):
            return "critical"
        return "hit" if is_hit(face, bonus_value) else "miss"

    def is_hit(face, bonus_value):
        return face != 1 and face + bonus_value >= ac

    outcomes = faces.map(lambda face: (d4 * 0 + bonus).map(lambda value: classify(face, value)))
    damages = outcomes.map({"miss": 0, "hit": damage, "critical": critical_damage})
    probabilities = (1 - outcomes.probability("miss"), outcomes.probability("critical"))
    return pytest.approx([*map(float, probabilities), float(damages.mean())], abs=1e-6)


def get_figures(odds):
    return [odds["hit"], odds["critical"], odds["damage"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "parameters"),
    [
        ([], (d20, 5, 14, d8 + 3, 2 @ d8 + 3)),
        (["condition add bo prone"], (ADVANTAGE, 5, 14, d8 + 3, 2 @ d8 + 3)),
        (
            ["condition add cy poisoned", "condition add cy bless"],
            (DISADVANTAGE, d4 + 5, 14, d8 + 3, 2 @ d8 + 3),
        ),
        (["condition add bo paralyzed"], (ADVANTAGE, 5, 14, d8 + 3, 2 @ d8 + 3, 1)),
        (
            [
                "weapon add cy cutlass '1d8+3/19-20 slashing plus 1d6 fire' --attack 5",
                "person set bo --resist slashing --vulnerable fire",
                "condition add cy invisible",
            ],
            (ADVANTAGE, 5, 14, (d8 + 3) // 2 + d6 * 2, (2 @ d8 + 3) // 2 + (2 @ d6) * 2, 19),
        ),
    ],
)
def test_attack_odds_match_icepool(duellists, lines, parameters):
    duellists.run_commands("board gull wren", "initiative cy,bo 20/1", "next", *lines)
    [odds] = duellists.run_commands("odds")["attacks"]
    assert get_figures(odds) == compute_expected_odds(*parameters)


@pytest.mark.slow
def test_engine_odds_against_threshold_match_icepool(duellists):
    duellists.run_commands(
        "engine set gull ballista --damage 3d8 --attack 6",
        "ship set wren --threshold 14 --ac 15",
        "engage gull wren",
    )
    [shot] = duellists.run_commands("odds")["shots"]
    damages = ((count @ d8).map(lambda total: total if total >= 14 else 0) for count in (3, 6))
    assert get_figures(shot["parts"]["structure"]) == compute_expected_odds(d20, 6, 15, *damages)


@pytest.mark.slow
def test_contest_odds_count_officers_disadvantage(duellists):
    duellists.run_commands("person set cy --role pilot", "engage gull wren", "skip contest")
    duellists.run_commands("condition add cy poisoned")
    win, loss = (d20 < DISADVANTAGE).probability(True), (d20 > DISADVANTAGE).probability(True)
    odds = duellists.run_commands("odds")["contest"]["Black Gull"]
    assert odds["sweep"] == pytest.approx(float(win / (win + loss)) ** 3, abs=1e-6)
