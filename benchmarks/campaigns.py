"""Campaigns of any size, made by real mixed play through the public API."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from decklog import Campaign, Refusal, Reply, actions
from decklog.actions import Action
from decklog.actions.base.action import ACTIONS
from decklog.projections.sides import are_foes, get_people_present, get_ships_awaiting_fate
from decklog.projections.state import State

PARTY_SHIP = "Black Gull"
PARTY_ROLES = {
    "Mara": "captain",
    "Finn": "pilot",
    "Oda": "bosun",
    "Wick": "engineer",
    "Sela": "gunner",
}
LAST_SESSION_EVENT_COUNT = 400
PORT_COUNT = 12
SHARK_STAT_BLOCK = """Reef hunter CR 2
Init +5
AC 14, touch 10, flat-footed 13
hp 22 (4d8+4)
Fort +7, Ref +5, Will +2
Melee bite +5 (1d8+4)
Str 17, Dex 12, Con 13"""


class BulkCampaign(Campaign):
    """A campaign for bulk writes: no commit per entry, and no backup per game session."""

    def set_seed(self, seed: str) -> None:
        self._random = Random(seed)

    def begin_write(self) -> AbstractContextManager[int]:
        return self._repository.begin_write()

    def _back_up_if_session_ended(self, reply: Reply) -> Reply:
        return reply


class CampaignGenerator:
    """Plays every phase, with a calendar, a ledger, occasional corrections and secret entries."""

    def __init__(self, campaign: BulkCampaign, seed: str) -> None:
        self.campaign = campaign
        self.set_seed(seed)
        self.event_count = 0
        self.reply: Reply | None = None
        self.enemy_count = 0

    def set_seed(self, seed: str) -> None:
        self.random = Random(seed)
        self.campaign.set_seed(f"dice {seed}")

    def play_session(self, event_count: int) -> None:
        """Play a game session of at least two encounters and `event_count` events."""
        start, encounter_count = self.event_count, 0
        with self.campaign.begin_write():
            self.play(iter([actions.SessionStart(title="An evening at sea")]))
            while encounter_count < 2 or self.event_count < start + event_count:
                encounter_count += 1
                for stage in (self.start_encounter, self.play_encounter, self.reset_fleet):
                    self.play(stage())
                self.play(self.visit_port())

    @property
    def state(self) -> State:
        assert self.reply
        return self.reply._state  # read-only: a copy for each entry would dominate the time

    def record_reply(self, reply: Reply) -> None:
        self.reply = reply
        self.event_count += len(reply.events)

    def play(self, script: Iterator[Action]) -> None:
        for action in script:
            with suppress(Refusal):
                self.record_reply(self.campaign.play(action))
                if self.state.active_encounter:
                    self.add_random_correction(action)

    def add_random_correction(self, action: Action) -> None:
        chance = self.random.random()
        if chance < 0.04:
            self.record_reply(self.campaign.undo())
            self.record_reply(
                self.campaign.redo() if chance < 0.015 else self.campaign.play(action)
            )
        elif chance < 0.12 and isinstance(action, actions.Round):
            entry = self.campaign.head
            self.record_reply(self.campaign.play(actions.Note(text="The look-out hails the deck.")))
            self.record_reply(
                self.campaign.amend(entry, actions.Round(first=self.random.randint(1, 20)))
            )
        elif chance > 0.97:
            self.record_reply(
                self.campaign.play(actions.Roll(expression="1d20+6 perception", secret=True))
            )

    def create_party(self) -> Iterator[Action]:
        yield actions.ShipAdd(name=PARTY_SHIP, party=True, command=5, seamanship=7, crew=50)
        yield actions.EngineAdd(
            ship=PARTY_SHIP, name="ballista", type="light-ballista", attack=8, count=4
        )
        yield actions.EngineAdd(ship=PARTY_SHIP, name="catapult", type="light-catapult", attack=6)
        for name, role in PARTY_ROLES.items():
            yield actions.PersonAdd(
                ship=PARTY_SHIP,
                name=name,
                role=(role,),
                hp=60,
                ac=18,
                weapon="1d8+4/19-20",
                attack=9,
                player=f"{name}'s player",
            )
        yield actions.Time(when="Day 1")
        # Retired at the start, so that a look-up must reach the oldest entries.
        yield actions.PersonAdd(name="Old Tam", hp=30)
        yield actions.PersonRetire(person="Old Tam")

    def start_encounter(self) -> Iterator[Action]:
        self.enemy_count += 1
        enemy_name, roll = f"Prize {self.enemy_count}", self.random.randint
        ship_type = self.random.choice(("junk", "sailing-ship", "longship", "warship"))
        yield actions.ShipAdd(
            name=enemy_name, type=ship_type, command=roll(0, 6), seamanship=roll(2, 8)
        )
        yield actions.EngineAdd(
            ship=enemy_name, name="gun", type="heavy-ballista", attack=5, count=roll(1, 3)
        )
        yield actions.CrewRecruit(ship=enemy_name, count=roll(5, 20))
        yield actions.PersonAdd(
            ship=enemy_name,
            name=f"Captain {self.enemy_count}",
            role=("captain",),
            hp=40,
            weapon="1d6+3",
        )
        yield actions.PersonAdd(
            ship=enemy_name, name="3 pirates", hp=11, ac=14, weapon="1d6+1", attack=3
        )
        if self.random.random() < 0.3:
            yield actions.PersonAdd(
                ship=enemy_name, name=f"Spy {self.enemy_count}", hidden=True, weapon="1d4"
            )
        rules = "quick" if self.random.random() < 0.2 else "stern"
        yield actions.Chase(pursuer=PARTY_SHIP, quarry=enemy_name, rules=rules)
        if self.random.random() < 0.3:
            consort = f"Consort {self.enemy_count}"
            yield actions.ShipAdd(name=consort, type="junk", crew=30)
            yield actions.EngineAdd(ship=consort, name="bow", type="light-ballista", attack=4)
            yield actions.Join(name=consort)
        if self.random.random() < 0.15:
            yield actions.PersonPaste(text=SHARK_STAT_BLOCK, name=f"Shark {self.enemy_count}")
            yield actions.Join(name=f"Shark {self.enemy_count}")

    def play_encounter(self) -> Iterator[Action]:
        while encounter := self.state.active_encounter:
            assert self.reply
            next_commands = self.reply.next
            if encounter.phase == "boarding" and "attack" in next_commands:
                yield from self.play_melee_turn()
            elif encounter.phase == "chase" and self.random.random() < 0.15:
                yield self.random.choice(
                    (actions.Shortcut(), actions.FoulWind(), actions.FoulWind(end=True))
                )
            elif "release" in next_commands:
                yield actions.Release(ship=get_ships_awaiting_fate(self.state)[0])
            elif command_name := next(
                (name for name in next_commands if name in _COMMANDS_WITHOUT_ARGUMENTS), None
            ):
                yield ACTIONS[command_name]()
            else:
                yield actions.End()

    def play_melee_turn(self) -> Iterator[Action]:
        state = self.state
        actor = state.people[state.encounter.turn_order.actor_id or ""]
        standing_ids = (person.id for person in get_people_present(state) if person.is_standing)
        if not (enemy_ids := [id_ for id_ in standing_ids if are_foes(state, actor.id, id_)]):
            yield actions.Winner(ship=actor.id)
            return
        enemy_id, chance = self.random.choice(enemy_ids), self.random.random()
        if chance < 0.06:
            yield actions.Damage(
                name=",".join(enemy_ids),
                amount="3d6 fire",
                save="ref",
                dc=14,
                by=actor.id,
                spell="fireball",
            )
        elif chance < 0.16:
            yield actions.Save(person=enemy_id, kind="will", dc=15)
            yield actions.ConditionAdd(
                person=enemy_id, name=self.random.choice(_CONDITIONS), rounds=2
            )
        elif chance < 0.3:
            yield actions.Attack(target=enemy_id, attack="t19", damage="t7")
        else:
            yield actions.Attack(target=enemy_id)
        yield actions.Next()

    def reset_fleet(self) -> Iterator[Action]:
        yield actions.Tally(
            name="plunder", amount=self.random.randint(1, 4), reason="the last prize"
        )
        for id_, ship in self.state.ships.items():
            if ship.name != PARTY_SHIP:
                yield actions.ShipRetire(ship=id_)
        if sharks := [id_ for id_, person in self.state.people.items() if not person.sheet.ship]:
            yield actions.PersonRetire(person=",".join(sharks))
        yield actions.Repair(ship=PARTY_SHIP)
        yield actions.CrewRecover(ship=PARTY_SHIP)
        for name in PARTY_ROLES:
            yield actions.PersonSet(person=name, hp_now=60)

    def visit_port(self) -> Iterator[Action]:
        port, person = f"Port {self.enemy_count % PORT_COUNT}", self.random.choice([*PARTY_ROLES])
        yield actions.Loot(items="400 gp, 30 sp", to=PARTY_SHIP, reason="the prize's hold")
        yield actions.Give(items="200 gp", from_=PARTY_SHIP, to="party", split=True)
        yield actions.Xp(amount="600")
        yield actions.Travel(location=port, takes="2d")
        yield actions.Spend(items="20 gp", from_=PARTY_SHIP, reason="harbour dues")
        yield actions.Note(text=f"{person} hires a pilot for the Black Gull at {port}.")
        yield actions.Rest()


_CONDITIONS = ("shaken", "sickened", "prone")
_COMMANDS_WITHOUT_ARGUMENTS = {
    "round",
    "volley",
    "close",
    "grapple",
    "initiative",
    "stabilize",
    "next",
}


def generate_campaign(path: Path, seed: int, event_count: int = 0, session_count: int = 0) -> None:
    """Play about `event_count` events or `session_count` game sessions, and start a stern chase.

    With one `seed`, campaigns of every size end with the same game session, so timings compare.
    """
    with BulkCampaign.create("Benchmark", path) as campaign:
        generator = CampaignGenerator(campaign, f"{seed} {event_count}")
        generator.play(generator.create_party())
        for _ in range(session_count - 1):
            generator.play_session(event_count=1)
        while generator.event_count < event_count - LAST_SESSION_EVENT_COUNT:
            generator.play_session(event_count=1)
        generator.set_seed(f"{seed}")
        generator.play_session(LAST_SESSION_EVENT_COUNT)
        campaign.play(actions.ShipAdd(name="Tern"))
        campaign.play(actions.ShipAdd(name="Sea Wren", command=5))
        campaign.play(actions.PersonAdd(ship="Sea Wren", name="Voss", hp=200))
        campaign.play(actions.Chase(pursuer=PARTY_SHIP, quarry="Sea Wren"))
        campaign.play(actions.Round(first=10, second=10))


def load_payloads(path: Path, count: int) -> list[dict[str, Any]]:
    """Return the first `count` effective events of the campaign in `path`, as JSON values."""
    with BulkCampaign.open(path) as campaign:
        decisions = campaign._repository.get_effective_stream(campaign.head).read_decisions()
        events = (event for decision in decisions for event in decision.events)
        return [event.model_dump(mode="json", exclude_none=True) for event in islice(events, count)]
