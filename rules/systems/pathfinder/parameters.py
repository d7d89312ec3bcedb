"""The options that Pathfinder lacks."""

from decklog.actions.base.parameter_overrides import ParameterOverrides

parameter_overrides = ParameterOverrides(
    absent_fields={
        **dict.fromkeys(("adv", "dis", "engineer_adv", "engineer_dis"), ""),
        **{f"person {verb}.saves": "" for verb in ("add", "set", "paste", "import")},
        **dict.fromkeys(("death_saves", "damage.crit", "stabilize.success", "rest.short"), ""),
        "short_rest": "",
        **dict.fromkeys(("concentrate", "negates", "attack.melee", "officer-fire.melee"), ""),
        **dict.fromkeys(("skills", "hazard.success", "condition add.like", "condition add.hp"), ""),
        "srd": "",
        "trait": "defence",
        "threshold": "hardness",
        "ignore_threshold": "",
    },
    absent_choices=frozenset({"str", "dex", "con", "int", "wis", "cha", "concentration"}),
    choice_aliases={"con": "fort", "dex": "ref", "wis": "will"},
    help={},
)
