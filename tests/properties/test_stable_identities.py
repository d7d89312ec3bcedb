"""Reordering or extending an entry that creates several entities retargets no later entry."""

from itertools import count
from random import Random

import pytest
from support.action_generator import for_each_system, get_seeds

from decklog import actions

pytestmark = pytest.mark.slow


class RandomFleet:
    """Ships with people and engines, each with a unique name. It can be shuffled and extended."""

    def __init__(self, random):
        self.random, self.ships = random, []
        self._names = (f"n{number}x" for number in count(100))
        for _ in range(3):
            self.insert_ship()

    def insert_ship(self):
        ship = {"name": next(self._names), "person": [], "engine": []}
        for kind in ("person", "engine") * 2:
            self.insert_item(ship, kind)
        self.ships.insert(self.random.randint(0, len(self.ships)), ship)

    def insert_item(self, ship, kind):
        ship[kind].insert(self.random.randint(0, len(ship[kind])), next(self._names))

    def mutate(self):
        self.insert_ship()
        self.random.shuffle(self.ships)
        for ship in self.ships:
            for kind in ("person", "engine"):
                self.random.shuffle(ship[kind])
                self.insert_item(ship, kind)

    def to_action(self):
        lines = []
        for ship in self.ships:
            lines.append(f'[[ship]]\nname = "{ship["name"]}"\ncrew = 200')
            lines += (f'[[ship.person]]\nname = "{name}"\nhp = 90' for name in ship["person"])
            lines += (
                f'[[ship.engine]]\nname = "{name}"\ntype = "cannon"' for name in ship["engine"]
            )
        return actions.ShipImport(toml="\n".join(lines))

    def choose_effect(self):
        ship, amount = self.random.choice(self.ships), self.random.randint(1, 9)
        person, engine = (self.random.choice(ship[kind]) for kind in ("person", "engine"))
        return self.random.choice(
            [
                f"damage {person} {amount}",
                f"damage {ship['name']} {amount}",
                f"condition {person} mark{amount}",
                f"engine set {ship['name']} {engine} --attack {next(self._names)[1:-1]}",
                f"tally loot {amount} --ship {ship['name']}",
            ]
        )


def get_effects(driver):
    """Return the values that `choose_effect` changes, by ship, engine or person name."""
    status = driver.status
    effects = {
        name: (person["hp"], person["conditions"]) for name, person in status["people"].items()
    }
    for name, ship in status["ships"].items():
        loot = [tally["value"] for tally in status["tallies"] if tally["ship"] == name]
        effects[name] = ship["parts"]["structure"]["hp"], loot
        effects |= {key: engine["attack"] for key, engine in ship["engines"].items()}
    return effects


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_permuted_or_extended_fleet_keeps_every_effect(empty_campaign, seed):
    fleet = RandomFleet(Random(seed))
    empty_campaign.campaign.play(fleet.to_action())
    for _ in range(3):
        empty_campaign.run_commands(*(fleet.choose_effect() for _ in range(15)))
        expected = get_effects(empty_campaign)
        fleet.mutate()
        empty_campaign.campaign.amend(2, fleet.to_action())
        assert expected.items() <= get_effects(empty_campaign).items()


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_permuted_or_extended_condition_targets_keep_condition_ends(two_ship_campaign, seed):
    random, names = Random(seed), [f"n{number}x" for number in range(8)]
    two_ship_campaign.run_commands(*(f"person add gull {name}" for name in names))
    targets = random.sample(names, 5)
    entry = two_ship_campaign.run_commands(f"condition {','.join(targets)} shaken")["entry"]
    cured_targets = random.sample(targets, 3)
    two_ship_campaign.run_commands(*(f"condition end {name} shaken" for name in cured_targets))
    random.shuffle(names)
    two_ship_campaign.run_commands(f"amend {entry} condition {','.join(names)} shaken")
    people = two_ship_campaign.status["people"]
    assert {name for name in names if not people[name]["conditions"]} == set(cured_targets)
