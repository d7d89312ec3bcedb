"""A seeded generator of random actions and corrections, whether or not they make sense in play.

It builds actions from their declared parameters, so a new action needs no change here.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random
from string import ascii_lowercase

import pytest

from decklog import Refusal
from decklog.actions.base.action import ACTIONS
from decklog.actions.base.selectors import MultipleReference, OwnerReference
from decklog.rules.availability.field_values import get_suggested_values
from decklog.rules.core.name_resolution import get_names_of_kind
from decklog.rules.game_system.registry import (
    SYSTEM_PACKAGES,
    get_system_name,
    get_system_parameters,
)
from decklog.rules.guidance.next_actions import (
    list_legal_actions,
    list_next_actions,
    list_overridable_actions,
)
from support.rulebooks import SLOOP_RULEBOOK

# Every generated name and text is a unique word that matches this, so tests can trace it in output.
GENERATED_WORD = re.compile("zq[a-z]{4}")

_NUMBERS_BY_FIELD = {
    "amount": (0, 1, 3, 8, 12, 25, 200, 900, 2000),
    "con": (0, 8, 14),
    "each_turn": (1, "1d4", "1d6 fire", -2),
    "session": (1, 1, 2),
    "bonus": (2, 3, 5),
    "count": (1, 2, 3),
    "crew": (0, 2, 30, 60, 120),
    "dc": (5, 12, 20),
    "escape_wins": (2, 3),
    "feet": (0, 40, 100, 600),
    "first_wins": (0, 2, 3),
    "haven": (2, 30, 200),
    "hp_now": (-20, -2, 0, 1),
    "lead": (-2, -1, 0, 1, 2),
    "lose_rounds": (1, 2),
    "max": (0, 40, 400),
    "min_range": (0, 50, 100),
    "oars": (0, 60),
    "range": (0, 40, 100, 600),
    "rounds": (1, 2, 3),
    "sails": (0, 60),
    "second_wins": (0, 2, 3),
    "structure": (60, 900),
    "value": (-3, 2, 6),
    "wind": (0.5, 1.5),
}
_DAMAGE_EXPRESSIONS = (
    "1d6",
    "2d6+1/18-20",
    "1d8+2/x3",
    "6d6/x4",
    "1d4-2",
    "1d8/x3 plus 1d6 fire",
    "1d6/15-20 plus 1d10 cold on a critical plus grab",
)
_DAMAGE_TYPES = ("fire", "cold", "magic", "slashing", "silver")
_TEXTS_BY_FIELD = {
    "shares": ("2", "½", "0"),
    "dr": ("5/magic", "3/-", "10/silver or good", "none"),
    "resist": ("fire 5", "cold 10, fire 2", "none"),
    "immune": ("fire", "cold", "critical hits, precision", "fear", "none"),
    "vulnerable": ("fire", "cold", "none"),
    "cr": ("1/2", "3"),
    "plus": ("1d6 sneak", "2 cold"),
    "when": ("Day 3", "Day 9 11:59pm", "3 Sarenith 4712", "+2 rounds", "+3h", "-1 day", "dawn"),
    "takes": ("1 minute", "8h", "2 days"),
    "calendar": ("days", "golarion"),
}
_FIFTH_EDITION_TEXTS_BY_FIELD = {
    "saves": ("dex +4, con +2", "wis -1", "none"),
    "skills": ("str +2, athletics +4", "none"),
    "situation": ("flanking", "half-cover", "long-range", "underwater"),
    "resist": ("fire", "cold, slashing", "nonmagical", "all", "none"),
    "immune": ("fire", "poison, poisoned", "none"),
}
_ENGINE_TYPES = {
    "pf1": ("light-ballista", "heavy-ballista", "light-catapult", "standard-catapult"),
    "5e": ("ballista", "cannon", "mangonel", "trebuchet"),
}
_ROLES = ("captain", "pilot", "bosun", "engineer", "navigator", "look-out", "petty-officer")
_PHASE_ENDING_COMMANDS = (
    "end",
    "skip",
    "pause",
    "come-about",
    "give-up",
    "winner",
    "surrender",
    "leave",
)
_TEST_SCALE = int(os.environ.get("DECKLOG_TEST_SCALE", "1"))

# Runs a test under each game system.
for_each_system = pytest.mark.parametrize("system", SYSTEM_PACKAGES)


def get_seeds(count):
    """Return `count` seeds, multiplied by DECKLOG_TEST_SCALE if it is set."""
    return range(count * _TEST_SCALE)


class ActionGenerator:
    """Plays random actions on `campaign`.

    `secrecy` is the probability of `--secret`, and half that of `--hidden`. Pass the same
    `action_counts` to several generators to favour the actions that none has played yet.
    With an odd `seed`, the fleet has four ships a side, and creatures. Of each four seeds, the
    middle two start in free order.
    """

    def __init__(self, campaign, seed, *, secrecy=0.1, action_counts=None):
        self.campaign = campaign
        self.system = get_system_name(campaign.state())
        self.random = Random(seed)
        self.secrecy = secrecy
        self.is_crowded = seed % 2 == 1
        self.starts_in_free_order = seed % 4 in (1, 2)
        self.action_counts = Counter() if action_counts is None else action_counts
        self._unused_words = (
            "zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=4)
        )

    def create_fleet(self):
        """Add ships with engines and officers. Every second ship belongs to the party."""
        if self.starts_in_free_order:
            self._play_command("setting", order="free")
        for party in (True, False) * (4 if self.is_crowded else 1):
            reply = self._play_command(
                "ship add", name=self.generate_word(), party=party, crew=90, oars=60
            )
            ship = reply.events[0].ship
            engine = self.random.choice(_ENGINE_TYPES[self.system])
            self._play_command(
                "engine add", ship=ship, name=self.generate_word(), type=engine, count=2
            )
            for role in self.random.sample(_ROLES, 2):
                self._play_command(
                    "person add",
                    ship=ship,
                    name=self.generate_word(),
                    role=role,
                    weapon="1d8/19-20",
                )
        if self.is_crowded:
            flagship = list(self.campaign.state().ships)[-8]
            self._play_command("person add", name=self.generate_word(), hp=60, weapon="2d6+4")
            self._play_command("person add", name=self.generate_word(), count=2, weapon="1d6")
            self._play_command(
                "person add", ship=flagship, name=self.generate_word(), party=False, weapon="1d6"
            )
            self._play_command("ship set", ship=ship, hidden=True)

    def _play_command(self, command_name, **arguments):
        return self.campaign.play(ACTIONS[command_name](**arguments))

    def play_action(self):
        """Generate actions until one is recorded, and return its reply."""
        state = self.campaign.state()
        legal_commands, next_commands = list_legal_actions(state), list_next_actions(state)
        while True:
            command_name, override = self._choose_command(legal_commands, next_commands), {}
            if self.sample_boolean(0.04):
                command_name = self.random.choice(list_overridable_actions(state) or [command_name])
                override = {"anyway": True}
            elif (
                self.is_crowded
                and state.active_encounter
                and self.sample_boolean(2 / len(state.active_encounter.sides) ** 2)
            ):
                command_name = "join"
            elif (
                "next" in next_commands
                and state.active_encounter.phase != "boarding"
                and self.sample_boolean(0.3)
            ):
                command_name = "initiative"  # the only state in which `--end` is accepted
            with suppress(Refusal):
                action = self.generate_action(command_name, state)
                reply = self.campaign.play(type(action)(**action.dump_arguments() | override))
                self.action_counts[command_name] += 1
                return reply

    def _choose_command(self, legal_commands, next_commands):
        """Favour rarely played and suggested commands, and usually reject one that ends a phase."""
        while True:
            weights = [(1 + self.action_counts[name]) ** -2 for name in legal_commands]
            [command_name] = self.random.choices(legal_commands, weights)
            if next_commands and self.sample_boolean(0.5):
                command_name = self.random.choice(next_commands[: self.random.choice((2, None))])
            elif "next" in next_commands and self.sample_boolean(0.2):
                command_name = "condition add"
            if command_name not in _PHASE_ENDING_COMMANDS or self.sample_boolean(0.3):
                return command_name

    def apply_correction(self):
        """Try to amend or strike an entry, usually a recent one. Return None if it is refused."""
        head = self.campaign.head
        entry = max(head - int(self.random.expovariate(self.random.choice((0.3, 0.03)))), 2)
        conflict_policy = self.random.choice(("stop", "go-ahead", "go-ahead"))
        with suppress(Refusal):
            if self.sample_boolean(0.25):
                return self.campaign.strike(entry, on_conflict=conflict_policy)
            state = self.campaign.state(entry - 1)
            if self.sample_boolean(0.2):
                action = self.generate_action(self.random.choice(list_legal_actions(state)), state)
            else:
                action = self._mutate_action(self.campaign.action_of(entry), state)
            keep_outcome = "keep-outcome" if self.sample_boolean(0.15) else None
            return self.campaign.amend(entry, action, on_conflict=keep_outcome or conflict_policy)
        return None

    def _mutate_action(self, action, state):
        new_fields = self._generate_fields(type(action), state, 0.5)
        changed_fields = {
            field: value for field, value in new_fields.items() if self.sample_boolean(0.5)
        }
        return type(action).model_validate(action.dump_arguments() | changed_fields)

    def generate_action(self, command_name, state, including=None):
        """Return an action with random arguments, which `state` may or may not accept.

        The field named `including` is always set. Invalid arguments raise `Refusal`.
        """
        density = self.random.choice((0, 0.15, 0.4))
        return ACTIONS[command_name].model_validate(
            self._generate_fields(ACTIONS[command_name], state, density, including)
        )

    def sample_boolean(self, probability):
        return self.random.random() < probability

    def generate_word(self):
        return next(self._unused_words)

    def _generate_fields(self, action_class, state, density, including=None):
        """Return random field values. `density` is the default probability of an optional field."""
        fields, owner_id = {}, None
        is_addition = action_class.command_name in ("person add", "person paste")
        for parameter in get_system_parameters(state, action_class):
            probability = {
                "secret": self.secrecy,
                "hidden": self.secrecy * 2,
                "reason": 0.2,
                "title": 0.7,
                "rounds": density / 5 if is_addition else 0.6,
                "summoned_by": 0.25,
                "each_turn": 0.3,
                "prisoner": density / 5,
                "anyway": 0,
                "end": 0.3
                if state.active_encounter and state.active_encounter.phase != "boarding"
                else density / 2,
                "no_ship": density / 5,
                "with_": 0.7,
                "spell": 0.3,
                "ship": 0.9 if action_class.command_name == "person add" else density,
                "damage": 0.8 if parameter.is_positional else density,
            }.get(parameter.field_name, density)
            if (
                parameter.is_required
                or parameter.field_name == including
                or (
                    parameter.field_name == "rounds"
                    and "summoned_by" in fields
                    and self.sample_boolean(0.7)
                )
                or self.sample_boolean(probability)
            ):
                value = self._generate_value(action_class.command_name, parameter, state, owner_id)
                fields[parameter.field_name] = value
                if value in state.ships or value in state.people:
                    owner_id = owner_id or value
        return fields

    def _generate_value(self, command_name, parameter, state, owner_id):
        choose = self.random.choice
        is_multiple = isinstance(parameter.entity_reference, MultipleReference)
        is_owner = isinstance(parameter.entity_reference, OwnerReference)
        if parameter.library_reference:
            return self._choose_library_name(parameter.library_reference)
        match parameter.kind:
            case "number" if parameter.field_name == "hp" and "person" in command_name:
                return choose((1, 4, 9, 14, "2d8+4"))
            case "number" if parameter.field_name == "number":
                return state.next_session_number + choose((1, 16))
            case "switch":
                return parameter.negative_flag is None or self.sample_boolean(0.7)
            case "choice":
                return choose(parameter.choices)
            case "dice" if "damage" in parameter.field_name:
                return choose(("_", 4, 6, 8, 14, "t9"))
            case "number" if command_name in ("damage", "heal") and self.sample_boolean(0.3):
                return choose(("2d6", "3d4 fire", "full", "3/8"))
            case "number" if parameter.field_name == "attack" and self.sample_boolean(0.3):
                return "+9/+4"
            case "dice" if self.system == "5e" and self.sample_boolean(0.2):
                return choose(("14,9", "3,20"))
            case "dice":
                return choose(("_", 1, 20, "t17", "12/t19", *self.random.sample(range(1, 21), 6)))
            case "number":
                return choose(_NUMBERS_BY_FIELD.get(parameter.field_name, (1, 2, 4, 9, 14)))
            case "name" if (command_name, parameter.field_name) == ("join", "name"):
                return ",".join(
                    choose([*state.ships, *state.ships, *state.people])
                    for _ in range(choose((1, 2)))
                )
            case "name" if is_owner and self.sample_boolean(0.3):
                return "campaign"
            case "name" if is_multiple and self.sample_boolean(0.3):
                return ",".join(
                    self._choose_entity_id(state, parameter.entity_reference.kinds, owner_id)
                    for _ in range(2)
                )
            case "name" if is_multiple and self.sample_boolean(0.1):
                return "party"
            case "name":
                return self._choose_entity_id(state, parameter.entity_reference.kinds, owner_id)
        text = self._generate_text(command_name, parameter.field_name, state, owner_id)
        if parameter.entity_reference:
            return f"{self._choose_entity_id(state, parameter.entity_reference.kinds)}:{text}"
        return text

    def _choose_library_name(self, reference):
        items = self.campaign.list_library(reference.kind, retired=reference.is_retired)
        return self.random.choice([item["source"] for item in items] or ["none"])

    def _choose_entity_id(self, state, kinds, owner_id=None):
        """Return the id of an entity of one of `kinds`, usually one in the active encounter."""
        ids = [id_ for kind in kinds for id_ in get_names_of_kind(state, kind, owner_id)]
        ship_ids = state.active_encounter.ship_ids if state.active_encounter else ()
        encounter_ids = {
            *(state.active_encounter.sides if state.active_encounter else ()),
            *(person.id for ship_id in ship_ids for person in state.get_people_aboard(ship_id)),
        }
        preferred_ids = (
            [id_ for id_ in ids if id_ in encounter_ids] if self.sample_boolean(0.8) else []
        )
        return self.random.choice(preferred_ids or ids or ["nobody"])

    def _generate_text(self, command_name, field, state, owner_id):
        choose = self.random.choice
        weapons = [
            weapon.name for person in state.people.values() for weapon in person.sheet.weapons
        ]
        match command_name, field:
            case _, "mod" | "damage_mod" | "engineer_mod":
                return f"{choose((-2, 3)):+} {self.generate_word()}"
            case "ship import", "toml":
                engine = f'[[ship.engine]]\nname = "{self.generate_word()}"\ntype = "cannon"'
                person = f'[[ship.person]]\nname = "{self.generate_word()}"'
                return f'[[ship]]\nname = "{self.generate_word()}"\n{engine}\n{person}'
            case "ship paste", "text" if self.system == "5e":
                hull = "Hull\nAC 9\nHit Points 80/90 (damage threshold 5)"
                return f"Name: {self.generate_word()}\n{hull}\nWeapons: Cannon (2)"
            case "ship paste", "text":
                return f"Name: {self.generate_word()}\nAC 2; hp 80/90 (sails 60)\nWeapons 2 cannon"
            case "person paste", "text":
                name, weapon_name = self.generate_word(), self.generate_word()
                block = f"Name: {name}\nAC 14; hp 9; DR 2/-\nMelee {weapon_name} +3 (1d6)"
                return block + choose(("", f"\nName: {self.generate_word()}\nAC 11; hp 5"))
            case "person import", "text":
                first, second, weapon_name = (self.generate_word() for _ in range(3))
                return f"Name,HP,Melee\n{first},7/9,{weapon_name} +3 (1d6)\n{second},5,"
            case _, "toml":
                return self._generate_rulebook()
            case (("person add" | "person set" | "person paste" | "person import"), "type"):
                return choose(get_suggested_values(state, ACTIONS[command_name], field))
            case _ if self.system == "5e" and field in _FIFTH_EDITION_TEXTS_BY_FIELD:
                return choose(_FIFTH_EDITION_TEXTS_BY_FIELD[field])
            case _ if field in _TEXTS_BY_FIELD:
                return choose(_TEXTS_BY_FIELD[field])
            case "condition add", "name" if self.system == "5e" and self.sample_boolean(0.15):
                return choose(("exhaustion", "exhaustion 3"))
            case "condition add", "name" if self.sample_boolean(0.5):
                return choose(get_suggested_values(state, ACTIONS[command_name], field))
            case "condition add", "name" if self.sample_boolean(0.3):
                return f"{self.generate_word()} for {choose(('2 minutes', '3 hours'))}"
            case _, "situation":
                return choose(("flanking", "cover"))
            case (("person add" | "engine add"), "name") if self.sample_boolean(0.05):
                return f"{self.generate_word()},{self.generate_word()}"
            case _, "engineer" | "rolled":
                return choose(("3", "18"))
            case _, "role":
                return choose((*_ROLES, self.generate_word()))
            case _, "date":
                return "2027-03-14"
            case _, "expression" if self.sample_boolean(0.2):
                return choose(("perception", "t19 swim", f"{self.generate_word()} +3 12"))
            case _, "expression":
                return f"{choose(('1d20+4', '4d6k3', '2d20kh', 'd%'))} {self.generate_word()}"
            case ("hazard", "damage") | (_, "ram"):
                return choose(("4d6", "20"))
            case (_, "damage") | ("person add", "weapon"):
                return choose(_DAMAGE_EXPRESSIONS)
            case "weapon remove", "weapon" if owner_id in state.people:
                return choose(
                    [weapon.name for weapon in state.people[owner_id].sheet.weapons] or ["none"]
                )
            case _, "weapon":
                return choose((*_DAMAGE_EXPRESSIONS, *weapons))
            case (("ship add" | "ship set" | "ship paste"), "type"):
                return choose(get_suggested_values(state, ACTIONS[command_name], field))
            case "engine add", "type":
                return choose((*_ENGINE_TYPES[self.system], self.generate_word()))
            case "damage", "type" if self.sample_boolean(0.3):
                return self.generate_word()
            case _, "type":
                return choose(_DAMAGE_TYPES)
            case _, "items" | "for_":
                names = ["gp", "gp", "silver", *(tally.name for tally in state.tallies)]
                names = [name for name in names if name != "xp"]
                if command_name == "loot" or field == "for_":
                    names += [self.generate_word()] * 2
                return f"{choose((1, 2, 2.5, 100))} {choose(names)}{choose(('', ', 3 pp'))}"
            case _, "spell" if self.sample_boolean(0.6):
                names = get_suggested_values(state, ACTIONS[command_name], field)
                return choose(names) if names else self.generate_word()
            case "tally", "name" if state.tallies and self.sample_boolean(0.5):
                return choose(state.tallies).name
            case "weapon add", "name":
                return self.generate_word() + choose(("", " bow", " pistol", " claw"))
        return self.generate_word()

    def _generate_rulebook(self):
        choose, successes = self.random.choice, self.random.randint(1, 5)
        track = (
            f'{lead} = {{ distance = "{5 - lead} leagues", minutes = {choose((1, 20, 90))} }}'
            for lead in range(1 - successes, successes)
        )
        tables = [
            "\n".join([f"[chase]\nsuccesses = {successes}\n[chase.track]", *track]),
            f"[approach]\nranges = {choose(([200], [120, 60], [400, 150, 80, 20]))}",
            f"[ship.{choose(('sailing-ship', 'junk'))}]\nspeed = {choose((4, 9))}",
            SLOOP_RULEBOOK,
            f"[condition.shaken]\nattack = {choose((-4, 0))}",
            f"[settings]\nescape-wins = {choose((2, 3))}",
        ]
        toml = "\n".join(tables[:1] + self.random.sample(tables[1:], 2))
        if self.system == "5e":
            return toml.replace("hardness", "threshold").replace("junk", "galley")
        return toml
