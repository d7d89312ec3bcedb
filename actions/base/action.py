"""The base classes of actions. An action is the *command* of event sourcing."""

from enum import Enum
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationError,
    model_validator,
)

from decklog.actions.base.field_types import Option, Text
from decklog.actions.base.input_validation import (
    check_is_absolute,
    convert_validation_error,
    normalize_argument,
)
from decklog.actions.base.parameters import Parameter, get_parameters, get_parameters_by_name
from decklog.actions.base.registry import ActionRegistry
from decklog.actions.base.selectors import ID_SEPARATOR, extract_ids, extract_possible_ids
from decklog.errors.exceptions import InvalidInputError, Refusal, StorageError
from decklog.events.serialization.upcasters import upcast_message
from decklog.events.types import Id

ACTIONS: ActionRegistry[Action] = ActionRegistry()


class HelpSection(Enum):
    """The headings of `--help` and of the GM's menu, in display order."""

    START = "Start"
    QUERIES = "Look"
    CORRECTIONS = "Take back"
    FLEET = "Ships and people"
    ENCOUNTER = "Encounter"
    CHASE = "Chase"
    APPROACH = "Approach"
    CONTEST = "Contest"
    MELEE = "Melee"
    SIDES = "Sides and fates"
    HEALTH = "Wounds and conditions"
    LEDGER = "Ledger"
    GENERAL = "At any time"
    RULEBOOK = "House rules"
    FILES = "Files"


class Action(BaseModel):
    """A request to record something. A subclass's docstring is its help text.

    A subclass that defines `command_name` is registered in `ACTIONS`. Its fields define its
    command's options, its web form and its JSON schema.

    The fields `by`, `target`, `spell`, `item` and `hidden` mean the same in every subclass. The
    properties below read them from an action of any type, and are false where it has no such field.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        protected_namespaces=(),  # checking every field's name slows start-up
    )

    command_name: ClassVar[str]  # also the action's stable type name in the log
    label: ClassVar[str]  # of its button; defaults to the capitalized `command_name`
    section: ClassVar[HelpSection]
    version: ClassVar[int] = 1
    # An amendment that omits one of these keeps its value. An empty value clears it.
    retained_fields: ClassVar[tuple[str, ...]] = ("reason",)
    # These replace a number, so a value like `+9` is rejected: it reads as an increase.
    absolute_fields: ClassVar[tuple[str, ...]] = ()

    reason: Annotated[Text | None, Option("Why, for the log.")] = None
    secret: Annotated[bool, Option("Keep it from the players, but for effects like a wound.")] = (
        False
    )

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "command_name" in vars(cls):
            ACTIONS.register(cls.command_name, cls)
            cls.label = vars(cls).get("label") or cls.command_name.replace("-", " ").capitalize()

    @model_validator(mode="wrap")
    @classmethod
    def _normalize_and_validate(
        cls, arguments: Any, validate: ModelWrapValidatorHandler[Self]
    ) -> Self:
        parameters = get_parameters_by_name(cls)
        if isinstance(arguments, dict):
            # The field of a Python keyword, such as `with`, has a trailing underscore.
            arguments = {
                f"{name}_" if f"{name}_" in parameters else name: value
                for name, value in arguments.items()
            }
            arguments |= {name: None for name in cls.retained_fields if arguments.get(name) == ""}
            for name in arguments.keys() & cls.absolute_fields:
                check_is_absolute(parameters[name], arguments[name])
            arguments = {
                name: normalize_argument(parameters.get(name), value)
                for name, value in arguments.items()
            }
        try:
            return validate(arguments)
        except ValidationError as error:
            errors = error.errors()
            # A union field has an error for each of its types, and the last is the most specific.
            field_errors = [item for item in errors if item["loc"][:1] == errors[0]["loc"][:1]]
            raise convert_validation_error(cls.command_name, parameters, field_errors[-1]) from None

    @classmethod
    def get_error_parameters(cls, refusal: Refusal) -> list[Parameter]:
        """Return this action's parameters that `refusal.parameters` names, in that order.

        Unknown names are skipped: a check that several actions share lists the fields of all.
        """
        parameters, names = get_parameters_by_name(cls), refusal.parameters
        return [parameters[name] for name in dict.fromkeys(names) if name in parameters]

    @property
    def actor_selector(self) -> str | None:
        """The names or ids in `by`. None for a repeatable `by`, whose items each have one role."""
        selector = self.__dict__.get("by")
        return selector if isinstance(selector, str) else None

    @property
    def names_several(self) -> bool:
        """Whether it has several actors, or one's several targets. Its names must be resolved."""
        fields = self.__dict__
        selectors = (fields["by"], fields.get("target")) if "by" in fields else ()
        return any(isinstance(item, str) and ID_SEPARATOR in item for item in selectors)

    @property
    def has_spell_or_item(self) -> bool:
        return bool(self.__dict__.get("spell") or self.__dict__.get("item"))

    @property
    def is_hiding(self) -> bool:
        """Whether it makes a ship or a person hidden."""
        return bool(self.__dict__.get("hidden"))

    def get_referenced_ids(self) -> set[Id]:
        """Return the ids in this action's reference fields. Its names must have been resolved."""
        return _collect_ids(type(self), dict(self))

    def revalidate(self) -> Action:
        """Return a validated copy. A caller can bypass validation with `model_copy`."""
        if not hasattr(self, "command_name"):
            raise InvalidInputError(f"{type(self).__name__} is not an action that can be played.")
        arguments = {name: value for name, value in self if name in self.model_fields_set}
        return ACTIONS[self.command_name].model_validate(arguments)

    def dump_arguments(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, as JSON values."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def to_stored(self) -> dict[str, Any]:
        return {"type": self.command_name, "version": self.version, "with": self.dump_arguments()}

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> Action:
        current = upcast_message(stored)
        if action_type := _find_stored_action_type(current):
            return action_type.model_validate(current["with"])
        problem = f"The action '{current['type']}', version {current['version']}, is unknown."
        raise StorageError(problem, "Upgrade decklog.")


def get_stored_action_ids(stored: dict[str, Any] | None) -> set[Id]:
    """Return `Action.from_stored(stored).get_referenced_ids()`, without the cost of validation."""
    if not stored:
        return set()
    current = upcast_message(stored)
    if action_type := _find_stored_action_type(current):
        return _collect_ids(action_type, current["with"])
    return extract_possible_ids(current["with"].values())  # written by a newer decklog


def _find_stored_action_type(stored: dict[str, Any]) -> type[Action] | None:
    action_type = ACTIONS.get(stored["type"])
    return action_type if action_type and action_type.version == stored["version"] else None


def _collect_ids(action_type: type[Action], arguments: dict[str, Any]) -> set[Id]:
    return {
        id_
        for parameter in get_parameters(action_type)
        if parameter.entity_reference and (value := arguments.get(parameter.field_name))
        for id_ in extract_ids(parameter.entity_reference, value)
    }


class EncounterAction(Action):
    """An action that applies to the current encounter."""

    # The fields that belong to the first and to the second flagship.
    flagship_fields: ClassVar[tuple[str, ...]] = ()

    def with_flagships_swapped(self) -> Self:
        """Return the equivalent action for an encounter whose flagships are in reverse order."""
        values = [getattr(self, field) for field in reversed(self.flagship_fields)]
        return self.model_copy(update=dict(zip(self.flagship_fields, values, strict=True)))


class OverridableAction(EncounterAction):
    """An action whose `PhaseError` the GM can override with `anyway`."""

    anyway: Annotated[
        bool, Option("Record it as your ruling, if the phase or a count of shots forbids it.")
    ] = False
