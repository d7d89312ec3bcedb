"""Noninterference: secret entries with no public effect do not change any output for players.

Two campaigns play the same actions, and the second also records such entries.
"""

import re
from contextlib import suppress
from datetime import datetime
from random import Random
from unittest.mock import Mock

import pytest
from support.action_generator import ActionGenerator, for_each_system, get_seeds
from support.cli_driver import CliDriver
from support.player_output import get_all_player_outputs
from support.proposals import ProposalDriver

from decklog import Refusal
from decklog.actions import Next, PersonAdd
from decklog.application.stream import repository
from decklog.dice import roll_faces
from decklog.projections.audience import Audience

pytestmark = pytest.mark.slow

INERT_SECRET_COMMANDS = (
    "note Mutiny is brewing --secret",
    "roll 1d20+3 omen --by {ship} --secret",
    "tally doom{n} 1 --secret",
    "tally doom{n} 1 --ship {ship} --secret --reason fate",
    "loot {n}1 gp, 2 pp, relic{n} --secret",
    "give 3 gp --to outsider --secret",
    "spend 7 sp --from {ship} --secret",
    "loot 50 gp --to phantom",
    "loot 500 gp, map{n} --to {ship} --secret",
    "xp 50 --to {person} --secret",
    "note {ship} and {person} owe doom{n} --secret",
    "person add phantom wraith{n} --like {person}",
    "ship add ghost{n} --like {ship} --secret",
    "ship add ghost{n} --hidden",
    "ship add stranger{n} --type junk",
    "person add outsider mate{n} --role captain --reason prep",
    "damage outsider 3 --reason reef",
    "damage phantom 5 --reason rot",
    "person add phantom wraith{n} --role captain --weapon 1d6",
    "engine add phantom gun{n} --type light-ballista",
    "person add {ship} stowaway{n} --hidden",
    "damage {ship} 0 --secret",
    "condition add {person} cursed{n} --rounds 2 --secret",
    "condition add {ship} haunted{n} --secret",
    "condition add phantom on fire",
    "damage phantom 2d6 fire",
    "damage outsider 1d6 --by outsider",
    "heal phantom 1d6",
    "save {person} wis --dc 15 --secret",
    "complication own omen{n} --secret",
    "amend 2 note Mutiny number {n}",
    "join phantom --with {ship}",
    "join phantom --with {ship}",
    "modifier add phantom +2 fog{n}",
    "aim phantom --target {ship}",
    "leave phantom",
)
SECRET_NAMES = ("phantom", "outsider", "ghost", "wraith", "stowaway", "doom", "relic", "map")
# A hidden consort has a public effect once it is the last ship of its side, or is defeated with it.
SIDE_CHANGING_COMMANDS = (
    "join",
    "leave",
    "surrender",
    "winner",
    "prize",
    "release",
    "sink",
    "escape",
)


