"""The root of the state."""

from dataclasses import dataclass, field

from decklog import events as ev
from decklog.events import Id
from decklog.projections.state.base import MutableRecord
from decklog.projections.state.encounter import Chase, Encounter, OpenComplication
from decklog.projections.state.fleet import Person, Ship, Tally
from decklog.projections.state.melee import Casting, Turn


@dataclass
class State(MutableRecord):
    name: str = ""
    original_name: str | None = None  # set by a rename: the name that an undo restores
    system: str | None = None  # the game system, unless it is the default
    # Overrides of the built-in rulebook, keyed by TOML table.
    house_rules: dict[str, ev.RulebookValues] = field(default_factory=dict)
    session: ev.SessionStarted | None = None  # the latest, which may have ended
    is_session_open: bool = False
    # The first and last of each range of session numbers that `session start --number` skipped.
    skipped_sessions: tuple[tuple[int, int], ...] = ()
    absent_ids: tuple[Id, ...] = ()  # the players' characters who are absent from `session`
    # Who got XP and shares as each ended session closed, for a late settlement. An item has the
    # number of a session, and holds until the next item.
    past_attendance: tuple[tuple[int, tuple[Id, ...]], ...] = ()
    clock: ev.Clock | None = None  # None until the GM sets it
    known_clock: ev.Clock | None = None  # the players', while a hidden encounter has moved `clock`
    location: str | None = None
    is_location_hidden: bool = False
    encounter_count: int = 0
    latest_encounter: Encounter | None = None  # active, just paused, or the last to end
    # An ended encounter that the players still see while `latest_encounter` is hidden.
    last_visible_encounter: Encounter | None = None
    # The paused encounters other than `latest_encounter`.
    suspended_encounters: list[Encounter] = field(default_factory=list)
    ships: dict[Id, Ship] = field(default_factory=dict)
    people: dict[Id, Person] = field(default_factory=dict)
    # Not a field of `Encounter`, because a person can still be overboard when it ends.
    complications: dict[Id, OpenComplication] = field(default_factory=dict)
    tallies: list[Tally] = field(default_factory=list)
    pending_xp: int = 0  # of beaten foes, until it is awarded
    # Cleared when an encounter ends, time passes or a game session starts.
    castings: list[Casting] = field(default_factory=list)
    # Stored here so that the recap of a game session need not scan all later entries.
    retroactive_notes: tuple[ev.Remembered, ...] = ()
    # The ships and people that were hidden after the players could have seen them.
    retroactively_hidden_ids: list[Id] = field(default_factory=list)
    # Those who have returned from retirement: an amendment must track what they retired with.
    unretired_ids: tuple[Id, ...] = ()
    # Each name that was ever secret, oldest first. The value is False once it is declassified.
    secret_names: dict[str, bool] = field(default_factory=dict)

    @property
    def active_encounter(self) -> Encounter | None:
        """The latest encounter, unless it has ended or is paused."""
        latest = self.latest_encounter
        return latest if latest and latest.phase != "ended" and not latest.is_paused else None

    @property
    def current_turn(self) -> Turn | None:
        encounter = self.active_encounter
        actor_id = encounter.turn_order.actor_id if encounter else None
        return Turn(encounter.turn_order.round, actor_id) if encounter and actor_id else None

    @property
    def unfinished_encounters(self) -> list[Encounter]:
        latest = self.latest_encounter
        return self.suspended_encounters + ([latest] if latest and latest.phase != "ended" else [])

    @property
    def paused_encounters(self) -> list[Encounter]:
        return [encounter for encounter in self.unfinished_encounters if encounter.is_paused]

    @property
    def encounter(self) -> Encounter:
        """The latest encounter, which must exist."""
        assert self.latest_encounter
        return self.latest_encounter

    @property
    def chase(self) -> Chase:
        """The latest encounter's chase, which must exist."""
        assert self.latest_encounter and self.latest_encounter.chase
        return self.latest_encounter.chase

    @property
    def track(self) -> ev.Track:
        """The track of `chase`, which must be a stern chase."""
        assert self.chase.track
        return self.chase.track

    @property
    def current_complications(self) -> dict[Id, ev.Complication]:
        """Those of the voyage and of the latest encounter, and anyone who is still overboard."""
        current_ids = (None, self.latest_encounter.id if self.latest_encounter else None)
        return {
            complication_id: complication.sheet
            for complication_id, complication in self.complications.items()
            if complication.sheet.kind == "overboard" or complication.encounter_id in current_ids
        }

    def get_name(self, entity_id: Id, encounter: Encounter | None = None) -> str:
        """Return the name of a ship or person.

        One that has retired is looked up in `encounter`, which defaults to the latest.
        """
        entity = self.ships.get(entity_id) or self.people.get(entity_id)
        return entity.name if entity else (encounter or self.encounter).retired_names[entity_id]

    def get_entity(self, entity_id: Id) -> Ship | Person:
        return self.people.get(entity_id) or self.ships[entity_id]

    @property
    def next_session_number(self) -> int:
        """The number of the game session that follows `session`."""
        number = self.session.number + 1 if self.session else 1
        return next((last + 1 for first, last in self.skipped_sessions if first == number), number)

    def find_previous_session(self, number: int) -> int | None:
        """Return the number of the game session before session `number`, if the log has one."""
        gap_starts = (first for first, last in self.skipped_sessions if last == number - 1)
        return next(gap_starts, number) - 1 or None

    def has_session(self, number: int) -> bool:
        """Return whether the game session `number` has started in this log."""
        is_skipped = any(first <= number <= last for first, last in self.skipped_sessions)
        return bool(self.session and 1 <= number <= self.session.number) and not is_skipped

    def get_people_aboard(self, ship_id: Id) -> list[Person]:
        """Return the people aboard `ship_id`, or none if it is not a ship in play."""
        ship = self.ships.get(ship_id)
        return [self.people[person_id] for person_id in ship.person_ids] if ship else []

    def find_ship_of(self, person: Person) -> Ship | None:
        return self.ships.get(person.sheet.ship or "")

    def get_tallies(self, owner_id: Id | None) -> list[Tally]:
        """Return the tallies of `owner_id`, or of the campaign if that is None."""
        return [tally for tally in self.tallies if (tally.person or tally.ship) == owner_id]

    def find_tally(
        self, name: str, owner_id: Id | None, creditor: Id | None = None
    ) -> Tally | None:
        """Find one of `get_tallies(owner_id)` by its `name`, ignoring case, and its `creditor`."""
        folded_name = name.casefold()
        for tally in self.tallies:
            if (
                (tally.person or tally.ship) == owner_id
                and tally.name.casefold() == folded_name
                and tally.creditor == creditor
            ):
                return tally
        return None
