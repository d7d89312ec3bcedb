"""The dice of one decision: typed by the user, reused from the recorded entry, or newly rolled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from decklog.dice import Dice, RollResult, is_called_total, parse_roll_result, roll_faces
from decklog.events.serialization.entry import RecordedRoll

# Faces, a called total like `t25`, or `_` to have the app roll without prompting.
DiceInput = int | str | None
# Takes a roll's description and dice. Returns the user's input, or None to have the app roll.
DicePrompt = Callable[[str, Dice], str | None]


def is_typed_input(dice_input: DiceInput) -> bool:
    """Return whether `dice_input` has a result, instead of leaving the roll to the app."""
    return dice_input not in (None, "_")


@dataclass
class DiceSource:
    """Supplies rolls by key (`RollSpec.dice_key`), and collects them in `rolls` for storage."""

    # A factory defers the cost of seeding. Pass None only if no new roll can be needed.
    random: Random | Callable[[], Random] | None
    recorded_rolls: Mapping[str, RecordedRoll] = field(default_factory=dict)
    prompt: DicePrompt | None = None
    rolls: dict[str, RecordedRoll] = field(init=False)  # each is (notation, result, source)
    # One for each roll that the app made, like `1d6 for Mara, damage`.
    new_roll_descriptions: list[str] = field(init=False, default_factory=list)
    typed_keys: set[str] = field(init=False, default_factory=set)  # supplied by the action
    consumed_keys: set[str] = field(init=False, default_factory=set)  # used by a handler
    _unprompted_keys: set[str] = field(init=False, default_factory=set)  # their input was `_`

    def __post_init__(self) -> None:
        self.rolls = dict(self.recorded_rolls)

    def register_input(self, key: str, dice: Dice, dice_input: DiceInput) -> None:
        """Validate `dice_input` and store it under `key`, even if no handler consumes it."""
        if dice_input == "_":
            self._unprompted_keys.add(key)
        elif dice_input is not None:
            parse_roll_result(str(dice_input), dice)
            self.rolls[key] = _build_typed_roll(dice, str(dice_input))
            self.typed_keys.add(key)

    def is_typed(self, key: str) -> bool:
        if key not in self.rolls:
            return False
        _, _, source = self.rolls[key]
        return source == "typed"

    def is_called_total(self, key: str) -> bool:
        return self.is_typed(key) and is_called_total(self.rolls[key][1])

    def resolve_roll(
        self, key: str, dice: Dice, description: str
    ) -> tuple[RollResult, Literal["app", "typed"]]:
        """Return the result and source of the roll under `key`, making one if none matches `dice`.

        A called total matches any dice.
        """
        if not self.is_called_total(key):
            if not dice.pools:
                return RollResult(0), "app"
            if key not in self.rolls or self.rolls[key][0] != dice.notation:
                self.rolls[key] = self._prompt_or_roll(key, dice, description)
        self.consumed_keys.add(key)
        _, result_text, source = self.rolls[key]
        return parse_roll_result(result_text, dice), source

    def roll_d20s(self, key: str, count: int, description: str) -> tuple[int, ...]:
        """Return `count` d20 faces: those stored under `key`, then new ones, without prompting."""
        faces = self.rolls[key][1].split(",") if key in self.rolls else []
        if len(faces) < count:
            _, new_faces, _ = self._roll(Dice.from_count(count - len(faces), 20), description)
            faces += new_faces.split(",")
            self.rolls[key] = (Dice.from_count(count, 20).notation, ",".join(faces), "app")
        return tuple(map(int, faces[:count]))

    def resolve_success_count(self, key: str, typed_count: int | None) -> int | None:
        """Store and return `typed_count`. If it is None, return any count stored under `key`."""
        if typed_count is not None:
            self.rolls[key] = ("count", str(typed_count), "typed")
        return int(self.rolls[key][1]) if key in self.rolls else None

    def rekey_only_roll(self, key: str) -> None:
        """Move an action's only roll to `key`, so amending its roller or purpose reuses it.

        The roll's bonus dice are kept if they are stored under `key` already.
        """
        if self.rolls:
            bonuses = {name: roll for name, roll in self.rolls.items() if f"{key} +" in name}
            self.rolls = {key: next(iter(self.rolls.values()))} | bonuses

    def _prompt_or_roll(self, key: str, dice: Dice, description: str) -> RecordedRoll:
        if self.prompt and key not in self._unprompted_keys:
            dice_input = self.prompt(description, dice)
            if dice_input and dice_input != "_":
                return _build_typed_roll(dice, dice_input)
        return self._roll(dice, description)

    def _roll(self, dice: Dice, description: str) -> RecordedRoll:
        assert self.random
        if callable(self.random):
            self.random = self.random()
        self.new_roll_descriptions.append(f"{dice.notation} for {description}")
        return dice.notation, roll_faces(dice, self.random), "app"


def _build_typed_roll(dice: Dice, dice_input: str) -> RecordedRoll:
    notation = "total" if is_called_total(dice_input) else dice.notation
    return notation, dice_input, "typed"
