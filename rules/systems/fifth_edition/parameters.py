"""The options that 5e lacks, and its wording of the others."""

from decklog.actions.base.parameter_overrides import ParameterOverrides

_SHIP_HELP = {
    "type": "One in the rulebook, like longship or warship. Gives every figure left out.",
    "speed": "Speed in miles an hour: 4 for a ship that makes 40 ft a round.",
    "ac": "The hull's AC.",
    "structure": "Full hit points of the hull.",
    "tiller": "Full hit points of the helm.",
}

parameter_overrides = ParameterOverrides(
    absent_fields={
        **dict.fromkeys(("touch", "flat_footed"), ""),
        **dict.fromkeys(("fort", "ref", "will"), "saves"),
        "confirm": "crit",
        "dr": "resist",
        **dict.fromkeys(("bed", "caster_level", "con"), ""),
        "hardness": "threshold",
        "ignore_hardness": "ignore-threshold",
    },
    absent_choices=frozenset({"fort", "ref", "will"}),
    choice_names={"structure": "hull", "tiller": "helm", "bull-rush": "shove"},
    labels={
        "structure": "Hull",
        "tiller": "Helm",
        "full": "Multiattack",
        "nonlethal": "Knock out",
    },
    action_labels={"stabilize": "Death save"},
    descriptions={
        "surprise": "Record that one side surprises the other.",
        "damage": "Take hit points from people and ships. With a type, their defences count.",
        "stabilize": "A death save, which ends their turn. With help, they are stable at once.",
        "rest": "A long rest: the clock, hit points, exhaustion and limited uses.",
        "ship paste": "Add ships from 5e stat blocks or vehicle tables. The options overrule them.",
        "engine add": 'Mount a siege weapon, or a group like "4 ballistae".',
    },
    help={
        "crit": "It is a critical hit.",
        "crit_damage": "What a critical's extra dice show, if the damage lacks them.",
        "attack.situation": "Like half-cover, long-range, unseen-target or reach.",
        "attack.weapon": "A stored weapon, or dice like 1d8+2.",
        "officer-fire.weapon": "A stored weapon, or dice like 1d8+2.",
        "condition add.name": "Like prone, or bless for 1 minute. exhaustion 2 sets a level.",
        "full": "Every attack of a Multiattack or Extra Attack. Type dice as 14/9.",
        "joins": "In a Multiattack it follows the one before.",
        "person add.weapon": "A weapon, like rapier, 1d6+2 or 'harpoon 1d8+4'.",
        "person add.attack": "That weapon's attack bonus, like 7, or +7/+7 for two attacks.",
        "weapon add.attack": "Attack bonus, like 7, or +7/+7 for two attacks.",
        "weapon add.damage": "Like 1d8+3 plus 1d6 fire. With none, its totals are called.",
        **{
            f"person {verb}.type": "Creature type, like 'fiend (demon)'; or none."
            for verb in ("add", "set", "paste", "import")
        },
        "fight.surprise": "Who surprises the other side.",
        "resist": "Takes half, like fire, all or 'nonmagical slashing'; or none.",
        "immune": "Damage types and conditions, like 'poison, charmed'; or none.",
        "vulnerable": "A type that deals double; or none.",
        "nonlethal": "At 0 hp, they are knocked out instead.",
        **{
            f"ship {verb}.{field_name}": text
            for verb in ("add", "set", "paste")
            for field_name, text in _SHIP_HELP.items()
        },
        "ship part.ac": "Armor Class.",
        "seamanship": "Bonus on checks with water vehicles.",
        "repair.part": "Default: the hull, or with no amount all.",
        "damage.part": "A ship's part. Default: the hull.",
        "heal.part": "A ship's part. Default: the hull.",
        "attack.at": "The part of a ship. Default: the hull.",
        "officer-fire.at": "The part of a ship. Default: the hull.",
        "engine add.type": "One in the rulebook, like ballista, or your own with its damage.",
        "engine add.damage": "Damage, like 3d10.",
        "engine set.damage": "Damage, like 3d10.",
    },
)
