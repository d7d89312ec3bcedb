"""Builds the form of any action from its parameters and the values that are available."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from decklog import actions
from decklog.actions.base.action import OverridableAction
from decklog.actions.base.parameters import METADATA_FIELDS, Parameter
from decklog.actions.base.selectors import split_ids
from decklog.application.availability.draft import ActionDraft, Rollers
from decklog.web.forms.fields import FormField, SelectOption, to_form_values
from decklog.web.forms.labels import get_field_label
from decklog.web.forms.layout import get_primary_field_names
from decklog.web.forms.select_fields import FormSource, populate_select_field

_INFERRED_SWITCHES = ("hit", "touch", "joins")  # the rules infer these if they are unset
_ENGINEER_FIELDS = ("engineer_mod", "sit_out")  # valid, but without effect if no engineer rolls


class Form(NamedTuple):
    primary_fields: list[FormField]
    collapsed_fields: list[FormField]
    rollers: Rollers
    description: str


def build_form(draft: ActionDraft, arguments: Mapping[str, Any], source: FormSource) -> Form:
    """Return the form for the empty `draft`, without the fields that have no valid value.

    `arguments` has the initial values, with names or ids.
    """
    if source == "button":
        draft.preselect(arguments)
    parameters = draft.parameters
    fields: dict[str, FormField] = {}
    for parameter in sorted(parameters, key=_get_build_order):
        values = to_form_values(arguments.get(parameter.field_name))
        if field := _build_field(draft, parameter, values, source):
            fields[parameter.field_name] = field
    _filter_engineer_fields(fields)

    all_names = [parameter.field_name for parameter in parameters]
    leading_names = [
        item.field_name for item in parameters if item.is_positional or item.is_required
    ]
    primary_names = get_primary_field_names(draft.action_type)
    primary_fields = [
        fields.pop(name)
        for name in (*leading_names, *primary_names, *METADATA_FIELDS)
        if name in fields
    ]
    collapsed_fields = [fields[name] for name in all_names if name in fields]
    return Form(primary_fields, collapsed_fields, draft.get_rollers(), draft.description)


def _get_build_order(parameter: Parameter) -> tuple[bool, ...]:
    """Sort the select fields first: whether another field applies can depend on any selection."""
    is_name, is_choice = parameter.kind == "name", parameter.kind == "choice"
    is_positional_select = parameter.is_positional and (is_name or is_choice)
    return not is_positional_select, not is_name, not is_choice


def _build_field(
    draft: ActionDraft, parameter: Parameter, values: list[str], source: FormSource
) -> FormField | None:
    if source == "redrawn" and not parameter.entity_reference:
        # After a change of action, a text field may have inherited the ids of a select field.
        values = [
            value for value in values if not any(map(draft.is_ship_or_person, split_ids(value)))
        ]
    is_tristate = _is_tristate(draft, parameter, values)
    field = FormField(
        parameter,
        _get_label(draft, parameter),
        values,
        suggestions=draft.get_suggested_values(parameter),
        placeholder=_get_placeholder(draft, parameter, is_tristate=is_tristate),
        is_tristate=is_tristate,
    )
    field_name = parameter.field_name
    if field_name == "type" and issubclass(draft.action_type, actions.ShipAttributesAction):
        field.options = [SelectOption(key, key.replace("-", " ")) for key in field.suggestions]
    elif field_name == "weapon" and parameter.is_required:
        field.options = [SelectOption(name, name) for name in field.suggestions]
    elif parameter.entity_reference or parameter.choices:
        populate_select_field(field, draft, source)
        return field if field.options or field.prefixed_inputs else None
    elif parameter.kind == "switch" and field_name not in METADATA_FIELDS and source == "button":
        field.values = values or to_form_values(draft.find_needed_value(parameter))
    return field if field.values or _is_applicable(draft, parameter) else None


def _is_tristate(draft: ActionDraft, parameter: Parameter, values: list[str]) -> bool:
    if not parameter.negative_flag:
        return False
    # A new person is in the party if their ship is.
    adds_person = draft.action_type in (
        actions.PersonAdd,
        actions.PersonPaste,
        actions.PersonImport,
    )
    is_inherited = adds_person and parameter.field_name == "party"
    is_inferred = parameter.field_name in _INFERRED_SWITCHES
    return draft.is_edit or is_inferred or is_inherited or values == ["false"]


def _get_placeholder(draft: ActionDraft, parameter: Parameter, *, is_tristate: bool) -> str:
    if is_tristate:
        return "unchanged" if draft.is_edit else ""
    if draft.action_type is actions.EngineAdd and parameter.field_name == "name":
        return "as its type"  # see `apply_defaults`
    names = draft.get_names(parameter) if parameter.choices else {}
    values = to_form_values(draft.get_effective_default(parameter))
    return ", ".join(names.get(value, value) for value in values)


def _get_label(draft: ActionDraft, parameter: Parameter) -> str:
    if ship_name := draft.find_flagship_name(parameter):
        return ship_name if draft.action_type is actions.Round else f"Wins of {ship_name}"
    return parameter.label or get_field_label(parameter.field_name)


def _is_applicable(draft: ActionDraft, parameter: Parameter) -> bool:
    """Return whether to show an empty field. Only optional switches and numbers get a dry run."""
    if parameter.field_name == "anyway":
        # If it overrides a `PhaseError`, the page offers it after that error instead.
        return not issubclass(draft.action_type, OverridableAction)
    if parameter.is_required or parameter.negative_flag or parameter.field_name in METADATA_FIELDS:
        return True
    return parameter.kind not in ("switch", "number") or draft.accepts_some_value(parameter)


def _filter_engineer_fields(fields: dict[str, FormField]) -> None:
    """Remove the unused inputs and options of `_ENGINEER_FIELDS` for ships with no engineer."""
    engineer_inputs = fields["engineer"].prefixed_inputs if "engineer" in fields else []
    ship_ids = {item.owner.value for item in engineer_inputs}
    for field_name in fields.keys() & _ENGINEER_FIELDS:
        field = fields[field_name]
        field.prefixed_inputs = [
            item for item in field.prefixed_inputs if item.text or item.owner.value in ship_ids
        ]
        field.options = [
            option for option in field.options if option.value in (*ship_ids, *field.values)
        ]
        if not (field.prefixed_inputs or field.options):
            del fields[field_name]
