"""The event types and fields that the players may receive. Whatever is not listed is withheld."""

from typing import NamedTuple

from decklog import events as ev
from decklog.events import Event
from decklog.events.frozen_model import FrozenModel


class Fields(NamedTuple):
    """The names of the fields that the players may read, besides `COMMON_FIELDS`."""

    public: tuple[str, ...] | None = ()  # None: withhold the event unless it is about the party
    party: tuple[str, ...] = ()  # only if the event is about the party


# An event is withheld altogether unless its ship and its person are visible.
COMMON_FIELDS = ("type", "version", "ship", "person")

# Effects, which the players can see for themselves even if the entry is secret.
_FLEET_EFFECTS: dict[type[Event], Fields] = {
    ev.CampaignCreated: Fields(("name",)),
    ev.GameSystemChosen: Fields(("system", "title")),
    ev.CampaignRenamed: Fields(("name",)),
    ev.SessionStarted: Fields(("number", "date", "title", "world_date")),
    ev.SessionEnded: Fields(("number",)),
    ev.AttendanceRecorded: Fields(("present", "absent")),
    ev.TallyChanged: Fields(
        None,
        party=(
            "name",
            "change",
            "value",
            "maximum",
            "cause",
            "counterparts",
            "session",
            "short_rest",
        ),
    ),
    ev.ClockMoved: Fields(("elapsed_seconds", "clock")),
    ev.LocationChanged: Fields(("name",)),
    ev.ShipAdded: Fields(("sheet",), party=("crew",)),
    ev.ShipChanged: Fields(),
    ev.Revealed: Fields(),
    ev.ShipUnretired: Fields(("sheet",)),
    ev.PersonUnretired: Fields(("sheet",)),
    ev.ShipRetired: Fields(),
    ev.EngineMounted: Fields(None, party=("sheet",)),
    ev.EngineRemoved: Fields(None, party=("engine",)),
    ev.PartDamaged: Fields(
        ("part", "by"), party=("blow", "hardness", "threshold", "lost", "hp", "modifiers")
    ),
    ev.PartRepaired: Fields(("part",), party=("gained", "hp")),
    ev.PartStateChanged: Fields(("part", "state")),
    ev.ShipStateChanged: Fields(("crippled",)),
    ev.CrewChanged: Fields(("cause",), party=("count", "able", "disabled")),
    ev.PrisonersChanged: Fields(("cause",), party=("count", "prisoners")),
    ev.PersonAdded: Fields(("sheet",)),
    ev.PersonChanged: Fields(),
    ev.PersonRetired: Fields(("cause",)),
    ev.GroupDeparted: Fields(("members",)),
    ev.Summoned: Fields(("members",), party=("rounds",)),
    ev.SummonsEnded: Fields(("members",)),
    ev.CrewDeparted: Fields(None, party=("hands", "prisoners")),
    ev.PersonDamaged: Fields(
        ("by",), party=("amount", "lethal", "hp", "temporary", "nonlethal", "kind", "modifiers")
    ),
    ev.PersonHealed: Fields(party=("gained", "hp", "nonlethal")),
    ev.TemporaryHpSet: Fields(None, party=("temporary",)),
    ev.PersonStateChanged: Fields(("state",)),
    ev.DeathSavesCounted: Fields(None, party=("successes", "failures")),
    ev.ConditionAdded: Fields(("sheet",)),
    ev.FormHpSet: Fields(None, party=("condition", "hp", "max_hp")),
    ev.ConditionEnded: Fields(("condition",)),
}
# Effects that are visible only in a visible encounter.
_ENCOUNTER_EFFECTS: dict[type[Event], Fields] = {
    ev.EncounterBegan: Fields(("ships", "first_side", "second_side")),
    ev.EncounterPaused: Fields(),
    ev.EncounterResumed: Fields(("encounter",)),
    ev.EncounterEnded: Fields(),
    ev.ModifierAdded: Fields(("sheet",)),
    ev.ModifierEnded: Fields(("modifier",)),
    ev.ComplicationBegan: Fields(),
    ev.ComplicationEnded: Fields(("decision",)),
    ev.RoundTied: Fields(),
    ev.RollWon: Fields(("wins", "lead")),
    ev.WinsRuled: Fields(("wins", "lead", "crippled")),
    ev.ChaseBegan: Fields(("pursuer", "quarry", "lead", "haven", "wins_needed", "track")),
    ev.TrackChanged: Fields(("track", "lead")),
    ev.SuccessGained: Fields(("lead",)),
    ev.SuccessNegated: Fields(("lead",)),
    ev.TimePassed: Fields(("minutes", "miles")),
    ev.ChaseRuled: Fields(("lead", "minutes", "miles", "wind", "haven")),
    ev.CoverChanged: Fields(("cover",)),
    ev.ChaseEnded: Fields(("pursuer", "quarry", "result", "reason")),
    ev.CatchBonusEarned: Fields(("bonus",)),
    ev.RangeNoted: Fields(("range_ft",)),
    ev.RangeReached: Fields(("range_ft", "only")),
    ev.ContestBegan: Fields(),
    ev.BoardingBegan: Fields(),
    ev.InitiativeTaken: Fields(("total",)),
    ev.FightLeft: Fields(),
    ev.TurnBegan: Fields(("round",)),
    ev.TurnOrderEnded: Fields(),
    ev.FightBegan: Fields(),
    ev.SideJoined: Fields(("members", "beside", "against")),
    ev.FlagshipNamed: Fields(),
    ev.ShipLeft: Fields(),
    ev.Surrendered: Fields(),
    ev.BoardingWon: Fields(("surrender",)),
    ev.EncounterWon: Fields(("winner", "declared", "party")),
    ev.FateDecided: Fields(("by", "fate", "actors")),
}
# Causes, which are withheld if the entry is secret.
_FLEET_CAUSES: dict[type[Event], Fields] = {
    ev.Noted: Fields(("text",)),
    ev.Remembered: Fields(("session", "text")),
    ev.Explained: Fields(("reason",)),
    ev.RulingMade: Fields(("waived",)),
    ev.CheckCalled: Fields(("purpose", "success")),
    ev.Rolled: Fields(
        ("purpose", "total", "outcome"),
        party=(
            *("dice", "source", "faces", "dropped", "shown", "modifiers"),
            *("advantage", "disadvantage", "decided_by"),
        ),
    ),
    ev.SpellCast: Fields(("spell", "item", "effect", "targets")),
    ev.Credited: Fields(("spell", "item", "effect", "targets", "actors", "label")),
    ev.ObjectDamaged: Fields(("name", "destroyed", "by"), party=("amount",)),
    ev.SettingsChanged: Fields(),
    ev.Travelled: Fields(("members", "name")),
    ev.Rested: Fields(("members", "length")),
    ev.AimSet: Fields(None, party=("part",)),
}
_ENCOUNTER_CAUSES: dict[type[Event], Fields] = {
    ev.RoundForfeited: Fields(),
    ev.ShortcutTaken: Fields(),
    ev.HazardMet: Fields(("name",)),
    ev.HidingTried: Fields(("unseen",)),
    ev.TargetSet: Fields(None, party=("target",)),
    ev.EngineFired: Fields(("engine", "target", "part", "outcome")),
    ev.WarningShotFired: Fields(("engine", "target")),
    ev.CrewFired: Fields(("target", "twenties"), party=("hands", "faces")),
    ev.PersonAttacked: Fields(("target", "part", "weapon", "outcome")),
    ev.ManoeuvreMade: Fields(("manoeuvre", "target", "failed")),
    ev.ConditionSuffered: Fields(("condition",)),
    ev.TurnHeld: Fields(("how",), party=("trigger",)),
}
_NESTED_MODELS: dict[type[FrozenModel], Fields] = {
    ev.ShipSheet: Fields(
        ("name", "type"), party=("speed", "command", "seamanship", "party", "hidden")
    ),
    ev.PersonSheet: Fields(
        ("name", "roles"),
        party=(
            *("hp", "ac", "touch", "flat_footed", "fort", "ref", "will", "saves", "con"),
            *("dr", "resist", "immune", "vulnerable", "types", "defences", "party", "hidden"),
            *("resistant", "death_saves", "skills"),
            *("player", "level", "shares"),
        ),
    ),
    ev.EngineSheet: Fields(
        party=("name", "type", "damage", "crew", "attack", "min_range", "dc", "hidden")
    ),
    ev.Condition: Fields(
        ("name", "rounds", "by_clock"),
        party=(
            "changes",
            "flat_footed",
            "unseen",
            "rolls",
            "note",
            "each_turn",
            "part",
            "speed_loss",
            "form_hp",
            "form_max_hp",
        ),
    ),
    ev.Modifier: Fields(("name",), party=("value", "applies_to", "rounds", "wait")),
    ev.Complication: Fields(("kind", "name", "exempt")),
    ev.Clock: Fields(("seconds", "calendar", "year_month_day", "date", "weekday")),
    ev.Track: Fields(("distances",)),
}

CAUSE_TYPES = {*_FLEET_CAUSES, *_ENCOUNTER_CAUSES}
ENCOUNTER_TYPES = {*_ENCOUNTER_EFFECTS, *_ENCOUNTER_CAUSES}
ALLOWED_TYPES = {*_FLEET_EFFECTS, *_FLEET_CAUSES, *ENCOUNTER_TYPES}
ALLOWED_FIELDS: dict[type[FrozenModel], Fields] = {
    model_type: fields
    for fields_by_type in (
        _FLEET_EFFECTS,
        _ENCOUNTER_EFFECTS,
        _FLEET_CAUSES,
        _ENCOUNTER_CAUSES,
        _NESTED_MODELS,
    )
    for model_type, fields in fields_by_type.items()
}
# Encounter types that can also occur on a voyage, where there is no encounter to be hidden.
VOYAGE_TYPES = {
    *(ev.HazardMet, ev.ComplicationBegan, ev.ComplicationEnded),
    ev.PersonAttacked,
    *(ev.EngineFired, ev.WarningShotFired, ev.ManoeuvreMade, ev.FateDecided),
}
# Not allowed, and the reason of their entry is withheld too: it may describe the GM's plans.
GM_PREPARATION_TYPES = {ev.RulebookChanged}
