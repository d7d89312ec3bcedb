"""Parse dice and damage notation, parse the results of physical dice, and roll."""

lazy from decklog.dice.chat_notation import parse_chat_roll
lazy from decklog.dice.damage_notation import WeaponDamage, parse_damage, split_weapon_name
lazy from decklog.dice.notation import D20, Dice, Pool, parse_dice, parse_roll
lazy from decklog.dice.rolls import RollResult, is_called_total, parse_roll_result, roll_faces

__all__ = [
    "D20",
    "Dice",
    "Pool",
    "RollResult",
    "WeaponDamage",
    "is_called_total",
    "parse_chat_roll",
    "parse_damage",
    "parse_dice",
    "parse_roll",
    "parse_roll_result",
    "roll_faces",
    "split_weapon_name",
]
