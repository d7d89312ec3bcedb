"""Render the odds of a chase, of pending shots, of attacks and of the contest as tables."""

from collections import defaultdict
from collections.abc import Iterator

from decklog.application.types import AttackOdds, ChaseOdds, HitOdds, Odds, ShotOdds
from decklog.cli.rendering.tables import render_table
from decklog.text.formatting import format_count, format_percent


def render_odds(odds: Odds) -> Iterator[str]:
    phase, shots, attacks = odds["phase"], odds.get("shots", []), odds.get("attacks", [])
    if phase == "chase":
        yield from _render_chase_odds(odds)
    for ship in dict.fromkeys(shot["ship"] for shot in shots):
        yield from _render_shot_odds([shot for shot in shots if shot["ship"] == ship])
    for crew in odds.get("crews", ()):
        casualties = format_count(crew["twenties"], "casualty", "casualties")
        yield f"{crew['hands']} of the crew of {crew['ship']}: {casualties} on average"
    for name in dict.fromkeys(attack["attacker"] for attack in attacks):
        yield from _render_attack_odds([attack for attack in attacks if attack["attacker"] == name])
    if phase == "approach" and not shots and not odds["crews"]:
        yield "No engine or crew shot is due at this range."
    if "contest" in odds:
        title = "The contest to come" if phase == "approach" else "The contest"
        rows = [
            [ship, format_percent(ship_odds["win"]), format_percent(ship_odds["sweep"])]
            for ship, ship_odds in odds["contest"].items()
        ]
        yield from render_table([title, "wins", "wins all three"], rows)
    if phase == "boarding" and "attacks" in odds and not attacks:
        yield "No foe is standing."


def _render_chase_odds(odds: Odds) -> Iterator[str]:
    current_odds: ChaseOdds = {
        "catch": odds["catch"],
        "escape": odds["escape"],
        "haven": odds["haven"],
        "rounds": odds["rounds"],
        "exact": odds["exact"],
    }
    scenarios = {"as it stands": current_odds}
    if shortcut_odds := odds.get("shortcut"):
        scenarios["with a shortcut"] = shortcut_odds
    if rescue_odds := odds.get("rescue"):
        scenarios["after a rescue"] = rescue_odds
    header = [
        f"{odds['pursuer']} after {odds['quarry']}",
        "catch",
        "escape",
        "haven",
        "rounds left",
    ]
    rows = [
        [
            label if scenario["exact"] else f"{label} (estimated)",
            *map(format_percent, (scenario["catch"], scenario["escape"], scenario["haven"])),
            f"{scenario['rounds']:.1f}",
        ]
        for label, scenario in scenarios.items()
    ]
    if not any(scenario["haven"] for scenario in scenarios.values()):
        haven_index = header.index("haven")
        for row in (header, *rows):
            del row[haven_index]
    return render_table(header, rows)


def _render_shot_odds(shots: list[ShotOdds]) -> Iterator[str]:
    """Render one ship's `shots`. Engines that have the same odds share a row."""
    shots_by_cells: dict[tuple[str, ...], list[ShotOdds]] = defaultdict(list)
    for shot in shots:
        target_odds = [shot["creature"]] if "creature" in shot else shot["parts"].values()
        shots_by_cells[tuple(map(_format_hit_odds, target_odds))].append(shot)
    rows = [
        [
            _format_group_label([shot["engine"] for shot in group]),
            str(sum(shot["shots"] for shot in group)),
            *cells,
        ]
        for cells, group in shots_by_cells.items()
    ]
    title = f"{shots[0]['ship']} at {shots[0]['target']}"
    part_names = [shots[0].get("part_names", {}).get(part, part) for part in shots[0]["parts"]]
    return render_table([title, "shots", *(part_names or ["each"])], rows)


def _render_attack_odds(attacks: list[AttackOdds]) -> Iterator[str]:
    """Render one person's `attacks`, with a column for each weapon. Equal targets share a row."""
    cells_by_target: dict[str, list[str]] = defaultdict(list)
    for attack in attacks:
        cells_by_target[attack["target"]].append(_format_hit_odds(attack))
    targets_by_cells: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for target, cells in cells_by_target.items():
        targets_by_cells[tuple(cells)].append(target)
    weapons = dict.fromkeys(attack["weapon"] for attack in attacks)
    rows = [[_format_group_label(targets), *cells] for cells, targets in targets_by_cells.items()]
    return render_table([f"{attacks[0]['attacker']} attacks", *weapons], rows)


def _format_group_label(names: list[str]) -> str:
    return f"{names[0]} and {len(names) - 1} more" if len(names) > 1 else names[0]


def _format_hit_odds(odds: HitOdds) -> str:
    damage = "?" if odds["damage"] is None else f"{odds['damage']:.1f}"
    return f"{format_percent(odds['hit'], decimals=0)}, {damage} hp"
