"""Actions have the fields of every game system. `ParameterOverrides` selects one system's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from decklog.actions.base.action import Action
from decklog.actions.base.parameters import Parameter, get_parameters, get_parameters_by_name
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_option
from decklog.text.formatting import join_words


@dataclass(frozen=True)
class ParameterOverrides:
    """A key is a field's name, like `touch`, or one action's, like `person add.con`."""

    # Each value is the option to use instead, like `saves`, or is empty.
    absent_fields: Mapping[str, str]
    absent_choices: frozenset[str]
    help: Mapping[str, str] = frozendict()
    labels: Mapping[str, str] = frozendict()  # of fields on the pages, by field name alone
    action_labels: Mapping[str, str] = frozendict()  # by `command_name`
    descriptions: Mapping[str, str] = frozendict()  # of actions, by `command_name`
    # What help, completion and forms show for a choice. Each must be a synonym of its choice.
    choice_names: Mapping[str, str] = frozendict()
    # The choice to record in place of an absent one, like `ref` for `dex`.
    choice_aliases: Mapping[str, str] = frozendict()
    _parameters: dict[type[Action], tuple[Parameter, ...]] = field(default_factory=dict)

    def get_parameters(self, action_type: type[Action]) -> tuple[Parameter, ...]:
        """Return the parameters of `action_type` that the system has, with its choices and help."""
        if action_type not in self._parameters:
            self._parameters[action_type] = self.apply(action_type, get_parameters(action_type))
        return self._parameters[action_type]

    def apply(
        self, action_type: type[Action], parameters: Iterable[Parameter]
    ) -> tuple[Parameter, ...]:
        return tuple(
            replace(
                parameter,
                choices=self.filter_choices(parameter),
                label=self.labels.get(parameter.field_name, parameter.label),
                help=_find_value(self.help, action_type, parameter) or parameter.help,
            )
            for parameter in parameters
            if _find_value(self.absent_fields, action_type, parameter) is None
        )

    def get_label(self, action_type: type[Action]) -> str:
        return self.action_labels.get(action_type.command_name, action_type.label)

    def get_description(self, action_type: type[Action]) -> str:
        return self.descriptions.get(action_type.command_name, action_type.__doc__ or "")

    def validate_action(self, action: Action, system_title: str) -> Action:
        """Return `action` without choice aliases. Raise if it has an absent field or choice."""
        action_type = type(action)
        parameters = get_parameters_by_name(action_type)
        for name in sorted(parameters.keys() & action.model_fields_set):
            parameter = parameters[name]
            if (value := getattr(action, name)) == parameter.default:
                continue
            replacement = _find_value(self.absent_fields, action_type, parameter)
            if replacement is not None:
                raise InvalidInputError(
                    t"This campaign plays {system_title}, which has no {parameter.citation}.",
                    t"Use {cite_option(replacement)}." if replacement else "Leave it out.",
                    parameters=(name,),
                )
            if parameter.choices and value in self.choice_aliases:
                action = action.model_copy(update={name: self.choice_aliases[value]})
            elif parameter.choices and value in self.absent_choices:
                raise InvalidInputError(
                    f"This campaign plays {system_title}, which has no '{value}'.",
                    f"Use {join_words(self.filter_choices(parameter), 'or')}.",
                    parameters=(name,),
                )
        return action

    def rename_choices(self, parameter: Parameter) -> Parameter:
        """Return `parameter` for display, with `choice_names` in its choices and its default."""
        names = {
            choice: self.choice_names.get(choice, choice)
            for choice in self.filter_choices(parameter)
        }
        default = names.get(parameter.default, parameter.default) if names else parameter.default
        return replace(parameter, choices=tuple(names.values()), default=default)

    def filter_choices(self, parameter: Parameter) -> tuple[str, ...]:
        return tuple(choice for choice in parameter.choices if choice not in self.absent_choices)


def _find_value(
    values: Mapping[str, str], action_type: type[Action], parameter: Parameter
) -> str | None:
    name = parameter.field_name
    return values.get(f"{action_type.command_name}.{name}", values.get(name))
