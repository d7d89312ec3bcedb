"""Type aliases for the ids and enumerations that events store."""

from typing import Annotated, Literal

# Distinguishes `Id` from other strings at run time. Validation and JSON Schemas ignore it.
ID_MARKER = "id"
# The id of a ship, person, engine and so on: `@s12` is the ship that entry 12 added.
Id = Annotated[str, ID_MARKER]

Phase = Literal["chase", "approach", "contest", "boarding", "ended"]
Part = Literal["structure", "sails", "oars", "tiller"]
PartState = Literal["ok", "broken", "destroyed"]
PersonState = Literal["ok", "staggered", "unconscious", "disabled", "dying", "stable", "dead"]
Skill = Literal["command", "seamanship", "engineering", "navigation", "stealth", "perception"]
WeaponKind = Literal["melee", "thrown", "bow", "crossbow", "firearm", "spell"]
SaveKind = Literal["fort", "ref", "will", "str", "dex", "con", "int", "wis", "cha"]
TOP_OF_ROUND = "top"  # stands for the start of a round among the ids in `TurnBegan.way`
HoldKind = Literal["delaying", "readied"]
# What a condition can modify. A melee or ranged modifier applies in addition to the general one.
# A dodge modifier applies only while its bearer is not flat-footed.
AffectedStatistic = Literal[
    "attack",
    "melee_attack",
    "ranged_attack",
    "damage",
    "melee_damage",
    "ac",
    "melee_ac",
    "ranged_ac",
    "saves",
    "reflex",
    "dodge_ac",
    "dodge_reflex",
    "checks",
    "initiative",
]
SpellRange = Literal["close", "medium", "long"]
ChaseRules = Literal["stern", "quick"]
ChaseResult = Literal["caught", "escaped", "haven"]
ChaseReason = Literal[
    "rolls", "gave-up", "came-about", "slipped-away", "ambush", "stranded", "crippled", "ruling"
]
Fate = Literal["prize", "released", "sunk"]
Side = int  # 0 for the first-named side of an encounter, and 1 for the other
SIDES: tuple[Side, Side] = (0, 1)
# How a ship or person left an encounter. The company of a beaten ship is `withdrawn` with her.
ExitKind = Literal["left", "retired", "surrendered", "withdrawn", Fate]


def is_ship(entity_id: Id) -> bool:
    """Return whether `entity_id` is a ship's. It needs no state, so the ship may be retired."""
    return entity_id.startswith("@s")