class MirroredCampaign:
    """A proxy for the `plain` campaign that also plays each action on the `secretive` one."""

    def __init__(self, plain, secretive, seed):
        self.plain, self.secretive, self.random = plain, secretive, Random(seed)
        self.state, self.list_library = plain.campaign.state, plain.campaign.list_library
        self.entry_map = {}  # from `plain` to `secretive`
        secretive.run_commands(
            "note Mutiny --secret", "ship add phantom --hidden", "ship add outsider"
        )
        for driver in (plain, secretive):
            driver.campaign._get_random = lambda number: Random(len(self.entry_map))

    def play(self, action):
        # Drop the reason: it is withheld whenever its entry refers to anything secret.
        arguments = action.dump_arguments() | {"reason": None}
        reply = self.plain.campaign.play(type(action)(**arguments), ask=self._roll_dice)
        self._record_inert_secret()
        campaign = self.secretive.campaign
        if action.command_name in SIDE_CHANGING_COMMANDS or self._can_hidden_consort_act():
            with suppress(Refusal):
                self.secretive.run_commands("leave phantom")
        try:
            entry = campaign.play(
                type(action)(**self._remap_ids(arguments)), ask=self._roll_dice
            ).entry
            if not self._skip_hidden_turns():
                campaign.undo(campaign.head - entry + 1)
                raise Refusal("Only hidden people are left in the turn order.")
        except Refusal:  # also if `next` needs a hidden person's initiative
            self.plain.campaign.undo()
            raise
        self.entry_map[reply.entry] = entry
        return reply

    def _can_hidden_consort_act(self):
        """Return whether a ship has exited, or the encounter is hidden: she then joins a volley."""
        states = (self.state(), self.secretive.campaign.state())
        return any(
            encounter.exits or not Audience(state, is_gm=False).can_see_encounter(encounter)
            for state in states
            if (encounter := state.active_encounter)
        )

    def _roll_dice(self, purpose, dice):
        """Roll `dice` with a seed that is the same in both campaigns."""
        return roll_faces(dice, Random(f"{len(self.entry_map)} {purpose}"))

    def _remap_ids(self, value):
        """Return `value` with the entry number in each id mapped from `plain` to `secretive`."""
        if isinstance(value, dict):
            return {key: self._remap_ids(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._remap_ids, value))
        if isinstance(value, str):
            return re.sub(
                r"(?<=@[a-z])\d+", lambda match: str(self.entry_map[int(match[0])]), value
            )
        return value

    def _record_inert_secret(self):
        """Record a random secret with no public effect in the `secretive` campaign."""
        campaign = self.secretive.campaign
        ships, people = ([*campaign.names(kind), "phantom"] for kind in ("ship", "person"))
        ship, person = self.random.choice(ships), self.random.choice(people)
        try:
            self.secretive.run_commands(
                self.random.choice(INERT_SECRET_COMMANDS).format(
                    ship=ship, person=person, n=campaign.head
                )
            )
        except Refusal:
            self.secretive.run_commands("note Second thoughts --secret", "undo")

    def _skip_hidden_turns(self):
        """Advance past hidden people's turns. Return False if nobody else gets a turn."""
        campaign = self.secretive.campaign
        for _ in range(len(campaign.names("person")) + 1):
            state = campaign.state()
            actor = state.active_encounter and state.active_encounter.turn_order.actor_id
            if not actor or not re.match("stowaway|wraith", state.get_name(actor)):
                return True
            campaign.play(Next(), ask=self._roll_dice)
        return False


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(4))
def test_inert_secrets_do_not_change_player_outputs(tmp_path, monkeypatch, seed, system):
    monkeypatch.setattr(repository, "datetime", Mock(now=lambda: datetime(2027, 3, 14, 20)))
    with (
        CliDriver(tmp_path / "plain.db", system=system) as plain,
        CliDriver(tmp_path / "secretive.db", system=system) as secretive,
    ):
        generator = ActionGenerator(MirroredCampaign(plain, secretive, seed), seed, secrecy=0.03)
        generator.create_fleet()
        for _ in range(150):
            generator.play_action()
            assert secretive.campaign.status(player=True) == plain.campaign.status(player=True)
        assert secretive.campaign.head > 2 * plain.campaign.head
        secretive_outputs = get_all_player_outputs(secretive, SECRET_NAMES)
        for kind, text in get_all_player_outputs(plain, SECRET_NAMES).items():
            assert secretive_outputs[kind].splitlines() == text.splitlines(), kind
        assert not re.search(
            r"@[a-z]\d|\bentry[=\"': ]+\d", "".join(secretive_outputs.values()), re.IGNORECASE
        )


@for_each_system
@pytest.mark.parametrize("seed", get_seeds(3))
def test_inert_secrets_do_not_change_what_a_characters_link_returns(
    tmp_path, monkeypatch, seed, system
):
    monkeypatch.setattr(repository, "datetime", Mock(now=lambda: datetime(2027, 3, 14, 20)))
    with (
        CliDriver(tmp_path / "plain.db", system=system) as plain,
        CliDriver(tmp_path / "secretive.db", system=system) as secretive,
        ProposalDriver(plain) as plain_links,
        ProposalDriver(secretive) as secretive_links,
    ):
        mirror = MirroredCampaign(plain, secretive, seed)
        generator = ActionGenerator(mirror, seed, secrecy=0.03)
        generator.create_fleet()
        state, outcomes = mirror.state(), []
        ship_id = next(id_ for id_, ship in state.ships.items() if ship.sheet.party)
        for name, role in (("Mara", "captain"), ("Finn", "pilot")):
            mirror.play(PersonAdd(ship=ship_id, name=name, player=f"{name}'s", role=[role], hp=500))
        for step in range(100):
            generator.play_action()
            if step % 4:
                continue
            names = secretive.campaign.names
            guesses = ["party", "everyone", *SECRET_NAMES, *names("person").keys()]
            for kind in ("person", "ship", "engine"):
                guesses += [*names(kind).values(), *(name[:2] for name in names(kind).values())]
            outcomes += (expected := plain_links.probe(guesses, step))
            assert secretive_links.probe(guesses, step) == expected
            assert secretive_links.fetch_pages() == plain_links.fetch_pages()
            for links in (plain_links, secretive_links):
                for proposal in links.list_pending()[:-6]:
                    links.service.reject(proposal["id"])
        assert 0 < outcomes.count(True) < len(outcomes)
