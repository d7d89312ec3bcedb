"""Ships and people in play, and what they hold."""

from dataclasses import dataclass, field

from decklog import events as ev
from decklog.events import Id, Part
from decklog.projections.state.base import MutableRecord


@dataclass
class Ship(MutableRecord):
    id: Id
    sheet: ev.ShipSheet
    hp: dict[Part, int]
    able_hands: int
    disabled_hands: int = 0
    prisoner_count: int = 0  # of unnamed hands held aboard
    part_states: dict[Part, ev.PartState] = field(default_factory=dict)  # omits those that are `ok`
    crippled_reason: str | None = None
    is_sunk: bool = False  # until the structure is repaired
    engines: dict[Id, ev.EngineSheet] = field(default_factory=dict)
    aim: Part = "structure"
    person_ids: tuple[Id, ...] = ()  # those aboard, in the order of `State.people`
    is_met: bool = False  # by the players
    has_crew_changed: bool = False  # in play: hands have joined, left or fallen
    secret_hands: int = 0  # those of `able_hands` who were added only to serve a hidden engine
    # The fields that the GM set. None stands for those that differ from the ship's type.
    explicit_fields: tuple[str, ...] | None = None
    conditions: dict[Id, ev.Condition] = field(default_factory=dict)

    @property
    def has_automatic_crew(self) -> bool:
        """Whether the crew is still the minimum for the ship and its engines, and follows them."""
        return not (self.sheet.crew_given or self.has_crew_changed)

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def is_sinking(self) -> bool:
        return self.get_part_state("structure") == "destroyed"

    def is_engine_disabled(self, engine_id: Id) -> bool:
        return any(condition.engine == engine_id for condition in self.conditions.values())

    def count_known_hands(self, able_hands: int) -> int:
        """Return how many of `able_hands` the players know of."""
        return able_hands if self.sheet.crew_given else max(able_hands - self.secret_hands, 0)

    def get_part_state(self, part: Part) -> ev.PartState:
        return self.part_states.get(part, "ok")


@dataclass
class Person(MutableRecord):
    id: Id
    sheet: ev.PersonSheet
    hp: int
    temporary_hp: int = 0
    nonlethal_damage: int = 0
    state: ev.PersonState = "ok"
    death_saves: tuple[int, int] | None = None  # successes and failures, while dying
    known_death_saves: tuple[int, int] | None = None  # without the secret results
    concentration_dcs: tuple[int, ...] = ()  # of the saves that are due, the latest entry's first
    # The seconds since their last two began. With absolute times, a rebase could never converge.
    long_rest_ages: tuple[int, ...] = ()
    conditions: dict[Id, ev.Condition] = field(default_factory=dict)
    is_met: bool = False  # by the players
    is_xp_counted: bool = False  # since they were last on their feet
    known_summoner_id: Id | None = None  # None if the players did not know them at the summoning

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def state_label(self) -> str:
        """`state` for display: a creature with no Constitution is `destroyed`, not `dead`."""
        return "destroyed" if self.state == "dead" and not self.sheet.con else self.state

    @property
    def is_standing(self) -> bool:
        return self.state in ("ok", "staggered", "disabled")

    @property
    def is_combatant(self) -> bool:
        """Whether they keep their side in the fight, which a summoned creature does not."""
        return self.is_standing and not self.sheet.summoned

    @property
    def has_turn_effect(self) -> bool:
        """Whether their turn starts with a dying check, or with a condition's damage or healing."""
        return self.state == "dying" or any(item.each_turn for item in self.conditions.values())

    @property
    def form_id(self) -> Id | None:
        """The id of the latest condition that is a form with its own hit points."""
        return next((id_ for id_, item in reversed(self.conditions.items()) if item.form_hp), None)

    @property
    def summons_timer(self) -> ev.Condition | None:
        """The condition that keeps a summoned creature in play."""
        conditions = self.conditions.values() if self.sheet.summoned else ()
        return next((item for item in conditions if item.name == ev.SUMMONED), None)

    @property
    def can_take_turns(self) -> bool:
        """A named person takes turns until dead, and a member of a group only while standing."""
        return self.is_standing if self.sheet.extra else self.state != "dead"


@dataclass
class Tally(MutableRecord):
    """An amount that a ship or a person holds, or with neither, the campaign."""

    name: str
    ship: Id | None
    person: Id | None
    value: ev.Amount
    maximum: ev.Amount | None  # to which a rest refills it
    hidden: bool  # the players know neither its value nor its name
    known_value: ev.Amount | None  # what they take `value` to be, if secret entries changed it
    is_item: bool  # it exists only while some is held or owed, unlike a counter
    creditor: Id | None = None  # to whom it is owed, if it is a debt
    refills_on_short_rest: bool = False

    @property
    def owner_id(self) -> Id | None:
        return self.person or self.ship

    @property
    def player_value(self) -> ev.Amount | None:
        """The value for players who can see the owner's numbers. None if they know of no tally."""
        value = self.value if self.known_value is None else self.known_value
        return None if self.hidden or (self.is_item and not value) else value

    @property
    def is_used_up(self) -> bool:
        return self.is_item and not (self.value or self.known_value or self.maximum)
