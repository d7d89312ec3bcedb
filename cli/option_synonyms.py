"""Options that users expect, or carry over from another command, and what they stand for."""

from collections.abc import Container

_TYPES = (
    "aberration animal construct dragon elemental fey giant humanoid incorporeal ooze outsider "
    "plant swarm undead vermin magical-beast monstrous-humanoid "
    "acid cold electricity fire force sonic bludgeoning piercing slashing"
)
# An option that a command lacks stands for the first of its synonyms that the command has.
_SYNONYMS_BY_OPTIONS = {
    "against on target targets vs": ("--target", "--at"),
    "at": ("--target", "--part"),
    "part": ("--at",),
    "attacker caster from gunner source": ("--summoned-by", "--by"),
    "summoner": ("--summoned-by",),
    "duration for": ("--rounds", "--takes"),
    "using with": ("--weapon", "--item"),
    "weapon": ("--item",),
    "dmg": ("--damage", "--weapon"),
    "damage": ("--weapon",),
    "to-hit atk": ("--attack",),
    "sneak sneak-attack extra": ("--plus",),
    "concentration": ("--concentrate",),
    "opportunity aoo": ("--reason opportunity",),
    "no-death-saves": ("--dies-at-0",),
    "critical": ("--crit",),
    "advantage": ("--adv",),
    "disadvantage disadv": ("--dis",),
    "fail failed fails missed": ("--failure", "--miss"),
    "pass passed passes succeed succeeds made": ("--success",),
    "charge charging": ("--situation charging",),
    "flank flanking flanked": ("--situation flanking",),
    "higher-ground high-ground": ("--situation higher-ground",),
    "full-attack": ("--full",),
    "flatfooted ff": ("--flat-footed",),
    "non-lethal subdual": ("--nonlethal",),
    "note because why ammo class": ("--reason",),
    "initiative": ("--init",),
    "fortitude": ("--fort",),
    "reflex": ("--ref",),
    "max-hp": ("--hp",),
    "current-hp": ("--hp-now",),
    "hull": ("--structure",),
    "helm": ("--tiller",),
    "damage-threshold dt": ("--threshold",),
    "hands": ("--crew",),
    "distance": ("--range",),
    "pc ally friendly": ("--party",),
    "enemy foe hostile": ("--no-party",),
    "npc": ("--player none",),
    **{
        name: (f"--situation {name}",)
        for name in (
            "aided",
            "into-melee",
            "partial-cover",
            "cover",
            "improved-cover",
            "underwater",
        )
    },
    **{name: (f"--type {name}",) for name in _TYPES.split()},
    **{role: (f"--role {role}",) for role in ("captain", "pilot", "bosun", "passenger")},
}
_SYNONYMS = {
    f"--{name}": synonyms
    for names, synonyms in _SYNONYMS_BY_OPTIONS.items()
    for name in names.split()
}


def expand_option(option: str, known_options: Container[str]) -> list[str]:
    """Return the words that the unknown `option` stands for, or else `option` itself."""
    candidates = map(str.split, _SYNONYMS.get(option.lower(), ()))
    return next((words for words in candidates if words[0] in known_options), [option])
