"""Attacks, saves, damage and healing, which are the same in every phase."""

from typing import Annotated, Literal

from decklog.actions.base.action import HelpSection, OverridableAction
from decklog.actions.base.combat_field_types import DamageAmount, HealingAmount
from decklog.actions.base.field_types import (
    AdvantageOption,
    Argument,
    Bonus,
    Die,
    DisadvantageOption,
    EntityReference,
    Hands,
    HitPoints,
    IgnoreThresholdOption,
    Modifiers,
    Name,
    Option,
    SuccessOption,
    TrailingOption,
)
from decklog.actions.base.selectors import PeopleArgument, PeopleSelector, ShipsOrPeopleSelector
from decklog.actions.spells import ByOption, CreditedAction, EffectAction, SpellOption
from decklog.events.types import Part, SaveKind

RecipientsArgument = Annotated[
    ShipsOrPeopleSelector, Argument("A ship, a person, a group, party, or a list: mara,p2.")
]
SaveDcOption = Annotated[Bonus | None, Option("The total that a save needs.")]


class AttackAction(OverridableAction):
    attack: Annotated[Die | None, TrailingOption("The attack's d20, or its total like t25.")] = None
    damage: Annotated[Die | None, TrailingOption("What the damage dice show, or a total: t22.")] = (
        None
    )
    crit: Annotated[bool, Option("It is a confirmed critical.")] = False
    hit: Annotated[bool | None, Option("It hits or misses, whatever the sum says.", "miss")] = None
    confirm: Annotated[Die | None, Option("The d20 that confirms a critical.")] = None
    crit_damage: Annotated[Die | None, Option("What a critical's extra dice show.")] = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
    damage_mod: Annotated[Modifiers, Option("An extra modifier to damage, like '+2 rage'.")] = ()


class PersonalAttack(AttackAction):
    weapon: Annotated[Name | None, Option("A stored weapon, or dice like 1d8+2/x3.")] = None
    at: Annotated[Part | None, Option("The part of a ship. Default: the structure.")] = None
    full: Annotated[bool, Option("Every attack of a full attack. Type dice as 14/9.")] = False
    touch: Annotated[bool | None, Option("Against touch AC.", "no-touch")] = None
    flat_footed: Annotated[bool, Option("The target is flat-footed.")] = False
    ranged: Annotated[bool, Option("It is a ranged attack, whatever the weapon.")] = False
    melee: Annotated[bool, Option("It is a melee attack, whatever the weapon or spell.")] = False
    plus: Annotated[Name | None, Option("Extra damage this time, like '3d6 sneak'.")] = None
    type: Annotated[Name | None, Option("What it deals or counts as: fire, magic, silver.")] = None
    bonus: Annotated[Bonus | None, Option("The attack bonus, if not the weapon's.")] = None
    ac: Annotated[Bonus | None, Option("The AC to hit, if not the target's own.")] = None
    sure_hit: Annotated[bool, Option("It needs no attack roll.")] = False
    nonlethal: Annotated[bool, Option("It deals nonlethal damage.")] = False


class HitPointChange(CreditedAction):
    version = 2
    name: RecipientsArgument
    amount: Annotated[
        DamageAmount, Argument("A number, dice like 8d6, or one each: 10/8.", is_variadic=True)
    ]
    dice: Annotated[Die | None, Option("What real dice show.")] = None
    by: ByOption = None
    spell: SpellOption = None
    part: Annotated[Part | None, Option("A ship's part. Default: the structure.")] = None


class Damage(HitPointChange):
    """Take hit points from people and ships. With a type, DR, resistance and hardness count."""

    command_name = "damage"
    section = HelpSection.HEALTH
    type: Annotated[Name | None, Option("Like fire, or slashing.")] = None
    save: Annotated[SaveKind | None, Option("Each person saves for half.")] = None
    dc: SaveDcOption = None
    negates: Annotated[bool, Option("A successful save takes no damage, instead of half.")] = False
    adv: Annotated[bool, Option("They save with advantage.", label="Advantage")] = False
    dis: Annotated[bool, Option("They save with disadvantage.", label="Disadvantage")] = False
    rolled: Annotated[
        tuple[Annotated[Name, EntityReference(("person",), is_prefix=True)], ...],
        Option("Someone's own save, like mara:14 or mara:t22."),
    ] = ()
    half: Annotated[
        tuple[PeopleSelector, ...], Option("Someone who takes half, with no roll.")
    ] = ()
    hands: Annotated[Hands, Option("It also disables so many of the crew.")] = 0
    nonlethal: Annotated[bool, Option("It is nonlethal damage.")] = False
    crit: Annotated[bool, Option("It is from a critical: two failed death saves at 0 hp.")] = False
    object_: Annotated[
        Name | None, Option("Something of theirs that takes it instead: a bell, or an engine.")
    ] = None
    destroy: Annotated[bool, Option("It destroys the object.")] = False
    ignore_threshold: IgnoreThresholdOption = False


class Heal(HitPointChange):
    """Give hit points back to people and ships. `heal party full` heals everyone."""

    command_name = "heal"
    section = HelpSection.HEALTH
    amount: Annotated[
        HealingAmount, Argument("A number, dice like 2d8+3, or full.", is_variadic=True)
    ]


class TempHp(EffectAction):
    """Set a person's temporary hit points."""

    command_name = "temp-hp"
    label = "Temporary hit points"
    section = HelpSection.HEALTH
    version = 2
    effect = "temp-hp"
    target_field = "person"
    absolute_fields = ("amount",)
    person: PeopleArgument
    amount: Annotated[HitPoints, Argument("How many they now have.")]


class Save(CreditedAction):
    """Roll a saving throw for each of some people."""

    command_name = "save"
    label = "Saving throw"
    section = HelpSection.HEALTH
    version = 2
    person: PeopleArgument
    kind: Annotated[Literal[SaveKind, "concentration"], Argument("Which save.")]
    roll: Annotated[Die | None, Argument("A d20 or a total for all, or one each: 14/t22.")] = None
    dc: SaveDcOption = None
    success: SuccessOption = None
    mod: Modifiers = ()
    adv: AdvantageOption = False
    dis: DisadvantageOption = False
    by: Annotated[ByOption, Option("Who forces the save.")] = None
    spell: SpellOption = None
