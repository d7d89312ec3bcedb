"""The JSON structure of a status. Most optional keys are only for the GM, or about the party."""

from typing import NotRequired, TypedDict

from decklog import events as ev


class PartStatus(TypedDict):
    state: ev.PartState
    condition: str
    hp: NotRequired[int]
    max: NotRequired[int]
    ac: NotRequired[int]
    hardness: NotRequired[int]
    threshold: NotRequired[int]


class EngineStatus(TypedDict):
    type: str
    damage: str
    attack: int
    manned: NotRequired[bool]


class ConditionStatus(TypedDict):
    name: str
    rounds: int | None
    remaining: NotRequired[str]  # `rounds` in larger units, if it was given in those
    terms: NotRequired[str]  # a description of its effects
    hp: NotRequired[str]  # of a form that has its own, like `12/20 hp`
    hidden: NotRequired[bool]  # present only if it is secret


class ShipStatus(TypedDict):
    type: str
    party: bool
    crippled: bool
    crippled_by: str | None
    crew_condition: str
    parts: dict[ev.Part, PartStatus]
    part_names: NotRequired[dict[ev.Part, str]]  # present only if the game system has its own
    conditions: NotRequired[list[ConditionStatus]]  # present only if there are any
    crew: NotRequired[int]
    disabled: NotRequired[int]
    prisoners: NotRequired[int]  # present only if hands are held aboard
    min_crew: NotRequired[int]
    engines: NotRequired[dict[str, EngineStatus]]
    aim: NotRequired[ev.Part]
    hidden: NotRequired[bool]
    met: NotRequired[bool]
    speed: NotRequired[int]
    command: NotRequired[int]
    seamanship: NotRequired[int]
    seamanship_penalties: NotRequired[dict[str, int]]  # by cause; included in `seamanship`
    excess_crew: NotRequired[int]


def get_part_name(ship: ShipStatus, part: ev.Part) -> str:
    return ship.get("part_names", {}).get(part, part)


class DeathSavesStatus(TypedDict):
    successes: int
    failures: int


class PersonStatus(TypedDict):
    ship: str | None
    roles: list[str]
    party: bool
    state: ev.PersonState
    condition: str
    conditions: list[ConditionStatus]
    hp: NotRequired[int]
    max: NotRequired[int]
    temporary: NotRequired[int]
    nonlethal: NotRequired[int]
    death_saves: NotRequired[DeathSavesStatus]  # present only while they make them
    ac: NotRequired[int]
    weapons: NotRequired[dict[str, str]]
    figures: NotRequired[dict[str, int | str]]  # optional attributes, like touch, fort and dr
    prisoner: NotRequired[bool]  # present only if true
    absent: NotRequired[bool]  # from the latest game session; present only if true
    held: NotRequired[ev.HoldKind]  # present only if their turn is delayed or readied
    side: NotRequired[ev.Side]  # present only if they are in the active encounter
    hidden: NotRequired[bool]
    met: NotRequired[bool]


class ChaseStatus(TypedDict):
    rules: ev.ChaseRules
    pursuer: str
    quarry: str
    lead: int
    distance: str | None
    successes: int | None  # the number that ends a stern chase
    track: list[str] | None  # the distances by lead, from escaped to caught
    rounds: int
    minutes: float
    miles: float
    haven: float | None
    wins_needed: int | None
    cover: bool
    result: ev.ChaseResult | None
    reason: ev.ChaseReason | None
    catch_bonus: int


class ModifierStatus(TypedDict):
    name: str
    ship: str
    terms: NotRequired[str]
    value: NotRequired[int]
    hidden: NotRequired[bool]


class InitiativeSlotStatus(TypedDict):
    name: str
    initiative: int


class ShotsStatus(TypedDict):
    engines: dict[str, int]
    crew: int
    officers: list[str]


class EncounterStatus(TypedDict):
    title: str
    ships: list[str]  # the flagships
    sides: list[list[str]]  # each with its flagship, its other ships, and then its creatures
    out: dict[str, ev.ExitKind]  # the members that have left, surrendered or had a fate decided
    fight: bool  # its phase is `boarding`, but no ships are grappled
    phase: ev.Phase
    paused: bool
    chase: ChaseStatus | None
    range_ft: int | None
    wins: dict[str, int] | None
    turn: str | None
    round: int | None
    order: list[InitiativeSlotStatus]
    modifiers: list[ModifierStatus]
    outcome: ev.EncounterOutcome | None
    winner: str | None
    victor: str | None  # `winner` as the log words it: a ship, `The party` or `The side of NAME`
    fate: ev.Fate | None  # the latest
    targets: NotRequired[dict[str, str]]  # each ship's default target
    beaten: NotRequired[list[str]]  # ships that await their fate
    number: NotRequired[int]
    shots_due: NotRequired[dict[str, ShotsStatus]]
    lacking_initiative: NotRequired[list[str]]


class SessionStatus(TypedDict):
    number: int
    title: str | None
    date: str
    world_date: str | None
    open: bool


class WorldStatus(TypedDict):
    date: str | None
    time: str | None
    location: str | None


class TallyStatus(TypedDict):
    name: str
    ship: str | None
    person: str | None
    value: int | float
    max: NotRequired[int | float]
    hidden: NotRequired[bool]
    known_value: NotRequired[int | float]  # what the players see, if it is not `value`


class PurseStatus(TypedDict):
    ship: str | None
    person: str | None
    coins: list[str]  # the names of its tallies, the most valuable first
    worth: int | float
    unit: str  # the coin that `worth` counts


class Status(TypedDict):
    campaign: str
    session: SessionStatus | None
    world: WorldStatus | None
    encounter: EncounterStatus | None
    complications: list[str]
    ships: dict[str, ShipStatus]
    people: dict[str, PersonStatus]
    tallies: list[TallyStatus]
    purses: NotRequired[list[PurseStatus]]  # of the owners who hold several kinds of coin
    pending_xp: NotRequired[int]  # of beaten foes, if any awaits an award
    weekday: NotRequired[str]  # present only if the calendar has weekdays
    secret_location: NotRequired[bool]  # present only if true
    entry: NotRequired[int]
    secret_complications: NotRequired[list[str]]  # a subset of `complications`, if not empty
    paused: NotRequired[list[str]]
    settings: NotRequired[dict[str, str | int]]
    decisions: NotRequired[list[str]]
    next: NotRequired[list[str]]
    legal: NotRequired[list[str]]
    anyway: NotRequired[list[str]]  # the actions that are legal only with `anyway`
